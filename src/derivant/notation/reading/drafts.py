"""A line as parsed, while the rest of the file may still change what parts of it mean.

A draft is an ordinary tree with some of these nodes in it. `resolve` replaces them all.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from derivant.notation.tree import Line, Name, Node, Series, Symbol, _Many

DEFAULT_INDICES = frozenset(map(Name, "ijk"))
N = Symbol(Name("n"))
# Stands for any indices in the name of a function, as in `f_i(x)`.
ANY_INDEX = "*"


class Vocabulary(NamedTuple):
    """What the parser must know of a file, because it changes the shape of a line."""

    # Runs of letters that are one name, each with its base and label: ("Sxy", "S", "xy").
    words: frozenset[tuple[str, str, str]] = frozenset()
    functions: frozenset[Name] = frozenset()
    # Defined or declared, and no function.
    named: frozenset[Name] = frozenset()
    # Used somewhere with no bracket after them.
    values: frozenset[Name] = frozenset()
    has_random: bool = False
    has_matrices: bool = False


@dataclass(frozen=True, slots=True)
class Written(Node):
    """A name whose subscript may be indices, a label or both. `name` takes it all for a label."""

    name: Name
    pieces: tuple[Node, ...] = ()
    # `run` is `x_{ij}`, `list` is `x_{i,j}`, `square` is `x[i]`.
    style: Literal["run", "list", "square"] = "run"

    @property
    def stem(self) -> Name:
        return Name(self.name.base, self.name.accents)

    @property
    def children(self) -> tuple[Node, ...]:
        return self.pieces

    def rebuilt(self, children: Sequence[Node]) -> Node:
        label = label_of(children)
        return Written(self.name._replace(label=label), tuple(children), self.style, span=self.span)


@dataclass(frozen=True, slots=True)
class Word(Node):
    """A piece of a subscript that can only be a label."""

    text: str


DOT = Word("·")


@dataclass(frozen=True, slots=True)
class Applied(_Many):
    """A function, then its arguments."""

    primes: int = 0


@dataclass(frozen=True, slots=True)
class Marked(_Many):
    """`^T` may be a power, `'` part of a name, and `^⊤` needs a matrix."""

    mark: str


@dataclass(frozen=True, slots=True)
class Numbered(_Many):
    """A name and what stands in `^{(..)}`: an index, a label or a power."""


@dataclass(frozen=True, slots=True)
class Mean(_Many):
    """A bar over more than a name."""


@dataclass(frozen=True, slots=True)
class Evaluated(_Many):
    """A body, then what stands under its bar: equations, or one value."""


@dataclass(frozen=True, slots=True)
class Limit(Node):
    """A limit that was left out. It is filled in once all the file's sums are known."""

    letter: Name
    is_upper: bool


@dataclass(frozen=True, slots=True)
class Ranged(Node):
    """A sum or product with what stands below and above its sign."""

    kind: type[Series]
    body: Node
    below: tuple[Node, ...] = ()
    above: Node | None = None
    # A + or − follows with no bracket in between, so later terms may belong to it.
    is_open: bool = False
    # Its body is a product or quotient with no bracket around it and no fraction bar.
    is_bare: bool = False

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body, *self.below, *([self.above] if self.above else []))

    def rebuilt(self, children: Sequence[Node]) -> Node:
        below = tuple(children[1 : 1 + len(self.below)])
        return replace(self, body=children[0], below=below, above=self.above and children[-1])


@dataclass
class Facts:
    """What one line tells about the names of its file."""

    values: set[Name] = field(default_factory=set)
    # Names taken for functions, and letters of capitals taken for a word, for want of being seen alone.
    guesses: set[Name] = field(default_factory=set)
    # Runs of letters read as products, which may spell a labelled name of another line.
    runs: set[str] = field(default_factory=set)
    # Names in upright type, which are one name in italics too.
    words: set[str] = field(default_factory=set)
    subscripted: list[Written] = field(default_factory=list)
    numbered: list[Numbered] = field(default_factory=list)
    barred: set[Name] = field(default_factory=set)
    means: list[Node] = field(default_factory=list)
    applied: list[Applied] = field(default_factory=list)
    bound: set[Name] = field(default_factory=set)
    limits: list[Node] = field(default_factory=list)
    # Each derivative's body and variable.
    derivatives: list[tuple[Node, Node]] = field(default_factory=list)
    has_matrix: bool = False


@dataclass(frozen=True, eq=False)
class Draft:
    text: str
    line: Line
    facts: Facts


def letter_of(node: Node) -> Name | None:
    """The name, if the node is a name with no subscript."""
    if isinstance(node, Written):
        return None if node.pieces else node.name
    return node.name if isinstance(node, Symbol) and not node.indices else None


def label_of(pieces: Sequence[Node]) -> str:
    """One spelling for a subscript that is a label, so that `S_{x,y}` is `S_{xy}`."""
    texts = [_spelt(piece) for piece in pieces]
    return ("" if all(len(text) == 1 for text in texts) else ",").join(texts)


_COMBINING: Mapping[str, str] = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "star": "*"}
_JOINERS: Mapping[str, str] = {"Add": "+", "Mul": "", "Div": "/", "Pow": "^"}


def _spelt(node: Node) -> str:
    if isinstance(node, Written | Symbol):
        base, accents, label = node.name
        return base + "".join(_COMBINING.get(accent, accent) for accent in accents) + label
    if isinstance(node, Word):
        return node.text
    if not node.children:
        return str(getattr(node, "value", ""))
    kind = getattr(node, "function", type(node).__name__)
    inner = [
        f"({_spelt(child)})" if type(child).__name__ == "Add" else _spelt(child) for child in node.children
    ]
    if kind in _JOINERS:
        return _JOINERS[kind].join(inner).replace("+-", "-")
    return "-" + inner[0] if kind == "Neg" else f"{kind}({','.join(inner)})"
