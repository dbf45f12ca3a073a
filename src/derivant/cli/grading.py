"""One run of `derivant grade`. Each page is written as it comes, and only a row is kept of it."""

import io
import json
import sys
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from derivant.course.classroom import Model, grade_each
from derivant.course.folder import Folder
from derivant.course.gradebooks import Gradebook, read_gradebook
from derivant.course.grades import Grade
from derivant.course.overrides import Overrides, blank_sheet, read_overrides
from derivant.course.roster import Student, collect
from derivant.report import classroom, grades, wording
from derivant.report.grades import Row

_OVERRIDES = "overrides.csv"
_WRITTEN = ("grades.csv", "index.html", "gradebook.csv", "feedback")


class _Digest(NamedTuple):
    row: Row
    record: str
    page: bytes
    slips: Sequence[classroom.Slip]


def _digest(grade: Grade, title: str, with_record: bool, with_page: bool) -> _Digest:
    return _Digest(
        Row.of(grade),
        json.dumps(grades.record(grade)) if with_record else "",
        _encoded(classroom.feedback_page(grade, title)) if with_page else b"",
        classroom.slips(grade) if with_page else (),
    )


@dataclass(frozen=True)
class Run:
    model: Path
    paths: Sequence[Path]
    form: str
    output: Path | None
    gradebook: Path | None
    column: str | None
    overrides: Path | None
    jobs: int | None

    def carry_out(self) -> None:
        model = Model.read(self.model)
        points, title = model.exercise.points, model.exercise.title or self.model.stem
        book = read_gradebook(self.gradebook, self.column, title) if self.gradebook else None
        written = (self.output / name for name in _WRITTEN) if self.output else ()
        own = {path.resolve() for path in (self.model, self.gradebook, self._sheet, *written) if path}
        submissions = collect(self.paths, leave_out=own)
        students = [submission.student for submission in submissions]
        decided = read_overrides(self._sheet, students, points) if self._sheet else Overrides({})
        digest = partial(_digest, title=title, with_record=self.form == "json", with_page=bool(self.output))
        warnings = list(decided.warnings)
        with ExitStack() as stack:
            coming = stack.enter_context(closing(grade_each(model, submissions, digest, decided, self.jobs)))
            digests = stack.enter_context(closing(self._as_they_come(coming, len(students))))
            if self.output:
                results = _Results(title, points, students, book)
                folder = stack.enter_context(Folder.opened(self.output, results.names))
                rows = results.write(folder, digests, warnings, offer_overrides=not self._sheet)
            else:
                rows = [each.row for each in digests]
        if self.form == "csv":
            sys.stdout.buffer.write(_encoded(grades.sheet(rows, points)))
        elif self.form == "text":
            click.echo("".join(grades.line(row) + "\n" for row in rows) + "\n" + grades.tally(rows))
        for warning in warnings:
            click.echo(f"note: {wording.harmless(warning)}", err=True)
        if self.output:
            click.echo(f"Written to {self.output}; start at {self.output / 'index.html'}", err=True)

    @property
    def _sheet(self) -> Path | None:
        usual = self.output and self.output / _OVERRIDES
        return self.overrides or (usual if usual and usual.exists() else None)

    def _as_they_come(self, digests: Iterable[_Digest], count: int) -> Generator[_Digest]:
        """Show progress on a terminal. JSON is printed here, because that of a class is too much to keep."""
        as_json = self.form == "json"
        hidden = not sys.stderr.isatty() or (as_json and sys.stdout.isatty())
        bar = click.progressbar(
            digests, count, "Marking", show_pos=True, file=io.StringIO() if hidden else sys.stderr
        )
        with bar as coming:
            for k, digest in enumerate(coming):
                if as_json:
                    click.echo((",\n" if k else '{"submissions": [\n') + digest.record, nl=False)
                yield digest
        if as_json:
            click.echo("\n]}")


class _Results:
    """What goes into the folder."""

    def __init__(
        self, title: str, points: Mapping[str, float], students: Sequence[Student], book: Gradebook | None
    ) -> None:
        self._title, self._points, self._book = title, points, book
        self._pages = classroom.page_names(students)
        self.names = ["grades.csv", "index.html", *(["gradebook.csv"] if book else [])]
        self.names += (f"feedback/{page}" for page in self._pages.values())

    def write(
        self, folder: Folder, digests: Iterable[_Digest], warnings: list[str], offer_overrides: bool
    ) -> list[Row]:
        rows, troubles = [], classroom.Troubles()
        for digest in digests:
            folder.write(f"feedback/{self._pages[digest.row.student.name]}", digest.page)
            troubles.add(digest.slips)
            rows.append(digest.row)
        if self._book:
            scores = {row.student: None if row.reasons else row.score for row in rows}
            filled = self._book.filled(scores, rows[0].max_score)
            folder.write("gradebook.csv", filled.data)
            warnings += (f"gradebook.csv: {warning}" for warning in filled.warnings)
        if old := folder.left_over(self.names):
            warnings.append(
                f"kept from an earlier run: {wording.counted(len(old), 'file')}, such as {old[0]}"
            )
        # Without the byte-order mark, Excel does not read the names as UTF-8.
        folder.write("grades.csv", _encoded(grades.sheet(rows, self._points), "utf-8-sig"))
        page = classroom.class_page(self._title, self._points, rows, troubles, self._pages, warnings)
        folder.write("index.html", _encoded(page))
        folder.publish()
        if offer_overrides:
            waiting = (row.student for row in rows if row.reasons)
            folder.offer(_OVERRIDES, _encoded(blank_sheet(waiting), "utf-8-sig"))
        return rows


def _encoded(text: str, encoding: str = "utf-8") -> bytes:
    return text.encode(encoding, "replace")
