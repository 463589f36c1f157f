"""spec/agent.md and spec/settings.md. ``step`` changes the state in place."""

from tests.transcription import arithmetic, beliefs, decision, social, strategy, utility

# SET-1
DEFAULTS = {
    "dialect": "paper",
    "payoff_scale": "received",
    "network": "per_action",
    "hidden_units": 16,
    "learning_rate": 0.2,
    "memory": 2048,
    "lesson_size": 16,
    "training_ramp": 1024,
    "error_window": 100,
    "utility_threshold": 0.01,
    "min_exploration": 300,
    "max_exploration": 1500,
    "population": 32,
    "mutation_rate": 0.5,
    "strategy_threshold": 0.5,
    "reply": "best",
    "neighbourhood": "ring",
    "neighbours": 2,
    "ranks": 16,
    "optimism": 1.0,
    "compromise": 1.0,
    "delta": 0.3,
    "profile_threshold": 0.01,
    "profile_evidence": 10.0,
    "foresight_threshold": 0.5,
    "evidence": "payoffs",
    "own_weight": 0.125,
    "gain_tolerance": 0.15,
    "carry": "full",
    "prior": "uniform",
    "gain_reading": "relative",
    "typical_gain": 0.45,
    "randomisation": 0.025,
}
SLIDES_DEFAULTS = DEFAULTS | {
    "dialect": "slides",
    "neighbours": 4,
    "delta": 0.08,
    "typical_gain": 0.53,
}

DRAWS = ("explore", "randomise", "choose", "mother", "father", "cut", "mutate", "locus")
UTILITY, STRATEGY, SOCIAL = range(3)


def named(draws):
    """AGENT-1"""
    return dict(zip(DRAWS, draws, strict=True))


def new_control(players):
    return {
        "previous": [0] * players,
        "expected": [0] * players,
        "lowest": 0.0,
        "highest": 0.0,
        "utility": utility.new_progress(),
        "strategy": utility.new_progress(),
        "explored": False,
        "foresees": False,
    }


def new_state(seat, counts, settings, network_draws, neighbourhood_draws=()):
    """AGENT-6"""
    return {
        "control": new_control(len(counts)),
        "utility": utility.new_engine(counts, seat, settings, network_draws),
        "strategy": strategy.new_engine(counts, seat, settings),
        "social": [
            {"peer": peer, **beliefs.new_beliefs(counts[seat], counts[peer], settings["ranks"])}
            for peer in social.neighbours(seat, counts, settings, neighbourhood_draws)
        ],
    }


def miss_rate(expected, joint, seat):
    """AGENT-2, step 3"""
    opponents = [j for j in range(len(joint)) if j != seat]
    return sum(expected[j] != joint[j] for j in opponents) / len(opponents) if opponents else 0.0


def has_explored(control, settings):
    """AGENT-2, step 4"""
    progress = control["utility"]
    error = utility.relative_error(progress["error"], control["lowest"], control["highest"])
    fulfilled = utility.exploration_needs_fulfilled(progress["samples"], error, settings)
    return control["explored"] or fulfilled


def has_foreseen(control, settings):
    """AGENT-2, step 5"""
    progress = control["strategy"]
    accurate = progress["error"] <= settings["strategy_threshold"] + arithmetic.TIE
    return control["foresees"] or (progress["samples"] >= settings["error_window"] and accurate)


def measure(control, seat, joint, payoff, predicted, settings):
    """AGENT-2"""
    first, window = control["utility"]["samples"] == 0, settings["error_window"]
    control["lowest"] = arithmetic.stored(payoff if first else min(control["lowest"], payoff))
    control["highest"] = arithmetic.stored(payoff if first else max(control["highest"], payoff))
    utility.track(control["utility"], abs(predicted - payoff), window)
    if not first and strategy_started(control, settings):
        utility.track(control["strategy"], miss_rate(control["expected"], joint, seat), window)
    control["explored"] = has_explored(control, settings)
    control["foresees"] = has_foreseen(control, settings)
    control["previous"] = list(joint)


def strategy_started(control, settings):
    """AGENT-3"""
    return settings["dialect"] == "paper" or control["explored"]


def social_started(control, settings):
    """AGENT-3"""
    return settings["dialect"] == "paper" or control["foresees"]


def commit(explored, feasible, scores, values, draws, settings):
    """AGENT-4: the layer and its action"""
    if not explored or draws["randomise"] < settings["randomisation"]:
        return UTILITY, utility.explore(draws["explore"], len(values))
    if feasible:
        return SOCIAL, decision.decide(feasible, scores, values, draws["choose"])
    if settings["reply"] == "best":
        return STRATEGY, strategy.best_reply(values, draws["choose"])
    return STRATEGY, strategy.proportional_reply(values, draws["choose"])


def soccer_n(state, seat, counts, before, joint, values, foreseen, settings):
    """SN-1: what SOCCER-2 gives for each link"""
    started, explored = social_started(state["control"], settings), state["control"]["explored"]
    typical, rounds = social.typical_gain(state["social"], settings), []
    for link in state["social"]:
        peer = link["peer"]
        table = utility.pair_table(state["utility"], counts, joint, seat, peer, settings["network"])
        pair, pair_before = (joint[seat], joint[peer]), (before[seat], before[peer])
        told = table, values, foreseen[peer], typical, started, explored
        result = social.soccer2(link, pair, pair_before, *told, settings)
        rounds.append({"peer": peer, **result})
    return rounds


def step(state, seat, counts, settings, observation, draws):
    """AGENT-5: the action and how it came about. ``observation`` is None or (joint, payoff)."""
    draws, control = named(draws), state["control"]
    if observation is None:
        return {"layer": UTILITY, "action": utility.explore(draws["explore"], counts[seat])}
    joint, payoff = observation
    first = control["utility"]["samples"] == 0
    before = joint if first else control["previous"]
    foreseen = [not first and control["expected"][j] == joint[j] for j in range(len(joint))]

    predicted = utility.learn(state["utility"], counts, seat, joint, payoff, settings)
    measure(control, seat, joint, payoff, predicted, settings)
    if strategy_started(control, settings) and not first:
        rate = settings["mutation_rate"]
        strategy.learn(state["strategy"], counts, seat, before, joint, draws, rate)
    control["expected"] = strategy.predict(state["strategy"], counts, seat, joint)
    replies = utility.replies(
        state["utility"], counts, control["expected"], seat, settings["network"]
    )
    if settings["payoff_scale"] == "zero":
        values = strategy.action_values(replies)
    else:
        values = strategy.values_in_range(replies, control["lowest"], control["highest"])
    links = soccer_n(state, seat, counts, before, joint, values, foreseen, settings)
    appraisals = [link["appraisal"] for link in links if link["consulted"]]
    feasible, scores = social.propose(appraisals, counts[seat])
    layer, action = commit(control["explored"], feasible, scores, values, draws, settings)
    return {
        "predicted": predicted,
        "expected": control["expected"],
        "replies": replies,
        "values": values,
        "links": links,
        "feasible": feasible,
        "scores": scores,
        "layer": layer,
        "action": action,
    }
