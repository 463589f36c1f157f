"""The figures in docs/reference/oracle.md: ``python -m tests.tools.measure_oracle --help``."""

import argparse
import os
import shlex
import site
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np

from layla_ref.oracle import REFERENCE, Options, check
from layla_ref.oracle.checks import statistics
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.operations import OPERATIONS, STEP
from layla_ref.oracle.protocol.messages import encode
from tests.oracle import ports
from tests.oracle.test_compact import as_patches

POOL = 1280
FAULTS = {
    "no randomisation": {"randomisation": 0.0},
    "twice the randomisation": {"randomisation": 0.4},
    "exploration three rounds longer": {"min_exploration": 3, "max_exploration": 3},
    "no compromise": {"compromise": 0.0},
    "no learning of POMs": {"delta": 0.0},
    "no learning of payoffs": {"learning_rate": 0.0},
}


def false_alarms(command, seeds):
    """The default check of a right port's command, at so many seeds."""
    failed, shares = [], []
    for seed in range(seeds):
        report = check(command, Options(seed=seed))
        shares.append(report.ambiguous_share)
        failed += [] if report.passed else [seed]
        print(
            f"{seed + 1} seeds, false alarms at {failed}, "
            f"ambiguous {np.mean(shares):.3%} on average and {max(shares):.3%} at most",
            flush=True,
        )


def arrays(command, seeds):
    """The size and the time of large arrays as nested lists, packed, and as patches."""
    lengths = {"rows": 16, "columns": 16, "ranks": 256}
    add = OPERATIONS["pom.add"].sample(Sampler(np.random.default_rng(0), lengths=lengths))
    for compact in (False, True):
        request = encode({"op": "pom.add", "compact": compact, "input": add}, compact)
        seconds = min(
            repeat(partial(REFERENCE.exchange, request), timer=time.process_time, number=1)
        )
        print(f"pom.add, {compact=}: {len(request) / 1e6:.2f} MB, {seconds * 1e3:.1f} ms")
    lengths = {"players": 50, "own": 32, "peer": 32, "ranks": 1024, "memory": 2048, "links": 2}
    given = STEP.sample(Sampler(np.random.default_rng(0), lengths=lengths))
    output = STEP.answer(**given)
    patched = output | {"state": as_patches(output["state"], given["state"])}
    for name, line in (
        ("lists", encode(output)),
        ("packed", encode(output, True)),
        ("patches", encode(patched, True)),
    ):
        print(f"the output of agent.step as {name}: {len(line) / 1e6:.2f} MB")


def power(command, seeds):
    """How often level 4 fails a port, with each trial's runs drawn from large pools."""
    source = np.random.default_rng(0)

    def pools(play, first_seed, count=POOL, **changes):
        requests = [
            statistics.request(dialect, first_seed + np.arange(count), 2)
            for dialect in statistics.SOCIETIES
        ]
        for request in requests:
            for name, value in changes.items():
                old = request["settings"][name]
                request["settings"][name] = old + value if "exploration" in name else value
        return [np.array(play(request)) for request in requests]

    def alarms(ours, theirs, trials):
        def sample(pool, size):
            return source.choice(pool, size, replace=False)

        return sum(
            any(
                statistics.compare_runs(
                    sample(one, statistics.REFERENCE_RUNS), sample(other, statistics.RUNS), source
                )
                for one, other in zip(ours, theirs, strict=True)
            )
            for _ in range(trials)
        )

    ours = pools(statistics.reference_runs, 10**6, 4 * POOL)
    run = ports.transcription().operations["simulation.run"]
    right = pools(lambda request: run(**request)["joint"], 0)
    print(f"the transcription: {alarms(ours, right, 10 * seeds)} of {10 * seeds}", flush=True)
    for name, changes in FAULTS.items():
        wrong = pools(statistics.reference_runs, 0, **changes)
        print(f"{name}: {alarms(ours, wrong, seeds)} of {seeds}", flush=True)


def wheel(command, seeds):
    """The default check of `layla oracle serve`, from a wheel outside the checkout."""
    root = Path(__file__).parents[2]
    with tempfile.TemporaryDirectory() as home:

        def run(*command):
            subprocess.run(command, cwd=home, check=True)

        run(sys.executable, "-m", "build", "-q", "--wheel", "--outdir", home, root)
        run(sys.executable, "-m", "venv", "--without-pip", "venv")
        python, layla = f"{home}/venv/bin/python", f"{home}/venv/bin/layla"
        install = ("install", "-q", "--no-deps", *Path(home).glob("*.whl"))
        run(sys.executable, "-m", "pip", "--python", python, *install)
        # The dependencies are borrowed. A path that a .pth file adds brings no editable install.
        packages = next(Path(home).glob("venv/lib/*/site-packages"))
        (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
        run(python, "-c", "import layla_ref; print(layla_ref.__file__)")
        start, before = time.monotonic(), os.times()
        run(layla, "oracle", "check", "--", layla, "oracle", "serve")
        processor = sum(os.times()[2:4]) - sum(before[2:4])
        print(f"{time.monotonic() - start:.1f} s, of which {processor:.1f} s on a processor")


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (false_alarms, arrays, power, wheel)}
    parser = argparse.ArgumentParser(
        epilog=" ".join(f"{name}: {task.__doc__}" for name, task in tasks.items())
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--port", type=shlex.split, help="the command, for false_alarms")
    parser.add_argument("--seeds", type=int, default=100)
    given = parser.parse_args()
    tasks[given.task](given.port, given.seeds)
