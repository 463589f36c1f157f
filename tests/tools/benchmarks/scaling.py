"""How time and memory grow with the rounds, the seeds and the workers."""

from functools import partial
from tempfile import TemporaryDirectory

from tests.tools.benchmarks.measuring import (
    Row,
    command,
    isolated,
    seconds,
    society,
    timed_run,
    warm_up,
)


def run_time(seeds, rounds):
    warm_up()
    return timed_run(society(2, 2, seeds=seeds, rounds=rounds))[0]


def growth():
    base, base_peak = isolated(run_time, 20, 2000)
    beside = f"2x2, 20 seeds, 2,000 rounds, {base:.1f} s"
    time, peak = isolated(run_time, 20, 20_000)
    yield Row("ten times the rounds", f"{time:.1f} s", beside, time / base, at_most=11)
    yield Row(
        "its peak memory",
        f"{peak / 1e6:.0f} MB",
        f"the same, {base_peak / 1e6:.0f} MB",
        peak / base_peak,
        at_most=1.05,
    )
    time, _ = isolated(run_time, 200, 2000)
    yield Row("ten times the seeds", f"{time:.1f} s", beside, time / base, at_most=11)


def run_preset(seeds, jobs):
    with TemporaryDirectory() as folder:
        command("run", "load-5x4", "--seeds", seeds, "--jobs", jobs, "--out", folder, "--no-plots")


def workers():
    for seeds in (20, 80):
        one, two = (seconds(partial(run_preset, seeds, jobs)) for jobs in (1, 2))
        work = f"`layla run load-5x4 --no-plots`, {seeds} seeds, two workers"
        yield Row(work, f"{two:.1f} s", f"one worker, {one:.1f} s", one / two, at_least=1.7)
