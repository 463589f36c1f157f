"""An experiment as plain data, complete enough to play it again whatever the defaults become."""

import platform
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from layla_ref.errors import require
from layla_ref.experiments.config.agent_tables import describe_kind
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.config.game_tables import describe_game, stored_game
from layla_ref.experiments.config.loading import Document, experiment_from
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

    @property
    def complete(self) -> bool:
        """Whether it says all: false if the game or a kind was some Python object."""
        return all(table["kind"] != "python" for table in (self.game, *self.agents))

    @property
    def groups(self) -> list[tuple[str, range]]:
        """The name of the kind and the seats of each table of agents."""
        groups, start = [], 0
        for table in self.agents:
            seats = range(start, start + int(str(table["count"])))
            groups.append((str(table["name" if table["kind"] == "python" else "kind"]), seats))
            start = seats.stop
        return groups


def describe(experiment: Experiment) -> Description:
    """The experiment as plain data."""
    alike = groupby(_agent_tables(experiment))
    return Description(
        name=experiment.name,
        note=experiment.note,
        rounds=experiment.rounds,
        seeds=list(experiment.seed_list),
        history=experiment.windows,
        game=describe_game(experiment.game),
        agents=[{**table, "count": len(list(seats))} for table, seats in alike],
        noise=asdict(experiment.noise),
        varied=experiment.varied,
    )


def _agent_tables(experiment: Experiment) -> Iterator[Table]:
    """Only a file knows the names of installed kinds and models, so use its tables if they hold."""
    source = experiment.source
    described = {kind: describe_kind(kind) for kind in set(experiment.kinds)}
    for seat, kind in enumerate(experiment.kinds):
        if source is not None and source.game is experiment.game and source.kinds[seat] == kind:
            yield source.tables[seat]
        else:
            yield described[kind]


def restored(description: Description, folder: Path) -> Experiment:
    """Undo :func:`describe`, for the results in ``folder``."""
    require(
        description.complete, "this experiment had Python objects, so only Python can replay it"
    )
    document = Document(**description.model_dump(exclude={"varied"}))
    game = stored_game(description.game, folder)
    return experiment_from(
        document, description.name, game, description.agents, description.noise, description.varied
    )


def versions() -> dict[str, str]:
    """The software whose arithmetic a result depends on."""
    packages = {name: version(name) for name in ("layla-ref", "numpy", "scipy", "torch")}
    return {**packages, "python": platform.python_version(), "machine": platform.machine()}
