"""Making a counterexample as easy to check by hand as a little work allows."""

from collections.abc import Collection
from contextlib import suppress

from derivant.evaluate.limits import Budget, Exhausted
from derivant.evaluate.query import Review
from derivant.evaluate.repair import Repair
from derivant.evaluate.sampling import Start, awkwardness
from derivant.evaluate.world import Cell, Values, is_count
from derivant.notation.tree import Symbol

_SMALL = ((1, 2, 0), (1, 2))
_SIMPLE = (0, 1, 2, 3, -1, 4, -2)


def shrink(start: Start, review: Review) -> Review:
    shrinker = _Shrinker(start, review)
    for stage in (shrinker.lower_sizes, shrinker.start_smaller, shrinker.simplify_values):
        with suppress(Exhausted):
            stage(Budget(min(3000 + 15 * shrinker.best.work, 12_000)))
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
        share = Budget(500 + 8 * self.best.work)
        review = None
        with suppress(Exhausted):
            review = Repair(start, share, pinned).run(values, moves=6)
        budget.spend(share.spent)
        if review is None or self._cost(review) >= self._cost(self.best):
            return False
        self.best = review
        return True

    def lower_sizes(self, budget: Budget) -> None:
        for cell in [*self._sizes(self.best)] * min(len(self._sizes(self.best)), 2):
            for size in range(1, min(self._sizes(self.best).get(cell, 0), 8)):
                sizes = {**self._sizes(self.best), cell: size}
                if self._terrain.allows(cell, size) and (
                    self._improves(self._start, {**self.best.world.cells, **sizes}, sizes, budget)
                    or any(self._improves(self._start.again(turn), sizes, sizes, budget) for turn in (0, 1))
                ):
                    break

    def start_smaller(self, budget: Budget) -> None:
        sizes = self._sizes(self.best)
        for turn in range(8):
            values = [value for cell, value in self.best.world.cells.items() if cell not in sizes]
            if max(map(awkwardness, values), default=0) > awkwardness(2):
                self._improves(self._start.again(turn, _SMALL[turn % 2]), sizes, sizes, budget)

    def simplify_values(self, budget: Budget) -> None:
        sizes = self._sizes(self.best)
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
