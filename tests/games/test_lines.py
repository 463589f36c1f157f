import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.games.classic import chicken, prisoners_dilemma, stag_hunt
from layla_ref.games.lines import (
    ReferenceLines,
    cooperation_score,
    distinct_lines,
    greedy_actions,
    greedy_line,
    greedy_payoffs,
    reference_lines,
    score_range,
    table_lines,
)
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import FunctionGame, TableGame
from tests.games.tables import tables
from tests.support import EPSILON


@pytest.mark.clause("LINES-1")
def test_a_greedy_action_is_the_only_best_reply_to_everything():
    table = np.zeros((2, 5, 4, 3))
    table[:, 2, 1:, 1] = 1  # weakly dominant for seat 1, while seat 0 is indifferent
    table[0, :, 0, 2] = table[1, :, 3, 2] = 1  # seat 2's best reply depends on seat 0
    assert greedy_actions(TableGame(table)) == (None, 2, None)
    assert greedy_line(TableGame(table)) is None
    assert greedy_actions(LoadGame(2, 3)) == (7, 7)


@pytest.mark.clause("LINES-5")
def test_a_table_has_no_fair_line():
    assert reference_lines(prisoners_dilemma()) == ReferenceLines(1, 2.25, None, 3, 1)
    assert reference_lines(chicken()) == ReferenceLines(None, 2, None, 3, 2.5)
    assert reference_lines(TableGame([[[0, 8], [1, 1]]])) == ReferenceLines(4, 2.5, None, 4, 4)


@pytest.mark.clause("LINES-1", "LINES-5")
def test_a_small_function_is_tabulated_and_a_large_one_sampled():
    small, large = FunctionGame([2, 2], list), FunctionGame([2] * 17, list)
    assert reference_lines(small) == ReferenceLines(1, 0.5, None, 1, 1)
    assert reference_lines(large) == ReferenceLines(random=pytest.approx(0.5, abs=0.01))
    assert (greedy_actions(small), greedy_actions(large)) == ((1, 1), (None,) * 17)


@pytest.mark.clause("LINES-6", "LINES-7")
@pytest.mark.parametrize(
    ("game", "ends"),
    [
        (prisoners_dilemma(), (1, 3)),
        (TableGame(prisoners_dilemma().table + 1e12), (1e12 + 1, 1e12 + 3)),
        (stag_hunt(), (2, 4)),
        (chicken(), (2.5, 3)),
        (LoadGame(5, 4), (12, 69)),
        (TableGame([[(1, -1), (-1, 1)], [(-1, 1), (1, -1)]]), None),
        (FunctionGame([2, 1, 1], lambda a: [0.1 + a[0] / 2, 0.2, -0.3 - a[0] / 2]), None),
    ],
)
def test_a_score_needs_an_equilibrium_below_the_best_mean(game, ends):
    assert score_range(reference_lines(game)) == ends


@pytest.mark.clause("LINES-6", "LINES-7")
@given(tables(), st.integers(1, 9), st.integers(-99, 99))
def test_a_table_s_score_does_not_depend_on_the_unit_or_the_zero(table, unit, shift):
    ranks = np.unique(table, return_inverse=True)[1].astype(float)
    plain = cooperation_score(2.0, table_lines(ranks))
    moved = cooperation_score(2.0 * unit + shift, table_lines(ranks * unit + shift))
    assert moved == pytest.approx(plain, abs=1e-9)


@pytest.mark.clause("LINES-7")
def test_without_cooperation_a_seat_gets_its_greedy_payoff_or_its_worst_in_equilibrium():
    assert greedy_payoffs(LoadGame(50, 5)) == pytest.approx([0.15] * 50)
    assert greedy_payoffs(chicken()).tolist() == [1, 1]
    assert greedy_payoffs(TableGame([[(1, -1), (-1, 1)], [(-1, 1), (1, -1)]])) is None


@pytest.mark.clause("LINES-7")
def test_the_equilibrium_line_is_shown_only_where_it_is_not_the_greedy_line():
    assert list(distinct_lines(reference_lines(LoadGame(10, 5))))[-1] == "optimum"
    assert distinct_lines(reference_lines(stag_hunt())) == {
        "random": 2.25,
        "optimum": 4,
        "equilibrium": 2,
    }


@pytest.mark.clause("LINES-6")
def test_the_score_is_zero_at_greedy_and_one_at_fair():
    lines = ReferenceLines(greedy=12, fair=69)
    assert [cooperation_score(mean, lines) for mean in (12, 40.5, 69, -45)] == [0, 0.5, 1, -1]


@pytest.mark.clause("LINES-6")
@pytest.mark.parametrize(
    ("greedy", "fair"), [(None, 1), (1, None), (0, 0), (2, 1), (-100, -100 + 50 * EPSILON)]
)
def test_there_is_no_score_without_room_between_the_lines(greedy, fair):
    assert cooperation_score(1, ReferenceLines(greedy=greedy, fair=fair)) is None


@pytest.mark.clause("LINES-6")
def test_the_score_runs_to_the_optimum_with_one_resource_and_flatters_with_two():
    lines = reference_lines(LoadGame(7, 1))
    assert score_range(lines) == pytest.approx((lines.greedy, lines.optimum))
    lines = reference_lines(LoadGame(4, 2))
    assert cooperation_score(lines.random, lines) > 1
