from copy import deepcopy
from dataclasses import dataclass
from math import exp, inf, nan

import numpy as np
import pytest

from layla_ref.batch.state import StateOwner
from layla_ref.draws import Purpose, stream
from layla_ref.fixed import Constant, UniformRandom
from layla_ref.games.normal_form import FunctionGame
from layla_ref.simulation import Noise, Simulation, add_action_noise, add_payoff_noise
from tests.support import assert_close, floats, refused

GAME = FunctionGame((3, 5, 3), lambda a: [a[0] + 0.5, 10 * a[1], 100 * a[2] + a[0]])


class Spies(StateOwner):
    """Note all that they are told, and play the number of their steps plus a drawn action."""

    draws_per_round = 2

    def __init__(self, seats):
        self.seats, self.told, self.state = seats, [], (np.array(0),)

    def step(self, observation, draws):
        self.told.append((observation, draws))
        self.state = (self.state[0] + 1,)
        return (self.state[0] + (10 * draws[:, 0]).astype(int)) % self.seats.actions


@dataclass(frozen=True)
class Spy:
    def team(self, seats):
        return Spies(seats)

    def state_bytes(self, action_counts, seat):
        return 8


def play(simulation, rounds):
    return tuple(simulation.step() for _ in range(rounds))


@pytest.mark.clause("SIM-1")
def test_a_round_pays_the_joint_action():
    simulation = Simulation(GAME, [Constant(1), Constant(4), Constant(2)], [0])
    assert simulation.rounds_played == 0
    for number in (1, 2):
        played = simulation.step()
        assert played.number == simulation.rounds_played == number
        assert (played.joint.tolist(), played.joint.dtype) == ([[1, 4, 2]], np.int64)
        assert played.payoffs.tolist() == played.told.tolist() == [[1.5, 40, 201]]


@pytest.mark.clause("SIM-1", "SIM-2", "SIM-4", "SIM-5")
@pytest.mark.parametrize("noise", [Noise(), Noise(action=1, payoff=2)])
def test_an_agent_is_told_the_last_joint_action_and_its_own_payoff(noise):
    simulation = Simulation(GAME, [Spy(), Constant(4), Spy()], [7, 3], noise)
    first, _ = play(simulation, 2)
    (nothing, _), (seen, _) = simulation.teams[0].team.told
    assert nothing is None
    assert_close(seen.joint, first.joint[[0, 0, 1, 1]])
    assert_close(seen.payoff, first.told[[0, 0, 1, 1], [0, 2, 0, 2]])


@pytest.mark.clause("SIM-3", "DRAW-2")
def test_a_team_has_one_action_count_and_each_member_its_own_streams():
    simulation = Simulation(GAME, [Spy()] * 3, [7, 3])
    play(simulation, 2)
    outer, middle = (seated.team for seated in simulation.teams)
    assert (outer.seats.seat.tolist(), middle.seats.seat.tolist()) == ([0, 2, 0, 2], [1, 1])
    assert outer.seats.action_counts == (3, 5, 3)
    owners = [(7, 0), (7, 2), (3, 0), (3, 2)]
    assert_close(outer.told[1][1], [stream(*who, Purpose.ROUNDS, 2, 2) for who in owners])
    setup = [stream(*who, Purpose.SETUP, 0, 3) for who in owners]
    assert_close(outer.seats.draws(Purpose.SETUP, 3), setup)


@pytest.mark.clause("SIM-3", "DRAW-2")
def test_a_run_does_not_depend_on_the_runs_beside_it():
    kinds, noise = [Spy(), UniformRandom(), Spy()], Noise(0.3, 1)
    together = play(Simulation(GAME, kinds, [4, 9, 2], noise), 8)
    for among, alone in zip(together, play(Simulation(GAME, kinds, [9], noise), 8), strict=True):
        assert_close((among.joint[1], among.told[1]), (alone.joint[0], alone.told[0]), within=0)


@pytest.mark.clause("SIM-3", "FIXED-1")
@pytest.mark.parametrize(
    ("kinds", "seeds", "message"),
    [
        ([Spy()] * 2, [0], "2 agents cannot fill 3 seats"),
        ([Spy()] * 3, [], "give at least one seed, and none below 0"),
        ([Spy()] * 3, [1, -1], "give at least one seed, and none below 0"),
        ([Spy(), Constant(3), Constant(3)], [0], "seat 2 has no action 3"),
    ],
)
def test_a_society_that_cannot_play_is_refused(kinds, seeds, message):
    with refused(message):
        Simulation(GAME, kinds, seeds)


@pytest.mark.clause("SIM-4")
def test_an_action_slips_only_below_the_rate():
    slip, which = floats(0.24, 0.25, 0), floats(0.9, 0.9, 0.5)
    assert add_action_noise(
        np.array([0, 1, 0]), np.array([3, 5, 4]), 0.25, slip, which
    ).tolist() == [
        2,
        1,
        2,
    ]


@pytest.mark.clause("SIM-5")
def test_payoff_noise_is_the_box_muller_transform():
    radius = np.full(3, 1 - exp(-4.5))  # three standard deviations
    assert_close(add_payoff_noise(floats(1, 1, 1), 2, radius, floats(0, 1 / 6, 0.5)), [7, 4, -5])


@pytest.mark.clause("SIM-4", "SIM-5")
def test_noise_takes_four_draws_a_round_and_results_count_the_true_payoff():
    simulation = Simulation(GAME, [Constant(0)] * 3, [7, 3], Noise(action=0.5, payoff=2))
    for played, result in enumerate(play(simulation, 3)):
        assert_close(result.payoffs, GAME.payoffs(result.joint))
        for run, seat in np.ndindex(2, 3):
            d = stream([7, 3][run], seat, Purpose.NOISE, 4 * played, 4)
            assert result.joint[run, seat] == (d[0] < 0.5) * int(d[1] * GAME.action_counts[seat])
            error = 2 * np.sqrt(-2 * np.log(1 - d[2])) * np.cos(2 * np.pi * d[3])
            assert_close(result.told[run, seat], result.payoffs[run, seat] + error)


@pytest.mark.clause("SIM-4", "SIM-5")
def test_noise_outside_its_range_is_refused():
    Noise(action=0, payoff=0)
    Noise(action=1, payoff=0.5)
    for rate in (-0.1, 1.1, nan):
        with refused("action noise must be between 0 and 1"):
            Noise(action=rate)
    for deviation in (-0.1, inf, nan):
        with refused("payoff noise must be finite and not negative"):
            Noise(payoff=deviation)


@pytest.mark.clause("SIM-6")
@pytest.mark.parametrize("rounds", [0, 4])
def test_a_restored_run_goes_on_as_the_original(rounds):
    original, copy = (Simulation(GAME, [Spy()] * 3, [1, 2], Noise(0.2, 1)) for _ in range(2))
    play(original, rounds)
    copy.restore(deepcopy(original.snapshot()))
    assert_close(play(copy, 5), play(original, 5), within=0)


@pytest.mark.clause("SIM-6")
def test_the_saved_names_and_shapes():
    saved = Simulation(GAME, [Spy()] * 3, [1, 2]).snapshot()
    last = {f"last.{name}": [[0] * 3] * 2 for name in ("joint", "payoffs", "told")}
    expected = {"last.number": 0, **last, "team0.0": 0, "team1.0": 0}
    assert {name: leaf.tolist() for name, leaf in saved.items()} == expected
