"""Why a LAYLA agent chose its action in some round: as numbers, as text and as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np

from layla_ref.arrays import Bools, Floats
from layla_ref.formats.text import columns, number_format, printable

_CLEAR_LEAD = 0.99
"""A reply is the likeliest only if no other has this share of its probability."""

_REASONS = {
    "strategy": "L is empty, so the Strategy Engine replied to its prediction by the values m.",
    "social": "The Social Behaviour Engine took the top score in L; a tie goes to the higher m.",
}


@dataclass(frozen=True)
class Advice:
    """What SOCCER-2 made of one neighbour. Each array starts with an axis of own actions."""

    prediction: Floats
    """The probability of each of the peer's actions."""
    expected_gain: Floats
    feasible: Bools
    scores: Floats


@dataclass(frozen=True)
class Neighbour:
    """An agent's models of one peer. Each matrix is ``(own actions, peer actions)``."""

    seat: int
    gains: Floats
    mean_ranks: dict[str, Floats]
    """Each entry's expected rank in s1, s2 and s3, where 1 is the best."""
    advice: Advice | None
    """``None`` while the agent explores or the peer is not profiled."""


@dataclass(frozen=True)
class Explanation:
    """One choice of one agent. Printing it gives the account that ``layla explain`` shows."""

    seed: int
    round: int
    seat: int
    chosen: int
    played: list[int]
    """The joint action that took effect. Action noise can make it differ from the choice."""
    payoff: float
    layer: str
    """Which layer chose: utility, strategy or social."""
    explored: bool
    previous: list[int]
    """The joint action of the round before."""
    expected: list[int]
    """The Strategy Engine's prediction. The agent's own entry has no meaning."""
    utility_error: float
    strategy_error: float
    replies: Floats
    """The estimated payoff of each own action against the prediction."""
    values: Floats
    """m"""
    feasible: Bools
    """L"""
    scores: Floats
    neighbours: list[Neighbour]
    labels: list[list[str]] = field(repr=False)
    """The name of each action of each player."""

    def __str__(self) -> str:
        return _account(self)


def _account(choice: Explanation) -> str:
    """The choice, its reason, and every number that went into it."""
    own = choice.labels[choice.seat]

    def joint(actions: list[int], hidden: int | None = None) -> str:
        names = [choice.labels[seat][action] for seat, action in enumerate(actions)]
        return ", ".join("-" if seat == hidden else name for seat, name in enumerate(names))

    number = number_format([choice.replies.min(), choice.replies.max()])
    at_random = "It made one of its random moves." if choice.explored else "It was still exploring."
    lines = [
        f"Seed {choice.seed}, round {choice.round}: seat {choice.seat} chose {own[choice.chosen]}.",
        _REASONS.get(choice.layer, at_random),
        "",
        f"Round before:   {joint(choice.previous)}",
        f"Predicted:      {joint(choice.expected, choice.seat)}",
        f"Played:         {joint(choice.played)} (own payoff {number(choice.payoff)})",
        f"Utility error:  {choice.utility_error:.1%} of the payoff range",
        f"Strategy error: {choice.strategy_error:.1%} of the opponents' actions",
    ]
    social = choice.feasible.any()
    rows = [
        (
            name,
            number(choice.replies[action]),
            f"{choice.values[action]:.3f}",
            "yes" * bool(choice.feasible[action]),
            f"{choice.scores[action]:.3f}" * bool(social),
            "<- chosen" * (action == choice.chosen),
        )
        for action, name in enumerate(own)
    ]
    table = columns([("action", "estimated payoff", "m", "in L", "score", ""), *rows])
    neighbours = [_neighbour(choice, neighbour) for neighbour in choice.neighbours]
    return "\n\n".join(["\n".join(map(printable, lines)), table, *neighbours])


def _neighbour(choice: Explanation, neighbour: Neighbour) -> str:
    advice, theirs = neighbour.advice, choice.labels[neighbour.seat]
    if advice is None:
        why = "it is not profiled" if choice.explored else "exploration has not ended"
        return f"Neighbour in seat {neighbour.seat}: not consulted, as {why}."
    rows = [("own action", "likeliest reply", "its gain", "expected gain", "feasible", "score")]
    for action, name in enumerate(choice.labels[choice.seat]):
        chances = advice.prediction[action]
        reply, *tied = np.flatnonzero(chances >= _CLEAR_LEAD * chances.max())
        likeliest = f"none: {len(tied) + 1} are about equally likely" if tied else theirs[reply]
        rows.append(
            (
                name,
                f"{likeliest} ({chances.max():.1%})",
                "" if tied else f"{neighbour.gains[action, reply]:.3f}",
                f"{advice.expected_gain[action]:.3f}",
                "yes" if advice.feasible[action] else "no",
                f"{advice.scores[action]:.3f}",
            )
        )
    return f"Neighbour in seat {neighbour.seat}:\n{columns(rows)}"


def history_text(choices: Sequence[Explanation]) -> str:
    """A row for each of several explained rounds."""
    rows = [["round", "layer", "chosen", "payoff", "size of L", "consulted seats"]]
    number = number_format(choice.payoff for choice in choices)
    for choice in choices:
        chosen = choice.labels[choice.seat][choice.chosen]
        size = str(choice.feasible.sum())
        consulted = ", ".join(str(each.seat) for each in choice.neighbours if each.advice)
        rows.append(
            [str(choice.round), choice.layer, chosen, number(choice.payoff), size, consulted]
        )
    return columns(rows)


def explanation_json(choice: Explanation, earlier: Sequence[Explanation] = ()) -> str:
    """Every field of an explanation, and of any earlier ones, as one JSON document."""
    document = {"format": "layla-explanation", "version": 1, **asdict(choice)}
    document["earlier"] = [asdict(each) for each in earlier]
    return json.dumps(document, default=np.ndarray.tolist, allow_nan=False)
