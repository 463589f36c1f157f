"""spec/social/gains.md. A table holds the agent's payoffs in one context, read as ``[l][k]``."""

from tests.transcription import arithmetic, encoding, games


def extremes(table):
    """GAIN-1, for one context"""
    return {
        "mingain": [[arithmetic.stored(payoff - min(row)) for payoff in row] for row in table],
        "maxgain": [[arithmetic.stored(payoff - min(row)) for payoff in row] for row in table],
        "lowest": [arithmetic.stored(min(row)) for row in table],
        "highest": [arithmetic.stored(max(row)) for row in table],
    }


def merge(one, other):
    """GAIN-1"""
    own = range(len(one["lowest"]))
    return {
        "mingain": [list(map(min, one["mingain"][l], other["mingain"][l])) for l in own],
        "maxgain": [list(map(max, one["maxgain"][l], other["maxgain"][l])) for l in own],
        "lowest": [min(one["lowest"][l], other["lowest"][l]) for l in own],
        "highest": [max(one["highest"][l], other["highest"][l]) for l in own],
    }


def size(seen, l, scale):
    """GAIN-3: S"""
    if scale == "zero":
        return max(abs(seen["highest"][l]), abs(seen["lowest"][l]))
    return max(seen["highest"]) - min(seen["lowest"])


def riskless(lowest, highest, size):
    """GAIN-3"""
    return highest - lowest <= arithmetic.TIE * size


def gain(mingain, maxgain, lowest, highest, optimism):
    """GAIN-2"""
    return min((optimism * maxgain + (1 - optimism) * mingain) / (highest - lowest), 1.0)


def gains(seen, optimism, scale="zero"):
    """GAIN-2 and GAIN-3, for each pair"""

    def row(l):
        ends, pairs = (seen["lowest"][l], seen["highest"][l]), range(len(seen["mingain"][l]))
        if riskless(*ends, size(seen, l, scale)):
            return [0.0 for _ in pairs]
        return [gain(seen["mingain"][l][k], seen["maxgain"][l][k], *ends, optimism) for k in pairs]

    return [row(l) for l in range(len(seen["lowest"]))]


def exact_gains(table, counts, seat, peer, optimism):
    """GAIN-2, for a game's payoff table"""

    def payoff(context, l, k):
        joint = encoding.replaced(encoding.replaced(context, seat, l), peer, k)
        return games.table_payoffs(table, joint)[seat]

    free = [1 if player in (seat, peer) else count for player, count in enumerate(counts)]
    merged = None
    for context in games.joint_actions(free):
        seen = extremes(
            [[payoff(context, l, k) for k in range(counts[peer])] for l in range(counts[seat])]
        )
        merged = seen if merged is None else merge(merged, seen)
    return gains(merged, optimism)


def new_gain_model(actions, peer_actions):
    """GAIN-4"""
    nothing = [[0.0] * peer_actions for _ in range(actions)]
    return {"contexts": 0, "older": extremes(nothing), "newer": extremes(nothing)}


def starts_a_window(contexts):
    """GAIN-4: 2, 4, 8, ..."""
    return 2 ** encoding.width(contexts) == contexts


def update(model, table):
    """GAIN-4"""
    model["contexts"] += 1
    if model["contexts"] == 1:
        model["older"], model["newer"] = extremes(table), extremes(table)
    elif starts_a_window(model["contexts"]):
        model["older"], model["newer"] = model["newer"], extremes(table)
    else:
        model["newer"] = merge(model["newer"], extremes(table))


def current_gains(model, optimism, scale="zero"):
    """GAIN-4: s0"""
    return gains(merge(model["older"], model["newer"]), optimism, scale)


def mean_entry(s0):
    """GAIN-5"""
    return arithmetic.total([gain for row in s0 for gain in row]) / (len(s0) * len(s0[0]))
