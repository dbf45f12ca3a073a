"""Padding made by rule, on every derivation of the library that has a line between its ends."""

from dataclasses import replace

import pytest
import yaml

from derivant.course import library
from derivant.course.exercise import Exercise
from derivant.course.handout import written
from derivant.document.load import load
from derivant.notation.tree import ONE, STATEMENTS, TWO, ZERO, Add, Div, Line, Mul, Neg, Relation
from derivant.notation.walk import map_children

PADDINGS = (
    lambda side: Add((side, ZERO)),
    lambda side: Mul((ONE, side)),
    lambda side: Div(Mul((TWO, side)), TWO),
    lambda side: Add((side, side, Neg(side))),
    lambda side: Add((Mul((TWO, side)), Neg(side))),
)


def on_each_side(node, pad):
    if isinstance(node, Relation):
        return node.rebuilt([pad(side) for side in node.args])
    return (
        map_children(node, lambda child: on_each_side(child, pad))
        if isinstance(node, STATEMENTS)
        else pad(node)
    )


def backwards(node):
    node = map_children(node, backwards)
    return Add(node.args[::-1]) if isinstance(node, Add) else node


def padded(line):
    return [Line(on_each_side(line.body, pad), line.opener) for pad in PADDINGS]


@pytest.mark.parametrize("name", library.names())
def test_padding_gains_nothing_and_reordering_loses_nothing(name):
    exercise = Exercise(replace(load(library.text(name)), exercise="derive"))

    def share(task, lines):
        rows = ([text.value for text in written(line)] for line in lines)
        steps = [row if row[1:] else row[0] for row in rows]
        marked = exercise.mark(
            yaml.dump({"parts": [{"name": task.name or "any", "steps": steps}]}, width=10**6)
        )
        return marked.score / task.points

    for task in exercise.tasks.values():
        first, *inner, last = (step.math for step in task.part.steps)
        assert share(task, [Line(backwards(line.body), line.opener) for line in (*inner, last)]) == 1
        if inner:
            assert share(task, [*padded(first), *padded(last), last]) <= 0.2 + 1e-9
