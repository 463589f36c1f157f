"""spec/social/: beliefs, profiles and the updates of the POMs.

``pair`` is the (l, k) just played and ``before`` the (l0, k0) before it.
"""

from tests.transcription import arithmetic, gains, pom


def rank_count(actions, peer_actions, ranks):
    """BEL-2"""
    return max(actions * peer_actions, 2) if ranks is None else ranks


def new_beliefs(actions, peer_actions, ranks=None):
    """BEL-1"""
    r = rank_count(actions, peer_actions, ranks)
    return {
        "s0": gains.new_gain_model(actions, peer_actions),
        "s1": pom.empty(peer_actions, actions, r),
        "s2": pom.empty(actions, peer_actions, r),
        "s3": pom.empty(peer_actions, actions, r),
        "own_counts": [0] * actions,
        "peer_counts": [0] * peer_actions,
        "foresight": 0.0,
    }


def peers_view(pair):
    """BEL-1: the entry of a pair (l, k) in s1 and s3"""
    return pair[1], pair[0]


def count_action(counts, action):
    """PROF-1"""
    counts[action] += 1


def frequencies(counts):
    """PROF-1"""
    if sum(counts) == 0:
        return pom.uniform(len(counts))
    return [count / sum(counts) for count in counts]


def spread(counts):
    """PROF-2"""
    return arithmetic.total([(share - 1 / len(counts)) ** 2 for share in frequencies(counts)])


def profile_margin(counts, threshold, evidence):
    """PROF-3"""
    return spread(counts) - (1 - 1 / len(counts)) * max(threshold, evidence / max(sum(counts), 1))


def profiled(counts, threshold, evidence):
    """PROF-3"""
    return profile_margin(counts, threshold, evidence) > arithmetic.TIE


def track_foresight(beliefs, foreseen, window):
    """PROF-4"""
    change = (foreseen - beliefs["foresight"]) / window
    beliefs["foresight"] = arithmetic.stored(beliefs["foresight"] + change)


def foresight_margin(foresight, actions, threshold):
    """PROF-4"""
    return foresight - 1 / actions - threshold * (1 - 1 / actions)


def update_peer_unprofiled(beliefs, pair, before, delta):
    """UNPROF-1"""
    for k, share in enumerate(frequencies(beliefs["peer_counts"])):
        pom.add(beliefs["s2"], (pair[0], k), (before[0], k), share * delta)


def update_agent_unprofiled(beliefs, pair, before, delta):
    """UNPROF-2"""
    for name in ("s1", "s3"):
        for l, share in enumerate(frequencies(beliefs["own_counts"])):
            pom.add(beliefs[name], (pair[1], l), (before[1], l), share * delta)


def add_with_rise(model, x, y, delta):
    """PROFILED-1"""
    old = pom.above(model, x, y)
    pom.add(model, x, y, delta)
    return max(pom.above(model, x, y) - old, 0.0)


def moves_alone(pair, before):
    """EVID-1: the relations of the peer and of the agent, each as (higher, lower)"""
    return (peers_view(pair), peers_view(before)), (pair, before)


def relation(new, old, change, tolerance):
    """EVID-2"""
    if change > tolerance + arithmetic.TIE:
        return new, old
    return (old, new) if change < -tolerance - arithmetic.TIE else (old, old)


def own_gains(s0, pair, before, own_weight, tolerance):
    """EVID-2"""
    (l, k), (l0, k0) = pair, before
    own = s0[l][k] - s0[l0][k0]
    for_peer = s0[k][l] - s0[k0][l0] + own_weight * own if len(s0) == len(s0[0]) else own
    return relation((k, l), (k0, l0), for_peer, tolerance), relation(pair, before, own, tolerance)


def weighted_carry(beliefs, evidence, pair, before, delta):
    """PROFILED-1"""
    (of_peer, of_agent), (l, k), own = evidence, pair, frequencies(beliefs["own_counts"])
    d3 = add_with_rise(beliefs["s3"], *of_peer, delta)
    d2 = add_with_rise(beliefs["s2"], *of_agent, d3 * own[l])
    answer = arithmetic.total(
        [own[x] * pom.above(beliefs["s3"], (k, x), peers_view(before)) for x in range(len(own))]
    )
    pom.add(beliefs["s1"], *of_peer, d2 * answer)


def full_carry(beliefs, evidence, delta):
    """PROFILED-2"""
    of_peer, of_agent = evidence
    pom.add(beliefs["s3"], *of_peer, delta)
    pom.add(beliefs["s2"], *of_agent, delta)
    pom.add(beliefs["s1"], *of_peer, delta)
