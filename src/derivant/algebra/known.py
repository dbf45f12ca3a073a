"""Plain sign reasoning: term by term, factor by factor, and by measuring from a known bound."""

from collections.abc import Iterator, Set
from math import gcd
from weakref import proxy

from derivant.algebra import signs as sign
from derivant.algebra.budget import spend
from derivant.algebra.forms import ONE, ZERO, Atom, Form, product
from derivant.algebra.formulas import Literal
from derivant.algebra.leaves import Index, indices_of
from derivant.algebra.polynomials import Monomial, order, powers
from derivant.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, PRODUCT, SUM, Signs
lazy from derivant.algebra.context import Context

_DEPTH = 4  # how many bounds one argument may chain
_SMALL = 16  # larger polynomials are not searched for bounds
_DECIDED = (0, NEGATIVE, NULL, POSITIVE)


class KnownSigns:
    def __init__(self, context: Context, inherited: KnownSigns | None) -> None:
        self._context: Context = proxy(context)  # It holds this, and a cycle would be slow to free.
        # The signs of atoms, of primitive polynomials and of products of those.
        self.table: dict[Form, Signs] = dict(inherited.table) if inherited else {}
        self.contradictory: bool = inherited.contradictory if inherited else False
        self._found: dict[tuple[Form, int], Signs] = {}
        # Forms whose sign is being worked out, in case the argument comes round to one of them.
        self._asking: set[tuple[Form, int]] = set()

    def learn(self, fact: Literal, supposed: Set[Atom] = frozenset()) -> None:
        """The `supposed` indices may have no value at all, so nothing is learned of what is free of them."""
        if not fact.form or any(atom.is_matrix for atom in fact.form.atoms):
            return
        if not fact.signs & NULL:
            for factor in fact.form.factors()[1]:
                self._note(factor, NONZERO, supposed)
        outer, core = self.core(fact.form)
        self._note(core, PRODUCT[outer][fact.signs], supposed)

    def _note(self, form: Form, signs: Signs, supposed: Set[Atom]) -> None:
        if supposed and not supposed <= form.inside:
            return
        before = self.signs(form, 1 if form.integer or form.atom else 0)
        after = before & signs
        self.contradictory |= not after and not supposed
        if after != before:
            self.table[form] = after
            self._found = {key: s for key, s in self._found.items() if form.atoms.isdisjoint(key[0].inside)}
            if form.integer and after in (NEGATIVE, POSITIVE):
                self.learn(Literal(form.shifted(1 if after == NEGATIVE else -1), after | NULL), supposed)

    def core(self, form: Form, depth: int = _DEPTH) -> tuple[Signs, Form]:
        """The form as something of a strict sign, times a polynomial."""
        scale, factors = form.factors()
        outer, rest = sign.of_number(scale), []
        last = max(factors, key=lambda factor: (factors[factor] > 0, len(factor.terms)), default=None)
        for factor, k in factors.items():
            signs = sign.of_power(self.signs(factor, 0 if factor is last and not factor.atom else depth), k)
            if signs in (NEGATIVE, POSITIVE):
                outer = PRODUCT[outer][signs]
            else:
                rest.append(factor if k % 2 else factor * factor)
        return outer, product(rest)

    def signs(self, form: Form, depth: int = _DEPTH) -> Signs:
        if (value := form.number) is not None:
            return sign.of_number(value)
        key = form, depth
        found = self.table.get(form, ANY)
        if key in self._found or key in self._asking or found in _DECIDED:
            return found & self._found.get(key, ANY)
        spend(10 + 2 * len(form.terms))
        self._asking.add(key)
        try:
            for signs in self._arguments(form, depth):
                found &= signs
                if found in _DECIDED:
                    break
        finally:
            self._asking.remove(key)
        self._found[key] = found
        if depth and form.atom and found != self.signs(form, 0):
            self.table[form] = found
        return found

    def _arguments(self, form: Form, depth: int) -> Iterator[Signs]:
        """Sets that each hold the sign of the form, the cheapest first."""
        if form.atom is not None:
            yield self.signs(form, 0) if depth else form.atom.signs(self._context)
        else:
            if not form.below:
                yield sign.of_sum(
                    PRODUCT[sign.of_number(c)][self._of_monomial(m, depth)] for m, c in form.terms.items()
                )
            scale, factors = form.factors()
            if scale != 1 or form not in factors:
                of_factors = (sign.of_power(self.signs(f, depth), k) for f, k in factors.items())
                yield PRODUCT[sign.of_number(scale)][sign.of_product(of_factors)]
                if len(factors) > 1:
                    outer, core = self.core(form, depth)
                    yield PRODUCT[outer][self.table.get(core, ANY)]
                return
        if form.integer and form.offset % (gcd(*(int(c) for m, c in form.terms.items() if m))):
            yield NONZERO
        if depth and len(form.terms) <= _SMALL and not _is_gap_between_free_indices(form):
            if any(self._bounds(atom, form) for atom in form.atoms):
                yield self._from_below(form, depth)
                yield PRODUCT[NEGATIVE][self._from_below(-form, depth)]
            yield from self._from_squares(form, depth - 1)

    def _of_monomial(self, monomial: Monomial, depth: int) -> Signs:
        return sign.of_product(
            sign.of_power(self.signs(a.form, depth), k) for a, k in powers(monomial).items()
        )

    def _from_below(self, form: Form, depth: int) -> Signs:
        """POSITIVE or NONNEGATIVE where the form is so in powers of a known bound: 2n − 1 is 2(n − 1) + 1."""
        known = self.signs(form, 0)
        best = ANY if known & NEGATIVE else known
        if best == POSITIVE or not known & POSITIVE or not depth:
            return best
        atoms = {m: self._of_monomial(m, 0) for m in form.terms if m}
        doubtful = [
            m for m, signs in atoms.items() if PRODUCT[sign.of_number(form.terms[m])][signs] & NEGATIVE
        ]
        worst = powers(max(doubtful, key=order)) if doubtful else form.atoms
        for atom in sorted(atom for atom in form.atoms if not atom.inside.isdisjoint(worst)):
            if not (bounds := self._bounds(atom, form)) or min(in_atom := _in_powers(form, atom)) < 0:
                continue
            for centre, distance in self._centres(atom, bounds):
                flips = distance & NEGATIVE
                if self.signs(in_atom[max(in_atom)], 0) == (
                    POSITIVE if flips and max(in_atom) % 2 else NEGATIVE
                ):
                    continue
                found = sign.of_sum(
                    PRODUCT[self._from_below(-c if flips and k % 2 else c, depth - 1)][
                        sign.of_power(distance, 2 * k)
                    ]
                    for k, c in reversed(list(enumerate(_around(in_atom, centre))))
                )
                if (best := best & found) in _DECIDED:
                    return best
        return best

    def _bounds(self, atom: Atom, form: Form) -> list[tuple[Form, Signs]]:
        """The inequalities that the atom has a part in."""
        bounds = [(bound, NONNEGATIVE) for bound in atom.bounds()] if form.atom is None else []
        for fact, signs in self.table.items():
            # A fact about an index says nothing where that index is absent, as its range may be empty.
            if atom in fact.atoms and len(fact.terms) > 1 and signs not in (NULL, NONZERO):
                bounds += [(fact, signs)] * (indices_of(fact.inside) <= form.inside)
        return bounds

    def _centres(self, atom: Atom, bounds: list[tuple[Form, Signs]]) -> Iterator[tuple[Form, Signs]]:
        """Forms that the atom is known to be on one side of, with the signs of its distance from each."""
        for bound, signs in bounds:
            linear = _in_powers(bound, atom)
            slope = linear.get(1, ZERO)
            simple = (
                linear.keys() <= {0, 1}
                and len(slope.terms) == 1
                and not any(a.algebraic for a in slope.atoms)
            )
            if simple and (direction := self.signs(slope, 1)) in (NEGATIVE, POSITIVE):
                yield -linear.get(0, ZERO) / slope, PRODUCT[signs][direction]

    def _from_squares(self, form: Form, depth: int) -> Iterator[Signs]:
        """Complete the square: 4a(av² + bv + c) is (2av + b)² + 4ac − b²."""
        for atom in sorted(form.atoms):
            degrees = {monomial.count(atom) for monomial in form.terms}
            if max(degrees) == 2 and 1 in degrees:
                quadratic = _in_powers(form, atom)
                a, b, c = quadratic[2], quadratic[1], quadratic.get(0, ZERO)
                if (leading := self.signs(a, depth)) in (NEGATIVE, POSITIVE):
                    yield PRODUCT[leading][SUM[NONNEGATIVE][self.signs((a * c).scaled(4) - b * b, depth)]]
                    return


def _is_gap_between_free_indices(form: Form) -> bool:
    """i − j, where both run from 1. Independence asks about it for every pair, and no bound settles it."""
    indices = [m[0] for m in form.terms if len(m) == 1 and isinstance(m[0], Index) and not m[0].is_arbitrary]
    free = [index for index in indices if index.lower == ONE and not indices_of(index.upper.inside)]
    return len(free) == len(form.terms) == 2 and not sum(form.terms.values())


def _in_powers(polynomial: Form, atom: Atom) -> dict[int, Form]:
    """Coefficients by the power of the atom, whatever other atoms have inside them."""
    if any(atom in factor.atoms for factor in polynomial.below):
        return {-1: polynomial}  # like any other negative power, of no use
    split = polynomial.split(lambda other: other is atom)
    return {powers(term.monomial).get(atom, 0): coefficient for term, coefficient in split.items()}


def _around(coefficients: dict[int, Form], centre: Form) -> list[Form]:
    """The coefficients of the same polynomial in powers of (v − centre)."""
    result = [coefficients.get(k, ZERO) for k in range(max(coefficients) + 1)]
    for start in range(len(result) - 1):
        for k in range(len(result) - 2, start - 1, -1):
            result[k] += result[k + 1] * centre
    return result
