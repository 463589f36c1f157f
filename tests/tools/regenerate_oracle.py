"""Rewrites the shipped vectors and the reference page: ``python -m tests.tools.regenerate_oracle``.

Generated cases are chosen by the wrong ports that they catch, and say which those are.
"""

import json
from pathlib import Path

from layla_ref.oracle import catalogue, vectors
from layla_ref.oracle.candidate import Candidate
from layla_ref.oracle.cases import generator
from layla_ref.oracle.dice import Dice
from layla_ref.oracle.examination import Sitting
from layla_ref.oracle.judge import Judge
from layla_ref.oracle.operations import REPEATABLE, STEP
from layla_ref.oracle.tolerances import FLOAT32, FLOAT64
from layla_ref.oracle.vectors import Case, VectorFile
from layla_ref.oracle.verdict import Check
from tests.oracle import worked
from tests.oracle.mistakes import MISTAKES

PAGE = Path(__file__).parents[2] / "docs/reference/oracle-operations.md"
POOL, LEAST = 60, 5


def described(operation, **facts):
    """A case with the clauses that it exercises, and whether float32 leaves its answer open."""
    judge = Judge(FLOAT32)
    assert not list(judge.failures(operation, facts["input"], operation.answer(**facts["input"])))
    chosen = {x for x in operation.blame.values() if isinstance(x, str)}
    varies = any(callable(x) for x in operation.blame.values())
    clauses = judge.clauses | chosen | (set() if varies else set(operation.clauses))
    return Case(clauses=sorted(clauses), **facts), judge.ambiguous > 0


def catches(operation, case, mistake, port):
    sitting = Sitting(Check(level="vectors", name=""), Judge(FLOAT64), ())
    _, failures = sitting.put(Candidate(port.exchange), operation, case.input, case.id, case)
    return next((failure.clause for failure in failures), None) == mistake.clause


def pool(operation):
    source, seen = generator(0, f"vectors of {operation.name}"), []
    for _ in range(2 * POOL if operation is STEP else POOL):
        given = operation.case(Dice(source), FLOAT32)
        facts = {"input": given, "output": operation.answer(**given)}
        case, ambiguous = described(operation, id="", origin="generated", catches="", **facts)
        if not ambiguous and given not in seen:
            seen.append(given)
            yield case


def cases_of(operation, uncaught):
    """Removes the mistakes that these cases catch from ``uncaught``."""
    suspects = sorted(uncaught) if operation is STEP else MISTAKES
    ports = {x: x.port() for x in suspects if operation is STEP or x.clause in operation.clauses}

    def caught_by(case):
        return [x for x, port in ports.items() if catches(operation, case, x, port)]

    cases = [described(operation, **each)[0] for each in worked.CASES.get(operation.name, [])]
    covered = {x for case in cases for x in (*caught_by(case), *case.clauses)}
    offers = [(case, caught_by(case)) for case in pool(operation)]

    def merit(offer):
        case, caught = offer
        new = len({*caught, *case.clauses} - covered)
        return new, len(caught), -abs(len(json.dumps(case.input)) - 1000)

    for number in range(1, len(offers) + 1):
        offers.sort(key=merit)
        if number > LEAST and not merit(offers[-1])[0]:
            break
        case, caught = offers.pop()
        covered |= {*caught, *case.clauses}
        names = "; ".join(f"{x.name} ({x.clause})" for x in caught)
        says = f"Known to catch: {names}." if caught else "Slips that only untidy inputs show."
        cases.append(case.model_copy(update={"id": f"generated-{number}", "catches": says}))
    uncaught -= covered
    return cases


def main():
    uncaught = set(MISTAKES)
    for name, operation in REPEATABLE.items():
        head = {"$schema": catalogue.schema_name(name), "operation": name}
        file = VectorFile(**head, cases=cases_of(operation, uncaught))
        (vectors.HOME / f"{name}.json").write_text(file.text(), encoding="utf-8")
    for name, text in catalogue.schemas().items():
        (vectors.HOME / name).parent.mkdir(exist_ok=True)
        (vectors.HOME / name).write_text(text, encoding="utf-8")
    introduction = PAGE.read_text(encoding="utf-8").partition("## Operations")[0]
    PAGE.write_text(introduction + catalogue.reference_page(), encoding="utf-8")
    for mistake in sorted(uncaught):
        print("no vector catches", mistake.clause, mistake.name)


if __name__ == "__main__":
    main()
