"""spec/utility/network.md"""

import math

from tests.transcription import arithmetic

WEIGHTS = ("hidden", "output", "bias")


def zeros(rows, columns):
    return [[0.0] * columns for _ in range(rows)]


def new_network(size, units, outputs, spread, draws):
    """NET-1. ``draws`` are the first ``units * size`` of the network stream."""
    hidden = [
        [arithmetic.stored(spread * (draws[h * size + d] - 0.5)) for d in range(size)]
        for h in range(units)
    ]

    def blank():
        return {
            "hidden": zeros(units, size),
            "output": zeros(outputs, units),
            "bias": zeros(outputs, 1),
        }

    return {**blank(), "hidden": hidden, "squares": blank()}


def inputs(code):
    """NET-2: the signs, and the 1"""
    return [(2 * bit - 1) / math.sqrt(len(code)) for bit in code] + [1.0]


def net_inputs(network, x):
    """NET-2: z"""
    return [arithmetic.total([row[d] * x[d] for d in range(len(x))]) for row in network["hidden"]]


def activation(z):
    """NET-2"""
    return max(z, 0.0)


def forward(network, x, output):
    """NET-2: y"""
    z, v = net_inputs(network, x), network["output"][output]
    return network["bias"][output][0] + arithmetic.total(
        [v[h] * activation(z[h]) for h in range(len(z))]
    )


def slope(z):
    """NET-3"""
    return 1.0 if z > 0 else 0.0


def case_errors(network, x, o, targets):
    """NET-3: e"""
    return [(forward(network, x[c], o[c]) - targets[c]) / len(x) for c in range(len(x))]


def gradient(network, x, o, targets):
    """NET-3. Case c has the inputs ``x[c]`` and trains the output ``o[c]``."""
    e, v = case_errors(network, x, o, targets), network["output"]
    z = [net_inputs(network, case) for case in x]
    cases, units, places = range(len(x)), range(len(v[0])), range(len(x[0]))
    cases_of = [[c for c in cases if o[c] == output] for output in range(len(v))]
    return {
        "hidden": [
            [
                arithmetic.total([e[c] * v[o[c]][h] * slope(z[c][h]) * x[c][d] for c in cases])
                for d in places
            ]
            for h in units
        ],
        "output": [
            [arithmetic.total([e[c] * activation(z[c][h]) for c in some]) for h in units]
            for some in cases_of
        ],
        "bias": [[arithmetic.total([e[c] for c in some])] for some in cases_of],
    }


def adagrad(weight, square, derivative, rate):
    """NET-4: the new weight and its new sum of squares"""
    square = square + derivative**2
    return weight - rate * derivative / math.sqrt(square + 1e-3), square


def train(network, x, o, targets, rate):
    """NET-4"""
    derivatives = gradient(network, x, o, targets)
    for name in WEIGHTS:
        weights, squares = network[name], network["squares"][name]
        for row in range(len(weights)):
            for column in range(len(weights[row])):
                weight, square = adagrad(
                    weights[row][column], squares[row][column], derivatives[name][row][column], rate
                )
                weights[row][column] = arithmetic.stored(weight)
                squares[row][column] = arithmetic.stored(square)
