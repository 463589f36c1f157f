import io
import json
import pickle
from collections import Counter

import numpy as np
import pytest

from layla_ref.agent import Layla
from layla_ref.baselines.deceiver import Deceiver
from layla_ref.batch.team import Links, Observation, Seats
from layla_ref.errors import InputError
from layla_ref.fixed import Constant, UniformRandom
from layla_ref.games.normal_form import TableGame
from layla_ref.interop.custom import CustomAgent, can_resume, custom_strategy, custom_utility
from layla_ref.settings import Settings
from layla_ref.simulation import Simulation

GAME = TableGame(np.random.default_rng(0).normal(size=(3, 2, 3, 3)))
QUICK = Settings(min_exploration=5, max_exploration=5, error_window=3)


class Forgetful:
    """Serves in all three roles but for predict(), with memory and randomness."""

    def __init__(self, seat, notes=()):
        self.seat, self.total = seat, seat.random.random()

    def act(self):
        return (int(10 * self.total) + self.seat.random.randrange(2)) % self.seat.actions

    def observe(self, joint, payoff):
        self.total += payoff * self.seat.random.random()

    def learn(self, joint, other):
        self.total += sum(joint) * self.seat.random.random()


class Saving(Forgetful):
    def save(self):
        return json.dumps(self.total)

    def load(self, saved):
        self.total = json.loads(saved)


class Guess(Saving):
    def predict(self, joint):
        return float(np.sin(self.total * sum(joint))) + self.seat.random.random()


class Hunch(Saving):
    def predict(self, joint):
        shift = int(self.total) + self.seat.random.randrange(2)
        return [shift % count for count in self.seat.action_counts]


class Answers:
    def __init__(self, seat, answer):
        self.act = self.predict = self.save = lambda *_: answer
        self.observe = self.learn = lambda *_: None


MIXED = Layla(QUICK, utility=custom_utility(Guess), strategy=custom_strategy(Hunch))
KINDS = [CustomAgent(Saving), MIXED]


def played(simulation, rounds=20):
    return np.array([simulation.step().joint for _ in range(rounds)])


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_depends_on_its_seed_and_not_on_its_batch(kind):
    together = played(Simulation(GAME, [kind] * 3, [4, 7]))
    assert np.array_equal(together[:, 1:], played(Simulation(GAME, [kind] * 3, [7])))
    assert not np.array_equal(together[:, 0], together[:, 1])
    assert not np.array_equal(together[..., 0], together[..., 2])


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_resumes_from_plain_arrays(kind):
    first, second = (Simulation(GAME, [kind] * 3, [0, 1]) for _ in range(2))
    played(first, 12)
    np.savez(file := io.BytesIO(), **first.snapshot())
    second.restore(np.load(io.BytesIO(file.getvalue()), allow_pickle=False))
    assert can_resume(kind)
    assert np.array_equal(played(first), played(second))


@pytest.mark.parametrize(
    "kind",
    [
        CustomAgent(Forgetful),
        Deceiver(CustomAgent(Forgetful), 5, 0),
        Layla(utility=custom_utility(Answers, {"answer": 1.0})),
    ],
)
def test_a_class_that_cannot_be_saved_never_resumes(kind):
    simulation = Simulation(GAME, [kind] * 3, [0])
    assert not can_resume(kind)
    with pytest.raises(InputError, match=r"save\(\) and load\(\); play this run from the start"):
        simulation.restore(simulation.snapshot())


def test_built_in_kinds_resume():
    assert all(map(can_resume, [Layla(), UniformRandom(), Deceiver(Layla(), 1, 0)]))


def test_an_agent_hears_plain_values_in_order_and_draws_afresh_each_round():
    heard, draws = [], []

    class Listener(Forgetful):
        def act(self):
            draws.append(self.seat.random.randrange(3))
            return np.int8(1)

        def observe(self, joint, payoff):
            heard.append((len(draws), joint, payoff))

    played(Simulation(GAME, [Constant(2), CustomAgent(Listener), Constant(0)], [0]), 300)
    assert repr(heard) == repr([(n, (2, 1, 0), GAME.table.item(2, 1, 0, 1)) for n in range(1, 300)])
    assert all(70 < count < 130 for count in Counter(draws).values())


def test_members_share_no_options():
    class Scribbler(Forgetful):
        def __init__(self, seat, notes):
            super().__init__(seat)
            assert notes.pop() == "mine"

    kind = CustomAgent(Scribbler, {"notes": ["mine"]})
    Simulation(GAME, [kind] * 3, [0, 1])
    assert kind.options == {"notes": ["mine"]}


@pytest.mark.parametrize("make", [CustomAgent, custom_utility, custom_strategy])
def test_recipes_are_values(make):
    recipe = make(Saving, {"notes": [1]})
    assert len({recipe, pickle.loads(pickle.dumps(recipe)), make(Saving, {"notes": [2]})}) == 2
    with pytest.raises(InputError, match=r"Saving must take a seat.*'nots'"):
        make(Saving, {"nots": 1})


def seats_of(*seats):
    return Seats((3, 2, 3), np.array(seats), lambda _, count: np.zeros((len(seats), count)))


def test_a_utility_model_is_asked_about_the_right_joint_actions():
    class Digits(Forgetful):
        bonus = 0

        def learn(self, joint, payoff):
            self.bonus = payoff

        def predict(self, joint):
            return self.bonus + 100 * joint[0] + 10 * joint[1] + joint[2]

    model, joint = custom_utility(Digits)(seats_of(0, 2)), np.array([[1, 1, 2], [2, 0, 1]])
    assert model.learn(Observation(joint, np.array([0.0, 1000])), np.ones(2, bool)).tolist() == [
        112,
        201,
    ]
    assert model.replies(joint).tolist() == [[12, 112, 212], [1200, 1201, 1202]]
    table = model.table(joint, Links(np.array([1]), np.array([1]), 2))
    assert table.values.tolist() == [[[1200, 1210], [1201, 1211], [1202, 1212]]]


def test_a_strategy_model_learns_only_while_active_and_its_own_entry_is_ignored():
    class Echo:
        def __init__(self, seat):
            self.after = (None, 0, 0)

        def learn(self, before, after):
            self.after = after

        def predict(self, joint):
            return self.after

    model, before = custom_strategy(Echo)(seats_of(0, 0)), np.ones((2, 3), int)
    model.learn(before, np.array([[0, 1, 2]] * 2), np.array([True, False]), None)
    assert model.predict(before).tolist() == [[1, 1, 2], [1, 0, 0]]


@pytest.mark.parametrize("answer", [3, -1, 1.0, float("nan"), None, "0", np.array([0, 1])])
def test_a_bad_action_is_named(answer):
    kind = CustomAgent(Answers, {"answer": answer})
    with pytest.raises(InputError, match=r"Answers.act\(\) in seat 2 gave .* from 0 to 2"):
        Simulation(GAME, [Constant(0), Constant(0), kind], [0]).step()


@pytest.mark.parametrize("answer", [float("nan"), float("inf"), 1e200, 10**400, None, "1"])
def test_a_bad_payoff_is_named(answer):
    model = custom_utility(Answers, {"answer": answer})(seats_of(1))
    with pytest.raises(InputError, match=r"Answers.predict\(\) in seat 1 gave .* a number"):
        model.replies(np.zeros((1, 3), int))


@pytest.mark.parametrize("answer", [(0, 0), (0, 0, 0, 0), (0, 2, 0), (0, 0.5, 0), 1, np.array(1)])
def test_a_bad_prediction_is_named(answer):
    model = custom_strategy(Answers, {"answer": answer})(seats_of(2))
    with pytest.raises(InputError, match=r"in seat 2 gave .* an action for each player"):
        model.predict(np.zeros((1, 3), int))


def test_a_missing_method_and_a_bad_save_are_named():
    class Careless(Saving):
        def save(self):
            return {"total": self.total}

    with pytest.raises(InputError, match=r"the utility model Saving has no method predict\(\)"):
        custom_utility(Saving)(seats_of(0))
    with pytest.raises(InputError, match=r"Careless.save\(\) .* must give a string"):
        CustomAgent(Careless).team(seats_of(0)).snapshot()


def test_only_a_class_with_a_freeze_method_can_be_frozen():
    class Counter:
        def __init__(self, seat):
            self.action, self.step = 0, 1

        def act(self):
            return self.action

        def observe(self, joint, payoff):
            self.action += self.step

    class Freezable(Counter):
        def freeze(self):
            self.step = 0

    team, draws = CustomAgent(Freezable).team(seats_of(0, 2)), np.empty((2, 0))
    team.freeze(np.array([True, False]))
    assert team.step(Observation(np.zeros((2, 3), int), np.zeros(2)), draws).tolist() == [0, 1]
    with pytest.raises(InputError, match="Counter cannot be frozen"):
        CustomAgent(Counter).team(seats_of(0)).freeze(np.array([True]))
