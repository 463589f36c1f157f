"""Beliefs and games for the tests of the social layer."""

from dataclasses import replace

import numpy as np

from layla_ref.arrays import Grid
from layla_ref.settings import Settings
from layla_ref.social.beliefs import Beliefs, empty_beliefs
from layla_ref.social.gains import empty_memory, update_gm
from layla_ref.social.pom import Pom


def social_settings(**changes):
    """Every parameter of the layer is spelt out, so that no test rests on a default."""
    fixed = Settings(
        dialect="paper",
        neighbourhood="complete",
        ranks=None,
        optimism=1,
        compromise=1,
        delta=0.4,
        profile_threshold=0.1,
        profile_evidence=1,
        carry="full",
        prior="uniform",
        gain_reading="level",
        evidence="moves",
        foresight_threshold=1,
    )
    return replace(fixed, **changes)


def two_rank_beliefs():
    """Empty POMs, with the own frequencies (1/4, 3/4) and the peer's (1/2, 1/8, 3/8).

    With two ranks, an add of strength w takes two empty entries to (1 + w) / 2 and (1 - w) / 2
    for rank 1, and their order from 1/4 to the square of the former.
    """
    counts = {"own_counts": np.array([2, 6]), "peer_counts": np.array([4, 1, 3])}
    return replace(empty_beliefs((), 2, 3, 2), **counts)


def shifts(pom):
    """The strength w that each entry of a two-rank POM has taken in, negative for the lower."""
    return pom.p[..., 0] - pom.p[..., 1]


def random_pom(rng, batch, rows, columns, ranks=4):
    return Pom(rng.dirichlet(np.ones(ranks), (*batch, rows, columns)))


def random_beliefs(rng, batch, own=2, peer=3):
    return Beliefs(
        update_gm(empty_memory(batch, own, peer), Grid(rng.normal(size=(*batch, own, peer)))),
        random_pom(rng, batch, peer, own),
        random_pom(rng, batch, own, peer),
        random_pom(rng, batch, peer, own),
        rng.integers(9, size=(*batch, own)),
        rng.integers(9, size=(*batch, peer)),
        np.array(rng.random(batch)),
    )
