"""spec/games/ and the noise of spec/simulation.md.

A load game is ``{"players": n, "values": [...], "costs": [...], "latency": [...],
"slope": [...]}``. A table is nested lists, read as ``table[a_0]...[a_{n-1}][i]``.
"""

import itertools
import math

from tests.transcription import arithmetic, choice

CLASSIC = {
    "prisoners_dilemma": (3, 0, 5, 1),
    "stag_hunt": (4, 0, 3, 2),
    "chicken": (3, 1, 4, 0),
}


def joint_actions(counts):
    """GAME-1"""
    return [list(joint) for joint in itertools.product(*map(range, counts))]


def table_payoffs(table, joint):
    """GAME-2"""
    for action in joint:
        table = table[action]
    return table


def accesses(action, resource):
    """LOAD-1"""
    return action // 2**resource % 2


def earning(game, resource, load):
    """LOAD-2"""
    time = access_time(game, resource, load)
    return game["values"][resource] / (load * time) - game["costs"][resource]


def load_payoffs(game, joint):
    """LOAD-2"""
    loads = [sum(accesses(action, k) for action in joint) for k in resources(game)]
    return [
        arithmetic.total([earning(game, k, loads[k]) for k in resources(game) if accesses(own, k)])
        for own in joint
    ]


def resources(game):
    return range(len(game["values"]))


def access_time(game, resource, load):
    """LOAD-3"""
    return game["latency"][resource] + game["slope"][resource] * load


def default_load_game(players, count):
    """LOAD-3"""
    return {
        "players": players,
        "values": [100.0] * count,
        "costs": [100.0 / (4 * players**2)] * count,
        "latency": [0.0] * count,
        "slope": [1.0] * count,
    }


def greedy_is_strict(game):
    """LOAD-4"""
    return all(earning(game, k, game["players"]) > 0 for k in resources(game))


def symmetric_table(reward, sucker, temptation, punishment):
    """CLASSIC-1"""
    return [
        [[reward, reward], [sucker, temptation]],
        [[temptation, sucker], [punishment, punishment]],
    ]


def public_goods_payoffs(multiplier, joint):
    """CLASSIC-2"""
    pot = sum(1 - action for action in joint)
    return [action + multiplier / len(joint) * pot for action in joint]


def mean(numbers):
    return arithmetic.total(numbers) / len(numbers)


def load_greedy(game):
    """LINES-1"""
    return mean(load_payoffs(game, [2 ** len(game["values"]) - 1] * game["players"]))


def table_greedy_action(table, counts, seat):
    """LINES-1. None unless exactly one action is a best reply to everything."""

    def payoff(joint, l):
        return table_payoffs(table, [*joint[:seat], l, *joint[seat + 1 :]])[seat]

    own = range(counts[seat])
    dominant = [
        l
        for l in own
        if all(payoff(a, l) >= payoff(a, other) for a in joint_actions(counts) for other in own)
    ]
    return dominant[0] if len(dominant) == 1 else None


def table_greedy(table, counts):
    """LINES-1"""
    joint = [table_greedy_action(table, counts, seat) for seat in range(len(counts))]
    return None if None in joint else mean(table_payoffs(table, joint))


def load_random(game):
    """LINES-2"""
    n = game["players"]
    return arithmetic.total(
        [
            math.comb(n - 1, load - 1) / 2**n * earning(game, k, load)
            for k in resources(game)
            for load in range(1, n + 1)
        ]
    )


def resource_total(game, resource, load):
    return load * earning(game, resource, load) if load else 0.0


def fair_loads(game):
    """LINES-3"""
    base, extra = divmod(game["players"], len(game["values"]))
    if base == 0:
        return [1 for _ in resources(game)]

    def loss(k):
        return resource_total(game, k, base) - resource_total(game, k, base + 1)

    larger = sorted(resources(game), key=loss)[:extra]
    return [base + (k in larger) for k in resources(game)]


def load_fair(game):
    """LINES-3"""
    totals = [resource_total(game, k, load) for k, load in enumerate(fair_loads(game))]
    return arithmetic.total(totals) / game["players"]


def load_optimum(game):
    """LINES-4"""
    n = game["players"]
    tops = [max(resource_total(game, k, load) for load in range(n + 1)) for k in resources(game)]
    return arithmetic.total(tops) / n


def table_optimum(table, counts):
    """LINES-4"""
    return max(mean(table_payoffs(table, joint)) for joint in joint_actions(counts))


def table_random(table, counts):
    """LINES-5"""
    return mean([u for joint in joint_actions(counts) for u in table_payoffs(table, joint)])


def cooperation_score(payoff, greedy, fair):
    """LINES-6"""
    if greedy is None or fair is None or fair - greedy <= arithmetic.TIE * abs(greedy):
        return None
    return (payoff - greedy) / (fair - greedy)


def noisy_action(action, count, rate, draws):
    """SIM-4"""
    return choice.uniform_index(draws[1], count) if draws[0] < rate else action


def noisy_payoff(payoff, deviation, draws):
    """SIM-5"""
    radius = math.sqrt(-2 * math.log(1 - draws[2]))
    return payoff + deviation * radius * math.cos(2 * math.pi * draws[3])
