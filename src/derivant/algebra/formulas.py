"""Statements about normal forms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from derivant.algebra.forms import Atom, Change, Form
from derivant.algebra.signs import ANY, Signs, of_number


class Literal(NamedTuple):
    """The form has one of these signs. A matrix can only be said to be 0."""

    form: Form
    signs: Signs

    def negated(self) -> Literal:
        return Literal(self.form, ANY & ~self.signs)


@dataclass(frozen=True, slots=True)
class All:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Either:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Every:
    """`body` holds for all values of the indices that are in range and meet the guards.

    An assumption holds `anywhere`: also for entries past the range, such as xₙ₊₁.
    """

    indices: tuple[Atom, ...]
    body: Formula
    guards: tuple[Literal, ...] = ()
    anywhere: bool = False


type Formula = Literal | All | Either | Every
TRUE, FALSE = All(()), Either(())


def literal(form: Form, signs: Signs) -> Formula:
    if (value := form.number) is not None:
        return TRUE if of_number(value) & signs else FALSE
    return Literal(form, signs)


def conjunction(formulas: Iterable[Formula]) -> Formula:
    parts = tuple(*conjuncts(formula) for formula in formulas)
    return FALSE if FALSE in parts else parts[0] if len(parts) == 1 else All(parts)


def disjunction(formulas: Iterable[Formula]) -> Formula:
    parts = tuple(piece for f in formulas for piece in (f.parts if isinstance(f, Either) else (f,)))
    return TRUE if TRUE in parts else parts[0] if len(parts) == 1 else Either(parts)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    if isinstance(formula, Every) and isinstance(formula.body, All):
        return tuple(replace(formula, body=part) for part in formula.body.parts)
    return formula.parts if isinstance(formula, All) else (formula,)


def literals(formula: Formula) -> Iterator[Literal]:
    if isinstance(formula, Literal):
        yield formula
    else:
        for part in (formula.body,) if isinstance(formula, Every) else formula.parts:
            yield from literals(part)


def atoms_inside(formula: Formula) -> frozenset[Atom]:
    return frozenset().union(*(piece.form.inside for piece in literals(formula)))


def changed(formula: Formula, change: Change) -> Formula:
    """With each form changed, but for those of guards."""
    if isinstance(formula, Literal):
        form = change(formula.form)
        return formula if form is formula.form else literal(form, formula.signs)
    if isinstance(formula, Every):
        body = changed(formula.body, change)
        return formula if body is formula.body else conjunction([replace(formula, body=body)])
    join = conjunction if isinstance(formula, All) else disjunction
    return join(changed(part, change) for part in formula.parts)
