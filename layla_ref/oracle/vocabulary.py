"""The forms that many operations share."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, fields, replace
from functools import cache, partial
from typing import TypeVar, cast

import numpy as np
from pydantic import JsonValue, TypeAdapter, ValidationError
from pydantic_core import to_json, to_jsonable_python

from layla_ref.arrays import Bits, Entry, Floats, Grid, Ints
from layla_ref.batch.state import map_leaves
from layla_ref.batch.team import Seats
from layla_ref.games.normal_form import MAX_PAYOFF
from layla_ref.oracle.dice import Dice, Shape
from layla_ref.oracle.forms import Array, FormError, Json, Leaf, Sizes
from layla_ref.oracle.tolerances import Quantity
from layla_ref.settings import Settings
from layla_ref.utility.encoding import width

Tree = TypeVar("Tree")
Counts = tuple[int, ...]


def _payoffs(dice: Dice, shape: Shape, sizes: Sizes) -> Floats:
    """All payoffs of a case have one scale, which is sometimes very small or large."""
    if "exponent" not in sizes.lengths:
        sizes.lengths["exponent"] = dice.one_of([0, 0, 0, -12, 12])
    low = dice.one_of([0, -4, -8])
    return np.ldexp(dice.reals(low, low + 8, shape), sizes.lengths["exponent"])


def _distributions(dice: Dice, shape: Shape, sizes: Sizes) -> Floats:
    if dice.coarse:
        quarters = dice.below(shape[-1], (*shape[:-1], 4))
        return np.asarray((quarters[..., None] == np.arange(shape[-1])).mean(axis=-2))
    weights = (0.001 + dice.uniform(shape)) ** dice.one_of([1, 1, 6])
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _bits(numbers: Ints) -> Bits:
    return numbers.astype(np.int8)


def _pair(pair: Ints) -> object:
    return Entry(pair[0, ...], pair[1, ...])  # type: ignore[type-var]


def _sampled_reals(low: float, high: float) -> Callable[[Dice, Shape, Sizes], Floats]:
    return lambda dice, shape, _: dice.reals(low, high, shape)


# Rounding may lift a probability a little above 1, and a port's state is the next input.
probability = partial(
    Array, float, quantity=Quantity.PROBABILITY, high=1.001, sampler=_sampled_reals(0, 1)
)
distribution = partial(probability, sampler=_distributions)
score = partial(
    Array, float, quantity=Quantity.SCORE, low=-1e12, high=1e12, sampler=_sampled_reals(-1, 1)
)
weight = partial(score, quantity=Quantity.WEIGHT)
payoff = partial(
    Array, float, quantity=Quantity.PAYOFF, low=-MAX_PAYOFF, high=MAX_PAYOFF, sampler=_payoffs
)
draw = partial(
    Array,
    float,
    quantity=Quantity.DRAW,
    high=1 - 2**-53,
    sampler=lambda dice, shape, _: dice.draws(shape),
)
flag = partial(Array, bool)
integer = partial(Array, int)
bits = partial(integer, high=1, wrap=_bits)
grid = partial(probability, wrap=Grid)

SHARE = probability(high=1, wrap=float)
NATURAL = integer(low=1, wrap=int)
DRAW = draw()
CHOOSING_DRAW = draw(sampler=lambda dice, shape, _: dice.draws(shape, 4 if dice.coarse else 2**24))
"""For an operation that is exact on a grid, where it often falls right on a boundary."""


def entry(axes: str) -> Array:
    """A pair of indices along two axes."""
    return integer("2", below=axes, wrap=_pair)


def length_of(axis: str, least: int, most: int) -> Array:
    """A number that is the length of an axis."""
    return integer(
        low=least, high=most, wrap=int, fixes=lambda length, sizes: sizes.fix(axis, int(length))
    )


def _fix_counts(counts: Ints, sizes: Sizes) -> None:
    sizes.counts = tuple(counts.tolist())
    sizes.fix("bits", sum(map(width, sizes.counts)), "the code of action_counts")


def _fix_seat(seat: Ints, sizes: Sizes) -> None:
    own = sizes.counts[int(seat)]
    sizes.lengths.update(seat=int(seat), own=own, others=sizes.lengths["bits"] - width(own))


COUNTS = integer(
    "players",
    low=1,
    high=1024,
    sampler=lambda dice, shape, _: 1 + dice.below(5, shape),
    wrap=lambda counts: tuple(counts.tolist()),
    fixes=_fix_counts,
)
SEAT = integer(below="players", wrap=int, fixes=_fix_seat)
PEER = replace(SEAT, fixes=lambda peer, sizes: sizes.lengths.update(peer=sizes.counts[int(peer)]))
JOINT = integer("players", below="counts")
PLACE = {"action_counts": COUNTS, "seat": SEAT}


def small_settings(dice: Dice) -> Settings:
    """Random settings under which a few rounds reach every branch. None is left to its default."""
    least = dice.size(1, 4)
    return Settings(
        dialect=dice.one_of(("paper", "slides")),
        hidden_units=dice.size(1, 3),
        learning_rate=float(dice.reals(0.25, 0.75)),
        memory=dice.size(1, 5),
        lesson_size=dice.size(1, 3),
        training_ramp=dice.size(2, 12),
        error_window=dice.size(1, 3),
        utility_threshold=float(dice.uniform()),
        min_exploration=least,
        max_exploration=least + dice.size(0, 3),
        population=dice.size(2, 4),
        mutation_rate=float(dice.reals(0, 1)),
        strategy_threshold=float(0.4 + 0.6 * dice.uniform()),
        reply=dice.one_of(("best", "proportional")),
        neighbourhood=dice.one_of(("ring", "complete", "random")),
        neighbours=dice.size(1, 3),
        ranks=dice.one_of((2, 3, None)),
        optimism=float(dice.reals(0, 1)),
        compromise=float(dice.reals(0, 2)),
        delta=float(dice.reals(0.25, 0.75)),
        profile_threshold=float(dice.uniform() / 8),
        profile_evidence=float(1.01 + dice.uniform()),
        carry=dice.one_of(("full", "weighted")),
        prior=dice.one_of(("uniform", "frequency")),
        gain_reading=dice.one_of(("level", "difference", "indicator")),
        randomisation=float(dice.reals(0, 0.5)),
    )


@cache
def _settings_parser() -> TypeAdapter[Settings]:
    return TypeAdapter(Settings)


class SettingsForm:
    """The parameters by their names in :clause:`SET-1`. The oracle always sends them all."""

    def load(self, value: object, sizes: Sizes, path: str) -> Settings:
        names = {each.name for each in fields(Settings)}
        if isinstance(value, dict) and (unknown := value.keys() - names):
            raise FormError(path, f"has the unknown field {min(unknown)!r:.60}")
        try:
            settings = _settings_parser().validate_json(to_json(value), strict=True)
        except ValidationError as error:
            raise FormError(path, f"is not valid: {first_problem(error)}") from None
        return self._fixing(settings, sizes)

    def _fixing(self, settings: Settings, sizes: Sizes) -> Settings:
        sizes.lengths.update(
            units=settings.hidden_units, memory=settings.memory, slots=settings.population
        )
        return settings

    def dump(self, value: object) -> JsonValue:
        return cast("Json", to_jsonable_python(asdict(cast("Settings", value))))

    def sample(self, dice: Dice, sizes: Sizes) -> Settings:
        return self._fixing(small_settings(dice), sizes)

    def leaves(self, value: object, path: str) -> Iterator[Leaf]:
        yield from ()

    def schema(self) -> Json:
        properties: Json = {
            name: {key: rule for key, rule in each.items() if key != "default"}
            for name, each in _settings_parser().json_schema()["properties"].items()
        }
        return {"title": "Settings", "type": "object", "properties": properties}


SETTINGS = SettingsForm()


def first_problem(error: ValidationError) -> str:
    """The first of pydantic's complaints, in one line."""
    problem = error.errors(include_url=False, include_input=False)[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place:.80}: {problem['msg']:.200}".removeprefix(": ")


def copied(tree: Tree) -> Tree:
    """A state that normative code may write to."""
    return map_leaves(lambda _, leaf: leaf.copy(), tree)


def batched(tree: Tree) -> Tree:
    """A copy of one agent's state, as that of a team of one."""
    return map_leaves(lambda _, leaf: leaf[None].copy(), tree)


def member(tree: Tree, place: int = 0) -> Tree:
    """One member of a batch."""
    return map_leaves(lambda _, leaf: leaf[place, ...], tree)


def alone(action_counts: Counts, seat: int) -> Seats:
    """The seats of a team of one whose state is about to be replaced."""
    return Seats(action_counts, np.array([seat]), lambda _, count: np.zeros((1, count)))
