"""Level 5: whole runs in the port's own loop (:clause:`ORACLE-8`).

A *stretch* is the rounds between two checkpoints. The reference replays all of them side by side.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.team import Observation
from layla_ref.errors import InputError
from layla_ref.oracle.checks.judge import Judge, Question, find_mismatches
from layla_ref.oracle.checks.scenarios import WHOLE_RUNS, Scenario
from layla_ref.oracle.checks.session import Checker, Session, add_context, round_to
from layla_ref.oracle.checks.stages import step_failures
from layla_ref.oracle.checks.verdict import Failure
from layla_ref.oracle.forms.form import Json
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.operations import PLAY, START
from layla_ref.oracle.operations.operation import Operation, Values
from layla_ref.oracle.operations.runs import game_of, seats_by_actions
from layla_ref.oracle.operations.state import STATE, State, restore_team, state_of
from layla_ref.oracle.protocol.client import RefusalError
from layla_ref.oracle.tolerances import FLOAT64

_FIRST_STRETCHES, _LATER_STRETCHES = 8, 4
_MOST_REQUESTS, _MOST_STEPS = 10, 4
_TRIALS = 24
_WIDENING = 8
_WRONG_ACTION = 1e6


class _Suspect(NamedTuple):
    """A stretch in which one seat differs from the reference. The worst sorts last."""

    excess: float
    """The largest difference, in tolerances. An action counts for very many, a counter for all."""
    earliness: int
    start: int
    end: int
    seat: int
    wrong_round: int
    """The first round in which the action differs, or else ``end``."""


def check_runs(session: Session) -> Iterator[None]:
    """Play every scenario, pausing after each."""
    for name, scenario in WHOLE_RUNS.items():
        sampler = session.sampler(f"run of {name}")
        requests = [_sample_run(scenario, sampler) for _ in range(session.effort)]
        if session.admits(PLAY, requests[0]):
            with session.start("runs", name) as checker:
                for given in requests:
                    given = round_to(session.profile, given)
                    if not check_run(session, checker, given, f"{name}, seed {session.seed}"):
                        break
            yield


def _sample_run(scenario: Scenario, sampler: Sampler) -> Json:
    players = len(scenario.action_counts)
    # The gain model forgets all but the last half or so of the run, and a fault's marks with it.
    early = (2**n for n in range(3, (scenario.rounds // _FIRST_STRETCHES).bit_length()))
    return scenario.sample_game(sampler) | {
        "settings": scenario.settings_for(sampler.version),
        "network_draws": [scenario.sample_network(sampler, seat) for seat in range(players)],
        "neighbourhood_draws": sampler.draws((players, players)),
        "draws": sampler.draws((scenario.rounds, players, 8)),
        "checkpoints": _split(1, scenario.rounds, _FIRST_STRETCHES, *early),
    }


def _split(start: int, end: int, parts: int, *more: int) -> list[int]:
    return sorted({*np.linspace(start, end, parts + 1).astype(int).tolist(), *more})


def check_run(session: Session, checker: Checker, whole: Json, case: str) -> bool:
    """Ask for a run, and narrow its differences to single steps. Say whether the check goes on."""
    given, suspects, worst = whole, [], 0.0
    for request in range(_MOST_REQUESTS):
        try:
            run = _Run(session, given)
            found = run.replay(Judge(session.profile) if request else checker.judge)
            steps = sorted((each.end, each.seat) for each in found if each.end - each.start == 1)
            judged = chain(run.judge_start(), *(run.judge_step(*step) for step in steps))
            failure = next(judged, None)
        except (RefusalError, InputError) as error:
            failure = Failure(clause="PROTO-7", message=f"the run cannot be judged: {error}")
        if failure:
            return checker.record([add_context(failure, PLAY, given, case)])
        worst = max([worst, *(each.excess for each in found)])
        suspects += [each for each in found if each.end - each.start > 1]
        if not suspects:
            break
        start, end = max(suspects).start, max(suspects).end
        alike = [each for each in suspects if (each.start, each.end) == (start, end)]
        suspects = [each for each in suspects if each not in alike]
        wrong = [x.wrong_round - back for x in sorted(alike)[-_MOST_STEPS:] for back in (0, 1)]
        checkpoints = _split(start, end, _LATER_STRETCHES, *wrong)
        given = whole | {"checkpoints": checkpoints, "draws": whole["draws"][:end]}
    if worst >= _WRONG_ACTION and session.profile is FLOAT64:
        session.notes.append(
            f"The run {case} strayed far from the reference, but no single step of it was wrong. "
            "Does writing a state at a checkpoint clear a cache (PROTO-7)?"
        )
    return checker.record([])


class _Run:
    """A run as the port played it."""

    def __init__(self, session: Session, given: Json) -> None:
        self.inputs, sizes = PLAY.read_input(given)
        outputs = PLAY.read_output(session.client.ask(PLAY.name, given), sizes)
        game = game_of(self.inputs["table"], self.inputs["game"])
        self.profile, self.version = session.profile, session.version
        self.counts = game.action_counts
        self.joint: Ints = outputs["joint"]
        self.payoffs: Floats = round_to(self.profile, game.payoffs(self.joint))
        checkpoints = self.inputs["checkpoints"].tolist()
        self.states: dict[int, list[State]] = dict(zip(checkpoints, outputs["states"], strict=True))

    def replay(self, judge: Judge) -> list[_Suspect]:
        """The stretches that the reference plays otherwise. ``judge`` counts the actions."""
        suspects = []
        for seats in seats_by_actions(self.counts) if len(self.states) > 1 else []:
            members = [
                (*stretch, seat) for stretch in pairwise(self.states) for seat in seats.tolist()
            ]
            start, end, seat = np.array(members).T
            first_states = [self.states[number][place] for number, _, place in members]
            team = restore_team(self.counts, self.inputs["settings"], seat.tolist(), first_states)
            wrong = np.zeros_like(start)
            for offset in range((end - start).max()):
                # A shorter stretch is compared when it ends, and what it does later is ignored.
                last, plays = np.minimum(start + offset, end - 1) - 1, start + offset < end
                seen = Observation(self.joint[last], self.payoffs[last, seat])
                actions = team.step(seen, self.inputs["draws"][last + 1, seat])
                differs = plays & (actions != self.joint[last + 1, seat])
                wrong = np.where(differs & (wrong == 0), last + 2, wrong)
                judge.decisions += int(plays.sum())
                judge.ambiguous += Counter({PLAY.name: int(differs.sum())})
                for place in np.flatnonzero(start + offset + 1 == end).tolist():
                    a, b, own = members[place]
                    excess = self._excess(state_of(team, place), self.states[b][own])
                    if excess or wrong[place]:
                        rank = _WRONG_ACTION + excess if wrong[place] else excess
                        suspects.append(_Suspect(rank, -b, a, b, own, int(wrong[place]) or b))
        return suspects

    def _excess(self, expected: State, actual: State) -> float:
        both = STATE.leaves(expected, ""), STATE.leaves(actual, "")
        return max(
            (
                (wrong.difference or 0) / wrong.tolerance if wrong.tolerance else np.inf
                for wrong in find_mismatches([], *both, self.profile)
                if self.version > 1 or not wrong.path.endswith("foresight")
            ),
            default=0,
        )

    def _place(self, seat: int) -> Values:
        return {"action_counts": self.counts, "seat": seat, "settings": self.inputs["settings"]}

    def judge_start(self) -> Iterator[Failure]:
        """What is wrong with the first states and actions, if round 1 is a checkpoint."""
        for seat, state in enumerate(self.states.get(1, [])):
            draws = {
                name: self.inputs[name][seat] for name in ("network_draws", "neighbourhood_draws")
            }
            if failure := Judge(self.profile).compare(
                START, self._place(seat) | draws, {"state": state}
            ):
                yield failure.model_copy(update={"round": 1, "agent": seat, "stage": START.name})
            yield from self.judge_step(1, seat)

    def judge_step(self, number: int, seat: int) -> Iterator[Failure]:
        """What is wrong with the step that chose a round's action, however a trace might round."""
        seen = Observation(self.joint[number - 2], self.payoffs[number - 2, seat, ...])
        inputs = self._place(seat) | {
            "state": self.states[max(number - 1, 1)][seat],
            "observation": seen if number > 1 else None,
            "draws": self.inputs["draws"][number - 1, seat],
        }
        new = self.states[number][seat]
        outputs = {"state": new, "action": self.joint[number - 1, seat, ...], "trace": None}
        place = {"round": number, "agent": seat}
        if number > 1 and (new.control.previous != seen.joint).any():
            message = f"the agent saw {new.control.previous}, but the round before was {seen.joint}"
            yield Failure(clause="SIM-2", message=message).model_copy(update=place)
        # Without a trace, a stage's input has the rounding errors of the stages before it.
        wide = replace(self.profile, real=_WIDENING * self.profile.real)
        generator = np.random.default_rng(0)

        def random_answer(operation: Operation, given: Values) -> Values:
            question = Question(operation, given, operation.output.fields, self.profile)
            return question.random_answer(generator)

        for failure in step_failures(Judge(wide, self.version), inputs, outputs, Operation.compute):
            trials = (
                step_failures(Judge(wide, self.version), inputs, outputs, random_answer)
                for _ in range(_TRIALS)
            )
            if all(_identity(failure) in map(_identity, trial) for trial in trials):
                failure.message += (
                    ". If agent.step passes, look for a stale cache or a slip in the loop"
                )
                yield failure.model_copy(update=place)


def _identity(failure: Failure) -> tuple[object, ...]:
    """What two failures share if they have one cause."""
    array = re.sub(r"(\[\d+\])+$", "", failure.field or "")
    return failure.stage, array, None if isinstance(failure.expected, float) else failure.expected
