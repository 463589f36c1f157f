import json
from itertools import permutations

import numpy as np
import pytest

from layla_ref.analysis import findings as analysis
from layla_ref.analysis.findings import analyse
from layla_ref.analysis.result import SETS, as_json
from layla_ref.analysis.sets import portable_count
from layla_ref.errors import InputError
from layla_ref.games.classic import prisoners_dilemma, public_goods
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import FunctionGame, TableGame, payoff_table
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
