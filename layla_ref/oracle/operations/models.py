"""Operations on the social layer's models: gains, POMs and profiles."""

from dataclasses import replace

import numpy as np

from layla_ref.arrays import Entry, Floats, Grid, Ints, Own, Peer
from layla_ref.errors import require
from layla_ref.oracle.boundaries import faint, scaled
from layla_ref.oracle.dice import Dice, Shape
from layla_ref.oracle.forms import MAX_NUMBERS, Array, Sizes
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.records import Maybe, Record
from layla_ref.oracle.vocabulary import (
    SHARE,
    copied,
    distribution,
    entry,
    flag,
    grid,
    integer,
    length_of,
    payoff,
    probability,
    score,
)
from layla_ref.social import beliefs, gains, pom, profile
from layla_ref.social.gains import Extremes, GainMemory
from layla_ref.social.pom import Pom


def _contexts(dice: Dice, shape: Shape, sizes: Sizes) -> Floats:
    third_players = [dice.size(1, 3) for _ in range(dice.size(0, 2))]
    return dice.reals(-3, 5, (*shape, *third_players))


def _plausible(sampled: Extremes) -> Extremes:
    """The extremes of two contexts, for which the sampled gains serve as payoffs."""
    return gains.merge_extremes(
        *(gains.extremes_of(Grid(x)) for x in (sampled.mingain, sampled.maxgain))
    )


def _counted(sampled: GainMemory) -> GainMemory:
    return sampled if sampled.contexts else gains.empty_memory((), *sampled.older.mingain.shape)


def _check_rows(p: Floats, sizes: Sizes) -> None:
    """Loosely, so that figures rounded for print are accepted."""
    sums_to_1 = sizes.answer or (np.abs(p.sum(axis=-1) - 1) <= 0.05).all()
    require(sums_to_1, "the rank probabilities of each entry of a POM must sum to 1")


def pom_form(axes: str) -> Array:
    """A POM with these two axes of entries."""
    return distribution(f"{axes} ranks", wrap=Pom, fixes=_check_rows)


_EXTREMES = Record(
    {
        "mingain": payoff("own peer"),
        "maxgain": payoff("own peer"),
        "lowest": payoff("own"),
        "highest": payoff("own"),
    },
    Extremes,
    "Extremes",
    _plausible,
)
GAIN_MODEL = Record(
    {"contexts": integer(), "older": _EXTREMES, "newer": _EXTREMES},
    GainMemory,
    "GainModel",
    _counted,
)
BELIEFS = Record(
    {
        "s0": GAIN_MODEL,
        "s1": pom_form("peer own"),
        "s2": pom_form("own peer"),
        "s3": pom_form("peer own"),
        "own_counts": integer("own"),
        "peer_counts": integer("peer"),
    },
    beliefs.Beliefs,
    "Beliefs",
)
TABLE = payoff("own peer", wrap=Grid)
GAINS = grid("own peer")
_POM, _ENTRY = pom_form("rows columns"), entry("rows columns")


def _exact_gains(payoffs: Floats, optimism: float) -> Grid[Own, Peer]:
    require(payoffs.size, "payoffs must not be empty")
    return gains.exact_gains(payoffs, optimism)


def _riskless(payoffs: Floats, **_: object) -> str:
    risks = np.ptp(payoffs.reshape(len(payoffs), -1), axis=1)
    return "GAIN-2" if (risks > 1e-6 * np.abs(payoffs).max()).all() else "GAIN-3"


def _add(
    p: Pom[Own, Peer], higher: Entry[Own, Peer], lower: Entry[Own, Peer], delta: Floats
) -> Pom[Own, Peer]:
    p = copied(p)
    pom.add(p, higher, lower, delta)
    return p


def _new_beliefs(own: int, peer: int, ranks: int | None) -> beliefs.Beliefs:
    numbers = own * peer * beliefs.rank_count(own, peer, ranks)
    require(numbers <= MAX_NUMBERS, f"a POM would be over the limit of {MAX_NUMBERS:,} numbers")
    return beliefs.empty_beliefs((), own, peer, ranks)


def _count(counts: Ints, action: Ints) -> tuple[Floats, Ints]:
    return profile.frequencies(counts), profile.update_action_probs(counts, action, np.array(True))


def _test(counts: Ints, threshold: float, evidence: float) -> tuple[object, ...]:
    margin = profile.profile_margin(counts, threshold, evidence)
    return profile.spread(profile.frequencies(counts)), margin, profile.is_profiled(margin)


RUNNING_GAINS = Operation(
    name="gains.running",
    summary="s0: the gains over the remembered contexts.",
    clauses=("GAIN-4", "GAIN-2", "GAIN-3"),
    takes={"model": GAIN_MODEL, "optimism": SHARE},
    gives={"gain": GAINS},
    reference=lambda model, optimism: gains.running_gains(model, optimism),
)
COMPARE = Operation(
    name="pom.compare",
    summary="For every entry, the probability that it ranks above a reference entry.",
    clauses=("POM-3", "POM-1"),
    takes={"p": _POM, "reference": _ENTRY},
    gives={"above": grid("rows columns")},
    reference=lambda p, reference: pom.comparisons(p, reference),
)
TEST_PROFILE = Operation(
    name="profile.test",
    summary="The spread of a player's actions, and whether it is profiled.",
    clauses=("PROF-3", "PROF-2"),
    takes={
        "counts": integer("peer"),
        "threshold": probability(wrap=float, sampler=lambda dice, *_: dice.uniform() ** 3),
        "evidence": score(low=1, wrap=float, sampler=lambda dice, *_: 1.01 + 3 * dice.uniform()),
    },
    gives={"spread": score(), "margin": score(), "profiled": flag()},
    reference=_test,
    blame={"spread": "PROF-2"},
    boundaries={"threshold": scaled, "evidence": scaled},
)

OPERATIONS = (
    Operation(
        name="gains.extremes",
        summary="The extremes over two contexts, each a table of the agent's payoffs.",
        clauses=("GAIN-1",),
        takes={"first": TABLE, "second": TABLE},
        gives={"extremes": _EXTREMES},
        reference=lambda **tables: gains.merge_extremes(*map(gains.extremes_of, tables.values())),
    ),
    Operation(
        name="gains.exact",
        summary="The exact gains of the agent's `payoffs[own][peer][third player]...`.",
        clauses=("GAIN-2", "GAIN-1", "GAIN-3"),
        takes={"payoffs": payoff("own peer ...", sampler=_contexts), "optimism": SHARE},
        gives={"gain": GAINS},
        reference=_exact_gains,
        blame={"": _riskless},
    ),
    Operation(
        name="gains.update",
        summary="UPDATEGM: take in the table of one more context.",
        clauses=("GAIN-4",),
        takes={"model": GAIN_MODEL, "table": TABLE},
        gives={"model": GAIN_MODEL},
        reference=lambda model, table: gains.update_gm(model, table),
    ),
    RUNNING_GAINS,
    Operation(
        name="pom.ranking",
        summary="The rank of each entry of a matrix.",
        clauses=("POM-2",),
        takes={"matrix": score("rows columns", wrap=Grid)},
        gives={"ranks": integer("rows columns")},
        reference=pom.ranking,
    ),
    COMPARE,
    Operation(
        name="pom.add",
        summary="A POM, best rank first, after evidence that one entry ranks above another.",
        clauses=("POM-4", "POM-5"),
        takes={"p": _POM, "higher": _ENTRY, "lower": _ENTRY, "delta": replace(SHARE, wrap=None)},
        gives={"p": _POM},
        reference=_add,
        boundaries={"p.p": faint},
    ),
    Operation(
        name="beliefs.new",
        summary="The first beliefs about a neighbour, given both players' numbers of actions.",
        clauses=("BEL-1", "BEL-2", "POM-1"),
        takes={
            "own": replace(length_of("own", 1, 1024), sampler=lambda d, *_: d.size(1, 3)),
            "peer": replace(length_of("peer", 1, 1024), sampler=lambda d, *_: d.size(1, 3)),
            "ranks": Maybe(integer(low=2, wrap=int)),
        },
        gives={"beliefs": BELIEFS},
        reference=_new_beliefs,
        blame={"beliefs.s1 (shape)": "BEL-2", "beliefs.s1[": "POM-1"},
    ),
    Operation(
        name="profile.count",
        summary="The frequencies of some counts, and the counts after one more action.",
        clauses=("PROF-1",),
        takes={"counts": integer("peer"), "action": integer(below="peer")},
        gives={"frequencies": probability("peer"), "counts": integer("peer")},
        reference=_count,
    ),
    TEST_PROFILE,
)
