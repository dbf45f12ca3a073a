"""What kind of thing each name is. The prover and the evaluator both work from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from derivant.notation.tree import Apply, Family, Name, Named, Node, Pow, Symbol

type Shape = tuple[Node, Node]
# The base of a name that is a column of ones. Its label is its length, where that is written.
ONES = "𝟏"


def called(node: Named) -> Symbol | Apply:
    """The use of a defined name, without the square that it may carry."""
    use = node.use.base if isinstance(node.use, Pow) else node.use
    assert isinstance(use, (Symbol, Apply))
    return use


def name_of(node: Named) -> Family:
    use = called(node)
    return use.family if isinstance(use, Symbol) else Family(use.name)


@dataclass(frozen=True)
class Independence:
    """One `independent` or `uncorrelated` list.

    Different units are unrelated, and so is one unit at different indices.
    A unit of several families, such as (Xᵢ, Yᵢ), may be related within.
    """

    units: tuple[tuple[Family, ...], ...]
    only_uncorrelated: bool


@dataclass(frozen=True)
class Symbols:
    # Each index letter, and the limits it runs over where it is free.
    ranges: Mapping[Name, tuple[Node, Node]] = field(default_factory=dict)
    # Assumptions about indices alone, such as j ≠ k.
    restrictions: tuple[Node, ...] = ()
    integers: frozenset[Family] = frozenset()
    # Positive integers: n, the symbols in upper limits, and the sizes of matrices.
    counts: frozenset[Family] = frozenset()
    random: frozenset[Family] = frozenset()
    independence: tuple[Independence, ...] = ()
    # A vector has one column. Data may have a shape too, as the xᵢ of xᵢᵀβ does.
    shapes: Mapping[Family, Shape] = field(default_factory=dict)
    symmetric: frozenset[Family] = frozenset()
    positive_definite: frozenset[Family] = frozenset()

    def whole(self, member: Family) -> Family:
        """The vector or matrix that it is an entry of; otherwise the family itself."""
        if not self.shapes or member in self.shapes:
            return member
        return bare if (bare := Family(member.name)) in self.shapes else member

    def is_listed(self, member: Family) -> bool:
        """Whether it is declared independent of anything, or uncorrelated with it."""
        return any(
            self.whole(member) in unit or member in unit for d in self.independence for unit in d.units
        )

    def is_shaped(self, member: Family) -> bool:
        """Whether it is a vector or a matrix, or an entry of one."""
        return member in self.shapes or Family(member.name) in self.shapes
