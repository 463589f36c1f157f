"""Results as data to take away: JSON, CSV and pandas tables."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Literal, TextIO, TypeAlias

import numpy as np

from layla_ref.agent import Layer
from layla_ref.arrays import Ints
from layla_ref.batch.state import Leaf
from layla_ref.errors import require
from layla_ref.experiments.config.tables import match_name, value_text
from layla_ref.experiments.results.measures import Measures

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = "layla-results"

Columns: TypeAlias = dict[str, Leaf]
"""Columns that broadcast to one shape, with runs first and a row for each element."""

TableName: TypeAlias = Literal["agents", "history", "actions", "load"]


def results_document(points: Sequence[Measures], versions: dict[str, str]) -> dict[str, object]:
    """The content of ``results.json``, but for the version of its format."""
    return {
        "format": FORMAT,
        "versions": versions,
        "rounds": max(results.experiment.rounds for results in points),
        "points": [
            {
                "summary": asdict(results.summary),
                "lines": asdict(results.lines),
                "facts": asdict(results.facts),
                "experiment": results.experiment.model_dump(),
            }
            for results in points
        ],
        "runs": [
            {"point": point, "seed": seed, "final_payoffs": final, "whole_payoffs": whole}
            for point, results in enumerate(points)
            for seed, final, whole in zip(
                results.seeds,
                results.final_payoffs.tolist(),
                results.whole_payoffs.tolist(),
                strict=True,
            )
        ],
    }


def agent_columns(results: Measures) -> Columns:
    """A row for each run and seat."""
    record, description, below = results.record, results.experiment, results.below_greedy
    kinds, names = [], []
    for table, (name, seats) in zip(description.agents, description.groups, strict=True):
        kinds += [name if table["kind"] == "python" else table["kind"]] * len(seats)
        names += [name] * len(seats)
    return {
        "seat": np.arange(len(kinds)),
        "kind": np.array(kinds, object),
        "final_payoff": results.final_payoffs,
        "total_payoff": record.payoff.sum(axis=1),
        **_by_layer("{}_decisions", record.decisions.sum(axis=1)),
        **_by_layer("first_{}_decision", _or_missing(record.first_decision)),
        "name": np.array(names, object),
        "whole_payoff": results.whole_payoffs,
        "below_greedy": np.array(np.nan if below is None else below),
        "last_exploring_round": _or_missing(record.exploring),
    }


def history_columns(results: Measures) -> Columns:
    """A row for each run, window and seat."""
    record = results.record
    return {
        "round": results.window_ends[:, None],
        "seat": np.arange(record.action.shape[-1]),
        "action": record.action,
        "payoff": results.payoffs,
        "cumulative_payoff": results.cumulative_payoffs,
        "utility_error": record.utility_error,
        "strategy_error": record.strategy_error,
        **_by_layer("{}_decisions", record.decisions),
        "action_name": _action_names(results, np.arange(record.action.shape[-1]), record.action),
        "feasible_size": results.feasible_sizes,
    }


def action_columns(results: Measures) -> Columns:
    """A row for each run, seat and action that the seat played in some run."""
    seat, action = np.nonzero(results.record.action_counts.sum(axis=0) > 0)
    return {
        "seat": seat,
        "action": action,
        "action_name": _action_names(results, seat, action),
        "final_frequency": results.final_frequencies[:, seat, action],
        "whole_frequency": results.whole_frequencies[:, seat, action],
    }


def load_columns(results: Measures) -> Columns:
    """A row for each run, window and resource."""
    return {
        "round": results.window_ends[:, None],
        "resource": np.arange(results.record.load.shape[-1]),
        "load": results.loads,
    }


TABLES: dict[str, Callable[[Measures], Columns]] = {
    "agents": agent_columns,
    "history": history_columns,
    "actions": action_columns,
    "load": load_columns,
}


def to_pandas(points: Measures | Sequence[Measures], table: TableName = "agents") -> "DataFrame":
    """A table of some results, or of all the points of a sweep, with the columns of its CSV file.

    ``table`` is "agents", "history", "actions" or "load". Nothing is written to the disk.
    """
    import pandas as pd  # it takes half a second to load

    points = [points] if isinstance(points, Measures) else points
    require(points, "there are no results to put in a table")
    columns_of, keys = TABLES[match_name(table, TABLES, "table")], _varied_keys(points)
    frames = []
    for point, results in enumerate(points):
        columns = _broadcast(columns_of(results))
        flat = {name: column.ravel() for name, column in columns.items()}
        rows = len(next(iter(flat.values())))
        lead = {key: [results.experiment.varied.get(key)] * rows for key in keys}
        seeds = np.repeat(results.seeds, rows // len(results.seeds))
        frames.append(pd.DataFrame({"point": point, **lead, "seed": seeds, **flat}))
    return pd.concat(frames, ignore_index=True).infer_objects()


def write_csv(
    file: TextIO, points: Sequence[Measures], columns_of: Callable[[Measures], Columns]
) -> None:
    """Write the rows of every run, each led by its point, the point's values and its seed."""
    # With any other line ending than its own, the writer does not quote a carriage return.
    writer, keys = csv.writer(file), _varied_keys(points)
    for point, results in enumerate(points):
        columns = _broadcast(columns_of(results))
        if point == 0:
            writer.writerow(["point", *map(_inert, keys), "seed", *columns])
        values = [results.experiment.varied.get(key, "") for key in keys]
        lead = [
            point,
            *(_inert(each) if type(each) is str else value_text(each) for each in values),
        ]
        for run, seed in enumerate(results.seeds):
            cells = [_cells(column[run].ravel()) for column in columns.values()]
            writer.writerows((*lead, seed, *row) for row in zip(*cells, strict=True))


def _varied_keys(points: Sequence[Measures]) -> list[str]:
    return list(dict.fromkeys(key for results in points for key in results.experiment.varied))


def _broadcast(columns: Columns) -> Columns:
    return dict(zip(columns, np.broadcast_arrays(*columns.values()), strict=True))


def _by_layer(name: str, values: Leaf) -> Columns:
    return {name.format(layer.name.lower()): values[..., layer] for layer in Layer}


def _or_missing(rounds: Ints) -> Leaf:
    return np.where(rounds > 0, rounds, np.array(np.nan, object))


def _action_names(results: Measures, seat: Ints, action: Ints) -> Leaf:
    return np.asarray(np.frompyfunc(results.action_name, 2, 1)(seat, action))


def _cells(column: Leaf) -> list[object]:
    cells: list[object] = np.where(column == column, column, np.array(None)).tolist()  # not NaN
    if column.dtype == object:
        return [_inert(cell) if isinstance(cell, str) else cell for cell in cells]
    return cells


def _inert(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r", "\n")) else text
