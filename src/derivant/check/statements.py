"""Reading a chain: which end of a line the next continues from, and what the lines say together."""

from collections.abc import Iterator, Sequence, Set
from typing import TypeGuard

from derivant.notation import tree
from derivant.notation.tree import Comparison, Family, Node, Relation, relation
from derivant.notation.walk import (
    alternatives,
    conjuncts,
    free_symbols,
    is_equation,
    moments,
    sign_choices,
    walk,
)

COMPARISONS: dict[str | None, Comparison] = {"=": "=", "≠": "≠", "<": "<", "≤": "≤", ">": ">", "≥": "≥"}


def is_statement(node: Node) -> bool:
    return isinstance(node, tree.STATEMENTS)


def is_worked_out(node: Node | None) -> TypeGuard[Relation]:
    """Whether it is one equation and some arithmetic, as x = 10/2 = 5 is. a = b = 0 is two equations."""
    if not isinstance(node, Relation) or len(node.args) < 3 or set(node.operators) != {"="}:
        return False
    return sum(isinstance(side, tree.Symbol) for side in node.args) < 2


def right_end(node: Node) -> Node:
    return right_end(unguarded(node).children[-1]) if is_statement(node) else node


def unguarded(statement: Node) -> Node:
    return statement.statement if isinstance(statement, tree.ForAll) else statement


def guarded_like(model: Node, statement: Node) -> Node:
    """With the `for` of the model, if that has one."""
    return tree.ForAll(statement, model.guard) if isinstance(model, tree.ForAll) else statement


def continued(end: Node, opener: Comparison, body: Node) -> Relation:
    """What a line that opens with a sign says, with the end of the line before put in front."""
    if isinstance(body, Relation):
        return Relation((end, *body.args), (opener, *body.operators))
    return relation(end, opener, body)


def composed(*operators: Comparison) -> Comparison | None:
    """How the first of a chain relates to the last, if that follows."""
    signs = [operator for operator in operators if operator != "="]
    if len(signs) < 2:
        return signs[0] if signs else "="
    if set(signs) <= {"<", "≤"}:
        return "<" if "<" in signs else "≤"
    if set(signs) <= {">", "≥"}:
        return ">" if ">" in signs else "≥"
    return None


def extended(statement: Node, continuation: Relation) -> Node:
    """The statement with its right-hand end carried on to that of the continuation."""
    if isinstance(statement, tree.ForAll):
        return guarded_like(statement, extended(statement.statement, continuation))
    if not isinstance(statement, Relation):
        *others, last = statement.children
        return statement.rebuilt([*others, extended(last, continuation)])
    operator = composed(statement.operators[-1], *continuation.operators)
    if operator is None:
        return Relation(statement.args + continuation.args[1:], statement.operators + continuation.operators)
    return Relation((*statement.args[:-1], continuation.args[-1]), (*statement.operators[:-1], operator))


def for_both_signs(link: Relation, may_swap: bool = False) -> Node:
    """Expressions with ± are equal if they are for both signs. As values of an unknown, they may swap."""
    left, right = (sign_choices(side) for side in link.args)
    if len(left) == len(right) == 1:
        return link
    pairings = [right, right[::-1]] if may_swap and len(left) == len(right) else [right]
    return tree.Or(
        tuple(
            tree.And(tuple(relation(left[k], link.operators[0], paired[k]) for k in (0, -1)))
            for paired in pairings
        )
    )


def defined_only_if(condition: Node, scope: Sequence[tree.Series | tree.At]) -> Iterator[Node]:
    """Expressions that are defined only where the condition holds, at every index that the scope binds."""
    for link in conjuncts(unguarded(condition)):
        if isinstance(link, Relation):
            (operator,), sides = link.operators, link.args
            larger, smaller = sides[::-1] if operator in "<≤" else sides
            gap: Node = larger if smaller == tree.ZERO else tree.Add((larger, tree.Neg(smaller)))
            # Quotients are exact and cheap, where a root or a logarithm would be neither.
            excess = tree.Add((gap, tree.Call("abs", (gap,))))
            node: Node = tree.Div(tree.ONE, gap if operator == "≠" else excess)
            if operator in "≤≥":
                node = tree.Call("sqrt", (tree.Add((gap, tree.Neg(tree.Call("abs", (gap,))))),))
            for binder in reversed(scope):
                node = binder.rebuilt([node, *binder.children[1:]])
            yield guarded_like(condition, node)


def families(*nodes: Node) -> set[Family]:
    return {symbol.family for node in nodes for symbol in free_symbols(node)}


def written(node: Node) -> Node:
    return node.use if isinstance(node, tree.Named) else node


def listed_roots(statement: Node) -> list[Node]:
    """The cases of a line that gives values to lone symbols, as `x = 1 or x = −1` does; else none."""

    def gives_a_value(piece: Node) -> bool:
        return is_equation(piece) and any(
            isinstance(side, tree.Symbol) and side.family not in families(other)
            for side, other in (piece.args, piece.args[::-1])
        )

    if not isinstance(statement, (Relation, tree.And, tree.Or)):
        return []
    cases = alternatives(statement)
    return cases if all(gives_a_value(piece) for case in cases for piece in conjuncts(case)) else []


def is_random(node: Node, random: Set[Family]) -> bool:
    """E[X] is not."""
    if isinstance(node, tree.Symbol):
        return node.family in random
    is_moment = isinstance(node, tree.Call) and node.function in ("E", "Var", "Cov")
    return not is_moment and any(is_random(child, random) for child in node.children)


def has_random_place(root: Node, random: Set[Family]) -> bool:
    """Whether E, Var or Cov covers a limit or a subscript with one of these in it."""
    places = (
        *node.children[not isinstance(node, tree.Symbol) :]
        for moment in moments(root)
        for node in walk(moment)
        if isinstance(node, (tree.Series, tree.Symbol, tree.Element))
    )
    return not random.isdisjoint(families(*places))
