"""What an author takes for granted, and a step is given once it has failed without it."""

from collections.abc import Iterator, Sequence

from derivant.check.setting import Setting
from derivant.check.statements import families, is_random
from derivant.check.values import Substitutions, changes_variables, equated
from derivant.notation import tree
from derivant.notation.reading.offsets import split
from derivant.notation.tree import Family, Node, relation
from derivant.notation.walk import every_node, free_symbols

type _Axis = tuple[Family, int]


def least_sizes(lines: Sequence[Node], setting: Setting) -> list[Node]:
    """x₂ is among the xᵢ of a sum only if that has two terms, and so many it takes for xₙ not to be x₁."""
    counts = setting.tools.symbols.counts
    lengths: dict[_Axis, Node] = {
        (entry.family, entry.indices.index(series.index)): series.upper
        for series in every_node(lines)
        if isinstance(series, tree.Series) and _is_a_count(split(series.upper)[0], counts)
        for entry in free_symbols(series.body)
        if series.index in entry.indices
    }
    from_start: dict[_Axis, int] = {}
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


def values_out_of_reach(at: Substitutions, before: Node, line: Node, setting: Setting) -> Iterator[Node]:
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
        if (
            is_missed
            and not is_random(said, tools.symbols.random)
            and symbol.name not in tools.symbols.ranges
        ):
            yield said
