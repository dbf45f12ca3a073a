"""What can be left out of a formula without leaving its reader in doubt."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from derivant.notation import tree
from derivant.notation.tree import ONE, Name, Node, Symbol

_INDEX_LETTERS = frozenset(map(Name, "ijk"))
_ONE_TO_N = (ONE, Symbol(Name("n")))


class Surroundings:
    """The whole formula, as far as it bears on how a piece of it is read."""

    def __init__(self, formula: Node) -> None:
        self.formula = formula

    def limits_go_without_saying(self, node: tree.Series) -> bool:
        index = node.index.name
        if (
            node.excluded
            or (node.lower, node.upper) != _ONE_TO_N
            or index not in _INDEX_LETTERS
            or self._has_rival_ranges
        ):
            return False
        letters = _INDEX_LETTERS | {other.index.name for other in self._series}
        subscripts = [*n.indices for n in shown(node.body) if isinstance(n, Symbol)]
        inner = {other.index.name for other in shown(node.body) if isinstance(other, tree.Series)}
        return (free_names(node.body) & letters) | inner == {index} and node.index in subscripts

    @cached_property
    def _has_rival_ranges(self) -> bool:
        return needs_limits([self.formula])

    @cached_property
    def _series(self) -> list[tree.Series]:
        return [node for node in shown(self.formula) if isinstance(node, tree.Series)]

    @cached_property
    def plain_values(self) -> set[Name]:
        """Names that stand somewhere with no bracket after them, and so cannot be taken for functions."""
        return {
            child.name
            for node in shown(self.formula)
            for child in (node.children[-1:] if isinstance(node, tree.Mul) else node.children)
            if isinstance(child, Symbol) and not child.indices and not isinstance(node, tree.Derivative)
        }


def needs_limits(formulas: Iterable[Node]) -> bool:
    """Whether a bare Σ could mislead here, since its index or its data is also summed over another range."""
    to_n: set[Name] = set()
    otherwise: set[Name] = set()
    for node in (node for formula in formulas for node in shown(formula) if isinstance(node, tree.Series)):
        data = (entry.name for entry in shown(node.body) if isinstance(entry, Symbol) and entry.indices)
        (to_n if (node.lower, node.upper) == _ONE_TO_N else otherwise).update([node.index.name], data)
    return bool(to_n & otherwise)


def ends_in_twin_sums(product: tree.Mul) -> bool:
    """Σxᵢ Σyᵢ needs no brackets: the second Σ over the same index ends the first."""
    first, second = product.args[-2:]
    if not (isinstance(first, tree.Sum) and isinstance(second, tree.Sum) and first.index == second.index):
        return False
    is_simple = not any(isinstance(n, (tree.Series, tree.Derivative)) for n in shown(first.body))
    return is_simple and first.index.name not in free_names(second)


def shown(node: Node) -> Iterator[Node]:
    """The nodes that get printed: the body of a name does not."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack.extend((node.use,) if isinstance(node, tree.Named) else node.children)


def free_names(node: Node) -> set[Name]:
    if isinstance(node, tree.Named):
        return free_names(node.use)
    if isinstance(node, Symbol) and not node.indices:
        return {node.name}
    found = [free_names(child) for child in node.children]
    if isinstance(node, tree.Series):
        found[0].discard(node.index.name)
    return set().union(*found)
