"""Operations of SOCCER: updates, predictions and decisions."""

from dataclasses import replace
from typing import get_args

import numpy as np

from layla_ref.arrays import Bools, Entry, Floats, Grid, Ints, Own, Peer
from layla_ref.batch.links import sum_by_member
from layla_ref.batch.team import Seats
from layla_ref.choice import TIE
from layla_ref.oracle.boundaries import faint, scaled, scaled_share, tied
from layla_ref.oracle.dice import Dice
from layla_ref.oracle.forms import Sizes, part
from layla_ref.oracle.operation import Operation, Values
from layla_ref.oracle.operations.models import BELIEFS, GAINS, TABLE
from layla_ref.oracle.operations.strategy import VALUES
from layla_ref.oracle.records import Each, Record, Word
from layla_ref.oracle.vocabulary import (
    CHOOSING_DRAW,
    PLACE,
    SETTINGS,
    Counts,
    copied,
    distribution,
    draw,
    entry,
    flag,
    grid,
    integer,
    length_of,
    score,
    small_settings,
)
from layla_ref.settings import GainReading, Settings
from layla_ref.social import decide, soccer2
from layla_ref.social.beliefs import Beliefs, empty_beliefs
from layla_ref.social.neighbourhood import link_groups
from layla_ref.social.prediction import Comparisons

ABOVE = Record(
    {"s1": grid("peer own"), "s2": grid("own peer"), "s3": grid("peer own")},
    Comparisons,
    "Comparisons",
)
PREDICTION = distribution("own peer", wrap=Grid)
SCORES, FEASIBLE = score("own"), flag("own")
_PAIR = entry("own peer")
_POMS = ("s1", "s2", "s3")
_COUNTS = {name: BELIEFS.fields[name] for name in ("own_counts", "peer_counts")}


def _neighbours(action_counts: Counts, seat: int, settings: Settings, draws: Floats) -> list[int]:
    seats = Seats(action_counts, np.array([seat]), lambda *_: draws[None])
    groups = link_groups(seats, settings.neighbourhood, settings.neighbours)
    return [peer for links in groups for peer in links.peer.tolist()]


def _neighbour_clause(settings: Settings, **_: object) -> str:
    rules = {"ring": "NBR-1", "random": "NBR-2", "complete": "NBR-4"}
    return "NBR-3" if isinstance(settings.neighbourhood, tuple) else rules[settings.neighbourhood]


def _a_neighbourhood(dice: Dice) -> Values:
    sizes, settings, players = Sizes(), small_settings(dice), dice.size(1, 7)
    sizes.fix("players", players)
    place = {name: form.sample(dice, sizes) for name, form in PLACE.items()}
    if players > 2 and not dice.chance(0.75):
        steps = (dice.size(2, players - 1), 1)
        lists = tuple(tuple((seat + step) % players for step in steps) for seat in range(players))
        settings = replace(settings, neighbourhood=lists)
    return {**place, "settings": settings, "draws": dice.draws((players,), 8)}


def _record(beliefs: Beliefs, now: Entry[Own, Peer], table: Grid[Own, Peer]) -> tuple[object, ...]:
    new = soccer2.recorded(beliefs, now, table, np.array(True))
    return new.own_counts, new.peer_counts, new.s0


def _update(
    beliefs: Beliefs,
    now: Entry[Own, Peer],
    before: Entry[Own, Peer],
    profiled: Bools,
    explored: Bools,
    settings: Settings,
) -> tuple[object, ...]:
    new = copied(beliefs)
    soccer2.update_poms(new, now, before, profiled, explored, np.array(True), settings)
    return new.s3, new.s2, new.s1


def _branch(profiled: Bools, explored: Bools, settings: Settings, **_: object) -> str:
    if profiled and explored:
        return "PROFILED-2" if settings.carry == "full" else "PROFILED-1"
    return "UNPROF-2" if profiled else "UNPROF-1" if explored else "S2-2"


def _predict(above: Comparisons, settings: Settings, own_counts: Ints, peer_counts: Ints) -> Floats:
    blank = empty_beliefs((), len(own_counts), len(peer_counts), 2)
    beliefs = replace(blank, own_counts=own_counts, peer_counts=peer_counts)
    prediction = soccer2.predict_peer(beliefs, above, settings)
    return np.broadcast_to(prediction.values, above.s2.values.shape)


def _pool(own: int, appraisals: list[object]) -> tuple[Bools, Floats]:
    owner, consulted = np.zeros(len(appraisals), np.int64), np.ones(len(appraisals), np.bool_)
    votes, scores = (
        np.array([part(each, name) for each in appraisals]).reshape(-1, own)
        for name in ("feasible", "scores")
    )
    return sum_by_member(votes, owner, consulted, 1)[0] > 0, sum_by_member(
        scores, owner, consulted, 1
    )[0]


NEIGHBOURS = Operation(
    name="soccer.neighbours",
    summary="A seat's neighbours in the order of a saved state, given a draw for each seat.",
    clauses=("NBR-4", "NBR-1", "NBR-2", "NBR-3"),
    takes={**PLACE, "settings": SETTINGS, "draws": draw("players")},
    gives={"peers": integer("links")},
    reference=_neighbours,
    blame={"": _neighbour_clause},
    generate=_a_neighbourhood,
)
RECORD = Operation(
    name="soccer.record",
    summary="Count the pair just played, and take the round's table into s0.",
    clauses=("S2-1", "PROF-1", "GAIN-4"),
    takes={"beliefs": BELIEFS, "now": _PAIR, "table": TABLE},
    gives={**_COUNTS, "s0": BELIEFS.fields["s0"]},
    reference=_record,
    blame={"s0": "GAIN-4"},
)
UPDATE = Operation(
    name="soccer.update",
    summary="The POMs after the branch of Figure 2 that `profiled` and `explored` select.",
    clauses=("S2-2", "UNPROF-1", "UNPROF-2", "PROFILED-1", "PROFILED-2"),
    takes={
        "beliefs": BELIEFS,
        "now": _PAIR,
        "before": _PAIR,
        "profiled": flag(),
        "explored": flag(),
        "settings": SETTINGS,
    },
    gives={name: BELIEFS.fields[name] for name in reversed(_POMS)},
    reference=_update,
    blame={"": _branch},
    boundaries={f"beliefs.{name}.p": faint for name in _POMS},
    at_least={"own": 2},
)
PREDICT = Operation(
    name="soccer.predict",
    summary="E at `[own][peer]`. In the `paper` dialect all rows are equal.",
    clauses=("PRED-1", "PRED-2", "S2-3"),
    takes={"above": ABOVE, **_COUNTS, "settings": SETTINGS},
    gives={"prediction": PREDICTION},
    reference=_predict,
    blame={"": lambda settings, **_: "PRED-1" if settings.dialect == "paper" else "PRED-2"},
    boundaries={"above.s1.values": faint},
)
TERMS = Operation(
    name="decide.terms",
    summary="The gain terms G under a reading.",
    clauses=("DEC-1",),
    takes={"gains": GAINS, "played": _PAIR, "reading": Word(get_args(GainReading))},
    gives={"terms": score("own peer", wrap=Grid)},
    reference=decide.gain_terms,
)
EXPECT = Operation(
    name="decide.expected",
    summary="The expected gain g of each own action.",
    clauses=("DEC-2",),
    takes={"prediction": PREDICTION, "terms": TERMS.gives["terms"]},
    gives={"gain": SCORES},
    reference=decide.expected_gain,
)
SLACK = Operation(
    name="decide.slack",
    summary="The slack of each own action.",
    clauses=("DEC-3",),
    takes={
        "values": VALUES,
        "gain": SCORES,
        "compromise": score(low=0, wrap=float, sampler=lambda dice, *_: dice.reals(0, 2)),
    },
    gives={"slack": SCORES},
    reference=decide.slack,
)
FEASIBLE_IN = {
    "paper": Operation(
        name="decide.feasible_paper",
        summary="The socially feasible actions by the paper.",
        clauses=("DEC-3", "DEC-4"),
        takes={"values": VALUES, "slack": SCORES},
        gives={"feasible": FEASIBLE},
        reference=lambda values, slack: decide.feasible_paper(slack, values),
        blame={"": lambda slack, **_: "DEC-3" if slack.max() >= -TIE else "DEC-4"},
        boundaries={"slack": scaled, "values": tied},
        dialect="paper",
    ),
    "slides": Operation(
        name="decide.feasible_slides",
        summary="The socially feasible actions by the slides.",
        clauses=("DEC-5",),
        takes={"slack": SCORES},
        gives={"feasible": FEASIBLE},
        reference=lambda slack: decide.feasible_slides(slack),
        boundaries={"slack": scaled},
        dialect="slides",
    ),
}
SCORE = Operation(
    name="decide.scores",
    summary="The score of each own action, from the comparisons of s1.",
    clauses=("DEC-6",),
    takes={"s1_above": ABOVE.fields["s1"]},
    gives={"scores": SCORES},
    reference=decide.desirability,
)
POOL = Operation(
    name="soccer.pool",
    summary="The proposal from the appraisals of the consulted neighbours.",
    clauses=("SN-2",),
    takes={
        "own": length_of("own", 1, 1024),
        "appraisals": Each(Record({"feasible": FEASIBLE, "scores": SCORES})),
    },
    gives={"feasible": FEASIBLE, "scores": SCORES},
    reference=_pool,
)

OPERATIONS = (
    NEIGHBOURS,
    RECORD,
    UPDATE,
    PREDICT,
    TERMS,
    EXPECT,
    SLACK,
    *FEASIBLE_IN.values(),
    SCORE,
    Operation(
        name="decide.choose",
        summary="SOCDECIDENEXT's choice among the feasible actions.",
        clauses=("DEC-7",),
        takes={"feasible": FEASIBLE, "scores": SCORES, "values": VALUES, "draw": CHOOSING_DRAW},
        gives={"action": integer()},
        reference=decide.soc_decide_next,
        boundaries={"scores": tied, "values": tied, "draw": scaled_share},
        exact_on_grid=True,
    ),
    POOL,
)
