"""The work that is still in a line: the moves that would multiply it out, and solve it."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from math import nan, pow, prod
from random import Random

from derivant.check.statements import unguarded
from derivant.course.entries import entrywise
from derivant.course.expansion import BIT, Expansion, Monomial, cleared, expanded, surviving
from derivant.course.tidy import Factor, Term, Terms, Tidier, depends, lone, scaled, without_common_factors
from derivant.notation.tree import Family, Node, Relation
from derivant.notation.walk import alternatives, conjuncts

# A kind of work, and what it is to be done to.
type Task = tuple[str, Hashable]
type Sides = tuple[Terms, Terms]

_STAGES = ("separate", "gather", "isolate")
# The kinds of work that only move terms about.
SOLVING = ("clear", *_STAGES)
_TRANSPARENT = (
    "bracket",
    "mean",
    "sum",
    "derivative",
    "definition",
    "result",
    "E",
    "Cov",
    "tr",
    "transpose",
    "norm",
)
_ENCLOSING = ("sum", "product", "derivative", "definition", "result", "E", "Cov")


@dataclass(frozen=True)
class Work:
    """Beside the moves, `term` tasks are the terms that result, and `piece` tasks the parts of the line."""

    tasks: Counter[Task]
    # The monomials that do not cancel.
    terms: frozenset[Monomial]
    # Expressions that differ only by plain algebra have the same one. Equations have none.
    fingerprint: float = field(default=nan, compare=False)


def equations(statement: Node) -> list[Relation]:
    cases = alternatives(unguarded(statement))
    found = (*conjuncts(unguarded(piece)) for case in cases for piece in conjuncts(case))
    return [*entrywise(link) for link in found if isinstance(link, Relation)]


def work_in(pieces: Sequence[Node], tidy: Tidier, unknowns: frozenset[Family]) -> Work:
    """Of one expression, or of equations that stand together."""
    tasks: Counter[Task] = Counter()
    terms: set[Monomial] = set()
    enclosed: set[Monomial] = set()
    sides: list[Sides] = []
    for piece in pieces:
        if isinstance(piece, Relation):
            left, right = without_common_factors(tidy(piece.args[0]), tidy(piece.args[1]), unknowns)
            if (left, right) in sides or (right, left) in sides:
                continue
            sides.append((left, right))
            written, expansion = left + right, cleared(left + scaled(right, -1))
        else:
            expansion = expanded(written := tidy(piece))
        tasks.update(_moves(expansion))
        terms |= surviving(expansion)
        for inner in map(expanded, _arguments(written)):
            tasks.update(_moves(inner))
            enclosed |= surviving(inner)
        for part in _parts(written):
            tasks["piece", part] = 1
    tasks.update(("term", monomial) for monomial in terms)
    tasks.update(_unsolved(sides, unknowns))
    if unknowns and any(_divides_by(unknowns, left + right) for left, right in sides):
        tasks["clear", None] = 1
    return Work(tasks, frozenset(terms | enclosed), _value(written) if pieces and not sides else nan)


def _value(terms: Terms) -> float:
    """With an arbitrary number for each symbol, sum, function and defined name."""

    def of_factor(factor: Factor, power: float) -> float:
        base = _value(factor.parts[0]) if factor.kind == "bracket" else 1 + Random(hash(factor)).random()
        return pow(abs(base) if power % 1 else base, power)

    try:
        return sum(term.coefficient * prod(starmap(of_factor, term.powers)) for term in terms)
    except ArithmeticError, ValueError:
        return nan


def _moves(expansion: Expansion) -> Iterator[Task]:
    for monomial, moves in expansion:
        yield from ((move, monomial) for move, bit in BIT.items() if moves & bit)


def _arguments(terms: Terms) -> Iterator[Terms]:
    """What stands inside a function or a root. To wrap a line in one must not hide its work."""
    for term in terms:
        for factor, power in term.powers:
            if factor.kind not in _TRANSPARENT:
                yield from factor.parts
            elif power % 1:
                yield lone(factor)


def _parts(terms: Terms) -> Iterator[Hashable]:
    for term in terms:
        for factor, power in term.powers:
            if factor.kind != "symbol":
                yield factor, abs(power)
            if factor.kind not in ("mean", "definition", "result"):
                yield from (*_parts(inner) for inner in factor.parts)


def _divides_by(unknowns: frozenset[Family], terms: Terms) -> bool:
    """Whether an unknown is in a denominator, or will be once the derivatives are taken."""
    monomials = (monomial for each in (terms, *_arguments(terms)) for monomial, _ in expanded(each))
    return any(power < 0 and atom.depends & unknowns for monomial in monomials for atom, power in monomial)


def _unsolved(equations: Sequence[Sides], unknowns: frozenset[Family]) -> Iterator[Task]:
    present = [depends(left + right) & unknowns for left, right in equations]
    for unknown in unknowns if equations else ():
        done = {*_stages(near, far, unknown) for sides in equations for near, far in (sides, sides[::-1])}
        yield from ((stage, unknown) for stage in _STAGES if stage not in done)
    if len(unknowns) > 1 and equations and not any(len(found) == 1 for found in present):
        yield "eliminate", None


def _stages(near: Terms, far: Terms, unknown: Family) -> Iterator[str]:
    """How far the unknown is from standing alone on the near side."""
    holding = [term for term in near if unknown in depends((term,))]
    if not holding or unknown in depends(far):
        return
    # The answer with a number added to both sides is still the answer.
    if (
        len(holding) == 1
        and _is_symbol(holding[0])
        and all(not t.powers for t in near + far if t != holding[0])
    ):
        yield from _STAGES
    if len(holding) == len(near) and far:
        yield "separate"
    if len(holding) == 1 and _stands_free(tuple(holding), unknown):
        yield "gather"
        if len(near) == 1 and _is_symbol(near[0]):
            yield from _STAGES


def _is_symbol(term: Term) -> bool:
    return [(factor.kind, power > 0) for factor, power in term.powers] == [("symbol", True)]


def _stands_free(terms: Terms, unknown: Family) -> bool:
    return all(
        factor.kind not in _ENCLOSING and all(_stands_free(part, unknown) for part in factor.parts)
        for term in terms
        for factor, _ in term.powers
        if unknown in factor.depends
    )
