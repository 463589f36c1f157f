"""What an experiment takes, worked out before anything is made."""

from dataclasses import dataclass

from layla_ref.errors import InputError, require
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.simulation import seat_holders

MEMORY_GB = 4.0
"""By default, the agents in play at one time may hold this much."""

MAX_HISTORY_ROWS = 10_000_000
"""The most rows of history (points x seeds x windows x players) in one call of the runner."""

_DRAWS_BYTES = 32_000
"""What the Simulation Engine keeps for each agent: mostly its next draws."""


@dataclass(frozen=True)
class Cost:
    """What one seed of an experiment takes."""

    memory: int
    learning_steps: int


def cost_of(experiment: Experiment, memory_gb: float) -> Cost:
    """The cost of one seed, which is refused if it would not fit."""
    counts, memory, steps = experiment.game.action_counts, 0, 0
    for kind, seat, rounds in seat_holders(experiment.kinds, experiment.changes):
        state = kind.state_bytes(counts, seat)
        memory += state + _DRAWS_BYTES + 8 * len(counts)
        steps += (state > 0) * (min(rounds.stop, experiment.rounds + 1) - rounds.start)
        if memory > memory_gb * 1e9:
            needed = memory / (seat + 1) * len(counts) / 1e9
            raise InputError(
                f"one run needs about {needed:,.2f} GB and the limit is {memory_gb:g} GB; lower "
                "ranks, neighbours or the game's size, or raise --memory"
            )
    return Cost(memory, steps)


def check_history(rows: int) -> None:
    """Refuse a record that is too large."""
    require(
        rows <= MAX_HISTORY_ROWS,
        f"the history would have at least {rows:,} rows (seeds x history x players, over all "
        f"points) and the limit is {MAX_HISTORY_ROWS:,}; lower history or seeds",
    )
