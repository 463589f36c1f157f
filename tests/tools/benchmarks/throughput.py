"""Agent-steps per second of whole runs, exploration and recording included."""

from dataclasses import replace
from statistics import fmean

import layla_ref as layla
from tests.tools.benchmarks.measuring import Row, rate, society, warm_up
from tests.tools.benchmarks.open_spiel_learners import dqn, q_learner, steps_per_second

ROUNDS = 3000
YARDSTICK_STEPS = 10_000


def beside_dqn(work, experiment, at_least=None, trials=1):
    """The trial with the median ratio. DQN runs before and after each, since machines drift."""
    rows, before = [], steps_per_second(dqn, experiment.game, YARDSTICK_STEPS)
    for _ in range(trials):
        speed, text = rate(experiment)
        after = steps_per_second(dqn, experiment.game, YARDSTICK_STEPS)
        theirs, before = fmean([before, after]), after
        rows.append((Row(work, text, f"DQN, {theirs:,.0f}/s", speed / theirs, at_least), speed))
    return sorted(rows, key=lambda trial: trial[0].ratio)[trials // 2]


def against_open_spiel():
    warm_up()
    for work, experiment, target in (
        ("2x2, 20 seeds", society(2, 2, seeds=20, rounds=ROUNDS), 5),
        ("5x4, 32 ranks, 20 seeds", society(5, 4, seeds=20, rounds=ROUNDS, ranks=32), 3),
        ("5x4, 256 ranks, 20 seeds", society(5, 4, seeds=20, rounds=ROUNDS), 2),
    ):
        row, speed = beside_dqn(work, experiment, target, trials=3)
        yield row
        tabular = steps_per_second(q_learner, experiment.game, 3 * YARDSTICK_STEPS)
        yield Row(
            "the same", row.measured, f"tabular Q-learning, {tabular:,.0f}/s", speed / tabular
        )
    large, text = rate(replace(layla.load("load-50x5"), seeds=1))
    work = "load-50x5 preset, one seed: time per step"
    yield Row(work, text, f"load-5x4 preset, {speed:,.0f}/s", speed / large, at_most=3)


class WinStayLoseShift:
    """A user's agent that costs next to nothing, so that the adapter is what gets timed."""

    def __init__(self, seat):
        self.seat, self.action, self.payoff = seat, 0, 0.0

    def act(self):
        return self.action

    def observe(self, joint, payoff):
        if payoff <= self.payoff:
            self.action = self.seat.random.randrange(self.seat.actions)
        self.payoff = payoff


def other_cases():
    warm_up()
    for work, experiment in (
        ("2x2, one seed", society(2, 2, seeds=1, rounds=ROUNDS)),
        ("5x4, 256 ranks, one seed", society(5, 4, seeds=1, rounds=ROUNDS)),
        ("3x3, 64 ranks, 20 seeds", society(3, 3, seeds=20, rounds=ROUNDS)),
        ("7x3, 64 ranks, 10 seeds", society(7, 3, seeds=10, rounds=ROUNDS)),
        ("20x4, 256 ranks, 4 seeds", society(20, 4, seeds=4, rounds=ROUNDS)),
        (
            "a user's agent on 5x4, 20 seeds",
            layla.Experiment(layla.LoadGame(5, 4), layla.CustomAgent(WinStayLoseShift), seeds=20),
        ),
    ):
        yield beside_dqn(work, experiment)[0]
