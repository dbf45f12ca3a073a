"""The known functions of scalars, each with its domain and its derivative."""

from collections.abc import Callable
from fractions import Fraction
from math import comb, factorial

from derivant.evaluate.limits import MAX_BITS, Undefined, Unknown, Value
from derivant.evaluate.reals import RATIONALS, Real, bit_size, sign, simplest
from derivant.evaluate.scalars import Dual, standing

_HALF = Fraction(1, 2)
_MAX_FACTORIAL = 3000


def _require(holds: bool) -> None:
    if not holds:
        raise Undefined


def _sign(x: Value) -> int:
    return sign(standing(x))


def _chain(x: Dual, value: Value, slope: Value) -> Dual:
    return Dual(x.tag, value, slope * x.slope)


def _corner(x: Value) -> int:
    """The absolute value or a root of 0, which has no derivative if that 0 moves."""
    if type(x) is Dual:
        raise Undefined(certain=_sign(x.slope) != 0)
    return 0


def pi() -> Real:
    return Real("π")


def divide(a: Value, b: Value) -> Value:
    if type(a) is int and type(b) is int and b:
        return Fraction(a, b) if a % b else a // b
    return a * reciprocal(b)


def reciprocal(x: Value) -> Value:
    if type(x) is Dual:
        value = reciprocal(x.value)
        return _chain(x, value, -(value * value))
    _require(sign(x) != 0)
    return Real("reciprocal", x) if type(x) is Real else simplest(Fraction(x.denominator, x.numerator))


def whole_power(x: Value, k: int) -> Value:
    if k <= 0:
        return whole_power(reciprocal(x), -k) if k else 1
    if type(x) is Dual:
        return _chain(x, whole_power(x.value, k), k * whole_power(x.value, k - 1))
    if type(x) is not Real and (bit_size(x) * k <= MAX_BITS or x in (0, 1, -1)):
        return x ** (k if bit_size(x) > 1 else 2 - k % 2)
    if type(x) is Real and k <= 64:
        half = whole_power(x, k // 2)
        return half * half * (x if k % 2 else 1)
    return (sign(x) if k % 2 else 1) * exp(k * log(absolute(x))) if sign(x) else 0


def power(x: Value, exponent: Value, whole_by_form: bool = False) -> Value:
    if type(exponent) is Fraction:
        exponent = simplest(exponent)
    if type(exponent) is int and (whole_by_form or _sign(x) > 0):
        return whole_power(x, exponent)
    is_odd_root = type(exponent) in RATIONALS and exponent.denominator % 2
    if is_odd_root and (_sign(x) < 0 or _sign(x) == 0 == exponent):
        raise Undefined(certain=False)  # Other books give it a value.
    if _sign(x) <= 0:
        _require(_sign(x) == 0 and _sign(exponent) > 0)
        if type(x) is Dual and _sign(exponent - 1) >= 0:
            raise Undefined(certain=False)
        return _corner(x)
    if type(exponent) is Fraction:
        if type(x) is Dual:
            value = power(x.value, exponent)
            return _chain(x, value, exponent * divide(value, x.value))
        if type(x) in RATIONALS:
            top, bottom = (_exact_root(part, exponent.denominator) for part in (x.numerator, x.denominator))
            if top and bottom:
                return whole_power(divide(top, bottom), exponent.numerator)
    return exp(exponent * log(x))


def _exact_root(whole: int, degree: int) -> int | None:
    if whole == 1:
        return 1
    if whole.bit_length() > 1000 or degree > whole.bit_length():
        return None
    guess: int = round(whole ** (1 / degree))
    return guess if guess**degree == whole else None


def sqrt(x: Value) -> Value:
    return power(x, _HALF)


def root(x: Value, degree: Value) -> Value:
    if _sign(x) < 0 and type(degree) is int and degree % 2:
        return -power(-x, reciprocal(degree))
    return power(x, reciprocal(degree))


def absolute(x: Value) -> Value:
    direction = _sign(x)
    return x * direction if direction else _corner(x)


def signum(x: Value) -> Value:
    return _sign(x) or _corner(x)


def exp(x: Value) -> Value:
    if type(x) is Dual:
        value = exp(x.value)
        return _chain(x, value, value)
    return Real("exp", x) if x else 1


def log(x: Value, base: Value = None) -> Value:
    if base is not None:
        return divide(log(x), log(base))
    if type(x) is Dual:
        return _chain(x, log(x.value), reciprocal(x.value))
    _require(sign(x) > 0)
    if type(x) is Real and x.operation == "exp":
        return x.arguments[0]
    return 0 if x == 1 else Real("log", x)


def sin(x: Value) -> Value:
    if type(x) is Dual:
        return _chain(x, sin(x.value), cos(x.value))
    return Real("sin", x) if x else 0


def cos(x: Value) -> Value:
    if type(x) is Dual:
        return _chain(x, cos(x.value), -sin(x.value))
    return Real("cos", x) if x else 1


def arctan(x: Value) -> Value:
    if type(x) is Dual:
        return _chain(x, arctan(x.value), reciprocal(1 + x.value * x.value))
    return pi() * Fraction(x, 4) if x in (0, 1, -1) else Real("arctan", x)


def arcsin(x: Value) -> Value:
    return 2 * arctan(divide(x, 1 + sqrt(1 - x * x)))


def gamma(x: Value) -> Value:
    if type(x) is Dual:
        value = gamma(x.value)
        return _chain(x, value, value * _polygamma(x.value, 0))
    _require(sign(x) > 0)
    x = simplest(x)
    return factorial(x - 1) if type(x) is int and x <= _MAX_FACTORIAL else Real("gamma", x)


def _polygamma(x: Value, order: int) -> Value:
    if type(x) is Dual:
        return _chain(x, _polygamma(x.value, order), _polygamma(x.value, order + 1))
    return Real("polygamma", x, order)


def _factorial(x: Value) -> Value:
    _require(_sign(x) >= 0)
    return gamma(x + 1)


def _binomial(a: Value, k: Value) -> Value:
    _require(_sign(k) >= 0 and _sign(a - k) >= 0)
    if type(k) is int and k <= 50:
        return falling_binomial(a, k)
    return divide(gamma(a + 1), gamma(k + 1) * gamma(a - k + 1))


def falling_binomial(a: Value, k: int) -> Value:
    """a(a − 1)…(a − k + 1)/k!, which any a has."""
    if type(a) is int and a >= 0 and k * a.bit_length() <= MAX_BITS:
        return comb(a, k)
    if k > 50:
        raise Unknown
    result = 1
    for step in range(k):
        result = result * (a - step)
    return divide(result, factorial(k))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "exp": exp,
    "log": log,
    "sqrt": sqrt,
    "root": root,
    "abs": absolute,
    "sign": signum,
    "equal": lambda a, b: 1 - signum(a - b) ** 2,
    "factorial": _factorial,
    "binom": _binomial,
    "gamma": gamma,
    "sin": sin,
    "cos": cos,
    "tan": lambda x: divide(sin(x), cos(x)),
    "cot": lambda x: divide(cos(x), sin(x)),
    "sec": lambda x: reciprocal(cos(x)),
    "csc": lambda x: reciprocal(sin(x)),
    "arcsin": arcsin,
    "arccos": lambda x: pi() * _HALF - arcsin(x),
    "arctan": arctan,
    "sinh": lambda x: (exp(x) - exp(-x)) * _HALF,
    "cosh": lambda x: (exp(x) + exp(-x)) * _HALF,
    "tanh": lambda x: divide(exp(2 * x) - 1, exp(2 * x) + 1),
    "coth": lambda x: divide(exp(2 * x) + 1, exp(2 * x) - 1),
    "arsinh": lambda x: log(x + sqrt(x * x + 1)),
    "arcosh": lambda x: log(x + sqrt(x - 1) * sqrt(x + 1)),
    "artanh": lambda x: (log(1 + x) - log(1 - x)) * _HALF,
}
