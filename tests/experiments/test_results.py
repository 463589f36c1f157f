"""The record, its statistics and its files."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from layla_ref import (
    Constant,
    Experiment,
    InputError,
    LoadGame,
    Simulation,
    UniformRandom,
    load,
    read_experiments,
    read_results,
    run,
    run_sweep,
)
from layla_ref.experiments.config.description import describe
from layla_ref.experiments.results.statistics import Estimate, fairness
from layla_ref.formats.atomic import replacing
from tests.experiments.support import GAME, HASTY, assert_same_play, written

SMALL = Experiment(LoadGame(2, 2), [UniformRandom(), Constant(3)], rounds=10, seeds=2, history=4)


def test_the_record_equals_a_plain_log_of_the_rounds():
    experiment = replace(SMALL, agents=[HASTY, Constant(1)], rounds=31, history=3)
    simulation = Simulation(experiment.game, experiment.kinds, [0, 1])
    log, layers = [], []
    for _ in range(31):
        log.append(simulation.step())
        trace = simulation.teams[0].team.trace
        layers.append(0 if trace is None else int(trace.layer[0]))
    payoffs, joint = (np.array([getattr(r, name) for r in log]) for name in ("payoffs", "joint"))
    results = run(experiment)
    assert results.window_ends.tolist() == [11, 21, 31]
    np.testing.assert_allclose(results.final_payoffs, payoffs[20:].mean(axis=0))
    np.testing.assert_allclose(results.payoffs[:, 1], payoffs[11:21].mean(axis=0))
    np.testing.assert_allclose(results.cumulative_payoffs[:, -1], payoffs.sum(axis=0))
    np.testing.assert_allclose(results.loads[:, 0, 1], (joint[:11] >= 2).sum(axis=-1).mean(axis=0))
    assert (results.record.action[:, 1] == joint[20]).all()
    assert results.record.decisions[0, :, 0].sum(axis=0).tolist() == [*map(layers.count, range(3))]
    firsts = [layers.index(layer) + 1 if layer in layers else 0 for layer in range(3)]
    assert results.record.first_decision[0].tolist() == [firsts, [0, 0, 0]]
    assert (results.record.utility_error[:, -1, 0] == trace.utility_error).all()


def test_greedy_play_lands_on_the_greedy_line():
    summary = run(replace(SMALL, agents=Constant(3))).summary
    assert summary.society.payoff == Estimate(37.5, 37.5, 37.5)
    assert (summary.society.score.mean, summary.fairness.mean, summary.decisions) == (0, 1, None)


def test_fairness():
    shares = np.array([[2, 2, 2], [0, 0, 9], [1e-300, 2e-300, 3e-300], [0, 0, 0], [1, 1, -1]])
    np.testing.assert_allclose(fairness(shares), [1, 1 / 3, 6 / 7, 1, np.nan])


def test_pandas_reads_the_tables_and_no_cell_is_a_formula(tmp_path):
    points = run_sweep([replace(SMALL, varied={"case": name}) for name in ("=1+1", "b")], tmp_path)
    agents, history = pd.read_csv(tmp_path / "agents.csv"), pd.read_csv(tmp_path / "history.csv")
    assert agents["case"].unique().tolist() == ["'=1+1", "b"]
    assert agents["kind"].tolist()[:2] == ["random", "constant"]
    np.testing.assert_allclose(agents["final_payoff"][:4], points[0].final_payoffs.ravel())
    last = history[history["round"] == 10]
    np.testing.assert_allclose(last["cumulative_payoff"], agents["total_payoff"])
    assert history["utility_error"].isna().all()
    assert len(pd.read_csv(tmp_path / "load.csv")) == 2 * 2 * 4 * 2


def test_results_outlive_the_game_file_and_list_every_default(tmp_path):
    game = written(tmp_path, "a,b,u,v\nx,z,1,2\ny,z,3,4\n", "game.csv")
    results = run(replace(load(game), rounds=5, seeds=1), tmp_path / "out")
    game.unlink()
    (again,) = read_experiments(tmp_path / "out")
    assert again.game.action_labels == (("x", "y"), ("z",))
    assert vars(again.kinds[0].settings).items() <= results.experiment.agents[0].items()
    assert_same_play(run(again), read_results(tmp_path / "out")[0])


def test_nothing_is_overwritten(tmp_path):
    run(SMALL, tmp_path)
    before = {file: file.stat().st_mtime_ns for file in tmp_path.glob("[!.]*")}
    assert run(SMALL, tmp_path).seeds == [0, 1]
    with pytest.raises(InputError, match="differs in rounds"):
        run(replace(SMALL, rounds=11), tmp_path)
    assert before == {file: file.stat().st_mtime_ns for file in tmp_path.glob("[!.]*")}
    (tmp_path / "experiment.json").unlink()
    with pytest.raises(InputError, match="would be overwritten"):
        run(SMALL, tmp_path)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    def fail():
        with replacing(file) as part:
            part.write_text("half")
            raise OSError("the disk is full")

    file = written(tmp_path, "whole")
    with pytest.raises(OSError, match="full"):
        fail()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["whole"]


def test_a_file_names_a_kind_only_while_the_name_is_true(tmp_path):
    greedy = load(written(tmp_path, GAME + '[[agents]]\nkind = "greedy"'))
    assert describe(greedy).agents == [{"kind": "greedy", "count": 3}]
    moved = replace(greedy, game=LoadGame(3, 4), seeds=np.arange(2))
    assert describe(moved).agents == [{"kind": "constant", "action": 3, "count": 3}]


@pytest.mark.parametrize(("rounds", "late"), [(9, True), (30, False)])
def test_the_summary_says_if_exploration_is_part_of_the_score(rounds, late):
    results = run(replace(SMALL, agents=[HASTY, Constant(0)], rounds=rounds))
    assert ("Still exploring" in str(results)) == late
