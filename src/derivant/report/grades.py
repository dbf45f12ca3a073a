"""Grades as rows: for a terminal, a spreadsheet, or a program."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import mean, median
from typing import Any, NamedTuple

from derivant.course import sheets
from derivant.course.grades import Grade
from derivant.course.roster import Student
from derivant.course.sheets import figure
from derivant.report import records, wording

_NAME_WIDTH = 32


class Row(NamedTuple):
    """What is kept of each grade while a class is marked."""

    student: Student
    path: str
    score: float
    max_score: float
    parts: tuple[float, ...]
    reasons: tuple[str, ...]
    overridden: bool
    other_files: int

    @classmethod
    def of(cls, grade: Grade) -> Row:
        parts = tuple(part.score for part in grade.settled.parts)
        return cls(
            grade.student,
            grade.path,
            grade.score,
            grade.max_score,
            parts,
            grade.reasons,
            grade.overridden,
            len(grade.passed_over),
        )


def line(row: Row) -> str:
    notes = {
        "late": row.student.late,
        "set by you": row.overridden,
        f"{wording.counted(row.other_files, 'other file')} passed over": row.other_files,
        f"review: {'; '.join(row.reasons)}": row.reasons,
    }
    said = ", ".join(note for note, applies in notes.items() if applies)
    score = f"{figure(row.score):>5} / {figure(row.max_score)}"
    return wording.harmless(f"{row.student.name:{_NAME_WIDTH}} {score}  {said}".rstrip())


def tally(rows: Sequence[Row]) -> str:
    scores = [row.score for row in rows]
    return (
        f"{wording.counted(len(rows), 'student')}: mean {figure(mean(scores))}, "
        f"median {figure(median(scores))} out of {figure(rows[0].max_score)}; "
        f"{sum(bool(row.reasons) for row in rows) or 'none'} to review"
    )


def sheet(rows: Iterable[Row], points: Mapping[str, float]) -> str:
    parts = (sheets.as_text(f"{name or 'working'} ({figure(most)})") for name, most in points.items())
    headings = ["student", "id", "score", "max_score", *parts]
    headings += ["review", "reasons", "overridden", "late", "path"]
    return sheets.written([headings, *map(_cells, rows)])


def _cells(row: Row) -> list[str]:
    cells = (
        row.student.name,
        row.student.id,
        *map(figure, (row.score, row.max_score, *row.parts)),
        _yes(bool(row.reasons)),
        "; ".join(row.reasons),
        _yes(row.overridden),
        _yes(row.student.late),
        row.path,
    )
    return [sheets.as_text(wording.harmless(cell)) for cell in cells]


def _yes(fact: bool) -> str:
    return "yes" if fact else "no"


def record(grade: Grade) -> dict[str, Any]:
    return {
        "student": grade.student.name,
        "id": grade.student.id,
        "late": grade.student.late,
        "path": grade.path,
        "other_files": list(grade.passed_over),
        "score": grade.score,
        "max_score": grade.max_score,
        "review": grade.review,
        "reasons": list(grade.reasons),
        "overrides": [vars(override) for override in grade.overrides],
        "errors": [records.problem_record(problem) for problem in grade.marked.errors],
        "parts": [
            {
                **records.part_record(part.report),
                "score": part.score,
                "max_score": part.points,
                "summary": part.summary,
                "reasons": list(part.reasons),
            }
            for part in grade.settled.parts
        ],
    }
