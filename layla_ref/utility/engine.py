"""The Utility Engine: a network for each agent, trained a little after every round."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, Grid, Ints, Own, Peer
from layla_ref.draws import Purpose
from layla_ref.settings import Settings
from layla_ref.state import StateOwner
from layla_ref.team import Links, Observation, Seats
from layla_ref.utility.encoding import Encoding
from layla_ref.utility.network import Network, excitations, new_network, outputs, signals, trained
from layla_ref.utility.samples import Samples, lesson, no_samples, payoff_of, remember


@dataclass(frozen=True, slots=True)
class Estimate:
    """A network and the samples that it learns from."""

    network: Network
    samples: Samples


class UtilityEngine(StateOwner[Estimate]):
    """The learned :class:`~layla_ref.utility.model.UtilityModel` (:clause:`UE-1`)."""

    def __init__(self, seats: Seats, settings: Settings) -> None:
        self._seats = seats
        self._settings = settings
        self._code = Encoding(seats.action_counts)
        length, units = self._code.length, settings.hidden_units
        self._action_signals = {
            count: signals(Encoding((count,)).encode(np.arange(count)[:, None]), length)
            for count in set(seats.action_counts)
        }
        draws = seats.draws(Purpose.NETWORK, (length + 1) * units)
        self.state = Estimate(
            new_network(draws.reshape(seats.size, length + 1, units)),
            no_samples((seats.size,), settings.memory, length),
        )

    def learn(self, observation: Observation) -> Floats:
        """Remember the round and take one training step (:clause:`UE-1`)."""
        old = self.state.samples
        samples = remember(old, self._code.encode(observation.joint), observation.payoff)
        bits, targets = lesson(samples, self._settings.lesson_size)
        network, values = trained(
            self.state.network,
            signals(bits, self._code.length),
            targets,
            self._settings.learning_rate,
        )
        self.state = Estimate(network, samples)
        return payoff_of(values[:, 0], old.low, old.high)

    def replies(self, joint: Ints) -> Floats:
        """Vary the own action (:clause:`UE-2`)."""
        unchanged = np.zeros((self._seats.size, 1, self._settings.hidden_units))
        return self._payoffs(joint, np.arange(self._seats.size), unchanged)[..., 0]

    def table(self, joint: Ints, links: Links) -> Grid[Own, Peer]:
        """Vary the own action and the peer's (:clause:`UE-2`)."""
        peer_changes = self._changes(joint, links.owner, links.peer, links.peer_actions)
        return Grid(self._payoffs(joint, links.owner, peer_changes))

    def _changes(self, joint: Ints, member: Ints, seat: Ints, actions: int) -> Floats:
        """What each action of a seat would add to the excitation, in place of the one played."""
        rows = self.state.network.hidden.weights[
            member[:, None], self._code.own_bits(seat, actions)
        ]
        parts = self._action_signals[actions] @ rows
        return np.asarray(parts - parts[np.arange(len(member)), joint[member, seat], None])

    def _payoffs(self, joint: Ints, member: Ints, peer_changes: Floats) -> Floats:
        network, samples = self.state.network, self.state.samples
        inputs = signals(self._code.encode(joint[:, None]), self._code.length)
        own_changes = self._changes(joint, member, self._seats.seat[member], self._seats.actions)
        own = excitations(network.hidden.weights, inputs)[member] + own_changes
        values = outputs(network.output.weights[member], own, peer_changes)
        return payoff_of(values, samples.low[member, None, None], samples.high[member, None, None])
