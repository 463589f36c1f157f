"""Textbook dilemmas, with their usual payoffs."""

from layla_ref.games.bertrand import Bertrand
from layla_ref.games.cournot import Cournot
from layla_ref.games.normal_form import TableGame
from layla_ref.games.public_goods import PublicGoods


class _TwoByTwo(TableGame):
    """:clause:`CLASSIC-1`, with the usual names."""

    def __init__(self, title: str, labels: tuple[str, str], *payoffs: float) -> None:
        reward, sucker, temptation, punishment = payoffs
        super().__init__(
            [
                [(reward, reward), (sucker, temptation)],
                [(temptation, sucker), (punishment, punishment)],
            ]
        )
        self.title, self.action_labels = title, (labels, labels)


def symmetric(reward: float, sucker: float, temptation: float, punishment: float) -> TableGame:
    """The symmetric game in which action 0 cooperates and action 1 defects (:clause:`CLASSIC-1`).

    Args:
        reward: A player's payoff if both cooperate.
        sucker: Its payoff if it alone cooperates.
        temptation: Its payoff if it alone defects.
        punishment: Its payoff if both defect.
    """
    return _TwoByTwo("", ("cooperate", "defect"), reward, sucker, temptation, punishment)


def prisoners_dilemma() -> TableGame:
    """Defecting is dominant, yet both prefer mutual cooperation (:clause:`CLASSIC-1`)."""
    return _TwoByTwo("Prisoner's Dilemma", ("cooperate", "defect"), 3, 0, 5, 1)


def stag_hunt() -> TableGame:
    """Two equilibria, of which the better is the riskier (:clause:`CLASSIC-1`)."""
    return _TwoByTwo("Stag hunt", ("stag", "hare"), 4, 0, 3, 2)


def chicken() -> TableGame:
    """Each wants the other to give way, and neither giving way is worst (:clause:`CLASSIC-1`)."""
    return _TwoByTwo("Chicken", ("swerve", "straight"), 3, 1, 4, 0)


def public_goods(players: int = 5, multiplier: float = 3.0, levels: int = 2) -> PublicGoods:
    """Each may put up to one unit in a pot that is multiplied and shared (:clause:`CLASSIC-2`).

    Args:
        players: From 1 to 10,000.
        multiplier: What the pot is multiplied by. From 1 to ``players`` the game is a dilemma.
        levels: The number of evenly spaced contributions. Action 0 gives all, and the last none.
    """
    return PublicGoods(players, levels, multiplier)


def cournot(
    players: int = 2,
    levels: int = 7,
    intercept: float | None = None,
    slope: float = 1.0,
    cost: float = 0.0,
) -> Cournot:
    """Firms choose quantities, and sell at ``intercept - slope * total`` (:clause:`COURNOT-1`).

    Args:
        players: From 1 to 10,000.
        levels: The number of quantities. Action ``q`` makes ``q`` units.
        intercept: By default the price falls to the cost when all make the most that they can.
        slope: How much each unit lowers the price.
        cost: What it costs to make one unit.
    """
    if intercept is None:
        intercept = cost + slope * players * (levels - 1)
    return Cournot(players, levels, intercept, slope, cost)


def bertrand(
    players: int = 2,
    levels: int = 6,
    intercept: float = 10.0,
    slope: float = 1.0,
    cost: float = 0.0,
) -> Bertrand:
    """Firms choose prices, and the cheapest share the demand (:clause:`BERTRAND-1`).

    Args:
        players: From 2 to 10,000.
        levels: The number of prices, evenly spaced from the cost (action 0) to the monopoly price.
        intercept: The price at which nobody buys. Demand is ``(intercept - price) / slope``.
        slope: How far the price must fall to sell one more unit.
        cost: What it costs to make one unit.
    """
    return Bertrand(players, levels, intercept, slope, cost)
