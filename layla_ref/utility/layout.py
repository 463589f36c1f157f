"""The two layouts of the network: what its inputs and outputs stand for."""

from math import sqrt
from typing import Protocol

import numpy as np

from layla_ref.arrays import Bits, Floats, Ints, columns_of, without_columns
from layla_ref.batch.team import Links, Seats
from layla_ref.batch.variations import Variations
from layla_ref.games.normal_form import joint_actions
from layla_ref.utility.encoding import Encoding, width
from layla_ref.utility.network import network_inputs

POOLING = 2.0
"""The weight of a pooled input against that of a single bit."""


def pooling_matrix(place: Ints) -> Floats:
    """Each bit's weight in each pooled input, given its place (:clause:`LAYOUT-2`)."""
    return np.where(place[..., None] == np.arange(place.max(initial=-1) + 1), POOLING, 0)


def pooled_inputs(bits: Bits, pooling: Floats) -> Floats:
    """The inputs for the opponents' codes ``(..., cases, B)`` (:clause:`LAYOUT-2`)."""
    # Whole numbers are pooled, so that the order of the sum cannot matter.
    whole, root = 2 * bits - 1, sqrt(max(bits.shape[-1], 1))
    last = np.full((*bits.shape[:-1], 1), root)
    inputs: Floats = np.concat([whole, whole @ pooling, last], axis=-1)
    inputs /= root
    return inputs


class Layout(Protocol):
    """How the networks of a team read the code of a joint action (:clause:`UE-2`)."""

    input_count: int
    output_count: int
    spread: float
    """The width of the interval round 0 that the first hidden weights are drawn from."""

    def inputs(self, bits: Bits) -> Floats:
        """The inputs ``(members, cases, input_count)`` for codes ``(members, cases, D)``."""

    def output(self, bits: Bits) -> Ints:
        """The output that estimates the payoff of each code, ``(members, cases)``."""

    def variations(self, links: Links | None) -> Variations | None:
        """Which inputs vary with the own action, if any, or with links with the pair of actions."""


class JointLayout:
    """The whole code goes in, and one payoff comes out (:clause:`LAYOUT-1`)."""

    def __init__(self, seats: Seats, code: Encoding) -> None:
        self.input_count, self.output_count, self.spread = code.length + 1, 1, 1 / 2
        self._seats, self._code = seats, code

    def inputs(self, bits: Bits) -> Floats:
        """Every player's bits."""
        return network_inputs(bits, self._code.length)

    def output(self, bits: Bits) -> Ints:
        """The only one."""
        return np.zeros(bits.shape[:-1], np.int64)

    def variations(self, links: Links | None) -> Variations:
        """The own bits vary, and those of the peer."""
        code, actions = self._code, self._seats.actions
        own = code.own_bits(self._seats.seat, actions)
        if links is None:
            return Variations(np.arange(len(own)), own, _all_inputs((actions,), code.length))
        free = np.concat([own[links.owner], code.own_bits(links.peer, links.peer_actions)], axis=1)
        return Variations(
            links.owner, free, _all_inputs((actions, links.peer_actions), code.length)
        )


class PerActionLayout:
    """The opponents' code goes in, and each own action's payoff comes out (:clause:`LAYOUT-2`)."""

    def __init__(self, seats: Seats, code: Encoding) -> None:
        self._seats, self._code = seats, code
        self._own = code.own_bits(seats.seat, seats.actions)
        others = code.other_bits(seats.seat, seats.actions)
        self._earlier = others < code.start[seats.seat, None]
        self._pooling = pooling_matrix(code.place[others])
        self._length, places = self._pooling.shape[-2:]
        self.input_count = self._length + places + 1
        self.output_count, self.spread = seats.actions, 1 / 8

    def inputs(self, bits: Bits) -> Floats:
        """The opponents' bits, one by one and pooled."""
        return pooled_inputs(without_columns(bits, self._earlier), self._pooling)

    def output(self, bits: Bits) -> Ints:
        """That of the own action in the code."""
        return np.asarray(columns_of(bits, self._own) @ 2 ** np.arange(self._own.shape[-1]))

    def variations(self, links: Links | None) -> Variations | None:
        """The peer's bits vary, and the pooled inputs with them."""
        if links is None:
            return None
        later_seat = links.peer > self._seats.seat[links.owner]
        free = self._code.own_bits(links.peer, links.peer_actions)
        free -= later_seat[:, None] * self._own.shape[-1]
        cases = _all_inputs((links.peer_actions,), self._length)
        pooled = slice(self._length, self._length + width(links.peer_actions))
        return Variations(links.owner, free, cases, pooled, POOLING)


def _all_inputs(action_counts: tuple[int, ...], length: int) -> Floats:
    """The inputs for every joint action of a few players, as part of a code of this length."""
    joints = joint_actions(action_counts).reshape(-1, len(action_counts))
    return network_inputs(Encoding(action_counts).encode(joints), length)
