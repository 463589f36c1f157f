"""``[[changes]]``: from the file to the results, and back."""

import numpy as np
import pytest

from layla_ref import (
    Change,
    Constant,
    Experiment,
    InputError,
    LoadGame,
    Noise,
    load,
    load_sweep,
    prisoners_dilemma,
    read_experiments,
    run,
    stag_hunt,
)
from layla_ref.experiments.config.description import describe
from tests.experiments.support import GAME, HASTY, assert_same_play, stopped_after, written

PAIR = """rounds = 6
seeds = 1
game = { kind = "prisoners_dilemma" }
agents = [{ kind = "constant", action = 0 }]
"""
CHANGES = """
[[changes]]
round = 5
agents = [{ kind = "constant", action = 1, seat = 1, name = "late" }]
noise = { payoff = 1 }

[[changes]]
round = 3
game = { kind = "stag_hunt" }
actions = [{ seat = 0, action = 1 }]
"""


def test_each_change_applies_from_its_round_and_is_stored(tmp_path):
    experiment = load(written(tmp_path, PAIR + CHANGES))
    results = run(experiment, tmp_path / "out")
    joints = np.array([[0, 0], [0, 0], [1, 0], [0, 0], [0, 1], [0, 1]])
    assert np.array_equal(results.record.action[0], joints)
    payoffs = [*prisoners_dilemma().payoffs(joints[:2]), *stag_hunt().payoffs(joints[2:])]
    assert np.array_equal(results.payoffs[0], payoffs)
    assert [name for name, _ in results.experiment.groups] == ["constant", "constant, then late"]
    (again,) = read_experiments(tmp_path / "out")
    assert describe(again) == results.experiment
    assert_same_play(run(again), results)


def test_a_change_can_be_swept(tmp_path):
    points = load_sweep(written(tmp_path, PAIR + CHANGES + "[sweep]\nchanges.1.round = [2, 4]"))
    assert [[change.round for change in each.changes] for each in points] == [[2, 5], [4, 5]]


@pytest.mark.parametrize("steps", [10, 11, 12, 25])
def test_a_run_resumes_on_either_side_of_a_change(tmp_path, monkeypatch, steps):
    change = Change(11, game=LoadGame(3, 2, value=5), noise=Noise(0.1), agents={1: HASTY})
    experiment = Experiment(LoadGame(3, 2), HASTY, rounds=30, seeds=1, changes=[change])
    whole = run(experiment)
    assert whole.record.decisions.sum(axis=(0, 1, 3)).tolist() == [30, 30, 30]
    stopped_after(steps, monkeypatch, experiment, tmp_path)
    assert_same_play(run(experiment, tmp_path), whole)


def test_the_default_length_scores_only_rounds_well_after_the_last_change():
    changes = [Change(5001, agents={0: Constant(0)})]
    assert Experiment(LoadGame(2, 2), "random", changes=changes).rounds == 9000


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("game = { kind = 'chicken' }", "the key 'round' is missing"),
        ("round = 2", "nothing changes"),
        ("round = 0\nnoise = {}", "must rise from 1"),
        ("round = 7\nnoise = {}", "comes after the last of 6 rounds"),
        ("round = 2\nnoise = {}\n[[changes]]\nround = 2\nnoise = {}", "must rise"),
        ("round = 2\ngame = { kind = 'bertrand' }", "must keep their numbers of actions"),
        ("round = 2\nagents = [{ kind = 'random' }]", "say which seats"),
        ("round = 2\nagents = { kind = 'random', seats = [2] }", "no seat 2"),
        ("round = 2\nagents = { kind = 'random', seats = [1, 1] }", "given twice"),
        ("round = 2\nactions = [{ seat = 0, action = 2 }]", "seat 0 has no action 2"),
    ],
)
def test_a_bad_change_names_its_cause(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        load(written(tmp_path, f"{PAIR}[[changes]]\n{keys}"))


def test_a_change_beyond_any_length_is_refused():
    with pytest.raises(InputError, match="comes after the last of 1000000000 rounds"):
        Experiment(LoadGame(2, 2), "random", changes=[Change(10**400)])


def test_a_model_that_reads_the_old_game_is_refused(tmp_path):
    text = (
        f'{GAME}[[agents]]\nkind = "layla"\nutility = "exact"\n[[changes]]\nround = 2\n'
        'game = { kind = "load", players = 3, resources = 2, value = 5 }\n'
    )
    with pytest.raises(InputError, match="old game's payoffs"):
        load(written(tmp_path, text))
    load(
        written(tmp_path, text + 'agents = { kind = "layla", utility = "exact", seats = [0,1,2] }')
    )
