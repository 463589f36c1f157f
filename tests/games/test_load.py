from math import nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.errors import InputError
from layla_ref.games.lines import reference_lines
from layla_ref.games.load import LoadGame, accessed, greed_is_dominant
from layla_ref.games.normal_form import TableGame, payoff_table
from layla_ref.games.protocols import pair_payoffs, reply_payoffs
from tests.strategies import generators
from tests.support import any_batch, assert_batch_is_one_at_a_time, assert_close, refused


def equilibria(game):
    """Every pure equilibrium and whether it is strict, by trying every deviation."""
    table, found = payoff_table(game), {}
    for joint in np.ndindex(game.action_counts):
        losses = [
            table[joint][seat] - table[*joint[:seat], action, *joint[seat + 1 :]][seat]
            for seat, count in enumerate(game.action_counts)
            for action in set(range(count)) - {joint[seat]}
        ]
        if min(losses) >= -1e-12:
            found[joint] = min(losses) > 1e-12
    return found


@pytest.mark.clause("LOAD-1")
def test_an_action_is_a_set_of_resources():
    assert LoadGame(2, 5).action_counts == (32, 32)
    assert accessed(np.array([6, 1]), 3).tolist() == [[0, 1, 1], [1, 0, 0]]


@pytest.mark.clause("LOAD-2", "LOAD-3")
def test_players_earn_only_from_what_they_access():
    game = LoadGame(3, 3, value=[60, 20, 9], cost=[1, 2, 3], slope=[2, 1, 1], latency=[1, 3, 0])
    shared, alone = 60 / (2 * 5) - 1, 20 / (1 * 4) - 2
    assert_close(game.payoffs(np.array([0b001, 0b011, 0])), [shared, shared + alone, 0])


@pytest.mark.clause("LOAD-3")
def test_the_default_parameters():
    assert_close(LoadGame(5, 2).earnings(np.array([1, 5])), [99, 3])
    assert LoadGame(5, 2, value=100).value.dtype == np.float64
    assert_close(LoadGame(3, 2, value=[36, 0.72]).cost, [1, 0.02])


@pytest.mark.clause("LOAD-3", "LOAD-4")
@pytest.mark.parametrize(("players", "resources"), [(1, 1), (2, 2), (50, 5), (10_000, 16)])
def test_the_defaults_make_greed_dominant_at_every_size(players, resources):
    assert greed_is_dominant(LoadGame(players, resources))


@pytest.mark.clause("LOAD-3")
@pytest.mark.parametrize(
    ("change", "message"),
    [
        *(({"players": n}, "players must be from 1 to 10000") for n in (0, 10_001)),
        *(({"resources": n}, "resources must be from 1 to 16") for n in (0, 17)),
        ({"value": [1, 0]}, "value must be above 0"),
        ({"slope": [1, 0]}, "slope must be above 0"),
        ({"latency": [0, -0.1]}, "latency must not be negative"),
        *(
            ({name: [1, 1, 1]}, f"{name} must be one number, or 2: one for each resource")
            for name in ("value", "cost", "slope", "latency")
        ),
    ],
)
def test_parameters_outside_their_range_are_refused(change, message):
    with refused(message):
        LoadGame(**{"players": 3, "resources": 2} | change)


@pytest.mark.clause("LOAD-3", "GAME-1")
def test_a_short_access_time_cannot_lift_a_payoff_past_the_limit():
    assert LoadGame(2, 1, 1e150, cost=0, slope=0.25, latency=0.75).earnings(np.array(1)) == 1e150
    with refused("value / (latency + slope) must be at most 1e+150"):
        LoadGame(2, 2, [1, 1e150], slope=0.25, latency=0.5)


@pytest.mark.clause("LOAD-3")
def test_a_cost_must_be_a_number():
    with pytest.raises(InputError, match="NaN"):
        LoadGame(2, 2, cost=nan)


@pytest.mark.clause("LOAD-4")
@pytest.mark.parametrize(
    ("cost", "strict", "dominant"),
    [(2, [True], True), (2.5, [False] * 9, False), (3, [True] * 4, False)],
)
def test_the_equilibria_of_two_players_as_the_cost_passes_the_bound(cost, strict, dominant):
    game = LoadGame(2, 2, value=10, cost=cost)
    assert (list(equilibria(game).values()), greed_is_dominant(game)) == (strict, dominant)


@pytest.mark.clause("LOAD-4")
@given(st.integers(1, 3), st.lists(st.sampled_from([-1, 0, 0.5, 1, 2]), min_size=1, max_size=2))
def test_greed_is_the_single_strict_equilibrium_exactly_under_the_condition(players, shares):
    costs = [share * 36 / players**2 for share in shares]
    game = LoadGame(players, len(shares), value=36, cost=costs)
    single_and_strict = equilibria(game) == {(2 ** len(shares) - 1,) * players: True}
    assert single_and_strict == greed_is_dominant(game) == (max(shares) < 1)


@any_batch
def test_batches(batch):
    joint = np.random.default_rng(0).integers(8, size=(*batch, 4))
    assert_batch_is_one_at_a_time(batch, LoadGame(4, 3, value=[1, 2, 3]).payoffs, joint)


@pytest.mark.clause("GAME-3", "LOAD-2")
@given(generators)
def test_deviations_from_the_loads_are_those_of_the_table(rng):
    game, joint = LoadGame(3, 2, value=[100, 30]), rng.integers(4, size=(2, 3))
    table, seat, peer = TableGame(payoff_table(game)), np.array([0, 2]), np.array([1, 0])
    assert_close(game.reply_payoffs(joint, seat), reply_payoffs(table, joint, seat))
    assert_close(game.pair_payoffs(joint, seat, peer), pair_payoffs(table, joint, seat, peer))
    assert game.loads(np.array([[1, 3, 1]])).tolist() == [[3, 1]]


@pytest.mark.clause("LINES-5")
@pytest.mark.parametrize("cost", [1, 20])
def test_the_games_own_lines_are_those_of_its_table(cost):
    game = LoadGame(3, 2, cost=cost)
    own, table = game.reference_lines(), reference_lines(TableGame(payoff_table(game)))
    for name in ("random", "optimum", "equilibrium"):
        assert getattr(own, name) == pytest.approx(getattr(table, name))
    assert (own.greedy, own.fair) == pytest.approx((200 / 9 - 2 * cost, 50 - cost))


@pytest.mark.clause("TIES-1", "LOADSOL-2", "LOADSOL-3", "LOADSOL-4")
@pytest.mark.parametrize(("cost", "pure", "strict"), [(0.1, 3, 0), (0.099, 1, 1), (0.101, 2, 2)])
def test_a_cost_that_only_rounding_parts_from_an_income_is_a_tie(cost, pure, strict):
    game = LoadGame(2, 2, value=[0.4, 100], cost=[cost + (0.1 + 0.2 - 0.3), 1])
    found = game.equilibria(limit=2)
    assert (found.pure.count, found.strict.count) == (pure, strict)
    assert (len(found.pure.listed), len(found.strict.listed)) == (min(pure, 2), strict)
    assert found.dominant_actions == ((None, None) if cost > 0.1 else (3, 3))
    assert found.strictly_dominant_actions == ((3, 3) if cost < 0.1 else (None, None))
    assert (game.best_totals().count, len(game.best_totals().listed)) == (4, 0)


@pytest.mark.clause("LOADSOL-5", "LOADSOL-6")
def test_the_game_offers_its_ranks_and_extreme_contexts():
    game = LoadGame(2, 2)
    table = payoff_table(game)
    ranks, payoffs = game.ordinal_table().ravel(), table.ravel()
    assert np.array_equal(ranks[:, None] < ranks, payoffs[:, None] < payoffs)
    assert_close(game.extreme_contexts().max(axis=-1), table[..., 0])


@pytest.mark.clause("LOAD-1")
def test_the_greedy_action_is_the_last_one_and_accesses_everything():
    game = LoadGame(2, 3)
    assert game.greedy_actions() == (7, 7)
    assert game.access_table().tolist()[6:] == [[0, 1, 1], [1, 1, 1]]


@pytest.mark.clause("LABEL-1")
def test_the_title_counts_the_resources():
    titles = [LoadGame(2, resources).title for resources in (1, 2)]
    assert titles == ["Load game with 1 resource", "Load game with 2 resources"]
