import numpy as np
import pytest

from layla_ref.agent import Layla
from layla_ref.errors import InputError
from layla_ref.fixed import UniformRandom
from layla_ref.games.load import LoadGame
from layla_ref.interop.player import Player
from layla_ref.settings import Settings
from layla_ref.simulation import Simulation


def test_a_player_acts_as_its_seat_does_in_a_simulation():
    game, kind = LoadGame(3, 2), Layla(Settings(min_exploration=10, max_exploration=10))
    simulation = Simulation(game, [UniformRandom(), kind, UniformRandom()], [5])
    player = Player(kind, game.action_counts, seat=1, seed=5)
    for _ in range(40):
        played = simulation.step()
        assert player.act() == player.act() == played.joint[0, 1]
        player.observe(played.joint[0].tolist(), played.payoffs[0, 1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((UniformRandom(), (2, 2), 2), "no seat 2"),
        ((UniformRandom(), (2, 0), 0), "at least one action"),
        ((UniformRandom(), (2, 2), 0, -1), "seed"),
        ((Layla(Settings(ranks=None)), (1000, 1000), 0), "lower ranks or neighbours"),
    ],
)
def test_a_bad_seat_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Player(*arguments)


def test_a_bad_round_is_refused():
    player = Player(UniformRandom(), (2, 3), 0)
    with pytest.raises(InputError, match=r"call act\(\)"):
        player.observe((0, 0), 1)
    player.act()
    for joint in [(0,), (2, 0)]:
        with pytest.raises(InputError, match="an action for each player"):
            player.observe(joint, 1)
    with pytest.raises(InputError, match="not nan"):
        player.observe((0, 0), np.nan)
