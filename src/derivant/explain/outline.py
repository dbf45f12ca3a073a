"""A line's outline: its tree with the order of terms and factors forgotten, so two can be compared fast."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import filterfalse
from operator import attrgetter
from weakref import WeakKeyDictionary

from derivant.check.setting import Tools
from derivant.explain.trees import folded
from derivant.notation import tree
from derivant.notation.substitute import FreeFamilies
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Name, Node

# What a piece can depend on, besides single names.
RANDOM, MATRIX = 1, 2
_MAX_KEPT = 4096
_KEY = attrgetter("key")
_ZERO, _ONE = hash(tree.ZERO), hash(tree.ONE)


class Piece:
    """Pieces with one key are the same but for their sign and the order of their terms and factors."""

    __slots__ = ("depends", "key", "kind", "node", "parts", "sign")

    def __init__(self, node: Node, kind: str, key: int, parts: tuple[Piece, ...], depends: int) -> None:
        self.node = node
        self.kind = kind
        self.key = key
        self.parts = parts
        self.depends = depends
        self.sign = 1

    def is_like(self, other: Piece) -> bool:
        return self.key == other.key and self.sign == other.sign

    @property
    def terms(self) -> tuple[Piece, ...]:
        return self.parts if self.kind == "add" else () if self.key == _ZERO else (self,)


class Outline:
    """`pieces` has one piece for each key, children first. `leaves` has every symbol and defined name."""

    __slots__ = ("_compared", "derivatives", "folded", "leaves", "named", "pieces", "root")

    root: Piece

    def __init__(self) -> None:
        self.pieces: dict[int, Piece] = {}
        self.leaves: list[int] = []
        self.named: list[Piece] = []
        self.derivatives: list[Piece] = []
        self.folded: Node | None = None
        self._compared: tuple[object, tuple[Piece, ...]] = None, ()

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
        self._kept: dict[int, tuple[Node, Outline]] = {}
        self._leaves: dict[Hashable, tuple[int, int]] = {}  # their keys, and what they depend on
        self._limits: dict[tuple[Node, ...], list[Piece]] = {}
        # Indices and limits are no pieces of their line.
        self._unlisted = Outline()

    def __call__(self, root: Node) -> Outline:
        kept = self._kept.get(id(root))
        if kept is None:
            if len(self._kept) > _MAX_KEPT:
                self._kept.clear()
            outline = Outline()
            outline.root = self._piece(root, outline)
            outline.named = list({piece.key: piece for piece in outline.named}.values())
            outline.derivatives = list({piece.key: piece for piece in outline.derivatives}.values())
            kept = self._kept[id(root)] = root, outline
        return kept[1]

    def folded(self, root: Node) -> Node:
        """With its names as plain symbols. It is the same tree each time, so its normal form is kept too."""
        outline = self(root)
        outline.folded = outline.folded or folded(root, self.plain)
        return outline.folded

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

    def _piece(self, node: Node, outline: Outline) -> Piece:
        if type(node) is tree.Symbol:
            key, depends = self._leaves.get(node.key) or self._symbol(node)
            outline.leaves.append(key)
            piece = outline.pieces[key] = Piece(node, "symbol", key, (), depends)
            return piece
        if type(node) is tree.Mul:
            piece = self._product(node, outline)
        elif type(node) is tree.Neg:
            piece = self._piece(node.arg, outline)
            piece.sign = -piece.sign if piece.key != _ZERO else 1
            return piece
        elif type(node) is tree.Named:
            piece = self._named(node, outline)
        elif type(node) is tree.Number:
            piece = Piece(node, "number", hash(node), (), 0)
        elif type(node) is tree.Add:
            piece = self._addition(node, outline)
        elif isinstance(node, tree.Series):
            piece = self._series(node, outline)
        else:
            piece = self._other(node, outline)
        outline.pieces[piece.key] = piece
        return piece

    def _named(self, node: tree.Named, outline: Outline) -> Piece:
        spelling = node.use.key if type(node.use) is tree.Symbol else node.use, hash(node.body)
        if (known := self._leaves.get(spelling)) is None:
            depends = 0
            for name in _free_names(node.body):
                depends |= self._mask(name)
            known = self._leaves[spelling] = hash(("named", spelling[0])), depends
        piece = Piece(node, "named", known[0], (), known[1])
        outline.leaves.append(piece.key)
        outline.named.append(piece)
        return piece

    def _symbol(self, node: tree.Symbol) -> tuple[int, int]:
        depends, keys = 0, []
        for index in node.indices:
            inner = self._piece(index, self._unlisted)
            depends |= inner.depends
            keys.append(inner.sign * inner.key)
        return self._leaves.setdefault(node.key, (hash((node.name, *keys)), depends | self._mask(node.name)))

    def _series(self, node: tree.Series, outline: Outline) -> Piece:
        limits = node.children[1:]
        if (known := self._limits.get(limits)) is None:
            known = self._limits[limits] = [self._piece(limit, self._unlisted) for limit in limits]
        kind = "sum" if type(node) is tree.Sum else "product"
        parts, depends, keys = (self._piece(node.body, outline), *known), 0, []
        for part in parts:
            depends |= part.depends
            keys.append(part.sign * part.key)
        return Piece(node, kind, hash((kind, *keys)), parts, depends & ~self.bit(node.index.name))

    def _addition(self, node: tree.Add, outline: Outline) -> Piece:
        parts: list[Piece] = []
        depends = 0
        for arg in node.args:
            part = self._piece(arg, outline)
            depends |= part.depends
            if part.kind == "add" and part.sign > 0:
                parts += part.parts
            elif part.key != _ZERO:
                parts.append(part)
        if len(parts) < 2:
            return parts[0] if parts else part
        key = hash(("add", *sorted([part.sign * part.key for part in parts])))
        return Piece(node, "add", key, tuple(parts), depends)

    def _product(self, node: tree.Mul, outline: Outline) -> Piece:
        parts: list[Piece] = []
        depends, sign = 0, 1
        for arg in node.args:
            part = self._piece(arg, outline)
            depends |= part.depends
            sign *= part.sign
            if part.kind == "mul":
                parts += part.parts
            elif part.key != _ONE:
                parts.append(part)
        if len(parts) < 2:
            piece = parts[0] if parts else part
        else:
            ordered = [part.key for part in parts if part.depends & MATRIX] if depends & MATRIX else ()
            key = hash(("mul", *sorted(map(_KEY, parts)), *ordered))
            piece = Piece(node, "mul", key, tuple(parts), depends)
        piece.sign = sign
        return piece

    def _other(self, node: Node, outline: Outline) -> Piece:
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
        parts = tuple([self._piece(child, outline) for child in children])
        depends = MATRIX if kind in ("matrix", "identity") else 0
        for part in parts:
            depends |= part.depends
        if kind in ("E", "Var", "Cov"):
            depends &= ~RANDOM
        elif kind in ("tr", "det", "norm", "element"):
            depends &= ~MATRIX
        elif kind == "pow" and depends & MATRIX and parts[1].sign < 0:
            kind = "inverse"
        if kind == "div":
            piece = Piece(node, kind, hash((kind, parts[0].key, parts[1].key)), parts, depends)
            piece.sign = parts[0].sign * parts[1].sign
            return piece
        keys = [part.sign * part.key for part in parts]
        if kind in ("and", "or"):
            keys.sort()
        piece = Piece(node, kind, hash((kind, own or 0, *keys)), parts, depends)
        if kind == "derivative":
            outline.derivatives.append(piece)
        return piece


@lru_cache(maxsize=256)
def _free_names(body: Node) -> frozenset[Name]:
    return frozenset(member.name for member in FreeFamilies()(body))


_OUTLINERS: WeakKeyDictionary[Tools, Outliner] = WeakKeyDictionary()


def outliner_of(tools: Tools) -> Outliner:
    """It lasts as long as the part's other caches, so a line is outlined once for both its steps."""
    outliner = _OUTLINERS.get(tools)
    if outliner is None:
        outliner = _OUTLINERS[tools] = Outliner(tools.symbols)
    return outliner
