"""Operations of the Utility Engine."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from layla_ref.arrays import Floats, Grid, Ints, Own, Peer
from layla_ref.batch.team import Links, Observation
from layla_ref.errors import require
from layla_ref.oracle.boundaries import gated, scaled_share
from layla_ref.oracle.dice import Dice, Shape
from layla_ref.oracle.forms import MAX_NUMBERS, Sizes
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.operations.network import NETWORK, later
from layla_ref.oracle.records import Record
from layla_ref.oracle.vocabulary import (
    COUNTS,
    JOINT,
    NATURAL,
    PEER,
    PLACE,
    SHARE,
    Counts,
    alone,
    batched,
    bits,
    copied,
    flag,
    integer,
    length_of,
    member,
    payoff,
    probability,
    score,
    weight,
)
from layla_ref.settings import Settings
from layla_ref.utility import exploration, samples
from layla_ref.utility.samples import Samples

if TYPE_CHECKING:
    from layla_ref.utility.engine import Estimate, UtilityEngine


def _widened(sampled: Samples) -> Samples:
    """A memory whose empty slots are 0 and whose scale holds its payoffs."""
    filled = np.arange(len(sampled.payoff)) < sampled.rounds
    payoffs = np.where(filled, sampled.payoff, 0)
    low, high = (np.asarray(end(payoffs, initial=0)) for end in (np.min, np.max))
    return Samples(sampled.rounds, sampled.bits * filled[:, None], payoffs, low, high)


_SAMPLES = Record(
    {
        "rounds": integer(),
        "bits": bits("memory bits"),
        "payoff": payoff("memory"),
        "low": payoff(),
        "high": payoff(),
    },
    Samples,
    "Samples",
    _widened,
)
ESTIMATE = Record(
    {"samples": _SAMPLES, "network": NETWORK}, later("engine", "Estimate"), "Estimate"
)
_ERROR = payoff(low=0, sampler=lambda dice, *_: dice.reals(0, 4))
_LESSON_SIZE = length_of("cases", 1, 4096)
_UNUSED = Settings()


def _scale(output: Floats, **given: Samples) -> tuple[Floats, Floats]:
    stored = given["samples"]
    scale = stored.low, stored.high
    return samples.target(stored.payoff, *scale), samples.payoff_of(output, *scale)


def _another_seat(dice: Dice, shape: Shape, sizes: Sizes) -> int:
    players = len(sizes.counts)
    return (sizes.lengths["seat"] + dice.size(1, players - 1)) % players


def _engine(
    action_counts: Counts, seat: int, estimate: "Estimate", settings: Settings = _UNUSED
) -> "UtilityEngine":
    from layla_ref.utility.engine import UtilityEngine

    units, memory = len(estimate.network.weights.hidden), len(estimate.samples.payoff)
    sized = replace(settings, hidden_units=units, memory=memory)
    engine = UtilityEngine(alone(action_counts, seat), sized)
    engine.state = batched(estimate)
    return engine


def _learn(
    action_counts: Counts,
    estimate: "Estimate",
    joint: Ints,
    payoff: Floats,
    lesson_size: int,
    learning_rate: float,
    training_ramp: int,
) -> tuple[Floats, "Estimate"]:
    settings = Settings(
        lesson_size=lesson_size, learning_rate=learning_rate, training_ramp=training_ramp
    )
    engine = _engine(action_counts, 0, estimate, settings)
    predicted = engine.learn(Observation(joint[None], payoff[None]))
    return predicted[0], member(engine.state)


def _replies(action_counts: Counts, seat: int, estimate: "Estimate", joint: Ints) -> Floats:
    return member(_engine(action_counts, seat, estimate).replies(joint[None]))


def _table(
    action_counts: Counts, seat: int, peer: int, estimate: "Estimate", joint: Ints
) -> Grid[Own, Peer]:
    require(peer != seat, "peer must not be the agent's own seat")
    work = action_counts[seat] * action_counts[peer] * len(estimate.network.weights.hidden)
    require(work <= 8 * MAX_NUMBERS, "the table is too large for a network of this size")
    links = Links(np.array([0]), np.array([peer]), action_counts[peer])
    return member(_engine(action_counts, seat, estimate).table(joint[None], links))


def _fulfilled(
    rounds: Ints, error: Floats, threshold: float, min_exploration: int, max_exploration: int
) -> object:
    bounds = min_exploration, max_exploration
    return exploration.exploration_needs_fulfilled(rounds, error, threshold, *bounds)


def _by_field(name: str) -> dict[str, str]:
    return {f"{name}.low": "SAMPLE-3", f"{name}.high": "SAMPLE-3", name: "SAMPLE-1"}


UTILITY_PROGRESS = Record({"samples": integer(), "error": _ERROR}, exploration.Progress, "Progress")

LEARN = Operation(
    name="utility.learn",
    summary="Predict a round's payoff, store the round, and take one training step.",
    clauses=("UE-1", "UE-2", "SAMPLE-1", "SAMPLE-2", "SAMPLE-3", "SAMPLE-4", "NET-4"),
    takes={
        "action_counts": COUNTS,
        "estimate": ESTIMATE,
        "joint": JOINT,
        "payoff": payoff(),
        "lesson_size": _LESSON_SIZE,
        "learning_rate": SHARE,
        "training_ramp": NATURAL,
    },
    gives={"predicted": payoff(), "estimate": ESTIMATE},
    reference=_learn,
    blame=_by_field("estimate.samples"),
    boundaries={"estimate.network.weights.hidden": gated},
)
REPLIES = Operation(
    name="utility.replies",
    summary="The estimated payoff of each own action against the rest of a joint action.",
    clauses=("UE-2", "UM-1"),
    takes={**PLACE, "estimate": ESTIMATE, "joint": JOINT},
    gives={"replies": payoff("own")},
    reference=_replies,
)
TABLE = Operation(
    name="utility.table",
    summary="The estimated payoff of each pair of own and peer's actions in a joint action.",
    clauses=("UM-1", "UE-2"),
    takes={
        **PLACE,
        "peer": replace(PEER, sampler=_another_seat),
        "estimate": ESTIMATE,
        "joint": JOINT,
    },
    gives={"table": payoff("own peer", wrap=Grid)},
    reference=_table,
    at_least={"players": 2},
)

OPERATIONS = (
    Operation(
        name="samples.remember",
        summary="Store a round, and widen the scale to hold its payoff.",
        clauses=("SAMPLE-1", "SAMPLE-3"),
        takes={"samples": _SAMPLES, "code": bits("bits"), "payoff": payoff()},
        gives={"samples": _SAMPLES},
        reference=lambda **x: samples.remember(copied(x["samples"]), x["code"], x["payoff"]),
        blame=_by_field("samples"),
    ),
    Operation(
        name="samples.lesson",
        summary="The slots of the lesson once so many rounds are stored.",
        clauses=("SAMPLE-2",),
        takes={
            "rounds": integer(low=1, sampler=lambda d, *_: 1 + d.below(d.one_of([20, 10**6]))),
            "memory": integer(low=1, high=65536, wrap=int, sampler=lambda d, *_: d.size(1, 30)),
            "lesson_size": _LESSON_SIZE,
        },
        gives={"slots": integer("cases")},
        reference=lambda **x: samples.minibatch_slots(x["rounds"], x["memory"], x["lesson_size"]),
    ),
    Operation(
        name="samples.due",
        summary="Whether the network takes a training step once so many rounds are stored.",
        clauses=("SAMPLE-4",),
        takes={
            "rounds": integer(low=1, sampler=lambda dice, *_: dice.size(1, 40)),
            "training_ramp": NATURAL,
        },
        gives={"due": flag()},
        reference=lambda rounds, training_ramp: samples.training_is_due(rounds, training_ramp),
    ),
    Operation(
        name="samples.scale",
        summary="The target for each stored payoff, and the payoff that an output stands for.",
        clauses=("SAMPLE-3",),
        takes={"samples": _SAMPLES, "output": weight()},
        gives={"targets": probability("memory"), "payoff": payoff()},
        reference=_scale,
    ),
    Operation(
        name="exploration.track",
        summary="A running error after one more sample.",
        clauses=("EXPL-1",),
        takes={"progress": UTILITY_PROGRESS, "error": _ERROR, "window": NATURAL},
        gives={"progress": UTILITY_PROGRESS},
        reference=exploration.track_error,
    ),
    Operation(
        name="exploration.relative",
        summary="An error as a share of the range of payoffs.",
        clauses=("EXPL-2",),
        takes={
            "error": _ERROR,
            "lowest": payoff(sampler=lambda dice, *_: dice.reals(-1, 1)),
            "highest": payoff(sampler=lambda dice, *_: dice.reals(1, 3)),
        },
        gives={"error": score()},
        reference=exploration.relative_error,
    ),
    Operation(
        name="exploration.fulfilled",
        summary="Whether exploration may end, given the relative error.",
        clauses=("EXPL-3",),
        takes={
            "rounds": integer(),
            "error": probability(high=1e12),
            "threshold": SHARE,
            "min_exploration": replace(NATURAL, sampler=lambda dice, *_: dice.size(1, 4)),
            "max_exploration": replace(NATURAL, sampler=lambda dice, *_: dice.size(4, 8)),
        },
        gives={"fulfilled": flag()},
        reference=_fulfilled,
        boundaries={"threshold": scaled_share},
        exact_on_grid=True,
    ),
    REPLIES,
    TABLE,
    LEARN,
)
