"""Games whose players and actions have names."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from layla_ref.errors import require
from layla_ref.games.normal_form import Game, TableGame, payoff_table


class LabelledGame(TableGame):
    """A payoff table with a title, a name for each player and a label for each action.

    Unnamed players and actions go by their numbers, from 0. Names may be empty or repeated.
    """

    def __init__(
        self,
        table: ArrayLike,
        title: str = "",
        player_names: Sequence[str] | None = None,
        action_labels: Sequence[Sequence[str]] | None = None,
        comment: str = "",
    ) -> None:
        super().__init__(table)
        counts = self.action_counts
        self.title = title
        self.comment = comment
        self.player_names = _numbers(len(counts)) if player_names is None else tuple(player_names)
        self.action_labels = tuple(
            map(_numbers, counts) if action_labels is None else map(tuple, action_labels)
        )
        require(len(self.player_names) == len(counts), f"give {len(counts)} player names")
        require(
            tuple(map(len, self.action_labels)) == counts,
            f"give as many labels as each player has actions: {counts}",
        )


def labelled(game: Game) -> LabelledGame:
    """Any game that is small enough as a table, with its names if it has any."""
    return game if isinstance(game, LabelledGame) else LabelledGame(payoff_table(game))


def _numbers(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))
