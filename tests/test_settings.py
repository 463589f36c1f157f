"""The table of spec/settings.md is the source of every expected value here."""

import re
from dataclasses import asdict, replace
from math import inf, nan, nextafter
from pathlib import Path

import numpy as np
import pytest
from pydantic import TypeAdapter

from layla_ref.errors import InputError
from layla_ref.settings import VERSION_1, Settings
from tests.support import refused

pytestmark = pytest.mark.clause("SET-1")

PAGE = (Path(__file__).parents[1] / "spec" / "settings.md").read_text(encoding="utf-8")
TABLE = PAGE.replace("$10^9$", str(10**9))
ROWS = re.findall(r"^\| `(\w+)` \| (.+?) \| (.+?) \|(.+?)\|", TABLE, re.M)
RANGES = {name: [*map(int, span.split(" to "))] for name, _, span, _ in ROWS if " to " in span}
WORDS = {name: re.findall(r"`(\w+)`", span) for name, _, span, _ in ROWS if name not in RANGES}
WIDE = {"min_exploration": 1, "max_exploration": 10**9}


def value_of(text):
    word = text.strip(' `"')
    return None if word == "all" else word if "`" in text else float(text)


@pytest.mark.clause("SET-1")
@pytest.mark.parametrize(("dialect", "place"), [("paper", 0), ("slides", -1)])
def test_the_defaults_are_those_of_the_specification(dialect, place):
    expected = {name: value_of(text.split("; slides")[place]) for name, text, _, _ in ROWS}
    assert asdict(Settings(dialect=dialect)) == expected | {"dialect": dialect}


def test_the_values_of_version_1_are_those_of_the_specification():
    old = {name: value_of(old.strip() or new.split(";")[0]) for name, new, _, old in ROWS}
    assert old == VERSION_1


def test_a_value_that_is_given_stays_in_either_dialect():
    assert Settings(dialect="slides", delta=0.3).delta == 0.3
    assert replace(Settings(), dialect="slides").neighbours == 2


@pytest.mark.filterwarnings("error")
def test_the_defaults_are_plain_numbers_in_a_record_and_in_a_schema():
    assert (type(Settings().delta), type(Settings().neighbours)) == (float, int)
    assert TypeAdapter(Settings).json_schema()["properties"]["delta"]["default"] == 0.3


def test_all_ranks_are_one_for_each_entry():
    assert Settings(ranks="all") == Settings(ranks=None) != Settings()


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
