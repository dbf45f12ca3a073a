"""What a student and a marker are told about a part."""

from collections.abc import Sequence

from derivant.check.verdicts import PartReport, StepReport
from derivant.course.submission import Working
from derivant.course.taken import Taken
from derivant.document.model import Part
from derivant.document.source import ExerciseKind, Problem
from derivant.notation.printing import to_unicode

UNMEASURED = "a step was marked as a leap, but may be part of another method that cannot be measured"
_MAX_NAMED = 4


def leap_note(does: Sequence[str]) -> str:
    named = [*does[:_MAX_NAMED], "more"] if len(does) > _MAX_NAMED else does
    return f"this step does too much at once: it {_listed(named)}; show the lines in between"


def summary(report: PartReport, share: float, kind: ExerciseKind, astray: bool) -> str:
    steps = report.steps[1:]
    if not steps:
        return "There is no working."
    slips = [step for step in steps if step.verdict == "wrong"]
    said = ["This follows through from your own earlier result."] if astray else []
    if slips and kind == "mistake":
        said.append(f"{_at('slip', slips)} still to be mended.")
    elif slips:
        said.append(f"{_at('slip', slips)}; what follows correctly from a slip still earns marks.")
    if leaps := [step for step in steps if step.leap]:
        fault = "a gap is not filled" if kind == "gaps" else "working is skipped"
        said.append(f"{_at('leap', leaps)}, where {fault}.")
    if doubts := [step for step in steps if step.verdict == "unproved"]:
        said.append(f"{_at('step', doubts)} that could not be checked, and that a person will look at.")
    if report.unfinished and not slips and not astray and share < 1:
        said.append(f"The work stops short: {report.unfinished}.")
    if said:
        return " ".join(said)
    return "All the working is shown." if share > 0.999 else "Some of the working is not shown."


def reasons_to_review(working: Working, taken: Sequence[Taken], model: Part) -> tuple[str, ...]:
    reasons = [unreadable(problem) for problem in working.problems]
    allowed = [step.at for step in model.steps]
    foreign = {step.source.math[0].place() for step in working.steps if step.at and step.at not in allowed}
    is_astray = False
    for step in taken:
        report, line = step.report, f"line {step.report.place.line}"
        is_astray |= report.verdict == "wrong"
        if report.verdict == "unproved":
            reasons.append(f"{line} is unproved, and earns nothing for now: {report.reason}")
        elif report.verdict == "wrong" and report.place in foreign:
            reasons.append(f"{line} was checked without its `at`, which the model does not have")
        elif step.known.is_narrower and not is_astray:
            needs = _listed([to_unicode(condition) for condition in report.conditions])
            reasons.append(f"{line} needs {needs}, which the model does not")
    return tuple(reasons)


def unreadable(problem: Problem) -> str:
    return f"line {problem.place.line} cannot be read: {problem.message}"


def _at(noun: str, steps: Sequence[StepReport]) -> str:
    lines = _listed([str(step.place.line) for step in steps])
    return f"There are {noun}s on lines {lines}" if len(steps) > 1 else f"There is a {noun} on line {lines}"


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
