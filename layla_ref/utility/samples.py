"""The samples that the network is trained on: which are kept, replayed, and how scaled."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import EVERYONE, Bits, Bools, Floats, Ints, any_true, batch_index, ratio
from layla_ref.batch.chunks import write_at
from layla_ref.batch.state import select

_GOLDEN, _TURN = 40503, 65536
_LONGEST_INTERVAL = 8


@dataclass(frozen=True, slots=True)
class Samples:
    """Remembered rounds. Everything starts at 0."""

    rounds: Ints
    """How many rounds there have been, remembered or not."""
    bits: Bits
    """``(..., slots, code length)``. Only :func:`remember` writes to it."""
    payoff: Floats
    """``(..., slots)``, unscaled. Only :func:`remember` writes to it."""
    low: Floats
    """The payoff that the target 0 stands for."""
    high: Floats
    """The payoff that the target 1 stands for."""


def no_samples(batch: tuple[int, ...], slots: int, length: int) -> Samples:
    """The memory before the first round (:clause:`SAMPLE-1`)."""
    bits, payoff = np.zeros((*batch, slots, length), np.int8), np.zeros((*batch, slots))
    return Samples(np.zeros(batch, np.int64), bits, payoff, np.zeros(batch), np.zeros(batch))


def slot_of(round_number: Ints, slots: int) -> Ints:
    """The first half of the slots is written once, the second in turn (:clause:`SAMPLE-1`)."""
    index, kept = round_number - 1, slots // 2
    return np.where(index < kept, index, kept + (index - kept) % (slots - kept))


def start_scale(samples: Samples, payoff: Floats, active: Bools = EVERYONE) -> Samples:
    """Let the scale start from the first payoff, and not from 0 (:clause:`SAMPLE-5`)."""
    if not any_true(first := active & (samples.rounds == 0)):
        return samples
    low, high = np.where(first, payoff, samples.low), np.where(first, payoff, samples.high)
    return Samples(samples.rounds, samples.bits, samples.payoff, low, high)


def remember(samples: Samples, bits: Bits, payoff: Floats, active: Bools = EVERYONE) -> Samples:
    """Store a round, and widen the scale to hold it (:clause:`SAMPLE-1`, :clause:`SAMPLE-3`)."""
    rounds = samples.rounds + 1
    slot = slot_of(rounds, samples.payoff.shape[-1])
    write_at(samples.bits, slot, bits, where=active)
    write_at(samples.payoff, slot, payoff, where=active)
    low, high = np.minimum(samples.low, payoff), np.maximum(samples.high, payoff)
    return select(active, Samples(rounds, samples.bits, samples.payoff, low, high), samples)


def training_is_due(rounds: Ints, ramp: int) -> Bools:
    """After every round at first, and more rarely as a round adds less (:clause:`SAMPLE-4`)."""
    return np.asarray(rounds % np.minimum(1 + rounds // ramp, _LONGEST_INTERVAL) == 0)


def minibatch_slots(rounds: Ints, slots: int, size: int) -> Ints:
    """The newest sample, then others spread by the golden ratio (:clause:`SAMPLE-2`)."""
    rounds = rounds[..., None]
    turn = (rounds * size + np.arange(1, size)) * _GOLDEN % _TURN
    return np.concat([slot_of(rounds, slots), turn * np.minimum(rounds, slots) // _TURN], axis=-1)


def minibatch(samples: Samples, size: int) -> tuple[Bits, Floats]:
    """The codes and targets for one training step (:clause:`SAMPLE-2`, :clause:`SAMPLE-3`)."""
    members = (axis[..., None] for axis in batch_index(samples.rounds.shape))
    slot = (*members, minibatch_slots(samples.rounds, samples.payoff.shape[-1], size))
    targets = target(samples.payoff[slot], samples.low[..., None], samples.high[..., None])
    return samples.bits[slot], targets


def target(payoff: Floats, low: Floats, high: Floats) -> Floats:
    """The output that the network should give for a payoff (:clause:`SAMPLE-3`)."""
    return ratio(payoff - low, high - low, high > low, 0)


def payoff_of(output: Floats, low: Floats, high: Floats) -> Floats:
    """The payoff that an output stands for (:clause:`SAMPLE-3`)."""
    return low + (high - low) * output
