"""Writes ``.nfg`` files that Gambit reads, and OpenSpiel too if the actions have no labels."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import combining, normalize

from layla_ref.formats.nfg import reverse_players
from layla_ref.formats.numerals import payoff_text
from layla_ref.games.normal_form import LabelledGame


def gambit_names(game: LabelledGame) -> tuple[LabelledGame, dict[str, str]]:
    """The game with names that Gambit 16.7 reads back, and what each changed name became."""
    safe = LabelledGame(
        game.table,
        _safe_text(game.title),
        _safe_labels(game.player_names),
        list(map(_safe_labels, game.action_labels)),
        _safe_text(game.comment),
    )
    pairs = zip(_names(game), _names(safe), strict=True)
    return safe, {old: new for old, new in pairs if old != new}


def _names(game: LabelledGame) -> Iterator[str]:
    yield from (game.title, game.comment, *game.player_names)
    for labels in game.action_labels:
        yield from labels


def _safe_text(text: str) -> str:
    """ASCII, which is all that pygambit decodes, with no backslash that Gambit would misread."""
    letters = "".join(each for each in normalize("NFKD", text) if not combining(each))
    plain = re.sub(r"[^ -~\n\t]", lambda other: f"U+{ord(other[0]):04X}", letters)
    return re.sub(r'\\(?=["\\]|\s*\Z)', "/", plain)


def _safe_labels(labels: Sequence[str]) -> list[str]:
    """Printable ASCII with single spaces. Labels that differed still do."""
    # Gambit numbers the items from 1 and then renames them in turn, refusing a name in use.
    number = {str(place): place for place in range(1, len(labels) + 1)}
    taken, safe = set(labels), {}
    for place, label in enumerate(labels, 1):
        if label in safe:
            continue
        stem = " ".join(_safe_text(label).split())
        if number.get(stem, 0) > place:
            stem += "."
        new, copy = stem, 1
        while new != label and new in taken:
            copy += 1
            new = f"{stem}_{copy}"
        safe[label] = new
        taken.add(new)
    return [safe[label] for label in labels]


def nfg_lines(game: LabelledGame) -> Iterator[str]:
    """The lines of a file in payoff form, from which every float reads back exactly.

    The game's names must be those of :func:`gambit_names`.
    """
    counts = game.action_counts
    yield f"NFG 1 R {_quote(game.title)} {{ {_quote(*game.player_names)} }}\n"
    if game.action_labels == tuple(tuple(map(str, range(count))) for count in counts):
        yield f"{{ {' '.join(map(str, counts))} }}\n"
    else:
        yield from ("{\n", *(f"{{ {_quote(*labels)} }}\n" for labels in game.action_labels), "}\n")
    yield f"{_quote(game.comment)}\n\n" if game.comment else "\n"
    for payoffs in reverse_players(game.table).reshape(-1, len(counts)):
        yield " ".join(map(payoff_text, payoffs.tolist())) + "\n"


def _quote(*texts: str) -> str:
    return " ".join('"' + text.replace('"', '\\"') + '"' for text in texts)
