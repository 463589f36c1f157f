"""spec/utility/: samples, the engine, the model's operations and exploration."""

from tests.transcription import arithmetic, choice, encoding, layout, network


def new_samples(length, memory):
    """SAMPLE-1"""
    codes = [[0] * length for _ in range(memory)]
    return {"rounds": 0, "codes": codes, "payoffs": [0.0] * memory, "low": 0.0, "high": 0.0}


def slot(t, memory):
    """SAMPLE-1"""
    half = memory // 2
    return t - 1 if t <= half else half + (t - 1 - half) % (memory - half)


def store(samples, code, payoff):
    """SAMPLE-1 and SAMPLE-3"""
    payoff = arithmetic.stored(payoff)
    samples["rounds"] += 1
    place = slot(samples["rounds"], len(samples["payoffs"]))
    samples["codes"][place], samples["payoffs"][place] = code, payoff
    samples["low"], samples["high"] = min(samples["low"], payoff), max(samples["high"], payoff)


def lesson(t, size, memory):
    """SAMPLE-2"""
    replayed = [(t * size + c) * 40503 % 65536 * min(t, memory) // 65536 for c in range(1, size)]
    return [slot(t, memory), *replayed]


def target(payoff, low, high):
    """SAMPLE-3"""
    return 0.0 if high == low else (payoff - low) / (high - low)


def payoff_of(output, low, high):
    """SAMPLE-3"""
    return low + (high - low) * output


def lesson_is_due(t, ramp):
    """SAMPLE-4"""
    return t % min(1 + t // ramp, 8) == 0


def start_scale(samples, payoff):
    """SAMPLE-5"""
    if samples["rounds"] == 0:
        samples["low"] = samples["high"] = arithmetic.stored(payoff)


def new_engine(counts, seat, settings, draws):
    size, outputs, spread = layout.shape(settings["network"], counts, seat)
    return {
        "network": network.new_network(size, settings["hidden_units"], outputs, spread, draws),
        "samples": new_samples(encoding.length(counts), settings["memory"]),
    }


def learn(engine, counts, seat, joint, payoff, settings):
    """UE-1: gives the prediction that was made before learning."""
    samples, chosen = engine["samples"], settings["network"]
    if settings["payoff_scale"] == "received":
        start_scale(samples, payoff)
    predicted = estimate(engine, counts, joint, seat, chosen)
    store(samples, encoding.encode(joint, counts), payoff)
    if not lesson_is_due(samples["rounds"], settings["training_ramp"]):
        return predicted
    slots = lesson(samples["rounds"], settings["lesson_size"], settings["memory"])
    x, o = zip(
        *(layout.case(chosen, counts, seat, samples["codes"][s]) for s in slots), strict=True
    )
    targets = [target(samples["payoffs"][s], samples["low"], samples["high"]) for s in slots]
    network.train(engine["network"], x, o, targets, settings["learning_rate"])
    return predicted


def estimate(engine, counts, joint, seat, chosen):
    """UE-2, for the layout ``chosen``"""
    x, o = layout.case(chosen, counts, seat, encoding.encode(joint, counts))
    output = network.forward(engine["network"], x, o)
    return payoff_of(output, engine["samples"]["low"], engine["samples"]["high"])


def replies(engine, counts, joint, seat, chosen):
    """UM-1"""
    varied = [encoding.replaced(joint, seat, l) for l in range(counts[seat])]
    return [estimate(engine, counts, each, seat, chosen) for each in varied]


def pair_table(engine, counts, joint, seat, peer, chosen):
    """UM-1, read as ``[l][k]``"""
    varied = [encoding.replaced(joint, peer, k) for k in range(counts[peer])]
    columns = [replies(engine, counts, each, seat, chosen) for each in varied]
    return [[column[l] for column in columns] for l in range(counts[seat])]


def new_progress():
    """EXPL-1"""
    return {"samples": 0, "error": 0.0}


def track(progress, error, window):
    """EXPL-1"""
    progress["samples"] += 1
    change = (error - progress["error"]) / min(progress["samples"], window)
    progress["error"] = arithmetic.stored(progress["error"] + change)


def relative_error(error, lowest, highest):
    """EXPL-2"""
    return 0.0 if highest == lowest else error / (highest - lowest)


def exploration_needs_fulfilled(t, error, settings):
    """EXPL-3, given the relative error"""
    accurate = error <= settings["utility_threshold"] + arithmetic.TIE
    return t >= settings["max_exploration"] or (t >= settings["min_exploration"] and accurate)


def explore(draw, actions):
    """EXPL-4"""
    return choice.uniform_index(draw, actions)
