import numpy as np
import pytest

import layla_ref as layla
from layla_ref.errors import InputError
from layla_ref.experiments.config.game_tables import describe_game, describes, game_from
from layla_ref.games.cheap_talk import CheapTalk
from layla_ref.games.classic import chicken, public_goods
from layla_ref.games.normal_form import TableGame


@pytest.mark.parametrize(
    ("keys", "counts"),
    [
        ('kind = "public_goods"\nplayers = 40\nlevels = 3', (3,) * 40),
        ('kind = "cournot"\nplayers = 3\ncost = 0.5', (7,) * 3),
        ('kind = "bertrand"\nlevels = 4\nsignals = 2', (8, 8)),
        ('kind = "load"\nplayers = 2\nresources = 1\nsignals = 3', (6, 6)),
        ('kind = "file"\npath = "grid.csv"\npayoffs = "Symmetric"\nsignals = 2', (4, 4)),
    ],
)
def test_every_kind_is_played_and_can_be_played_again_from_its_results(tmp_path, keys, counts):
    (tmp_path / "grid.csv").write_text(",a,b\na,3,0\nb,5,1")
    file = tmp_path / "study.toml"
    file.write_text(f'rounds = 6\nseeds = 2\n[game]\n{keys}\n[[agents]]\nkind = "greedy"')
    results = layla.run(layla.load(file), out=tmp_path / "out", jobs=1)
    (tmp_path / "grid.csv").unlink()
    (again,) = layla.read_experiments(tmp_path / "out")
    assert again.game.action_counts == counts
    assert np.array_equal(layla.run(again, jobs=1).final_payoffs, results.final_payoffs)
    assert results.final_payoffs.mean() == pytest.approx(results.lines.greedy)


def test_one_signal_is_the_plain_game_and_none_is_refused(tmp_path):
    assert game_from({"kind": "public_goods", "signals": 1}, tmp_path) == public_goods()
    with pytest.raises(InputError, match="signals must be"):
        game_from({"kind": "chicken", "signals": 0}, tmp_path)


def test_talk_about_talk_is_described_as_more_signals():
    assert describe_game(CheapTalk(CheapTalk(chicken()), 3)) == describe_game(
        CheapTalk(chicken(), 6)
    )


def test_public_goods_is_known_by_the_table_that_release_1_0_stored():
    stored = describe_game(TableGame(public_goods(7).table))
    assert describes(stored, public_goods(7))
    assert not describes(stored, public_goods(7, 2.5))
    assert not describes(stored, public_goods(70))
