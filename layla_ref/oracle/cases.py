"""Levels 1 and 2: single operations on stored and on fresh inputs."""

from collections.abc import Iterator
from dataclasses import replace
from zlib import crc32

import numpy as np

from layla_ref.oracle import vectors
from layla_ref.oracle.candidate import Candidate
from layla_ref.oracle.dice import Dice, shrink
from layla_ref.oracle.examination import Examination, Sitting
from layla_ref.oracle.judge import Judge
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.operations import REPEATABLE, STEP
from layla_ref.oracle.verdict import Failure

CASES = 20
"""How many fresh cases each operation gets at an effort of 1."""


def generator(seed: int, name: str) -> np.random.Generator:
    """A generator of its own for each check, so that leaving some out changes no other."""
    return np.random.default_rng([seed, crc32(name.encode())])


def stored_cases(exam: Examination, candidate: Candidate) -> Iterator[None]:
    """Level 1, pausing after each operation (:clause:`ORACLE-1`)."""
    for name, operation in REPEATABLE.items():
        if name in exam.declared.operations:
            with exam.sitting("vectors", name) as sitting:
                for case in vectors.shipped(name).cases:
                    if exam.admits(operation, case.input):
                        _, failures = sitting.put(candidate, operation, case.input, case.id, case)
                        if not sitting.record(failures):
                            break
            yield


def fresh_cases(exam: Examination, candidate: Candidate, seed: int, effort: int) -> Iterator[None]:
    """Level 2, pausing after each operation (:clause:`ORACLE-2`)."""
    for name, operation in REPEATABLE.items():
        if name in exam.declared.operations and not exam.has_failed(name):
            source = generator(seed, name)
            with exam.sitting("generated", name) as sitting:
                # A step needs a history, which makes it slow to generate; level 3 is all steps.
                for number in range(effort * (CASES // 4 if operation is STEP else CASES)):
                    dice, case = Dice(source), f"number {number} of seed {seed}"
                    given = operation.case(dice, sitting.judge.profile)
                    if not exam.admits(operation, given):
                        continue
                    if not sitting.record(sitting.put(candidate, operation, given, case)[1]):
                        _shrink(exam, sitting, candidate, operation, dice)
                        break
            yield


def _shrink(
    exam: Examination, sitting: Sitting, candidate: Candidate, operation: Operation, dice: Dice
) -> None:
    """Replace the check's failure with ever simpler ones at the same clause."""
    first: Failure | None = sitting.check.failure
    assert first is not None
    uncounted = replace(sitting, judge=Judge(sitting.judge.profile))

    def still_fails(simpler: Dice) -> bool:
        given = operation.case(simpler, sitting.judge.profile)
        if exam.admits(operation, given):
            _, failures = uncounted.put(candidate, operation, given, f"{first.case}, shrunk")
            for failure in failures:
                if failure.clause == first.clause:
                    sitting.check.failure = failure
                    return True
        return False

    shrink(dice.tape, still_fails)
