"""What the reciprocal agent was built to reach."""

from collections.abc import Callable, Iterable

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.experiments.results.results import Results
from layla_ref.reproduction.load_facts import SIZES
from layla_ref.reproduction.measures import (
    Measure,
    Reading,
    advance,
    below_greedy,
    gap,
    last_kind,
    lead,
    less,
    of,
    score,
    shortfall,
)
from layla_ref.reproduction.verdicts import Check, Claim, Relation

RIVALS = ("satisficing", "m-qubed", "q-learning", "wolf-phc", "fictitious-play")
OTHER_LOADS = (
    *("2x3", "3x3", "3x5", "4x2", "7x3", "8x2", "20x4"),
    *("3x3 unequal", "5x4 unequal", "10x5 unequal"),
)
NOISY = ("2x2", "5x4", "10x5")
CLASSICS = (
    "dilemma",
    "dilemma relabelled",
    "dilemma unequal",
    "dilemma lopsided",
    "dilemma with tit-for-tat",
    "stag hunt",
    "chicken",
    "public goods",
)
PENNIES = (
    "pennies",
    "pennies with m-qubed",
    "pennies with q-learning",
    "pennies with fictitious-play",
)
LEVEL = 0.01
"""A score within this of another is no worse."""


def _own(name: str, reading: Reading = score) -> Measure:
    return of("reciprocal", name, reading)


def _each(
    names: Iterable[str], measure: Callable[[str], Measure], relation: Relation, bar: float
) -> list[Check]:
    return [Check(name, measure(name), relation, bar) for name in names]


def _ahead_on(game: str, relation: Relation, bar: float) -> list[Check]:
    return [
        Check(f"{game} {rival}", less(_own(game), of("rivals", f"{game} {rival}")), relation, bar)
        for rival in RIVALS
    ]


def _deviating_costs(deviant: str) -> list[Check]:
    return _each(SIZES, lambda game: less(_own(game), _own(f"{game} {deviant}", last_kind)), ">", 0)


def _share_of_greedy(results: Results) -> Floats:
    return np.asarray(results.final_payoffs[:, 0] / (results.lines.greedy or np.nan))


_LOSS = "A conforming agent's score in self-play, less the deviant's."
_LEAD = "Its score in self-play, less the rival's."

TARGETS = (
    Claim("self-play", "A score of at least 0.9.", "The score.", _each(SIZES, _own, "≥", 0.9)),
    Claim(
        "self-play",
        "No agent earns less than in greedy play.",
        "The share of agents that do.",
        _each(SIZES, lambda game: _own(game, below_greedy), "≤", 0),
    ),
    Claim("rivals", "No worse than any rival on 2x2.", _LEAD, _ahead_on("2x2", "≥", -LEVEL)),
    *(
        Claim("rivals", f"Ahead of every rival on {game}.", _LEAD, _ahead_on(game, ">", 0))
        for game in list(SIZES)[1:]
    ),
    Claim(
        "other load games",
        "A score of at least 0.8.",
        "The score.",
        _each(OTHER_LOADS, _own, "≥", 0.8),
    ),
    Claim(
        "other load games",
        "No worse than random play.",
        "The score, less random play's.",
        _each(OTHER_LOADS, lambda game: _own(game, lead), "≥", 0),
    ),
    Claim("deviants", "Being always greedy does not pay.", _LOSS, _deviating_costs("one greedy")),
    Claim(
        "deviants",
        "Cooperating and then exploiting does not pay.",
        _LOSS,
        _deviating_costs("one deceiver"),
    ),
    Claim(
        "alone among greedy agents",
        "At least 95% of the greedy payoff.",
        "Its payoff over the greedy line.",
        _each(SIZES, lambda game: _own(f"{game} alone", _share_of_greedy), "≥", 0.95),
    ),
    Claim(
        "1% of actions replaced at random",
        "A score of at least 0.7.",
        "The score.",
        _each(NOISY, lambda game: _own(f"{game} noisy"), "≥", 0.7),
    ),
    Claim(
        "classic dilemmas",
        "At least 90% of the way from the worst pure equilibrium to the best mean payoff.",
        "The share of the way.",
        _each(CLASSICS, lambda game: advance("reciprocal", game), "≥", 0.9),
    ),
    Claim(
        "nothing to gain",
        "At most 5% of the payoff range below its security level.",
        "How far below it is.",
        _each(
            PENNIES,
            lambda game: shortfall("reciprocal", game),
            "≤",
            0.05,
        ),
    ),
    Claim(
        "stretch",
        "Taking turns evens out the payoffs on 5x4.",
        "The gap in score between the richest agent and the poorest.",
        [Check("5x4", _own("5x4", gap), "<", 0.05)],
    ),
    Claim(
        "stretch",
        "Taking turns passes the fair line.",
        "The score. On 2x2 the fair line is the optimum.",
        _each(list(SIZES)[1:], _own, ">", 1),
    ),
)
