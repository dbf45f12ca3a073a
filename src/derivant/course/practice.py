"""What `verify` says of a handout: leaps are pointed out, and the mending is left to the student."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise, takewhile

from derivant.check.parts import CheckedPart, CheckedStep, check
from derivant.check.setting import Unreadable
from derivant.check.verdicts import Mistake, PartReport, Report, StepReport
from derivant.course.route import Stage, Surveyor, is_one_move, stages_of
from derivant.course.size import MOST, NEARLY_ALL, SCALE, Done, Yardstick
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.source import Source
from derivant.document.unfold import TooLarge
from derivant.notation.shapes import ShapeError

_LEAP = "this step does too much at once to earn its marks; show the lines in between"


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
    leaps = _leaps(checked, report)
    steps = []
    for k, (plain, step) in enumerate(zip(checked.steps, report.steps, strict=True)):
        if k in leaps:
            # The moves of a leap are the outline of the solution.
            step = replace(step, leap=_LEAP) if reveal else replace(step, leap=_LEAP, moves=(), reason="")
        steps.append(
            step if reveal or step.verdict != "wrong" else _unmended(step, plain, source.handout == "mistake")
        )
    return replace(report, steps=tuple(steps))


def _unmended(step: StepReport, plain: CheckedStep, is_the_task: bool) -> StepReport:
    """The counterexample stays, and so do the kind and place of the slip, unless to find them is the task."""
    mistake = plain.report.mistake
    if step.mistake and not mistake and not is_the_task:
        mistake = Mistake(step.mistake.kind, "a slip of this kind would account for the line")
    return replace(
        step,
        reason=plain.report.reason or "this line does not follow from the one before",
        mistake=mistake,
        mended=None,
        advice="",
        fault=None if is_the_task else step.fault,
    )


def progress(checked: CheckedPart) -> float | None:
    """The share of a handout's work that its true steps have done; None where that cannot be told."""
    measured = _measured(checked)
    if measured is None:
        return None
    yardstick, stages, places = measured
    true = [
        done
        for _, done in takewhile(lambda pair: pair[0].standing == "proved", zip(stages, places, strict=True))
    ]
    if len(true) == len(stages) > 0 and not checked.report.unfinished:
        return 1.0
    return min(NEARLY_ALL, yardstick.weight(true[-1]) / yardstick.weight(yardstick.units)) if true else 0.0


def _leaps(checked: CheckedPart, report: PartReport) -> set[int]:
    measured = _measured(checked)
    if measured is None:
        return set()
    yardstick, stages, places = measured
    has_arrived = not report.unfinished and all(step.verdict != "wrong" for step in report.steps)
    whole = places[-1] if places and has_arrived else yardstick.units
    total = yardstick.size(whole)
    leaps = set()
    for stage, (before, after) in zip(stages, pairwise([frozenset(), *places]), strict=True):
        excused = MOST * total * is_one_move(checked.steps[stage.step], report.steps[stage.step])
        limit = max(min(SCALE, NEARLY_ALL * total), excused)
        if stage.standing == "proved" and yardstick.size((after - before) & whole) > limit:
            leaps.add(stage.step)
    return leaps


def _measured(checked: CheckedPart) -> tuple[Yardstick, list[Stage], list[Done]] | None:
    """A handout has no model to go by. Its `scale` stands in for one."""
    part, steps = checked.part, checked.steps
    if not any(part.source.scale) or not steps or steps[0].following.broken:
        return None
    try:
        surveyor = Surveyor(part, steps[0], steps[0].following.setting.tools.definitions)
    except (Unreadable, TooLarge, ShapeError, ArithmeticError):
        return None
    yardstick = Yardstick(surveyor.start.works[0], surveyor.goal and surveyor.goal.works[0])
    if not yardstick.rescale(part.source.scale):
        return None
    stages = stages_of([(step, surveyor.stops(step)) for step in steps[1:]], surveyor)
    return yardstick, stages, [yardstick.reached(stage.stop.works) for stage in stages]
