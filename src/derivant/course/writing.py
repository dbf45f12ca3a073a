"""A line as it is written, with nothing worked out. It shows the tidying that `work` does not see."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction

from derivant.notation import tree
from derivant.notation.tree import Node
from derivant.notation.walk import map_children

type Bag = Counter[Hashable]


def shapes_in(pieces: Iterable[Node]) -> Bag:
    """Every part of the line, in whatever order its terms and factors stand."""
    found: Bag = Counter()
    for piece in pieces:
        _shape(piece, found)
    return found


def without_signs(node: Node) -> Node:
    """Without its minus signs, which depend on the side that terms are moved to."""
    return without_signs(node.arg) if isinstance(node, tree.Neg) else map_children(node, without_signs)


def apart(one: Bag, other: Bag) -> int:
    return (one - other).total() + (other - one).total()


def _shape(node: Node, found: Bag) -> Hashable:
    is_leaf = isinstance(node, tree.Symbol) or not node.children
    parts = () if is_leaf else (_shape(operand, found) for operand in _operands(node))
    shape = node if is_leaf else (type(node).__name__, frozenset(Counter(parts).items()))
    found[shape] += 1
    return shape


def skeleton(node: Node) -> Hashable:
    """The same for lines that differ only in their numbers, powers and signs."""
    if isinstance(node, tree.Neg) or (isinstance(node, tree.Pow) and isinstance(node.exponent, tree.Number)):
        return skeleton(node.children[0])
    if isinstance(node, (tree.Number, tree.Symbol, tree.Named)):
        return "number" if isinstance(node, tree.Number) else node
    operands = map(_with_a_coefficient, _operands(node)) if isinstance(node, tree.Add) else _operands(node)
    return getattr(node, "function", type(node).__name__), frozenset(Counter(map(skeleton, operands)).items())


def _with_a_coefficient(term: Node) -> Node:
    return tree.Mul((tree.ONE, bare)) if isinstance(bare := without_signs(term), tree.Symbol) else term


def _operands(node: Node) -> Iterator[Node]:
    """Brackets that change nothing are left out."""
    for child in node.children:
        is_idle = type(child) is type(node) and isinstance(node, (tree.Add, tree.Mul))
        yield from _operands(child) if is_idle else (child,)


def tokens_in(pieces: Iterable[Node]) -> Bag:
    """Its symbols and numbers, without `+ 0`, `+ t − t` and the like. Numbers that multiply are one."""
    return sum(map(_tokens, pieces), Counter())


def _tokens(node: Node) -> Bag:
    if isinstance(node, tree.Named):
        return _tokens(node.body)
    if isinstance(node, tree.Add):
        return tokens_in(_uncancelled(node.args))
    if not isinstance(node, (tree.Mul, tree.Div, tree.Neg)):
        is_leaf = isinstance(node, tree.Symbol) or not node.children
        return Counter([node]) if is_leaf else tokens_in(node.children)
    size, factors = _factors(node)
    number = [tree.Number(size)] if size != 1 or not factors else []
    return tokens_in([*number, *factors])


def _factors(node: Node) -> tuple[Fraction, list[Node]]:
    """The size of a product's numbers, and the rest of it."""
    if isinstance(node, tree.Number):
        return node.value, []
    if not isinstance(node, (tree.Mul, tree.Div, tree.Neg)):
        return Fraction(1), [node]
    size, factors = Fraction(1), []
    for k, (number, others) in enumerate(map(_factors, node.children)):
        size *= 1 / number if k and number and isinstance(node, tree.Div) else number
        factors += others
    return size, factors if size else []


def _uncancelled(terms: Iterable[Node]) -> list[Node]:
    kept: list[Node] = []
    for term in terms:
        if (opposite := term.arg if isinstance(term, tree.Neg) else tree.Neg(term)) in kept:
            kept.remove(opposite)
        elif _factors(term)[0]:
            kept.append(term)
    return kept
