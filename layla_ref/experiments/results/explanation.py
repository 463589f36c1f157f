"""Why a LAYLA agent chose its action in some round, found by playing the seed again."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from layla_ref.agent import Layer, Layla, LaylaTeam
from layla_ref.arrays import Bools, Floats
from layla_ref.errors import require
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.running.batches import MEMORY_GB, cost_of
from layla_ref.experiments.running.playing import one_thread
from layla_ref.simulation import Round, Simulation
from layla_ref.social.gains import running_gains
from layla_ref.social.soccer_n import GroupTrace, SocialEngine


@dataclass(frozen=True)
class Advice:
    """What SOCCER-2 made of one neighbour. Each array starts with an axis of own actions."""

    prediction: Floats
    """The probability of each of the peer's actions."""
    expected_gain: Floats
    feasible: Bools
    scores: Floats


@dataclass(frozen=True)
class Neighbour:
    """An agent's models of one peer. Each matrix is ``(own actions, peer actions)``."""

    seat: int
    gains: Floats
    mean_ranks: dict[str, Floats]
    """Each entry's expected rank in s1, s2 and s3, where 1 is the best."""
    advice: Advice | None
    """``None`` while the agent explores or the peer is not profiled."""


@dataclass(frozen=True)
class Explanation:
    """One choice of one agent. Printing it gives the account that ``layla explain`` shows."""

    seed: int
    round: int
    seat: int
    chosen: int
    played: list[int]
    """The joint action that took effect. Action noise can make it differ from the choice."""
    payoff: float
    layer: str
    """Which layer chose: utility, strategy or social."""
    explored: bool
    previous: list[int]
    """The joint action of the round before."""
    expected: list[int]
    """The Strategy Engine's prediction. The agent's own entry has no meaning."""
    utility_error: float
    strategy_error: float
    replies: Floats
    """The estimated payoff of each own action against the prediction."""
    values: Floats
    """m"""
    feasible: Bools
    """L"""
    scores: Floats
    neighbours: list[Neighbour]
    labels: list[list[str]] = field(repr=False)
    """The name of each action of each player."""

    def __str__(self) -> str:
        from layla_ref.experiments.results.account import account  # it imports this module

        return account(self)


def explain(
    experiment: Experiment,
    number: int,
    *,
    seed: int | None = None,
    seat: int = 0,
    recorded: Results | None = None,
    memory_gb: float = MEMORY_GB,
) -> Explanation:
    """The choice of a seat in the round with this number; by default under the first seed.

    A replay that departs from the ``recorded`` results is refused.
    """
    game, seed = experiment.game, experiment.seed_list[0] if seed is None else seed
    require(0 <= seat < len(experiment.kinds), f"the seats are 0 to {len(experiment.kinds) - 1}")
    require(isinstance(experiment.kinds[seat], Layla), f"seat {seat} holds no LAYLA agent")
    require(number != 1, "in round 1 an agent has seen nothing yet, and plays at random")
    require(2 <= number <= experiment.rounds, f"the rounds are 1 to {experiment.rounds}")
    require(recorded is None or seed in recorded.seeds, f"these results have no seed {seed}")
    cost_of(experiment, memory_gb)
    simulation = Simulation(game, experiment.kinds, [seed], experiment.noise)
    with one_thread():
        for _ in range(number):
            played = simulation.step()
            if recorded is not None:
                _check(played, recorded, seed)
    seated = next(seated for seated in simulation.teams if seat in seated.seat)
    team, member = seated.team, seated.seat.tolist().index(seat)
    assert isinstance(team, LaylaTeam)
    assert team.trace is not None
    trace, control = team.trace, team.control.state
    labels = getattr(game, "action_labels", map(range, game.action_counts))
    return Explanation(
        seed=seed,
        round=number,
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
        replies=trace.replies[member],
        values=trace.values[member],
        feasible=trace.proposal.feasible[member],
        scores=trace.proposal.scores[member],
        neighbours=sorted(_neighbours(team, trace.proposal.groups, member), key=lambda n: n.seat),
        labels=[list(map(str, names)) for names in labels],
    )


def _check(played: Round, recorded: Results, seed: int) -> None:
    for window in np.flatnonzero(recorded.window_ends == played.number):
        require(
            (played.joint[0] == recorded.record.action[recorded.seeds.index(seed), window]).all(),
            f"by round {played.number} the replay has left the recorded run; "
            "use the versions that its results.json lists",
        )


def _neighbours(
    team: LaylaTeam, groups: tuple[GroupTrace, ...], member: int
) -> Iterator[Neighbour]:
    if not isinstance(team.social, SocialEngine):
        return
    for group, beliefs in zip(groups, team.social.state, strict=True):
        gains = running_gains(beliefs.s0, team.settings.optimism).values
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
