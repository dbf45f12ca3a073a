"""Scalars that carry more than a number: a rate of change, or a value at each outcome."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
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
    """A value for each joint outcome of some sources, the last source varying fastest."""

    __slots__ = ("sources", "table")

    def __init__(self, sources: Sources, table: Sequence[Value]) -> None:
        self.sources = sources
        self.table = table

    def __add__(self, other: Value) -> Value:
        return pointwise(add, self, other) if type(other) in _SCALARS else NotImplemented

    def __mul__(self, other: Value) -> Value:
        return pointwise(mul, self, other) if type(other) in _SCALARS else NotImplemented

    __radd__ = __add__
    __rmul__ = __mul__


_SCALARS = (*NUMBERS, Dual, Random)


def pointwise(function: Callable[..., Value], *scalars: Value) -> Value:
    """The function of the scalars, outcome by outcome if any is random."""
    if Random not in map(type, scalars):
        return function(*scalars)
    sources = sources_of(scalars)
    return Random(
        sources, list(map(function, *(outcomes(scalar, sources) for scalar in scalars), strict=True))
    )


def sources_of(scalars: Sequence[Value]) -> Sources:
    return tuple(dict.fromkeys(*scalar.sources for scalar in scalars if type(scalar) is Random))


def outcomes(scalar: Value, sources: Sources) -> Sequence[Value]:
    """Its value at each joint outcome of `sources`, which include its own."""
    if type(scalar) is not Random:
        return [scalar] * len(weights(sources))
    if scalar.sources == sources:
        return scalar.table
    return [scalar.table[place] for place in _places(scalar.sources, sources)]


@lru_cache(maxsize=256)
def weights(sources: Sources) -> tuple[int, ...]:
    if prod(len(source.weights) for source in sources) > MAX_OUTCOMES:
        raise Unknown
    return tuple(map(prod, product(*(source.weights for source in sources))))


@lru_cache(maxsize=256)
def _places(own: Sources, sources: Sources) -> tuple[int, ...]:
    weights(sources)  # Refuses a space that is too large.
    strides = {source: prod(len(later.weights) for later in own[k + 1 :]) for k, source in enumerate(own)}
    steps = ([face * strides.get(source, 0) for face in range(len(source.weights))] for source in sources)
    return tuple(map(sum, product(*steps)))


def expectation(scalar: Value) -> Value:
    if type(scalar) is not Random:
        return scalar
    chances = weights(scalar.sources)
    mean = sum(map(mul, scalar.table, chances, strict=True)) * Fraction(1, sum(chances))
    return mean.numerator if type(mean) is Fraction and mean.denominator == 1 else mean


def covariance(a: Value, b: Value) -> Value:
    if type(a) is not Random or type(b) is not Random or set(a.sources).isdisjoint(b.sources):
        return 0
    return expectation(a * b) - expectation(a) * expectation(b)
