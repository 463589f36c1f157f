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


def weighted_carry(beliefs, pair, before, delta):
    """PROFILED-1"""
    (l, k), own = pair, frequencies(beliefs["own_counts"])
    d3 = add_with_rise(beliefs["s3"], peers_view(pair), peers_view(before), delta)
    d2 = add_with_rise(beliefs["s2"], pair, before, d3 * own[l])
    answer = arithmetic.total(
        [own[x] * pom.above(beliefs["s3"], (k, x), peers_view(before)) for x in range(len(own))]
    )
    pom.add(beliefs["s1"], peers_view(pair), peers_view(before), d2 * answer)


def full_carry(beliefs, pair, before, delta):
    """PROFILED-2"""
    pom.add(beliefs["s3"], peers_view(pair), peers_view(before), delta)
    pom.add(beliefs["s2"], pair, before, delta)
    pom.add(beliefs["s1"], peers_view(pair), peers_view(before), delta)
