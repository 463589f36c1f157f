"""Results as a table for people to read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict

import numpy as np

from layla_ref.experiments.config.tables import point_text
from layla_ref.experiments.results.measures import Group, Measures
from layla_ref.experiments.results.recorder import final_rounds
from layla_ref.formats.text import Sheet, number_format
from layla_ref.games.lines import cooperation_score, distinct_lines

_MOST_ACTIONS = 4
_MOST_GROUPS = 10
_CHANGES = {
    "game": "new game",
    "noise": "new noise",
    "agents": "new agent",
    "actions": "forced action",
}
_SCORE = "{:z.2f}".format


def group_text(kind: str, seats: Sequence[int]) -> str:
    """A kind and the seats that it fills."""
    if len(seats) == 1:
        return f"{kind}, seat {seats[0]}"
    unbroken = len(seats) == seats[-1] - seats[0] + 1
    return f"{kind}, seats " + (f"{seats[0]}-{seats[-1]}" if unbroken else str(list(seats))[1:-1])


def change_text(change: Mapping[str, object]) -> str:
    """What a change brings, as in "new game, new noise"."""
    return ", ".join(words for key, words in _CHANGES.items() if key in change)


def span_text(counts: Sequence[int], unit: str) -> str:
    """The range of some counts, as in "1 seed" or "50 to 3,000 rounds"."""
    least, most = min(counts), max(counts)
    return f"{least:,}{f' to {most:,}' * (most > least)} {unit}{'s' * (most > 1)}"


def summary_text(points: Sequence[Measures]) -> str:
    """The summary table of an experiment, or of all the points of a sweep."""
    return summary_sheet(points).text()


def summary_sheet(points: Sequence[Measures]) -> Sheet:
    """That table, before it is laid out."""
    first = points[0].experiment
    rounds = span_text([each.experiment.rounds for each in points], "round")
    seeds = span_text([len(each.seeds) for each in points], "seed")
    final = span_text([final_rounds(each.experiment.rounds) for each in points], "round")
    heading = [
        f"{first.name}: {rounds}, {seeds}",
        *first.note.splitlines(),
        "Mean payoff per agent and round"
        + ("." if seeds == "1 seed" else ", with 95% intervals over seeds."),
    ]
    rows = [["", f"last {final}", "cooperation score", "below greedy", "whole run"]]
    notes = list(_details(points[0])) if len(points) == 1 else []
    for place, results in enumerate(points):
        point = point_text(results.experiment.varied) if len(points) > 1 else ""
        number = _payoff_format(results)
        indent = "  " * bool(point)
        rows += [[point, *[""] * 4]] * bool(point)
        rows += [[indent + name, *cells] for name, *cells in _agent_rows(results, number)]
        # Points that share their lines show them once, after the last.
        if place + 1 == len(points) or points[place + 1].facts.stages != results.facts.stages:
            rows += _line_rows(results, number)
        if late := exploring_text(results):
            notes.append(f"Still exploring in the last third{point and f' of {point}'}: {late}.")
    if any(results.explored_late for results in points):
        notes.append("Those rounds do not show what the agents learn: play more rounds.")
    return Sheet(heading, rows, notes)


def exploring_text(results: Measures) -> str:
    """The agents that were exploring in a round of the last third."""
    late = set(results.summary.still_exploring)
    groups = [(kind, sorted(late.intersection(seats))) for kind, seats in results.experiment.groups]
    return "; ".join(group_text(kind, seats) for kind, seats in groups if seats)


def _payoff_format(results: Measures) -> Callable[[float], str]:
    """Digits for the lines, or without them for the range of the agents' payoffs."""
    lines, final = list(distinct_lines(results.lines).values()), results.final_payoffs
    return number_format(lines if len(set(lines)) > 1 else [final.min(), final.max(), *lines])


def _agent_rows(results: Measures, number: Callable[[float], str]) -> Iterator[list[str]]:
    summary = results.summary
    groups: list[tuple[str, Group]] = [(group_text(g.kind, g.seats), g) for g in summary.groups]
    if len(groups) > 1:
        groups.append(("all agents", summary.society))
    if len(summary.society.seats) > 1:
        groups.append((summary.poorest.kind, summary.poorest))
    for name, group in groups:
        yield [
            name,
            group.payoff.text(number),
            "" if group.score is None else group.score.text(_SCORE),
            "" if group.below_greedy is None else _percent(group.below_greedy.mean),
            group.whole_payoff.text(number),
        ]


def _line_rows(results: Measures, number: Callable[[float], str]) -> Iterator[list[str]]:
    whole = asdict(results.facts.lines_over(1, results.experiment.rounds))
    for name, value in sorted(distinct_lines(results.lines).items(), key=lambda line: line[1]):
        score = cooperation_score(value, results.lines)
        yield [
            f"{name} line",
            number(value),
            "" if score is None else _SCORE(score),
            "",
            "" if whole[name] is None else number(whole[name]),
        ]


def _details(results: Measures) -> Iterator[str]:
    summary, changes = results.summary, results.experiment.changes
    if changes:
        told = [
            f"{change_text(each)} in round {each['round']:,}" for each in changes[:_MOST_GROUPS]
        ]
        yield f"Changes: {'; '.join(told)}" + "; ..." * (len(changes) > len(told))
    if summary.fairness is not None:
        yield f"Fairness (Jain's index): {summary.fairness.text(_SCORE)}"
    if summary.decisions is not None:
        shares = ", ".join(f"{layer} {share:.0%}" for layer, share in summary.decisions.items())
        yield f"Decisions by layer, over all rounds: {shares}"
    if summary.feasible is not None:
        yield f"Feasible actions in a social decision: {summary.feasible.text('{:.1f}'.format)}"
    if results.counts_actions and len(summary.groups) <= _MOST_GROUPS:
        yield "Most played actions in the last third:"
        for kind, seats in results.experiment.groups:
            most = list(action_shares(results, seats).items())[:_MOST_ACTIONS]
            played = ", ".join(f"{name} ({_percent(share)})" for name, share in most)
            yield f"  {group_text(kind, seats)}: {played}"


def action_shares(results: Measures, seats: Sequence[int]) -> dict[str, float]:
    """How often these seats played each action in the last third, by name, the most first."""
    shares: dict[str, float] = {}
    frequencies = results.final_frequencies[:, seats].mean(axis=0) / len(seats)
    for place, action in np.argwhere(frequencies).tolist():
        name = results.action_name(seats[place], action)
        shares[name] = shares.get(name, 0) + frequencies[place, action]
    return dict(sorted(shares.items(), key=lambda share: -share[1]))


def _percent(share: float) -> str:
    """A share that is not quite none or all never prints as if it were."""
    return f"{share:.0%}" if not (0 < share < 0.01 or 0.99 < share < 1 - 1e-9) else f"{share:.1%}"
