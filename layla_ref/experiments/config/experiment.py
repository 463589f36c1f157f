"""What is to be played, and how often."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import KW_ONLY, astuple, dataclass, field
from functools import cached_property
from math import ceil, isfinite
from numbers import Integral

from layla_ref.agent import Layla
from layla_ref.batch.team import AgentKind, ExploringKind
from layla_ref.errors import require
from layla_ref.experiments.config.agent_tables import AgentLike, as_kind
from layla_ref.experiments.config.tables import Table
from layla_ref.games.lines import ReferenceLines
from layla_ref.games.normal_form import Game
from layla_ref.simulation import QUIET, Change, Noise, Runs, Simulation, check_changes, seat_holders

MAX_ROUNDS = 1_000_000_000
MAX_SEEDS = 100_000
MAX_SEED = 2**63 - 1


class DefaultRounds(int):
    """A length that the user did not choose. It grows if the agents need more."""


ROUNDS = DefaultRounds(3000)
SEEDS = 10
HISTORY = 100


def default_rounds(game: Game, kinds: Sequence[AgentKind], changes: Sequence[Change] = ()) -> int:
    """The least multiple of 3,000 rounds at which the last third shows settled play.

    Before that third, each agent has played at least twice as long as it explores, and
    every change is at least 1,000 rounds old.
    """
    unscored = [2 * ROUNDS // 3, *(change.round - 1 + ROUNDS // 3 for change in changes)]
    for kind, seat, rounds in seat_holders(kinds, changes):
        if isinstance(kind, ExploringKind):
            unscored.append(
                rounds.start - 1 + 2 * kind.exploration_rounds(game.action_counts, seat)
            )
    return min(ROUNDS * ceil(min(max(unscored), MAX_ROUNDS) / (2 * ROUNDS // 3)), MAX_ROUNDS)


@dataclass(frozen=True)
class SourceAgent:
    """An agent as a file gave it."""

    kind: AgentKind
    name: str | None
    table: Table
    """Its keys, with every default filled in."""
    given: Table
    """The keys that the file gave."""


@dataclass(frozen=True)
class Source:
    """What was read from a file. Only a file knows the names of installed kinds and models."""

    game: Game
    agents: Mapping[tuple[int, int], SourceAgent]
    """By the round of the change that seats it (0 for none), and its seat."""


@dataclass(frozen=True)
class Experiment:
    """A society of agents that plays one game, once for each seed.

    Use :func:`dataclasses.replace` to vary one.
    """

    game: Game
    agents: AgentLike | Sequence[AgentLike] = field(default_factory=Layla)
    """One for each seat, or one for all: a kind, the name of a kind, or your own agent's class."""
    _: KW_ONLY
    rounds: int = ROUNDS
    """The length of each run; by default 3,000, or more if the agents explore for long."""
    seeds: int | Sequence[int] = SEEDS
    """The seeds, or how many to take from 0 up."""
    noise: Noise = QUIET
    changes: Sequence[Change] = ()
    """What changes during each run, in the order of the rounds."""
    history: int = HISTORY
    """Into how many windows the rounds are divided for the record; at most one for each round."""
    names: Sequence[str | None] | None = None
    """What the results call the agent in each seat; by default the name of its kind."""
    lines: ReferenceLines | None = None
    """Reference payoffs to use in place of those that are worked out from the game."""
    name: str = "experiment"
    note: str = ""
    """Shown with the results."""
    varied: Table = field(default_factory=dict)
    """In a sweep, the values that set this point apart from the others."""
    source: Source | None = field(default=None, repr=False)
    """What was read, if this came from a file."""

    def __post_init__(self) -> None:
        require(
            hasattr(self.game, "action_counts"),
            f"{self.game!r:.60} is not a game; write LoadGame(5, 4), TableGame(table), "
            'or load_game("game.nfg") for a file or a preset',
        )
        players = len(self.game.action_counts)
        require(
            len(self.kinds) == players,
            f"agents fill {len(self.kinds)} seats, but the game has {players} players",
        )
        require(
            self.names is None or (not isinstance(self.names, str) and len(self.names) == players),
            f"names must be a list with one for each of the {players} seats",
        )
        require(
            self.lines is None or all(isfinite(line or 0) for line in astuple(self.lines)),
            "each of the lines must be a finite number",
        )
        self._check_changes()
        if isinstance(self.rounds, DefaultRounds):
            needed = default_rounds(self.game, self.kinds, self.changes)
            object.__setattr__(self, "rounds", DefaultRounds(max(self.rounds, needed)))
        require(
            isinstance(self.rounds, Integral) and 1 <= self.rounds <= MAX_ROUNDS,
            f"rounds must be from 1 to {MAX_ROUNDS:,}, and a whole number",
        )
        for change in self.changes:
            require(
                change.round <= self.rounds,
                f"the change in round {change.round} comes after the last of {self.rounds} rounds",
            )
        require(self.history >= 1, "history must be at least 1")
        self._check_seeds()

    def _check_changes(self) -> None:
        check_changes(self.changes, self.game.action_counts)
        for change in self.changes:
            for seat, kind in change.agents.items():
                require(
                    as_kind(kind, self.game, seat) is kind,
                    f"a change takes kinds such as QLearning() or CustomAgent(cls), not {kind!r}",
                )

    def _check_seeds(self) -> None:
        seeds = self.seeds
        count = len(seeds) if isinstance(seeds, Sized) else seeds
        require(1 <= count <= MAX_SEEDS, f"seeds must number from 1 to {MAX_SEEDS:,}")
        if isinstance(seeds, Sized):
            require(len(set(seeds)) == count, "seeds lists a seed twice")
            require(min(seeds) >= 0 and max(seeds) <= MAX_SEED, f"seeds go from 0 to {MAX_SEED}")

    @cached_property
    def kinds(self) -> tuple[AgentKind, ...]:
        """The kind in each seat at the start."""
        agents = self.agents
        if isinstance(agents, str) or not isinstance(agents, Sequence):
            agents = [agents] * len(self.game.action_counts)
        return tuple(as_kind(agent, self.game, seat) for seat, agent in enumerate(agents))

    @property
    def seed_list(self) -> Sequence[int]:
        """Every seed, in the order of the results."""
        return self.seeds if isinstance(self.seeds, Sized) else range(self.seeds)

    @property
    def windows(self) -> int:
        """How many windows the record has."""
        return min(self.history, self.rounds)

    @property
    def all_kinds(self) -> list[AgentKind]:
        """Each kind that plays at some time, once."""
        newcomers = (kind for change in self.changes for kind in change.agents.values())
        return list(dict.fromkeys((*self.kinds, *newcomers)))

    @property
    def all_games(self) -> list[Game]:
        """The first game, and those that the changes switch to."""
        return [self.game, *(change.game for change in self.changes if change.game is not None)]

    def runs(self, seeds: Sequence[int]) -> Runs:
        """Its runs under these seeds, for :meth:`Simulation.of`."""
        return Runs(self.game, self.kinds, seeds, self.noise, self.changes)

    def simulation(self, seeds: Sequence[int]) -> Simulation:
        """Its runs under these seeds, ready to be played round by round."""
        return Simulation.of([self.runs(seeds)])
