"""Agents as a run left them: kept, saved, and seated again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel

from layla_ref.batch.members import member_states, restore_members
from layla_ref.batch.seating import seats_of
from layla_ref.batch.state import Leaf, Part, Snapshot
from layla_ref.batch.team import AgentKind, FreezableTeam, Observation, Seats, Team
from layla_ref.errors import InputError, require
from layla_ref.experiments.config.agent_tables import AgentLike, as_kind, describe_kind, kind_from
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.config.tables import Table, at
from layla_ref.experiments.running.files import open_arrays, write_arrays
from layla_ref.games.normal_form import FunctionGame
from layla_ref.simulation import Simulation, seat_holders

FILE_NAME = "agents.npz"


def agent_arrays(simulation: Simulation, labels: Sequence[str]) -> dict[str, Leaf]:
    """The agents in play and the last round, under the label of each run."""
    arrays: dict[str, Leaf] = {}
    for run, label in enumerate(labels):
        arrays[f"{label}.joint"] = simulation.last_round.joint[run]
        arrays[f"{label}.told"] = simulation.last_round.told[run]
    for seated in simulation.teams:
        states = member_states(seated.team, len(seated.run))
        for run, seat, state in zip(seated.run, seated.seat, states, strict=True):
            arrays |= {f"{labels[run]}.{seat}.{name}": leaf for name, leaf in state.items()}
    return arrays


class _Header(BaseModel):
    format: Literal["layla-agents"] = "layla-agents"
    action_counts: tuple[int, ...]
    seeds: list[int]
    rounds: list[int]
    kinds: list[Table]


@dataclass(frozen=True, eq=False)
class TrainedAgents:
    """The agents of every seat and seed, as an experiment left them."""

    action_counts: tuple[int, ...]
    seeds: list[int]
    rounds: list[int]
    """How many the agent in each seat has played."""
    untrained_kinds: Sequence[AgentKind] = field(repr=False)
    arrays: Snapshot = field(repr=False)

    @classmethod
    def of(cls, experiment: Experiment, arrays: Snapshot) -> Self:
        """The agents that held the seats in an experiment's last round."""
        holders = seat_holders(experiment.kinds, experiment.changes)
        kinds, rounds = [], []
        for kind, span in {seat: (kind, span) for kind, seat, span in holders}.values():
            before = kind.rounds if isinstance(kind, Trained) else 0
            kinds.append(kind.untrained if isinstance(kind, Trained) else kind)
            rounds.append(before + experiment.rounds + 1 - span.start)
        seeds = [int(seed) for seed in experiment.seed_list]
        return cls(experiment.game.action_counts, seeds, rounds, kinds, arrays)

    def kind(self, seat: int, *, frozen: bool = False, seed: int | None = None) -> AgentKind:
        """The trained agents of one seat, to put in the same seat of another experiment.

        Args:
            seat: Their seat, counted from 0.
            frozen: Whether they stop learning. They still react to recent rounds.
            seed: The seed of the one agent that plays in all runs. By default, each run gets the
                agent that was trained under its own seed.
        """
        require(seat in range(len(self.rounds)), f"there is no trained agent for seat {seat!r}")
        require(seed is None or seed in self.seeds, f"no agent was trained under seed {seed}")
        return self._kind(seat, frozen, seed, shift=0)

    def kinds(self, *, frozen: bool = False, strangers: bool = False) -> list[AgentKind]:
        """The trained agents of all seats, for ``Experiment(game, kinds, seeds=self.seeds)``.

        Args:
            frozen: Whether they stop learning. They still react to recent rounds.
            strangers: Whether each seat's agent comes from another seed, so that none have met.
                Seat k gets the agent of the seed that comes k places after the run's own.
        """
        players = len(self.rounds)
        require(
            not strangers or len(self.seeds) >= players,
            f"{players} strangers must come from {players} seeds, and there are {len(self.seeds)}",
        )
        return [self._kind(seat, frozen, None, seat * strangers) for seat in range(players)]

    def _kind(self, seat: int, frozen: bool, seed: int | None, shift: int) -> "Trained":
        kind, rounds = self.untrained_kinds[seat], self.rounds[seat]
        return Trained(kind, rounds, self._digest, frozen, seed, shift, self)

    @cached_property
    def _digest(self) -> str:
        digest = sha256(str(self.seeds).encode())
        for name in sorted(self.arrays):
            digest.update(name.encode() + self.arrays[name].tobytes())
        return digest.hexdigest()

    def save(self, file: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write a ``.npz`` file for :func:`load_agents`. It holds numbers and text, and no code."""
        header = _Header(
            action_counts=self.action_counts,
            seeds=self.seeds,
            rounds=self.rounds,
            kinds=[describe_kind(kind) for kind in self.untrained_kinds],
        )
        arrays = {"header": np.array(header.model_dump_json()), **self.arrays}
        write_arrays(Path(file), arrays, overwrite=overwrite)


def load_agents(
    source: str | PathLike[str], kinds: Sequence[AgentLike] | None = None
) -> TrainedAgents:
    """Read trained agents.

    Args:
        source: A file that :meth:`TrainedAgents.save` wrote, or a directory of results for which
            the agents were kept.
        kinds: The kind that each seat had in training, such as ``experiment.kinds``. It is needed
            only for your own classes and for LAYLA with other models, as a file holds no code.
    """
    file = Path(source, FILE_NAME) if Path(source).is_dir() else Path(source)
    require(file.is_file(), f"{file}: no such file; keep agents with train() or --keep-agents")
    with open_arrays(file) as stored:
        require("header" in stored, "this is not a file of trained agents")
        header = _Header.model_validate_json(str(stored["header"]))
        arrays = {name: stored[name] for name in stored if name not in {"header", "version"}}
        game = FunctionGame(header.action_counts, lambda joint: joint)  # only its shape is read
        players = len(header.action_counts)
        require(len(header.kinds) == len(header.rounds) == players, "the file is damaged")
        require(kinds is None or len(kinds) == players, f"kinds must list {players} kinds")
        found = []
        for seat, table in enumerate(header.kinds):
            with at(f"seat {seat}"):
                if kinds is None:
                    require(table["kind"] != "python", "it held your own code, so give kinds=")
                    found += kind_from(table, game, [seat])[0]
                else:
                    found.append(as_kind(kinds[seat], game, seat))
                    require(describe_kind(found[-1]) == table, "another kind was trained here")
    return TrainedAgents(header.action_counts, header.seeds, header.rounds, found, arrays)


@dataclass(frozen=True)
class Trained(AgentKind):
    """The kind that seats trained agents. :class:`TrainedAgents` makes it."""

    untrained: AgentKind
    rounds: int
    digest: str
    """Stands for ``agents`` in comparisons and in descriptions."""
    frozen: bool
    seed: int | None
    shift: int
    agents: TrainedAgents = field(compare=False, repr=False)

    def training_seeds(self, seeds: Sequence[int]) -> list[int]:
        """The seed under which the agent for each of these runs was trained."""
        if self.seed is not None:
            return [self.seed] * len(seeds)
        known = self.agents.seeds
        chosen = dict(zip(known, known[self.shift :] + known[: self.shift], strict=True))
        require(
            seeds and chosen.keys() >= set(seeds),
            f"agents were trained under the seeds {known!s:.100} only; play them with "
            "seeds=agents.seeds, or choose one with agents.kind(seat, seed=...)",
        )
        return [chosen[seed] for seed in seeds]

    def _owners(self, seats: Seats) -> list[tuple[int, int]]:
        seeds = seats.seeds if self.seed is None else [self.seed] * seats.size
        return list(zip(self.training_seeds(seeds), seats.seat.tolist(), strict=True))

    def team(self, seats: Seats) -> Team:
        """The trained agents for these seats."""
        owners = self._owners(seats)
        # The seed of its training decides such things as an agent's neighbours.
        team = self.untrained.team(seats_of(seats.action_counts, owners))
        restore_members(team, [Part(self.agents.arrays, f"{s}.{seat}") for s, seat in owners])
        if self.frozen and isinstance(team, FreezableTeam):
            team.freeze(np.ones(seats.size, np.bool_))
        elif self.frozen and team.snapshot():
            raise InputError(f"agents of the kind {type(self.untrained).__name__} cannot be frozen")
        return team

    def past(self, seats: Seats) -> tuple[int, Observation]:
        """The rounds of training, and the last of them, which the agents have yet to learn from."""
        owners, arrays = self._owners(seats), self.agents.arrays
        joint = np.array([arrays[f"{seed}.joint"] for seed, _ in owners], np.int64)
        told = np.array([arrays[f"{seed}.told"][seat] for seed, seat in owners])
        return self.rounds, Observation(joint, told)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """What an untrained agent needs."""
        agents = self.agents
        require(
            action_counts == agents.action_counts,
            f"these agents were trained for players with {agents.action_counts!s:.60} actions, "
            f"not {action_counts!s:.60}",
        )
        require(
            (agents.untrained_kinds[seat], agents.rounds[seat]) == (self.untrained, self.rounds),
            f"this agent was not trained in seat {seat}",
        )
        return self.untrained.state_bytes(action_counts, seat)
