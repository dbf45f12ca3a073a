"""What `verify` says of a handout: leaps are pointed out, and the mending is left to the student."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from derivant.check.parts import CheckedPart, CheckedStep, check
from derivant.check.setting import Unreadable
from derivant.check.verdicts import Mistake, PartReport, Report, StepReport
from derivant.course.leaps import NEARLY_ALL, Pace
from derivant.course.route import Stage, Surveyor, is_one_move, stages_of
from derivant.course.size import Yardstick
from derivant.course.writing import tokens_in
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.source import Source
from derivant.document.unfold import TooLarge
from derivant.notation.shapes import ShapeError

_LEAP = "this step does too much at once to earn its marks; show the lines in between"
_REPEAT = "this line is the same as the one before, and a copy fills no gap"


def coached(report: Report, reveal: bool = False) -> Report:
    """The report on a handout as its student should see it. Any other comes back as it is."""
    if report.errors or "handout" not in report.source or (source := load(report.source)).handout is None:
        return report
    pairs = zip(check(interpret(source)), report.parts, strict=True)
    return replace(report, parts=tuple(coached_part(source, *pair, reveal) for pair in pairs))


def coached_part(
    source: Source, checked: CheckedPart, report: PartReport, reveal: bool = False
) -> PartReport:
    if source.handout is None:
        return report
    leaps = dict.fromkeys(_leaps(checked, report), _LEAP)
    if source.handout == "gaps":
        leaps |= dict.fromkeys(_repeats(checked), _REPEAT)
    steps = []
    for k, (plain, step) in enumerate(zip(checked.steps, report.steps, strict=True)):
        if k in leaps:
            # The moves of a leap are the outline of the solution.
            step = (step if reveal else step._replace(moves=(), reason=""))._replace(leap=leaps[k])
        steps.append(
            step if reveal or step.verdict != "wrong" else _unmended(step, plain, source.handout == "mistake")
        )
    return report._replace(steps=tuple(steps))


def _unmended(step: StepReport, plain: CheckedStep, is_the_task: bool) -> StepReport:
    """The counterexample stays, and so do the kind and place of the slip, unless to find them is the task."""
    mistake = plain.report.mistake
    if step.mistake and not mistake and not is_the_task:
        mistake = Mistake(step.mistake.kind, "a slip of this kind would account for the line")
    return step._replace(
        reason=plain.report.reason or "this line does not follow from the one before",
        mistake=mistake,
        mended=None,
        advice="",
        fault=None if is_the_task else step.fault,
    )


def progress(checked: CheckedPart) -> float | None:
    """The share of a handout's work that its true steps have done; None where that cannot be told."""
    route = _route(checked)
    if route is None or route.pace is None:
        return None
    true, yardstick = list(takewhile(lambda s: s.standing == "proved", route.stages)), route.pace.yardstick
    if len(true) == len(route.stages) > 0 and not checked.report.unfinished:
        return 1.0
    done = yardstick.reached(true[-1].stop.works) if true else frozenset()
    return min(NEARLY_ALL, yardstick.weight(done) / yardstick.weight(yardstick.units))


def _leaps(checked: CheckedPart, report: PartReport) -> Iterator[int]:
    route = _route(checked)
    if route is None or not route.stages:
        return
    surveyor, stages, pace = route
    stops = [surveyor.start, *(stage.stop for stage in stages)]
    has_arrived = not report.unfinished and all(step.verdict != "wrong" for step in report.steps)
    if pace is None:
        first, *inner, last = (tokens_in(stop.pieces) for stop in stops)
        if has_arrived and first != last and all(line in (first, last) for line in inner):
            yield stages[[*inner, last].index(last)].step
        return
    places = [frozenset(), *(pace.yardstick.reached(stage.stop.works) for stage in stages)]
    whole = places[-1] if has_arrived else pace.yardstick.units
    for stage, previous, (before, after) in zip(stages, stops, pairwise(places), strict=False):
        told = stage._replace(is_one_move=is_one_move(checked.steps[stage.step], report.steps[stage.step]))
        around = previous, surveyor.goal or stops[-1]
        if stage.standing == "proved" and pace.leap(
            around, told, (after - before) & whole, whole - after, whole
        ):
            yield stage.step


def _repeats(checked: CheckedPart) -> Iterator[int]:
    lines = (step.step.math and step.step.math.body for step in checked.steps)
    return (k for k, (before, line) in enumerate(pairwise(lines), 1) if line and line == before)


class _Route(NamedTuple):
    surveyor: Surveyor
    stages: list[Stage]
    pace: Pace | None


def _route(checked: CheckedPart) -> _Route | None:
    """A handout has no model to go by. Its `scale` stands in for one."""
    part, steps = checked.part, checked.steps
    if not part.source.scale or not steps or steps[0].following.broken:
        return None
    try:
        surveyor = Surveyor(part, steps[0], steps[0].following.setting.tools.definitions)
    except Unreadable, TooLarge, ShapeError, ArithmeticError:
        return None
    yardstick = Yardstick(surveyor.start.works[0], surveyor.goal and surveyor.goal.works[0])
    stages = stages_of([(step, surveyor.stops(step)) for step in steps[1:]], surveyor)
    return _Route(surveyor, stages, Pace.from_scale(yardstick, part.source.scale))
