"""Find-the-mistake exercises: one slip, and the later lines as they would follow from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice
from random import Random
from typing import NamedTuple

from derivant.check.chain import Chain
from derivant.check.parts import CheckedPart, CheckedStep, check_step
from derivant.check.statements import families
from derivant.document.unfold import TooLarge
from derivant.explain import near_misses, slips
from derivant.notation import tree
from derivant.notation.shapes import ShapeError
from derivant.notation.tree import Line, Node
from derivant.notation.walk import map_children, walk

_MAX_SLIPS = 9
_MAX_GUESSES = 250


class Seeded(NamedTuple):
    slip: int  # the number of the wrong step
    lines: tuple[Line, ...]


def seeded(model: CheckedPart, seed: int) -> Seeded | None:
    """None if no slip can be carried to the end. The last line is the last resort, as the goal shows it."""
    rng = Random(f"{seed} {model.part.name}")
    right = [step.math for step in model.part.steps if step.math]
    inner = list(range(1, len(right) - 1))
    rng.shuffle(inner)
    early = ((k, line) for k in inner for _, line in islice(slips(model.steps[k], rng), 3))
    last = ((len(right) - 1, line) for _, line in slips(model.steps[-1], rng))
    for k, line in chain(islice(early, _MAX_SLIPS), last):
        if (carried := _carried(line, model.steps[k:])) is not None:
            return Seeded(k, (*right[:k], *carried))
    return None


def _carried(slip: Line, steps: Sequence[CheckedStep]) -> list[Line] | None:
    lines, checked = [slip], _in_place_of(steps[0], slip, steps[0].chain)
    for step in steps[1:]:
        assert checked.step.math and steps[len(lines) - 1].step.math
        guesses = islice(_guesses(step, steps[len(lines) - 1].step.math, checked.step.math), _MAX_GUESSES)
        before = checked.following
        names = families(checked.step.math.body, *(s.step.math.body for s in steps if s.step.math))
        likely = (
            line for line in guesses if families(line.body) <= names and _may_follow(line, step, before)
        )
        trials = (_in_place_of(step, line, before) for line in likely)
        found = next((trial for trial in trials if trial.outcome.verdict == "proved"), None)
        if found is None or found.step.math is None:
            return None
        lines.append(found.step.math)
        checked = found
    return lines


def _in_place_of(step: CheckedStep, line: Line, before: Chain) -> CheckedStep:
    return check_step(replace(step.step, math=line), before, "given", None)


def _may_follow(line: Line, step: CheckedStep, before: Chain) -> bool:
    try:
        return not before.broken and before.putting(step.step.at).holds_quickly(line)
    except (ShapeError, TooLarge):
        return False


def _guesses(step: CheckedStep, right: Line | None, wrong: Line) -> Iterator[Line]:
    """The step's line with the same change as the line before, with another slip, or with other signs."""
    line = step.step.math
    assert line is not None and right is not None
    was, now = _change(right.body, wrong.body)
    yield Line(_replaced(line.body, was, now), line.opener)
    yield from near_misses(step)
    terms = [term for node in walk(line.body) if isinstance(node, tree.Add) for term in node.args]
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
