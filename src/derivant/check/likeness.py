"""When two lines have the same form, as a last line and its goal must."""

from collections.abc import Hashable
from functools import reduce
from operator import mul
from typing import NamedTuple

from derivant.check.statements import is_statement
from derivant.notation import tree
from derivant.notation.shapes import shape_of
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Name, Node, Relation
from derivant.notation.walk import alternatives, conjuncts, free_symbols, sign_choices, walk

_MIRRORED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤", "=": "=", "≠": "≠"}


def outline(node: Node, symbols: Symbols) -> Hashable:
    """The same for trees that differ only in order, in sides, or in where signs and fraction bars stand."""
    outliner = _Outliner(symbols, ())
    if not is_statement(node):
        return frozenset(map(outliner.term, sign_choices(node)))
    return frozenset(frozenset(map(outliner.link, conjuncts(case))) for case in alternatives(node))


class _Term(NamedTuple):
    """A signed fraction, with the outline of each factor as text."""

    sign: int
    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    matrices: tuple[str, ...] = ()  # these keep their order

    def __mul__(self, other: object) -> _Term:
        assert isinstance(other, _Term)
        above, below = tuple(sorted(self.above + other.above)), tuple(sorted(self.below + other.below))
        return _Term(self.sign * other.sign, above, below, self.matrices + other.matrices)

    def signed(self, sign: int) -> _Term:
        return self._replace(sign=self.sign * sign)

    def inverted(self) -> _Term:
        return self._replace(above=self.below, below=self.above)


class _Outliner(NamedTuple):
    symbols: Symbols
    bound: tuple[Name, ...]

    def link(self, node: Node) -> Hashable:
        if not isinstance(node, Relation):
            return outline(node, self.symbols) if isinstance(node, tree.Or) else node
        (left, right), (operator,) = map(self.term, node.args), node.operators
        return frozenset(((left, operator, right), (right, _MIRRORED[operator], left)))

    def term(self, node: Node) -> _Term:
        match node:
            case tree.Number(value):
                above, below = ((str(k),) if k != 1 else () for k in value.as_integer_ratio())
                return _Term(1, above, below)
            case tree.Neg(arg):
                return self.term(arg).signed(-1)
            case tree.Mul(args):
                return reduce(mul, map(self.term, args), _Term(1))
            case tree.Div(numerator, denominator):
                return self.term(numerator) * self.term(denominator).inverted()
            case tree.Call("exp", (arg,)):
                return self.term(tree.Pow(tree.Constant("e"), arg))
            case tree.Call("sqrt", (arg,)):
                return self.term(tree.Pow(arg, tree.Div(tree.ONE, tree.TWO)))
            case tree.Pow(base, tree.Neg(tree.Number() as exponent)) if not self._is_matrix(base):
                return self.term(base if exponent == tree.ONE else tree.Pow(base, exponent)).inverted()
            case tree.Pow(base, tree.Number(value)) if value.denominator == 1:
                inner = self.term(base)
                return self._factor(
                    node, (inner._replace(sign=1), value), inner.sign ** (value.numerator % 2)
                )
            case tree.Add():
                spellings = [(sorted(t.signed(sign) for t in self._addends(node)), sign) for sign in (1, -1)]
                return self._factor(node, *min(spellings))
            case tree.Sum():
                return self._sum(node)
            case tree.Symbol(name, ()) if name in self.bound:
                return self._factor(node, self.bound.index(name))
            case tree.Named(use):
                return self._factor(node, self._pieces(use))
        return self._factor(node, self._pieces(node))

    def _pieces(self, node: Node) -> object:
        inner = self._inside(node) if isinstance(node, tree.Series) else self
        labels = [getattr(node, key, None) for key in ("name", "function", "primes", "columns", "variables")]
        return type(node).__name__, labels, [inner.term(child) for child in node.children]

    def _inside(self, series: tree.Series) -> _Outliner:
        return _Outliner(self.symbols, (series.index.name, *self.bound))

    def _sum(self, node: tree.Sum) -> _Term:
        """A sign, and a divisor without the index, may stand inside the sum or outside."""
        body, outside = node.body, _Term(1)
        while isinstance(body, tree.Div) and node.index not in free_symbols(body.denominator):
            outside *= self.term(body.denominator).inverted()
            body = body.numerator
        inner = self._inside(node).term(body)
        limits = [self.term(limit) for limit in node.children[1:]]
        return outside * self._factor(node, (inner._replace(sign=1), limits), inner.sign)

    def _addends(self, node: Node, sign: int = 1) -> list[_Term]:
        if isinstance(node, tree.Neg):
            return self._addends(node.arg, -sign)
        if isinstance(node, tree.Add):
            return [*self._addends(arg, sign) for arg in node.args]
        return [self.term(node).signed(sign)]

    def _is_matrix(self, node: Node) -> bool:
        mentions = any(
            isinstance(n, tree.Matrix) or getattr(n, "family", None) in self.symbols.shapes
            for n in walk(node)
        )
        return isinstance(node, tree.Identity) or (mentions and shape_of(node, self.symbols) is not None)

    def _factor(self, node: Node, content: object, sign: int = 1) -> _Term:
        # Text, so that outlines of every kind can be sorted together. Escapes would double at each depth.
        key = f"{type(node).__name__}{content}".replace("'", "")
        return _Term(sign, matrices=(key,)) if self._is_matrix(node) else _Term(sign, (key,))
