"""spec/utility/layout.md. ``layout`` is the setting ``network``."""

from tests.transcription import arithmetic, encoding, network


def shape(layout, counts, seat):
    """LAYOUT-1 and LAYOUT-2: I, O and the spread"""
    if layout == "joint":
        return encoding.length(counts) + 1, 1, 1 / 2
    others = encoding.without(counts, seat)
    return encoding.length(others) + len(pooled_places(others)) + 1, counts[seat], 1 / 8


def pooled_places(others):
    """LAYOUT-2: for each place q, the positions in the opponents' code that have it"""
    places = [q for count in others for q in range(encoding.width(count))]
    return [[d for d in range(len(places)) if places[d] == q] for q in sorted(set(places))]


def pooled_inputs(code, others):
    """LAYOUT-2"""
    x = network.inputs(code)[:-1]
    pooled = [
        2 * arithmetic.total([x[d] for d in positions]) for positions in pooled_places(others)
    ]
    return [*x, *pooled, 1.0]


def case(layout, counts, seat, code):
    """LAYOUT-1 and LAYOUT-2: the inputs for the code of a joint action, and its output"""
    if layout == "joint":
        return network.inputs(code), 0
    start = encoding.length(counts[:seat])
    end = start + encoding.width(counts[seat])
    own = encoding.bits_action(code[start:end], counts[seat])
    return pooled_inputs(code[:start] + code[end:], encoding.without(counts, seat)), own
