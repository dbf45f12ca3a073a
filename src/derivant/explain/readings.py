"""Notation that was read by the rules, but perhaps not as it was meant."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

from derivant.check.statements import right_end
from derivant.explain.comparison import Comparison
from derivant.explain.trees import replaced, unsigned, written_nodes
from derivant.notation.printing import to_unicode
from derivant.notation.tree import Mul, Name, Node, Number, Sum, Symbol, number, relation
from derivant.notation.walk import free_symbols

_SIGMA, _I = Name("Σ"), Symbol(Name("i"))


def unintended(step: Comparison) -> str:
    symbols = [symbol for line in (step.old, step.new) for symbol in free_symbols(line)]
    names = {getattr(node, "name", None) for line in (step.old, step.new) for node in written_nodes(line)}
    if _SIGMA in names - step.tools.symbols.shapes.keys():
        return r"`\Sigma` is read as a letter; for a sum, write `\sum`"
    if _I in symbols and not any(symbol.indices for symbol in symbols):
        return "every symbol is a real number, so i is not read as √−1"
    for symbol in symbols:
        capital = symbol.name._replace(base=symbol.name.base.upper())
        if len(symbol.indices) == 2 and capital != symbol.name and capital in step.tools.symbols.shapes:
            entry = to_unicode(Symbol(capital, symbol.indices))
            return f"{to_unicode(symbol)} is read as data of its own; an entry of the matrix is {entry}"
    return _over_one_index(step) or _as_product(step) or _as_exact(step)


def _over_one_index(step: Comparison) -> str:
    """A sum over j ≠ i leaves i free, and the other line has no i."""
    for line, other in ((step.old, step.new), (step.new, step.old)):
        lone = set(step.free_indices(line)).difference(step.free_indices(other))
        for node in written_nodes(line) if lone else ():
            limits = [s for limit in node.children[1:] for s in free_symbols(limit)]
            if isinstance(node, Sum) and (free := next((s for s in limits if s.name in lone), None)):
                own, fixed = to_unicode(node.index), to_unicode(free)
                return (
                    f"a sum here is read as one over {own} alone, for a fixed {fixed}; "
                    rf"for one over pairs, put `\sum_{fixed}` before it"
                )
    return ""


def _as_product(step: Comparison) -> str:
    """Few would bracket the z of σ(z) if they meant a product."""
    text = step.checked.report.text
    for node in written_nodes(step.line.body):
        for left, right in pairwise(node.args) if isinstance(node, Mul) else ():
            if isinstance(left, Symbol) and isinstance(unsigned(right), Symbol) and left.span and right.span:
                between = text[left.span[1] : right.span[0]].removeprefix(r"\left")
                if between == "(" and not left.indices and not left.name.base.isascii():
                    name, value = to_unicode(left), to_unicode(right)
                    return (
                        f"{name}({value}) is read as {name} times {value}; "
                        f"if {name} is a function, define it, or list it under `declare` as a `function`"
                    )
    return ""


def _as_exact(step: Comparison) -> str:
    """A decimal that is right to its last place."""
    point, old, new = step.checked.outcome.point, right_end(step.old), right_end(step.new)
    for node in written_nodes(step.line.body):
        places = len(step.checked.report.text[slice(*node.span or (0, 0))].partition(".")[2])
        if isinstance(node, Number) and places > 1 and point and not step.in_old(node):
            half = Fraction(1, 2 * 10**places)
            nudges: list[dict[Node, Node]] = [{node: number(node.value + gap)} for gap in (-half, half)]
            ends = [replaced(new, nudge.get) for nudge in nudges]
            if {point.holds(relation(old, "<", end)) for end in ends} == {True, False}:
                return (
                    f"{to_unicode(node)} is read as exact, though it is right as a rounded value; "
                    "keep the exact value in the line, and give the rounded one under `why`"
                )
    return ""
