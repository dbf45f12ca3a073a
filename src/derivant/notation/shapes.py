"""The shapes of matrix expressions: whether they fit, and what size each `I` has."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from itertools import product
from math import prod

from derivant.notation.printing import to_unicode
from derivant.notation.symbols import Shape, Symbols
from derivant.notation.tree import (
    ONE,
    ZERO,
    Add,
    At,
    Call,
    Derivative,
    Div,
    Element,
    Family,
    Identity,
    Matrix,
    Mul,
    Named,
    Neg,
    Node,
    Number,
    PlusMinus,
    Pow,
    Product,
    Relation,
    Series,
    Sum,
    Symbol,
    Unsupported,
    number,
)
from derivant.notation.walk import every_node, map_children

_LONGEST_PRODUCT = 20  # in nodes; a longer size is compared as it is written
_MAX_KEPT = 20_000  # nodes


class ShapeError(Exception):
    def __init__(self, node: Node, message: str) -> None:
        super().__init__(message)
        self.node = node
        self.message = message


def fit_shapes(tree: Node, symbols: Symbols) -> Node:
    """The unfolded tree with each `I` given the size that fits, where known, and |A| as det A."""
    return _fitter(frozendict(symbols.shapes)).fit(tree)[0]


def shape_of(tree: Node, symbols: Symbols) -> Shape | None:
    """None for a scalar, and for what takes its shape from its surroundings, as 0 does."""
    shape = _fitter(frozendict(symbols.shapes)).fit(tree)[1]
    return shape if isinstance(shape, tuple) and shape != _SCALAR else None


def axes(element: Element, symbols: Symbols) -> list[tuple[Node, Node]]:
    """Each index with the size that it runs up to; none unless the shape takes just so many."""
    matrix, *indices = element.args
    sizes = [size for size in shape_of(matrix, symbols) or () if size != ONE]
    return list(zip(indices, sizes, strict=True)) if len(sizes) == len(indices) else []


def sizes_picked_from(index: Symbol, root: Node, symbols: Symbols) -> set[Node]:
    """The lengths of the rows and columns in which it picks an `Element` of this unfolded tree."""
    sizes, nodes = set[Node](), [root]
    for node in nodes:
        is_rebound = isinstance(node, Series) and node.index == index
        nodes += node.children[is_rebound:]
        if type(node) is Element:
            with suppress(ShapeError):
                sizes.update(size for own, size in axes(node, symbols) if own == index)
    return sizes


def plain_size(size: Node) -> Node:
    """One spelling for `2p + 1`, `1 + p + p` and a name that is defined to be that."""
    if not size.children:
        return size
    counts = _multiplied_out(size)
    offset = counts.pop((), 0)
    terms: list[Node] = []
    for factors, count in sorted(counts.items(), key=lambda t: (t[1] < 0, [*map(to_unicode, t[0])])):
        factors = (number(abs(count)), *factors) if abs(count) != 1 else factors
        term = Mul(factors) if factors[1:] else factors[0]
        terms += [term if count > 0 else Neg(term)] * bool(count)
    terms += [number(offset)] * bool(offset or not terms)
    return Add(tuple(terms)) if terms[1:] else terms[0]


def _multiplied_out(size: Node) -> Counter[tuple[Node, ...]]:
    """How often each product of letters occurs."""
    counts: Counter[tuple[Node, ...]] = Counter()
    if isinstance(size, (Add, Named, Neg)):
        for child in size.children:
            (counts.subtract if isinstance(size, Neg) else counts.update)(_multiplied_out(child))
    elif isinstance(size, Mul) and len(every_node((size,))) < _LONGEST_PRODUCT:
        for terms in product(*(_multiplied_out(factor).items() for factor in size.args)):
            letters = sorted((*term for term, _ in terms), key=to_unicode)
            counts[tuple(letters)] += prod(count for _, count in terms)
    elif isinstance(size, Number) and size.whole is not None:
        counts[()] = size.whole
    else:
        counts[size,] = 1
    return counts


class _Open(Enum):
    SQUARE = "made of identities whose size is not yet known"
    ANY = "0, or something whose shape cannot be told"


type _Fit = tuple[Node, Shape | _Open]
_SCALAR: Shape = (ONE, ONE)


@lru_cache(maxsize=8)
def _fitter(shapes: frozendict[Family, Shape]) -> _Fitter:
    """It is kept, since every layer asks about the same lines, and about variants of them."""
    return _Fitter(Symbols(shapes=shapes))


class _Fitter:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self._known: dict[int, tuple[Node, _Fit]] = {}

    def fit(self, node: Node) -> _Fit:
        if (known := self._known.get(id(node))) is None:
            if len(self._known) > _MAX_KEPT:
                self._known.clear()
            known = self._known[id(node)] = node, self._fit(node)
        return known[1]

    def _fit(self, node: Node) -> _Fit:
        if isinstance(node, Symbol):
            return node, self._declared(node)
        if isinstance(node, Identity):
            return node, _Open.SQUARE if node.size is None else (plain_size(node.size),) * 2
        if isinstance(node, Unsupported) or node == ZERO:
            return node, _Open.ANY
        parts = [self.fit(child) for child in node.children]
        if isinstance(node, Call) and node.function == "abs" and _is_square_matrix(parts[0][1]):
            return Call("det", (parts[0][0],), span=node.span), _SCALAR
        if isinstance(node, (Add, Relation)):
            shape = self._alike(node, parts, "added" if isinstance(node, Add) else "compared")
        elif isinstance(node, Mul):
            shape = self._product(node, parts)
        else:
            if isinstance(node, At):
                for k, variable in enumerate(node.variables, 1):
                    if self.symbols.is_shaped(variable.family) or parts[k][1] != _SCALAR:
                        pair = [self.fit(variable), parts[k]]
                        self._alike(node, pair, "put for each other")
                        parts[k] = pair[1]
            shape = _result(node, parts)
        children = iter(parts)
        return map_children(node, lambda _: next(children)[0]), shape

    def _declared(self, symbol: Symbol) -> Shape | _Open:
        whole = self.symbols.whole(symbol.family)
        shape = self.symbols.shapes.get(whole, _SCALAR)
        if whole == symbol.family:
            return shape
        return _SCALAR if len(symbol.indices) == 2 or ONE in shape else _Open.ANY

    def _sized(self, node: Node, size: Node) -> Node:
        if self.fit(node)[1] is not _Open.SQUARE:
            return node
        if isinstance(node, Identity):
            return Identity(size, span=node.span)
        return map_children(node, lambda child: self._sized(child, size))

    def _alike(self, node: Node, parts: list[_Fit], verb: str) -> Shape | _Open:
        """The shape that all parts share. Sizes the identities among them."""
        first = next((part for part in parts if isinstance(part[1], tuple)), None)
        if first is None:
            return _Open.SQUARE if any(shape is _Open.SQUARE for _, shape in parts) else _Open.ANY
        shape = first[1]
        assert isinstance(shape, tuple)
        for k, part in enumerate(parts):
            if part[1] is _Open.SQUARE and shape[0] == shape[1]:
                parts[k] = (self._sized(part[0], shape[0]), shape)
            elif part[1] not in (shape, _Open.ANY):
                raise ShapeError(node, f"{_is(first)} and {_is(part)}, so they cannot be {verb}")
        return shape

    def _product(self, node: Node, parts: list[_Fit]) -> Shape | _Open:
        if any(shape is _Open.ANY for _, shape in parts):
            return _Open.ANY
        # Runs of factors that multiply. A row may open a new run, which must then close as a scalar.
        runs: list[tuple[int, Shape]] = []
        unsized: list[int] = []
        for k, (_, shape) in enumerate(parts):
            if not isinstance(shape, tuple):
                unsized.append(k)
            elif shape != _SCALAR:
                start = k
                if runs and runs[-1][1][1] == shape[0]:
                    start, (rows, _) = runs.pop()
                elif runs and shape[0] != ONE:
                    raise _no_product(node, parts, runs[-1], (k, shape), k + 1)
                else:
                    rows = shape[0]
                if (rows, shape[1]) != _SCALAR:
                    runs.append((start, (rows, shape[1])))
            if unsized and (runs or (isinstance(shape, tuple) and shape != _SCALAR)):
                size = shape[0] if isinstance(shape, tuple) else runs[-1][1][1]
                for place in unsized:
                    parts[place] = (self._sized(parts[place][0], size), (size, size))
                unsized = []
        if len(runs) > 1:
            raise _no_product(node, parts, runs[-2], runs[-1], len(parts))
        return runs[0][1] if runs else _Open.SQUARE if unsized else _SCALAR


def _no_product(
    node: Node, parts: Sequence[_Fit], left: tuple[int, Shape], right: tuple[int, Shape], end: int
) -> ShapeError:
    def run(start: int, stop: int) -> Node:
        factors = tuple(factor for factor, _ in parts[start:stop])
        return Mul(factors) if len(factors) > 1 else factors[0]

    first, second = (run(left[0], right[0]), left[1]), (run(right[0], end), right[1])
    message = f"{_is(first)} and {_is(second)}, so they cannot be multiplied in this order"
    are_columns = left[1] == right[1] and left[1][1] == ONE
    return ShapeError(node, message + "; for their inner product, transpose the first" * are_columns)


def _result(node: Node, parts: Sequence[_Fit]) -> Shape | _Open:
    shapes = [shape for _, shape in parts]
    if isinstance(node, (Named, Neg, PlusMinus, Sum, At)):
        return shapes[0]
    if isinstance(node, Element):
        return _SCALAR
    if isinstance(node, Product):
        return _square(node, parts[0], "it cannot be multiplied by another like it")
    if isinstance(node, Div):
        if not _may_be_scalar(shapes[1]):
            raise ShapeError(node, f"{_is(parts[1])}, and there is no dividing by a matrix or a vector")
        return shapes[0] if shapes[1] == _SCALAR else _Open.ANY
    if isinstance(node, Pow):
        if not _may_be_scalar(shapes[1]):
            return _Open.ANY
        inverts = isinstance(node.exponent, Neg) and isinstance(node.exponent.arg, Number)
        return _square(node, parts[0], "it has no inverse" if inverts else "it has no powers")
    if isinstance(node, Derivative):
        return _derivative(shapes[0], shapes[1])
    if isinstance(node, Call) and (shape := _matrix_function(node, parts)):
        return shape
    if not all(shape == _SCALAR or part == ZERO for part, shape in parts):
        return _Open.ANY  # Block matrices, and functions taken entry by entry.
    if isinstance(node, Matrix):
        return number(len(parts) // node.columns), number(node.columns)
    return _SCALAR


def _matrix_function(node: Call, parts: Sequence[_Fit]) -> Shape | _Open | None:
    first, last = parts[0][1], parts[-1][1]
    match node.function:
        case "E":
            return first
        case "transpose":
            return (first[1], first[0]) if isinstance(first, tuple) else first
        case "tr" | "det":
            _square(node, parts[0], "it has no " + ("trace" if node.function == "tr" else "determinant"))
            return _SCALAR
        case "norm":
            return _SCALAR
        case "Var" | "Cov":
            if isinstance(first, tuple) and isinstance(last, tuple) and first[1] == last[1] == ONE:
                return first[0], last[0]
            return _Open.ANY
    return None


def _derivative(body: Shape | _Open, variable: Shape | _Open) -> Shape | _Open:
    if variable == _SCALAR:
        return body
    if body == _SCALAR:
        return variable
    if isinstance(body, tuple) and isinstance(variable, tuple) and variable[1] == ONE and ONE in body:
        return variable[0], body[0] if body[1] == ONE else body[1]
    return _Open.ANY


def _is_square_matrix(shape: Shape | _Open) -> bool:
    return isinstance(shape, tuple) and shape[0] == shape[1] != ONE


def _may_be_scalar(shape: Shape | _Open) -> bool:
    return shape in (_SCALAR, _Open.ANY)


def _square(node: Node, part: _Fit, otherwise: str) -> Shape | _Open:
    shape = part[1]
    if isinstance(shape, tuple) and shape[0] != shape[1]:
        raise ShapeError(node, f"{_is(part)}, so {otherwise}")
    return shape


def _is(part: _Fit) -> str:
    node, shape = part
    if not isinstance(shape, tuple):
        return f"{to_unicode(node)} is square"
    if shape == _SCALAR:
        return f"{to_unicode(node)} is a scalar"
    sizes = (f"({to_unicode(size)})" if isinstance(size, Add) else to_unicode(size) for size in shape)
    return f"{to_unicode(node)} is {'×'.join(sizes)}"
