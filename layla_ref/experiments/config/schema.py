"""The JSON Schema of experiment files, and the file that ``layla init`` writes."""

import json
from dataclasses import fields, is_dataclass
from textwrap import wrap
from types import GenericAlias
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from layla_ref.experiments.config.agent_tables import AGENT_FORMS
from layla_ref.experiments.config.building import ChangeKeys
from layla_ref.experiments.config.document import VERSION, Document
from layla_ref.experiments.config.game_tables import GAME_KINDS, cheap_talk_signals
from layla_ref.experiments.config.tables import Builder, Table, table_model
from layla_ref.games.lines import ReferenceLines
from layla_ref.settings import Settings
from layla_ref.simulation import Noise


def _keys(*builders: Builder) -> dict[str, Any]:
    """The schema of a table, with the docstrings of the fields that have them."""
    schema = table_model(*builders).model_json_schema()
    for builder in filter(is_dataclass, builders):
        # A dataclass takes a configuration only from something that contains it.
        config = ConfigDict(use_attribute_docstrings=True)
        container: Any = GenericAlias(list, builder)
        listed = TypeAdapter(container, config=config).json_schema()
        documented = listed["$defs"][listed["items"]["$ref"].rpartition("/")[-1]]
        for name, key in documented["properties"].items():
            schema["properties"][name].update({k: v for k, v in key.items() if k == "description"})
    for key in schema["properties"].values():
        key.pop("title", None)
    return {word: value for word, value in schema.items() if word not in {"title", "$defs"}}


def _by_kind(forms: dict[str, tuple[Builder, ...]], kind: Table, **shared: Table) -> Table:
    branches: list[Any] = []
    for name, builders in forms.items():
        keys = _keys(*builders)
        keys["properties"] |= {"kind": {}, **shared}
        branches.append({"if": {"properties": {"kind": {"const": name}}}, "then": keys})
    properties: Table = {"kind": kind, **shared}
    return {"type": "object", "required": ["kind"], "properties": properties, "allOf": branches}


def json_schema() -> Table:
    """What editors need to complete and check a file. Only loading it checks ranges and seats."""
    schema = _keys(Document)
    games = _by_kind(
        {name: (kind, cheap_talk_signals) for name, kind in GAME_KINDS.items()},
        {"enum": [*GAME_KINDS]},
    )
    # Any other name may be that of an installed kind.
    kinds: Table = {"anyOf": [{"enum": [*AGENT_FORMS]}, {"type": "string"}]}
    name: Table = {"type": "string"}
    whole: Table = {"type": "integer", "minimum": 0}
    agents = _by_kind(AGENT_FORMS, kinds, name=name, count=whole)
    newcomers = _by_kind(
        AGENT_FORMS, kinds, name=name, seat=whole, seats={"type": "array", "items": whole}
    )
    changes = _keys(ChangeKeys)
    changes["properties"] |= {
        "game": games,
        "noise": _keys(Noise),
        "agents": {"anyOf": [newcomers, {"type": "array", "items": newcomers}]},
    }
    schema["properties"] |= {
        "game": games,
        "agents": {"type": "array", "items": agents},
        "noise": _keys(Noise),
        "lines": _keys(ReferenceLines),
        "changes": {"type": "array", "items": changes},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A layla-ref experiment file, version {VERSION}",
        **schema,
        "$defs": {"JsonValue": {}},
    }


def template() -> str:
    """An experiment file that runs as it is, with every LAYLA setting and its default."""
    documented, settings = _keys(Settings)["properties"], []
    for each in fields(Settings):
        settings += [f"## {line}" for line in wrap(documented[each.name]["description"], 96)]
        settings.append(f"# {each.name} = {json.dumps(each.default)}")
    return _TEMPLATE.format(
        version=VERSION,
        games="\n## ".join(wrap(", ".join(GAME_KINDS), 90)),
        agents="\n## ".join(wrap(", ".join(AGENT_FORMS), 90)),
        settings="\n".join(settings),
    )


_TEMPLATE = """\
## An experiment for `layla run`. To use a line that starts with a single #, remove the #.
version = {version}
# rounds = 6000  # by default, long enough for the agents to finish exploring
seeds = 10  # seeds 0 to 9; or a list such as [7, 8]

[game]
## One of: {games}.
## For a game of your own, write only kind = "file" and path = "game.nfg" (or .csv).
kind = "load"
players = 5
resources = 4
# value = 100  # one number, or one for each resource

## Each [[agents]] table fills the next seats. One table may leave out its count and take the rest.
## Kinds: {agents}.
[[agents]]
kind = "layla"

{settings}

# [[agents]]
# kind = "greedy"
# name = "glutton"  # what the results call it
# count = 1

# [noise]
# action = 0.01  # the probability that a random action replaces the chosen one
# payoff = 1.0  # the standard deviation of the error in the payoff that an agent is told

## From some round on, a run can have another game, other noise, or new agents in some seats.
# [[changes]]
# round = 3001
# agents = [{{ kind = "random", seats = [0] }}]

## Every combination of these values is played.
# [sweep]
# agents.compromise = [0, 0.5, 1]
"""
