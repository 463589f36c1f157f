"""Adds vectors and rewrites the reference page: ``python -m tests.tools.regenerate_oracle``.

A vector that has shipped stays as it is. New ones are chosen by the wrong ports that they catch.
"""

from pathlib import Path

import numpy as np

from layla_ref.oracle import catalogue, vectors
from layla_ref.oracle.checks.judge import Judge
from layla_ref.oracle.checks.session import Checker, round_to
from layla_ref.oracle.checks.verdict import Check
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.operations import REPEATABLE, STEP
from layla_ref.oracle.protocol.client import Client
from layla_ref.oracle.protocol.messages import encode, plain
from layla_ref.oracle.tolerances import FLOAT32, FLOAT64
from layla_ref.oracle.vectors import Case, VectorFile
from layla_ref.oracle.versions import SPEC_VERSION, VERSIONS
from tests.oracle import invariants, worked
from tests.oracle.mistakes import MISTAKES

PAGE = Path(__file__).parents[2] / "docs/reference/oracle-operations.md"
POOL, LEAST = 60, 5


def version_of(operation, given):
    """2 if an input has a field or setting that version 1 lacks."""
    older = plain(operation.input.dump(operation.read_input(given)[0], 1))
    names = [{name for each in invariants.objects(x) for name in each} for x in (given, older)]
    return 2 if names[0] - names[1] else operation.since


def new_checker(profile, version):
    return Checker(Check(level="vectors", name=""), Judge(profile, version))


def describe(operation, **facts):
    """A case with the clauses that it exercises, and whether float32 leaves its answer open."""
    given = facts["input"]
    checker = new_checker(FLOAT32, version_of(operation, given))
    assert not list(checker.failures(operation, given, operation.answer(**given), ""))
    chosen = {x for x in operation.blame.values() if isinstance(x, str)}
    varies = any(callable(x) for x in operation.blame.values())
    clauses = checker.judge.clauses | chosen | (set() if varies else set(operation.clauses))
    if "PROFILED-2" in clauses and given["settings"].get("evidence", "moves") == "moves":
        clauses.add("EVID-1")
    return Case(clauses=sorted(clauses), **facts), bool(checker.judge.ambiguous)


def catches(operation, case, mistake, port):
    given = operation.complete(case.input, SPEC_VERSION)
    _, failures = new_checker(FLOAT64, SPEC_VERSION).ask(
        Client(port.exchange), operation, given, case.id, case
    )
    return next((failure.clause for failure in failures), None) == mistake.clause


def pool(operation, version):
    generator, seen = np.random.default_rng(version), []
    for _ in range(2 * POOL if operation is STEP else POOL):
        sampler = Sampler(generator, version, coarse=generator.random() < 0.4)
        given = plain(round_to(FLOAT32, operation.sample(sampler)))
        output = plain(
            operation.output.dump(operation.compute(operation.read_input(given)[0]), version)
        )
        case, ambiguous = describe(
            operation, id="", origin="generated", catches="", input=given, output=output
        )
        if not ambiguous and given not in seen and version_of(operation, given) == version:
            seen.append(given)
            yield case


def cases_of(operation, version, stored, uncaught):
    """Removes the mistakes that these cases catch from ``uncaught``."""
    suspects = [x for x in uncaught if operation is STEP or x.clause in operation.clauses]
    ports = {x: x.port() for x in sorted(suspects)}

    def caught_by(case):
        return [x for x, port in ports.items() if catches(operation, case, x, port)]

    written = [describe(operation, **each)[0] for each in worked.CASES.get(operation.name, [])]
    cases = [case for case in written if version_of(operation, case.input) == version]
    kept = [x for x in stored if x.origin == "generated" and not any(invariants.broken(x.input))]
    cases += kept
    covered = {x for case in cases for x in (*caught_by(case), *case.clauses)}
    offers = [(case, caught_by(case)) for case in pool(operation, version)]

    def merit(offer):
        case, caught = offer
        new = len({*caught, *case.clauses} - covered)
        return new, len(caught), -abs(len(encode(case.input)) - 1000)

    last = max(
        (int(case.id.partition("-")[2]) for case in stored if case.origin == "generated"),
        default=100 * (version - 1),
    )
    for added in range(1, len(offers) + 1):
        offers.sort(key=merit)
        if len(kept) + added > LEAST and not merit(offers[-1])[0]:
            break
        case, caught = offers.pop()
        covered |= {*caught, *case.clauses}
        names = "; ".join(f"{x.name} ({x.clause})" for x in caught)
        says = f"Known to catch: {names}." if caught else "Slips that only untidy inputs show."
        cases.append(case.model_copy(update={"id": f"generated-{last + added}", "catches": says}))
    uncaught -= covered
    return cases


def main():
    uncaught = set(MISTAKES)
    for name, operation in REPEATABLE.items():
        for version in (each for each in VERSIONS if each >= operation.since):
            path = vectors.HOME / vectors.file_name(name, version)
            stored = vectors.read_vectors(path).cases if path.exists() else []
            if cases := cases_of(operation, version, stored, uncaught):
                head = {"$schema": "../" * (version > 1) + catalogue.schema_name(name)}
                file = VectorFile(**head, spec_version=version, operation=name, cases=cases)
                path.parent.mkdir(exist_ok=True)
                path.write_text(file.text(), encoding="utf-8")
    introduction = PAGE.read_text(encoding="utf-8").partition("## Operations")[0]
    PAGE.write_text(introduction + catalogue.reference_page(), encoding="utf-8")
    for mistake in sorted(uncaught):
        print("no vector catches", mistake.clause, mistake.name)


if __name__ == "__main__":
    main()
