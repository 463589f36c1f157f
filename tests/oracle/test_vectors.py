import json
import re
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from layla_ref.errors import InputError
from layla_ref.oracle import catalogue, vectors
from layla_ref.oracle.checks.judge import find_mismatches
from layla_ref.oracle.operations import OPERATIONS, REPEATABLE
from layla_ref.oracle.tolerances import FLOAT64
from layla_ref.oracle.versions import SPEC_VERSION
from tests.oracle import invariants, worked

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.clause("ORACLE-1")


def all_cases():
    return [case for name in REPEATABLE for case in vectors.shipped_cases(name, SPEC_VERSION)]


@pytest.mark.parametrize("name", REPEATABLE)
def test_the_reference_gives_the_stored_outputs(name):
    operation = REPEATABLE[name]
    for case in vectors.shipped_cases(name, SPEC_VERSION):
        inputs, sizes = operation.read_input(case.input)
        outputs = (
            operation.read_output(x, sizes) for x in (case.output, operation.answer(**case.input))
        )
        stored, actual = (list(operation.output.leaves(each, "")) for each in outputs)
        if case.within:
            for printed, exact in zip(stored, actual, strict=True):
                assert np.abs(printed.numbers - exact.numbers).max() <= case.within
        else:
            given = operation.input.leaves(inputs, "")
            assert not list(find_mismatches(given, stored, actual, FLOAT64)), case.id


def test_the_worked_cases_are_shipped_as_written():
    for name, cases in worked.CASES.items():
        shipped = [
            case for case in vectors.shipped_cases(name, SPEC_VERSION) if case.origin != "generated"
        ]
        assert [case.model_dump(exclude={"clauses"}) for case in shipped] == cases


@pytest.mark.clause("ORACLE-2")
def test_vectors_keep_the_invariants_that_a_port_may_rely_on():
    assert not [
        (case.id, clause) for case in all_cases() for clause in invariants.broken(case.input)
    ]


def test_every_normative_operation_has_vectors():
    pages = [*ROOT.glob("spec/*.md")] + [
        page
        for part in ("games", "utility", "strategy", "social")
        for page in ROOT.glob(f"spec/{part}/*.md")
    ]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    normative = set(re.findall(r"\{clause\} (\S+).*\n:status: (?!extension)", text))
    covered = {clause for case in all_cases() for clause in case.clauses}
    # These give ranges, the engine's duties, a constant, and ways to list or shorten a result.
    no_operation = {"SET-1", "SIM-1", "SIM-2", "SIM-3", "SIM-6", "FIXED-1", "TIES-1"}
    assert normative - covered <= no_operation | {"LOADSOL-1", "LOADSOL-5", "LOADSOL-6"}
    assert {clause for each in OPERATIONS.values() for clause in each.clauses} <= normative


def test_the_vector_files_and_the_reference_page_are_up_to_date():
    advice = "run python -m tests.tools.regenerate_oracle"
    assert {path.stem for path in vectors.HOME.rglob("*.json")} == set(REPEATABLE), advice
    page = (ROOT / "docs/reference/oracle-operations.md").read_text(encoding="utf-8")
    assert page.endswith(catalogue.reference_page()), advice


def test_exported_files_meet_the_schemas_that_they_name(tmp_path):
    assert catalogue.export(tmp_path) == len(all_cases())
    for path in (*tmp_path.glob("*.json"), *tmp_path.glob("v2/*.json")):
        file = json.loads(path.read_bytes())
        schema = json.loads((path.parent / file["$schema"]).read_bytes())
        validator = jsonschema.Draft202012Validator(schema)
        file["cases"] = file["cases"][-1:]
        validator.validate(file)
        file["cases"][0]["output"] = dict.fromkeys(file["cases"][0]["output"], "text")
        assert not validator.is_valid(file)


def test_export_overwrites_nothing(tmp_path):
    (tmp_path / "pom.add.json").write_text("mine")
    with pytest.raises(InputError, match=r"pom\.add\.json exists"):
        catalogue.export(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
