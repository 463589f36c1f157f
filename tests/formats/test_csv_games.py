import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.errors import InputError
from layla_ref.formats.csv_games import parse_csv
from tests.games.tables import joints, tables

CLEAN = """Zoë,Bob,u,v
stay,Café,3.5,3
stay,home,0,1234.5
go out,Café,5,-0.25
go out,home,1,2.125
"""
TABLE = [[[3.5, 3], [0, 1234.5]], [[5, -0.25], [1, 2.125]]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def each_line(template):
    return "".join(template.format(line, n) + "\n" for n, line in enumerate(CLEAN.splitlines()))


VARIANTS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "no last newline": CLEAN.strip(),
    "semicolons with decimal commas": SEMICOLONS,
    "semicolons with decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs with decimal commas": SEMICOLONS.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "title": "Evening out; a game, by me\n\n" + CLEAN,
    "padded title": "Evening out;;;\n;;;\n" + SEMICOLONS,
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,\n \n"),
    "empty columns": each_line(",{},,"),
    "row numbers": each_line("{1},{0}").removeprefix("0"),
    "R's write.table": "Zoë\tBob\tu\tv\n"
    + each_line('"{1}",{0}').split("\n", 1)[1].replace(",", "\t"),
    "wrapped heading": CLEAN.replace(",u", ',"her\npayoff"'),
    "stray spaces": each_line(" {}\xa0").replace(",", " ,\t"),
    "quotes": each_line('"{}"').replace(",", '", "'),
    "letter case": CLEAN.replace("go out,home", "Go  Out,HOME"),
    "decomposed accent": CLEAN.replace("out,Café", "out,Cafe\u0301"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.50"'),
    "thousands points": SEMICOLONS.replace("1234", "1.234"),
    "thousands spaces": SEMICOLONS.replace("1234", "1\u202f234"),
    "minus sign and fraction": CLEAN.replace("-0.25", "\u22121/4"),
}


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_files_as_people_save_them(text):
    game = parse_csv(text)
    assert game.table.tolist() == TABLE
    assert game.player_names == ("Zoë", "Bob")
    assert game.action_labels == (("stay", "go out"), ("Café", "home"))


def test_the_title_is_the_first_line_above_the_header():
    assert parse_csv("sep=;\nEvening out;;;\nby me\n" + SEMICOLONS).title == "Evening out"
    assert parse_csv(CLEAN).title == ""


def test_names_that_differ_only_in_case_stay_apart_in_a_complete_table():
    game = parse_csv(CLEAN.replace("stay", "a").replace("go out", "A"))
    assert game.action_labels[0] == ("a", "A")


def test_commas_in_names_do_not_decide_the_separator():
    game = parse_csv("a;b;u;v\n0,1,2,3;0,1,2,3;1,5;2,5")
    assert (game.action_labels, game.table.tolist()) == ((("0,1,2,3",),) * 2, [[[1.5, 2.5]]])


def test_numbers_as_names_go_by_first_appearance():
    game = parse_csv("0,1,2,3\n1,1,1,2\n0,0,3,4\n1,0,5,6\n0,1,7,8")
    assert game.table.tolist() == [[[1, 2], [5, 6]], [[7, 8], [3, 4]]]


@pytest.mark.parametrize(
    ("text", "payoffs"),
    [
        ("a,u\nx,1.234", [1.234]),
        ("a;u\nx;1,234", [1.234]),
        ("a;u\nx;1,125\ny;3", [1.125, 3]),
        ("a,u\nx,2.125\ny,900", [2.125, 900]),
        ("a,u\nx,3.000\ny,900.000", [3, 900]),
        ("a;u\nx;3,000\ny;0,000\nz;900", [3, 0, 900]),
        ("a;u\nx;1.234\ny;0.125", [1.234, 0.125]),
        ("a;u\nx;1.234.567\ny;1,234", [1234567, 1.234]),
    ],
)
def test_three_digits_after_a_mark_are_decimals_where_the_file_says_so(text, payoffs):
    assert parse_csv(text).table.ravel().tolist() == payoffs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n,,\n", "the file is empty"),
        ("a,b,u,v", "line 1: no joint actions follow the header"),
        (CLEAN.split("\n", 1)[1], "line 1: expected a header that names all 4 columns"),
        ("x,1\ny,2\nz,3", "line 1: expected a header"),
        ("Title\nx,a,1,1\ny,a,2,2\nz,a,3,3", "line 2: expected a header"),
        (each_line("{},note"), "line 1: an odd number of columns (5)"),
        (("a," * 64 + "\n") * 2, "limited to 31 players"),
        (CLEAN.replace("0,1234.5", "0"), "line 3: expected a value under each of the 4 headings"),
        (CLEAN.replace("0,1234.5", ",0,1"), "line 3: expected a value under each"),
        (CLEAN.replace(".", ","), "line 2: expected a value under each of the 4 headings"),
        (CLEAN + "Total,,9,9", "line 6: expected a value under each"),
        (CLEAN.replace("-0.25", "NaN"), "line 4: the payoff 'NaN' is not a number"),
        (CLEAN.replace("3.5", "=1+2"), "line 2: the payoff '=1+2' is not a number"),
        (CLEAN + "\nstay,home,1,1", "line 7: the joint action 'stay', 'home' repeats line 3"),
        (
            CLEAN.replace("out,home", "out,Café"),
            "line 5: the joint action 'go out', 'Café' repeats",
        ),
        (CLEAN.replace("stay,home,0,1234.5\n", ""), "the joint action 'stay', 'home' is missing"),
        (CLEAN.replace("out,home", "out,hoem"), "check the spelling of"),
        ("a;u\nx;1.234", "seldom have it as their decimal mark; write 1234 or 1.2340"),
        (
            "a;u\nx;3,000\ny;900",
            "line 2: the ',' in 3,000 may mark thousands or decimals, since 900",
        ),
        ("a;u\nx;0\ny;1,125\nz;5,500", "line 4: the ',' in 5,500 may mark"),
        ("a;u\nx;3,125\ny;900", "since it stands beside 900"),
        ("a\tu\nx\t3.125\ny\t900", "since it stands beside 900"),
        ("a,u\nx,3.000\ny,90", "since 90 has no decimals"),
        ("a,u\nx,1.234.567\ny,1.234", "since the file also has 1.234.567"),
        ("a;u\nx;1,5x", "the payoff '1,5x' is not a number"),
        ('a,u\nx,2\ny,"-1,234"', "line 3: the ',' in -1,234 may mark thousands or decimals"),
        ("a;u\nx;1,234\ny;2.5", "line 2: the ',' in 1,234 may mark"),
        ("a\tu\nx\t1.234\ny\t2,5", "line 2: the '.' in 1.234 may mark"),
        (SEMICOLONS.replace("Bob", '"Bob'), "line 1: a cell runs on into other rows"),
        (VARIANTS["thousands commas"].replace(",u", ',"u'), "is a quote left open?"),
        (CLEAN + '"' + "x" * 200_000, "line 6: field larger than field limit"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_csv(text)


def test_a_sparse_list_of_an_enormous_game_is_refused_without_building_it():
    rows = [",".join([f"a{n}"] * 20 + ["1"] * 20) for n in range(50)]
    with pytest.raises(InputError, match="is missing"):
        parse_csv("\n".join([",".join("h" * 40), *rows]))


@given(
    tables(), st.sampled_from(",;\t"), st.sampled_from(["a", "a, b", 'x;"', "1,x"]), st.randoms()
)
def test_rows_may_come_in_any_order(table, separator, stem, random):
    order, stream = joints(table), io.StringIO()
    random.shuffle(order)
    writer = csv.writer(stream, delimiter=separator)
    writer.writerow(["heading"] * 2 * table.shape[-1])
    writer.writerows([*(f"{stem}{a}" for a in joint), *table[joint].tolist()] for joint in order)
    game = parse_csv(stream.getvalue())
    assert game.table.shape == table.shape
    for joint in order:
        named = zip(game.action_labels, joint, strict=True)
        place = tuple(labels.index(f"{stem}{a}") for labels, a in named)
        assert game.table[place].tolist() == table[joint].tolist()
