"""Concrete matrices. One with a single entry is always that scalar instead."""

from collections.abc import Callable, Iterable, Sequence
from operator import add, mul

from derivant.evaluate.functions import divide, reciprocal
from derivant.evaluate.limits import Budget, Unknown, Value
from derivant.evaluate.scalars import pointwise

type Rows = Sequence[Sequence[Value]]


class Grid:
    __slots__ = ("rows",)

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def __add__(self, other: Value) -> Value:
        if type(other) is int and other == 0:
            return self
        if size(other) != size(self):
            raise Unknown
        return Grid([list(map(add, a, b, strict=True)) for a, b in zip(self.rows, other.rows, strict=True)])

    __radd__ = __add__

    def __neg__(self) -> Value:
        return each(lambda entry: -entry, self)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __mul__(self, other: Value) -> Value:
        if type(other) is not Grid:
            return each(lambda entry: entry * other, self)
        if len(self.rows[0]) != len(other.rows):
            raise Unknown
        columns = list(zip(*other.rows, strict=True))
        return grid([[sum(map(mul, row, column, strict=True)) for column in columns] for row in self.rows])

    __rmul__ = __mul__


def grid(rows: Rows) -> Value:
    return rows[0][0] if len(rows) == 1 == len(rows[0]) else Grid(rows)


def rows_of(value: Value) -> Rows:
    return value.rows if type(value) is Grid else [[value]]


def size(value: Value) -> tuple[int, int]:
    return (len(value.rows), len(value.rows[0])) if type(value) is Grid else (1, 1)


def entries(value: Value) -> list[Value]:
    return [*row for row in rows_of(value)]


def each(function: Callable[[Value], Value], value: Value) -> Value:
    return Grid([list(map(function, row)) for row in value.rows]) if type(value) is Grid else function(value)


def identity(order: int) -> Value:
    return grid([[int(i == j) for j in range(order)] for i in range(order)])


def transpose(value: Value) -> Value:
    return grid(list(zip(*rows_of(value), strict=True)))


def trace(value: Value) -> Value:
    return sum(rows_of(value)[k][k] for k in range(_order(value)))


def _order(value: Value) -> int:
    rows, columns = size(value)
    if rows != columns:
        raise Unknown
    return rows


def product(factors: Iterable[Value], budget: Budget) -> Value:
    """A row that does not fit what is before it opens a product of its own, as in A xᵀy."""
    scale: Value = 1
    runs: list[Grid] = []
    for factor in factors:
        if type(factor) is Grid and runs and size(runs[-1])[1] == len(factor.rows):
            budget.spend(len(runs[-1].rows) * len(entries(factor)) // 2)
            factor = runs.pop() * factor
        if type(factor) is Grid:
            runs.append(factor)
        else:
            scale = scale * factor
    if len(runs) > 1:
        raise Unknown
    return scale if not runs else runs[0] if scale == 1 else runs[0] * scale


def determinant_and_adjugate(matrix: Value, budget: Budget) -> tuple[Value, Value]:
    """By Faddeev and LeVerrier's recurrence, which needs no pivot and so suits every kind of scalar."""
    order = _order(matrix)
    budget.spend(order**4)
    unit = adjugate = identity(order)
    for k in range(1, order + 1):
        step = matrix * adjugate if k > 1 else matrix
        determinant = pointwise(divide, trace(step), k)
        if k < order:
            adjugate = unit * determinant - step
    return determinant, adjugate


def inverse(matrix: Value, budget: Budget) -> Value:
    determinant, adjugate = determinant_and_adjugate(matrix, budget)
    return adjugate * pointwise(reciprocal, determinant)
