"""Payoffs as files spell them."""

import re
from math import inf

from layla_ref.errors import InputError
from layla_ref.games.normal_form import MAX_PAYOFF

MAX_NUMBER_LENGTH = 500
"""The most characters in one number."""

_NUMBER = re.compile(
    r"[+-]?(?:(?P<digits>\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?|(?P<top>\d++)/(?P<bottom>\d++))",
    re.ASCII,
)


def shown(text: str) -> str:
    """A piece of a file, short and harmless enough for a message."""
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


def parse_payoff(text: str) -> float:
    """The float nearest to an integer, a decimal with or without exponent, or ``a/b``."""
    if len(text) > MAX_NUMBER_LENGTH:
        raise InputError(f"the payoff {shown(text)} is over {MAX_NUMBER_LENGTH} characters long")
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise InputError(f"the payoff {shown(text)} is not a number")
    value = float(text) if match["top"] is None else _quotient(text)
    if abs(value) > MAX_PAYOFF:
        raise InputError(f"the payoff {shown(text)} is larger than {MAX_PAYOFF:g} in size")
    if value == 0 and (match["digits"] or match["top"]).strip("0."):
        raise InputError(f"the payoff {shown(text)} is too small to tell from 0")
    return value


def _quotient(text: str) -> float:
    top, bottom = map(int, text.split("/"))
    try:
        return top / bottom
    except ZeroDivisionError:
        raise InputError(f"the payoff {shown(text)} divides by zero") from None
    except OverflowError:
        return inf


def payoff_text(payoff: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(payoff).removesuffix(".0")
