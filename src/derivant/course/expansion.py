"""Multiplies a tidy line right out, and notes on each term the moves that it went through."""

from collections.abc import Hashable, Iterable
from functools import lru_cache, reduce
from math import prod
from operator import or_
from typing import NamedTuple

from derivant.course.tidy import (
    MATRIX,
    RANDOM,
    UNIT,
    Factor,
    Term,
    Terms,
    added,
    applied,
    depends,
    lone,
    multiplied,
    scaled,
)

MOVES = (
    "derivative", "definition", "result", "logarithm", "transpose",
    "expand", "split", "pull", "constant", "mean", "collect",
)  # fmt: skip
BIT = {move: 1 << k for k, move in enumerate(MOVES)}
_MAX_TERMS = 300
_MAX_POWER = 6


class Atom(NamedTuple):
    label: Hashable
    depends: frozenset[Hashable]


type Monomial = frozenset[tuple[Atom, float]]
# A coefficient for each monomial and each set of moves, as bits, by which it came about. Never changed.
type Expansion = dict[tuple[Monomial, int], float]
_ONE: Expansion = {(frozenset(), 0): 1}


def expanded(terms: Terms) -> Expansion:
    return summed((_product(term.powers), term.coefficient) for term in terms)


def summed(pieces: Iterable[tuple[Expansion, float]]) -> Expansion:
    total: Expansion = {}
    owners: dict[Monomial, int] = {}
    shared = set()
    for number, (piece, scale) in enumerate(pieces):
        for key, coefficient in piece.items():
            total[key] = total.get(key, 0) + coefficient * scale
            if owners.setdefault(key[0], number) != number:
                shared.add(key[0])
    if not shared:
        return total
    return _gathered(((m, moves | BIT["collect"] * (m in shared)), c) for (m, moves), c in total.items())


def surviving(expansion: Expansion) -> frozenset[Monomial]:
    totals: dict[Monomial, float] = {}
    for (monomial, _), coefficient in expansion.items():
        totals[monomial] = totals.get(monomial, 0) + coefficient
    least = 1e-9 * max(map(abs, expansion.values()), default=0)
    return frozenset(monomial for monomial, total in totals.items() if abs(total) > least)


def cleared(terms: Terms) -> Expansion:
    """What an equation sets to 0, with no denominator and no factor common to all its terms."""
    below = {factor: 0.0 for term in terms for factor, power in term.powers if power < 0}
    for term in terms:
        below.update({f: max(below[f], -power) for f, power in term.powers if f in below})
    if below:
        scale = (Term(1.0, frozenset(below.items())),)
        terms = tuple(*multiplied([((term,), 1), (scale, 1)]) for term in terms)
    expansion = expanded(terms)
    monomials = [dict(monomial) for monomial in surviving(expansion)]
    lowest = ((atom, min(m.get(atom, 0) for m in monomials)) for atom in set().union(*monomials))
    common = frozenset((atom, -power) for atom, power in lowest if power)
    return _times(expansion, {(common, 0): 1}) if common and len(monomials) > 1 else expansion


def _gathered(entries: Iterable[tuple[tuple[Monomial, int], float]]) -> Expansion:
    total: Expansion = {}
    for key, coefficient in entries:
        total[key] = total.get(key, 0) + coefficient
    return total


def _after(move: str, expansion: Expansion) -> Expansion:
    return _gathered(((monomial, moves | BIT[move]), c) for (monomial, moves), c in expansion.items())


def _merged(one: Monomial, other: Monomial) -> Monomial:
    if not one or not other:
        return one or other
    powers = dict(one)
    for atom, power in other:
        powers[atom] = powers.get(atom, 0) + power
    return frozenset(pair for pair in powers.items() if pair[1])


def _times(one: Expansion, other: Expansion) -> Expansion:
    return _gathered(
        ((_merged(m, n), moves | more), c * d)
        for (m, moves), c in one.items()
        for (n, more), d in other.items()
    )


@lru_cache(maxsize=4096)
def _product(powers: frozenset[tuple[Factor, float]]) -> Expansion:
    pieces: list[Expansion] = []
    for factor, power in powers:
        inner = _factor(factor)
        if len({monomial for monomial, _ in inner}) == 1 and surviving(inner):
            ((monomial, _), *_), size = inner, sum(inner.values())
            raised = frozenset((atom, own * power) for atom, own in monomial)
            pieces.append({(raised, _moves(inner)): (size if power % 1 == 0 else abs(size)) ** power})
        elif power % 1 == 0 and 0 < power <= _MAX_POWER:
            opened = factor.kind != "sum" and (power > 1 or len(powers) > 1)
            pieces += [_after("expand", inner) if opened else inner] * int(power)
        else:
            pieces.append(_opaque("bracket", factor.depends, [inner], power))
    if prod(map(len, pieces)) > _MAX_TERMS:
        pieces = [piece if len(piece) < 2 else _opaque("bracket", _marks(piece), [piece]) for piece in pieces]
    return reduce(_times, pieces, _ONE)


def _moves(*expansions: Expansion) -> int:
    return reduce(or_, (moves for expansion in expansions for _, moves in expansion), 0)


def _marks(expansion: Expansion) -> frozenset[Hashable]:
    return frozenset().union(*(atom.depends for monomial, _ in expansion for atom, _ in monomial))


def _opaque(
    label: Hashable, marks: frozenset[Hashable], parts: list[Expansion], power: float = 1
) -> Expansion:
    atom = Atom((label, *map(surviving, parts)), marks)
    return {(frozenset({(atom, power)}), _moves(*parts)): 1}


@lru_cache(maxsize=4096)
def _factor(factor: Factor) -> Expansion:
    kind, label, parts, marks = factor
    if kind in ("bracket", "norm"):
        return expanded(parts[0])
    if kind == "mean":
        return _gathered(((monomial, 0), c) for (monomial, _), c in expanded(parts[0]).items())
    if kind in ("definition", "result"):
        return _after(kind, expanded(parts[0]))
    if kind == "transpose":
        inner = expanded(parts[0])
        is_plain = [f.kind for term in parts[0] for f, _ in term.powers] == ["symbol"]
        return inner if is_plain else _after(kind, inner)
    if kind == "derivative":
        return _after(kind, expanded(_derivative(parts[0], parts[1])))
    if kind == "log" and (pieces := _logarithm(parts[0])) != lone(factor):
        return _after("logarithm", expanded(pieces))
    if kind == "sum":
        return _linear(kind, label, expanded(parts[0]), expanded(parts[1]))
    if kind in ("E", "tr"):
        return _linear(kind, RANDOM if kind == "E" else MATRIX, expanded(parts[0]), expanded(UNIT))
    if kind == "Cov":
        one, other = (_linear("Cov", RANDOM, expanded(part), {}) for part in parts)
        return _times(one, other)
    return _opaque((kind, None if kind == "product" else label), marks, [expanded(part) for part in parts])


def _linear(kind: str, varying: Hashable, body: Expansion, of_one: Expansion) -> Expansion:
    """A sum, an expectation or a trace, taken term by term. `of_one` is what it makes of 1."""
    split = BIT["split"] * (len({monomial for monomial, _ in body}) > 1)
    extent = surviving(of_one)
    pieces: dict[Monomial, list[tuple[tuple[Monomial, int], float]]] = {}
    for (monomial, moves), coefficient in body.items():
        inside = frozenset(pair for pair in monomial if varying in pair[0].depends)
        outside, moves = monomial - inside, moves | split
        entries = pieces.setdefault(monomial, [])
        if not inside:
            entries += _times({(outside, moves | BIT["constant"]): coefficient}, of_one).items()
            continue
        content = frozenset((atom.label, atom.depends - {varying}, power) for atom, power in inside)
        marks = frozenset().union(*(marks for _, marks, _ in content))
        is_total = kind == "sum" and [power for _, power in inside] == [1]
        moves |= BIT["pull"] * bool(outside) | BIT["mean"] * is_total
        whole = frozenset({(Atom((kind, content, extent), marks), 1.0)})
        entries.append(((_merged(outside, whole), moves), coefficient))
    return summed((_gathered(entries), 1) for entries in pieces.values())


def _logarithm(terms: Terms) -> Terms:
    if len(terms) != 1:
        return applied("log", None, terms)
    size = abs(terms[0].coefficient)
    number = () if size == 1 else applied("log", None, (Term(size),))
    pieces = (scaled(_logarithm_of(factor), power) for factor, power in terms[0].powers)
    return added([*number, *(*piece for piece in pieces)])


def _logarithm_of(factor: Factor) -> Terms:
    kind, label, parts, _ = factor
    if kind == "exp":
        return parts[0]
    if kind == "power":
        return multiplied([(parts[1], 1), (_logarithm(parts[0]), 1)])
    if kind == "product":
        return applied("sum", label, _logarithm(parts[0]), parts[1], binding=label)
    if kind in ("definition", "bracket"):
        return _logarithm(parts[0])
    return applied("log", None, lone(factor))


def _derivative(terms: Terms, variable: Terms) -> Terms:
    """By the product rule and the chain rule, as a person would: nothing is multiplied out first."""
    names = {mark for mark in depends(variable) if isinstance(mark, tuple)}
    own = max((power for term in variable for _, power in term.powers), default=1)
    found: list[Term] = []
    for term in terms:
        for factor, power in term.powers:
            if factor.depends & names:
                inner = _derivative_of(factor, variable)
                if factor.kind == "symbol":
                    inner = multiplied([(lone(factor), 1 - own)])
                rest = multiplied([(scaled((term,), power), 1), (lone(factor), -1), (inner, 1)])
                found += rest
    return added(found)


def _derivative_of(factor: Factor, variable: Terms) -> Terms:
    kind, label, parts, _ = factor
    if kind in ("symbol", "result"):  # An earlier result is put in only after the derivative is taken.
        return UNIT if kind == "symbol" else ()
    if kind == "log" and (pieces := _logarithm(parts[0])) != lone(factor):
        return _derivative(pieces, variable)
    inner = _derivative(_derivative(*parts) if kind == "derivative" else parts[0], variable)
    if kind in ("bracket", "norm", "mean", "transpose", "derivative"):
        return inner
    if kind == "definition":
        return applied(kind, label, inner)
    if kind in ("sum", "E", "tr"):
        return applied(kind, label, inner, *parts[1:], binding=label)
    if kind == "log":
        return multiplied([(inner, 1), (parts[0], -1)])
    outer = lone(factor if kind == "exp" else factor._replace(kind=f"{kind}′"))
    return multiplied([(inner or UNIT, 1), (outer, 1)])
