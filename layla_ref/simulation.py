"""The Simulation Engine: collects actions, computes payoffs and tells each agent its share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import accumulate, groupby, pairwise
from math import inf
from numbers import Integral
from sys import maxsize
from typing import Self

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.seating import Member, SeatedTeam, seat_teams
from layla_ref.batch.state import Snapshot, Stateful, StateOwner, restore_parts, snapshot_parts
from layla_ref.batch.team import AgentKind, Observation
from layla_ref.choice import uniform_index
from layla_ref.draws import Purpose, RoundDraws
from layla_ref.errors import require
from layla_ref.games.normal_form import Game

__all__ = ["QUIET", "Change", "Noise", "Round", "Runs", "SeatedTeam", "Simulation"]


@dataclass(frozen=True)
class Noise:
    """Disturbances beyond the sources. Both are off by default."""

    action: float = 0.0
    """The probability that an agent's action is replaced by a uniformly random one."""
    payoff: float = 0.0
    """The standard deviation of a normal error in the payoff that an agent is told."""

    def __post_init__(self) -> None:
        require(0 <= self.action <= 1, "action noise must be between 0 and 1")
        require(0 <= self.payoff < inf, "payoff noise must be finite and not negative")


QUIET = Noise()


@dataclass(frozen=True)
class Change:
    """What is different from some round on. No agent is told (:clause:`SIM-7`)."""

    round: int
    """The first round in which it applies, counted from 1."""
    _: KW_ONLY
    game: Game | None = None
    """Another game, in which every player has as many actions as before."""
    noise: Noise | None = None
    agents: Mapping[int, AgentKind] = field(default_factory=dict)
    """By seat, the kind of a new agent that takes it over."""
    actions: Mapping[int, int] = field(default_factory=dict)
    """By seat, an action that takes effect in this one round, whatever the agent chose."""


@dataclass(frozen=True)
class Runs:
    """Runs that differ only in their seed (:clause:`SIM-3`). ``kinds`` has one for each seat."""

    game: Game
    kinds: Sequence[AgentKind]
    seeds: Sequence[int]
    noise: Noise = QUIET
    changes: Sequence[Change] = ()

    def __post_init__(self) -> None:
        players, seeds = len(self.game.action_counts), self.seeds
        require(len(self.kinds) == players, f"{len(self.kinds)} agents cannot fill {players} seats")
        require(len(seeds) > 0 and min(seeds) >= 0, "give at least one seed, and none below 0")
        check_changes(self.changes, self.game.action_counts)


@dataclass(frozen=True, slots=True)
class Round:
    """One round of every run. The arrays have shape ``(runs, players)``."""

    number: Ints
    """A scalar: 1 for the first round, 0 before it."""
    joint: Ints
    payoffs: Floats
    told: Floats
    """The payoffs as the agents hear them."""


def add_action_noise(
    joint: Ints, action_counts: Ints, rate: Floats | float, slip: Floats, which: Floats
) -> Ints:
    """The actions that take effect under action noise (:clause:`SIM-4`)."""
    return np.where(slip < rate, uniform_index(which, action_counts), joint)


def add_payoff_noise(
    payoffs: Floats, deviation: Floats | float, radius: Floats, angle: Floats
) -> Floats:
    """The payoffs that agents are told under payoff noise (:clause:`SIM-5`)."""
    normal: Floats = np.sqrt(-2 * np.log1p(-radius)) * np.cos(2 * np.pi * angle)
    return payoffs + deviation * normal


def observation(last: Round, run: Ints, seat: Ints) -> Observation:
    """The joint action and one's own payoff, and nothing else (:clause:`SIM-2`)."""
    return Observation(last.joint.take(run, axis=0), last.told[run, seat])


def check_changes(changes: Sequence[Change], action_counts: tuple[int, ...]) -> None:
    """Refuse changes that are out of order or do not fit the game (:clause:`SIM-7`)."""
    rounds = [change.round for change in changes]
    require(
        all(isinstance(new, Integral) and old < new for old, new in pairwise([0, *rounds])),
        f"the rounds of the changes must rise from 1 up in whole numbers, and are {rounds!s:.100}",
    )
    for change in changes:
        place = f"the change in round {change.round}"
        counts = action_counts if change.game is None else change.game.action_counts
        require(
            counts == action_counts,
            f"{place}: the players must keep their numbers of actions, {action_counts!s:.60}, "
            f"but the new game has {counts!s:.60}",
        )
        for seat in (*change.agents, *change.actions):
            require(seat in range(len(counts)), f"{place}: the game has no seat {seat!r}")
        for seat, action in change.actions.items():
            require(action in range(counts[seat]), f"{place}: seat {seat} has no action {action!r}")


def conditions_in(runs: Runs, number: int) -> tuple[Game, Noise, Mapping[int, int]]:
    """The game, the noise and the forced actions of a round (:clause:`SIM-7`)."""
    game, noise = runs.game, runs.noise
    for change in runs.changes:
        if change.round <= number:
            game = game if change.game is None else change.game
            noise = noise if change.noise is None else change.noise
        if change.round == number:
            return game, noise, change.actions
    return game, noise, {}


def seat_holders(
    kinds: Sequence[AgentKind], changes: Sequence[Change]
) -> Iterator[tuple[AgentKind, int, range]]:
    """Each agent's kind, its seat, and the rounds in which it holds the seat (:clause:`SIM-7`)."""
    arrivals = [{1: kind} for kind in kinds]
    for change in changes:
        for seat, kind in change.agents.items():
            arrivals[seat][change.round] = kind
    for seat, by_round in enumerate(arrivals):
        for start, stop in pairwise([*by_round, maxsize]):
            yield by_round[start], seat, range(start, stop)


class Simulation:
    """Independent runs, one for each seed, played side by side (:clause:`SIM-1`).

    Args:
        game: What is played.
        kinds: One kind of agent for each seat.
        seeds: One seed for each run.
        noise: Disturbances of actions and of the payoffs that agents are told.
        changes: What changes during the runs, in the order of the rounds.
    """

    teams: list[SeatedTeam]
    """The teams that played the last round; before round 1, those that will play it."""

    def __init__(
        self,
        game: Game,
        kinds: Sequence[AgentKind],
        seeds: Sequence[int],
        noise: Noise = QUIET,
        changes: Sequence[Change] = (),
    ) -> None:
        self._start([Runs(game, kinds, seeds, noise, changes)])

    @classmethod
    def of(cls, groups: Sequence[Runs]) -> Self:
        """The runs of several groups, whose games have equal action counts (:clause:`SIM-3`)."""
        simulation = cls.__new__(cls)
        simulation._start(groups)
        return simulation

    def _start(self, groups: Sequence[Runs]) -> None:
        self.game, counts = groups[0].game, groups[0].game.action_counts
        require(
            all(runs.game.action_counts == counts for runs in groups),
            "games that are played side by side must have equal action counts",
        )
        ends = list(accumulate((len(runs.seeds) for runs in groups), initial=0))
        self._groups, self._rows = groups, [slice(*pair) for pair in pairwise(ends)]
        members = []
        for runs, start in zip(groups, ends, strict=False):
            holders = list(seat_holders(runs.kinds, runs.changes))
            for run, seed in enumerate(runs.seeds, start):
                members += [Member(kind, run, seed, seat, span) for kind, seat, span in holders]
        # One society keeps a team for each kind, so that the names in its snapshots never change.
        self._all_teams = seat_teams(counts, members, mix=len(groups) > 1)
        noises = {n for runs in groups for n in (runs.noise, *(c.noise for c in runs.changes))}
        everyone = [(s, seat) for runs in groups for s in runs.seeds for seat in range(len(counts))]
        self._noise_draws = RoundDraws(everyone, Purpose.NOISE, 4 * bool(noises - {QUIET, None}))
        self._counts = np.array(counts)
        # The round after a change differs from it too, as a forced action lasts for one round.
        self._turns = {c.round + after for runs in groups for c in runs.changes for after in (0, 1)}
        shape = (ends[-1], len(counts))
        self._last: StateOwner[Round] = StateOwner()
        self._last.state = Round(
            np.array(0), np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape)
        )
        self._set_conditions(1)

    def _set_conditions(self, number: int) -> None:
        self.teams = [seated for seated in self._all_teams if number in seated.rounds]
        games, noises, forced = zip(*(conditions_in(g, number) for g in self._groups), strict=True)
        sizes = [len(runs.seeds) for runs in self._groups]
        rates, deviations = np.repeat([(n.action, n.payoff) for n in noises], sizes, axis=0).T
        self._rates = rates[:, None] if rates.any() else None
        self._deviations = deviations[:, None] if deviations.any() else None
        self._forced = [pair for pair in zip(self._rows, forced, strict=True) if pair[1]]
        self._games: list[tuple[Game, slice]] = []
        for _, alike in groupby(zip(games, self._rows, strict=True), lambda pair: id(pair[0])):
            (game, *_), rows = zip(*alike, strict=True)
            self._games.append((game, slice(rows[0].start, rows[-1].stop)))

    @property
    def rounds_played(self) -> int:
        """How many rounds every run has played."""
        return int(self._last.state.number)

    @property
    def last_round(self) -> Round:
        """What :meth:`step` last gave."""
        return self._last.state

    def step(self) -> Round:
        """Play one round of every run (:clause:`SIM-1`)."""
        last, played = self._last.state, self.rounds_played
        if played + 1 in self._turns:
            self._set_conditions(played + 1)
        joint = np.empty_like(last.joint)
        for seated in self.teams:
            run, seat, is_new = seated.run, seated.seat, played < seated.rounds.start
            seen = seated.first_observation if is_new else observation(last, run, seat)
            draws = seated.draws.at(seated.earlier_rounds + played)
            joint[run, seat] = seated.team.step(seen, draws)
        if self._rates is not None or self._deviations is not None:
            slip, which, radius, angle = self._noise_draws.at(played).T.reshape(-1, *joint.shape)
        if self._rates is not None:
            joint = add_action_noise(joint, self._counts, self._rates, slip, which)
        for rows, actions in self._forced:
            joint[rows, list(actions)] = list(actions.values())
        told = payoffs = np.concatenate([game.payoffs(joint[rows]) for game, rows in self._games])
        if self._deviations is not None:
            told = add_payoff_noise(payoffs, self._deviations, radius, angle)
        self._last.state = Round(np.array(played + 1), joint, payoffs, told)
        return self._last.state

    def snapshot(self) -> Snapshot:
        """All that is needed to carry on from here (:clause:`SIM-6`)."""
        return snapshot_parts(self._parts())

    def restore(self, snapshot: Snapshot) -> None:
        """Carry on from a snapshot of an equal simulation (:clause:`SIM-6`)."""
        restore_parts(self._parts(), snapshot)
        self._set_conditions(max(self.rounds_played, 1))

    def _parts(self) -> dict[str, Stateful]:
        teams = {f"team{place}": seated.team for place, seated in enumerate(self._all_teams)}
        return {"last": self._last, **teams}
