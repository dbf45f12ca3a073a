"""The rule of marking: the share of the work that is shown, less what slips cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from derivant.course.route import Stage, Stop
from derivant.course.size import CONTENT, MOST, NEARLY_ALL, Done, Unit, Yardstick
from derivant.course.work import SOLVING, Work, writing_in

ANSWER_ALONE = 0.2
SLIP_COST = 0.15
SHORT_OF_THE_GOAL = 0.9
# A leap is worth nothing once it passes the limit by this share of the limit.
_FADING = 0.25


@dataclass(frozen=True)
class Credit:
    share: float = 0
    # For each step that is a leap, what it does.
    leaps: dict[int, list[str]] = field(default_factory=dict)
    # Marks were withheld from a route that the measure may not do justice to.
    is_doubtful: bool = False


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
        # The work apart from moving terms about, if the model takes several steps over it.
        core = [frozenset(unit for unit in done if unit[0] not in SOLVING) for done in route]
        is_spread = self.yardstick.largest(core) < MOST * self.yardstick.size(core[-1])
        self._core = core[-1] if is_spread and self.limit < self.total else frozenset()

    def works(self, stop: Stop) -> Sequence[Work]:
        return stop.works

    def done(self, stop: Stop) -> Done:
        return self.yardstick.reached(self.works(stop))

    def counted(self, stages: Sequence[Stage]) -> Sequence[Stage]:
        return stages

    def credit(self, stages: Sequence[Stage], *, arrived: bool, slips: int, astray: bool = False) -> Credit:
        """A route has `arrived` if it is true and meets the goal. One `astray` rests on an earlier slip."""
        stages = self.counted(stages)
        if not stages:
            return Credit()
        # An unknown may be solved for in a form that leaves some of the model's work undone.
        whole = self.whole & self.done(stages[-1].stop) if arrived else self.whole
        total = self.yardstick.weight(whole)
        if not total:
            return Credit(float(arrived and self.limit >= self.total > 0))
        worth, leaps = self._shown(stages, whole)
        earned = self._earned(worth) + (self._out_of_reach(whole, worth) if slips or astray else 0)
        share = earned / total - SLIP_COST * slips
        if slips:
            true = list(takewhile(lambda stage: not stage.standing.endswith("slip"), stages))
            kept = {unit: min(part, worth.get(unit, 0)) for unit, part in self._shown(true, whole)[0].items()}
            share = max(share, self._earned(kept) / total)
        most = 1 - SLIP_COST * slips if arrived or slips or astray else SHORT_OF_THE_GOAL
        return Credit(max(0, min(share, most)), leaps)

    def _shown(self, stages: Sequence[Stage], whole: Done) -> tuple[dict[Unit, float], dict[int, list[str]]]:
        """How much of each unit is earned, and the leaps. What a leap has done cannot be earned again."""
        size, total = self.yardstick.size, self.yardstick.size(whole)
        limit = self.limit if self.limit >= self.total else min(self.limit, NEARLY_ALL * total)
        worth: dict[Unit, float] = {}
        ceiling: dict[Unit, float] = {}
        # What a slip has done counts once the work goes on from it.
        pending: Done = frozenset()
        leaps: dict[int, list[str]] = {}
        places = pairwise([frozenset(), *(self.done(stage.stop) for stage in stages)])
        for k, (stage, (before, after)) in enumerate(zip(stages, places, strict=True)):
            gained = (after - before) & whole
            has_all = size(gained & self._core) > NEARLY_ALL * size(whole & self._core) > 0
            is_large = size(gained) > max(limit, MOST * total * stage.is_one_move)
            if (has_all or is_large) and not self._is_the_models(stages, k):
                leaps[stage.step] = self.yardstick.words(gained)
                excess = (size(gained) - limit) / min(_FADING * limit, (total - limit) / 2)
                is_fading = stage.standing == "proved" and not has_all
                part = max(0, 1 - excess) * limit / size(gained) if is_fading else 0
                # To land on the answer with its terms moved about is to land on the answer.
                if has_all or all(kind in (*SOLVING, "piece") for kind, _, _ in whole - after):
                    ceiling |= dict.fromkeys(whole - after, part)
                ceiling |= dict.fromkeys(gained, part)
                worth |= dict.fromkeys(gained, part)
            elif stage.standing == "slip":
                pending |= gained
            elif stage.standing != "open" and gained:
                worth |= {unit: ceiling.get(unit, 1) for unit in gained | pending}
                pending = frozenset()
        return worth, leaps

    def _earned(self, worth: dict[Unit, float]) -> float:
        return sum(self.yardstick.weight([unit]) * part for unit, part in sorted(worth.items()))

    def _out_of_reach(self, whole: Done, worth: dict[Unit, float]) -> float:
        """After a slip the goal's own terms cannot come out. They are earned along with the moves."""
        moves = {unit for unit in whole if unit[0] not in CONTENT}
        made = self._earned({unit: part for unit, part in worth.items() if unit in moves})
        missing = self.yardstick.weight(whole - moves - worth.keys())
        return min(made, missing * (made / self.yardstick.weight(moves)) ** 2) if made else 0

    def _is_the_models(self, stages: Sequence[Stage], k: int) -> bool:
        step = [
            writing_in(stop.pieces) for stop in (stages[k - 1].stop if k else self._model[0], stages[k].stop)
        ]
        return any(step == list(pair) for pair in pairwise(writing_in(stop.pieces) for stop in self._model))


class FineRuler(Ruler):
    """For a model that only tidies up. A line has got as far as the one that it is written most like."""

    def __init__(self, model: Sequence[Stop], stride: float | None) -> None:
        self._lines = [writing_in(stop.pieces) for stop in model]
        super().__init__(model, True, stride)

    def works(self, stop: Stop) -> Sequence[Work]:
        place = self._place(stop)
        if place is None:
            place = (len(self._lines) - 1) * (stop.works[0] == self._model[-1].works[0])
        return [Work(Counter(("piece", k) for k in range(place)), frozenset())]

    def counted(self, stages: Sequence[Stage]) -> Sequence[Stage]:
        return [
            s for s in stages if s is stages[-1] or s.standing != "proved" or self._place(s.stop) is not None
        ]

    def _place(self, stop: Stop) -> int | None:
        """None for a line that is not on the way, as a padded copy of either end is not."""
        line, (first, *inner, last) = writing_in(stop.pieces), self._lines
        if line in self._lines:
            return max(k for k, own in enumerate(self._lines) if own == line)
        if max(_apart(first, line), _apart(line, last)) >= _apart(first, last):
            return None
        near = (
            (_apart(line, own), k)
            for k, own in enumerate(inner, 1)
            if _apart(line, own) < min(_apart(first, own), _apart(last, own))
        )
        return min(near, default=(0, None))[1]


def _apart(one: Work, other: Work) -> int:
    return (one.tasks - other.tasks).total() + (other.tasks - one.tasks).total()


def rulers(model: Sequence[Stop], has_goal: bool, stride: float | None) -> tuple[Ruler, ...]:
    plain = Ruler(model, has_goal, stride)
    return (plain, FineRuler(model, stride)) if plain.is_blunt else (plain,)
