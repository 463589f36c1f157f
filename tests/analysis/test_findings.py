import json
from itertools import permutations

import numpy as np
import pytest

from layla_ref.analysis import findings as analysis
from layla_ref.analysis.findings import analyse
from layla_ref.analysis.result import SETS, as_json
from layla_ref.analysis.sets import portable_count
from layla_ref.errors import InputError
from layla_ref.games.classic import bertrand, cournot, prisoners_dilemma, public_goods
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import (
    FunctionGame,
    LabelledGame,
    TableGame,
    labelled_table,
    payoff_table,
)
from layla_ref.social.gains import exact_gains


def report(game, **options):
    return json.loads(json.dumps(as_json(analyse(game, **options)), allow_nan=False))


def test_the_prisoners_dilemma():
    assert report(prisoners_dilemma(), optimism=0.5) == {
        "version": 1,
        "actions": [2, 2],
        "title": "Prisoner's Dilemma",
        "player_names": ["0", "1"],
        "action_labels": [["cooperate", "defect"]] * 2,
        "pure_equilibria": [[1, 1]],
        "strict_equilibria": [[1, 1]],
        "pareto_optimal": [[0, 0], [0, 1], [1, 0]],
        "improvements": [[0, 0]],
        "opt": [[0, 0]],
        "equilibrium_payoffs": [[1, 1]],
        "dominant_actions": [1, 1],
        "strictly_dominant_actions": [1, 1],
        "counts": dict(zip(SETS, [1, 1, 3, 1, 1], strict=True)),
        "loads": {},
        "cut_short": [],
        "not_computed": {},
        "lines": {"greedy": 1, "random": 2.25, "fair": None, "optimum": 3, "equilibrium": 1},
        "optimism": 0.5,
        "gains": [{"player": i, "peer": 1 - i, "gain": [[1, 0], [1, 0]]} for i in (0, 1)],
    }


def test_each_pair_has_its_own_actions_on_the_rows():
    table = np.random.default_rng(0).random((2, 3, 4, 3))
    gains = analyse(TableGame(table), optimism=0.3).gains
    assert len(gains) == 6
    for i, j, third in permutations(range(3)):
        expected = exact_gains(table[..., i].transpose(i, j, third), 0.3).values
        assert np.array_equal(gains[i, j], expected)


@pytest.mark.parametrize("cost", [1, 4, 5, 9, (40, 0)])
def test_a_load_game_has_the_analysis_of_its_table(cost):
    game = LoadGame(3, 2, value=36, cost=cost)
    structural, tabular = report(game), report(TableGame(payoff_table(game)))
    for key in [*SETS, "dominant_actions", "strictly_dominant_actions", "equilibrium_payoffs"]:
        assert structural[key] == tabular[key]
    assert structural["gains"] == tabular["gains"][:1]


def test_a_huge_load_game_is_counted_and_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr(analysis, "MAX_FORMULA_LISTED", 3)
    found = report(LoadGame(100, 11, value=2500, cost=1))
    assert found["loads"]["pure_equilibria"] == [[49, 50]] * 11
    assert found["counts"]["pure_equilibria"].endswith("e+322")
    assert (len(found["pure_equilibria"]), found["strict_equilibria"]) == (3, [])
    assert found["cut_short"] == ["pure_equilibria"]
    assert list(found["not_computed"]) == ["pareto_optimal", "improvements", "opt", "gains"]
    assert all(found[name] is None for name in found["not_computed"])


def test_a_large_table_keeps_its_equilibria(monkeypatch):
    monkeypatch.setattr(analysis, "MAX_PAYOFFS", 7)
    found = report(FunctionGame((2, 2), lambda joint: (0, 0)))
    assert (found["counts"]["pure_equilibria"], found["cut_short"]) == (4, ["pure_equilibria"])
    assert found["pure_equilibria"] == [[0, 0], [0, 1], [1, 0]]
    assert set(found["not_computed"].values()) == {"the table has over 7 payoffs"}


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (TableGame(np.zeros((1,) * 31 + (31,))), "over 12 players"),
        (TableGame(np.zeros((1,) * 11 + (8193, 12))), "sets of players"),
    ],
)
def test_opt_has_its_own_limits(game, cause):
    assert cause in analyse(game).opt.reason


@pytest.mark.parametrize("game", [LoadGame(1, 2), public_goods(1)])
def test_a_lone_player_has_no_gain_model(game):
    found = report(game)
    assert found["gains"] == []
    assert found["pure_equilibria"] == found["pareto_optimal"] == found["opt"]


def test_counts_are_numbers_while_every_reader_can_hold_them():
    assert [portable_count(2**53), portable_count(3 * 10**5000)] == [2**53, "3.00000e+5000"]


def test_optimism_is_checked():
    with pytest.raises(InputError, match="optimism"):
        analyse(prisoners_dilemma(), optimism=float("nan"))


def profit(joint):
    """Quantities in tenths, with a price of 1 minus their sum."""
    first, second = (quantity * 0.1 for quantity in joint)
    return [first * (1 - first - second), second * (1 - first - second)]


@pytest.mark.parametrize("form", [lambda game: game, lambda game: TableGame(payoff_table(game))])
def test_rounding_in_computed_payoffs_breaks_no_tie(form):
    found = report(form(FunctionGame([8, 8], profit)))
    exact = report(FunctionGame([8, 8], lambda joint: [q * (10 - sum(joint)) for q in joint]))
    assert (found["pure_equilibria"], found["strict_equilibria"]) == ([[3, 3], [3, 4], [4, 3]], [])
    assert [found[name] for name in SETS] == [exact[name] for name in SETS]


@pytest.mark.parametrize("unit", [1, 1 / 3, 1e-3])
def test_a_dilemma_far_from_zero_stays_a_dilemma(unit):
    table = prisoners_dilemma().table
    found = report(FunctionGame([2, 2], lambda joint: table[joint] * unit + 1e9))
    assert (found["strict_equilibria"], found["opt"]) == ([[1, 1]], [[0, 0]])


def test_a_random_function_is_not_analysed():
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match=r"\[noise\]"):
        analyse(FunctionGame([2, 2], lambda joint: rng.random(2)))


@pytest.mark.parametrize("game", [public_goods(3, 2, 3), cournot(3, 4), bertrand(3, 4)])
def test_a_game_with_a_formula_has_the_analysis_of_its_table(game):
    structural, tabular = report(game), report(labelled_table(game))
    for key in [*SETS, "dominant_actions", "equilibrium_payoffs", "action_labels"]:
        assert structural[key] == tabular[key]


def test_a_large_game_with_a_formula_is_solved_and_says_what_it_leaves_out():
    found = analyse(bertrand(1000))
    assert found.strict_equilibria.listed.tolist() == [[1] * 1000]
    with pytest.raises(InputError, match="not computed, as the table has over"):
        _ = found.pareto_optimal.listed


def test_large_payoffs_can_be_told_apart():
    text = str(analyse(TableGame(prisoners_dilemma().table + 1e6)))
    assert "(0, 1)  pays 1000000, 1000005" in text


def test_a_notebook_gets_tables_in_which_names_stay_text():
    page = analyse(LabelledGame([[1], [2]], "<script>", action_labels=[["a", "<i>"]]))._repr_html_()
    assert "(&lt;i&gt;)</td>" in page
    assert "<script>" not in page
