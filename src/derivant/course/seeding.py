"""Find-the-mistake exercises: one slip, and the later lines as they would follow from it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

from derivant.check.chain import Chain
from derivant.check.parts import CheckedPart, CheckedStep, check_step
from derivant.check.statements import families
from derivant.course.writing import tokens_in
from derivant.document.unfold import TooLarge
from derivant.evaluate.search import Point
from derivant.explain.comparison import roomy_point
from derivant.explain.spoiling import near_misses
from derivant.notation import tree
from derivant.notation.shapes import ShapeError
from derivant.notation.tree import Line, Node
from derivant.notation.walk import map_children, walk

# The search is counted and not timed, so that a seed gives the same handout on every machine.
_STEPS_TRIED = 6
_SLIPS_A_STEP = 8
_GUESSES = 250
_PROOFS = 3


class Seeded(NamedTuple):
    slip: int  # the number of the wrong step
    lines: tuple[Line, ...]


def seeded(model: CheckedPart, seed: int) -> Seeded | None:
    """None if no slip can be carried to the end. The last line is the last resort, as the goal shows it."""
    rng, search = Random(f"{seed} {model.part.name}"), _Search(model.steps)
    last = len(model.steps) - 1
    for k in (*rng.sample(range(1, last), last - 1)[:_STEPS_TRIED], last):
        for slip in islice(search.slips(k, rng), _SLIPS_A_STEP):
            lines = search.carried(k, slip)
            if lines and _has_one_slip(model.steps[k:], lines):
                return Seeded(k, (*search.lines[:k], *lines))
    return None


class _Search:
    """Guesses are tried at one point, which is far quicker than to check them. Only the result is checked."""

    def __init__(self, steps: Sequence[CheckedStep]) -> None:
        self._steps = steps
        self.lines = [step.step.math for step in steps if step.step.math]
        self._near = cache(lambda k: list(dict.fromkeys(near_misses(steps[k]))))
        self._names = families(*(line.body for line in self.lines))

    def slips(self, k: int, rng: Random) -> Iterator[Line]:
        """A believable slip loses or misplaces what the line has, and invents nothing."""
        chain, lines = self._steps[k].chain.putting(self._steps[k].step.at), self._near(k)
        own = tokens_in([self.lines[k].body])
        point = _point_on(chain)
        for line in rng.sample(lines, len(lines)):
            if point and tokens_in([line.body]) <= own and _follows_at(point, chain, line) is False:
                yield line

    def carried(self, slip: int, line: Line) -> list[Line] | None:
        lines, chain = [line], _after(self._steps[slip].chain.putting(self._steps[slip].step.at), line)
        for k in range(slip + 1, len(self._steps)):
            chain = chain.putting(self._steps[k].step.at)
            if (found := self._next(k, lines[-1], chain)) is None:
                return None
            lines.append(found)
            chain = _after(chain, found)
        return lines

    def _next(self, k: int, wrong: Line, chain: Chain) -> Line | None:
        if (point := _point_on(chain)) is None:
            return None
        guesses = islice(_guesses(self.lines[k], self.lines[k - 1], wrong, self._near(k)), _GUESSES)
        fresh = (line for line in guesses if line.body != wrong.body and families(line.body) <= self._names)
        likely = (line for line in fresh if _follows_at(point, chain, line))
        return next(filter(chain.holds_quickly, islice(likely, _PROOFS)), None)


def _point_on(chain: Chain) -> Point | None:
    solved = () if chain.of_expressions or chain.claimed else (chain.before,)
    return roomy_point(chain.setting, (chain.before,), solved)


def _follows_at(point: Point, chain: Chain, line: Line) -> bool | None:
    try:
        obligations, _ = chain.advanced(line, chain.setting.tools.prepared(line.body))
    except ShapeError, TooLarge:
        return None
    return point.holds(obligations[0].goal)


def _after(chain: Chain, line: Line) -> Chain:
    body = chain.setting.tools.prepared(line.body)
    following = chain.advanced(line, body)[1]
    return following._replace(setting=chain.setting.requiring(following.newest(body)))


def _has_one_slip(steps: Sequence[CheckedStep], lines: Sequence[Line]) -> bool:
    chain = steps[0].chain
    for k, (step, line) in enumerate(zip(steps, lines, strict=True)):
        checked = check_step(step.step._replace(math=line), chain, "given", None)
        if checked.outcome.verdict != ("proved" if k else "wrong") or checked.outcome.flaw:
            return False
        chain = checked.following
    return True


def _guesses(line: Line, right: Line, wrong: Line, slips: Sequence[Line]) -> Iterator[Line]:
    """The line with the same change as the line before, with another slip, or with other signs."""
    was, now = _change(right.body, wrong.body)
    yield Line(_replaced(line.body, was, now), line.opener)
    yield from slips
    terms = [*node.args for node in walk(line.body) if isinstance(node, tree.Add)]
    for count in (2, 3, 4):
        for flipped in combinations(terms, count):
            yield Line(_negated(line.body, {id(term) for term in flipped}), line.opener)


def _change(right: Node, wrong: Node) -> tuple[Node, Node]:
    """The smallest piece in which the two differ."""
    if type(right) is type(wrong) and len(right.children) == len(wrong.children):
        differing = [pair for pair in zip(right.children, wrong.children, strict=True) if pair[0] != pair[1]]
        if len(differing) == 1:
            return _change(*differing[0])
    return right, wrong


def _replaced(node: Node, was: Node, now: Node) -> Node:
    return now if node == was else map_children(node, lambda child: _replaced(child, was, now))


def _negated(node: Node, chosen: set[int]) -> Node:
    inner = map_children(node, lambda child: _negated(child, chosen))
    if id(node) not in chosen:
        return inner
    return inner.arg if isinstance(inner, tree.Neg) else tree.Neg(inner)
