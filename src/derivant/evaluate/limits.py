"""The ways in which a computation ends without a value."""

from collections.abc import Mapping
from typing import Any

from derivant.notation.tree import Family, Node

# An int, Fraction, Real, Dual, Random or Grid. They mix through Python's operators.
type Value = Any
# What sums, derivatives and substitutions have bound: a value, or for data a function of the indices.
type Bound = Mapping[Family, Value]

MAX_BITS = 40_000


class NoValue(Exception):
    pass


class Unknown(NoValue):
    """The value may exist, but cannot be computed here."""


class Undefined(NoValue):
    """Unless `certain`, the point is merely one to stay away from."""

    def __init__(self, certain: bool = True) -> None:
        self.certain = certain
        # The innermost node that has no value.
        self.place: tuple[Node, Bound] | None = None


class Exhausted(Exception):
    """The budget is spent."""


class Budget:
    """Work, in units of roughly one operation on small integers."""

    __slots__ = ("limit", "spent")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0

    @property
    def left(self) -> int:
        return self.limit - self.spent

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise Exhausted
