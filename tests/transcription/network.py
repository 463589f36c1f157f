"""spec/utility/network.md"""

import math

from tests.transcription import arithmetic

WEIGHTS = ("hidden", "output", "bias")


def zeros(rows, columns):
    return [[0.0] * columns for _ in range(rows)]


def new_network(length, units, draws):
    """NET-1. ``draws`` are the first ``units * (length + 1)`` of the network stream."""
    hidden = [
        [arithmetic.stored((draws[h * (length + 1) + d] - 0.5) / 2) for d in range(length + 1)]
        for h in range(units)
    ]
    squares = {"hidden": zeros(units, length + 1), "output": zeros(1, units), "bias": zeros(1, 1)}
    return {"hidden": hidden, "output": zeros(1, units), "bias": zeros(1, 1), "squares": squares}


def inputs(code):
    """NET-2: x"""
    return [(2 * bit - 1) / math.sqrt(len(code)) for bit in code] + [1.0]


def net_inputs(network, x):
    """NET-2: z"""
    return [arithmetic.total([row[d] * x[d] for d in range(len(x))]) for row in network["hidden"]]


def activation(z):
    """NET-2"""
    return max(z, 0.0)


def forward(network, code):
    """NET-2: y"""
    z, v = net_inputs(network, inputs(code)), network["output"][0]
    return network["bias"][0][0] + arithmetic.total(
        [v[h] * activation(z[h]) for h in range(len(z))]
    )


def slope(z):
    """NET-3"""
    return 1.0 if z > 0 else 0.0


def case_errors(network, codes, targets):
    """NET-3: e"""
    return [(forward(network, codes[c]) - targets[c]) / len(codes) for c in range(len(codes))]


def gradient(network, codes, targets):
    """NET-3"""
    e, v = case_errors(network, codes, targets), network["output"][0]
    x = [inputs(code) for code in codes]
    z = [net_inputs(network, case) for case in x]
    cases, units, places = range(len(codes)), range(len(v)), range(len(x[0]))
    return {
        "hidden": [
            [
                arithmetic.total([e[c] * v[h] * slope(z[c][h]) * x[c][d] for c in cases])
                for d in places
            ]
            for h in units
        ],
        "output": [[arithmetic.total([e[c] * activation(z[c][h]) for c in cases]) for h in units]],
        "bias": [[arithmetic.total(e)]],
    }


def adagrad(weight, square, derivative, rate):
    """NET-4: the new weight and its new sum of squares"""
    square = square + derivative**2
    return weight - rate * derivative / math.sqrt(square + 1e-3), square


def train(network, codes, targets, rate):
    """NET-4"""
    derivatives = gradient(network, codes, targets)
    for name in WEIGHTS:
        weights, squares = network[name], network["squares"][name]
        for row in range(len(weights)):
            for column in range(len(weights[row])):
                weight, square = adagrad(
                    weights[row][column], squares[row][column], derivatives[name][row][column], rate
                )
                weights[row][column] = arithmetic.stored(weight)
                squares[row][column] = arithmetic.stored(square)
