"""What the plots draw."""

from dataclasses import replace
from io import BytesIO
from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure

import layla_ref as layla
from layla_ref import Experiment, InputError, LoadGame, UniformRandom, plots, run, run_sweep
from tests.experiments.support import HASTY

SMALL = Experiment(layla.prisoners_dilemma(), layla.Constant(0), rounds=10, seeds=2)


def curves(figure):
    return {line.get_label(): line for line in figure.axes[0].lines}


def legend(figure):
    return [text.get_text() for text in figure.axes[0].get_legend().texts]


def test_figure_3_has_each_agent_and_all_four_lines_and_takes_any_name():
    results = run(Experiment(LoadGame(5, 4), UniformRandom(), rounds=10, seeds=2, name=r"$\bad$"))
    figure = plots.cumulative(results)
    ends = {line.get_label(): line.get_ydata()[-1] for line in figure.axes[0].lines}
    assert ends["random, seat 4"] == pytest.approx(results.cumulative_payoffs[:, -1, 4].mean())
    assert ends["poorest agent of each run"] == pytest.approx(
        10 * results.summary.poorest.whole_payoff.mean
    )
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


def test_results_are_overlaid_on_given_axes():
    first, second = run(SMALL), run(replace(SMALL, agents=layla.Constant(1), name="_other"))
    figure = Figure()
    assert plots.score([first, second], ax=figure.subplots()) is figure
    assert legend(figure) == ["experiment: constant, seats 0-1", " _other: constant, seats 0-1"]
    assert [line.get_ydata()[0] for line in figure.axes[0].lines[:2]] == [1, 0]
    plots.score(first, ax=figure.axes[0])
    assert [line.get_label() for line in figure.axes[0].lines].count("greedy line") == 1
    with pytest.raises(InputError, match="1 panel"):
        plots.score(first, ax=Figure().subplots(2))


def test_lines_on_which_overlaid_results_differ_are_left_out():
    other = run(replace(SMALL, game=layla.symmetric(4, 0, 5, 1)))
    drawn = curves(plots.payoff([run(SMALL), other]))
    assert ("greedy line" in drawn, "optimum line" in drawn) == (True, False)


def test_a_change_is_marked_and_bends_the_lines():
    change = layla.Change(5, game=layla.symmetric(6, 0, 9, 2))
    drawn = curves(plots.cumulative(run(replace(SMALL, changes=[change]))))
    assert drawn["_change"].get_xdata()[0] == 4.5
    assert drawn["optimum line"].get_xydata().tolist() == [[0, 0], [4, 12], [10, 48]]


def test_the_feasible_set_is_drawn_where_there_were_social_decisions():
    results = run(Experiment(LoadGame(2, 2), [HASTY, UniformRandom()], rounds=90, seeds=1))
    drawn = curves(plots.feasible(results))["layla, seat 0"].get_ydata()
    np.testing.assert_array_equal(drawn, results.feasible_sizes[0, :, 0])
    assert np.isnan(drawn[0]) and np.nanmax(drawn) >= 1  # noqa: PT018
    with pytest.raises(InputError, match="no feasible set"):
        plots.feasible(run(SMALL))


@pytest.mark.parametrize("rows", [8, 20])
def test_no_point_of_a_two_key_sweep_hides_another(rows):
    results = run(SMALL)
    points = [
        replace(
            results, experiment=results.experiment.model_copy(update={"varied": {"a": a, "b": b}})
        )
        for a, b in product(range(3), range(rows))
    ]
    figure = plots.sweep(points)
    if rows == 8:
        places = [x for bars in figure.axes[0].containers for x in bars.lines[0].get_xdata()]
        assert (len(set(places)), len(legend(figure))) == (24, 8)
    else:
        assert figure.axes[0].images[0].get_array().tolist() == [[3] * 3] * 20


@pytest.mark.parametrize("players", [2, 3])
def test_a_tournament_is_drawn_in_a_form_that_a_notebook_shows(players):
    entrants = {"$gives": layla.Constant(0), "keeps$": layla.Constant(1)}
    game = layla.public_goods(players, 1.5)
    results = layla.run_tournament(layla.Tournament(game, entrants, rounds=1, seeds=1))
    figure = plots.tournament(results)
    if players == 2:
        assert figure.axes[0].images[0].get_array().tolist() == [[1, 1.75], [0.75, 1.5]]
    else:
        gives, keeps = (bars.lines[0].get_xydata().tolist() for bars in figure.axes[0].containers)
        assert (gives, keeps) == ([[1, 0.5], [2, 1], [3, 1.5]], [[0, 1], [1, 1.5], [2, 2]])
    assert figure._repr_png_().startswith(b"\x89PNG")
    bars = plots.evolution(results.evolve()).axes[2].patches
    assert [bar.get_width() for bar in bars] == pytest.approx([0, 1], abs=1e-6)


def test_a_directory_gets_the_plots_that_suit_even_one_round_and_keeps_its_own(tmp_path):
    (tmp_path / "score.png").write_text("mine")
    plots.save_all([run(replace(SMALL, agents=HASTY, rounds=1))], tmp_path)
    assert {file.stem for file in tmp_path.iterdir()} == {
        "cumulative",
        "score",
        "layers",
        "actions",
    }
    assert (tmp_path / "score.png").read_text() == "mine"
