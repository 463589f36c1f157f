"""Stand-ins for LAYLA's layers, which show what each learned part contributes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from layla_ref.arrays import Bools, Entry, Floats, Grid, Ints, Own, Peer, swapped, value_at
from layla_ref.batch.state import StateOwner
from layla_ref.batch.team import Links, Observation, Seats
from layla_ref.choice import TIE, uniform_index
from layla_ref.draws import Purpose
from layla_ref.games.normal_form import Game, check_table_size
from layla_ref.games.protocols import (
    HasExtremeContexts,
    context_function,
    pair_payoffs,
    reply_payoffs,
)
from layla_ref.settings import Settings
from layla_ref.social.beliefs import Beliefs
from layla_ref.social.gains import exact_gains
from layla_ref.social.prediction import Comparisons
from layla_ref.social.soccer_n import Proposal, SocialEngine, SocialFactory, SocialInput, proposal
from layla_ref.strategy.engine import StrategyFactory
from layla_ref.strategy.evolution import BreedingDraws
from layla_ref.utility.model import UtilityFactory, UtilityModel


class ExactUtility(StateOwner[tuple[()]]):
    """A utility model that asks the game itself (:clause:`CTRL-1`)."""

    def __init__(self, seats: Seats, game: Game) -> None:
        self.state = ()
        self._seats = seats
        self._game = game
        self._member = np.arange(seats.size)

    def learn(self, observation: Observation, active: Bools) -> Floats:
        """The true payoff of the round."""
        own = observation.joint[self._member, self._seats.seat]
        return self.replies(observation.joint)[self._member, own]

    def replies(self, joint: Ints) -> Floats:
        """The true payoff of each own action."""
        return reply_payoffs(self._game, joint, self._seats.seat)

    def table(self, joint: Ints, links: Links) -> Grid[Own, Peer]:
        """The true payoff of each pair of actions."""
        seat = self._seats.seat[links.owner]
        return Grid(pair_payoffs(self._game, joint[links.owner], seat, links.peer))


def wandering(draws: Floats, time: Ints) -> Floats:
    """Uniform numbers for any time, from fixed draws ``(..., 2)`` (:clause:`CTRL-3`)."""
    position = draws[..., 0] + time * draws[..., 1]
    return np.asarray(position - np.floor(position))


class RepeatStrategy(StateOwner[tuple[()]]):
    """A strategy model that expects no change (:clause:`CTRL-2`)."""

    def __init__(self, seats: Seats) -> None:
        self.state = ()

    def learn(self, before: Ints, after: Ints, active: Bools, draws: BreedingDraws) -> None:
        """There is nothing to learn."""

    def predict(self, joint: Ints) -> Ints:
        """The same joint action again."""
        return joint.copy()


class RandomStrategy(StateOwner[tuple[Ints]]):
    """A strategy model that guesses. Its state counts the rounds (:clause:`CTRL-3`)."""

    def __init__(self, seats: Seats) -> None:
        self.state = (np.array(0),)
        self._counts = np.array(seats.action_counts)
        self._own = np.arange(len(self._counts)) == seats.seat[:, None]
        self._draws = seats.draws(Purpose.SETUP, 2 * len(self._counts)).reshape(seats.size, -1, 2)

    def learn(self, before: Ints, after: Ints, active: Bools, draws: BreedingDraws) -> None:
        """Count the round."""
        self.state = (np.asarray(self.state[0] + 1),)

    def predict(self, joint: Ints) -> Ints:
        """A uniformly random action for each opponent."""
        guess = uniform_index(wandering(self._draws, self.state[0]), self._counts)
        return np.where(self._own, joint, guess)


class NoiseS1(SocialEngine):
    """SOCCER with noise in place of what s1 says (:clause:`CTRL-4`)."""

    def __init__(self, seats: Seats, settings: Settings) -> None:
        super().__init__(seats, settings)
        # The first draws are left to RandomStrategy, so that the two can be combined.
        used = np.full(seats.size, 2 * len(seats.action_counts))
        self._draws: list[Floats] = []
        for links in self.groups:
            size = 2 * links.peer_actions * seats.actions
            earlier_links = np.arange(len(links.owner)) - np.searchsorted(links.owner, links.owner)
            places = (used[links.owner] + size * earlier_links)[:, None] + np.arange(size)
            used += size * np.bincount(links.owner, minlength=seats.size)
            draws = seats.draws(Purpose.SETUP, int(used.max()))[links.owner[:, None], places]
            self._draws.append(draws.reshape(-1, links.peer_actions, seats.actions, 2))

    def compare(self, group: int, beliefs: Beliefs, now: Entry[Own, Peer]) -> Comparisons:
        """Give every entry a new random probability each round."""
        rounds = beliefs.own_counts.sum(axis=-1)[:, None, None]
        noise: Grid[Peer, Own] = Grid(wandering(self._draws[group], rounds))
        return replace(super().compare(group, beliefs, now), s1=noise)


def true_gains(game: Game) -> Callable[[int, int, float], Floats]:
    """A function from two seats and lambda to the first one's gains (:clause:`CTRL-5`)."""
    contexts = context_function(game)
    return cache(lambda seat, peer, optimism: exact_gains(contexts(seat, peer), optimism).values)


class TrueS1(SocialEngine):
    """SOCCER with the order of the peer's exact gains in place of s1 (:clause:`CTRL-5`)."""

    def __init__(self, seats: Seats, settings: Settings, game: Game) -> None:
        super().__init__(seats, settings)
        gains_of, optimism = true_gains(game), np.broadcast_to(settings.optimism, seats.size)
        self._gains: list[Grid[Peer, Own]] = [
            Grid(
                np.stack([*map(gains_of, each.peer, seats.seat[each.owner], optimism[each.owner])])
            )
            for each in self.groups
        ]

    def compare(self, group: int, beliefs: Beliefs, now: Entry[Own, Peer]) -> Comparisons:
        """1 where the peer gains more than from the pair just played, and else 0."""
        gains = self._gains[group]
        above = gains.values > value_at(gains, swapped(now))[:, None, None] + TIE
        return replace(super().compare(group, beliefs, now), s1=Grid(above.astype(np.float64)))


class NoSocial(StateOwner[tuple[()]]):
    """A social layer that leaves every choice to the layer below (:clause:`CTRL-6`)."""

    def __init__(self, seats: Seats, settings: Settings) -> None:
        self.state = ()
        self._nothing = proposal((), seats.size, seats.actions)

    def step(self, inputs: SocialInput) -> Proposal:
        """The empty proposal."""
        return self._nothing


# Records and not closures: equal factories make equal kinds, which play as one team.
@dataclass(frozen=True)
class _ExactUtilityOf:
    game: Game

    def __call__(self, seats: Seats) -> UtilityModel:
        return ExactUtility(seats, self.game)


@dataclass(frozen=True)
class _TrueS1Of:
    game: Game

    def __post_init__(self) -> None:
        if not isinstance(self.game, HasExtremeContexts):
            check_table_size(self.game.action_counts)

    def __call__(self, seats: Seats, settings: Settings) -> TrueS1:
        return TrueS1(seats, settings, self.game)


UTILITY_CONTROLS: dict[str, Callable[[Game], UtilityFactory]] = {"exact": _ExactUtilityOf}
"""By name, what gives the ``utility`` of a :class:`~layla_ref.agent.Layla` for a game."""

STRATEGY_CONTROLS: dict[str, Callable[[Game], StrategyFactory]] = {
    "repeat": lambda game: RepeatStrategy,
    "random": lambda game: RandomStrategy,
}
"""The same for ``strategy``."""

SOCIAL_CONTROLS: dict[str, Callable[[Game], SocialFactory]] = {
    "noise-s1": lambda game: NoiseS1,
    "true-s1": _TrueS1Of,
    "none": lambda game: NoSocial,
}
"""The same for ``social``."""
