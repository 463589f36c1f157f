"""The Utility Engine: a network for each agent, trained a little at a time during play."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, Grid, Ints, Own, Peer
from layla_ref.batch.state import StateOwner, select, take
from layla_ref.batch.team import Links, Observation, Seats
from layla_ref.draws import Purpose
from layla_ref.games.normal_form import joint_actions
from layla_ref.settings import Settings
from layla_ref.utility.encoding import Encoding
from layla_ref.utility.network import (
    Network,
    Weights,
    forward,
    gradient,
    network_inputs,
    new_network,
    train_network,
)
from layla_ref.utility.samples import (
    Samples,
    minibatch,
    no_samples,
    payoff_of,
    remember,
    training_is_due,
)

_FITS_IN_CACHE = 2**18
"""Activations of hidden units that are computed at once."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A network and the samples that it learns from."""

    network: Network
    samples: Samples


def restricted(weights: Weights, inputs: Floats, member: Ints, free: Ints) -> Weights:
    """Networks that take only the ``free`` bits, with the rest of the inputs in their biases.

    This is :clause:`UE-2` without reading the whole code again for each variation of it.
    """
    at = (member[:, None], free)
    columns = weights.hidden.mT[at].mT
    biases = np.matvec(weights.hidden, inputs)[member] - np.matvec(columns, inputs[at])
    hidden = np.concat([columns, biases[..., None]], axis=-1)
    return Weights(hidden, weights.output[member], weights.bias[member])


class UtilityEngine(StateOwner[Estimate]):
    """The learned :class:`~layla_ref.utility.model.UtilityModel` (:clause:`UE-1`)."""

    def __init__(self, seats: Seats, settings: Settings) -> None:
        self._actions = seats.actions
        self._settings = settings
        self._code = Encoding(seats.action_counts)
        self._everyone = np.arange(seats.size)
        self._own_bits = self._code.own_bits(seats.seat, seats.actions)
        self._variations: dict[int, Floats] = {}
        shape = (settings.hidden_units, self._code.length + 1)
        self.state = Estimate(
            new_network(seats.draws(Purpose.NETWORK, shape[0] * shape[1]).reshape(-1, *shape)),
            no_samples((seats.size,), settings.memory, self._code.length),
        )

    def learn(self, observation: Observation) -> Floats:
        """Predict the round, remember it, and train if a lesson is due (:clause:`UE-1`)."""
        network, old, settings = self.state.network, self.state.samples, self._settings
        bits, length = self._code.encode(observation.joint), self._code.length
        output = forward(network.weights, network_inputs(bits[:, None], length))[:, 0]
        samples = remember(old, bits, observation.payoff)
        if (due := training_is_due(samples.rounds, settings.training_ramp)).any():
            cases, targets = minibatch(samples, settings.lesson_size)
            slope, _ = gradient(network.weights, network_inputs(cases, length), targets)
            network = select(due, train_network(network, slope, settings.learning_rate), network)
        self.state = Estimate(network, samples)
        return payoff_of(output, old.low, old.high)

    def replies(self, joint: Ints) -> Floats:
        """Vary the own action (:clause:`UE-2`)."""
        return self._payoffs(joint, self._everyone, self._own_bits, 1)

    def table(self, joint: Ints, links: Links) -> Grid[Own, Peer]:
        """Vary the own action and the peer's (:clause:`UE-2`)."""
        peer_bits = self._code.own_bits(links.peer, links.peer_actions)
        free = np.concat([self._own_bits[links.owner], peer_bits], axis=1)
        payoffs = self._payoffs(joint, links.owner, free, links.peer_actions)
        return Grid(payoffs.reshape(-1, self._actions, links.peer_actions))

    def _payoffs(self, joint: Ints, member: Ints, free: Ints, peer_actions: int) -> Floats:
        weights, samples, length = self.state.network.weights, self.state.samples, self._code.length
        if peer_actions not in self._variations:
            pair = (self._actions, peer_actions)
            bits = Encoding(pair).encode(joint_actions(pair).reshape(-1, 2))
            self._variations[peer_actions] = network_inputs(bits, length)
        smaller = restricted(
            weights, network_inputs(self._code.encode(joint), length), member, free
        )
        cases = self._variations[peer_actions]
        size = 1 + _FITS_IN_CACHE // (len(cases) * self._settings.hidden_units)
        parts = (take(smaller, slice(start, start + size)) for start in range(0, len(member), size))
        outputs = np.concat([forward(part, cases) for part in parts])
        return payoff_of(outputs, samples.low[member, None], samples.high[member, None])
