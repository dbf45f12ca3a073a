"""Ways of writing that a marker would read through, put into the terms of the model."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from derivant.check.hypotheses import UNUSABLE
from derivant.check.likeness import outline
from derivant.check.opening import with_values_so_far
from derivant.check.parts import CheckedPart
from derivant.check.setting import Tools
from derivant.check.statements import right_end
from derivant.document.model import Definitions, Step
from derivant.explain.customs import estimated_by
from derivant.explain.trees import replaced
from derivant.notation.tree import ZERO, Apply, Derivative, Line, Name, Node, Relation, Symbol
from derivant.notation.walk import every_node


class Meant(NamedTuple):
    step: Step
    # Where a derivative is being worked out, what the line says of it. The step then sets that to 0.
    identity: Line | None


def left_end(node: Node) -> Node:
    return node.args[0] if isinstance(node, Relation) else right_end(node)


class Habits:
    def __init__(self, model: CheckedPart, unknowns: Iterable[Name]) -> None:
        first, setting = model.part.steps[0].math, model.steps[0].following.setting
        assert first is not None
        self._first, self._unknowns = first.body, tuple(unknowns)
        lines = [step.math.body for step in model.part.steps if step.math]
        lines += [*hypothesis.holds for hypothesis in setting.hypotheses]
        lines += [definition.body for definition in setting.tools.definitions.values()]
        self._names = {node.name for node in every_node(lines) if isinstance(node, (Symbol, Apply))}
        start = left_end(self._first)
        self._starts = list(dict.fromkeys((start, *with_values_so_far(start, model.part.steps))))

    def is_the_subject(self, left: Node, tools: Tools) -> bool:
        """Whether it is what the model begins with, perhaps at the model's values, or a new name for that."""
        if isinstance(left, (Symbol, Apply)) and self._is_new(left.name, tools.definitions):
            return True
        with suppress(*UNUSABLE):
            own, *starts = (outline(tools.prepared(node), tools.symbols) for node in (left, *self._starts))
            return own in starts
        return False

    def _is_new(self, name: Name, definitions: Definitions) -> bool:
        return name not in self._names and all(name != defined for defined, _ in definitions)

    def as_meant(self, steps: Iterable[Step], definitions: Definitions) -> Iterator[Meant]:
        slope: Node | None = None
        for step in steps:
            assert step.math is not None
            line = step.math._replace(body=self._without_hats(step.math.body, definitions))
            is_set_to_zero = line.body == self._first or line == Line(ZERO, "=")
            identity = self._of_the_slope(line, goes_on=slope is not None)
            slope = right_end(identity.body) if identity else slope if is_set_to_zero else None
            equation = slope and Line(Relation((slope, ZERO), ("=",), slope.span))
            yield Meant(step._replace(math=equation or line), identity)

    def _without_hats(self, body: Node, definitions: Definitions) -> Node:
        """The solution of an equation in λ is often called λ̂, from any line on."""

        def unknown(node: Node) -> Node | None:
            if type(node) is not Symbol or node.indices or not self._is_new(node.name, definitions):
                return None
            found = [name for name in self._unknowns if _is_estimate(node.name, name)]
            return Symbol(found[0], (), node.span) if len(found) == 1 else None

        return replaced(body, unknown) if self._unknowns else body

    def _of_the_slope(self, line: Line, goes_on: bool) -> Line | None:
        """After dQ/db = 0, a line `dQ/db = B` or then `= C`, without any `= 0` at the end of that."""
        match self._first:
            case Relation((slope, value), ("=",)) if value == ZERO and _is_a_slope(slope):
                sides = line.body.args if isinstance(line.body, Relation) else (line.body,)
                signs = line.body.operators if isinstance(line.body, Relation) else ()
                if set(signs) <= {"="} and goes_on and line.opener == "=":
                    if len(sides) > 1 and sides[-1] == ZERO:
                        return Line(Relation(sides[:-1], signs[1:]) if len(sides) > 2 else sides[0], "=")
                    return None if sides == (ZERO,) else line
                if set(signs) == {"="} and not line.opener and sides[0] == slope and sides[-1] != ZERO:
                    return line
        return None


def _is_a_slope(node: Node) -> bool:
    return isinstance(node, Derivative) or (isinstance(node, Apply) and node.primes > 0)


def _is_estimate(name: Name, unknown: Name) -> bool:
    """A word below it, as in λ̂_MLE, changes nothing."""
    plain = estimated_by(name)
    if plain is None:
        return False
    return unknown == plain or (plain.label.isalpha() and unknown == plain._replace(label=""))
