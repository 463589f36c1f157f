"""Textbook dilemmas. In each, action 0 cooperates and action 1 does not."""

from layla_ref.errors import require
from layla_ref.games.normal_form import MAX_TABLE_PLAYERS, TableGame, joint_actions


def symmetric(reward: float, sucker: float, temptation: float, punishment: float) -> TableGame:
    """The symmetric game of two players with two actions (:clause:`CLASSIC-1`)."""
    return TableGame(
        [
            [(reward, reward), (sucker, temptation)],
            [(temptation, sucker), (punishment, punishment)],
        ]
    )


def prisoners_dilemma() -> TableGame:
    """Defecting is dominant, yet both prefer mutual cooperation (:clause:`CLASSIC-1`)."""
    return symmetric(reward=3, sucker=0, temptation=5, punishment=1)


def stag_hunt() -> TableGame:
    """Two equilibria, of which the better is the riskier (:clause:`CLASSIC-1`)."""
    return symmetric(reward=4, sucker=0, temptation=3, punishment=2)


def chicken() -> TableGame:
    """Each wants the other to give way, and neither giving way is worst (:clause:`CLASSIC-1`)."""
    return symmetric(reward=3, sucker=1, temptation=4, punishment=0)


def public_goods(players: int = 5, multiplier: float = 3.0) -> TableGame:
    """Each may put one unit in a pot that is multiplied and shared (:clause:`CLASSIC-2`)."""
    require(1 <= players <= MAX_TABLE_PLAYERS, f"players must be from 1 to {MAX_TABLE_PLAYERS}")
    kept = joint_actions((2,) * players)
    pot = players - kept.sum(axis=-1, keepdims=True)
    return TableGame(kept + multiplier * pot / players)
