"""A tournament, and the experiments that it comes to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, partial
from itertools import combinations, groupby
from math import comb, prod
from os import PathLike
from pathlib import Path

import numpy as np

from layla_ref.errors import require
from layla_ref.experiments.config.agent_tables import AgentLike, kind_name
from layla_ref.experiments.config.building import experiment_from
from layla_ref.experiments.config.description import describe
from layla_ref.experiments.config.document import read_document
from layla_ref.experiments.config.experiment import ROUNDS, SEEDS, Experiment, Source
from layla_ref.experiments.config.game_tables import game_from
from layla_ref.experiments.config.tables import Table, at, match_name, split
from layla_ref.games.lines import ReferenceLines
from layla_ref.games.normal_form import Game, TableGame, joint_actions
from layla_ref.simulation import QUIET, Change, Noise

MAX_MATCHES = 2500
MAX_SEATS = 100_000
"""The most seats in all matches together."""

HISTORY = 10
MATCH = "match"
"""The key that tells the experiments of a tournament apart."""
PRESETS = {file.stem: file for file in Path(__file__).parent.glob("*.toml")}

_JOINT_ACTIONS_TRIED = 4096
_NOBODY: Table = {"kind": "random", "count": 0}


@dataclass(frozen=True)
class Tournament:
    """Entrants that each play themselves and every other, on the same seeds.

    Two players meet in both orders of the seats. With n players, k of one entrant meet n - k of
    another, for every k. The keyword arguments are those of an ``Experiment``.
    """

    game: Game
    entrants: Mapping[str, AgentLike | Sequence[AgentLike]] | Sequence[AgentLike]
    """Agents by their names, or a list of agents that go by the names of their kinds."""
    _: KW_ONLY
    rounds: int = ROUNDS
    seeds: int | Sequence[int] = SEEDS
    noise: Noise = QUIET
    changes: Sequence[Change] = ()
    history: int = HISTORY
    lines: ReferenceLines | None = None
    name: str = "tournament"
    note: str = ""
    sources: Mapping[str, Source | None] = field(default_factory=dict, repr=False)
    """What was read for each entrant, if this came from a file."""

    def __post_init__(self) -> None:
        require(
            not any(change.agents for change in self.changes),
            "a change in a tournament cannot seat new agents",
        )
        require(
            isinstance(self.entrants, Mapping | list | tuple) and len(self.entrants) > 1,
            "a tournament needs a list or a dictionary of at least two entrants",
        )
        players = len(Experiment(self.game, "random").kinds)
        require(players > 1, "a tournament needs a game of at least two players")
        _check_size(len(self.entrants), players, self._rotations)
        assert self._self_play  # it refuses an entrant that cannot play

    @cached_property
    def _rotations(self) -> int:
        """Where seats can differ, a match is played with the agents moved round to every seat."""
        players = len(self.game.action_counts)
        games = [self.game, *(change.game for change in self.changes if change.game is not None)]
        forced = any(change.actions for change in self.changes)
        return 1 if players > 2 and not forced and all(map(_is_symmetric, games)) else players

    @cached_property
    def _self_play(self) -> dict[str, Experiment]:
        """By name, the experiment in which an entrant fills every seat."""
        shared = ("rounds", "seeds", "noise", "changes", "history", "lines", "name", "note")
        settings = {key: getattr(self, key) for key in shared}
        given = self.entrants
        named = given.items() if isinstance(given, Mapping) else [(None, agent) for agent in given]
        experiments: dict[str, Experiment] = {}
        for label, agent in named:
            experiment = Experiment(self.game, agent, **settings)
            name = label
            if name is None:
                name = agent if isinstance(agent, str) else describe(experiment).groups[0][0]
            require(
                isinstance(name, str) and name.strip(), f"{name!r:.60} is no name for an entrant"
            )
            _check_name(name, experiments)
            experiments[name] = experiment
        return experiments

    def experiments(self) -> list[Experiment]:
        """One for each match, all equally long. Self-play comes first, in the entrants' order."""
        rounds = max(each.rounds for each in self._self_play.values())
        matches = []
        for seating in self._seatings():
            read = [self.sources.get(name) for name in seating]
            agents = {(0, seat): one.agents[0, seat] for seat, one in enumerate(read) if one}
            matches.append(
                replace(
                    self._self_play[seating[0]],
                    agents=[self._self_play[name].kinds[seat] for seat, name in enumerate(seating)],
                    names=seating,
                    rounds=rounds,
                    varied={MATCH: _match_name(seating)},
                    source=read[0] and Source(read[0].game, agents),
                )
            )
        return matches

    def _seatings(self) -> Iterator[list[str]]:
        players = len(self.game.action_counts)
        yield from ([name] * players for name in self._self_play)
        for first, second in combinations(self._self_play, 2):
            for count in range(1, players):
                seating = [first] * count + [second] * (players - count)
                yield from (seating[turn:] + seating[:turn] for turn in range(self._rotations))


def _match_name(seating: list[str]) -> str:
    if len(seating) == 2:
        return " v ".join(seating)
    return " v ".join(f"{len(list(seats))} {name}" for name, seats in groupby(seating))


def _is_symmetric(game: Game) -> bool:
    """Whether seats make no difference. A large game is tried on a sample of joint actions."""
    counts = game.action_counts
    if len(set(counts)) > 1:
        return False
    if isinstance(game, TableGame) or (prod(counts) <= _JOINT_ACTIONS_TRIED and counts[0] > 1):
        joint = joint_actions(counts)
    else:
        joint = np.random.default_rng(0).integers(counts, size=(_JOINT_ACTIONS_TRIED, len(counts)))
    payoffs, seats = game.payoffs(joint), np.arange(len(counts))
    # Every order of the seats can be made from these two.
    orders = np.roll(seats, 1), np.array([1, 0, *seats[2:]])
    return all(
        np.allclose(game.payoffs(joint[..., order]), payoffs[..., order], 1e-13, 0)
        for order in orders
    )


def _check_size(entrants: int, players: int, rotations: int = 1) -> None:
    """Refuse a tournament with too many matches."""
    matches = entrants + comb(entrants, 2) * (players - 1) * rotations
    require(
        matches <= MAX_MATCHES and matches * players <= MAX_SEATS,
        f"{entrants:,} entrants would play {matches:,} or more matches of {players:,} players; the "
        f"limits are {MAX_MATCHES:,} matches and {MAX_SEATS:,} seats in all, so enter fewer",
    )


def _check_name(name: str, taken: Mapping[str, object]) -> None:
    """Refuse a second entrant of one name."""
    require(name not in taken, f"two entrants are called {name!r:.60}; give each a name of its own")


def load_tournament(source: str | PathLike[str]) -> Tournament:
    """Read a preset, or an experiment file in which each ``[[agents]]`` table is an entrant."""
    file = Path(source)
    if str(source) in PRESETS or not file.is_file():
        require(not file.suffix and len(file.parts) < 2, f"{file}: no such file")
        file = PRESETS[match_name(str(source), PRESETS, "tournament")]
    with at(source):
        document, read_game = read_document(file), partial(game_from, folder=file.parent)
        tables, name = document.agents or [], document.name or file.stem
        require(not (document.sweep or document.cases), "a tournament takes no sweep and no cases")
        require(len(tables) > 1, "a tournament needs at least two [[agents]] tables")
        with at("game"):
            game = read_game(document.game)
        _check_size(len(tables), len(game.action_counts))
        entrants: dict[str, Sequence[AgentLike]] = {}
        sources = {}
        for place, table in enumerate(tables):
            require(split(table, "count")[0] is None, f"agents[{place}]: an entrant takes no count")
            # Tables without seats come first, so that an error names the right one.
            agents = [_NOBODY] * place + [table]
            alone = experiment_from(
                document, name, game, agents, document.noise or {}, {}, read_game
            )
            called = str(split(table, "name")[0] or kind_name(table))
            _check_name(called, entrants)
            entrants[called], sources[called] = alone.kinds, alone.source
        return Tournament(
            game,
            entrants,
            rounds=ROUNDS if document.rounds is None else document.rounds,
            seeds=alone.seeds,
            noise=alone.noise,
            changes=alone.changes,
            history=HISTORY if document.history is None else document.history,
            lines=alone.lines,
            name=name,
            note=alone.note,
            sources=sources,
        )
