"""The normal form: a rational function of atoms, in lowest terms, with its denominator factored."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from math import comb
from operator import attrgetter

from derivant.algebra import polynomials
from derivant.algebra.budget import MAX_BITS, MAX_DEGREE, STEP_WORK, OutOfReach, OverBudget, spend
from derivant.algebra.polynomials import (
    Monomial,
    Rational,
    Terms,
    add_into,
    exact,
    multiply,
    multiply_into,
    powers,
)
from derivant.algebra.signs import ANY, Signs
lazy from derivant.algebra.context import Context

type Change = Callable[[Form], Form]

# Algebraic atoms are numbered from here, so a look at a monomial's last atom tells whether it has one.
ALGEBRAIC = 1 << 29

_INSIDE, _RANDOM, _INTEGER = map(attrgetter, ("inside", "random", "integer"))


class Atom(int):
    """Whatever is not a sum, product or quotient. It is an int so that monomials sort and hash fast.

    Each kind says how to rebuild it, how to differentiate it and what sign it has.
    """

    tag: Hashable
    parts: tuple[Form, ...]
    form: Form
    inside: frozenset[Atom]  # itself and every atom in its parts, at any depth
    # False where the parts are limits or sizes: xᵢ does not change with n.
    holds_its_parts = True
    random = False
    integer = False
    is_matrix = False
    # An algebraic atom to the power `degree` is `relation`, so it never stands to that power.
    algebraic = False
    degree = 2
    relation: Form
    # How the reader is told of it, where it may be why a step is unproved.
    topic = ""

    @cached_property
    def reciprocal(self) -> Atom:
        inverse = Atom(-self)
        inverse.reciprocal = self
        return inverse

    def compose(self, tag: Hashable, parts: tuple[Form, ...]) -> None:
        self.tag, self.parts = tag, parts
        self.form = form = Form({(self,): 1})
        form._atoms = inside = frozenset((self,))
        for part in parts if self.holds_its_parts else ():
            inside |= part.inside
        self.inside = form._inside = inside

    def set_up(self, context: Context) -> None:
        """Fill in what follows from the tag and the parts."""

    def rebuilt(self, context: Context, change: Change) -> Form:
        """The normal form of this atom over changed parts."""
        return self.form

    def derivative(self, context: Context, derive: Change) -> Form:
        raise OutOfReach("this derivative")

    def signs(self, context: Context) -> Signs:
        return ANY

    def has_value(self, context: Context) -> bool:
        """Whether it is known to be defined, without a line's word for it."""
        return all(map(context.has_value, self.parts))

    def bounds(self) -> tuple[Form, ...]:
        """Forms in this atom that are never negative."""
        return ()


class Form:
    """`terms` over the product of `below`. Lone atoms are never below: terms hold their reciprocals."""

    __slots__ = ("_atoms", "_factors", "_hash", "_inside", "below", "terms")

    _hash: int | None
    _atoms: frozenset[Atom] | None
    _inside: frozenset[Atom] | None
    _factors: tuple[Rational, dict[Form, int]] | None

    def __init__(self, terms: Terms, below: Mapping[Form, int] | None = None) -> None:
        self.terms = terms
        self.below: Mapping[Form, int] = below if below and terms else _NOTHING
        self._hash = self._atoms = self._inside = self._factors = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms and self.below == other.below

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __bool__(self) -> bool:
        return bool(self.terms)

    @property
    def number(self) -> Rational | None:
        if self.below or len(self.terms) > 1:
            return None
        return self.terms.get(()) if self.terms else 0

    @property
    def offset(self) -> Rational:
        """The constant term."""
        return 0 if self.below else self.terms.get((), 0)

    @property
    def atom(self) -> Atom | None:
        """The atom, if that is all this is."""
        if len(self.terms) == 1 and not self.below:
            ((monomial, coefficient),) = self.terms.items()
            if coefficient == 1 and len(monomial) == 1 and monomial[0] > 0:
                return monomial[0]
        return None

    @property
    def atoms(self) -> frozenset[Atom]:
        if self._atoms is None:
            written: frozenset[Atom] = frozenset().union(*self.terms)
            for factor in self.below:
                written |= factor.atoms
            if written and min(written) < 0:
                written = frozenset([atom if atom > 0 else atom.reciprocal for atom in written])
            self._atoms = written
        return self._atoms

    @property
    def inside(self) -> frozenset[Atom]:
        if self._inside is None:
            self._inside = inside_any(self.atoms)
        return self._inside

    @property
    def random(self) -> bool:
        return any(map(_RANDOM, self.atoms))

    @property
    def integer(self) -> bool:
        for monomial, coefficient in self.terms.items():
            if coefficient.denominator != 1 or not all(map(_INTEGER, monomial)):
                return False
        return not self.below

    @property
    def divisors(self) -> list[Form]:
        """Everything that this divides by."""
        lone = {atom.reciprocal for monomial in self.terms for atom in monomial if atom < 0}
        return [*self.below, *(atom.form for atom in sorted(lone))]

    @property
    def key(self) -> tuple[object, ...]:
        """Puts forms in one fixed order, so that one of several equal spellings can be chosen."""
        return sorted(self.terms.items()), sorted((factor.key, k) for factor, k in self.below.items())

    def __neg__(self) -> Form:
        return Form({m: -c for m, c in self.terms.items()}, self.below)

    def __add__(self, other: Form) -> Form:
        return total((self, other))

    def __sub__(self, other: Form) -> Form:
        return ZERO if self == other else total((self, -other))

    def __truediv__(self, other: Form) -> Form:
        return self * other.inverse()

    def __mul__(self, other: Form) -> Form:
        if self is ONE or other is ONE:
            return other if self is ONE else self
        if not self.below and not other.below:
            return Form(_lowered(multiply(self.terms, other.terms)))
        left, right = _cancelled(self.terms, other.below), _cancelled(other.terms, self.below)
        below = dict(left.below)
        for factor, k in right.below.items():
            below[factor] = below.get(factor, 0) + k
        raw = multiply(left.terms, right.terms)
        terms = _lowered(raw)
        return Form(terms, below) if terms is raw else _cancelled(terms, below)

    def __pow__(self, exponent: int) -> Form:
        if exponent < 0:
            return self.inverse() ** -exponent
        if exponent < 2:
            return self if exponent else ONE
        if not self.terms:
            return self
        degree = max((*map(len, self.terms), *self.below.values()))
        if degree * exponent > MAX_DEGREE or exponent > MAX_BITS:
            raise OverBudget
        if exponent == 2:
            return self * self
        # Refuse at once what the last squaring could not pay for.
        ways = comb(exponent // 2 + len(self.terms) - 1, exponent // 2)
        if min(ways, (degree * exponent + 1) ** len(self.atoms)) ** 2 > 4 * STEP_WORK:
            raise OverBudget
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def scaled(self, scale: Rational) -> Form:
        if scale == 1 or not scale:
            return self if scale else ZERO
        return Form({m: exact(c * scale) for m, c in self.terms.items()}, self.below)

    def shifted(self, offset: Rational) -> Form:
        return self + constant(offset) if offset else self

    def inverse(self) -> Form:
        """Raises ZeroDivisionError for 0."""
        scale, factors = self.factors()
        result = constant(scale if scale in (1, -1) else 1 / Fraction(scale))
        for factor, k in factors.items():
            atom = factor.atom
            if k < 0:
                result *= factor**-k
            elif atom is None:
                result *= Form({(): 1}, {factor: k})
            elif not atom.algebraic:
                result *= Form({(atom.reciprocal,) * k: 1})
            elif atom.relation == factor:
                raise OutOfReach("division by a term that is 0 for some index")
            else:
                result *= (factor ** (atom.degree - 1) / atom.relation) ** k
        return result

    def factors(self) -> tuple[Rational, dict[Form, int]]:
        """A number, and atoms and primitive polynomials with their powers, negative in the denominator."""
        if self._factors is None:
            if not self.terms:
                raise ZeroDivisionError
            scale, monomial, rest = polynomials.primitive(self.terms)
            found = {atom.form: k for atom, k in powers(monomial).items()}
            for terms, k in polynomials.irreducible_factors(rest):
                found[factor := Form(terms)] = k
                factor._factors = 1, {factor: 1}
            for factor, k in self.below.items():
                found[factor] = found.get(factor, 0) - k
            self._factors = scale, found
        return self._factors

    def split(self, varies: Callable[[Atom], bool]) -> dict[Form, Form]:
        """As a linear combination: each term in the varying atoms alone, with its coefficient."""
        spend(4 + len(self.terms))
        varying = {atom for atom in self.atoms if varies(atom)}
        if len(self.terms) == 1 and len(varying) == len(self.atoms):
            ((monomial, coefficient),) = self.terms.items()
            return {self if coefficient == 1 else Form({monomial: 1}, self.below): constant(coefficient)}
        moving = {f: k for f, k in self.below.items() if not varying.isdisjoint(f.atoms)}
        fixed = {f: k for f, k in self.below.items() if f not in moving}
        divided = {*monomial for monomial in self.terms if monomial and monomial[0] < 0}
        varying |= {atom for atom in divided if atom < 0 and atom.reciprocal in varying}
        groups: dict[Monomial, Terms] = {}
        for monomial, coefficient in self.terms.items():
            term = tuple([atom for atom in monomial if atom in varying])
            rest = tuple([atom for atom in monomial if atom not in varying]) if term else monomial
            groups.setdefault(term, {})[rest] = coefficient
        return {Form({term: 1}, moving): _cancelled(rest, fixed) for term, rest in groups.items()}

    def linear(self, varies: Callable[[Atom], bool], of_term: Callable[[Monomial], Form]) -> Form:
        """A linear operator on the numerator, given by what it does to a term in the varying atoms."""
        spend(4 + len(self.terms))
        varying = {atom for atom in set().union(*self.terms) if varies(atom if atom > 0 else atom.reciprocal)}
        groups: dict[Monomial, Terms] = {}
        for monomial, coefficient in self.terms.items():
            term: Monomial = ()
            rest: Monomial = ()
            for atom in monomial:
                if atom in varying:
                    term += (atom,)
                else:
                    rest += (atom,)
            groups.setdefault(term, {})[rest] = coefficient
        terms: Terms = {}
        quotients = []
        for term, coefficients in groups.items():
            value = of_term(term)
            if value.below:
                quotients.append(Form(coefficients) * value)
            else:
                spend(len(coefficients) * len(value.terms))
                multiply_into(terms, coefficients, value.terms)
        return total([Form(_lowered(terms)), *quotients]) if quotients else Form(_lowered(terms))

    def coefficients(self, atom: Atom) -> dict[int, Form] | None:
        """By the power of `atom`; None unless this is a polynomial in it."""
        if any(atom in other.inside for other in self.atoms if other is not atom):
            return None
        if any(atom in factor.atoms for factor in self.divisors):
            return None
        return {len(term.monomial): value for term, value in self.split(lambda a: a is atom).items()}

    def coefficient(self, atom: Atom) -> Form:
        """Of the first power of `atom`."""
        return self.split(lambda other: other is atom).get(atom.form, ZERO)

    @property
    def monomial(self) -> Monomial:
        """The atoms of a form with one term."""
        (monomial,) = self.terms
        return monomial

    def replaced(self, values: Mapping[Atom, Form]) -> Form:
        """With forms put for some of its own atoms; the parts of the others are left alone."""
        if not values:
            return self
        result = self.linear(
            values.__contains__, lambda term: product([values[atom] ** k for atom, k in powers(term).items()])
        )
        for factor, k in self.below.items():
            kept = factor.atoms.isdisjoint(values)
            result *= Form({(): 1}, {factor: k}) if kept else factor.replaced(values) ** -k
        return result


_NOTHING: Mapping[Form, int] = {}


def inside_any(atoms: Iterable[Atom]) -> frozenset[Atom]:
    return frozenset().union(*map(_INSIDE, atoms))


def constant(value: Rational) -> Form:
    return ONE if value == 1 else Form({(): exact(value)} if value else {})


ZERO, ONE = Form({}), Form({(): 1})


def total(forms: Iterable[Form]) -> Form:
    addends = []
    below: dict[Form, int] = {}
    for form in forms:
        if form.terms:
            addends.append(form)
            if form.below:
                for factor, k in form.below.items():
                    below[factor] = max(k, below.get(factor, 0))
    if len(addends) == 1:
        return addends[0]
    terms: Terms = {}
    for form in addends:
        widened = form.terms
        if below:
            for factor, k in below.items():
                for _ in range(k - form.below.get(factor, 0)):
                    widened = _lowered(multiply(widened, factor.terms))
        if terms.keys().isdisjoint(widened):
            terms.update(widened)
        else:
            add_into(terms, widened)
    return _cancelled(terms, below) if below else Form(terms)


def product(forms: Iterable[Form], scale: Rational = 1) -> Form:
    """Most factors are single terms, and those are multiplied all at once."""
    result = ONE
    atoms: Monomial = ()
    for form in forms:
        if len(form.terms) == 1 and not form.below:
            ((monomial, coefficient),) = form.terms.items()
            atoms += monomial
            if coefficient != 1:
                scale *= coefficient
                if polynomials.bits(scale) > MAX_BITS:
                    raise OverBudget
        else:
            result *= form
    if scale == 1 and not atoms:
        return result
    atoms = polynomials.gathered(atoms)
    term = Form(_lowered({atoms: scale}) if atoms and atoms[-1] >= ALGEBRAIC else {atoms: scale})
    return term if result is ONE else result * term


def _cancelled(terms: Terms, below: Mapping[Form, int]) -> Form:
    left = {}
    for factor, k in below.items():
        while k and (quotient := polynomials.divide(terms, factor.terms)) is not None:
            terms, k = quotient, k - 1
        if k:
            left[factor] = k
    return Form(terms, left)


def _lowered(terms: Terms) -> Terms:
    """With the high powers of algebraic atoms replaced; the very same terms if there are none."""
    for monomial in terms:
        if monomial and monomial[-1] >= ALGEBRAIC:
            for atom in monomial:
                if atom.algebraic and monomial.count(atom) >= atom.degree:
                    return _lowered(_lower(terms, atom))
    return terms


def _lower(terms: Terms, atom: Atom) -> Terms:
    kept: Terms = {}
    high: Terms = {}
    for monomial, coefficient in terms.items():
        rest = polynomials.cofactor(monomial, (atom,) * atom.degree)
        if rest is None:
            kept[monomial] = coefficient
        else:
            high[rest] = coefficient
    add_into(kept, multiply(high, atom.relation.terms))
    return kept
