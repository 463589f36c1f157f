"""What release 1.0 stored, in today's terms.

LAYLA has other defaults since then, but version 1's values of its settings still give the same
play. The reciprocal agent has been replaced, and nothing plays as the old one did.
"""

from collections.abc import Iterator
from typing import Any

from layla_ref.agent import Layla
from layla_ref.experiments.config.agent_tables import CONTROLS, LEARNED, describe_kind, innermost
from layla_ref.experiments.config.description import Description, describe, source_agent
from layla_ref.experiments.config.experiment import DefaultRounds, Experiment
from layla_ref.experiments.config.game_tables import describes
from layla_ref.experiments.config.loading import load
from layla_ref.experiments.config.tables import Table, fold_name, split
from layla_ref.extensions.reciprocal import RETIRED_SETTINGS, Reciprocal
from layla_ref.settings import VERSION_1, Settings

_ROUNDS = 3000
_PRESETS = {
    "load-2x2": (20, None),
    "load-5x4": (20, None),
    "load-10x5": (8, 32),
    "load-50x5": (4, 32),
}
"""The seeds and the ranks that each preset had."""
_SWITCHES = ("pooling", "turns", "imitation", "haggling", "retaliation", "renewal")
_RECIPROCAL = {"exploration": 1, "patience": 300, "goodwill": 8, **dict.fromkeys(_SWITCHES, True)}
_DEFAULTS = {"layla": VERSION_1, "reciprocal": _RECIPROCAL}


def upgrade(stored: Description) -> Description:
    """A description of version 1 with the settings that have been added or retired since."""
    return stored.model_copy(update={"agents": [_upgrade_agent(each) for each in stored.agents]})


def _upgrade_agent(table: Table) -> Table:
    if table["kind"] == "layla":
        return {**VERSION_1, **table}
    if table["kind"] == "reciprocal":  # the new agent keeps only what the user chose
        chosen = {key: value for key, value in table.items() if value != _RECIPROCAL.get(key)}
        return {key: value for key, value in chosen.items() if key not in RETIRED_SETTINGS}
    inner = table.get("inner")
    if table["kind"] == "deceiver" and isinstance(inner, dict):
        return {**table, "inner": _upgrade_agent(inner)}
    return table


def plays_as_then(description: Description) -> bool:
    """Whether all the code that it takes is known to play as it did in release 1.0."""
    kinds = [innermost(table)["kind"] for table in description.agents]
    return description.is_built_in and "reciprocal" not in kinds


def is_same_request(stored: Description, experiment: Experiment, asked: Description) -> bool:
    """Whether release 1.0 would have made ``stored`` of what now gives ``experiment``.

    They may differ only where the user gave no value and the default has changed. ``asked`` is
    the description of ``experiment``.
    """
    if asked.name in _PRESETS and experiment.source is not None:
        stored = _with_todays_preset(stored, asked)
    same_keys = ("name", "seeds", "noise", "varied", "changes", "lines")
    by_default = isinstance(experiment.rounds, DefaultRounds) and stored.rounds == _ROUNDS
    if not (
        all(getattr(stored, key) == getattr(asked, key) for key in same_keys)
        and (stored.rounds == asked.rounds or by_default)
        and stored.history == min(experiment.history, stored.rounds)
        and describes(stored.game, experiment.game)
    ):
        return False
    seats = zip(_by_seat(stored), _by_seat(asked), experiment.kinds, strict=True)
    for seat, (old, new, kind) in enumerate(seats):
        read = source_agent(experiment, 0, seat, kind)
        if not _is_same_agent(old, new, None if read is None else read.given):
            return False
    return True


def _with_todays_preset(stored: Description, asked: Description) -> Description:
    """What the preset decided then, replaced where it also decides now."""
    today, (seeds, ranks) = describe(load(asked.name)), _PRESETS[asked.name]
    update: dict[str, object] = {}
    if (stored.rounds, asked.rounds) == (_ROUNDS, today.rounds):
        update["rounds"] = asked.rounds
    if (stored.seeds, asked.seeds) == ([*range(seeds)], today.seeds):
        update["seeds"] = asked.seeds
    if [table.get("ranks") for table in stored.agents] == [ranks] and asked.agents == today.agents:
        update["agents"] = [{**stored.agents[0], "ranks": None}]
    return stored.model_copy(update=update)


def _by_seat(description: Description) -> Iterator[Table]:
    for table, (_, seats) in zip(description.agents, description.groups, strict=True):
        yield from [split(table, "count")[1]] * len(seats)


def _is_same_agent(old: Table, new: Table, given: Table | None) -> bool:
    """``given`` has the keys of the user's file, and is ``None`` for an agent from Python."""
    if old["kind"] != new["kind"]:
        return False
    old_inner, new_inner = old.get("inner"), new.get("inner")
    if isinstance(old_inner, dict) and isinstance(new_inner, dict):
        inner = None if given is None else split(given, "inner")[0] or {}
        return {**old, "inner": None} == {**new, "inner": None} and _is_same_agent(
            old_inner, new_inner, inner if isinstance(inner, dict) else None
        )
    if (defaults := _DEFAULTS.get(str(old["kind"]))) is None:
        return old == new
    if any(old.get(layer, LEARNED) != new.get(layer, LEARNED) for layer in CONTROLS):
        return False
    if given is not None:
        chosen = {fold_name(key) for key in given}
    else:  # Python does not tell which values were written out, so take those that are unusual
        dialect: Any = new.get("dialect")
        usual = describe_kind(Layla(Settings(dialect=dialect)) if dialect else Reciprocal())
        usual.pop("dialect", None)
        chosen = {key for key, value in new.items() if value != usual.get(key)}
    return all(
        value == old.get(key, defaults.get(key))
        or (key not in chosen and old.get(key, defaults.get(key)) == defaults.get(key))
        for key, value in new.items()
    )
