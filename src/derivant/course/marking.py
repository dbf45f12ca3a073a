"""The rule of marking: the share of the work that is shown, less what slips cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, takewhile
from math import inf, isclose

from derivant.check.statements import families
from derivant.course.leaps import NEARLY_ALL, Leap, Pace
from derivant.course.route import Stage, Stop
from derivant.course.size import CONTENT, Done, Unit, Yardstick
from derivant.course.work import Work
from derivant.course.writing import apart, shapes_in, without_signs
from derivant.notation.tree import Named
from derivant.notation.walk import every_node

ANSWER_ALONE = 0.2
SLIP_COST = 0.15
SHORT_OF_THE_GOAL = 0.9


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
        self._lines = [stop.shapes for stop in model]
        self._works = works = [self.works(stop)[0] for stop in model]
        self.yardstick = Yardstick(works[0], works[-1] if has_goal else None)
        route = [self.yardstick.reached(self.works(stop)) for stop in model]
        self.yardstick.calibrate(route)
        self.whole = route[-1]
        self.total = self.yardstick.size(self.whole)
        self.pace = Pace.of(self.yardstick, route, stride)
        # One step of the model does it all, so this measure cannot tell the model from its bare answer.
        self.is_blunt = self.pace.limit < inf and self.yardstick.largest(route) > NEARLY_ALL * self.total
        self.is_blunt |= not self.total
        # With one symbol much of the work is arithmetic, such as from 4x = 20 on, which has no weight.
        first = model[0].pieces
        is_in_numbers = len(families(*first)) == 1 and Named not in map(type, every_node(first))
        self.misses_arithmetic = self.pace.limit < inf and is_in_numbers

    def works(self, stop: Stop) -> Sequence[Work]:
        return stop.works

    def done(self, stop: Stop) -> Done:
        """A line has got as far as the first of the model's that plain algebra would turn it into."""
        works = self.works(stop)
        if self.is_blunt:
            return self.yardstick.reached(works)
        alike = (work for work in self._works if isclose(work.fingerprint, works[0].fingerprint))
        return self.yardstick.reached([*works, *islice(alike, 1)])

    def counted(self, stages: Sequence[Stage]) -> Sequence[Stage]:
        return stages

    def credit(
        self, stages: Sequence[Stage], end: Stop, *, arrived: bool, slips: int, astray: bool = False
    ) -> Credit:
        """A route has `arrived` if it is true and meets the goal. One `astray` rests on an earlier slip.

        `end` is its last line, which may come after the stages that count.
        """
        stages = self.counted(stages)
        if not stages:
            return Credit()
        # An unknown may be solved for in a form that leaves some of the model's work undone.
        whole = self.whole & self.done(stages[-1].stop) if arrived else self.whole
        total = self.yardstick.weight(whole)
        if not total:
            return Credit(float(arrived and self.pace.limit == inf and self.total > 0))
        worth, leaps = self._shown(stages, end, whole, is_off=bool(slips or astray))
        earned = self._earned(worth) + (self._out_of_reach(whole, worth) if slips or astray else 0)
        share = earned / total - SLIP_COST * slips
        if slips:
            true = list(takewhile(lambda stage: not stage.is_slip, stages))
            before_the_slip, _ = self._shown(true, end, whole)
            kept = {unit: min(part, worth.get(unit, 0)) for unit, part in before_the_slip.items()}
            share = max(share, self._earned(kept) / total)
        most = 1 - SLIP_COST * slips if arrived or slips or astray else SHORT_OF_THE_GOAL
        words = {step: self.yardstick.words(gained) for step, (gained, _) in leaps.items()}
        return Credit(max(0, min(share, most)), words, any(leap.is_doubtful for _, leap in leaps.values()))

    def _shown(
        self, stages: Sequence[Stage], end: Stop, whole: Done, is_off: bool = False
    ) -> tuple[dict[Unit, float], dict[int, tuple[Done, Leap]]]:
        """How much of each unit is earned, and the leaps. What a leap has done cannot be earned again."""
        worth: dict[Unit, float] = {}
        ceiling: dict[Unit, float] = {}
        # What a slip has done counts once the work goes on from it.
        pending: Done = frozenset()
        leaps: dict[int, tuple[Done, Leap]] = {}
        places = pairwise([frozenset(), *self._places(stages, whole, is_off)])
        for k, (stage, (before, after)) in enumerate(zip(stages, places, strict=True)):
            gained = (after - before) & whole
            previous = stages[k - 1].stop if k else self._model[0]
            # On another route the last step may well be the largest.
            is_ours = self.works(previous)[0] in self._works
            pace = self.pace if is_ours else replace(self.pace, closing=inf)
            leap = pace.leap((previous, end, self._model[-1]), stage, gained, whole - after, whole)
            if leap and not self._is_the_models(previous, stage.stop):
                is_doubtful = leap.is_doubtful or (leap.is_final and not is_ours)
                leaps[stage.step] = gained, leap._replace(is_doubtful=is_doubtful)
                ceiling |= dict.fromkeys(gained | (whole - after) if leap.is_final else gained, leap.part)
                worth |= dict.fromkeys(gained, leap.part)
            elif stage.standing == "slip":
                pending |= gained
            elif stage.standing != "open" and gained:
                worth |= {unit: ceiling.get(unit, 1) for unit in gained | pending}
                pending = frozenset()
        return worth, leaps

    def _places(self, stages: Sequence[Stage], whole: Done, is_off: bool) -> list[Done]:
        """A wrong answer, with no move left to make, is as far to go as the right one."""
        places = [self.done(stage.stop) for stage in stages]
        if is_off and places[-1] & whole and all(k in CONTENT or new for k, new, _ in whole - places[-1]):
            end = next(k for k, place in enumerate(places) if place & whole >= places[-1] & whole)
            if stages[end] is stages[-1] or stages[end].is_slip:
                places[end:] = [whole] * len(places[end:])
        return places

    def _earned(self, worth: dict[Unit, float]) -> float:
        return sum(self.yardstick.weight([unit]) * part for unit, part in sorted(worth.items()))

    def _out_of_reach(self, whole: Done, worth: dict[Unit, float]) -> float:
        """After a slip the goal's own terms cannot come out. They are earned along with the moves."""
        moves = {unit for unit in whole if unit[0] not in CONTENT}
        made = self._earned({unit: part for unit, part in worth.items() if unit in moves})
        missing = self.yardstick.weight(whole - moves - worth.keys())
        return min(made, missing * (made / self.yardstick.weight(moves)) ** 2) if made else 0

    def _is_the_models(self, before: Stop, after: Stop) -> bool:
        return (before.shapes, after.shapes) in pairwise(self._lines)


class FineRuler(Ruler):
    """For a model that only tidies up. A line has got as far as the one that it is written most like."""

    def __init__(self, model: Sequence[Stop], stride: float | None) -> None:
        self._signless = [shapes_in(map(without_signs, stop.pieces)) for stop in model]
        super().__init__(model, True, stride)

    def works(self, stop: Stop) -> Sequence[Work]:
        place = self._place(stop)
        if place is None:
            is_at_the_end = stop.works[0] == self._model[-1].works[0]
            place = len(self._lines) - 1 if is_at_the_end else 0
        return [Work(Counter(("piece", k) for k in range(place)), frozenset())]

    def counted(self, stages: Sequence[Stage]) -> Sequence[Stage]:
        return [
            s for s in stages if s is stages[-1] or s.standing != "proved" or self._place(s.stop) is not None
        ]

    def _place(self, stop: Stop) -> int | None:
        """None for a line that is not on the way, as a padded copy of either end is not."""
        line, (first, *inner, last) = stop.shapes, self._lines
        for own, lines in ((line, self._lines), (shapes_in(map(without_signs, stop.pieces)), self._signless)):
            if own in lines:
                return max(k for k, other in enumerate(lines) if other == own)
        if max(apart(first, line), apart(line, last)) >= apart(first, last):
            return None
        near = (
            (apart(line, own), k)
            for k, own in enumerate(inner, 1)
            if apart(line, own) < min(apart(first, own), apart(last, own))
        )
        return min(near, default=(0, None))[1]


def rulers(model: Sequence[Stop], has_goal: bool, stride: float | None) -> tuple[Ruler, ...]:
    plain = Ruler(model, has_goal, stride)
    return (plain, FineRuler(model, stride)) if plain.is_blunt or plain.misses_arithmetic else (plain,)
