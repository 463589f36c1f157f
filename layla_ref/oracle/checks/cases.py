"""Levels 1 and 2: single operations on stored and on fresh inputs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from layla_ref.oracle import vectors
from layla_ref.oracle.checks.session import Session, round_to
from layla_ref.oracle.forms.arrays import Array
from layla_ref.oracle.forms.common import MAX_COUNT
from layla_ref.oracle.forms.containers import forms_within
from layla_ref.oracle.forms.form import Json
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.operations import REPEATABLE, STEP
from layla_ref.oracle.operations.operation import Operation
from layla_ref.oracle.protocol.messages import encode

SMALL_CASES = 20
"""How many small cases each operation gets at an effort of 1."""

LENGTHS = (7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 256, 257, 800)
"""Each side of the widths of vector registers, words and bytes.

The last is for the opponents' code alone: with it, a rule's distance is more than a byte can hold.
"""

COUNTS = tuple(count for n in (8, 16, 31, 32) for count in (2**n - 1, 2**n, 5 * 2**n + 7))
"""A counter that is about to pass a power of 2, one that just has, and one far beyond it."""

_AGENT = {"units": 16, "cases": 16, "memory": 2048, "slots": 32, "links": 2}
REAL_SIZES = {
    f"{players} players with {actions} actions": _AGENT
    | dict.fromkeys(("own", "peer", "rows", "columns", "count"), actions)
    | {"players": players, "bits": bits, "others": bits - bits // players, "ranks": ranks}
    for players, actions, bits, ranks in ((5, 16, 20, 256), (50, 32, 250, 16))
}
"""The sizes of an agent with the default settings in two of the paper's games."""

_CHOICE_REPEATS = 6
_VERSION_1_LIMIT = 10**9


def check_vectors(session: Session) -> Iterator[None]:
    """Level 1, pausing after each operation (:clause:`ORACLE-1`)."""
    for name, operation in REPEATABLE.items():
        if session.supports(operation):
            check_stored(session, operation, vectors.shipped_cases(name, session.version), True)
            yield


def check_stored(
    session: Session, operation: Operation, cases: list[vectors.Case], are_exact: bool
) -> None:
    """Put stored cases to the port. If they ``are_exact``, no other output is right."""
    with session.start("vectors", operation.name) as checker:
        for case in cases:
            if session.admits(operation, case.input):
                given = operation.complete(case.input, session.version)
                stored = case if are_exact else None
                if not checker.record(
                    checker.ask(session.client, operation, given, case.id, stored)[1]
                ):
                    break


def check_generated(session: Session) -> Iterator[None]:
    """Level 2, pausing after each operation (:clause:`ORACLE-2`)."""
    for name, operation in REPEATABLE.items():
        if not session.supports(operation) or session.has_failed(name):
            continue
        with session.start("generated", name) as checker:
            for label, count, given in generate_cases(
                operation, session.sampler(name), session.effort
            ):
                if not session.admits(operation, given):
                    continue
                given, case = round_to(session.profile, given), f"{label}, seed {session.seed}"
                answer, failures = checker.ask(session.client, operation, given, case)
                if answer is None and session.version == 1 and count > _VERSION_1_LIMIT:
                    session.notes.append(
                        "The port refused counters above 10^9, as version 1 allows (PROTO-4)."
                    )
                elif not checker.record(failures):
                    break
        yield


def generate_cases(
    operation: Operation, sampler: Sampler, effort: int
) -> Iterator[tuple[str, int, Json]]:
    """Each case's name, the height of its counters, and its input.

    Small cases come before large ones, so that the first failure is about the smallest.
    """
    # A step needs a history, which makes it slow to generate; level 3 is all steps.
    number = effort * (SMALL_CASES // 4 if operation is STEP else SMALL_CASES)
    small = [operation.sample(replace(sampler, coarse=sampler.chance(0.4))) for _ in range(number)]
    for place, given in enumerate(sorted(small, key=lambda given: len(encode(given)))):
        yield f"small case {place + 1}", 0, given
    # An index or a set shows little of the work behind it, so such operations get more cases.
    outputs = operation.output.fields.values()
    is_choice = operation.boundaries and all(
        isinstance(x, Array) and x.kind is not float for x in outputs
    )
    repeats = _CHOICE_REPEATS if is_choice else 1
    for label, lengths, count in _large_cases(operation):
        for repeat in range(effort * repeats):
            large = replace(sampler, lengths=lengths, count=count, coarse=repeat % 3 == 1)
            yield label, count, operation.sample(large)


def _large_cases(operation: Operation) -> Iterator[tuple[str, dict[str, int], int]]:
    """Each case's name, the lengths of its long axes, and the height of its counters."""
    longest = operation.longest_axes()
    for length, axis in product(LENGTHS, longest):
        # A long code or many links need enough players; each has about three bits.
        players = {"links": length + 1, "bits": 2 + length // 3, "others": 2 + length // 3}
        lengths = {axis: length}
        if axis in players and "action_counts" in operation.input.fields:
            lengths["players"] = players[axis]
        if length <= min(longest[axis], 800 if axis == "others" else 257):
            yield f"{axis} = {length}", lengths, 0
    if any(isinstance(x, Array) and x.high == MAX_COUNT for x in forms_within(operation.input)):
        yield from ((f"counters near {count:,}", {}, count) for count in COUNTS)
    for label, lengths in REAL_SIZES.items():
        if longest.keys() & lengths.keys():
            yield label, {x: n for x, n in lengths.items() if n <= longest.get(x, n)}, 0
