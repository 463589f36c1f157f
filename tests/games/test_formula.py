import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.errors import InputError
from layla_ref.games import equilibria
from layla_ref.games.classic import bertrand, cournot, public_goods
from layla_ref.games.normal_form import MAX_PLAYERS
from layla_ref.games.rounding import restore_ties
from tests.strategies import generators
from tests.support import any_batch, assert_batch_is_one_at_a_time

pytestmark = pytest.mark.clause("FORMULA-1")
each_kind = pytest.mark.parametrize("kind", [public_goods, cournot, bertrand])


@each_kind
@given(players=st.integers(2, 300), levels=st.integers(2, 40), rng=generators)
def test_players_who_swap_actions_swap_payoffs(kind, players, levels, rng):
    game, order = kind(players, levels=levels), rng.permutation(players)
    joint = rng.integers(levels, size=players)
    assert np.array_equal(game.payoffs(joint[order]), game.payoffs(joint)[order])


@each_kind
def test_nobody_gains_by_leaving_a_listed_equilibrium_of_a_large_game(kind):
    game = kind(200, levels=5)
    found = game.equilibria(3).pure
    assert len(np.unique(found.listed, axis=0)) == min(found.count, 3)
    for joint in found.listed:
        moved = np.where(np.eye(200, dtype=bool), np.arange(5)[:, None, None], joint)
        assert (game.payoffs(moved).diagonal(0, 1, 2) <= game.payoffs(joint)).all()


@each_kind
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 0}, "players must be from 1 to 10000"),
        ({"players": 10**12}, "players must be from 1 to 10000"),
        ({"levels": 1}, "levels must be from 2 to 1000"),
        ({"levels": 1001}, "levels must be from 2 to 1000"),
        ({"levels": 2.5}, "levels must be a whole number"),
    ],
)
def test_sizes_are_limited(kind, options, message):
    with pytest.raises(InputError, match=message):
        kind(**options)


@each_kind
@any_batch
def test_batches(kind, batch):
    joint = np.random.default_rng(0).integers(4, size=(*batch, 3))
    assert_batch_is_one_at_a_time(batch, kind(3, levels=4).payoffs, joint)


@each_kind
@pytest.mark.parametrize(("players", "levels"), [(2, 3), (3, 4), (4, 3)])
def test_solutions_from_the_formula_are_those_of_the_table(kind, players, levels):
    game = kind(players=players, levels=levels)
    found, table = game.equilibria(1000), restore_ties(game.table)
    assert found.pure.listed.tolist() == np.argwhere(equilibria.pure_equilibria(table)).tolist()
    assert found.strict.listed.tolist() == np.argwhere(equilibria.strict_equilibria(table)).tolist()
    assert found.dominant_actions == (equilibria.dominant_action(table, 0),) * players
    strictly = equilibria.strictly_dominant_action(table, 0)
    assert found.strictly_dominant_actions == (strictly,) * players
    lowest, highest = (game.table[:, :, *[level] * (players - 2), 0] for level in (0, -1))
    assert np.allclose(game.extreme_contexts(), np.stack([lowest, highest], axis=-1))


@each_kind
def test_the_limits_on_size_are_inclusive(kind):
    assert kind(players=MAX_PLAYERS, levels=2).players == MAX_PLAYERS
    assert kind(players=2, levels=1000).action_counts == (1000, 1000)
    with pytest.raises(InputError, match=r"^players must be a whole number"):
        kind(players=2.5)
