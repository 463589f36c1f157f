"""Explanations and plots."""

import json
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest

from layla_ref import (
    Experiment,
    InputError,
    LoadGame,
    TableGame,
    UniformRandom,
    explain,
    plots,
    run,
    run_sweep,
)
from layla_ref.experiments.results.explanation import explanation_json
from tests.experiments.support import HASTY

GAME = TableGame(np.random.default_rng(0).random((2, 3, 4, 3)))
UNEQUAL = Experiment(GAME, [UniformRandom(), HASTY, HASTY], rounds=60, seeds=[3, 4])


@pytest.fixture(scope="module")
def results():
    return run(UNEQUAL)


@pytest.fixture(scope="module")
def choice(results):
    last_social = np.flatnonzero(results.record.decisions[1, :, 1, 2])[-1] + 1
    return explain(UNEQUAL, int(last_social), seed=4, seat=1, recorded=results)


def test_the_numbers_shown_account_for_the_recorded_choice(results, choice):
    assert choice.layer == "social"
    assert choice.previous == results.record.action[1, choice.round - 2].tolist()
    assert choice.chosen == results.record.action[1, choice.round - 1, 1]
    advice = [each.advice for each in choice.neighbours if each.advice]
    np.testing.assert_allclose(choice.scores, sum(each.scores for each in advice))
    assert choice.scores[choice.chosen] == pytest.approx(choice.scores[choice.feasible].max())
    assert f"seat 1 chose {choice.chosen}" in str(choice)
    assert json.loads(explanation_json(choice))["values"] == choice.values.tolist()


def test_every_heat_map_has_own_actions_in_its_rows(choice):
    shapes = [axes.images[0].get_array().shape for axes in plots.beliefs(choice).axes[:8]]
    assert shapes == [(3, 2)] * 4 + [(3, 4)] * 4


def test_exploration_is_named():
    assert "still exploring" in str(explain(UNEQUAL, 3, seat=1))


def test_a_replay_that_departs_from_the_record_is_refused(results):
    with pytest.raises(InputError, match="left the recorded run"):
        explain(replace(UNEQUAL, game=TableGame(-GAME.table)), 60, seat=1, recorded=results)


@pytest.mark.parametrize(
    ("number", "seat", "message"),
    [(5, 0, "no LAYLA agent"), (5, 3, "seats are 0 to 2"), (61, 1, "1 to 60"), (1, 1, "round 1")],
)
def test_what_cannot_be_explained(number, seat, message):
    with pytest.raises(InputError, match=message):
        explain(UNEQUAL, number, seat=seat)


def test_figure_3_has_each_agent_and_all_four_lines_and_takes_any_name():
    results = run(Experiment(LoadGame(5, 4), UniformRandom(), rounds=10, seeds=2, name=r"$\bad$"))
    figure = plots.cumulative(results)
    ends = {line.get_label(): line.get_ydata()[-1] for line in figure.axes[0].lines}
    assert ends["random, seat 4"] == pytest.approx(results.cumulative_payoffs[:, -1, 4].mean())
    lines = [ends[f"{name} line"] for name in ("greedy", "random", "fair", "optimum")]
    assert lines == pytest.approx([120, 349, 690, 792], abs=1)
    figure.savefig(BytesIO(), format="raw", dpi=20)
    with pytest.raises(InputError, match="only LAYLA"):
        plots.layers(results)


@pytest.mark.parametrize("values", [(3, 2), ("three", "two")])
def test_a_sweep_is_drawn_against_its_values(values):
    points = run_sweep(
        [
            Experiment(
                LoadGame(players, 2), UniformRandom(), rounds=3, seeds=1, varied={"n": value}
            )
            for players, value in zip((3, 2), values, strict=True)
        ]
    )
    x, y = plots.sweep(points).axes[0].lines[0].get_data()
    place = 3 if values[0] == 3 else 0
    assert dict(zip(x, y, strict=True))[place] == points[0].summary.society.payoff.mean
