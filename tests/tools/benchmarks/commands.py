"""The other commands, from start to exit."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from layla_ref import TableGame, read_game, write_nfg
from tests.tools.benchmarks.measuring import Row, command, python, seconds

SERVE = (sys.executable, "-m", "layla_ref", "oracle", "serve")


def random_table(counts, zero_sum=False):
    table = np.random.default_rng(0).normal(size=(*counts, len(counts))).round(5)
    if zero_sum:
        table[..., -1] = -table[..., :-1].sum(axis=-1).round(5)
    return table


def write_games(folder):
    """Files of about a million payoffs. In a zero-sum game all is Pareto-optimal: the hard case."""
    table = random_table((1000, 500))
    write_nfg(TableGame(table), folder / "1000x500.nfg")
    rows = np.column_stack([*np.indices(table.shape[:-1]).reshape(2, -1), table.reshape(-1, 2)])
    np.savetxt(folder / "1000x500.csv", rows, "%d,%d,%.5f,%.5f", header="a,b,u,v", comments="")
    zero_sum = random_table((11, 11, 12, 12, 12), zero_sum=True)
    write_nfg(TableGame(zero_sum), folder / "zero-sum-5-players.nfg")
    return sorted(folder.iterdir())


def start_and_analyse():
    ours = seconds(partial(command, "--help"), 15)
    numpy = seconds(partial(python, "-c", "import numpy"), 15)
    beside = f"`import numpy`, {numpy * 1e3:.0f} ms"
    yield Row("`layla --help`", f"{ours * 1e3:.0f} ms", beside, ours / numpy)
    for preset in ("load-2x2", "load-5x4", "load-50x5"):
        time = seconds(partial(command, "analyse", preset, "--json"))
        yield Row(f"`layla analyse {preset}`", f"{time:.1f} s")
    with TemporaryDirectory() as folder:
        for file in write_games(Path(folder)):
            time = seconds(partial(command, "analyse", file, "--json"))
            reading = f"`read_game` alone, {seconds(partial(read_game, file)):.1f} s"
            yield Row(f"`layla analyse {file.name}`", f"{time:.1f} s", reading)
        csv, nfg = (
            seconds(partial(read_game, f"{folder}/1000x500.{end}"), 3) for end in ("csv", "nfg")
        )
        yield Row(
            "reading 1000x500.csv", f"{csv:.1f} s", f"the same as .nfg, {nfg:.1f} s", csv / nfg
        )


def served_adds(actions, requests):
    """The seconds for each ``pom.add`` through the protocol, less the server's start."""
    p = np.random.default_rng(0).dirichlet(np.ones(actions**2), (actions, actions)).tolist()
    given = {"p": p, "higher": [0, 1], "lower": [1, 0], "delta": 0.3}
    line = json.dumps({"id": 1, "op": "pom.add", "input": given}) + "\n"

    def serve(count):
        done = subprocess.run(SERVE, input=line * count, capture_output=True, text=True, check=True)
        assert done.stdout.count('"output"') == count

    return (seconds(partial(serve, requests + 1)) - seconds(partial(serve, 1))) / requests


def oracle():
    time = seconds(partial(command, "oracle", "check", "--", *SERVE))
    yield Row("`layla oracle check` of `serve`", f"{time:.1f} s")
    for actions, requests in ((2, 5000), (16, 20)):
        time = served_adds(actions, requests)
        yield Row(f"`serve`: `pom.add` on {actions} x {actions} entries", f"{time * 1e3:.2f} ms")
