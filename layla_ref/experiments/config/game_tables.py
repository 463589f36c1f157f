"""The ``[game]`` table: from a file to a game, and back."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from layla_ref.errors import InputError, require
from layla_ref.experiments.config.tables import Table, built, checked, matched, split
from layla_ref.formats.files import LabelledGame, read_game
from layla_ref.games import classic
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import Game, TableGame

_PROBES = 64


def game_file(path: str) -> Path:
    """A .nfg or .csv file, relative to the experiment file."""
    return Path(path)


GAME_KINDS: dict[str, Callable[..., Game | Path]] = {
    "load": LoadGame,
    "file": game_file,
    "prisoners_dilemma": classic.prisoners_dilemma,
    "stag_hunt": classic.stag_hunt,
    "chicken": classic.chicken,
    "symmetric": classic.symmetric,
    "public_goods": classic.public_goods,
}


def game_from(table: Table, folder: Path) -> Game:
    """The game that a table describes. A path in it starts from ``folder``."""
    kind, rest = split(table, "kind")
    require(kind is not None, f"the key 'kind' is missing; choose from: {', '.join(GAME_KINDS)}")
    builder = GAME_KINDS[matched(kind, GAME_KINDS, "kind")]
    game = built(builder, checked(rest, builder))
    return read_game(folder / game) if isinstance(game, Path) else game


def describe_game(game: Game) -> Table:
    """A game as plain data. A table of payoffs goes by its hash, and is stored apart."""
    if type(game) is LoadGame:
        coefficients = ("value", "cost", "slope", "latency")
        return {
            "kind": "load",
            "players": game.players,
            "resources": game.resources,
            **{name: getattr(game, name).tolist() for name in coefficients},
        }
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
    labels = description.get("labels")
    if not isinstance(labels, list):
        return TableGame(table)
    return LabelledGame(
        table, action_labels=[[*map(str, row)] for row in labels if isinstance(row, list)]
    )


def _digest(payoffs: object) -> str:
    return sha256(np.ascontiguousarray(payoffs, dtype="<f8").data).hexdigest()
