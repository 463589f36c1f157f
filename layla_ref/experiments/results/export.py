"""Results as JSON and as CSV."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import TextIO, TypeAlias

import numpy as np

from layla_ref.agent import Layer
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.results.summary import value_text
from layla_ref.batch.state import Leaf

FORMAT = "layla-results"
VERSION = 1

Columns: TypeAlias = dict[str, Leaf]
"""The columns for one run. They broadcast to one shape, with a row for each element."""


def results_document(points: Sequence[Results], versions: dict[str, str]) -> dict[str, object]:
    """The content of ``results.json``."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "versions": versions,
        "rounds": max(results.experiment.rounds for results in points),
        "points": [
            {
                "summary": asdict(results.summary),
                "lines": asdict(results.lines),
                "experiment": results.experiment.model_dump(),
            }
            for results in points
        ],
        "runs": [
            {"point": point, "seed": seed, "final_payoffs": payoffs}
            for point, results in enumerate(points)
            for seed, payoffs in zip(results.seeds, results.final_payoffs.tolist(), strict=True)
        ],
    }


def agent_columns(results: Results) -> Iterator[Columns]:
    """A row for each seat."""
    record, final = results.record, results.final_payoffs
    kinds = [_inert(kind) for kind, seats in results.experiment.groups for _ in seats]
    for run in range(len(results.seeds)):
        first = np.where(record.first_decision[run] > 0, record.first_decision[run], np.array(None))
        yield {
            "seat": np.arange(len(kinds)),
            "kind": np.array(kinds),
            "final_payoff": final[run],
            "total_payoff": record.payoff[run].sum(axis=0),
            **_by_layer("{}_decisions", record.decisions[run].sum(axis=0)),
            **_by_layer("first_{}_decision", first),
        }


def history_columns(results: Results) -> Iterator[Columns]:
    """A row for each window and seat."""
    record, payoffs, cumulative = results.record, results.payoffs, results.cumulative_payoffs
    for run in range(len(results.seeds)):
        yield {
            "round": results.window_ends[:, None],
            "seat": np.arange(payoffs.shape[-1]),
            "action": record.action[run],
            "payoff": payoffs[run],
            "cumulative_payoff": cumulative[run],
            "utility_error": record.utility_error[run],
            "strategy_error": record.strategy_error[run],
            **_by_layer("{}_decisions", record.decisions[run]),
        }


def load_columns(results: Results) -> Iterator[Columns]:
    """A row for each window and resource."""
    for loads in results.loads:
        yield {
            "round": results.window_ends[:, None],
            "resource": np.arange(loads.shape[-1]),
            "load": loads,
        }


def write_csv(
    file: TextIO, points: Sequence[Results], columns_of: Callable[[Results], Iterator[Columns]]
) -> None:
    """Write the rows of every run, each led by its point, the point's values and its seed."""
    writer = csv.writer(file, lineterminator="\n")
    keys = list(dict.fromkeys(key for results in points for key in results.experiment.varied))
    writer.writerow(["point", *map(_inert, keys), "seed", *next(columns_of(points[0]))])
    for point, results in enumerate(points):
        values = [_inert(results.experiment.varied.get(key, "")) for key in keys]
        for seed, columns in zip(results.seeds, columns_of(results), strict=True):
            cells = map(_cells, np.broadcast_arrays(*columns.values()))
            writer.writerows((point, *values, seed, *row) for row in zip(*cells, strict=True))


def _by_layer(name: str, values: Leaf) -> Columns:
    return {name.format(layer.name.lower()): values[..., layer] for layer in Layer}


def _cells(column: Leaf) -> list[object]:
    if column.dtype.kind == "f":
        column = np.where(np.isnan(column), np.array(None), column)
    return list(column.ravel().tolist())


def _inert(value: object) -> str:
    """A cell that no spreadsheet takes for a formula."""
    text = value_text(value)
    return f"'{text}" if isinstance(value, str) and text.startswith(tuple("=+-@\t\r")) else text
