"""Level 4: do the port's free runs come from the same distribution as the reference's?"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.games.normal_form import joint_actions
from layla_ref.oracle.checks.scenarios import SLIDES, SMALL
from layla_ref.oracle.checks.session import Session
from layla_ref.oracle.checks.verdict import Failure
from layla_ref.oracle.forms.form import FormError, Json
from layla_ref.oracle.forms.settings import SETTINGS
from layla_ref.oracle.operations import RUN
from layla_ref.oracle.protocol.client import RefusalError
from layla_ref.oracle.versions import Version

FALSE_ALARMS = 0.001
"""The chance that a right port fails this level, over all its tests."""

RUNS, REFERENCE_RUNS, ROUNDS = 64, 256, 30
SOCIETIES = {"paper": SMALL, "slides": replace(SLIDES, compromise=0.3)}
TABLE: list[list[list[float]]] = [[[3, 3], [1, 4], [0, 5]], [[5, 0], [2, 0.5], [1, 1]]]
"""A dilemma in which the second player can also meet the first half way."""

_COUNTS = (2, 3)
_PHASES = 3
_PERMUTATIONS = 3999


class Contrast(NamedTuple):
    """The feature in which two samples differ most."""

    feature: int
    size: float
    """The difference of the means, in standard errors."""
    bar: float
    """The size that chance passes with no more than the given probability."""


def features(joint: Ints) -> dict[str, Floats]:
    """For each run, how often each joint action occurs and each seat repeats, in each third."""
    repeats = joint == np.roll(joint, 1, axis=1)
    repeats[:, 0] = False
    events = {
        f"joint action {each.tolist()}": (joint == each).all(axis=-1)
        for each in joint_actions(_COUNTS).reshape(-1, len(_COUNTS))
    } | {f"repeats by seat {seat}": repeats[..., seat] for seat in range(len(_COUNTS))}
    return {
        f"share of {name} in rounds {rounds[0] + 1} to {rounds[-1] + 1}": event[:, rounds].mean(1)
        for rounds in np.array_split(np.arange(joint.shape[1]), _PHASES)
        for name, event in events.items()
    }


def contrast(ours: Floats, theirs: Floats, rate: float, source: np.random.Generator) -> Contrast:
    """A permutation test of the largest difference between ``(runs, features)`` samples."""
    pooled = np.vstack([theirs, ours])
    spread = pooled.std(axis=0) * np.sqrt(len(ours) * len(theirs) / len(pooled))
    scaled = (pooled - pooled.mean(axis=0)) / np.where(spread > 0, spread, 1)
    is_theirs = np.arange(len(pooled)) < len(theirs)
    sizes = np.abs(is_theirs @ scaled)
    shuffled = source.permuted(np.tile(is_theirs, (_PERMUTATIONS, 1)).astype(np.float64), axis=1)
    by_chance = np.abs(shuffled @ scaled).max(axis=1)
    bar = np.sort(by_chance)[-int(rate * (_PERMUTATIONS + 1))]
    # Rounding must not lift a size above a bar that it equals.
    return Contrast(int(sizes.argmax()), float(sizes.max()), float(bar) + 1e-9)


def request(dialect: str, seeds: Ints, version: Version = 1) -> Json:
    """The input of ``simulation.run`` for one of the societies."""
    settings = SETTINGS.dump(SOCIETIES[dialect], version)
    return {"table": TABLE, "settings": settings, "rounds": ROUNDS, "seeds": seeds.tolist()}


def compare_runs(ours: Ints, theirs: Ints, source: np.random.Generator) -> list[Failure]:
    """A failure if two sets of runs differ by more than chance allows (:clause:`ORACLE-4`)."""
    due, got = features(ours), features(theirs)
    one, other = (np.column_stack(list(each.values())) for each in (due, got))
    feature, size, bar = contrast(one, other, FALSE_ALARMS / len(SOCIETIES), source)
    name = list(due)[feature]
    failure = Failure(
        clause=RUN.clauses[0],
        message=f"free runs differ by {size:.1f} standard errors, where chance allows {bar:.1f}",
        field=name,
        expected=float(due[name].mean()),
        actual=float(got[name].mean()),
        margin=size - bar,
    )
    return [failure] if size > bar else []


def check_statistics(session: Session) -> Iterator[None]:
    """Compare the society of each dialect, pausing after each (:clause:`ORACLE-4`)."""
    for dialect in SOCIETIES:
        source = session.sampler(f"statistics of {dialect}").generator
        # The two samples share no seed, so they are independent even if the port uses our draws.
        seeds = source.choice(2**31, (session.effort, RUNS + REFERENCE_RUNS), replace=False)
        requests = [request(dialect, each[:RUNS], session.version) for each in seeds]
        if not session.admits(RUN, requests[0]):
            continue
        with session.start("statistics", dialect) as checker:
            try:
                theirs = [_read_runs(each, session.client.ask(RUN.name, each)) for each in requests]
            except (RefusalError, FormError) as error:
                failures = [Failure(clause=RUN.clauses[0], message=str(error))]
            else:
                ours = [reference_runs(request(dialect, each[RUNS:])) for each in seeds]
                failures = compare_runs(np.vstack(ours), np.vstack(theirs), source)
            checker.record(each.model_copy(update={"operation": RUN.name}) for each in failures)
        yield


def _read_runs(given: Json, answer: object) -> Ints:
    return np.asarray(RUN.read_output(answer, RUN.read_input(given)[1])["joint"])


def reference_runs(given: Json) -> Ints:
    """The reference's joint actions, ``(runs, rounds, players)``."""
    return np.asarray(RUN.compute(RUN.read_input(given)[0])["joint"])
