"""The table of spec/settings.md is the source of every expected value here."""

import re
from dataclasses import asdict
from math import inf, nan, nextafter
from pathlib import Path

import numpy as np
import pytest

from layla_ref.errors import InputError
from layla_ref.settings import Settings
from tests.support import refused

pytestmark = pytest.mark.clause("SET-1")

PAGE = (Path(__file__).parents[1] / "spec" / "settings.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `(\w+)` \| (.+?) \| (.+?) \|", PAGE.replace("$10^9$", str(10**9)), re.M)
RANGES = {name: [*map(int, span.split(" to "))] for name, _, span in ROWS if " to " in span}
WORDS = {name: re.findall(r"`(\w+)`", span) for name, _, span in ROWS if name not in RANGES}
WIDE = {"min_exploration": 1, "max_exploration": 10**9}


def default(text):
    if text == "one for each entry":
        return None
    return text.strip("`") if text.startswith("`") else float(text)


@pytest.mark.clause("SET-1")
def test_the_defaults_are_those_of_the_specification():
    assert asdict(Settings()) == {name: default(text) for name, text, _ in ROWS}


@pytest.mark.parametrize("name", RANGES)
def test_a_range_includes_its_ends_and_nothing_beyond(name):
    least, most = RANGES[name]
    for value in (least, most):
        assert getattr(Settings(**WIDE | {name: value}), name) == value
    for value in (least - 1, most + 1):
        with pytest.raises(InputError, match=f"^{name} should be .*, not {value}$"):
            Settings(**WIDE | {name: value})
    for value in (nextafter(least, -inf), nextafter(most, inf), nan):
        with pytest.raises(InputError, match=name):
            Settings(**WIDE | {name: value})


@pytest.mark.parametrize("name", WORDS)
def test_the_words_are_those_of_the_specification(name):
    for word in WORDS[name]:
        assert getattr(Settings(**{name: word}), name) == word
    with pytest.raises(InputError, match=f"^{name} should be '{WORDS[name][0]}'"):
        Settings(**{name: "other"})


def test_a_neighbourhood_may_be_listed():
    assert Settings(neighbourhood=((1,), (0,))).neighbourhood == ((1,), (0,))


def test_the_bounds_of_exploration_may_meet_but_not_cross():
    Settings(min_exploration=7, max_exploration=7)
    with refused("min_exploration must not be above max_exploration"):
        Settings(min_exploration=8, max_exploration=7)


@pytest.mark.parametrize(
    "given", [{"ranks": 2.5}, {"delta": None}, {"memory": "5"}, {"neighbours": True}], ids=str
)
def test_a_value_of_the_wrong_type_is_refused_at_once(given):
    with pytest.raises(InputError, match=f"^{next(iter(given))} should be a valid"):
        Settings(**given)


def test_numbers_and_lists_as_people_write_them_become_the_declared_types():
    loose = Settings(ranks=np.int64(8), memory=1e3, delta=1, neighbourhood=[[1], np.array([0])])
    assert repr(loose) == repr(
        Settings(ranks=8, memory=1000, delta=1.0, neighbourhood=((1,), (0,)))
    )
