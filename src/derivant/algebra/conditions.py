"""What a tree needs in order to be defined, read off before anything cancels."""

from collections.abc import Callable, Hashable, Sequence

from derivant.algebra.claims import Claim, Scope
from derivant.notation import tree
from derivant.notation.shapes import shape_of
from derivant.notation.symbols import Symbols
from derivant.notation.tree import ONE, ZERO, Comparison, Name, Node, Relation, relation
from derivant.notation.walk import free_symbols, walk

_MINUS_ONE = tree.Neg(ONE)
_VANISHING: dict[str, tree.Function] = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin"}

type _Need = tuple[Node, Scope, Node]  # a statement, the binders around it, and the node that needs it


class Conditions:
    """Inner conditions come first, so that each may rely on those before it."""

    def __init__(self, symbols: Symbols, evident: Callable[[Claim], bool]) -> None:
        self._symbols = symbols
        self._evident = evident
        self._claims: dict[object, Claim] = {}
        self._unconditional: set[Hashable] = set()  # the keys of trees that need nothing, wherever they stand

    def of(self, node: Node) -> tuple[Claim, ...]:
        """The same condition is the same Claim, wherever it is met."""
        needs: list[_Need] = []
        self._visit((node,), (), frozenset(), needs)
        if not needs:
            return ()
        found = []
        for statement, whole_scope, _ in needs:
            scope = _needed(statement, whole_scope)
            key = statement, *((b.index, *b.children[1:]) if isinstance(b, tree.Series) else b for b in scope)
            found.append(self._claims.setdefault(key, Claim(statement, scope)))
        return tuple(dict.fromkeys(found))

    def origins(self, line: Node, claims: Sequence[Claim]) -> list[tuple[Node, Node]]:
        """The powers, quotients and the like of the line that need one of these, each with what it needs."""
        needs: list[_Need] = []
        self._visit((line,), (), frozenset(), needs)
        statements = {claim.statement for claim in claims}
        return [(node, statement) for statement, _, node in needs if statement in statements]

    def _visit(
        self, nodes: Sequence[Node], scope: Scope, moving: frozenset[Name], needs: list[_Need]
    ) -> None:
        """`moving` holds the variables of the derivatives that the nodes stand under."""
        for node in nodes:
            if type(node) in _TOTAL:
                self._visit(node.children, scope, moving, needs)
            elif type(node) not in _LEAVES and (moving or node.key not in self._unconditional):
                if found := self._needs_of(node, scope, moving):
                    needs += found
                else:
                    self._unconditional.add(node.key)

    def _needs_of(self, node: Node, scope: Scope, moving: frozenset[Name]) -> list[_Need]:
        needs: list[_Need] = []
        children = node.children
        if self._is_polynomial(node):
            self._visit(children, (*scope, node) if type(node) is tree.Sum else scope, moving, needs)
            return needs
        if type(node) is tree.ForAll:
            self._visit((node.statement,), scope, moving, needs)
            needs = [(self._guarded(*need[:2], node.guard), *need[1:]) for need in needs]
            children = (node.guard,)
        elif isinstance(node, (tree.Series, tree.At)):
            self._visit(children[:1], (*scope, node), moving, needs)
            children = children[1:]
        elif isinstance(node, tree.Derivative):
            moving |= {symbol.name for symbol in free_symbols(node.variable)[:1]}
        elif isinstance(node, tree.Pow) and _is_squared_norm(node):
            children = node.base.children
        self._visit(children, scope, moving, needs)
        return needs + [(statement, scope, node) for statement in self._own(node, scope, moving)]

    def _guarded(self, statement: Node, scope: Scope, guard: Node) -> Node:
        """A line that is said for i ≠ j needs nothing of i = j."""
        letters = {symbol for symbol in free_symbols(guard) if symbol.name in self._symbols.ranges}
        is_shadowed = any(isinstance(binder, tree.At) or binder.index in letters for binder in scope)
        applies = not is_shadowed and not letters.isdisjoint(free_symbols(statement))
        return tree.ForAll(statement, guard) if applies else statement

    def _is_polynomial(self, node: Node) -> bool:
        """Whole powers and sums from 1 to a count need nothing, and most lines have no more."""
        if type(node) is tree.Sum:
            return node.lower == ONE and self._is_positive_count(node.upper) and not node.excluded
        return type(node) is tree.Pow and type(node.base) is not tree.Call and _is_whole_number(node.exponent)

    def _own(self, node: Node, scope: Scope, moving: frozenset[Name]) -> list[Node]:
        match node:
            case tree.Div(_, denominator) if not self._is_positive_count(denominator):
                return [relation(denominator, "≠", ZERO)]
            case tree.Series(_, lower, upper) if not (
                lower in (ONE, ZERO) and self._is_positive_count(upper)
            ):
                before = (
                    tree.number(lower.value - 1)
                    if isinstance(lower, tree.Number)
                    else tree.Add((lower, _MINUS_ONE))
                )
                return [relation(upper, "≥", before)]
            case tree.Derivative(_, tree.Pow(base)):
                return [relation(base, ">", ZERO)]
            case tree.Pow(base, exponent) if not isinstance(base, tree.Constant):
                return self._of_power(base, exponent, scope, moving)
            case tree.Call():
                return self._of_call(node, scope, moving)
        return []

    def _is_positive_count(self, node: Node) -> bool:
        if isinstance(node, tree.Symbol):
            return node.family in self._symbols.counts
        return isinstance(node, tree.Number) and node.value > 0

    def _of_power(self, base: Node, exponent: Node, scope: Scope, moving: frozenset[Name]) -> list[Node]:
        if _is_whole_number(exponent):
            return []
        if not self._is_whole(exponent, scope):
            at_zero = not _moves(base, moving) and self._evident(Claim(relation(exponent, ">", ZERO), scope))
            return [relation(base, "≥" if at_zero else ">", ZERO)]
        nonzero = relation(
            base if shape_of(base, self._symbols) is None else tree.Call("det", (base,)), "≠", ZERO
        )
        if isinstance(exponent, tree.Neg) and self._is_positive_count(exponent.arg):
            return [nonzero]
        return [tree.Or((relation(exponent, "≥", ZERO), nonzero))]

    def _is_whole(self, node: Node, scope: Scope) -> bool:
        symbols = self._symbols
        if isinstance(node, tree.Symbol):
            if any(isinstance(binder, tree.Series) and binder.index == node for binder in scope):
                return True
            is_index = not node.indices and node.name in symbols.ranges
            return is_index or node.family in symbols.integers or node.family in symbols.counts
        if isinstance(node, tree.Sum):
            return self._is_whole(node.body, (*scope, node))
        is_product = isinstance(node, tree.Pow) and isinstance(node.exponent, tree.Number)
        if is_product or isinstance(node, (tree.Add, tree.Mul, tree.Neg, tree.Named)):
            return all(self._is_whole(child, scope) for child in node.children)
        return _is_whole_number(node)

    def _of_call(self, node: tree.Call, scope: Scope, moving: frozenset[Name]) -> list[Node]:
        first, last = node.args[0], node.args[-1]
        smooth = not _moves(first, moving)
        above: Comparison = "≥" if smooth else ">"
        below: Comparison = "≤" if smooth and node.function != "artanh" else "<"
        match node.function:
            case "log":
                base = [relation(last, ">", ZERO), relation(last, "≠", ONE)] if node.args[1:] else []
                return [relation(first, ">", ZERO), *base]
            case "root" if isinstance(last, tree.Number) and last.value % 2 == 1:
                return [] if smooth else [relation(first, "≠", ZERO)]
            case "root":
                return [relation(last, ">", ZERO), relation(first, above, ZERO)]
            case "sqrt":
                return [relation(first, above, ZERO)]
            case "abs" | "sign" if not smooth:
                return [relation(first, "≠", ZERO)]
            case "equal" if _moves(node, moving):
                return [relation(first, "≠", last)]
            case "norm":
                return [relation(tree.Pow(node, tree.TWO), above, ZERO)]
            case "factorial":
                return [relation(first, "≥", ZERO)]
            case "gamma":
                return [relation(first, ">", ZERO)]
            case "binom" if not _is_whole_number(last):
                return [Relation((ZERO, last, first), ("≤", "≤"))]
            case "tan" | "sec" | "cot" | "csc":
                return [relation(tree.Call(_VANISHING[node.function], (first,)), "≠", ZERO)]
            case "coth":
                return [relation(first, "≠", ZERO)]
            case "arcsin" | "arccos" | "artanh":
                return [Relation((_MINUS_ONE, first, ONE), (below, below))]
            case "arcosh":
                return [relation(first, above, ONE)]
        return []


_LEAVES = frozenset((tree.Symbol, tree.Number))
_TOTAL = frozenset((tree.Add, tree.Mul, tree.Neg, Relation))


def _is_whole_number(node: Node) -> bool:
    return type(node) is tree.Number and node.whole is not None


def _is_squared_norm(node: tree.Pow) -> bool:
    even = isinstance(node.exponent, tree.Number) and node.exponent.value % 2 == 0
    return even and isinstance(node.base, tree.Call) and node.base.function in ("norm", "abs")


def _moves(node: Node, moving: frozenset[Name]) -> bool:
    return bool(moving) and any(
        isinstance(piece, tree.Symbol) and piece.name in moving for piece in walk(node)
    )


def _needed(statement: Node, scope: Scope) -> Scope:
    """Without the binders that the statement does not mention."""
    kept: list[tree.Series | tree.At] = []
    names = {symbol.name for symbol in free_symbols(statement)} if scope else set()
    for binder in reversed(scope):
        binds = (binder.index,) if isinstance(binder, tree.Series) else binder.variables
        if any(symbol.name in names for symbol in binds):
            kept.insert(0, binder)
            names |= {symbol.name for outer in binder.children[1:] for symbol in free_symbols(outer)}
    return tuple(kept)
