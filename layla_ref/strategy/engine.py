"""The Strategy Engine: a population of transition rules for each own action."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

import numpy as np

from layla_ref.arrays import Bools, Ints
from layla_ref.batch.state import Stateful, StateOwner, put, select, take
from layla_ref.batch.team import Seats
from layla_ref.strategy.evolution import BreedingDraws, breed_rule, score_forecast
from layla_ref.strategy.nearest import Match, match_rules
from layla_ref.strategy.rules import Population, empty_population
from layla_ref.utility.encoding import Encoding


class StrategyModel(Stateful, Protocol):
    """Predictors of the opponents' next actions, for a team (:clause:`AGENT-6`)."""

    def learn(self, before: Ints, after: Ints, active: Bools, draws: BreedingDraws) -> None:
        """Let the active members take in two consecutive joint actions."""

    def predict(self, joint: Ints) -> Ints:
        """The joint actions expected after these. A member's own entry is left as it is."""


StrategyFactory: TypeAlias = Callable[[Seats], StrategyModel]


class StrategyEngine(StateOwner[Population]):
    """The learned :class:`StrategyModel` (:clause:`SE-1`)."""

    def __init__(self, seats: Seats, population: int, mutation_rate: float) -> None:
        self._seat = seats.seat
        self._member = np.arange(seats.size)
        self._mutation_rate = mutation_rate
        self._code = Encoding(seats.action_counts)
        self._others = self._member[:, None], self._code.other_bits(seats.seat, seats.actions)
        self.state = empty_population(
            (seats.size, seats.actions), population, self._others[1].shape[-1]
        )
        self._last_asked: tuple[Population, Ints, Match] | None = None

    def learn(self, before: Ints, after: Ints, active: Bools, draws: BreedingDraws) -> None:
        """Evolve the population of the own action in ``before`` (:clause:`SE-1`)."""
        at = (self._member, before[self._member, self._seat])
        view, outcome = self._outlook(before), self._code.encode(after)[self._others]
        self._last_asked = None
        scored, wrong = score_forecast(view, outcome)
        scored = select(active, scored, view.population)
        self.state.trials[at], self.state.hits[at] = scored.trials, scored.hits
        if (wrong := wrong & active).any():
            some = take(scored, wrong), view.situation[wrong], outcome[wrong], take(draws, wrong)
            put(self.state, (at[0][wrong], at[1][wrong]), breed_rule(*some, self._mutation_rate))

    def predict(self, joint: Ints) -> Ints:
        """Ask the population of the own action in ``joint`` (:clause:`SE-2`)."""
        bits = self._code.encode(joint)
        bits[self._others] = self._outlook(joint).forecast
        return self._code.decode(bits)

    def _outlook(self, joint: Ints) -> Match:
        """A round's prediction is what the next round learns from, so it is made only once."""
        if self._last_asked is not None:
            state, asked, view = self._last_asked
            if state is self.state and (asked == joint).all():
                return view
        population = take(self.state, (self._member, joint[self._member, self._seat]))
        view = match_rules(population, self._code.encode(joint)[self._others])
        self._last_asked = self.state, joint.copy(), view
        return view
