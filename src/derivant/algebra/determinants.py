"""Determinants, taken apart into those of square factors."""

from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, Atom, Change, Form, product, total
from derivant.algebra.matrices import (
    Inverse,
    Letters,
    between,
    blocks_of,
    by_cofactors,
    cancellation,
    definiteness,
    entries,
    inverse,
    is_matrix,
    multiply,
    rank,
    reverse,
    rotations,
    trace,
    transpose,
    word,
    words,
)
from derivant.algebra.powers import power
from derivant.algebra.signs import ANY, NONNEGATIVE, NONZERO, POSITIVE, Signs


class Determinant(Atom):
    """The parts are the matrix and its size."""

    topic = "determinants"

    def rebuilt(self, context: Context, change: Change) -> Form:
        return determinant(context, change(self.parts[0]), self.parts[1])

    def derivative(self, context: Context, derive: Change) -> Form:
        if not context.asks(self.form, NONZERO):
            return super().derivative(context, derive)
        matrix, size = self.parts
        return self.form * trace(
            context, multiply(context, (inverse(context, matrix, size), derive(matrix))), size
        )

    def signs(self, context: Context) -> Signs:
        signs = definiteness(context, self.parts[0])
        return signs if signs in (POSITIVE, NONNEGATIVE) else ANY


def determinant(context: Context, matrix: Form, size: Form) -> Form:
    if not is_matrix(matrix):
        return matrix
    if (rows := entries(context, matrix, size, size)) is not None:
        return by_cofactors(rows)
    for terms in map(words, (matrix, transpose(context, matrix))):
        first, *others = {letters[:1] for letters in terms}
        if len(terms) > 1 and not others and first[0].columns == size:
            rest = total(c * word(context, letters[1:]) for letters, c in terms.items())
            return determinant(context, word(context, first), size) * determinant(context, rest, size)
    if (turned := _turned(context, words(matrix), size)) is not None:
        return turned
    scale, blocks = blocks_of(context, matrix, size)
    return power(context, scale, size) * product(
        ONE / determinant(context, block.atom.parts[0], size)
        if isinstance(block.atom, Inverse)
        else context.make(Determinant, None, (block, size)).form
        for block, _ in blocks
    )


def _turned(context: Context, terms: dict[Letters, Form], size: Form) -> Form | None:
    """det(cI + UV) is det(cI + VU), up to a power of c. Of those spellings the least is kept."""
    if len(terms) != 2:
        return None
    (first, c), (letters, d) = sorted(terms.items(), key=lambda term: rank(term[0]))
    if first:  # det(A + W) is det(A) det(I + A⁻¹W)
        outer = determinant(context, word(context, first), size)
        if all(use.columns != ONE for use in letters) or not context.shows(outer, NONZERO):
            return None
        inner = between(context, (), inverse(context, word(context, first), size), letters)
        return outer * determinant(context, c * word(context, ()) + d * inner, size)
    rings = [ring for ring in rotations(letters) if ring[0].rows in (size, ONE) or context.shows(c, NONZERO)]
    ring = min(rings, key=lambda ring: (ring[0].rows != ONE, not cancellation(context, ring), ring))
    rows = ring[0].rows
    if ring in (letters, reverse(letters)):
        return None
    identity = ONE if rows == ONE else word(context, ())
    return power(context, c, size - rows) * determinant(context, c * identity + d * word(context, ring), rows)
