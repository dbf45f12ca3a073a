"""Matrices as words in letters that do not commute. A matrix is a form that is linear in words.

A 1×1 stretch of a word is a scalar and leaves it. A written-out matrix is a combination of
the words eᵣeᶜᵀ in unit vectors, so it needs no arithmetic of its own.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from derivant.algebra.budget import OutOfReach, spend
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, Atom, Change, Form, constant, total
from derivant.algebra.leaves import Index, Slot, delta, in_range
from derivant.algebra.signs import ANY, NONNEGATIVE, NONZERO, POSITIVE, Signs, of_product, of_sum
from derivant.notation.tree import Family, Name
lazy from derivant.algebra.determinants import determinant

_MAX_WRITTEN_SIZE = 6


class Use(NamedTuple):
    letter: Letter
    transposed: bool = False

    @property
    def rows(self) -> Form:
        return self.letter.shape[self.transposed]

    @property
    def columns(self) -> Form:
        return self.letter.shape[not self.transposed]


type Letters = tuple[Use, ...]


def reverse(letters: Letters) -> Letters:
    """The transpose."""
    return tuple(Use(letter, not flipped and not letter.symmetric) for letter, flipped in reversed(letters))


def rank(letters: Letters) -> tuple[int, Letters]:
    """Rewriting goes down this order, so it ends."""
    return sum(use.letter.weight for use in letters), letters


class Word(Atom):
    """The tag lists its letters. With none it is the identity, of whatever size fits."""

    is_matrix = True
    topic = "matrices"

    def set_up(self, context: Context) -> None:
        assert isinstance(self.tag, tuple)
        self.letters: Letters = self.tag

    def rebuilt(self, context: Context, change: Change) -> Form:
        return (
            multiply(context, (_changed(context, use, change) for use in self.letters))
            if self.parts
            else self.form
        )

    def derivative(self, context: Context, derive: Change) -> Form:
        return _product_rule(context, self.letters, derive)


class Letter(Word):
    shape: tuple[Form, Form]
    symmetric = False
    weight = 1

    def set_up(self, context: Context) -> None:
        self.letters = (Use(self),)

    def rebuilt(self, context: Context, change: Change) -> Form:
        return self.form

    def definiteness(self, context: Context) -> Signs:
        """The signs of vᵀAv for v other than 0."""
        return ANY


class Declared(Letter):
    """The parts are its numbers of rows and columns."""

    tag: Family
    holds_its_parts = False

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        self.shape = self.parts[0], self.parts[1]
        self.symmetric = self.tag in context.symbols.symmetric
        self.random = self.tag in context.symbols.random

    def definiteness(self, context: Context) -> Signs:
        return POSITIVE if self.tag in context.symbols.positive_definite else ANY


class Member(Declared):
    """One of some vectors or matrices. Its `Slot` follows its sizes, so it is found wherever data is."""

    def compose(self, tag: Hashable, parts: tuple[Form, ...]) -> None:
        super().compose(tag, parts)
        (self.slot,) = parts[2].atoms
        self.inside = self.form._inside = self.inside | self.slot.inside

    def rebuilt(self, context: Context, change: Change) -> Form:
        new = change(self.slot.form)
        return context.make(Member, self.tag, (*self.shape, new)).form if type(new.atom) is Slot else new


class Aggregate(Letter):
    """The sum or the mean of its first part, a number times a word whose first and last letters vary."""

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        (letters,) = words(self.parts[0])
        self.shape = letters[0].rows, letters[-1].columns
        self.symmetric = letters == reverse(letters)


class Ones(Letter):
    """The column of ones. The parts are its length and 1."""

    holds_its_parts = False

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        self.shape = self.parts[0], ONE


class Unit(Letter):
    """The column with 1 in one place: the tag is that place, and the length."""

    tag: tuple[int, int]

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        self.shape, self.place = (constant(self.tag[1]), ONE), constant(self.tag[0] + 1)


class Basis(Letter):
    """Like a `Unit`, where the length or the place is a letter. It is made only for a place within range.

    The parts are its length and a `Slot` for its place, so it is found wherever data is.
    """

    holds_its_parts = False

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        (self.slot,) = self.parts[1].atoms
        self.shape, self.place = (self.parts[0], ONE), self.slot.parts[0]
        self.inside = self.form._inside = self.inside | self.slot.inside

    def rebuilt(self, context: Context, change: Change) -> Form:
        return basis(context, self.shape[0], change(self.place))


def basis(context: Context, length: Form, place: Form) -> Form:
    """The column eᵢ, by which an entry of a matrix is the product eᵢᵀAeⱼ."""
    if not (place.integer and in_range(context, place, ONE, length)):
        raise OutOfReach("an entry whose index may be out of range")
    if length.number is not None and place.number is not None:
        return context.make(Unit, (int(place.number) - 1, int(length.number))).form
    slot = context.make(Slot, Family(Name("", (), str(length.key)), 1), (place,))
    return context.make(Basis, None, (length, slot.form)).form


def sum_of_bases(context: Context, term: Form, index: Index) -> Form | None:
    """Σeᵢ is 𝟏 and Σeᵢeᵢᵀ is I."""
    letters = term.atom.letters if isinstance(term.atom, Word) else ()
    column = letters[0].letter if letters else None
    if not isinstance(column, Basis) or column.place != index.form or index.parts != (ONE, column.shape[0]):
        return None
    if len(letters) == 1:
        return word(context, (Use(context.make(Ones, None, column.shape), letters[0].transposed),))
    return word(context, ()) if letters == (Use(column), Use(column, True)) else None


class Inverse(Letter):
    """The parts are the matrix and its size."""

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        self.shape = self.parts[1], self.parts[1]
        matrices = self.parts[0], transpose(context, self.parts[0])
        self.symmetric = matrices[0] == matrices[1]
        self.matrices = [words(matrix) for matrix in matrices]

    def rebuilt(self, context: Context, change: Change) -> Form:
        return inverse(context, change(self.parts[0]), self.parts[1])

    def derivative(self, context: Context, derive: Change) -> Form:
        return -multiply(context, (self.form, derive(self.parts[0]), self.form))

    def has_value(self, context: Context) -> bool:
        return context.has_value(self.parts[0]) and context.shows(determinant(context, *self.parts), NONZERO)

    def definiteness(self, context: Context) -> Signs:
        signs = definiteness(context, self.parts[0])
        return POSITIVE if signs == POSITIVE or (signs == NONNEGATIVE and self.has_value(context)) else ANY

    def cancellations(self, context: Context, transposed: bool) -> list[tuple[Letters, dict[Letters, Form]]]:
        """With M = cW + rest, the words M⁻¹W and WM⁻¹, and what each comes to."""
        matrix, own = self.matrices[transposed], (Use(self, transposed),)
        lead = max(matrix, key=rank)
        if matrix[lead] != ONE and not context.shows(matrix[lead], NONZERO):
            return []
        unit = ONE / matrix[lead]
        rest = {letters: -c * unit for letters, c in matrix.items() if letters != lead}
        return [
            (own + lead, {(): unit} | {own + letters: c for letters, c in rest.items()}),
            (lead + own, {(): unit} | {letters + own: c for letters, c in rest.items()}),
        ]


class Trace(Atom):
    """The tag lists letters in a ring. If they start with a row, this is a 1×1 product."""

    tag: Letters
    topic = "matrices"

    def rebuilt(self, context: Context, change: Change) -> Form:
        return trace(
            context, multiply(context, (_changed(context, use, change) for use in self.tag)), self.tag[0].rows
        )

    def derivative(self, context: Context, derive: Change) -> Form:
        return trace(context, _product_rule(context, self.tag, derive), self.tag[0].rows)

    def signs(self, context: Context) -> Signs:
        ring = next((ring for ring in rotations(self.tag) if _gram(context, ring) != ANY), None)
        if ring is None:
            return ANY
        half = len(ring) // 2
        if half and len(ring) % 2 and ring[half].letter.definiteness(context) == POSITIVE:
            return context.signs(_ring(context, ring[:half] + ring[half + 1 :])) & NONNEGATIVE
        return NONNEGATIVE


def definiteness(context: Context, matrix: Form) -> Signs:
    return of_sum(
        of_product((context.signs(c), _gram(context, letters))) for letters, c in words(matrix).items()
    )


def _gram(context: Context, letters: Letters) -> Signs:
    """The definiteness of a word: WᵀW and WᵀAW are never negative, if A is not."""
    if letters != reverse(letters):
        return ANY
    middle = letters[len(letters) // 2].letter.definiteness(context) if len(letters) % 2 else POSITIVE
    return middle if len(letters) < 2 or middle == ANY else NONNEGATIVE


def turned_to_the_lesser(context: Context, term: Form, letter: Callable[[Form], Letter]) -> Form:
    """The letter that stands for a number times a word, made of the lesser of that and its transpose."""
    ((letters, weight),) = words(term).items()
    lesser = min(letters, reverse(letters))
    form = letter(weight * unreduced(context, lesser)).form
    return form if lesser == letters else transpose(context, form)


def _changed(context: Context, use: Use, change: Change) -> Form:
    form = change(use.letter.form)
    return transpose(context, form) if use.transposed else form


def _product_rule(context: Context, letters: Letters, derive: Change) -> Form:
    return total(
        between(context, letters[:k], _changed(context, use, derive), letters[k + 1 :])
        for k, use in enumerate(letters)
    )


def is_matrix(form: Form) -> bool:
    return any(atom.is_matrix for atom in form.atoms)


def words(matrix: Form) -> dict[Letters, Form]:
    found = {}
    for term, coefficient in matrix.split(lambda atom: atom.is_matrix).items():
        if not isinstance(term.atom, Word):
            raise OutOfReach("this use of a matrix")
        found[term.atom.letters] = coefficient
    return found


def rotations(letters: Letters) -> Iterator[Letters]:
    for ring in (letters, reverse(letters)):
        for k in range(len(ring)):
            yield ring[k:] + ring[:k]


def find(letters: Letters, part: Letters) -> int | None:
    return next((k for k in range(len(letters) - len(part) + 1) if letters[k : k + len(part)] == part), None)


def cancellation(context: Context, letters: Letters) -> dict[Letters, Form] | None:
    for use in letters:
        if isinstance(use.letter, Inverse):
            for lead, value in use.letter.cancellations(context, use.transposed):
                if (k := find(letters, lead)) is not None:
                    return {letters[:k] + new + letters[k + len(lead) :]: c for new, c in value.items()}
    return None


def word(context: Context, letters: Letters) -> Form:
    spend(5 + len(letters))
    row = None
    for k, use in enumerate(letters):
        row = k if use.rows == ONE else row
        if row is not None and use.columns == ONE:
            rest = letters[:row] + letters[k + 1 :]
            return _ring(context, letters[row : k + 1]) * (word(context, rest) if rest else ONE)
    if (simpler := cancellation(context, letters)) is not None:
        return total(c * word(context, new) for new, c in simpler.items())
    return unreduced(context, letters)


def unreduced(context: Context, letters: Letters) -> Form:
    if len(letters) == 1 and not letters[0].transposed:
        return letters[0].letter.form
    return context.make(Word, letters, tuple(use.letter.form for use in letters)).form


def _ring(context: Context, letters: Letters) -> Form:
    """The trace of a word that is not empty."""
    rings = list(rotations(letters))
    rings = [ring for ring in rings if ring[0].rows == ONE] or rings
    for ring in rings:
        if (simpler := cancellation(context, ring)) is not None:
            return total(c * (_ring(context, new) if new else ring[0].rows) for new, c in simpler.items())
    match [use.letter for use in letters]:
        case [Unit() | Basis() as first, Unit() | Basis() as second]:
            return delta(context, first.place - second.place)
        case [Ones() as ones, Ones()]:
            return ones.shape[0]
        case [Ones() | Unit() | Basis(), Ones() | Unit() | Basis()]:
            return ONE
    ring = min(rings)
    return context.make(Trace, ring, tuple(use.letter.form for use in ring)).form


def between(context: Context, before: Letters, matrix: Form, after: Letters) -> Form:
    return total(c * word(context, before + letters + after) for letters, c in words(matrix).items())


def multiply(context: Context, factors: Iterable[Form]) -> Form:
    result = ONE
    for factor in factors:
        if is_matrix(result) and is_matrix(factor):
            result = total(c * between(context, letters, factor, ()) for letters, c in words(result).items())
        else:
            result *= factor
    return result


def transpose(context: Context, form: Form) -> Form:
    if not is_matrix(form):
        return form
    return total(c * word(context, reverse(letters)) for letters, c in words(form).items())


def trace(context: Context, form: Form, size: Form) -> Form:
    if not is_matrix(form):
        return form
    return total(c * (_ring(context, letters) if letters else size) for letters, c in words(form).items())


def squared_length(context: Context, form: Form, columns: Form) -> Form:
    return trace(context, multiply(context, (transpose(context, form), form)), columns)


def inverse(context: Context, matrix: Form, size: Form) -> Form:
    """Taken to exist."""
    if not is_matrix(matrix):
        return ONE / matrix
    if (rows := entries(context, matrix, size, size)) is not None:
        places = range(len(rows))
        adjugate = [[_cofactor(rows, column, row) for column in places] for row in places]
        return written_out(context, adjugate) / by_cofactors(rows)
    scale, blocks = blocks_of(context, matrix, size)
    inverses = [word(context, ())]
    for block, flipped in reversed(blocks):
        letter = (
            block.atom.parts[0]
            if isinstance(block.atom, Inverse)
            else context.make(Inverse, None, (block, size)).form
        )
        inverses.append(transpose(context, letter) if flipped else letter)
    return multiply(context, inverses) / scale


def blocks_of(context: Context, matrix: Form, size: Form) -> tuple[Form, list[tuple[Form, bool]]]:
    """A scalar and square factors. Each is spelled as the lesser of itself and its transpose."""
    terms = words(matrix)
    if len(terms) > 1:
        spellings = []
        for flipped, form in enumerate((matrix, transpose(context, matrix))):
            spelled = words(form)
            lead = spelled[max(spelled, key=rank)]
            scale = lead if context.shows(lead, NONZERO) else ONE
            spellings.append((form / scale, bool(flipped), scale))
        block, flipped, scale = min(spellings, key=lambda spelling: spelling[0].key)
        return scale, [(block, flipped)]
    ((letters, scale),) = terms.items()
    cuts = [0, *(k + 1 for k, use in enumerate(letters) if use.columns == size)]
    pieces = [letters[start:end] for start, end in pairwise(cuts)]
    return scale, [(word(context, min(piece, reverse(piece))), reverse(piece) < piece) for piece in pieces]


def _units(context: Context, length: int) -> list[Letters]:
    return [(Use(context.make(Unit, (k, length))),) for k in range(length)] if length > 1 else [()]


def written_out(context: Context, rows: Sequence[Sequence[Form]]) -> Form:
    if any(is_matrix(entry) for row in rows for entry in row):
        raise OutOfReach("a matrix of blocks")
    return total(
        entry * (word(context, left + reverse(right)) if left or right else ONE)
        for left, row in zip(_units(context, len(rows)), rows, strict=True)
        for right, entry in zip(_units(context, len(row)), row, strict=True)
    )


def entries(context: Context, matrix: Form, rows: Form, columns: Form) -> list[list[Form]] | None:
    """Row by row, if any of the matrix was written out."""
    if not any(isinstance(atom, Unit) for atom in matrix.inside) or None in (rows.number, columns.number):
        return None
    return [
        [between(context, reverse(left), matrix, right) for right in _units(context, int(columns.offset))]
        for left in _units(context, int(rows.offset))
    ]


def by_cofactors(rows: list[list[Form]]) -> Form:
    if len(rows) > _MAX_WRITTEN_SIZE:
        raise OutOfReach(f"a determinant larger than {_MAX_WRITTEN_SIZE}×{_MAX_WRITTEN_SIZE}")
    return total(entry * _cofactor(rows, 0, k) for k, entry in enumerate(rows[0]) if entry) if rows else ONE


def _cofactor(rows: list[list[Form]], row: int, column: int) -> Form:
    minor = [line[:column] + line[column + 1 :] for line in rows[:row] + rows[row + 1 :]]
    return by_cofactors(minor).scaled(-1 if (row + column) % 2 else 1)
