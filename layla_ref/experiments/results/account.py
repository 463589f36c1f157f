"""An explanation as text and as JSON."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np

from layla_ref.formats.text import columns, printable

if TYPE_CHECKING:
    from layla_ref.experiments.results.explanation import Explanation, Neighbour

_REASONS = {
    "strategy": "L is empty, so the Strategy Engine replied to its prediction by the values m.",
    "social": "The Social Behaviour Engine took the top score in L; a tie goes to the higher m.",
}


def account(choice: "Explanation") -> str:
    """The choice, its reason, and every number that went into it."""
    own = choice.labels[choice.seat]

    def joint(actions: list[int], hidden: int | None = None) -> str:
        names = [choice.labels[seat][action] for seat, action in enumerate(actions)]
        return ", ".join("-" if seat == hidden else name for seat, name in enumerate(names))

    at_random = "It made one of its random moves." if choice.explored else "It was still exploring."
    lines = [
        f"Seed {choice.seed}, round {choice.round}: seat {choice.seat} chose {own[choice.chosen]}.",
        _REASONS.get(choice.layer, at_random),
        "",
        f"Round before:   {joint(choice.previous)}",
        f"Predicted:      {joint(choice.expected, choice.seat)}",
        f"Played:         {joint(choice.played)} (own payoff {choice.payoff:.4g})",
        f"Utility error:  {choice.utility_error:.1%} of the payoff range",
        f"Strategy error: {choice.strategy_error:.1%} of the opponents' actions",
    ]
    social = choice.feasible.any()
    rows = [
        (
            name,
            f"{choice.replies[action]:.4g}",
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


def _neighbour(choice: "Explanation", neighbour: "Neighbour") -> str:
    advice, theirs = neighbour.advice, choice.labels[neighbour.seat]
    if advice is None:
        why = "it is not profiled" if choice.explored else "exploration has not ended"
        return f"Neighbour in seat {neighbour.seat}: not consulted, as {why}."
    rows = [("own action", "likeliest reply", "its gain", "expected gain", "feasible", "score")]
    for action, name in enumerate(choice.labels[choice.seat]):
        reply = int(advice.prediction[action].argmax())
        rows.append(
            (
                name,
                f"{theirs[reply]} ({advice.prediction[action, reply]:.0%})",
                f"{neighbour.gains[action, reply]:.3f}",
                f"{advice.expected_gain[action]:.3f}",
                "yes" if advice.feasible[action] else "no",
                f"{advice.scores[action]:.3f}",
            )
        )
    return f"Neighbour in seat {neighbour.seat}:\n{columns(rows)}"


def account_json(choice: "Explanation") -> str:
    """Every field of an explanation, as one JSON document."""
    document = {"format": "layla-explanation", "version": 1, **asdict(choice)}
    return json.dumps(document, default=np.ndarray.tolist, allow_nan=False)
