"""The ``[game]`` table: from a file to a game, and back."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from inspect import signature
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from layla_ref.arrays import Floats
from layla_ref.errors import InputError, require
from layla_ref.experiments.config.tables import Table, build, check_table, match_name, split
from layla_ref.formats.csv_grid import GridPayoffs
from layla_ref.formats.files import read_game
from layla_ref.games import classic
from layla_ref.games.bertrand import Bertrand
from layla_ref.games.cheap_talk import CheapTalk
from layla_ref.games.cournot import Cournot
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import Game, LabelledGame, TableGame, payoff_table
from layla_ref.games.public_goods import PublicGoods

_PROBES = 64


@dataclass(frozen=True)
class GameFile:
    """A game in a file."""

    path: str
    """A .nfg or .csv file, relative to the experiment file."""
    payoffs: GridPayoffs | None = None
    """For a grid with one number in each cell, how the column player is paid."""


GAME_KINDS: dict[str, Callable[..., Game | GameFile]] = {
    "load": LoadGame,
    "file": GameFile,
    "prisoners_dilemma": classic.prisoners_dilemma,
    "stag_hunt": classic.stag_hunt,
    "chicken": classic.chicken,
    "symmetric": classic.symmetric,
    "public_goods": classic.public_goods,
    "cournot": classic.cournot,
    "bertrand": classic.bertrand,
}

# By exact type, since a subclass may pay otherwise.
_KIND_NAMES = {
    LoadGame: "load",
    PublicGoods: "public_goods",
    Cournot: "cournot",
    Bertrand: "bertrand",
}


def cheap_talk_signals(signals: int = 1) -> int:
    """The key that every kind of game takes: how many signals an action can carry."""
    return signals


def game_from(table: Table, folder: Path) -> Game:
    """The game that a table describes. A path in it starts from ``folder``."""
    kind, rest = split(table, "kind")
    require(kind is not None, f"the key 'kind' is missing; choose from: {', '.join(GAME_KINDS)}")
    builder = GAME_KINDS[match_name(kind, GAME_KINDS, "kind")]
    arguments = check_table(rest, builder, cheap_talk_signals)
    game = build(builder, arguments)
    if isinstance(game, GameFile):
        game = read_game(folder / game.path, game.payoffs)
    return _with_talk(game, build(cheap_talk_signals, arguments))


def _with_talk(game: Game, signals: int) -> Game:
    return game if signals == 1 else CheapTalk(game, signals)


def _without_talk(game: Game) -> tuple[Game, int]:
    signals = 1
    while type(game) is CheapTalk:
        signals *= game.signals
        game = game.game
    return game, signals


def describe_game(game: Game) -> Table:
    """A game as plain data. A table of payoffs goes by its hash, and is stored apart."""
    plain, signals = _without_talk(game)
    return _describe_plain_game(plain) | ({"signals": signals} if signals > 1 else {})


def _describe_plain_game(game: Game) -> Table:
    if kind := _KIND_NAMES.get(type(game)):
        keys = signature(GAME_KINDS[kind]).parameters
        return {"kind": kind, **{key: np.asarray(getattr(game, key)).tolist() for key in keys}}
    counts: JsonValue = [int(count) for count in game.action_counts]
    if isinstance(game, TableGame):
        table: Table = {"kind": "table", "actions": counts, "sha256": _digest(game.table)}
        if isinstance(game, LabelledGame):
            table["labels"] = [list(labels) for labels in game.action_labels]
        return table
    # Code cannot be stored, but some of its answers tell one function from another.
    joint = np.random.default_rng(0).integers(
        game.action_counts, size=(_PROBES, len(game.action_counts))
    )
    return {"kind": "python", "actions": counts, "probe": _digest(game.payoffs(joint))}


def describes(description: Table, game: Game) -> bool:
    """Whether a stored description is of this game, even if release 1.0 stored it as a table."""
    if description.keys() == {"kind", "actions", "sha256"}:
        same_size = description["actions"] == list(game.action_counts)
        return same_size and description["sha256"] == _digest(payoff_table(game))
    return description == describe_game(game)


def stored_table(game: Game) -> Floats | None:
    """The payoffs to keep under :func:`table_file`, unless the description says all."""
    plain, _ = _without_talk(game)
    return plain.table if isinstance(plain, TableGame) else None


def table_file(description: Table) -> str:
    """The name under which results keep a table of payoffs."""
    return f"game-{description['sha256']!s:.16}.npy"


def stored_game(description: Table, folder: Path) -> Game:
    """Undo :func:`describe_game`, for the results in ``folder``."""
    if description["kind"] == "python":
        raise InputError("this game was a Python object, so only Python can play it again")
    if description["kind"] != "table":
        return game_from(description, folder)
    file = folder / table_file(description)
    table = np.load(file, allow_pickle=False)
    require(_digest(table) == description["sha256"], f"{file} is not the game that was played")
    labels, signals = description.get("labels"), int(str(description.get("signals", 1)))
    if not isinstance(labels, list):
        return _with_talk(TableGame(table), signals)
    names = [[*map(str, row)] for row in labels if isinstance(row, list)]
    return _with_talk(LabelledGame(table, action_labels=names), signals)


def _digest(payoffs: object) -> str:
    return sha256(np.ascontiguousarray(payoffs, dtype="<f8").data).hexdigest()
