"""Cheap talk: any game, with a signal that pays nothing added to each action."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require
from layla_ref.games import labels, lines
from layla_ref.games.normal_form import Game
from layla_ref.games.protocols import load_function, resource_count

MAX_SIGNALS = 256


class CheapTalk(labels.Displayable):
    """A game in which every action also carries a signal that all see (:clause:`TALK-1`).

    A player with ``m`` moves gets the actions ``move + m * signal``, so the first ``m`` are those
    of the plain game.

    Args:
        game: The game that decides the payoffs.
        signals: The number of signals that each player can choose from.
    """

    def __init__(self, game: Game, signals: int = 2) -> None:
        require(
            isinstance(signals, int | np.integer) and 1 <= signals <= MAX_SIGNALS,
            f"signals must be a whole number from 1 to {MAX_SIGNALS}, not {signals!r:.60}",
        )
        self.game = game
        self.signals = int(signals)
        self.action_counts = tuple(count * self.signals for count in game.action_counts)
        self.title = f"{labels.title(game) or 'Game'} with cheap talk"
        self.player_names = labels.player_names(game)
        self.resources = resource_count(game)
        self._moves = np.array(game.action_counts)
        self._loads = load_function(game)

    def split(self, joint: Ints) -> tuple[Ints, Ints]:
        """The moves and the signals in joint actions, all of shape ``(..., players)``."""
        return joint % self._moves, joint // self._moves

    def payoffs(self, joint: Ints) -> Floats:
        """The plain game's payoffs for the moves."""
        return self.game.payoffs(joint % self._moves)

    def loads(self, joint: Ints) -> Ints:
        """The plain game's loads, if it has resources."""
        return self._loads(joint % self._moves)

    def reference_lines(self) -> lines.ReferenceLines:
        """The plain game's lines."""
        return lines.reference_lines(self.game)

    def greedy_actions(self) -> tuple[int | None, ...]:
        """The plain game's greedy moves, with signal 0."""
        return lines.greedy_actions(self.game)

    @property
    def action_labels(self) -> tuple[Sequence[str], ...]:
        """The name of each action of each player, such as ``defect / signal 1``."""

        @cache
        def with_signals(moves: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(f"{move} / signal {n}" for n in range(self.signals) for move in moves)

        return tuple(with_signals(tuple(moves)) for moves in labels.action_labels(self.game))
