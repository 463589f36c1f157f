"""The rules that turn measurements into verdicts."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

import numpy as np

from layla_ref.experiments.results.statistics import Estimate, estimate
from layla_ref.reproduction.evidence import Evidence, NotPlayedError
from layla_ref.reproduction.measures import Measure

ENOUGH_SEEDS = 8
"""A verdict on fewer seeds is only a leaning."""

Relation = Literal[">", "≥", "<", "≤"]
_COMPARE: dict[Relation, Callable[[float, float], bool]] = {
    ">": operator.gt,
    "≥": operator.ge,
    "<": operator.lt,
    "≤": operator.le,
}


class Outcome(StrEnum):
    """Where an interval lies."""

    PASSES = "passes"
    FAILS = "fails"
    OPEN = "open"
    NOT_PLAYED = "not played"


@dataclass(frozen=True)
class Check:
    """A measure and the bar that it should clear."""

    condition: str
    """The circumstances, in words that can follow "holds only if"."""
    measure: Measure
    relation: Relation
    bar: float
    margin: float = 0.0
    """An effect that cannot be this far beyond the bar is too small to matter."""


@dataclass(frozen=True)
class Finding:
    """A check, held against the evidence."""

    check: Check
    outcome: Outcome
    value: Estimate | None = None
    thin: bool = True


@dataclass(frozen=True)
class Claim:
    """Something that is said to be so, and how it is put to the test."""

    source: str
    text: str
    rule: str
    """What the checks measure."""
    checks: Sequence[Check]


@dataclass(frozen=True)
class Verdict:
    """What the evidence says of a claim."""

    claim: Claim
    word: str
    findings: Sequence[Finding]
    conditions: Sequence[str] = ()
    """Where a claim holds, if only there."""

    @property
    def thin(self) -> bool:
        """Whether it rests on too few seeds, or on experiments that have not all been played."""
        return any(finding.thin for finding in self.findings)

    def __str__(self) -> str:
        text = f"{self.word} {', or '.join(self.conditions)}".strip()
        if self.thin and self.word != Outcome.NOT_PLAYED:
            return f"too thin to judge (so far: {text})"
        return text


def outcome_of(check: Check, value: Estimate) -> Outcome:
    """It passes if the whole interval clears the bar, and fails if none clears the margin too."""
    if value.low is None or value.high is None:
        return Outcome.OPEN
    clears, ends = _COMPARE[check.relation], (value.low, value.high)
    if all(clears(end, check.bar) for end in ends):
        return Outcome.PASSES
    mattering = check.bar + (check.margin if check.relation in ">≥" else -check.margin)
    return Outcome.OPEN if any(clears(end, mattering) for end in ends) else Outcome.FAILS


def examine(check: Check, evidence: Evidence) -> Finding:
    """Take a check's measure."""
    try:
        measured = check.measure(evidence)
    except NotPlayedError:
        return Finding(check, Outcome.NOT_PLAYED)
    if isinstance(measured, np.ndarray):
        value, thin = estimate(measured), len(measured) < ENOUGH_SEEDS
    else:
        value, thin = Estimate(measured, measured, measured), False
    return Finding(check, outcome_of(check, value), value, thin)


def judge(claim: Claim, evidence: Evidence) -> Verdict:
    """A claim holds if every check passes, and does not if they all fail."""
    findings = [examine(check, evidence) for check in claim.checks]
    outcomes = {finding.outcome for finding in findings} - {Outcome.NOT_PLAYED}
    if outcomes >= {Outcome.PASSES, Outcome.FAILS}:
        passing = [each.check.condition for each in findings if each.outcome is Outcome.PASSES]
        return Verdict(claim, "holds only if", findings, passing)
    if not outcomes:
        return Verdict(claim, Outcome.NOT_PLAYED, findings)
    if Outcome.OPEN in outcomes:
        return Verdict(claim, "undecided", findings)
    return Verdict(claim, "holds" if Outcome.PASSES in outcomes else "does not hold", findings)
