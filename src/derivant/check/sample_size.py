"""When n is a number to be worked out, as in n = (1.96σ/E)², and not the length of any data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from derivant.algebra.claims import Claim
from derivant.check.setting import Hypothesis, Tools
from derivant.check.statements import families, is_statement
from derivant.notation import tree
from derivant.notation.reading.drafts import N
from derivant.notation.reading.folding import calculated
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Node, Relation, relation
from derivant.notation.walk import alternatives, conjuncts, every_node

_POSITIVE = relation(N, ">", tree.ZERO)
IS_POSITIVE = Hypothesis("assumption", "n > 0", (Claim(_POSITIVE),), (_POSITIVE,))


def counts_nothing(trees: Iterable[Node], symbols: Symbols) -> bool:
    def has_a_range(node: Node) -> bool:
        is_data = isinstance(node, tree.Symbol) and bool(node.indices or node.name in symbols.ranges)
        return is_data or isinstance(node, tree.Series)

    return not symbols.shapes and not any(map(has_a_range, every_node(trees)))


def is_given_a_fraction(lines: Sequence[Node]) -> bool:
    """As by n = 216.09. No whole n meets that, so any false equation would be as good."""
    return any(
        all(any(map(_gives_a_fraction, conjuncts(case))) for case in alternatives(line))
        for line in lines
        if is_statement(line)
    )


def _gives_a_fraction(link: Node) -> bool:
    if not isinstance(link, Relation) or link.operators != ("=",) or N not in link.args:
        return False
    value = calculated(link.args[link.args[0] == N])
    if isinstance(value, tree.Number):
        return value.value > 0 and value.whole is None
    return not families(value)


def with_real_n(tools: Tools) -> Tools:
    return tools.changed(replace(tools.symbols, counts=tools.symbols.counts - {N.family}))
