"""The names of a game's players and actions, and how a game shows itself."""

from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Protocol

import numpy as np

from layla_ref.arrays import Floats, Ints

_MAX_SHOWN = 12
"""The most actions in a grid or a list, and the most players, that are shown."""


class _Game(Protocol):
    @property
    def action_counts(self) -> tuple[int, ...]: ...

    def payoffs(self, joint: Ints) -> Floats: ...


def title(game: _Game) -> str:
    """The game's ``title``, or an empty text (:clause:`LABEL-1`)."""
    return str(getattr(game, "title", ""))


def player_names(game: _Game) -> tuple[str, ...]:
    """The game's ``player_names``, or else the numbers of the seats (:clause:`LABEL-1`)."""
    return tuple(getattr(game, "player_names", None) or _numbers(len(game.action_counts)))


def action_labels(game: _Game) -> tuple[Sequence[str], ...]:
    """The game's ``action_labels[seat][action]``, or else their numbers (:clause:`LABEL-1`)."""
    return tuple(getattr(game, "action_labels", None) or map(cache(_numbers), game.action_counts))


def _numbers(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


class Displayable:
    """Makes a game print, and appear in a notebook, as a table (:clause:`LABEL-2`)."""

    def __repr__(self: _Game) -> str:
        return f"<{_caption(self)}>"

    def __str__(self: _Game) -> str:
        rows = _rows(self)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows)
        return "\n".join([_caption(self), *lines])

    def _repr_html_(self: _Game) -> str:
        def cells(tag: str, texts: Sequence[str]) -> str:
            return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)

        header, *rows = _rows(self)
        body = "".join(f"<tr>{cells('th', row[:1])}{cells('td', row[1:])}</tr>" for row in rows)
        # The classes keep a notebook from reading two dollar signs as a formula.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore">{cells("caption", [_caption(self)])}'
            f"<thead><tr>{cells('th', header)}</tr></thead><tbody>{body}</tbody></table>"
        )


def _caption(game: _Game) -> str:
    players = len(game.action_counts)
    return _plain(f"{title(game) or 'Game'}, {players:,} player{'s' * (players > 1)}")


def _rows(game: _Game) -> list[list[str]]:
    """The payoff grid of a small two-player game, or else each player's actions."""
    counts, labels = game.action_counts, action_labels(game)
    names = [f"player {name}" if name.isdigit() else name for name in player_names(game)]
    if len(counts) == 2 and max(counts) <= _MAX_SHOWN:
        table = game.payoffs(np.moveaxis(np.indices(counts), 0, -1))
        # Twelve digits hide rounding, and six are enough unless the payoffs are close.
        digits = 6 if np.abs(table).max() < 100 * np.ptp(table) < 1e8 else 12
        rows = [[" \\ ".join(names), *labels[1]]]
        for label, row in zip(labels[0], table, strict=True):
            rows.append([label, *(f"{own:z.{digits}g}, {peer:z.{digits}g}" for own, peer in row)])
    else:
        alike = len(counts) > 1 and labels.count(labels[0]) == len(labels)
        rows = [["", "actions"]]
        for name, own in zip(["every player"] if alike else _some(names), labels, strict=False):
            rows.append([name, "" if name == "..." else ", ".join(_some(own))])
    return [list(map(_plain, row)) for row in rows]


def _some(names: Sequence[str]) -> list[str]:
    return [*names[:_MAX_SHOWN], *["..."] * (len(names) > _MAX_SHOWN)]


def _plain(text: str) -> str:
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
