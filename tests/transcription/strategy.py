"""spec/strategy/. A population holds four lists, each with one item for each slot."""

from tests.transcription import arithmetic, choice, encoding

WILDCARD = -1


def new_population(size, bits):
    """RULE-1"""
    return {
        "genes": [[0] * (2 * bits) for _ in range(size)],
        "trials": [0] * size,
        "hits": [0] * size,
        "used": [False] * size,
    }


def slots(population):
    return list(range(len(population["used"])))


def bits_of(population):
    return len(population["genes"][0]) // 2


def consequent(genes):
    """RULE-1"""
    return genes[len(genes) // 2 :]


def distance(genes, situation):
    """RULE-2"""
    return sum(genes[b] != WILDCARD and genes[b] != situation[b] for b in range(len(situation)))


def fitness(population, slot):
    """RULE-3"""
    if not population["used"][slot]:
        return 0.0
    bits = max(bits_of(population), 1)
    return (population["hits"][slot] + bits) / (bits * (population["trials"][slot] + 2))


def fitnesses(population):
    return [fitness(population, slot) for slot in slots(population)]


def judge(population, slot, outcome):
    """RULE-4"""
    said = consequent(population["genes"][slot])
    population["trials"][slot] += 1
    population["hits"][slot] += sum(said[b] == outcome[b] for b in range(len(outcome)))


def closest(population, situation):
    """NEAR-1"""
    used = [slot for slot in slots(population) if population["used"][slot]]
    distances = {slot: distance(population["genes"][slot], situation) for slot in used}
    least = min(distances.values(), default=0)
    return [slot for slot in used if distances[slot] == least]


def forecast(population, situation):
    """NEAR-2"""
    fittest = choice.best(fitnesses(population), closest(population, situation))
    return consequent(population["genes"][fittest[0]]) if fittest else list(situation)


def crossover(mother, father, draw):
    """EVO-1"""
    cut = 1 + choice.uniform_index(draw, len(mother) - 1)
    return mother[:cut] + father[cut:]


def mutation(genes, situation, draw):
    """EVO-2"""
    place = choice.uniform_index(draw, len(genes))
    if place >= len(situation):
        gene = 1 - genes[place]
    elif genes[place] == WILDCARD:
        gene = situation[place]
    else:
        gene = WILDCARD
    return encoding.replaced(genes, place, gene)


def offspring(population, situation, draws, rate):
    """EVO-3"""
    mother = choice.weighted_index(draws["mother"], fitnesses(population))
    father = choice.weighted_index(draws["father"], fitnesses(population))
    child = crossover(population["genes"][mother], population["genes"][father], draws["cut"])
    return mutation(child, situation, draws["locus"]) if draws["mutate"] < rate else child


def weakest(population, candidates):
    """EVO-4"""
    return choice.best([-value for value in fitnesses(population)], candidates)[0]


def put(population, slot, genes, successes):
    """EVO-4"""
    population["genes"][slot] = genes
    population["used"][slot] = True
    population["trials"][slot] = successes
    population["hits"][slot] = successes * bits_of(population)


def learn_transition(population, situation, outcome, draws, rate):
    """EVO-5"""
    nearest, said = closest(population, situation), forecast(population, situation)
    for slot in nearest:
        judge(population, slot, outcome)
    if said == outcome:
        return
    taken = weakest(population, slots(population))
    put(population, taken, situation + outcome, 1)
    child = offspring(population, situation, draws, rate)
    put(population, weakest(population, encoding.without(slots(population), taken)), child, 0)


def new_engine(counts, seat, settings):
    """SE-1"""
    bits = encoding.length(encoding.without(counts, seat))
    return [new_population(settings["population"], bits) for _ in range(counts[seat])]


def learn(populations, counts, seat, before, joint, draws, rate):
    """SE-1"""
    situation = encoding.opponents_code(before, counts, seat)
    outcome = encoding.opponents_code(joint, counts, seat)
    learn_transition(populations[before[seat]], situation, outcome, draws, rate)


def predict(populations, counts, seat, joint):
    """SE-2"""
    code = forecast(populations[joint[seat]], encoding.opponents_code(joint, counts, seat))
    others = encoding.decode(code, encoding.without(counts, seat))
    return [*others[:seat], joint[seat], *others[seat:]]


def action_values(replies):
    """VAL-1"""
    shift = min(0.0, *replies)
    weights = [reply - shift for reply in replies]
    mass = arithmetic.total(weights)
    if mass > arithmetic.TIE * max(abs(reply) for reply in replies):
        return [weight / mass for weight in weights]
    return [1 / len(replies)] * len(replies)


def values_in_range(replies, lowest, highest):
    """VAL-4"""
    bottom, top = min(lowest, *replies), max(highest, *replies)
    if top == bottom:
        return [1 / len(replies)] * len(replies)
    return [(reply - bottom) / (top - bottom) for reply in replies]


def best_reply(values, draw):
    """VAL-2"""
    return choice.pick(draw, choice.best(values, range(len(values))))


def proportional_reply(values, draw):
    """VAL-3"""
    return choice.weighted_index(draw, values)
