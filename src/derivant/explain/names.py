"""The definitions, means and assumed equations that a step rests on."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from derivant.algebra.multiples import agree
from derivant.algebra.normal import Normaliser
from derivant.check.setting import Hypothesis
from derivant.check.verdicts import Move
from derivant.explain.laws import width
from derivant.explain.outline import MATRIX, RANDOM, Outline, Outliner, Piece
from derivant.explain.trees import around, folded, length_of, replaced, times, written_nodes
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.symbols import called, name_of
from derivant.notation.tree import Family, Named, Node, key_of
from derivant.notation.walk import conjuncts, is_equation, map_children, walk

type Pair = tuple[Node, Node]

_MAX_DEPTH = 4
_MAX_NAMES = 12


class Resolved(NamedTuple):
    """The lines with the definitions that they need written out, and their zero sums struck out."""

    pair: Pair
    definitions: list[Move]
    facts: list[Move]


def summed_by(node: Node) -> tree.Sum | None:
    """For the name of a plain mean, the sum that it averages."""
    if not (isinstance(node, Named) and isinstance(node.use, tree.Symbol) and "bar" in node.use.name.accents):
        return None
    return _sum_of(node.use.name.base, node.body)


@lru_cache(maxsize=256)
def _sum_of(letter: str, body: Node) -> tree.Sum | None:
    sums = [piece for piece in written_nodes(body) if isinstance(piece, tree.Sum)]
    term = folded(sums[-1].body) if sums else None
    return sums[0] if isinstance(term, tree.Symbol) and term.name.base == letter else None


def definition_move(node: Named) -> Move:
    if isinstance(called(node), tree.Shorthand):
        name = called(node).name.base + "′" * getattr(node.use, "primes", 0)
        return Move("definition", f"the definition of {'the ' * (' ' in name)}{name}")
    use = tree.Symbol(node.use.name) if isinstance(node.use, tree.Apply) else node.use
    return Move("definition", f"the definition of {to_unicode(use)}")


def hypothesis_move(hypothesis: Hypothesis) -> Move:
    if hypothesis.kind == "result":
        return Move("result", f"used {hypothesis.name}")
    relations = (n for holds in hypothesis.holds for n in walk(holds) if isinstance(n, tree.Relation))
    has_equation = any("=" in node.operators for node in relations)
    return Move("assumption", f"assumed {hypothesis.name}", 1 if has_equation else 0)


def _names(pieces: Collection[Piece]) -> dict[Family, Named]:
    return {name_of(piece.node): piece.node for piece in pieces if isinstance(piece.node, Named)}


def _unshared(before: Outline, after: Outline) -> list[Piece]:
    return [*before.lacking_in(after), *after.lacking_in(before)]


def _lone(before: Outline, after: Outline) -> list[Named]:
    """The names that one line alone has, but for means and for those that another such name holds."""
    pieces = _unshared(before, after)
    lone = [p.node for p in pieces if isinstance(p.node, Named) and summed_by(p.node) is None]
    inside = {
        n.use
        for node in lone[: _MAX_NAMES * (len(lone) > 1)]
        for n in walk(node.body)
        if isinstance(n, Named)
    }
    return [node for node in lone if node.use not in inside]


def _written_out(pair: Pair, nodes: Collection[Named]) -> Pair:
    uses = {node.use for node in nodes}

    def body(node: Node) -> Node | None:
        return replaced(node.body, body) if isinstance(node, Named) and node.use in uses else None

    return replaced(pair[0], body), replaced(pair[1], body)


def opened(pair: Pair, outliner: Outliner) -> tuple[Pair, list[Move]]:
    """The lines with their lone names written out, and further ones while that makes them more alike."""
    moves: list[Move] = []
    for depth in range(_MAX_DEPTH):
        before, after = map(outliner, pair)
        lone = _lone(before, after)
        if depth:
            lone = [node for node in lone if _is_echoed(node, before, after, outliner)]
        if not lone:
            break
        moves += map(definition_move, lone)
        pair = _written_out(pair, lone)
    return pair, moves


def _is_echoed(node: Named, before: Outline, after: Outline, outliner: Outliner) -> bool:
    """Whether the other line has a symbol that comes only from this name."""
    own, other = (before, after) if outliner.piece(node).key in before.pieces else (after, before)
    return any(key in other.pieces and key not in own.pieces for key in outliner(node.body).leaves)


def substituted(pair: Pair, used: Sequence[Hypothesis], outliner: Outliner) -> Pair:
    """The lines with each assumed equation put in, where one of them has its side and the other has not."""
    for link in (*conjuncts(holds) for hypothesis in used for holds in hypothesis.holds):
        if is_equation(link):
            for side, value in (link.args, link.args[::-1]):
                own = outliner.piece(side)
                found = [piece for line in pair if (piece := outliner(line).pieces.get(own.key))]
                if len(found) == 1 and own.kind != "number" and own.sign > 0:
                    change = {found[0].node: value}.get
                    pair = replaced(pair[0], change), replaced(pair[1], change)
                    break
    return pair


def resolved(
    reader: Normaliser, pair: Pair, outliner: Outliner, written: Mapping[Hashable, Node]
) -> Resolved:
    """A name is needed if the lines differ in their normal forms while it is taken for a plain symbol.

    `written` has lines as they were before unfolding, which spares folding them again.
    """

    def plainly(pair: Pair) -> Pair:
        return _where_they_differ(*(written.get(line.key) or folded(line, outliner.plain) for line in pair))

    definitions: list[Move] = []
    for depth in range(_MAX_DEPTH):
        before, after = map(outliner, pair)
        lone = _lone(before, after)
        if not lone and not _may_need_names(reader, before, after):
            break
        trial = _written_out(pair, lone) if lone else pair
        if lone and outliner.piece(trial[0]).is_like(outliner.piece(trial[1])):
            return Resolved(trial, [*definitions, *map(definition_move, lone)], [])
        pieces = before.named + after.named
        can_hide = (
            len(pieces) <= 2 * _MAX_NAMES and _can_hide(before, outliner) and _can_hide(after, outliner)
        )
        if can_hide and agree(reader, *plainly(pair)):
            break
        if not can_hide or not (depth or agree(reader, *pair)):
            return by_the_look(pair, outliner, definitions)
        if zeros := _zero_sums(reader, before, after):
            keys = set(map(key_of, zeros))
            struck = _struck_out(pair[0], keys), _struck_out(pair[1], keys)
            if agree(reader, *plainly(struck)):
                return Resolved(struck, definitions, [_zero_move(zero) for zero in zeros])
        is_enough = lone and agree(reader, *plainly(trial))
        needed = lone if is_enough else _means_in_gap(reader, plainly(pair), pieces, outliner)
        needed = needed or _needed(reader, pair, _names(pieces), outliner)
        defined = [node for node in needed if summed_by(node) is None]
        if not defined:
            return Resolved(pair, definitions, _mean_moves(needed, pair, outliner))
        definitions += map(definition_move, defined)
        pair = _written_out(pair, defined)
    return Resolved(pair, definitions, [])


def _where_they_differ(old: Node, new: Node) -> Pair:
    """Without the terms and factors around it that the lines share, since those need no normal form."""
    while type(old) is type(new) in (tree.Add, tree.Mul, tree.Neg) and len(old.children) == len(new.children):
        changed = [(a, b) for a, b in zip(old.children, new.children, strict=True) if a.key != b.key]
        if len(changed) != 1:
            break
        old, new = changed[0]
    return old, new


def _may_need_names(reader: Normaliser, before: Outline, after: Outline) -> bool:
    """Not if the lines have the same symbols and as many terms. Nor is a mean, if no sum or mean changes."""
    named = before.named + after.named
    if not named or (before.leaves == after.leaves and width(before.root, True) == width(after.root, True)):
        return False
    if not all(summed_by(piece.node) for piece in named):
        return True
    changed = [piece.node for piece in _unshared(before, after) if piece.kind in ("sum", "named")]
    match changed:
        case [tree.Sum() as old, tree.Sum() as new] if old.children[1:] == new.children[1:]:
            return reader.binding(old)[0].cached(old.body) != reader.binding(new)[0].cached(new.body)
    return bool(changed)


def _can_hide(outline: Outline, outliner: Outliner) -> bool:
    """A plain symbol is not random, and has the derivative 0. Only a mean has one that is a matrix."""
    for piece in outline.named:
        if piece.depends & (RANDOM | MATRIX):
            name = cast(Named, piece.node)
            if piece.depends & RANDOM or outliner.plain(name) is name.use:
                return False
    return not outline.derivatives


def by_the_look(pair: Pair, outliner: Outliner, definitions: Sequence[Move] = ()) -> Resolved:
    """Where the normal form cannot tell, a name that comes or goes with what it stands for was needed."""
    pair, moves = opened(pair, outliner)
    before, after = map(outliner, pair)
    lone = [(p.node, p.depends & RANDOM) for p in _unshared(before, after) if isinstance(p.node, Named)]
    random = [mean for mean, is_random in lone if is_random and summed_by(mean)]
    sums = {p.key for p in _unshared(before, after) if p.kind == "sum"}
    fixed = [
        m for m, is_random in lone if not is_random and (t := summed_by(m)) and outliner.piece(t).key in sums
    ]
    moves += map(definition_move, random)
    return Resolved(_written_out(pair, random), [*definitions, *moves], _mean_moves(fixed, pair, outliner))


def _means_in_gap(reader: Normaliser, plain: Pair, named: Sequence[Piece], outliner: Outliner) -> list[Named]:
    """Where all names are plain means, one is needed if the lines differ both in it and in its sum."""
    means = {piece.key: cast(Named, piece.node) for piece in named}.values()
    sums = [total for mean in means if not mean.use.children and (total := summed_by(mean))]
    if isinstance(plain[0], tree.STATEMENTS) or len(sums) < len(means):
        return []
    gap = reader.cached(plain[0]) - reader.cached(plain[1])
    left = () if gap.below else gap.atoms
    return [
        mean
        for mean, total in zip(means, sums, strict=True)
        if reader.form(outliner.plain(mean)).atom in left and reader.form(total).atom in left
    ]


def _needed(reader: Normaliser, pair: Pair, names: dict[Family, Named], outliner: Outliner) -> list[Named]:
    """The names that cannot be spared."""
    spared: set[Family] = set()

    def hidden(node: Node) -> Node:
        is_spared = isinstance(node, Named) and name_of(node) in spared
        return outliner.plain(cast(Named, node)) if is_spared else map_children(node, hidden)

    for name in list(names)[: len(names) * (len(names) > 1)]:
        spared.add(name)
        if len(spared) == len(names) or not agree(reader, hidden(pair[0]), hidden(pair[1])):
            spared.remove(name)
    return [node for name, node in names.items() if name not in spared]


def _zero_sums(reader: Normaliser, before: Outline, after: Outline) -> list[Node]:
    """The innermost sums that one line alone writes and that are 0. A whole line needs more of a reason."""
    found: list[list[Node]] = [[], []]
    for zeros, own, other in zip(found, (before, after), (after, before), strict=True):
        for piece in own.lacking_in(other):
            if piece.kind == "sum" and not reader.cached(piece.node):
                inside = list(written_nodes(piece.node))
                names = [node for node in inside if isinstance(node, Named)]
                is_whole = piece is own.root and not all(map(summed_by, names))
                if names and not is_whole and not any(zero in inside for zero in zeros):
                    zeros.append(piece.node)
    return [] if all(found) else found[0] + found[1]


def _struck_out(node: Node, zeros: Collection[Hashable]) -> Node:
    """Without the terms that have a sum with one of these keys as a factor."""
    if node.key in zeros:
        return tree.ZERO
    if isinstance(node, (Named, tree.Symbol, tree.Number)):
        return node
    new = map_children(node, lambda child: _struck_out(child, zeros))
    operands = new.children if isinstance(new, tree.Mul) else new.children[:1]
    is_linear = isinstance(new, (tree.Mul, tree.Neg, tree.Div, tree.Sum))
    return tree.ZERO if is_linear and tree.ZERO.key in map(key_of, operands) else new


def _zero_move(zero: Node) -> Move:
    is_plain = all(summed_by(node) for node in written_nodes(zero) if isinstance(node, Named))
    return Move("zero-sum", f"{to_unicode(zero)} = 0", 1 if is_plain else 2)


def _mean_moves(means: Sequence[Named], pair: Pair, outliner: Outliner) -> list[Move]:
    """One fact has two faces: the sum is n times the mean, and the deviations add up to 0."""
    pieces = outliner(pair[0]).pieces | outliner(pair[1]).pieces

    def move(mean: Named) -> Move:
        total = summed_by(mean)
        if total is None or isinstance(total.body, tree.Sum):
            return definition_move(mean)
        as_multiple, as_zero = _faces(mean)
        if outliner.piece(length_of(total)).key in pieces:
            return as_multiple
        sums = [piece.node for piece in pieces.values() if piece.kind == "sum"]
        if any(node.children[0] == total.body for node in sums):
            return as_multiple
        return as_zero if any(mean in written_nodes(node) for node in sums) else as_multiple

    return list(map(move, means))


@lru_cache(maxsize=256)
def _faces(mean: Named) -> tuple[Move, Move]:
    total = cast(tree.Sum, summed_by(mean))
    deviations = around(total, tree.Add((total.body, tree.Neg(mean))))
    return (
        Move("mean", f"{to_unicode(total)} = {to_unicode(times(length_of(total), mean))}"),
        Move("zero-sum", f"{to_unicode(deviations)} = 0", 2),
    )
