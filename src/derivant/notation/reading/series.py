"""Which index a sum runs over, and which terms it covers."""

from abc import ABC
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, repeat
from typing import NamedTuple

from derivant.notation.reading.bounds import Bounds, Sweep, has_series
from derivant.notation.reading.drafts import Limit, Mean, N, Ranged, Written, letter_of
from derivant.notation.reading.faults import MAX_SERIES, Misread, limit_depth
from derivant.notation.reading.offsets import split
from derivant.notation.reading.scope import Scope, Subscripts, letters_in
from derivant.notation.tree import (
    ONE,
    Add,
    At,
    Div,
    Family,
    Mul,
    Name,
    Node,
    Product,
    Series,
    Span,
    Sum,
    Symbol,
)
from derivant.notation.walk import free_symbols, map_children, walk

_UNNAMED = Name("")
_I, _J = Name("i"), Name("j")
_INDEX_LIKE = frozenset("ghlmt")
_BINDERS = frozenset({Sum, Product, At})


class Summed(NamedTuple):
    """A sum or product, for the survey of ranges."""

    series: Series
    # The entries of data in its body, unless all the file's ranges are known to be 1 to n.
    entries: Sequence[Symbol]
    # Its limits say something about the file: they are not those of one call of a definition.
    is_general: bool
    # Its index was written, not chosen for dots or a bar.
    is_written: bool
    # The symbols of a term that no index reaches, under a sign that names none.
    copied: Sequence[Symbol]

    @property
    def is_unfinished(self) -> bool:
        return type(self.series.lower) is Limit or type(self.series.upper) is Limit


def _free_letters(root: Node) -> set[Name]:
    return {symbol.name for symbol in free_symbols(root) if not symbol.indices}


class Sums(Bounds, ABC):
    scope: Scope

    def __init__(
        self, text: str, subscripts: Subscripts, given: frozenset[Name], local: frozenset[Name]
    ) -> None:
        super().__init__(subscripts, given)
        self.text = text
        # The letters whose value varies from one use of a definition to the next.
        self.local = local
        # The terms after the one in hand, last first, and how many sums enclose them.
        self.later: list[Node] = []
        self.enclosing = 0
        self._known: dict[int, tuple[Node, set[Name]]] = {}
        self.sums: list[Summed] = []
        self.is_flat = True  # no sum is inside another

    def written(self, node: Node) -> str:
        return self.text[slice(*node.span)] if node.span else ""

    def _letters(self, root: Node) -> set[Name]:
        """The free letters. Those in a sum are found once, however many earlier sums ask."""
        if known := self._known.get(id(root)):
            return known[1]
        found, queue = set(), [root]
        for node in queue:
            if not node.children:
                if type(node) is Symbol:
                    found.add(node.name)
            elif type(node) not in _BINDERS:
                queue += node.children
            elif isinstance(node, Series):
                found |= self._letters(node.body) - {node.index.name}
                queue += node.children[1:]
            else:
                found |= _free_letters(node)
        self._known[id(root)] = root, found
        return found

    def terms(self, node: Add) -> Node:
        """From right to left, so that a sum can see which of the later terms have its index free."""
        outer = self.later, self.enclosing
        done: list[Node] = []
        self.later = done
        self.enclosing = len(self.bound)
        for term in reversed(node.args):
            count = len(done)
            found = self.expression(term)
            if len(done) < count:
                found = _stretched(found)
            done.append(found)
        self.later, self.enclosing = outer
        return done[0] if len(done) == 1 else Add(tuple(done[::-1]), node.span)

    def factors(self, node: Mul) -> Node:
        factors = self.expressions(node.args)
        if type(node.args[-1]) is Ranged and type(factors[-1]) is Mul:
            factors = factors[:-1] + factors[-1].args
        return Mul(factors, node.span)

    def series(self, node: Ranged) -> Node:
        earlier = len(self.sums)
        last = node = self._as_one_sign(node) if type(node.body) is Ranged else node
        ranges = self._ranges(node) if node.below else []
        signs = [node] * (len(ranges) or 1)  # one for each index
        while not ranges and type(last.body) is Ranged and not last.body.below:
            signs.append(last := last.body)  # ΣΣ x_{ij}
        outer, inner_sums = self.bound, len(self.sums)
        self.bound = outer + ([found.index for found in ranges] if ranges else [_UNNAMED])
        body = own = self.expression(last.body)
        self.bound = outer
        ranges = ranges or self._unnamed_ranges(signs, body)
        span, in_place = node.span, None
        if last.is_open:
            body = self._extended(body, ranges)
        is_extended = body is not own
        if last.is_bare and len(self.sums) > inner_sums and not is_extended:
            body, in_place = _before_next_series(body, last, [r.index for r in ranges]) or (body, None)
        if span and body.span and (in_place or body.span[1] > span[1]):
            span = (span[0], body.span[1])
        is_written = not (node.below and _is_made(node))
        for found in reversed(ranges):
            body = self._built(signs.pop().kind, found, body, span, is_written)
        self.is_flat &= len(self.sums) == earlier + 1 and not is_extended
        if is_extended or len(ranges) > 1:
            limit_depth(body, node.span)
        return in_place(body) if in_place else body

    def _as_one_sign(self, node: Ranged) -> Ranged:
        """`ΣΣ_{i≠j}` has a sign for each index, and one condition for them all."""
        signs = [node]
        while isinstance(inner := signs[-1].body, Ranged) and inner.kind is node.kind:
            signs.append(inner)
        marked = [sign for sign in signs if sign.below or sign.above]
        has_one_condition = len(signs) > 1 and len(marked) == 1 and marked[0].below
        if not has_one_condition or len(self._ranges(marked[0])) < len(signs):
            return node
        last, (below, above) = signs[-1], (marked[0].below, marked[0].above)
        return Ranged(node.kind, last.body, below, above, last.is_open, last.is_bare, node.span)

    def _built(
        self, kind: type[Series], found: Sweep, body: Node, span: Span | None, is_written: bool
    ) -> Series:
        if len(self.sums) >= MAX_SERIES:
            message = f"this line has more than {MAX_SERIES} sums, products and means"
            raise Misread(span, message, "give pieces of it names under `define`")
        index = Symbol(found.index, (), span)
        if self.scope.is_one_to_n:
            series = kind(index, found.lower or ONE, found.upper or N, body, found.excluded, span)
            self.sums.append(Summed(series, (), False, is_written, found.copied))
            return series
        lower, upper = found.lower or Limit(found.like, False), found.upper or Limit(found.like, True)
        series = kind(index, lower, upper, body, found.excluded, span)
        is_general = not (self.local and self.local & letters_in([lower, upper]))
        is_general = is_general and not (self.given and letter_of(split(upper)[0] or upper) in self.given)
        is_general = is_general and not ((lower.children or upper.children) and has_series([lower, upper]))
        entries = [symbol for symbol in free_symbols(body) if symbol.indices]
        self.sums.append(Summed(series, entries, is_general, is_written, found.copied))
        return series

    def _may_take_later(self) -> list[Name] | None:
        """The indices that belong to sums around the whole run of terms; None if one is still unnamed."""
        outer = [*self.bound[: self.enclosing], *self.given]
        return None if _UNNAMED in outer else outer

    def _extended(self, body: Node, ranges: Sequence[Sweep]) -> Node:
        outer = self._may_take_later()
        own = {found.index for found in ranges if found.index not in outer} if outer is not None else set()
        for k, term in enumerate(self.later if own else ()):
            if not own.isdisjoint(self._letters(term)):
                terms = (body, *self.later[k:][::-1])
                del self.later[k:]
                return Add(terms, span=body.span and term.span and (body.span[0], term.span[1]))
        return body

    def _candidates(self, bodies: Sequence[Node]) -> list[Name]:
        """The free indices that a sum with no index of its own could run over."""
        indices = self.subscripts.indices
        if len(bodies) == 1 and (usual := self._letters(bodies[0]) & indices) in ({_I}, {_J}):
            return list(usual)
        symbols = [*free_symbols(body) for body in bodies]
        free = list({s.name: None for s in symbols if s.name in indices and not s.indices})
        if len(free) == 1 and free[0] in (_I, _J):
            return free
        used = letters_in([*symbol.indices for symbol in symbols])
        in_subscripts = [letter for letter in free if letter in used]
        return in_subscripts or [letter for letter in free if letter in (_I, _J, *self.subscripts.bound)]

    def _unnamed_ranges(self, stacked: Sequence[Ranged], body: Node) -> list[Sweep]:
        node = stacked[0]
        found = self._candidates([body])
        if not found and node.is_open and self._may_take_later() is not None:
            found = [c for c in self._candidates(self.later) if c not in self.bound and c not in self.given]
        if len(found) > len(stacked):
            found = [
                letter for letter in found if letter not in self.bound and letter not in self.given
            ] or found
        if len(found) > len(stacked):
            first, second = (letter.base for letter in found[:2])
            sign = r"\sum" if node.kind is Sum else r"\prod"
            message = f"this could mean `{sign}_{first}` or `{sign}_{second}`, or both"
            raise Misread(node.span, message, "name the index under the sign")
        if not found:
            self._refuse_unnamed_index(node, body)
        ranges = list(map(Sweep, found))
        if missing := len(stacked) - len(found):
            taken = {*self.bound, *self.given, *found, *letters_in([body])}
            ranges += (Sweep(letter, like=_I) for letter in islice(_spare_letters(taken), missing))
        if not found:
            ranges[0].copied = [symbol for symbol in free_symbols(body) if symbol.name not in self.local]
        for k, signed in enumerate(stacked):
            if signed.above:
                ranges[k].upper = self.expression(signed.above)
        if node.below:  # \sum_1^n
            ranges[0].lower = self.expression(node.below[0])
        return ranges

    def _refuse_unnamed_index(self, node: Ranged, body: Node) -> None:
        for symbol in free_symbols(body):
            if symbol.name.label in _INDEX_LIKE:
                message = f"`{symbol.name.label}` could be this sum's index, or a label on a constant"
                raise Misread(symbol.span, message, rf"name the index, as in `\sum_{symbol.name.label}`")

    def mean(self, node: Mean) -> Node:
        inside = node.args[0]
        index = next(_spare_letters(letters_in([inside])))

        def indexed(piece: Node) -> Node:
            if isinstance(piece, Written):
                is_data = not piece.pieces and Family(piece.name, 1) in self.subscripts.data
                return Written(piece.name, (Symbol(index),), span=piece.span) if is_data else piece
            return map_children(piece, indexed)

        body = self.expression(inside)
        found = self._candidates([body])
        if not found:
            body, found = self.expression(indexed(inside)), [index]
        if len(found) > 1 or not any(isinstance(piece, Symbol) and piece.indices for piece in walk(body)):
            raise Misread(node.span, "it is unclear what this is the mean over", r"write it with `\sum`")
        self.is_flat = False
        total = self._built(Sum, Sweep(found[0]), body, node.span, is_written=False)
        return Averaged((total,), span=node.span)


class Averaged(Mean):
    """A sum to be divided by its number of terms, once its limits are known."""

    __slots__ = ()


def _spare_letters(taken: set[Name]) -> Iterator[Name]:
    yield from (letter for letter in map(Name, "ijkl") if letter not in taken)
    yield from repeat(Name("i", ("dot",)))


def _is_made(node: Ranged) -> bool:
    """Whether it stands for dots."""
    return any(type(side) is Symbol for below in node.below for side in below.children)


def _stretched(term: Node) -> Node:
    """The term with its span, and those down its right-hand edge, covering what its sum took in."""
    if isinstance(term, Series) or not term.children or not term.span:
        return term
    children = list(term.children)
    last = max(range(len(children)), key=lambda k: (children[k].span or (0, 0))[1])
    children[last] = _stretched(children[last])
    end = max(term.span[1], (children[last].span or term.span)[1])
    return term.rebuilt(children).placed((term.span[0], end))


def _before_next_series(
    body: Node, node: Ranged, indices: Sequence[Name]
) -> tuple[Node, Callable[[Node], Node]] | None:
    """`Πxᵢ Πyᵢ` and `Πxᵢ / (Σyᵢ)²` have their series side by side, not one inside the other.

    Returns what stays in the first, and how to put that series back among the rest.
    """

    kind, span, last = node.kind, node.span, node.body.children[-1].span
    ends_in_series = bool(span and last and last[1] == span[1])

    def is_apart(factor: Node) -> bool:
        return set(indices).isdisjoint(_free_letters(factor))

    def starts_anew(factor: Node) -> bool:
        if kind is Sum:  # Either reading has the same value, so only the plainest case is taken apart.
            return isinstance(factor, Sum) and factor.index.name in indices and ends_in_series
        return isinstance(factor, kind) or any(
            isinstance(n, Series) and n.index.name in indices for n in walk(factor)
        )

    if isinstance(body, Div) and is_apart(below := body.denominator):
        if inner := _before_next_series(body.numerator, node, indices):
            return inner[0], lambda series: Div(inner[1](series), below, span=span)
        if starts_anew(below):
            return body.numerator, lambda series: Div(series, below, span=span)
    if isinstance(body, Mul):
        factors = body.args
        count = next((k for k in range(1, len(factors)) if starts_anew(factors[k])), 0)
        if count and all(map(is_apart, factors[count:])):
            first, final = factors[0].span, factors[count - 1].span
            head = (
                Mul(factors[:count], span=first and final and (first[0], final[1]))
                if count > 1
                else factors[0]
            )
            return head, lambda series: Mul((series, *factors[count:]), span=span)
    return None
