"""The points that differ from one point in a single cell, and where on them a comparison turns."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from derivant.evaluate import roots
from derivant.evaluate.functions import divide
from derivant.evaluate.interpreter import Evaluation
from derivant.evaluate.isolation import Isolation
from derivant.evaluate.limits import Budget, NoValue, Unknown, Value
from derivant.evaluate.reals import NUMBERS, Real, sign, simplest
from derivant.evaluate.statements import Gap, Root
from derivant.evaluate.world import Cell, Values, admits, is_whole
from derivant.notation.tree import Add, Neg, Node, Symbol


class Solved(NamedTuple):
    """An equation that is affine in `cell`."""

    gap: Gap
    cell: Cell
    reads: Collection[Cell]


class Line:
    """Equations already solved stay so along it, by the cells that solved them."""

    def __init__(
        self, evaluate: Callable[[Values], Evaluation], values: Values, cell: Cell, solved: Sequence[Solved]
    ) -> None:
        self._evaluate = evaluate
        self._values = values
        self._here = evaluate(values)
        self._symbols = self._here.facts.symbols
        self.cell = cell
        self.current = self._here.world.cell(cell)
        self._seen_affine = False
        # By the id of the gap, which is kept so that its id stays in use.
        self._differences: dict[tuple[int, Value], tuple[Gap, Value]] = {}
        self._kept: list[Solved] = []
        moving = {cell}
        while more := [s for s in solved if s.cell not in moving and not moving.isdisjoint(s.reads)]:
            self._kept += more
            moving.update(equation.cell for equation in more)

    def at(self, value: Value) -> Values:
        values = {**self._values, self.cell: value}
        if self._kept and any(misses := self._misses(values)):
            cells = [equation.cell for equation in self._kept]
            # A covariance has little room to move in.
            nudges = {cell: Fraction(1, 64) if cell.role == "covariance" else 1 for cell in cells}
            nudged = [self._misses({**values, cell: values[cell] + nudges[cell]}) for cell in cells]
            rows = [[*(column[k] - miss for column in nudged), -miss] for k, miss in enumerate(misses)]
            for cell, step in zip(cells, _solve(rows, self._here.budget), strict=True):
                values[cell] = simplest(values[cell] + step * nudges[cell])
                if not admits(cell, values[cell], self._symbols):
                    raise Unknown
        if not admits(self.cell, value, self._symbols):
            raise Unknown
        return values

    def _misses(self, values: Values) -> list[Value]:
        evaluation = self._evaluate(values)
        return [simplest(equation.gap.difference(evaluation)) for equation in self._kept]

    def _difference(self, gap: Gap) -> roots.Curve:
        def curve(value: Value) -> Value:
            if (key := (id(gap), value)) not in self._differences:
                self._differences[key] = gap, gap.difference(self._evaluate(self.at(value)))
            return self._differences[key][1]

        return curve

    def implicit_roots(self, gap: Gap, landmarks: Sequence[Value]) -> Iterator[Value]:
        """Roots that have no formula, as for cos x = x.

        The sides change places across a bracket. If they can be computed over the whole of it, each
        operation is continuous there, so they are equal somewhere inside.
        """
        if self._kept or self._symbols.random or gap.component or is_whole(self.cell, self._symbols):
            return
        for low, high in roots.narrow_brackets(self._difference(gap), landmarks):
            with suppress(NoValue):
                root = Real("inside", low, high)
                evaluation = self._evaluate(self.at(root))
                gap.difference(evaluation)
                others = {cell: x for cell, x in evaluation.world.cells.items() if cell != self.cell}
                root.solves = Root(gap, self.cell, others)
                yield root

    def cuts(self, gap: Gap, landmarks: Callable[[], Sequence[Value]]) -> list[Value]:
        """Values at which the gap's sides may meet or change places."""
        difference = self._difference(gap)
        is_equation = gap.operator == "="
        if not is_equation and (found := self._rational_cuts(difference, with_poles=True)) is not None:
            return found
        cuts = [] if is_equation else roots.scan(difference, landmarks())
        whole = Add((gap.left, Neg(gap.right)))
        for piece, target in self._targets(whole, gap):
            if piece == Symbol(self.cell.name) and not self.cell.indices:
                cuts.append(target)
            elif is_equation or piece is not whole:
                curve = difference if piece is whole else self._piece(piece, target, gap)
                found = self._rational_cuts(curve, with_poles=False)
                self._seen_affine &= piece is whole
                cuts += roots.scan(curve, landmarks()) if found is None else found
        return cuts

    def is_affine(self, gap: Gap, root: Value) -> bool:
        difference = self._difference(gap)
        try:
            return self._seen_affine or not sign(
                2 * difference(divide(self.current + root, 2)) - difference(self.current)
            )
        except NoValue:
            return False

    def _targets(self, whole: Node, gap: Gap) -> list[tuple[Node, Value]]:
        is_direct = self.cell.role == "variance" or (self.cell.role == "value" and not self._kept)
        if not is_direct or not self._is_number(gap):
            return [(whole, 0)]
        return Isolation(self._here, self.cell, gap.bound).targets(whole, 0)

    def _is_number(self, gap: Gap) -> bool:
        return all(type(self._here.shared(side, gap.bound)) in NUMBERS for side in (gap.left, gap.right))

    def _piece(self, piece: Node, target: Value, gap: Gap) -> roots.Curve:
        def curve(value: Value) -> Value:
            found = self._evaluate(self.at(value)).value(piece, gap.bound)
            if type(found) not in NUMBERS:
                raise Unknown
            return found - target

        return curve

    def _rational_cuts(self, curve: roots.Curve, with_poles: bool) -> list[Value] | None:
        budget = self._here.budget
        quotient = roots.interpolate(curve, self.current, is_whole(self.cell, self._symbols), budget)
        if quotient is None:
            return None
        self._seen_affine = (len(quotient.top), len(quotient.bottom)) == (2, 1)
        budget.spend(600 if len(quotient.top) > 3 else 20)
        poles = roots.polynomial_roots(quotient.bottom) if with_poles else []
        return roots.polynomial_roots(quotient.top) + poles


def _solve(rows: list[list[Value]], budget: Budget) -> list[Value]:
    """The one solution of a square linear system, given with its right-hand sides."""
    budget.spend(3 * len(rows) ** 3)
    for k in range(len(rows)):
        place = next((j for j in range(k, len(rows)) if sign(rows[j][k])), None)
        if place is None:
            raise Unknown
        pivot = [divide(entry, rows[place][k]) for entry in rows[place]]
        rows[place] = rows[k]
        rows = [
            pivot if j == k else [a - row[k] * b for a, b in zip(row, pivot, strict=True)]
            for j, row in enumerate(rows)
        ]
    return [row[-1] for row in rows]
