"""What stands under and over the sign of a sum, as indices with their limits."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from derivant.notation.reading.drafts import DEFAULT_INDICES, Limit, Mean, Ranged, letter_of
from derivant.notation.reading.faults import MAX_ORDER, Misread, Unchecked
from derivant.notation.reading.offsets import shifted
from derivant.notation.reading.scope import Subscripts, letters_in
from derivant.notation.tree import ONE, Name, Node, Relation, Series, Symbol
from derivant.notation.walk import walk

_I, _J = Name("i"), Name("j")
_LATER = frozenset(map(Name, "kl"))
_MIRRORED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤", "=": "=", "≠": "≠"}


class Sweep:
    """One index of a sum, and what is known so far of the values that it takes."""

    def __init__(
        self,
        index: Name,
        lower: Node | None = None,
        upper: Node | None = None,
        excluded: tuple[Node, ...] = (),
        like: Name | None = None,
    ) -> None:
        self.index, self.lower, self.upper, self.excluded = index, lower, upper, excluded
        # The index whose usual range fills in what is left out.
        self.like = like or index
        self.copied: Sequence[Symbol] = ()


def has_series(roots: Sequence[Node]) -> bool:
    return any(isinstance(n, (Series, Ranged, Mean)) for root in roots if root.children for n in walk(root))


class Bounds(ABC):
    def __init__(self, subscripts: Subscripts, given: frozenset[Name]) -> None:
        self.subscripts = subscripts
        # Letters with a value from outside the line, and from the sums around the place in hand.
        self.given = given
        self.bound: list[Name] = []
        self.paired: set[Name] = set()

    @abstractmethod
    def expression(self, node: Node) -> Node: ...

    @abstractmethod
    def expressions(self, nodes: Sequence[Node]) -> tuple[Node, ...]: ...

    def _ranges(self, node: Ranged) -> list[Sweep]:
        """The indices that stand under the sign, outermost first. None do in `Σ_1^n`."""
        if len(node.below) == 1 and not node.below[0].children and not letter_of(node.below[0]):
            return []
        conditions = (*node.below, *filter(None, [node.above]))
        is_single = len(node.below) == 1 and getattr(node.below[0], "operators", ("=",)) == ("=",)
        if not is_single and (
            sum(len(c.children) or 1 for c in node.below) > MAX_ORDER or has_series(conditions)
        ):
            raise Unchecked("sums with conditions of this form")
        ranges: list[Sweep] = []
        for condition in node.below:
            if letter := letter_of(condition):
                ranges.append(Sweep(letter))
            elif not isinstance(condition, Relation):
                raise Unchecked("sums with conditions of this form")
            elif len(condition.args) > 2:
                ranges += self._chain(node, condition)
            else:
                self._condition(node, condition, ranges)
        if node.above is not None:
            upper = self.expression(node.above)
            if any(found.upper is not None for found in ranges[:1]) and ranges[0].lower is not None:
                raise Misread(node.above.span, "this sum has two upper limits", "remove one of them")
            for found in ranges:
                found.upper = found.upper or upper
        for found in ranges:
            if found.index in letters_in(limit for limit in (found.lower, found.upper) if limit):
                message = f"`{found.index.base}` is both the index of this sum and in its limit"
                raise Misread(node.span, message, "use another letter for the index")
        return ranges

    def _chain(self, node: Ranged, chain: Relation) -> list[Sweep]:
        """`1 ≤ i ≤ n`, `1 ≤ i < j ≤ n`, `i < j < k` and `1 ≤ i ≠ j ≤ n`."""
        sides, signs = chain.args, chain.operators
        letters = [letter for side in sides[1:-1] if (letter := letter_of(side))]
        is_known = signs[0] in "<≤" and signs[-1] in "<≤" and all(sign in "<≤≠" for sign in signs)
        if len(letters) != len(sides) - 2 or not is_known or (len(letters) > 2 and "≠" in signs):
            raise Unchecked("sums with conditions of this form")
        outside, last = {*self.bound, *self.given}, letter_of(sides[-1])
        if letter_of(sides[0]) in DEFAULT_INDICES - outside:  # i < j ≤ n
            if last in _LATER - outside and (signs[-1] == "<" or last in letters_in([node.body])):
                self.paired.add(last)
                sides, signs = (*sides, Limit(_I, True)), (*signs, "≤")
            return self._chain(node, Relation((ONE, *sides), ("≤", *signs)))
        lower = shifted(self.expression(sides[0]), signs[0] == "<")
        upper = shifted(self.expression(sides[-1]), -(signs[-1] == "<"))
        ranges = [Sweep(letters[-1], lower, upper)]
        for letter, sign in zip(letters[-2::-1], signs[-2:0:-1], strict=True):
            outer = Symbol(ranges[-1].index)
            is_unequal = sign == "≠"
            ranges.append(
                Sweep(
                    letter,
                    lower,
                    upper if is_unequal else shifted(outer, -(sign == "<")),
                    (outer,) * is_unequal,
                )
            )
        return ranges

    def _condition(self, node: Ranged, condition: Relation, ranges: list[Sweep]) -> None:
        (left, right), sign = condition.args, condition.operators[0]
        first, second = letter_of(left), letter_of(right)
        own = {found.index: found for found in ranges}
        outside = {*self.bound, *self.given}
        is_swapped = (
            second in own and (first not in own or list(own).index(first) < list(own).index(second))
            if own
            else sign != "="
            and second in self.subscripts.indices
            and second not in outside
            and (first is None or first in outside)
        )
        if is_swapped and sign != "=":
            first, second, right, sign = second, first, left, _MIRRORED[sign]  # type: ignore[assignment]
        if first is None:
            raise Unchecked("sums with conditions of this form")
        if sign == "=":
            if second == _J and second not in outside | own.keys() and node.above is None:
                cure = "write the sum over one index, with that letter for both"
                raise Misread(condition.span, "this could be a lower limit, or a pair of equal indices", cure)
            if first not in own:
                ranges.append(Sweep(first))
            for found in ranges:  # i, j = 1
                found.lower = found.lower or self.expression(right)
            return
        if first not in own:
            if second and second not in outside and not own and self._is_pair(node, first, second):
                self.paired |= {first, second}
                if sign == "≠":
                    ranges += [
                        Sweep(first),
                        Sweep(second, excluded=(Symbol(first, span=left.span),), like=first),
                    ]
                    return
                ranges.append(Sweep(second, like=first))
            ranges.append(Sweep(first))
        found = own.get(first) or ranges[-1]
        limit = self.expression(right)
        if sign == "≠":
            found.excluded += (limit,)
        elif sign in "<≤" and found.upper is None:
            found.upper = shifted(limit, -(sign == "<"))
        elif sign in "<≤":
            raise Unchecked("sums with two upper limits")
        elif not limit.children and not letter_of(limit) and node.above is None:
            raise Unchecked("infinite sums and limits")
        elif found.lower in (None, ONE):
            found.lower = shifted(limit, sign == ">")
        else:
            raise Unchecked("sums with conditions of this form")

    def _is_pair(self, node: Ranged, first: Name, second: Name) -> bool:
        """`i ≠ j` runs over pairs. `j ≠ i`, and `j ≠ k` with no k in the term, are over j alone."""
        if second not in self.subscripts.indices or second.base <= first.base:
            return False
        inside = letters_in([node.body])
        is_count = second in self.subscripts.positions - self.subscripts.bound and second not in inside
        return (first, second) == (_I, _J) or second in inside or (first not in inside and not is_count)
