"""A line as parsed, while the rest of the file may still change what parts of it mean.

A draft is an ordinary tree with some of these nodes in it. `resolve` replaces them all.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple

from derivant.notation.tree import (
    ONE,
    TWO,
    Line,
    Name,
    Node,
    Number,
    Pow,
    Relation,
    Series,
    Span,
    Symbol,
    _Many,
    number,
)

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


@dataclass(slots=True, init=False, repr=False, eq=False)
class Written(Node):
    """A name whose subscript may be indices, a label or both. `name` takes it all for a label.

    The style `run` is `x_{ij}`, `list` is `x_{i,j}` and `square` is `x[i]`.
    Names with the same `lexeme` differ only in their place; it is empty for all but the usual forms.
    """

    name: Final[Name]
    pieces: Final[tuple[Node, ...]]
    style: Final[Literal["run", "list", "square"]]
    lexeme: str = field(compare=False, kw_only=True)

    def __init__(
        self,
        name: Name,
        pieces: tuple[Node, ...] = (),
        style: Literal["run", "list", "square"] = "run",
        span: Span | None = None,
        lexeme: str = "",
    ) -> None:
        self.name = name
        self.pieces = pieces
        self.style = style
        self.lexeme = lexeme
        self.children, self.span, self.key = pieces, span, (Written, name, pieces, style)

    @property
    def stem(self) -> Name:
        name = self.name
        return Name(name.base, name.accents) if name.label else name

    def rebuilt(self, children: Sequence[Node]) -> Node:
        label = label_of(children)
        return Written(self.name._replace(label=label), tuple(children), self.style, self.span)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Word(Node):
    """A piece of a subscript that can only be a label."""

    text: Final[str]

    def __init__(self, text: str, span: Span | None = None) -> None:
        self.text = text
        self.children, self.span, self.key = (), span, (Word, text)


DOT = Word("·")


@dataclass(slots=True, init=False, repr=False, eq=False)
class Applied(_Many):
    """A function, then its arguments."""

    primes: Final[int]

    def __init__(self, args: tuple[Node, ...], primes: int = 0, span: Span | None = None) -> None:
        _Many.__init__(self, args, span)
        self.primes, self.key = primes, (self.key, primes)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Applied(tuple(children), self.primes, self.span)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Marked(_Many):
    """`^T` may be a power, `'` part of a name, and `^⊤` needs a matrix."""

    mark: Final[str]

    def __init__(self, args: tuple[Node, ...], mark: str, span: Span | None = None) -> None:
        _Many.__init__(self, args, span)
        self.mark, self.key = mark, (self.key, mark)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Marked(tuple(children), self.mark, self.span)


class Numbered(_Many):
    """A name and what stands in `^{(..)}`: an index, a label or a power."""

    __slots__ = ()


class Mean(_Many):
    """A bar over more than a name."""

    __slots__ = ()


class Evaluated(_Many):
    """A body, then what stands under its bar: equations, or one value."""

    __slots__ = ()


@dataclass(slots=True, init=False, repr=False, eq=False)
class Limit(Node):
    """A limit that was left out. It is filled in once all the file's sums are known."""

    letter: Final[Name]
    is_upper: Final[bool]

    def __init__(self, letter: Name, is_upper: bool, span: Span | None = None) -> None:
        self.letter = letter
        self.is_upper = is_upper
        self.children, self.span, self.key = (), span, (Limit, letter, is_upper)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Ranged(Node):
    """A sum or product with what stands below and above its sign.

    It is open if a + or − follows with no bracket in between, so that later terms may belong to it.
    It is bare if its body is a product or quotient with no bracket around it and no fraction bar.
    """

    kind: Final[type[Series]]
    body: Final[Node]
    below: Final[tuple[Node, ...]]
    above: Final[Node | None]
    is_open: Final[bool]
    is_bare: Final[bool]

    def __init__(
        self,
        kind: type[Series],
        body: Node,
        below: tuple[Node, ...] = (),
        above: Node | None = None,
        is_open: bool = False,
        is_bare: bool = False,
        span: Span | None = None,
    ) -> None:
        self.kind = kind
        self.body = body
        self.below = below
        self.above = above
        self.is_open = is_open
        self.is_bare = is_bare
        self.children, self.span = (body, *below, above) if above else (body, *below), span
        self.key = kind, body, below, above, is_open, is_bare

    def rebuilt(self, children: Sequence[Node]) -> Node:
        below, above = tuple(children[1 : 1 + len(self.below)]), self.above and children[-1]
        return Ranged(self.kind, children[0], below, above, self.is_open, self.is_bare, self.span)


class Facts:
    """What a line, or several, tell about the names of their file."""

    def __init__(self) -> None:
        self.values: set[Name] = set()
        # Names taken for functions, and letters of capitals taken for a word, for want of being seen alone.
        self.guesses: set[Name] = set()
        # Runs of letters read as products, which may spell a labelled name of another line.
        self.runs: set[str] = set()
        # Names in upright type, which are one name in italics too.
        self.words: set[str] = set()
        self.subscripted: list[Written] = []
        self.numbered: list[Numbered] = []
        self.layered: set[Name] = set()  # with `^{[..]}`, which is never a power
        self.means: list[Node] = []
        self.applied: list[Applied] = []
        self.bound: set[Name] = set()
        self.general: set[Name] = set()  # the t of `for all t`
        self.limits: list[Node] = []
        # Each derivative's body and variable.
        self.derivatives: list[tuple[Node, Node]] = []
        # The subscript of each E, Var and Cov, as in `E_θ`, by its tokens.
        self.laws: set[tuple[str, ...]] = set()
        self.has_matrix = False
        # Some sum may not run from 1 to n, or some subscript may reach past that, as i + 1 does.
        self.has_other_range = False

    @property
    def barred(self) -> set[Name]:
        return {Name(base, accents[:-1]) for base, accents, _ in self.values if accents[-1:] == ("bar",)}


def pooled(lines: Iterable[Facts]) -> Facts:
    """The facts of a file, with one of each subscripted name. Guesses and runs stay with their line."""
    whole = Facts()
    for line in lines:
        whole.values |= line.values
        whole.words |= line.words
        whole.subscripted += line.subscripted
        whole.numbered += line.numbered
        whole.layered |= line.layered
        whole.means += line.means
        whole.applied += line.applied
        whole.bound |= line.bound
        whole.general |= line.general
        whole.limits += line.limits
        whole.derivatives += line.derivatives
        whole.laws |= line.laws
        whole.has_matrix |= line.has_matrix
        whole.has_other_range |= line.has_other_range
    whole.subscripted = list({(name.name, name.style): name for name in whole.subscripted}.values())
    return whole


class Draft(NamedTuple):
    text: str
    line: Line
    facts: Facts


def letter_of(node: Node) -> Name | None:
    """The name, if the node is a name with no subscript."""
    return node.name if not node.children and isinstance(node, (Written, Symbol)) else None


def is_usual_range(guard: Node) -> bool:
    """Whether it is 1 ≤ i ≤ n."""
    if not (isinstance(guard, Relation) and guard.operators == ("≤", "≤")):
        return False
    return guard.args[0] == ONE and letter_of(guard.args[2]) == N.name


def places(pieces: tuple[Node, ...]) -> tuple[Node, ...]:
    """On a matrix, the subscript 12 is a row and a column."""
    first = pieces[0]
    is_pair = isinstance(first, Number) and not pieces[1:] and 10 < first.value < 100
    return tuple(number(int(digit)) for digit in _spelt(first)) if is_pair else pieces


def unsquared(node: Node) -> Node:
    return node.base if isinstance(node, Pow) and node.exponent == TWO else node


def label_of(pieces: Sequence[Node]) -> str:
    """One spelling for a subscript that is a label, so that `S_{x,y}` is `S_{xy}`."""
    if len(pieces) == 1:
        return _spelt(pieces[0])
    texts = [_spelt(piece) for piece in pieces]
    return ("" if all(len(text) == 1 for text in texts) else ",").join(texts)


_COMBINING: Mapping[str, str] = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "star": "*"}
_JOINERS: Mapping[str, str] = {"Add": "+", "Mul": "", "Div": "/", "Pow": "^"}


def _spelt(node: Node) -> str:
    if isinstance(node, (Written, Symbol)):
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
