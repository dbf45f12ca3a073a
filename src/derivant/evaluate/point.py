"""A point that a search found, and what can be asked about it afterwards."""

from contextlib import suppress
from functools import cached_property, partial

from derivant.evaluate import display
from derivant.evaluate.display import Shown
from derivant.evaluate.facts import Facts
from derivant.evaluate.interpreter import Evaluation
from derivant.evaluate.limits import Bound, Budget, Exhausted, NoValue, Undefined, Unknown, Value
from derivant.evaluate.query import Review
from derivant.evaluate.sampling import Start, Terrain
from derivant.evaluate.shrinking import shrink
from derivant.evaluate.statements import FALSE, TRUE, UNSURE, Judge, components
from derivant.evaluate.world import Cell, World
from derivant.notation.tree import STATEMENTS, And, ForAll, Node, Or, Relation

_WORK = 100_000
_MAX_RECALLED = 50_000
_FILLERS = (2, 3, 5, 1, 4)


class _Recalling(Evaluation):
    """A point is asked about hundreds of variants of one line, so only what is new in each is computed."""

    def __init__(self, world: World, facts: Facts) -> None:
        super().__init__(world, facts, Budget(_WORK))
        self._values: dict[tuple[object, ...], tuple[Node, Value]] = {}  # the node keeps its id in use

    def value(self, node: Node, bound: Bound) -> Value:
        key = id(node), *bound.items()
        if (known := self._values.get(key)) is None:
            if len(self._values) > _MAX_RECALLED:
                self._values.clear()
            known = self._values[key] = node, super().value(node, bound)
        return known[1]


class Point:
    """Symbols that the query did not read get fixed small values when a question needs them."""

    def __init__(self, start: Start, review: Review) -> None:
        self._terrain, self._start, self._found = start.terrain, start, review

    @cached_property
    def _review(self) -> Review:
        """A counterexample is made small once it is looked at. Often it is enough that there is one."""
        return self._found if self._terrain.query.is_for_witness else shrink(self._start, self._found)

    @cached_property
    def values(self) -> tuple[tuple[str, Shown], ...]:
        return display.table(self._review.world, self._review.index)

    def holds(self, statement: Node) -> bool | None:
        """At every free index. None if it is undefined here, or too close or costly to tell."""
        try:
            truth = self._truth(statement)
        except NoValue, Exhausted:
            return None
        return None if truth == UNSURE else truth == TRUE

    def is_defined(self, tree: Node) -> bool | None:
        try:
            self._truth(tree)
        except Undefined as undefined:
            return False if undefined.certain else None
        except Unknown, Exhausted:
            return None
        return True

    def show(self, tree: Node) -> str | None:
        """An expression's value, or a statement with its sides worked out and its verdict."""
        judge = self._judge()
        try:
            found = [(bound, judge.at(tree, bound).truth) for bound in judge.instances([tree])]
            if not found:
                return "true, as there is no index" if isinstance(tree, STATEMENTS) else None
            bound, truth = min(found, key=lambda pair: (pair[1], not self._is_at_index(pair[0])))
            texts = dict.fromkeys(self._worked(choice, bound, judge) for choice in judge.facts.choices(tree))
        except Undefined as undefined:
            return "undefined" if undefined.certain else None
        except Unknown, Exhausted:
            return None
        if not isinstance(tree, STATEMENTS):
            return " or ".join(texts)
        return None if truth == UNSURE else f"{' or '.join(texts)} is {'true' if truth == TRUE else 'false'}"

    def _is_at_index(self, bound: Bound) -> bool:
        return all(self._review.index.get(letter, value) == value for letter, value in bound.items())

    def _worked(self, tree: Node, bound: Bound, judge: Judge) -> str:
        if isinstance(tree, ForAll):
            return self._worked(tree.statement, bound, judge)
        if isinstance(tree, (And, Or)):
            word = " and " if isinstance(tree, And) else " or "
            return word.join(self._worked(part, bound, judge) for part in tree.args)
        if not isinstance(tree, Relation):
            return display.text(judge.evaluation.value(tree, bound), self._digits)
        first, *others = (self._worked(side, bound, judge) for side in tree.args)
        return first + "".join(f" {sign} {side}" for sign, side in zip(tree.operators, others, strict=True))

    @cached_property
    def _digits(self) -> int:
        """Enough to show why the statement that was to fail does."""
        digits, statement, judge = display.DIGITS, self._terrain.query.false, self._judge()
        with suppress(NoValue, Exhausted):
            truth, gaps = judge.at(statement, self._review.index) if statement else (TRUE, ())
            for gap in gaps if truth == FALSE else ():
                left, right = (judge.evaluation.value(side, gap.bound) for side in (gap.left, gap.right))
                a, b = (components(x)[gap.component] for x in (left - right * 0, right - left * 0))
                digits = max(digits, display.digits_to_tell_apart(a, b))
        return digits

    def _truth(self, tree: Node) -> int:
        judge = self._judge()
        return int(judge.everywhere(tree, judge.instances([tree])).truth)

    def _judge(self) -> Judge:
        self._evaluation.budget = Budget(_WORK)
        return Judge(self._evaluation)

    @cached_property
    def _evaluation(self) -> Evaluation:
        found = self._review.world
        world = World(found.symbols, found.law, found.cells, partial(_filler, self._terrain))
        return _Recalling(world, self._terrain.facts)


def _filler(terrain: Terrain, cell: Cell) -> Value:
    """Depends on the cell alone, so that no answer depends on what was asked before."""
    pool = terrain.within_limits(cell, _FILLERS)
    spelling = "".join((cell.name.base, *cell.name.accents, cell.name.label))
    return pool[(sum(map(ord, spelling)) + sum(k * k for k in cell.indices) + cell.face) % len(pool)]
