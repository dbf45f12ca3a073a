"""E is one more linear operator. Its moments are atoms, and independence factors them."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from itertools import product as choices
from operator import attrgetter

from derivant.algebra import matrices
from derivant.algebra.budget import spend
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, Atom, Change, Form, product, total
from derivant.algebra.formulas import Literal
from derivant.algebra.joining import pulled_out
from derivant.algebra.leaves import Bound, Index, Value, delta, solved_for, substitution
from derivant.algebra.matrices import Aggregate, Declared, Trace, Word
from derivant.algebra.products import as_product, multiplied
from derivant.algebra.signs import NONZERO, Signs, of_average
from derivant.algebra.sums import flattened, summed_over
from derivant.notation.symbols import Independence

_IS_RANDOM = attrgetter("random")


class Expected(Atom):
    """The mean of one random term."""

    topic = "expectations"

    def set_up(self, context: Context) -> None:
        self.random = False

    def rebuilt(self, context: Context, change: Change) -> Form:
        return expectation(context, change(self.parts[0]))

    def derivative(self, context: Context, derive: Change) -> Form:
        return expectation(context, derive(self.parts[0]))

    def signs(self, context: Context) -> Signs:
        return of_average(context.signs(self.parts[0]))


class ExpectedMatrix(Aggregate):
    """The mean of one random term that is a vector or a matrix."""

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        (letters,) = matrices.words(self.parts[0])
        self.random = False
        # Heavy, so that an assumption about a mean is used to remove it.
        self.weight = 10 * len(letters) ** 2

    def rebuilt(self, context: Context, change: Change) -> Form:
        return expectation(context, change(self.parts[0]))

    def derivative(self, context: Context, derive: Change) -> Form:
        return expectation(context, derive(self.parts[0]))


def covariance(context: Context, first: Form, second: Form) -> Form:
    left, right = (form - expectation(context, form) for form in (first, second))
    return expectation(context, matrices.multiply(context, (left, matrices.transpose(context, right))))


def expectation(context: Context, form: Form) -> Form:
    def one(term: Form) -> Form:
        return context.cached((Expected, term), lambda: _of_term(context, term))

    terms = form.split(lambda atom: atom.random or atom.is_matrix)
    return total(c * (one(term) if term.random else term) for term, c in terms.items())


def _of_term(context: Context, term: Form) -> Form:
    spend(20)
    indices, inner = flattened(context, term, _IS_RANDOM)
    if indices:
        return summed_over(context, expectation(context, inner), indices)
    for independence in _applicable(context, term):
        if (factored := _factored(context, term, independence)) is not None:
            return factored
    if context.table.has_words:
        if (pulled := pulled_out(context, term, _IS_RANDOM, partial(expectation, context))) is not None:
            return pulled
        if matrices.is_matrix(term):
            return _of_word(context, term)
    if (series := as_product(context, term)) is not None and _are_independent(context, *series):
        return multiplied(context, expectation(context, series[0]), series[1])
    return context.make(Expected, None, (term,)).form


def _are_independent(context: Context, factor: Form, index: Index) -> bool:
    """Whether the factor at one index is independent of those at all the others."""
    return any(
        not independence.only_uncorrelated
        and all(
            (unit := _unit(context, source, independence)) is not None
            and _place(source, independence, unit)[:1] == (index.form,)
            for source in _sources(factor)
        )
        for independence in context.symbols.independence
    )


def _sources(form: Form) -> set[Atom]:
    """The random variables that a form is a function of."""
    return {
        source
        for atom in form.atoms
        if atom.random
        for source in (
            {atom}
            if isinstance(atom, Value) or type(atom) is Declared
            else set().union(*map(_sources, atom.parts))
        )
    }


def _unit(context: Context, source: Atom, independence: Independence) -> int | None:
    assert isinstance(source, (Value, Declared))
    names = (source.tag, context.symbols.whole(source.tag))
    return next((k for name in names for k, unit in enumerate(independence.units) if name in unit), None)


def _place(source: Atom, independence: Independence, unit: int) -> tuple[Form, ...]:
    """The indices across which its unit is independent."""
    return source.parts[: min(family.rank for family in independence.units[unit])]


def _applicable(context: Context, term: Form) -> Iterator[Independence]:
    """The lists that have all its sources. Being uncorrelated helps only a product of two of them."""
    for independence in context.symbols.independence:
        has_all = all(_unit(context, source, independence) is not None for source in _sources(term))
        if has_all and (not independence.only_uncorrelated or _is_a_pair(term)):
            yield independence


def _is_a_pair(term: Form) -> bool:
    pieces = (*(f.atom.parts if f.atom and type(f.atom) in (Word, Trace) else [f]) for f in _factors(term))
    random = [piece.atom for piece in pieces if piece.random]
    return len(random) == 2 and all(isinstance(atom, (Value, Declared)) for atom in random)


def _gaps(context: Context, first: Atom, second: Atom, independence: Independence) -> list[Form] | None:
    """Between the indices of two sources of one unit; None if they are of two."""
    unit = _unit(context, first, independence)
    if unit is None or unit != _unit(context, second, independence):
        return None
    places = (_place(source, independence, unit) for source in (first, second))
    return [a - b for a, b in zip(*places, strict=True)]


def _is_bound(source: Atom) -> bool:
    return any(isinstance(atom, Bound) for atom in source.inside)


def _are_apart(context: Context, first: Atom, second: Atom, independence: Independence) -> bool:
    if (gaps := _gaps(context, first, second, independence)) is None:
        return True
    # Two sums may call their indices the same, so the gap between those says nothing.
    return not (_is_bound(first) and _is_bound(second)) and any(context.shows(gap, NONZERO) for gap in gaps)


def _are_unrelated(context: Context, first: Form, second: Form, independence: Independence) -> bool:
    return all(_are_apart(context, a, b, independence) for a, b in choices(_sources(first), _sources(second)))


def _factors(term: Form) -> list[Form]:
    below = (Form({(): 1}, {factor: k}) for factor, k in term.below.items())
    return [*(atom.form if atom > 0 else Form({(atom,): 1}) for atom in term.monomial), *below]


def _factored(context: Context, term: Form, independence: Independence) -> Form | None:
    """The product of the means of groups that share no source, once it is settled which indices differ."""
    for first, second in combinations(sorted(_sources(term)), 2):
        if not _are_apart(context, first, second, independence):
            gaps = (
                None if _is_bound(first) or _is_bound(second) else _gaps(context, first, second, independence)
            )
            if gaps and (cases := _by_cases(context, term, gaps)) is not None:
                return cases
    groups: list[Form] = []
    for factor in _factors(term):
        joined = [g for g in groups if not _are_unrelated(context, g, factor, independence)]
        groups = [g for g in groups if g not in joined] + [product([*joined, factor])]
    return product(expectation(context, group) for group in groups) if len(groups) > 1 else None


def _by_cases(context: Context, term: Form, gaps: list[Form]) -> Form | None:
    """The diagonal, where two indices are equal, and the rest."""
    for gap in gaps:
        for atom in sorted(gap.atoms, key=lambda atom: (isinstance(atom, Index), atom), reverse=True):
            if (value := solved_for(gap, atom)) is not None:
                equal = delta(context, gap)
                on = expectation(context, substitution(context, {atom: value})(term))
                off = expectation(context.assuming([Literal(gap, NONZERO)]), term)
                return equal * on + (ONE - equal) * off
    return None


def _of_word(context: Context, term: Form) -> Form:
    """The mean of a number times a word whose first and last letters are random."""
    ((letters, weight),) = matrices.words(term).items()
    for independence in _applicable(context, term):
        for k in range(1, len(letters)):
            first, last = (matrices.word(context, half) for half in (letters[:k], letters[k:]))
            own = product(f for f in _factors(weight) if not _are_unrelated(context, f, first, independence))
            halves = own * first, weight / own * last
            if _are_unrelated(context, *halves, independence):
                return matrices.multiply(context, (expectation(context, half) for half in halves))
    return matrices.turned_to_the_lesser(context, term, lambda t: context.make(ExpectedMatrix, None, (t,)))
