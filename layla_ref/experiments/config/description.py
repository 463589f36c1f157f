"""An experiment as plain data, complete enough to play it again whatever the defaults become."""

import platform
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache, partial
from importlib.metadata import entry_points, version
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from layla_ref.batch.team import AgentKind
from layla_ref.errors import require
from layla_ref.experiments.config.agent_tables import describe_kind, is_built_in
from layla_ref.experiments.config.building import experiment_from
from layla_ref.experiments.config.document import Document
from layla_ref.experiments.config.experiment import Experiment, SourceAgent
from layla_ref.experiments.config.game_tables import describe_game, stored_game
from layla_ref.experiments.config.tables import Table


class Description(BaseModel):
    """The keys of an experiment file with every default filled in, for one point of its sweep."""

    model_config = ConfigDict(frozen=True)

    name: str
    note: str
    rounds: int
    seeds: list[int]
    history: int
    game: Table
    agents: list[Table]
    noise: Table
    varied: Table
    changes: list[dict[str, Any]] = []
    lines: Table = {}
    """Those that the user gave."""

    @property
    def games(self) -> list[Table]:
        """The first game, and those that the changes switch to."""
        return [self.game, *(change["game"] for change in self.changes if "game" in change)]

    @property
    def newcomers(self) -> list[Table]:
        """The agents that the changes seat, each with its ``seat``."""
        return [table for change in self.changes for table in change.get("agents", ())]

    @property
    def complete(self) -> bool:
        """Whether it says all: false if a game or a kind was some Python object."""
        tables = (*self.games, *self.agents, *self.newcomers)
        return all(table["kind"] != "python" for table in tables)

    @property
    def is_built_in(self) -> bool:
        """Whether no code of the user's, or of an installed package, takes part."""
        return self.complete and all(map(is_built_in, (*self.agents, *self.newcomers)))

    @property
    def groups(self) -> list[tuple[str, range]]:
        """The name and the seats of each table of agents. Newcomers follow after ", then"."""
        groups, start, newcomers = [], 0, self.newcomers
        for table in self.agents:
            holders = [table, *(new for new in newcomers if new["seat"] == start)]
            seats = range(start, start + int(str(table["count"])))
            groups.append((", then ".join(str(t.get("name", t["kind"])) for t in holders), seats))
            start = seats.stop
        return groups


def describe(experiment: Experiment) -> Description:
    """The experiment as plain data."""
    described = {kind: describe_kind(kind) for kind in experiment.all_kinds}

    def agent_table(number: int, seat: int, kind: AgentKind) -> Table:
        read = source_agent(experiment, number, seat, kind)
        table = described[kind] if read is None else read.table
        name = (read and read.name) if number else (experiment.names and experiment.names[seat])
        return {**table, "name": str(name)} if name else table

    changes = []
    for change in experiment.changes:
        keys = {
            "round": int(change.round),
            "game": None if change.game is None else describe_game(change.game),
            "noise": change.noise and asdict(change.noise),
            "agents": [
                {**agent_table(change.round, seat, kind), "seat": int(seat)}
                for seat, kind in sorted(change.agents.items())
            ],
            "actions": [{"seat": int(s), "action": int(a)} for s, a in change.actions.items()],
        }
        changes.append({key: value for key, value in keys.items() if value})
    tables = [agent_table(0, seat, kind) for seat, kind in enumerate(experiment.kinds)]
    lines = asdict(experiment.lines) if experiment.lines else {}
    return Description(
        name=experiment.name,
        note=experiment.note,
        rounds=experiment.rounds,
        seeds=list(experiment.seed_list),
        history=experiment.windows,
        game=describe_game(experiment.game),
        agents=list(_stretches(tables, changes)),
        noise=asdict(experiment.noise),
        varied=experiment.varied,
        changes=changes,
        lines={name: float(value) for name, value in lines.items() if value is not None},
    )


def _stretches(tables: list[Table], changes: list[dict[str, Any]]) -> Iterator[Table]:
    """One table for neighbouring seats whose agents are alike, and are replaced alike."""
    holders: list[list[Any]] = [[table] for table in tables]
    for change in changes:
        for new in change.get("agents", ()):
            holders[new["seat"]].append((change["round"], {**new, "seat": None}))
    for (table, *_), seats in groupby(holders):
        yield {**table, "count": len(list(seats))}


def source_agent(
    experiment: Experiment, number: int, seat: int, kind: AgentKind
) -> SourceAgent | None:
    """What a file said of the agent that is seated in a round (0 for the start), if it holds."""
    source = experiment.source
    if source is None or source.game is not experiment.game:
        return None
    read = source.agents.get((number, seat))
    return read if read is not None and read.kind == kind else None


def restore_experiment(description: Description, folder: Path) -> Experiment:
    """Undo :func:`describe`, for the results in ``folder``."""
    require(
        description.complete, "this experiment had Python objects, so only Python can replay it"
    )
    read_game = partial(stored_game, folder=folder)
    return experiment_from(
        Document(**description.model_dump(exclude={"varied"})),
        description.name,
        read_game(description.game),
        description.agents,
        description.noise,
        description.varied,
        read_game,
    )


@cache
def versions() -> dict[str, str]:
    """The software whose arithmetic a result depends on."""
    packages = {name: version(name) for name in ("layla-ref", "numpy", "scipy", "torch")}
    return {**packages, "python": platform.python_version(), "machine": platform.machine()}


def plugin_versions() -> dict[str, str]:
    """The installed packages that add kinds of agent or models."""
    installed = entry_points()
    groups = sorted(group for group in installed.groups if group.startswith("layla_ref."))
    points = [point for group in groups for point in installed.select(group=group)]
    return {point.dist.name: point.dist.version for point in points if point.dist}
