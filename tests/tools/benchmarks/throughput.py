"""Agent-steps per second of whole runs, exploration and recording included."""

from statistics import fmean

import layla_ref as layla
from tests.tools.benchmarks.measuring import Row, rate, society, warm_up
from tests.tools.benchmarks.open_spiel_learners import dqn, q_learner, steps_per_second

YARDSTICK_STEPS = 6000


def beside_dqn(work, experiment, trials=1):
    """The trial with the median ratio. DQN runs before and after each, since machines drift."""
    rows, before = [], steps_per_second(dqn, experiment.game, YARDSTICK_STEPS)
    for _ in range(trials):
        speed, text = rate(experiment)
        after = steps_per_second(dqn, experiment.game, YARDSTICK_STEPS)
        theirs, before = fmean([before, after]), after
        rows.append((Row(work, text, f"DQN, {theirs:,.0f}/s", speed / theirs), speed))
    return sorted(rows, key=lambda trial: trial[0].ratio)[trials // 2]


def against_open_spiel():
    warm_up()
    for players, resources in (2, 2), (5, 4):
        experiment = society(players, resources, seeds=20)
        row, speed = beside_dqn(f"{players}x{resources}, 20 seeds", experiment, trials=3)
        yield row
        tabular = steps_per_second(q_learner, experiment.game, 3 * YARDSTICK_STEPS)
        beside = f"tabular Q-learning, {tabular:,.0f}/s"
        yield Row("the same", row.measured, beside, speed / tabular)
        alone = society(players, resources, seeds=1)
        yield beside_dqn(f"{players}x{resources}, one seed", alone, trials=3)[0]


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
        ("2x2, 200 seeds", society(2, 2, seeds=200)),
        ("3x3, 20 seeds", society(3, 3, seeds=20)),
        ("20x4, 2 seeds", society(20, 4, seeds=2)),
        (
            "a user's agent on 5x4, 20 seeds",
            layla.Experiment(layla.LoadGame(5, 4), layla.CustomAgent(WinStayLoseShift), seeds=20),
        ),
    ):
        yield beside_dqn(work, experiment)[0]
