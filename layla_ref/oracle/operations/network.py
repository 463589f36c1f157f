"""Operations on codes and on the network."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from layla_ref.arrays import Bits, Floats, Ints
from layla_ref.oracle.boundaries import gated
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.records import Record
from layla_ref.oracle.vocabulary import (
    COUNTS,
    JOINT,
    PLACE,
    SHARE,
    Counts,
    bits,
    draw,
    integer,
    weight,
)
from layla_ref.utility.encoding import Encoding

if TYPE_CHECKING:
    from layla_ref.utility.network import Network, Weights


def later(module: str, name: str) -> Callable[..., object]:
    """Something that needs torch, which takes a second to load and is not always needed."""
    return lambda **values: getattr(import_module(f"layla_ref.utility.{module}"), name)(**values)


def _weights(low: float) -> Record:
    shapes = {"hidden": "units bits+1", "output": "1 units", "bias": "1 1"}
    fields = {
        # Off the coarse grid, where a unit's input is 0 too often.
        name: weight(axes, low=low * 1e12, sampler=lambda d, n, _: low + (1 - low) * d.uniform(n))
        for name, axes in shapes.items()
    }
    return Record(fields, later("network", "Weights"), "Weights")


def _opponents(action_counts: Counts, seat: int, joint: Ints) -> Bits:
    code = Encoding(action_counts)
    return code.encode(joint)[code.other_bits(np.array(seat), action_counts[seat])]


def _forward(weights: "Weights", codes: Bits) -> Floats:
    from layla_ref.utility.network import forward, network_inputs

    return forward(weights, network_inputs(codes, codes.shape[-1]))


def _gradient(weights: "Weights", codes: Bits, targets: Floats) -> "Weights":
    from layla_ref.utility.network import gradient, network_inputs

    return gradient(weights, network_inputs(codes, codes.shape[-1]), targets)


def _train(network: "Network", codes: Bits, targets: Floats, learning_rate: float) -> "Network":
    from layla_ref.utility.network import train_network

    return train_network(network, _gradient(network.weights, codes, targets), learning_rate)


_WEIGHTS = _weights(-1)
NETWORK = Record(
    {"weights": _WEIGHTS, "squares": _weights(0)}, later("network", "Network"), "Network"
)
_CASES = {"codes": bits("cases bits"), "targets": weight("cases")}

OPERATIONS = (
    Operation(
        name="encoding.encode",
        summary="The code of a joint action.",
        clauses=("ENC-1",),
        takes={"action_counts": COUNTS, "joint": JOINT},
        gives={"code": bits("bits")},
        reference=lambda action_counts, joint: Encoding(action_counts).encode(joint),
    ),
    Operation(
        name="encoding.decode",
        summary="The joint action nearest to a code.",
        clauses=("ENC-2",),
        takes={"action_counts": COUNTS, "code": bits("bits")},
        gives={"joint": integer("players")},
        reference=lambda action_counts, code: Encoding(action_counts).decode(code),
    ),
    Operation(
        name="encoding.opponents",
        summary="The code of a joint action without one seat's bits.",
        clauses=("ENC-3",),
        takes={**PLACE, "joint": JOINT},
        gives={"code": bits("others")},
        reference=_opponents,
    ),
    Operation(
        name="network.new",
        summary="The first weights, from the draws of the network stream row by row.",
        clauses=("NET-1",),
        takes={"draws": draw("units bits+1")},
        gives={"network": NETWORK},
        reference=later("network", "new_network"),
    ),
    Operation(
        name="network.forward",
        summary="The network's output for each code.",
        clauses=("NET-2",),
        takes={"weights": _WEIGHTS, "codes": _CASES["codes"]},
        gives={"outputs": weight("cases")},
        reference=_forward,
    ),
    Operation(
        name="network.gradient",
        summary="The gradient of the loss on some cases.",
        clauses=("NET-3",),
        takes={"weights": _WEIGHTS, **_CASES},
        gives={"gradient": _WEIGHTS},
        reference=_gradient,
        boundaries={"weights.hidden": gated},
    ),
    Operation(
        name="network.train",
        summary="The network after one training step on some cases.",
        clauses=("NET-4",),
        takes={"network": NETWORK, **_CASES, "learning_rate": SHARE},
        gives={"network": NETWORK},
        reference=_train,
        boundaries={"network.weights.hidden": gated},
    ),
)
