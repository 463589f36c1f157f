"""The vectors whose answers were derived from the formulas, or are printed in the paper.

No expected output here came from running code. The tests hold the reference against them.
"""

T, F = True, False
CASES = {}


def case(operation, name, catches, given, output, origin="hand-worked", within=None):
    facts = {"id": name, "origin": origin, "catches": catches, "within": within}
    CASES.setdefault(operation, []).append({**facts, "input": given, "output": output})


case(
    "choice.uniform",
    "boundary",
    "A boundary that belongs to the lower index.",
    {"draw": 0.5, "count": 4},
    {"index": 2},
)
case("choice.uniform", "top", "Rounding for flooring.", {"draw": 0.875, "count": 8}, {"index": 7})
case(
    "choice.weighted",
    "boundary",
    ">= for >, which can also choose a weight of 0.",
    {"draw": 0.5, "weights": [2, 0, 1, 1]},
    {"index": 2},
)
case(
    "choice.weighted",
    "no-weight",
    "Running off the end.",
    {"draw": 0.75, "weights": [0, 0]},
    {"index": 0},
)
case(
    "choice.best",
    "tolerance",
    "Exact equality, or a tie tolerance other than 1e-9.",
    {"scores": [0, -(2**-31), -(2**-28), 1], "candidates": [T, T, T, F]},
    {"best": [T, T, F, F]},
)
case(
    "choice.pick",
    "gaps",
    "Indexing all actions rather than the set's members.",
    {"draw": 0.5, "candidates": [F, T, F, T]},
    {"index": 3},
)
case(
    "choice.pick",
    "empty",
    "Failing on the empty set.",
    {"draw": 0.5, "candidates": [F, F]},
    {"index": 0},
)
case(
    "choice.margin",
    "tied-top",
    "A margin of 0 between tied winners.",
    {"scores": [1, 1, 0.75, 0], "candidates": [T, T, T, T]},
    {"margin": 0.25},
)

DILEMMA = {"table": [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]}
FLAT = {"table": [[[1, 1], [1, 0]], [[1, 1], [1, 0]]]}
ONLY_FIRST, ONLY_LAST = [[T, F], [F, F]], [[F, F], [F, T]]
case(
    "table.equilibria",
    "dilemma",
    "Reading the other player's payoffs.",
    DILEMMA,
    {
        "best_replies": [[[F, F], [F, T]], [[T, F], [T, T]]],
        "pure": ONLY_LAST,
        "strict": ONLY_LAST,
        "dominant": [1, 1],
        "strictly_dominant": [1, 1],
    },
)
case(
    "table.equilibria",
    "indifferent",
    "Ties counted as strict, or as dominant.",
    FLAT,
    {
        "best_replies": [[[T, T], [T, F]], [[T, T], [T, F]]],
        "pure": [[T, F], [T, F]],
        "strict": [[F, F], [F, F]],
        "dominant": [None, 0],
        "strictly_dominant": [None, 0],
    },
)
case(
    "table.pareto",
    "dilemma",
    "Optimality taken for the highest sum.",
    DILEMMA,
    {"optimal": [[T, T], [T, F]], "improvements": ONLY_FIRST},
)
case(
    "table.pareto",
    "indifferent",
    "Equal vectors that dominate each other.",
    FLAT,
    {"optimal": [[T, F], [T, F]], "improvements": [[F, F], [F, F]]},
)
case(
    "table.core",
    "dilemma",
    "Single players or the grand coalition left out.",
    DILEMMA,
    {"core": ONLY_FIRST},
)
case(
    "table.lines",
    "dilemma",
    "A fair line for a table.",
    DILEMMA,
    {"greedy": 1, "random": 2.25, "fair": None, "optimum": 3},
)


def load(players, value, cost):
    ones = [1] * len(value)
    return {
        "players": players,
        "value": value,
        "cost": cost,
        "slope": ones,
        "latency": [0] * len(value),
    }


case(
    "load.access",
    "low-bit-first",
    "The most significant bit first.",
    {"resources": 3, "action": 6},
    {"access": [0, 1, 1]},
)
case(
    "load.payoffs",
    "unused-resource",
    "The printed sum over all resources.",
    {"game": load(3, [8, 4, 2], [1, 0.5, 1]), "joint": [3, 1, 0]},
    {"payoffs": [4.5, 1, 0]},
)
case(
    "load.payoffs",
    "default-cost",
    "Another default cost.",
    {"game": load(2, [100, 100], None), "joint": [1, 3]},
    {"payoffs": [18.75, 112.5]},
)
case(
    "load.solutions",
    "break-even",
    ">= for > where a resource earns exactly 0.",
    {"game": load(2, [10], [2.5])},
    {
        "greed_is_strict": F,
        "pure": [[F, T, T]],
        "strict": [[F, F, F]],
        "dominant": 1,
        "strictly_dominant": None,
        "best_totals": [[F, T, F]],
    },
)
case(
    "load.lines",
    "two-by-two",
    "Totals for means.",
    {"game": load(2, [100, 100], None)},
    {"greedy": 37.5, "random": 56.25, "fair": 93.75, "optimum": 93.75},
)
case(
    "lines.score",
    "no-room",
    "Dividing by 0.",
    {"mean_payoff": 3, "greedy": 2, "fair": 2},
    {"score": None},
)

case(
    "encoding.encode",
    "one-action",
    "A bit for a player with one action.",
    {"action_counts": [3, 1, 5], "joint": [2, 0, 3]},
    {"code": [0, 1, 1, 1, 0]},
)
case(
    "encoding.decode",
    "no-such-action",
    "Wrapping round rather than clamping.",
    {"action_counts": [3, 2], "code": [1, 1, 0]},
    {"joint": [2, 0]},
)
WEIGHTS = {"hidden": [[1, -1], [1, 1]], "output": [[2, 0.5]], "bias": [[0.25]]}
case(
    "network.forward",
    "two-units",
    "Bits fed in as 0 and 1, or no rectifier.",
    {"weights": WEIGHTS, "codes": [[0], [1]]},
    {"outputs": [0.25, 1.25]},
)
case(
    "network.gradient",
    "unit-at-zero",
    "A gradient through a unit whose input is exactly 0.",
    {"weights": WEIGHTS, "codes": [[1]], "targets": [0.25]},
    {"gradient": {"hidden": [[0, 0], [0.5, 0.5]], "output": [[0, 2]], "bias": [[1]]}},
)
case(
    "samples.lesson",
    "first-lap",
    "Replaying slots that are still empty.",
    {"rounds": 3, "memory": 8, "lesson_size": 2},
    {"slots": [2, 0]},
)
case(
    "samples.due",
    "longest-gap",
    "Gaps that grow beyond 8 rounds.",
    {"rounds": 16, "training_ramp": 1},
    {"due": T},
)
case(
    "samples.scale",
    "negative",
    "The printed u / max u.",
    {
        "samples": {"rounds": 2, "bits": [[0], [1]], "payoff": [-4, -1], "low": -4, "high": 0},
        "output": 1.5,
    },
    {"targets": [0, 0.75], "payoff": 2},
)
case(
    "exploration.track",
    "window",
    "An average that never forgets.",
    {"progress": {"samples": 5, "error": 1}, "error": 3, "window": 2},
    {"progress": {"samples": 6, "error": 2}},
)
case(
    "exploration.relative",
    "no-range",
    "Dividing by 0.",
    {"error": 1, "lowest": 2, "highest": 2},
    {"error": 0},
)
case(
    "exploration.fulfilled",
    "both-ends",
    "> for >=, or < for <=.",
    {"rounds": 3, "error": 0.25, "threshold": 0.25, "min_exploration": 3, "max_exploration": 9},
    {"fulfilled": T},
)

RULES = {
    "genes": [[-1, 0], [1, 1], [0, 0]],
    "used": [T, T, F],
    "trials": [2, 2, 0],
    "hits": [1, 1, 0],
}
DRAWS = {"mother": 0.25, "father": 0.75, "cut": 0.25, "mutate": 0.5, "locus": 0.75}
case(
    "rules.distance",
    "wildcard",
    "A wildcard counted as a difference.",
    {"population": RULES, "situation": [0]},
    {"distance": [0, 1, 0]},
)
case(
    "rules.fitness",
    "unused",
    "One half for an unused slot.",
    {"population": RULES},
    {"fitness": [0.5, 0.5, 0]},
)
case(
    "rules.forecast",
    "tie",
    "A tie that goes to a later slot.",
    {"population": RULES, "situation": [1]},
    {"closest": [T, T, F], "forecast": [0]},
)
case(
    "evolution.crossover",
    "first-cut",
    "A cut before the first gene.",
    {"mother": [-1, 1, 1, 1], "father": [0, 0, 0, 0], "draw": 0},
    {"genes": [-1, 0, 0, 0]},
)
case(
    "evolution.mutation",
    "wildcard",
    "A wildcard that ignores the situation.",
    {"genes": [0, -1, 0, 0], "situation": [0, 1], "draw": 0.25},
    {"genes": [0, 1, 0, 0]},
)
case(
    "evolution.offspring",
    "at-the-rate",
    "<= for <, or the parents swapped.",
    {"population": RULES, "situation": [0], "draws": DRAWS, "mutation_rate": 0.5},
    {"genes": [-1, 1]},
)
case(
    "values.shares",
    "negative",
    "The printed form, which favours the worst reply.",
    {"replies": [-4, -1, -3]},
    {"values": [0, 0.75, 0.25]},
)
case("values.shares", "all-equal", "Dividing by 0.", {"replies": [-2, -2]}, {"values": [0.5, 0.5]})
case(
    "values.reply",
    "tie",
    "A tie that goes to the first action.",
    {"values": [0.375, 0.25, 0.375], "draw": 0.5, "reply": "best"},
    {"action": 2},
)

case(
    "gains.exact",
    "two-contexts",
    "Optimism reversed, or differences across contexts.",
    {"payoffs": [[[4, 2], [0, 1]]], "optimism": 0.75},
    {"gain": [[0.8125, 0]]},
)
case(
    "gains.exact",
    "always-top",
    "The paper's gain of 1 for an action that always pays most.",
    {"payoffs": [[[1, 1], [0, 1]]], "optimism": 0.25},
    {"gain": [[0.25, 0]]},
)
case(
    "gains.exact",
    "no-risk",
    "0 / 0, or rounding noise taken for risk.",
    {"payoffs": [[0, 0], [1, 1 + 2**-40], [3, 1]], "optimism": 0.5},
    {"gain": [[0, 0], [0, 0], [1, 0]]},
)
case(
    "pom.ranking",
    "ties",
    "Ranks skipped after a tie.",
    {"matrix": [[2, 5, 5], [1, 2, 0]]},
    {"ranks": [[2, 1, 1], [3, 2, 4]]},
)
EVEN = [0.25] * 4
case(
    "pom.compare",
    "itself",
    "Reversed ranks, or 0 for an entry against itself.",
    {"p": [[EVEN, [1, 0, 0, 0], [0, 0, 0, 1]]], "reference": [0, 0]},
    {"above": [[0.375, 0.75, 0]]},
)


def adding(p, higher=(0, 0), lower=(0, 1), delta=0.5):
    return {"p": p, "higher": list(higher), "lower": list(lower), "delta": delta}


ONCE = [[EVEN, [0.325, 0.275, 0.225, 0.175]], [[0.175, 0.225, 0.275, 0.325], EVEN]]
case(
    "pom.add",
    "empty",
    "A transposed POM, reversed ranks, or q left unnormalised.",
    adding([[EVEN, EVEN], [EVEN, EVEN]], (0, 1), (1, 0), 0.3),
    {"p": ONCE},
)
case(
    "pom.add",
    "figure-1a",
    "A rule that does not give Figure 1(a) of the paper at the second add.",
    adding(ONCE, (0, 1), (1, 0), 0.3),
    {"p": [[EVEN, [0.40, 0.29, 0.19, 0.12]], [[0.12, 0.19, 0.29, 0.40], EVEN]]},
    "paper",
    0.015,
)
case(
    "pom.add",
    "nearly-sure",
    "A weight above 1 - P.",
    adding([[[0.75, 0.25], [0, 1]]]),
    {"p": [[[0.8125, 0.1875], [0, 1]]]},
)
case(
    "pom.add",
    "impossible",
    "A model that cannot unlearn, or 0 / 0.",
    adding([[[0, 1], [1, 0]]]),
    {"p": [[[0.5, 0.5], [0.5, 0.5]]]},
)
case(
    "pom.add",
    "same-entry",
    "Evidence that an entry ranks above itself.",
    adding([[[0.5, 0.5]]], (0, 0), (0, 0)),
    {"p": [[[0.5, 0.5]]]},
)
case(
    "pom.add",
    "negligible",
    "Probabilities left to turn subnormal.",
    adding([[[0.5, 0.5, 2**-104], [0, 1, 0]]]),
    {"p": [[[0.75, 0.25, 0], [0, 1, 0]]]},
)
case(
    "profile.count",
    "no-plays",
    "Dividing by 0.",
    {"counts": [0, 0], "action": 1},
    {"frequencies": [0.5, 0.5], "counts": [0, 1]},
)
case(
    "profile.test",
    "at-the-bar",
    ">= for >, or a bar that ignores the sample's size.",
    {"counts": [4, 0], "threshold": 0.125, "evidence": 4},
    {"spread": 0.5, "margin": 0, "profiled": F},
)

case(
    "decide.terms",
    "indicator",
    ">= for >.",
    {"gains": [[0.5, 0.75, 0.5]], "played": [0, 0], "reading": "indicator"},
    {"terms": [[0, 1, 0]]},
)
case(
    "decide.slack",
    "sacrifice",
    "The compromise factor on the wrong term.",
    {"values": [0.25, 0.75], "gain": [1, 0.5], "compromise": 0.5},
    {"slack": [0, 0.25]},
)
case(
    "decide.feasible_paper",
    "break-even",
    "> for >=.",
    {"values": [0.25, 0.25, 0.5], "slack": [0, -0.125, 0.25]},
    {"feasible": [T, F, T]},
)
case(
    "decide.feasible_paper",
    "none",
    "An empty set, or the least negative slack.",
    {"values": [0.25, 0.75], "slack": [-0.5, -0.75]},
    {"feasible": [F, T]},
)
case(
    "decide.feasible_slides", "break-even", ">= for >.", {"slack": [0, 0.25]}, {"feasible": [F, T]}
)
case(
    "decide.scores",
    "columns",
    "Summing rows for columns.",
    {"s1_above": [[0.5, 0.25], [0.25, 0]]},
    {"scores": [0.75, 0.25]},
)
case(
    "decide.choose",
    "ties",
    "Ties not broken first by value and then by the draw.",
    {
        "feasible": [T, T, T, F],
        "scores": [1, 1, 1, 2],
        "values": [0.25, 0.25, 0, 0.5],
        "draw": 0.75,
    },
    {"action": 1},
)
case(
    "soccer.pool",
    "disjoint",
    "Intersection for union, or a mean for the sum.",
    {
        "own": 3,
        "appraisals": [
            {"feasible": [T, F, F], "scores": [1, 0.5, 0]},
            {"feasible": [F, F, T], "scores": [1, 0, 0.25]},
        ],
    },
    {"feasible": [T, F, T], "scores": [2, 0.5, 0.25]},
)

_TINY_RISK = {
    "lowest": [0, 0],
    "highest": [2**-40, 1],
    "mingain": [[0, 2**-40], [0, 1]],
    "maxgain": [[0, 2**-40], [0, 1]],
}
for _scale, _gain in (("received", 0), ("zero", 1)):
    case(
        "gains.running",
        f"tiny-risk-{_scale}",
        "A risk held against the wrong size: the action's own payoffs, or the range of all.",
        {
            "model": {"contexts": 1, "older": _TINY_RISK, "newer": _TINY_RISK},
            "optimism": 1,
            "payoff_scale": _scale,
        },
        {"gain": [[0, _gain], [0, 1]]},
    )
