"""Lays a student's route beside the stretches of the model that were set as work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from derivant.course.marking import ANSWER_ALONE, Credit, Ruler, rulers
from derivant.course.route import Stage, Stop
from derivant.course.writing import shapes_in, skeleton

# Finding the mistake is half of the task, and carrying the cure through is the rest.
_FOR_MENDING = 0.5


@dataclass(frozen=True)
class Route:
    stages: Sequence[Stage]
    slips: Sequence[int]  # the numbers of the wrong steps
    # Whether the stage is the last of its step, and meets the goal.
    arrives: Callable[[Stage], bool]
    # It is built on the student's own wrong result of an earlier part.
    astray: bool = False

    def before_any_slip(self) -> Route:
        end = min(self.slips, default=None)
        return replace(self, stages=[s for s in self.stages if end is None or s.step < end], slips=())


class Stretches:
    def __init__(self, model: Sequence[Stage], last: int, has_goal: bool, stride: float | None) -> None:
        """The model's stages begin with step 0, and `last` is the number of its last step."""
        self._model, self._last, self._has_goal, self._stride = model, last, has_goal, stride
        self._stops = [stage.stop for stage in model]
        self._skeletons = [[*map(skeleton, stop.pieces)] for stop in self._stops]
        self.rulers = cache(self._rulers)

    def _rulers(self, first: int, last: int) -> tuple[Ruler, ...]:
        stops = [self._stop(first), *(stage.stop for stage in self._model if first < stage.step <= last)]
        return rulers(
            stops if len(stops) > 1 else stops * 2, self._has_goal or last < self._last, self._stride
        )

    def _stop(self, step: int) -> Stop:
        return [stage.stop for stage in self._model if stage.step <= step][-1]

    def in_step(self, stages: Sequence[Stage], astray: bool) -> list[Stage]:
        """After a slip, a line that is the model's but for its numbers has got as far as the model's has."""
        found, place, last = [], 0, shapes_in(())
        for stage in stages:
            astray |= stage.is_slip
            if astray:
                line, bones = stage.stop.shapes, [*map(skeleton, stage.stop.pieces)]
                twins = [k for k, own in enumerate(self._skeletons) if own == bones]
                same = [k for k in twins if self._model[k].stop.shapes == line]
                # Only a line that repeats the one before may stay in its place.
                ahead = [k for k in twins if k > place or (k == place and line == last)]
                if options := same or ahead or twins[-1:]:
                    place, last = options[0], line
                    standing = "named slip" if stage.standing == "slip" else stage.standing
                    stage = stage._replace(stop=self._model[place].stop, standing=standing)
            elif stage.stop in self._stops:
                place = self._stops.index(stage.stop)
            found.append(stage)
        return found

    def derived(self, route: Route) -> Credit:
        credit, arrived = self._between(0, None, route.stages, route, 0)
        return replace(credit, share=max(credit.share, ANSWER_ALONE)) if arrived else credit

    def mended(self, route: Route, slip: int) -> Credit:
        """The lines after the slip were handed out too, so only what comes before any wrong step counts."""
        route = route.before_any_slip()
        credit = self.filled(route, frozenset(range(slip)))
        right = self._stop(slip).shapes
        if credit.share or any(stage.stop.shapes == right for stage in route.stages):
            return credit if credit.leaps else replace(credit, share=max(credit.share, _FOR_MENDING))
        return credit

    def filled(self, route: Route, given: frozenset[int]) -> Credit:
        """Each gap is an exercise of its own, between the nearest given lines that the student has kept."""
        stages = route.stages
        works = {step: self._stop(step).works[0] for step in given}
        places = {
            step: [k for k, stage in enumerate(stages) if stage.stop.works[0] == work]
            for step, work in works.items()
        }
        places[0].insert(0, -1)  # The first line comes before all the stages.
        handed_out = [self._stop(step).shapes for step in given]

        @cache
        def bridged(first: int, last: int | None) -> Credit:
            low, high = places[first][0], len(stages) if last is None else places[last][-1]
            own = [
                stage
                for k, stage in enumerate(stages[low + 1 : high + 1], low + 1)
                if k == high or stage.standing != "proved" or stage.stop.shapes not in handed_out
            ]
            return self._between(first, last, own, route, stages[low].step if low >= 0 else 0)[0]

        credits = []
        for step in sorted(set(range(self._last + 1)) - given):
            first = max(other for other in given if other < step and places[other])
            later = (
                other for other in given if other > step and max(places[other], default=-1) > places[first][0]
            )
            credits.append(bridged(first, min(later, default=None)))
        leaps = {step: words for credit in credits for step, words in credit.leaps.items()}
        return Credit(
            sum(credit.share for credit in credits) / len(credits), leaps, any(c.is_doubtful for c in credits)
        )

    def _between(
        self, first: int, last: int | None, stages: Sequence[Stage], route: Route, since: int
    ) -> tuple[Credit, bool]:
        """From one step of the model to another or, with no `last`, to where the goal is first met."""
        final = stages[-1].stop if stages else self._stop(first)
        true = next((k for k, stage in enumerate(stages) if stage.standing != "proved"), len(stages))
        arrived = true == len(stages)
        slips = [step for step in route.slips if since < step and (last is None or step <= stages[-1].step)]
        if last is None:
            end = next((k for k, stage in enumerate(stages[:true]) if route.arrives(stage)), None)
            stages, arrived = (stages, False) if end is None else (stages[: end + 1], True)
        measures = self.rulers(first, self._last if last is None else last)
        credits = (
            r.credit(stages, final, arrived=arrived, slips=len(slips), astray=route.astray) for r in measures
        )
        best = max(credits, key=lambda credit: (credit.share, bool(credit.leaps)))
        is_doubtful = best.is_doubtful or (bool(best.leaps) and len(measures) > 1 and len(stages) > 1)
        return replace(best, is_doubtful=is_doubtful), arrived
