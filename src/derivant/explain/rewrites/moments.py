"""Slips with variances and covariances."""

from collections.abc import Iterator
from itertools import combinations

from derivant.explain.comparison import Comparison, Site
from derivant.explain.outline import RANDOM
from derivant.explain.rewrites import Edit, with_sign_of
from derivant.explain.trees import (
    around,
    factors_of,
    is_call,
    length_of,
    over,
    plus,
    replaced,
    terms_of,
    times,
    unsigned,
    without,
    written_nodes,
)
from derivant.notation.tree import ONE, TWO, Add, Call, Div, Mul, Named, Neg, Node, Pow, Sum, Symbol


def _variance(node: Node) -> Node:
    return Call("Var", (node,))


def _is_random(node: Node, step: Comparison) -> bool:
    return bool(step.piece(node).depends & RANDOM)


def _split(node: Node, step: Comparison) -> tuple[Node, Node]:
    """The constant factor, without its sign, and the rest."""
    core = unsigned(node)
    if isinstance(core, Named) and isinstance(core.body, (Div, Mul)):
        return _split(core.body, step)
    if isinstance(core, Div) and not _is_random(core.denominator, step):
        constant, rest = _split(core.numerator, step)
        return over(constant, core.denominator), rest
    parts = factors_of(core)
    constant = times(*(part for part in parts if not _is_random(part, step)))
    return constant, times(*(part for part in parts if _is_random(part, step)))


def _spread(node: Node, step: Comparison, *, squares: bool, signs: bool, constants: bool) -> Node:
    """The variance term by term, with no covariances, and with the slips that are asked for."""
    terms = []
    for term in terms_of(node):
        if not _is_random(term, step):
            terms += [term] * constants
            continue
        is_named = squares and isinstance(unsigned(term), Named)
        constant, rest = (ONE, unsigned(term)) if is_named else _split(term, step)
        inner = _variance(rest)
        if isinstance(rest, Sum):
            inner = around(rest, _spread(rest.body, step, squares=squares, signs=signs, constants=False))
        new = times(Pow(constant, TWO) if squares and constant != ONE else constant, inner)
        terms.append(with_sign_of(term, new) if signs else new)
    return plus(*terms)


def means_plugged_in(site: Site, step: Comparison) -> Iterator[Node]:
    def mean(node: Node) -> Node | None:
        return Call("E", (node,)) if isinstance(node, (Symbol, Named)) and _is_random(node, step) else None

    if is_call(site.node, "E") and mean(site.node.children[0]) is None:
        yield replaced(site.node.children[0], mean)


def _taken_out(new: Node, constant: Node, step: Comparison) -> Edit:
    how = "on both sides, and on the right transposed" if step.is_matrix(constant) else "squared"
    return Edit(new, (constant, constant), how)


def not_squared(site: Site, step: Comparison) -> Iterator[Edit]:
    if is_call(site.node, "Var"):
        operand = site.node.children[0]
        for term in terms_of(operand):
            for piece in (term, *(n.body for n in written_nodes(term) if isinstance(n, Sum))):
                constant, rest = _split(piece, step)
                if constant != ONE and _is_random(piece, step):
                    if piece is operand:
                        yield _taken_out(times(constant, _variance(rest)), constant, step)
                        if step.is_matrix(constant):
                            yield _taken_out(times(Pow(constant, TWO), _variance(rest)), constant, step)
                    for signs in (False, True):
                        new = _spread(operand, step, squares=False, signs=signs, constants=False)
                        yield _taken_out(new, constant, step)
                    return


def squared(site: Site, step: Comparison) -> Iterator[Edit]:
    """A constant beside a variance, squared."""
    node = site.node
    if isinstance(node, (Mul, Div)) and any(is_call(n, "Var") for n in step.old_nodes):
        for k, part in enumerate(node.children):
            beside = without(node.children, k)
            if not _is_random(part, step) and any(
                is_call(n, "Var") for b in beside for n in written_nodes(b)
            ):
                if step.is_matrix(part):
                    new = times(*node.children, Call("transpose", (part,)))
                else:
                    new = node.rebuilt([*beside[:k], Pow(part, TWO), *beside[k:]])
                constant = Div(ONE, part) if isinstance(node, Div) else part
                yield _taken_out(new, constant, step)._replace(fault=part)


def square_dropped(site: Site, _: Comparison) -> Iterator[Node]:
    node, beside = site.node, site.parent.args if isinstance(site.parent, Mul) else ()
    if isinstance(node, Pow) and node.exponent == TWO and any(is_call(part, "Var") for part in beside):
        yield node.base


def variances_subtracted(site: Site, step: Comparison) -> Iterator[Node]:
    operand = site.node.children[0] if is_call(site.node, "Var") else None
    if operand and any(isinstance(term, Neg) and _is_random(term, step) for term in terms_of(operand)):
        new = _spread(operand, step, squares=True, signs=True, constants=False)
        yield new
        if len(pair := terms_of(operand)) == 2:
            yield plus(new, times(TWO, Call("Cov", pair)))


def constant_kept(site: Site, step: Comparison) -> Iterator[Edit]:
    terms = terms_of(site.node.children[0]) if is_call(site.node, "Var") else ()
    fixed = [term for term in terms if not _is_random(term, step)]
    if fixed and len(fixed) < len(terms):
        rest = _variance(plus(*(term for term in terms if term not in fixed)))
        for constant in (plus(*fixed), Pow(plus(*fixed), TWO)):
            yield Edit(plus(rest, constant), detail=unsigned(plus(*fixed)))


def taken_as_linear(site: Site, step: Comparison) -> Iterator[Node]:
    if is_call(site.node, "Var") and not all(_is_random(t, step) for t in terms_of(site.node.children[0])):
        for squares in (False, True):
            yield _spread(site.node.children[0], step, squares=squares, signs=True, constants=True)


def covariance_dropped(site: Site, step: Comparison) -> Iterator[Node]:
    if is_call(site.node, "Var"):
        operand = site.node.children[0]
        operand = operand.body if isinstance(operand, Named) else operand
        _, rest = _split(operand, step)
        if isinstance(rest, Sum) or sum(_is_random(term, step) for term in terms_of(operand)) > 1:
            yield _spread(operand, step, squares=True, signs=False, constants=False)


def sum_as_multiple(site: Site, _: Comparison) -> Iterator[Edit]:
    if is_call(site.node, "Var") and isinstance(total := site.node.children[0], Sum):
        yield Edit(times(length_of(total), around(total, _variance(total.body))), detail=length_of(total))


def covariance_struck(site: Site, _: Comparison) -> Iterator[Edit]:
    terms = site.node.args if isinstance(site.node, Add) else ()
    if any(is_call(factor, "Var") for term in terms for factor in factors_of(term)):
        for k, term in enumerate(terms):
            if any(is_call(node, "Cov") for node in written_nodes(term)):
                yield Edit(plus(*without(terms, k)), detail=unsigned(term))


def covariance_restored(site: Site, step: Comparison) -> Iterator[Edit]:
    if site.is_side or isinstance(site.node, Add):
        for variance in (node for node in step.old_nodes if is_call(node, "Var")):
            terms = [term for term in terms_of(variance.children[0]) if _is_random(term, step)]
            if crossed := [_cross_term(a, b, step) for a, b in combinations(terms[:4], 2)]:
                yield Edit(plus(site.node, *crossed), (variance, plus(*crossed)))


def _cross_term(first: Node, second: Node, step: Comparison) -> Node:
    """2ab Cov(X, Y), for aX and bY."""
    (a, x), (b, y) = _split(first, step), _split(second, step)
    return times(TWO, with_sign_of(first, a), with_sign_of(second, b), Call("Cov", (x, y)))
