"""The rule of marking: the share of the work that is shown, less what slips cost."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from derivant.course.route import Stage, Stop
from derivant.course.size import CONTENT, NEARLY_ALL, Done, Unit, Yardstick
from derivant.course.work import Work, writing_in

ANSWER_ALONE = 0.2
SLIP_COST = 0.15
SHORT_OF_THE_GOAL = 0.9
# A leap is worth nothing once it passes the limit by this share of the limit.
_FADING = 0.35


@dataclass(frozen=True)
class Credit:
    share: float = 0
    # For each step that is a leap, what it does.
    leaps: dict[int, list[str]] = field(default_factory=dict)


class Ruler:
    """Measures routes against a stretch of the model."""

    def __init__(self, model: Sequence[Stop], has_goal: bool, stride: float | None) -> None:
        self._model = model
        works = [self.works(stop)[0] for stop in model]
        self.yardstick = Yardstick(works[0], works[-1] if has_goal else None)
        route = [self.done(stop) for stop in model]
        self.yardstick.calibrate(route)
        self.whole = route[-1]
        self.total = self.yardstick.size(self.whole)
        self.limit = self.yardstick.limit(route, stride)
        # One step of the model does it all, so this measure cannot tell the model from its bare answer.
        self.is_blunt = self.limit < self.total and self.yardstick.largest(route) > NEARLY_ALL * self.total
        self.is_blunt |= not self.total

    def works(self, stop: Stop) -> Sequence[Work]:
        return stop.works

    def done(self, stop: Stop) -> Done:
        return frozenset().union(*map(self.yardstick.done, self.works(stop)))

    def counted(self, stages: Sequence[Stage]) -> Sequence[Stage]:
        return stages

    def credit(self, stages: Sequence[Stage], *, arrived: bool, slips: int, astray: bool = False) -> Credit:
        """`arrived` is for a route that is true and ends at the goal; `astray`, for one built on an earlier slip."""
        stages, size = self.counted(stages), self.yardstick.size
        places = [self.done(stage.stop) for stage in stages]
        if not stages:
            return Credit()
        whole = self.whole & places[-1] if arrived else self.whole
        total = size(whole)
        if not total:
            return Credit(float(arrived and self.limit >= self.total > 0))
        limit = self.limit if self.limit >= self.total else min(self.limit, NEARLY_ALL * total)
        worth: dict[Unit, float] = {}
        ceiling: dict[Unit, float] = {}
        pending: set[Unit] = set()
        leaps: dict[int, list[str]] = {}
        before_slip = None
        for k, (stage, (before, after)) in enumerate(
            zip(stages, pairwise([frozenset(), *places]), strict=True)
        ):
            gained = (after - before) & whole
            if stage.standing.endswith("slip") and before_slip is None:
                before_slip = self._earned(worth)
            if size(gained) > limit and not self._is_the_models(stages, k):
                fade = min(_FADING * limit, (total - limit) / 2)
                part = max(0, 1 - (size(gained) - limit) / fade) * limit / size(gained)
                part *= stage.standing == "proved"
                ceiling |= dict.fromkeys(gained, part)
                worth |= dict.fromkeys(gained, part)
                leaps[stage.step] = self.yardstick.words(gained)
            elif stage.standing == "slip":
                pending |= gained
            elif stage.standing != "open" and gained:
                worth |= {unit: ceiling.get(unit, 1) for unit in gained | pending}
                pending.clear()
        earned = self._earned(worth)
        if slips or astray:
            earned += self._out_of_reach(whole, worth)
        share = max(earned / total - SLIP_COST * slips, (before_slip or 0) / total)
        most = 1 - SLIP_COST * slips if arrived or slips or astray else SHORT_OF_THE_GOAL
        return Credit(max(0, min(share, most)), leaps)

    def _earned(self, worth: dict[Unit, float]) -> float:
        return sum(self.yardstick.size([unit]) * part for unit, part in sorted(worth.items()))

    def _out_of_reach(self, whole: Done, worth: dict[Unit, float]) -> float:
        """After a slip the goal's own terms cannot come out. They are earned along with the moves."""
        moves = {unit for unit in whole if unit[0] not in CONTENT}
        made = self._earned({unit: part for unit, part in worth.items() if unit in moves})
        missing = self.yardstick.size(whole - moves - worth.keys())
        return min(made, missing * (made / self.yardstick.size(moves)) ** 2) if made else 0

    def _is_the_models(self, stages: Sequence[Stage], k: int) -> bool:
        step = [
            writing_in(stop.pieces) for stop in (stages[k - 1].stop if k else self._model[0], stages[k].stop)
        ]
        return any(step == list(pair) for pair in pairwise(writing_in(stop.pieces) for stop in self._model))


class FineRuler(Ruler):
    """Goes by the lines as they are written. Padding shows there, so only lines on the way are counted."""

    def works(self, stop: Stop) -> Sequence[Work]:
        return [writing_in(stop.pieces)]

    def counted(self, stages: Sequence[Stage]) -> Sequence[Stage]:
        first, *_, last = model = [writing_in(stop.pieces) for stop in self._model]

        def is_on_the_way(line: Work) -> bool:
            return line in model or max(_apart(first, line), _apart(line, last)) < _apart(first, last)

        return [
            s
            for s in stages
            if s is stages[-1] or s.standing != "proved" or is_on_the_way(*self.works(s.stop))
        ]


def _apart(one: Work, other: Work) -> int:
    return (one.tasks - other.tasks).total() + (other.tasks - one.tasks).total()


def rulers(model: Sequence[Stop], has_goal: bool, stride: float | None) -> tuple[Ruler, ...]:
    plain = Ruler(model, has_goal, stride)
    return (plain, FineRuler(model, True, stride)) if plain.is_blunt else (plain,)
