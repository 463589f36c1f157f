"""The result of an analysis, as an object, as text, as a notebook shows it and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from layla_ref.analysis.sections import Section, sections_html, sections_text
from layla_ref.analysis.sets import NotComputed, portable_count
from layla_ref.arrays import Floats
from layla_ref.formats.text import number_format, printable
from layla_ref.games import labels
from layla_ref.games.lines import ReferenceLines, distinct_lines
from layla_ref.games.normal_form import Game
from layla_ref.games.protocols import HasExtremeContexts, Solutions, resource_count

SETS = {
    "pure_equilibria": "Pure equilibria",
    "strict_equilibria": "Strict equilibria",
    "pareto_optimal": "Pareto-optimal",
    "improvements": "Pareto-optimal and better for all than an equilibrium",
    "opt": "OPT (the alpha-core)",
}
"""The sets of joint actions that are listed, and their headings."""

_ROWS, _PLAYERS, _ACTIONS, _PAIRS, _NAME = 8, 10, 16, 12, 24


@dataclass(frozen=True, repr=False)
class Analysis:
    """The solutions, reference lines and gain models of a game. It prints as a report."""

    game: Game
    pure_equilibria: Solutions
    strict_equilibria: Solutions
    dominant_actions: tuple[int | None, ...]
    strictly_dominant_actions: tuple[int | None, ...]
    pareto_optimal: Solutions | NotComputed
    improvements: Solutions | NotComputed
    opt: Solutions | NotComputed
    best_totals: Solutions | None
    """Load games only: the joint actions with the highest sum of payoffs, not listed."""
    lines: ReferenceLines
    optimism: float
    gains: dict[tuple[int, int], Floats] | NotComputed
    """``gains[player, peer][own action, peer's action]``. With a formula, (0, 1) stands for all."""

    def __repr__(self) -> str:
        return sections_text(_Report(self).sections())

    def _repr_html_(self) -> str:
        return sections_html(_Report(self).sections())


def as_json(analysis: Analysis) -> dict[str, object]:
    """The analysis as plain data, ready for ``json.dumps``."""
    game, gains = analysis.game, analysis.gains
    parts = {name: getattr(analysis, name) for name in (*SETS, "best_totals", "gains")}
    sets = {name: part for name, part in parts.items() if isinstance(part, Solutions)}
    listed = {name: sets[name].listed for name in SETS if name in sets}
    # With resources, the bits of an action name it, and there can be 65,536 for each player.
    named = not resource_count(game)
    return {
        "version": 1,
        "actions": game.action_counts,
        "title": labels.title(game) if named else None,
        "player_names": labels.player_names(game) if named else None,
        "action_labels": labels.action_labels(game) if named else None,
        **{name: listed[name].tolist() if name in listed else None for name in SETS},
        "equilibrium_payoffs": game.payoffs(analysis.pure_equilibria.listed).tolist(),
        "dominant_actions": analysis.dominant_actions,
        "strictly_dominant_actions": analysis.strictly_dominant_actions,
        "counts": {name: portable_count(part.count) for name, part in sets.items()},
        "loads": {name: part.loads for name, part in sets.items() if part.loads is not None},
        "cut_short": [name for name in listed if len(listed[name]) < sets[name].count],
        "not_computed": {
            name: part.reason for name, part in parts.items() if isinstance(part, NotComputed)
        },
        "lines": asdict(analysis.lines),
        "optimism": analysis.optimism,
        "gains": None
        if isinstance(gains, NotComputed)
        else [{"player": i, "peer": j, "gain": gain.tolist()} for (i, j), gain in gains.items()],
    }


class _Report:
    """An analysis with the game's own names, cut to what a reader can take in."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._game = analysis, analysis.game
        self._names, self._labels = (
            labels.player_names(self._game),
            labels.action_labels(self._game),
        )
        self._alike = isinstance(self._game, HasExtremeContexts)
        self._seats = range(1 if self._alike else len(self._names))
        self._sets = {heading: getattr(analysis, name) for name, heading in SETS.items()}
        if analysis.best_totals is not None:
            self._sets["Highest total payoff (all Pareto-optimal)"] = analysis.best_totals
        self._lines = distinct_lines(analysis.lines)
        paid = [
            self._paid(part).ravel() for part in self._sets.values() if isinstance(part, Solutions)
        ]
        self._figure = number_format([*np.concatenate(paid), *self._lines.values()])

    def sections(self) -> Iterator[Section]:
        yield self._players()
        yield from (self._solutions(heading, part) for heading, part in self._sets.items())
        yield Section("Dominant actions", [[self._dominant(seat)] for seat in self._seats])
        lines = [[name, self._figure(line)] for name, line in self._lines.items()]
        yield Section("Reference lines (mean payoff per player)", lines)
        yield from self._gains()

    def _player(self, seat: int) -> str:
        name = _unique_name(self._names, seat)
        return "every player" if self._alike else f"player {name}" if name.isdigit() else name

    def _action(self, seat: int, action: int) -> str:
        return _unique_name(self._labels[seat], action)

    def _paid(self, part: Solutions) -> Floats:
        return self._game.payoffs(part.listed[:_ROWS])[:, :_PLAYERS]

    def _players(self) -> Section:
        counts, rows = self._game.action_counts, []
        for seat in self._seats:
            actions = [self._action(seat, action) for action in range(min(counts[seat], _ACTIONS))]
            rows.append([f"{self._player(seat)}: {_some(actions, counts[seat])}"])
        size = " x ".join(map(str, counts))
        if self._alike:
            size = f"{len(counts):,} player{'s' * (len(counts) > 1)}, {counts[0]:,} actions each"
        return Section(f"{_one_line(labels.title(self._game), 200) or 'Game'} ({size})", rows)

    def _solutions(self, heading: str, part: Solutions | NotComputed) -> Section:
        if isinstance(part, NotComputed):
            return Section(f"{heading}: not computed, as {part.reason}")
        count, rows = portable_count(part.count), []
        if count and part.loads is not None:
            loads = [" or ".join(map(str, loads)) for loads in part.loads]
            if len(set(loads)) == 1:
                rows.append([f"players on each resource: {loads[0]}"])
            else:
                rows.append([f"players on the resources in turn: {', '.join(loads)}"])
        for joint, payoffs in zip(part.listed, self._paid(part), strict=False):
            actions = [self._action(*each) for each in enumerate(joint[:_PLAYERS].tolist())]
            paid = list(map(self._figure, payoffs))
            rows.append([f"({_some(actions, len(joint))})", f"pays {_some(paid, len(joint))}"])
        if len(part.listed) > _ROWS:
            rows.append(["... (more with --json)"])
        size = count if isinstance(count, str) else f"{count:,}" if count else "none"
        return Section(f"{heading}: {size}", rows)

    def _dominant(self, seat: int) -> str:
        action = self._analysis.dominant_actions[seat]
        how = "weakly" if self._analysis.strictly_dominant_actions[seat] is None else "strictly"
        what = "none" if action is None else f"{self._action(seat, action)} ({how})"
        return f"{self._player(seat)}: {what}"

    def _gains(self) -> Iterator[Section]:
        gains = self._analysis.gains
        if isinstance(gains, NotComputed):
            yield Section(f"Gain models: not computed, as {gains.reason}")
        elif len(gains) > _PAIRS or any(max(gain.shape) > _ACTIONS for gain in gains.values()):
            yield Section("Gain models: too large to show; use --json")
        else:
            yield from (self._gain(*pair, gain) for pair, gain in gains.items())

    def _gain(self, seat: int, peer: int, gain: Floats) -> Section:
        rows = [["", *(self._action(peer, action) for action in range(gain.shape[1]))]]
        for action, values in enumerate(gain):
            rows.append([self._action(seat, action), *(f"{value:.2f}" for value in values)])
        source = "any other" if self._alike else self._player(peer)
        return Section(
            f"What {self._player(seat)} gains from {source} "
            f"(own action by row, optimism {self._analysis.optimism:g})",
            rows,
        )


def _one_line(text: str, width: int) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= width else f"{line[: width - 3]}..."


def _unique_name(names: Sequence[str], number: int) -> str:
    """The name, with the number too where the name alone would not tell."""
    name = _one_line(names[number], _NAME)
    if len(name) == _NAME or names.count(names[number]) > 1 or not name:
        return f"{name}#{number}"
    return name


def _some(items: Sequence[str], count: int) -> str:
    return ", ".join([*items, "..."] if len(items) < count else items)
