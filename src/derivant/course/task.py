"""One part that is set as work: what is handed out of it, and the marks for a student's working."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from derivant.check.parts import CheckedPart, handed_on
from derivant.check.statements import is_statement, listed_roots, right_end
from derivant.check.verdicts import StepReport
from derivant.course.following import Follower, Taken
from derivant.course.marking import ANSWER_ALONE, Credit, Ruler, Stage, rulers
from derivant.course.marks import MarkedPart
from derivant.course.remarks import leap_note, reasons_to_review, summary
from derivant.course.route import Stop, Surveyor
from derivant.course.submission import Working, WorkingReader
from derivant.course.work import writing_in
from derivant.document.model import Derivation
from derivant.document.source import InvalidFile
from derivant.explain import explained_step
from derivant.notation.tree import Node


class Task:
    def __init__(self, model: Derivation, done: Mapping[str, CheckedPart], name: str, points: float) -> None:
        self.model, self.name, self.points = done[name], name, points
        part = self.model.part
        self.part = part if part.goal or part.solve_for else replace(part, goal=_last_line(self.model))
        self.reader = WorkingReader(model, part)
        self._used = {other: done[other] for other in part.using}
        self.follower = Follower(self.model, self.part, list(self._used.values()))
        surveyor = self.follower.surveyor
        steps = [Taken(step, step.report, surveyor.stops(step)) for step in self.model.steps[1:]]
        self._route = [Stage(0, surveyor.start, "proved"), *stages_of(steps, surveyor)]
        self._first = explained_step(self.model.steps[0])
        self.hidden = frozenset(k for k, step in enumerate(part.source.steps) if step.hide and k)
        self.last = len(part.steps) - 1
        self.rulers = cache(self._rulers)

    def _rulers(self, first: int, last: int) -> tuple[Ruler, ...]:
        """For the stretch of the model between two of its steps."""
        stops = [self._stop_at(first), *(stage.stop for stage in self._route if first < stage.step <= last)]
        has_goal = last < self.last or self.part.goal is not None
        return rulers(stops if stops[1:] else stops * 2, has_goal, self.part.source.stride)

    def _stop_at(self, step: int) -> Stop:
        return [stage.stop for stage in self._route if stage.step <= step][-1]

    def mark(
        self, working: Working, given: frozenset[int], earlier: Mapping[str, CheckedPart]
    ) -> tuple[MarkedPart, CheckedPart | None]:
        """`given` are the model's steps that were handed out, and `earlier` the student's wrong results.

        With the marks comes this part's own wrong result, if a later part can be built on it.
        """
        taken = self.follower.follow(working)
        credit, astray = self._credit(taken, given, astray=False), False
        if earlier.keys() & self._used.keys() and any(t.report.verdict == "wrong" for t in taken):
            try:
                used = [earlier.get(name, part) for name, part in self._used.items()]
                theirs = self.follower.follow(working, used)
            except InvalidFile:  # Their result contradicts the assumptions.
                theirs = taken
            if _slips(theirs) < _slips(taken):
                better = self._credit(theirs, given, astray=True)
                taken, credit, astray = (
                    (theirs, better, True) if better.share > credit.share else (taken, credit, False)
                )
        unfinished = self._unfinished(taken)
        steps = [self._first, *(self._noted(t, credit.leaps.get(k)) for k, t in enumerate(taken, 1))]
        if working.steps and len(working.steps) > len(taken):
            steps[0] = replace(steps[0], place=working.steps[0].source.math[0].place())
        report = replace(
            self.model.report, steps=tuple(steps), goal=self.part.goal, unfinished=unfinished, hints=()
        )
        marked = MarkedPart(
            self.name,
            round(self.points * credit.share, 2),
            self.points,
            report,
            summary(report, credit.share, has_given_lines=len(given) > 1, astray=astray),
            reasons_to_review(working, taken, self.part),
        )
        return marked, self._wrong_result(taken) if _slips(taken) or astray else None

    def _noted(self, taken: Taken, leap: list[str] | None) -> StepReport:
        return replace(taken.report, leap=leap_note(leap)) if leap else taken.report

    def _unfinished(self, taken: Sequence[Taken]) -> str:
        usable = [t.checked.following for t in taken if not t.checked.following.broken]
        return self.follower.unfinished(usable[-1]) if usable else "the goal is not reached"

    def _wrong_result(self, taken: Sequence[Taken]) -> CheckedPart | None:
        chain = taken[-1].checked.following
        if (
            chain.broken
            or chain.result is None
            or not (self.follower.surveyor.of_expressions or listed_roots(chain.result))
        ):
            return None
        *assumed, result = handed_on(self.part, chain, [])
        return replace(self.model, hypotheses=(*assumed, replace(result, is_identity=False)))

    def _credit(self, taken: Sequence[Taken], given: frozenset[int], astray: bool) -> Credit:
        stages = [
            stage
            if self.follower.is_on_course(taken[stage.step - 1].checked.following)
            else stage._replace(standing="open")
            for stage in stages_of(taken, self.follower.surveyor)
        ]
        if len(given) > 1:
            return self._for_the_gaps(taken, stages, given, astray)
        credit, arrived = self._to_the_end(0, taken, stages, 0, astray)
        return replace(credit, share=max(credit.share, ANSWER_ALONE)) if arrived else credit

    def _to_the_end(
        self, first: int, taken: Sequence[Taken], stages: Sequence[Stage], since: int, astray: bool
    ) -> tuple[Credit, bool]:
        """For the route after the student's step `since`, as far as it first meets the goal by true steps."""
        arrived = False
        measures = self.rulers(first, self.last)
        for k, stage in enumerate(stages):
            if any(t.report.verdict != "proved" for t in taken[since : stage.step]) and not self._is_true(
                stages[: k + 1]
            ):
                break
            is_solved = self.part.solve_for and all(
                kind != "isolate" for kind, _ in stage.stop.works[0].tasks
            )
            if (is_solved and not self.part.goal) or k == len(stages) - 1:
                ends_a_step = k == len(stages) - 1 or stages[k + 1].step > stage.step
                if ends_a_step and not self.follower.unfinished(taken[stage.step - 1].checked.following):
                    stages, arrived = stages[: k + 1], True
                    break
        return _best(measures, stages, arrived, _slips(taken[since:]), astray), arrived

    def _is_true(self, stages: Sequence[Stage]) -> bool:
        return all(stage.standing == "proved" for stage in stages)

    def _for_the_gaps(
        self, taken: Sequence[Taken], stages: Sequence[Stage], given: frozenset[int], astray: bool
    ) -> Credit:
        """Each run of hidden steps is an exercise of its own, between the nearest given lines that are still there."""
        works = {step: self._stop_at(step).works[0] for step in given}
        places = {
            step: [k for k, s in enumerate(stages) if s.stop.works[0] == work] for step, work in works.items()
        }
        places[0].insert(0, -1)
        written = [writing_in(self._stop_at(step).pieces) for step in given]

        @cache
        def between(first: int, last: int | None) -> Credit:
            low = places[first][0]
            since = stages[low].step if low >= 0 else 0
            high = len(stages) - 1 if last is None else places[last][-1]
            own = [
                s
                for s in stages[low + 1 : high + 1]
                if (s is stages[high] and last is not None)
                or s.standing != "proved"
                or writing_in(s.stop.pieces) not in written
            ]
            if last is None:
                return self._to_the_end(first, taken, own, since, astray)[0]
            slips = _slips(taken[since : stages[high].step])
            return _best(self.rulers(first, last), own, self._is_true(own), slips, astray)

        credits = []
        for step in sorted(set(range(self.last + 1)) - given):
            first = max(other for other in given if other < step and places[other])
            later = (
                other
                for other in given
                if other > step and places[other] and places[other][-1] > places[first][0]
            )
            credits.append(between(first, min(later, default=None)))
        leaps = {step: words for credit in credits for step, words in credit.leaps.items()}
        return Credit(sum(credit.share for credit in credits) / len(credits), leaps)


def stages_of(taken: Sequence[Taken], surveyor: Surveyor) -> list[Stage]:
    """The stops of the steps after the first, which are numbered from 1."""
    stages: list[Stage] = []
    whole = surveyor.start
    for number, step in enumerate(taken, 1):
        report = step.report
        while step.takes_back and stages and stages[-1].step == number - 1:
            stages.pop()
        for stop in step.stops:
            if step.checked.following.weakened and len(stop.pieces) < len(whole.pieces):
                stop = surveyor.completed(stop, whole)
            whole = stop
            if report.verdict == "wrong":
                stages.append(Stage(number, stop, "named slip" if report.mended else "slip"))
            else:
                stages.append(Stage(number, stop, "proved" if report.verdict == "proved" else "open"))
    return stages


def _best(
    measures: Sequence[Ruler], stages: Sequence[Stage], arrived: bool, slips: int, astray: bool
) -> Credit:
    credits = (ruler.credit(stages, arrived=arrived, slips=slips, astray=astray) for ruler in measures)
    return max(credits, key=lambda credit: (credit.share, bool(credit.leaps)))


def _slips(taken: Sequence[Taken]) -> int:
    return sum(step.report.verdict == "wrong" for step in taken)


def _last_line(model: CheckedPart) -> Node:
    """As it was written. Of a line that continues another, or of a chain of expressions, its right-hand end."""
    line = model.part.steps[-1].math
    assert line is not None
    first = model.steps[0]
    is_whole = is_statement(line.body) and line.opener in (None, "⇒", "⇔") and first.role == "given"
    return line.body if is_whole else right_end(line.body)
