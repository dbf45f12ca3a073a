"""Putting expressions for symbols, all at once and without capture."""

from collections.abc import Iterable, Mapping
from itertools import count

from derivant.notation.tree import TWO, At, Call, Derivative, Family, Named, Node, Pow, Series, Symbol
from derivant.notation.walk import map_children

_NONE: frozenset[Family] = frozenset()


def substitute(tree: Node, values: Mapping[Symbol, Node]) -> Node:
    """The tree with each free use of an unindexed symbol replaced. Derivatives are taken first."""
    changes = {symbol.family: value for symbol, value in values.items() if symbol != value}
    return _Substitution(changes, FreeFamilies())(tree) if changes else tree


class FreeFamilies:
    """Says what a tree depends on. It visits a shared subtree once, however often it is asked."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Node, frozenset[Family]]] = {}

    def __call__(self, node: Node) -> frozenset[Family]:
        known = self._known.get(id(node))
        if known is None:
            known = self._known[id(node)] = (node, self._find(node))
        return known[1]

    def of_all(self, nodes: Iterable[Node]) -> frozenset[Family]:
        found, known = _NONE, self._known
        for node in nodes:
            found |= (known.get(id(node)) or known.setdefault(id(node), (node, self._find(node))))[1]
        return found

    def _find(self, node: Node) -> frozenset[Family]:
        if type(node) is Symbol:
            return self.of_all(node.indices) | {node.family}
        if isinstance(node, Series):
            return self(node.body) - {node.index.family} | self.of_all(node.children[1:])
        if type(node) is At:
            found = self(node.body) - {v.family for v in node.variables if not v.indices}
            for variable, value in zip(node.variables, node.values, strict=True):
                letters = {letter.family for letter in _letters(variable)}
                found |= (self(value) | self.of_all(variable.indices)) - letters
            return found
        return self.of_all(node.children)


def varied_symbol(derivative: Derivative) -> Symbol:
    """The symbol that a derivative is taken by, or by whose square."""
    variable = derivative.variable
    symbol = variable.base if isinstance(variable, Pow) else variable
    assert isinstance(symbol, Symbol)
    return symbol


def root_of(square: Node) -> Node:
    """What is put for σ where `square` is given for σ²."""
    if isinstance(square, Pow) and square.exponent == TWO and isinstance(square.base, Symbol):
        return square.base
    return Call("sqrt", (square,), square.span)


def _letters(variable: Symbol) -> list[Symbol]:
    return [index for index in variable.indices if isinstance(index, Symbol) and not index.indices]


class _Substitution:
    def __init__(self, changes: Mapping[Family, Node], free: FreeFamilies) -> None:
        self.changes = changes
        self.free = free
        self._done: dict[int, Node] = {}

    def __call__(self, node: Node) -> Node:
        if self.free(node).isdisjoint(self.changes):
            return node
        if id(node) not in self._done:
            self._done[id(node)] = self._change(node)
        return self._done[id(node)]

    def _change(self, node: Node) -> Node:
        if isinstance(node, Symbol) and not node.indices:
            return self.changes[node.family]
        if isinstance(node, Named):
            return self._named(node)
        if isinstance(node, Series):
            (index,), body = self._under([node.index], node.body)
            lower, upper, *excluded = map(self, node.children[1:])
            return type(node)(index, lower, upper, body, tuple(excluded), node.span)
        if isinstance(node, Derivative):
            return self._derivative(node)
        if isinstance(node, At):
            return self._at(node)
        return map_children(node, self)

    def _reaching(self, node: Node) -> dict[Family, Node]:
        return {key: value for key, value in self.changes.items() if key in self.free(node)}

    def _named(self, node: Named) -> Node:
        if not self._reaching(node.body).keys() <= self.free(node.use):
            return self(node.body)  # The name would no longer say what it stands for.
        return Named(map_children(node.use, self), self(node.body), span=node.span)  # type: ignore[arg-type]

    def _under(self, bound: list[Symbol], body: Node) -> tuple[list[Symbol], Node]:
        """Substitutes where some indices are bound, renaming those that would capture."""
        changes = self._reaching(body)
        for index in bound:
            changes.pop(index.family, None)
        arriving = self.free.of_all(changes.values())
        taken = {*arriving, *self.free(body), *(s.family for s in bound)}
        renamed = []
        for index in bound:
            new = index
            if index.family in arriving:
                labelled = (Symbol(index.name._replace(label=str(k))) for k in count(1))
                new = changes[index.family] = next(s for s in labelled if s.family not in taken)
                taken.add(new.family)
            renamed.append(new)
        return renamed, _Substitution(changes, self.free)(body)

    def _split(self, changes: dict[Family, Node], held: set[Family]) -> tuple[_Substitution, list[Family]]:
        """The changes that may go under something that holds these families, and those that must wait."""
        waiting: list[Family] = []
        while late := [key for key, value in changes.items() if key in held or held & self.free(value)]:
            waiting += late
            held = held | set(late)
            changes = {key: value for key, value in changes.items() if key not in late}
        return _Substitution(changes, self.free), waiting

    def _derivative(self, node: Derivative) -> Node:
        varied = varied_symbol(node).family
        changes = self._reaching(node)
        new = changes.get(varied)
        if isinstance(new, Symbol) and not new.indices:
            others = [changes.get(key, Symbol(key.name)) for key in self.free(node) - {varied}]
            if new.family not in self.free.of_all(others):
                return map_children(node, self)
        now, waiting = self._split(changes, {varied})
        inner = map_children(node, now)
        if not waiting:
            return inner
        variables = tuple(Symbol(key.name) for key in waiting)
        return At(inner, variables, tuple(changes[key] for key in waiting), span=node.span)

    def _at(self, node: At) -> Node:
        held = {s.family for s in node.variables}
        changes = {key: value for key, value in self._reaching(node.body).items() if key not in held}
        now, waiting = self._split(changes, held)
        variables, values = [], []
        for variable, value in zip(node.variables, node.values, strict=True):
            letters = _letters(variable)
            renamed, value = self._under(letters, value)
            new: dict[Node, Node] = dict(zip(letters, renamed, strict=True))
            indices = [new.get(index) or self(index) for index in variable.indices]
            variables.append(Symbol(variable.name, tuple(indices), variable.span))
            values.append(value)
        variables += [Symbol(key.name) for key in waiting]
        values += [changes[key] for key in waiting]
        return At(now(node.body), tuple(variables), tuple(values), span=node.span)
