"""One grade as Gradescope's results.json. All of it is plain text, since mathematics is full of `<`."""

import json
from collections.abc import Iterator
from typing import Any

from derivant.check.verdicts import Report, StepReport
from derivant.course.grades import Grade
from derivant.course.marks import MarkedPart
from derivant.report import prose, terminal, wording


def render(grade: Grade, visibility: str) -> str:
    """Whether the file could be read is shown at once; `visibility` says when the marks are."""
    name = grade.path.rpartition("/")[2]
    results = {
        "score": grade.score,
        "output": "\n".join(_receipt(grade, name)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "extra_data": {"review": grade.review, "reasons": grade.reasons},
        "tests": [
            {**test, "visibility": visibility} for test in _tests(grade, name, visibility == "visible")
        ],
    }
    return json.dumps(results, indent=2)


def _receipt(grade: Grade, name: str) -> Iterator[str]:
    if grade.marked.errors:
        yield terminal.render(Report(name, grade.source, errors=grade.marked.errors))
    elif grade.source:
        yield f"{wording.harmless(name)} was read."
    else:
        yield from map(wording.harmless, grade.marked.file_reasons)


def _tests(grade: Grade, name: str, is_open: bool) -> Iterator[dict[str, Any]]:
    for part in grade.marked.parts:
        yield {
            "name": prose.plain(wording.heading(part.report)[0]) or "Your working",
            "score": part.score,
            "max_score": part.points,
            "output": _feedback(part, name, is_open),
        }
    if grade.review:
        reasons = "\n".join(map(wording.harmless, grade.reasons))
        yield {"name": "Provisional until a person has looked", "status": "failed", "output": reasons}


def _feedback(part: MarkedPart, name: str, is_open: bool) -> str:
    steps = tuple(map(_unanswered, part.report.steps)) if is_open else part.report.steps
    report = Report(name, "", parts=(part.report._replace(title="", name="", steps=steps, hints=()),))
    return f"{part.summary}\n\n{terminal.render(report)}"


def _unanswered(step: StepReport) -> StepReport:
    """While a student can still hand in again, they learn where the work fails, but not how to mend it."""
    if step.verdict != "wrong" and not step.leap:
        return step
    leap = step.leap and "this step does too much at once"
    return step._replace(reason="", mistake=None, mended=None, advice="", leap=leap)
