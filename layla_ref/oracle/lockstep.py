"""Level 3: whole runs, in which every step is recomputed from the port's own state."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from pydantic import JsonValue

from layla_ref.errors import InputError
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import Game, TableGame
from layla_ref.oracle.candidate import Candidate
from layla_ref.oracle.cases import generator
from layla_ref.oracle.dice import Dice
from layla_ref.oracle.examination import Examination, Sitting
from layla_ref.oracle.forms import Json
from layla_ref.oracle.operation import Operation, representable
from layla_ref.oracle.operations import START, STEP
from layla_ref.oracle.verdict import Failure
from layla_ref.oracle.vocabulary import SETTINGS, Counts
from layla_ref.settings import Settings
from layla_ref.utility.encoding import Encoding

ROUNDS = 20
"""The length of a run at an effort of 1."""

SMALL = Settings(
    dialect="paper",
    hidden_units=3,
    learning_rate=0.2,
    memory=6,
    lesson_size=3,
    training_ramp=9,
    error_window=3,
    utility_threshold=0.3,
    min_exploration=5,
    max_exploration=7,
    population=4,
    mutation_rate=0.6,
    strategy_threshold=0.7,
    reply="best",
    neighbourhood="ring",
    neighbours=2,
    ranks=3,
    optimism=0.7,
    compromise=0.8,
    delta=0.3,
    profile_threshold=0.03,
    profile_evidence=1.1,
    carry="full",
    prior="uniform",
    gain_reading="level",
    randomisation=0.2,
)
"""Small enough for a short run to fill the memory and populations, and to reach every branch."""

SLIDES = replace(SMALL, dialect="slides", min_exploration=2, max_exploration=4)


@dataclass(frozen=True)
class Scenario:
    """A society. Without ``game``, it plays a table of random payoffs."""

    action_counts: Counts
    settings: Settings
    game: Game | None = None


SCENARIOS = {
    "paper-load": Scenario((4, 4), replace(SMALL, ranks=4), LoadGame(2, 2)),
    "paper-weighted": Scenario(
        (3, 2, 4),
        replace(
            SMALL,
            neighbourhood="complete",
            carry="weighted",
            gain_reading="difference",
            reply="proportional",
        ),
    ),
    "paper-random": Scenario(
        (2, 3, 1), replace(SMALL, neighbourhood="random", neighbours=1, gain_reading="indicator")
    ),
    "slides-uniform": Scenario((3, 2), replace(SLIDES, ranks=None, compromise=0.3)),
    "slides-frequency": Scenario(
        (2, 3, 2),
        replace(SLIDES, neighbourhood=((2, 1), (0,), (1,)), prior="frequency", carry="weighted"),
    ),
}


def lockstep_runs(
    exam: Examination, candidate: Candidate, seed: int, effort: int
) -> Iterator[None]:
    """Play every scenario, pausing after each (:clause:`ORACLE-3`)."""
    for name, scenario in SCENARIOS.items():
        if exam.admits(STEP, {"settings": SETTINGS.dump(scenario.settings)}):
            with exam.sitting("lockstep", name) as sitting:
                run = _Run(scenario, Dice(generator(seed, name)), sitting, candidate)
                run.play(effort * ROUNDS, exam.admits(START, {}))
            yield


class _OverError(Exception):
    """The run has failed, or cannot go on after an expected failure."""


@dataclass
class _Run:
    scenario: Scenario
    dice: Dice
    sitting: Sitting
    candidate: Candidate

    def play(self, rounds: int, port_starts: bool) -> None:
        counts = self.scenario.action_counts
        seats = range(len(counts))
        game = self.scenario.game or TableGame(8 * self.dice.uniform((*counts, len(counts))) - 2)
        seen: list[JsonValue] = [None for _ in seats]
        with suppress(_OverError):
            states = [self._start(seat, port_starts) for seat in seats]
            for _ in range(rounds):
                answers = [self._step(seat, states[seat], seen[seat]) for seat in seats]
                states = [answer["state"] for answer in answers]
                joint = np.array([answer["action"] for answer in answers], np.int64)
                # An agent must learn from the action that took effect, not from its choice.
                if self.dice.chance(0.15):
                    joint = self.dice.below(np.array(counts), joint.shape)
                seen = [
                    {"joint": joint.tolist(), "payoff": u} for u in game.payoffs(joint).tolist()
                ]

    def _given(self, seat: int, **more: JsonValue) -> Json:
        counts, settings = self.scenario.action_counts, SETTINGS.dump(self.scenario.settings)
        given = {"action_counts": list(counts), "seat": seat, "settings": settings, **more}
        return cast("Json", representable(cast("Json", given), self.sitting.judge.profile))

    def _start(self, seat: int, port_starts: bool) -> JsonValue:
        counts = self.scenario.action_counts
        shape = (self.scenario.settings.hidden_units, Encoding(counts).length + 1)
        given = self._given(
            seat,
            network_draws=self.dice.draws(shape).tolist(),
            neighbourhood_draws=self.dice.draws((len(counts),)).tolist(),
        )
        if port_starts:
            return self._ask(START, given)["state"]
        return representable(START.answer(**given)["state"], self.sitting.judge.profile)

    def _step(self, seat: int, state: JsonValue, seen: JsonValue) -> Json:
        given = self._given(seat, observation=seen, draws=self.dice.draws((8,)).tolist())
        return self._ask(STEP, {**given, "state": state})

    def _ask(self, operation: Operation, given: Json) -> Json:
        check = self.sitting.check
        try:
            answer, failures = self.sitting.put(self.candidate, operation, given, check.name)
            if self.sitting.record(failures):
                if check.expected_failures:
                    operation.read_output(answer, operation.read_input(given)[1])
                return cast("Json", answer)
        except InputError as error:
            if not check.expected_failures:
                message = f"the port's last state is no valid input: {error}"
                self.sitting.record([Failure(clause="AGENT-6", message=message)])
        raise _OverError
