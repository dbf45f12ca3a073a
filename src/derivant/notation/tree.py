"""Mathematics as it was written. Nothing here simplifies: `x/x` stays a quotient."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import attrgetter
from typing import Any, ClassVar, Final, Literal, NamedTuple

type Span = tuple[int, int]
type Comparison = Literal["=", "≠", "<", "≤", ">", "≥"]
# Named, since a dataclass evaluates its annotations, and only type checkers can subscript `attrgetter`.
type _Getter = attrgetter[tuple[Any, ...]]

key_of = attrgetter("key")


class Name(NamedTuple):
    """`β̂₁` is `Name("β", ("hat",), "1")` and `S_{xy}` is `Name("S", (), "xy")`."""

    base: str
    accents: tuple[str, ...] = ()  # innermost first
    label: str = ""

    def accented(self, *accents: str) -> Name:
        return Name(self.base, self.accents + accents, self.label)


class Family(NamedTuple):
    """`x`, the data `x_i` and the table `x_{ij}` are three families."""

    name: Name
    rank: int = 0


@dataclass(slots=True, init=False, repr=False, eq=False)
class Node:
    """Trees are equal when they say the same thing, wherever in the text they stand.

    `Final` keeps nodes from changing, since frozen dataclasses are several times slower to define and build.
    """

    span: Span | None = field(compare=False, kw_only=True)
    children: tuple[Node, ...] = field(compare=False, init=False)
    # All that it says, in plain tuples, which Python compares and hashes without a call to our code.
    key: object = field(init=False)
    _content: ClassVar[_Getter]

    def __init_subclass__(cls) -> None:
        cls._content = attrgetter("__class__", *cls.__match_args__)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._content(self)[1:]))})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Leaves out the key, which follows from the rest."""
        return type(self), (*self._content(self)[1:], self.span)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        """This node over other children, given in the order of `children`."""
        return self

    def placed(self, span: Span | None) -> Node:
        """This node at another place in the text."""
        kind, *fields = self._content(self)
        moved: Node = kind(*fields, span)
        return moved


@dataclass(slots=True, init=False, repr=False, eq=False)
class Number(Node):
    """Never negative: `-2` is a `Neg`."""

    value: Final[Fraction]
    whole: int | None = field(init=False)  # the value, if it is a whole number

    def __init__(self, value: Fraction, span: Span | None = None) -> None:
        self.value = value
        ratio = value.as_integer_ratio()
        self.whole = ratio[0] if ratio[1] == 1 else None
        self.children, self.span, self.key = (), span, ratio


@dataclass(slots=True, init=False, repr=False, eq=False)
class Constant(Node):
    name: Final[Literal["e", "π"]]

    def __init__(self, name: Literal["e", "π"], span: Span | None = None) -> None:
        self.name = name
        self.children, self.span, self.key = (), span, name


@dataclass(slots=True, init=False, repr=False, eq=False)
class Symbol(Node):
    """A number, an index, a declared matrix or, with indices, one entry of some data."""

    name: Final[Name]
    indices: Final[tuple[Node, ...]]
    family: Family = field(init=False)

    def __init__(self, name: Name, indices: tuple[Node, ...] = (), span: Span | None = None) -> None:
        self.name = name
        self.indices = indices
        self.family = tuple.__new__(Family, (name, len(indices)))
        self.children, self.span, self.key = indices, span, (name, *map(key_of, indices)) if indices else name

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Symbol(self.name, tuple(children), self.span)

    def placed(self, span: Span | None) -> Symbol:
        """Most symbols are made this way, which keeps what has been worked out."""
        moved: Any = object.__new__(Symbol)
        moved.name, moved.key, moved.family = self.name, self.key, self.family
        moved.indices = moved.children = self.indices
        moved.span = span
        return moved  # type: ignore[no-any-return]


@dataclass(slots=True, init=False, repr=False, eq=False)
class _Many(Node):
    args: Final[tuple[Node, ...]]

    def __init__(self, args: tuple[Node, ...], span: Span | None = None) -> None:
        self.args = args
        self.children, self.span, self.key = args, span, (type(self), *[arg.key for arg in args])

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return type(self)(tuple(children), self.span)


@dataclass(slots=True, init=False, repr=False, eq=False)
class _One(Node):
    arg: Final[Node]

    def __init__(self, arg: Node, span: Span | None = None) -> None:
        self.arg = arg
        self.children, self.span, self.key = (arg,), span, (type(self), arg.key)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return type(self)(children[0], self.span)


class Add(_Many):
    """`a - b` is `Add((a, Neg(b)))`. A bracketed sum among the terms stays one term."""

    __slots__ = ()


class Mul(_Many):
    """Factors in their written order, since matrices do not commute."""

    __slots__ = ()


class Neg(_One):
    """A leading minus covers the whole product: `-2x` is `Neg(Mul((2, x)))`."""

    __slots__ = ()


class PlusMinus(_One):
    """`±arg`; `∓x` is `PlusMinus(Neg(x))`. All of those in one line take the same sign."""

    __slots__ = ()


@dataclass(slots=True, init=False, repr=False, eq=False)
class Div(Node):
    numerator: Final[Node]
    denominator: Final[Node]

    def __init__(self, numerator: Node, denominator: Node, span: Span | None = None) -> None:
        self.numerator = numerator
        self.denominator = denominator
        self.children, self.span, self.key = (
            (numerator, denominator),
            span,
            (Div, numerator.key, denominator.key),
        )

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Div(children[0], children[1], self.span)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Pow(Node):
    """Also the inverse of a matrix, with exponent `Neg(1)`."""

    base: Final[Node]
    exponent: Final[Node]

    def __init__(self, base: Node, exponent: Node, span: Span | None = None) -> None:
        self.base = base
        self.exponent = exponent
        self.children, self.span, self.key = (base, exponent), span, (Pow, base.key, exponent.key)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Pow(children[0], children[1], self.span)


type Function = Literal[
    "exp", "log", "sqrt", "root", "abs", "sign", "equal", "factorial", "binom", "gamma",
    "sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan",
    "sinh", "cosh", "tanh", "coth", "arsinh", "arcosh", "artanh",
    "E", "Var", "Cov", "transpose", "tr", "det", "norm",
]  # fmt: skip


@dataclass(slots=True, init=False, repr=False, eq=False)
class Call(Node):
    """A known function. `log` may take a base and `root` takes a degree, as second argument.

    `equal` is 1 where its two arguments are equal, and otherwise 0.
    """

    function: Final[Function]
    args: Final[tuple[Node, ...]]

    def __init__(self, function: Function, args: tuple[Node, ...], span: Span | None = None) -> None:
        self.function = function
        self.args = args
        self.children, self.span, self.key = args, span, (Call, function, *map(key_of, args))

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Call(self.function, tuple(children), self.span)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Apply(Node):
    """A function that the file defines, or an unknown smooth one; `primes` counts derivatives."""

    name: Final[Name]
    args: Final[tuple[Node, ...]]
    primes: Final[int]

    def __init__(self, name: Name, args: tuple[Node, ...], primes: int = 0, span: Span | None = None) -> None:
        self.name = name
        self.args = args
        self.primes = primes
        self.children, self.span, self.key = args, span, (type(self), name, primes, *map(key_of, args))

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return type(self)(self.name, tuple(children), self.primes, self.span)


class Shorthand(Apply):
    """A function of `shorthands.py`, whatever else the file may call by its name."""

    __slots__ = ()


@dataclass(slots=True, init=False, repr=False, eq=False)
class Series(Node):
    """`index` runs from `lower` to `upper` and skips `excluded`. It is bound in `body` alone."""

    index: Final[Symbol]
    lower: Final[Node]
    upper: Final[Node]
    body: Final[Node]
    excluded: Final[tuple[Node, ...]]

    def __init__(
        self,
        index: Symbol,
        lower: Node,
        upper: Node,
        body: Node,
        excluded: tuple[Node, ...] = (),
        span: Span | None = None,
    ) -> None:
        self.index = index
        self.lower = lower
        self.upper = upper
        self.body = body
        self.excluded = excluded
        self.children, self.span = (body, lower, upper, *excluded), span
        self.key = type(self), index.key, *map(key_of, self.children)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        body, lower, upper, *excluded = children
        return type(self)(self.index, lower, upper, body, tuple(excluded), self.span)


class Sum(Series):
    """Σ"""

    __slots__ = ()


class Product(Series):
    """Π"""

    __slots__ = ()


@dataclass(slots=True, init=False, repr=False, eq=False)
class Derivative(Node):
    """By a symbol, one entry of data, a vector, a matrix or a squared symbol. Higher ones nest."""

    body: Final[Node]
    variable: Final[Node]

    def __init__(self, body: Node, variable: Node, span: Span | None = None) -> None:
        self.body = body
        self.variable = variable
        self.children, self.span, self.key = (body, variable), span, (Derivative, body.key, variable.key)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Derivative(children[0], children[1], self.span)


@dataclass(slots=True, init=False, repr=False, eq=False)
class At(Node):
    """`body`, its derivatives taken, with `values` put for `variables` all at once.

    A variable whose indices are plain index letters stands for every entry of that data.
    """

    body: Final[Node]
    variables: Final[tuple[Symbol, ...]]
    values: Final[tuple[Node, ...]]

    def __init__(
        self, body: Node, variables: tuple[Symbol, ...], values: tuple[Node, ...], span: Span | None = None
    ) -> None:
        self.body = body
        self.variables = variables
        self.values = values
        self.children, self.span, self.key = (
            (body, *values),
            span,
            (At, *map(key_of, (body, *variables, *values))),
        )

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return At(children[0], self.variables, tuple(children[1:]), self.span)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Named(Node):
    """An unfolded definition: it is printed as `use` and means `body`."""

    use: Final[Symbol | Apply | Pow]
    body: Final[Node]

    def __init__(self, use: Symbol | Apply | Pow, body: Node, span: Span | None = None) -> None:
        self.use = use
        self.body = body
        self.children, self.span, self.key = (body,), span, (Named, use.key, body.key)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Named(self.use, children[0], self.span)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Matrix(_Many):
    """A matrix written out, row after row."""

    columns: Final[int]

    def __init__(self, args: tuple[Node, ...], columns: int, span: Span | None = None) -> None:
        _Many.__init__(self, args, span)
        self.columns, self.key = columns, (self.key, columns)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Matrix(tuple(children), self.columns, self.span)


class Element(_Many):
    """A vector or matrix, and then the one or two indices of an entry, as in `(AB)_{ij}`."""

    __slots__ = ()


@dataclass(slots=True, init=False, repr=False, eq=False)
class Identity(Node):
    """`I` among matrices. Its size is None until shapes have been fitted."""

    size: Final[Node | None]

    def __init__(self, size: Node | None = None, span: Span | None = None) -> None:
        self.size = size
        self.children, self.span, self.key = (), span, (Identity, size and size.key)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Unsupported(Node):
    """Notation that is recognised but not checked, such as an integral."""

    text: Final[str]
    reason: Final[str]

    def __init__(self, text: str, reason: str, span: Span | None = None) -> None:
        self.text = text
        self.reason = reason
        self.children, self.span, self.key = (), span, (Unsupported, text, reason)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Relation(_Many):
    """`a = b ≤ c` has three sides in `args` and two `operators`, and means both links."""

    operators: Final[tuple[Comparison, ...]]

    def __init__(
        self, args: tuple[Node, ...], operators: tuple[Comparison, ...], span: Span | None = None
    ) -> None:
        _Many.__init__(self, args, span)
        self.operators, self.key = operators, (self.key, operators)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Relation(tuple(children), self.operators, self.span)


class And(_Many):
    """Also a system of equations."""

    __slots__ = ()


class Or(_Many):
    """At least one of the statements holds."""

    __slots__ = ()


@dataclass(slots=True, init=False, repr=False, eq=False)
class ForAll(Node):
    """`statement for guard`: it holds for the free indices that meet the guard."""

    statement: Final[Node]
    guard: Final[Node]

    def __init__(self, statement: Node, guard: Node, span: Span | None = None) -> None:
        self.statement = statement
        self.guard = guard
        self.children, self.span, self.key = (statement, guard), span, (ForAll, statement.key, guard.key)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return ForAll(children[0], children[1], self.span)


STATEMENTS = (Relation, And, Or, ForAll)


class Line(NamedTuple):
    """An expression or statement, and the sign that opens the line, if one does."""

    body: Node
    opener: Comparison | Literal["⇒", "⇔"] | None = None
    # What may change its meaning and was passed over or taken as it stands: “if n is even”, “+ const”.
    proviso: str = ""
    # The symbols after its `for all`, other than indices.
    general: tuple[Node, ...] = ()


def number(value: int | Fraction) -> Node:
    return Number(Fraction(value)) if value >= 0 else Neg(Number(Fraction(-value)))


def relation(left: Node, operator: Comparison, right: Node) -> Relation:
    return Relation((left, right), (operator,))


ZERO, ONE, TWO = number(0), number(1), number(2)
