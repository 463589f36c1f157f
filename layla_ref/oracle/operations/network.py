"""Operations on codes and on the network."""

from typing import TYPE_CHECKING

import numpy as np

from layla_ref.arrays import Bits, Floats, Ints
from layla_ref.oracle.forms.common import (
    COUNTS,
    JOINT,
    SHARE,
    ActionCounts,
    bits,
    draw,
    fine_reals,
    fix_layout,
    integer,
    weight,
)
from layla_ref.oracle.forms.containers import Object, Word
from layla_ref.oracle.forms.form import replace_at, value_at
from layla_ref.oracle.operations.operation import PLACE, Operation, Perturbation, Values, field
from layla_ref.oracle.operations.perturbations import shift_gates
from layla_ref.oracle.operations.teams import LazyModule, blank_seats
from layla_ref.utility.encoding import Encoding

if TYPE_CHECKING:
    from layla_ref.utility import layout as layouts
    from layla_ref.utility import network as nets
else:
    layouts = LazyModule("layla_ref.utility.layout")
    nets = LazyModule("layla_ref.utility.network")


def _weights(inputs: str, outputs: str, name: str, low: float = -1) -> "Object[nets.Weights]":
    shapes = {"hidden": f"units {inputs}", "output": f"{outputs} units", "bias": f"{outputs} 1"}
    forms = {
        n: weight(axes, low=low * 1e12, random=fine_reals(low, 1)) for n, axes in shapes.items()
    }
    return Object(forms, lambda **each: nets.Weights(**each), f"{name}Weights")


def _network(inputs: str, outputs: str, name: str) -> "Object[nets.Network]":
    forms = {
        "weights": _weights(inputs, outputs, name),
        "squares": _weights(inputs, outputs, name, 0),
    }
    return Object(forms, lambda **both: nets.Network(**both), f"{name}Network")


def layout_of(action_counts: ActionCounts, seat: int, network: str) -> "layouts.Layout":
    """The layout of one agent's network."""
    chosen = layouts.JointLayout if network == "joint" else layouts.PerActionLayout
    return chosen(blank_seats(action_counts, [seat]), Encoding(action_counts))


def _lay_out(
    action_counts: ActionCounts, seat: int, network: str, joint: Ints
) -> tuple[Floats, Ints]:
    layout, code = layout_of(action_counts, seat, network), Encoding(action_counts).encode(joint)
    return layout.inputs(code[None, None])[0, 0], layout.output(code[None, None])[0, 0]


def _inputs(codes: Bits) -> Floats:
    return nets.network_inputs(codes, codes.shape[-1])


def _opponents(action_counts: ActionCounts, seat: int, joint: Ints) -> Bits:
    code = Encoding(action_counts)
    return code.encode(joint)[code.other_bits(np.array(seat), action_counts[seat])]


def _gradient(weights: "nets.Weights", codes: Bits, targets: Floats) -> "nets.Weights":
    return nets.gradient(weights, _inputs(codes), np.zeros(len(codes), np.int64), targets)


def _train(network: "nets.Network", codes: Bits, targets: Floats, rate: float) -> "nets.Network":
    return nets.train_network(network, _gradient(network.weights, codes, targets), rate)


def _gates_at(path: str) -> Perturbation:
    def perturb(inputs: Values, band: float) -> list[Values]:
        shifted = shift_gates(value_at(inputs, path), _inputs(inputs["codes"]), band)
        return [replace_at(inputs, path, hidden) for hidden in shifted]

    return perturb


NETWORK = _network("inputs", "outputs", "")
LAYOUT = Word(("per_action", "joint"), fix_layout)
_WEIGHTS, _NETWORK = _weights("bits+1", "1", "Joint"), _network("bits+1", "1", "Joint")
_CODES, _TARGETS = bits("cases bits"), weight("cases")

OPERATIONS = (
    Operation(
        name="encoding.encode",
        summary="The code of a joint action.",
        clauses=("ENC-1",),
        takes=field("action_counts", COUNTS).add("joint", JOINT),
        gives=field("code", bits("bits")),
        reference=lambda action_counts, joint: Encoding(action_counts).encode(joint),
        axes={"own": (1, 1024)},
    ),
    Operation(
        name="encoding.decode",
        summary="The joint action nearest to a code.",
        clauses=("ENC-2",),
        takes=field("action_counts", COUNTS).add("code", bits("bits")),
        gives=field("joint", integer("players")),
        reference=lambda action_counts, code: Encoding(action_counts).decode(code),
        axes={"own": (1, 1024)},
    ),
    Operation(
        name="encoding.opponents",
        summary="The code of a joint action without one seat's bits.",
        clauses=("ENC-3",),
        takes=PLACE.add("joint", JOINT),
        gives=field("code", bits("others")),
        reference=_opponents,
    ),
    Operation(
        name="network.new",
        summary="The first weights of the `joint` layout, from the network stream row by row.",
        clauses=("NET-1",),
        takes=field("draws", draw("units bits+1")),
        gives=field("network", _NETWORK),
        reference=lambda draws: nets.new_network(draws, 1, layout_of((1,), 0, "joint").spread),
    ),
    Operation(
        name="network.forward",
        summary="The output for each code, in the `joint` layout.",
        clauses=("NET-2",),
        takes=field("weights", _WEIGHTS).add("codes", _CODES),
        gives=field("outputs", weight("cases")),
        reference=lambda weights, codes: nets.forward(weights, _inputs(codes))[0],
    ),
    Operation(
        name="network.gradient",
        summary="The gradient of the loss on some cases, in the `joint` layout.",
        clauses=("NET-3",),
        takes=field("weights", _WEIGHTS).add("codes", _CODES).add("targets", _TARGETS),
        gives=field("gradient", _WEIGHTS),
        reference=_gradient,
        boundaries={"": _gates_at("weights.hidden")},
    ),
    Operation(
        name="network.train",
        summary="The network after one training step on some cases, in the `joint` layout.",
        clauses=("NET-4",),
        takes=field("network", _NETWORK)
        .add("codes", _CODES)
        .add("targets", _TARGETS)
        .add("learning_rate", SHARE),
        gives=field("network", _NETWORK),
        reference=_train,
        boundaries={"": _gates_at("network.weights.hidden")},
    ),
    Operation(
        name="layout.case",
        summary="The network's inputs for a joint action, and which output estimates it.",
        clauses=("LAYOUT-2", "LAYOUT-1"),
        takes=PLACE.add("network", LAYOUT).add("joint", JOINT),
        gives=field("inputs", weight("inputs")).add("output", integer),
        reference=_lay_out,
        blame={"": lambda network, **_: "LAYOUT-1" if network == "joint" else "LAYOUT-2"},
        since=2,
        axes={"own": (1, 1024), "others": (0, 4096)},
    ),
)
