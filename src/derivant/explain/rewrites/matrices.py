"""Slips with the order of matrices."""

from collections.abc import Iterator
from itertools import combinations

from derivant.explain.comparison import Comparison, Site
from derivant.explain.rewrites import Edit
from derivant.explain.trees import around, factors_of, is_call, times, value_of
from derivant.notation.tree import ONE, Call, Derivative, Element, Identity, Matrix, Mul, Named, Node, Pow
from derivant.notation.walk import map_children, walk

_MAX_FACTORS = 9


def order_kept(site: Site, step: Comparison) -> Iterator[Node]:
    """(AB)ᵀ as AᵀBᵀ, and the same for an inverse."""
    node = site.node
    is_inverse = isinstance(node, Pow) and value_of(node.exponent) == -1
    if (is_inverse or is_call(node, "transpose")) and isinstance(node.children[0], Mul):
        parts = factors_of(node.children[0])
        if sum(map(step.is_matrix, parts)) > 1:
            yield times(
                *(around(node, part) if is_inverse or step.is_matrix(part) else part for part in parts)
            )


def entry_by_entry(site: Site, step: Comparison) -> Iterator[Node]:
    """(AB)ᵢⱼ as AᵢⱼBᵢⱼ, and the same for a power or an inverse."""
    node = site.node
    matrix = node.args[0] if isinstance(node, Element) else None
    matrix = matrix.body if isinstance(matrix, Named) else matrix
    if isinstance(matrix, (Mul, Pow)):
        yield map_children(matrix, lambda part: around(node, part) if step.is_matrix(part) else part)


def swapped(site: Site, step: Comparison) -> Iterator[Edit]:
    """A run of factors reversed, or its first moved to its end, or its last to its start."""
    parts = factors_of(site.node) if isinstance(site.node, Mul) else ()
    places = [k for k, part in enumerate(parts) if step.is_matrix(part)][:_MAX_FACTORS]
    for first, last in sorted(combinations(places, 2), key=lambda ends: ends[1] - ends[0]):
        run = parts[first : last + 1]
        for now in dict.fromkeys((run[::-1], (*run[1:], run[0]), (run[-1], *run[:-1]))):
            if now != run:
                yield Edit(times(*parts[:first], *now, *parts[last + 1 :]), (times(*run), times(*now)))


def commuting(node: Node) -> Node | None:
    """For a line of sums, products and powers of matrices, the same line about plain numbers."""
    if any(isinstance(piece, (Call, Derivative, Matrix)) for piece in walk(node)):
        return None

    def plain(piece: Node) -> Node:
        return ONE if isinstance(piece, Identity) else map_children(piece, plain)

    return plain(node)


def transposed(site: Site, step: Comparison) -> Iterator[Node]:
    node = site.node
    if is_call(node, "transpose"):
        yield node.children[0]
    elif step.is_matrix(node) and not node.children[1:] and not isinstance(site.parent, Call):
        yield Call("transpose", (node,))
