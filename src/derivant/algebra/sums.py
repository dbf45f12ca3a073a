"""Sums. By linearity each is a combination of moments: sums of one term from 1 to a plain limit.

Other ranges are differences of those, with terms peeled off the ends. The bound indices are
renamed in one fixed way, so equal moments are one atom and Σ(xᵢ − x̄) = 0 needs no rule.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations

from derivant.algebra.alignment import realigned
from derivant.algebra.binomial import binomial_sum
from derivant.algebra.budget import OutOfReach, OverBudget
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, ZERO, Atom, Change, Form, product, total
from derivant.algebra.fractions_apart import apart
from derivant.algebra.functions import Factorial, factorial
from derivant.algebra.joining import pulled_out
from derivant.algebra.leaves import (
    Bound,
    Delta,
    Index,
    Value,
    fresh_index,
    in_range,
    solved_for,
    substitution,
)
from derivant.algebra.matrices import (
    Aggregate,
    Letter,
    Trace,
    Word,
    definiteness,
    is_matrix,
    sum_of_bases,
    turned_to_the_lesser,
)
from derivant.algebra.polynomials import Monomial
from derivant.algebra.powers import Exp, Log, Power, log
from derivant.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs, of_average

MAX_WRITTEN_OUT = 1000  # terms of a sum or product between two numbers
_MAX_INDICES = 5


class Total(Atom):
    """Its first part, summed over the Bound indices of its tag, outermost first."""

    tag: tuple[Bound, ...]
    topic = "sums"

    def opened(
        self, context: Context, change: Change = lambda form: form, tag: object = None
    ) -> tuple[list[Index], Form]:
        """Indices, new unless tagged, and the term in them. The change is applied to the limits alone."""
        renamed: dict[Atom, Form] = {}
        indices = []
        for bound in self.tag:
            upper = change(substitution(context, renamed)(bound.upper))
            indices.append(context.make(Index, (tag or context.fresh_tag(), bound), (ONE, upper)))
            renamed[bound] = indices[-1].form
        return indices, substitution(context, renamed)(self.parts[0])

    def rebuilt(self, context: Context, change: Change) -> Form:
        indices, term = self.opened(context, change)
        return summed_over(context, change(term), indices)

    def derivative(self, context: Context, derive: Change) -> Form:
        if any(map(derive, self.parts[1:])):
            raise OutOfReach("a derivative by a limit of a sum")
        indices, term = self.opened(context)
        return summed_over(context, derive(term), indices)

    def has_value(self, context: Context) -> bool:
        return context.has_value(self.opened(context, tag=self)[1])

    def _signs_by(self, context: Context, of_term: Callable[[Form], Signs]) -> Signs:
        indices, term = self.opened(context, tag=self)
        never_empty = all(context.shows(index.upper, POSITIVE) for index in indices)
        return of_average(of_term(term)) | (0 if never_empty else NULL)


class Moment(Total):
    """A sum of numbers."""

    def set_up(self, context: Context) -> None:
        self.integer = self.parts[0].integer

    def signs(self, context: Context) -> Signs:
        return self._signs_by(context, context.signs)


class MatrixMoment(Total, Aggregate):
    """A sum of vectors or matrices, such as Σxᵢxᵢᵀ."""

    def definiteness(self, context: Context) -> Signs:
        signs = self._signs_by(context, partial(definiteness, context))
        return signs if signs in (POSITIVE, NONNEGATIVE) else ANY


class Stray(Atom):
    """A term past the end of its sum, where it may be undefined. It cancels, whatever its value."""

    def rebuilt(self, context: Context, change: Change) -> Form:
        return guarded(context, change(self.parts[0]))

    def derivative(self, context: Context, derive: Change) -> Form:
        return guarded(context, derive(self.parts[0]))

    def has_value(self, context: Context) -> bool:
        return True


def guarded(context: Context, form: Form) -> Form:
    def stray(term: Form) -> Form:
        if is_matrix(term):
            raise OutOfReach("a matrix that may be undefined past the end of its sum")
        return context.make(Stray, None, (term,)).form

    return total(
        coefficient * (term if context.has_value(term) else stray(term))
        for term, coefficient in form.split(lambda _: True).items()
    )


def term_at(context: Context, term: Form, index: Index, value: Form) -> Form:
    """The value may be past the range, and bⁿ⁻¹⁻ⁱ divides by nothing until n is put for i."""
    result = substitution(context, {index: value})(term)
    return result if context.has_value(result) else guarded(context, result)


def summed_over(context: Context, form: Form, indices: Sequence[Index]) -> Form:
    for index in reversed(indices):
        form = summed(context, form, index)
    return form


def summed(context: Context, form: Form, index: Index, *, realign: bool = True) -> Form:
    def varies(atom: Atom) -> bool:
        return index in atom.inside

    def of_term(term: Form) -> Form:
        return context.cached((term, index, realign), _sum_of_term, context, term, index, realign)

    def of_monomial(term: Monomial) -> Form:
        return _plain_moment(context, term, index) or of_term(Form({term: 1}))

    if form.below:
        return total(c * of_term(term) for term, c in apart(context, form, varies).items())
    if len(form.terms) == 1:
        ((term, scale),) = form.terms.items()
        if scale == 1 and (plain := _plain_moment(context, term, index)):
            return plain
    return form.linear(varies, of_monomial)


def _sum_of_term(context: Context, term: Form, index: Index, realign: bool) -> Form:
    lower, upper = index.lower, index.upper
    if term == ONE:
        return upper - lower + ONE
    if not term.below and (plain := _plain_moment(context, term.monomial, index)) is not None:
        return plain
    if context.table.has_words:
        if (whole := sum_of_bases(context, term, index)) is not None:
            return whole
        linear = partial(summed, context, index=index, realign=realign)
        if (pulled := pulled_out(context, term, lambda atom: index in atom.inside, linear)) is not None:
            return pulled
    for atom in term.monomial:
        if isinstance(atom, Delta) and (point := solved_for(atom.parts[0], index)) is not None:
            if point.integer and in_range(context, point, lower, upper):
                return term_at(context, term, index, point)
            if context.asks(point - lower, NEGATIVE) or context.asks(upper - point, NEGATIVE):
                return ZERO
    if (count := (upper - lower).number) is not None and count < MAX_WRITTEN_OUT:
        return _terms_from(context, term, index, lower, int(count) + 1)
    for closed_form in (_by_parts, _log_of_factorials, binomial_sum):
        if (closed := closed_form(context, term, index)) is not None:
            return closed
    if realign and (moved := realigned(context, term, index)) is not None:
        return summed(context, *moved, realign=False)
    origin = lower.shifted(-lower.offset)
    if origin and not context.shows(origin, NONNEGATIVE):
        counter = fresh_index(context, lower - origin, upper - origin)
        counted = substitution(context, {index: counter.form + origin})(term)
        return summed(context, counted, counter, realign=False)
    return _prefix(context, term, index, upper) - _prefix(context, term, index, lower - ONE)


def _plain_moment(context: Context, term: Monomial, index: Index) -> Form | None:
    """A short cut to what `_canonical` gives for Σxᵢyᵢ² from 1 to n, which most sums come to."""
    if (moment := index.moments.get(term)) is not None or not index.runs_to_a_count:
        return moment
    if not term:
        return index.upper
    renamed, at_index = index.renamed, (index.form,)
    bound = renamed.get(index) or renamed.setdefault(index, context.make(Bound, 1, index.parts))
    for atom in term:
        if atom not in renamed or atom is index:
            if type(atom) is not Value or atom.parts != at_index:
                return None
            renamed[atom] = context.make(Value, atom.tag, (bound.form,))
    parts = Form({tuple(sorted(map(renamed.__getitem__, term))): 1}), index.upper
    return index.moments.setdefault(term, context.make(Moment, (bound,), parts).form)


def _terms_from(context: Context, term: Form, index: Index, first: Form, count: int) -> Form:
    """A negative count takes away the terms before `first`."""
    if abs(count) > MAX_WRITTEN_OUT:
        raise OverBudget
    steps = range(min(count, 0), max(count, 0))
    return total(term_at(context, term, index, first.shifted(k)) for k in steps).scaled(
        -1 if count < 0 else 1
    )


def _by_parts(context: Context, term: Form, index: Index) -> Form | None:
    """Σ iᵏ g(i), for g made of powers and factorials, from the differences of some iʲ g(i)."""
    rest = Form({tuple(atom for atom in term.monomial if atom is not index): 1})
    if term.below or not all(
        atom.algebraic or isinstance(atom, (Exp, Power, Factorial)) for atom in rest.atoms
    ):
        return None
    if any(isinstance(atom, Value) and index in atom.inside for atom in rest.inside):
        return None
    has_factorial = any(isinstance(atom, Factorial) for atom in rest.atoms)
    if has_factorial and not context.shows(index.upper - index.lower, NONNEGATIVE):
        return None
    degree = term.monomial.count(index)
    lower_terms = {rest * index.form**k for k in range(degree)}
    for k in (degree + 1,) if rest == ONE else range(degree, max(degree - 1 - has_factorial, -1), -1):
        candidate = rest * index.form**k
        following = substitution(context, {index: index.form + ONE})(candidate)
        parts = (following - candidate).split(lambda atom: index in atom.inside)
        leading = parts.pop(term, ZERO)
        if leading and parts.keys() <= lower_terms and context.asks(leading, NONZERO):
            # One past the end a factorial may be undefined, and in an empty range a power of 0 may be.
            form, end = (following, index.upper) if has_factorial else (candidate, index.upper + ONE)
            last = substitution(context, {index: end})(form)
            first = substitution(context, {index: index.lower})(candidate)
            return (last - first - total(c * summed(context, t, index) for t, c in parts.items())) / leading
    return None


def _log_of_factorials(context: Context, term: Form, index: Index) -> Form | None:
    """Σ log(i + c), which also makes a factorial of Π(i + c)."""
    if not isinstance(term.atom, Log) or solved_for(term.atom.parts[0], index) is None:
        return None
    for factor in (term.atom.parts[0], -term.atom.parts[0]):
        ends = [substitution(context, {index: end})(factor) for end in index.parts]
        low, high = ends if factor.coefficient(index) == ONE else ends[::-1]
        if context.shows(low, POSITIVE):
            return log(context, factorial(context, high) / factorial(context, low - ONE))
    return None


def _prefix(context: Context, term: Form, index: Index, limit: Form) -> Form:
    """The sum from 1 to the limit."""
    base = limit.shifted(-limit.offset) if limit.offset <= MAX_WRITTEN_OUT else limit
    if base and not context.asks(base, NONNEGATIVE):
        base = limit
        if not context.shows(base, NONNEGATIVE):
            raise OutOfReach("a sum with a limit that may be negative")
    peeled = _terms_from(context, term, index, base + ONE, int((limit - base).offset))
    if not base:
        return peeled
    if index.parts != (ONE, base):
        outer = fresh_index(context, ONE, base)
        return peeled + summed(
            context, substitution(context, {index: outer.form})(term), outer, realign=False
        )
    inner, term = flattened(context, term, lambda atom: index in atom.inside)
    return peeled + _moment(context, term, [index, *inner])


def flattened(context: Context, term: Form, varies: Callable[[Atom], bool]) -> tuple[list[Index], Form]:
    """A product of moments that vary as one sum over all their indices."""
    indices: list[Index] = []
    if not any(isinstance(atom, Total) for atom in term.inside):
        return indices, term

    def opened(form: Form) -> Form:
        atom = form.atom
        if isinstance(atom, Total) and varies(atom):
            own, inner = atom.opened(context)
            indices.extend(own)
            return inner
        if isinstance(atom, (Word, Trace)) and not isinstance(atom, Letter):
            return (
                atom.rebuilt(context, opened) if any(isinstance(p.atom, Total) for p in atom.parts) else form
            )
        return form

    factors = [opened(Form({(atom,): 1})) for atom in term.monomial]
    return indices, product([Form({(): 1}, term.below), *factors]) if indices else term


def nestings(indices: Sequence[Index]) -> list[tuple[Index, ...]]:
    """The orders in which each limit needs only the indices before it."""
    if len(indices) > _MAX_INDICES:
        raise OutOfReach(f"a sum over more than {_MAX_INDICES} indices")
    return [
        order
        for order in permutations(indices)
        if all(index.upper.inside.isdisjoint(order[k:]) for k, index in enumerate(order))
    ]


def _moment(context: Context, term: Form, indices: list[Index]) -> Form:
    if len(indices) == 2 and indices[1].upper == indices[0].form:
        return _triangle(context, term, *indices)
    return _canonical(context, term, indices)


def _canonical(context: Context, term: Form, indices: Sequence[Index]) -> Form:
    around = term.inside.union(*(index.upper.inside for index in indices))
    height = max((atom.tag for atom in around if isinstance(atom, Bound)), default=0)
    spellings = []
    for order in nestings(indices):
        renamed: dict[Atom, Form] = {}
        bounds = []
        for number, index in enumerate(order, height + 1):
            bounds.append(context.make(Bound, number, (ONE, substitution(context, renamed)(index.upper))))
            renamed[index] = bounds[-1].form
        spellings.append((tuple(bounds), substitution(context, renamed)(term).split(lambda _: True)))
    tag, best = min(spellings, key=lambda spelling: (spelling[0], sorted(t.key for t in spelling[1])))
    if (tag, {t: -c for t, c in best.items()}) in spellings:
        return ZERO
    limits = tuple(bound.upper for bound in tag)

    def of_term(term: Form) -> Form:
        if not is_matrix(term):
            return context.make(Moment, tag, (term, *limits)).form
        return turned_to_the_lesser(context, term, lambda t: context.make(MatrixMoment, tag, (t, *limits)))

    return total(c * of_term(t) for t, c in best.items())


def _triangle(context: Context, term: Form, outer: Index, inner: Index) -> Form:
    """The sum over j ≤ i. It and its mirror image make the square and the diagonal, so one is enough."""
    mirrored = substitution(context, {outer: inner.form, inner: outer.form})(term)
    if term.divisors or (outer in term.inside and inner not in term.inside):
        return _canonical(context, term, (outer, inner))
    whole = fresh_index(context, ONE, outer.upper)
    square = summed_over(context, substitution(context, {inner: whole.form})(term), (outer, whole))
    both = square + summed(context, substitution(context, {inner: outer.form})(term), outer)
    if outer not in term.inside:
        return both - summed_over(context, mirrored, (outer, inner))
    ours, theirs = (_canonical(context, form, (outer, inner)) for form in (term, mirrored))
    if ours == theirs:
        return both.scaled(Fraction(1, 2))
    return ours if ours.key < theirs.key else both - theirs
