"""The real claims and targets, held against scripted societies whose payoffs are known."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.running.runner import run
from layla_ref.fixed import Constant
from layla_ref.games.classic import chicken
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import TableGame
from layla_ref.reproduction import figure_1, load_facts, measures
from layla_ref.reproduction.claims import PAPER, SLIDES
from layla_ref.reproduction.evidence import Point
from layla_ref.reproduction.targets import TARGETS
from layla_ref.reproduction.verdicts import held_to_target, judged

GAME = LoadGame(5, 4)
FAIR, GREEDY, ONE_GREEDY = (1, 2, 4, 8, 1), (15,) * 5, (1, 2, 4, 8, 15)


@cache
def society(actions, game=GAME):
    return run(Experiment(game, [Constant(action) for action in actions], rounds=6, seeds=30))


class Scripted:
    """Evidence in which all points play one joint action, except those whose name has a key."""

    def __init__(self, usual, exceptions=None, game=GAME):
        self.usual, self.exceptions, self.game = usual, exceptions or {}, game
        self.points = defaultdict(lambda: Point("study", "name", Experiment(game), None))

    def results(self, study, name):
        special = [actions for key, actions in self.exceptions.items() if key in name]
        return society(special[0] if special else self.usual, self.game)


def the(words, statements=(*PAPER, *SLIDES)):
    (found,) = (each for each in statements if words in each.text)
    return found


@pytest.mark.parametrize(
    ("words", "evidence", "expected"),
    [
        ("Beneficial coordination", Scripted(FAIR), "holds"),
        ("Beneficial coordination", Scripted(GREEDY), "does not hold"),
        (
            "approaches that of the fair line",
            Scripted(GREEDY, {"truth": FAIR}),
            "holds only if agents are given the true s1 and utility",
        ),
        ("peers' preferences", Scripted(FAIR, {"noise": GREEDY}), "holds"),
        ("peers' preferences", Scripted(FAIR), "does not hold"),
        ("far from optimal", Scripted(FAIR), "does not hold"),
        ("far from optimal", Scripted(GREEDY), "holds"),
        ("reciprocal", Scripted(FAIR, {"one greedy": GREEDY}), "holds"),
        ("reciprocal", Scripted(FAIR, {"one greedy": ONE_GREEDY}), "does not hold"),
        (
            "behave cooperatively",
            Scripted(GREEDY, {"2x2": FAIR}),
            "holds only if the game is 2x2",
        ),
    ],
)
def test_a_verdict_follows_the_payoffs(words, evidence, expected):
    assert str(judged(the(words), evidence)) == expected


@pytest.mark.parametrize(
    ("words", "evidence", "expected"),
    [
        ("at least 0.9", Scripted(FAIR), "met"),
        ("at least 0.9", Scripted(FAIR, {"50x5": GREEDY}), "missed"),
        ("less than in greedy play", Scripted(GREEDY), "met"),
        ("less than in greedy play", Scripted((0, 15, 15, 15, 15)), "missed"),
        ("95% of the greedy", Scripted(GREEDY), "met"),
        ("95% of the greedy", Scripted((7, 15, 15, 15, 15)), "missed"),
        ("always greedy", Scripted(FAIR, {"one greedy": GREEDY}), "met"),
        ("always greedy", Scripted(FAIR, {"one greedy": ONE_GREEDY}), "missed"),
        ("evens out", Scripted(FAIR), "missed"),
    ],
)
def test_a_target_follows_the_payoffs(words, evidence, expected):
    assert held_to_target(the(words, TARGETS), evidence).word == expected


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        (measures.score, (4 * 24 + 96 - 5 * 12) / 5 / 57),
        (measures.worst_off, 12 / 57),
        (measures.last_kind, 84 / 57),
        (measures.gap, 72 / 57),
        (measures.below_greedy, 0),
    ],
)
def test_readings_where_four_agents_earn_24_and_a_greedy_one_96(reading, expected):
    assert reading(society(ONE_GREEDY)) == pytest.approx(np.full(30, expected))


def test_rise_and_drift_compare_the_right_windows():
    fair = society(FAIR)
    scores = np.array([9, 9, 0, 0.2, 0.5, 0.9])
    record = replace(fair.record, payoff=np.broadcast_to(12 + 57 * scores[:, None], (30, 6, 5)))
    assert measures.rise(replace(fair, record=record)) == pytest.approx(np.full(30, 0.6))
    assert measures.drift(replace(fair, record=record)) == pytest.approx(np.full(30, 0.4))


@pytest.mark.parametrize(("actions", "share"), [((0, 0), 1), ((0, 1), 0), ((1, 1), -5)])
def test_advance_runs_from_the_worst_equilibrium_to_the_best_mean(actions, share):
    evidence = Scripted(actions, game=chicken())
    assert measures.advance("study", "name")(evidence) == pytest.approx(np.full(30, share))


def test_a_constant_loser_of_matching_pennies_is_half_its_range_short():
    pennies = TableGame([[(1, -1), (-1, 1)], [(-1, 1), (1, -1)]])
    short = measures.shortfall("study", "name")(Scripted((0, 0), game=pennies))
    assert short == pytest.approx(np.full(30, 0.5))


def test_exact_figures_of_the_papers_game():
    assert load_facts.midway(GAME) == pytest.approx(((96 + 3) / 2 - 12) / 57)
    assert load_facts.poorest_when_fair(GAME) == pytest.approx((24 - 12) / 57)
    assert load_facts.room_above_fair(GAME) == pytest.approx((79.2 - 69) / 57)
    assert [load_facts.share_dominated(factor) for factor in (3.9, 4.1)] == [1, 0]


def test_figure_1_has_the_errors_that_the_specification_states():
    errors = [figure_1.largest_error(panel) for panel in "abc"]
    assert errors == pytest.approx([0.014, 0.019, 0.042], abs=5e-4)
    assert figure_1.printed_rise() == pytest.approx((0.628 - 0.375) / 2, abs=5e-4)


@pytest.mark.parametrize(("actions", "expected"), [((0, 0), "holds"), ((0, 1), "does not hold")])
def test_an_equilibrium_of_chicken_beats_random_play_but_is_no_cooperation(actions, expected):
    evidence = Scripted(actions, game=chicken())
    assert str(judged(the("lets all gain"), evidence)) == expected
