"""Reports as workflow commands, which GitHub Actions shows beside the lines of a change."""

from collections.abc import Iterator, Sequence

from derivant.check.verdicts import Report, StepReport
from derivant.document.source import Place
from derivant.notation.printing import to_unicode
from derivant.report import wording

_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})

# The level, the place, the title and the lines of the message.
type Annotation = tuple[str, Place, str, Sequence[str]]


def render(reports: Sequence[Report], *, strict: bool = False) -> str:
    commands = [_command(report.path, *found) for report in reports for found in _annotations(report, strict)]
    return "".join(f"{line}\n" for line in (*commands, wording.files_tally(reports)))


def _annotations(report: Report, strict: bool) -> Iterator[Annotation]:
    limits = wording.shows_limits(report)
    for problem in report.errors:
        yield "error", problem.place, "Cannot be read", [problem.message, problem.help]
    for part in report.parts:
        for step in part.steps:
            if step.verdict in ("wrong", "unproved", "blank"):
                level = "warning" if step.verdict == "unproved" else "error"
                kind = f" ({step.mistake.kind})" if step.mistake else ""
                title = f"{step.verdict.capitalize()} step{kind}"
                yield level, step.place, title, _explanation(step, limits, step is part.steps[0])
            if step.leap:
                yield "warning", step.place, "Leap", [step.leap]
            if step.conditions:
                level = "error" if strict else "notice"
                yield level, step.place, "Condition", [wording.proviso(step, limits)]
        if part.unfinished:
            place = part.steps[-1].place if part.steps else Place(1, 1)
            yield "error", place, "Not finished", [part.unfinished]
    if not report.errors and all(step.verdict == "given" for step in report.steps):
        yield "error", Place(1, 1), "Not finished", [wording.tally(report)]


def _explanation(step: StepReport, limits: bool, first: bool) -> list[str]:
    lines = [step.mistake.message if step.mistake else "", wording.reason(step)]
    if example := step.counterexample:
        lines.append(f"counterexample: {wording.point(example)}")
        lines += map(": ".join, wording.outcomes(example, first))
    if step.mended:
        lines.append(f"should be: {to_unicode(step.mended, limits=limits)}")
    return [*lines, step.advice]


def _command(path: str, level: str, place: Place, title: str, lines: Sequence[str]) -> str:
    file, title = (wording.harmless(text).translate(_IN_PROPERTY) for text in (path, title))
    message = "%0A".join(wording.harmless(line).replace("%", "%25") for line in lines if line)
    return f"::{level} file={file},line={place.line},col={place.column},title={title}::{message or title}"
