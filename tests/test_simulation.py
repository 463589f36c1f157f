from copy import deepcopy
from dataclasses import dataclass
from math import exp, inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.batch.state import StateOwner
from layla_ref.draws import Purpose, stream
from layla_ref.errors import InputError
from layla_ref.fixed import Constant, UniformRandom
from layla_ref.games.normal_form import FunctionGame, TableGame, payoff_table
from layla_ref.simulation import Change, Noise, Runs, Simulation, add_action_noise, add_payoff_noise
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


class Echoes(StateOwner):
    """Their play depends on their own step, their draws and all that they have been told."""

    draws_per_round = 1

    def __init__(self, seats, steps):
        self.seats, self.steps, self.state = seats, np.array(steps), (np.zeros(seats.size),)

    def step(self, observation, draws):
        heard = 0 if observation is None else observation.joint.sum(axis=1) + observation.payoff
        self.state = (self.state[0] + self.steps + heard,)
        return (self.state[0] + 3 * draws[:, 0]).astype(int) % self.seats.actions


@dataclass(frozen=True)
class Echo(Spy):
    step: int

    def team(self, seats):
        return Echoes(seats, self.step)

    def mixing_key(self):
        return ()

    def mixed_team(self, seats, kinds):
        return Echoes(seats, [kind.step for kind in kinds])


TABLE = payoff_table(GAME)
GAMES = st.sampled_from([TableGame(TABLE), TableGame(7 - 2 * TABLE)])
KINDS = st.sampled_from([Echo(1), Echo(2), UniformRandom(), Constant(1)])
NOISES = st.sampled_from([Noise(), Noise(action=0.4), Noise(payoff=2), Noise(0.1, 1)])
CHANGES = st.builds(
    Change,
    st.integers(1, 6),
    game=st.none() | GAMES,
    noise=st.none() | NOISES,
    agents=st.dictionaries(st.integers(0, 2), KINDS),
    actions=st.dictionaries(st.integers(0, 2), st.integers(0, 2)),
)
RUNS = st.builds(
    Runs,
    GAMES,
    st.tuples(KINDS, KINDS, KINDS),
    st.lists(st.integers(0, 3), min_size=1, max_size=2),
    NOISES,
    st.lists(CHANGES, max_size=2, unique_by=lambda change: change.round).map(
        lambda changes: sorted(changes, key=lambda change: change.round)
    ),
)


def history(simulation, rounds=7):
    """The actions, payoffs and told payoffs, as (runs, rounds, 3, players)."""
    return np.array([(r.joint, r.payoffs, r.told) for r in play(simulation, rounds)]).transpose(
        2, 0, 1, 3
    )


@pytest.mark.clause("SIM-3", "DRAW-2")
@given(st.lists(RUNS, min_size=1, max_size=3))
def test_any_runs_that_are_computed_together_play_as_each_does_alone(groups):
    alone = [
        history(Simulation(runs.game, runs.kinds, [seed], runs.noise, runs.changes))[0]
        for runs in groups
        for seed in runs.seeds
    ]
    assert np.array_equal(history(Simulation.of(groups)), alone)


@pytest.mark.clause("SIM-3")
def test_kinds_that_can_mix_share_a_team_across_societies():
    groups = [Runs(GAME, [Echo(step), Constant(0), Echo(step)], [0]) for step in (1, 2)]
    assert [seated.run.tolist() for seated in Simulation.of(groups).teams] == [[0, 0, 1, 1], [0, 1]]
    with refused("games that are played side by side must have equal action counts"):
        Simulation.of([*groups, Runs(TableGame([[1.0]]), [Spy()], [0])])


@pytest.mark.clause("SIM-2")
@given(st.integers(0, 99), st.floats(-9, 9), NOISES)
def test_what_others_are_paid_does_not_reach_an_agent(seed, scale, noise):
    kinds = [Echo(1), UniformRandom(), UniformRandom()]
    first, second = (
        history(Simulation(TableGame(table), kinds, [seed], noise))[:, :, 0]
        for table in (TABLE, TABLE * [1, scale, scale])
    )
    assert np.array_equal(first, second)


@pytest.mark.clause("SIM-6", "SIM-7")
@given(st.lists(RUNS, min_size=1, max_size=2), st.integers(0, 7))
def test_any_runs_go_on_from_a_snapshot_as_the_originals(groups, rounds):
    original, copy = Simulation.of(groups), Simulation.of(groups)
    play(original, rounds)
    copy.restore(original.snapshot())
    assert np.array_equal(history(copy), history(original))


@pytest.mark.clause("SIM-7")
@given(RUNS, CHANGES)
def test_a_change_leaves_the_rounds_before_it_alone(runs, change):
    plain, changed = (
        history(Simulation(runs.game, runs.kinds, runs.seeds, runs.noise, changes))
        for changes in ([], [change])
    )
    assert np.array_equal(plain[:, : change.round - 1], changed[:, : change.round - 1])


@pytest.mark.clause("SIM-7")
def test_a_game_and_an_agent_stay_but_a_forced_action_lasts_one_round():
    changes = [
        Change(2, actions={0: 2}),
        Change(4, game=TableGame(-TABLE), agents={1: Constant(3)}),
        Change(5, noise=Noise(payoff=1)),
    ]
    (run,) = history(Simulation(GAME, [Constant(0)] * 3, [0], changes=changes), 5)
    assert run[:, 0, :2].tolist() == [[0, 0], [2, 0], [0, 0], [0, 3], [0, 3]]
    assert run[:, 1, 0].tolist() == [0.5, 2.5, 0.5, -0.5, -0.5]
    assert (run[:, 1, 0] != run[:, 2, 0]).tolist() == [False] * 4 + [True]


@pytest.mark.clause("SIM-7")
def test_a_newcomer_starts_without_an_observation_and_with_the_draws_of_its_round():
    simulation = Simulation(GAME, [Constant(0)] * 3, [7], changes=[Change(3, agents={1: Spy()})])
    *_, third, _ = play(simulation, 4)
    _, newcomers = simulation.teams
    (nothing, draws), (seen, _) = newcomers.team.told
    assert nothing is None
    assert_close((draws, seen.joint), ([stream(7, 1, Purpose.ROUNDS, 4, 2)], third.joint))


@pytest.mark.clause("SIM-7")
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([Change(1.5)], "in whole numbers"),
        ([Change(0)], "must rise from 1 up"),
        ([Change(2), Change(2)], "must rise from 1 up"),
        ([Change(2, game=TableGame([[1.0]]))], "round 2: the players must keep their numbers"),
        ([Change(2, agents={3: Spy()})], "the game has no seat 3"),
        ([Change(2, actions={-1: 0})], "the game has no seat -1"),
        ([Change(2, actions={0: 3})], "seat 0 has no action 3"),
    ],
)
def test_a_change_that_does_not_fit_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        Simulation(GAME, [Spy()] * 3, [0], changes=changes)
