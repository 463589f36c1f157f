"""A step judged in stages, each fed with the port's own earlier results (:clause:`ORACLE-3`).

So rounding never adds up, a flipped tie never spreads, and the first wrong clause comes first. The
tables say only where the inputs and outputs of each stage lie. In a path, ``old`` is the state
before the step, and ``#`` is the place of a link.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from layla_ref.agent import has_started
from layla_ref.arrays import Entry, swapped
from layla_ref.oracle.checks.judge import Judge, describe, find_mismatches
from layla_ref.oracle.checks.verdict import Failure
from layla_ref.oracle.forms.form import Form, value_at
from layla_ref.oracle.operations import choice, control, models, soccer, strategy, utility
from layla_ref.oracle.operations.operation import Operation, Values
from layla_ref.oracle.operations.state import STATE
from layla_ref.social.prediction import Comparisons

_OLD, _NEW = "old.links[#].beliefs", "state.links[#].beliefs"
_LINK, _APPRAISAL = "trace.links[#]", "trace.links[#].appraisal"


class Stage(NamedTuple):
    """One operation within a step."""

    operation: Operation
    gives: str | Mapping[str, str]
    """The path of its only output; of the object that holds them all, with a dot; or of each."""
    takes: Mapping[str, str] = {}
    """The paths of the inputs that are not settings or facts under their own names."""
    runs_if: str = "always"
    """Unless this is true, the stage must leave the state as it was (:clause:`AGENT-3`)."""
    needed_if: str = "always"
    """Unless this is true, the trace may leave its outputs out (:clause:`PROTO-8`)."""
    clause: str | None = None
    when: Mapping[str, Sequence[object]] = {}
    """The values of settings under which the step has this stage."""


# One stage a line reads best.
# ruff: noqa: E501
# fmt: off
_FIRST_ACTION = (Stage(choice.UNIFORM, "action", {"draw": "explore", "count": "own"}, clause="EXPL-4"),)
_LOWER_LAYERS = (
    Stage(utility.LEARN, {"predicted": "trace.predicted", "estimate": "state.utility"}, {"estimate": "old.utility"}),
    Stage(control.ASSESS, "state.control.", {"control": "old.control", "predicted": "trace.predicted"}),
    Stage(strategy.LEARN, "state.strategy", {"populations": "old.strategy", "draws": "breeding"}, "strategy_learns"),
    Stage(strategy.PREDICT, "state.control.expected", {"populations": "state.strategy"}),
    Stage(utility.REPLIES, "trace.replies", {"estimate": "state.utility", "joint": "state.control.expected"}, needed_if="explored"),
    Stage(strategy.SHARES, "trace.values", {"replies": "trace.replies"}, needed_if="explored", when={"payoff_scale": ["zero"]}),
    Stage(strategy.IN_RANGE, "trace.values", {"replies": "trace.replies", "lowest": "state.control.lowest", "highest": "state.control.highest"}, needed_if="explored", when={"payoff_scale": ["received"]}),
    Stage(models.TYPICAL_GAIN, "trace.typical", needed_if="never"),
)
_LEARNING = (
    Stage(utility.TABLE, f"{_LINK}.table", {"estimate": "state.utility"}, needed_if="social_learns"),
    Stage(soccer.RECORD, f"{_NEW}.", {"beliefs": _OLD, "table": f"{_LINK}.table"}, "social_learns"),
    Stage(models.RUNNING_GAINS, f"{_APPRAISAL}.gains", {"model": f"{_NEW}.s0"}, needed_if="never"),
    Stage(models.FORESEE, f"{_NEW}.foresight", {"foresight": f"{_OLD}.foresight"}, "social_learns", when={"tracks_foresight": [True]}),
    Stage(models.TEST_PROFILE, {"margin": f"{_LINK}.margin", "profiled": f"{_LINK}.profiled"}, {"counts": f"{_NEW}.peer_counts", "threshold": "profile_threshold", "evidence": "profile_evidence", "foresight": f"{_NEW}.foresight"}, needed_if="social_learns_or_decides"),
    Stage(soccer.UPDATE, f"{_NEW}.", {"beliefs": "recorded", "before": "pair_before", "profiled": f"{_LINK}.profiled", "gains": f"{_APPRAISAL}.gains", "typical": "trace.typical"}, "social_learns"),
)
_COMPARISONS = tuple(
    Stage(models.COMPARE, f"{_APPRAISAL}.above.{pom}", {"p": f"{_NEW}.{pom}", "reference": pair}, needed_if=needed, clause="S2-3")
    for pom, pair, needed in (("s1", "swapped", "always"), ("s2", "now", "is_paper"), ("s3", "swapped", "is_paper"))
)
_APPRAISING = (
    Stage(soccer.PREDICT, f"{_APPRAISAL}.prediction", {"own_counts": f"{_NEW}.own_counts", "peer_counts": f"{_NEW}.peer_counts"}),
    Stage(soccer.TERMS, "terms", {"gains": f"{_APPRAISAL}.gains", "played": "now", "reading": "gain_reading"}, needed_if="never", when={"gain_reading": ["level", "difference", "indicator"]}),
    Stage(soccer.RELATIVE_TERMS, "terms", {"gains": f"{_APPRAISAL}.gains", "typical": "trace.typical"}, needed_if="never", when={"gain_reading": ["relative"]}),
    Stage(soccer.EXPECT, f"{_APPRAISAL}.expected_gain", {"prediction": f"{_APPRAISAL}.prediction"}),
    Stage(soccer.SLACK, f"{_APPRAISAL}.slack", {"values": "trace.values", "gain": f"{_APPRAISAL}.expected_gain"}),
    Stage(soccer.FEASIBLE_PAPER, f"{_APPRAISAL}.feasible", {"values": "trace.values", "slack": f"{_APPRAISAL}.slack"}, when={"dialect": ["paper"]}),
    Stage(soccer.FEASIBLE_SLIDES, f"{_APPRAISAL}.feasible", {"slack": f"{_APPRAISAL}.slack"}, when={"dialect": ["slides"]}),
    Stage(soccer.SCORE, f"{_APPRAISAL}.scores", {"s1_above": f"{_APPRAISAL}.above.s1"}),
)
_DECISION = (
    Stage(soccer.POOL, "trace.", needed_if="explored"),
    Stage(control.COMMIT, {"layer": "trace.layer", "action": "action"}, {name: f"trace.{name}" for name in ("values", "feasible", "scores")}),
)
# fmt: on
_NEVER_NEEDED = ("layer", "margin")


@dataclass
class _Step:
    """All that is known of a step: its input, the port's output, and what stands in for the rest."""

    judge: Judge
    known: Values
    stand_in: Callable[[Operation, Values], Values] | None
    link: int = 0

    def path(self, pattern: str) -> str:
        return pattern.replace("#", str(self.link))

    def __getitem__(self, pattern: str) -> Any:
        path = self.path(pattern)
        return self.known[path] if path in self.known else value_at(self.known, path)

    def check(self, stages: Sequence[Stage]) -> Iterator[Failure]:
        for stage in stages:
            if all(self[name] in values for name, values in stage.when.items()):
                for failure in self._check_stage(stage):
                    failure.stage = stage.operation.name
                    yield failure

    def _check_stage(self, stage: Stage) -> Iterator[Failure]:
        operation, paths = stage.operation, stage.gives
        if isinstance(paths, str):
            paths = {name: paths + name * paths.endswith(".") for name in operation.output.fields}
        if not self[stage.runs_if]:
            for name, path in paths.items():
                yield from self.check_unchanged(path, operation.output.fields[name], "AGENT-3")
            return
        inputs = {name: self[stage.takes.get(name, name)] for name in operation.input.fields}
        actual = {name: self[path] for name, path in paths.items() if self[path] is not None}
        for name in (name for name in paths if name not in actual):
            if self[stage.needed_if] and name not in _NEVER_NEEDED and not self.stand_in:
                yield _failure(
                    "PROTO-8", self.path(paths[name]), "is missing, and this step needs it"
                )
            answer = (self.stand_in or Operation.compute)(operation, inputs)
            self.known[self.path(paths[name])] = answer[name]
        if actual and (failure := self.judge.compare(operation, inputs, actual)):
            name, rest = re.findall(r"(\w+)(.*)", failure.field or "")[0]
            failure.field = self.path(paths[name]) + rest
            failure.clause = stage.clause or failure.clause
            yield failure

    def check_unchanged(self, path: str, form: Form[object], clause: str) -> Iterator[Failure]:
        both = self[path.replace("state", "old", 1)], self[path]
        old, new = (form.leaves(each, self.path(path)) for each in both)
        self.judge.clauses.add(clause)
        for wrong in islice(find_mismatches([], old, new, self.judge.profile), 1):
            failure = describe(wrong, clause)
            failure.message += ", in a part of the state that this step must not change"
            yield failure


def _failure(clause: str, field: str, problem: str) -> Failure:
    return Failure(clause=clause, field=field, message=f"{field} {problem}")


def step_failures(
    judge: Judge,
    inputs: Values,
    outputs: Values,
    stand_in: Callable[[Operation, Values], Values] | None = None,
) -> Iterator[Failure]:
    """What is wrong with the output of ``agent.step``, first things first.

    With ``stand_in`` the step needs no trace, as that function gives each intermediate value.
    """
    old, new = inputs["state"], outputs["state"]
    seen, settings = inputs["observation"], inputs["settings"]
    explore, *_, breeding = control.name_draws(inputs["draws"])
    known = {**vars(settings), **inputs, **outputs, "old": old, "always": True, "never": False}
    known |= {"explore": explore, "own": inputs["action_counts"][inputs["seat"]]}
    step = _Step(judge, known, stand_in)
    if (seen is None) != (outputs["trace"] is None) and not stand_in:
        yield _failure("AGENT-5", "trace", "must be there exactly if there is an observation")
    elif seen is None:
        yield from step.check_unchanged("state", STATE, "AGENT-5")
        yield from step.check(_FIRST_ACTION)
    else:
        has_past, explored = old.control.utility.samples > 0, new.control.explored
        social_learns = has_started(new.control.foresees, settings)
        known |= {
            "joint": seen.joint,
            "payoff": seen.payoff,
            "before": old.control.previous if has_past else seen.joint,
            "breeding": breeding,
            "explored": explored,
            "is_paper": settings.dialect == "paper",
            "strategy_learns": has_past & has_started(explored, settings),
            "social_learns": social_learns,
            "social_learns_or_decides": social_learns | explored,
            "tracks_foresight": judge.version > 1,
            "foreseen_seats": has_past & (old.control.expected == seen.joint),
            "models": [link.beliefs.s0 for link in old.links],
            "appraisals": [],
        }
        yield from step.check(_LOWER_LAYERS)
        peers = [link.peer for link in old.links]
        if peers != [link.peer for link in new.links]:
            yield _failure("NBR-4", "state.links", f"must keep the peers {peers}")
        elif not stand_in and peers != [link["peer"] for link in step["trace.links"]]:
            yield _failure("SN-1", "trace.links", f"must have the peers {peers}")
        else:
            for step.link, known["peer"] in enumerate(peers):
                yield from _link_failures(step)
            yield from step.check(_DECISION)


def _link_failures(step: _Step) -> Iterator[Failure]:
    old, known = step[_OLD], step.known
    now, before = (
        Entry(joint[known["seat"], ...], joint[known["peer"], ...])
        for joint in (known["joint"], known["before"])
    )
    recorded = replace(step[_NEW], s1=old.s1, s2=old.s2, s3=old.s3)
    known |= {"now": now, "swapped": swapped(now), "pair_before": before, "recorded": recorded}
    known |= {"foreseen": known["foreseen_seats"][known["peer"], ...], "terms": None}
    yield from step.check(_LEARNING)
    is_consulted = bool(known["explored"] and step[f"{_LINK}.profiled"])
    if is_consulted == (step[_APPRAISAL] is None) and not step.stand_in:
        problem = "must be there exactly if the peer is profiled and exploration has ended"
        yield _failure("S2-2", step.path(_APPRAISAL), problem)
    elif is_consulted:
        yield from step.check(_COMPARISONS)
        known["above"] = Comparisons(*(step[f"{_APPRAISAL}.above.s{n}"] for n in (1, 2, 3)))
        yield from step.check(_APPRAISING)
        known["appraisals"].append({x: step[f"{_APPRAISAL}.{x}"] for x in ("feasible", "scores")})
