"""The Utility Engine: a network for each agent, trained a little at a time during play."""

from dataclasses import dataclass
from functools import partial

from layla_ref.arrays import (
    EVERYONE,
    Bools,
    Floats,
    Grid,
    Ints,
    Own,
    Peer,
    Vector,
    any_true,
    batch_index,
)
from layla_ref.batch.cache import ByIdentity, LastResult
from layla_ref.batch.state import StateOwner, select
from layla_ref.batch.team import Links, Observation, Seats
from layla_ref.batch.variations import Variations, vary_inputs
from layla_ref.draws import Purpose
from layla_ref.settings import Settings
from layla_ref.utility.encoding import Encoding
from layla_ref.utility.layout import JointLayout, Layout, PerActionLayout
from layla_ref.utility.network import (
    Network,
    Weights,
    forward,
    gradient,
    new_network,
    train_network,
)
from layla_ref.utility.samples import (
    Samples,
    minibatch,
    no_samples,
    payoff_of,
    remember,
    start_scale,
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
        self._seats, self._settings, self._code = seats, settings, Encoding(seats.action_counts)
        chosen = JointLayout if settings.network == "joint" else PerActionLayout
        layout: Layout = chosen(seats, self._code)
        shape = (settings.hidden_units, layout.input_count)
        draws = seats.draws(Purpose.NETWORK, shape[0] * shape[1]).reshape(-1, *shape)
        self.state = Estimate(
            new_network(draws, layout.output_count, layout.spread),
            no_samples((seats.size,), settings.memory, self._code.length),
        )
        self._layout = layout
        self._inputs = LastResult(lambda joint: layout.inputs(self._code.encode(joint)[:, None]))
        self._outputs: ByIdentity[Links | None, LastResult[Floats]] = ByIdentity(
            lambda links: LastResult(partial(self._evaluate, layout.variations(links)))
        )

    def learn(self, observation: Observation, active: Bools = EVERYONE) -> Floats:
        """Predict the round, remember it, and train if that is due (:clause:`UE-1`)."""
        network, samples, settings = self.state.network, self.state.samples, self._settings
        if settings.payoff_scale == "received":
            samples = start_scale(samples, observation.payoff, active)
        members = batch_index(observation.payoff.shape)
        own = observation.joint[*members, self._seats.seat]
        output = self._varied(observation.joint, None)[*members, own]
        predicted = payoff_of(output, samples.low, samples.high)
        samples = remember(
            samples, self._code.encode(observation.joint), observation.payoff, active
        )
        if any_true(due := active & training_is_due(samples.rounds, settings.training_ramp)):
            codes, targets = minibatch(samples, settings.lesson_size)
            inputs, trained = self._layout.inputs(codes), self._layout.output(codes)
            gradients = gradient(network.weights, inputs, trained, targets)
            network = select(
                due, train_network(network, gradients, settings.learning_rate), network
            )
        self.state = Estimate(network, samples)
        return predicted

    def replies(self, joint: Ints) -> Vector[Own]:
        """Vary the own action (:clause:`UE-2`)."""
        samples = self.state.samples
        return payoff_of(self._varied(joint, None), samples.low[:, None], samples.high[:, None])

    def table(self, joint: Ints, links: Links) -> Grid[Own, Peer]:
        """Vary the own action and the peer's (:clause:`UE-2`)."""
        samples, owner = self.state.samples, links.owner[:, None]
        payoffs = payoff_of(self._varied(joint, links), samples.low[owner], samples.high[owner])
        return Grid(payoffs.reshape(-1, self._seats.actions, links.peer_actions))

    def _varied(self, joint: Ints, links: Links | None) -> Floats:
        """The outputs for each own action, or with links for each pair, in one row."""
        return self._outputs(links).get(self.state.network, joint)

    def _evaluate(self, variations: Variations | None, joint: Ints) -> Floats:
        weights = self.state.network.weights

        def smaller(hidden: Floats, member: Ints, cases: Floats) -> Floats:
            return forward(Weights(hidden, weights.output[member], weights.bias[member]), cases)

        inputs = self._inputs.get(None, joint)
        if variations is None:
            return forward(weights, inputs)[..., 0]
        outputs = vary_inputs(smaller, weights.hidden, inputs[:, 0], variations)
        return outputs.reshape(len(outputs), -1)
