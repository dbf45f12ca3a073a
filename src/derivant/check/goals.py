"""Whether a part has arrived: the form of its last line, and the names that it solves for."""

from collections.abc import Sequence

from derivant.check.chain import Chain
from derivant.check.flaws import excluded_root
from derivant.check.likeness import outline
from derivant.check.setting import Obligation, Setting
from derivant.check.statements import families, is_statement, right_end, unguarded, written
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.reading.offsets import split
from derivant.notation.substitute import substitute
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Node, Relation, relation
from derivant.notation.walk import alternatives, conjuncts, free_symbols, walk


def reaches(chain: Chain, goal: Node) -> bool:
    """Whether the last line has the form of the unfolded goal."""
    if chain.result is None:
        return False
    last = chain.result if isinstance(goal, tree.ForAll) else unguarded(chain.result)
    candidates = [last if is_statement(goal) else right_end(last)]
    if is_statement(goal) and isinstance(last, Relation) and set(last.operators) == {"="}:
        candidates.append(relation(last.args[0], "=", last.args[-1]))
    symbols = chain.setting.tools.symbols
    return outline(goal, symbols) in [outline(candidate, symbols) for candidate in candidates]


def unsolved(chain: Chain, unknowns: Sequence[Node]) -> str:
    """Why the last line does not solve for the unknowns; empty if it does."""
    last = chain.result
    if last is None or not is_statement(last):
        return f"the last line does not give {to_unicode(unknowns[0])}"
    setting = chain.setting
    for case in alternatives(unguarded(last)):
        problem = _unsolved_case(case, unknowns, setting.tools.symbols)
        if problem := problem or _circular_through_results(case, unknowns, setting):
            return problem
    if not chain.weakened or chain.first is None:
        return ""
    decision = setting.decide([Obligation(chain.first, (last,))])
    if decision.verdict == "wrong" or excluded_root(chain.base, setting, last):
        return "the last line has a value that does not solve the first: try each, and drop those that fail"
    if decision.verdict == "unproved":
        return "it is not shown that every value in the last line solves the first"
    return ""


def _unsolved_case(case: Node, unknowns: Sequence[Node], symbols: Symbols) -> str:
    # A bare x is not among the xᵢ, unless it is their vector or the line has no other x.
    written_bare = {*free_symbols(case)}

    def depends(value: Node, unknown: tree.Symbol) -> bool:
        if unknown.indices or unknown not in written_bare:
            return _depends(value, unknown)
        return unknown.family in map(symbols.whole, families(value))

    sides = [pair for piece in conjuncts(case) for link in _entrywise(piece) for pair in (link, link[::-1])]
    values = {}
    for unknown in unknowns:
        given = [value for side, value in sides if _same_unknown(written(side), unknown)]
        values[unknown] = [v for v in given if not any(isinstance(node, tree.Derivative) for node in walk(v))]
        if not values[unknown]:
            shown = to_unicode(unknown)
            return (
                f"a derivative is left in the value of {shown}"
                if given
                else f"{shown} does not stand alone on one side"
            )
        # A bound such as x > 0 does not finish the work on x² + x = 6 beside it.
        about = [p for p in conjuncts(case) if depends(p, free_symbols(unknown)[0])]
        apart = [p for p in about if any(_same_unknown(written(side), unknown) for side in p.children)]
        if apart and apart != about and all(getattr(p, "operators", ()) != ("=",) for p in apart):
            return f"{to_unicode(unknown)} does not stand alone on one side"
    while values:
        waiting = [free_symbols(unknown)[0] for unknown in values]
        ready = [
            unknown
            for unknown, options in values.items()
            if any(not any(depends(value, other) for other in waiting) for value in options)
        ]
        if not ready:
            names = " and ".join(map(to_unicode, values))
            verb, other = ("is", "itself") if len(values) == 1 else ("are", "each other")
            return f"{names} {verb} given in terms of {other}"
        values = {unknown: options for unknown, options in values.items() if unknown not in ready}
    return ""


def _circular_through_results(case: Node, unknowns: Sequence[Node], setting: Setting) -> str:
    """A slope in terms of the intercept is not yet found, if the intercept is in terms of the slope."""
    results = (h for h in setting.hypotheses if h.kind == "result" and not h.is_identity)
    for result in (holds for h in results for holds in h.holds[:1] if isinstance(holds, Relation)):
        name, value = result.args[0], result.args[-1]
        if isinstance(name, tree.Symbol) and not name.indices and not isinstance(value, tree.Symbol):
            is_other = result.operators == ("=",) and name.family not in families(*unknowns)
            if is_other and _unsolved_case(substitute(case, {name: value}), unknowns, setting.tools.symbols):
                if setting.attempt(Obligation(case), 2).proved:  # It is that result, turned round.
                    return ""
                return f"the last line still has {to_unicode(name)}, which depends on what is solved for"
    return ""


def _depends(value: Node, unknown: tree.Symbol) -> bool:
    """A sum over j ≠ k has no βₖ among its βⱼ."""
    sums = [node for node in walk(value) if isinstance(node, tree.Series) and unknown.indices]
    apart = {
        id(entry)
        for node in sums
        if _skips(node, unknown.indices[0])
        for entry in free_symbols(node.body)
        if entry.indices == (node.index,)
    }
    covered = (entry for node in sums for entry in free_symbols(node.body) if node.index in entry.indices)
    alike = [entry for entry in covered if entry.family == unknown.family]
    alike += [symbol for symbol in free_symbols(value) if _same_unknown(symbol, unknown)]
    return any(id(symbol) not in apart for symbol in alike)


def _skips(series: tree.Series, place: Node) -> bool:
    (base, offset), (start, low), (stop, high) = map(split, (place, series.lower, series.upper))
    return place in series.excluded or (base == start and offset < low) or (base == stop and offset > high)


def _entrywise(piece: Node) -> list[tuple[Node, ...]]:
    if not isinstance(piece, Relation) or piece.operators == ("≠",):
        return []
    if all(isinstance(side, tree.Matrix) for side in piece.args):
        return list(zip(*(side.children for side in piece.args), strict=True))
    return [piece.args]


def _same_unknown(side: Node, unknown: Node) -> bool:
    if isinstance(side, tree.Symbol) and isinstance(unknown, tree.Symbol) and side.name == unknown.name:
        return side == unknown or all(
            isinstance(index, tree.Symbol) for index in side.indices + unknown.indices
        )
    return side == unknown
