"""Moving a point, one cell at a time, until it meets a query.

Each move takes a comparison that fails, and looks along one cell for a value at which it holds.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from derivant.evaluate import roots
from derivant.evaluate.interpreter import Evaluation
from derivant.evaluate.limits import Budget, NoValue, Value
from derivant.evaluate.line import Line, Solved
from derivant.evaluate.query import HOPELESS, Review, Shortfall
from derivant.evaluate.reals import Real, approximate
from derivant.evaluate.sampling import Start, awkwardness
from derivant.evaluate.statements import TRUE, Gap, compare
from derivant.evaluate.world import Cell, Values, World, is_count, is_whole, owner
from derivant.notation.tree import Symbol

_CELLS_TRIED = 6
_VALUES_TRIED = 8
_SETBACKS = 3
_LEAST_WORK = 14_000
_REVIEWS = 25
_NUDGES = (Fraction(1, 100), Fraction(1, 10**6))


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
        self._is_cramped = False
        # The last point seen at which only the goal was missed.
        self.compared: Review | None = None

    def run(self, values: Values, moves: int = 60, stamina: int = 1) -> Review | None:
        review = self._review(values)
        # One hard start must leave work for the others.
        self._budget.limit = min(self._budget.limit, stamina * (_LEAST_WORK + _REVIEWS * review.work))
        setbacks = 0
        while not review.is_met:
            gap = self._next_gap(review)
            is_stuck = all(cell in self._pinned for cell in review.world.cells)
            if gap is None or is_stuck or len(self._moved) >= moves or setbacks > _SETBACKS:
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
        mendable = [shortfall for shortfall in review.shortfalls if shortfall.gaps]
        if not mendable:
            return None
        if undefined := [shortfall for shortfall in mendable if shortfall.size >= HOPELESS]:
            self._is_cramped = self._start.turn % 4 == 1
            return undefined[0].gaps[0]
        if not review.was_compared:
            return mendable[-(self._start.turn % 3 == 2)].gaps[0]
        # An equation is better broken by a fresh start, unless its domain may be too narrow to land in.
        gaps = [gap for gap in mendable[0].gaps if gap.operator != "≠" or self._is_cramped]
        return self._start.chance.choice(gaps) if gaps else None

    def _mend(self, gap: Gap, values: Values, review: Review) -> _Move | None:
        """The first move that mends the gap and spoils nothing, or else the one that spoils least."""
        here = self._evaluation(values)
        gap.difference(here)
        reads = here.world.cells
        cells = self._in_order(gap, reads)[:_CELLS_TRIED]
        best: _Move | None = None
        for move in self._rational_first(gap, values, cells, review):
            if _is_no_worse(move.review, review):
                best = move
                break
            best = min(best or move, move, key=lambda m: (m.line.cell in self._moved, _total(m)))
        if best and gap.operator == "=" and not best.review.is_met:
            cell = best.line.cell
            if best.line.is_affine(gap, best.values[cell]):
                self._solved.append(Solved(gap, cell, reads))
        return best

    def _in_order(self, gap: Gap, reads: Collection[Cell]) -> list[Cell]:
        taken = {solved.cell for solved in self._solved}
        cells = [cell for cell in reads if cell not in self._pinned and cell not in taken]
        # A size that moved would bring new data with it, and no smooth curve.
        if any(cell.indices and not is_count(cell, self._symbols) for cell in reads):
            cells = [cell for cell in cells if not is_count(cell, self._symbols)]
        alone = [side.name for side in (gap.left, gap.right) if isinstance(side, Symbol)]
        in_vector = any(
            owner(cell.name, cell.indices, self._symbols) in self._symbols.shapes for cell in cells
        )
        is_tidy = (self._start.turn % 4 != 3 or self._symbols.random) and (
            self._start.turn % 4 != 1 or self._symbols.random or in_vector
        )
        if self._start.turn:
            self._start.chance.shuffle(cells)

        def reluctance(cell: Cell) -> tuple[bool, ...]:
            tidiness = (
                any(cell in solved.reads for solved in self._solved) and cell.name not in alone,
                cell.name not in alone,
                cell.role != "centre" and (cell.role != "value" or len(cell.indices) != in_vector),
                cell.role not in ("loading", "covariance"),
                cell.role != "variance",
            )
            return (cell in self._moved, is_count(cell, self._symbols), *(tidiness if is_tidy else ()))

        return sorted(cells, key=reluctance)

    def _rational_first(self, gap: Gap, values: Values, cells: list[Cell], review: Review) -> Iterator[_Move]:
        irrational: list[tuple[Line, Value]] = []
        lines: list[Line] = []
        is_choosy = len(cells) > 1 and self._start.turn % 4 != 3
        if len(cells) == 1 and gap.operator == "=" and self._start.turn % 4 == 2:
            # The roots that are easy to find may all have been tried by now.
            yield from self._implicit(gap, Line(self._evaluation, values, cells[0], self._solved))
        for cell in cells:
            line = Line(self._evaluation, values, cell, self._solved)
            lines.append(line)
            spoiled: list[Gap] = []
            for value in self._along(line, gap, spoiled):
                if type(value) is Real and is_choosy:
                    irrational.append((line, value))
                elif move := self._move(gap, line, value):
                    yield move
                    worse = (new for new, old in _pairs(move.review, review) if new.size > old.size)
                    spoiled += [*shortfall.gaps for shortfall in worse]
        yield from filter(None, (self._move(gap, line, value) for line, value in irrational[:4]))
        if lines and gap.operator == "=":
            yield from self._implicit(gap, lines[0])

    def _implicit(self, gap: Gap, line: Line) -> Iterator[_Move]:
        found = list(line.implicit_roots(gap, self._terrain.landmarks))
        self._start.chance.shuffle(found)
        return (_Move(line.at(root), self._review(line.at(root)), line) for root in found)

    def _move(self, gap: Gap, line: Line, value: Value) -> _Move | None:
        with suppress(NoValue):
            values = line.at(value)
            if compare(gap.difference(self._evaluation(values)), gap.operator) == TRUE:
                return _Move(values, self._review(values), line)
        return None

    def _along(self, line: Line, gap: Gap, spoiled: list[Gap]) -> Iterator[Value]:
        """Values to try. If they spoil another gap, the right one may lie between the two boundaries."""
        seen: set[Value] = set()
        with suppress(NoValue):
            cuts = line.cuts(gap, lambda: self._terrain.landmarks)
            yield from self._candidates(gap, line, cuts, seen)
            if spoiled and gap.operator != "=":
                cuts += line.cuts(spoiled[0], lambda: self._terrain.landmarks)
                yield from self._candidates(gap, line, cuts, seen)

    def _candidates(self, gap: Gap, line: Line, cuts: list[Value], seen: set[Value]) -> list[Value]:
        cell = line.cell
        found = cuts if gap.operator == "=" else roots.around(cuts or [0])
        if gap.operator == "≠":
            found = found + [line.current + nudge for nudge in _NUDGES]
        if is_whole(cell, self._symbols) and gap.operator != "=":
            found = [rounded(approximate(value)) for value in found for rounded in (floor, ceil)] + [1, 2]
        allowed = [v for v in dict.fromkeys(found) if v not in seen and self._terrain.allows(cell, v)]
        allowed.sort(key=awkwardness)
        if self._start.turn and (gap.operator == "=" or self._start.turn % 2):
            self._start.chance.shuffle(allowed)
        seen.update(allowed)
        return allowed[:_VALUES_TRIED]


def _pairs(new: Review, old: Review) -> Iterator[tuple[Shortfall, Shortfall]]:
    return zip(new.shortfalls, old.shortfalls, strict=True)


def _is_no_worse(new: Review, old: Review) -> bool:
    return all(after.size <= before.size for after, before in _pairs(new, old))


def _total(move: _Move) -> int:
    return sum(shortfall.size for shortfall in move.review.shortfalls)
