"""The forms that many operations share. Call one with its axes, as in ``payoff("own peer")``."""

from functools import partial
from typing import Any, TypeAlias

import numpy as np

from layla_ref.arrays import Bits, Bools, Entry, Floats, Ints
from layla_ref.games.normal_form import MAX_PAYOFF
from layla_ref.oracle.forms.arrays import Array, Distribution
from layla_ref.oracle.forms.form import AXES, Sizes
from layla_ref.oracle.forms.sampler import Sampler, Shape
from layla_ref.oracle.tolerances import Quantity
from layla_ref.social.pom import NEGLIGIBLE
from layla_ref.utility.encoding import width

ActionCounts: TypeAlias = tuple[int, ...]

MAX_COUNT = 2**50
"""The highest counter (:clause:`PROTO-4`)."""


def reals(low: float, high: float) -> Distribution:
    """Reals in a range, which in a coarse case lie on its grid."""
    return lambda sampler, shape, _: sampler.reals(low, high, shape)


def fine_reals(low: float, high: float) -> Distribution:
    """Reals in a range, for where a coarse grid would put too many decisions on a boundary."""
    return lambda sampler, shape, _: low + (high - low) * sampler.uniform(shape)


def counts(least: int, most: int) -> Distribution:
    """Small counters, or in a late case high ones, of which the highest is as wanted."""

    def sample(sampler: Sampler, shape: Shape, sizes: Sizes) -> Ints:
        if not sampler.count:
            return least + sampler.below(most - least + 1, shape)
        numbers = sampler.uniform(shape)
        return np.asarray(numbers / numbers.max() * sampler.count, np.int64)

    return sample


def _payoffs(sampler: Sampler, shape: Shape, sizes: Sizes) -> Floats:
    """All payoffs of a case have one scale, which is sometimes very small or large."""
    if "exponent" not in sizes.lengths:
        sizes.lengths["exponent"] = sampler.one_of([0, 0, 0, -12, 12])
    low = sampler.one_of([0, -4, -8])
    return np.ldexp(sampler.reals(low, low + 8, shape), sizes.lengths["exponent"])


def _distributions(sampler: Sampler, shape: Shape, sizes: Sizes) -> Floats:
    if sampler.coarse:
        quarters = sampler.below(shape[-1], (*shape[:-1], 4))
        return np.asarray((quarters[..., None] == np.arange(shape[-1])).mean(axis=-2))
    weights = (0.001 + sampler.uniform(shape)) ** sampler.one_of([1, 1, 6])
    # A large POM has ranks that the next add makes negligible, in any of its lanes.
    is_faint = (sampler.uniform(shape) < 0.2) & (len(shape) == 3 and shape[-1] > 6)
    is_faint &= weights < weights.max(axis=-1, keepdims=True)
    weights = weights * ~is_faint
    return np.where(is_faint, 1.01 * NEGLIGIBLE, weights / weights.sum(axis=-1, keepdims=True))


def _draws(sampler: Sampler, shape: Shape, sizes: Sizes, grid: int = 2**24) -> Floats:
    """Some draws of a large case are nearly 1, so that they choose the end of a long axis."""
    draws = sampler.draws(shape, grid if sampler.coarse else 2**24)
    return np.where(sampler.uniform(shape) < 0.25 * sampler.is_large, 1 - 2**-11, draws)


def _period(sampler: Sampler, shape: Shape, sizes: Sizes) -> int:
    return min(sampler.size(1 + sampler.count // 10, max(sampler.count, 8)), 10**9)


# Rounding may lift a probability a little above 1, and a port's state is the next input.
probability: Array[Floats] = Array(float, Quantity.PROBABILITY, high=1.001, random=reals(0, 1))
distribution = probability(random=_distributions)
score: Array[Floats] = Array(float, Quantity.SCORE, low=-1e12, high=1e12, random=reals(-1, 1))
weight: Array[Floats] = Array(float, Quantity.WEIGHT, low=-1e12, high=1e12, random=reals(-1, 1))
payoff: Array[Floats] = Array(
    float, Quantity.PAYOFF, low=-MAX_PAYOFF, high=MAX_PAYOFF, random=_payoffs
)
draw: Array[Floats] = Array(float, Quantity.DRAW, high=1 - 2**-53, random=_draws)
flag: Array[Bools] = Array(bool)
integer: Array[Ints] = Array(int)
counter = integer(high=MAX_COUNT, random=counts(0, 7))
bits: Array[Bits] = integer(high=1).to(lambda numbers: numbers.astype(np.int8))

SHARE = probability(high=1).to(float)
PERIOD = integer(low=1, random=_period).to(int)
"""A setting that is a number of rounds."""
CHOOSING_DRAW = draw(random=partial(_draws, grid=4))
"""For an operation that is exact on a grid, where it often falls right on a boundary."""


def entry(axes: str) -> Array[Entry[Any, Any]]:
    """A pair of indices along two axes."""
    return integer("2", below=axes).to(lambda pair: Entry(pair[0, ...], pair[1, ...]))


def length_of(axis: str) -> Array[int]:
    """A number that is the length of an axis."""
    least, _, most = AXES[axis]
    return integer(
        low=least,
        high=most,
        random=lambda sampler, _, sizes: sizes.length(axis, sampler),
        fixes=lambda length, sizes: sizes.fix(axis, int(length)),
    ).to(int)


def _action_counts(sampler: Sampler, shape: Shape, sizes: Sizes) -> Ints:
    """Players whose actions and codes have the wanted lengths, as seen from a seat chosen here."""
    (players,), wanted = shape, sampler.lengths
    seat = int(sampler.index(players))
    own, others = sampler.length("own", 1, 5), sampler.length("peer", 1, 5)
    peers = np.array([others, *(sampler.length("peer", 1, 5) for _ in range(players - 2))])
    if "peer" not in wanted and wanted.keys() & {"bits", "others"}:
        own = sampler.size(5, 8)
        length = wanted.get("others") or wanted["bits"] - width(own)
        widths = (length + np.arange(players - 1)) // (players - 1)
        peers = 2**widths - sampler.below(2 ** (widths - 1), widths.shape)
        if length > 32 and sampler.chance(0.5):  # The own bits lie across the end of a word.
            seat = int(np.searchsorted(widths.cumsum(), 64 if length > 64 else 32))
    sizes.lengths["seat"] = seat
    return np.insert(peers[: players - 1], seat, own)


def fix_action_counts(action_counts: Ints, sizes: Sizes) -> None:
    """Note the players' numbers of actions, and the length of their code."""
    sizes.counts = tuple(action_counts.tolist())
    sizes.fix("bits", sum(map(width, sizes.counts)), "the code of action_counts")


def fix_seat(seat: Ints, sizes: Sizes) -> None:
    """Note the lengths that follow from the agent's seat."""
    own = sizes.counts[int(seat)]
    sizes.lengths.update(seat=int(seat), own=own, others=sizes.lengths["bits"] - width(own))
    fix_layout(sizes.layout, sizes)


def fix_layout(layout: str, sizes: Sizes) -> None:
    """Note the network's layout and, once the seat is known, its size (:clause:`LAYOUT-2`)."""
    sizes.layout, lengths = layout, sizes.lengths
    if "seat" in lengths and layout == "joint":
        lengths.update(inputs=lengths["bits"] + 1, outputs=1)
    elif "seat" in lengths:
        places = max(map(width, np.delete(sizes.counts, lengths["seat"]).tolist()), default=0)
        lengths.update(inputs=lengths["others"] + places + 1, outputs=lengths["own"])


def _joint_action(sampler: Sampler, shape: Shape, sizes: Sizes) -> Ints:
    """Most of a great crowd act alike, so that a sum over them is more than a byte can hold."""
    is_crowd = sampler.lengths.keys() == {"players"} and shape[0] > 200
    return sampler.index(np.array(sizes.counts), shape) * (sampler.uniform(shape) >= 0.9 * is_crowd)


def _another_seat(sampler: Sampler, shape: Shape, sizes: Sizes) -> int:
    peer = int(sampler.index(len(sizes.counts) - 1))
    return peer + (peer >= sizes.lengths["seat"])


def _fix_peer(peer: Ints, sizes: Sizes) -> None:
    sizes.lengths["peer"] = sizes.counts[int(peer)]


COUNTS: Array[ActionCounts] = integer(
    "players", low=1, high=1024, random=_action_counts, fixes=fix_action_counts
).to(lambda numbers: tuple(numbers.tolist()))
SEAT = integer(
    below="players", random=lambda _, __, sizes: sizes.lengths["seat"], fixes=fix_seat
).to(int)
PEER = integer(below="players", random=_another_seat, fixes=_fix_peer).to(int)
JOINT = integer("players", below="counts", random=_joint_action)
