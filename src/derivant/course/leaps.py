"""Which steps do too much at once. Marking and a handout's own checks go by the same rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from derivant.course.route import Stage, Stop
from derivant.course.size import Done, Yardstick
from derivant.course.work import SOLVING
from derivant.course.writing import tokens_in
from derivant.notation.tree import Node, Pow, Relation, Symbol

# No step may do this share of the whole, unless one of the model's does.
NEARLY_ALL = 0.92
# Nor may it do more than this share by taking several of the model's steps, or by a single law.
_MOST = 0.8
# The goal can be copied, so a jump to it from one step in shows little, and earns at most this share.
_FOR_CLOSING = 0.5
# A formula that is yet to be worked out is at least so many times as long as its result.
_FORMULA = 1.75
_ALLOWANCE = 1.15
_ALWAYS_ALLOWED = 0.3
_LONG_MODEL = 6
# A leap is worth nothing once it passes the limit by this share of the limit.
_FADING = 0.25
_SCALE = 1000


class Leap(NamedTuple):
    # The share of its work that it still earns.
    part: float
    # It lands on the answer, perhaps with its terms moved about, so what follows earns no more.
    is_final: bool
    # It may be a formula that is yet to be worked out, which no measure can tell from a disguised answer.
    is_doubtful: bool


@dataclass(frozen=True)
class Pace:
    """The sizes above which a step, and the step that ends the work, are leaps."""

    yardstick: Yardstick
    limit: float = inf
    closing: float = inf
    # The model takes its time over the work apart from moving terms about, so no step may do all of that.
    is_spread: bool = False

    @classmethod
    def of(cls, yardstick: Yardstick, model: Sequence[Done], stride: float | None) -> Pace:
        """The author's `stride` counts steps of the model."""
        total, steps = yardstick.size(model[-1]), len(model) - 1
        if steps <= (1 if stride is None else stride):
            return cls(yardstick)
        taken = max(1, int(stride)) if stride is not None else 2 if steps < _LONG_MODEL else 3
        one, most = yardstick.largest(model) * _ALLOWANCE, yardstick.largest(model, taken)
        closing = inf
        if stride is not None:
            most *= _ALLOWANCE
        elif steps > taken:
            # Two steps of a short model are already much of the whole, so they get less allowance.
            most = min(most * (1.1 if steps < _LONG_MODEL else _ALLOWANCE), _MOST * total)
            most = max(most, one, _ALWAYS_ALLOWED * total)
            rest = yardstick.size(model[-1] - model[1])
            closing = max(yardstick.largest(model[1:]) * _ALLOWANCE, NEARLY_ALL * rest)
        limit = min(most, NEARLY_ALL * total)
        core = [_core(done) for done in model]
        at_once = yardstick.largest(core, min(taken, (steps - 1) // 2) or 1)
        return cls(yardstick, limit, min(limit, closing), at_once < _MOST * yardstick.size(core[-1]))

    @classmethod
    def from_scale(cls, yardstick: Yardstick, scale: Sequence[float]) -> Pace | None:
        """None if the scale does not fit, as once the first line or the goal has been changed."""
        if not any(scale[2:]) or not yardstick.reweigh(scale[2:]):
            return None
        return cls(yardstick, _SCALE, scale[0], bool(scale[1]))

    def scale(self) -> tuple[int, ...]:
        """All of this in thousandths of the limit, for a handout. It says nothing of any line."""
        closing, *weights = (_SCALE * size / self.limit for size in (self.closing, *self.yardstick.weights))
        return (round(closing), int(self.is_spread), *map(int, weights))

    def leap(self, stops: Sequence[Stop], stage: Stage, gained: Done, left: Done, whole: Done) -> Leap | None:
        """`stops` are the one before the stage, and then the ways in which the route may end."""
        size, total = self.yardstick.size, self.yardstick.size(whole)
        if self.limit == inf or not gained:
            return None
        limit = min(self.limit, NEARLY_ALL * total)
        has_all = size(_core(gained)) > NEARLY_ALL * size(_core(whole)) > 0
        is_final = all(kind in (*SOLVING, "piece") for kind, _, _ in left)
        allowed = min(limit, self.closing) if not left else limit
        is_one_law = stage.is_one_move and (not is_final or size(gained) <= _MOST * total)
        if not (has_all and self.is_spread) and (size(gained) <= allowed or is_one_law):
            return None
        before, line, *ends = (tokens_in(stop.pieces) for stop in (stops[0], stage.stop, *stops[1:]))
        may_be_formula = is_final and line.total() >= max(
            before.total(), *(_FORMULA * e.total() for e in ends)
        )
        # A formula is filled in from the line before, and does not yet show the answer.
        is_filled_in = all((before & line) - end and end - line for end in ends)
        if may_be_formula and is_filled_in and all(map(_is_explicit, stage.stop.pieces)):
            return None
        excess = (size(gained) - limit) / min(_FADING * limit, (total - limit) / 2)
        fading = max(0, 1 - excess) * limit / size(gained) if excess > 0 else 1
        fading = min(fading, _FOR_CLOSING) if not left else fading
        part = fading if stage.standing == "proved" and not has_all else 0
        return Leap(part, has_all or is_final, may_be_formula)


def _is_explicit(piece: Node) -> bool:
    return not isinstance(piece, Relation) or any(isinstance(side, (Symbol, Pow)) for side in piece.args)


def _core(done: Done) -> Done:
    return frozenset(unit for unit in done if unit[0] not in SOLVING)
