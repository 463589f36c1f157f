import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.errors import InputError
from layla_ref.formats.numerals import excerpt, parse_payoff, payoff_text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-3", -3),
        ("+.5", 0.5),
        ("2.", 2),
        ("1E-2", 0.01),
        ("-1/3", -1 / 3),
        ("0/7", 0),
        ("0.00e-99999999999", 0),
        ("1e150", 1e150),
        (f"{10**200}/{4 * 10**200}", 0.25),
    ],
)
def test_spellings(text, value):
    assert parse_payoff(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "not a number") for text in ["nan", "inf", "", "1_0", "1/-2", "1.5/2", "\u0663"]),
        ("1e999999999999", "larger than"),
        ("-2e150", "larger than"),
        (f"{10**400}/3", "larger than"),
        ("1e-999999999999", "too small"),
        (f"1/{10**400}", "too small"),
        ("1/0", "divides by zero"),
        ("1" * 501, "over 500 characters"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_payoff(text)


@given(st.floats(-1e150, 1e150))
def test_every_payoff_reads_back_exactly(payoff):
    assert parse_payoff(payoff_text(payoff)).hex() == payoff.hex()


def test_quoted_text_is_short_and_cannot_steer_a_terminal():
    assert excerpt("\x1b[2J" + "x" * 99) == "'\\x1b[2J" + "x" * 33 + "...'"
