"""The figures that are read off a record, and the tables that show them."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import layla_ref as layla
from layla_ref.experiments.results import recorder
from layla_ref.experiments.results.statistics import Estimate, estimate
from tests.experiments.support import HASTY, assert_same_play

DILEMMA = layla.prisoners_dilemma()
DOVE, HAWK = layla.Constant(0), layla.Constant(1)
MIRROR = layla.Experiment(DILEMMA, [layla.TitForTat(), HAWK], rounds=6, seeds=2, history=3)


@pytest.mark.parametrize("seeds", [2, 4, 10])
@pytest.mark.parametrize("distribution", ["normal", "uniform"])
def test_intervals_hold_their_level(seeds, distribution):
    samples = getattr(np.random.default_rng(seeds), distribution)(size=(2000, seeds))
    truth = {"normal": 0, "uniform": 0.5}[distribution]
    covered = np.mean([found.low <= truth <= found.high for found in map(estimate, samples)])
    assert covered == pytest.approx(0.95, abs=0.015 if distribution == "normal" else 0.03)


def test_an_interval_by_hand():
    found = estimate([1, 2, 6])
    assert (found.mean, found.high) == pytest.approx((3, 3 + 4.302653 * (7 / 3) ** 0.5))
    assert estimate([0, 1], within=(0, 1)) == Estimate(0.5, 0, 1)
    assert estimate([3.0]) == Estimate(3.0, None, None)


def test_the_poorest_agent_and_the_whole_run_stand_beside_the_mean():
    summary = layla.run(MIRROR).summary
    assert (summary.society.payoff.mean, summary.society.whole_payoff.mean) == (1, 1.25)
    assert (summary.poorest.payoff.mean, summary.poorest.whole_payoff.mean) == (1, 5 / 6)
    assert (summary.society.score.mean, summary.society.whole_score.mean) == (0, 0.125)
    assert summary.society.below_greedy.mean == 0
    exploited = layla.run(replace(MIRROR, agents=[DOVE, HAWK]))
    assert [group.below_greedy.mean for group in exploited.summary.groups] == [1, 0]
    assert "poorest agent 0 [0, 0] -0.50" in " ".join(str(exploited).split())


def test_each_seat_is_held_against_its_own_greedy_payoff_and_not_against_rounding():
    game = layla.TableGame(DILEMMA.table * [0.1, 70] + [0, 1e9 + 0.1])
    greedy = layla.run(layla.Experiment(game, HAWK, rounds=900, seeds=1))
    assert greedy.below_greedy.tolist() == [[False, False]]
    exploited = layla.run(layla.Experiment(game, [HAWK, DOVE], rounds=900, seeds=1))
    assert exploited.below_greedy.tolist() == [[False, True]]


def test_large_payoffs_can_be_told_apart():
    game = layla.TableGame(DILEMMA.table + 1e6)
    words = str(layla.run(layla.Experiment(game, [DOVE, HAWK], rounds=3, seeds=1))).split()
    assert {"1000000", "1000005", "1000002.5", "1000001", "1000002.25"} <= set(words)


def test_the_feasible_set_and_the_actions_equal_a_plain_log():
    experiment = layla.Experiment(layla.LoadGame(2, 2), HASTY, rounds=300, seeds=[5], history=1)
    simulation, sizes, actions = experiment.simulation([5]), [], []
    for _ in range(300):
        actions.append(simulation.step().joint[0, 1])
        trace = simulation.teams[0].team.trace
        if trace is not None and trace.layer[1] == 2:
            sizes.append(trace.proposal.feasible[1].sum())
    results = layla.run(experiment)
    assert len(sizes) > 20
    assert results.feasible_sizes[0, 0, 1] == pytest.approx(np.mean(sizes))
    assert results.whole_frequencies[0, 1] * 300 == pytest.approx(np.bincount(actions, None, 4))
    assert results.final_frequencies[0, 1] * 100 == pytest.approx(
        np.bincount(actions[200:], None, 4)
    )


def test_the_record_does_not_depend_on_the_blocks_in_which_it_is_counted(monkeypatch):
    experiment = layla.Experiment(layla.LoadGame(2, 2), HASTY, rounds=50, seeds=2, history=6)
    whole = layla.run(experiment)
    monkeypatch.setattr(recorder, "_BLOCK_ROUNDS", 7)
    assert_same_play(layla.run(experiment), whole)


@pytest.mark.parametrize("kind", [HASTY, layla.Reciprocal(), layla.Deceiver(HASTY, 100, 0)])
def test_the_summary_names_any_kind_that_was_still_exploring(kind):
    results = layla.run(
        layla.Experiment(DILEMMA, [DOVE, kind], rounds=9, seeds=1, names=["a", "b"])
    )
    assert "Still exploring in the last third: b, seat 1." in str(results)


def test_a_newcomer_explores_from_its_first_round():
    late = layla.Change(55, agents={0: HASTY})
    results = layla.run(layla.Experiment(DILEMMA, HASTY, rounds=60, seeds=1, changes=[late]))
    assert results.summary.still_exploring == (0,)


def test_a_changed_game_is_held_against_the_lines_in_force():
    change = layla.Change(6, game=layla.TableGame(DILEMMA.table * 3))
    results = layla.run(replace(MIRROR, agents=DOVE, changes=[change]))
    assert (results.lines.greedy, results.lines.optimum) == (2, 6)
    society = results.summary.society
    assert (society.score.mean, society.whole_score.mean) == pytest.approx((1, 1))
    assert results.facts.greedy_payoffs == [2, 2]


def test_a_user_can_supply_the_lines():
    results = layla.run(replace(MIRROR, lines=layla.ReferenceLines(greedy=0.5, fair=2.5)))
    assert (results.summary.society.score.mean, results.lines.random) == (0.25, 2.25)


def test_a_comparison_pairs_the_seeds():
    first = layla.Experiment(DILEMMA, layla.UniformRandom(), rounds=12, seeds=[1, 2, 3])
    second = replace(first, game=layla.TableGame(DILEMMA.table - [1, 3]), seeds=[3, 1, 2])
    one, other = layla.run_sweep([first, second])
    found = layla.compare(one, other)
    assert (*found.payoff.ends, *found.whole_payoff.ends, found.ahead) == pytest.approx(
        [2] * 4 + [3]
    )
    assert layla.compare(other, one, seats=[1]).payoff.mean == pytest.approx(-3)
    with pytest.raises(layla.InputError, match="same seeds"):
        layla.compare(one, layla.run(replace(first, seeds=3)))


def test_pandas_tables_equal_the_files_and_name_the_actions(tmp_path):
    points = layla.run_sweep([replace(MIRROR, varied={"n": n}) for n in (1, 2)], tmp_path)
    for name in ("agents", "history", "actions"):
        table, file = layla.to_pandas(points, name), pd.read_csv(tmp_path / f"{name}.csv")
        pd.testing.assert_frame_equal(table, file, check_dtype=False)
    assert points[0].to_pandas("history")["action_name"].unique().tolist() == ["defect"]
    first = points[0].to_pandas("actions").iloc[0]
    assert (first["action_name"], first["whole_frequency"]) == ("cooperate", 1 / 6)


def test_a_name_stays_text_in_one_cell(tmp_path):
    names = ["=a\r=1+1", "<b>$x$"]
    results = layla.run(replace(MIRROR, names=names, varied={"case": "x\r=1+1"}), tmp_path)
    with (tmp_path / "agents.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["case"], row["name"]) for row in rows] == [
        ("x\r=1+1", "'=a\r=1+1"),
        ("x\r=1+1", "<b>$x$"),
    ] * 2
    assert "&lt;b&gt;$x$" in results._repr_html_()
    assert "\r" not in str(results)


def test_version_1_results_show_what_they_have():
    (results,) = layla.read_results(Path(__file__).with_name("version1") / "learners" / "complete")
    assert (results.summary.feasible, results.counts_actions) == (None, False)
    assert "poorest agent" in str(results)
    assert results.to_pandas("actions").empty
    np.testing.assert_array_equal(results.to_pandas("history")["payoff"], results.payoffs.ravel())
