"""E is one more linear operator. Its moments are atoms, and independence factors them."""

from collections.abc import Iterator
from itertools import combinations, permutations
from itertools import product as choices

from derivant.algebra import matrices
from derivant.algebra.budget import OutOfReach, spend
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, Atom, Change, Form, product, total
from derivant.algebra.formulas import Literal
from derivant.algebra.leaves import Bound, Index, Value, delta, solved_for, substitution
from derivant.algebra.matrices import Declared, Letter, Letters, Trace, Word, reverse
from derivant.algebra.products import as_product, multiplied
from derivant.algebra.signs import NONZERO, Signs, of_average
from derivant.algebra.sums import Moment, flattened, summed_over
from derivant.notation.symbols import Independence

_MAX_JOINED = 3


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


class ExpectedMatrix(Letter):
    """The mean of a word that starts and ends with a random letter."""

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        (letters,) = matrices.words(self.parts[0])
        self.shape = letters[0].rows, letters[-1].columns
        self.symmetric = letters == reverse(letters)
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
    if any(isinstance(atom, Moment) for atom in term.monomial):
        indices, inner = flattened(context, term)
        return summed_over(context, expectation(context, inner), indices)
    if matrices.is_matrix(term) or any(isinstance(atom, Trace) for atom in term.monomial):
        return _of_matrix_term(context, term)
    factors = [atom.form if atom > 0 else Form({(atom,): 1}) for atom in term.monomial]
    factors += [Form({(): 1}, {factor: k}) for factor, k in term.below.items()]
    for independence in context.symbols.independence:
        if (factored := _factored(context, term, factors, independence)) is not None:
            return factored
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
            {atom} if isinstance(atom, Value | Declared) else set().union(*map(_sources, atom.parts))
        )
    }


def _unit(context: Context, source: Atom, independence: Independence) -> int | None:
    name = source.tag.name if isinstance(source, Value) else source.tag
    whole = isinstance(source, Declared) or name in context.symbols.shapes
    families = [(k, family) for k, unit in enumerate(independence.units) for family in unit]
    listed = [k for k, family in families if family == source.tag]
    return next(iter(listed or [k for k, family in families if whole and family == (name, 0)]), None)


def _place(source: Atom, independence: Independence, unit: int) -> tuple[Form, ...]:
    """The indices across which its unit is independent."""
    return source.parts[: min(family.rank for family in independence.units[unit])]


def _factored(context: Context, term: Form, factors: list[Form], independence: Independence) -> Form | None:
    """The product of the means of groups that share no source, once it is settled which indices differ."""
    if independence.only_uncorrelated and not (
        len(factors) == 2 and all(isinstance(f.atom, Value) for f in factors)
    ):
        return None
    units = {source: _unit(context, source, independence) for source in sorted(_sources(term))}
    if None in units.values():
        return None
    related = {(source, source) for source in units}
    for first, second in combinations(units, 2):
        if (unit := units[first]) is None or unit != units[second]:
            continue
        places = (_place(source, independence, unit) for source in (first, second))
        gaps = [a - b for a, b in zip(*places, strict=True)]
        # Two sums may call their indices the same, so the gap between those says nothing.
        are_bound = [any(isinstance(atom, Bound) for atom in source.inside) for source in (first, second)]
        if not all(are_bound) and any(context.shows(gap, NONZERO) for gap in gaps):
            continue
        if not any(are_bound) and (cases := _by_cases(context, term, gaps)) is not None:
            return cases
        related |= {(first, second), (second, first)}
    groups: list[Form] = []
    for factor in factors:
        joined = [g for g in groups if not related.isdisjoint(choices(_sources(g), _sources(factor)))]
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


def _of_matrix_term(context: Context, term: Form) -> Form:
    """Join the 1×1 factors back into one word, so that the constant letters can leave E at its ends."""
    if not term.below and len(term.monomial) <= _MAX_JOINED:
        candidates = [(letters, _random_stretch(letters)) for letters in _joinings(term)]
        valid = [
            (end - start, letters, start, end)
            for letters, (start, end) in candidates
            if _is_word(letters[start:end])
        ]
        if valid:
            _, letters, start, end = min(valid)
            whole = matrices.between(
                context, letters[:start], _of_word(context, letters[start:end]), letters[end:]
            )
            return whole if matrices.is_matrix(term) else matrices.trace(context, whole, letters[0].rows)
    if matrices.is_matrix(term):
        word = next(atom for atom in term.atoms if atom.is_matrix)
        if word.random:
            raise OutOfReach("the mean of this product of random matrices")
        return word.form * expectation(context, term / word.form)
    return context.make(Expected, None, (term,)).form


def _joinings(term: Form) -> Iterator[Letters]:
    """The ways to write a product of a word and traces as one word, or as the trace of one."""
    rings = [atom.tag for atom in term.monomial if isinstance(atom, Trace)]
    words = [atom.letters for atom in term.monomial if isinstance(atom, Word)]
    if len(rings) + len(words) < len(term.monomial):
        return
    if len(term.monomial) > 1 and any(ring[0].rows != ONE for ring in rings):
        return
    for order in permutations(rings):
        for spelled in choices(*((ring, reverse(ring)) for ring in order)):
            scalars: Letters = sum(spelled, ())
            if not words:
                yield from matrices.rotations(scalars)
                continue
            (letters,) = words
            for k in range(len(letters) + 1):
                if (
                    not scalars
                    or (k and letters[k - 1].columns == ONE)
                    or (letters[k:] and letters[k].rows == ONE)
                ):
                    yield letters[:k] + scalars + letters[k:]


def _random_stretch(letters: Letters) -> tuple[int, int]:
    places = [k for k, use in enumerate(letters) if use.letter.random]
    return places[0], places[-1] + 1


def _is_word(letters: Letters) -> bool:
    """Whether no 1×1 stretch would leave it."""
    return not any(a.rows == ONE and b.columns == ONE for a, b in combinations(letters, 2))


def _of_word(context: Context, letters: Letters) -> Form:
    for independence in context.symbols.independence:
        plain = [use.letter for use in letters if use.letter.random]
        if independence.only_uncorrelated and not (
            len(plain) == 2 and all(isinstance(p, Declared) for p in plain)
        ):
            continue
        for k in range(1, len(letters)):
            halves = [matrices.word(context, half) for half in (letters[:k], letters[k:])]
            left, right = ({_unit(context, s, independence) for s in _sources(half)} for half in halves)
            if None not in left | right and left.isdisjoint(right):
                return matrices.multiply(context, (expectation(context, half) for half in halves))
    lesser = min(letters, reverse(letters))
    mean = context.make(ExpectedMatrix, None, (matrices.unreduced(context, lesser),)).form
    return mean if lesser == letters else matrices.transpose(context, mean)
