"""Decides what a plan may do in a directory that is new, unfinished or complete."""

import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from warnings import warn

from layla_ref.errors import InputError, require
from layla_ref.experiments.config import version1
from layla_ref.experiments.config.description import Description, describe
from layla_ref.experiments.config.game_tables import describes
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.running import store
from layla_ref.experiments.running.plan import Plan
from layla_ref.experiments.running.provenance import Origin, distinct_software
from layla_ref.experiments.running.trained import TrainedAgents, load_agents


@dataclass(frozen=True)
class Directory:
    """A directory that this process has claimed, and the plan that belongs in it."""

    folder: Path
    plan: Plan
    earlier_software: list[dict[str, str]]
    """The versions that began it, if that was release 1.0, whose batches do not name theirs."""

    def finish(self) -> list[Results]:
        """Do whatever is left to do."""
        folder, plan = self.folder, self.plan
        if store.is_complete(folder):
            self._check_complete()
            return store.read_results(folder)
        (folder / store.CHECKPOINTS).mkdir(exist_ok=True)
        outcome = plan.play((folder / store.CHECKPOINTS).resolve(), keep=True)
        for point, agents in enumerate(outcome.agents):
            agents.save(store.agents_file(folder, point, len(outcome.agents)), overwrite=True)
        software = distinct_software(self.earlier_software, outcome.software)
        origin = Origin(software=software, user_code=plan.user_code)
        store.write_results(folder, outcome.results, origin)
        return outcome.results

    def _check_complete(self) -> None:
        folder, plan = self.folder, self.plan
        origin = store.origin_of_results(folder)
        require(
            origin.matches(plan.user_code) if origin else not any(plan.user_code.values()),
            f"{folder} holds results of code that may have changed since; "
            "open it with read_results, or choose another directory",
        )
        require(
            not plan.keep_agents or store.agents_file(folder, 0, len(plan.experiments)).exists(),
            f"{folder} holds these results, but their agents were not kept; "
            "choose another directory",
        )

    def trained_agents(self) -> TrainedAgents:
        """The agents that :meth:`finish` kept for a single experiment."""
        kinds = TrainedAgents.of(self.plan.experiments[0], {}).untrained_kinds
        return load_agents(self.folder, kinds)


@contextmanager
def claim(folder: Path, plan: Plan) -> Iterator[Directory]:
    """Sole use of a directory that is new, or was begun for the same experiments."""
    with store.lock_directory(folder):
        if (begun := store.read_plan(folder)) is None:
            store.check_unused(folder)
            _check_no_agents(folder, plan)
            store.write_plan(folder, plan.experiments, plan.descriptions)
        elif (
            begun.version == 1 or [point.experiment for point in begun.points] != plan.descriptions
        ):
            plan = _reconcile(folder, plan, begun)
        store.remove_unfinished_files(folder)
        is_old = (
            begun and begun.version == 1 and any(map(version1.plays_as_then, plan.descriptions))
        )
        yield Directory(folder, plan, [begun.versions] if begun and is_old else [])


def _check_no_agents(folder: Path, plan: Plan) -> None:
    points = len(plan.experiments)
    for point in range(points * plan.keep_agents):
        file = store.agents_file(folder, point, points)
        require(not file.exists(), f"{file} would be overwritten; choose another directory")


@contextmanager
def claim_next(parent: Path, plan: Plan) -> Iterator[Directory]:
    """Claim the first of ``name``, ``name-2``, ... that is new, or where this plan broke off."""
    name = re.sub(r"[^\w-]+", "-", plan.experiments[0].name)[:60].strip("-") or "experiment"
    with ExitStack() as stack:
        for number in count(1):
            folder = parent / (name if number == 1 else f"{name}-{number}")
            if not (store.is_complete(folder) or folder.is_file()):
                with suppress(InputError):
                    directory = stack.enter_context(claim(folder, plan))
                    break
        yield directory


def _reconcile(folder: Path, plan: Plan, begun: store.Contents) -> Plan:
    """The plan to play in a directory that release 1.0 began, or that was begun for another."""
    stored = [point.experiment for point in begun.points]
    experiments = store.read_experiments(folder) if all(old.complete for old in stored) else []
    # Reading them again fills in any setting that a later release has added.
    current = [describe(each) for each in experiments] or stored
    if current == plan.descriptions and begun.version > 1:
        return plan
    is_old_request = (
        begun.version == 1
        and len(stored) == len(plan.experiments)
        and all(map(version1.is_same_request, stored, plan.experiments, plan.descriptions))
    )
    if current != plan.descriptions and not is_old_request:
        raise InputError(
            f"{folder} holds another experiment (it differs in {_differences(current, plan)}); "
            "choose another directory, or delete this one"
        )
    reusable = [version1.plays_as_then(each) for each in stored]
    if not store.is_complete(folder) and not (experiments and any(reusable)):
        warn(f"release 1.0 began {folder} with other code, so all is played again", stacklevel=1)
        shutil.rmtree(folder / store.CHECKPOINTS, ignore_errors=True)
        store.write_plan(folder, plan.experiments, plan.descriptions)
        return plan
    if experiments and (current != plan.descriptions or not all(reusable)):
        warn(
            f"release 1.0 began {folder}, and it keeps the settings that it had then; "
            "choose another directory for today's agents and defaults",
            stacklevel=1,
        )
    return Plan(experiments, plan.options, plan.keep_agents) if experiments else plan


def _differences(stored: list[Description], plan: Plan) -> str:
    keys = {
        key: None
        for old, new, experiment in zip(stored, plan.descriptions, plan.experiments, strict=False)
        for key, value in old
        if value != getattr(new, key) and not (key == "game" and describes(value, experiment.game))
    }
    return ", ".join(keys) or "its sweep"
