"""The transcription as a port. It only renames and reshapes; the transcription does the work.

The operation ``a.b`` is the function ``a__b``.
"""

import math
import random
from copy import deepcopy

from tests.oracle import solutions, streams
from tests.transcription import (
    agent,
    arithmetic,
    beliefs,
    choice,
    decision,
    encoding,
    gains,
    games,
    layout,
    network,
    pom,
    social,
    strategy,
    utility,
)


def members(mask):
    return [place for place, inside in enumerate(mask) if inside]


def mask(indices, count):
    return [place in indices for place in range(count)]


def renamed(record, **names):
    return {names.get(name, name): value for name, value in record.items()}


def load_game(game):
    costs = games.default_load_game(game["players"], 1)["costs"][0] / 100
    default = [value * costs for value in game["value"]]
    return {**game, "values": game["value"], "costs": game["cost"] or default}


def network_in(wire):
    return {**wire["weights"], "squares": wire["squares"]}


def network_out(net):
    return {"weights": {name: net[name] for name in network.WEIGHTS}, "squares": net["squares"]}


def samples_in(wire):
    return renamed(wire, bits="codes", payoff="payoffs")


def samples_out(samples):
    return renamed(samples, codes="bits", payoffs="payoff")


def estimate_in(wire):
    return {"network": network_in(wire["network"]), "samples": samples_in(wire["samples"])}


def estimate_out(engine):
    return {"network": network_out(engine["network"]), "samples": samples_out(engine["samples"])}


def populations_in(wire):
    return [dict(zip(wire, each, strict=True)) for each in zip(*wire.values(), strict=True)]


def populations_out(populations):
    return {name: [each[name] for each in populations] for name in populations[0]}


def state_in(wire):
    return {
        "control": wire["control"],
        "utility": estimate_in(wire["utility"]),
        "strategy": populations_in(wire["strategy"]),
        "social": [{"peer": link["peer"], **link["beliefs"]} for link in wire["links"]],
    }


def state_out(state):
    return {
        "control": state["control"],
        "utility": estimate_out(state["utility"]),
        "strategy": populations_out(state["strategy"]),
        "links": [{"peer": link.pop("peer"), "beliefs": link} for link in state["social"]],
    }


def link_trace(link, own):
    if appraisal := link["appraisal"]:
        above = {f"s{level}": appraisal.pop(f"c{level}") for level in (1, 2, 3)}
        appraisal |= {"above": above, "feasible": mask(appraisal["feasible"], own)}
    return renamed(link, profile_margin="margin")


def flat(rows):
    return [number for row in rows for number in row]


def draws__stream(seed, seat, purpose, count, start):
    return {"draws": streams.stream(seed, seat, purpose, start + count)[start:]}


def draws__round(played, count, **stream):
    return draws__stream(start=played * count, count=count, **stream)


def choice__margin(scores, candidates):
    margin = choice.margin(scores, members(candidates))
    return {"margin": None if margin == math.inf else margin}


def table__equilibria(table):
    counts = solutions.counts_of(table)
    seats = range(len(counts))
    return {
        "best_replies": solutions.mapped(
            lambda a: [solutions.is_best(table, a, seat, False) for seat in seats], counts
        ),
        "pure": solutions.mapped(lambda a: solutions.is_pure(table, a), counts),
        "strict": solutions.mapped(lambda a: solutions.is_strict(table, a), counts),
        "dominant": [solutions.dominant(table, seat, False) for seat in seats],
        "strictly_dominant": [solutions.dominant(table, seat, True) for seat in seats],
    }


def vectors__reached(goals, offers):
    return {
        "reached": [any(solutions.reaches(o, goal) for o in offers) for goal in goals],
        "exceeded": [any(solutions.exceeds(o, goal) for o in offers) for goal in goals],
    }


def table__pareto(table):
    counts = solutions.counts_of(table)
    return {
        "optimal": solutions.mapped(lambda a: solutions.is_optimal(table, a), counts),
        "improvements": solutions.mapped(lambda a: solutions.improves(table, a), counts),
    }


def table__core(table):
    sure, counts = list(solutions.guarantees(table)), solutions.counts_of(table)
    core = solutions.mapped(
        lambda a: solutions.in_core(games.table_payoffs(table, a), sure), counts
    )
    return {"core": core}


def table__lines(table):
    counts = solutions.counts_of(table)
    return {
        "greedy": games.table_greedy(table, counts),
        "random": games.table_random(table, counts),
        "fair": None,
        "optimum": games.table_optimum(table, counts),
    }


def load__solutions(game):
    game = load_game(game)
    resources = games.resources(game)
    return {
        "greed_is_strict": games.greedy_is_strict(game),
        "pure": [solutions.settled_loads(game, k, False) for k in resources],
        "strict": [solutions.settled_loads(game, k, True) for k in resources],
        "dominant": solutions.load_dominant(game, False),
        "strictly_dominant": solutions.load_dominant(game, True),
        "best_totals": [solutions.best_loads(game, k) for k in resources],
    }


def load__lines(game):
    lines = ("greedy", "random", "fair", "optimum")
    return {line: getattr(games, f"load_{line}")(load_game(game)) for line in lines}


def network__new(draws):
    return {
        "network": network_out(
            network.new_network(
                len(draws[0]), len(draws), 1, layout.shape("joint", [1], 0)[2], flat(draws)
            )
        )
    }


def joint_cases(codes):
    return [network.inputs(code) for code in codes], [0] * len(codes)


def layout__case(action_counts, seat, network, joint):
    inputs, output = layout.case(
        network, action_counts, seat, encoding.encode(joint, action_counts)
    )
    return {"inputs": inputs, "output": output}


def network__train(**x):
    net = network_in(x["network"])
    network.train(net, *joint_cases(x["codes"]), x["targets"], x["learning_rate"])
    return {"network": network_out(net)}


def samples__remember(samples, code, payoff):
    utility.store(samples := samples_in(samples), code, payoff)
    return {"samples": samples_out(samples)}


def samples__scale(samples, output):
    scale = samples["low"], samples["high"]
    targets = [utility.target(payoff, *scale) for payoff in samples["payoff"]]
    return {"targets": targets, "payoff": utility.payoff_of(output, *scale)}


def exploration__track(progress, error, window):
    utility.track(progress, error, window)
    return {"progress": progress}


def exploration__fulfilled(rounds, error, threshold, **bounds):
    settings = {"utility_threshold": threshold, **bounds}
    return {"fulfilled": utility.exploration_needs_fulfilled(rounds, error, settings)}


def utility__learn(action_counts, seat, estimate, joint, payoff, **settings):
    engine, settings["memory"] = estimate_in(estimate), len(estimate["samples"]["payoff"])
    predicted = utility.learn(engine, action_counts, seat, joint, payoff, settings)
    return {"predicted": predicted, "estimate": estimate_out(engine)}


def rules__judge(population, which, outcome):
    for slot in members(which):
        strategy.judge(population, slot, outcome)
    return {"population": population}


def rules__forecast(population, situation):
    closest = mask(strategy.closest(population, situation), len(population["used"]))
    return {"closest": closest, "forecast": strategy.forecast(population, situation)}


def evolution__replace(genes, population, among, successes):
    strategy.put(population, strategy.weakest(population, members(among)), genes, successes)
    return {"population": population}


def evolution__learn(population, situation, outcome, draws, mutation_rate):
    strategy.learn_transition(population, situation, outcome, draws, mutation_rate)
    return {"population": population}


def strategy__learn(action_counts, seat, populations, before, joint, draws, mutation_rate):
    populations = populations_in(populations)
    strategy.learn(populations, action_counts, seat, before, joint, draws, mutation_rate)
    return {"populations": populations_out(populations)}


def gains__exact(payoffs, optimism):
    def payoff_of_seat_0(nested):
        return [payoff_of_seat_0(x) for x in nested] if isinstance(nested, list) else [nested]

    table = payoff_of_seat_0(payoffs)
    return {"gain": gains.exact_gains(table, solutions.counts_of(table), 0, 1, optimism)}


def gains__update(model, table):
    gains.update(model, table)
    return {"model": model}


def pom__add(p, higher, lower, delta):
    pom.add(p, higher, lower, delta)
    return {"p": p}


def profile__count(counts, action):
    frequencies = beliefs.frequencies(counts)
    beliefs.count_action(counts, action)
    return {"frequencies": frequencies, "counts": counts}


def profile__foresight(foresight, foreseen, error_window):
    beliefs.track_foresight(link := {"foresight": foresight}, foreseen, error_window)
    return link


def profile__test(foresight, foresight_threshold, **x):
    foreseeable = beliefs.foresight_margin(foresight, len(x["counts"]), foresight_threshold)
    margin, profiled = (
        beliefs.profile_margin(**x),
        beliefs.profiled(**x) or foreseeable > arithmetic.TIE,
    )
    return {"spread": beliefs.spread(x["counts"]), "margin": margin, "profiled": profiled}


def soccer__record(beliefs, now, table):
    social.record(beliefs, now, table)
    return beliefs


def gains__typical(own, models, **settings):
    return {"typical": social.typical_gain([{"s0": model} for model in models], settings)}


def evidence__payoffs(gains, now, **x):
    of_peer, of_agent = beliefs.own_gains(gains, now, **x)
    return {"of_peer": of_peer, "of_agent": of_agent}


def model_with(gains):
    """A gain model whose gains are these."""
    extremes = {
        "mingain": gains,
        "maxgain": gains,
        "lowest": [0.0] * len(gains),
        "highest": [1.0] * len(gains),
    }
    return {"older": extremes, "newer": extremes}


def soccer__update(beliefs, now, gains, **x):
    link = beliefs | {"s0": model_with(gains)} if gains else beliefs
    social.update_poms(link, now, **x)
    return link


def soccer__pool(own, appraisals):
    sets = [each | {"feasible": members(each["feasible"])} for each in appraisals]
    union, scores = social.propose(sets, own)
    return {"feasible": mask(union, own), "scores": scores}


def decide__feasible_paper(values, slack):
    # With no action values and a compromise of 1, the gain is the slack.
    passing = decision.paper_feasible([0.0] * len(slack), slack, 1.0)
    return {"feasible": mask(decision.lowered(passing, values), len(slack))}


def decide__feasible_slides(slack):
    return {"feasible": mask(decision.slides_feasible([0.0] * len(slack), slack, 1.0), len(slack))}


def agent__draws(draws):
    return agent.named(draws) | {"breeding": agent.named(draws)}


def agent__assess(action_counts, seat, settings, control, observation, predicted):
    agent.measure(control, seat, observation["joint"], observation["payoff"], predicted, settings)
    return control


def agent__commit(feasible, draws, **x):
    layer, action = agent.commit(feasible=members(feasible), draws=agent.named(draws), **x)
    return {"layer": layer, "action": action}


def agent__start(action_counts, seat, settings, network_draws, neighbourhood_draws):
    state = agent.new_state(seat, action_counts, settings, flat(network_draws), neighbourhood_draws)
    return {"state": state_out(state)}


def agent__step(action_counts, seat, settings, state, observation, draws):
    seen, own = observation and (observation["joint"], observation["payoff"]), action_counts[seat]
    state = state_in(state)
    typical = social.typical_gain(state["social"], settings)
    trace = agent.step(state, seat, action_counts, settings, seen, draws)
    if seen:
        trace["typical"] = typical
        trace["links"] = [link_trace(link, own) for link in trace["links"]]
        trace["feasible"] = mask(trace["feasible"], own)
    return {"state": state_out(state), "action": trace["action"], "trace": seen and trace}


def free_run(table, settings, rounds, seed):
    counts, source = solutions.counts_of(table), random.Random(seed)
    seats, weights = (
        range(len(counts)),
        settings["hidden_units"] * (2 * encoding.length(counts) + 1),
    )

    def draws(count):
        return [source.getrandbits(24) / 2**24 for _ in range(count)]

    states = [
        agent.new_state(i, counts, settings, draws(weights), draws(len(seats))) for i in seats
    ]
    seen = [None for _ in seats]
    for _ in range(rounds):
        each = [draws(8) for _ in seats]
        joint = [
            agent.step(states[i], i, counts, settings, seen[i], each[i])["action"] for i in seats
        ]
        seen = [(joint, games.table_payoffs(table, joint)[i]) for i in seats]
        yield joint


def simulation__run(table, settings, rounds, seeds):
    return {"joint": [list(free_run(table, settings, rounds, seed)) for seed in seeds]}


def simulation__play(table, game, settings, network_draws, neighbourhood_draws, draws, checkpoints):
    counts = solutions.counts_of(table) if table else [2 ** len(game["value"])] * game["players"]
    seats, joints, saved = range(len(counts)), [], []
    states = [
        agent.new_state(i, counts, settings, flat(network_draws[i]), neighbourhood_draws[i])
        for i in seats
    ]
    seen = [None for _ in seats]
    for number, each in enumerate(draws, 1):
        joint = []
        for i in seats:
            action = agent.step(states[i], i, counts, settings, seen[i], each[i])["action"]
            joint.append(action)
        payoffs = (
            games.table_payoffs(table, joint)
            if table
            else games.load_payoffs(load_game(game), joint)
        )
        seen = [(joint, payoffs[i]) for i in seats]
        joints.append(joint)
        if number in checkpoints:
            saved.append([state_out(deepcopy(state)) for state in states])
    return {"joint": joints, "states": saved}


# For operations with one output: its name, and the call that gives it.
ONE_OUTPUT = {
    "choice.uniform": ("index", choice.uniform_index),
    "choice.weighted": ("index", choice.weighted_index),
    "choice.best": (
        "best",
        lambda scores, candidates: mask(choice.best(scores, members(candidates)), len(scores)),
    ),
    "choice.pick": ("index", lambda draw, candidates: choice.pick(draw, members(candidates))),
    "table.payoffs": ("payoffs", games.table_payoffs),
    "load.access": (
        "access",
        lambda resources, action: [games.accesses(action, k) for k in range(resources)],
    ),
    "load.payoffs": ("payoffs", lambda game, joint: games.load_payoffs(load_game(game), joint)),
    "lines.score": ("score", lambda mean_payoff, **x: games.cooperation_score(mean_payoff, **x)),
    "encoding.encode": ("code", lambda action_counts, joint: encoding.encode(joint, action_counts)),
    "encoding.decode": ("joint", lambda action_counts, code: encoding.decode(code, action_counts)),
    "encoding.opponents": (
        "code",
        lambda action_counts, **x: encoding.opponents_code(counts=action_counts, **x),
    ),
    "network.forward": (
        "outputs",
        lambda weights, codes: [
            network.forward(weights, network.inputs(code), 0) for code in codes
        ],
    ),
    "network.gradient": (
        "gradient",
        lambda weights, codes, targets: network.gradient(weights, *joint_cases(codes), targets),
    ),
    "samples.lesson": (
        "slots",
        lambda rounds, memory, lesson_size: utility.lesson(rounds, lesson_size, memory),
    ),
    "samples.due": (
        "due",
        lambda rounds, training_ramp: utility.lesson_is_due(rounds, training_ramp),
    ),
    "exploration.relative": ("error", utility.relative_error),
    "utility.replies": (
        "replies",
        lambda action_counts, estimate, network, **x: utility.replies(
            estimate_in(estimate), action_counts, chosen=network, **x
        ),
    ),
    "utility.table": (
        "table",
        lambda action_counts, estimate, network, **x: utility.pair_table(
            estimate_in(estimate), action_counts, chosen=network, **x
        ),
    ),
    "rules.distance": (
        "distance",
        lambda population, situation: [
            strategy.distance(x, situation) for x in population["genes"]
        ],
    ),
    "rules.fitness": ("fitness", strategy.fitnesses),
    "evolution.crossover": ("genes", strategy.crossover),
    "evolution.mutation": ("genes", strategy.mutation),
    "evolution.offspring": (
        "genes",
        lambda mutation_rate, **x: strategy.offspring(rate=mutation_rate, **x),
    ),
    "strategy.predict": (
        "expected",
        lambda action_counts, populations, **x: strategy.predict(
            populations_in(populations), action_counts, **x
        ),
    ),
    "values.shares": ("values", strategy.action_values),
    "values.range": ("values", strategy.values_in_range),
    "decide.relative": (
        "terms",
        lambda typical_gain, **x: decision.relative_term(wanted=typical_gain, **x),
    ),
    "values.reply": ("action", lambda reply, **x: getattr(strategy, f"{reply}_reply")(**x)),
    "gains.extremes": (
        "extremes",
        lambda first, second: gains.merge(gains.extremes(first), gains.extremes(second)),
    ),
    "gains.running": (
        "gain",
        lambda payoff_scale, **x: gains.current_gains(scale=payoff_scale, **x),
    ),
    "pom.ranking": ("ranks", pom.ranking),
    "pom.compare": ("above", lambda p, reference: pom.comparisons(p, reference)),
    "beliefs.new": ("beliefs", lambda own, peer, ranks: beliefs.new_beliefs(own, peer, ranks)),
    "soccer.neighbours": (
        "peers",
        lambda action_counts, **x: social.neighbours(counts=action_counts, **x),
    ),
    "soccer.predict": (
        "prediction",
        lambda above, settings, **counts: social.predict(counts, *above.values(), settings),
    ),
    "decide.terms": (
        "terms",
        lambda gains, played, reading: decision.gain_term(gains, played, reading),
    ),
    "decide.expected": (
        "gain",
        lambda prediction, terms: decision.expected_gain(prediction, terms),
    ),
    "decide.slack": ("slack", decision.slack),
    "decide.scores": ("scores", lambda s1_above: decision.scores(s1_above)),
    "decide.choose": (
        "action",
        lambda feasible, scores, **x: decision.decide(members(feasible), scores, **x),
    ),
    "agent.started": (
        "started",
        lambda settings, ready: agent.strategy_started({"explored": ready}, settings),
    ),
}


def giving(name, function):
    return lambda **inputs: {name: function(**inputs)}


OPERATIONS = {operation: giving(*call) for operation, call in ONE_OUTPUT.items()} | {
    name.replace("__", "."): function
    for name, function in dict(globals()).items()
    if "__" in name.strip("_")
}
