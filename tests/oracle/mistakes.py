"""Deliberately wrong ports: the transcription with one slip each, and the clause that it breaks."""

# One mistake a line reads best.
# ruff: noqa: E501

from typing import NamedTuple

from tests.oracle import ports


class Mistake(NamedTuple):
    clause: str
    name: str
    module: str
    old: str
    new: str

    def port(self):
        return ports.port(self.name, [(self.module, self.old, self.new)])


# module: [(clause, the mistake, right text, wrong text)]
# fmt: off
_SLIPS = {
    "choice": [
        ("CHOICE-1", "rounding for flooring", "math.floor(draw * count)", "round(draw * (count - 1))"),
        ("CHOICE-2", ">= for >", "running[x] > draw", "running[x] >= draw"),
        ("CHOICE-2", "weights taken to sum to 1", "draw * running[-1]", "draw"),
        ("CHOICE-3", "ties by exact equality", "top - arithmetic.TIE", "top"),
        ("CHOICE-3", "a wider tie tolerance", "top - arithmetic.TIE", "top - 1e-6"),
        ("CHOICE-3", "the top taken over non-candidates too", "for y in candidates)", "for y in range(len(scores)))"),
        ("CHOICE-4", "ties going to the first", "candidates[uniform_index(draw, len(candidates))]", "candidates[0]"),
        ("CHOICE-5", "the margin over the worst loser", "- max(scores[x] for x in losers)", "- min(scores[x] for x in losers)"),
    ],
    "adapter": [
        ("DRAW-1", "seat and purpose swapped", "(seed, seat, purpose, start", "(seed, purpose, seat, start"),
        ("DRAW-2", "the draws of the round after", "played * count", "(played + 1) * count"),
        ("LOAD-3", "a default cost that ignores the value", "value * costs", "100 * costs"),
    ],
    "games": [
        ("GAME-2", "payoffs in reverse order of seats", "table[action]\n    return table", "table[action]\n    return table[::-1]"),
        ("LOAD-1", "bits off by one", "action // 2**resource % 2", "action // 2**(resource + 1) % 2"),
        ("LOAD-2", "a value that is not shared", "/ (load * time)", "/ time"),
        ("LOAD-4", ">= for >", 'game["players"]) > 0', 'game["players"]) >= 0'),
        ("LINES-1", "the first of several greedy actions", "if len(dominant) == 1", "if dominant"),
        ("LINES-2", "the agent left out of the load", "math.comb(n - 1, load - 1)", "math.comb(n - 1, load)"),
        ("LINES-3", "the larger loads on the first resources", "sorted(resources(game), key=loss)", "resources(game)"),
        ("LINES-4", "min for max", "return max(mean(", "return min(mean("),
        ("LINES-5", "random play as one player's mean", "for u in table_payoffs(table, joint)]", "for u in table_payoffs(table, joint)[:1]]"),
        ("LINES-6", "a score that starts from 0", "(payoff - greedy) / (fair - greedy)", "payoff / (fair - greedy)"),
    ],
    "solutions": [
        ("NASH-1", "> for >=", "else own >= other", "else own > other"),
        ("NASH-2", "any for all", "all(is_best(table, joint, seat, False)", "any(is_best(table, joint, seat, False)"),
        ("NASH-3", "weak equilibria counted as strict", "seat, True) for", "seat, False) for"),
        ("NASH-4", "the first of two dominant actions", "if len(always) == 1", "if always"),
        ("PARETO-1", ">= for >", "all(o > g", "all(o >= g"),
        ("PARETO-2", "weak Pareto optimality", "reaches(other, own) and other != own", "exceeds(other, own)"),
        ("PARETO-3", "an improvement for only some", "exceeds(games.table_payoffs(table, joint)", "reaches(games.table_payoffs(table, joint)"),
        ("CORE-2", "the grand coalition left out", "size + 1))", "max(size, 1)))"),
        ("LOADSOL-2", "the newcomer left out of the load", "-games.earning(game, k, load + 1)", "-games.earning(game, k, max(load, 1))"),
        ("LOADSOL-3", "max for min", "else min(earnings) >= 0", "else max(earnings) >= 0"),
        ("LOADSOL-4", "the worst total", "== max(totals)", "== min(totals)"),
    ],
    "encoding": [
        ("ENC-1", "the most significant bit first", "for place in range(width(count))]", "for place in reversed(range(width(count)))]"),
        ("ENC-2", "a number that is no action wrapped round", "min(sum(bit * 2**place for place, bit in enumerate(bits)), count - 1)", "sum(bit * 2**place for place, bit in enumerate(bits)) % count"),
        ("ENC-3", "seat 0 left out for every agent", "without(joint, seat), without(counts, seat)", "joint[1:], counts[1:]"),
    ],
    "layout": [
        ("LAYOUT-1", "no input for the biases", "return network.inputs(code), 0", "return [*network.inputs(code)[:-1], 0.0], 0"),
        ("LAYOUT-2", "pooled inputs that are not doubled", "2 * arithmetic.total", "arithmetic.total"),
        ("LAYOUT-2", "the first player's action as the output", "bits_action(code[start:end]", "bits_action(code[: end - start]"),
        ("NET-1", "one spread for both layouts", "counts[seat], 1 / 8", "counts[seat], 1 / 2"),
    ],
    "network": [
        ("NET-1", "draws taken column by column", "draws[h * size + d]", "draws[d * units + h]"),
        ("NET-2", "inputs that are not scaled", " / math.sqrt(len(code))", ""),
        ("NET-2", "no rectifier", "return max(z, 0.0)", "return z"),
        ("NET-3", ">= for > at the rectifier", "if z > 0", "if z >= 0"),
        ("NET-3", "a summed loss for the mean", "targets[c]) / len(x)", "targets[c])"),
        ("NET-4", "the damping outside the root", "math.sqrt(square + 1e-3)", "(math.sqrt(square) + 1e-3)"),
    ],
    "utility": [
        ("SAMPLE-1", "a plain ring buffer", "half = memory // 2", "half = 0"),
        ("SAMPLE-2", "32-bit overflow", "(t * size + c) * 40503 % 65536", "min((t * size + c) * 40503, 2**31 - 1) % 65536"),
        ("SAMPLE-2", "empty slots replayed", "min(t, memory)", "memory"),
        ("SAMPLE-3", "the printed u / max u", "0.0 if high == low else (payoff - low) / (high - low)", "payoff / high if high else 0.0"),
        ("SAMPLE-4", "no longest gap between steps", ", 8)", ", 10**9)"),
        ("SAMPLE-5", "a scale that always starts at 0", 'if samples["rounds"] == 0:', "if False:"),
        ("EXPL-1", "an average that never forgets", 'min(progress["samples"], window)', 'progress["samples"]'),
        ("EXPL-2", "the error as a share of the highest payoff", "error / (highest - lowest)", "error / highest"),
        ("EXPL-3", "> for >=", 't >= settings["min_exploration"]', 't > settings["min_exploration"]'),
        ("EXPL-4", "exploration that never takes the last action", "uniform_index(draw, actions)", "uniform_index(draw, max(actions - 1, 1))"),
        ("UE-1", "a prediction made after learning", "return predicted", "return estimate(engine, counts, joint)"),
        ("UE-2", "estimates clipped to the payoffs seen", "return payoff_of(output, engine", "return payoff_of(min(max(output, 0), 1), engine"),
        ("UM-1", "a table that ignores the own action", "[column[l] for", "[column[0] for"),
    ],
    "strategy": [
        ("RULE-1", "slots that start out used", '"used": [False] * size', '"used": [True] * size'),
        ("RULE-2", "wildcards counted as differences", "genes[b] != WILDCARD and ", ""),
        ("RULE-3", "no wrong trial added", "[slot] + 2))", "[slot] + 1))"),
        ("RULE-4", "hits only for a flawless forecast", "sum(said[b] == outcome[b] for b in range(len(outcome)))", "len(said) * (said == outcome)"),
        ("NEAR-1", "max for min", "least = min(", "least = max("),
        ("NEAR-2", "ties going to the last slot", "fittest[0]", "fittest[-1]"),
        ("EVO-1", "a cut that may lie at an end", "1 + choice.uniform_index(draw, len(mother) - 1)", "choice.uniform_index(draw, len(mother))"),
        ("EVO-2", "a wildcard that becomes 0", "gene = situation[place]", "gene = 0"),
        ("EVO-3", "one draw for both parents", 'draws["father"]', 'draws["mother"]'),
        ("EVO-3", "<= for <", 'draws["mutate"] < rate', 'draws["mutate"] <= rate'),
        ("EVO-4", "ties going to the last slot", "candidates)[0]", "candidates)[-1]"),
        ("EVO-5", "an offspring that may replace the new rule", "encoding.without(slots(population), taken)), child", "[taken]), child"),
        ("EVO-5", "breeding after a right forecast", "if said == outcome:", "if not outcome:"),
        ("SE-1", "the population of the new own action", "populations[before[seat]]", "populations[joint[seat]]"),
        ("SE-2", "one population for all own actions", "forecast(populations[joint[seat]]", "forecast(populations[0]"),
        ("VAL-1", "positive payoffs shifted too", "min(0.0, *replies)", "min(replies)"),
        ("VAL-4", "a range of the replies alone", "min(lowest, *replies), max(highest, *replies)", "min(replies), max(replies)"),
        ("VAL-4", "a range of the payoffs received alone", "min(lowest, *replies), max(highest, *replies)", "lowest, highest"),
        ("VAL-2", "ties going to the first", "choice.pick(draw, choice.best(values, range(len(values))))", "values.index(max(values))"),
        ("VAL-3", "the best reply for the proportional one", "choice.weighted_index(draw, values)", "best_reply(values, draw)"),
    ],
    "gains": [
        ("GAIN-1", "min for max", 'list(map(max, one["maxgain"]', 'list(map(min, one["maxgain"]'),
        ("GAIN-2", "optimism and pessimism swapped", "optimism * maxgain + (1 - optimism) * mingain", "optimism * mingain + (1 - optimism) * maxgain"),
        ("GAIN-2", "no division by the risk", " / (highest - lowest), 1.0)", ", 1.0)"),
        ("GAIN-3", "rounding noise taken for risk", "<= arithmetic.TIE * size", "<= 0"),
        ("GAIN-4", "extremes that are never forgotten", 'elif starts_a_window(model["contexts"])', "elif False"),
        ("GAIN-4", "gains from the newer window alone", 'merge(model["older"], model["newer"])', 'model["newer"]'),
        ("GAIN-4", "the size of the zero scale under both", 'if scale == "zero":', "if True:"),
        ("GAIN-5", "the sum of the entries for their mean", " / (len(s0) * len(s0[0]))", ""),
    ],
    "pom": [
        ("POM-1", "an empty POM of zeros", "[[uniform(ranks) for", "[[[0.0] * ranks for"),
        ("POM-2", "equal values counted twice", "{value for row in matrix for value in row}", "[value for row in matrix for value in row]"),
        ("POM-3", "reversed ranks", "p_x[a] * worse_than(p_y, a) for a in range", "p_x[a] * better_than(p_y, a) for a in range"),
        ("POM-3", "0 for an entry against itself", "return precedence(model", "return (tuple(x) != tuple(y)) * precedence(model"),
        ("POM-4", "a transposed POM", "    p_x, p_y = model[x[0]]", "    x, y = x[::-1], y[::-1]\n    p_x, p_y = model[x[0]]"),
        ("POM-4", "a dropped normalisation", "better_than(p_x, b) / chance", "better_than(p_x, b)"),
        ("POM-4", "a weight that is not capped", "min(delta, max(1 - chance, 0.0))", "delta"),
        ("POM-4", "evidence for x > x", "tuple(x) == tuple(y) or ", ""),
        ("POM-4", "an impossible order left alone", "    q_x, q_y = given_order", "    if precedence(p_x, p_y) <= 1e-12:\n        return\n    q_x, q_y = given_order"),
        ("POM-5", "negligible probabilities kept", "0.0 if probability < 1e-30 else probability", "probability"),
    ],
    "beliefs": [
        ("BEL-1", "a transposed s3", '"s3": pom.empty(peer_actions, actions', '"s3": pom.empty(actions, peer_actions'),
        ("BEL-2", "a rank for each action", "actions * peer_actions, 2", "actions + peer_actions, 2"),
        ("PROF-1", "frequencies of 0 before any play", "return pom.uniform(len(counts))", "return [0.0] * len(counts)"),
        ("PROF-2", "absolute for squared distance", "(share - 1 / len(counts)) ** 2", "abs(share - 1 / len(counts))"),
        ("PROF-3", "min for max", "max(threshold, evidence", "min(threshold, evidence"),
        ("PROF-3", ">= for >", "evidence) > arithmetic.TIE", "evidence) >= 0"),
        ("PROF-4", "foresight that never forgets", '(foreseen - beliefs["foresight"]) / window', "foreseen / window"),
        ("PROF-4", "a bar that ignores chance", "foresight - 1 / actions - threshold * (1 - 1 / actions)", "foresight - threshold"),
        ("EVID-2", "no mirror", "s0[k][l] - s0[k0][l0] + own_weight * own if", "own if"),
        ("EVID-2", "no evidence from a fall", "return (old, new) if change <", "return (old, old) if change <"),
        ("EVID-2", "a tolerance for rises only", "change < -tolerance - arithmetic.TIE", "change < -arithmetic.TIE"),
        ("UNPROF-1", "evidence not weighted by frequency", "(before[0], k), share * delta", "(before[0], k), delta"),
        ("UNPROF-2", "s3 left out", 'in ("s1", "s3")', 'in ("s1",)'),
        ("PROFILED-1", "the rise of s3 carried straight to s1", "d2 * answer", "d3 * answer"),
        ("PROFILED-2", "the order reversed in s2", '"s2"], *of_agent, delta)', '"s2"], *of_agent[::-1], delta)'),
    ],
    "decision": [
        ("PRED-1", "the printed s1 in place of s3", "answer(c3, own", "answer(c1, own"),
        ("PRED-1", "a dropped normalisation", "prediction = normalised(", "prediction = list("),
        ("PRED-2", "the prior ignored", "c1[k][l] * rho[k]", "c1[k][l]"),
        ("DEC-1", ">= for > in the indicator", "gain - now > arithmetic.TIE", "gain >= now"),
        ("DEC-1", "gains that are not made relative", "wanted / typical if", "wanted if"),
        ("DEC-2", "one prediction for all own actions", "prediction[l][k] * term", "prediction[0][k] * term"),
        ("DEC-3", "the compromise factor left out", "compromise * gain[l]", "gain[l]"),
        ("DEC-3", "> for >=", "slacks[l] >= -arithmetic.TIE", "slacks[l] > 0"),
        ("DEC-4", "an empty set left empty", "feasible or choice.best(values, range(len(values)))", "feasible"),
        ("DEC-5", ">= for >", "slacks[l] > arithmetic.TIE", "slacks[l] >= 0"),
        ("DEC-6", "the best entry for the sum", "arithmetic.total([c1[k][l] for", "max([c1[k][l] for"),
        ("DEC-7", "ties not broken by value", "choice.best(values, choice.best(score, feasible))", "choice.best(score, feasible)"),
    ],
    "social": [
        ("NBR-1", "the lower side first", "in (1, -1)", "in (-1, 1)"),
        ("NBR-2", "the highest draws", "(draws[peer], peer)", "(-draws[peer], peer)"),
        ("NBR-3", "seat 0's list for everyone", "rule[seat]", "rule[0]"),
        ("NBR-4", "a complete neighbourhood cut to size", "peers = [peer for peer in range(players) if peer != seat]\n    else", "peers = ring(seat, players, count)\n    else"),
        ("S2-1", "the own action not counted", '    beliefs.count_action(link["own_counts"], pair[0])\n', ""),
        ("S2-2", "an update while both explore", "elif explored:", "else:"),
        ("S2-2", "a neighbour consulted during exploration", "consulted = profiled and explored", "consulted = profiled"),
        ("S2-3", "C3 read from s1", 'pom.comparisons(link["s3"]', 'pom.comparisons(link["s1"]'),
        ("S2-3", "comparisons with the stale previous round", "appraise(link, pair, values, typical, settings) if", "appraise(link, before, values, typical, settings) if"),
        ("GAIN-5", "the first neighbour's mean for all", "for link in links]\n    return arithmetic.total(means) / max(len(links), 1)", "for link in links]\n    return arithmetic.total(means[:1])"),
        ("SN-2", "intersection for union", "if any(l in", "if appraisals and all(l in"),
    ],
    "agent": [
        ("AGENT-1", "two draws swapped", '"explore", "randomise", "choose"', '"choose", "randomise", "explore"'),
        ("AGENT-2", "a stale previous round", '    control["previous"] = list(joint)', '    control["previous"] = list(joint) if first else control["previous"]'),
        ("AGENT-2", "exploration that can start again", 'control["explored"] or fulfilled', "fulfilled"),
        ("AGENT-2", "the own seat counted as an opponent", " if j != seat]", "]"),
        ("AGENT-3", "the paper's layers started late", 'settings["dialect"] == "paper" or control["explored"]', 'control["explored"]'),
        ("AGENT-3", "the slides' social layer started early", 'or control["foresees"]\n', 'or control["explored"]\n'),
        ("AGENT-4", "no randomisation", ' or draws["randomise"] < settings["randomisation"]', ""),
        ("AGENT-5", "a sample counted before the first round", "if observation is None:", 'if observation is None:\n        control["utility"]["samples"] += 1'),
        ("AGENT-6", "extremes that start at infinity", '"lowest": 0.0', '"lowest": 1e30'),
        ("UE-2", "replies to the last round, not the predicted one", 'counts, control["expected"], seat,', "counts, joint, seat,"),
        ("UM-1", "the table of the round before", "counts, joint, seat, peer,", "counts, before, seat, peer,"),
        ("SE-1", "a transition learned backwards", "seat, before, joint, draws", "seat, joint, before, draws"),
        ("PROF-4", "foresight judged by the agent's own seat", "foreseen[peer]", "foreseen[seat]"),
        ("SN-1", "one neighbour missing from the trace", '"links": links', '"links": links[:1]'),
    ],
}

# Faults of optimised code, which no small case shows. The first of each is the operation to ask.
_FAST_SLIPS = [
    ("network.forward", "NET-2", "the remainder after lanes of 8 dropped", "arithmetic", "sum(terms, 0.0)", "sum(terms[: len(terms) // 8 * 8 or 8], 0.0)"),
    ("rules.distance", "RULE-2", "a code held in one word of 64 bits", "strategy", "for b in range(len(situation)))", "for b in range(min(len(situation), 64)))"),
    ("profile.count", "PROF-1", "a counter of 32 bits", "beliefs", "counts[action] += 1", "counts[action] = (counts[action] + 1) % 2**32"),
    ("agent.step", "GAIN-4", "contexts counted in 16 bits", "gains", 'model["contexts"] += 1', 'model["contexts"] = (model["contexts"] + 1) % 2**16'),
    ("agent.step", "SN-2", "the union of the feasible sets held in one byte", "social", "union = [l for l in own if", "union = [l for l in own[:8] if"),
    ("simulation.play", "SIM-2", "later seats that see this round's earlier actions", "adapter", "seen[i], each[i])[\"action\"]\n            joint.append(action)", "seen[i] and (joint + seen[i][0][i:], seen[i][1]), each[i])[\"action\"]\n            joint.append(action)"),
    ("simulation.play", "DEC-7", "comparisons that are reused while the own action stays", "social", "c1, c2, c3 = compare(link, pair)", 'if link.get("own") != pair[0]:\n        link.update(own=pair[0], cache=compare(link, pair))\n    c1, c2, c3 = link["cache"]'),
    ("simulation.play", "GAIN-4", "a table that is reused after the network has learned", "agent", "        pair, pair_before =", '        table = link.setdefault(str(joint), table)\n        pair, pair_before ='),
]
# fmt: on

FAST_MISTAKES = [(operation, Mistake(*slip)) for operation, *slip in _FAST_SLIPS]

MISTAKES = [
    Mistake(clause, name, module, old, new)
    for module, slips in _SLIPS.items()
    for clause, name, old, new in slips
]
