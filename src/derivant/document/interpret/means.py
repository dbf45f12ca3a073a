"""What a bar over data means, as definitions that nobody has to write."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from derivant.document.model import Definition
from derivant.notation.reading.drafts import letter_of
from derivant.notation.reading.faults import Misread
from derivant.notation.reading.offsets import shifted, split
from derivant.notation.reading.ranges import (
    ONE_TO_N,
    Range,
    Ranges,
    at_entry,
    count,
    two_lengths,
)
from derivant.notation.reading.scope import Subscripts, letters_in, unbarred
from derivant.notation.tree import ONE, Div, Family, Mul, Name, Node, Sum, Symbol

_LETTERS = tuple(Symbol(Name(letter)) for letter in "ijklrstuv")


class Means:
    def __init__(self, subscripts: Subscripts, ranges: Ranges, lines: Sequence[Sequence[Symbol]]) -> None:
        """`lines` has the symbols of each line of the file."""
        self._subscripts, self._ranges = subscripts, ranges
        self._lines = lines

    @cached_property
    def _entries(self) -> defaultdict[Family, list[Symbol]]:
        found = defaultdict(list)
        for symbol in chain.from_iterable(self._lines):
            found[symbol.family].append(symbol)
        return found

    def definition(
        self, use: Symbol, sources: Sequence[Symbol], shaped: Container[Family]
    ) -> Definition | None:
        """None where the bar is over no data. `sources` are the entries that the data is defined by."""
        data = unbarred(use.name)
        if data is None:
            return None
        if is_grand := self._is_mean_of_groups(data):
            data = unbarred(data) or data
        ranks = sorted(
            rank for name, rank in self._subscripts.data if name == data and rank > len(use.indices)
        )
        if not ranks and (use.indices or Family(data) not in shaped):
            return self._of_first(use, data)
        ranks = ranks or [1]  # of a defined vector
        ranks = [rank for rank in ranks if Family(data, rank) in shaped] or ranks  # not their entries
        if len(ranks) > 1:
            message = f"this could be a mean of the data with {ranks[0]} or with {ranks[1]} indices"
            raise Misread(use.span, message, "say which under `define`")
        family = Family(data, ranks[0])
        kept = self._kept(use, family)
        if Family(data, 1) in shaped and family.rank == len(kept) + 1:  # x̄ⱼ is an entry of the mean vector.
            kept = list(range(1, family.rank))
        limits = [self._length(use, family, place, sources) for place in range(family.rank)]
        if is_grand and any(at_entry(pair, _LETTERS[: family.rank]) != pair for pair in limits):
            message = (
                "with groups of unequal size, this could be the mean of all values or of the groups' means"
            )
            raise Misread(use.span, message, "say which under `define`")
        try:
            return _definition(use.name, data, tuple(kept), tuple(limits))
        except Misread as refusal:
            raise Misread(use.span, refusal.message, refusal.help) from None

    def _is_mean_of_groups(self, name: Name) -> bool:
        """As ȳᵢ is of yᵢⱼ, so that a second bar over it makes the grand mean."""
        is_averaged = any(data == unbarred(name) and rank > 1 for data, rank in self._subscripts.data)
        return is_averaged and Family(name, 1) not in self._subscripts.named

    def _of_first(self, use: Symbol, data: Name) -> Definition | None:
        """`x̄_n` is the mean of the first n values, and `x̄_{n+1}` takes one more."""
        label, family = re.fullmatch(r"(\w)([-+]\d)?", data.label), Family(data._replace(label=""), 1)
        if use.indices or not label or family not in self._subscripts.data:
            return None
        whole = Symbol(Name(label[1]))
        if all(
            split(upper)[0] != whole or lower != ONE
            for lower, upper in self._ranges.lengths((family, 0)) or [ONE_TO_N]
        ):
            return None
        size = shifted(whole, int(label[2] or 0))
        entry = Symbol(family.name, _LETTERS[:1])
        return Definition(Symbol(use.name), _mean(entry, [(_LETTERS[0], (ONE, size))]), is_mean=True)

    def _kept(self, use: Symbol, family: Family) -> list[int]:
        """The places of the indices that the mean keeps, by its dots or else by their ranges or letters."""
        size = len(use.indices)
        if "·" in use.name.label:
            pattern = use.name.label.ljust(family.rank, "○")
            kept = [place for place, mark in enumerate(pattern) if mark != "·"][:size]
            if len(kept) < size or len(pattern) > family.rank:
                raise Misread(
                    use.span,
                    f"the data of this mean has {family.rank} indices",
                    "give a letter or a dot for each",
                )
            return kept
        if not size:
            return []
        places = [
            [k for k in range(family.rank) if own and self._ranges.lengths((family, k)) == own]
            for own in (self._ranges.lengths((use.family, k)) for k in range(size))
        ]
        if (
            all(len(found) == 1 for found in places)
            and len(set(kept := [*found for found in places])) == size
        ):
            return kept
        entries = [entry.indices for entry in self._entries[family]]
        readings = set()
        for mean in self._entries[use.family]:
            spots = [
                {k for indices in entries for k, index in enumerate(indices) if index == own}
                for own in mean.indices
            ]
            if all(len(found) == 1 for found in spots):
                readings.add(tuple(found.pop() for found in spots))
        if len(readings) > 1:
            cure = r"put a dot for the index that is averaged over, as in `\bar{y}_{\cdot j}`"
            raise Misread(
                use.span, "this could be the mean of a row or of a column, and the file uses both", cure
            )
        kept = list(readings.pop()) if readings else []
        return kept if len(set(kept)) == size else list(range(size))

    def _length(self, use: Symbol, family: Family, place: int, sources: Sequence[Symbol]) -> Range:
        if self._ranges.is_plain:
            return ONE_TO_N
        # Defined data that no sum runs over is as long as what it is made of.
        axes = [
            (family, place),
            *((entry.family, 0) for entry in sources if entry.family.rank == family.rank == 1),
        ]
        lengths = next(filter(None, map(self._ranges.lengths, axes)), [])
        lengths = list(dict.fromkeys([*lengths, *filter(None, map(self._ranges.doubt, lengths))]))
        if len(lengths) > 1:
            raise two_lengths(use.span, [at_entry(limits, _LETTERS[: family.rank]) for limits in lengths])
        if lengths:
            return lengths[0]
        entries = [*self._entries[family], *(entry for entry in sources if entry.family.rank == family.rank)]
        letters = [letter for entry in entries if (letter := letter_of(entry.indices[place]))]
        return self._ranges.usual(letters[0] if letters else _LETTERS[place].name, sources)


@lru_cache(maxsize=256)
def _definition(name: Name, data: Name, kept: tuple[int, ...], limits: tuple[Range, ...]) -> Definition:
    """The mean of data with these ranges, over all its indices but those at the places kept."""
    taken = letters_in(*pair for pair in limits)
    indices = [letter for letter in _LETTERS if letter.name not in taken][: len(limits)]
    if len(indices) < len(limits):
        raise Misread(None, "this data has too many indices for a mean", r"write it with `\sum`")
    over = [(indices[k], at_entry(pair, indices)) for k, pair in enumerate(limits) if k not in kept]
    over.sort(key=lambda pair: len(letters_in(pair[1]) & letters_in(indices)))
    if any(letters_in(at_entry(limits[k], indices)) & letters_in(i for i, _ in over) for k in kept):
        raise Misread(None, "this is a mean across groups of unequal size", "say what it is under `define`")
    head = Symbol(name, tuple(indices[k] for k in kept))
    return Definition(head, _mean(Symbol(data, tuple(indices)), over), is_mean=True)


def _mean(entry: Symbol, over: Sequence[tuple[Symbol, Range]]) -> Node:
    total: Node = entry
    size: Node = ONE
    for index, limits in reversed(over):
        total = Sum(index, *limits, total)
        if index.name in letters_in([size]):
            size = Sum(index, *limits, size)
        else:
            size = count(limits) if size is ONE else Mul((count(limits), size))
    return Div(total, size)
