"""The Utility Engine: a network for each agent, trained a little at a time during play."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import EVERYONE, Bools, Floats, Grid, Ints, Own, Peer, Vector, any_true
from layla_ref.batch.state import StateOwner, select
from layla_ref.batch.team import Links, Observation, Seats
from layla_ref.batch.variations import vary_inputs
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


@dataclass(frozen=True, slots=True)
class Estimate:
    """A network and the samples that it learns from."""

    network: Network
    samples: Samples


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

    def learn(self, observation: Observation, active: Bools = EVERYONE) -> Floats:
        """Predict the round, remember it, and train if that is due (:clause:`UE-1`)."""
        network, old, settings = self.state.network, self.state.samples, self._settings
        bits, length = self._code.encode(observation.joint), self._code.length
        output = forward(network.weights, network_inputs(bits[:, None], length))[:, 0]
        samples = remember(old, bits, observation.payoff, active)
        if any_true(due := active & training_is_due(samples.rounds, settings.training_ramp)):
            cases, targets = minibatch(samples, settings.lesson_size)
            gradients = gradient(network.weights, network_inputs(cases, length), targets)
            network = select(
                due, train_network(network, gradients, settings.learning_rate), network
            )
        self.state = Estimate(network, samples)
        return payoff_of(output, old.low, old.high)

    def replies(self, joint: Ints) -> Vector[Own]:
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
        inputs, cases = (
            network_inputs(self._code.encode(joint), length),
            self._variations[peer_actions],
        )
        outputs = vary_inputs(self._forward, weights.hidden, inputs, member, free, cases)
        return payoff_of(outputs, samples.low[member, None], samples.high[member, None])

    def _forward(self, hidden: Floats, member: Ints, cases: Floats) -> Floats:
        weights = self.state.network.weights
        return forward(Weights(hidden, weights.output[member], weights.bias[member]), cases)
