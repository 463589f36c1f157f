"""The LAYLA agent: three layers, activated from below and overruled from above."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Self

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints, Own, Vector, any_true
from layla_ref.batch.memory import layla_bytes
from layla_ref.batch.mixing import mix, shared_values
from layla_ref.batch.state import (
    Snapshot,
    Stateful,
    StateOwner,
    restore_parts,
    select,
    snapshot_parts,
)
from layla_ref.batch.team import AgentKind, Observation, Seats
from layla_ref.errors import require
from layla_ref.settings import Settings
from layla_ref.social.beliefs import rank_count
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
from layla_ref.strategy.values import action_values, best_reply, proportional_reply, values_in_range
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
    replies: Vector[Own]
    values: Vector[Own]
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
    explored: Bools, values: Vector[Own], proposal: Proposal, draws: Draws, settings: Settings
) -> tuple[Ints, Ints]:
    """Downward commitment: the action, and the layer that chose it (:clause:`AGENT-4`)."""
    deliberate = explored & (draws.randomise >= settings.randomisation)
    highest = np.where(proposal.feasible.any(axis=-1), Layer.SOCIAL.value, Layer.STRATEGY.value)
    layer = np.where(deliberate, highest, Layer.UTILITY.value)
    action = explore(draws.explore, values.shape[-1])
    if any_true(alone := layer == Layer.STRATEGY.value):
        reply = best_reply if settings.reply == "best" else proportional_reply
        action = np.where(alone, reply(values, draws.choose), action)
    if any_true(social := layer == Layer.SOCIAL.value):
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
        self._learning = np.ones(seats.size, np.bool_)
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

        predicted = self.utility.learn(observation, self._learning)
        missed = share_missed(old.expected, now, self.seats.seat)
        new = measure_progress(old, observation, predicted, missed, settings)
        new = select(self._learning, new, old)

        learning = has_started(new.explored, settings) & has_past & self._learning
        self.strategy.learn(before, now, learning, named.breeding)
        expected = self.strategy.predict(now)
        replies = self.utility.replies(expected)
        if settings.payoff_scale == "zero":
            values = action_values(replies)
        else:
            values = values_in_range(replies, new.lowest, new.highest)

        foreseen = (old.expected == now) & has_past[:, None]
        active = has_started(new.foresees, settings) & self._learning
        proposal = self.social.step(
            SocialInput(before, now, self.utility, values, foreseen, new.explored, active)
        )

        action, layer = commit_to_action(new.explored, values, proposal, named, settings)
        self.control.state = replace(new, previous=now.copy(), expected=expected)
        error = relative_error(new.utility.error, new.lowest, new.highest)
        self.trace = Trace(
            error, new.strategy.error, expected, replies, values, proposal, layer, action
        )
        return action

    def exploring(self) -> Bools:
        """Which members have not ended their exploration (:clause:`AGENT-2`)."""
        return ~self.control.state.explored

    def freeze(self, members: Bools) -> None:
        """Let these members act on their models as they are (:clause:`AGENT-7`)."""
        self._learning = self._learning & ~members

    def row_owners(self, path: str) -> Ints:
        """The member that each row of a saved array belongs to (:clause:`AGENT-6`)."""
        part, group, *_ = path.split(".")
        if part == "social" and isinstance(self.social, SocialEngine):
            return self.social.groups[int(group)].owner
        return np.arange(self.seats.size)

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
class Layla(AgentKind):
    """The LAYLA kind of agent.

    ``settings`` holds its parameters. ``utility``, ``strategy`` and ``social`` put another model
    in a layer's place, such as one made by :func:`~layla_ref.interop.custom.custom_utility`.
    """

    settings: Settings = field(default_factory=Settings)
    utility: UtilityFactory | None = None
    strategy: StrategyFactory | None = None
    social: SocialFactory = SocialEngine

    def __post_init__(self) -> None:
        check_parts(self)

    def team(self, seats: Seats) -> LaylaTeam:
        """New agents for these seats (:clause:`AGENT-6`)."""
        return new_team(self, seats, self.settings)

    def mixing_key(self) -> Hashable:
        """Equal for all the kinds that can share a team (:clause:`SIM-3`)."""
        return Layla, shared_values(self.settings), self.utility, self.strategy, self.social

    def mixed_team(self, seats: Seats, kinds: Sequence[Self]) -> LaylaTeam:
        """New agents for these seats, given the kind of each (:clause:`SIM-3`)."""
        return new_team(self, seats, mix([kind.settings for kind in kinds]))

    def exploration_rounds(self, action_counts: tuple[int, ...], seat: int) -> int:
        """The most rounds that an agent explores (:clause:`EXPL-3`)."""
        return self.settings.max_exploration

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """About how much memory one agent needs (:clause:`AGENT-6`)."""
        return memory_needed(self.settings, action_counts, seat)


def check_parts(kind: Layla) -> None:
    """Refuse what is no record of settings or no maker of a layer (:clause:`AGENT-6`)."""
    require(
        isinstance(kind.settings, Settings),
        f"Layla takes its settings as Layla(Settings(ranks=32)), not as {kind.settings!r:.60}",
    )
    for layer in ("utility", "strategy", "social"):
        given = getattr(kind, layer)
        require(
            callable(given) or (given is None and layer != "social"),
            f"{layer} must be a model, not {given!r:.60}. For a control, write Layla({layer}="
            f"{layer.upper()}_CONTROLS[name](game)), from layla_ref.extensions.controls",
        )


def new_team(kind: Layla, seats: Seats, settings: Settings) -> LaylaTeam:
    """Agents in their initial state (:clause:`AGENT-6`)."""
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
    own, largest_first = action_counts[seat], -np.array(action_counts, np.float64)
    peers = neighbours_of(seat, settings.neighbourhood, settings.neighbours, largest_first)
    sizes = [action_counts[peer] for peer in peers]
    links = [(size, rank_count(own, size, settings.ranks)) for size in sizes]
    return layla_bytes(settings, own, sum(map(width, action_counts)), links)
