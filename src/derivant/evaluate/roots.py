"""Guesses at where a function of one number is 0, from its values alone. Callers check them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, zip_longest
from math import floor
from typing import NamedTuple

from derivant.evaluate.functions import divide, root, sqrt
from derivant.evaluate.limits import Budget, NoValue, Value
from derivant.evaluate.reals import Real, approximate, sign, simplest

type Curve = Callable[[Value], Value]
type Coefficients = list[Value]  # lowest degree first

# Uneven, so that a symmetric curve seldom takes one value twice. Small ones serve narrow domains.
_STEPS = (0, 1, 3, 7, -2, 12, -5, 20, -9, 33)
_SMALL_STEPS = tuple(Fraction(step, 256) for step in _STEPS[1:])
_GRID = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, Fraction(1, 2), Fraction(-1, 2), 10, -10, 100, -100)


class Quotient(NamedTuple):
    top: Coefficients
    bottom: Coefficients


def interpolate(curve: Curve, start: Value, is_whole: bool, budget: Budget) -> Quotient | None:
    """The curve as a quotient of low polynomials, if it seems to be one (Thiele's continued fraction)."""
    origin = start if type(start) is not Real else round(approximate(start) * 16) / Fraction(16)
    knots: list[tuple[Value, Value]] = []
    for step in _STEPS if is_whole else _STEPS + _SMALL_STEPS:
        x = simplest(origin + step)
        try:
            term = simplest(curve(x))
            is_irrational = type(term) is Real
            for depth, (knot, earlier) in enumerate(knots, start=1):
                budget.spend(150 if type(term) is Real else 8)
                if not sign(term - earlier):
                    if depth == len(knots) and (depth > 1 or step not in _STEPS[:2]):
                        return _expanded(knots)
                    break
                term = divide(x - knot, term - earlier)
            else:
                knots.append((x, term))
        except NoValue:
            continue
        if len(knots) > (4 if is_irrational else 8):
            break
    return None


def _expanded(knots: Sequence[tuple[Value, Value]]) -> Quotient:
    top: Coefficients = [knots[-1][1]]
    bottom: Coefficients = [1]
    for knot, term in reversed(knots[:-1]):
        columns = zip_longest(top, bottom, [0, *bottom], fillvalue=0)
        top, bottom = [simplest(term * a - knot * b + shifted) for a, b, shifted in columns], top
    return Quotient(_trimmed(top), _trimmed(bottom))


def _trimmed(coefficients: Coefficients) -> Coefficients:
    while coefficients and not sign(coefficients[-1]):
        coefficients = coefficients[:-1]
    return coefficients


def polynomial_roots(coefficients: Coefficients) -> list[Value]:
    with suppress(NoValue):
        match coefficients:
            case [b, a]:
                return [simplest(divide(-b, a))]
            case [c, b, a]:
                spread = sqrt(simplest(b * b - 4 * a * c))
                return [simplest(divide(way * spread - b, 2 * a)) for way in ((1, -1) if spread else (1,))]
            case [c, _, _, *_]:
                return _higher_roots(coefficients)
    return []


def _higher_roots(coefficients: Coefficients) -> list[Value]:
    def partial_sums(x: Value) -> Coefficients:
        sums = [coefficients[-1]]
        for coefficient in coefficients[-2::-1]:
            sums.append(sums[-1] * x + coefficient)
        return sums

    if not any(coefficients[1:-1]):
        return real_roots(divide(-coefficients[0], coefficients[-1]), len(coefficients) - 1)
    if not any(coefficients[1::2]):
        return [*real_roots(square, 2) for square in polynomial_roots(coefficients[::2])]
    near = scan(lambda x: partial_sums(x)[-1], ())
    for x in near:
        *quotient, remainder = partial_sums(x)
        if not sign(remainder):
            return [x, *polynomial_roots(quotient[::-1])]
    return near


def real_roots(value: Value, degree: int) -> list[Value]:
    if degree % 2 == 0 and sign(value) < 0:
        return []
    found = simplest(root(value, degree))
    return [found] if degree % 2 else [found, -found]


def scan(curve: Curve, landmarks: Iterable[Value]) -> list[Value]:
    """Zeros among simple numbers, and simple numbers at or close to each change of sign."""
    zeros, brackets = _survey(curve, landmarks)
    return zeros + [*_close_in(curve, low, high) for low, high in brackets]


def narrow_brackets(curve: Curve, landmarks: Iterable[Value]) -> Iterator[tuple[Fraction, Fraction]]:
    """Pairs of numbers that agree to about ten digits, at which the curve has opposite signs."""
    for bracket in _survey(curve, landmarks)[1]:
        with suppress(NoValue, ArithmeticError):
            a, b = _close_in(curve, *bracket)
            for _ in range(12):
                before, after = approximate(curve(a)), approximate(curve(b))
                a, b = b, Fraction(float(b - after * (b - a) / (after - before)))
                width = abs(b) / 2**36
                if abs(b - a) < width:
                    if sign(curve(b - width)) * sign(curve(b + width)) < 0:
                        yield b - width, b + width
                    break


def _survey(curve: Curve, landmarks: Iterable[Value]) -> tuple[list[Value], list[tuple[Value, Value]]]:
    """The zeros met, and the neighbours nearest 0 between which the sign changes."""
    signs = []
    for x in sorted({*_GRID, *landmarks}, key=approximate):
        with suppress(NoValue):
            signs.append((x, sign(curve(x))))
    changes = [(approximate(a), approximate(b)) for (a, s), (b, t) in pairwise(signs) if s * t < 0]
    changes.sort(key=lambda ends: abs(ends[0] + ends[1]))
    return [x for x, direction in signs if not direction], [
        (simplest(a), simplest(b)) for a, b in changes[:3]
    ]


def _close_in(curve: Curve, low: Value, high: Value) -> tuple[Value, Value]:
    """Bisects at simple numbers, and so lands on a root that is one."""
    with suppress(NoValue):
        sign_at_low = sign(curve(low))
        for _ in range(9):
            quarter = Fraction(high - low, 4)
            x = between(low + quarter, high - quarter)
            direction = sign(curve(x))
            if not direction:
                return x, x
            low, high = (x, high) if direction == sign_at_low else (low, x)
    return low, high


def between(low: Fraction | None, high: Fraction | None) -> Value:
    """The simplest number strictly between two limits, either of which may be missing."""
    if low is None or low < 0:
        return 0 if high is None or high > 0 else -between(-high, None if low is None else -low)
    whole = floor(low)
    if high is None or whole + 1 < high:
        return whole + 1
    return whole + Fraction(1, between(1 / (high - whole), None if low == whole else 1 / (low - whole)))


def around(points: Iterable[Value]) -> list[Value]:
    """The points, and one from each stretch into which they cut the line."""
    cuts = {approximate(point): point for point in points}
    return [*(between(low, high) for low, high in pairwise([None, *sorted(cuts), None])), *cuts.values()]
