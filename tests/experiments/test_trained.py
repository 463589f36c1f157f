"""Agents that are kept, saved, frozen and seated again."""

import json
from dataclasses import replace

import numpy as np
import pytest

from layla_ref import (
    Change,
    Deceiver,
    Experiment,
    InputError,
    Layla,
    LoadGame,
    QLearning,
    TableGame,
    load_agents,
    read_results,
    run,
    train,
)
from layla_ref.baselines import KINDS
from layla_ref.experiments.running import batches
from tests.experiments.support import HASTY, stopped_after

GAME = LoadGame(3, 2)
UNEVEN = TableGame(np.random.default_rng(0).random((2, 2, 3, 4, 4)))
ANYONE = Layla(replace(HASTY.settings, neighbourhood="random", neighbours=1))
LEARNER = QLearning(warmup=5)


class Summer:
    def __init__(self, seat):
        self.total = 0

    def act(self):
        return self.total % 4

    def observe(self, joint, payoff):
        self.total += sum(joint)

    def save(self):
        return json.dumps(self.total)

    def load(self, saved):
        self.total = json.loads(saved)


def every_round(game, agents, rounds, seeds=(4, 1, 7)):
    return Experiment(game, agents, rounds=rounds, history=rounds, seeds=seeds)


@pytest.fixture(scope="module")
def learners():
    return train(every_round(GAME, LEARNER, 50))


@pytest.mark.parametrize(
    ("game", "agents"),
    [
        (GAME, HASTY),
        (UNEVEN, ANYONE),
        (GAME, [Deceiver(HASTY, 40, 3), "random", "reciprocal"]),
        *((GAME, kind(warmup=5)) for kind in KINDS.values() if hasattr(kind, "warmup")),
    ],
)
def test_saved_agents_go_on_as_if_the_run_had_not_ended(game, agents, tmp_path):
    train(every_round(game, agents, 30)).save(tmp_path / "agents.npz")
    later = run(every_round(game, load_agents(tmp_path / "agents.npz").kinds(), 20, [7, 4]))
    unbroken = run(every_round(game, agents, 50, [7, 4]))
    assert np.array_equal(later.record.action, unbroken.record.action[:, 30:])


def test_training_does_not_depend_on_batches_or_on_a_break(learners, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 1)
    experiment = every_round(GAME, LEARNER, 50)
    stopped_after(70, monkeypatch, experiment, tmp_path)
    with pytest.warns(UserWarning, match="agents were not kept"):
        assert train(experiment, tmp_path).kinds() == learners.kinds()
    assert load_agents(tmp_path).kinds() == learners.kinds()
    assert read_results(tmp_path)[0].seeds == learners.seeds


def test_training_can_go_on_and_keeps_whoever_sits_last(learners):
    further = train(every_round(GAME, learners.kinds(), 10))
    assert further.kinds() == train(every_round(GAME, LEARNER, 60)).kinds()
    changes = [Change(8, agents={1: HASTY})]
    changed = train(replace(every_round(GAME, LEARNER, 10), changes=changes))
    assert (changed.rounds, changed.untrained_kinds) == ([10, 3, 10], [LEARNER, HASTY, LEARNER])


def test_frozen_agents_learn_nothing(learners):
    def has_learned(frozen):
        later = train(every_round(GAME, learners.kinds(frozen=frozen), 20))
        name = "4.0.knowledge.values.0"
        return not np.array_equal(later.arrays[name], learners.arrays[name])

    assert (has_learned(frozen=True), has_learned(frozen=False)) == (False, True)


def test_strangers_come_from_the_following_seeds(learners):
    chosen = [learners.kind(seat, seed=seed) for seat, seed in enumerate([1, 7, 4])]
    strangers, named, partners = (
        run(every_round(GAME, kinds, 20, [1]))
        for kinds in (learners.kinds(strangers=True), chosen, learners.kinds())
    )
    assert np.array_equal(strangers.record.action, named.record.action)
    assert not np.array_equal(strangers.record.action, partners.record.action)
    assert strangers.summary.groups[0].kind == "trained q-learning"


def test_a_users_class_is_saved_as_text_and_must_be_named_to_be_loaded(tmp_path):
    experiment, file = every_round(GAME, [Summer, Summer, "random"], 30), tmp_path / "agents.npz"
    train(experiment).save(file)
    with pytest.raises(InputError, match="seat 0: it held your own code"):
        load_agents(file)
    with pytest.raises(InputError, match="seat 0: another kind"):
        load_agents(file, ["random"] * 3)
    later = run(every_round(GAME, load_agents(file, experiment.kinds).kinds(), 5))
    unbroken = run(replace(experiment, rounds=35, history=35))
    assert np.array_equal(later.record.action, unbroken.record.action[:, 30:])


def test_what_cannot_work_is_refused(learners, tmp_path):
    class Forgetful:
        __init__, act, observe = Summer.__init__, Summer.act, Summer.observe

    learners.save(file := tmp_path / "agents.npz")
    run(every_round(GAME, "random", 2), done := tmp_path / "done")
    pair = train(every_round(GAME, LEARNER, 1, [0, 1]))
    for call, message in [
        (lambda: learners.save(file), "exists"),
        (lambda: load_agents(done), "--keep-agents"),
        (lambda: load_agents(done / "record.npz"), "not a file of trained agents"),
        (lambda: load_agents(done / "results.json"), "damaged"),
        (lambda: train(every_round(GAME, "random", 2), done), "were not kept"),
        (lambda: run(Experiment(GAME, learners.kinds())), r"seeds \[4, 1, 7\] only"),
        (lambda: run(every_round(LoadGame(3, 3), learners.kinds(), 2)), "trained for players"),
        (lambda: learners.kind(3), "no trained agent for seat 3"),
        (lambda: learners.kind(0, seed=5), "seed 5"),
        (lambda: pair.kinds(strangers=True), "3 strangers must come from 3 seeds"),
        (lambda: train(every_round(GAME, Forgetful, 2)), r"save\(\) and load\(\)"),
        (lambda: train(every_round(GAME, LEARNER, 1), memory_gb=2e-4), "GB to keep"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
