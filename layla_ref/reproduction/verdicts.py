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

ENOUGH_SEEDS = 30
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
    rescues: Sequence[Check] = ()
    """Other circumstances, which count only if every check fails."""


@dataclass(frozen=True)
class Verdict:
    """What the evidence says of a claim."""

    claim: Claim
    word: str
    findings: Sequence[Finding]
    conditions: Sequence[str] = ()
    """Where a claim holds, if only there, or where a target is missed."""

    @property
    def thin(self) -> bool:
        """Whether it rests on too few seeds, or on experiments that have not all been played."""
        return any(finding.thin for finding in self.findings)

    def __str__(self) -> str:
        if self.word == "missed":
            text = f"missed on {', '.join(self.conditions)}"
        else:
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


def examined(check: Check, evidence: Evidence) -> Finding:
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


def judged(claim: Claim, evidence: Evidence) -> Verdict:
    """A claim holds if every check passes, and does not if they and the rescues all fail."""
    findings = [examined(check, evidence) for check in claim.checks]
    outcomes = _played(findings)
    if not outcomes:
        return Verdict(claim, Outcome.NOT_PLAYED, findings)
    if outcomes == {Outcome.PASSES}:
        return Verdict(claim, "holds", findings)
    if Outcome.FAILS not in outcomes:
        return Verdict(claim, "undecided", findings)
    undecided = Outcome.OPEN in outcomes
    if outcomes == {Outcome.FAILS}:
        findings += [examined(check, evidence) for check in claim.rescues]
    conditions = [each.check.condition for each in findings if each.outcome is Outcome.PASSES]
    if conditions:
        return Verdict(claim, "holds only if", findings, conditions)
    return Verdict(claim, "undecided" if undecided else "does not hold", findings)


def held_to_target(target: Claim, evidence: Evidence) -> Verdict:
    """A target is met only if every check passes. An open one is a miss."""
    findings = [examined(check, evidence) for check in target.checks]
    if not _played(findings):
        return Verdict(target, Outcome.NOT_PLAYED, findings)
    short = [f.check.condition for f in findings if f.outcome in {Outcome.FAILS, Outcome.OPEN}]
    return Verdict(target, "missed" if short else "met", findings, short)


def _played(findings: Sequence[Finding]) -> set[Outcome]:
    return {finding.outcome for finding in findings} - {Outcome.NOT_PLAYED}
