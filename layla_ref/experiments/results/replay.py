"""Plays a seed again, to look inside one of its LAYLA agents."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import islice
from numbers import Integral

import numpy as np

from layla_ref.agent import Layer, Layla, LaylaTeam
from layla_ref.batch.threads import one_thread
from layla_ref.errors import InputError, require
from layla_ref.experiments.config.costs import MEMORY_GB, cost_of
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.explanation import Advice, Explanation, Neighbour
from layla_ref.experiments.results.measures import Measures
from layla_ref.games.labels import action_labels
from layla_ref.simulation import Round, Simulation, seat_holders
from layla_ref.social.soccer_n import GroupTrace, SocialEngine

MAX_EXPLAINED_ROUNDS = 1000


def explain(
    experiment: Experiment,
    number: int,
    *,
    seed: int | None = None,
    seat: int = 0,
    recorded: Measures | None = None,
    memory_gb: float = MEMORY_GB,
) -> Explanation:
    """Why a LAYLA agent chose its action, found by playing one seed again.

    Args:
        experiment: What was played.
        number: The round, from 2.
        seed: The run; by default the experiment's first.
        seat: The agent's seat.
        recorded: The experiment's results. A replay that departs from them is refused.
        memory_gb: How much the agents may hold.
    """
    return explain_rounds(
        experiment, [number], seed=seed, seat=seat, recorded=recorded, memory_gb=memory_gb
    )[0]


def explain_rounds(
    experiment: Experiment,
    numbers: Iterable[int],
    *,
    seed: int | None = None,
    seat: int = 0,
    recorded: Measures | None = None,
    memory_gb: float = MEMORY_GB,
) -> list[Explanation]:
    """Like :func:`explain`, for up to 1,000 rounds in one replay. They come back in order."""
    seed = experiment.seed_list[0] if seed is None else seed
    wanted = list(islice(numbers, MAX_EXPLAINED_ROUNDS + 1))
    require(
        0 < len(wanted) <= MAX_EXPLAINED_ROUNDS and all(isinstance(n, Integral) for n in wanted),
        f"give the whole numbers of 1 to {MAX_EXPLAINED_ROUNDS:,} rounds to explain",
    )
    require(0 <= seat < len(experiment.kinds), f"the seats are 0 to {len(experiment.kinds) - 1}")
    for kind, place, rounds in seat_holders(experiment.kinds, experiment.changes):
        if place == seat and any(number in rounds for number in wanted):
            require(isinstance(kind, Layla), f"seat {seat} holds no LAYLA agent")
            require(
                rounds.start not in wanted,
                f"in round {rounds.start} the agent has seen nothing yet, and plays at random",
            )
    require(
        min(wanted) >= 1 and max(wanted) <= experiment.rounds,
        f"the rounds are 1 to {experiment.rounds}",
    )
    require(recorded is None or seed in recorded.seeds, f"these results have no seed {seed}")
    cost_of(experiment, memory_gb)
    simulation = experiment.simulation([seed])
    known = {}
    if recorded is not None:
        actions = recorded.record.action[recorded.seeds.index(seed)]
        known = dict(zip(recorded.window_ends.tolist(), actions.tolist(), strict=True))
    labels = list(map(list, action_labels(experiment.game)))
    choices, explained = [], set(wanted)
    with one_thread():
        for number in range(1, max(wanted) + 1):
            played = simulation.step()
            if number in known and played.joint[0].tolist() != known[number]:
                raise InputError(
                    f"by round {number} the replay has left the recorded run; "
                    "use the versions that its results.json lists"
                )
            if number in explained:
                choices.append(_explanation(simulation, played, seed, seat, labels))
    return choices


def _explanation(
    simulation: Simulation, played: Round, seed: int, seat: int, labels: list[list[str]]
) -> Explanation:
    seated = next(seated for seated in simulation.teams if seat in seated.seat)
    team, member = seated.team, seated.seat.tolist().index(seat)
    assert isinstance(team, LaylaTeam)
    assert team.trace is not None
    trace, control = team.trace, team.control.state
    neighbours = _neighbours(team, trace.proposal.groups, member)
    return Explanation(
        seed=seed,
        round=int(played.number),
        seat=seat,
        chosen=int(trace.action[member]),
        played=played.joint[0].tolist(),
        payoff=float(played.payoffs[0, seat]),
        layer=Layer(trace.layer[member]).name.lower(),
        explored=bool(control.explored[member]),
        previous=control.previous[member].tolist(),
        expected=trace.expected[member].tolist(),
        utility_error=float(trace.utility_error[member]),
        strategy_error=float(trace.strategy_error[member]),
        replies=trace.replies[member].copy(),
        values=trace.values[member].copy(),
        feasible=trace.proposal.feasible[member].copy(),
        scores=trace.proposal.scores[member].copy(),
        neighbours=sorted(map(deepcopy, neighbours), key=lambda each: each.seat),
        labels=labels,
    )


def _neighbours(
    team: LaylaTeam, groups: tuple[GroupTrace, ...], member: int
) -> Iterator[Neighbour]:
    if not isinstance(team.social, SocialEngine):
        return
    for place, (group, beliefs) in enumerate(zip(groups, team.social.state, strict=True)):
        gains = team.social.gains(place).values
        ranks = np.arange(1, beliefs.s1.p.shape[-1] + 1)
        for link in np.flatnonzero(group.links.owner == member):
            mean_ranks = {
                "s1": (beliefs.s1.p[link] @ ranks).T,
                "s2": beliefs.s2.p[link] @ ranks,
                "s3": (beliefs.s3.p[link] @ ranks).T,
            }
            advice, seen = None, group.appraisal
            if seen is not None and group.consulted[link]:
                prediction = np.broadcast_to(seen.prediction.values[link], gains[link].shape)
                advice = Advice(
                    prediction, seen.expected_gain[link], seen.feasible[link], seen.scores[link]
                )
            yield Neighbour(int(group.links.peer[link]), gains[link], mean_ranks, advice)
