"""An analysis as plain text, cut to what a reader can take in."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from layla_ref.analysis.findings import SETS, Analysis, NotComputed, Solutions, portable
from layla_ref.arrays import Floats
from layla_ref.games.load import LoadGame

_ROWS, _PLAYERS, _ACTIONS, _PAIRS, _NAME = 8, 10, 16, 12, 24
_HEADINGS = (
    "Pure equilibria",
    "Strict equilibria",
    "Pareto-optimal",
    "Pareto-optimal and better for all than an equilibrium",
    "OPT (the alpha-core)",
)


def analysis_text(analysis: Analysis) -> str:
    """One section for each part, with the game's own names."""
    sections = [
        _game(analysis),
        *(
            _solutions(analysis, heading, getattr(analysis, name))
            for name, heading in zip(SETS, _HEADINGS, strict=True)
        ),
    ]
    if analysis.best_totals is not None:
        heading = "Highest total payoff (all Pareto-optimal)"
        sections.append(_solutions(analysis, heading, analysis.best_totals))
    sections += [_dominant(analysis), _lines(analysis), _gains(analysis)]
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _printable(text: str, width: int = _NAME) -> str:
    """A user's text on one line, with no character that a terminal would obey."""
    line = "".join(c if c.isprintable() else repr(c)[1:-1] for c in " ".join(text.split()))
    return line if len(line) <= width else f"{line[: width - 3]}..."


def _name(names: Sequence[str], number: int) -> str:
    """The name, with the number too where the name alone would not tell."""
    name = _printable(names[number])
    if len(name) == _NAME or names.count(names[number]) > 1 or not name:
        return f"{name}#{number}"
    return name


def _player(analysis: Analysis, seat: int) -> str:
    game = analysis.game
    name = str(seat) if isinstance(game, LoadGame) else _name(game.player_names, seat)
    return f"player {name}" if name.isdigit() else name


def _action(analysis: Analysis, seat: int, action: int) -> str:
    game = analysis.game
    return str(action) if isinstance(game, LoadGame) else _name(game.action_labels[seat], action)


def _some(items: Sequence[str], count: int) -> str:
    return ", ".join([*items, "..."] if len(items) < count else items)


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()


def _game(analysis: Analysis) -> Iterator[str]:
    game = analysis.game
    if isinstance(game, LoadGame):
        yield f"Load game, {game.players} x {game.resources} (players x resources)"
        yield f"  Actions are 0 to {game.action_counts[0] - 1}; bit k accesses resource k."
        return
    yield f"{_printable(game.title, 200) or 'Game'} ({' x '.join(map(str, game.action_counts))})"
    for seat, count in enumerate(game.action_counts):
        actions = [_action(analysis, seat, action) for action in range(min(count, _ACTIONS))]
        yield f"  {_player(analysis, seat)}: {_some(actions, count)}"


def _solutions(analysis: Analysis, heading: str, part: Solutions | NotComputed) -> Iterator[str]:
    if isinstance(part, NotComputed):
        yield f"{heading}: not computed, as {part.reason}"
        return
    count = portable(part.count)
    yield f"{heading}: {count if isinstance(count, str) else f'{count:,}' if count else 'none'}"
    if count and part.loads is not None:
        loads = [" or ".join(map(str, loads)) for loads in part.loads]
        if len(set(loads)) == 1:
            yield f"  players on each resource: {loads[0]}"
        else:
            yield f"  players on the resources in turn: {', '.join(loads)}"
    shown, rows = part.listed[:_ROWS], []
    for joint, payoffs in zip(shown, analysis.game.payoffs(shown), strict=True):
        actions = [_action(analysis, *each) for each in enumerate(joint[:_PLAYERS].tolist())]
        paid = [f"{payoff:g}" for payoff in payoffs[:_PLAYERS]]
        rows.append([f"({_some(actions, len(joint))})", f"pays {_some(paid, len(joint))}"])
    yield from _aligned(rows)
    if 0 < len(shown) < part.count:
        yield "  ... (more with --json)"


def _dominant(analysis: Analysis) -> Iterator[str]:
    yield "Dominant actions"
    alike = isinstance(analysis.game, LoadGame)
    for seat, action in enumerate(analysis.dominant_actions[: 1 if alike else None]):
        how = "weakly" if analysis.strictly_dominant_actions[seat] is None else "strictly"
        what = "none" if action is None else f"{_action(analysis, seat, action)} ({how})"
        yield f"  {'every player' if alike else _player(analysis, seat)}: {what}"


def _lines(analysis: Analysis) -> Iterator[str]:
    yield "Reference lines (mean payoff per player)"
    lines = asdict(analysis.lines).items()
    yield from _aligned([[name, f"{line:g}"] for name, line in lines if line is not None])


def _gains(analysis: Analysis) -> Iterator[str]:
    gains = analysis.gains
    if isinstance(gains, NotComputed):
        yield f"Gain models: not computed, as {gains.reason}"
    elif len(gains) > _PAIRS or any(max(gain.shape) > _ACTIONS for gain in gains.values()):
        yield "Gain models: too large to show; use --json"
    elif gains:
        yield f"Gain models (optimism {analysis.optimism:g}; own action by row, peer's by column)"
        for (seat, peer), gain in gains.items():
            yield from (f"  {line}" for line in _gain(analysis, seat, peer, gain))


def _gain(analysis: Analysis, seat: int, peer: int, gain: Floats) -> Iterator[str]:
    if isinstance(analysis.game, LoadGame):
        yield "what any player gains from any other"
    else:
        yield f"what {_player(analysis, seat)} gains from {_player(analysis, peer)}"
    rows = [["", *(_action(analysis, peer, action) for action in range(gain.shape[1]))]]
    for action, values in enumerate(gain):
        rows.append([_action(analysis, seat, action), *(f"{value:.2f}" for value in values)])
    yield from _aligned(rows)
