"""Operations of the Strategy Engine."""

from dataclasses import fields, replace

import numpy as np

from layla_ref.arrays import Bits, Bools, Floats, Ints, Own, Vector
from layla_ref.oracle.forms.arrays import Array
from layla_ref.oracle.forms.common import (
    CHOOSING_DRAW,
    JOINT,
    SHARE,
    ActionCounts,
    bits,
    counter,
    counts,
    distribution,
    draw,
    flag,
    integer,
    payoff,
    probability,
)
from layla_ref.oracle.forms.containers import Object, Word
from layla_ref.oracle.forms.form import Sizes
from layla_ref.oracle.forms.sampler import Sampler, Shape
from layla_ref.oracle.operations.operation import PLACE, Operation, Values, field
from layla_ref.oracle.operations.perturbations import scale_share, shift_ties
from layla_ref.oracle.operations.teams import blank_seats, member, stack
from layla_ref.oracle.operations.utility import REPLY_PAYOFFS
from layla_ref.strategy import evolution, nearest, rules, values
from layla_ref.strategy.engine import StrategyEngine
from layla_ref.strategy.evolution import BreedingDraws
from layla_ref.strategy.rules import WILDCARD, Population
from layla_ref.utility.encoding import Encoding


def _genes(sampler: Sampler, shape: Shape, sizes: Sizes) -> Ints:
    """Some rules of a large case are all 0 or all 1, so that distances and hits get high."""
    extreme = sampler.uniform((*shape[:-1], 1)) < 0.3 * sampler.is_large
    in_condition = np.arange(shape[-1]) < shape[-1] // 2
    mixed = np.where(
        in_condition & (sampler.uniform(shape) > 0.75), WILDCARD, sampler.below(2, shape)
    )
    return np.where(extreme, sampler.below(2, extreme.shape), mixed)


def _code(sampler: Sampler, shape: Shape, sizes: Sizes) -> Ints:
    return _genes(sampler, (2 * shape[0],), sizes)[shape[0] :]


def _values(sampler: Sampler, shape: Shape, sizes: Sizes) -> Floats:
    """From version 2 on, action values need not sum to 1."""
    is_share = sampler.version == 1 or sampler.chance(0.5)
    return (distribution if is_share else probability)("own").sample(sampler, sizes)


def _repair_population(sampled: Population) -> Population:
    """Unused slots are 0, and no rule has more hits than it could have made."""
    used = sampled.used
    hits = sampled.hits % (rules.bit_count(sampled) * sampled.trials + 1)
    return Population(sampled.genes * used[..., None], used, sampled.trials * used, hits * used)


def _population(axes: str, name: str) -> Object[Population]:
    forms = {
        "genes": bits(f"{axes} 2*others", low=WILDCARD, random=_genes),
        "used": flag(axes, random=lambda s, shape, _: s.uniform(shape) < s.one_of([0.6, 0.9, 1])),
        "trials": counter(axes, random=counts(0, 3)),
        "hits": counter(axes, random=lambda sampler, shape, _: sampler.below(2**50, shape)),
    }
    return Object(forms, Population, name, _repair_population)


_POPULATION = _population("slots", "Population")
POPULATIONS = _population("own slots", "Populations")
_GENES = bits("2*others", low=WILDCARD, random=_genes)
_CODE = bits("others", random=_code)
_SITUATION = field("population", _POPULATION).add("situation", _CODE)
BREEDING_DRAWS = Object(
    {each.name: draw for each in fields(BreedingDraws)}, BreedingDraws, "BreedingDraws"
)
_BREEDING_BOUNDARIES = {f"draws.{x}": scale_share for x in ("mother", "father", "cut", "locus")}
_SOME_BITS = {"others": (1, 4096)}
VALUES: Array[Vector[Own]] = probability("own", random=_values)


def _forecast(population: Population, situation: Bits) -> tuple[Bools, Bits]:
    match = nearest.match_rules(population, situation)
    return match.closest, match.forecast


def _transition(
    population: Population, situation: Bits, outcome: Bits, draws: BreedingDraws, rate: float
) -> Population:
    scored, wrong = evolution.score_forecast(nearest.match_rules(population, situation), outcome)
    return evolution.breed_rule(scored, situation, outcome, draws, rate) if wrong else scored


def _replace(genes: Bits, population: Population, among: Bools, successes: int) -> Population:
    slot = evolution.weakest(population, among)
    return evolution.replace_rule(population, slot, genes, successes)


def _engine(
    action_counts: ActionCounts, seat: int, populations: Population, rate: float = 0
) -> StrategyEngine:
    engine = StrategyEngine(blank_seats(action_counts, [seat]), populations.used.shape[-1], rate)
    engine.state = stack(populations)
    return engine


def _learn(
    action_counts: ActionCounts,
    seat: int,
    populations: Population,
    before: Ints,
    joint: Ints,
    draws: BreedingDraws,
    mutation_rate: float,
) -> Population:
    engine = _engine(action_counts, seat, populations, mutation_rate)
    engine.learn(before[None], joint[None], np.array([True]), stack(draws))
    return member(engine.state)


def _predict(action_counts: ActionCounts, seat: int, populations: Population, joint: Ints) -> Ints:
    return member(_engine(action_counts, seat, populations).predict(joint[None]))


def _miss_by_a_bit(inputs: Values, sampler: Sampler) -> Values:
    """In a long code, an outcome that is the forecast but for one bit, which may be in any word."""
    if "others" not in sampler.lengths:
        return inputs
    _, forecast = _forecast(inputs["population"], inputs["situation"])
    return inputs | {
        "outcome": forecast ^ (np.arange(len(forecast)) == sampler.index(len(forecast)))
    }


def miss_by_a_player(
    expected: Ints, action_counts: ActionCounts, seat: int, sampler: Sampler
) -> Ints:
    """A joint action that is as expected but for one opponent."""
    opponent = np.delete(np.arange(len(expected)), seat)[sampler.index(len(expected) - 1)]
    return np.asarray((expected + (np.arange(len(expected)) == opponent)) % action_counts)


def repair_consequents(
    populations: Population, action_counts: ActionCounts, seat: int
) -> Population:
    """Rules that forecast only actions that the opponents have."""
    code = Encoding(action_counts[:seat] + action_counts[seat + 1 :])
    conditions, consequents = np.split(populations.genes, 2, axis=-1)
    genes = np.concat([conditions, code.encode(code.decode(consequents))], axis=-1)
    return replace(populations, genes=genes)


def _nearly_foresee(inputs: Values, sampler: Sampler) -> Values:
    if not sampler.lengths.keys() & {"others", "players"}:
        return inputs
    place = inputs["action_counts"], inputs["seat"]
    populations = repair_consequents(inputs["populations"], *place)
    joint = miss_by_a_player(_predict(*place, populations, inputs["before"]), *place, sampler)
    return inputs | {"populations": populations, "joint": joint}


def _reply(action_values: Vector[Own], draw: Floats, reply: str) -> Ints:
    choose = values.best_reply if reply == "best" else values.proportional_reply
    return choose(action_values, draw)


def _some_slots(sampler: Sampler, shape: Shape, sizes: Sizes) -> Bools:
    return np.asarray(
        (sampler.uniform(shape) < 0.7) | (np.arange(shape[0]) == sampler.below(shape[0]))
    )


LEARN = Operation(
    name="strategy.learn",
    summary="Learn the transition between two joint actions.",
    clauses=("SE-1", "EVO-5"),
    takes=PLACE.add("populations", POPULATIONS)
    .add("before", JOINT)
    .add("joint", JOINT)
    .add("draws", BREEDING_DRAWS)
    .add("mutation_rate", SHARE),
    gives=field("populations", POPULATIONS),
    reference=_learn,
    repair=_nearly_foresee,
    boundaries=_BREEDING_BOUNDARIES,
)
PREDICT = Operation(
    name="strategy.predict",
    summary="The joint action that is expected after this one.",
    clauses=("SE-2",),
    takes=PLACE.add("populations", POPULATIONS).add("joint", JOINT),
    gives=field("expected", JOINT),
    reference=_predict,
)
SHARES = Operation(
    name="values.shares",
    summary="The action values m, as shares of their sum.",
    clauses=("VAL-1",),
    takes=field("replies", REPLY_PAYOFFS),
    gives=field("values", VALUES),
    reference=values.action_values,
)
IN_RANGE = Operation(
    name="values.range",
    summary="The action values m, within the range of the replies and the payoffs received.",
    clauses=("VAL-4",),
    takes=field("replies", REPLY_PAYOFFS).add("lowest", payoff).add("highest", payoff),
    gives=field("values", VALUES),
    reference=values.values_in_range,
    since=2,
    repair=lambda inputs, _: inputs | {"lowest": np.minimum(inputs["lowest"], inputs["highest"])},
)

OPERATIONS = (
    Operation(
        name="rules.distance",
        summary="The distance from the condition in each slot, used or not, to a situation.",
        clauses=("RULE-2", "RULE-1"),
        takes=_SITUATION,
        gives=field("distance", integer("slots")),
        reference=rules.distance,
    ),
    Operation(
        name="rules.fitness",
        summary="The fitness of each slot.",
        clauses=("RULE-3",),
        takes=field("population", _POPULATION),
        gives=field("fitness", probability("slots")),
        reference=rules.fitness,
    ),
    Operation(
        name="rules.judge",
        summary="Judge some slots against an outcome.",
        clauses=("RULE-4",),
        takes=field("population", _POPULATION).add("which", flag("slots")).add("outcome", _CODE),
        gives=field("population", _POPULATION),
        reference=rules.judge_rules,
    ),
    Operation(
        name="rules.forecast",
        summary="The closest rules to a situation, and their forecast.",
        clauses=("NEAR-1", "NEAR-2"),
        takes=_SITUATION,
        gives=field("closest", flag("slots")).add("forecast", _CODE),
        reference=_forecast,
        blame={"forecast": "NEAR-2"},
    ),
    Operation(
        name="evolution.crossover",
        summary="The child of two rules.",
        clauses=("EVO-1",),
        takes=field("mother", _GENES).add("father", _GENES).add("draw", CHOOSING_DRAW),
        gives=field("genes", _GENES),
        reference=evolution.crossover,
        boundaries={"draw": scale_share},
        exact_on_grid=True,
        axes=_SOME_BITS,
    ),
    Operation(
        name="evolution.mutation",
        summary="A rule with one gene changed.",
        clauses=("EVO-2",),
        takes=field("genes", _GENES).add("situation", _CODE).add("draw", CHOOSING_DRAW),
        gives=field("genes", _GENES),
        reference=lambda genes, code, draw: evolution.mutation(genes, code, np.array(True), draw),
        boundaries={"draw": scale_share},
        exact_on_grid=True,
        axes=_SOME_BITS,
    ),
    Operation(
        name="evolution.offspring",
        summary="Choose two parents, cross them, and perhaps mutate the child.",
        clauses=("EVO-3",),
        takes=_SITUATION.add("draws", BREEDING_DRAWS).add("mutation_rate", SHARE),
        gives=field("genes", _GENES),
        reference=evolution.offspring,
        boundaries=_BREEDING_BOUNDARIES,
        axes=_SOME_BITS,
    ),
    Operation(
        name="evolution.replace",
        summary="Put a rule with so many successes in the weakest of a non-empty set of slots.",
        clauses=("EVO-4",),
        takes=field("genes", _GENES)
        .add("population", _POPULATION)
        .add("among", flag("slots", random=_some_slots))
        .add("successes", integer(high=1).to(int)),
        gives=field("population", _POPULATION),
        reference=_replace,
    ),
    Operation(
        name="evolution.learn",
        summary="One population after a transition from a situation to its outcome.",
        clauses=("EVO-5",),
        takes=_SITUATION.add("outcome", _CODE)
        .add("draws", BREEDING_DRAWS)
        .add("mutation_rate", SHARE),
        gives=field("population", _POPULATION),
        reference=_transition,
        repair=_miss_by_a_bit,
        boundaries=_BREEDING_BOUNDARIES,
    ),
    LEARN,
    PREDICT,
    SHARES,
    IN_RANGE,
    Operation(
        name="values.reply",
        summary="NOCOORDDECIDENEXT: the choice from the action values alone.",
        clauses=("VAL-2", "VAL-3"),
        takes=field("values", VALUES)
        .add("draw", CHOOSING_DRAW)
        .add("reply", Word(("best", "proportional"))),
        gives=field("action", integer),
        reference=_reply,
        blame={"": lambda reply, **_: "VAL-2" if reply == "best" else "VAL-3"},
        boundaries={"values": shift_ties, "draw": scale_share},
        exact_on_grid=True,
    ),
)
