"""What is to be played, and how often."""

from collections.abc import Sequence, Sized
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from layla_ref.agent import Layla
from layla_ref.batch.team import AgentKind
from layla_ref.errors import require
from layla_ref.experiments.config.tables import Table
from layla_ref.games.normal_form import Game
from layla_ref.simulation import QUIET, Noise

MAX_ROUNDS = 1_000_000_000
MAX_SEEDS = 100_000
MAX_SEED = 2**63 - 1
MAX_HISTORY_ROWS = 10_000_000
"""The most rows of history (points x seeds x windows x players) in one call of the runner."""

ROUNDS = 3000
SEEDS = 10
HISTORY = 100


@dataclass(frozen=True)
class Source:
    """A file's game, and the kind and the table of each seat."""

    game: Game
    kinds: Sequence[AgentKind]
    tables: Sequence[Table]


@dataclass(frozen=True)
class Experiment:
    """A society of agents that plays one game, once for each seed.

    Use :func:`dataclasses.replace` to vary one.
    """

    game: Game
    agents: AgentKind | Sequence[AgentKind] = field(default_factory=Layla)
    """A kind for each seat, or one kind for all."""
    _: KW_ONLY
    rounds: int = ROUNDS
    seeds: int | Sequence[int] = SEEDS
    """The seeds, or how many to take from 0 up."""
    noise: Noise = QUIET
    history: int = HISTORY
    """Into how many windows the rounds are divided for the record; at most one for each round."""
    name: str = "experiment"
    note: str = ""
    """Shown with the results."""
    varied: Table = field(default_factory=dict)
    """In a sweep, the values that set this point apart from the others."""
    source: Source | None = field(default=None, repr=False)
    """What was read, if this came from a file."""

    def __post_init__(self) -> None:
        players = len(self.game.action_counts)
        require(
            len(self.kinds) == players,
            f"agents fill {len(self.kinds)} seats, but the game has {players} players",
        )
        require(1 <= self.rounds <= MAX_ROUNDS, f"rounds must be from 1 to {MAX_ROUNDS:,}")
        require(self.history >= 1, "history must be at least 1")
        count = len(self.seeds) if isinstance(self.seeds, Sized) else self.seeds
        require(1 <= count <= MAX_SEEDS, f"seeds must number from 1 to {MAX_SEEDS:,}")
        seeds = self.seed_list
        require(len(set(seeds)) == count, "seeds lists a seed twice")
        require(min(seeds) >= 0 and max(seeds) <= MAX_SEED, f"seeds go from 0 to {MAX_SEED}")

    @cached_property
    def kinds(self) -> tuple[AgentKind, ...]:
        """The kind in each seat."""
        if isinstance(self.agents, Sequence):
            return tuple(self.agents)
        return (self.agents,) * len(self.game.action_counts)

    @property
    def seed_list(self) -> Sequence[int]:
        """Every seed, in the order of the results."""
        return self.seeds if isinstance(self.seeds, Sized) else range(self.seeds)

    @property
    def windows(self) -> int:
        """How many windows the record has."""
        return min(self.history, self.rounds)
