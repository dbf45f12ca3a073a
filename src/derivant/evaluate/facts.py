"""What can be told from trees without values, worked out once for a whole search."""

from collections.abc import Sequence

from derivant.evaluate.limits import Bound
from derivant.notation.reading.offsets import split
from derivant.notation.shapes import ShapeError, fit_shapes, shape_of
from derivant.notation.substitute import FreeFamilies, varied_symbol
from derivant.notation.symbols import Symbols
from derivant.notation.tree import (
    ONE,
    STATEMENTS,
    TWO,
    ZERO,
    Add,
    Call,
    Comparison,
    Derivative,
    Div,
    Family,
    Identity,
    Mul,
    Named,
    Neg,
    Node,
    Number,
    PlusMinus,
    Pow,
    Relation,
    Series,
    Symbol,
    Unsupported,
    relation,
)
from derivant.notation.walk import equal_sides, free_symbols, sign_choices


class Facts:
    def __init__(
        self, symbols: Symbols, assumed: Sequence[Node] = (), follows_recurrences: bool = True
    ) -> None:
        self.symbols = symbols
        self.free = FreeFamilies()
        # Assumptions such as yᵢ = μ + εᵢ, which no variable drawn by chance would meet.
        self.models: dict[Family, tuple[Symbol, Node]] = {}
        for head, body in equal_sides(*assumed) if symbols.random else ():
            if isinstance(head, Symbol) and self._can_be_computed(head, body, follows_recurrences):
                self.models[head.family] = head, body
        self.recurrences = {member for member, (_, body) in self.models.items() if member in self.free(body)}
        # Keyed by id, so each holds its node to keep that id in use.
        self._inputs: dict[int, tuple[Node, tuple[Family, ...]]] = {}
        self._matrices: dict[int, tuple[Node, bool]] = {}
        self._choices: dict[int, tuple[Node, list[Node]]] = {}

    def _can_be_computed(self, head: Symbol, body: Node, may_recur: bool) -> bool:
        symbols, member = self.symbols, head.family
        is_bound = (
            symbols.is_listed(member) or member in symbols.integers | symbols.counts | symbols.symmetric
        )
        letters = {i.name for i in head.indices if isinstance(i, Symbol)} & symbols.ranges.keys()
        if member not in symbols.random or member in self.models or is_bound or len(letters) < member.rank:
            return False
        needed = list(
            self.free(body) - {member} if may_recur and _looks_back(head, body) else self.free(body)
        )
        for other in needed:
            if model := self.models.get(symbols.whole(other)):
                needed += self.free(model[1]).difference(needed)
        is_closed = all(m.rank or m.name in letters or m.name not in symbols.ranges for m in self.free(body))
        return is_closed and all(other.name != head.name for other in needed)

    def inputs(self, node: Node) -> tuple[Family, ...]:
        """A matrix and its entries are bound together."""
        known = self._inputs.get(id(node))
        if known is None:
            known = self._inputs[id(node)] = (node, tuple(map(self.symbols.whole, self.free(node))))
        return known[1]

    def is_matrix(self, node: Node) -> bool:
        """Whether it is one by its declared shape, even where the sizes happen to be 1."""
        if not self.symbols.shapes or not any(map(self.symbols.is_shaped, self.free(node))):
            return False
        if id(node) not in self._matrices:
            try:
                self._matrices[id(node)] = (node, shape_of(node, self.symbols) is not None)
            except ShapeError:
                self._matrices[id(node)] = (node, True)
        return self._matrices[id(node)][1]

    def choices(self, tree: Node) -> list[Node]:
        """The tree under each choice of sign, with its identities sized."""
        if id(tree) not in self._choices:
            self._choices[id(tree)] = (tree, sign_choices(self._fitted(tree)))
        return self._choices[id(tree)][1]

    def _fitted(self, tree: Node) -> Node:
        if not self.symbols.shapes:
            return tree
        try:
            fitted = fit_shapes(tree, self.symbols)
        except ShapeError as error:
            return Unsupported("", error.message)
        if isinstance(tree, STATEMENTS) or any(map(self.symbols.is_shaped, self.free(tree))):
            return fitted
        try:  # σ²I on its own is defined at one size if it is at any.
            return fit_shapes(relation(fitted, "=", Identity(TWO)), self.symbols).children[0]
        except ShapeError:
            return fitted

    def is_whole_by_form(self, node: Node, bound: Bound) -> bool:
        if isinstance(node, Number):
            return node.whole is not None
        if isinstance(node, Symbol):
            member, symbols = node.family, self.symbols
            if member in bound and not node.indices:
                return type(bound[member]) is int
            is_declared = member in symbols.counts or member in symbols.integers
            return is_declared or (not node.indices and node.name in symbols.ranges)
        if isinstance(node, Series):
            return self.is_whole_by_form(node.body, {**bound, node.index.family: 0})
        is_ring_operation = isinstance(node, (Add, Mul, Neg, PlusMinus, Named)) or (
            isinstance(node, Pow) and isinstance(node.exponent, Number)
        )
        return is_ring_operation and all(self.is_whole_by_form(child, bound) for child in node.children)


def _looks_back(head: Symbol, body: Node) -> bool:
    """Whether the body has the head's data only at earlier places, as in Yₜ = φYₜ₋₁ + eₜ."""
    own = (symbol for symbol in free_symbols(body) if symbol.family == head.family)
    places = (split(*symbol.indices) for symbol in own)
    return len(head.indices) == 1 and all(start == head.indices[0] and lag < 0 for start, lag in places)


_POSITIVE: tuple[tuple[Comparison, Node], ...] = ((">", ZERO),)
_NONZERO: tuple[tuple[Comparison, Node], ...] = (("≠", ZERO),)
_ROOT: tuple[tuple[Comparison, Node], ...] = (("≥", ZERO), ("≠", ZERO))
_INSIDE_ONE: tuple[tuple[Comparison, Node], ...] = (("<", ONE), (">", Neg(ONE)))
_DOMAINS = {
    **dict.fromkeys(("log", "gamma"), _POSITIVE),
    **dict.fromkeys(("sqrt", "root", "factorial"), _ROOT),
    **dict.fromkeys(("abs", "cot", "csc", "coth"), _NONZERO),
    **dict.fromkeys(("arcsin", "arccos", "artanh"), _INSIDE_ONE),
}


def needs(node: Node, facts: Facts) -> list[Relation]:
    """Relations that together keep this one operation defined. They steer the search, and decide nothing."""
    match node:
        case Div(_, denominator):
            return [relation(denominator, "≠", ZERO)]
        case Pow(_, Number(value)) if value.denominator == 1:
            return []
        case Pow(base, _):
            size = Call("det", (base,))
            return [relation(size, "≠", ZERO)] + [relation(size, ">", ZERO)] * (not facts.is_matrix(base))
        case Series(_, lower, upper):
            return [relation(Add((upper, ONE)), "≥", lower)]
        case Derivative(_, Pow()):
            return [relation(varied_symbol(node), ">", ZERO)]
        case Call("log", (argument, base)):
            return [relation(argument, ">", ZERO), relation(base, ">", ZERO), relation(base, "≠", ONE)]
        case Call("binom", (top, bottom)):
            return [relation(bottom, "≥", ZERO), relation(bottom, "≤", top)]
        case Call("arcosh", (argument,)):
            return [relation(argument, ">", ONE)]
        case Call("tan" | "sec", arguments):
            return [relation(Call("cos", arguments), "≠", ZERO)]
        case Call(function, (argument, *_)):
            return [relation(argument, operator, limit) for operator, limit in _DOMAINS.get(function, ())]
    return []
