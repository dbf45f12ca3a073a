"""What was done to both sides of an equation or inequality."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from derivant.algebra.forms import Form
from derivant.algebra.multiples import gap, quotient
from derivant.algebra.normal import Normaliser
from derivant.algebra.signs import NONZERO
from derivant.check.verdicts import Move
from derivant.explain.forms import written_out
from derivant.explain.outline import MATRIX, Outline, Piece
from derivant.explain.trees import negated
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.tree import Node

# For each function, the words for applying it to both sides and for taking it off both.
_FUNCTIONS = {
    "log": ("took logarithms of both sides", "exponentiated both sides"),
    "exp": ("exponentiated both sides", "took logarithms of both sides"),
    "pow": ("raised both sides to a power", "took roots of both sides"),
    "sqrt": ("took square roots of both sides", "squared both sides"),
    "root": ("took roots of both sides", "raised both sides to a power"),
    "abs": ("took absolute values of both sides", "the two cases of an absolute value"),
    "transpose": ("transposed both sides", "transposed both sides"),
    "E": ("took expectations of both sides", ""),
    "Var": ("took variances of both sides", ""),
    "sum": ("summed both sides", ""),
}
_DIRECTIONS = {"<": -1, "≤": -1, ">": 1, "≥": 1}
_LONGEST_QUOTE = 40


class Operation(NamedTuple):
    """`settled` are the pieces whose coming or going it accounts for."""

    moves: list[Move]
    settled: tuple[Piece, ...] = ()
    # Terms come and go with the factor, so their number says nothing of what was collected.
    changes_terms: bool = False


def operation(reader: Normaliser, before: Outline, after: Outline) -> Operation | None:
    """Both are two-sided relations. None if the second is not the first rearranged and scaled."""
    old, new = before.root, after.root
    scale = quotient(gap(reader, new.node), gap(reader, old.node))
    scale = scale or _written_scale(reader, before, after)
    if scale is None:
        return Operation([]) if not gap(reader, new.node) and not gap(reader, old.node) else None
    left, right, new_left, new_right = (reader.cached(side) for p in (old, new) for side in p.node.children)
    if left * scale == new_left:
        factor, moved = scale, None
    elif -left * scale == new_right:
        factor, moved = -scale, None
    else:
        is_swapped = next(iter(scale.terms.values())) < 0
        factor = -scale if is_swapped else scale
        moved = _crossing(old, new, is_swapped)
    moves = []
    if moved is not None and (left or right):
        what = _quoted(moved[0].node) if len(moved) == 1 else ""
        words = f"moved {what or 'terms'} to the other side"
        if not moved and scale.number == 1 and (added := _added_to_a_side(old, new)):
            words = f"added {added} to both sides"
        moves.append(Move("move-terms", words))
    if factor.number != 1:
        moves.append(_scaling(reader, factor, before, after, is_swapped=factor is not scale))
    elif not moves and scale.number != 1:
        moves.append(Move("reorder", "swapped the sides", 0))
    # The fractions that dividing makes are no work of their own.
    terms = [term for side in new.parts for term in side.terms if term.kind == "div"]
    is_scaled = factor.number not in (1, -1)
    return Operation(moves, tuple(terms) * is_scaled, factor.number is None)


def _written_scale(reader: Normaliser, before: Outline, after: Outline) -> Form | None:
    """Roots hide a common factor from the normal form, so the written factors are tried."""
    old, new = gap(reader, before.root.node), gap(reader, after.root.node)
    if any(atom.algebraic for atom in old.atoms | new.atoms):
        for factor in map(reader.cached, multipliers(before, after)):
            if old * factor == new or new * factor == old:
                return factor if old * factor == new else factor.inverse()
    return None


def _crossing(old: Piece, new: Piece, is_swapped: bool) -> list[Piece]:
    opposite = new.parts if is_swapped else new.parts[::-1]
    return [
        term
        for side, other in zip(old.parts, opposite, strict=True)
        for term in side.terms
        if any(term.key == arrived.key for arrived in other.terms)
    ]


def _added_to_a_side(old: Piece, new: Piece) -> str:
    """The one new term of a side that keeps all its others, as in completing a square."""
    for was, now in zip(old.parts, new.parts, strict=True):
        come = [term for term in now.terms if not any(map(term.is_like, was.terms))]
        if was.terms and len(come) == 1 == len(now.terms) - len(was.terms):
            return _quoted(come[0].node if come[0].sign > 0 else tree.Neg(come[0].node))
    return ""


def _scaling(reader: Normaliser, factor: Form, before: Outline, after: Outline, is_swapped: bool) -> Move:
    divides = -1 < factor.number < 1 if factor.number else bool(factor.divisors)
    divides = divides and len(factor.terms) == 1
    spellings = [] if factor.number else list(multipliers(before, after))
    divides = divides and not any(
        reader.cached(node) == factor
        for node in spellings
        if isinstance(node, tree.Div) and node.numerator != tree.ONE
    )
    named = written_out(reader, factor.inverse() if divides else factor, spellings)
    words = f"{'divided' if divides else 'multiplied'} both sides by {_quoted(named) or 'the same factor'}"
    old, new = (_DIRECTIONS.get(cast(tree.Relation, o.root.node).operators[0], 0) for o in (before, after))
    sign = -old * new if is_swapped else old * new
    if sign and reader.context.shows(factor, NONZERO):
        positive = ", which is positive" * (not factor.number)
        words += positive if sign > 0 else ", which is negative and so reverses the inequality"
    return Move("scale", words, 0.5 if factor.number == -1 else 1)


def multipliers(*outlines: Outline) -> Iterator[Node]:
    """What each whole term of these statements is multiplied or divided by, denominators first."""
    terms = [*side.terms for outline in outlines for side in outline.root.parts]
    for kind in ("div", "mul"):
        for term in terms:
            if term.kind == kind:
                parts = (p for p in term.parts[::-1] if not p.depends & MATRIX)
                yield from (p.node for p in parts if p.kind not in ("number", "plusminus"))


def _quoted(node: Node | None) -> str:
    text = "" if node is None else to_unicode(node)
    return text if len(text) <= _LONGEST_QUOTE else ""


def function_applied(before: Outline, after: Outline) -> Operation | None:
    """A function put round a side or taken off one, or a matrix that multiplies it."""
    for source, target, direction in ((before, after, 0), (after, before, 1)):
        sides = {side.key for side in source.root.parts}
        for side in target.root.parts:
            side = side.parts[0] if side.kind == "plusminus" else side
            if side.key in source.pieces:
                continue
            if side.kind in _FUNCTIONS and (
                side.parts[0].key in source.pieces or side.parts[-1].key in sides
            ):
                words = _FUNCTIONS[side.kind][direction]
                if side.kind == "pow" and side.node.children[1] == tree.TWO:
                    words = ("squared both sides", "took square roots of both sides")[direction]
                elif side.kind == "pow" and side.parts[1].key in sides:
                    words = _FUNCTIONS["exp"][direction]
                # x + 2 = x² has no root taken off it, since x stands on the other side too.
                is_alone = side.kind != "pow" or not any(
                    other is not side and other.depends & side.depends for other in target.root.parts
                )
                if words and (side.parts[0].key in sides or direction) and (is_alone or not direction):
                    wrapped = tuple(p for p in target.root.parts if p.parts and p.parts[0].key in sides)
                    return Operation([Move("both-sides", words)], wrapped)
            if side.kind == "mul" and (found := _matrix_applied(side, source, direction)):
                return found
    return None


def _matrix_applied(side: Piece, source: Outline, direction: int) -> Operation | None:
    kept = [
        {p.key for p in (other.parts if other.kind == "mul" else (other,))} for other in source.root.parts
    ]
    for end, rest, where in (
        (side.parts[0], side.parts[1:], "left"),
        (side.parts[-1], side.parts[:-1], "right"),
    ):
        if end.depends & MATRIX and {piece.key for piece in rest} in kept:
            if direction and end.kind == "transpose" and end.parts[0].key in {piece.key for piece in rest}:
                return Operation([Move("norm", "only 0 has length 0")], (side, end), True)
            inverse = end.parts[0].node if end.kind == "inverse" else tree.Pow(end.node, negated(tree.ONE))
            matrix = _quoted(inverse if direction else end.node) or "a matrix"
            move = Move("scale", f"multiplied both sides by {matrix} on the {where}")
            return Operation([move], (end,), True)
    return None
