"""Other claims that together prove a goal."""

from collections.abc import Iterator
from typing import NamedTuple

from derivant.algebra.claims import Claim
from derivant.notation import tree
from derivant.notation.substitute import substitute
from derivant.notation.symbols import Symbols
from derivant.notation.tree import ONE, Node, Symbol
from derivant.notation.walk import free_symbols, walk


class Task(NamedTuple):
    premises: tuple[Claim, ...]
    given: tuple[Claim, ...]
    goal: Claim


def termwise(goal: Claim) -> Claim | None:
    """Sums over one range are equal, or in order, if their terms are."""
    match goal.statement:
        case tree.Relation((tree.Sum() as left, tree.Sum() as right), ("=" | "≤" | "≥" as operator,)):
            if left.index == right.index and left.children[1:] == right.children[1:]:
                return Claim(tree.relation(left.body, operator, right.body), (*goal.scope, left))
    return None


def inductions(symbols: Symbols, premises: tuple[Claim, ...], goal: Claim) -> Iterator[list[Task]]:
    """For each count n of the goal: it holds at 1, and at n + 1 if at n.

    That needs the goal at every n, so assumptions about n are left out, and conditions on n must be proved.
    """
    said = goal.statement
    if goal.scope or symbols.shapes or symbols.restrictions or not isinstance(said, tree.Relation):
        return
    if _has_free_index(said, symbols):
        return
    nodes = list(walk(said))
    series = [node for node in nodes if isinstance(node, tree.Series)]
    repeats = [s.upper for s in series] + [node.exponent for node in nodes if isinstance(node, tree.Pow)]
    # Where the terms of a sum change with n, the case before says little of the next.
    in_terms = {*_outside_limits(s.body) for s in series}
    for n in dict.fromkeys(*free_symbols(node) for node in repeats):
        if n.family in symbols.counts - symbols.random and not n.indices and n not in in_terms:
            others = tuple(claim for claim in premises if not _depends(claim, n, symbols))
            conditions = tuple(claim for claim in premises if claim not in others and not claim.anywhere)
            first, following = (Claim(substitute(said, {n: value})) for value in (ONE, tree.Add((n, ONE))))
            needs = (Task(others + conditions[:k], (), claim) for k, claim in enumerate(conditions))
            yield [*needs, Task(others, (goal,), following), Task(others, (), first)]


def _outside_limits(term: Node) -> list[Symbol]:
    return [] if isinstance(term, tree.Series) else free_symbols(term)


def _has_free_index(node: Node, symbols: Symbols) -> bool:
    return any(symbol.name in symbols.ranges for symbol in free_symbols(node))


def _depends(claim: Claim, n: Symbol, symbols: Symbols) -> bool:
    """A free index may run to n."""
    return _has_free_index(claim.statement, symbols) or any(
        n in walk(node) for node in (claim.statement, *claim.scope)
    )
