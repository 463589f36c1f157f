"""Explanations, and the command that gives them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from layla_ref import (
    Experiment,
    InputError,
    TableGame,
    UniformRandom,
    explain,
    explain_rounds,
    plots,
    run,
)
from layla_ref.cli.main import app
from layla_ref.experiments.results.explanation import Advice, explanation_json
from tests.experiments.support import HASTY, written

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


def test_one_replay_explains_many_rounds_as_many_replays_do():
    many = explain_rounds(UNEQUAL, [50, 20, 35], seat=1)
    alone = [explain(UNEQUAL, number, seat=1) for number in (20, 35, 50)]
    assert list(map(explanation_json, many)) == list(map(explanation_json, alone))
    with pytest.raises(InputError, match="1 to 1,000 rounds"):
        explain_rounds(UNEQUAL, range(2, 10**12), seat=1)


@pytest.mark.parametrize(
    ("chances", "shown"), [((0.500004, 0.499996), "none: 2 are about"), ((0.4, 0.6), "1 (60.0%)")]
)
def test_a_reply_is_the_likeliest_only_if_it_clearly_is(choice, chances, shown):
    advice = Advice(np.array([chances] * 3), np.zeros(3), np.ones(3, bool), np.zeros(3))
    text = str(replace(choice, neighbours=[replace(choice.neighbours[0], advice=advice)]))
    assert text.count(shown) == 3


def test_the_command_replaces_a_plot_only_if_told_to(tmp_path):
    file, plot = (
        written(tmp_path, 'game = { kind = "chicken" }'),
        written(tmp_path, "mine", "a.svg"),
    )
    arguments = ["explain", str(file), "--round", "9", "--every", "4", "--plot", str(plot)]
    with pytest.raises(InputError, match="exists"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert plot.read_text() == "mine"
    document = json.loads(CliRunner().invoke(app, [*arguments, "--overwrite", "--json"]).stdout)
    assert (document["round"], [each["round"] for each in document["earlier"]]) == (9, [5])
    assert "<svg" in plot.read_text()
