"""What is read off the agents themselves, as training left them."""

from dataclasses import replace

import numpy as np

from layla_ref.agent import LaylaTeam
from layla_ref.arrays import Floats, ratio
from layla_ref.experiments.probing import Probe, probe
from layla_ref.experiments.running.trained import load_agents
from layla_ref.extensions.controls import true_gains
from layla_ref.reproduction.evidence import Point
from layla_ref.social.soccer_n import SocialEngine

PROBED_ROUNDS = 100


def correlation(first: Floats, second: Floats) -> Floats:
    """Pearson's coefficient along the last axis, or 0 where either side is constant."""
    x, y = (each - each.mean(axis=-1, keepdims=True) for each in (first, second))
    size = np.linalg.norm(x, axis=-1) * np.linalg.norm(y, axis=-1)
    return ratio((x * y).sum(axis=-1), size, size > 1e-12, otherwise=0)


def s1_correlation(point: Point, by_action: bool = False) -> Floats:
    """How s1 agrees with the peers' true gains, as a mean over the links of each seed.

    An entry counts by its expected rank. With ``by_action``, both matrices are first averaged
    over the peer's actions, as the decision rule does.
    """
    agents, gains_of = load_agents(point.folder), true_gains(point.experiment.game)
    simulation = replace(point.experiment, agents=agents.kinds()).simulation(agents.seeds)
    runs, found = [], []
    for seated in simulation.teams:
        team = seated.team
        assert isinstance(team, LaylaTeam)
        assert isinstance(team.social, SocialEngine)
        for links, beliefs in zip(team.social.groups, team.social.state, strict=True):
            pairs = zip(links.peer, seated.seat[links.owner], strict=True)
            truth = np.stack([gains_of(peer, seat, team.settings.optimism) for peer, seat in pairs])
            liking = -beliefs.s1.p @ np.arange(beliefs.s1.p.shape[-1])
            sides = [
                m.mean(axis=1) if by_action else m.reshape(len(m), -1) for m in (liking, truth)
            ]
            runs.append(seated.run[links.owner])
            found.append(correlation(*sides))
    run = np.concatenate(runs)
    return np.asarray(np.bincount(run, np.concatenate(found)) / np.bincount(run))


def force_deviation(point: Point, frozen: bool) -> Probe:
    """What follows when the first seat takes, once, the other action that pays it best."""
    agents = load_agents(point.folder)
    return probe(agents, point.experiment.game, frozen=frozen, after=PROBED_ROUNDS, jobs=1)
