"""States from late in a run, built directly. They keep the invariants of a played state."""

from dataclasses import replace

import numpy as np

from layla_ref.batch.state import map_leaves
from layla_ref.oracle.forms.form import Sizes
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.operations import models, strategy, utility
from layla_ref.oracle.operations.control import CONTROL
from layla_ref.oracle.operations.state import Link, State
from layla_ref.settings import Settings
from layla_ref.strategy.rules import Population
from layla_ref.utility.exploration import Progress


def build_late_state(first: State, settings: Settings, sampler: Sampler, sizes: Sizes) -> State:
    """A state with the shapes of ``first`` after ``sampler.count`` rounds.

    Its first neighbour is profiled and its second is not, so that one step takes two branches.
    """
    rounds = np.array(sampler.count)
    estimate = utility.repair_estimate(
        utility.ESTIMATE.sample(sampler, sizes),
        sizes.counts,
        settings.payoff_scale,
        settings.learning_rate,
    )
    received = estimate.samples.payoff[: sampler.count]
    sampled = CONTROL.sample(sampler, sizes)
    control = replace(
        sampled,
        lowest=np.asarray(received.min()),
        highest=np.asarray(received.max()),
        utility=Progress(rounds, np.asarray(np.ptp(received) * sampler.uniform() / 8)),
        strategy=Progress(rounds - 1, sampled.strategy.error),
        explored=rounds >= settings.max_exploration,
        foresees=np.array(True),
    )
    links: list[Link] = []
    for place, link in enumerate(first.links):
        scope = sizes.scope()
        shape = link.beliefs.s2.p.shape
        scope.lengths.update(zip(("own", "peer", "ranks"), shape, strict=True))
        beliefs = models.BELIEFS.sample(sampler, scope)
        habit = np.arange(shape[1]) == sampler.index(shape[1])
        habitual = beliefs.peer_counts + 3 * beliefs.peer_counts.sum() * habit
        counts = np.ones_like(habitual) if place == 1 else habitual
        beliefs = replace(
            beliefs,
            s3=beliefs.s1 if settings.carry == "full" else beliefs.s3,
            own_counts=(links[0].beliefs if links else beliefs).own_counts,
            foresight=beliefs.foresight * (place != 1),
            peer_counts=models.scale_counts(counts, rounds),
        )
        links.append(Link(link.peer, beliefs))
    populations = _fill_in_order(strategy.POPULATIONS.sample(sampler, sizes))
    populations = strategy.repair_consequents(populations, sizes.counts, sizes.lengths["seat"])
    return State(control, estimate, populations, links)


def _fill_in_order(populations: Population) -> Population:
    """A new rule takes the first unused slot, so the used ones come first."""
    order = np.argsort(~populations.used, axis=-1, kind="stable")
    return map_leaves(lambda _, leaf: leaf[np.arange(len(order))[:, None], order], populations)
