"""Partial fractions, so that Σ x/(1 + x) + Σ 1/(1 + x) comes to n."""

from collections.abc import Callable
from itertools import combinations

from derivant.algebra.budget import spend
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, ZERO, Atom, Form, total
from derivant.algebra.leaves import Index
from derivant.algebra.polynomials import cofactor
from derivant.algebra.signs import NONZERO

type Varies = Callable[[Atom], bool]


def apart(context: Context, form: Form, varies: Varies) -> dict[Form, Form]:
    """Like `Form.split`, with each term brought down as far as its denominators allow."""
    result: dict[Form, Form] = {}
    pending = list(form.split(varies).items())
    while pending:
        spend(20)
        term, coefficient = pending.pop()
        pieces = _simpler(context, term, varies)
        if pieces is None:
            result[term] = result.get(term, ZERO) + coefficient
        else:
            pending += [(t, c * coefficient) for piece in pieces for t, c in piece.split(varies).items()]
    return {term: coefficient for term, coefficient in result.items() if coefficient}


def _simpler(context: Context, term: Form, varies: Varies) -> list[Form] | None:
    """Pieces that add up to the term, from writing one monomial of a denominator through the others."""
    denominators = {factor: factor.split(varies) for factor in term.below}
    for factor, parts in denominators.items():
        lead = max(parts, key=_rank)
        rest = [part.monomial for part in parts if part != ONE]
        cleared = any(atom < 0 and all(atom.reciprocal in m for m in rest) for atom in term.monomial)
        pivot = lead if cofactor(term.monomial, lead.monomial) is not None else ONE if cleared else None
        if pivot is not None and pivot in parts and context.asks(parts[pivot], NONZERO):
            share = term / (pivot * parts[pivot])
            return [share * factor, *(-share * part * c for part, c in parts.items() if part != pivot)]
    for (first, ours), (second, theirs) in combinations(denominators.items(), 2):
        lead = max(ours, key=_rank)
        if lead in theirs:
            pieces = first * theirs[lead], -second * ours[lead]
            gap = total(pieces)
            if gap and not any(map(varies, gap.atoms)) and context.asks(gap, NONZERO):
                return [term * piece / gap for piece in pieces]
    return None


def _rank(term: Form) -> tuple[int, list[tuple[str, Atom]]]:
    """An order on monomials that does not depend on what the indices are called."""
    return len(term.monomial), sorted(((_outline(atom), atom) for atom in term.monomial), reverse=True)


def _outline(atom: Atom) -> str:
    if isinstance(atom, Index):
        return ""
    inner = sorted(_outline(other) for part in atom.parts for other in part.atoms)
    return f"{type(atom).__name__}{atom.tag if not atom.is_matrix else ''}{inner}"
