"""Enclosures of real numbers, on mpmath's interval kernel. Loaded at the first irrational number."""

from fractions import Fraction
from typing import Any

from mpmath import libmp
from mpmath.libmp import libmpi

from derivant.evaluate.limits import Unknown

type Interval = tuple[Any, Any]

_MAX_MAGNITUDE = 1 << 24
_PLAIN = {"add": libmpi.mpi_add, "multiply": libmpi.mpi_mul}
_ONE = (libmp.fone, libmp.fone)


def around(value: int | Fraction, bits: int) -> Interval:
    top, bottom = value.numerator, value.denominator
    if bottom == 1:
        return (libmp.from_int(top),) * 2
    return libmp.from_rational(top, bottom, bits, "f"), libmp.from_rational(top, bottom, bits, "c")


def enclose(operation: str, arguments: list[Interval], bits: int) -> Interval:
    result: Interval = (
        _PLAIN[operation](*arguments, bits) if operation in _PLAIN else _function(operation, arguments, bits)
    )
    if abs(magnitude(result)) > _MAX_MAGNITUDE:
        raise Unknown
    return result


def _function(operation: str, arguments: list[Interval], bits: int) -> Any:
    if operation == "π":
        return libmpi.mpi_pi(bits)
    x = arguments[0]
    match operation:
        case "inside":
            return x[0], arguments[1][1]
        case "reciprocal" if sign(x):
            return libmpi.mpi_div(_ONE, x, bits)
        case "exp" if magnitude(x) < 24:
            return _padded(libmpi.mpi_exp(x, bits + 10), bits)
        case "log" if sign(x) == 1:
            return _padded(libmpi.mpi_log(x, bits + 10), bits)
        case "sin" | "cos" if magnitude(x) < 500:
            return _padded(libmpi.mpi_cos_sin(x, bits + 10)[operation == "sin"], bits)
        case "arctan":
            return _padded(libmpi.mpi_atan(x, bits + 10), bits)
        case "gamma" if sign(x) == 1 and magnitude(x) < 18:
            bits = min(bits, 200)
            return _padded(libmpi.mpi_gamma(x, bits + 10), bits)
        case "polygamma" if sign(x) == 1 and abs(magnitude(x)) < 18:
            # Each is monotone for x > 0. mpmath bounds its error only absolutely, hence the slack.
            order = libmp.to_int(arguments[1][0])
            a, b = (libmp.mpf_psi(order, end, 120) for end in x)
            slack = libmp.from_man_exp(1, -80)
            ends = _padded((a, b) if libmp.mpf_le(a, b) else (b, a), 80)
            return libmpi.mpi_add(ends, (libmp.mpf_neg(slack), slack), 80)
    raise Unknown


def _padded(x: Interval, bits: int) -> Any:
    """mpmath rounds its approximation of a function outwards, which may still miss the last bit."""
    factor = (libmp.from_man_exp((1 << bits) - 1, -bits), libmp.from_man_exp((1 << bits) + 1, -bits))
    return libmpi.mpi_mul(x, factor, bits + 10)


def sign(x: Interval) -> int:
    """0 where the interval does not tell."""
    return 1 if libmp.mpf_sign(x[0]) > 0 else -1 if libmp.mpf_sign(x[1]) < 0 else 0


def magnitude(x: Interval) -> int:
    """About log₂ of the end that is further from 0."""
    return max((exponent + size for _, mantissa, exponent, size in x if mantissa), default=0)


def middle(x: Interval) -> Fraction:
    if abs(magnitude(x)) > 20_000:
        raise Unknown
    top, bottom = libmp.to_rational(libmpi.mpi_mid(x, max(x[0][3], x[1][3]) + 2))
    return Fraction(int(top), int(bottom))


def decimal(x: Interval, digits: int) -> str:
    return str(libmp.to_str(x[0], digits)).replace("e+", "e") if sign(x) else "0"
