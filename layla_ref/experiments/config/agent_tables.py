"""The ``[[agents]]`` tables: from a file to a kind of agent, and back.

A file names its kinds and models. Only an installed package can add names, through entry points.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import partial
from hashlib import sha256
from importlib.metadata import entry_points
from inspect import Parameter, signature
from typing import Any, TypeAlias, cast
from warnings import warn

import numpy as np
from pydantic import JsonValue

from layla_ref import baselines
from layla_ref.agent import Layla
from layla_ref.baselines.deceiver import Deceiver
from layla_ref.batch.team import AgentKind, TrainedKind
from layla_ref.errors import InputError, require
from layla_ref.experiments.config.tables import (
    Builder,
    Table,
    at,
    build,
    check_table,
    fold_name,
    match_keys,
    match_name,
    split,
    table_model,
)
from layla_ref.extensions.controls import SOCIAL_CONTROLS, STRATEGY_CONTROLS, UTILITY_CONTROLS
from layla_ref.extensions.reciprocal import RETIRED_SETTINGS, Reciprocal
from layla_ref.fixed import Constant, UniformRandom
from layla_ref.games.lines import greedy_actions
from layla_ref.games.normal_form import Game
from layla_ref.interop.custom import Agent, CustomAgent, custom_strategy, custom_utility
from layla_ref.settings import Settings

AGENTS = "layla_ref.agents"
LEARNED = "learned"
_DEEPEST = 8

AgentLike: TypeAlias = AgentKind | str | Callable[[], AgentKind] | Callable[..., Agent]
"""A kind, the name of a kind, or the class of a kind or of a user's agent."""


def models(
    utility: str = LEARNED,
    strategy: str = LEARNED,
    social: str = LEARNED,
    utility_options: dict[str, JsonValue] | None = None,
    strategy_options: dict[str, JsonValue] | None = None,
) -> dict[str, tuple[str, Table]]:
    """The name and options of the model in each of LAYLA's layers."""
    return {
        "utility": (utility, utility_options or {}),
        "strategy": (strategy, strategy_options or {}),
        "social": (social, {}),
    }


@dataclass(frozen=True)
class Deceit:
    """The keys of a deceiver."""

    after: int
    """How many rounds it plays as the inner kind."""
    action: int | None = None
    """What it plays from then on; by default its greedy action."""
    inner: dict[str, JsonValue] | None = None
    """The table of the inner kind; by default LAYLA."""


PLAIN_KINDS: dict[str, Callable[..., AgentKind]] = {
    "random": UniformRandom,
    "constant": Constant,
    "reciprocal": Reciprocal,
    **baselines.KINDS,
}
AGENT_FORMS: dict[str, tuple[Builder, ...]] = {
    "layla": (Settings, models),
    "greedy": (),
    **{name: (kind,) for name, kind in PLAIN_KINDS.items()},
    "deceiver": (Deceit,),
}
"""For each built-in kind, the builders whose arguments are its keys."""

CONTROLS: dict[str, Mapping[str, Callable[[Game], object]]] = {
    "utility": UTILITY_CONTROLS,
    "strategy": STRATEGY_CONTROLS,
    "social": SOCIAL_CONTROLS,
}
_ADAPTERS: dict[str, Callable[..., object]] = {
    "utility": custom_utility,
    "strategy": custom_strategy,
}


def kind_name(table: Table) -> str:
    """The built-in or installed kind that a table names."""
    kind, _ = split(table, "kind")
    require(kind is not None, "the key 'kind' is missing")
    if isinstance(kind, str) and kind in AGENT_FORMS:
        return kind
    return match_name(kind, [*AGENT_FORMS, *sorted(entry_points(group=AGENTS).names)], "kind")


def as_kind(agent: AgentLike, game: Game, seat: int) -> AgentKind:
    """The kind that a user means for a seat. A name or a class takes its default settings."""
    if isinstance(agent, str):
        require(seat < len(game.action_counts), f"the game has no seat {seat} for {agent!r}")
        with at(f"the agent {agent!r:.60}"):
            return kind_from({"kind": agent}, game, [seat])[0][0]
    if isinstance(agent, type) and hasattr(agent, "team"):
        with at(f"write {agent.__name__}(...) with its settings"):
            return as_kind(build(agent, check_table({}, agent)), game, seat)
    if isinstance(agent, type) and hasattr(agent, "act"):
        return CustomAgent(agent)
    if not hasattr(agent, "team"):
        raise InputError(
            f"{agent!r:.60} is not a kind of agent; write Layla(), Layla(Settings(...)), a name "
            'such as "q-learning", or a class (not an object of it) with methods act and observe'
        )
    require(isinstance(agent, Hashable), f"make {type(agent).__name__} a frozen dataclass")
    return cast("AgentKind", agent)


def innermost(table: Table) -> Table:
    """A filled table, or for a deceiver that of the kind that it poses as."""
    inner = table.get("inner")
    return innermost(inner) if table["kind"] == "deceiver" and isinstance(inner, dict) else table


def _model_names(table: Table) -> dict[str, str]:
    layers = CONTROLS if table["kind"] == "layla" else {}
    return {layer: fold_name(str(table.get(layer, LEARNED))) for layer in layers}


def knows_payoffs(table: Table) -> bool:
    """Whether a filled table has a model that reads the payoffs from the game itself."""
    return bool({"exact", "true_s1"} & set(_model_names(innermost(table)).values()))


def is_built_in(table: Table) -> bool:
    """Whether the kind and the models of a filled table are all this package's own."""
    table = innermost(table)
    return table["kind"] in AGENT_FORMS and all(
        name in {LEARNED, *map(fold_name, CONTROLS[layer])}
        for layer, name in _model_names(table).items()
    )


def keys_of(kind: str) -> list[str]:
    """The settings that a kind takes."""
    if kind in AGENT_FORMS:
        keys = [name for builder in AGENT_FORMS[kind] for name in table_model(builder).model_fields]
        return [*keys, *RETIRED_SETTINGS] if kind == "reciprocal" else keys
    cls = _plugin(AGENTS, kind)
    return list(signature(cls).parameters)[0 if hasattr(cls, "team") else 1 :]


def kind_from(
    table: Table, game: Game, seats: Sequence[int], depth: int = 0
) -> tuple[list[AgentKind], Table]:
    """The kind for each of these seats, and the table with every default filled in."""
    name, (_, rest) = kind_name(table), split(table, "kind")
    if "name" not in keys_of(name):  # it labels the results, and is no setting
        _, rest = split(rest, "name")
    if name == "reciprocal":
        rest = _without_retired_settings(rest)
    if name not in AGENT_FORMS:
        kind, filled = _installed_kind(_plugin(AGENTS, name), rest)
        return [kind] * len(seats), {"kind": name, **filled}
    arguments = check_table(rest, *AGENT_FORMS[name])
    filled = {"kind": name, **arguments.model_dump(mode="json")}
    if name == "greedy":
        return [Constant(action) for action in _greedy(game, seats)], filled
    if name == "deceiver":
        require(depth < _DEEPEST, "deceivers are nested too deeply")
        deceit = build(Deceit, arguments)
        with at("inner"):
            inner, filled["inner"] = kind_from(
                deceit.inner or {"kind": "layla"}, game, seats, depth + 1
            )
        actions = _greedy(game, seats) if deceit.action is None else [deceit.action] * len(seats)
        pairs = zip(inner, actions, strict=True)
        return [Deceiver(kind, deceit.after, action) for kind, action in pairs], filled
    if name == "layla":
        factories: dict[str, Any] = {}
        for layer, (model, options) in build(models, arguments).items():
            with at(layer):
                factories |= _factory(layer, model, options, game)
        settings = build(Settings, arguments)  # only it knows the defaults of the dialect
        return [Layla(settings, **factories)] * len(seats), filled | _fields(settings)
    return [build(PLAIN_KINDS[name], arguments)] * len(seats), filled


def _without_retired_settings(table: Table) -> Table:
    for key in RETIRED_SETTINGS:
        value, table = split(table, key)
        if value not in (None, True):
            warn(f"the reciprocal agent no longer has {key!r}, which is ignored", stacklevel=1)
    return table


def _greedy(game: Game, seats: Sequence[int]) -> list[int]:
    of_all = greedy_actions(game)
    actions = [of_all[seat] for seat in seats]
    if None in actions:
        raise InputError(
            f"seat {seats[actions.index(None)]} has no greedy action, since none of its actions is "
            'dominant; name an action instead, as in kind = "constant" with action = 0'
        )
    return [action for action in actions if action is not None]


def _factory(layer: str, model: str, options: Table, game: Game) -> dict[str, object]:
    group = f"layla_ref.{layer}_models"
    installed = (
        sorted(entry_points(group=group).names) if layer in _ADAPTERS and model != LEARNED else []
    )
    name = match_name(model, [LEARNED, *CONTROLS[layer], *installed], "model")
    if name == LEARNED or name in CONTROLS[layer]:
        require(not options, f"the model {name!r} takes no options")
        return {} if name == LEARNED else {layer: CONTROLS[layer][name](game)}
    cls = _plugin(group, name)
    return {layer: _ADAPTERS[layer](cls, _options(cls, options))}


def _plugin(group: str, name: str) -> Callable[..., Any]:
    point = entry_points(group=group)[name]
    try:
        cls: Callable[..., Any] = point.load()
    except (ImportError, AttributeError) as error:
        raise InputError(f"{name!r} is installed as {point.value}, but: {error}") from None
    return cls


def _installed_kind(cls: Callable[..., Any], table: Table) -> tuple[AgentKind, Table]:
    if hasattr(cls, "team"):
        arguments = check_table(table, cls)
        return build(cls, arguments), arguments.model_dump(mode="json")
    options = _options(cls, table)
    return CustomAgent(cls, options), options


def _options(cls: Builder, table: Table) -> Table:
    """The options of a user's class, which takes its seat first, with its plain defaults."""
    _, *parameters = signature(cls).parameters.values()
    defaults = {
        each.name: each.default
        for each in parameters
        if isinstance(each.default, int | float | str)
    }
    if any(each.kind is Parameter.VAR_KEYWORD for each in parameters):
        return {**defaults, **table}
    return {**defaults, **match_keys(table, [each.name for each in parameters])}


def describe_kind(kind: AgentKind) -> Table:
    """The table of a kind. One that no file could name gets ``kind = "python"``."""
    if isinstance(kind, Layla) and kind == Layla(kind.settings):
        return {"kind": "layla", **_fields(kind.settings)}
    if isinstance(kind, Deceiver):
        inner = describe_kind(kind.inner)
        if inner["kind"] != "python":
            return {"kind": "deceiver", "after": kind.after, "action": kind.action, "inner": inner}
    for name, cls in PLAIN_KINDS.items():
        if type(kind) is cls:
            return {"kind": name, **_fields(kind)}
    named = kind.cls if isinstance(kind, CustomAgent) else type(kind)
    name = getattr(named, "__name__", "python")
    if isinstance(kind, TrainedKind):
        inner = describe_kind(kind.untrained)
        name = f"trained {inner.get('name', inner['kind'])}"
    return {"kind": "python", "name": name, "object": _plain(kind)}


def _fields(record: object, depth: int = 0) -> Table:
    names = (
        [each.name for each in fields(record) if each.repr or each.compare]
        if is_dataclass(record)
        else getattr(record, "__dict__", ())
    )
    return {name: _plain(getattr(record, name), depth + 1) for name in names}


def _plain(value: object, depth: int = 0) -> JsonValue:
    """As much of a Python object as is plain data, and the names of its code."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, float):
        return float(value) if np.isfinite(value) else str(value)
    if isinstance(value, np.generic):
        return _plain(value.item())
    if isinstance(value, np.ndarray):
        return {"shape": list(value.shape), "sha256": sha256(value.tobytes()).hexdigest()}
    if hasattr(value, "__qualname__") or depth > _DEEPEST:
        return str(getattr(value, "__qualname__", type(value).__qualname__))
    if isinstance(value, Mapping):
        return {str(key): _plain(part, depth + 1) for key, part in value.items()}
    if isinstance(value, partial):
        value = (value.func, value.args, value.keywords)
    if isinstance(value, list | tuple):
        return [_plain(part, depth + 1) for part in value]
    return {"class": type(value).__qualname__, **_fields(value, depth)}
