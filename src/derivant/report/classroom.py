"""A page of feedback for each student, and a page on the class for the lecturer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import mean
from typing import NamedTuple

from derivant.check.verdicts import Report, StepReport
from derivant.course.grades import Grade
from derivant.course.roster import Student, numbered_apart
from derivant.course.sheets import figure
from derivant.notation.tree import Line
from derivant.report import grades
from derivant.report.grades import Row
from derivant.report.html import render_template

_EXAMPLES = 2
_BINS = 10
_NAME_BYTES = 100
_DEVICE = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\w")


class Slip(NamedTuple):
    """A step that cost marks."""

    part: str
    kind: str
    student: str
    before: Line | None
    step: StepReport


class Bar(NamedTuple):
    """The scores from `low`, and below `high`. The last bar has full marks alone."""

    low: float
    high: float
    students: int


@dataclass
class Trouble:
    kind: str
    students: int = 0
    examples: list[Slip] = field(default_factory=list)


class Troubles:
    """How many students made each kind of slip in each part. Only a few examples are kept."""

    def __init__(self) -> None:
        self._by_part: dict[str, dict[str, Trouble]] = defaultdict(dict)

    def add(self, slips: Iterable[Slip]) -> None:
        for slip in slips:
            trouble = self._by_part[slip.part].setdefault(slip.kind, Trouble(slip.kind))
            trouble.students += 1
            is_new = all(example.step.math != slip.step.math for example in trouble.examples)
            if is_new and len(trouble.examples) < _EXAMPLES:
                trouble.examples.append(slip)

    def commonest(self, part: str) -> list[Trouble]:
        return sorted(self._by_part[part].values(), key=lambda trouble: -trouble.students)


def slips(grade: Grade) -> list[Slip]:
    """The first of each kind in each part, so that counts are of students."""
    first: dict[tuple[str, str], Slip] = {}
    for part in grade.marked.parts:
        before = None
        for step in part.report.steps:
            if step.verdict == "wrong" or step.leap:
                kind = step.mistake.kind if step.mistake else "other" if step.verdict == "wrong" else "leap"
                first.setdefault((part.name, kind), Slip(part.name, kind, grade.student.name, before, step))
            before = step.math
    return list(first.values())


def page_names(students: Sequence[Student]) -> dict[str, str]:
    """A file name for each student that is safe on any system, and that Moodle takes back as feedback."""
    names = numbered_apart(map(_page_name, students))
    return {student.name: f"{name}.html" for student, name in zip(students, names, strict=True)}


def _page_name(student: Student) -> str:
    words = re.sub(r"[\W_]+", "-", student.short_name).strip("-")
    name = words.encode()[:_NAME_BYTES].decode(errors="ignore") or "student"
    if student.id:
        ending = "_assignsubmission_file_feedback" if student.platform == "moodle" else ""
        return f"{name}_{student.id[:20]}{ending}"
    return f"{name}-student" if _DEVICE.fullmatch(name) else name


def feedback_page(grade: Grade, title: str) -> str:
    """It names the student's file, and nothing of where the lecturer keeps it."""
    name = re.split(r"[/\\]", grade.path)[-1]
    file = Report(name, grade.source, errors=grade.marked.errors)
    return render_template("feedback.html", grade=grade, title=title, file=file, figure=figure)


def class_page(
    title: str,
    points: Mapping[str, float],
    rows: Sequence[Row],
    troubles: Troubles,
    pages: Mapping[str, str],
    warnings: Sequence[str],
) -> str:
    return render_template(
        "class.html",
        title=title,
        points=points,
        means=[mean(scores) for scores in zip(*(row.parts for row in rows), strict=True)],
        tally=grades.tally(rows),
        bars=list(distribution([row.score for row in rows], rows[0].max_score)),
        rows=rows,
        troubles=troubles,
        pages=pages,
        warnings=warnings,
        figure=figure,
    )


def distribution(scores: Sequence[float], most: float) -> Iterator[Bar]:
    edges = sorted({round(most * k / _BINS, 2) for k in range(_BINS + 1)})
    for low, high in zip(edges, [*edges[1:], float("inf")], strict=True):
        yield Bar(low, high, sum(low <= score < high for score in scores))
