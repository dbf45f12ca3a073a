"""The search for a small point at which some statements hold and another fails."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from derivant.evaluate.limits import Budget, Exhausted
from derivant.evaluate.point import Point
from derivant.evaluate.query import Query
from derivant.evaluate.reals import simplest
from derivant.evaluate.repair import Repair
from derivant.evaluate.sampling import Start, Terrain
from derivant.evaluate.world import Cell, Values, admits
from derivant.notation.tree import Number, Symbol

__all__ = ["Found", "Point", "Query", "search"]


class Found(NamedTuple):
    point: Point | None
    # How many different points met all but the goal, and gave the goal a value.
    tried: int


class _Effort(NamedTuple):
    attempts: int
    work_each: int
    # The search ends after `work`, but goes on to `most_work` to make its first `sure` attempts.
    work: int
    sure: int
    most_work: int


_QUICK = _Effort(attempts=3, work_each=1500, work=1200, sure=1, most_work=3000)
_LONGER = _Effort(attempts=3, work_each=6000, work=8000, sure=2, most_work=12_000)
_FULL = _Effort(attempts=150, work_each=25_000, work=40_000, sure=14, most_work=120_000)
_MOST_STAMINA = 5
_USUAL_SIZE = 25  # of data, that the budgets allow for


def search(query: Query, hints: Sequence[Mapping[Symbol, Fraction]] = (), effort: int = 1) -> Found:
    """Tries the hints, which may leave symbols out, and then a fixed sequence of starting points."""
    terrain = Terrain(query)
    found = _search(terrain, hints, _FULL if effort else _QUICK)
    if effort and not found.point and terrain.facts.recurrences:
        # A constant variance is at times easier to reach with each entry free.
        again = _search(Terrain(query, follows_recurrences=False), hints, _FULL)
        return Found(again.point, found.tried + again.tried)
    # A quick look that met the premises nowhere says nothing of the goal.
    is_blind = not effort and not found.tried and query.true and query.false is not None
    return _search(terrain, hints, _LONGER) if is_blind else found


def _search(terrain: Terrain, hints: Sequence[Mapping[Symbol, Fraction]], plan: _Effort) -> Found:
    query, is_full = terrain.query, plan is _FULL
    tried: set[frozenset[object]] = set()
    # Each given summary is one more equation to solve, and without a point there is no verdict.
    is_worth_it = is_full and (query.is_for_witness or not query.symbols.random)
    stamina = min(terrain.summaries, _MOST_STAMINA) or 1 if is_worth_it else 1
    if is_full:
        stamina *= min(1 + terrain.least_size // _USUAL_SIZE, _MOST_STAMINA)
    spent = 0
    for start, values in _starts(terrain, hints, plan.attempts):
        if spent >= stamina * (plan.most_work if start.turn < plan.sure else plan.work):
            break
        budget = Budget(stamina * plan.work_each)
        repair = Repair(start, budget, pinned=values)
        try:
            review = repair.run(values, stamina=stamina)
        except Exhausted:
            review = None
        spent += min(budget.spent, budget.limit)
        if review:
            return Found(Point(start, review), len(tried) + 1)
        if repair.compared:
            tried.add(frozenset(repair.compared.world.cells.items()))
            if not repair.compared.world.cells:
                break  # There is nothing to vary.
    return Found(None, len(tried))


def _starts(
    terrain: Terrain, hints: Sequence[Mapping[Symbol, Fraction]], attempts: int
) -> Iterator[tuple[Start, Values]]:
    for hint in hints:
        values = {}
        for symbol, value in hint.items():
            indices = tuple(int(index.value) for index in symbol.indices if isinstance(index, Number))
            cell = Cell(symbol.name, indices)
            if len(indices) == len(symbol.indices) and admits(cell, simplest(value), terrain.query.symbols):
                values[cell] = simplest(value)
        yield from ((Start(terrain, turn), values) for turn in (0, 1))
    yield from ((Start(terrain, turn), {}) for turn in range(attempts))
