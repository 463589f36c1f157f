"""Any text gives a game or a message with its line, and never another exception."""

import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.errors import InputError
from layla_ref.formats.csv_games import parse_csv
from layla_ref.formats.nfg import parse_nfg
from layla_ref.formats.nfg_writer import gambit_names, nfg_lines
from tests.formats.test_csv_games import VARIANTS
from tests.formats.test_csv_grid import GRIDS, SINGLE
from tests.formats.test_nfg import OUTCOMES, PAYOFFS

CSV_JUNK = ',;\t|"().-e01x\\ \n\r\0'
NFG_JUNK = '{}"\\,/.-e019 \n\0²'
CELLS = ["", "", "a", "b", "0", "1", "1,5", "3,000", "1.000", "(1", "2)", '"1, 2"', "a\\b", "1/0"]
declarations = st.sampled_from([None, None, "zero-sum", "symmetric"])


@st.composite
def damaged(draw, texts, junk, most=3):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(1, most))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 6))
        text = text[:start] + draw(st.text(junk, max_size=4)) + text[end:]
    return text


@st.composite
def sheets(draw):
    rows = draw(st.lists(st.lists(st.sampled_from(CELLS), max_size=6), max_size=6))
    return "\n".join(map(draw(st.sampled_from(",;\t")).join, rows))


def game_or_message(parse, text, *options):
    """The game, which must survive being written, or ``None`` after a proper refusal."""
    try:
        game = parse(text, *options)
    except InputError as error:
        line = re.search(r"line (\d+)", str(error))
        assert line, error  # noqa: PT017
        assert 1 <= int(line[1]) <= len(text.splitlines()) + 1
        return None
    assert np.array_equal(parse_nfg("".join(nfg_lines(gambit_names(game)[0]))).table, game.table)
    return game


@given(
    damaged([*VARIANTS.values(), *GRIDS.values(), SINGLE], CSV_JUNK) | sheets() | st.text(),
    declarations,
)
def test_csv(text, payoffs):
    game_or_message(parse_csv, text, payoffs)


@given(damaged([*VARIANTS.values(), *GRIDS.values()], CSV_JUNK, most=1))
def test_one_slip_never_makes_a_game_of_other_players(text):
    game = game_or_message(parse_csv, text)
    assert game is None or len(game.action_counts) == 2


@given(damaged([PAYOFFS, OUTCOMES], NFG_JUNK) | st.text(NFG_JUNK).map('NFG 1 R "" {'.__add__))
def test_nfg(text):
    game_or_message(parse_nfg, text)
