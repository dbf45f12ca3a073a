"""Whether a statement holds at a point: at every free index, entry and outcome."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from derivant.evaluate import grids
from derivant.evaluate.facts import Facts
from derivant.evaluate.interpreter import Evaluation
from derivant.evaluate.limits import Bound, Unknown, Value
from derivant.evaluate.reals import Real, sign
from derivant.evaluate.scalars import Random, pointwise
from derivant.evaluate.world import Cell, Values
from derivant.notation.tree import And, Comparison, Family, ForAll, Node, Or, Relation

# Ordered so that `and` is a minimum and `or` a maximum.
FALSE, UNSURE, TRUE = 0, 1, 2

SIGNS: dict[Comparison, tuple[int, ...]] = {
    "=": (0,), "≠": (-1, 1), "<": (-1,), "≤": (-1, 0), ">": (1,), "≥": (0, 1),
}  # fmt: skip
OPPOSITE: dict[Comparison, Comparison] = {"=": "≠", "≠": "=", "<": "≥", "≥": "<", ">": "≤", "≤": ">"}


class Gap(NamedTuple):
    """One comparison of two numbers: `component` picks an entry and an outcome of the two sides."""

    left: Node
    operator: Comparison
    right: Node
    bound: Bound
    component: int = 0

    def difference(self, evaluation: Evaluation) -> Value:
        found = components(
            evaluation.shared(self.left, self.bound) - evaluation.shared(self.right, self.bound)
        )
        if self.component >= len(found):
            raise Unknown
        return found[self.component]

    def opposite(self) -> Gap:
        return self._replace(operator=OPPOSITE[self.operator])


class Root(NamedTuple):
    """Says that the number in `cell` makes the gap's sides equal, while the other cells are as here."""

    gap: Gap
    cell: Cell
    others: Values

    def settles(self, gap: Gap, cell: Cell, cells: Values) -> bool:
        is_same = self.gap == gap and self.cell == cell
        return is_same and all(cells.get(other) == value for other, value in self.others.items())


class Judgement(NamedTuple):
    """`gaps` are the comparisons that fail if the statement does, and otherwise those that hold."""

    truth: Value
    gaps: Sequence[Gap] = ()


def components(value: Value) -> list[Value]:
    return [x for entry in grids.entries(value) for x in (entry.table if type(entry) is Random else (entry,))]


def compare(difference: Value, operator: Comparison) -> int:
    try:
        return TRUE if sign(difference) in SIGNS[operator] else FALSE
    except Unknown:
        return UNSURE


def index_letters(tree: Node, facts: Facts) -> list[Family]:
    ranges = facts.symbols.ranges
    return sorted(f for f in facts.free(tree) if not f.rank and f.name in ranges) if ranges else []


class Judge:
    """`turn` picks the alternative that a failing `or` is blamed on."""

    def __init__(self, evaluation: Evaluation, turn: int = 0) -> None:
        self.evaluation = evaluation
        self.facts = evaluation.facts
        self._turn = turn

    def instances(
        self, trees: Iterable[Node], further: Mapping[Family, Iterable[int]] | None = None
    ) -> Iterator[Bound]:
        """Each choice of the free indices that the restrictions allow.

        With `further` it is for an assumption: indices also take those values, and only its `for` restricts.
        """
        letters = [*index_letters(tree, self.facts) for tree in trees]
        if not letters:
            return iter(({},))
        stated = self.facts.symbols.restrictions if further is None else ()
        restrictions = [(r, set(index_letters(r, self.facts))) for r in stated]
        for _, theirs in restrictions * len(restrictions):
            if theirs.intersection(letters):
                letters += sorted(theirs.difference(letters))
        ordered: list[Family] = []
        for letter in letters:
            self._place(letter, ordered, ())
        tests = [restriction for restriction, theirs in restrictions if theirs.issubset(ordered)]
        choices = self._choices(ordered, {}, further or {})
        return (bound for bound in choices if all(self._certainly(test, bound) for test in tests))

    def _place(self, letter: Family, ordered: list[Family], waiting: tuple[Family, ...]) -> None:
        """Puts a letter after those in its limits."""
        if letter in waiting:
            raise Unknown
        if letter not in ordered:
            for limit in self.facts.symbols.ranges[letter.name]:
                for earlier in index_letters(limit, self.facts):
                    self._place(earlier, ordered, (*waiting, letter))
            ordered.append(letter)

    def _choices(
        self, letters: Sequence[Family], bound: Bound, further: Mapping[Family, Iterable[int]]
    ) -> Iterator[Bound]:
        if not letters:
            self.evaluation.budget.spend(3)
            yield bound
            return
        letter = letters[0]
        lower, upper = (self.evaluation.whole(end, bound) for end in self.facts.symbols.ranges[letter.name])
        if upper - lower > self.evaluation.budget.left:
            raise Unknown
        beyond = sorted(index for index in further.get(letter, ()) if not lower <= index <= upper)
        for index in (*range(lower, upper + 1), *beyond):
            yield from self._choices(letters[1:], {**bound, letter: index}, further)

    def _certainly(self, statement: Node, bound: Bound) -> bool:
        truth = self.at(statement, bound).truth
        if truth == UNSURE:
            raise Unknown
        return bool(truth == TRUE)

    def everywhere(self, tree: Node, instances: Iterable[Bound]) -> Judgement:
        """An expression counts as true, so that all it can do is be undefined."""
        return self._all([self.at(tree, bound) for bound in instances])

    def at(self, tree: Node, bound: Bound) -> Judgement:
        truth, gaps = self._any([self._judge(choice, bound) for choice in self.facts.choices(tree)])
        return Judgement(min(components(truth)) if type(truth) is Random else truth, gaps)

    def _judge(self, node: Node, bound: Bound) -> Judgement:
        if isinstance(node, Relation):
            sides = [self.evaluation.shared(side, bound) for side in node.args]
            # Of a = b = 1, mending a = b first would be in vain.
            last = len(sides) - 1
            are_equal = node.operators.count("=") == last
            pairs = [(k, last if are_equal else k + 1) for k in range(last)]
            return self._all([self._link(node, *pair, sides, bound) for pair in pairs])
        if isinstance(node, (And, Or)):
            parts = [self._judge(part, bound) for part in node.args]
            return self._all(parts) if isinstance(node, And) else self._any(parts)
        if isinstance(node, ForAll):
            return (
                self._judge(node.statement, bound) if self._certainly(node.guard, bound) else Judgement(TRUE)
            )
        self.evaluation.shared(node, bound)
        return Judgement(TRUE)

    def _link(self, node: Relation, k: int, other: int, sides: Sequence[Value], bound: Bound) -> Judgement:
        left, operator, right = node.args[k], node.operators[k], node.args[other]
        difference = sides[k] - sides[other]
        is_matrix = type(difference) is grids.Grid
        if operator not in "=≠" and (is_matrix or self.facts.is_matrix(left) or self.facts.is_matrix(right)):
            raise Unknown
        truths = grids.each(lambda entry: pointwise(self._compare, entry, operator), difference)
        truth = pointwise(max if operator == "≠" else min, *grids.entries(truths)) if is_matrix else truths
        if truths == UNSURE and self._is_solved(Gap(left, "=", right, bound)):
            truth = truths = compare(0, operator)
        wanted = TRUE if _holds(truth) else FALSE
        places = [place for place, found in enumerate(components(truths)) if found == wanted]
        return Judgement(truth, [Gap(left, operator, right, bound, place) for place in places])

    def _is_solved(self, gap: Gap) -> bool:
        cells = self.evaluation.world.cells
        return any(
            type(x) is Real and x.solves and x.solves.settles(gap, cell, cells) for cell, x in cells.items()
        )

    def _compare(self, difference: Value, operator: Comparison) -> int:
        truth = compare(difference, operator)
        # Telling an irrational number from 0 is dear when they are close.
        is_close = type(difference) is Real and (truth == UNSURE or not sign(difference))
        self.evaluation.budget.spend(30 * difference.depth if is_close else 5)
        return truth

    def _all(self, parts: Sequence[Judgement]) -> Judgement:
        if len(parts) < 2:
            return parts[0] if parts else Judgement(TRUE)
        truth = pointwise(min, *(part.truth for part in parts))
        holds = _holds(truth)
        return Judgement(truth, [*part.gaps for part in parts if _holds(part.truth) == holds])

    def _any(self, parts: Sequence[Judgement]) -> Judgement:
        if len(parts) == 1:
            return parts[0]
        truth = pointwise(max, *(part.truth for part in parts))
        if _holds(truth):
            return Judgement(truth, [*part.gaps for part in parts if _holds(part.truth)])
        turn, self._turn = self._turn, self._turn // len(parts) or self._turn
        return Judgement(truth, parts[turn % len(parts)].gaps)


def _holds(truth: Value) -> bool:
    return bool((min(truth.table) if type(truth) is Random else truth) == TRUE)
