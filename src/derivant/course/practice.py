"""What `verify` says of a handout: leaps are pointed out, and the mending is left to the student."""

from __future__ import annotations

from dataclasses import replace

from derivant.check.parts import CheckedPart, CheckedStep, check
from derivant.check.verdicts import Mistake, PartReport, Report, StepReport
from derivant.course.route import Surveyor, stages_of
from derivant.course.size import NEARLY_ALL, SCALE, Yardstick
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.source import Source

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
    leaps = _leaps(checked)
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


def _leaps(checked: CheckedPart) -> set[int]:
    part, steps = checked.part, checked.steps
    if (
        not part.source.scale
        or len(steps) < 2
        or steps[0].following.broken
        or checked.report.unfinished.startswith("the goal cannot")
    ):
        return set()
    definitions = steps[0].following.setting.tools.definitions
    surveyor = Surveyor(part, steps[0], definitions)
    yardstick = Yardstick(surveyor.start.works[0], surveyor.goal and surveyor.goal.works[0])
    if not yardstick.rescale(part.source.scale):
        return set()
    stages = stages_of([(step, surveyor.stops(step)) for step in steps[1:]], surveyor)
    places = [frozenset().union(*map(yardstick.done, stage.stop.works)) for stage in stages]
    limit, whole = float(SCALE), None
    if (
        places
        and not checked.report.unfinished
        and not any(step.outcome.verdict == "wrong" for step in steps)
    ):
        whole = places[-1]
        limit = min(limit, NEARLY_ALL * yardstick.size(whole))
    return {
        stage.step
        for stage, before, after in zip(stages, [frozenset(), *places], places, strict=False)
        if stage.standing == "proved" and yardstick.size((after - before) & (whole or after)) > limit
    }
