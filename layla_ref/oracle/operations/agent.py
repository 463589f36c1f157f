"""Operations on whole agents."""

from dataclasses import asdict, replace
from typing import TypeVar, cast

import numpy as np

from layla_ref.agent import LaylaTeam, Trace
from layla_ref.arrays import Floats, Ints
from layla_ref.batch.team import Observation, Seats
from layla_ref.draws import Purpose
from layla_ref.oracle.forms.common import (
    JOINT,
    PEER,
    ActionCounts,
    draw,
    flag,
    integer,
    payoff,
    probability,
    score,
)
from layla_ref.oracle.forms.containers import ListOf, Nullable, Object, Omittable
from layla_ref.oracle.forms.form import Form, Sizes
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.forms.settings import SETTINGS
from layla_ref.oracle.operations import models, soccer, strategy, utility
from layla_ref.oracle.operations.control import DRAWS, OBSERVATION
from layla_ref.oracle.operations.late_states import build_late_state
from layla_ref.oracle.operations.operation import PLACE, Operation, Values, field
from layla_ref.oracle.operations.state import STATE, State, new_team, restore_team, state_of
from layla_ref.oracle.operations.teams import member, stack
from layla_ref.settings import Settings

Value = TypeVar("Value")


def _optional(form: Form[Value]) -> Omittable[Value | None]:
    """A field of a trace that only some steps need (:clause:`PROTO-8`)."""
    return Omittable(Nullable(form), None)


_ABOVE: dict[str, Form[object]] = {
    "s1": soccer.PEER_CHANCES,
    "s2": _optional(soccer.OWN_CHANCES),
    "s3": _optional(soccer.PEER_CHANCES),
}
_APPRAISAL: dict[str, Form[object]] = {
    "above": Object(_ABOVE, dict),
    "gains": models.GAINS,
    "prediction": soccer.PREDICTION,
    "expected_gain": soccer.SCORES,
    "slack": soccer.SCORES,
    "feasible": soccer.FEASIBLE,
    "scores": soccer.SCORES,
}
_LINK_TRACE: dict[str, Form[object]] = {
    "peer": PEER,
    "table": _optional(utility.PAIR_PAYOFFS),
    "margin": _optional(score),
    "profiled": _optional(flag),
    "appraisal": _optional(Object(_APPRAISAL, dict, "Appraisal")),
}
_TRACE: Object[Values] = Object(
    {
        "predicted": payoff,
        "replies": _optional(utility.REPLY_PAYOFFS),
        "values": _optional(strategy.VALUES),
        "links": ListOf(Object(_LINK_TRACE, dict, "LinkTrace")),
        "feasible": _optional(soccer.FEASIBLE),
        "scores": _optional(soccer.SCORES),
        "layer": _optional(integer),
        "typical": Omittable(Nullable(probability), None, since=2),
    },
    dict,
    "Trace",
)


def start_team(
    action_counts: ActionCounts,
    seats: Ints,
    settings: Settings,
    network_draws: Floats,
    neighbourhood_draws: Floats,
) -> LaylaTeam:
    """New agents for some seats, given a row of draws for each."""
    draws = {Purpose.NETWORK: network_draws, Purpose.NEIGHBOURHOOD: neighbourhood_draws}
    rows = (len(seats), -1)
    return new_team(Seats(action_counts, seats, lambda of, _: draws[of].reshape(rows)), settings)


def _link_traces(team: LaylaTeam, trace: Trace, joint: Ints) -> list[Values]:
    traces = []
    for group in trace.proposal.groups:
        tables = team.utility.table(joint, group.links)
        for place, peer in enumerate(group.links.peer.tolist()):
            table, margin = member(tables, place), group.profile_margin[place, ...]
            appraisal = member(group.appraisal, place) if group.consulted[place] else None
            if appraisal:
                rows = np.broadcast_to(appraisal.prediction.values, table.values.shape)
                appraisal = replace(appraisal, prediction=replace(table, values=rows))
            fields = peer, table, margin, group.profiled[place, ...], appraisal
            traces.append(dict(zip(_LINK_TRACE, fields, strict=True)))
    return traces


def _step(
    action_counts: ActionCounts,
    seat: int,
    settings: Settings,
    state: State,
    observation: Observation | None,
    draws: Floats,
) -> tuple[State, Ints, Values | None]:
    team = restore_team(action_counts, settings, [seat], [state])
    if observation is None:
        return state, team.step(None, draws[None])[0], None
    seen = stack(observation)
    predicted = team.utility.replies(seen.joint)[0, observation.joint[seat], ...]
    if state.utility.samples.rounds == 0:  # The first round may set the scale before it predicts.
        given = {"action_counts": action_counts, "seat": seat, "estimate": state.utility}
        predicted = utility.LEARN.compute(vars(settings) | given | asdict(observation))["predicted"]
    typical = {"own": 0, "models": [link.beliefs.s0 for link in state.links]}
    action = team.step(seen, draws[None])[0]
    trace = cast("Trace", team.trace)
    links, proposal = _link_traces(team, trace, seen.joint), trace.proposal
    own = trace.replies[0], trace.values[0], links, proposal.feasible[0], proposal.scores[0]
    fields = (
        predicted,
        *own,
        trace.layer[0],
        models.TYPICAL_GAIN.compute(vars(settings) | typical)["typical"],
    )
    return state_of(team), action, dict(zip(_TRACE.fields, fields, strict=True))


def _sample_start(sampler: Sampler, sizes: Sizes) -> Values:
    least = 3 if sampler.is_large else sampler.one_of((2, 2, 3, 3, 1))
    sizes.fix("players", sampler.length("players", least, least + sampler.is_large))
    start = START.input.sample(sampler, sizes)
    if sampler.is_large and start["settings"].neighbourhood == "complete":
        start["settings"] = replace(start["settings"], neighbourhood="ring")
    return start


def _sample_step(sampler: Sampler) -> Values:
    """A step from a state that was played or, in a large case, built and then played once."""
    sizes = Sizes()
    start = _sample_start(sampler, sizes)
    counts, seat, settings = sizes.counts, start["seat"], start["settings"]
    state = START.compute(start)["state"]
    if sampler.is_large:
        # One round is played, and then the case's own round is a multiple of 8, so it trains.
        rounds = sampler.count or 8 * sampler.size(400, 600) - 1
        if settings.dialect == "paper" and not sampler.count and sampler.chance(0.2):
            settings = replace(settings, min_exploration=2 * rounds, max_exploration=2 * rounds)
        state = build_late_state(state, settings, replace(sampler, count=rounds - 1), sizes)
        now = JOINT.sample(sampler, sizes)
        now = np.where(np.array(counts) > 256, 256, now)  # An action that no byte can hold.
        joints = np.array(
            [(now + 1 + sampler.below(np.array(counts) - 1, now.shape)) % counts, now]
        )
        payoffs = payoff("2").sample(sampler, sizes)
    else:
        # Squaring favours low actions, so that peers come to be profiled.
        joints = (sampler.uniform((sampler.size(1, 12), len(counts))) ** 2 * counts).astype(
            np.int64
        )
        payoffs = sampler.reals(-2, 6, (len(joints),))
    team = restore_team(counts, settings, [seat], [state])
    for joint, earned in zip(joints[:-1, None], payoffs[:-1, None], strict=True):
        team.step(Observation(joint, earned), sampler.draws((1, team.draws_per_round)))
    if sampler.lengths.keys() & {"bits", "others"}:
        joints[-1] = strategy.miss_by_a_player(
            team.control.state.expected[0], counts, seat, sampler
        )
    is_first = len(joints) == 1 and sampler.chance(0.5)
    return {
        **start,
        "settings": settings,
        "state": state_of(team),
        "observation": None if is_first else Observation(joints[-1], payoffs[-1, ...]),
        "draws": DRAWS.sample(sampler, sizes),
    }


START: Operation = Operation(
    name="agent.start",
    summary="An agent's first state, from the first draws of two of its streams.",
    clauses=("AGENT-6", "NET-1", "SAMPLE-1", "RULE-1", "NBR-4", "BEL-1"),
    takes=PLACE.add("settings", SETTINGS)
    .add("network_draws", draw("units inputs"))
    .add("neighbourhood_draws", draw("players")),
    gives=field("state", STATE),
    reference=lambda counts, seat, *rest: state_of(start_team(counts, np.array([seat]), *rest)),
    blame={
        "state.utility.network": "NET-1",
        "state.utility.samples": "SAMPLE-1",
        "state.strategy": "RULE-1",
        "state.links[].beliefs": "BEL-1",
        "state.links": "NBR-4",
    },
    axes={"others": (0, 0), "memory": (1, 9), "slots": (2, 65), "ranks": (2, 65), "peer": (1, 65)},
    generate=lambda sampler: _sample_start(sampler, Sizes()),
)
STEP = Operation(
    name="agent.step",
    summary="One step, with the trace of {clause}`PROTO-8`. `observation` is null before round 1.",
    clauses=("AGENT-5", "AGENT-1", "AGENT-3", "SN-1", "S2-3"),
    takes=PLACE.add("settings", SETTINGS)
    .add("state", STATE)
    .add("observation", Nullable(OBSERVATION))
    .add("draws", DRAWS),
    gives=field("state", STATE).add("action", integer(below="own")).add("trace", _optional(_TRACE)),
    reference=_step,
    axes={"cases": (1, 4096), "links": (0, 33)},
    generate=_sample_step,
)
