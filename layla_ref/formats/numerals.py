"""Payoffs as files spell them."""

import re
from collections.abc import Sequence
from math import inf

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.errors import InputError
from layla_ref.games.normal_form import MAX_PAYOFF

MAX_NUMBER_LENGTH = 500
"""The most characters in one number."""

_NUMBER = re.compile(
    r"[+-]?(?:(?P<digits>\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?|(?P<top>\d++)/(?P<bottom>\d++))",
    re.ASCII,
)


def excerpt(text: str) -> str:
    """A piece of a file, short and harmless enough for a message."""
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


def parse_payoff(text: str, written: str | None = None) -> float:
    """The float nearest to an integer, a decimal with or without exponent, or ``a/b``.

    An error quotes ``written``, if the file spells the number otherwise.
    """

    def refusal(cause: str) -> InputError:
        return InputError(f"the payoff {excerpt(written or text)} {cause}")

    if len(text) > MAX_NUMBER_LENGTH:
        raise refusal(f"is over {MAX_NUMBER_LENGTH} characters long")
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise refusal("is not a number")
    try:
        value = float(text) if match["top"] is None else _quotient(text)
    except ZeroDivisionError:
        raise refusal("divides by zero") from None
    if abs(value) > MAX_PAYOFF:
        raise refusal(f"is larger than {MAX_PAYOFF:g} in size")
    if value == 0 and (match["digits"] or match["top"]).strip("0."):
        raise refusal("is too small to tell from 0")
    return value


def parse_plain_payoffs(words: Sequence[str]) -> Floats | None:
    """Many decimals at once, or ``None`` if any needs the closer look of :func:`parse_payoff`."""
    text = "".join(words)
    is_plain = text.isascii() and not text.encode().translate(None, b"0123456789+-.eE")
    if not is_plain or max(map(len, words), default=0) > MAX_NUMBER_LENGTH:
        return None
    try:
        payoffs = np.fromiter(map(float, words), np.float64, len(words))
        for zero in {words[place] for place in np.flatnonzero(payoffs == 0).tolist()}:
            parse_payoff(zero)
    except ValueError:
        return None
    return payoffs if (np.abs(payoffs) <= MAX_PAYOFF).all() else None


def _quotient(text: str) -> float:
    top, bottom = map(int, text.split("/"))
    try:
        return top / bottom
    except OverflowError:
        return inf


def payoff_text(payoff: float) -> str:
    """The shortest text that reads back as the same float. Gambit refuses a + in an exponent."""
    return repr(payoff).removesuffix(".0").replace("+", "")
