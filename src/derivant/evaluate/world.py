"""Concrete values for a file's symbols, made up as they are read from a set of plain numbers."""

from collections.abc import Callable, Collection, Hashable, Mapping
from itertools import combinations, product
from operator import mul
from typing import Literal, NamedTuple

from derivant.evaluate import four_moments
from derivant.evaluate.functions import divide, sqrt
from derivant.evaluate.limits import Unknown, Value
from derivant.evaluate.reals import RATIONALS, sign, simplest
from derivant.evaluate.scalars import Random, Source, covariance, expectation
from derivant.notation.symbols import Independence, Symbols
from derivant.notation.tree import ONE, Family, Name

type Indices = tuple[int, ...]
type Entry = tuple[Name, Indices]
type Role = Literal[
    "value", "outcome", "loading", "variance", "covariance", "shape", "factor", "coefficient", "centre"
]


class Cell(NamedTuple):
    """One number that the search is free to choose."""

    name: Name
    indices: Indices = ()
    role: Role = "value"
    face: int = 0


type Values = Mapping[Cell, Value]


class Law(NamedTuple):
    """How random variables are built. Whatever is declared independent is so under every law."""

    weights: tuple[int, ...] = (1, 1)
    # The others have a source each, share one source, or have one each and a common term or scale.
    # Or they are built to have a mean, a variance and covariances, which can so be set one by one.
    # Or they are independent, and built likewise to have their first four moments.
    linkage: Literal["apart", "joint", "common", "scaled", "moments", "four moments"] = "apart"
    # Whether all entries of some data take the same values.
    alike: bool = True
    # The values to start from, where not any will do.
    faces: tuple[int, ...] = ()
    # Data that lies in pairs about a centre, so that its sums, squares and products can be set one by one.
    centred: tuple[Name, ...] = ()


_MOST_BEFORE = 6  # entries of the same data that one is regressed on
# Its square has mean 1, so it ties variables together and leaves their covariances as they were.
_SCALE = Random({(Source("scale", (3, 1)),): (0, 2)})


def owner(name: Name, indices: Indices, symbols: Symbols) -> Family:
    """The family that a number belongs to. Entry j of the vector xᵢ is kept as xᵢⱼ."""
    for whole, shape in symbols.shapes.items():
        if whole.name == name and whole.rank == len(indices) - (1 if ONE in shape else 2):
            return whole
    return Family(name, len(indices))


def as_written(entry: Entry, symbols: Symbols) -> Entry:
    """Without its place in the vector xᵢ, if it has one."""
    name, indices = entry
    return name, indices[: owner(name, indices, symbols).rank or None]


def _is_among(families: Collection[Family], name: Name, indices: Indices, symbols: Symbols) -> bool:
    if symbols.shapes:
        return owner(name, indices, symbols) in map(symbols.whole, families)
    return (name, len(indices)) in families


def is_count(cell: Cell, symbols: Symbols) -> bool:
    return (cell.name, len(cell.indices)) in symbols.counts and cell.role == "value"


def is_whole(cell: Cell, symbols: Symbols) -> bool:
    name, indices = cell[:2]
    return (name, len(indices)) in symbols.counts or _is_among(symbols.integers, name, indices, symbols)


def admits(cell: Cell, value: Value, symbols: Symbols) -> bool:
    if not is_whole(cell, symbols):
        return True
    return type(value) is int and (value > 0 or (cell.name, len(cell.indices)) not in symbols.counts)


class World:
    """Takes each cell from `values`, or else from `draw`, and notes what was read."""

    def __init__(self, symbols: Symbols, law: Law, values: Values, draw: Callable[[Cell], Value]) -> None:
        self.symbols = symbols
        self.law = law
        self._values = values
        self._draw = draw
        self.cells: dict[Cell, Value] = {}
        self.entries: dict[Entry, Value] = {}
        self._residuals: dict[Entry, Value] = {}
        self._rows: dict[Name, list[Value]] = {}

    def cell(self, cell: Cell) -> Value:
        value = self._values.get(cell)
        self.cells[cell] = value = self._draw(cell) if value is None else value
        return value

    def entry(self, name: Name, indices: Indices) -> Value:
        value = self.entries.get((name, indices))
        if value is None:
            value = self.entries[name, indices] = self.new_entry(name, indices)
        return value

    def polynomial(self, name: Name, arity: int) -> list[tuple[Indices, Value]]:
        """An unknown function, as the exponents and coefficient of each term."""
        if arity > 5:
            raise Unknown
        degree = 3 if arity < 3 else 2
        terms = [
            exponents for exponents in product(range(degree + 1), repeat=arity) if sum(exponents) <= degree
        ]
        return [(exponents, self.cell(Cell(name, exponents, "coefficient"))) for exponents in terms]

    def new_entry(self, name: Name, indices: Indices) -> Value:
        symbols = self.symbols
        is_random = bool(symbols.random) and _is_among(symbols.random, name, indices, symbols)
        if symbols.symmetric and (whole := owner(name, indices, symbols)) in symbols.symmetric:
            member, place = indices[: whole.rank], indices[whole.rank :]
            if whole in symbols.positive_definite:
                if is_random:
                    raise Unknown
                return self._positive_definite(name, member, *(*place, 1, 1)[:2])  # 1×1 has one index
            indices = (*member, *sorted(place))
        if is_random:
            return self._random(name, indices)
        if name in self.law.centred and len(indices) == 1:
            pair, side = divmod(indices[0] - 1, 2)
            deviations = self._deviations(name)
            deviation = deviations[pair] if 0 <= pair < len(deviations) else 0
            return self.cell(Cell(name, (1,), "centre")) + (deviation if side else -deviation)
        return self.cell(Cell(name, indices))

    def _deviations(self, name: Name) -> list[Value]:
        """One for each pair: a row of the Cholesky factor of the data's squares and products."""
        if name not in self._rows:
            row: list[Value] = []
            for k, other in enumerate(self.law.centred[: self.law.centred.index(name)]):
                *shared, own = self._deviations(other)
                wanted = self.cell(Cell(name, (1,), "covariance", k))
                lacking = simplest(wanted - sum(map(mul, row, shared, strict=True)))
                row.append(lacking and simplest(divide(lacking, own)))
            left = simplest(self.cell(Cell(name, (1,), "variance")) - sum(x * x for x in row))
            if sign(left) < 0:
                raise Unknown
            self._rows[name] = [*row, sqrt(left)]
        return self._rows[name]

    def _positive_definite(self, name: Name, member: Indices, i: int, j: int) -> Value:
        """An entry of LLᵀ, with L triangular and invertible."""

        def factor(row: int, column: int) -> Value:
            return self.cell(Cell(name, (*member, row, column), "factor"))

        if min(i, j) < 1 or not sign(factor(i, i)):
            raise Unknown
        return sum(factor(i, k) * factor(j, k) for k in range(1, min(i, j) + 1))

    def _random(self, name: Name, indices: Indices) -> Value:
        law = self.law
        if (name, len(indices)) in self.symbols.counts:
            raise Unknown
        if law.linkage == "moments" and not is_whole(Cell(name, indices), self.symbols):
            return self._with_moments(name, indices)
        own, common = self._sources(name, indices)
        rank = len(as_written((name, indices), self.symbols)[1])
        shared = (1,) * rank + indices[rank:] if law.alike else indices
        if law.linkage == "four moments" and not is_whole(Cell(name, indices), self.symbols):
            mean, variance = (self.cell(Cell(name, shared, role)) for role in ("outcome", "variance"))
            lean, tails = (self.cell(Cell(name, shared, "shape", face)) for face in (0, 1))
            return four_moments.centred(own, variance, lean, tails) + mean
        table = [self.cell(Cell(name, shared, "outcome", face)) for face in range(len(law.weights))]
        if law.linkage == "common":  # A centre and a spread, so that a mean and a variance are set apart.
            table = [table[0] - table[1], table[0] + table[1]]
        value = Random({(Source(own, law.weights),): table}) if len(table) > 1 else table[0]
        lists = (d for d in self.symbols.independence if not d.only_uncorrelated)
        is_free = not any(self._unit(d, name, indices) for d in lists)
        if law.linkage == "scaled" and is_free and not is_whole(Cell(name, indices), self.symbols):
            return (value - expectation(value)) * _SCALE + expectation(value)
        if common is None:
            return value
        return value + Random({(Source(common, (1, 1)),): (-1, 1)}) * self.cell(Cell(name, shared, "loading"))

    def _units(self, name: Name, indices: Indices) -> list[tuple[Family, ...] | None]:
        return [self._unit(declared, name, indices) for declared in self.symbols.independence]

    def _with_moments(self, name: Name, indices: Indices) -> Value:
        """A regression on the variables before it, and a residual: −1 or v, with mean 0 and so variance v."""
        variance, fitted = self.cell(Cell(name, indices, "variance")), 0
        for k, other in enumerate(self._before(name, indices)):
            wanted = self.cell(Cell(name, indices, "covariance", k))
            if (wanted or fitted) and (lacking := wanted - covariance(fitted, self.entry(*other))):
                residual = self._residuals[other]
                fitted += residual * divide(lacking, covariance(residual, residual))
        variance -= covariance(fitted, fitted)
        if type(variance := simplest(variance)) not in RATIONALS or variance <= 0:
            raise Unknown
        own = Source((name, indices), variance.as_integer_ratio())
        self._residuals[name, indices] = residual = Random({(own,): (-1, variance)})
        return fitted + residual + self.cell(Cell(name, indices, "outcome"))

    def _before(self, name: Name, indices: Indices) -> list[Entry]:
        """Those that it may depend on. Of one that is listed as independent, those are in its own unit."""
        symbols, units = self.symbols, self._units(name, indices)
        numbers = [m for m in sorted(symbols.random) if not symbols.is_shaped(m)]
        found: list[Entry]
        if any(units):
            own = owner(name, indices, symbols)
            found = [(m.name, indices) for m in numbers if m.rank == own.rank and m < own and own in numbers]
        else:
            found = [(other, ()) for other, rank in numbers if not rank and (indices or other < name)]
            earlier = range(1, min(indices[-1], _MOST_BEFORE)) if indices else ()
            found += ((name, (*indices[:-1], k)) for k in earlier)
        return [e for e in found if self._units(*e) == units and not is_whole(Cell(*e), symbols)]

    def _sources(self, name: Name, indices: Indices) -> tuple[Hashable, Hashable | None]:
        """The key of the entry's source, and that of its common term if it has one."""
        linkage = self.law.linkage
        # Under a joint law it is left to the search to make uncorrelated variables so.
        lists = [d for d in self.symbols.independence if linkage != "joint" or not d.only_uncorrelated]
        places = [(d, unit) for d in lists if (unit := self._unit(d, name, indices))]
        if not places:
            if linkage != "joint":
                return (name, indices), "common" if linkage == "common" else None
            # What nothing restricts moves with one of the independent variables, as the laws take turns.
            units = [*d.units for d in lists]
            one = units[(len(self.law.weights) - 2) % len(units)] if units else None
            return (one, (1,) * one[0].rank) if one else "joint", None
        declared, unit = places[0]
        if any(other != unit for _, other in places):
            return (name, indices), None
        whole = owner(name, indices, self.symbols)
        is_vector = whole in self.symbols.shapes and (whole.rank or len(declared.units) > 1)
        if is_vector and len(places) == 1 and linkage in ("joint", "common"):
            member = unit, indices[: whole.rank]
            return (member, None) if linkage == "joint" else ((unit, indices), (member, "common"))
        return (unit, indices), None

    def _unit(self, declared: Independence, name: Name, indices: Indices) -> tuple[Family, ...] | None:
        return next((u for u in declared.units if _is_among(u, name, indices, self.symbols)), None)

    def pairs_to_decorrelate(self) -> list[tuple[Entry, Entry]]:
        """The entries read that are declared uncorrelated, where the law does not see to that."""
        pairs = []
        for declared in self.symbols.independence:
            if declared.only_uncorrelated and self.law.linkage == "joint":
                members = [(entry, unit) for entry in self.entries if (unit := self._unit(declared, *entry))]
                pairs += [(a, b) for (a, u), (b, v) in combinations(members, 2) if u != v or a[1] != b[1]]
        return pairs
