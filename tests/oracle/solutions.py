"""The solution concepts by brute force from spec/games/, for the transcription's port."""

from itertools import combinations

from tests.transcription import encoding, games


def counts_of(table):
    return [len(table), *counts_of(table[0])] if isinstance(table[0], list) else []


def mapped(function, counts, start=()):
    """Nested lists with the function's value for each joint action."""
    if len(start) == len(counts):
        return function(list(start))
    return [mapped(function, counts, (*start, action)) for action in range(counts[len(start)])]


def is_best(table, joint, seat, strictly):
    """NASH-1"""
    own = games.table_payoffs(table, joint)[seat]
    others = [
        games.table_payoffs(table, encoding.replaced(joint, seat, l))[seat]
        for l in range(counts_of(table)[seat])
        if l != joint[seat]
    ]
    return all(own > other if strictly else own >= other for other in others)


def is_pure(table, joint):
    """NASH-2"""
    return all(is_best(table, joint, seat, False) for seat in range(len(joint)))


def is_strict(table, joint):
    """NASH-3"""
    return all(is_best(table, joint, seat, True) for seat in range(len(joint)))


def dominant(table, seat, strictly):
    """NASH-4"""
    counts = counts_of(table)
    always = [
        l
        for l in range(counts[seat])
        if all(
            is_best(table, a, seat, strictly) for a in games.joint_actions(counts) if a[seat] == l
        )
    ]
    return always[0] if len(always) == 1 else None


def reaches(offer, goal):
    """PARETO-1"""
    return all(o >= g for o, g in zip(offer, goal, strict=True))


def exceeds(offer, goal):
    """PARETO-1"""
    return all(o > g for o, g in zip(offer, goal, strict=True))


def is_optimal(table, joint):
    """PARETO-2"""
    own = games.table_payoffs(table, joint)
    vectors = [games.table_payoffs(table, b) for b in games.joint_actions(counts_of(table))]
    return not any(reaches(other, own) and other != own for other in vectors)


def improves(table, joint):
    """PARETO-3"""
    return is_optimal(table, joint) and any(
        exceeds(games.table_payoffs(table, joint), games.table_payoffs(table, e))
        for e in games.joint_actions(counts_of(table))
        if is_pure(table, e)
    )


def guarantees(table):
    """CORE-1: for each coalition and plan, what each member is sure of"""
    joints = games.joint_actions(counts_of(table))
    seats = range(len(joints[0]))
    for members in (each for size in seats for each in combinations(seats, size + 1)):
        for plan in {tuple(a[i] for i in members) for a in joints}:
            outcomes = [a for a in joints if tuple(a[i] for i in members) == plan]
            yield {i: min(games.table_payoffs(table, a)[i] for a in outcomes) for i in members}


def in_core(payoffs, sure):
    """CORE-2"""
    return not any(all(plan[i] > payoffs[i] for i in plan) for plan in sure)


def settled_loads(game, k, strictly):
    """LOADSOL-2"""
    n = game["players"]

    def pays(amount):
        return amount > 0 if strictly else amount >= 0

    return [
        (load == 0 or pays(games.earning(game, k, load)))
        and (load == n or pays(-games.earning(game, k, load + 1)))
        for load in range(n + 1)
    ]


def load_dominant(game, strictly):
    """LOADSOL-3"""
    action = 0
    for k in games.resources(game):
        earnings = [games.earning(game, k, load + 1) for load in range(game["players"])]
        use = min(earnings) > 0 if strictly else min(earnings) >= 0
        leave = max(earnings) < 0 if strictly else max(earnings) <= 0
        if use == leave:
            return None
        action += use * 2**k
    return action


def best_loads(game, k):
    """LOADSOL-4"""
    totals = [games.resource_total(game, k, load) for load in range(game["players"] + 1)]
    return [total == max(totals) for total in totals]
