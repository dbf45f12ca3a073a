"""Whether a step rests on independence, symmetry or a named inequality: the prover tries without."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from derivant.algebra.averages import NAMED
from derivant.algebra.claims import Claim
from derivant.algebra.prover import Prover
from derivant.check.setting import Hypothesis, Obligation, Setting, Tools
from derivant.check.verdicts import Move
from derivant.explain.outline import MATRIX, Piece, outliner_of
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Node


class _Doubt(NamedTuple):
    move: Move
    prover: Prover
    # The step can need the declaration only if a piece of this sort comes or goes.
    concerns: Callable[[Piece], bool]


_DOUBTS: WeakKeyDictionary[Tools, list[_Doubt]] = WeakKeyDictionary()


def _doubts(symbols: Symbols) -> Iterator[_Doubt]:
    if symbols.independence:
        only_uncorrelated = all(group.only_uncorrelated for group in symbols.independence)
        move = Move("independence", "the variables are uncorrelated" if only_uncorrelated else "independence")
        lesser = replace(symbols, independence=())
        yield _Doubt(move, Prover(lesser), lambda piece: piece.kind in ("E", "Var", "Cov", "named"))
    if symbols.symmetric:
        move = Move("symmetry", "a symmetric matrix is its own transpose")
        lesser = replace(symbols, symmetric=frozenset(), positive_definite=frozenset())
        kinds = ("transpose", "derivative", "named", "norm", "Var", "mul")
        yield _Doubt(move, Prover(lesser), lambda piece: piece.kind in kinds and bool(piece.depends & MATRIX))


def declarations_used(
    setting: Setting, obligations: Sequence[Obligation], used: Sequence[Hypothesis]
) -> Iterator[Move]:
    tools = setting.tools
    if tools not in _DOUBTS:
        _DOUBTS[tools] = list(_doubts(tools.symbols))
    for doubt in _DOUBTS[tools]:
        for obligation in obligations:
            lines = (obligation.given[0], obligation.goal) if obligation.given else obligation.goal.children
            before, after = (outliner_of(tools)(line) for line in (lines[0], lines[-1]))
            if any(map(doubt.concerns, (*before.lacking_in(after), *after.lacking_in(before)))):
                given, goal = tuple(map(Claim, obligation.given)), Claim(obligation.goal)
                is_spared = doubt.prover.attempt(setting.premises(used), given, goal, 0).proved
                if not is_spared and setting.attempt(obligation, 0, used).proved:
                    yield doubt.move
                    break


def inequality_used(setting: Setting, link: Node, used: Sequence[Hypothesis]) -> str | None:
    if setting.attempt(Obligation(link), 0, used).proved:
        return None
    if not setting.attempt(Obligation(link), 2, used).proved:
        return "by induction"
    for name in NAMED:
        lesser = Prover(setting.tools.symbols, [other for other in NAMED if other != name])
        if not lesser.attempt(setting.premises(used), (), Claim(link), 2).proved:
            return name
    return None
