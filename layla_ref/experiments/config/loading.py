"""Experiment files and presets."""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path

from layla_ref.errors import require
from layla_ref.experiments.config.building import experiment_from
from layla_ref.experiments.config.costs import check_history
from layla_ref.experiments.config.document import Document, locate, read_document
from layla_ref.experiments.config.experiment import DefaultRounds, Experiment
from layla_ref.experiments.config.game_tables import game_from, stored_table
from layla_ref.experiments.config.sweeps import points_of
from layla_ref.experiments.config.tables import Table, at, point_text
from layla_ref.formats.files import SUFFIXES, read_game
from layla_ref.games.normal_form import MAX_TABLE_PAYOFFS, Game

MAX_AGENTS = 200_000
"""The most agents that a file may seat, over all points but for one seed."""


def load_sweep(
    source: str | PathLike[str],
    *,
    rounds: int | None = None,
    seeds: int | Sequence[int] | None = None,
    payoffs: str | None = None,
) -> list[Experiment]:
    """Read every point of an experiment.

    Args:
        source: The name of a preset, an experiment file, or a game file for LAYLA to play.
        rounds: The length of each run, in place of the file's.
        seeds: The seeds, or how many to take from 0 up, in place of the file's.
        payoffs: For a game file that is a grid with one number in each cell, how the column player
            is paid: "zero-sum", "symmetric" or "common".
    """
    file, games = locate(source), _Games()
    if file.suffix.lower() in SUFFIXES:
        document = Document(game={"kind": "file", "path": file.name, "payoffs": payoffs})
        games.read(document.game, file.parent)
    else:
        with at(source):
            require(payoffs is None, "for an experiment file, put payoffs under [game]")
            document = read_document(file)
    experiments, rows, agents = [], 0, 0
    with at(source):
        for point, variant in points_of(document):
            variant = replace(
                variant,
                rounds=variant.rounds if rounds is None else rounds,
                seeds=variant.seeds if seeds is None else seeds,  # type: ignore[arg-type]
            )
            with at(f"where {point_text(point):.200}") if point else nullcontext():
                with at("game"):
                    game = games.read(variant.game, file.parent)
                experiment = experiment_from(
                    variant,
                    document.name or file.stem,
                    game,
                    variant.agents or [],
                    variant.noise or {},
                    point,
                    lambda table: games.read(table, file.parent),
                )
            experiments.append(experiment)
            rows += len(experiment.seed_list) * experiment.windows * len(experiment.kinds)
            check_history(rows)
            agents += len(experiment.kinds) + sum(len(each.agents) for each in experiment.changes)
            require(agents <= MAX_AGENTS, f"all points together may seat {MAX_AGENTS:,} agents")
    return _with_one_default_length(experiments)


def _with_one_default_length(experiments: list[Experiment]) -> list[Experiment]:
    """Points can be compared only if they are equally long, so all take the longest default."""
    lengths = [each.rounds for each in experiments if isinstance(each.rounds, DefaultRounds)]
    longest = max(lengths, default=0)
    return [
        replace(each, rounds=longest)
        if isinstance(each.rounds, DefaultRounds) and each.rounds < longest
        else each
        for each in experiments
    ]


class _Games:
    """Builds each game of a file once, so that the points that play it share one object."""

    def __init__(self) -> None:
        self._games: dict[str, Game] = {}
        self._payoffs = 0

    def read(self, table: Table, folder: Path) -> Game:
        key = json.dumps(table)
        if key not in self._games:
            game = self._games[key] = game_from(table, folder)
            self._payoffs += 0 if (payoffs := stored_table(game)) is None else payoffs.size
            require(
                self._payoffs <= MAX_TABLE_PAYOFFS,
                f"the games of a file may hold {MAX_TABLE_PAYOFFS:,} payoffs together; list fewer",
            )
        return self._games[key]


def load(source: str | PathLike[str]) -> Experiment:
    """The experiment of a preset, or of a file without a sweep."""
    first, *others = load_sweep(source)
    require(not others, f"{source} is a sweep: use load_sweep and run_sweep")
    return first


def load_game(source: str | PathLike[str]) -> Game:
    """The game of a preset, an experiment file or a game file."""
    file = locate(source)
    if file.suffix.lower() in SUFFIXES:
        return read_game(file)
    with at(source):
        document = read_document(file)
        with at("game"):
            return game_from(document.game, file.parent)
