"""Ways to go through a tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from derivant.notation.tree import (
    And,
    At,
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
        stack.extend(node.children[::-1])


def map_children(node: Node, change: Callable[[Node], Node]) -> Node:
    """The node over its changed children; the very same node where none changed."""
    old = node.children
    new = [change(child) for child in old]
    return node if all(a is b for a, b in zip(old, new, strict=True)) else node.rebuilt(new)


def free_symbols(root: Node) -> list[Symbol]:
    """Each use of a symbol that no sum binds, entries of data included, in written order."""
    found: list[Symbol] = []

    def visit(node: Node, bound: frozenset[tuple[Name, int]]) -> None:
        children = node.children
        if isinstance(node, Symbol) and (node.name, len(children)) not in bound:
            found.append(node)
        elif isinstance(node, Series):
            visit(node.body, bound | {(node.index.name, 0)})
            children = children[1:]
        elif isinstance(node, At):
            visit(node.body, bound | {(v.name, len(v.indices)) for v in node.variables})
            children = children[1:]
        for child in children:
            visit(child, bound)

    visit(root, frozenset())
    return found


def links(statement: Relation) -> list[Relation]:
    """`a = b ≤ c` as `a = b` and `b ≤ c`."""
    sides = statement.args
    return [relation(sides[k], operator, sides[k + 1]) for k, operator in enumerate(statement.operators)]


def conjuncts(statement: Node) -> list[Node]:
    """The two-sided relations and alternatives that the statement says all hold."""
    if isinstance(statement, And):
        return [piece for part in statement.args for piece in conjuncts(part)]
    if isinstance(statement, Relation) and len(statement.args) > 2:
        return list(links(statement))
    return [statement]


def sign_choices(root: Node) -> list[Node]:
    """The tree with every ± as +, and with every ± as −; the tree alone if it has none."""

    def choose(node: Node, negative: bool) -> Node:
        if isinstance(node, PlusMinus):
            arg = choose(node.arg, negative)
            return Neg(arg, span=node.span) if negative else arg
        return map_children(node, lambda child: choose(child, negative))

    if not any(isinstance(node, PlusMinus) for node in walk(root)):
        return [root]
    return [choose(root, False), choose(root, True)]


def alternatives(statement: Node) -> list[Node]:
    """The cases of `or` and of ±."""
    return [
        case
        for choice in sign_choices(statement)
        for case in (choice.args if isinstance(choice, Or) else (choice,))
    ]
