"""The conventions on numbers (spec/conventions.md).

Every sum of reals goes through ``total`` and every real that enters a state through ``stored``,
so that replacing one function gives another order of addition or another precision.
"""

TIE = 1e-9


def total(terms):
    return sum(terms, 0.0)


def stored(number):
    return number
