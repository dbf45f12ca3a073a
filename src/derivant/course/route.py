"""The places that a chain passes through, each as the work that is still in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import combinations, islice
from typing import Literal, NamedTuple

from derivant.check.parts import CheckedStep
from derivant.check.setting import Obligation
from derivant.check.statements import COMPARISONS, families, is_statement, right_end, written
from derivant.check.verdicts import StepReport
from derivant.course.tidy import Tidier
from derivant.course.work import Work, equations, work_in
from derivant.course.writing import Bag, shapes_in
from derivant.document.model import Definitions, Part
from derivant.explain.trees import replaced
from derivant.notation import tree
from derivant.notation.tree import Family, Node, Relation, relation
from derivant.notation.walk import is_equation, links

_MAX_READINGS = 20
_SWEEPING = ("collect", "factorise", "solve", "both-sides", "result")

# A slip is `named` if it is close to a true step: one from the table of mistakes, or nearly the model's line.
type Standing = Literal["proved", "slip", "named slip", "open"]


class Stop(NamedTuple):
    """A line, or one link of a line `a = b = c`. It has got as far as the furthest of its `works`."""

    pieces: tuple[Node, ...]
    works: tuple[Work, ...]

    @property
    def shapes(self) -> Bag:
        return shapes_in(self.pieces)


class Stage(NamedTuple):
    """A stop on a student's route. `step` is the number of its step in the part."""

    step: int
    stop: Stop
    standing: Standing
    is_one_move: bool = False

    @property
    def is_slip(self) -> bool:
        return self.standing in ("slip", "named slip")


class Surveyor:
    """Reads the lines of one part. `names` are the definitions that come with the exercise."""

    def __init__(self, part: Part, first: CheckedStep, names: Definitions) -> None:
        chain = first.following
        assert chain.result is not None
        self.of_expressions = chain.of_expressions or first.role != "given"
        goal = chain.setting.tools.prepared(part.goal) if part.goal else None
        self.unknowns = chain.unknowns or (_solved_in(goal) if goal else frozenset())
        found = (*h.holds for h in chain.setting.hypotheses if h.kind == "result")
        results = {
            name: value
            for held in found
            if not isinstance(held, tree.Or)
            for link in equations(held)
            for name, value in _values(link)
            if name not in self.unknowns
        }
        tidy = Tidier(part.symbols, {name: d.is_mean for name, d in names.items()}, results)
        self._work = lru_cache(maxsize=2048)(partial(work_in, tidy=tidy, unknowns=self.unknowns))
        self.start = self.stop(self.pieces(chain.result))
        self._width = max(len(self.start.pieces), len(self.unknowns))
        if goal is not None and not self.of_expressions and not is_statement(goal):
            goal = _ending_in(chain.result, goal)
        self.goal = self.stop(self.pieces(goal)) if goal else None

    def pieces(self, line: Node) -> tuple[Node, ...]:
        return (right_end(line),) if self.of_expressions else tuple(equations(line))

    def stop(self, *readings: Sequence[Node]) -> Stop:
        works = tuple(self._work(tuple(reading)) for reading in readings)
        return Stop(tuple(readings[0]), works)

    def stops(self, checked: CheckedStep) -> tuple[Stop, ...]:
        """None for a line that says nothing, or cannot be measured."""
        line, result = checked.step.math, checked.following.result
        if line is None or result is None or checked.following.broken:
            return ()
        try:
            return tuple(self._stops(checked, result))
        except ArithmeticError, RecursionError:
            return ()

    def _stops(self, checked: CheckedStep, result: Node) -> Iterator[Stop]:
        line = checked.step.math
        assert line is not None
        continues = line.opener in COMPARISONS
        has_links = isinstance(line.body, Relation) and len(line.body.args) > (1 if continues else 2)
        if has_links and (checked.outcome.verdict == "proved" or _has_a_claim_a_link(checked)):
            body = checked.chain.setting.tools.prepared(line.body)
            assert isinstance(body, Relation)
            if self.of_expressions:
                new_sides = body.args if continues else body.args[1:]
                yield from (self.stop([side]) for side in new_sides)
                return
            if continues or set(body.operators) == {"="}:
                ends = (
                    [_ending_in(result, side) for side in body.args] if continues else _in_turn(body, checked)
                )
                yield from (self.stop(equations(end)) for end in ends)
                return
        pieces = self.pieces(result)
        if not self.of_expressions and (checked.following.weakened or len(pieces) > self._width):
            pieces = tuple(piece for piece in pieces if not _says_nothing(piece, checked))
        if len(pieces) > self._width:
            yield self.stop(pieces, *islice(combinations(pieces, self._width), _MAX_READINGS))
        elif pieces:
            yield self.stop(pieces)

    def stops_with(self, line: Node | None, identity: Node | None) -> tuple[Stop, ...]:
        """Where the line would be with an identity that was worked out beside it put in."""
        if line is None or not is_equation(identity):
            return ()
        pieces = self.pieces(line)
        changed = tuple(replaced(piece, {identity.args[0]: identity.args[1]}.get) for piece in pieces)
        with suppress(ArithmeticError, RecursionError):
            return (self.stop(changed),) if changed != pieces else ()
        return ()

    def completed(self, stop: Stop, whole: Stop) -> Stop:
        """With the equations put back that an arrow has dropped: to drop one is not to work on it."""
        terms = stop.works[0].terms
        others = sorted(whole.pieces, key=lambda piece: len(self.stop([piece]).works[0].terms & terms))
        return self.stop([*stop.pieces, *others[: len(whole.pieces) - len(stop.pieces)]])


def stages_of(steps: Sequence[tuple[CheckedStep, Sequence[Stop]]], surveyor: Surveyor) -> list[Stage]:
    """From the steps after the first, which are numbered from 1, and their stops."""
    stages: list[Stage] = []
    whole = surveyor.start
    for number, (checked, stops) in enumerate(steps, 1):
        verdict = checked.outcome.verdict
        standing: Standing = "proved" if verdict == "proved" else "slip" if verdict == "wrong" else "open"
        for k, stop in enumerate(stops):
            has_dropped = checked.following.weakened and len(stop.pieces) < len(whole.pieces)
            whole = surveyor.completed(stop, whole) if has_dropped else stop
            is_true = len(stops) > 1 and _has_a_claim_a_link(checked) and _link_holds(checked, k)
            stages.append(Stage(number, whole, "proved" if is_true else standing))
    return stages


def _has_a_claim_a_link(checked: CheckedStep) -> bool:
    """Whether it is a wrong line such as `= a = b = c`, of which some links may be right."""
    outcome = checked.outcome
    return outcome.verdict == "wrong" and len(outcome.obligations) > 1 and not outcome.obligations[0].given


def _link_holds(checked: CheckedStep, place: int) -> bool:
    return checked.following.setting.attempt(checked.outcome.obligations[place], 0).proved


def is_one_move(checked: CheckedStep, report: StepReport) -> bool:
    """Whether the proof used a single law. One that merely ends a larger jump does not count."""
    kinds = [move.kind for move in report.moves if move.weight]
    return len(kinds) == 1 and kinds[0] not in _SWEEPING and not checked.chain.weakened


def _says_nothing(statement: Node, checked: CheckedStep) -> bool:
    return checked.following.setting.attempt(Obligation(statement), 0).proved


def _in_turn(line: Relation, checked: CheckedStep) -> list[Node]:
    """`a = b = c = d`, where only b = c is no identity, passes through a = c, b = c and b = d."""
    sides = line.args
    k = next((k for k, link in enumerate(links(line)) if not _says_nothing(link, checked)), 0)
    pairs = [(left, sides[k + 1]) for left in sides[:k]] + [(sides[k], right) for right in sides[k + 1 :]]
    return [relation(left, "=", right) for left, right in pairs]


def _ending_in(statement: Node, end: Node) -> Node:
    if not is_statement(statement):
        return end
    *others, last = statement.children
    return statement.rebuilt([*others, _ending_in(last, end)])


def _values(link: Relation) -> Iterator[tuple[Family, Node]]:
    for side, other in (link.args, link.args[::-1]) if link.operators == ("=",) else ():
        if isinstance(side, tree.Symbol) and not side.indices and side.family not in families(other):
            yield side.family, other
            return


def _solved_in(goal: Node) -> frozenset[Family]:
    sides = (link.args for link in equations(goal)) if is_statement(goal) else ()
    found = (next((s for s, other in (pair, pair[::-1]) if _is_alone(s, other)), None) for pair in sides)
    return frozenset(*families(side) for side in found if side)


def _is_alone(side: Node, other: Node) -> bool:
    base = side.base if isinstance(side, tree.Pow) else side
    return isinstance(base, tree.Symbol) and written(side) is side and base.family not in families(other)
