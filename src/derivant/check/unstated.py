"""What an author takes for granted, and a step is given once it has failed without it."""

from collections.abc import Iterator, Sequence

from derivant.algebra.claims import Claim
from derivant.check.chain import Chain
from derivant.check.flaws import Outcome
from derivant.check.opening import Role
from derivant.check.setting import Setting
from derivant.check.statements import families, is_random
from derivant.check.values import Substitutions, assuming, changes_variables, equated
from derivant.notation import tree
from derivant.notation.reading.offsets import split
from derivant.notation.substitute import substitute
from derivant.notation.tree import Family, Line, Node, relation
from derivant.notation.walk import every_node, free_symbols

type _Axis = tuple[Family, int]  # some data, and the place of one of its indices


def as_meant(chain: Chain, line: Line, at: Substitutions, role: Role) -> tuple[Chain, Outcome, Chain]:
    """The step, with what goes without saying if it needs that; and the chains before and after it."""
    outcome, following = chain.then(line, at, role)
    if outcome.decision is None or outcome.decision.open is None:
        return chain, outcome, following
    for other, values in _readings_of_at(chain, line, at):
        again, after = other.then(line, values, role)
        if again.verdict == "proved":
            return other, again, after
    if outcome.point is None:
        return chain, outcome, following
    goal, given = outcome.decision.open
    sizes = _least_sizes((goal, *given, following.first or goal), chain.setting)
    sizes = [size for size in sizes if outcome.point.holds(size) is False]
    if roomier := _assuming(chain, sizes):
        again, after = roomier.then(line, at, role)
        if again.verdict != "proved":
            return roomier, again, following
        return roomier, again._replace(conditions=(*map(Claim, sizes), *again.conditions)), after
    return chain, outcome, following


def _readings_of_at(chain: Chain, line: Line, at: Substitutions) -> Iterator[tuple[Chain, Substitutions]]:
    """What else an `at` may mean: that its values go into each other, or that they are assumed as well."""
    if chain.broken or not at:
        return
    if (through := _through_each_other(at)) != at:
        yield chain, through
    if valued := _assuming(chain, list(_out_of_reach(at, chain.before, line.body, chain.setting))):
        yield valued, at


def _through_each_other(at: Substitutions) -> Substitutions:
    """`p = p₀, q = 1 − p` as it is meant, where no value leads back to its own symbol."""
    plain = {symbol: value for symbol, value in at if not symbol.indices}
    found = at
    for _ in at:
        found = tuple((symbol, substitute(value, plain)) for symbol, value in found)
    return at if changes_variables(found) else found


def _assuming(chain: Chain, statements: Sequence[Node]) -> Chain | None:
    """None if there are no statements, or no point is found that meets them."""
    if not statements:
        return None
    setting = chain.base if chain.broken else chain.setting
    setting = setting._replace(hypotheses=(*setting.hypotheses, *map(assuming, statements))).witnessed()
    narrower = chain._replace(setting=setting, base=setting if chain.broken else chain.base)
    return narrower if setting.inhabited else None


def _least_sizes(lines: Sequence[Node], setting: Setting) -> list[Node]:
    """Bounds on the counts, so that the entries written exist and differ: n ≥ 2 for x₂, or for x₁ and xₙ."""
    counts = setting.tools.symbols.counts
    tops = [
        ((entry.family, entry.indices.index(series.index)), series.upper)
        for series in every_node(lines)
        if isinstance(series, tree.Series)
        for entry in free_symbols(series.body)
        if series.index in entry.indices
    ]
    lengths: dict[_Axis, Node] = {axis: top for axis, top in tops if _is_a_count(split(top)[0], counts)}
    from_start = dict(sorted((axis, top.whole or 0) for axis, top in tops if isinstance(top, tree.Number)))
    from_end: dict[_Axis, int] = {}
    for entry in (*free_symbols(line) for line in lines):
        for place, (base, offset) in enumerate(map(split, entry.indices)):
            axis = entry.family, place
            if base is None:
                from_start[axis] = max(offset, from_start.get(axis, 0))
            elif _is_a_count(base, counts) and offset <= 0 and lengths.setdefault(axis, base) == base:
                from_end[axis] = max(1 - offset, from_end.get(axis, 0))
    sizes = ((length, from_start.get(axis, 0) + from_end.get(axis, 0)) for axis, length in lengths.items())
    return list(dict.fromkeys(relation(length, "≥", tree.number(size)) for length, size in sizes if size > 1))


def _is_a_count(node: Node | None, counts: frozenset[Family]) -> bool:
    return type(node) is tree.Symbol and not node.indices and node.family in counts


def _out_of_reach(at: Substitutions, before: Node, line: Node, setting: Setting) -> Iterator[Node]:
    """The equations of an `at` whose symbol also stands where the value was not put.

    That is in an assumed equation, in another value, in this line alone, or among the terms of a sum.
    One that is written in both lines was to be replaced, and to leave it is a slip.
    """
    if changes_variables(tuple(pair for pair in at if families(pair[1]))):
        return
    tools, old, new = setting.tools, set(free_symbols(before)), set(free_symbols(line))
    elsewhere = equated(setting) | families(*(value for _, value in at))
    for symbol, value in at:
        said = tools.prepared(relation(symbol, "=", value))
        is_one_entry = symbol.indices and families(*symbol.indices) <= tools.symbols.counts
        is_missed = symbol not in old if symbol in new else symbol.family in elsewhere or is_one_entry
        is_fixed = not is_random(said, tools.symbols.random) and symbol.name not in tools.symbols.ranges
        if is_missed and is_fixed:
            yield said
