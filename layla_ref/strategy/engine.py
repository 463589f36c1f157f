"""The Strategy Engine: a population of transition rules for each own action."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

import numpy as np

from layla_ref.arrays import Bools, Ints, any_true
from layla_ref.batch.cache import LastResult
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
        # A round's prediction is what the next round learns from.
        self._matches = LastResult(self._match)

    def learn(self, before: Ints, after: Ints, active: Bools, draws: BreedingDraws) -> None:
        """Evolve the population of the own action in ``before`` (:clause:`SE-1`)."""
        at = (self._member, before[self._member, self._seat])
        match, outcome = (
            self._matches.get(self.state, before),
            self._code.encode(after)[self._others],
        )
        self._matches.forget()
        scored, wrong = score_forecast(match, outcome)
        scored = select(active, scored, match.population)
        self.state.trials[at], self.state.hits[at] = scored.trials, scored.hits
        if any_true(wrong := wrong & active):
            some = take(scored, wrong), match.situation[wrong], outcome[wrong], take(draws, wrong)
            put(self.state, (at[0][wrong], at[1][wrong]), breed_rule(*some, self._mutation_rate))

    def predict(self, joint: Ints) -> Ints:
        """Ask the population of the own action in ``joint`` (:clause:`SE-2`)."""
        bits = self._code.encode(joint)
        bits[self._others] = self._matches.get(self.state, joint).forecast
        return self._code.decode(bits)

    def _match(self, joint: Ints) -> Match:
        population = take(self.state, (self._member, joint[self._member, self._seat]))
        return match_rules(population, self._code.encode(joint)[self._others])
