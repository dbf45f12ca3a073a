"""Sums and products of terms over atoms.

sympy's rings fix their generators in advance, whereas atoms appear while a line is read.
So terms are added and multiplied here, and sympy is handed just the atoms it needs to factor.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import TYPE_CHECKING

from derivant.algebra.budget import spend

if TYPE_CHECKING:
    from derivant.algebra.forms import Atom

Rational = int | Fraction
# Sorted, with repeats: x²/y is (1/y, x, x), since reciprocals have negative numbers.
Monomial = tuple["Atom", ...]
Terms = dict[Monomial, Rational]

# Past this size a polynomial is left unfactored, which can cost a proof but never gives a false one.
_FACTOR_TERMS, _FACTOR_DEGREE, _FACTOR_ATOMS, _FACTOR_BITS = 120, 24, 12, 200


def exact(value: Rational) -> Rational:
    """Whole numbers as ints, which multiply far faster than Fractions."""
    return value.numerator if value.denominator == 1 else value


def times(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    merged = sorted(left + right)
    if merged[0] < 0:
        for atom in merged[:]:
            if atom > 0:
                break
            if atom.reciprocal in merged:
                merged.remove(atom)
                merged.remove(atom.reciprocal)
    return tuple(merged)


def reciprocal(monomial: Monomial) -> Monomial:
    return tuple(atom.reciprocal for atom in reversed(monomial))


def powers(monomial: Monomial) -> dict[Atom, int]:
    found: dict[Atom, int] = {}
    for atom in monomial:
        base, step = (atom, 1) if atom > 0 else (atom.reciprocal, -1)
        found[base] = found.get(base, 0) + step
    return found


def cofactor(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    rest = list(monomial)
    for atom in divisor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def order(monomial: Monomial) -> tuple[int, Monomial]:
    return len(monomial), monomial[::-1]


def add_into(total: Terms, terms: Terms, scale: Rational = 1) -> None:
    for monomial, coefficient in terms.items():
        if value := total.get(monomial, 0) + coefficient * scale:
            total[monomial] = value
        else:
            del total[monomial]


def multiply(left: Terms, right: Terms) -> Terms:
    if not left or not right:
        return {}
    if len(left) == 1 == len(right):
        ((first, a),), ((second, b),) = left.items(), right.items()
        return {times(first, second): a * b}
    degree = len(next(iter(left))) + len(next(iter(right)))
    spend(len(left) * len(right) * (1 + degree // 8))
    product: Terms = {}
    for first, a in left.items():
        for second, b in right.items():
            monomial = times(first, second)
            if value := product.get(monomial, 0) + a * b:
                product[monomial] = value
            else:
                del product[monomial]
    return product


def common_monomial(terms: Iterable[Monomial]) -> Monomial:
    """Each atom to its lowest power, so that dividing by this leaves no reciprocal and no common atom."""
    shared: list[Atom] | None = None
    below: set[Monomial] = set()
    for monomial in terms:
        if shared is None:
            shared = [atom for atom in monomial if atom > 0]
        elif shared:
            shared = list((Counter(shared) & Counter(monomial)).elements())
        if monomial and monomial[0] < 0:
            below.add(tuple(atom for atom in monomial if atom < 0))
    deepest = {atom: max(other.count(atom) for other in below) for atom in set().union(*below)}
    return tuple(sorted([*(shared or ()), *(atom for atom, k in deepest.items() for _ in range(k))]))


def primitive(terms: Terms) -> tuple[Rational, Monomial, Terms]:
    """A number, a monomial, and a polynomial with coprime whole coefficients and a positive lead."""
    if monomial := common_monomial(terms):
        divisor = reciprocal(monomial)
        terms = {times(m, divisor): c for m, c in terms.items()}
    top = gcd(*(c.numerator for c in terms.values()))
    bottom = lcm(*(c.denominator for c in terms.values()))
    if terms[max(terms, key=order)] < 0:
        top = -top
    scaled: Terms = {m: c.numerator * (bottom // c.denominator) // top for m, c in terms.items()}
    return (top if bottom == 1 else Fraction(top, bottom)), monomial, scaled


def divide(terms: Terms, divisor: Terms) -> Terms | None:
    """The quotient by a primitive polynomial, if it is exact."""
    if len(terms) < 2 or not set().union(*divisor) <= {abs(atom) for m in terms for atom in m}:
        return None
    scale, monomial, rest = primitive(terms)
    lead = max(divisor, key=order)
    quotient: Terms = {}
    while rest:
        spend(len(rest) // 4 + len(divisor))
        top = max(rest, key=order)
        factor = cofactor(top, lead)
        if factor is None or rest[top] % divisor[lead]:
            return None
        coefficient = rest[top] // divisor[lead]
        quotient[times(factor, monomial)] = exact(coefficient * scale)
        add_into(rest, {times(factor, m): c for m, c in divisor.items()}, -coefficient)
    return quotient


def irreducible_factors(terms: Terms) -> list[tuple[Terms, int]]:
    """The factors of a primitive polynomial, each primitive too."""
    atoms = sorted(set().union(*terms))
    too_large = (
        len(terms) > _FACTOR_TERMS
        or len(atoms) > _FACTOR_ATOMS
        or max(map(len, terms)) > _FACTOR_DEGREE
        or max(abs(c.numerator) for c in terms.values()).bit_length() > _FACTOR_BITS
    )
    if too_large or _plainly_irreducible(terms, atoms):
        return [(terms, 1)]
    spend(40 * len(terms) * len(atoms))
    rows = frozenset((tuple(m.count(atom) for atom in atoms), int(c)) for m, c in terms.items())

    def monomial(exponents: tuple[int, ...]) -> Monomial:
        return tuple(atom for atom, k in zip(atoms, exponents, strict=True) for _ in range(k))

    return [
        (primitive({monomial(exponents): c for exponents, c in factor})[2], multiplicity)
        for factor, multiplicity in _factor_with_sympy(rows, len(atoms))
    ]


def _plainly_irreducible(terms: Terms, atoms: list[Atom]) -> bool:
    """If the polynomial is a·v + b, a factor without v has only atoms that a and b share.

    It then divides each group of terms that agree in their other atoms, so none can be a lone term.
    """
    for atom in atoms:
        if all(monomial.count(atom) < 2 for monomial in terms):
            with_it: set[Atom] = set().union(*(m for m in terms if atom in m))
            shared = with_it & set().union(*(m for m in terms if atom not in m))
            if 1 in Counter(tuple(a for a in m if a not in shared) for m in terms).values():
                return True
    return False


_Rows = frozenset[tuple[tuple[int, ...], int]]


@lru_cache(maxsize=4096)
def _factor_with_sympy(rows: _Rows, width: int) -> tuple[tuple[_Rows, int], ...]:
    from sympy import ZZ, ring

    polynomial = ring(f"v:{width}", ZZ)[0].from_dict(dict(rows))
    return tuple(
        (frozenset((exponents, int(c)) for exponents, c in factor.items()), multiplicity)
        for factor, multiplicity in polynomial.factor_list()[1]
    )


@lru_cache(maxsize=1024)
def prime_powers(value: Rational) -> tuple[tuple[int, int], ...]:
    """The factors of |value|. One that is too large to split is listed whole."""
    if abs(value) == 1:
        return ()
    from sympy import factorint

    return tuple(
        (int(prime), sign * int(k))
        for whole, sign in ((abs(value.numerator), 1), (value.denominator, -1))
        for prime, k in (factorint(whole, limit=10_000) if whole < 10**60 else {whole: 1}).items()
    )
