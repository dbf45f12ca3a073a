"""The atoms that stand for names, and putting values for them."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property

from derivant.algebra.budget import spend
from derivant.algebra.forms import ONE, ZERO, Atom, Change, Form, product
from derivant.algebra.polynomials import Monomial, primitive
from derivant.algebra.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE, SUM, Signs, of_number, within
from derivant.notation.tree import Family
lazy from derivant.algebra.context import Context

ARBITRARY = "arbitrary"


class Value(Atom):
    """A plain symbol or, with indices as its parts, one entry of data."""

    tag: Family

    def set_up(self, context: Context) -> None:
        symbols = context.symbols
        self.is_count = self.tag in symbols.counts
        self.integer = self.is_count or self.tag in symbols.integers
        if symbols.random:
            self.random = symbols.whole(self.tag) in symbols.random

    def rebuilt(self, context: Context, change: Change) -> Form:
        return context.make(type(self), self.tag, tuple(map(change, self.parts))).form

    def signs(self, context: Context) -> Signs:
        return POSITIVE if self.is_count else ANY

    def bounds(self) -> tuple[Form, ...]:
        return (self.form - ONE,) if self.is_count else ()


class Slot(Value):
    """Names one of some vectors or matrices, as xᵢ does. It stands only inside the letter for that one."""


def entry(context: Context, family: Family, place: tuple[Form, ...]) -> Form:
    """Of a symmetric matrix, the mean of Sᵢⱼ and Sⱼᵢ stands for both."""
    own = context.make(Value, family, place).form
    if context.symbols.whole(family) not in context.symbols.symmetric:
        return own
    return (own + context.make(Value, family, place[::-1]).form).scaled(Fraction(1, 2))


class Index(Atom):
    """Any integer from `lower` to `upper`."""

    integer = True
    holds_its_parts = False

    def set_up(self, context: Context) -> None:
        self.lower, self.upper = self.parts
        self.has_whole_limits = self.lower.integer and self.upper.integer
        # The plain moments over it so far, and what their atoms are called inside them.
        self.moments: dict[Monomial, Form] = {}
        self.renamed: dict[Atom, Atom] = {}
        # One fixed index of a goal, as against one that a sum or a hypothesis runs through.
        self.is_arbitrary = isinstance(self.tag, tuple) and self.tag[0] == ARBITRARY

    @cached_property
    def runs_to_a_count(self) -> bool:
        """From 1 to n, or to another plain count."""
        size = self.upper.atom
        return self.lower == ONE and isinstance(size, Value) and size.is_count and not size.parts

    @cached_property
    def has_a_value(self) -> bool:
        """Whether its range is plainly not empty: it is least where each count is 1."""
        gap = self.upper - self.lower
        counts = all(isinstance(atom, Value) and atom.is_count for monomial in gap.terms for atom in monomial)
        grows = counts and not gap.below and all(c > 0 for monomial, c in gap.terms.items() if monomial)
        return grows and sum(gap.terms.values()) >= 0

    def signs(self, context: Context) -> Signs:
        lowest = self.lower.number
        return SUM[context.signs(self.lower) if lowest is None else of_number(lowest)][NONNEGATIVE]

    def bounds(self) -> tuple[Form, ...]:
        return self.form - self.lower, self.upper - self.form


class Unconfined(Index):
    """An index that may be past its limits."""

    def signs(self, context: Context) -> Signs:
        return ANY

    def bounds(self) -> tuple[Form, ...]:
        return ()


class Bound(Index):
    """An index inside a finished sum. Its tag is a number, so that renamed sums are one atom."""

    tag: int


def fresh_index(context: Context, lower: Form, upper: Form) -> Index:
    return context.make(Index, context.fresh_tag(), (lower, upper))


def indices_of(atoms: frozenset[Atom]) -> set[Index]:
    return {atom for atom in atoms if type(atom) is Index}


def in_range(context: Context, value: Form, lower: Form, upper: Form) -> bool:
    if isinstance(value.atom, Index) and value.atom.parts == (lower, upper):
        return not isinstance(value.atom, Unconfined)
    return context.shows(value - lower, NONNEGATIVE) and context.shows(upper - value, NONNEGATIVE)


class Delta(Atom):
    """1 where its part is 0, and otherwise 0."""

    algebraic = integer = True
    topic = "indices that may or may not be equal"

    def set_up(self, context: Context) -> None:
        self.relation = self.form

    def rebuilt(self, context: Context, change: Change) -> Form:
        return delta(context, change(self.parts[0]))

    def signs(self, context: Context) -> Signs:
        return NONNEGATIVE

    def bounds(self) -> tuple[Form, ...]:
        return (ONE - self.form,)


def delta(context: Context, difference: Form) -> Form:
    if not difference or within(context.signs(difference), NULL):
        return ONE
    if context.asks(difference, NONZERO):
        return ZERO
    _, monomial, terms = primitive(difference.terms)
    return context.make(Delta, None, (Form(terms) * Form({monomial: 1}),)).form


def same_entry(context: Context, first: Atom, second: Atom) -> Form:
    return product(delta(context, a - b) for a, b in zip(first.parts, second.parts, strict=True))


def solved_for(difference: Form, atom: Atom) -> Form | None:
    """The value of `atom` at which `±atom + rest` is 0."""
    coefficients = difference.coefficients(atom)
    if coefficients is None or max(coefficients, default=0) != 1 or coefficients[1].number not in (1, -1):
        return None
    return -coefficients.get(0, ZERO) * coefficients[1]


class Replacement:
    """Puts `value(atom)` for atoms at any depth, and rebuilds the affected ones for which it gives None."""

    def __init__(
        self, context: Context, affected: Callable[[Atom], bool], value: Callable[[Atom, Change], Form | None]
    ) -> None:
        self._context, self._affected, self._value = context, affected, value
        self._done: dict[Atom, Form] = {}

    def __call__(self, form: Form) -> Form:
        values, done = {}, self._done
        for atom in sorted(filter(self._affected, form.atoms)):
            if atom not in done:
                spend(10)
                new = self._value(atom, self)
                done[atom] = atom.rebuilt(self._context, self) if new is None else new
            if done[atom] != atom.form:
                values[atom] = done[atom]
        return values[form.atom] if values and form.atom else form.replaced(values)


def substitution(context: Context, values: Mapping[Atom, Form]) -> Change:
    return Replacement(
        context, lambda atom: not atom.inside.isdisjoint(values), lambda atom, _: values.get(atom)
    )
