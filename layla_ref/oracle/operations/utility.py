"""Operations of the Utility Engine."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from layla_ref.arrays import Floats, Grid, Ints, Own, Peer, Vector
from layla_ref.batch.state import map_leaves
from layla_ref.batch.team import Links, Observation
from layla_ref.errors import require
from layla_ref.oracle.forms.arrays import Array
from layla_ref.oracle.forms.common import (
    COUNTS,
    JOINT,
    PEER,
    PERIOD,
    SEAT,
    SHARE,
    ActionCounts,
    bits,
    counter,
    counts,
    flag,
    integer,
    length_of,
    payoff,
    probability,
    reals,
    score,
    weight,
)
from layla_ref.oracle.forms.containers import Object, Omittable, Word
from layla_ref.oracle.forms.form import MAX_NUMBERS, Sizes, replace_at
from layla_ref.oracle.forms.sampler import Sampler, Shape
from layla_ref.oracle.forms.settings import version_1_settings
from layla_ref.oracle.operations.network import LAYOUT, NETWORK, layout_of
from layla_ref.oracle.operations.operation import PLACE, Operation, Values, field
from layla_ref.oracle.operations.perturbations import scale_share, shift_gates
from layla_ref.oracle.operations.teams import LazyModule, blank_seats, copy_of, member, stack
from layla_ref.settings import PayoffScale
from layla_ref.utility import exploration, samples
from layla_ref.utility.encoding import Encoding
from layla_ref.utility.samples import Samples

if TYPE_CHECKING:
    from layla_ref.utility import engine
else:
    engine = LazyModule("layla_ref.utility.engine")


def _repair_samples(sampled: Samples) -> Samples:
    """A memory whose empty slots are 0 and whose scale holds its payoffs."""
    filled = np.arange(len(sampled.payoff)) < sampled.rounds
    payoffs = np.where(filled, sampled.payoff, 0)
    low, high = (np.asarray(end(payoffs, initial=0)) for end in (np.min, np.max))
    return Samples(sampled.rounds, sampled.bits * filled[:, None], payoffs, low, high)


def repair_estimate(
    estimate: "engine.Estimate", action_counts: ActionCounts, scale: PayoffScale, rate: float
) -> "engine.Estimate":
    """Codes of real actions, the payoffs' own scale, and weights within reach (:clause:`NET-4`)."""
    stored, code = estimate.samples, Encoding(action_counts)
    stored = replace(stored, bits=code.encode(code.decode(stored.bits)))
    if scale == "received" and (received := stored.payoff[: int(stored.rounds)]).size:
        stored = replace(stored, low=np.asarray(received.min()), high=np.asarray(received.max()))
    reach = min(0.25 + rate * int(stored.rounds), 1)
    weights = map_leaves(lambda _, leaf: np.multiply(leaf, reach), estimate.network.weights)
    return engine.Estimate(replace(estimate.network, weights=weights), stored)


def _repair_inputs(inputs: Values, sampler: Sampler) -> Values:
    settings = inputs.get("payoff_scale", "zero"), inputs.get("learning_rate", 1)
    return inputs | {
        "estimate": repair_estimate(inputs["estimate"], inputs["action_counts"], *settings)
    }


_SAMPLES = Object(
    {
        "rounds": counter,
        "bits": bits("memory bits"),
        "payoff": payoff("memory"),
        "low": payoff,
        "high": payoff,
    },
    Samples,
    "Samples",
    _repair_samples,
)
ESTIMATE: "Object[engine.Estimate]" = Object(
    {"samples": _SAMPLES, "network": NETWORK}, lambda **both: engine.Estimate(**both), "Estimate"
)
PAIR_PAYOFFS: Array[Grid[Own, Peer]] = payoff("own peer").to(Grid)
REPLY_PAYOFFS: Array[Vector[Own]] = payoff("own")
_ERROR = payoff(low=0, random=reals(0, 4))
PROGRESS = Object({"samples": counter, "error": _ERROR}, exploration.Progress, "Progress")
_SCALES: Word[PayoffScale] = Word(("received", "zero"))
PAYOFF_SCALE = Omittable(_SCALES, "zero", since=2)
_LAYOUT = Omittable(LAYOUT, "joint", since=2)


def _memory(sampler: Sampler, shape: Shape, sizes: Sizes) -> int:
    return sampler.size(2**15, 2**16) if sampler.count else sampler.length("memory", 1, 30)


def _scale(stored: Samples, output: Floats) -> tuple[Floats, Floats]:
    scale = stored.low, stored.high
    return samples.target(stored.payoff, *scale), samples.payoff_of(output, *scale)


_cached_settings = lru_cache(version_1_settings)


def _engine(
    action_counts: ActionCounts, seat: int, estimate: "engine.Estimate", **settings: object
) -> "engine.UtilityEngine":
    units, memory = len(estimate.network.weights.hidden), len(estimate.samples.payoff)
    sized = _cached_settings(hidden_units=units, memory=memory, **settings)
    model = engine.UtilityEngine(blank_seats(action_counts, [seat]), sized)
    model.state = stack(estimate)
    return model


def _learn(
    action_counts: ActionCounts,
    seat: int,
    network: str,
    estimate: "engine.Estimate",
    joint: Ints,
    payoff: Floats,
    size: int,
    rate: float,
    ramp: int,
    scale: PayoffScale,
) -> tuple[Floats, "engine.Estimate"]:
    settings = {"lesson_size": size, "learning_rate": rate, "training_ramp": ramp}
    model = _engine(action_counts, seat, estimate, network=network, payoff_scale=scale, **settings)
    return member(model.learn(Observation(joint[None], payoff[None]))), member(model.state)


def _shift_trained_gates(inputs: Values, band: float) -> list[Values]:
    estimate, action_counts = inputs["estimate"], inputs["action_counts"]
    code = Encoding(action_counts).encode(inputs["joint"])
    stored = samples.remember(copy_of(estimate.samples), code, inputs["payoff"])
    codes, _ = samples.minibatch(stored, inputs["lesson_size"])
    cases = layout_of(action_counts, inputs["seat"], inputs["network"]).inputs(codes[None])[0]
    shifted = shift_gates(estimate.network.weights.hidden, cases, band)
    return [replace_at(inputs, "estimate.network.weights.hidden", each) for each in shifted]


def _scale_clause(otherwise: str) -> Callable[..., str]:
    return lambda estimate, payoff_scale, **_: (
        "SAMPLE-5" if payoff_scale == "received" and estimate.samples.rounds == 0 else otherwise
    )


def _replies(
    action_counts: ActionCounts, seat: int, network: str, estimate: "engine.Estimate", joint: Ints
) -> Vector[Own]:
    return member(_engine(action_counts, seat, estimate, network=network).replies(joint[None]))


def _table(
    action_counts: ActionCounts,
    seat: int,
    network: str,
    peer: int,
    estimate: "engine.Estimate",
    joint: Ints,
) -> Grid[Own, Peer]:
    require(peer != seat, "peer must not be the agent's own seat")
    work = action_counts[seat] * action_counts[peer] * len(estimate.network.weights.hidden)
    require(work <= 8 * MAX_NUMBERS, "the table is too large for a network of this size")
    links = Links(np.array([0]), np.array([peer]), action_counts[peer])
    return member(_engine(action_counts, seat, estimate, network=network).table(joint[None], links))


LEARN = Operation(
    name="utility.learn",
    summary="Predict a round's payoff, store the round, and take a training step if one is due.",
    clauses=("UE-1", "UE-2", "SAMPLE-1", "SAMPLE-2", "SAMPLE-3", "SAMPLE-4", "SAMPLE-5", "NET-4"),
    takes=field("action_counts", COUNTS)
    .add("seat", Omittable(SEAT, 0, since=2))
    .add("network", _LAYOUT)
    .add("estimate", ESTIMATE)
    .add("joint", JOINT)
    .add("payoff", payoff)
    .add("lesson_size", length_of("cases"))
    .add("learning_rate", SHARE)
    .add("training_ramp", PERIOD)
    .add("payoff_scale", PAYOFF_SCALE),
    gives=field("predicted", payoff).add("estimate", ESTIMATE),
    reference=_learn,
    blame={
        "predicted": _scale_clause("UE-1"),
        "estimate.samples.low": _scale_clause("SAMPLE-3"),
        "estimate.samples.high": _scale_clause("SAMPLE-3"),
        "estimate.samples": "SAMPLE-1",
    },
    boundaries={"": _shift_trained_gates},
    axes={"cases": (1, 4096), "own": (1, 1024)},
    repair=_repair_inputs,
)
REPLIES = Operation(
    name="utility.replies",
    summary="The estimated payoff of each own action against the rest of a joint action.",
    clauses=("UE-2", "UM-1"),
    takes=PLACE.add("network", _LAYOUT).add("estimate", ESTIMATE).add("joint", JOINT),
    gives=field("replies", REPLY_PAYOFFS),
    reference=_replies,
    axes={"memory": (1, 1)},
    repair=_repair_inputs,
)
TABLE = Operation(
    name="utility.table",
    summary="The estimated payoff of each pair of own and peer's actions in a joint action.",
    clauses=("UM-1", "UE-2"),
    takes=PLACE.add("network", _LAYOUT)
    .add("peer", PEER)
    .add("estimate", ESTIMATE)
    .add("joint", JOINT),
    gives=field("table", PAIR_PAYOFFS),
    reference=_table,
    axes={"players": (2, 1024), "memory": (1, 1)},
    repair=_repair_inputs,
)

OPERATIONS = (
    Operation(
        name="samples.remember",
        summary="Store a round, and widen the scale to hold its payoff.",
        clauses=("SAMPLE-1", "SAMPLE-3"),
        takes=field("samples", _SAMPLES).add("code", bits("bits")).add("payoff", payoff),
        gives=field("samples", _SAMPLES),
        reference=lambda stored, code, payoff: samples.remember(copy_of(stored), code, payoff),
        blame={"samples.low": "SAMPLE-3", "samples.high": "SAMPLE-3"},
    ),
    Operation(
        name="samples.lesson",
        summary="The slots of the minibatch once so many rounds are stored.",
        clauses=("SAMPLE-2",),
        takes=field("rounds", counter(low=1, random=counts(1, 20)))
        .add("memory", length_of("memory")(random=_memory))
        .add("lesson_size", length_of("cases")),
        gives=field("slots", integer("cases")),
        reference=samples.minibatch_slots,
        axes={"memory": (1, 65536)},
    ),
    Operation(
        name="samples.due",
        summary="Whether the network takes a training step once so many rounds are stored.",
        clauses=("SAMPLE-4",),
        takes=field("rounds", counter(low=1, random=counts(1, 40))).add("training_ramp", PERIOD),
        gives=field("due", flag),
        reference=samples.training_is_due,
    ),
    Operation(
        name="samples.scale",
        summary="The target for each stored payoff, and the payoff that an output stands for.",
        clauses=("SAMPLE-3",),
        takes=field("samples", _SAMPLES).add("output", weight),
        gives=field("targets", probability("memory")).add("payoff", payoff),
        reference=_scale,
        axes={"bits": (0, 0)},
    ),
    Operation(
        name="exploration.track",
        summary="A running error after one more sample.",
        clauses=("EXPL-1",),
        takes=field("progress", PROGRESS).add("error", _ERROR).add("window", PERIOD),
        gives=field("progress", PROGRESS),
        reference=exploration.track_error,
    ),
    Operation(
        name="exploration.relative",
        summary="An error as a share of the range of payoffs.",
        clauses=("EXPL-2",),
        takes=field("error", _ERROR)
        .add("lowest", payoff(random=reals(-1, 1)))
        .add("highest", payoff(random=reals(1, 3))),
        gives=field("error", score),
        reference=exploration.relative_error,
    ),
    Operation(
        name="exploration.fulfilled",
        summary="Whether exploration may end, given the relative error.",
        clauses=("EXPL-3",),
        takes=field("rounds", counter)
        .add("error", probability(high=1e12))
        .add("threshold", SHARE)
        .add("min_exploration", PERIOD)
        .add("max_exploration", PERIOD),
        gives=field("fulfilled", flag),
        reference=exploration.exploration_needs_fulfilled,
        boundaries={"threshold": scale_share},
        exact_on_grid=True,
        repair=lambda x, _: (
            x | {"min_exploration": min(x["min_exploration"], x["max_exploration"])}
        ),
    ),
    REPLIES,
    TABLE,
    LEARN,
)
