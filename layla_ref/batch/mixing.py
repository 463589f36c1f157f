"""Settings whose numbers differ among the members of a team, as they do in a sweep."""

from collections.abc import Sequence
from copy import copy
from dataclasses import fields

import numpy as np

from layla_ref.arrays import Ints
from layla_ref.settings import Settings

PER_MEMBER = (
    "utility_threshold",
    "min_exploration",
    "max_exploration",
    "strategy_threshold",
    "optimism",
    "compromise",
    "delta",
    "profile_threshold",
    "profile_evidence",
    "foresight_threshold",
    "own_weight",
    "gain_tolerance",
    "typical_gain",
    "randomisation",
)
"""The settings that shape no array, and that every clause accepts as one number per member."""


def shared_values(settings: Settings) -> tuple[object, ...]:
    """The settings on which all members of a team must agree."""
    names = (each.name for each in fields(settings))
    return tuple(getattr(settings, name) for name in names if name not in PER_MEMBER)


def mix(members: Sequence[Settings]) -> Settings:
    """One record for a team, with an array ``(members,)`` for each number that differs."""
    mixed = copy(members[0])
    for name in PER_MEMBER:
        values = [getattr(each, name) for each in members]
        if len(set(values)) > 1:
            object.__setattr__(mixed, name, np.array(values))
    return mixed


def settings_of(settings: Settings, members: Ints) -> Settings:
    """A team's settings for these members, such as the owner of each link."""
    chosen = copy(settings)
    for name in PER_MEMBER:
        if np.ndim(values := getattr(settings, name)):
            object.__setattr__(chosen, name, values[members])
    return chosen
