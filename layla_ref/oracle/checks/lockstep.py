"""Level 3: short runs, in which every step is recomputed from the port's own state."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from layla_ref.errors import InputError
from layla_ref.oracle.checks.scenarios import LOCKSTEP, Scenario
from layla_ref.oracle.checks.session import Checker, Session, round_to
from layla_ref.oracle.checks.verdict import Failure
from layla_ref.oracle.forms.form import Json
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.operations import START, STEP
from layla_ref.oracle.operations.operation import Operation
from layla_ref.oracle.operations.runs import game_of


def check_lockstep(session: Session) -> Iterator[None]:
    """Play every scenario, pausing after each (:clause:`ORACLE-3`)."""
    for name, scenario in LOCKSTEP.items():
        settings = scenario.settings_for(session.version)
        if session.admits(STEP, {"settings": settings}):
            with session.start("lockstep", name) as checker, suppress(_StopRunError):
                _Run(scenario, session.sampler(name), session, checker).play()
            yield


class _StopRunError(Exception):
    """The run has failed, or cannot go on after an expected failure."""


@dataclass
class _Run:
    scenario: Scenario
    sampler: Sampler
    session: Session
    checker: Checker

    def play(self) -> None:
        counts, game = (
            self.scenario.action_counts,
            game_of(**self.scenario.sample_game(self.sampler)),
        )
        seats = range(len(counts))
        seen: list[Json | None] = [None for _ in seats]
        states = [self._start(seat) for seat in seats]
        for _ in range(self.session.effort * self.scenario.rounds):
            answers = [self._step(seat, states[seat], seen[seat]) for seat in seats]
            states = [answer["state"] for answer in answers]
            joint = np.array([answer["action"] for answer in answers], np.int64)
            # An agent must learn from the action that took effect, not from its choice.
            if self.sampler.chance(0.15):
                joint = self.sampler.below(np.array(counts), joint.shape)
            seen = [{"joint": joint, "payoff": u} for u in game.payoffs(joint).tolist()]

    def _input(self, seat: int, **more: object) -> Any:
        settings = self.scenario.settings_for(self.session.version)
        given = {
            "action_counts": list(self.scenario.action_counts),
            "seat": seat,
            "settings": settings,
        }
        return round_to(self.session.profile, given | more)

    def _start(self, seat: int) -> object:
        counts = self.scenario.action_counts
        given = self._input(
            seat,
            network_draws=self.scenario.sample_network(self.sampler, seat),
            neighbourhood_draws=self.sampler.draws((len(counts),)),
        )
        if self.session.admits(START, given):
            return self._ask(START, given)["state"]
        return round_to(self.session.profile, START.answer(**given)["state"])

    def _step(self, seat: int, state: object, seen: Json | None) -> Any:
        given = self._input(seat, observation=seen, draws=self.sampler.draws((8,)))
        return self._ask(STEP, {**given, "state": state})

    def _ask(self, operation: Operation, given: Json) -> Any:
        check = self.checker.check
        try:
            answer, failures = self.checker.ask(self.session.client, operation, given, check.name)
            if self.checker.record(failures):
                if check.expected_failures:
                    operation.read_output(answer, operation.read_input(given)[1])
                return answer
        except InputError as error:
            if not check.expected_failures:
                message = f"the port's last state is no valid input: {error}"
                self.checker.record([Failure(clause="AGENT-6", message=message)])
        raise _StopRunError
