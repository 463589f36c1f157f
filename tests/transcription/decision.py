"""spec/social/prediction.md and decide.md.

``c1`` and ``c3`` are read as ``[k][l]``; ``c2``, gains and predictions as ``[l][k]``.
"""

from tests.transcription import arithmetic, choice, pom


def normalised(weights):
    """PRED-1"""
    mass = arithmetic.total(weights)
    return pom.uniform(len(weights)) if mass <= 1e-12 else [weight / mass for weight in weights]


def answer(comparisons, weights):
    """PRED-1: one of its three sums, for each row"""
    return [
        arithmetic.total([row[x] * weights[x] for x in range(len(weights))]) for row in comparisons
    ]


def nested_prediction(c1, c2, c3, own_frequencies):
    """PRED-1"""
    prediction = normalised(answer(c1, answer(c2, answer(c3, own_frequencies))))
    return [list(prediction) for _ in own_frequencies]


def conditional_prediction(c1, peer_frequencies, prior):
    """PRED-2"""
    rho = peer_frequencies if prior == "frequency" else [1.0] * len(c1)
    return [normalised([c1[k][l] * rho[k] for k in range(len(c1))]) for l in range(len(c1[0]))]


def gain_term(gains, pair, reading):
    """DEC-1"""
    now = gains[pair[0]][pair[1]]
    if reading == "difference":
        return [[gain - now for gain in row] for row in gains]
    if reading == "indicator":
        return [[float(gain - now > arithmetic.TIE) for gain in row] for row in gains]
    return gains


def relative_term(gains, typical, wanted):
    """DEC-1"""
    factor = wanted / typical if typical > arithmetic.TIE else 0.0
    return [[gain * factor for gain in row] for row in gains]


def expected_gain(prediction, term):
    """DEC-2"""
    return [
        arithmetic.total([prediction[l][k] * term[l][k] for k in range(len(term[l]))])
        for l in range(len(term))
    ]


def slack(values, gain, compromise):
    """DEC-3"""
    return [values[l] + compromise * gain[l] - max(values) for l in range(len(values))]


def paper_feasible(values, gain, compromise):
    """DEC-3"""
    slacks = slack(values, gain, compromise)
    return [l for l in range(len(values)) if slacks[l] >= -arithmetic.TIE]


def lowered(feasible, values):
    """DEC-4"""
    return feasible or choice.best(values, range(len(values)))


def slides_feasible(values, gain, compromise):
    """DEC-5"""
    slacks = slack(values, gain, compromise)
    return [l for l in range(len(values)) if slacks[l] > arithmetic.TIE]


def scores(c1):
    """DEC-6"""
    return [arithmetic.total([c1[k][l] for k in range(len(c1))]) for l in range(len(c1[0]))]


def decide(feasible, score, values, draw):
    """DEC-7"""
    return choice.pick(draw, choice.best(values, choice.best(score, feasible)))
