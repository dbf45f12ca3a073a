"""Sets of possible signs, as bits. Knowing nothing is ANY, so an unknown sign can never pass a test."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from operator import or_

type Signs = int
NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7

OF_COMPARISON = {"=": NULL, "≠": NONZERO, "<": NEGATIVE, "≤": NONPOSITIVE, ">": POSITIVE, "≥": NONNEGATIVE}


def of_number(value: int | Fraction) -> Signs:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL


def within(signs: Signs, allowed: Signs) -> bool:
    return not signs & ~allowed


def _table(operation: Callable[[int, int], int]) -> list[list[Signs]]:
    samples = [[v for v in range(-2, 3) if of_number(v) & signs] for signs in range(8)]
    return [
        [reduce(or_, (of_number(operation(a, b)) for a in left for b in right), 0) for right in samples]
        for left in samples
    ]


SUM, PRODUCT = _table(lambda a, b: a + b), _table(lambda a, b: a * b)


def of_sum(addends: Iterable[Signs]) -> Signs:
    result = NULL
    for signs in addends:
        result = SUM[result][signs]
        if result == ANY:
            break
    return result


def of_product(factors: Iterable[Signs]) -> Signs:
    result = POSITIVE
    for signs in factors:
        result = PRODUCT[result][signs]
    return result


def of_power(signs: Signs, exponent: int) -> Signs:
    """A negative power is taken to be defined. One of 0 may still stand in a term that a sum leaves out."""
    if exponent <= 0:
        signs = (signs & NONZERO or ANY) if exponent else POSITIVE
    return signs if exponent % 2 else signs & NULL | (POSITIVE if signs & NONZERO else 0)


def of_average(signs: Signs) -> Signs:
    """Of a sum of one or more terms, or a mean, where each has these signs."""
    return SUM[signs][signs]
