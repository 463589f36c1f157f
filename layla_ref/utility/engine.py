"""The Utility Engine: a network for each agent, trained on every round as it is played."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, Grid, Ints, Own, Peer
from layla_ref.draws import Purpose
from layla_ref.state import StateOwner
from layla_ref.team import Links, Observation, Seats
from layla_ref.utility.encoding import Encoding
from layla_ref.utility.network import (
    Weights,
    descended,
    excitation,
    gradient,
    initial_weights,
    outputs,
    signals,
)
from layla_ref.utility.scaling import Scale, payoff_of, rescaled, target, widened


@dataclass(frozen=True, slots=True)
class Estimate:
    """A network and the scale of its outputs."""

    weights: Weights
    scale: Scale


def trained(
    estimate: Estimate, inputs: Floats, payoff: Floats, rate: float
) -> tuple[Estimate, Floats]:
    """The estimate after one sample, and its prediction before the step (:clause:`UE-1`)."""
    old, scale = estimate.weights, widened(estimate.scale, payoff)
    output, bias = rescaled(old.output, old.output_bias, estimate.scale, scale)
    wanted = target(scale, payoff)
    blank = estimate.scale.high == estimate.scale.low
    weights = Weights(old.hidden, old.hidden_bias, output, np.where(blank, wanted, bias))
    value, slope = gradient(weights, inputs)
    return Estimate(descended(weights, slope, value - wanted, rate), scale), payoff_of(scale, value)


class UtilityEngine(StateOwner[Estimate]):
    """The learned :class:`~layla_ref.utility.model.UtilityModel` (:clause:`UE-1`)."""

    def __init__(self, seats: Seats, hidden_units: int, learning_rate: float) -> None:
        self._seats = seats
        self._rate = learning_rate
        self._code = Encoding(seats.action_counts)
        self._action_signals = {
            count: signals(Encoding((count,)).encode(np.arange(count)[:, None]), self._code.length)
            for count in set(seats.action_counts)
        }
        rows = self._code.length + 1
        draws = seats.draws(Purpose.NETWORK, rows * hidden_units).reshape(-1, rows, hidden_units)
        self.state = Estimate(initial_weights(draws), Scale(*np.zeros((2, seats.size))))

    def learn(self, observation: Observation) -> Floats:
        """Train on the round (:clause:`UE-1`)."""
        inputs = self._inputs(observation.joint)
        self.state, predicted = trained(self.state, inputs, observation.payoff, self._rate)
        return predicted

    def replies(self, joint: Ints) -> Floats:
        """Vary the own action (:clause:`UE-2`)."""
        everyone = np.arange(self._seats.size)
        unchanged = np.zeros_like(self.state.weights.output[:, None])
        return self._payoffs(joint, everyone, unchanged)[..., 0]

    def table(self, joint: Ints, links: Links) -> Grid[Own, Peer]:
        """Vary the own action and the peer's (:clause:`UE-2`)."""
        peer_changes = self._changes(joint, links.owner, links.peer, links.peer_actions)
        return Grid(self._payoffs(joint, links.owner, peer_changes))

    def _inputs(self, joint: Ints) -> Floats:
        return signals(self._code.encode(joint), self._code.length)

    def _changes(self, joint: Ints, member: Ints, seat: Ints, actions: int) -> Floats:
        """What each action of a seat would add to the excitation, in place of the one played."""
        rows = self.state.weights.hidden[member[:, None], self._code.own_bits(seat, actions)]
        parts = self._action_signals[actions] @ rows
        return parts - parts[np.arange(len(member)), joint[member, seat], None]

    def _payoffs(self, joint: Ints, member: Ints, peer_changes: Floats) -> Floats:
        weights, scale = self.state.weights, self.state.scale
        own = excitation(weights, self._inputs(joint))[member, None] + self._changes(
            joint, member, self._seats.seat[member], self._seats.actions
        )
        values = outputs(weights.output[member], weights.output_bias[member], own, peer_changes)
        return payoff_of(
            Scale(scale.low[member, None, None], scale.high[member, None, None]), values
        )
