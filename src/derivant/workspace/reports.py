"""Explanations and coaching, each made once for as long as the checker's outcomes stay the same."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from derivant.check.parts import CheckedPart, CheckedStep
from derivant.check.verdicts import PartReport, StepReport
from derivant.course.practice import coached_part, progress
from derivant.document.source import Source
from derivant.explain import explained_step

MAX_KEPT = 20_000


class Kept:
    """A bounded cache that knows some things by identity, since large trees are slow to hash."""

    def __init__(self) -> None:
        self._values: dict[Hashable, tuple[Sequence[object], Any]] = {}

    def has(self, same: Sequence[object], equal: Hashable) -> bool:
        return (*map(id, same), equal) in self._values

    def get[T](self, same: Sequence[object], equal: Hashable, make: Callable[[], T]) -> T:
        key = (*map(id, same), equal)
        if key not in self._values:
            if len(self._values) > MAX_KEPT:
                self._values.clear()
            # While the things are held, nothing else can have their ids.
            self._values[key] = same, make()
        value: T = self._values[key][1]
        return value


class Reporter:
    """Reports as `verify` gives them, but without the steps' notes, which have boxes of their own.

    Naming a mistake takes far longer than finding that there is one. It is done for one new step at
    most, and only if `thorough`, so that the page can ask about newer text in between.
    """

    def __init__(self, kept: Kept, thorough: bool) -> None:
        self.kept, self._may_search = kept, thorough
        self.has_put_off = False

    def parts(self, source: Source, parts: Sequence[CheckedPart]) -> list[PartReport]:
        return [self._part(source, part, parts[:number]) for number, part in enumerate(parts)]

    def progress(self, part: CheckedPart) -> float | None:
        outcomes = [step.outcome for step in part.steps]
        return self.kept.get(outcomes, ("progress", *_task(part)), lambda: progress(part))

    def _part(self, source: Source, part: CheckedPart, earlier: Sequence[CheckedPart]) -> PartReport:
        report = part.report._replace(steps=tuple(self._step(step, earlier) for step in part.steps))
        if source.handout is None:
            return report
        task = (source.handout, *_task(part))
        steps = self.kept.get(report.steps, task, lambda: coached_part(source, part, report).steps)
        return report._replace(steps=steps)

    def _step(self, step: CheckedStep, earlier: Sequence[CheckedPart]) -> StepReport:
        is_wrong = step.report.verdict == "wrong"
        # Advice on a wrong step may be to use an earlier part.
        earlier = earlier if is_wrong else ()
        outcomes = [step.outcome, *(each.outcome for part in earlier for each in part.steps)]
        names = tuple(part.part.name for part in earlier)
        if is_wrong and not self.kept.has(outcomes, names):
            if not self._may_search:
                self.has_put_off = True
                return self.kept.get([step.outcome], "unexplained", lambda: step.report._replace(why=""))
            self._may_search = False
        return self.kept.get(outcomes, names, lambda: explained_step(step, earlier)._replace(why=""))


def _task(part: CheckedPart) -> tuple[Hashable, ...]:
    return part.part.goal, part.part.solve_for, part.part.source.scale
