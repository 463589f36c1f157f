"""The table of operations."""

from layla_ref.oracle.operations import (
    choice,
    control,
    games,
    models,
    network,
    soccer,
    strategy,
    utility,
)
from layla_ref.oracle.operations.agent import START, STEP
from layla_ref.oracle.operations.runs import PLAY, RUN

__all__ = ["OPERATIONS", "PLAY", "REPEATABLE", "RUN", "START", "STEP"]

_PARTS = (choice, games, network, utility, strategy, models, soccer, control)

REPEATABLE = {
    operation.name: operation
    for operation in (*(each for part in _PARTS for each in part.OPERATIONS), START, STEP)
}
"""The operations that have vectors. Each comes after those that it builds on."""

OPERATIONS = {**REPEATABLE, RUN.name: RUN, PLAY.name: PLAY}
