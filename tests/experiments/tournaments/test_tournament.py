"""Tournaments of fixed strategies, whose payoffs can be worked out by hand."""

import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import layla_ref as layla
from layla_ref.cli.main import app
from tests.experiments.support import HASTY, written

DOVE, HAWK = layla.Constant(0), layla.Constant(1)
DILEMMA = layla.Tournament(
    layla.prisoners_dilemma(),
    {"dove": DOVE, "hawk": HAWK, "mirror": "tit-for-tat"},
    rounds=3,
    seeds=2,
)
FILE = """rounds = 3
seeds = 2
game = { kind = "prisoners_dilemma" }
agents = [
  { kind = "constant", action = 0, name = "dove" }, { kind = "greedy" }, { kind = "tit-for-tat" },
]
"""


def test_the_matrix_and_a_ranking_that_the_last_third_reverses():
    results = layla.run_tournament(DILEMMA)
    np.testing.assert_allclose(results.payoffs, [[3, 0, 3], [5, 1, 7 / 3], [3, 2 / 3, 3]])
    np.testing.assert_allclose(results.final_payoffs, [[3, 0, 3], [5, 1, 1], [3, 1, 3]])
    assert results.ranking == ["hawk", "mirror", "dove"]
    doveless = replace(DILEMMA, entrants={"hawk": HAWK, "mirror": "tit-for-tat"}, rounds=2)
    results = layla.run_tournament(doveless)
    assert results.ranking == ["hawk", "mirror"]
    assert list(results.standings(last_third=True)) == ["mirror", "hawk"]


def test_both_seats_count_in_an_asymmetric_game():
    game = layla.from_arrays([[1, 2], [3, 4]], [[10, 20], [30, 40]])
    results = layla.run_tournament(layla.Tournament(game, {"a": DOVE, "b": HAWK}, rounds=1))
    assert results.payoffs.tolist() == [[5.5, 16], [11.5, 22]]


def test_a_match_is_the_experiment_that_it_stands_for():
    entrants, noise = [HASTY, layla.QLearning()], layla.Noise(action=0.1)
    shared = {"rounds": 30, "seeds": [4, 9], "noise": noise}
    results = layla.run_tournament(layla.Tournament(DILEMMA.game, entrants, **shared))
    first, second = (
        layla.run(layla.Experiment(DILEMMA.game, order, **shared)).whole_payoffs
        for order in (entrants, entrants[::-1])
    )
    assert results.entrants == ["layla", "q-learning"]
    by_seed = (first[:, 0] + second[:, 1]) / 2
    np.testing.assert_allclose(results.group_payoffs()[:, 0, 1, 0], by_seed)
    assert results.estimates()[0][1].high == pytest.approx(
        by_seed.mean() + 6.3531 * np.ptp(by_seed), 1e-4
    )


def test_a_free_rider_invades_a_public_goods_game():
    tournament = layla.Tournament(
        layla.public_goods(5, 3), {"gives": DOVE, "keeps": HAWK}, rounds=1
    )
    results = layla.run_tournament(tournament)
    gives, keeps = zip(*results.mixtures("gives", "keeps"), strict=True)
    assert len(results.matches) == 6
    assert [each.mean for each in gives[1:]] == pytest.approx(0.6 * np.arange(1, 6))
    assert [each.mean for each in keeps[:-1]] == pytest.approx(1 + 0.6 * np.arange(5))
    evolved = results.evolve()
    assert (evolved.invades("keeps", "gives"), evolved.invades("gives", "keeps")) == (True, False)
    assert not results.evolve(selection=0).invades("keeps", "gives")
    table = results.to_pandas().query("seed == 0 and entrant == 'gives'")
    assert dict(zip(table["count"], table["whole_payoff"], strict=True)) == pytest.approx(
        {count: 0.6 * count for count in range(1, 6)}
    )


def test_no_entrant_gains_from_a_better_seat():
    game = layla.FunctionGame([2] * 3, lambda joint: [0, 9, 0])
    results = layla.run_tournament(layla.Tournament(game, {"a": DOVE, "b": HAWK}, rounds=1))
    np.testing.assert_allclose(results.group_payoffs(), 3)


def test_all_matches_are_as_long_as_the_slowest_explorer_needs():
    slow = layla.Layla(layla.Settings(min_exploration=4000, max_exploration=4000))
    matches = layla.Tournament(DILEMMA.game, [DOVE, slow]).experiments()
    assert {match.rounds for match in matches} == {layla.Experiment(DILEMMA.game, slow).rounds}
    assert matches[0].rounds > 6000
    short = layla.run_tournament(layla.Tournament(DILEMMA.game, [DOVE, slow], rounds=6, seeds=1))
    assert "Still exploring in the last third: layla." in str(short)


def test_the_command_and_its_directory(tmp_path):
    arguments = ["tournament", str(written(tmp_path, FILE)), "--out", str(tmp_path / "out")]
    done = CliRunner().invoke(app, [*arguments, "--json", "--no-plots"], catch_exceptions=False)
    document = json.loads(done.stdout)
    assert document["entrants"] == ["dove", "greedy", "tit-for-tat"]
    assert document["ranking"] == ["greedy", "tit-for-tat", "dove"]
    assert document["payoffs"][1] == pytest.approx([5, 1, 7 / 3])
    assert layla.read_tournament(tmp_path / "out").document() == document
    assert json.loads((tmp_path / "out" / "tournament.json").read_text()) == document
    assert layla.read_results(tmp_path / "out")[1].experiment.agents[0]["kind"] == "greedy"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"dove"', '"greedy"', "two entrants are called 'greedy'"),
        ('"greedy"', '"greedy", count = 1', r"agents\[1\]: an entrant takes no count"),
        ('"tit-for-tat"', '"tit-for-tot"', r"agents\[2\]: .*did you mean 'tit-for-tat'"),
        ("seeds = 2", "sweep = { noise.action = [0] }", "no sweep"),
        ("seeds = 2", 'changes = [{round=2, agents={kind="random", seat=0}}]', "cannot seat new"),
        ('"prisoners_dilemma"', '"load", players = 5000, resources = 2', "enter fewer"),
        ('"prisoners_dilemma"', '"load", players = 1, resources = 2', "at least two players"),
        ("[\n", "[" + '{ kind = "random" },' * 3000, "enter fewer"),
    ],
)
def test_bad_files(tmp_path, old, new, message):
    with pytest.raises(layla.InputError, match=message):
        layla.load_tournament(written(tmp_path, FILE.replace(old, new)))


def test_the_preset_has_six_entrants():
    assert len(layla.load_tournament("dilemma-tournament").experiments()) == 36
