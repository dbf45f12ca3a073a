"""Numbers that are not known to be rational, and how to tell their sign for certain."""

from contextlib import suppress
from fractions import Fraction

from derivant.evaluate import closed_forms
from derivant.evaluate.closed_forms import Form
from derivant.evaluate.limits import Unknown, Value
lazy from derivant.evaluate import intervals

_FIRST_BITS = 64
_MOST_BITS = 6000
_MAX_DEPTH = 200


class Real:
    """An operation on numbers. It keeps its recipe, so it can be computed again more closely.

    `Real("inside", low, high)` is some one number between those two, and can get no closer.
    """

    __slots__ = ("_bits", "_enclosure", "_form", "arguments", "depth", "operation", "solves", "spread")

    def __init__(self, operation: str, *arguments: Value) -> None:
        self.operation = operation
        self.arguments = arguments
        # For a number that is known only as the root of an equation, which equation.
        self.solves: Value = None
        self._bits = 0
        self._form: Form | Unknown | None = None
        self.depth: int = 1 + max((a.depth for a in arguments if type(a) is Real), default=0)
        # The widest range of sizes in the recipe, in bits: it says how much cancellation to expect.
        self.spread: int = max([abs(intervals.magnitude(self.enclosure())), *map(_spread, arguments)])

    def enclosure(self, bits: int = _FIRST_BITS) -> Value:
        if bits > self._bits:
            if self._bits and self.depth > _MAX_DEPTH:
                raise Unknown
            parts = [
                a.enclosure(bits) if type(a) is Real else intervals.around(a, bits) for a in self.arguments
            ]
            self._enclosure = intervals.enclose(self.operation, parts, bits)
            self._bits = bits
        return self._enclosure

    def decimal(self, digits: int) -> str:
        with suppress(Unknown):
            self.enclosure(min(_FIRST_BITS + 4 * digits + 2 * self.spread, 2 * _MOST_BITS))
        return str(intervals.decimal(self._enclosure, digits))

    def form(self) -> Form:
        if self._form is None and self.operation == "inside":
            self._form = closed_forms.opaque()
        elif self._form is None:
            self._form = Unknown()
            if self.depth <= _MAX_DEPTH:
                parts = [a.form() if type(a) is Real else closed_forms.constant(a) for a in self.arguments]
                self._form = closed_forms.combine(self.operation, *parts)
        if isinstance(self._form, Unknown):
            raise Unknown
        return self._form

    def __add__(self, other: Value) -> Value:
        if type(other) not in NUMBERS:
            return NotImplemented
        return Real("add", self, other) if other else self

    def __mul__(self, other: Value) -> Value:
        if type(other) not in NUMBERS:
            return NotImplemented
        return 0 if not other else self if other == 1 else Real("multiply", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Value:
        return self * -1

    def __sub__(self, other: Value) -> Value:
        return 0 if other is self else self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other


RATIONALS = (int, Fraction)
NUMBERS = (int, Fraction, Real)


def bit_size(rational: int | Fraction) -> int:
    return max(rational.numerator.bit_length(), rational.denominator.bit_length())


def _spread(number: Value) -> int:
    return number.spread if type(number) is Real else bit_size(number)


def sign(number: Value) -> int:
    """-1, 0 or 1, with certainty; otherwise it raises Unknown."""
    if type(number) is not Real:
        return int(number.numerator > 0) - int(number.numerator < 0)
    found: int = intervals.sign(number.enclosure())
    if not found and simplest(number) != 0:
        found = intervals.sign(number.enclosure(min(200 + 2 * number.spread, _MOST_BITS)))
        if not found:
            raise Unknown
    return found


def simplest(number: Value) -> Value:
    """The same number, as an int or a Fraction if it is seen to be one."""
    if type(number) is Real:
        try:
            rational = number.form().rational
        except Unknown:
            return number
        number = number if rational is None else rational
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number


def approximate(number: Value, bits: int = _FIRST_BITS) -> Fraction:
    return Fraction(intervals.middle(number.enclosure(bits)) if type(number) is Real else number)
