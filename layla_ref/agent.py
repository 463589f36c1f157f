"""The LAYLA agent: three layers, activated from below and overruled from above."""

from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.state import (
    Snapshot,
    Stateful,
    StateOwner,
    restore_parts,
    select,
    snapshot_parts,
)
from layla_ref.batch.team import Observation, Seats
from layla_ref.settings import Settings
from layla_ref.social.beliefs import pom_bytes
from layla_ref.social.decide import soc_decide_next
from layla_ref.social.neighbourhood import neighbours_of
from layla_ref.social.soccer_n import (
    Proposal,
    SocialEngine,
    SocialFactory,
    SocialInput,
    SocialModel,
)
from layla_ref.strategy.engine import StrategyEngine, StrategyFactory, StrategyModel
from layla_ref.strategy.evolution import BreedingDraws
from layla_ref.strategy.values import action_values, best_reply, proportional_reply
from layla_ref.utility.encoding import width
from layla_ref.utility.exploration import (
    Progress,
    exploration_needs_fulfilled,
    explore,
    is_accurate,
    relative_error,
    track_error,
)
from layla_ref.utility.model import UtilityFactory, UtilityModel


class Layer(IntEnum):
    """Who made a choice."""

    UTILITY = 0
    STRATEGY = 1
    SOCIAL = 2


@dataclass(frozen=True, slots=True)
class Draws:
    """The uniform draws of one round, in the order of the stream (:clause:`AGENT-1`)."""

    explore: Floats
    randomise: Floats
    choose: Floats
    breeding: BreedingDraws


@dataclass(frozen=True, slots=True)
class Control:
    """What an agent remembers outside its three layers. It all starts at 0."""

    previous: Ints
    """The last joint action."""
    expected: Ints
    """The joint action predicted to follow it."""
    lowest: Floats
    """The least payoff received."""
    highest: Floats
    utility: Progress
    """The utility model's error in units of payoff. Its samples are the rounds seen."""
    strategy: Progress
    """The share of opponents' actions that were mispredicted."""
    explored: Bools
    foresees: Bools
    """Whether the Strategy Engine has ever been accurate enough."""


@dataclass(frozen=True, slots=True)
class Trace:
    """The intermediate values of one step."""

    utility_error: Floats
    """As a share of the payoff range."""
    strategy_error: Floats
    expected: Ints
    replies: Floats
    values: Floats
    proposal: Proposal
    layer: Ints
    action: Ints


def named_draws(draws: Floats) -> Draws:
    """Give the draws ``(members, 8)`` of a round their names (:clause:`AGENT-1`)."""
    for_exploring, for_randomising, for_choosing, *for_breeding = draws.T
    return Draws(for_exploring, for_randomising, for_choosing, BreedingDraws(*for_breeding))


def has_started(layer_below_is_ready: Bools, settings: Settings) -> Bools:
    """Upward activation: whether a layer learns (:clause:`AGENT-3`)."""
    return layer_below_is_ready | (settings.dialect == "paper")


def share_missed(expected: Ints, joint: Ints, seat: Ints) -> Floats:
    """The share of the opponents who did not act as predicted (:clause:`AGENT-2`)."""
    players = joint.shape[-1]
    missed = (expected != joint) & (np.arange(players) != seat[..., None])
    return np.asarray(missed.sum(axis=-1) / max(players - 1, 1))


def measure_progress(
    control: Control, seen: Observation, predicted: Floats, missed: Floats, settings: Settings
) -> Control:
    """Measure both predictions against the round, and latch what is ready (:clause:`AGENT-2`)."""
    first, window = control.utility.samples == 0, settings.error_window
    lowest = np.where(first, seen.payoff, np.minimum(control.lowest, seen.payoff))
    highest = np.where(first, seen.payoff, np.maximum(control.highest, seen.payoff))
    utility = track_error(control.utility, np.abs(predicted - seen.payoff), window)
    explored = control.explored | exploration_needs_fulfilled(
        utility.samples,
        relative_error(utility.error, lowest, highest),
        settings.utility_threshold,
        settings.min_exploration,
        settings.max_exploration,
    )
    judged = has_started(control.explored, settings) & ~first
    strategy = select(judged, track_error(control.strategy, missed, window), control.strategy)
    accurate = is_accurate(strategy.error, settings.strategy_threshold)
    foresees = control.foresees | (accurate & (strategy.samples >= window))
    return Control(
        seen.joint.copy(), control.expected, lowest, highest, utility, strategy, explored, foresees
    )


def commit_to_action(
    explored: Bools, values: Floats, proposal: Proposal, draws: Draws, settings: Settings
) -> tuple[Ints, Ints]:
    """Downward commitment: the action, and the layer that chose it (:clause:`AGENT-4`)."""
    deliberate = explored & (draws.randomise >= settings.randomisation)
    highest = np.where(proposal.feasible.any(axis=-1), Layer.SOCIAL.value, Layer.STRATEGY.value)
    layer = np.where(deliberate, highest, Layer.UTILITY.value)
    action = explore(draws.explore, values.shape[-1])
    if (alone := layer == Layer.STRATEGY.value).any():
        reply = best_reply if settings.reply == "best" else proportional_reply
        action = np.where(alone, reply(values, draws.choose), action)
    if (social := layer == Layer.SOCIAL.value).any():
        agreed = soc_decide_next(proposal.feasible, proposal.scores, values, draws.choose)
        action = np.where(social, agreed, action)
    return action, layer


class LaylaTeam:
    """A batch of LAYLA agents. ``trace`` holds the intermediate values of the last step."""

    draws_per_round = 8

    def __init__(
        self,
        seats: Seats,
        settings: Settings,
        utility: UtilityModel,
        strategy: StrategyModel,
        social: SocialModel,
    ) -> None:
        self.seats = seats
        self.settings = settings
        self.utility = utility
        self.strategy = strategy
        self.social = social
        self.trace: Trace | None = None
        self.control: StateOwner[Control] = StateOwner()
        joint = np.zeros((seats.size, len(seats.action_counts)), np.int64)
        zero, no = np.zeros(seats.size), np.zeros(seats.size, np.bool_)
        unmeasured = Progress(np.zeros(seats.size, np.int64), zero)
        self.control.state = Control(joint, joint, zero, zero, unmeasured, unmeasured, no, no)

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        """Pass the round up through the layers, and choose (:clause:`AGENT-5`)."""
        named, settings, old = named_draws(draws), self.settings, self.control.state
        if observation is None:
            return explore(named.explore, self.seats.actions)
        now, has_past = observation.joint, old.utility.samples > 0
        before = np.where(has_past[:, None], old.previous, now)

        predicted = self.utility.learn(observation)
        missed = share_missed(old.expected, now, self.seats.seat)
        new = measure_progress(old, observation, predicted, missed, settings)

        learning = has_started(new.explored, settings) & has_past
        self.strategy.learn(before, now, learning, named.breeding)
        expected = self.strategy.predict(now)
        replies = self.utility.replies(expected)
        values = action_values(replies)

        active = has_started(new.foresees, settings)
        proposal = self.social.step(
            SocialInput(before, now, self.utility, values, new.explored, active)
        )

        action, layer = commit_to_action(new.explored, values, proposal, named, settings)
        self.control.state = replace(new, expected=expected)
        error = relative_error(new.utility.error, new.lowest, new.highest)
        self.trace = Trace(
            error, new.strategy.error, expected, replies, values, proposal, layer, action
        )
        return action

    def snapshot(self) -> Snapshot:
        """The agents' whole memory (:clause:`AGENT-6`)."""
        return snapshot_parts(self._parts())

    def restore(self, snapshot: Snapshot) -> None:
        """Take over a snapshot (:clause:`AGENT-6`)."""
        restore_parts(self._parts(), snapshot)

    def _parts(self) -> dict[str, Stateful]:
        layers = {"utility": self.utility, "strategy": self.strategy, "social": self.social}
        return {"control": self.control, **layers}


@dataclass(frozen=True)
class Layla:
    """The LAYLA kind of agent. Give a factory to put another model in a layer's place."""

    settings: Settings = field(default_factory=Settings)
    utility: UtilityFactory | None = None
    strategy: StrategyFactory | None = None
    social: SocialFactory = SocialEngine

    def team(self, seats: Seats) -> LaylaTeam:
        """New agents for these seats (:clause:`AGENT-6`)."""
        return new_team(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """About how much memory one agent needs (:clause:`AGENT-6`)."""
        return memory_needed(self.settings, action_counts, seat)


def new_team(kind: Layla, seats: Seats) -> LaylaTeam:
    """Agents in their initial state (:clause:`AGENT-6`)."""
    settings = kind.settings
    if kind.utility is None:
        from layla_ref.utility.engine import UtilityEngine  # torch takes a second to load

        utility: UtilityModel = UtilityEngine(seats, settings)
    else:
        utility = kind.utility(seats)
    if kind.strategy is None:
        strategy: StrategyModel = StrategyEngine(seats, settings.population, settings.mutation_rate)
    else:
        strategy = kind.strategy(seats)
    return LaylaTeam(seats, settings, utility, strategy, kind.social(seats, settings))


def memory_needed(settings: Settings, action_counts: tuple[int, ...], seat: int) -> int:
    """An agent's large arrays in bytes, with its costliest neighbours (:clause:`AGENT-6`)."""
    own, bits = action_counts[seat], sum(map(width, action_counts))
    largest_first = -np.array(action_counts, np.float64)
    peers = neighbours_of(seat, settings.neighbourhood, settings.neighbours, largest_first)
    poms = sum(pom_bytes(own, action_counts[peer], settings.ranks) for peer in peers)
    tables = 8 * own * sum(action_counts[peer] for peer in peers) * (settings.hidden_units + 16)
    rules = own * settings.population * (2 * bits + 17)
    network = 16 * (bits + settings.lesson_size) * (settings.hidden_units + settings.lesson_size)
    return poms + tables + rules + network + settings.memory * (bits + 8)
