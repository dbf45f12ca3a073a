"""Replacing defined names by what they stand for."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from derivant.document.model import Definition, Definitions
from derivant.notation.reading.marginal import ON_BRACKETS
from derivant.notation.shapes import ShapeError, axes, plain_size, shape_of, sizes_picked_from
from derivant.notation.shorthands import MEANINGS, applies
from derivant.notation.substitute import FreeFamilies, root_of, substitute, varied_symbol
from derivant.notation.symbols import Symbols
from derivant.notation.tree import (
    TWO,
    Apply,
    At,
    Call,
    Derivative,
    Element,
    Family,
    Name,
    Named,
    Neg,
    Node,
    Number,
    Pow,
    Product,
    Series,
    Shorthand,
    Sum,
    Symbol,
    Unsupported,
    number,
)
from derivant.notation.walk import every_node, map_children

MAX_SIZE = 50_000
MAX_DEPTH = 150
# No line that can be read passes either limit by gaining this many nodes.
_SURELY_SMALL = 80


class TooLarge(Exception):
    """Its text says which limit the definitions pass."""


_TOO_DEEP = f"with its definitions written out, this is nested more than {MAX_DEPTH} deep"
_TOO_LONG = f"with its definitions written out, this has more than {MAX_SIZE:,} symbols and operations"


class Unfolder:
    """Wraps each use of a defined name in a `Named`. Equal uses share one body.

    With `symbols` it also knows which names are vectors, whose entries follow them.
    """

    def __init__(self, definitions: Definitions, symbols: Symbols | None = None) -> None:
        self._definitions = definitions
        self._symbols = symbols or Symbols()
        self._bodies: dict[Hashable, tuple[Node, int]] = {}  # each with its size
        self._extents: dict[int, tuple[Node, int, int]] = {}
        self._lacking: dict[frozenset[Family], Unfolder] = {}
        self._free = FreeFamilies()
        self._names = {name for name, _ in definitions}
        self._plain: set[Hashable] = set()  # the keys of trees that have no defined name in them
        self.origins: dict[Hashable, Node] = {}  # what each tree was unfolded from, by its key
        self._entries: dict[Family, bool] = {}  # whether each is in a defined matrix
        self._elements: set[Element] = set()  # met so far, here or in `_lacking`
        self._added = 0  # nodes that definitions have put into the tree in hand

    def __call__(self, tree: Node) -> Node:
        self._added = 0
        unfolded = self._unfold(tree, 0)
        if self._added > _SURELY_SMALL:
            self._measure(unfolded)
        self.origins[unfolded.key] = tree
        return unfolded

    def _unfold(self, node: Node, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise TooLarge(_TOO_DEEP)
        if (rule := _RULES.get(type(node))) and (found := rule(self, node, depth)):
            return found
        plain, new, place = self._plain, None, -1
        for child in node.children:
            place += 1
            if child.key not in plain and (unfolded := self._unfold(child, depth + 1)) is not child:
                new = new or list(node.children)
                new[place] = unfolded
        if new:
            return self._within_reach(node.rebuilt(new)) if self._elements else node.rebuilt(new)
        plain.add(node.key)
        return node

    def _name(self, node: Symbol | Apply, depth: int) -> Node | None:
        if node.name in self._names and (definition := self._definition(node)):
            return Named(node, self._body(node, definition, depth), node.span)
        if type(node) is Symbol and node.indices and (whole := self._picked_from(node, depth)):
            return self._entry(node, whole, depth)
        return None

    def _series(self, node: Series, depth: int) -> Node | None:
        """The k of Σₖ is not the defined k."""
        if node.index.family not in self._definitions:
            return None
        index = _stand_in(node.index, self._free(node))
        body = substitute(node.body, {node.index: index})
        return self._unfold(type(node)(index, node.lower, node.upper, body, node.excluded, node.span), depth)

    def _varying(self, node: Derivative | At, depth: int) -> Node | None:
        varied = node.variables if isinstance(node, At) else (varied_symbol(node),)
        if any(symbol.indices and self._picked_from(symbol, depth) for symbol in varied):
            return Unsupported("", "only an entry of a plain, declared vector or matrix can be varied")
        if (inner := self._without(varied)) is self:
            return None
        if isinstance(node, Derivative):
            return self._by_defined_name(node, depth)
        values = [self._unfold(value, depth + 1) for value in node.values]
        return node.rebuilt([inner._unfold(node.body, depth + 1), *values])

    def _picked_from(self, entry: Symbol, depth: int) -> Symbol | None:
        """The xᵢ of xᵢⱼ, if that is a vector, and the H of Hᵢⱼ, if that is defined to be a matrix."""
        shapes = self._symbols.shapes
        for rank in range(1, len(entry.indices)) if shapes and entry.family not in shapes else ():
            if Family(entry.name, rank) in shapes:
                return Symbol(entry.name, entry.indices[:rank], entry.span)
        return Symbol(entry.name, (), entry.span) if self._is_in_defined_matrix(entry.family, depth) else None

    def _entry(self, entry: Symbol, whole: Symbol, depth: int) -> Node | None:
        found = self._element(Element((whole, *entry.indices[len(whole.indices) :]), entry.span), depth)
        is_a_label = type(found) is Unsupported and all(type(index) is Number for index in entry.indices)
        return None if is_a_label else found

    def _element(self, node: Element, depth: int) -> Node:
        unfolded = Element(tuple(self._unfold(child, depth + 1) for child in node.args), node.span)
        self._elements.add(node)
        with suppress(ShapeError):  # It is reported when the whole line is fitted.
            if not axes(unfolded, self._symbols):
                return Unsupported("", f"{ON_BRACKETS} are not checked")
        return unfolded

    def _within_reach(self, node: Node) -> Node:
        """A limit that is not written was chosen before the sizes of what its index picks from were known."""
        if not isinstance(node, Series) or node.upper.span:
            return node
        others = sizes_picked_from(node.index, node.body, self._symbols) - {plain_size(node.upper)}
        return Unsupported("", "a sum over these entries needs its limits written") if others else node

    def _without(self, variables: Iterable[Node]) -> Unfolder:
        """For where these names are variables, whatever they are defined to be elsewhere."""
        hidden = frozenset(
            v.family for v in variables if isinstance(v, Symbol) and v.family in self._definitions
        )
        if not hidden:
            return self
        self._added += MAX_SIZE
        if hidden not in self._lacking:
            others = {key: definition for key, definition in self._definitions.items() if key not in hidden}
            self._lacking[hidden] = Unfolder(others, self._symbols)
            self._lacking[hidden]._elements = self._elements
        return self._lacking[hidden]

    def _written_out(self, use: Shorthand, depth: int) -> Node:
        args = tuple(self._unfold(arg, depth + 1) for arg in use.args)
        takes, meaning = MEANINGS[use.name.base]
        if not applies(Shorthand(use.name, args), self._symbols):
            return Unsupported(use.name.base, f"the {use.name.base} of anything but {takes} is not checked")
        self._added += MAX_SIZE
        if not use.primes:
            return Named(use, meaning(*args), use.span)
        variable = _stand_in(Symbol(Name("t")), self._free.of_all(args))
        body = _differentiated(meaning(variable), variable, use.primes)
        return Named(use, At(body, (variable,), args), use.span)

    def _definition(self, use: Symbol | Apply) -> Definition | None:
        return self._definitions.get(use.family if type(use) is Symbol else Family(use.name))

    def _is_in_defined_matrix(self, entry: Family, depth: int) -> bool:
        name, shapes = entry.name, self._symbols.shapes
        if entry in shapes or Family(name) not in self._definitions:
            return False
        if entry not in self._entries:
            self._entries[entry] = False  # while its name is unfolded, which may be defined by this data
            whole = self._unfold(Symbol(name), depth + 1)
            try:
                self._entries[entry] = entry not in self._free(whole) and bool(shape_of(whole, self._symbols))
            except ShapeError:
                self._entries[entry] = True
        return self._entries[entry]

    def _body(self, use: Symbol | Apply | Pow, definition: Definition, depth: int) -> Node:
        key = use.key if type(use) is Symbol else use
        if (known := self._bodies.get(key)) is None:
            body = self._new_body(use, definition, depth + 1)
            size = len(every_node((body,))) if body is definition.body else self._measure(body)[1]
            known = self._bodies[key] = body, size
        self._added += known[1] + 1
        return known[0]

    def _new_body(self, use: Symbol | Apply | Pow, definition: Definition, depth: int) -> Node:
        name = use.base if isinstance(use, Pow) else use
        own = Pow(definition.head, TWO) if isinstance(use, Pow) else definition.head
        if use == own:
            if definition.squared and name is use:
                square = Pow(definition.head, TWO)
                return Call("sqrt", (Named(square, self._body(square, definition, depth)),))
            return self._unfold(definition.body, depth)
        bound = definition.parameters if isinstance(name, Apply) else definition.head.indices
        body = self._without(bound)._body(own, definition, depth - 1)
        if isinstance(name, Apply) and name.primes:
            if len(bound) != 1:
                return Unsupported(name.name.base, "a prime on a function of several arguments is ambiguous")
            body = _differentiated(body, Pow(bound[0], TWO) if definition.squares else bound[0], name.primes)
        given = zip(bound, name.children, strict=True)
        pairs = [
            (p, self._unfold(root_of(arg) if p in definition.squares else arg, depth)) for p, arg in given
        ]
        return self._applied(body, {p: value for p, value in pairs if isinstance(p, Symbol) and p != value})

    def _applied(self, body: Node, arguments: Mapping[Symbol, Node]) -> Node:
        """`body` with arguments for parameters. A parameter may stand for data, as in f(x) = Σxᵢ."""
        values = {}
        for parameter, value in arguments.items():
            # The parameter of z(xᵢ) = xᵢ − x̄ is one value, and is not to be found inside the mean.
            if parameter.indices:
                one = _stand_in(parameter, self._free(body))
                if (plain := _as_one_value(body, parameter, one)) != body:
                    body, parameter = plain, one
            values[parameter] = value
        free, shapes = self._free(body), self._symbols.shapes
        for parameter, value in list(values.items()):
            is_whole = parameter.family in shapes or parameter.family not in free
            ranks = sorted(f.rank for f in free if f.name == parameter.name and f.rank)
            if parameter.family in shapes:  # The vectors xᵢ are no part of a vector x.
                ranks = [rank for rank in ranks if (parameter.name, rank) not in shapes]
            for rank in ranks if is_whole and not parameter.indices else ():
                if not isinstance(value, Symbol) or value.indices:
                    return Unsupported(parameter.name.base, "only a name can be put for a whole list of data")
                letters = tuple(Symbol(Name(letter)) for letter in "ijklrstuv"[:rank])
                values[Symbol(parameter.name, letters)] = Symbol(value.name, letters)
        if any(parameter.indices for parameter in values):
            return At(body, tuple(values), tuple(values.values()))
        return substitute(body, values)

    def _even_power(self, node: Pow, depth: int) -> Node | None:
        """An even power of a name whose square is defined, which needs no root."""
        base, exponent = node.base, node.exponent
        if type(base) is Shorthand:
            match self._written_out(base, depth):
                case Named(_, Call("sqrt", (square,))) if exponent == TWO:
                    return Named(node, square, node.span)
                case unfolded:
                    return Pow(unfolded, self._unfold(exponent, depth + 1), node.span)
        if (
            not isinstance(base, (Symbol, Apply))
            or base.name not in self._names
            or (isinstance(base, Apply) and base.primes)
        ):
            return None
        definition = self._definition(base)
        size = exponent.arg if isinstance(exponent, Neg) else exponent
        if not (definition and definition.squared and isinstance(size, Number) and size.value % 2 == 0):
            return None
        if exponent == TWO:
            return Named(node, self._body(node, definition, depth), span=node.span)
        square = Pow(base, TWO)
        half = number(size.value / 2 if size is exponent else -size.value / 2)
        return Pow(Named(square, self._body(square, definition, depth)), half, span=node.span)

    def _by_defined_name(self, node: Derivative, depth: int) -> Node:
        varied = varied_symbol(node).family
        head = self._definitions[varied].head
        derivative = self._without([head])._unfold(node, depth + 1)
        value = self._unfold(head, depth + 1)
        depends = self._free(derivative.children[0]) if derivative.children else frozenset()
        if varied not in depends and depends & self._free(value):
            # With z = 2x, dx/dz is surely not meant to be 0.
            return Unsupported(head.name.base, "what is differentiated is not written in terms of this name")
        return At(derivative, (head,), (value,), span=node.span)

    def _measure(self, node: Node) -> tuple[Node, int, int]:
        """The node, with its size and depth when written out."""
        extent = self._extents.get(id(node))
        if extent is None:
            size = depth = 0
            for child in node.children:
                _, child_size, child_depth = self._measure(child)
                size += child_size
                depth = max(depth, child_depth)
            if size >= MAX_SIZE or depth >= MAX_DEPTH:
                raise TooLarge(_TOO_LONG if size >= MAX_SIZE else _TOO_DEEP)
            extent = self._extents[id(node)] = (node, size + 1, depth + 1)
        return extent


# What a node stands for, where that is more than unfolding its children.
_RULES: dict[type[Node], Callable[[Unfolder, Any, int], Node | None]] = {
    Symbol: Unfolder._name,
    Apply: Unfolder._name,
    Shorthand: Unfolder._written_out,
    Element: Unfolder._element,
    Pow: Unfolder._even_power,
    Sum: Unfolder._series,
    Product: Unfolder._series,
    Derivative: Unfolder._varying,
    At: Unfolder._varying,
    Named: lambda _, node, depth: node,
}


def _differentiated(body: Node, variable: Node, times: int) -> Node:
    for _ in range(times):
        body = Derivative(body, variable)
    return body


def _stand_in(symbol: Symbol, taken: frozenset[Family]) -> Symbol:
    dotted = Symbol(symbol.name.accented("dot"))
    return _stand_in(dotted, taken) if dotted.family in taken else dotted


def _as_one_value(node: Node, entry: Symbol, one: Symbol) -> Node:
    """With a plain symbol for the entry, wherever no sum binds its index."""
    if node == entry:
        return one
    if isinstance(node, Series) and node.index in entry.indices:
        return node
    new = map_children(node, lambda child: _as_one_value(child, entry, one))
    return new.body if isinstance(new, Named) and new is not node else new
