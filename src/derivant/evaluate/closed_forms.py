"""Exact forms of irrational constants, to recognise a zero that no interval can.

A form is a quotient of polynomials in constants such as √2, log 3, e and π. Every rewriting here is
an identity, so an empty numerator proves that the number is 0. Any other numerator proves nothing.
"""

from fractions import Fraction
from math import floor, gcd, isqrt, lcm
from typing import Any, NamedTuple

from derivant.evaluate.limits import MAX_BITS, Unknown

type Rational = int | Fraction
# ("root", polynomial) has an exponent strictly between 0 and 1. The others are ("log", polynomial),
# ("exp", monomial), ("π", None), and (function, arguments) for what is not understood.
type Atom = tuple[str, Any]
type Monomial = frozenset[tuple[Atom, Rational]]
type Polynomial = frozenset[tuple[Monomial, Rational]]

_MAX_TERMS = 200
_UNIT: Monomial = frozenset()
_ONE: Polynomial = frozenset({(_UNIT, 1)})


class Form(NamedTuple):
    top: Polynomial
    bottom: Polynomial = _ONE

    @property
    def rational(self) -> Rational | None:
        if not self.top:
            return 0
        monomial, coefficient = next(iter(self.bottom))
        ratio = Fraction(dict(self.top).get(monomial, 0), coefficient)
        return ratio if self.top == frozenset((m, c * ratio) for m, c in self.bottom) else None


def constant(value: Rational) -> Form:
    return Form(frozenset({(_UNIT, value)} if value else ()))


def opaque() -> Form:
    """A number that is related to no other."""
    return _atom(("?", object()))


def combine(operation: str, *forms: Form) -> Form:
    """The form of an operation of `Real` on numbers of these forms."""
    match operation, forms:
        case "add", (a, b):
            return _add(a, b)
        case "multiply", (a, b):
            return _multiply(a, b)
        case "reciprocal", (a,):
            return _reciprocal(a)
        case "exp", (a,) if a.bottom == _ONE:
            return _exp(a.top)
        case "log", (a,) if _is_plainly_positive(a.top) or _is_plainly_positive(a.bottom):
            return _add(_log(a.top), _multiply(constant(-1), _log(a.bottom)))
        case "sin" | "cos", (a,) if (value := _at_simple_angle(operation, a)) is not None:
            return value
        case "π", ():
            return _PI
    return _atom((operation + "?", forms))


def _atom(atom: Atom, exponent: Rational = 1) -> Form:
    return Form(frozenset({(frozenset({(atom, exponent)}), 1)}))


_PI = _atom(("π", None))


def _collect(terms: list[tuple[Monomial, Rational]]) -> Polynomial:
    total: dict[Monomial, Rational] = {}
    for monomial, coefficient in terms:
        if coefficient.numerator.bit_length() + coefficient.denominator.bit_length() > MAX_BITS:
            raise Unknown
        total[monomial] = total.get(monomial, 0) + coefficient
    return frozenset(term for term in total.items() if term[1])


def _times(p: Polynomial, q: Polynomial) -> Polynomial:
    if _ONE in (p, q):
        return q if p == _ONE else p
    if len(p) * len(q) > _MAX_TERMS:
        raise Unknown
    terms: list[tuple[Monomial, Rational]] = []
    for first, a in p:
        for second, b in q:
            exponents = dict(first)
            released = _ONE
            for atom, exponent in second:
                exponents[atom] = exponents.get(atom, 0) + exponent
                if atom[0] == "root" and exponents[atom] >= 1:
                    exponents[atom] -= 1
                    released = _times(released, atom[1])
            monomial = frozenset(factor for factor in exponents.items() if factor[1])
            terms += _times(frozenset({(monomial, a * b)}), released)
    return _collect(terms)


def _add(a: Form, b: Form) -> Form:
    if a.bottom == b.bottom:
        return Form(_collect([*a.top, *b.top]), a.bottom)
    return Form(_collect([*_times(a.top, b.bottom), *_times(b.top, a.bottom)]), _times(a.bottom, b.bottom))


def _multiply(a: Form, b: Form) -> Form:
    if a.top == b.bottom or b.top == a.bottom:
        return Form(b.top, a.bottom) if a.top == b.bottom else Form(a.top, b.bottom)
    return Form(_times(a.top, b.top), _times(a.bottom, b.bottom))


def _reciprocal(a: Form) -> Form:
    if len(a.top) != 1:
        return Form(a.bottom, a.top)
    ((monomial, coefficient),) = a.top
    result = _multiply(Form(a.bottom), constant(1 / Fraction(coefficient)))
    for atom, exponent in monomial:
        result = _multiply(
            result, _power(atom[1], -exponent) if atom[0] == "root" else _atom(atom, -exponent)
        )
    return result


def _power(positive: Polynomial, exponent: Rational) -> Form:
    whole = floor(exponent)
    if abs(whole) > _MAX_TERMS:
        raise Unknown
    result = _atom(("root", positive), exponent - whole) if exponent != whole else Form(_ONE)
    factor = Form(positive) if whole >= 0 else _reciprocal(Form(positive))
    for _ in range(abs(whole)):
        result = _multiply(result, factor)
    return result


def _exp(argument: Polynomial) -> Form:
    result = Form(_ONE)
    for monomial, coefficient in argument:
        match list(monomial):
            case [(("log", inner), 1)]:
                result = _multiply(result, _power(inner, coefficient))
            case _:
                result = _multiply(result, _atom(("exp", monomial), coefficient))
    return result


def _is_plainly_positive(p: Polynomial) -> bool:
    return all(c > 0 and all(atom[0] in ("root", "exp", "π") for atom, _ in m) for m, c in p)


def _content(p: Polynomial) -> Polynomial:
    """The positive term that leaves coprime whole coefficients, and no exponential in common."""
    size = Fraction(gcd(*(c.numerator for _, c in p)), lcm(*(c.denominator for _, c in p)))
    kinds = ("exp", "root", "π") if len(p) == 1 else ("exp",)
    atoms = {atom for monomial, _ in p for atom, _ in monomial if atom[0] in kinds}
    lowest = {atom: min(dict(monomial).get(atom, 0) for monomial, _ in p) for atom in atoms}
    return frozenset({(frozenset(factor for factor in lowest.items() if factor[1]), size)})


def _log(positive: Polynomial) -> Form:
    ((monomial, coefficient),) = content = _content(positive)
    rest: Polynomial = frozenset((m - monomial, 1 if c > 0 else -1) for m, c in positive)
    if len(positive) > 1:
        rest = _times(positive, _reciprocal(Form(content)).top)
    pieces: list[tuple[Form, Rational]] = [] if rest == _ONE else [(_atom(("log", rest)), 1)]
    for whole, direction in ((coefficient.numerator, 1), (coefficient.denominator, -1)):
        pieces += [(_atom(("log", constant(p).top)), direction * times) for p, times in _factors(whole)]
    for (kind, inner), exponent in monomial:
        piece = Form(frozenset({(inner, 1)})) if kind == "exp" else _atom(("log", inner or _PI.top))
        pieces.append((piece, exponent))
    return Form(_collect([(m, c * weight) for piece, weight in pieces for m, c in piece.top]))


def _factors(whole: int) -> list[tuple[int, int]]:
    """Small prime factors with their multiplicities, and whatever is left."""
    if whole.bit_length() > 2000:
        raise Unknown
    found = []
    for divisor in range(2, 200):
        if divisor * divisor > whole:
            break
        times = 0
        while whole % divisor == 0:
            whole //= divisor
            times += 1
        if times:
            found.append((divisor, times))
    if whole > 1:
        found.append((isqrt(whole), 2) if isqrt(whole) ** 2 == whole else (whole, 1))
    return found


_SQUARED_SINES = {0: 0, 30: Fraction(1, 4), 45: Fraction(1, 2), 60: Fraction(3, 4), 90: 1}


def _at_simple_angle(function: str, angle: Form) -> Form | None:
    half_turns = _multiply(angle, _reciprocal(_PI)).rational
    if half_turns is None:
        return None
    degrees = (180 * half_turns + (90 if function == "cos" else 0)) % 360
    acute = min(degrees % 180, 180 - degrees % 180)
    square = next((value for known, value in _SQUARED_SINES.items() if known == acute), None)
    if not square:
        return None if square is None else constant(0)
    size = _exp(_multiply(constant(Fraction(1, 2)), _log(constant(square).top)).top)  # type: ignore[arg-type]
    return _multiply(constant(1 if degrees < 180 else -1), size)
