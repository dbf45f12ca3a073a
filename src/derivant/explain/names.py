"""The definitions, means and assumed equations that a step rests on."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from derivant.algebra.normal import Normaliser
from derivant.check.setting import Hypothesis, Tools
from derivant.check.verdicts import Move
from derivant.explain.outline import Outline, Outliner, Piece
from derivant.explain.trees import length_of, replaced, times, written_nodes
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.symbols import Family, family
from derivant.notation.tree import Named, Node
from derivant.notation.walk import conjuncts, map_children, walk

Pair = tuple[Node, Node]

_MAX_DEPTH = 4


def name_of(node: Named) -> Family:
    use = node.use.base if isinstance(node.use, tree.Pow) else node.use
    return family(use) if isinstance(use, tree.Symbol) else Family(use.name)  # type: ignore[attr-defined]


def summed_by(node: Node) -> tree.Sum | None:
    """For the name of a plain mean, the sum that it averages."""
    if not isinstance(node, Named) or not isinstance(node.use, tree.Symbol):
        return None
    sums = [piece for piece in written_nodes(node.body) if isinstance(piece, tree.Sum)]
    if "bar" not in node.use.name.accents or not sums:
        return None
    term = sums[-1].body.use if isinstance(sums[-1].body, Named) else sums[-1].body
    return sums[0] if isinstance(term, tree.Symbol) and term.name.base == node.use.name.base else None


def names_in(outline: Outline) -> dict[Family, Named]:
    return {name_of(p.node): p.node for p in outline.pieces.values() if isinstance(p.node, Named)}


def definition_move(node: Named) -> Move:
    use = tree.Symbol(node.use.name) if isinstance(node.use, tree.Apply) else node.use
    return Move("definition", f"the definition of {to_unicode(use)}")


def opened(pair: Pair, outliner: Outliner) -> tuple[Pair, list[Move]]:
    """The lines with the names that only one of them has written out. Means are left."""
    moves = []
    for _ in range(_MAX_DEPTH):
        before, after = map(outliner, pair)
        lone = [
            piece.node
            for piece in (*before.lacking_in(after), *after.lacking_in(before))
            if isinstance(piece.node, Named) and summed_by(piece.node) is None
        ]
        # A name that another one hides may yet turn out to be shared.
        hidden = {n.use for node in lone for n in written_nodes(node.body) if isinstance(n, Named)}
        uses = {node.use: node for node in lone if node.use not in hidden}
        if not uses:
            break
        moves += map(definition_move, uses.values())
        pair = _in_both(pair, lambda n, uses=uses: n.body if isinstance(n, Named) and n.use in uses else None)  # type: ignore[misc]
    return pair, moves


def _in_both(pair: Pair, change: Callable[[Node], Node | None]) -> Pair:
    return replaced(pair[0], change), replaced(pair[1], change)


def substituted(pair: Pair, used: Sequence[Hypothesis], outliner: Outliner) -> Pair:
    """The lines with each assumed equation put in, where one of them has its side and the other has not."""
    for link in (link for hypothesis in used for holds in hypothesis.holds for link in conjuncts(holds)):
        if isinstance(link, tree.Relation) and link.operators == ("=",):
            for side, value in sorted((link.args, link.args[::-1]), key=lambda ends: bool(ends[0].children)):
                key = outliner(side).root
                found = [outliner(line).pieces.get(key.key) for line in pair]
                pieces = [piece for piece in found if piece is not None]
                if len(pieces) == 1 and key.kind != "number" and key.sign > 0:
                    pair = _in_both(pair, {pieces[0].node: value}.get)
                    break
    return pair


def needed_names(
    reader: Normaliser, pair: Pair, names: Collection[Family], agree: Callable[[Pair], bool]
) -> list[Family]:
    """Those of the names that the lines do not agree without, when the others are plain symbols."""

    def agree_without(hidden: Collection[Family]) -> bool:
        def hide(node: Node) -> Node:
            if isinstance(node, Named):
                return node.use if name_of(node) in hidden else node if not spared else hide(node.body)
            return map_children(node, hide)

        return agree((hide(pair[0]), hide(pair[1])))

    spared: list[Family] = []
    if agree_without(names) or not agree(pair):
        return []
    for name in names if len(names) > 1 else ():
        if len(spared) < len(names) - 1 and agree_without([*spared, name]):
            spared.append(name)
    return [name for name in names if name not in spared]


def zero_sums(reader: Normaliser, pieces: Sequence[Piece]) -> list[Piece]:
    """The written sums of deviations, which are 0."""
    return [
        piece
        for piece in pieces
        if piece.kind == "sum"
        and any(isinstance(node, Named) for node in written_nodes(piece.node))
        and not reader.cached(piece.node)
    ]


def mean_move(mean: Named, total: tree.Sum, pair: Pair) -> Move:
    """One fact has two faces: the sum is n times the mean, and the deviations add up to 0."""
    count = length_of(total)
    if isinstance(total.body, tree.Sum):
        return definition_move(mean)
    counted = any(node == count for line in pair for node in _outside_limits(line))
    summed = any(
        isinstance(node, tree.Sum) and node.body == total.body
        for line in pair
        for node in written_nodes(line)
    )
    if counted or summed:
        return Move("mean", f"{to_unicode(total)} = {to_unicode(times(count, mean))}")
    deviations = total.rebuilt([tree.Add((total.body, tree.Neg(mean))), *total.children[1:]])
    return Move("zero-sum", f"{to_unicode(deviations)} = 0", 2)


def _outside_limits(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children[
        : 0 if isinstance(node, Named) else 1 if isinstance(node, tree.Series) else None
    ]:
        yield from _outside_limits(child)


def hypothesis_move(hypothesis: Hypothesis) -> Move:
    if hypothesis.kind == "result":
        return Move("result", f"used {hypothesis.name}")
    is_equation = any(
        isinstance(node, tree.Relation) and "=" in node.operators
        for statement in hypothesis.holds
        for node in walk(statement)
    )
    return Move("assumption", f"assumed {hypothesis.name}", 1 if is_equation else 0)


def has_declarations(tools: Tools) -> bool:
    return bool(tools.symbols.independence or tools.symbols.symmetric)
