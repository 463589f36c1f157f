"""Operations on draws and choices."""

import numpy as np

from layla_ref import choice
from layla_ref.arrays import Bools, Floats
from layla_ref.draws import Purpose, RoundDraws, stream
from layla_ref.oracle.forms.common import (
    CHOOSING_DRAW,
    draw,
    flag,
    integer,
    length_of,
    probability,
    score,
)
from layla_ref.oracle.forms.containers import Nullable
from layla_ref.oracle.operations.operation import Operation, field
from layla_ref.oracle.operations.perturbations import scale_share, shift_ties

_CONTEST = field("scores", score("count")).add("candidates", flag("count"))
_INDEX = field("index", integer)
_STREAM = (
    field("seed", integer(high=2**63 - 1, random=lambda sampler, *_: sampler.below(2**40)).to(int))
    .add("seat", integer(random=lambda sampler, *_: sampler.below(300)).to(int))
    .add("purpose", integer(high=len(Purpose) - 1).to(lambda number: Purpose(int(number))))
    .add("count", length_of("count"))
)
_POSITION = integer(random=lambda sampler, *_: sampler.below(300)).to(int)


def _margin(scores: Floats, candidates: Bools) -> Floats | None:
    margin = choice.lead(scores, candidates)
    return margin if np.isfinite(margin) else None


def _round_draws(seed: int, seat: int, purpose: Purpose, count: int, played: int) -> Floats:
    return np.asarray(RoundDraws([(seed, seat)], purpose, count).at(played)[0])


UNIFORM = Operation(
    name="choice.uniform",
    summary="The index that a draw chooses. This is also EXPLORE and the random agent.",
    clauses=("CHOICE-1", "EXPL-4", "FIXED-2"),
    takes=field("draw", CHOOSING_DRAW).add(
        "count", integer(low=1, random=lambda sampler, *_: sampler.length("count", 1, 8)).to(int)
    ),
    gives=_INDEX,
    reference=choice.uniform_index,
    boundaries={"draw": scale_share},
    exact_on_grid=True,
    axes={"count": (1, 1024)},
)

OPERATIONS = (
    UNIFORM,
    Operation(
        name="choice.weighted",
        summary="The index that a draw chooses in proportion to weights.",
        clauses=("CHOICE-2",),
        takes=field("draw", CHOOSING_DRAW).add("weights", probability("count", high=1e12)),
        gives=_INDEX,
        reference=choice.weighted_index,
        boundaries={"draw": scale_share},
        exact_on_grid=True,
    ),
    Operation(
        name="choice.best",
        summary="The candidates that are tied for the highest score.",
        clauses=("CHOICE-3",),
        takes=_CONTEST,
        gives=field("best", flag("count")),
        reference=choice.best,
        boundaries={"scores": shift_ties},
    ),
    Operation(
        name="choice.pick",
        summary="The member of a set that a draw chooses.",
        clauses=("CHOICE-4",),
        takes=field("draw", CHOOSING_DRAW).add("candidates", flag("count")),
        gives=_INDEX,
        reference=choice.pick,
        boundaries={"draw": scale_share},
        exact_on_grid=True,
    ),
    Operation(
        name="choice.margin",
        summary="The lead of the best candidates over the others; null if it is infinite.",
        clauses=("CHOICE-5",),
        takes=_CONTEST,
        gives=field("margin", Nullable(score)),
        reference=_margin,
    ),
    Operation(
        name="draws.stream",
        summary="So many draws of a stream, from draw number `start` on.",
        clauses=("DRAW-1",),
        takes=_STREAM.add("start", _POSITION),
        gives=field("draws", draw("count")),
        reference=lambda seed, seat, purpose, n, start: stream(seed, seat, purpose, start, n),
    ),
    Operation(
        name="draws.round",
        summary="What a consumer of `count` draws a round gets after so many rounds were `played`.",
        clauses=("DRAW-2",),
        takes=_STREAM.add("played", _POSITION),
        gives=field("draws", draw("count")),
        reference=_round_draws,
        axes={"count": (1, 9)},
    ),
)
