"""Lines that have values together only in some special case, and so agree for no good reason."""

from collections.abc import Iterator

from derivant.algebra.claims import Claim
from derivant.algebra.prover import Claims
from derivant.check.flaws import Outcome
from derivant.check.setting import Setting
from derivant.notation.shapes import shape_of
from derivant.notation.symbols import Symbols
from derivant.notation.tree import ONE, ZERO, Call, Div, Mul, Named, Neg, Node, Relation, relation
from derivant.notation.walk import conjuncts


def met_too_seldom(
    setting: Setting, narrower: Setting, needed: Claims, solved: tuple[Node, ...]
) -> Outcome | None:
    """`narrower` is the setting with what a line has `needed`. The lines are compared where `solved` hold."""
    if not needed:
        return None
    return _at_an_edge(setting, narrower, needed, solved) or _if_square(setting, narrower, needed)


def _at_an_edge(
    setting: Setting, narrower: Setting, needed: Claims, solved: tuple[Node, ...]
) -> Outcome | None:
    """√(r² − 1) equals √(1 − r²) wherever both have a value, but that is only where both are 0."""
    premises, given = narrower.premises(), tuple(map(Claim, solved))
    for claim in needed:
        for link in conjuncts(claim.statement):
            if isinstance(link, Relation) and link.operators[0] in "≤≥":
                edge = Claim(relation(link.args[0], "=", link.args[1]), claim.scope)
                if (
                    narrower.search(solved, edge.statement, effort=0).point is None
                    and any(setting.tools.prover.attempt(premises, given, edge, e).proved for e in (0, 2))
                    and setting.search(solved, link).point
                ):
                    return Outcome("unproved", flaw="only at an edge", culprit=edge.statement)
    return None


def _if_square(setting: Setting, narrower: Setting, needed: Claims) -> Outcome | None:
    """XᵀX has an inverse only if p ≤ n, and XXᵀ only if n ≤ p."""
    symbols = setting.tools.symbols
    known = [*_orders(claim, symbols) for claim in narrower.premises()]
    for size, inner in (*_orders(claim, symbols) for claim in needed):
        is_forced = inner == ONE or (inner, size) in known
        if is_forced and setting.search((relation(size, "≠", inner),)).point:
            return Outcome("unproved", flaw="only if square", culprit=relation(size, "=", inner))
    return None


def _orders(claim: Claim, symbols: Symbols) -> Iterator[tuple[Node, Node]]:
    """Pairs (p, n) with p ≤ n if the claim is that a product, such as the p × p XᵀX, has an inverse."""
    match claim.statement:
        case Relation((Call("det", (matrix,)), zero), ("≠" | ">",)) if zero == ZERO:
            shapes = [shape for factor in _factors(matrix) if (shape := shape_of(factor, symbols))]
            inner = [columns for _, columns in shapes[:-1]]
            # In a longer product, a row and a column may make a number.
            if shapes and ((shapes[0][0] != ONE and ONE not in inner) or inner == [ONE]):
                yield from ((shapes[0][0], size) for size in inner if size != shapes[0][0])


def _factors(node: Node) -> Iterator[Node]:
    if isinstance(node, Div):
        yield from _factors(node.numerator)
    elif isinstance(node, (Mul, Named, Neg)):
        yield from (*_factors(child) for child in node.children)
    else:
        yield node
