"""Sums and products of terms over atoms.

sympy's rings fix their generators in advance, whereas atoms appear while a line is read.
So terms are added and multiplied here, and sympy is handed just the atoms it needs to factor.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from math import gcd, isqrt, lcm

lazy from sympy import ZZ, ring

from derivant.algebra.budget import MAX_BITS, OverBudget, spend
lazy from derivant.algebra.forms import Atom

type Rational = int | Fraction
# Sorted, with repeats: x²/y is (1/y, x, x), since reciprocals have negative numbers.
type Monomial = tuple[Atom, ...]
type Terms = dict[Monomial, Rational]

# Past this size a polynomial is left unfactored, which can cost a proof but never gives a false one.
_FACTOR_TERMS, _FACTOR_DEGREE, _FACTOR_ATOMS, _FACTOR_BITS = 120, 24, 12, 200
_LARGEST_TRIAL = 2_000


def exact(value: Rational) -> Rational:
    """Whole numbers as ints, which multiply far faster than Fractions."""
    return value.numerator if value.denominator == 1 else value


def bits(value: Rational) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length() - 2


def times(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    return gathered(left + right)


def gathered(atoms: Iterable[Atom]) -> Monomial:
    """The product of atoms in any order."""
    merged = sorted(atoms)
    if merged and merged[0] < 0:
        for atom in merged[: bisect_left(merged, 0)]:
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
    first, second = next(iter(left)), next(iter(right))
    a, b = left[first], right[second]
    length = a.bit_length() + b.bit_length() if type(a) is int is type(b) else bits(a) + bits(b)
    if length > MAX_BITS:
        raise OverBudget
    if len(left) == 1 == len(right):
        return {times(first, second): a * b}
    spend(len(left) * len(right) * (1 + (len(first) + len(second)) // 8 + length // 500))
    return multiply_into({}, left, right)


def multiply_into(total: Terms, left: Terms, right: Terms) -> Terms:
    for first, a in left.items():
        for second, b in right.items():
            monomial = first + second
            if first and second:
                monomial = gathered(monomial) if first[0] < 0 or second[0] < 0 else tuple(sorted(monomial))
            if value := total.get(monomial, 0) + a * b:
                total[monomial] = value
            else:
                del total[monomial]
    return total


def common_monomial(terms: Collection[Monomial]) -> Monomial:
    """Each atom to its lowest power, so that dividing by this leaves no reciprocal and no common atom."""
    shared = set(next(iter(terms), ())).intersection(*terms)
    found = [a for a in shared if a > 0 for _ in range(min([monomial.count(a) for monomial in terms]))]
    below = [atom for atom in set().union(*terms) if atom < 0]
    found += [a for a in below for _ in range(max([monomial.count(a) for monomial in terms]))]
    return tuple(sorted(found))


def primitive(terms: Terms) -> tuple[Rational, Monomial, Terms]:
    """A number, a monomial, and a polynomial with coprime whole coefficients and a positive lead."""
    if len(terms) == 1:
        ((monomial, coefficient),) = terms.items()
        return exact(coefficient), monomial, {(): 1}
    if monomial := common_monomial(terms):
        divisor = reciprocal(monomial)
        terms = {times(m, divisor): c for m, c in terms.items()}
    top = gcd(*[c.numerator for c in terms.values()])
    bottom = lcm(*[c.denominator for c in terms.values()])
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
    if len(terms) < 2:
        return []
    atoms = sorted(set().union(*terms))
    for atom in atoms:
        if all(monomial.count(atom) < 2 for monomial in terms):
            return _factors_of_linear(terms, atom)
    if len(terms) < 4 and (found := _factors_of_short_quadratic(terms, atoms[0])):
        return found
    if (
        len(terms) > _FACTOR_TERMS
        or len(atoms) > _FACTOR_ATOMS
        or max(map(len, terms)) > _FACTOR_DEGREE
        or max(map(bits, terms.values())) > _FACTOR_BITS
    ):
        return [(terms, 1)]
    spend(40 * len(terms) * len(atoms))
    # sympy factors in the first atom and lifts the rest, which is far quicker if that one has a low degree.
    atoms.sort(key=lambda atom: max(monomial.count(atom) for monomial in terms))
    rows = frozenset((tuple(m.count(atom) for atom in atoms), int(c)) for m, c in terms.items())

    def monomial(exponents: tuple[int, ...]) -> Monomial:
        return gathered(*[atom] * k for atom, k in zip(atoms, exponents, strict=True))

    return [
        (primitive({monomial(exponents): c for exponents, c in factor})[2], multiplicity)
        for factor, multiplicity in _factor_with_sympy(rows, len(atoms))
    ]


def _factors_of_linear(terms: Terms, atom: Atom) -> list[tuple[Terms, int]]:
    """Of a·v + b one factor holds v. The others have only atoms that a and b share, so they divide
    each group of terms that agree in their other atoms, and the smallest group shows them all.
    """
    shared = set().union(*(m for m in terms if atom in m)) & set().union(*(m for m in terms if atom not in m))
    groups: dict[Monomial, Terms] = {}
    for monomial, coefficient in terms.items():
        group = groups.setdefault(tuple(a for a in monomial if a not in shared), {})
        group[tuple(a for a in monomial if a in shared)] = coefficient
    smallest = min(groups.values(), key=len)
    found = []
    for factor, _ in irreducible_factors(primitive(smallest)[2]) if len(smallest) > 1 else ():
        multiplicity = 0
        while (quotient := divide(terms, factor)) is not None:
            terms, multiplicity = quotient, multiplicity + 1
        found += [(factor, multiplicity)] * bool(multiplicity)
    return [*found, (terms, 1)]


def _factors_of_short_quadratic(terms: Terms, atom: Atom) -> list[tuple[Terms, int]] | None:
    """Of av² + bv + c, where a and the discriminant are single terms. Most files then never load sympy."""
    by_power: dict[int, Terms] = {0: {}, 1: {}, 2: {}}
    for monomial, coefficient in terms.items():
        by_power.setdefault(monomial.count(atom), {})[tuple(x for x in monomial if x is not atom)] = (
            coefficient
        )
    c, b, a, *higher = by_power.values()
    if higher or len(a) != 1:
        return None
    discriminant = multiply(b, b)
    add_into(discriminant, multiply(a, c), -4)
    if len(discriminant) > 1:
        return None
    square, size = next(iter(discriminant.items()), ((), 0))
    if square[::2] != square[1::2] or size < 0 or (side := isqrt(int(size))) ** 2 != size:
        return [(terms, 1)]
    factors = []
    for root in sorted({side, -side}):
        factor = multiply_into(dict(b), a, {(atom,): 2})
        add_into(factor, {square[::2]: root} if root else {})
        factors.append((primitive(factor)[2], 1 if root else 2))
    return factors


type _Rows = frozenset[tuple[tuple[int, ...], int]]


@lru_cache(maxsize=4096)
def _factor_with_sympy(rows: _Rows, width: int) -> tuple[tuple[_Rows, int], ...]:
    polynomial = ring(f"v:{width}", ZZ)[0].from_dict(dict(rows))
    return tuple(
        (frozenset((exponents, int(c)) for exponents, c in factor.items()), multiplicity)
        for factor, multiplicity in polynomial.factor_list()[1]
    )


@lru_cache(maxsize=1024)
def prime_powers(value: Rational) -> tuple[tuple[int, int], ...]:
    """The factors of |value|; a large cofactor is listed whole. log 2 should not cost sympy's import."""
    found: Counter[int] = Counter()
    for whole, step in ((abs(value.numerator), 1), (value.denominator, -1)):
        for divisor in range(2, _LARGEST_TRIAL):
            if divisor * divisor > whole:
                break
            while whole % divisor == 0:
                whole //= divisor
                found[divisor] += step
        if whole > 1:
            found[whole] += step
    return tuple(found.items())
