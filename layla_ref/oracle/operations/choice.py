"""Operations on draws and choices."""

import numpy as np

from layla_ref import choice
from layla_ref.arrays import Bools, Floats
from layla_ref.draws import Purpose, RoundDraws, stream
from layla_ref.oracle.boundaries import scaled_share, tied
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.records import Maybe
from layla_ref.oracle.vocabulary import (
    CHOOSING_DRAW,
    NATURAL,
    draw,
    flag,
    integer,
    length_of,
    probability,
    score,
)

_CONTEST = {"scores": score("count"), "candidates": flag("count")}
_STREAM = {
    "seed": integer(high=2**53, wrap=int, sampler=lambda dice, *_: dice.below(2**40)),
    "seat": integer(wrap=int),
    "purpose": integer(high=len(Purpose) - 1, wrap=lambda number: Purpose(int(number))),
    "count": length_of("count", 1, 4096),
}
_LATE = integer(wrap=int, sampler=lambda dice, *_: dice.below(300))


def _margin(scores: Floats, candidates: Bools) -> Floats | None:
    margin = choice.lead(scores, candidates)
    return margin if np.isfinite(margin) else None


def _round_draws(seed: int, seat: int, purpose: Purpose, count: int, played: int) -> Floats:
    return np.asarray(RoundDraws([(seed, seat)], purpose, count).at(played)[0])


UNIFORM = Operation(
    name="choice.uniform",
    summary="The index that a draw chooses. This is also EXPLORE and the random agent.",
    clauses=("CHOICE-1", "EXPL-4", "FIXED-2"),
    takes={"draw": CHOOSING_DRAW, "count": NATURAL},
    gives={"index": integer()},
    reference=choice.uniform_index,
    boundaries={"draw": scaled_share},
    exact_on_grid=True,
)

OPERATIONS = (
    UNIFORM,
    Operation(
        name="choice.weighted",
        summary="The index that a draw chooses in proportion to weights.",
        clauses=("CHOICE-2",),
        takes={"draw": CHOOSING_DRAW, "weights": probability("count", high=1e12)},
        gives={"index": integer()},
        reference=choice.weighted_index,
        boundaries={"draw": scaled_share},
        exact_on_grid=True,
    ),
    Operation(
        name="choice.best",
        summary="The candidates that are tied for the highest score.",
        clauses=("CHOICE-3",),
        takes=_CONTEST,
        gives={"best": flag("count")},
        reference=choice.best,
        boundaries={"scores": tied},
    ),
    Operation(
        name="choice.pick",
        summary="The member of a set that a draw chooses.",
        clauses=("CHOICE-4",),
        takes={"draw": CHOOSING_DRAW, "candidates": flag("count")},
        gives={"index": integer()},
        reference=choice.pick,
        boundaries={"draw": scaled_share},
        exact_on_grid=True,
    ),
    Operation(
        name="choice.margin",
        summary="The lead of the best candidates over the others; null if it is infinite.",
        clauses=("CHOICE-5",),
        takes=_CONTEST,
        gives={"margin": Maybe(score())},
        reference=_margin,
    ),
    Operation(
        name="draws.stream",
        summary="So many draws of a stream, from draw number `start` on.",
        clauses=("DRAW-1",),
        takes={**_STREAM, "start": _LATE},
        gives={"draws": draw("count")},
        reference=stream,
    ),
    Operation(
        name="draws.round",
        summary="What a consumer of `count` draws a round gets after so many rounds were `played`.",
        clauses=("DRAW-2",),
        takes={**_STREAM, "played": _LATE},
        gives={"draws": draw("count")},
        reference=_round_draws,
    ),
)
