"""Scalars that carry more than a number: a rate of change, or a value at each outcome."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from operator import add, mul
from typing import NamedTuple

from derivant.evaluate.limits import Unknown, Value
from derivant.evaluate.reals import NUMBERS

MAX_OUTCOMES = 1024


class _Arithmetic:
    __slots__ = ()

    def __neg__(self: Value) -> Value:
        return self * -1

    def __sub__(self: Value, other: Value) -> Value:
        return self + -other

    def __rsub__(self: Value, other: Value) -> Value:
        return -self + other


class Dual(_Arithmetic):
    """value + slope·ε with ε² = 0. Each derivative has its own ε, and the latest is outermost."""

    __slots__ = ("slope", "tag", "value")

    def __init__(self, tag: int, value: Value, slope: Value) -> None:
        self.tag = tag
        self.value = value
        self.slope = slope

    def __add__(self, other: Value) -> Value:
        if type(other) is Dual:
            if other.tag == self.tag:
                return Dual(self.tag, self.value + other.value, self.slope + other.slope)
            if other.tag > self.tag:
                return other + self
        elif type(other) not in NUMBERS:
            return NotImplemented
        return Dual(self.tag, self.value + other, self.slope)

    def __mul__(self, other: Value) -> Value:
        if type(other) is Dual:
            if other.tag == self.tag:
                slope = self.slope * other.value + self.value * other.slope
                return Dual(self.tag, self.value * other.value, slope)
            if other.tag > self.tag:
                return other * self
        elif type(other) not in NUMBERS:
            return NotImplemented
        return Dual(self.tag, self.value * other, self.slope * other)

    __radd__ = __add__
    __rmul__ = __mul__


def standing(scalar: Value) -> Value:
    """The number itself, without its rates of change."""
    while type(scalar) is Dual:
        scalar = scalar.value
    return scalar


class Source(NamedTuple):
    """A die whose faces have these weights. Different sources are independent."""

    key: Hashable
    weights: tuple[int, ...]


type Sources = tuple[Source, ...]


class Random(_Arithmetic):
    """A sum of tables. Each has a value for every joint outcome of its sources, the last varying fastest.

    They are joined only on demand, since the mean of 30 variables has too many outcomes to list.
    """

    def __init__(self, tables: Mapping[Sources, Sequence[Value]]) -> None:
        self.tables = tables

    @cached_property
    def sources(self) -> Sources:
        return tuple(dict.fromkeys(*sources for sources in self.tables))

    @cached_property
    def table(self) -> Sequence[Value]:
        first, *others = (_widened(table, own, self.sources) for own, table in self.tables.items())
        return [sum(row, start) for start, *row in zip(first, *others, strict=True)] if others else first

    @property
    def addends(self) -> list[Random]:
        return [Random({sources: table}) for sources, table in self.tables.items()]

    def __add__(self, other: Value) -> Value:
        if type(other) not in _SCALARS:
            return NotImplemented
        tables = dict(self.tables)
        for sources, table in other.tables.items() if type(other) is Random else [((), [other])]:
            tables[sources] = (
                list(map(add, tables[sources], table, strict=True)) if sources in tables else table
            )
        return Random(tables)

    def __mul__(self, other: Value) -> Value:
        if type(other) not in _SCALARS:
            return NotImplemented
        if type(other) is not Random:
            return Random({sources: [x * other for x in table] for sources, table in self.tables.items()})
        if _count(sources_of((self, other))) <= MAX_OUTCOMES:
            return pointwise(mul, self, other)
        if len(self.tables) * len(other.tables) > MAX_OUTCOMES:
            raise Unknown
        return sum(pointwise(mul, a, b) for a, b in product(self.addends, other.addends))

    __radd__ = __add__
    __rmul__ = __mul__


_SCALARS = (*NUMBERS, Dual, Random)


def pointwise(function: Callable[..., Value], *scalars: Value) -> Value:
    """The function of the scalars, outcome by outcome if any is random."""
    if Random not in map(type, scalars):
        return function(*scalars)
    sources = sources_of(scalars)
    columns = (outcomes(scalar, sources) for scalar in scalars)
    return Random({sources: list(map(function, *columns, strict=True))})


def sources_of(scalars: Sequence[Value]) -> Sources:
    return tuple(dict.fromkeys(*scalar.sources for scalar in scalars if type(scalar) is Random))


def outcomes(scalar: Value, sources: Sources) -> Sequence[Value]:
    """Its value at each joint outcome of `sources`, which include its own."""
    if type(scalar) is not Random:
        return [scalar] * len(weights(sources))
    return _widened(scalar.table, scalar.sources, sources)


def _widened(table: Sequence[Value], own: Sources, sources: Sources) -> Sequence[Value]:
    return table if own == sources else [table[place] for place in _places(own, sources)]


def _count(sources: Sources) -> int:
    return prod(len(source.weights) for source in sources)


@lru_cache(maxsize=256)
def weights(sources: Sources) -> tuple[int, ...]:
    if _count(sources) > MAX_OUTCOMES:
        raise Unknown
    return tuple(map(prod, product(*(source.weights for source in sources))))


@lru_cache(maxsize=256)
def _places(own: Sources, sources: Sources) -> tuple[int, ...]:
    weights(sources)  # Refuses a space that is too large.
    strides = {source: _count(own[k + 1 :]) for k, source in enumerate(own)}
    steps = ([face * strides.get(source, 0) for face in range(len(source.weights))] for source in sources)
    return tuple(map(sum, product(*steps)))


def expectation(scalar: Value) -> Value:
    if type(scalar) is not Random:
        return scalar
    mean: Value = 0
    for sources, table in scalar.tables.items():
        chances = weights(sources)
        mean += sum(map(mul, table, chances, strict=True)) * Fraction(1, sum(chances))
    return mean.numerator if type(mean) is Fraction and mean.denominator == 1 else mean


def covariance(a: Value, b: Value) -> Value:
    if type(a) is not Random or type(b) is not Random:
        return 0
    # Only tables that share a source are correlated.
    having: defaultdict[Source, list[Random]] = defaultdict(list)
    for y in b.addends:
        for source in y.sources:
            having[source].append(y)
    pairs = [(x, y) for x in a.addends for y in dict.fromkeys(*having[source] for source in x.sources)]
    if len(pairs) > MAX_OUTCOMES:
        raise Unknown
    return sum(expectation(x * y) - expectation(x) * expectation(y) for x, y in pairs)
