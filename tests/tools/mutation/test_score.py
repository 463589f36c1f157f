import pytest

from tests.tools.mutation.__main__ import ROOT, normative_modules
from tests.tools.mutation.score import counts, listing, passes


def mutants(*verdicts):
    return {
        f"m{place}": {"verdict": verdict, "change": ["- a", "+ b"]}
        for place, verdict in enumerate(verdicts)
    }


@pytest.mark.parametrize("other", ["survived", "no test", "no verdict (exit code -24)"])
def test_all_that_is_no_kill_counts_against_the_score(other):
    assert passes(mutants(*["killed"] * 19, other))
    assert not passes(mutants(*["killed"] * 18, other))


def test_the_report_counts_every_mutant_and_lists_those_not_killed():
    some = mutants("killed", "survived", "killed", "no test")
    assert counts(some) == (4, 2, 1, 1)
    assert listing(some) == "m1: survived\n- a\n+ b\n\nm3: no test\n- a\n+ b\n\n"


def test_every_normative_module_has_its_test_file():
    modules = normative_modules()
    assert {"agent", "games/load", "social/pom"} <= set(modules)
    twins = [ROOT / "tests" / module for module in modules]
    assert [twin for twin in twins if not twin.with_name(f"test_{twin.name}.py").exists()] == []
