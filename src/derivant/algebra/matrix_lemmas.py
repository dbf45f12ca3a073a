"""What ties matrices to numbers: their entries, lengths and determinants."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from derivant.algebra.budget import OutOfReach
from derivant.algebra.calculus import derivative
from derivant.algebra.context import Context
from derivant.algebra.determinants import determinant
from derivant.algebra.expectation import ExpectedMatrix, expectation
from derivant.algebra.forms import ONE, Atom, Form, inside_any
from derivant.algebra.formulas import Formula, Literal, literal
from derivant.algebra.leaves import Value, entry, fresh_index
from derivant.algebra.matrices import (
    Declared,
    Letter,
    Ones,
    Trace,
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
from derivant.algebra.sums import summed_over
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
    """aᵀVar(x)a is the variance of aᵀx, and so is not negative."""
    traces = (atom for atom in sorted(atoms) if isinstance(atom, Trace) and not atom.random)
    for (mean, _), *rest in (*rotations(atom.tag) for atom in traces):
        if isinstance(mean, ExpectedMatrix) and mean.symmetric and tuple(rest) == reverse(tuple(rest)):
            (letters,) = words(mean.parts[0])
            if (half := letters[: len(letters) // 2]) and half[-1].columns == ONE:
                with suppress(OutOfReach):
                    vector = multiply(
                        context, (word(context, tuple(rest[len(rest) // 2 :])), word(context, half))
                    )
                    for spread in (vector, vector - expectation(context, vector)):
                        yield literal(expectation(context, squared_length(context, spread, ONE)), NONNEGATIVE)


def by_entries(context: Context, atoms: frozenset[Atom]) -> Iterator[Formula]:
    """uᵀv is Σuᵢvᵢ, for the vectors and matrices whose entries are written."""
    written = {atom.tag.name for atom in atoms if isinstance(atom, Value) and atom.parts}
    for atom in sorted(atoms):
        if isinstance(atom, Trace) and all(
            isinstance(letter, Ones) or (isinstance(letter, Declared) and letter.tag in written)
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
                term *= entry(context, Family(letter.tag, len(place)), place)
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
        vectors = [a for a in sorted(goal.form.inside) if isinstance(a, Declared) and a.shape[1] == ONE]
        if vectors and goal.signs & NULL:
            outer, core = context.known.core(goal.form)
            for square in (*_squares_of_gradient(context, core, vector) for vector in vectors):
                ratios = {c / Fraction(core.terms[m]) for m, c in square.terms.items() if m in core.terms}
                for ratio in sorted(ratios | {Fraction(4), Fraction(-4)}):
                    if PRODUCT[outer][of_number(ratio)] & goal.signs:
                        yield literal(core.scaled(ratio) - square, NULL)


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
