"""The Simulation Engine: collects actions, computes payoffs and tells each agent its share."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.state import Snapshot, Stateful, StateOwner, restore_parts, snapshot_parts
from layla_ref.batch.team import AgentKind, Observation, Seats, Team
from layla_ref.choice import uniform_index
from layla_ref.draws import Purpose, RoundDraws, stream
from layla_ref.errors import require
from layla_ref.games.normal_form import Game


@dataclass(frozen=True)
class Noise:
    """Disturbances beyond the sources. Both are off by default."""

    action: float = 0.0
    """The probability that an agent's action is replaced by a uniformly random one."""
    payoff: float = 0.0
    """The standard deviation of a normal error in the payoff that an agent is told."""

    def __post_init__(self) -> None:
        require(0 <= self.action <= 1, "action noise must be between 0 and 1")
        require(0 <= self.payoff < inf, "payoff noise must be finite and not negative")


QUIET = Noise()


@dataclass(frozen=True, slots=True)
class Round:
    """One round of every run. The arrays have shape ``(runs, players)``."""

    number: Ints
    """A scalar: 1 for the first round, 0 before it."""
    joint: Ints
    payoffs: Floats
    told: Floats
    """The payoffs as the agents hear them."""


@dataclass(frozen=True, slots=True)
class SeatedTeam:
    """A team, and the run and seat of each of its members."""

    team: Team
    run: Ints
    seat: Ints
    draws: RoundDraws


def add_action_noise(
    joint: Ints, action_counts: Ints, rate: float, slip: Floats, which: Floats
) -> Ints:
    """The actions that take effect under action noise (:clause:`SIM-4`)."""
    return np.where(slip < rate, uniform_index(which, action_counts), joint)


def add_payoff_noise(payoffs: Floats, deviation: float, radius: Floats, angle: Floats) -> Floats:
    """The payoffs that agents are told under payoff noise (:clause:`SIM-5`)."""
    normal: Floats = np.sqrt(-2 * np.log1p(-radius)) * np.cos(2 * np.pi * angle)
    return payoffs + deviation * normal


def observation(last: Round, run: Ints, seat: Ints) -> Observation:
    """The joint action and one's own payoff, and nothing else (:clause:`SIM-2`)."""
    return Observation(last.joint[run], last.told[run, seat])


def seat_teams(
    action_counts: tuple[int, ...], kinds: Sequence[AgentKind], seeds: Sequence[int]
) -> list[SeatedTeam]:
    """Put agents of one kind and action count, from all runs, in one team (:clause:`SIM-3`)."""
    alike: defaultdict[tuple[AgentKind, int], list[int]] = defaultdict(list)
    for seat, kind in enumerate(kinds):
        kind.state_bytes(action_counts, seat)  # refuses a seat that the kind cannot play
        alike[kind, action_counts[seat]].append(seat)
    return [_seat_team(action_counts, kind, seats, seeds) for (kind, _), seats in alike.items()]


def _seat_team(
    action_counts: tuple[int, ...], kind: AgentKind, seats: list[int], seeds: Sequence[int]
) -> SeatedTeam:
    owners = [(seed, seat) for seed in seeds for seat in seats]

    def first_draws(purpose: Purpose, count: int) -> Floats:
        return np.array([stream(*owner, purpose, 0, count) for owner in owners])

    run, seat = np.repeat(np.arange(len(seeds)), len(seats)), np.tile(seats, len(seeds))
    team = kind.team(Seats(action_counts, seat, first_draws))
    return SeatedTeam(team, run, seat, RoundDraws(owners, Purpose.ROUNDS, team.draws_per_round))


class Simulation:
    """Independent runs of one game, one for each seed, played side by side (:clause:`SIM-1`).

    ``kinds`` has one kind for each seat.
    """

    def __init__(
        self, game: Game, kinds: Sequence[AgentKind], seeds: Sequence[int], noise: Noise = QUIET
    ) -> None:
        players = len(game.action_counts)
        require(len(kinds) == players, f"{len(kinds)} agents cannot fill {players} seats")
        require(len(seeds) > 0 and min(seeds) >= 0, "give at least one seed, and none below 0")
        self.game = game
        self.teams = seat_teams(game.action_counts, kinds, seeds)
        self._noise = noise
        everyone = [(seed, seat) for seed in seeds for seat in range(players)]
        self._noise_draws = RoundDraws(everyone, Purpose.NOISE, 4)
        shape = (len(seeds), players)
        self._last: StateOwner[Round] = StateOwner()
        self._last.state = Round(
            np.array(0), np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape)
        )

    @property
    def rounds_played(self) -> int:
        """How many rounds every run has played."""
        return int(self._last.state.number)

    def step(self) -> Round:
        """Play one round of every run (:clause:`SIM-1`)."""
        last, played = self._last.state, self.rounds_played
        joint = np.empty_like(last.joint)
        for seated in self.teams:
            seen = observation(last, seated.run, seated.seat) if played else None
            joint[seated.run, seated.seat] = seated.team.step(seen, seated.draws.at(played))
        if self._noise == QUIET:
            told = payoffs = self.game.payoffs(joint)
        else:
            slip, which, radius, angle = self._noise_draws.at(played).T.reshape(-1, *joint.shape)
            counts = np.array(self.game.action_counts)
            joint = add_action_noise(joint, counts, self._noise.action, slip, which)
            payoffs = self.game.payoffs(joint)
            told = add_payoff_noise(payoffs, self._noise.payoff, radius, angle)
        self._last.state = Round(np.array(played + 1), joint, payoffs, told)
        return self._last.state

    def snapshot(self) -> Snapshot:
        """All that is needed to carry on from here (:clause:`SIM-6`)."""
        return snapshot_parts(self._parts())

    def restore(self, snapshot: Snapshot) -> None:
        """Carry on from a snapshot of an equal simulation (:clause:`SIM-6`)."""
        restore_parts(self._parts(), snapshot)

    def _parts(self) -> dict[str, Stateful]:
        teams = {f"team{place}": seated.team for place, seated in enumerate(self.teams)}
        return {"last": self._last, **teams}
