"""The real claims, held against scripted societies whose payoffs are known."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.running.runner import run
from layla_ref.fixed import Constant
from layla_ref.games.classic import chicken
from layla_ref.games.load import LoadGame
from layla_ref.reproduction import figure_1, load_facts, measures
from layla_ref.reproduction.claims import PAPER, SLIDES
from layla_ref.reproduction.verdicts import judge

GAME = LoadGame(5, 4)
FAIR, GREEDY, ONE_GREEDY = (1, 2, 4, 8, 1), (15,) * 5, (1, 2, 4, 8, 15)


@cache
def society(actions, game=GAME):
    return run(Experiment(game, [Constant(action) for action in actions], rounds=6, seeds=30))


class Scripted:
    """Evidence in which all points play one joint action, except those whose name has a key."""

    def __init__(self, usual, exceptions=None, game=GAME):
        self.usual, self.exceptions, self.game = usual, exceptions or {}, game

    def results(self, study, name):
        special = [actions for key, actions in self.exceptions.items() if key in name]
        return society(special[0] if special else self.usual, self.game)


def the(words):
    (found,) = (each for each in (*PAPER, *SLIDES) if words in each.text)
    return found


@pytest.mark.parametrize(
    ("words", "evidence", "expected"),
    [
        ("Beneficial coordination", Scripted(FAIR), "holds"),
        ("Beneficial coordination", Scripted(GREEDY), "does not hold"),
        ("approaches that of the fair line", Scripted(ONE_GREEDY), "does not hold"),
        ("through that model", Scripted(FAIR, {"noise": GREEDY}), "holds"),
        ("through that model", Scripted(FAIR), "does not hold"),
        ("Pareto-optimal", Scripted(GREEDY), "holds"),
        ("far from optimal", Scripted(FAIR), "does not hold"),
        ("far from optimal", Scripted(GREEDY), "holds"),
        ("reciprocal", Scripted(FAIR, {": greedy": GREEDY, "deceiver": GREEDY}), "holds"),
        ("reciprocal", Scripted(ONE_GREEDY, {"default": FAIR}), "does not hold"),
        (
            "behave cooperatively",
            Scripted(GREEDY, {"2x2": FAIR}),
            "holds only if the game is 2x2",
        ),
    ],
)
def test_a_verdict_follows_the_payoffs(words, evidence, expected):
    assert str(judge(the(words), evidence)) == expected


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        (measures.score, (4 * 24 + 96 - 5 * 12) / 5 / 57),
        (measures.whole_score, (4 * 24 + 96 - 5 * 12) / 5 / 57),
        (measures.poorest, 12 / 57),
        (measures.conformers, 12 / 57),
        (measures.deviant, 84 / 57),
        (measures.below_greedy, 0),
    ],
)
def test_readings_where_four_agents_earn_24_and_a_greedy_one_96(reading, expected):
    assert reading(society(ONE_GREEDY)) == pytest.approx(np.full(30, expected))


def test_the_rise_compares_the_right_windows():
    fair = society(FAIR)
    scores = np.array([9, 9, 0, 0.2, 0.5, 0.9])
    record = replace(fair.record, payoff=np.broadcast_to(12 + 57 * scores[:, None], (30, 6, 5)))
    assert measures.rise(replace(fair, record=record)) == pytest.approx(np.full(30, 0.6))


def test_the_error_at_the_end_of_exploration_is_read_in_each_agents_own_round():
    fair = society(FAIR)
    errors = np.broadcast_to(np.arange(1.0, 7)[:, None], (30, 6, 5))
    exploring = np.broadcast_to([1, 2, 2, 4, 6], (30, 5))
    record = replace(fair.record, utility_error=errors, exploring=exploring)
    assert measures.explored_error(replace(fair, record=record)) == pytest.approx(np.full(30, 3))


def test_a_difference_pairs_the_seeds_that_both_sides_have():
    difference = measures.less(lambda _: np.array([5.0, 7, 9]), lambda _: np.array([1.0, 2]))
    assert difference(None).tolist() == [4, 5]


def test_fair_play_is_dominated_where_an_access_costs_more_than_it_earns():
    # Both lose by their one resource, so it is better if either abstains, or both.
    assert load_facts.count_dominating(LoadGame(2, 2, cost=200)) == 5


def test_exact_figures_of_the_papers_game():
    assert load_facts.midway(GAME) == pytest.approx(((96 + 3) / 2 - 12) / 57)
    assert load_facts.poorest_when_fair(GAME) == pytest.approx((24 - 12) / 57)
    assert [load_facts.share_dominated(factor) for factor in (3.9, 4.1)] == [1, 0]


def test_figure_1_has_the_errors_that_the_specification_states():
    errors = [figure_1.largest_error(panel) for panel in "abc"]
    assert errors == pytest.approx([0.014, 0.019, 0.042], abs=5e-4)
    assert figure_1.printed_rise() == pytest.approx((0.628 - 0.375) / 2, abs=5e-4)


@pytest.mark.parametrize(("actions", "expected"), [((0, 0), "holds"), ((0, 1), "does not hold")])
def test_an_equilibrium_of_chicken_beats_random_play_but_is_no_cooperation(actions, expected):
    evidence = Scripted(actions, game=chicken())
    assert str(judge(the("lets all gain"), evidence)) == expected
