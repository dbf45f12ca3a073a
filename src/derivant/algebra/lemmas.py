"""Facts that the normal form has lost sight of."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from types import UnionType

from derivant.algebra import signs as sign
from derivant.algebra.budget import OutOfReach
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, Form, product
from derivant.algebra.formulas import Either, Every, Formula, Literal, literal
from derivant.algebra.leaves import Index, indices_of
from derivant.algebra.matrices import is_matrix
from derivant.algebra.powers import Abs, Exp, Log, Root, exp, log
from derivant.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from derivant.algebra.sums import summed_over


def added_up(context: Context) -> Iterator[Formula]:
    """What holds at every index can be summed, which may telescope."""
    for fact in context.facts:
        if isinstance(fact, Every) and isinstance(fact.body, Literal) and not fact.guards:
            form, indices = fact.body.form, [index for index in fact.indices if isinstance(index, Index)]
            is_square = all(not indices_of(limit.inside) for index in indices for limit in index.parts)
            are_in_order = all(context.shows(i.upper - i.lower + ONE, NONNEGATIVE) for i in indices)
            if len(form.terms) > 1 and is_square and are_in_order and not is_matrix(form):
                with suppress(OutOfReach, ZeroDivisionError):
                    yield literal(
                        summed_over(context, form, indices), sign.of_average(fact.body.signs) | NULL
                    )


def of_constant_terms(context: Context) -> Iterator[Formula]:
    """What holds at every index may give the sign of its part without one: e^xᵢ = c makes c positive."""
    for fact in context.facts:
        if isinstance(fact, Every) and isinstance(fact.body, Literal) and not fact.guards:
            form, indices = fact.body.form, indices_of(frozenset(fact.indices))
            fixed = form.split(lambda atom: bool(indices_of(atom.inside))).get(ONE)
            if not fixed or is_matrix(form) or not all(index.has_a_value for index in indices):
                continue
            if (signs := sign.of_sum((fact.body.signs, context.signs(fixed - form)))) != ANY:
                yield literal(fixed, signs)


def pinched(context: Context) -> Iterator[Formula]:
    """A whole number between two bounds may have one value left: j < 1 makes j = 0 if it runs from 0."""
    for fact in context.facts:
        if isinstance(fact, Literal) and fact.signs not in (NULL, NONZERO) and fact.form.integer:
            gap = fact.form.shifted({NEGATIVE: 1, POSITIVE: -1}.get(fact.signs, 0))
            if context.signs(gap) == NULL:
                yield literal(gap, NULL)


def as_one_equation(context: Context) -> Iterator[Formula]:
    """x = 0 or x = 1 is x(x − 1) = 0, which also reaches under sums and E."""
    for fact in context.facts:
        body = fact.body if isinstance(fact, Every) else fact
        if (roots := roots_of(body)) and (body is not fact or any(root.random for root in roots)):
            equation = literal(product(roots), NULL)
            yield replace(fact, body=equation) if isinstance(fact, Every) else equation


def roots_of(fact: Formula) -> list[Form]:
    """The numbers of which the fact says that one is 0; none if it says anything else."""
    cases = fact.parts if isinstance(fact, Either) else ()
    roots = [case.form for case in cases if isinstance(case, Literal) and case.signs == NULL]
    return roots if len(roots) == len(cases) and not any(map(is_matrix, roots)) else []


def of_the_same_sign(context: Context, form: Form) -> Iterator[Form]:
    """From exp, log and squaring, which keep the order of positive numbers."""
    with suppress(OutOfReach, ZeroDivisionError):
        for atom in [atom for atom in sorted(form.atoms) if isinstance(atom, Log)][:3]:
            slope = form.coefficient(atom)
            for direction, signs in ((1, POSITIVE), (-1, NEGATIVE)):
                if slope and context.shows(slope, signs):
                    yield exp(context, (form / slope).scaled(direction)) - ONE
        for plus, minus in _sides(context, form, Exp, POSITIVE):
            yield log(context, plus) - log(context, minus)
        for plus, minus in _sides(context, form, Root | Abs, NONNEGATIVE):
            yield plus * plus - minus * minus


def _sides(context: Context, form: Form, kind: type | UnionType, signs: Signs) -> Iterator[tuple[Form, Form]]:
    """The form as a difference of two with these signs, if it has an atom of this kind."""
    terms = form.split(lambda atom: any(isinstance(inner, kind) for inner in atom.inside))
    if terms.keys() <= {ONE}:
        return
    first = next(term * coefficient for term, coefficient in terms.items())
    upward = Form({m: c for m, c in form.terms.items() if c > 0}, form.below)
    for plus in (first, form - first) if len(terms) == 2 else (upward, form - upward):
        if context.shows(plus, signs) and context.shows(plus - form, signs):
            yield plus, plus - form
