"""What ties matrices to numbers: their entries, lengths and determinants."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from derivant.algebra.budget import OutOfReach
from derivant.algebra.calculus import derivative
from derivant.algebra.context import Context
from derivant.algebra.determinants import determinant
from derivant.algebra.expectation import expectation
from derivant.algebra.forms import ONE, Atom, Change, Form, inside_any, total
from derivant.algebra.formulas import Formula, Literal, atoms_inside, literal
from derivant.algebra.leaves import Value, entry, fresh_index, substitution
from derivant.algebra.matrices import (
    Aggregate,
    Basis,
    Declared,
    Letter,
    Ones,
    Trace,
    basis,
    between,
    inverse,
    is_matrix,
    multiply,
    rank,
    reverse,
    rotations,
    squared_length,
    transpose,
    unreduced,
    word,
    words,
)
from derivant.algebra.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE, PRODUCT, of_number
from derivant.algebra.sums import MatrixMoment, flattened, summed, summed_over
from derivant.notation.tree import Family


def of_inner_products(context: Context, atoms: frozenset[Atom]) -> Iterator[Formula]:
    """Cauchy–Schwarz."""
    for atom in sorted(atoms):
        if isinstance(atom, Trace) and atom.tag[0].rows == ONE:
            for k in range(1, len(atom.tag)):
                row, column = atom.tag[:k], atom.tag[k:]
                for metric in _metrics(context, atoms, column[0].rows):
                    dual = inverse(context, metric, column[0].rows)
                    lengths = (
                        between(context, row, metric, reverse(row)),
                        between(context, reverse(column), dual, column),
                    )
                    if all(length.atoms <= atoms for length in lengths):
                        yield literal(lengths[0] * lengths[1] - atom.form**2, NONNEGATIVE)


def of_covariance_matrices(context: Context, atoms: frozenset[Atom]) -> Iterator[Formula]:
    """aᵀVar(x)a is the variance of aᵀx, and so is not negative. Nor is that of data."""
    traces = (atom for atom in sorted(atoms) if isinstance(atom, Trace))
    for (square, _), *rest in (*rotations(atom.tag) for atom in traces):
        if isinstance(square, Aggregate) and square.symmetric and tuple(rest) == reverse(tuple(rest)):
            with suppress(OutOfReach, ZeroDivisionError):
                term, mean = _averaged(context, square)
                letters = max(words(term), key=rank, default=())
                outside = word(context, tuple(rest[len(rest) // 2 :]))
                if (half := letters[: len(letters) // 2]) and half[-1].columns == ONE and not outside.random:
                    vector = multiply(context, (outside, word(context, half)))
                    for spread in (vector, vector - mean(vector)):
                        yield literal(mean(squared_length(context, spread, ONE)), NONNEGATIVE)


def _averaged(context: Context, aggregate: Aggregate) -> tuple[Form, Change]:
    """Its term, and the taking of a mean over what that varies with."""
    if not isinstance(aggregate, MatrixMoment):
        return aggregate.parts[0], partial(expectation, context)
    (index, *others), term = aggregate.opened(context)
    if others or not index.runs_to_a_count or not context.has_value(term):
        raise OutOfReach("a mean over this range")
    return term, lambda form: summed(context, form, index) / index.upper


def by_entries(context: Context, atoms: frozenset[Atom]) -> Iterator[Formula]:
    """uᵀv is Σuᵢvᵢ, for the vectors and matrices whose entries are written."""
    written = {atom.tag.name for atom in atoms if type(atom) is Value and atom.parts}
    for atom in sorted(atoms):
        if isinstance(atom, Trace) and all(
            isinstance(letter, Ones) or (type(letter) is Declared and letter.tag.name in written)
            for letter, _ in atom.tag
        ):
            joints = [None if use.rows == ONE else fresh_index(context, ONE, use.rows) for use in atom.tag]
            term = ONE
            for (letter, transposed), *ends in zip(atom.tag, joints, joints[1:] + joints[:1], strict=True):
                if not isinstance(letter, Declared):
                    continue
                place = tuple(
                    index.form for index in (ends[::-1] if transposed else ends) if index is not None
                )
                term *= entry(context, Family(letter.tag.name, len(place)), place)
            yield literal(atom.form - summed_over(context, term, [j for j in joints if j is not None]), NULL)


def by_determinants(context: Context) -> Iterator[Formula]:
    """Equal square matrices have one determinant, so AB = I makes both invertible."""
    for fact in context.facts:
        if isinstance(fact, Literal) and is_matrix(fact.form):
            with suppress(OutOfReach, ZeroDivisionError):
                terms = words(fact.form)
                lead = max(terms, key=rank)
                if lead and (size := lead[0].rows) == lead[-1].columns:
                    side = terms[lead] * unreduced(context, lead)
                    left, right = (determinant(context, form, size) for form in (side, side - fact.form))
                    yield literal(left - right, NULL)
                    if context.shows(right, NONZERO):
                        yield literal(left, NONZERO)


def by_lengths(context: Context, goal: Literal) -> Iterator[Formula]:
    """Each is enough for the goal: a matrix is 0 if its length is, and a quadratic form may be a square
    of its own gradient, as uᵀPu is ‖Pu‖² for a projection and uᵀAu is (Au)ᵀA⁻¹(Au).
    """
    with suppress(OutOfReach, ZeroDivisionError):
        if is_matrix(goal.form):
            yield literal(_squared_length(context, goal.form), NULL)
            return
        vectors = [a for a in sorted(goal.form.inside) if type(a) is Declared and a.shape[1] == ONE]
        if vectors and goal.signs & NULL:
            outer, core = context.known.core(goal.form)
            for square in (*_squares_of_gradient(context, core, vector) for vector in vectors):
                ratios = {c / Fraction(core.terms[m]) for m, c in square.terms.items() if m in core.terms}
                for ratio in sorted(ratios | {Fraction(4), Fraction(-4)}):
                    if PRODUCT[outer][of_number(ratio)] & goal.signs:
                        yield literal(core.scaled(ratio) - square, NULL)


def by_any_entry(context: Context, goal: Literal) -> Iterator[Formula]:
    """Enough for the goal: a matrix is 0 if each of its entries is."""
    known = (*atoms_inside(fact) for fact in context.facts)
    if not is_matrix(goal.form) or not any(isinstance(atom, Basis) for atom in known):
        return
    with suppress(OutOfReach, ZeroDivisionError):
        letters = max(words(goal.form), key=rank)
        sizes = (letters[0].rows, letters[-1].columns) if letters else ()
        indices = [fresh_index(context, ONE, size) for size in sizes]
        if indices and all(index.has_a_value for index in indices):
            row, column = (ONE if i.upper == ONE else basis(context, i.upper, i.form) for i in indices)
            yield literal(multiply(context, (transpose(context, row), goal.form, column)), NULL)


def by_terms(context: Context, goal: Literal) -> Iterator[Formula]:
    """Enough for the goal: a sum of matrices is 0 if each of its terms is."""
    if goal.signs != NULL or not any(isinstance(atom, MatrixMoment) for atom in goal.form.inside):
        return
    with suppress(OutOfReach, ZeroDivisionError):
        terms = goal.form.split(lambda _: True).items()
        sums = [(c, *flattened(context, term, lambda _: True)) for term, c in terms]
        ranges, *others = {tuple(index.parts for index in indices) for _, indices, _ in sums}
        if not others and len(ranges) == 1 and (shared := fresh_index(context, *ranges[0])).has_a_value:
            each = total(c * substitution(context, {index: shared.form})(term) for c, (index,), term in sums)
            if context.has_value(each):
                yield literal(each, NULL)


def _squares_of_gradient(context: Context, form: Form, vector: Letter) -> Iterator[Form]:
    slope = derivative(context, form, vector.form)
    if slope and context.is_defined(slope):
        for metric in _metrics(context, form.atoms, vector.shape[0]):
            yield multiply(context, (transpose(context, slope), metric, slope))


def _metrics(context: Context, atoms: frozenset[Atom], size: Form) -> Iterator[Form]:
    """I, and the inverse of each positive definite matrix of that size."""
    yield word(context, ())
    for atom in sorted(inside_any(atoms)):
        if isinstance(atom, Letter) and atom.shape[0] == size and atom.definiteness(context) == POSITIVE:
            yield inverse(context, atom.form, size)


def _squared_length(context: Context, matrix: Form) -> Form:
    letters = max(words(matrix), key=rank, default=())
    if not letters or not context.is_defined(matrix):
        raise OutOfReach("the length of this matrix")
    return squared_length(context, matrix, letters[-1].columns)
