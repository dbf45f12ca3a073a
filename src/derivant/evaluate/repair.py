"""Moving a point, one cell at a time, until it meets a query.

Each move takes a comparison that fails, and looks along one cell for a value at which it holds.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from math import ceil, floor
from typing import NamedTuple

from derivant.evaluate import roots
from derivant.evaluate.interpreter import Evaluation
from derivant.evaluate.limits import Budget, NoValue, Value
from derivant.evaluate.line import Line, Solved
from derivant.evaluate.query import HOPELESS, Review, Shortfall
from derivant.evaluate.reals import approximate
from derivant.evaluate.sampling import Start, awkwardness
from derivant.evaluate.statements import TRUE, Gap, compare
from derivant.evaluate.world import Cell, Values, World, is_count, is_whole
from derivant.notation.tree import Symbol

_CELLS_TRIED = 6
_VALUES_TRIED = 8


class _Move(NamedTuple):
    values: Values
    review: Review
    line: Line


class Repair:
    def __init__(self, start: Start, budget: Budget, pinned: Collection[Cell] = ()) -> None:
        self._start = start
        self._terrain = start.terrain
        self._symbols = start.terrain.query.symbols
        self._budget = budget
        self._pinned = pinned
        self._solved: list[Solved] = []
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
            setbacks += not _is_no_worse(move.review, review) or move.line.cell in self._moved
            values, review = move.values, move.review
            self._moved.append(move.line.cell)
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

    def _mend(self, gap: Gap, values: Values, review: Review) -> _Move | None:
        """The first move that mends the gap and spoils nothing, or else the one that spoils least."""
        here = self._evaluation(values)
        gap.difference(here)
        reads = here.world.cells
        cells = self._in_order(gap, reads)[:_CELLS_TRIED]
        lines = (Line(self._evaluation, values, cell, self._solved) for cell in cells)
        best: _Move | None = None
        for move in (move for line in lines for move in self._moves(gap, line, review)):
            if _is_no_worse(move.review, review):
                best = move
                break
            best = min(best or move, move, key=_total)
        if best and gap.operator == "=" and not best.review.is_met:
            cell = best.line.cell
            if best.line.is_affine(gap, best.values[cell]):
                self._solved.append(Solved(gap, cell, reads))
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

    def _moves(self, gap: Gap, line: Line, review: Review) -> Iterator[_Move]:
        seen: set[Value] = set()
        cuts: list[Value] = []
        # For an inequality, the value may have to lie between its boundary and that of a gap it spoils.
        boundaries = [gap]
        for look in range(1 if gap.operator == "=" else 2):
            try:
                cuts += line.cuts(boundaries[look], lambda: self._terrain.landmarks)
                candidates = self._candidates(gap, line.cell, cuts, seen)
            except NoValue:
                return
            for value in candidates:
                with suppress(NoValue):
                    values = line.at(value)
                    if compare(gap.difference(self._evaluation(values)), gap.operator) == TRUE:
                        after = self._review(values)
                        yield _Move(values, after, line)
                        boundaries += [
                            g for new, old in _pairs(after, review) if new.size > old.size for g in new.gaps
                        ]
            if len(boundaries) == 1:
                return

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


def _pairs(new: Review, old: Review) -> Iterator[tuple[Shortfall, Shortfall]]:
    return zip(new.shortfalls, old.shortfalls, strict=True)


def _is_no_worse(new: Review, old: Review) -> bool:
    return all(after.size <= before.size for after, before in _pairs(new, old))


def _total(move: _Move) -> int:
    return sum(shortfall.size for shortfall in move.review.shortfalls)
