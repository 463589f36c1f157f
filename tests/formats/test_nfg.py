import re

import numpy as np
import pytest

from layla_ref.errors import InputError
from layla_ref.formats.nfg import parse_nfg

HEAD = 'NFG 1 R "T" { "A" "B" }'
PAYOFFS = f"{HEAD} {{ 2 3 }}\n\n1 2 3 4\n0 0 1/2 -1.5\n1 2 1e1 8\n"
OUTCOMES = r"""NFG 1 D "A \"small\" one" { "A" "" }
{ { "up" "up" } { "{" "" "C:\dir" } }
"Two
lines"
{ { "first }" 1, 2 } { "" 3 4 }
{"" 1/2,-1.5} { "" 10, 8, } { "unused" 9 9 } }
1 2 0 3 1 4"""
TABLE = [[[1, 2], [0, 0], [1, 2]], [[3, 4], [0.5, -1.5], [10, 8]]]


@pytest.mark.parametrize(
    "text",
    [
        PAYOFFS,
        OUTCOMES,
        PAYOFFS.lower(),
        PAYOFFS.replace("3 }", '3 } "a comment"'),
        PAYOFFS.replace("{ 2 3 }", '{{"a""b"}{"c""d""e"}}'),
        "\n " + PAYOFFS.replace(" ", " \t\r\n"),
        f"{HEAD} {{2 3}}" + OUTCOMES.split('lines"')[1],
    ],
)
def test_every_form_has_the_first_player_varying_fastest(text):
    assert parse_nfg(text).table.tolist() == TABLE


def test_names_are_kept():
    game = parse_nfg(OUTCOMES)
    assert (game.title, game.comment) == ('A "small" one', "Two\nlines")
    assert game.player_names == ("A", "")
    assert game.action_labels == (("up", "up"), ("{", "", "C:\\dir"))


def test_three_players():
    game = parse_nfg('NFG 1 R "" { "" "" "" } { 2 3 4 } ' + " ".join(map(str, range(72))))
    for (a, b, c, player), payoff in np.ndenumerate(game.table):
        assert payoff == 3 * (a + 2 * b + 6 * c) + player


def test_a_game_may_have_no_outcomes():
    assert parse_nfg(f"{HEAD} {{ 1 1 }} {{ }} 0").table.tolist() == [[[0, 0]]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected the header 'NFG 1 R', not the end"),
        ('EFG 2 R ""', "line 1: expected the header 'NFG 1 R', not 'EFG'"),
        ('NFG 12 R ""', "expected format version 1, not '12'"),
        ('NFG 1 X ""', "expected 'R' or 'D'"),
        ('NFG 1 R\n"open', "line 2: expected a quoted title"),
        ('NFG 1 R "" { A }', "expected a quoted name of a player"),
        ('NFG 1 R "" { } { }', "at least one player"),
        ('NFG 1 R "" { ' + '"" ' * 32 + "}", "limited to 31 players"),
        (HEAD + " { 2 }", "actions for 1 of 2 players"),
        (HEAD + " { 2 2 2 }", "more than the 2 named players"),
        (HEAD + ' { { "a" } 2 }', "expected '}' after the actions, not '2'"),
        (HEAD + " { 2 0 }", "at least one action"),
        (HEAD + " { 2 -2 }", "a number of actions is a whole number"),
        (HEAD + " { 999999999999 999999999999 } 1", "limited to 50,000,000 payoffs"),
        (HEAD + " { 1 " + "9" * 5000 + " }", "at most 18 digits"),
        (PAYOFFS.replace(" 8", ""), "line 5: only 11 of this game's 12 payoffs"),
        (PAYOFFS + "\n7", "line 7: '7' follows all 12 payoffs"),
        (PAYOFFS.replace("1/2", "NaN"), "line 4: the payoff 'NaN' is not a number"),
        (PAYOFFS.replace("-1.5", "-1,5"), "line 4: the payoff '-1,5' is not a number"),
        (OUTCOMES.replace("-1.5", "-1,5"), "line 6: an outcome has 3 payoffs for 2 players"),
        (OUTCOMES.replace('"unused"', ""), "line 6: expected an outcome such as"),
        (OUTCOMES.replace("3 1 4", "3 1 6"), "line 7: there is no outcome 6; the last is 5"),
        (OUTCOMES.replace("3 1 4", "3 1 1.0"), "line 7: an outcome number is a whole number"),
        (OUTCOMES.replace("3 1 4", "3 1"), "line 7: only 5 of this game's 6 outcome numbers"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_nfg(text)
