"""The ranges that a file gives its indices and its data, and the limits that follow from them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from operator import is_
from typing import TypeGuard

from derivant.notation.reading.drafts import Limit, N, Written, letter_of
from derivant.notation.reading.faults import Misread
from derivant.notation.reading.offsets import joined, shifted, split
from derivant.notation.reading.scope import letters_in
from derivant.notation.reading.series import Averaged, Summed
from derivant.notation.tree import ONE, Add, Div, Family, Name, Neg, Node, Series, Span, Symbol
from derivant.notation.walk import free_symbols, map_children, walk
lazy from derivant.notation.printing import to_unicode

type Range = tuple[Node, Node]
# One of the indices of some data.
type Axis = tuple[Family, int]
ONE_TO_N: Range = (ONE, N)


def _slot(place: int) -> Symbol:
    """In the range of one index of some data, stands for another of its indices: the i of n_i."""
    return Symbol(Name("#", (), str(place)))


def _put(node: Node, values: Mapping[Node, Node]) -> Node:
    """The limit with other values in its subscripts."""
    if isinstance(node, Symbol):
        return node.rebuilt([values.get(index, index) for index in node.indices])
    return map_children(node, lambda child: _put(child, values))


def _unplaced(node: Node) -> Node:
    """A copy without spans, for use in other lines."""
    children = [_unplaced(child) for child in node.children]
    return node.rebuilt(children).placed(None)


def count(limits: Range) -> Node:
    lower, upper = limits
    base, offset = split(lower)
    return shifted(upper if base is None else Add((upper, Neg(base))), 1 - offset)


def widest(limits: Range, others: Sequence[Range] = ()) -> Range:
    """The range with nothing taken off either end."""
    return ONE if _starts_late(limits[0]) else limits[0], _unshortened(limits, others)


def _unshortened(limits: Range, others: Sequence[Range]) -> Node:
    """The upper limit with nothing taken off: the n of n − 1 or n − h. From 0 to n − 1, nothing is."""
    lower, upper = limits
    stop, offset = split(upper)
    if stop is None or (split(lower) == (None, 0) and offset == -1 and (lower, stop) not in others):
        return upper
    if isinstance(stop, Add) and len(kept := [term for term in stop.args if not isinstance(term, Neg)]) == 1:
        return kept[0]
    return stop if offset < 0 else upper


def _starts_late(lower: Node) -> bool:
    """As 2 and m + 1 do, but not 0 or −m."""
    start, offset = split(lower)
    return offset > 1 if start is None else offset > 0 and isinstance(start, Symbol)


def is_lagged(entry: Node, indices: Set[Name]) -> bool:
    """As xᵢ₋₁ and xᵢ₊₁ are."""
    return any(type(place) is Add and not indices.isdisjoint(letters_in([place])) for place in entry.children)


def takes_a_shortened_range(node: Node) -> TypeGuard[Series]:
    """Whether it is written with no limits, and runs from 2 or to n − 1 as another sum of its file does."""
    if not isinstance(node, Series) or not node.span:
        return False
    limits = node.lower, node.upper
    return widest(limits) != limits and not any(part.span for limit in limits for part in walk(limit))


def hull(ranges: Sequence[Range]) -> Range:
    """The first range, widened by those that differ from it by whole numbers only."""
    if all(limits is ranges[0] for limits in ranges):
        return ranges[0]
    (start, low), (stop, high) = map(split, ranges[0])
    for lower, upper in ranges[1:]:
        (other_start, other_low), (other_stop, other_high) = split(lower), split(upper)
        if (other_start, other_stop) == (start, stop):
            low, high = min(low, other_low), max(high, other_high)
    return joined(start, low), joined(stop, high)


class Ranges:
    def __init__(
        self,
        sums: Iterable[Summed],
        indices: frozenset[Name],
        sizes: Mapping[Axis, Node],
        subscripted: Sequence[Written],
    ) -> None:
        """`sums` are in written order, and bind `indices`. `sizes` are those of declared matrices."""
        self._subscripted = subscripted
        self._indices = indices
        self._of_letter: dict[Name, list[Range]] = defaultdict(list)
        # What the file sums each index of its data over, and what it reaches as in x_{i+1}.
        self._summed: dict[Axis, list[Range]] = defaultdict(list)
        self._shifted: dict[Axis, list[Range]] = defaultdict(list)
        self._sizes = sizes
        # The limits, by id, that are left out before any sum gives their letter a range. Those take no
        # shortened one, unless the file has a lag to account for it.
        self._leading: set[int] = set()
        has_lag = any(is_lagged(name, indices) for name in subscripted)
        unfinished, triangles = [], []
        for summed in sums:
            if not summed.is_general:
                continue
            series = summed.series
            if summed.is_unfinished:
                unfinished.append(summed)
                if isinstance(series.upper, Limit):
                    if series.index.name not in self._of_letter and not has_lag:
                        self._leading.add(id(series.upper))
                    continue
            limits = ONE if isinstance(series.lower, Limit) else series.lower, series.upper
            if widest(limits) != limits and self._is_triangle(series):
                triangles.append((summed, widest(limits)))  # It only leaves out an empty row.
            else:
                self._note(summed, limits, is_own=summed.is_written)
        for summed, limits in triangles:
            self._note(summed, limits, is_own=summed.series.index.name not in self._of_letter)
        self.is_plain = self._all_one_to_n()
        completed = [(summed, self.limits(summed.series, summed.entries)) for summed in unfinished]
        for summed, limits in completed:
            if summed.is_written:
                self._note(summed, limits, is_own=False)
        self.is_plain = self._all_one_to_n()

    def _all_one_to_n(self) -> bool:
        seen = (*self._of_letter.values(), *self._summed.values())
        return not self._sizes and all(found == [ONE_TO_N] for found in seen)

    def _is_partial(self, limit: Node) -> bool:
        """Whether it depends on another index directly, as in j = 1..i, and so covers part of a range."""
        if isinstance(limit, Symbol):
            return not limit.indices and limit.name in self._indices
        return any(map(self._is_partial, limit.children))

    def _is_triangle(self, outer: Series) -> bool:
        """Whether it is like Σᵢ Σⱼ over j > i."""
        limits = (*inner.children[1:3] for inner in walk(outer.body) if isinstance(inner, Series))
        return any(self._is_partial(limit) and outer.index.name in letters_in([limit]) for limit in limits)

    def _note(self, summed: Summed, limits: Range, *, is_own: bool) -> None:
        index = summed.series.index
        if limits != ONE_TO_N:
            if any(map(self._is_partial, limits)):
                return
            limits = (_unplaced(limits[0]), _unplaced(limits[1]))
        else:
            limits = ONE_TO_N
        if is_own:
            _add(self._of_letter[index.name], limits)
        for entry in summed.entries:
            for place, position in enumerate(entry.indices):
                base, offset = (position, 0) if isinstance(position, Symbol) else split(position)
                if type(base) is not Symbol or base.name != index.name or base.indices:
                    continue
                lower, upper = limits
                if len(entry.indices) > 1 and limits is not ONE_TO_N:
                    slots: dict[Node, Node] = {other: _slot(k) for k, other in enumerate(entry.indices)}
                    lower, upper = _put(lower, slots), _put(upper, slots)
                if limits is not ONE_TO_N and self._indices & letters_in((lower, upper)):
                    continue
                axis = (entry.family, place)
                if offset:
                    _add(self._shifted[axis], (shifted(lower, offset), shifted(upper, offset)))
                else:
                    _add(self._summed[axis], limits if limits is ONE_TO_N else (lower, upper))

    def lengths(self, axis: Axis) -> list[Range]:
        """The whole ranges of one index of some data. A sum with an end peeled off counts as the whole."""
        if axis in self._sizes:
            return [(ONE, self._sizes[axis])]
        ranges = self._summed.get(axis, [])
        if ranges == [ONE_TO_N]:
            return ranges
        wholes: list[Range] = []
        for lower, upper in ranges:
            start, top = widest((lower, upper), ranges)
            is_moved = self._goes_on(axis[0].name, top)
            # A few terms off an end go without saying. Where a letter counts them, this may be all.
            has_start = is_moved or not split(lower)[0] or any(other == ONE for other, _ in ranges)
            has_top = is_moved or any(other == top for _, other in ranges) or split(upper)[0] == top == N
            _add(wholes, (start if has_start else lower, top if has_top else upper))
        return wholes

    def doubt(self, length: Range) -> Range | None:
        """A longer range that data summed over this one alone might have. Beside m values, n − m are all."""
        uppers = {upper for found in self._summed.values() for _, upper in found}
        parts = (*length[0].children, *(term.arg for term in length[1].children if isinstance(term, Neg)))
        return None if (whole := widest(length)) == length or uppers.intersection(parts) else whole

    def _goes_on(self, data: Name, top: Node) -> bool:
        """x_N and x_{i+1} show that the data goes on past a sum to N − 1."""
        pieces = [*name.pieces for name in self._subscripted if name.stem == data]
        return any(isinstance(piece, Add) for piece in pieces) or top in {
            Symbol(letter) for letter in map(letter_of, pieces) if letter
        }

    def _of_data(self, letter: Name, entries: Iterable[Symbol], *, is_whole: bool) -> list[Range]:
        """The ranges of the data that the letter indexes among these entries."""
        found: list[Range] = []
        for entry in entries:
            for place, position in enumerate(entry.indices):
                if letter_of(position) == letter:
                    axis = (entry.family, place)
                    reached = (
                        []
                        if is_whole or axis in self._sizes
                        else self._summed.get(axis, []) + self._shifted.get(axis, [])
                    )
                    for limits in (*self.lengths(axis), *reached):
                        _add(found, at_entry(limits, entry.indices))
        return found

    def limits(self, series: Series, entries: Sequence[Symbol]) -> Range:
        """The limits of a sum, with any that it leaves out filled in."""
        lower, upper = series.lower, series.upper
        if isinstance(upper, Limit):
            usual = self.usual(upper.letter, entries, series.index.name, id(upper) in self._leading)
            return usual[0] if isinstance(lower, Limit) else lower, usual[1]
        if isinstance(lower, Limit):
            starts = {start for start, _ in self._of_letter.get(lower.letter, [])}
            return starts.pop() if len(starts) == 1 and self._is_partial(upper) else ONE, upper
        return lower, upper

    def usual(
        self, like: Name, entries: Sequence[Symbol], index: Name | None = None, is_leading: bool = False
    ) -> Range:
        """The one range that the file gives the letter, or else the data that it indexes, or else 1 to n."""
        if self.is_plain:
            return ONE_TO_N
        own = self._of_letter.get(like, [])
        if is_leading and len(own) == 1 and widest(own[0]) != own[0]:
            own = [widest(own[0])]
        elif len(own) == 1 and not self._indices & letters_in(own[0]):
            return own[0]
        of_data = self._of_data(index or like, entries, is_whole=True) or self._of_data(
            like, entries, is_whole=True
        )
        return of_data[0] if len(of_data) == 1 else own[0] if len(own) == 1 else ONE_TO_N

    def of_free(self, letter: Name, entries: Iterable[Symbol]) -> Range:
        """The range of a free index: that of its data, or else that of its sums."""
        if self.is_plain and not self._shifted:
            return ONE_TO_N
        own = self._of_letter.get(letter, [])
        found = self._of_data(letter, entries, is_whole=False) or own or [ONE_TO_N]
        if found == [ONE_TO_N]:
            return ONE_TO_N
        found = [limits for limits in found if letter not in letters_in(limits)] or [ONE_TO_N]
        preferred = [limits for limits in (*own[:1], ONE_TO_N) if limits in found]
        return hull([*preferred, *found])

    def covering(self, letter: Name, entries: Sequence[Symbol], written: Iterable[Symbol]) -> list[Range]:
        """Ranges that together reach every entry of the data that the letter indexes.

        `written` are the entries that stand outside sums, such as x_{n+1}.
        """
        found = self._of_data(letter, entries, is_whole=False) or [self.of_free(letter, entries)]
        axes = {
            (e.family, k) for e in entries for k, index in enumerate(e.indices) if letter_of(index) == letter
        }
        for entry in written:
            for place, index in enumerate(entry.indices):
                if (entry.family, place) in axes and not letters_in([index]) & self._indices:
                    end = _unplaced(index)
                    found += [(lower, end) if split(end)[0] else (end, upper) for lower, upper in found[:1]]
        # Sums are shifted to run from 1 to a plain limit, so the prover may use any entry of that range.
        found += [(ONE, base) for lower, upper in found if not split(lower)[0] and (base := split(upper)[0])]
        hulls: list[Range] = []
        for limits in found:
            if limits not in hulls and letter not in letters_in(limits):
                _add(hulls, hull([limits, *found]))
        return hulls

    def filled(self, node: Node, is_flat: bool) -> Node:
        """The tree with every limit in place. It is flat if no sum has another inside it."""
        if not (is_flat and isinstance(node, Series)):
            children = [self.filled(child, is_flat) if child.children else child for child in node.children]
            node = node if all(map(is_, children, node.children, strict=True)) else node.rebuilt(children)
        if isinstance(node, Series) and Limit in (type(node.lower), type(node.upper)):
            entries = [] if self.is_plain else [s for s in free_symbols(node.body) if s.indices]
            return type(node)(node.index, *self.limits(node, entries), node.body, node.excluded, node.span)
        return self._averaged(node) if type(node) is Averaged else node

    def _averaged(self, node: Averaged) -> Node:
        (total,) = node.args
        assert isinstance(total, Series)
        entries = [symbol for symbol in walk(total.body) if isinstance(symbol, Symbol) and symbol.indices]
        lengths = self._of_data(total.index.name, entries, is_whole=True) or [(total.lower, total.upper)]
        if len(lengths) > 1:
            raise two_lengths(node.span, lengths)
        whole = total.rebuilt((total.body, *lengths[0]))
        return Div(whole, count(lengths[0]), span=node.span)


def at_entry(limits: Range, indices: Sequence[Node]) -> Range:
    """A range of one index of some data, where the others have these values."""
    if len(indices) < 2:
        return limits
    values: dict[Node, Node] = {_slot(k): index for k, index in enumerate(indices)}
    return _put(limits[0], values), _put(limits[1], values)


def two_lengths(span: Span | None, lengths: Sequence[Range]) -> Misread:
    first, second = (to_unicode(count(limits)) for limits in lengths[:2])
    message = f"by the sums of this file, this could be the mean of {first} values or of {second}"
    return Misread(span, message, r"say which under `define`, as in `\bar{x} = \frac{1}{n} \sum_{i=1}^n x_i`")


def _add(ranges: list[Range], limits: Range) -> None:
    if limits not in ranges:
        ranges.append(limits)
