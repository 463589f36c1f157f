"""The figures in docs/reference/oracle.md: ``python -m tests.tools.measure_oracle --help``."""

import argparse
import os
import site
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from layla_ref.oracle import Options, check
from layla_ref.oracle.checks import statistics
from layla_ref.oracle.operations import OPERATIONS
from tests.oracle import ports
from tests.oracle.mistakes import MISTAKES

POOL = 1280
FAULTS = {
    "no randomisation": {"randomisation": 0.0},
    "twice the randomisation": {"randomisation": 0.4},
    "exploration three rounds longer": {"min_exploration": 3, "max_exploration": 3},
    "no compromise": {"compromise": 0.0},
    "no learning of POMs": {"delta": 0.0},
    "no learning of payoffs": {"learning_rate": 0.0},
}


def false_alarms(names, seeds):
    """Right ports at levels 1 to 3. Level 4 is measured by `power`."""
    for name in names or ports.RIGHT:
        port, failed, shares = ports.RIGHT[name](), [], []
        for seed in range(seeds):
            report = check(port, Options(seed=seed, levels=(2, 3) if seed else (1, 2, 3)))
            shares.append(report.ambiguous_share)
            failed += [] if report.passed else [seed]
            print(
                f"{name}: {seed + 1} seeds, false alarms at {failed}, "
                f"ambiguous {np.mean(shares):.3%} on average and {max(shares):.3%} at most",
                flush=True,
            )


def without_vectors(names, seeds):
    """The wrong ports at levels 2 and 3 alone, on the operations that exercise their clauses."""
    missed = 0
    for mistake in MISTAKES:
        only = [name for name, each in OPERATIONS.items() if mistake.clause in each.clauses]
        options = Options(levels=(2, 3), only=[*only, "agent.step"], fail_fast=True)
        failure = check(mistake.port(), options).first_failure
        if not failure or failure.clause != mistake.clause:
            missed += 1
            print(mistake.clause, mistake.name, "->", failure and failure.clause, flush=True)
    print(f"{len(MISTAKES) - missed} of {len(MISTAKES)} are caught at the right clause")


def power(names, seeds):
    """How often level 4 fails a port, with each trial's runs drawn from large pools."""
    source = np.random.default_rng(0)

    def pools(play, first_seed, count=POOL, **changes):
        requests = [
            statistics.request(dialect, first_seed + np.arange(count))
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


def wheel(names, seeds):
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
    tasks = {task.__name__: task for task in (false_alarms, without_vectors, power, wheel)}
    parser = argparse.ArgumentParser(
        epilog=" ".join(f"{name}: {task.__doc__}" for name, task in tasks.items())
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--port", action="append", choices=ports.RIGHT, help="for false_alarms")
    parser.add_argument("--seeds", type=int, default=100)
    given = parser.parse_args()
    tasks[given.task](given.port, given.seeds)
