"""One agent of any kind, for a loop that someone else runs."""

from collections.abc import Sequence

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.batch.team import AgentKind, Observation, Seats
from layla_ref.draws import Purpose, RoundDraws, stream
from layla_ref.errors import InputError, require
from layla_ref.games.normal_form import MAX_PAYOFF, check_action_counts
from layla_ref.interop.roles import is_action, is_payoff

MAX_STATE_BYTES = 4 * 10**9
"""The most memory that one player may need."""


class Player:
    """Plays just as this seat would in a :class:`~layla_ref.simulation.Simulation` of this seed.

    Call :meth:`act` and :meth:`observe` in turn.

    Args:
        kind: A kind of agent, such as ``Layla()``.
        action_counts: The number of actions of every player.
        seat: This player's place in a joint action, from 0.
        seed: Decides all its random choices.
    """

    def __init__(
        self, kind: AgentKind, action_counts: Sequence[int], seat: int, seed: int = 0
    ) -> None:
        self._counts = tuple(map(int, action_counts))
        check_action_counts(self._counts)
        require(is_action(seat, len(self._counts)), f"the game has no seat {seat}")
        require(seed >= 0, "the seed must not be below 0")
        require(
            kind.state_bytes(self._counts, seat) <= MAX_STATE_BYTES,
            f"one agent is limited to {MAX_STATE_BYTES // 10**9} GB; lower ranks or neighbours",
        )

        def first_draws(purpose: Purpose, count: int) -> Floats:
            return stream(seed, seat, purpose, 0, count)[None]

        self._team = kind.team(Seats(self._counts, np.array([seat]), first_draws))
        self._draws = RoundDraws([(seed, seat)], Purpose.ROUNDS, self._team.draws_per_round)
        self._rounds = 0
        self._last: Observation | None = None
        self._action: int | None = None

    def act(self) -> int:
        """The action for this round. It stays the same until the round has been observed."""
        if self._action is None:
            self._action = int(self._team.step(self._last, self._draws.at(self._rounds))[0])
        return self._action

    def observe(self, joint: Sequence[int], payoff: float) -> None:
        """Take in what everyone did, this player included, and its own payoff."""
        require(self._action is not None, "call act() before each observe()")
        if len(joint) != len(self._counts) or not all(map(is_action, joint, self._counts)):
            raise InputError(f"{joint} is not an action for each player, below {self._counts}")
        require(
            is_payoff(payoff),
            f"the payoff must be a number no larger than {MAX_PAYOFF:g} in size, not {payoff!r}",
        )
        self._last = Observation(np.array([joint], np.int64), np.array([payoff], np.float64))
        self._rounds, self._action = self._rounds + 1, None
