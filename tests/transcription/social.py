"""spec/social/: neighbourhoods, SOCCER-2 and SOCCER-N."""

from tests.transcription import arithmetic, beliefs, decision, gains, pom


def ring(seat, players, count):
    """NBR-1"""
    around = [(seat + sign * step) % players for step in range(1, players) for sign in (1, -1)]
    return around[:count]


def random_neighbours(seat, players, count, draws):
    """NBR-2"""
    peers = [peer for peer in range(players) if peer != seat]
    return sorted(peers, key=lambda peer: (draws[peer], peer))[:count]


def neighbours(seat, counts, settings, draws):
    """NBR-3 and NBR-4: the peers, in the order of a saved state"""
    rule, players = settings["neighbourhood"], len(counts)
    count = min(settings["neighbours"], players - 1)
    if rule == "ring":
        peers = ring(seat, players, count)
    elif rule == "random":
        peers = random_neighbours(seat, players, count, draws)
    elif rule == "complete":
        peers = [peer for peer in range(players) if peer != seat]
    else:
        peers = rule[seat]
    return sorted(peers, key=lambda peer: (counts[peer], peer))


def record(link, pair, table):
    """S2-1"""
    beliefs.count_action(link["own_counts"], pair[0])
    beliefs.count_action(link["peer_counts"], pair[1])
    gains.update(link["s0"], table)


def s0_of(link, settings):
    """GAIN-4"""
    return gains.current_gains(link["s0"], settings["optimism"], settings["payoff_scale"])


def typical_gain(links, settings):
    """GAIN-5"""
    means = [gains.mean_entry(s0_of(link, settings)) for link in links]
    return arithmetic.total(means) / max(len(links), 1)


def evidence(link, pair, before, typical, settings):
    """EVID-1 or EVID-2"""
    if settings["evidence"] == "moves":
        return beliefs.moves_alone(pair, before)
    weights = settings["own_weight"], settings["gain_tolerance"] * typical
    return beliefs.own_gains(s0_of(link, settings), pair, before, *weights)


def update_poms(link, pair, before, profiled, explored, typical, settings):
    """S2-2"""
    delta = settings["delta"]
    if profiled and explored and settings["carry"] == "weighted":
        beliefs.weighted_carry(
            link, evidence(link, pair, before, typical, settings), pair, before, delta
        )
    elif profiled and explored:
        beliefs.full_carry(link, evidence(link, pair, before, typical, settings), delta)
    elif profiled:
        beliefs.update_agent_unprofiled(link, pair, before, delta)
    elif explored:
        beliefs.update_peer_unprofiled(link, pair, before, delta)


def compare(link, pair):
    """S2-3: C1, C2 and C3"""
    return (
        pom.comparisons(link["s1"], beliefs.peers_view(pair)),
        pom.comparisons(link["s2"], pair),
        pom.comparisons(link["s3"], beliefs.peers_view(pair)),
    )


def predict(link, c1, c2, c3, settings):
    """S2-3: E"""
    if settings["dialect"] == "paper":
        return decision.nested_prediction(c1, c2, c3, beliefs.frequencies(link["own_counts"]))
    peer_frequencies = beliefs.frequencies(link["peer_counts"])
    return decision.conditional_prediction(c1, peer_frequencies, settings["prior"])


def feasible(values, gain, settings):
    """S2-3: L_j"""
    if settings["dialect"] == "paper":
        passing = decision.paper_feasible(values, gain, settings["compromise"])
        return decision.lowered(passing, values)
    return decision.slides_feasible(values, gain, settings["compromise"])


def appraise(link, pair, values, typical, settings):
    """S2-3"""
    c1, c2, c3 = compare(link, pair)
    s0 = s0_of(link, settings)
    prediction = predict(link, c1, c2, c3, settings)
    if settings["gain_reading"] == "relative":
        term = decision.relative_term(s0, typical, settings["typical_gain"])
    else:
        term = decision.gain_term(s0, pair, settings["gain_reading"])
    gain = decision.expected_gain(prediction, term)
    return {
        "c1": c1,
        "c2": c2,
        "c3": c3,
        "gains": s0,
        "prediction": prediction,
        "expected_gain": gain,
        "slack": decision.slack(values, gain, settings["compromise"]),
        "feasible": feasible(values, gain, settings),
        "scores": decision.scores(c1),
    }


def soccer2(link, pair, before, table, values, foreseen, typical, started, explored, settings):
    """S2-1 to S2-3. The appraisal is None unless the neighbour is consulted."""
    if started:
        record(link, pair, table)
        beliefs.track_foresight(link, foreseen, settings["error_window"])
    test = link["peer_counts"], settings["profile_threshold"], settings["profile_evidence"]
    foresight = link["foresight"], len(link["peer_counts"]), settings["foresight_threshold"]
    profiled = beliefs.profiled(*test) or beliefs.foresight_margin(*foresight) > arithmetic.TIE
    if started:
        update_poms(link, pair, before, profiled, explored, typical, settings)
    consulted = profiled and explored
    return {
        "table": table,
        "profile_margin": beliefs.profile_margin(*test),
        "profiled": profiled,
        "consulted": consulted,
        "appraisal": appraise(link, pair, values, typical, settings) if consulted else None,
    }


def propose(appraisals, actions):
    """SN-2: L and the scores, from the consulted neighbours' appraisals"""
    own = range(actions)
    union = [l for l in own if any(l in appraisal["feasible"] for appraisal in appraisals)]
    scores = [arithmetic.total([appraisal["scores"][l] for appraisal in appraisals]) for l in own]
    return union, scores
