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
    yield Row("ten times the rounds", f"{time:.1f} s", beside, time / base)
    yield Row(
        "its peak memory",
        f"{peak / 1e6:.0f} MB",
        f"the same, {base_peak / 1e6:.0f} MB",
        peak / base_peak,
    )
    time, _ = isolated(run_time, 200, 2000)
    yield Row("ten times the seeds", f"{time:.1f} s", beside, time / base)


def players():
    """Exploration is cut short, so that most of the rounds are social."""
    warm_up()
    short = {"seeds": 1, "rounds": 400, "min_exploration": 100, "max_exploration": 100}
    few, many = (timed_run(society(count, 3, **short))[0] for count in (30, 300))
    yield Row("300x3, 400 rounds", f"{many:.1f} s", f"30x3, {few:.1f} s", many / few)


def run_preset(jobs):
    with TemporaryDirectory() as folder:
        command("run", "load-5x4", "--jobs", jobs, "--out", folder, "--no-plots")


def workers():
    one, two = (seconds(partial(run_preset, jobs)) for jobs in (1, 2))
    work = "`layla run load-5x4 --no-plots`, two workers"
    yield Row(work, f"{two:.1f} s", f"one worker, {one:.1f} s", one / two)
