"""Operations that tie the three layers together."""

from dataclasses import replace
from operator import attrgetter

import numpy as np

from layla_ref import agent
from layla_ref.agent import Control
from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.team import Observation
from layla_ref.oracle.boundaries import scaled_share, tied
from layla_ref.oracle.forms import Form
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.operations.soccer import FEASIBLE, SCORES
from layla_ref.oracle.operations.strategy import BREEDING_DRAWS, VALUES
from layla_ref.oracle.operations.utility import UTILITY_PROGRESS
from layla_ref.oracle.records import Record
from layla_ref.oracle.vocabulary import (
    DRAW,
    JOINT,
    PLACE,
    SETTINGS,
    Counts,
    draw,
    flag,
    integer,
    member,
    payoff,
    probability,
)
from layla_ref.settings import Settings
from layla_ref.social.soccer_n import Proposal
from layla_ref.utility.exploration import Progress


def _ordered(sampled: Control) -> Control:
    both = sampled.lowest, sampled.highest
    return replace(sampled, lowest=np.asarray(min(both)), highest=np.asarray(max(both)))


_MEASURED: dict[str, Form] = {
    "previous": JOINT,
    "lowest": payoff(),
    "highest": payoff(),
    "utility": UTILITY_PROGRESS,
    "strategy": Record({"samples": integer(), "error": probability()}, Progress),
    "explored": flag(),
    "foresees": flag(),
}
CONTROL = Record({"expected": JOINT, **_MEASURED}, Control, "Control", _ordered)
OBSERVATION = Record({"joint": JOINT, "payoff": payoff()}, Observation, "Observation")
DRAWS = draw(str(agent.LaylaTeam.draws_per_round))


def _assess(
    action_counts: Counts,
    seat: int,
    settings: Settings,
    control: Control,
    observation: Observation,
    predicted: Floats,
) -> tuple[object, ...]:
    missed = agent.share_missed(control.expected, observation.joint, np.array(seat))
    new = agent.measure_progress(control, observation, predicted, missed, settings)
    return tuple(getattr(new, name) for name in _MEASURED)


def _commit(
    settings: Settings,
    explored: Bools,
    values: Floats,
    feasible: Bools,
    scores: Floats,
    draws: Floats,
) -> tuple[Ints, Ints]:
    proposal = Proposal(feasible[None], scores[None], ())
    named = agent.named_draws(draws[None])
    action, layer = agent.commit_to_action(explored[None], values[None], proposal, named, settings)
    return layer[0], action[0]


def _choosing_draws(draws: Floats, band: float) -> list[Floats]:
    """Comparing *randomise* with a setting involves no arithmetic, and so has no band."""
    return [np.where(np.arange(len(draws)) == 1, draws, each) for each in scaled_share(draws, band)]


def _chooser(settings: Settings, **inputs: Floats) -> str:
    layer, _ = _commit(settings, **inputs)  # type: ignore[arg-type]
    return ("EXPL-4", "VAL-2" if settings.reply == "best" else "VAL-3", "DEC-7")[int(layer)]


NAME_DRAWS: Operation = Operation(
    name="agent.draws",
    summary="The eight draws of a round by name.",
    clauses=("AGENT-1",),
    takes={"draws": DRAWS},
    gives={"explore": DRAW, "randomise": DRAW, "choose": DRAW, "breeding": BREEDING_DRAWS},
    reference=lambda draws: attrgetter(*NAME_DRAWS.gives)(member(agent.named_draws(draws[None]))),
)
STARTED = Operation(
    name="agent.started",
    summary="Whether a layer learns, given whether the layer below it is ready.",
    clauses=("AGENT-3",),
    takes={"settings": SETTINGS, "ready": flag()},
    gives={"started": flag()},
    reference=lambda settings, ready: agent.has_started(ready, settings),
)
ASSESS = Operation(
    name="agent.assess",
    summary="The control state after an observation, given the payoff that was predicted for it.",
    clauses=("AGENT-2", "EXPL-1", "EXPL-2", "EXPL-3"),
    takes={
        **PLACE,
        "settings": SETTINGS,
        "control": CONTROL,
        "observation": OBSERVATION,
        "predicted": payoff(),
    },
    gives=_MEASURED,
    reference=_assess,
    boundaries={
        "settings.utility_threshold": scaled_share,
        "settings.strategy_threshold": scaled_share,
    },
)
COMMIT = Operation(
    name="agent.commit",
    summary="The layer that chooses, and its action, given the eight draws of the round.",
    clauses=("AGENT-4", "AGENT-1"),
    takes={
        "settings": SETTINGS,
        "explored": flag(),
        "values": VALUES,
        "feasible": FEASIBLE,
        "scores": SCORES,
        "draws": DRAWS,
    },
    gives={"layer": integer(), "action": integer()},
    reference=_commit,
    blame={"action": _chooser},
    boundaries={"scores": tied, "values": tied, "draws": _choosing_draws},
)

OPERATIONS = (NAME_DRAWS, STARTED, ASSESS, COMMIT)
