"""Mathematics as it was written. Nothing here simplifies: `x/x` stays a quotient."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple

Span = tuple[int, int]
Comparison = Literal["=", "≠", "<", "≤", ">", "≥"]


class Name(NamedTuple):
    """`β̂₁` is `Name("β", ("hat",), "1")` and `S_{xy}` is `Name("S", (), "xy")`."""

    base: str
    accents: tuple[str, ...] = ()  # innermost first
    label: str = ""


@dataclass(frozen=True, slots=True)
class Node:
    """Trees are equal when they say the same thing, wherever in the text they stand."""

    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)

    @property
    def children(self) -> tuple[Node, ...]:
        return ()

    def rebuilt(self, children: Sequence[Node]) -> Node:
        """This node over other children, given in the order of `children`."""
        return self


@dataclass(frozen=True, slots=True)
class Number(Node):
    """Never negative: `-2` is a `Neg`."""

    value: Fraction


@dataclass(frozen=True, slots=True)
class Constant(Node):
    name: Literal["e", "π"]


@dataclass(frozen=True, slots=True)
class Symbol(Node):
    """A number, an index, a declared matrix or, with indices, one entry of some data."""

    name: Name
    indices: tuple[Node, ...] = ()

    @property
    def children(self) -> tuple[Node, ...]:
        return self.indices

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Symbol(self.name, tuple(children), span=self.span)


@dataclass(frozen=True, slots=True)
class _Many(Node):
    args: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.args

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return replace(self, args=tuple(children))


@dataclass(frozen=True, slots=True)
class _One(Node):
    arg: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.arg,)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return replace(self, arg=children[0])


@dataclass(frozen=True, slots=True)
class Add(_Many):
    """`a - b` is `Add((a, Neg(b)))`. A bracketed sum among the terms stays one term."""


@dataclass(frozen=True, slots=True)
class Mul(_Many):
    """Factors in their written order, since matrices do not commute."""


@dataclass(frozen=True, slots=True)
class Neg(_One):
    """A leading minus covers the whole product: `-2x` is `Neg(Mul((2, x)))`."""


@dataclass(frozen=True, slots=True)
class PlusMinus(_One):
    """`±arg`; `∓x` is `PlusMinus(Neg(x))`. All of those in one line take the same sign."""


@dataclass(frozen=True, slots=True)
class Div(Node):
    numerator: Node
    denominator: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.numerator, self.denominator)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Div(children[0], children[1], span=self.span)


@dataclass(frozen=True, slots=True)
class Pow(Node):
    """Also the inverse of a matrix, with exponent `Neg(1)`."""

    base: Node
    exponent: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.base, self.exponent)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Pow(children[0], children[1], span=self.span)


Function = Literal[
    "exp", "log", "sqrt", "root", "abs", "factorial", "binom", "gamma",
    "sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan",
    "sinh", "cosh", "tanh", "coth", "arsinh", "arcosh", "artanh",
    "E", "Var", "Cov", "transpose", "tr", "det", "norm",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Call(Node):
    """A known function. `log` may take a base and `root` takes a degree, as second argument."""

    function: Function
    args: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.args

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Call(self.function, tuple(children), span=self.span)


@dataclass(frozen=True, slots=True)
class Apply(Node):
    """A function that the file defines, or an unknown smooth one; `primes` counts derivatives."""

    name: Name
    args: tuple[Node, ...]
    primes: int = 0

    @property
    def children(self) -> tuple[Node, ...]:
        return self.args

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Apply(self.name, tuple(children), self.primes, span=self.span)


@dataclass(frozen=True, slots=True)
class Series(Node):
    """`index` runs from `lower` to `upper` and skips `excluded`. It is bound in `body` alone."""

    index: Symbol
    lower: Node
    upper: Node
    body: Node
    excluded: tuple[Node, ...] = ()

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body, self.lower, self.upper, *self.excluded)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        body, lower, upper, *excluded = children
        return type(self)(self.index, lower, upper, body, tuple(excluded), span=self.span)


@dataclass(frozen=True, slots=True)
class Sum(Series):
    """Σ"""


@dataclass(frozen=True, slots=True)
class Product(Series):
    """Π"""


@dataclass(frozen=True, slots=True)
class Derivative(Node):
    """By a symbol, one entry of data, a vector, a matrix or a squared symbol. Higher ones nest."""

    body: Node
    variable: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body, self.variable)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Derivative(children[0], children[1], span=self.span)


@dataclass(frozen=True, slots=True)
class At(Node):
    """`body`, its derivatives taken, with `values` put for `variables` all at once.

    A variable whose indices are plain index letters stands for every entry of that data.
    """

    body: Node
    variables: tuple[Symbol, ...]
    values: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body, *self.values)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return At(children[0], self.variables, tuple(children[1:]), span=self.span)


@dataclass(frozen=True, slots=True)
class Named(Node):
    """An unfolded definition: it is printed as `use` and means `body`."""

    use: Symbol | Apply | Pow
    body: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body,)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return Named(self.use, children[0], span=self.span)


@dataclass(frozen=True, slots=True)
class Matrix(_Many):
    """A matrix written out, row after row."""

    columns: int


@dataclass(frozen=True, slots=True)
class Identity(Node):
    """`I` among matrices. Its size is None until shapes have been fitted."""

    size: Node | None = None


@dataclass(frozen=True, slots=True)
class Unsupported(Node):
    """Notation that is recognised but not checked, such as an integral."""

    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class Relation(_Many):
    """`a = b ≤ c` has three sides in `args` and two `operators`, and means both links."""

    operators: tuple[Comparison, ...]


@dataclass(frozen=True, slots=True)
class And(_Many):
    """Also a system of equations."""


@dataclass(frozen=True, slots=True)
class Or(_Many):
    """At least one of the statements holds."""


@dataclass(frozen=True, slots=True)
class ForAll(Node):
    """`statement for guard`: it holds for the free indices that meet the guard."""

    statement: Node
    guard: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.statement, self.guard)

    def rebuilt(self, children: Sequence[Node]) -> Node:
        return ForAll(children[0], children[1], span=self.span)


STATEMENTS = (Relation, And, Or, ForAll)


@dataclass(frozen=True, slots=True)
class Line:
    """An expression or statement, and the sign that opens the line, if one does."""

    body: Node
    opener: Comparison | Literal["⇒", "⇔"] | None = None


def number(value: int | Fraction) -> Node:
    return Number(Fraction(value)) if value >= 0 else Neg(Number(Fraction(-value)))


def relation(left: Node, operator: Comparison, right: Node) -> Relation:
    return Relation((left, right), (operator,))


ZERO, ONE, TWO = number(0), number(1), number(2)
