from dataclasses import replace

import numpy as np
import pytest

from layla_ref.agent import (
    Control,
    Draws,
    Layer,
    Layla,
    commit_to_action,
    has_started,
    measure_progress,
    named_draws,
    share_missed,
)
from layla_ref.batch.state import StateOwner
from layla_ref.batch.team import Observation
from layla_ref.errors import InputError
from layla_ref.settings import Settings
from layla_ref.social.soccer_n import Proposal
from layla_ref.strategy.evolution import BreedingDraws
from layla_ref.utility.exploration import Progress
from tests.support import LAST_DRAW, NO, YES, assert_close, floats, seats

SETTINGS = Settings(
    dialect="paper",
    error_window=2,
    utility_threshold=0.25,
    min_exploration=2,
    max_exploration=9,
    strategy_threshold=0.5,
    reply="best",
    payoff_scale="zero",
    randomisation=0.25,
)
SLIDES = replace(SETTINGS, dialect="slides")


def control(rounds, error=0.0, judged=0, missed=0.0, explored=False, foresees=False):
    """Payoffs have ranged from 2 to 10."""
    joint, extremes = np.array([0, 0]), map(np.array, (2.0, 10.0))
    progress = (Progress(*map(np.array, pair)) for pair in [(rounds, error), (judged, missed)])
    return Control(joint, joint + 1, *extremes, *progress, np.array(explored), np.array(foresees))


def assess(old, payoff=6.0, predicted=6.0, missed=0.0, settings=SETTINGS):
    seen = Observation(np.array([2, 3]), np.array(payoff))
    return measure_progress(old, seen, np.array(predicted), np.array(missed), settings)


class Layers(StateOwner):
    """Stands in for all three layers, with fixed answers and a log of the calls."""

    def __init__(self):
        self.state, self.log = (), []

    def learn(self, *arguments):
        self.log.append(arguments)
        return floats(5)

    def predict(self, joint):
        self.log.append(joint)
        return (joint + 1) % 2

    def replies(self, joint):
        self.log.append(joint)
        return floats([1, 3, 0, 4])

    def step(self, inputs):
        self.log.append(inputs)
        return Proposal(np.array([[False, True, True, False]]), floats([9, 1, 2, 9]), ())


def scripted(settings):
    """An agent in seat 1 of three, and the log of its layers."""
    layers, place = Layers(), seats((2, 4, 2), (1,))

    def factory(*given):
        assert given in [(place,), (place, settings)]
        return layers

    return Layla(settings, factory, factory, factory).team(place), layers


def observe(team, joint, payoff):
    draws = floats([0.8, 0.9, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6])
    return team.step(Observation(np.array([joint]), floats(payoff)), draws)


@pytest.mark.clause("AGENT-1")
def test_the_eight_draws_in_their_order():
    breeding = BreedingDraws(mother=[3], father=[4], cut=[5], mutate=[6], locus=[7])
    expected = Draws(explore=[0], randomise=[1], choose=[2], breeding=breeding)
    assert_close(named_draws(floats(range(8))), expected)
    assert scripted(SETTINGS)[0].draws_per_round == 8


@pytest.mark.clause("AGENT-2")
def test_only_opponents_count_as_missed():
    expected, joint = np.array([[0, 1, 2, 3, 4]] * 2), np.array([[9, 9, 2, 3, 4]] * 2)
    assert_close(share_missed(expected, joint, np.array([1, 4])), [0.25, 0.5])
    assert share_missed(np.array([0, 0]), np.array([1, 1]), np.array(0)) == 1
    assert share_missed(np.array([0]), np.array([1]), np.array(0)) == 0


@pytest.mark.clause("AGENT-2")
def test_the_first_observation_sets_both_extremes_and_judges_no_prediction():
    expected = Control([2, 3], [1, 1], 6, 6, Progress(1, 4), Progress(0, 0), False, False)
    assert_close(assess(control(0), predicted=2, missed=1), expected)


@pytest.mark.clause("AGENT-2")
@pytest.mark.parametrize(("payoff", "lowest", "highest"), [(-1, -1, 10), (12, 2, 12)])
def test_later_observations_widen_the_extremes_and_track_both_errors(payoff, lowest, highest):
    new = assess(control(5, 4, 3, 0.5), payoff, payoff + 8, missed=1)
    expected = Control([2, 3], [1, 1], lowest, highest, Progress(6, 6), Progress(4, 0.75), 0, 0)
    assert_close(new, expected)


@pytest.mark.clause("AGENT-2", "EXPL-3")
@pytest.mark.parametrize(
    ("rounds", "error", "explored"), [(1, 4, True), (1, 4.1, False), (7, 50, False), (8, 50, True)]
)
def test_exploration_ends_on_the_new_count_and_error(rounds, error, explored):
    assert assess(control(rounds, error)).explored == explored


@pytest.mark.clause("AGENT-2")
@pytest.mark.parametrize(
    ("judged", "missed", "foresees"), [(0, 0, False), (1, 0, True), (1, 0.1, False)]
)
def test_foresight_needs_a_full_window_of_good_predictions(judged, missed, foresees):
    assert assess(control(3, 0, judged, missed), missed=judged).foresees == foresees


@pytest.mark.clause("AGENT-2")
def test_the_caller_may_reuse_the_array_of_an_observation():
    seen = Observation(np.array([2, 3]), np.array(6.0))
    new = measure_progress(control(1), seen, np.array(6.0), np.array(0.0), SETTINGS)
    seen.joint[:] = 0
    assert new.previous.tolist() == [2, 3]


@pytest.mark.clause("AGENT-2")
def test_both_flags_latch():
    new = assess(control(3, 50, 3, 1, explored=True, foresees=True), missed=1)
    assert new.explored
    assert new.foresees


@pytest.mark.clause("AGENT-3")
def test_only_in_the_slides_does_a_layer_wait_for_the_one_below():
    started = [has_started(ready, each) for each in (SETTINGS, SLIDES) for ready in (NO, YES)]
    assert started == [True, True, False, True]


@pytest.mark.clause("AGENT-2", "AGENT-3", "AGENT-5")
@pytest.mark.parametrize(
    ("settings", "strategy", "judged", "social"),
    [(SETTINGS, "01111", "01234", "11111"), (SLIDES, "00111", "00012", "00001")],
)
def test_the_rounds_in_which_the_upper_layers_start(settings, strategy, judged, social):
    team, layers = scripted(replace(settings, min_exploration=3))
    for t in range(5):
        observe(team, [t % 2, 0, t % 2], 5)
        _, (_, _, learning, _), _, _, inputs = layers.log[-5:]
        got = learning, team.control.state.strategy.samples, inputs.active, inputs.explored
        assert_close(got, ([int(strategy[t])], [int(judged[t])], [int(social[t])], [t >= 2]))


@pytest.mark.clause("AGENT-4")
@pytest.mark.parametrize(("reply", "strategic"), [("best", 3), ("proportional", 1)])
def test_the_highest_layer_with_something_to_say_decides(reply, strategic):
    explored, randomise = np.array([False, True, True, True]), floats(0.9, 0.24, 0.25, 0.25)
    feasible = np.outer([1, 1, 1, 0], [1, 0, 1, 0, 0]) > 0
    proposal = Proposal(feasible, floats(*[[1, 9, 2, 9, 9]] * 4), ())
    values = floats(*[[0.2, 0.2, 0.1, 0.5, 0]] * 4)
    draws = Draws(np.full(4, LAST_DRAW), randomise, np.full(4, 0.3), None)
    action, layer = commit_to_action(
        explored, values, proposal, draws, replace(SETTINGS, reply=reply)
    )
    assert action.tolist() == [4, 4, 2, strategic]
    assert (
        layer.tolist()
        == [Layer.UTILITY, Layer.UTILITY, Layer.SOCIAL, Layer.STRATEGY]
        == [0, 0, 2, 1]
    )


@pytest.mark.clause("AGENT-5", "AGENT-6")
def test_without_an_observation_the_agent_explores_and_stays_at_zero():
    team, layers = scripted(SETTINGS)
    assert team.step(None, floats([0.5, *[0] * 7])).tolist() == [2]
    assert layers.log == []
    assert team.trace is None
    joint, none = [[0, 0, 0]], Progress([0], [0])
    assert_close(team.control.state, Control(joint, joint, [0], [0], none, none, [0], [0]))


@pytest.mark.clause("AGENT-5")
def test_a_step_passes_the_round_up_through_the_layers():
    team, layers = scripted(SETTINGS)
    first, second = [1, 3, 0], [0, 2, 0]
    assert observe(team, first, 4).tolist() == [3]
    assert layers.log[-1].before.tolist() == [first]
    assert observe(team, second, 12).tolist() == [3]

    (seen, _), transition, asked, replied_to, inputs = layers.log[5:]
    values = [[0.125, 0.375, 0, 0.5]]
    assert_close(seen, Observation([second], [12]))
    breeding = BreedingDraws([0.2], [0.3], [0.4], [0.5], [0.6])
    assert_close(transition, ([first], [second], [True], breeding))
    assert_close((asked, replied_to), ([second], [[1, 1, 1]]))
    assert_close((inputs.before, inputs.now, inputs.values), ([first], [second], values))
    assert inputs.utility is layers
    assert inputs.foreseen.tolist() == [[True, False, False]]

    trace = team.trace
    assert_close((trace.utility_error, trace.strategy_error), ([(1 + 7) / 2 / 8], [0.5]))
    assert_close((trace.expected, trace.replies), ([[1, 1, 1]], [[1, 3, 0, 4]]))
    assert_close((trace.values, trace.proposal.scores), (values, [[9, 1, 2, 9]]))
    assert_close((trace.layer, trace.action), ([Layer.UTILITY], [3]))


@pytest.mark.clause("AGENT-4", "AGENT-5")
def test_once_it_has_explored_the_agent_follows_the_proposal():
    team, _ = scripted(SETTINGS)
    assert [observe(team, [0, 0, 0], 5).item() for _ in range(3)] == [3, 2, 2]


@pytest.mark.clause("AGENT-6")
def test_a_restored_agent_carries_on_from_the_snapshot():
    (original, _), (copy, _) = scripted(SETTINGS), scripted(SETTINGS)
    observe(original, [1, 3, 0], 5)
    copy.restore(original.snapshot())
    assert observe(copy, [0, 0, 0], 5) == observe(original, [0, 0, 0], 5) == 2
    assert_close(copy.control.state, original.control.state)


@pytest.mark.clause("AGENT-6")
def test_the_state_has_four_parts_that_follow_the_settings_and_never_grow():
    settings = replace(SETTINGS, hidden_units=3, memory=5, population=6, ranks=7)
    team = Layla(replace(settings, neighbourhood="complete")).team(seats((2, 4, 2), (1,)))

    def form():
        return {name: (leaf.shape, leaf.dtype) for name, leaf in team.snapshot().items()}

    start = form()
    assert {name.split(".")[0] for name in start} == {"control", "utility", "strategy", "social"}
    assert start["utility.network.weights.hidden"] == ((1, 3, 4), np.float64)
    assert start["control.utility.samples"] == ((1,), np.int64)
    assert start["strategy.genes"] == ((1, 4, 6, 4), np.int8)
    assert start["social.0.s1.p"] == ((2, 2, 4, 7), np.float64)
    for t in range(8):
        observe(team, [t % 2, t % 4, 0], t)
    assert form() == start


@pytest.mark.clause("AGENT-6")
@pytest.mark.parametrize(
    ("counts", "changes"),
    [
        ((4, 4), {}),
        ((1,), {}),
        ((16,) * 5, {"ranks": None}),
        ((3, 2, 40, 2), {"neighbourhood": "random", "neighbours": 1, "ranks": 500}),
        ((2,) * 30, {"neighbourhood": "complete"}),
        ((8,) * 6, {"population": 4096}),
        ((8,) * 6, {"memory": 65536}),
        ((8,) * 6, {"hidden_units": 4096, "lesson_size": 1}),
    ],
)
def test_the_stated_memory_bounds_the_real_arrays(counts, changes):
    kind = Layla(replace(SETTINGS, **changes))
    teams = (kind.team(seats(counts, seed=seed)) for seed in range(4))
    real = max(sum(leaf.nbytes for leaf in team.snapshot().values()) for team in teams)
    assert real <= kind.state_bytes(counts, 0) <= 20 * real


@pytest.mark.clause("AGENT-6")
@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ({"utility": "exact"}, r"utility=UTILITY_CONTROLS\[name\]\(game\)"),
        ({"social": None}, "social must be a model"),
        ({"settings": {"ranks": 4}}, r"Layla\(Settings\(ranks=32\)\)"),
    ],
)
def test_a_wrong_part_is_refused_with_what_to_write(given, advice):
    with pytest.raises(InputError, match=advice):
        Layla(**given)


@pytest.mark.clause("AGENT-2", "EXPL-3")
def test_the_agent_says_how_long_it_explores():
    team, _ = scripted(SETTINGS)
    flags = []
    for _ in range(3):
        flags.append(team.exploring().item())
        observe(team, [0, 0, 0], 5)
    assert flags == [True, True, False]
    assert Layla(SETTINGS).exploration_rounds((2, 2), 0) == 9


@pytest.mark.clause("AGENT-7")
def test_the_layers_of_a_frozen_agent_are_told_not_to_learn():
    team, layers = scripted(SETTINGS)
    observe(team, [0, 0, 0], 5)
    team.freeze(np.array([True]))
    observe(team, [1, 3, 0], 50)
    (_, utility), (_, _, strategy, _), _, _, inputs = layers.log[-5:]
    assert_close((utility, strategy, inputs.active), ([False],) * 3)
    assert_close((team.control.state.previous, team.control.state.highest), ([[1, 3, 0]], [5]))
    assert_close(team.row_owners("control.highest"), [0])


@pytest.mark.clause("AGENT-5", "VAL-4", "PROF-4")
def test_on_the_received_scale_values_lie_among_the_payoffs_and_nothing_is_foreseen_at_first():
    team, layers = scripted(replace(SETTINGS, payoff_scale="received"))
    observe(team, [0, 0, 0], 8)
    assert not layers.log[-1].foreseen.any()
    observe(team, [0, 0, 0], -2)
    assert_close(team.trace.values, [[0.3, 0.5, 0.2, 0.6]])


@pytest.mark.clause("SIM-3", "AGENT-6")
def test_a_mixed_team_has_each_members_numbers_and_says_whose_each_saved_row_is():
    kinds = [Layla(replace(SETTINGS, compromise=gamma)) for gamma in (0.5, 2)]
    assert kinds[0].mixing_key() == kinds[1].mixing_key() != Layla(SLIDES).mixing_key()
    team = kinds[0].mixed_team(seats((2, 3, 2, 3), (0, 2)), kinds)
    assert team.settings.compromise.tolist() == [0.5, 2]
    assert team.row_owners("social.0.s1.p").tolist() == [0, 0, 1, 1]
    assert team.row_owners("utility.samples.bits").tolist() == [0, 1]
