"""Making a counterexample as easy to check by hand as a little work allows."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress

from derivant.evaluate.limits import Budget, Exhausted
from derivant.evaluate.query import Review
from derivant.evaluate.repair import Repair
from derivant.evaluate.sampling import SMALLEST, Start, awkwardness
from derivant.evaluate.world import Cell, Values, is_count
from derivant.notation.tree import Symbol

_WORK_ON_SIZES = 5000
_WORK_ON_VALUES = 7000
_SIMPLE = (0, 1, 2, 3, -1, 4, -2)


def shrink(start: Start, review: Review) -> Review:
    shrinker = _Shrinker(start, review)
    with suppress(Exhausted):
        shrinker.lower_sizes(Budget(_WORK_ON_SIZES))
    with suppress(Exhausted):
        shrinker.simplify_values(Budget(_WORK_ON_VALUES))
    return shrinker.best


class _Shrinker:
    def __init__(self, start: Start, review: Review) -> None:
        self._start = start
        self._terrain = start.terrain
        self._symbols = start.terrain.query.symbols
        self.best = review

    def _sizes(self, review: Review) -> dict[Cell, int]:
        return {cell: value for cell, value in review.world.cells.items() if is_count(cell, self._symbols)}

    def _cost(self, review: Review) -> tuple[int, int, int]:
        """A matrix that happens to be square would hide which size is which."""
        sizes = self._sizes(review)
        squares = sum(
            sizes.get(Cell(rows.name), 0) == sizes.get(Cell(columns.name))
            for rows, columns in self._symbols.shapes.values()
            if isinstance(rows, Symbol) and isinstance(columns, Symbol) and rows != columns
        )
        return squares, sum(sizes.values()), sum(map(awkwardness, review.world.cells.values()))

    def _improves(self, start: Start, values: Values, pinned: Collection[Cell], budget: Budget) -> bool:
        start.law = self._start.law
        review = Repair(start, budget, pinned).run(values, moves=6)
        if review is None or self._cost(review) >= self._cost(self.best):
            return False
        self.best = review
        return True

    def lower_sizes(self, budget: Budget) -> None:
        for cell in [*self._sizes(self.best)] * 2:
            for size in range(1, min(self._sizes(self.best).get(cell, 0), 8)):
                sizes = {**self._sizes(self.best), cell: size}
                if self._terrain.allows(cell, size) and (
                    self._improves(self._start, {**self.best.world.cells, **sizes}, sizes, budget)
                    or any(
                        self._improves(Start(self._terrain, turn), sizes, sizes, budget) for turn in (0, 1)
                    )
                ):
                    break

    def simplify_values(self, budget: Budget) -> None:
        sizes = self._sizes(self.best)
        for turn in (0, 1, 3, 4, 5):
            if max(map(awkwardness, self.best.world.cells.values()), default=0) > awkwardness(-3):
                self._improves(Start(self._terrain, turn, SMALLEST), sizes, sizes, budget)
        for may_move_others in (False, True):
            pinned = set(sizes)
            for cell in list(self.best.world.cells):
                pinned.add(cell)
                for value in _SIMPLE:
                    cells = self.best.world.cells
                    if cell in sizes or awkwardness(value) >= awkwardness(cells.get(cell, 0)):
                        break
                    held = pinned if may_move_others else cells
                    if self._terrain.allows(cell, value) and self._improves(
                        self._start, {**cells, cell: value}, held, budget
                    ):
                        break
