"""The binary encoding of joint actions."""

import numpy as np

from layla_ref.arrays import Bits, Ints


def width(actions: int) -> int:
    """The number of bits for one of so many actions (:clause:`ENC-1`)."""
    return (actions - 1).bit_length()


class Encoding:
    """Where each player's bits lie in the code of a joint action (:clause:`ENC-1`)."""

    def __init__(self, action_counts: tuple[int, ...]) -> None:
        widths = [width(actions) for actions in action_counts]
        self.action_counts: Ints = np.array(action_counts)
        self.start: Ints = np.cumsum([0, *widths])
        self.length = sum(widths)
        self.player: Ints = np.repeat(np.arange(len(widths)), widths)
        self.place: Ints = np.arange(self.length) - self.start[self.player]

    def encode(self, joint: Ints) -> Bits:
        """The bits, ``(..., length)``, of joint actions (:clause:`ENC-1`)."""
        return (joint.take(self.player, axis=-1) >> self.place).astype(np.int8) & 1

    def decode(self, bits: Bits) -> Ints:
        """The joint action nearest to what the bits say (:clause:`ENC-2`)."""
        running = np.zeros((*bits.shape[:-1], self.length + 1), np.int64)
        (bits << self.place).cumsum(axis=-1, out=running[..., 1:])
        numbers: Ints = running[..., self.start[1:]] - running[..., self.start[:-1]]
        return np.minimum(numbers, self.action_counts - 1)

    def own_bits(self, seat: Ints, actions: int) -> Ints:
        """The positions of the bits of seats with so many actions (:clause:`ENC-3`)."""
        return self.start[seat][..., None] + np.arange(width(actions))

    def other_bits(self, seat: Ints, actions: int) -> Ints:
        """The positions of everyone else's bits (:clause:`ENC-3`)."""
        position = np.arange(self.length - width(actions))
        return position + width(actions) * (position >= self.start[seat][..., None])
