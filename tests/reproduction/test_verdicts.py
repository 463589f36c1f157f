import numpy as np
import pytest

from layla_ref.experiments.results.statistics import Estimate
from layla_ref.reproduction.evidence import Evidence
from layla_ref.reproduction.measures import exact, of
from layla_ref.reproduction.verdicts import ENOUGH_SEEDS, Check, Claim, judge, outcome_of

NOTHING = Evidence([])


def around(condition, mean, seeds=30):
    """A check for "above 0", on values whose interval is about 0.2 to each side of the mean."""
    return Check(condition, lambda _: mean + np.linspace(-1, 1, seeds), ">", 0)


YES, NO, MAYBE = around("sunny", 1), around("rainy", -1), around("cloudy", 0)
UNPLAYED = Check("dark", of("no", "such"), ">", 0)


@pytest.mark.parametrize(
    ("relation", "low", "high", "expected"),
    [
        (">", 1.01, 1.02, "passes"),
        (">", 1, 1, "fails"),
        ("≥", 1, 1, "passes"),
        (">", 0.9, 1.09, "fails"),
        (">", 0.9, 1.11, "open"),
        ("<", 0.98, 0.99, "passes"),
        ("<", 1, 1, "fails"),
        ("≤", 1, 1, "passes"),
        ("<", 0.91, 1.1, "fails"),
        ("<", 0.89, 1.1, "open"),
        (">", None, None, "open"),
    ],
)
def test_an_interval_against_a_bar_of_one_with_a_margin_of_a_tenth(relation, low, high, expected):
    check = Check("", exact(float), relation, bar=1, margin=0.1)
    assert outcome_of(check, Estimate(5, low, high)) == expected


@pytest.mark.parametrize(
    ("checks", "expected"),
    [
        ([YES, YES], "holds"),
        ([YES, NO], "holds only if sunny"),
        ([NO, YES, MAYBE, around("warm", 1)], "holds only if sunny, or warm"),
        ([NO, NO], "does not hold"),
        ([YES, MAYBE], "undecided"),
        ([NO, MAYBE], "undecided"),
        ([UNPLAYED], "not played"),
        ([YES, UNPLAYED], "too thin to judge (so far: holds)"),
        ([NO, UNPLAYED], "too thin to judge (so far: does not hold)"),
        ([around("sunny", 1, seeds=ENOUGH_SEEDS)], "holds"),
        ([around("sunny", 1, seeds=ENOUGH_SEEDS - 1)], "too thin to judge (so far: holds)"),
        ([Check("exact", exact(abs, -1), ">", 0)], "holds"),
    ],
)
def test_a_claim_can_go_each_way(checks, expected):
    assert str(judge(Claim("", "", "", checks), NOTHING)) == expected
