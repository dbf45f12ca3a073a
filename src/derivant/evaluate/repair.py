"""Moving a point, one cell at a time, until it meets a query.

Each move takes a comparison that fails, and looks along one cell for a value at which it holds.
Equations that earlier moves solved are kept solved on the way, by the cells that solved them.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from math import ceil, floor
from typing import NamedTuple

from derivant.evaluate import roots
from derivant.evaluate.functions import divide
from derivant.evaluate.interpreter import Evaluation
from derivant.evaluate.isolation import Isolation
from derivant.evaluate.limits import Budget, NoValue, Unknown, Value
from derivant.evaluate.query import HOPELESS, Review, Shortfall
from derivant.evaluate.reals import NUMBERS, approximate, sign, simplest
from derivant.evaluate.sampling import Start, awkwardness
from derivant.evaluate.statements import TRUE, Gap, compare, components
from derivant.evaluate.world import Cell, Values, World, admits, is_count, is_whole
from derivant.notation.tree import Add, Neg, Node, Symbol

_CELLS_TRIED = 6
_VALUES_TRIED = 8


class _Solved(NamedTuple):
    """An equation that is affine in `cell`."""

    gap: Gap
    cell: Cell
    reads: Collection[Cell]


class _Move(NamedTuple):
    values: Values
    review: Review
    cell: Cell
    is_affine: bool


class Repair:
    def __init__(self, start: Start, budget: Budget, pinned: Collection[Cell] = ()) -> None:
        self._start = start
        self._terrain = start.terrain
        self._symbols = start.terrain.query.symbols
        self._budget = budget
        self._pinned = pinned
        self._solved: list[_Solved] = []
        self._moved: list[Cell] = []
        # The last point seen at which only the goal was missed.
        self.compared: Review | None = None

    def run(self, values: Values, moves: int = 60) -> Review | None:
        review = self._review(values)
        setbacks = 0
        while not review.is_met:
            gap = self._next_gap(review)
            if gap is None or len(self._moved) >= moves or setbacks > 2:
                return None
            try:
                move = self._mend(gap, values, review)
            except NoValue:
                return None
            if move is None:
                return None
            setbacks += not _is_no_worse(move.review, review) or move.cell in self._moved
            values, review = move.values, move.review
            self._moved.append(move.cell)
        return review

    def _evaluation(self, values: Values) -> Evaluation:
        self._budget.spend(8)
        world = World(self._symbols, self._start.law, values, self._start.draw)
        return Evaluation(world, self._terrain.facts, self._budget)

    def _review(self, values: Values) -> Review:
        self._budget.spend(25)
        review = Review(self._terrain.query, self._evaluation(values), self._start.turn)
        if review.was_compared:
            self.compared = review
        return review

    def _next_gap(self, review: Review) -> Gap | None:
        unmet = [shortfall for shortfall in review.shortfalls if shortfall.size]
        mendable = [shortfall for shortfall in unmet if shortfall.gaps]
        if not mendable:
            return None
        first = next((shortfall for shortfall in mendable if shortfall.size >= HOPELESS), mendable[0])
        return self._start.chance.choice(first.gaps) if first in review.goals else first.gaps[0]

    def _differences(self, gaps: Sequence[Gap], values: Values) -> list[Value]:
        evaluation = self._evaluation(values)
        return [_difference(gap, evaluation) for gap in gaps]

    def _mend(self, gap: Gap, values: Values, review: Review) -> _Move | None:
        """The first move that mends the gap and spoils nothing, or else the one that spoils least."""
        here = self._evaluation(values)
        _difference(gap, here)
        reads = dict(here.world.cells)
        best: _Move | None = None
        for cell in self._in_order(gap, reads)[:_CELLS_TRIED]:
            for move in self._moves(gap, cell, values, here, review):
                if best is None or _is_no_worse(move.review, review) or _total(move) < _total(best):
                    best = move
                if _is_no_worse(move.review, review):
                    break
            if best and _is_no_worse(best.review, review):
                break
        if best and best.is_affine and gap.operator == "=":
            self._solved.append(_Solved(gap, best.cell, reads))
        return best

    def _in_order(self, gap: Gap, reads: Collection[Cell]) -> list[Cell]:
        taken = {solved.cell for solved in self._solved}
        cells = [cell for cell in reads if cell not in self._pinned and cell not in taken]
        alone = [side.name for side in (gap.left, gap.right) if isinstance(side, Symbol)]
        is_tidy = self._start.turn % 2 == 0 or bool(self._symbols.random)
        if self._start.turn:
            self._start.chance.shuffle(cells)

        def reluctance(cell: Cell) -> tuple[bool, ...]:
            tidiness = (
                any(cell in solved.reads for solved in self._solved) and cell.name not in alone,
                cell.name not in alone,
                cell.role != "value" or bool(cell.indices),
            )
            return (cell in self._moved, is_count(cell, self._symbols), *(tidiness if is_tidy else ()))

        return sorted(cells, key=reluctance)

    def _moves(
        self, gap: Gap, cell: Cell, values: Values, here: Evaluation, review: Review
    ) -> Iterator[_Move]:
        line = _Line(self, cell, values, here.world.cells[cell])
        try:
            cuts = line.cuts(gap, here)
        except NoValue:
            return
        is_affine = line.is_affine
        seen: set[Value] = set()
        for is_second_look in (False, True):
            spoiled: list[Gap] = []
            for value in self._candidates(gap, cell, cuts, seen):
                with suppress(NoValue):
                    moved = line.at(value)
                    if compare(self._differences([gap], moved)[0], gap.operator) == TRUE:
                        after = self._review(moved)
                        yield _Move(moved, after, cell, is_affine)
                        spoiled += [
                            g for new, old in _pairs(after, review) if new.size > old.size for g in new.gaps
                        ]
            if gap.operator == "=" or is_second_look or not spoiled:
                return
            # The value may have to lie between this gap's boundary and that of one it spoiled.
            with suppress(NoValue):
                cuts = cuts + line.cuts(spoiled[0], here)

    def _candidates(self, gap: Gap, cell: Cell, cuts: list[Value], seen: set[Value]) -> list[Value]:
        found = cuts if gap.operator == "=" else roots.around(cuts or [0])
        if is_whole(cell, self._symbols) and gap.operator != "=":
            found = [rounded(approximate(value)) for value in found for rounded in (floor, ceil)] + [1, 2]
        allowed = [v for v in dict.fromkeys(found) if v not in seen and self._terrain.allows(cell, v)]
        allowed.sort(key=awkwardness)
        if self._start.turn and gap.operator == "=":
            self._start.chance.shuffle(allowed)
        seen.update(allowed)
        return allowed[:_VALUES_TRIED]


class _Line:
    """The points that differ from one in a single cell, and in what keeps solved equations solved."""

    def __init__(self, repair: Repair, cell: Cell, values: Values, current: Value) -> None:
        self._repair = repair
        self._cell = cell
        self._values = values
        self._current = current
        self._is_whole = is_whole(cell, repair._symbols)
        self.is_affine = False
        self._kept: list[_Solved] = []
        moving = {cell}
        while more := [s for s in repair._solved if s.cell not in moving and not moving.isdisjoint(s.reads)]:
            self._kept += more
            moving.update(solved.cell for solved in more)

    def at(self, value: Value) -> Values:
        if not admits(self._cell, value, self._repair._symbols):
            raise Unknown
        values = {**self._values, self._cell: value}
        if not self._kept:
            return values
        gaps, cells = [solved.gap for solved in self._kept], [solved.cell for solved in self._kept]
        misses = self._repair._differences(gaps, values)
        nudged = [self._repair._differences(gaps, {**values, cell: values[cell] + 1}) for cell in cells]
        rows = [[*(column[k] - miss for column in nudged), -miss] for k, miss in enumerate(misses)]
        for cell, step in zip(cells, _solve(rows, self._repair._budget), strict=True):
            values[cell] = simplest(values[cell] + step)
            if not admits(cell, values[cell], self._repair._symbols):
                raise Unknown
        return values

    def cuts(self, gap: Gap, here: Evaluation) -> list[Value]:
        """Values at which the gap's sides may meet or change places."""
        repair = self._repair

        def difference(value: Value) -> Value:
            return repair._differences([gap], self.at(value))[0]

        is_equation = gap.operator == "="
        if not is_equation and (found := self._rational_cuts(difference, with_poles=True)) is not None:
            return found
        whole = Add((gap.left, Neg(gap.right)))
        pieces: list[tuple[Node, Value]] = [(whole, 0)]
        if not self._kept and self._cell.role == "value" and type(here.value(whole, gap.bound)) in NUMBERS:
            pieces = Isolation(here, self._cell.name, gap.bound).targets(whole, 0)
        cuts = [] if is_equation else roots.scan(difference, repair._terrain.landmarks)
        for piece, target in pieces:
            if piece == Symbol(self._cell.name) and not self._cell.indices:
                cuts.append(target)
                self.is_affine = _is_affine(difference, self._current, target)
                continue
            curve = difference if piece is whole else self._piece(piece, target, gap)
            found = self._rational_cuts(curve, with_poles=False) if is_equation or piece is not whole else []
            cuts += roots.scan(curve, repair._terrain.landmarks) if found is None else found
            self.is_affine &= piece is whole or (
                len(cuts) == 1 and _is_affine(difference, self._current, cuts[0])
            )
        return cuts

    def _piece(self, piece: Node, target: Value, gap: Gap) -> roots.Curve:
        def curve(value: Value) -> Value:
            found = self._repair._evaluation(self.at(value)).value(piece, gap.bound)
            if type(found) not in NUMBERS:
                raise Unknown
            return found - target

        return curve

    def _rational_cuts(self, curve: roots.Curve, with_poles: bool) -> list[Value] | None:
        quotient = roots.interpolate(curve, self._current, self._is_whole, self._repair._budget)
        if quotient is None:
            return None
        self.is_affine = len(quotient.top) == 2 and len(quotient.bottom) == 1
        self._repair._budget.spend(600 if len(quotient.top) > 3 else 20)
        poles = roots.polynomial_roots(quotient.bottom) if with_poles else []
        return roots.polynomial_roots(quotient.top) + poles


def _is_affine(curve: roots.Curve, start: Value, root: Value) -> bool:
    try:
        return not sign(2 * curve(divide(start + root, 2)) - curve(start))
    except NoValue:
        return False


def _difference(gap: Gap, evaluation: Evaluation) -> Value:
    found = components(evaluation.shared(gap.left, gap.bound) - evaluation.shared(gap.right, gap.bound))
    if gap.component >= len(found):
        raise Unknown
    return found[gap.component]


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


def _pairs(new: Review, old: Review) -> Iterator[tuple[Shortfall, Shortfall]]:
    return zip(new.shortfalls, old.shortfalls, strict=True)


def _is_no_worse(new: Review, old: Review) -> bool:
    return all(after.size <= before.size for after, before in _pairs(new, old))


def _total(move: _Move) -> int:
    return sum(shortfall.size for shortfall in move.review.shortfalls)
