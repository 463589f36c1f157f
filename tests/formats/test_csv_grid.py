import csv
import io
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from layla_ref.errors import InputError
from layla_ref.formats.csv_games import parse_csv

TABLE = [[[3, 2], [0, 5]], [[-5, 0], [1.5, 10]]]


def grid(cell="{},{}", separator=",", corner="", quote='"'):
    rows = [[corner, "left", "right"]]
    for name, pairs in zip(["up", "down"], TABLE, strict=True):
        rows.append([name, *(quote + cell.format(*pair) + quote for pair in pairs)])
    return "".join(separator.join(row) + "\n" for row in rows)


GRIDS = {
    "tight": grid(),
    "spaced": grid("{}, {}"),
    "brackets": grid("({}, {})"),
    "square brackets": grid("[ {} , {} ]"),
    "semicolons": grid(separator=";", quote=""),
    "tabs": grid("{}, {}", "\t", quote=""),
    "bars": grid("({},{})", " | ", quote=""),
    "semicolons in the cells": grid("{};{}", quote=""),
    "slashes in the cells": grid("{} / {}", quote=""),
    "decimal commas": grid("({}; {})", ";").replace(".", ","),
    "decimal commas and a space": grid("{}, {}", ";", quote="").replace(".", ","),
    "brackets without quotes": grid("({}, {})", quote=""),
    "two columns for each pair": grid(quote=""),
    "merged headings": grid(separator=";", quote="").replace(",", ";").replace("left", "left;"),
    "caption": grid(corner="Ann \\ Bob"),
    "word in the corner": grid(corner="Payoffs", separator=";", quote=""),
    "no corner, as in R": grid(separator="\t").removeprefix("\t"),
    "title": "Evening out\n\n" + grid(),
    "title with a comma": "Evening out, again;;\n" + grid(separator=";", quote=""),
    "margins": "\n" + "".join(f",{line},\n,,\n" for line in grid().splitlines()),
    "players beside": ",,Bob\n," + grid().replace("up", "Ann,up").replace("down", ",down"),
    "minus sign": grid().replace("-", "\u2212"),
}
SINGLE = ",a,b\na,3,0\nb,5,1\n"


@pytest.mark.parametrize("text", GRIDS.values(), ids=GRIDS)
def test_grids_as_people_save_them(text):
    game = parse_csv(text)
    assert (game.table.tolist(), game.action_labels) == (TABLE, (("up", "down"), ("left", "right")))


def test_the_title_and_the_players_are_kept():
    assert parse_csv(GRIDS["title"]).title == "Evening out"
    for name in ("caption", "players beside"):
        game = parse_csv(GRIDS[name])
        assert (game.title, game.player_names) == ("", ("Ann", "Bob"))


@pytest.mark.parametrize(
    ("payoffs", "second"),
    [
        ("zero-sum", [[-3, 0], [-5, -1]]),
        ("symmetric", [[3, 5], [0, 1]]),
        ("common", [[3, 0], [5, 1]]),
    ],
)
def test_one_number_in_a_cell_is_the_row_player_s(payoffs, second):
    assert np.moveaxis(parse_csv(SINGLE, payoffs).table, -1, 0).tolist() == [
        [[3, 0], [5, 1]],
        second,
    ]


def test_a_declared_grid_may_have_decimal_commas():
    assert parse_csv(";a;b\nx;0,5;1,5", "common").table[0, :, 0].tolist() == [0.5, 1.5]


def test_a_numbered_list_with_numbers_for_actions_is_no_grid():
    game = parse_csv(",a,b,u,v\n0,0,0,3,3\n1,0,1,0,5\n2,1,0,5,0\n3,1,1,1,1")
    assert (game.player_names, game.table[0, 1].tolist()) == (("a", "b"), [0, 5])


@pytest.mark.parametrize(
    ("text", "payoffs", "message"),
    [
        (SINGLE, None, "line 2: '3' is one number"),
        (SINGLE, None, "--payoffs zero-sum, symmetric or common"),
        ("A/B,x,y,z\nx,0,1,2\ny,3,4,5\nz,6,7,8", None, "--payoffs"),
        (",0,1,2,3\n0,0,0,3,3\n1,0,1,0,5\n2,1,0,5,0\n3,1,1,1,1", None, "--payoffs"),
        (";a;b\nx;0,5;2\ny;1,5;0,25", None, "--payoffs"),
        (";a;b\nx;0,05;2,5", None, "--payoffs"),
        (";a;b\nx;0,500;2,250", None, "line 2: '0,500' may be one number or two"),
        (";a;b\nx;1,500;2,250", None, "line 2: '1,500' may be one number or two"),
        (',a,b\nx,"3,000, 900","1, 2"', None, "line 2: the ',' in 3,000 may mark thousands"),
        (grid().replace('"3,2"', "oops"), None, "line 2: 'oops' is not a pair of payoffs"),
        (grid("{}, {}").replace("1.5, 10", "1, 1, 1"), None, "line 3: '1, 1, 1' is not a pair"),
        (grid().replace('"0,5"', ""), None, "line 2: expected a value under each"),
        (grid().replace("down", "up"), None, "line 3: 'up' comes twice"),
        (SINGLE.replace("b\n", "b\n,EUR,EUR\n"), "common", "line 2: 'EUR' comes twice"),
        (SINGLE + "Total,8,1", "zero-sum", "line 4: 'Total' looks like a summary"),
        (grid().split("\n", 1)[1], None, "line 1: expected a header"),
        ('l,r\n"3,3","0,5"\n"5,0","1,1"', None, "line 1: expected a header"),
        ("1,2,3\n4,5,6\n7,8,9", "common", "line 1: expected a header"),
        ("l,m,r\n4,5,6\n7,8,9", "common", "line 1: expected a header"),
        (grid(), "zero-sum", "line 2: '3,2' already gives both payoffs"),
        ("a,b,u,v\n0,0,3,3\n0,1,0,5", "common", "line 1: expected a header"),
        (SINGLE + "c,0,0", "symmetric", "as many rows as columns, not 3 and 2"),
        (SINGLE.replace(",a,b", ",B,A"), "symmetric", "in the same order"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_quote_the_file_and_say_what_to_do(text, payoffs, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_csv(text, payoffs)


@given(
    arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=5), elements=st.integers(-90, 90)),
    st.sampled_from(["{},{}", "{}, {}", "({}, {})", "{};{}"]),
    st.sampled_from(",;\t|"),
    st.sampled_from(["", "Ann\\Bob"]),
    st.sampled_from(["", "x"]),
    st.sampled_from([[], [["A title"], []]]),
)
def test_a_grid_of_any_shape_reads_back(own, cell, separator, corner, stem, above):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator)
    writer.writerows([*above, [corner, *(f"{stem}{k}" for k in range(own.shape[1]))]])
    writer.writerows(
        [f"{stem}{l}", *(cell.format(u, 7 - u) for u in row)] for l, row in enumerate(own)
    )
    assert np.array_equal(parse_csv(stream.getvalue()).table, np.stack([own, 7 - own], axis=-1))
