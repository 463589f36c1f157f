"""Operations of SOCCER: updates, predictions and decisions."""

from dataclasses import astuple, replace
from itertools import product
from typing import Literal

import numpy as np

from layla_ref.arrays import (
    EVERYONE,
    ActionSet,
    Bools,
    Counts,
    Entry,
    Floats,
    Grid,
    Ints,
    Own,
    Peer,
    Vector,
)
from layla_ref.batch.links import sum_by_member
from layla_ref.batch.team import Seats
from layla_ref.choice import TIE
from layla_ref.oracle.forms.arrays import Array
from layla_ref.oracle.forms.common import (
    CHOOSING_DRAW,
    SHARE,
    ActionCounts,
    distribution,
    draw,
    entry,
    fine_reals,
    flag,
    integer,
    length_of,
    probability,
    reals,
    score,
)
from layla_ref.oracle.forms.containers import ListOf, Nullable, Object, Omittable, Word
from layla_ref.oracle.forms.form import Sizes, replace_at
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.forms.settings import SETTINGS, random_settings
from layla_ref.oracle.operations.models import (
    BELIEFS,
    GAIN_MODEL,
    GAINS,
    OWN_COUNTS,
    OWN_POM,
    PEER_COUNTS,
    PEER_POM,
)
from layla_ref.oracle.operations.operation import PLACE, Operation, Values, field
from layla_ref.oracle.operations.perturbations import scale, scale_if_tiny, scale_share, shift_ties
from layla_ref.oracle.operations.strategy import VALUES
from layla_ref.oracle.operations.teams import copy_of
from layla_ref.oracle.operations.utility import PAIR_PAYOFFS
from layla_ref.settings import Settings
from layla_ref.social import decide, evidence, soccer2
from layla_ref.social.beliefs import Beliefs, empty_beliefs
from layla_ref.social.gains import GainMemory
from layla_ref.social.neighbourhood import link_groups
from layla_ref.social.pom import Pom
from layla_ref.social.prediction import Comparisons

PEER_CHANCES: Array[Grid[Peer, Own]] = probability("peer own").to(Grid)
OWN_CHANCES: Array[Grid[Own, Peer]] = probability("own peer").to(Grid)
PREDICTION: Array[Grid[Own, Peer]] = distribution("own peer").to(Grid)
SCORES: Array[Vector[Own]] = score("own")
FEASIBLE: Array[ActionSet[Own]] = flag("own")
_TERMS: Array[Grid[Own, Peer]] = score("own peer").to(Grid)
_PAIR: Array[Entry[Own, Peer]] = entry("own peer")
_READING: Word[Literal["level", "difference", "indicator"]] = Word(
    ("level", "difference", "indicator")
)
_TYPICAL = probability(random=fine_reals(0.05, 0.6))
_ABOVE = Object(
    {"s1": PEER_CHANCES, "s2": OWN_CHANCES, "s3": PEER_CHANCES}, Comparisons, "Comparisons"
)
_VOTE: Object[Values] = Object({"feasible": FEASIBLE, "scores": SCORES}, dict)


def _neighbours(action_counts: ActionCounts, seat: int, settings: Settings, draws: Floats) -> Ints:
    seats = Seats(action_counts, np.array([seat]), lambda *_: draws[None])
    groups = link_groups(seats, settings.neighbourhood, settings.neighbours)
    return np.array([peer for links in groups for peer in links.peer], np.int64)


def _neighbour_clause(settings: Settings, **_: object) -> str:
    rules = {"ring": "NBR-1", "random": "NBR-2", "complete": "NBR-4"}
    return "NBR-3" if isinstance(settings.neighbourhood, tuple) else rules[settings.neighbourhood]


def _sample_neighbourhood(sampler: Sampler) -> Values:
    sizes, settings, players = Sizes(), random_settings(sampler), sampler.length("players", 1, 7)
    sizes.fix("players", players)
    place = {name: form.sample(sampler, sizes) for name, form in PLACE.forms.items()}
    if players > 2 and sampler.chance(0.25):
        steps = (sampler.size(2, players - 1), 1)
        lists = tuple(tuple((seat + step) % players for step in steps) for seat in range(players))
        settings = replace(settings, neighbourhood=lists)
    return {**place, "settings": settings, "draws": sampler.draws((players,), 8)}


def _record(
    beliefs: Beliefs, now: Entry[Own, Peer], table: Grid[Own, Peer]
) -> tuple[Counts[Own], Counts[Peer], GainMemory]:
    new = soccer2.recorded(beliefs, now, table, EVERYONE)
    return new.own_counts, new.peer_counts, new.s0


def _update(
    beliefs: Beliefs,
    now: Entry[Own, Peer],
    before: Entry[Own, Peer],
    profiled: Bools,
    explored: Bools,
    settings: Settings,
    gains: Grid[Own, Peer] | None,
    typical: Floats | None,
) -> tuple[Pom[Peer, Own], Pom[Own, Peer], Pom[Peer, Own]]:
    new = copy_of(beliefs)
    own = None if gains is None or typical is None else soccer2.OwnGains(gains, typical)
    soccer2.update_poms(new, now, before, profiled, explored, EVERYONE, settings, own)
    return new.s3, new.s2, new.s1


def _relations(
    gains: Grid[Own, Peer],
    now: Entry[Own, Peer],
    before: Entry[Own, Peer],
    own_weight: float,
    tolerance: Floats,
) -> tuple[Ints, Ints]:
    found = evidence.evidence_of_payoffs(gains, now, before, own_weight, tolerance)
    return np.array(astuple(found.of_peer)), np.array(astuple(found.of_self))


def _shift_changes(inputs: Values, band: float) -> list[Values]:
    """Gains under which the own change and the mirror are a little smaller or larger."""
    if inputs["gains"] is None or ("settings" in inputs and inputs["settings"].evidence == "moves"):
        return []
    gains, now = inputs["gains"].values, inputs["now"]
    rows, columns = np.indices(gains.shape)
    own, mirror = (
        band * ((rows == a) & (columns == b))
        for a, b in ((now.row, now.column), (now.column, now.row))
    )
    signs = product((-1, 1), repeat=2)
    return [inputs | {"gains": Grid(gains + a * own + b * mirror)} for a, b in signs]


def _branch_clause(profiled: Bools, explored: Bools, settings: Settings, **_: object) -> str:
    if profiled and explored:
        return "PROFILED-2" if settings.carry == "full" else "PROFILED-1"
    return "UNPROF-2" if profiled else "UNPROF-1" if explored else "S2-2"


def _equate_s3(inputs: Values, name: str) -> Values:
    """Under the full carry s3 is s1, and a port may rely on that (:clause:`PROFILED-2`)."""
    is_full = inputs["settings"].carry == "full"
    return dict(replace_at(inputs, f"{name}.s3", inputs[name].s1)) if is_full else inputs


def _predict(
    above: Comparisons, own_counts: Counts[Own], peer_counts: Counts[Peer], settings: Settings
) -> Grid[Own, Peer]:
    blank = empty_beliefs((), len(own_counts), len(peer_counts), 2)
    beliefs = replace(blank, own_counts=own_counts, peer_counts=peer_counts)
    prediction = soccer2.predict_peer(beliefs, above, settings)
    return Grid(np.broadcast_to(prediction.values, above.s2.values.shape))


def _pool(own: int, appraisals: list[Values]) -> tuple[ActionSet[Own], Vector[Own]]:
    owner, consulted = np.zeros(len(appraisals), np.int64), np.ones(len(appraisals), np.bool_)
    votes, scores = (
        sum_by_member(np.reshape([x[name] for x in appraisals], (-1, own)), owner, consulted, 1)[0]
        for name in _VOTE.fields
    )
    return votes > 0, scores


RECORD = Operation(
    name="soccer.record",
    summary="Count the pair just played, and take the round's table into s0.",
    clauses=("S2-1", "PROF-1", "GAIN-4"),
    takes=field("beliefs", BELIEFS).add("now", _PAIR).add("table", PAIR_PAYOFFS),
    gives=field("own_counts", OWN_COUNTS).add("peer_counts", PEER_COUNTS).add("s0", GAIN_MODEL),
    reference=_record,
    blame={"s0": "GAIN-4"},
    axes={"ranks": (2, 2)},
)
UPDATE = Operation(
    name="soccer.update",
    summary="The POMs after the branch of Figure 2 that `profiled` and `explored` select. The "
    "evidence comes from `gains` and `typical`, which may be null if it is that of moves.",
    clauses=("S2-2", "UNPROF-1", "UNPROF-2", "PROFILED-1", "PROFILED-2", "EVID-1"),
    takes=field("beliefs", BELIEFS)
    .add("now", _PAIR)
    .add("before", _PAIR)
    .add("profiled", flag)
    .add("explored", flag)
    .add("settings", SETTINGS)
    .add("gains", Omittable(Nullable(GAINS), None, since=2))
    .add("typical", Omittable(Nullable(_TYPICAL), None, since=2)),
    gives=field("s3", PEER_POM).add("s2", OWN_POM).add("s1", PEER_POM),
    reference=_update,
    blame={"": _branch_clause},
    boundaries={"": _shift_changes, **{f"beliefs.s{n}.p": scale_if_tiny for n in (1, 2, 3)}},
    axes={"own": (2, 1024)},
    repair=lambda inputs, _: _equate_s3(inputs, "beliefs"),
)
PREDICT = Operation(
    name="soccer.predict",
    summary="E at `[own][peer]`. In the `paper` dialect all rows are equal.",
    clauses=("PRED-1", "PRED-2", "S2-3"),
    takes=field("above", _ABOVE)
    .add("own_counts", OWN_COUNTS)
    .add("peer_counts", PEER_COUNTS)
    .add("settings", SETTINGS),
    gives=field("prediction", PREDICTION),
    reference=_predict,
    blame={"": lambda settings, **_: "PRED-1" if settings.dialect == "paper" else "PRED-2"},
    boundaries={"above.s1.values": scale_if_tiny},
    repair=lambda inputs, _: _equate_s3(inputs, "above"),
)
TERMS = Operation(
    name="decide.terms",
    summary="The gain terms G under one of the other readings than the relative.",
    clauses=("DEC-1",),
    takes=field("gains", GAINS).add("played", _PAIR).add("reading", _READING),
    gives=field("terms", _TERMS),
    reference=decide.gain_terms,
)
RELATIVE_TERMS = Operation(
    name="decide.relative",
    summary="The gain terms G under the relative reading, given the agent's `typical` gain.",
    clauses=("DEC-1",),
    takes=field("gains", GAINS).add("typical", _TYPICAL).add("typical_gain", SHARE),
    gives=field("terms", _TERMS),
    reference=decide.relative_gains,
    since=2,
)
EXPECT = Operation(
    name="decide.expected",
    summary="The expected gain g of each own action.",
    clauses=("DEC-2",),
    takes=field("prediction", PREDICTION).add("terms", _TERMS),
    gives=field("gain", SCORES),
    reference=decide.expected_gain,
)
SLACK = Operation(
    name="decide.slack",
    summary="The slack of each own action.",
    clauses=("DEC-3",),
    takes=field("values", VALUES)
    .add("gain", SCORES)
    .add("compromise", score(low=0, random=reals(0, 2)).to(float)),
    gives=field("slack", SCORES),
    reference=decide.slack,
)
FEASIBLE_PAPER = Operation(
    name="decide.feasible_paper",
    summary="The socially feasible actions by the paper.",
    clauses=("DEC-3", "DEC-4"),
    takes=field("values", VALUES).add("slack", SCORES),
    gives=field("feasible", FEASIBLE),
    reference=lambda values, slack: decide.feasible_paper(slack, values),
    blame={"": lambda slack, **_: "DEC-3" if slack.max() >= -TIE else "DEC-4"},
    boundaries={"slack": scale, "values": shift_ties},
    dialect="paper",
)
FEASIBLE_SLIDES = Operation(
    name="decide.feasible_slides",
    summary="The socially feasible actions by the slides.",
    clauses=("DEC-5",),
    takes=field("slack", SCORES),
    gives=field("feasible", FEASIBLE),
    reference=decide.feasible_slides,
    boundaries={"slack": scale},
    dialect="slides",
)
SCORE = Operation(
    name="decide.scores",
    summary="The score of each own action, from the comparisons of s1.",
    clauses=("DEC-6",),
    takes=field("s1_above", PEER_CHANCES),
    gives=field("scores", SCORES),
    reference=decide.desirability,
)
POOL = Operation(
    name="soccer.pool",
    summary="The proposal from the appraisals of the consulted neighbours.",
    clauses=("SN-2",),
    takes=field("own", length_of("own")).add("appraisals", ListOf(_VOTE, "links")),
    gives=field("feasible", FEASIBLE).add("scores", SCORES),
    reference=_pool,
)

OPERATIONS = (
    Operation(
        name="soccer.neighbours",
        summary="A seat's neighbours in the order of a saved state, given a draw for each seat.",
        clauses=("NBR-4", "NBR-1", "NBR-2", "NBR-3"),
        takes=PLACE.add("settings", SETTINGS).add("draws", draw("players")),
        gives=field("peers", integer("links")),
        reference=_neighbours,
        blame={"": _neighbour_clause},
        generate=_sample_neighbourhood,
    ),
    RECORD,
    Operation(
        name="evidence.payoffs",
        summary="The two relations, each as `[higher, lower]`. `tolerance` is the bar b without ε.",
        clauses=("EVID-2",),
        takes=field("gains", GAINS)
        .add("now", _PAIR)
        .add("before", _PAIR)
        .add("own_weight", SHARE)
        .add("tolerance", probability(random=fine_reals(0, 0.3))),
        gives=field("of_peer", integer("2 2")).add("of_agent", integer("2 2")),
        reference=_relations,
        boundaries={"": _shift_changes},
        since=2,
    ),
    UPDATE,
    PREDICT,
    TERMS,
    RELATIVE_TERMS,
    EXPECT,
    SLACK,
    FEASIBLE_PAPER,
    FEASIBLE_SLIDES,
    SCORE,
    Operation(
        name="decide.choose",
        summary="SOCDECIDENEXT's choice among the feasible actions.",
        clauses=("DEC-7",),
        takes=field("feasible", FEASIBLE)
        .add("scores", SCORES)
        .add("values", VALUES)
        .add("draw", CHOOSING_DRAW),
        gives=field("action", integer),
        reference=decide.soc_decide_next,
        boundaries={"scores": shift_ties, "values": shift_ties, "draw": scale_share},
        exact_on_grid=True,
    ),
    POOL,
)
