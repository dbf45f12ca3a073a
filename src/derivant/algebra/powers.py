"""Logarithms, exponentials, roots, absolute values and powers.

Logs and even roots are taken of absolute values, where their laws hold without conditions:
wherever log(ab) is defined it is log|a| + log|b|. A known sign then removes the bars.
"""

from fractions import Fraction
from math import floor

from derivant.algebra.budget import OutOfReach, OverBudget
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, ZERO, Atom, Change, Form, constant, product, total
from derivant.algebra.fractions_apart import apart
from derivant.algebra.leaves import Index, delta
from derivant.algebra.polynomials import Rational, prime_powers
from derivant.algebra.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    of_power,
)

_MAX_ROOT = 1000


class Multiplicative(Atom):
    """An atom whose logarithm can be taken apart."""

    def logarithm(self, context: Context) -> Form:
        raise NotImplementedError


class Abs(Multiplicative):
    algebraic = True
    topic = "absolute values"

    def set_up(self, context: Context) -> None:
        self.relation = self.parts[0] ** 2
        self.integer = self.parts[0].integer

    def rebuilt(self, context: Context, change: Change) -> Form:
        return absolute(context, change(self.parts[0]))

    def derivative(self, context: Context, derive: Change) -> Form:
        return derive(self.parts[0]) * self.form / self.parts[0]

    def logarithm(self, context: Context) -> Form:
        return log(context, self.parts[0])

    def signs(self, context: Context) -> Signs:
        return of_power(context.signs(self.parts[0]), 2)

    def bounds(self) -> tuple[Form, ...]:
        return self.form - self.parts[0], self.form + self.parts[0]


def absolute(context: Context, form: Form) -> Form:
    if not form or context.shows(form, NONNEGATIVE):
        return form
    scale, factors = form.factors()
    return product(
        factor**k if k % 2 == 0 else _magnitude(context, factor) ** k for factor, k in factors.items()
    ).scaled(max(scale, -scale))


def _magnitude(context: Context, factor: Form) -> Form:
    if context.shows(factor, NONPOSITIVE):
        return -factor
    return factor if context.asks(factor, NONNEGATIVE) else context.make(Abs, None, (factor,)).form


class Log(Atom):
    """log|part|, of a prime or of one irreducible factor."""

    topic = "logarithms"

    def rebuilt(self, context: Context, change: Change) -> Form:
        return log(context, change(self.parts[0]))

    def derivative(self, context: Context, derive: Change) -> Form:
        return derive(self.parts[0]) / self.parts[0]

    def signs(self, context: Context) -> Signs:
        part = self.parts[0]
        return context.signs(_magnitude(context, part) - ONE) if context.shows(part, NONZERO) else ANY


def log(context: Context, form: Form) -> Form:
    """log|form|"""
    scale, factors = form.factors()
    return total(
        (
            factor.atom.logarithm(context)
            if isinstance(factor.atom, Multiplicative)
            else context.make(Log, None, (factor,)).form
        ).scaled(k)
        for factor, k in (*factors.items(), *_primes(scale))
    )


def _primes(value: Rational) -> list[tuple[Form, int]]:
    return [(constant(prime), k) for prime, k in prime_powers(value)]


class Exp(Multiplicative):
    """e to the power of one term, with coefficient 1."""

    topic = "exponentials"

    def rebuilt(self, context: Context, change: Change) -> Form:
        return exp(context, change(self.parts[0]))

    def derivative(self, context: Context, derive: Change) -> Form:
        return derive(self.parts[0]) * self.form

    def logarithm(self, context: Context) -> Form:
        return self.parts[0]

    def signs(self, context: Context) -> Signs:
        return POSITIVE

    def bounds(self) -> tuple[Form, ...]:
        return (self.form - ONE - self.parts[0],)


def exp(context: Context, form: Form) -> Form:
    def base(term: Form) -> Form:
        if isinstance(term.atom, Log) and context.asks(term.atom.parts[0], NONZERO):
            return _magnitude(context, term.atom.parts[0])
        return context.make(Exp, None, (term,)).form

    return product(
        _rational_power(context, base(term), coefficient.offset)
        for term, coefficient in apart(context, form, lambda _: True).items()
    )


class Root(Multiplicative):
    """The tag is a prime. Under a square root stands something that is not negative."""

    tag: int
    algebraic = True
    topic = "roots"

    def set_up(self, context: Context) -> None:
        self.degree, self.relation = self.tag, self.parts[0]

    def rebuilt(self, context: Context, change: Change) -> Form:
        return root(context, change(self.parts[0]), self.tag)

    def derivative(self, context: Context, derive: Change) -> Form:
        return derive(self.parts[0]) * self.form / self.parts[0].scaled(self.tag)

    def logarithm(self, context: Context) -> Form:
        return log(context, self.parts[0]).scaled(Fraction(1, self.tag))

    def signs(self, context: Context) -> Signs:
        signs = context.signs(self.parts[0])
        return of_power(signs, 2) if self.tag == 2 else signs


def root(context: Context, form: Form, degree: int) -> Form:
    """An even root is that of |form|; an odd one keeps the sign."""
    if not form:
        return ZERO
    if degree % 2 == 0:
        return _power_of_magnitude(context, form, Fraction(1, degree))
    scale, factors = form.factors()
    return product(
        _rational_power(context, factor, Fraction(k, degree))
        for factor, k in (*factors.items(), *_primes(scale))
    ).scaled(1 if scale > 0 else -1)


def _power_of_magnitude(context: Context, form: Form, exponent: Rational) -> Form:
    scale, factors = form.factors()
    return product(
        _rational_power(
            context, factor if k * exponent % 2 == 0 else _magnitude(context, factor), k * exponent
        )
        for factor, k in (*factors.items(), *_primes(scale))
    )


def _rational_power(context: Context, base: Form, exponent: Rational) -> Form:
    """Through roots of prime degree alone: x^(3/4) is √x · √√x, and x^(5/6) is √x · ∛x."""
    if exponent.denominator == 1:
        return base**exponent.numerator
    result, whole = ONE, Fraction(exponent)
    for prime, depth in prime_powers(exponent.denominator):
        if prime > _MAX_ROOT:
            raise OverBudget
        degree = prime**depth
        share = exponent.numerator * pow(exponent.denominator // degree, -1, degree) % degree
        whole -= Fraction(share, degree)
        radical = base
        for _ in range(depth):
            radical = context.make(Root, prime, (radical,)).form
            degree //= prime
            result *= radical ** (share // degree)
            share %= degree
    if whole < 0 < exponent and not context.asks(base, NONZERO):
        return context.make(Power, None, (base, constant(exponent))).form
    return result * base ** floor(whole)


class Power(Multiplicative):
    """A power whose base is not known to be positive. Those that are go through exp and log."""

    topic = "powers of something that may be 0 or negative"

    def rebuilt(self, context: Context, change: Change) -> Form:
        base, exponent = map(change, self.parts)
        if self.parts[1].integer and not exponent.integer and not context.shows(base, NONNEGATIVE):
            raise OutOfReach("a power of a negative number whose exponent may not be whole")
        if (value := exponent.number) is not None and value.denominator % 2:
            return root(context, base, value.denominator) ** value.numerator
        return power(context, base, exponent)

    def derivative(self, context: Context, derive: Change) -> Form:
        base, exponent = self.parts
        # A number with an odd denominator allows a negative base, which `power` does not expect.
        if derive(exponent) or exponent.number is not None:
            return super().derivative(context, derive)
        return derive(base) * exponent * power(context, base, exponent - ONE)

    def logarithm(self, context: Context) -> Form:
        return self.parts[1] * log(context, self.parts[0])

    def signs(self, context: Context) -> Signs:
        base = context.signs(self.parts[0])
        return base | POSITIVE if base & NEGATIVE == 0 else base | NONZERO


class Alternating(Power):
    """(−1) to a whole power."""

    algebraic = True
    relation = ONE


def power(context: Context, base: Form, exponent: Form) -> Form:
    """Taken to be defined: the exponent is whole, or the base is not negative."""
    value = exponent.number
    if value is not None and value.denominator == 1:
        return base**value.numerator
    if not base or (value is None and context.shows(base, NULL)):
        return delta(context, exponent)
    if value is not None:
        return _power_of_magnitude(context, base, value)
    if not exponent.integer:
        # n(n + 1)/2 is whole without looking it, and so may have a negative base.
        may_be_whole = all(atom.integer for atom in exponent.atoms)
        if context.asks(base, POSITIVE if may_be_whole else NONZERO):
            return exp(context, exponent * log(context, base))
        return context.make(Power, None, (base, exponent)).form
    scale, factors = base.factors()
    return product(
        _whole_power(context, factor, exponent.scaled(k))
        for factor, k in (*factors.items(), (constant(scale), 1))
    )


def _whole_power(context: Context, factor: Form, exponent: Form) -> Form:
    if context.shows(factor, POSITIVE):
        return exp(context, exponent * log(context, factor))
    terms = [(Form({m: 1}), int(c)) for m, c in exponent.terms.items() if m]
    if context.shows(factor, NEGATIVE):
        minus = constant(-1)
        signs = (context.make(Alternating, None, (minus, term)).form for term, c in terms if c % 2)
        return product(signs) * minus ** int(exponent.offset % 2) * _whole_power(context, -factor, exponent)
    # A base that may be 0 allows no negative piece: xⁿ splits as x·xⁿ⁻¹, never xⁿ⁻¹ as xⁿ/x.
    nonzero = context.asks(factor, NONZERO)
    lowest = [0 if nonzero else _lowest(context, term) for term, _ in terms]
    pieces = [(term, c, low) for (term, c), low in zip(terms, lowest, strict=True) if low is not None]
    rest = int(exponent.offset) + sum(c * low for _, c, low in pieces)
    if not nonzero and (len(pieces) < len(terms) or rest < 0 or any(c < 0 for _, c in terms)):
        return context.make(Power, None, (factor, exponent)).form
    return factor**rest * product(
        context.make(Power, None, (factor, term.shifted(-low))).form ** c for term, c, low in pieces
    )


def _lowest(context: Context, term: Form) -> int | None:
    if isinstance(term.atom, Index) and not term.atom.is_arbitrary and term.atom.lower.number == 0:
        return 0
    return 1 if context.shows(term, POSITIVE) else 0 if context.shows(term, NONNEGATIVE) else None
