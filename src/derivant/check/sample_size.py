"""When n is a number to be worked out, as in n = (1.96σ/E)², and not the length of any data."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from derivant.check.hypotheses import UNUSABLE
from derivant.check.setting import Hypothesis, Setting, Tools
from derivant.check.statements import families, is_statement
from derivant.check.values import assuming_positive
from derivant.document.model import Step
from derivant.notation import tree
from derivant.notation.reading.drafts import N
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Node, Relation, relation
from derivant.notation.walk import every_node

IS_POSITIVE = assuming_positive(N)


def counts_nothing(trees: Iterable[Node], symbols: Symbols) -> bool:
    def has_a_range(node: Node) -> bool:
        is_data = isinstance(node, tree.Symbol) and bool(node.indices or node.name in symbols.ranges)
        return is_data or isinstance(node, tree.Series)

    return not symbols.shapes and not any(map(has_a_range, every_node(trees)))


def _statements(steps: Sequence[Step]) -> list[Node]:
    return [step.math.body for step in steps if step.math and is_statement(step.math.body)]


def _ends_in_a_contradiction(lines: Sequence[Node]) -> bool:
    """A part that ends in 0 = 1 is meant to show that no whole n will do."""
    return bool(lines) and not families(lines[-1])


def asks_for_a_fraction(steps: Sequence[Step], hypotheses: Sequence[Hypothesis], tools: Tools) -> bool:
    """Between equations that no whole n meets, any step would be proved."""
    if _ends_in_a_contradiction(lines := _statements(steps)):
        return False
    values = [relation(symbol, "=", value) for step in steps for symbol, value in step.at]
    results = [*hypothesis.holds for hypothesis in hypotheses if hypothesis.kind == "result"]
    assumed = tuple(hypothesis for hypothesis in hypotheses if hypothesis.kind == "assumption")
    known = [tree.And((*results, *values))] if results else []
    if any(is_met_only_by_fractions(statement, tools) for statement in (*lines, *known)):
        return True
    return bool(lines and assumed) and is_met_only_by_fractions(lines[0], tools, assumed)


def is_met_only_by_fractions(statement: Node, tools: Tools, assumed: tuple[Hypothesis, ...] = ()) -> bool:
    nodes = every_node([statement])
    if N not in nodes or not any(isinstance(node, Relation) and "=" in node.operators for node in nodes):
        return False
    with suppress(*UNUSABLE):
        said = tools.prepared(statement)
        setting = Setting(tools, assumed)
        return setting.requiring(said).excludes(said) and is_met_by_a_real_n(said, setting)
    return False


def is_met_by_a_real_n(statement: Node, setting: Setting) -> bool:
    """Whether it can hold with the hypotheses once n is any positive number."""
    wider = Setting(with_real_n(setting.tools), (*setting.hypotheses, IS_POSITIVE))
    return wider.search((statement,)).point is not None


def asks_for_a_negative(steps: Sequence[Step], tools: Tools) -> bool:
    """From a first line that no positive n meets, such as n + 5 < 2, anything like it would follow."""
    first = steps[0].math.body if steps and steps[0].math else None
    if first is None or not is_statement(first) or families(first) != {N.family}:
        return False
    if _ends_in_a_contradiction(_statements(steps)):
        return False
    with suppress(*UNUSABLE):
        real = with_real_n(tools)
        said = real.prepared(first)
        if Setting(real, (IS_POSITIVE,)).requiring(said).excludes(said):
            return Setting(real).search((said,)).point is not None
    return False


def with_real_n(tools: Tools) -> Tools:
    return tools.changed(replace(tools.symbols, counts=tools.symbols.counts - {N.family}))
