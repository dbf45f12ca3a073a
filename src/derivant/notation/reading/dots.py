"""`x_1 + ... + x_n` as a sum, where the terms around the dots leave only one way to go on."""

from collections.abc import Sequence

from derivant.notation.reading.cursor import Cursor
from derivant.notation.reading.drafts import Ranged, Word, Written, letter_of
from derivant.notation.reading.faults import Misread, limit_depth
from derivant.notation.reading.folding import calculated, tidied
from derivant.notation.reading.offsets import joined, split
from derivant.notation.tree import (
    ONE,
    Add,
    Name,
    Neg,
    Node,
    Pow,
    Series,
    Sum,
    Symbol,
    number,
    relation,
)
from derivant.notation.walk import map_children, walk

DOTS = Word("…")


def filled(p: Cursor, kind: type[Series], items: Sequence[Node], span: tuple[int, int]) -> list[Node]:
    """The terms or factors, with each `DOTS` and the run around it made one sum or product."""
    for item in items:
        limit_depth(item, span)
    found = list(items)
    while DOTS in found:
        k = found.index(DOTS)
        end = found.index(DOTS, k + 1) if DOTS in found[k + 1 :] else len(found)
        before, after, index = found[:k], found[k + 1 : end], _unused_letter(p)
        is_ordered = kind is not Sum and p.vocabulary.has_matrices
        run = None
        if before and after:
            run = _run(before, after, index, is_ordered) or _counted(before, after[0], index)
        if run is None:
            sign = r"\sum" if kind is Sum else r"\prod"
            cure = f"write it with `{sign}`, or give the first two terms and the last in the same form"
            raise Misread(span, "the terms around these dots do not show how they go on", cure)
        body, lower, upper, ahead, behind = run
        p.facts.subscripted += [node for node in walk(body) if isinstance(node, Written) and node.pieces]
        p.facts.limits.append(upper)
        p.facts.has_other_range = True
        first, last = before[-ahead].span, after[behind - 1].span
        whole = (first[0], last[1]) if first and last else span
        is_negated = kind is Sum and isinstance(body, Neg)
        body = body.children[0] if is_negated else body
        series = Ranged(kind, body, (relation(index, "=", lower),), upper, span=whole)
        found[k - ahead : k + 1 + behind] = [Neg(series, span=whole) if is_negated else series]
    return found


def _unused_letter(p: Cursor) -> Symbol:
    taken = {token.text for token in p.tokens} | {name.base for name in p.vocabulary.named}
    return Symbol(next((Name(letter) for letter in "ijklrst" if letter not in taken), Name("i", ("dot",))))


def _run(
    before: list[Node], after: list[Node], index: Symbol, is_ordered: bool
) -> tuple[Node, Node, Node, int, int] | None:
    """The general term, its limits, and how many of the items before and after the dots it stands for."""
    pattern = _Pattern(index)
    body = pattern.common(before[-1], after[0], is_subscript=False)
    if body is None or not pattern.ends:
        return None
    (start, low), (stop, high) = pattern.ends
    is_descending = (start is not None and stop is None) or (start == stop and high < low)
    step = -1 if is_descending or _is_less(stop, start) else 1

    def extent(items: Sequence[Node], base: Node | None, offset: int, direction: int) -> int:
        count = 1
        while count < len(items) and tidied(items[count]) == _term(
            body, index, base, offset + count * direction
        ):
            count += 1
        return count

    ahead, behind = extent(before[::-1], start, low, -step), extent(after, stop, high, step)
    low, high = low - (ahead - 1) * step, high + (behind - 1) * step
    # A neighbour of the same form that is out of step shows some other rule, as in x_1 + x_3 + ... + x_n.
    neighbours = [(item, start, ahead) for item in before[: len(before) - ahead][-1:]]
    for neighbour, base, shown in (*neighbours, *((item, stop, behind) for item in after[behind:][:1])):
        other = _Pattern(index)
        far = after[0] if base is start else before[-1]
        is_alike = other.common(_unsigned(neighbour), _unsigned(far), is_subscript=False) == _unsigned(body)
        alternates = isinstance(neighbour, Neg) != isinstance(body, Neg)
        if is_alike and other.ends and other.ends[0][0] == base and shown < (2 if alternates else 3):
            return None
    if not (pattern.only_subscripts or ahead > 1 or behind > 1 or (start is None and low == 1)):
        return None
    lower, upper = joined(start, low), joined(stop, high)
    if step == 1:
        return body, lower, upper, ahead, behind
    if is_ordered:  # Aₙ⋯A₁ is not A₁⋯Aₙ.
        return _put(body, index, Add((lower, upper, Neg(index)))), upper, lower, ahead, behind
    return body, upper, lower, ahead, behind


def _counted(before: list[Node], last: Node, index: Symbol) -> tuple[Node, Node, Node, int, int] | None:
    """The last term is the general one, if its letter counts through the others: 1 + 3 + … + (2n − 1)."""
    shown = [calculated(item) for item in before]
    runs = []
    for letter in {node for node in walk(last) if letter_of(node)} if len(shown) > 1 else ():
        for first in range(3):
            if all(calculated(_put(last, letter, number(k))) == term for k, term in enumerate(shown, first)):
                runs.append((_put(last, letter, index), number(first), letter, len(shown), 1))
    return runs[0] if len(runs) == 1 else None


def _put(node: Node, letter: Node, value: Node) -> Node:
    return value if node == letter else map_children(node, lambda child: _put(child, letter, value))


def _unsigned(node: Node) -> Node:
    return node.arg if isinstance(node, Neg) else node


class _Pattern:
    """Finds what two terms have in common, with an index where they differ."""

    def __init__(self, index: Symbol) -> None:
        self.index = index
        self.ends: tuple[tuple[Node | None, int], tuple[Node | None, int]] | None = None
        self.only_subscripts = True

    def common(self, first: Node, last: Node, *, is_subscript: bool) -> Node | None:
        if first == last:
            return first
        if _is_position(first) and _is_position(last) and (is_subscript or self._may_count(first, last)):
            return self._position(first, last, is_subscript)
        if isinstance(last, Pow) and first == last.base:
            first = Pow(first, ONE)
        if type(first) is not type(last) or not first.children or len(first.children) != len(last.children):
            return None
        children = []
        for a, b in zip(first.children, last.children, strict=True):
            child = self.common(a, b, is_subscript=is_subscript or isinstance(first, Written))
            if child is None:
                return None
            children.append(child)
        body = first.rebuilt(children)
        return body if body == last.rebuilt(children) else None

    def _may_count(self, first: Node, last: Node) -> bool:
        bases = split(first)[0], split(last)[0]
        return None in bases or bases[0] == bases[1] or _is_less(bases[1], bases[0])

    def _position(self, first: Node, last: Node, is_subscript: bool) -> Node | None:
        (start, low), (stop, high) = split(first), split(last)
        self.only_subscripts &= is_subscript
        self.ends = self.ends or ((start, low), (stop, high))
        shift = low - self.ends[0][1]
        return (
            joined(self.index, shift) if ((start, low - shift), (stop, high - shift)) == self.ends else None
        )


def _is_less(position: Node | None, other: Node | None) -> bool:
    """As n − k is than n."""
    return isinstance(position, Add) and [t for t in position.args if not isinstance(t, Neg)] == [other]


def _is_position(node: Node) -> bool:
    """A whole number, or letters and whole numbers added up."""
    base = split(node)[0]
    if base is None or letter_of(base):
        return True
    if isinstance(base, Written):  # n_i
        return base.name.base in "nmN"
    return isinstance(base, Add) and all(letter_of(_unsigned(term)) for term in base.children)


def _term(body: Node, index: Symbol, base: Node | None, offset: int) -> Node:
    def put(node: Node) -> Node:
        own, shift = split(node)
        return joined(base, offset + shift) if own is index else map_children(node, put)

    return tidied(put(body))
