"""A line's outline: its tree with the order of terms and factors forgotten, so two can be compared fast."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import Any
from weakref import WeakKeyDictionary

from derivant.algebra.prover import Prover
from derivant.check.setting import Tools
from derivant.notation import tree
from derivant.notation.substitute import FreeFamilies
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Name, Node, key_of

# What a piece can depend on, besides single names.
RANDOM, MATRIX = 1, 2
_MAX_KEPT = 20_000
_ZERO, _ONE = hash(tree.ZERO), hash(tree.ONE)


class Piece:
    """Pieces with one key are the same but for their sign and the order of their terms and factors.

    Equal trees share one piece, so its `node` may come from any place where that is written.
    """

    __slots__ = ("depends", "key", "kind", "node", "parts", "sign", "within")

    def __init__(
        self,
        node: Node,
        kind: str,
        key: int,
        depends: int,
        parts: Sequence[Piece] = (),
        within: Sequence[Piece] = (),
        sign: int = 1,
    ) -> None:
        self.node = node
        self.kind = kind
        self.key = key
        self.depends = depends
        self.parts = parts
        self.within = within  # at any depth, children first; indices and limits do not count
        self.sign = sign

    def signed(self, sign: int, within: Sequence[Piece]) -> Piece:
        return Piece(self.node, self.kind, self.key, self.depends, self.parts, within, sign)

    def is_like(self, other: Piece) -> bool:
        return self.key == other.key and self.sign == other.sign

    @property
    def terms(self) -> Sequence[Piece]:
        return self.parts if self.kind == "add" else () if self.key == _ZERO else (self,)


class Outline:
    """`pieces` has one piece for each key, children first."""

    def __init__(self, root: Piece) -> None:
        self.root = root
        self._every = every = (*root.within, root)
        self.pieces: dict[int, Piece] = dict(zip(map(key_of, every), every, strict=True))
        marked = [piece for piece in self.pieces.values() if piece.kind in {"named", "derivative"}]
        self.named = [piece for piece in marked if piece.kind == "named"]
        self.derivatives = [piece for piece in marked if piece.kind == "derivative"]
        self._compared: tuple[object, tuple[Piece, ...]] = None, ()

    @cached_property
    def leaves(self) -> list[int]:
        """The key of each use of a symbol or a defined name, sorted."""
        return sorted([piece.key for piece in self._every if piece.kind in {"symbol", "named"}])

    def lacking_in(self, other: Outline) -> tuple[Piece, ...]:
        shared = other.pieces
        if self._compared[0] is not shared:
            lacking = filterfalse(shared.__contains__, self.pieces)
            self._compared = shared, tuple(map(self.pieces.__getitem__, lacking))
        return self._compared[1]


class Outliner:
    def __init__(self, symbols: Symbols) -> None:
        self._random = {member.name for member in symbols.random}
        self._shapes = symbols.shapes
        self._shaped = {member.name for member in symbols.shapes}
        self._bits: dict[Name, int] = {}
        self._pieces: dict[Hashable, Piece] = {}
        self._outlines: dict[Hashable, Outline] = {}

    def __call__(self, root: Node) -> Outline:
        return self._outlines.get(root.key) or self._outlines.setdefault(root.key, Outline(self.piece(root)))

    def piece(self, node: Node) -> Piece:
        return self._pieces.get(node.key) or self._new(node)

    def plain(self, node: tree.Named) -> Node:
        """A symbol of which nothing is known. For a mean of vectors, that is one more of them."""
        total = node.body.children[0] if self._shapes and type(node.body) is tree.Div else None
        data = total.body if isinstance(total, tree.Sum) else None
        if isinstance(data, tree.Symbol) and data.family in self._shapes:
            return data.rebuilt([node.use] * len(data.indices))
        return node.use

    def bit(self, name: Name) -> int:
        return self._mask(name) & ~(RANDOM | MATRIX)

    def _mask(self, name: Name) -> int:
        mask = self._bits.get(name)
        if mask is None:
            kinds = RANDOM * (name in self._random) | MATRIX * (name in self._shaped)
            mask = self._bits[name] = 4 << len(self._bits) | kinds
        return mask

    def _new(self, node: Node) -> Piece:
        if len(self._pieces) > _MAX_KEPT:
            self._pieces.clear()
            self._outlines.clear()
        piece = self._pieces[node.key] = _RULES.get(type(node), Outliner._other)(self, node)
        return piece

    def _of_all(self, nodes: Sequence[Node]) -> tuple[list[Piece], list[Piece], int]:
        """Their pieces; those with all the pieces within them; and what they depend on."""
        within: list[Piece] = []
        parts, depends, known = [], 0, self._pieces
        for node in nodes:
            parts.append(part := known.get(node.key) or self._new(node))
            within += part.within
            within.append(part)
            depends |= part.depends
        return parts, within, depends

    def _negative(self, node: tree.Neg) -> Piece:
        piece = self.piece(node.arg)
        return piece if piece.key == _ZERO else piece.signed(-piece.sign, piece.within)

    def _named(self, node: tree.Named) -> Piece:
        depends = 0
        for name in _free_names(node.body):
            depends |= self._mask(name)
        return Piece(node, "named", hash(("named", node.use.key)), depends)

    def _symbol(self, node: tree.Symbol) -> Piece:
        indices, _, depends = self._of_all(node.indices)
        key = hash((node.name, *[index.sign * index.key for index in indices]))
        return Piece(node, "symbol", key, depends | self._mask(node.name))

    def _series(self, node: tree.Series) -> Piece:
        kind = "sum" if type(node) is tree.Sum else "product"
        parts, _, depends = self._of_all(node.children)
        key = hash((kind, *[part.sign * part.key for part in parts]))
        return Piece(
            node, kind, key, depends & ~self.bit(node.index.name), parts, (*parts[0].within, parts[0])
        )

    def _addition(self, node: tree.Add) -> Piece:
        written, within, depends = self._of_all(node.args)
        parts: list[Piece] = []
        for part in written:
            if part.kind == "add" and part.sign > 0:
                parts += part.parts
            elif part.key != _ZERO:
                parts.append(part)
        if len(parts) < 2:
            only = parts[0] if parts else part
            return _alone(only, only.sign, within)
        key = hash(("add", *sorted([part.sign * part.key for part in parts])))
        return Piece(node, "add", key, depends, parts, within)

    def _product(self, node: tree.Mul) -> Piece:
        written, within, depends = self._of_all(node.args)
        parts: list[Piece] = []
        sign = 1
        for part in written:
            sign *= part.sign
            if part.kind == "mul":
                parts += part.parts
            elif part.key != _ONE:
                parts.append(part)
        if len(parts) < 2:
            return _alone(parts[0] if parts else part, sign, within)
        ordered = [part.key for part in parts if part.depends & MATRIX] if depends & MATRIX else ()
        key = hash(("mul", *sorted(map(key_of, parts)), *ordered))
        return Piece(node, "mul", key, depends, parts, within, sign)

    def _other(self, node: Node) -> Piece:
        children, own = node.children, None
        kind = type(node).__name__.lower()
        if isinstance(node, tree.Call):
            kind = node.function
        elif isinstance(node, tree.Pow) and isinstance(node.base, tree.Constant) and node.base.name == "e":
            kind, children = "exp", children[1:]
        elif isinstance(node, tree.Apply):
            own = hash((node.name, node.primes))
        elif isinstance(node, (tree.Constant, tree.Relation)):
            own = hash(node.name if isinstance(node, tree.Constant) else node.operators)
        parts, within, depends = self._of_all(children)
        if kind in ("matrix", "identity"):
            depends |= MATRIX
        elif kind in ("E", "Var", "Cov"):
            depends &= ~RANDOM
        elif kind in ("tr", "det", "norm", "element"):
            depends &= ~MATRIX
        elif kind == "pow" and depends & MATRIX and parts[1].sign < 0:
            kind = "inverse"
        if kind == "div":
            top, bottom = parts
            key = hash((kind, top.key, bottom.key))
            return Piece(node, kind, key, depends, parts, within, top.sign * bottom.sign)
        keys = [part.sign * part.key for part in parts]
        if kind in ("and", "or"):
            keys.sort()
        return Piece(node, kind, hash((kind, own or 0, *keys)), depends, parts, within)


@lru_cache(maxsize=256)
def _free_names(body: Node) -> frozenset[Name]:
    return frozenset(member.name for member in FreeFamilies()(body))


def _alone(piece: Piece, sign: int, within: Sequence[Piece]) -> Piece:
    """What is left of a sum or product once its zeros or ones are passed over."""
    return piece.signed(sign, [other for other in within if other is not piece])


_RULES: dict[type[Node], Callable[[Outliner, Any], Piece]] = {
    tree.Number: lambda _, node: Piece(node, "number", hash(node), 0),
    tree.Symbol: Outliner._symbol,
    tree.Named: Outliner._named,
    tree.Neg: Outliner._negative,
    tree.Add: Outliner._addition,
    tree.Mul: Outliner._product,
    tree.Sum: Outliner._series,
    tree.Product: Outliner._series,
}
_OUTLINERS: WeakKeyDictionary[Prover, Outliner] = WeakKeyDictionary()


def outliner_of(tools: Tools) -> Outliner:
    """Like the prover, it depends on the symbols alone, and so it lasts as long."""
    return _OUTLINERS.get(tools.prover) or _OUTLINERS.setdefault(tools.prover, Outliner(tools.symbols))
