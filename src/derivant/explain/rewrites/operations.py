"""One operation of arithmetic done for another, or to only part of what it covers."""

from collections.abc import Iterator
from itertools import product

from derivant.explain.comparison import Comparison, Site
from derivant.explain.rewrites import Edit, with_sign_of
from derivant.explain.trees import (
    around,
    factors_of,
    is_call,
    negated,
    over,
    plus,
    raised,
    terms_of,
    times,
    unsigned,
    value_of,
    without,
)
from derivant.notation.tree import ONE, TWO, ZERO, Add, Div, Mul, Neg, Node, Pow, Relation, Symbol

_MAX_TERMS = 4


def term_cancelled(site: Site, _: Comparison) -> Iterator[Edit]:
    """(a + b)/(a + c) as b/c, and (a + b)/a as b."""
    if isinstance(site.node, Div):
        above, below = (terms_of(part)[:_MAX_TERMS] for part in site.node.children)
        for (j, top), (k, bottom) in product(enumerate(above), enumerate(below)):
            if top == bottom and len(above) + len(below) > 2:
                rests = without(terms_of(site.node.numerator), j), without(terms_of(site.node.denominator), k)
                yield Edit(over(*(plus(*rest) if rest else ONE for rest in rests)), detail=unsigned(top))


def multiplied_for_added(site: Site, step: Comparison) -> Iterator[Node]:
    """x + x as x², and the reverse."""
    node = site.node
    if isinstance(node, (Add, Mul)) and len(node.args) == 2 and not step.is_matrix(node):
        first, second = node.args
        if isinstance(node, Add):
            yield Pow(first, TWO) if first == second else times(first, second)
        else:
            yield times(TWO, first) if first == second else plus(first, second)


def power_of_one_factor(site: Site, step: Comparison) -> Iterator[Edit]:
    """(ab)² as ab², and √(a/b) as √a/b."""
    node = site.node
    inside = node.children[0] if isinstance(node, Pow) or is_call(node, "sqrt") else None
    if isinstance(inside, (Mul, Div)) and len(inside.children) <= _MAX_TERMS and not step.is_matrix(inside):
        for spared, part in enumerate(inside.children):
            parts = [p if k == spared else around(node, p) for k, p in enumerate(inside.children)]
            yield Edit(inside.rebuilt(parts), detail=part)


def minus_for_reciprocal(site: Site, _: Comparison) -> Iterator[Node]:
    """x⁻² as −x²."""
    if isinstance(node := site.node, Pow) and isinstance(node.exponent, Neg):
        yield Neg(raised(node.base, node.exponent.arg))


def divisor_raised(site: Site, _: Comparison) -> Iterator[Node]:
    """(a/b)/c as ac/b, and a/(b/c) as a/(bc)."""
    match site.node:
        case Div(Div(top, middle), bottom):
            yield over(times(top, bottom), middle)
        case Div(top, Div(middle, bottom)):
            yield over(top, times(middle, bottom))


def wrongly_undone(site: Site, step: Comparison) -> Iterator[Edit]:
    """ax = b as x = b − a or x = ab, and x/a = b as x = b/a."""
    line, solved = site.node, step.new.children[:1]
    if not (isinstance(line, Relation) and len(line.args) == 2 and solved and isinstance(solved[0], Symbol)):
        return
    for side, other in (line.args, line.args[::-1]):
        if isinstance(side, Div) and side.numerator == solved[0]:
            operand, words = side.denominator, "is divided by {now}, so both sides must be multiplied by it"
            results = [over(other, operand)]
        elif solved[0] in (parts := factors_of(side)) and parts[1:]:
            operand = with_sign_of(side, times(*(part for part in parts if part != solved[0])))
            words = "is multiplied by {now}, so both sides must be divided by it"
            results = [plus(other, negated(operand)), times(other, operand)]
        else:
            continue
        for result in results if other != ZERO and value_of(operand) != -1 else ():
            yield Edit(line.rebuilt([solved[0], result]), (solved[0], operand), words)
