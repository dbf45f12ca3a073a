"""Ways to go through a tree."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations
from operator import is_
from typing import TypeGuard

from derivant.notation.tree import (
    And,
    At,
    Call,
    Name,
    Neg,
    Node,
    Or,
    PlusMinus,
    Relation,
    Series,
    Symbol,
    relation,
)


def walk(root: Node) -> Iterator[Node]:
    """Every node, parents first, left to right."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if node.children:
            stack += node.children[::-1]


def every_node(roots: Iterable[Node]) -> list[Node]:
    """Level by level, which is several times faster than `walk`."""
    found = list(roots)
    for node in found:
        found += node.children
    return found


def map_children(node: Node, change: Callable[[Node], Node]) -> Node:
    """The node over its changed children; the very same node where none changed."""
    old = node.children
    if not old:
        return node
    new = [change(child) for child in old]
    return node if all(map(is_, old, new, strict=True)) else node.rebuilt(new)


def free_symbols(root: Node) -> list[Symbol]:
    """Each use of a symbol that no sum binds, entries of data included, in written order."""
    found: list[Symbol] = []
    _gather((root,), (), found)
    return found


def _gather(nodes: Sequence[Node], bound: tuple[tuple[Name, int], ...], found: list[Symbol]) -> None:
    for node in nodes:
        children = node.children
        if type(node) is Symbol:
            if not bound or (node.name, len(children)) not in bound:
                found.append(node)
            if (
                not bound
                and len(children) == 1
                and type(index := children[0]) is Symbol
                and not index.indices
            ):
                found.append(index)
                continue
        elif isinstance(node, (Series, At)):
            held = node.variables if isinstance(node, At) else (node.index,)
            _gather(children[:1], (*bound, *[(v.name, len(v.indices)) for v in held]), found)
            children = children[1:]
        if children:
            _gather(children, bound, found)


def moments(root: Node) -> list[Node]:
    """Each E, Var and Cov."""
    return [node for node in walk(root) if isinstance(node, Call) and node.function in ("E", "Var", "Cov")]


def links(statement: Relation) -> list[Relation]:
    """`a = b ≤ c` as `a = b` and `b ≤ c`."""
    sides = statement.args
    return [relation(sides[k], operator, sides[k + 1]) for k, operator in enumerate(statement.operators)]


def conjuncts(statement: Node) -> list[Node]:
    """The two-sided relations and alternatives that the statement says all hold."""
    if isinstance(statement, And):
        return [*conjuncts(part) for part in statement.args]
    if isinstance(statement, Relation) and len(statement.args) > 2:
        return list(links(statement))
    return [statement]


def is_equation(node: Node | None) -> TypeGuard[Relation]:
    """With two sides and no more."""
    return isinstance(node, Relation) and node.operators == ("=",)


def equal_sides(*statements: Node) -> list[tuple[Node, Node]]:
    """The sides of each equation that the statements say holds, both ways round."""
    equations = filter(is_equation, (*conjuncts(statement) for statement in statements))
    return [*permutations(equation.args, 2) for equation in equations]


def sign_choices(root: Node) -> list[Node]:
    """The tree with every ± as +, and with every ± as −; the tree alone if it has none."""
    if PlusMinus not in map(type, every_node((root,))):
        return [root]
    return [_with_sign(root, negative=False), _with_sign(root, negative=True)]


def _with_sign(node: Node, negative: bool) -> Node:
    if isinstance(node, PlusMinus):
        arg = _with_sign(node.arg, negative)
        return Neg(arg, span=node.span) if negative else arg
    return map_children(node, lambda child: _with_sign(child, negative))


def alternatives(statement: Node) -> list[Node]:
    """The cases of `or` and of ±."""
    return [
        case
        for choice in sign_choices(statement)
        for case in (choice.args if isinstance(choice, Or) else (choice,))
    ]
