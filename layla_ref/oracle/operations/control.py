"""Operations that tie the three layers together."""

from dataclasses import replace
from typing import Any

import numpy as np

from layla_ref import agent
from layla_ref.agent import Control
from layla_ref.arrays import ActionSet, Bools, Floats, Ints, Own, Vector
from layla_ref.batch.team import Observation
from layla_ref.oracle.forms.common import (
    JOINT,
    ActionCounts,
    counter,
    draw,
    flag,
    integer,
    payoff,
    probability,
)
from layla_ref.oracle.forms.containers import Object
from layla_ref.oracle.forms.settings import SETTINGS
from layla_ref.oracle.operations.operation import PLACE, Operation, field
from layla_ref.oracle.operations.perturbations import scale_share, shift_ties
from layla_ref.oracle.operations.soccer import FEASIBLE, SCORES
from layla_ref.oracle.operations.strategy import BREEDING_DRAWS, VALUES
from layla_ref.oracle.operations.teams import member
from layla_ref.oracle.operations.utility import PROGRESS
from layla_ref.settings import Settings
from layla_ref.social.soccer_n import Proposal
from layla_ref.strategy.evolution import BreedingDraws
from layla_ref.utility.exploration import Progress


def _order_extremes(sampled: Control) -> Control:
    both = sampled.lowest, sampled.highest
    return replace(sampled, lowest=np.asarray(min(both)), highest=np.asarray(max(both)))


_MEASURED = (
    field("previous", JOINT)
    .add("lowest", payoff)
    .add("highest", payoff)
    .add("utility", PROGRESS)
    .add("strategy", Object({"samples": counter, "error": probability}, Progress))
    .add("explored", flag)
    .add("foresees", flag)
)
CONTROL = Object({"expected": JOINT, **_MEASURED.forms}, Control, "Control", _order_extremes)
OBSERVATION = Object({"joint": JOINT, "payoff": payoff}, Observation, "Observation")
DRAWS = draw(str(agent.LaylaTeam.draws_per_round))


def name_draws(draws: Floats) -> tuple[Floats, Floats, Floats, BreedingDraws]:
    """One agent's draws of a round: *explore*, *randomise*, *choose* and those for breeding."""
    named = member(agent.named_draws(draws[None]))
    return named.explore, named.randomise, named.choose, named.breeding


def _assess(
    action_counts: ActionCounts,
    seat: int,
    settings: Settings,
    control: Control,
    observation: Observation,
    predicted: Floats,
) -> tuple[Ints, Floats, Floats, Progress, Progress, Bools, Bools]:
    missed = agent.share_missed(control.expected, observation.joint, np.array(seat))
    new = agent.measure_progress(control, observation, predicted, missed, settings)
    progress = new.utility, new.strategy, new.explored, new.foresees
    return new.previous, new.lowest, new.highest, *progress


def _commit(
    settings: Settings,
    explored: Bools,
    values: Vector[Own],
    feasible: ActionSet[Own],
    scores: Vector[Own],
    draws: Floats,
) -> tuple[Ints, Ints]:
    proposal = Proposal(feasible[None], scores[None], ())
    named = agent.named_draws(draws[None])
    action, layer = agent.commit_to_action(explored[None], values[None], proposal, named, settings)
    return layer[0], action[0]


def _scale_choosing_draws(draws: Floats, band: float) -> list[Floats]:
    """Comparing *randomise* with a setting involves no arithmetic, and so has no band."""
    return [np.where(np.arange(len(draws)) == 1, draws, each) for each in scale_share(draws, band)]


def _action_clause(settings: Settings, **inputs: Any) -> str:
    layer, _ = _commit(settings, **inputs)
    return ("EXPL-4", "VAL-2" if settings.reply == "best" else "VAL-3", "DEC-7")[int(layer)]


ASSESS = Operation(
    name="agent.assess",
    summary="The control state after an observation, given the payoff that was predicted for it.",
    clauses=("AGENT-2", "EXPL-1", "EXPL-2", "EXPL-3"),
    takes=PLACE.add("settings", SETTINGS)
    .add("control", CONTROL)
    .add("observation", OBSERVATION)
    .add("predicted", payoff),
    gives=_MEASURED,
    reference=_assess,
    boundaries={f"settings.{name}_threshold": scale_share for name in ("utility", "strategy")},
)
COMMIT = Operation(
    name="agent.commit",
    summary="The layer that chooses, and its action, given the eight draws of the round.",
    clauses=("AGENT-4", "AGENT-1"),
    takes=field("settings", SETTINGS)
    .add("explored", flag(random=lambda sampler, *_: sampler.is_large or sampler.chance(0.6)))
    .add("values", VALUES)
    .add("feasible", FEASIBLE)
    .add("scores", SCORES)
    .add("draws", DRAWS),
    gives=field("layer", integer).add("action", integer),
    reference=_commit,
    blame={"action": _action_clause},
    boundaries={"scores": shift_ties, "values": shift_ties, "draws": _scale_choosing_draws},
)

OPERATIONS = (
    Operation(
        name="agent.draws",
        summary="The eight draws of a round by name.",
        clauses=("AGENT-1",),
        takes=field("draws", DRAWS),
        gives=field("explore", draw)
        .add("randomise", draw)
        .add("choose", draw)
        .add("breeding", BREEDING_DRAWS),
        reference=name_draws,
    ),
    Operation(
        name="agent.started",
        summary="Whether a layer learns, given whether the layer below it is ready.",
        clauses=("AGENT-3",),
        takes=field("settings", SETTINGS).add("ready", flag),
        gives=field("started", flag),
        reference=lambda settings, ready: agent.has_started(ready, settings),
    ),
    ASSESS,
    COMMIT,
)
