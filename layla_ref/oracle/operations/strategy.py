"""Operations of the Strategy Engine."""

from dataclasses import fields

import numpy as np

from layla_ref.arrays import Bits, Bools, Floats, Ints
from layla_ref.oracle.boundaries import scaled_share, tied
from layla_ref.oracle.dice import Dice, Shape
from layla_ref.oracle.forms import Form, Sizes
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.records import Record, Word
from layla_ref.oracle.vocabulary import (
    CHOOSING_DRAW,
    DRAW,
    JOINT,
    PLACE,
    SHARE,
    Counts,
    alone,
    batched,
    bits,
    distribution,
    flag,
    integer,
    member,
    payoff,
    probability,
)
from layla_ref.strategy import evolution, nearest, rules, values
from layla_ref.strategy.engine import StrategyEngine
from layla_ref.strategy.evolution import BreedingDraws
from layla_ref.strategy.rules import WILDCARD, Population


def _genes(dice: Dice, shape: Shape, sizes: Sizes) -> Ints:
    in_condition = np.arange(shape[-1]) < shape[-1] // 2
    return np.where(in_condition & (dice.uniform(shape) > 0.75), WILDCARD, dice.below(2, shape))


def _plausible(sampled: Population) -> Population:
    used = sampled.used
    hits = sampled.hits % (rules.bit_count(sampled) * sampled.trials + 1)
    return Population(sampled.genes * used[..., None], used, sampled.trials * used, hits * used)


def _population(axes: str, name: str) -> Record:
    forms = {
        "genes": bits(f"{axes} 2*others", low=WILDCARD, sampler=_genes),
        "used": flag(axes),
        "trials": integer(axes, sampler=lambda dice, shape, _: dice.below(4, shape)),
        "hits": integer(axes),
    }
    return Record(forms, Population, name, _plausible)


_POPULATION = _population("slots", "Population")
POPULATIONS = _population("own slots", "Populations")
_GENES = bits("2*others", low=WILDCARD, sampler=_genes)
_SITUATION: dict[str, Form] = {"population": _POPULATION, "situation": bits("others")}
BREEDING_DRAWS = Record(
    {each.name: DRAW for each in fields(BreedingDraws)}, BreedingDraws, "BreedingDraws"
)
_BREEDING: dict[str, Form] = {"draws": BREEDING_DRAWS, "mutation_rate": SHARE}
_BREEDING_BOUNDARIES = {f"draws.{x}": scaled_share for x in ("mother", "father", "cut", "locus")}
VALUES = distribution("own")


def _forecast(population: Population, situation: Bits) -> tuple[Bools, Bits]:
    view = nearest.match_rules(population, situation)
    return view.closest, view.forecast


def _transition(
    population: Population,
    situation: Bits,
    outcome: Bits,
    draws: BreedingDraws,
    mutation_rate: float,
) -> Population:
    scored, wrong = evolution.score_forecast(nearest.match_rules(population, situation), outcome)
    return (
        evolution.breed_rule(scored, situation, outcome, draws, mutation_rate) if wrong else scored
    )


def _replace(population: Population, among: Bools, genes: Bits, successes: int) -> Population:
    return evolution.replace_rule(
        population, evolution.weakest(population, among), genes, successes
    )


def _engine(
    action_counts: Counts, seat: int, populations: Population, rate: float = 0
) -> StrategyEngine:
    engine = StrategyEngine(alone(action_counts, seat), populations.used.shape[-1], rate)
    engine.state = batched(populations)
    return engine


def _learn(
    action_counts: Counts,
    seat: int,
    populations: Population,
    before: Ints,
    joint: Ints,
    draws: BreedingDraws,
    mutation_rate: float,
) -> Population:
    engine = _engine(action_counts, seat, populations, mutation_rate)
    engine.learn(before[None], joint[None], np.array([True]), batched(draws))
    return member(engine.state)


def _predict(action_counts: Counts, seat: int, populations: Population, joint: Ints) -> Ints:
    return member(_engine(action_counts, seat, populations).predict(joint[None]))


def _reply(reply: str, **given: Floats) -> Ints:
    return (values.best_reply if reply == "best" else values.proportional_reply)(**given)


def _some(dice: Dice, shape: Shape, sizes: Sizes) -> Bools:
    return np.asarray((dice.uniform(shape) < 0.7) | (np.arange(shape[0]) == dice.below(shape[0])))


LEARN = Operation(
    name="strategy.learn",
    summary="Learn the transition between two joint actions.",
    clauses=("SE-1", "EVO-5"),
    takes={**PLACE, "populations": POPULATIONS, "before": JOINT, "joint": JOINT, **_BREEDING},
    gives={"populations": POPULATIONS},
    reference=_learn,
    boundaries=_BREEDING_BOUNDARIES,
)
PREDICT = Operation(
    name="strategy.predict",
    summary="The joint action that is expected after this one.",
    clauses=("SE-2",),
    takes={**PLACE, "populations": POPULATIONS, "joint": JOINT},
    gives={"expected": JOINT},
    reference=_predict,
)
SHARES = Operation(
    name="values.shares",
    summary="The action values m.",
    clauses=("VAL-1",),
    takes={"replies": payoff("own")},
    gives={"values": VALUES},
    reference=values.action_values,
)

OPERATIONS = (
    Operation(
        name="rules.distance",
        summary="The distance from the condition in each slot, used or not, to a situation.",
        clauses=("RULE-2", "RULE-1"),
        takes=_SITUATION,
        gives={"distance": integer("slots")},
        reference=rules.distance,
    ),
    Operation(
        name="rules.fitness",
        summary="The fitness of each slot.",
        clauses=("RULE-3",),
        takes={"population": _POPULATION},
        gives={"fitness": probability("slots")},
        reference=rules.fitness,
    ),
    Operation(
        name="rules.judge",
        summary="Judge some slots against an outcome.",
        clauses=("RULE-4",),
        takes={"population": _POPULATION, "which": flag("slots"), "outcome": bits("others")},
        gives={"population": _POPULATION},
        reference=rules.judge_rules,
    ),
    Operation(
        name="rules.forecast",
        summary="The closest rules to a situation, and their forecast.",
        clauses=("NEAR-1", "NEAR-2"),
        takes=_SITUATION,
        gives={"closest": flag("slots"), "forecast": bits("others")},
        reference=_forecast,
        blame={"forecast": "NEAR-2"},
    ),
    Operation(
        name="evolution.crossover",
        summary="The child of two rules.",
        clauses=("EVO-1",),
        at_least={"others": 1},
        takes={"mother": _GENES, "father": _GENES, "draw": CHOOSING_DRAW},
        gives={"genes": _GENES},
        reference=evolution.crossover,
        boundaries={"draw": scaled_share},
        exact_on_grid=True,
    ),
    Operation(
        name="evolution.mutation",
        summary="A rule with one gene changed.",
        clauses=("EVO-2",),
        at_least={"others": 1},
        takes={"genes": _GENES, "situation": bits("others"), "draw": CHOOSING_DRAW},
        gives={"genes": _GENES},
        reference=lambda **given: evolution.mutation(happens=np.array(True), **given),
        boundaries={"draw": scaled_share},
        exact_on_grid=True,
    ),
    Operation(
        name="evolution.offspring",
        summary="Choose two parents, cross them, and perhaps mutate the child.",
        clauses=("EVO-3",),
        at_least={"others": 1},
        takes={**_SITUATION, **_BREEDING},
        gives={"genes": _GENES},
        reference=lambda mutation_rate, **given: evolution.offspring(rate=mutation_rate, **given),
        boundaries=_BREEDING_BOUNDARIES,
    ),
    Operation(
        name="evolution.replace",
        summary="Put a rule with so many successes in the weakest of a non-empty set of slots.",
        clauses=("EVO-4",),
        takes={
            "genes": _GENES,
            "population": _POPULATION,
            "among": flag("slots", sampler=_some),
            "successes": integer(high=1, wrap=int),
        },
        gives={"population": _POPULATION},
        reference=_replace,
    ),
    Operation(
        name="evolution.learn",
        summary="One population after a transition from a situation to its outcome.",
        clauses=("EVO-5",),
        takes={**_SITUATION, "outcome": bits("others"), **_BREEDING},
        gives={"population": _POPULATION},
        reference=_transition,
        boundaries=_BREEDING_BOUNDARIES,
    ),
    LEARN,
    PREDICT,
    SHARES,
    Operation(
        name="values.reply",
        summary="NOCOORDDECIDENEXT: the choice from the action values alone.",
        clauses=("VAL-2", "VAL-3"),
        takes={"values": VALUES, "draw": CHOOSING_DRAW, "reply": Word(("best", "proportional"))},
        gives={"action": integer()},
        reference=_reply,
        blame={"": lambda reply, **_: "VAL-2" if reply == "best" else "VAL-3"},
        boundaries={"values": tied, "draw": scaled_share},
        exact_on_grid=True,
    ),
)
