"""Clocks, child processes and the rows of the report."""

import multiprocessing
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from statistics import median
from time import perf_counter, process_time

import layla_ref as layla


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    beside: str = ""
    ratio: float | None = None

    def __str__(self):
        ratio = "" if self.ratio is None else f"{self.ratio:.2f}"
        return f"| {self.work} | {self.measured} | {self.beside} | {ratio} |"


def seconds(work, repeats=1):
    """The median wall-clock time of some calls."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times)


def python(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def command(*arguments):
    python("-m", "layla_ref", *arguments)


def isolated(function, *arguments):
    """Call in a new process. Gives the result, and the process's peak memory in bytes."""
    # A process that is forked or spawned from this one would start with this one's peak.
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_with_peak, function, *arguments).result()


def _with_peak(function, *arguments):
    result = function(*arguments)
    unit = 1 if sys.platform == "darwin" else 1024
    return result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def society(players, resources, *, seeds, rounds=3000, **settings):
    kind = layla.Layla(layla.Settings(**settings))
    return layla.Experiment(layla.LoadGame(players, resources), kind, seeds=seeds, rounds=rounds)


def warm_up():
    """Load torch and its kernels, which no rate should count."""
    layla.run(society(2, 2, seeds=1, rounds=5))


def timed_run(experiment, **options):
    """The CPU seconds that a whole run takes in this process, and its results."""
    start = process_time()
    results = layla.run(experiment, jobs=1, **options)
    return process_time() - start, results


def rate(experiment):
    """Agent-steps per second, and that figure as text with the social layer's share."""
    time, results = timed_run(experiment)
    speed = results.experiment.rounds * len(experiment.kinds) * len(experiment.seed_list) / time
    shares = results.summary.decisions
    return speed, f"{speed:,.0f}/s" + (f", {shares['social']:.0%} social" if shares else "")
