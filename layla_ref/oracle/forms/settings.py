"""The form of an agent's settings."""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter

from layla_ref.errors import InputError
from layla_ref.oracle.forms.common import fix_layout
from layla_ref.oracle.forms.form import FormError, Json, Leaf, Sizes
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.versions import ADDED_SETTINGS, Version
from layla_ref.settings import VERSION_1, Settings

VERSION_2_READINGS: dict[str, Any] = {
    "payoff_scale": "received",
    "network": "per_action",
    "foresight_threshold": 0.5,
    "evidence": "payoffs",
    "gain_reading": "relative",
}
"""The values that turn on what version 2 added."""


def version_1_settings(**changes: Any) -> Settings:
    """Settings that are version 1's but for these, and so depend on no later default."""
    return Settings(**{**VERSION_1, **changes})


def random_settings(sampler: Sampler) -> Settings:
    """Settings with the wanted sizes, under which a few rounds reach every branch."""
    least = sampler.size(1, 4)
    ranks = sampler.length("ranks", 2, 3)
    chosen: dict[str, object] = {
        "dialect": sampler.one_of(sampler.dialects or ["paper"]),
        "hidden_units": sampler.length("units", 1, 3),
        "learning_rate": sampler.reals(0.25, 0.75),
        "memory": sampler.length("memory", 1, 5),
        "lesson_size": sampler.length("cases", 1, 3),
        "training_ramp": sampler.size(2, 12),
        "error_window": sampler.size(1, 3),
        "utility_threshold": sampler.uniform(),
        "min_exploration": least,
        "max_exploration": least + sampler.size(0, 3),
        "population": sampler.length("slots", 2, 4),
        "mutation_rate": sampler.reals(0, 1),
        "strategy_threshold": 0.4 + 0.6 * sampler.uniform(),
        "reply": sampler.one_of(("best", "proportional")),
        "neighbourhood": sampler.one_of(("ring", "complete", "random")),
        "neighbours": sampler.length("links", 1, 3),
        "ranks": ranks if sampler.is_large else sampler.one_of((ranks, ranks, None)),
        "optimism": sampler.reals(0, 1),
        "compromise": sampler.reals(0, 2),
        "delta": sampler.reals(0.25, 0.75),
        "profile_threshold": sampler.uniform() / 8,
        "profile_evidence": 1.01 + sampler.uniform(),
        "carry": sampler.one_of(("full", "weighted")),
        "prior": sampler.one_of(("uniform", "frequency")),
        "gain_reading": sampler.one_of(("level", "difference", "indicator")),
        "randomisation": sampler.reals(0, 0.125 if sampler.is_large else 0.5),
    }
    if sampler.version > 1:
        readings = {
            name: value for name, value in VERSION_2_READINGS.items() if sampler.chance(0.7)
        }
        chosen |= readings | {
            "foresight_threshold": sampler.uniform() if "foresight_threshold" in readings else 1,
            "own_weight": sampler.reals(0, 1),
            "gain_tolerance": sampler.uniform() / 2,
            "typical_gain": sampler.reals(0.25, 0.75),
        }
    return version_1_settings(**chosen)


def setting_names(version: Version) -> list[str]:
    """The settings that a version of the specification has."""
    return [name for name in VERSION_1 if version > 1 or name not in ADDED_SETTINGS]


class SettingsForm:
    """The parameters by their names in :clause:`SET-1`. An omitted one has version 1's value."""

    def load(self, value: object, sizes: Sizes, path: str) -> Settings:
        if not isinstance(value, dict):
            raise FormError(path, "must be an object")
        if unknown := value.keys() - VERSION_1.keys():
            raise FormError(path, f"has the unknown field {min(unknown)!r:.60}")
        try:
            return _fix_sizes(version_1_settings(**value), sizes)
        except InputError as error:
            raise FormError(path, f"is not valid: {error}") from None

    def dump(self, value: Settings, version: Version) -> Json:
        return {name: getattr(value, name) for name in setting_names(version)}

    def sample(self, sampler: Sampler, sizes: Sizes) -> Settings:
        return _fix_sizes(random_settings(sampler), sizes)

    def leaves(self, value: Settings, path: str) -> Iterator[Leaf]:
        yield from ()

    def schema(self) -> Json:
        properties = {
            name: TypeAdapter(hint).json_schema() | {"default": VERSION_1[name]}
            for name, hint in Settings.__annotations__.items()
        }
        return {"title": "Settings", "type": "object", "properties": properties}


def _fix_sizes(settings: Settings, sizes: Sizes) -> Settings:
    sizes.lengths.update(
        units=settings.hidden_units, memory=settings.memory, slots=settings.population
    )
    fix_layout(settings.network, sizes)
    return settings


SETTINGS = SettingsForm()
