"""Operations on the social layer's models: gains, POMs and profiles."""

from dataclasses import replace
from typing import Any

import numpy as np

from layla_ref.arrays import EVERYONE, Bools, Counts, Entry, Floats, Grid, Ints, Own, Peer, Vector
from layla_ref.choice import TIE
from layla_ref.errors import require
from layla_ref.oracle.forms.arrays import Array
from layla_ref.oracle.forms.common import (
    PERIOD,
    SHARE,
    counter,
    distribution,
    entry,
    fine_reals,
    flag,
    integer,
    length_of,
    payoff,
    probability,
    score,
)
from layla_ref.oracle.forms.containers import ListOf, Nullable, Object, Omittable
from layla_ref.oracle.forms.form import MAX_NUMBERS, Sizes
from layla_ref.oracle.forms.sampler import Sampler, Shape
from layla_ref.oracle.operations.operation import Operation, field
from layla_ref.oracle.operations.perturbations import scale, scale_if_tiny, scale_share
from layla_ref.oracle.operations.teams import copy_of
from layla_ref.oracle.operations.utility import PAIR_PAYOFFS, PAYOFF_SCALE
from layla_ref.settings import PayoffScale
from layla_ref.social import beliefs, gains, pom, profile
from layla_ref.social.beliefs import Beliefs
from layla_ref.social.gains import Extremes, GainMemory
from layla_ref.social.pom import Pom


def _contexts(sampler: Sampler, shape: Shape, sizes: Sizes) -> Floats:
    third_players = [sampler.size(1, 3) for _ in range(sampler.size(0, 2))]
    return sampler.reals(-3, 5, (*shape, *third_players))


def _extremes_of_two(first: Grid[Own, Peer], second: Grid[Own, Peer]) -> Extremes:
    return gains.merge_extremes(gains.extremes_of(first), gains.extremes_of(second))


def _repair_memory(sampled: GainMemory) -> GainMemory:
    if sampled.contexts == 0:
        return gains.empty_memory((), *sampled.older.mingain.shape)
    return sampled


def scale_counts(counts: Ints, total: Ints) -> Ints:
    """Counts in about the same proportions that add up to a total."""
    scaled = (counts / max(counts.sum(), 1) * total).astype(np.int64)
    scaled[scaled.argmax()] += total - scaled.sum()
    return np.asarray(scaled)


def _repair_beliefs(sampled: Beliefs) -> Beliefs:
    """Both players' counts add up to the number of contexts, as each round adds to all three."""
    own, peer = (
        scale_counts(x, sampled.s0.contexts) for x in (sampled.own_counts, sampled.peer_counts)
    )
    return replace(sampled, own_counts=own, peer_counts=peer)


def _check_rows(p: Floats, sizes: Sizes) -> None:
    """Loosely, so that figures rounded for print are accepted."""
    sums_to_1 = sizes.is_output or (np.abs(p.sum(axis=-1) - 1) <= 0.05).all()
    require(sums_to_1, "the rank probabilities of each entry of a POM must sum to 1")


def _pom(axes: str) -> Array[Pom[Any, Any]]:
    return distribution(f"{axes} ranks", fixes=_check_rows).to(Pom)


_EXTREMES = Object(
    {
        "mingain": payoff("own peer"),
        "maxgain": payoff("own peer"),
        "lowest": payoff("own"),
        "highest": payoff("own"),
    },
    Extremes,
    "Extremes",
    lambda sampled: _extremes_of_two(Grid(sampled.mingain), Grid(sampled.maxgain)),
)
GAIN_MODEL = Object(
    {"contexts": counter, "older": _EXTREMES, "newer": _EXTREMES},
    GainMemory,
    "GainModel",
    _repair_memory,
)
OWN_COUNTS: Array[Counts[Own]] = counter("own")
PEER_COUNTS: Array[Counts[Peer]] = counter("peer")
OWN_POM: Array[Pom[Own, Peer]] = _pom("own peer")
PEER_POM: Array[Pom[Peer, Own]] = _pom("peer own")
_FORESIGHT = Omittable(probability, 0, since=2)
BELIEFS = Object(
    {
        "s0": GAIN_MODEL,
        "s1": PEER_POM,
        "s2": OWN_POM,
        "s3": PEER_POM,
        "own_counts": OWN_COUNTS,
        "peer_counts": PEER_COUNTS,
        "foresight": _FORESIGHT,
    },
    Beliefs,
    "Beliefs",
    _repair_beliefs,
)
GAINS: Array[Grid[Own, Peer]] = probability("own peer").to(Grid)
_POM: Array[Pom[Own, Peer]] = _pom("rows columns")
_ENTRY: Array[Entry[Own, Peer]] = entry("rows columns")
_MATRIX: Array[Grid[Own, Peer]] = score("rows columns").to(Grid)
_CHANCES: Array[Grid[Own, Peer]] = probability("rows columns").to(Grid)


def _exact_gains(payoffs: Floats, optimism: float) -> Grid[Own, Peer]:
    require(payoffs.size, "payoffs must not be empty")
    return gains.exact_gains(payoffs, optimism)


def _gain_clause(payoffs: Floats, **_: object) -> str:
    risks = np.ptp(payoffs.reshape(len(payoffs), -1), axis=1)
    return "GAIN-2" if (risks > 1e-6 * np.abs(payoffs).max()).all() else "GAIN-3"


def _add(
    p: Pom[Own, Peer], higher: Entry[Own, Peer], lower: Entry[Own, Peer], delta: Floats
) -> Pom[Own, Peer]:
    p = copy_of(p)
    pom.add(p, higher, lower, delta)
    return p


def _new_beliefs(own: int, peer: int, ranks: int | None) -> Beliefs:
    numbers = own * peer * beliefs.rank_count(own, peer, ranks)
    require(numbers <= MAX_NUMBERS, f"a POM would be over the limit of {MAX_NUMBERS:,} numbers")
    return beliefs.empty_beliefs((), own, peer, ranks)


def _count(counts: Counts[Peer], action: Peer) -> tuple[Vector[Peer], Counts[Peer]]:
    return profile.frequencies(counts), profile.update_action_probs(counts, action, EVERYONE)


def _test(
    counts: Counts[Peer], threshold: float, evidence: float, foresight: Floats, bar: float
) -> tuple[Floats, Floats, Bools]:
    margin = profile.profile_margin(counts, threshold, evidence)
    best = np.maximum(margin, profile.foresight_margin(foresight, len(counts), bar))
    return profile.spread(profile.frequencies(counts)), margin, profile.is_profiled(best)


def _profile_clause(
    counts: Ints, threshold: float, evidence: float, foresight_threshold: float, **_: object
) -> str:
    by_spread = profile.profile_margin(counts, threshold, evidence) > TIE
    return "PROF-3" if by_spread or foresight_threshold == 1 else "PROF-4"


def _typical_gain(
    own: int, models: list[GainMemory], optimism: float, scale: PayoffScale
) -> Floats:
    means = [gains.mean_gain(gains.running_gains(model, optimism, scale)) for model in models]
    return np.asarray(np.sum(means) / max(len(means), 1))


RUNNING_GAINS = Operation(
    name="gains.running",
    summary="s0: the gains over the remembered contexts.",
    clauses=("GAIN-4", "GAIN-2", "GAIN-3"),
    takes=field("model", GAIN_MODEL).add("optimism", SHARE).add("payoff_scale", PAYOFF_SCALE),
    gives=field("gain", GAINS),
    reference=gains.running_gains,
)
TYPICAL_GAIN = Operation(
    name="gains.typical",
    summary="The typical gain of an agent with `own` actions and these gain models; 0 with none.",
    clauses=("GAIN-5",),
    takes=field("own", length_of("own"))
    .add("models", ListOf(GAIN_MODEL, "links"))
    .add("optimism", SHARE)
    .add("payoff_scale", PAYOFF_SCALE),
    gives=field("typical", probability),
    reference=_typical_gain,
    since=2,
    axes={"links": (0, 33)},
)
FORESEE = Operation(
    name="profile.foresight",
    summary="The foresight after one more action of the peer, which was `foreseen` or not.",
    clauses=("PROF-4",),
    takes=field("foresight", probability).add("foreseen", flag).add("error_window", PERIOD),
    gives=field("foresight", probability),
    reference=lambda old, foreseen, window: profile.update_foresight(
        old, foreseen, window, EVERYONE
    ),
    since=2,
)
COMPARE = Operation(
    name="pom.compare",
    summary="For every entry, the probability that it ranks above a reference entry.",
    clauses=("POM-3", "POM-1"),
    takes=field("p", _POM).add("reference", _ENTRY),
    gives=field("above", _CHANCES),
    reference=pom.comparisons,
)
TEST_PROFILE = Operation(
    name="profile.test",
    summary="The spread of a player's actions, its margin, and whether either test profiles it.",
    clauses=("PROF-3", "PROF-2", "PROF-4"),
    takes=field("counts", PEER_COUNTS)
    .add("threshold", probability(random=lambda sampler, *_: sampler.uniform() ** 3).to(float))
    .add("evidence", score(low=1, random=fine_reals(1.01, 4)).to(float))
    .add("foresight", _FORESIGHT)
    .add(
        "foresight_threshold",
        Omittable(probability(high=1, random=fine_reals(0, 1)).to(float), 1, since=2),
    ),
    gives=field("spread", score).add("margin", score).add("profiled", flag),
    reference=_test,
    blame={"spread": "PROF-2", "profiled": _profile_clause},
    boundaries={"threshold": scale, "evidence": scale, "foresight": scale_share},
)

OPERATIONS = (
    Operation(
        name="gains.extremes",
        summary="The extremes over two contexts, each a table of the agent's payoffs.",
        clauses=("GAIN-1",),
        takes=field("first", PAIR_PAYOFFS).add("second", PAIR_PAYOFFS),
        gives=field("extremes", _EXTREMES),
        reference=_extremes_of_two,
    ),
    Operation(
        name="gains.exact",
        summary="The exact gains of the agent's `payoffs[own][peer][third player]...`.",
        clauses=("GAIN-2", "GAIN-1", "GAIN-3"),
        takes=field("payoffs", payoff("own peer ...", random=_contexts)).add("optimism", SHARE),
        gives=field("gain", GAINS),
        reference=_exact_gains,
        blame={"": _gain_clause},
    ),
    Operation(
        name="gains.update",
        summary="UPDATEGM: take in the table of one more context.",
        clauses=("GAIN-4",),
        takes=field("model", GAIN_MODEL).add("table", PAIR_PAYOFFS),
        gives=field("model", GAIN_MODEL),
        reference=gains.update_gm,
    ),
    RUNNING_GAINS,
    TYPICAL_GAIN,
    Operation(
        name="pom.ranking",
        summary="The rank of each entry of a matrix.",
        clauses=("POM-2",),
        takes=field("matrix", _MATRIX),
        gives=field("ranks", integer("rows columns")),
        reference=pom.ranking,
        axes={"rows": (1, 65), "columns": (1, 65)},
    ),
    COMPARE,
    Operation(
        name="pom.add",
        summary="A POM, best rank first, after evidence that one entry ranks above another.",
        clauses=("POM-4", "POM-5"),
        takes=field("p", _POM)
        .add("higher", _ENTRY)
        .add("lower", _ENTRY)
        .add("delta", probability(high=1)),
        gives=field("p", _POM),
        reference=_add,
        boundaries={"p.p": scale_if_tiny},
    ),
    Operation(
        name="beliefs.new",
        summary="The first beliefs about a neighbour, given both players' numbers of actions.",
        clauses=("BEL-1", "BEL-2", "POM-1"),
        takes=field("own", length_of("own"))
        .add("peer", length_of("peer"))
        .add("ranks", Nullable(length_of("ranks"))),
        gives=field("beliefs", BELIEFS),
        reference=_new_beliefs,
        blame={"beliefs.s1 (shape)": "BEL-2", "beliefs.s1[": "POM-1"},
    ),
    Operation(
        name="profile.count",
        summary="The frequencies of some counts, and the counts after one more action.",
        clauses=("PROF-1",),
        takes=field("counts", PEER_COUNTS).add("action", integer(below="peer").to(Peer)),
        gives=field("frequencies", probability("peer")).add("counts", PEER_COUNTS),
        reference=_count,
    ),
    FORESEE,
    TEST_PROFILE,
)
