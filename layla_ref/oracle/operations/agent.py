"""Operations on whole agents and whole runs."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

import numpy as np

from layla_ref.agent import Control, Layla, LaylaTeam, Trace, memory_needed
from layla_ref.arrays import Floats, Grid, Ints
from layla_ref.batch.state import StateOwner, flatten, map_leaves
from layla_ref.batch.team import Observation, Seats
from layla_ref.draws import Purpose
from layla_ref.errors import require
from layla_ref.games.normal_form import TableGame
from layla_ref.oracle.dice import Dice
from layla_ref.oracle.forms import MAX_NUMBERS, Sizes
from layla_ref.oracle.operation import Operation, Values
from layla_ref.oracle.operations.control import DRAWS, OBSERVATION
from layla_ref.oracle.operations.games import TABLE
from layla_ref.oracle.operations.stages import step_stages
from layla_ref.oracle.operations.whole import STATE, TRACE, Link, LinkTrace, State, StepTrace
from layla_ref.oracle.records import Maybe
from layla_ref.oracle.vocabulary import (
    PLACE,
    SETTINGS,
    Counts,
    alone,
    batched,
    draw,
    integer,
    length_of,
    member,
)
from layla_ref.settings import Settings
from layla_ref.simulation import Simulation
from layla_ref.social.beliefs import Beliefs
from layla_ref.social.profile import is_profiled
from layla_ref.social.soccer_n import SocialEngine
from layla_ref.strategy.engine import StrategyEngine
from layla_ref.strategy.rules import Population

if TYPE_CHECKING:
    from layla_ref.utility.engine import Estimate

_MAX_BYTES = 2**27


@dataclass(frozen=True)
class _Parts:
    """A team's state under the names of its snapshot."""

    control: Control
    utility: "Estimate"
    strategy: Population
    social: tuple[Beliefs, ...]


def _team(seats: Seats, settings: Settings) -> LaylaTeam:
    needed = memory_needed(settings, seats.action_counts, int(seats.seat[0]))
    require(needed <= _MAX_BYTES, f"the agent would be over the limit of {_MAX_BYTES:,} bytes")
    return Layla(settings).team(seats)


def _state(team: LaylaTeam) -> State:
    social = cast("SocialEngine", team.social)
    links = [
        Link(peer, member(beliefs, place))
        for links, beliefs in zip(social.groups, social.state, strict=True)
        for place, peer in enumerate(links.peer.tolist())
    ]
    utility = cast("StateOwner[Estimate]", team.utility).state
    strategy = cast("StrategyEngine", team.strategy).state
    return State(member(team.control.state), member(utility), member(strategy), links)


def _stacked(members: list[Beliefs]) -> Beliefs:
    leaves = [flatten(each) for each in members]
    return map_leaves(lambda path, _: np.stack([each[path] for each in leaves]), members[0])


def _restored(action_counts: Counts, seat: int, settings: Settings, state: State) -> LaylaTeam:
    """The state, and no longer the rule, says who the neighbours are."""
    beliefs = {link.peer: link.beliefs for link in state.links}
    if len(action_counts) > 1:
        settings = replace(settings, neighbourhood=(tuple(beliefs),) * len(action_counts))
    team = _team(alone(action_counts, seat), settings)
    groups = [links.peer.tolist() for links in cast("SocialEngine", team.social).groups]
    in_order = [peer for peers in groups for peer in peers]
    require(in_order == [link.peer for link in state.links], f"state.links must be {in_order}")
    ranks = {(action_counts[peer], each.s1.p.shape) for peer, each in beliefs.items()}
    require(len(ranks) == len(groups), "state.links must have the ranks that the settings give")
    social = tuple(_stacked([beliefs[peer] for peer in peers]) for peers in groups)
    lower = batched((state.control, state.utility, state.strategy))
    team.restore(flatten(_Parts(*lower, social)))
    return team


def _start(
    action_counts: Counts,
    seat: int,
    settings: Settings,
    network_draws: Floats,
    neighbourhood_draws: Floats,
) -> State:
    draws = {Purpose.NETWORK: network_draws, Purpose.NEIGHBOURHOOD: neighbourhood_draws}
    seats = Seats(action_counts, np.array([seat]), lambda purpose, _: draws[purpose].reshape(1, -1))
    return _state(_team(seats, settings))


def _link_traces(team: LaylaTeam, trace: Trace, joint: Ints) -> list[LinkTrace]:
    traces = []
    for group in trace.proposal.groups:
        tables = team.utility.table(joint, group.links)
        for place, peer in enumerate(group.links.peer.tolist()):
            table, margin = member(tables, place), group.profile_margin[place, ...]
            appraisal = member(group.appraisal, place) if group.consulted[place] else None
            if appraisal:
                rows = np.broadcast_to(appraisal.prediction.values, table.values.shape)
                appraisal = replace(appraisal, prediction=Grid(rows))
            traces.append(LinkTrace(peer, table, margin, is_profiled(margin), appraisal))
    return traces


def _step(
    action_counts: Counts,
    seat: int,
    settings: Settings,
    state: State,
    observation: Observation | None,
    draws: Floats,
) -> tuple[State, Ints, StepTrace | None]:
    team = _restored(action_counts, seat, settings, state)
    if observation is None:
        action = team.step(None, draws[None])[0]
        return _state(team), action, None
    seen = batched(observation)
    predicted = team.utility.replies(seen.joint)[0, observation.joint[seat], ...]
    action = team.step(seen, draws[None])[0]
    trace = cast("Trace", team.trace)
    links, proposal = _link_traces(team, trace, seen.joint), trace.proposal
    own = trace.replies[0], trace.values[0], links, proposal.feasible[0], proposal.scores[0]
    return _state(team), action, StepTrace(predicted, *own, trace.layer[0])


def _a_step(dice: Dice) -> Values:
    """A state that the reference reaches, as a port may rely on the state's invariants."""
    sizes = Sizes()
    sizes.fix("players", dice.one_of((2, 2, 3, 3, 1)))
    start = cast("dict[str, object]", START.input.sample(dice, sizes))
    given = {name: start[name] for name in (*PLACE, "settings")}
    team = _restored(**given, **START.computed(start))  # type: ignore[arg-type]
    rounds, counts = dice.size(0, 11), np.array(sizes.counts)
    # Squaring favours low actions, so that peers come to be profiled.
    joints = (dice.uniform((rounds + 1, 1, len(counts))) ** 2 * counts).astype(np.int64)
    payoffs, draws = dice.reals(-2, 6, (rounds + 1, 1)), dice.draws((rounds + 1, 1, 8))
    for joint, payoff, each in zip(joints[:-1], payoffs, draws, strict=False):
        team.step(Observation(joint, payoff), each)
    seen = member(Observation(joints[-1], payoffs[-1])) if rounds or dice.chance(0.5) else None
    return {**given, "state": _state(team), "observation": seen, "draws": draws[-1, 0]}


def _run(table: Floats, settings: Settings, rounds: int, seeds: Ints) -> Ints:
    game = TableGame(table)
    seats = range(len(game.action_counts))
    needed = len(seeds) * sum(memory_needed(settings, game.action_counts, seat) for seat in seats)
    require(
        needed <= _MAX_BYTES and len(seeds) * rounds * len(seats) <= MAX_NUMBERS,
        f"the runs would be over the limit of {_MAX_BYTES:,} bytes or {MAX_NUMBERS:,} actions",
    )
    simulation = Simulation(game, [Layla(settings) for _ in seats], seeds.tolist())
    return np.stack([simulation.step().joint for _ in range(rounds)], axis=1)


START = Operation(
    name="agent.start",
    summary="An agent's first state, from the first draws of two of its streams.",
    clauses=("AGENT-6", "NET-1", "SAMPLE-1", "RULE-1", "NBR-4", "BEL-1"),
    takes={
        **PLACE,
        "settings": SETTINGS,
        "network_draws": draw("units bits+1"),
        "neighbourhood_draws": draw("players"),
    },
    gives={"state": STATE},
    reference=_start,
    blame={
        "state.utility.network": "NET-1",
        "state.utility.samples": "SAMPLE-1",
        "state.strategy": "RULE-1",
        "state.links[].beliefs": "BEL-1",
        "state.links": "NBR-4",
    },
)
STEP = Operation(
    name="agent.step",
    summary="One step. `observation` is null before round 1, and then so is `trace`.",
    clauses=("AGENT-5", "AGENT-1", "AGENT-3", "SN-1", "S2-3"),
    takes={
        **PLACE,
        "settings": SETTINGS,
        "state": STATE,
        "observation": Maybe(OBSERVATION),
        "draws": DRAWS,
    },
    gives={"state": STATE, "action": integer(below="own"), "trace": Maybe(TRACE)},
    reference=_step,
    generate=_a_step,
    stages=step_stages,
)
RUN = Operation(
    name="simulation.run",
    summary="Free runs of agents with equal settings in all seats, with draws of the port's own.",
    clauses=("SIM-1", "SIM-2", "SIM-3"),
    takes={
        "table": TABLE,
        "settings": SETTINGS,
        "rounds": length_of("rounds", 1, 10_000),
        "seeds": integer("runs", high=2**53),
    },
    gives={"joint": integer("runs rounds players", below="counts")},
    reference=_run,
)
