"""A lecturer's export from Canvas or Moodle, with one column filled in and the rest as it was."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from derivant.course import sheets
from derivant.course.roster import Platform, Student
from derivant.course.sheets import Rows, Sheet
from derivant.course.uploads import BadInput

_ASSIGNMENT = re.compile(r"(.*?) *\((\d+)\)")
# "Participant 5512", in any language.
_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_MOODLE_COLUMNS = 5


class Filled(NamedTuple):
    data: bytes
    # What the lecturer should know before uploading it.
    warnings: tuple[str, ...]


class _Layout(NamedTuple):
    platform: Platform
    # The id in each student's row.
    ids: Mapping[int, str]
    # How many columns, from the left, say who the student is.
    identity: int
    column: int
    # What the column is out of, as written.
    maximum: str


@dataclass(frozen=True)
class Gradebook:
    sheet: Sheet
    encoding: str
    layout: _Layout

    def filled(self, scores: Mapping[Student, float | None], max_score: float) -> Filled:
        """A score of None awaits review, so its cell is left alone."""
        column = self.layout.column
        maximum = sheets.number(self.layout.maximum) or max_score
        rows = [list(row) for row in self.sheet.rows]
        places = {student: self._row_of(student) for student in scores}
        claims = Counter(places.values())
        notes: dict[str, list[str]] = defaultdict(list)
        for student, score in scores.items():
            if (row := places[student]) is None or claims[row] > 1:
                notes["no row of their own was found for"].append(student.name)
            elif score is None:
                notes["left as it was, until you have reviewed"].append(student.name)
            elif (old := self.sheet.cell(row, column)).upper() == "EX":
                notes["left as excused"].append(student.name)
            else:
                new = round(score * maximum / max_score, 2) if max_score else 0
                if old and sheets.number(old) != new:
                    notes["an earlier grade is replaced for"].append(f"{student.name} (was {old})")
                rows[row] += [""] * (len(self.sheet.headings) - len(rows[row]))
                rows[row][column] = sheets.figure(new).replace(".", self._decimal_mark)
        warnings = [f"{what}: {_some(names)}" for what, names in notes.items()]
        if absent := [self._name_in(row) for row in self.layout.ids if row not in claims]:
            warnings.append(f"left as it was, with no submission: {_some(absent)}")
        if maximum != max_score:
            warnings.append(f"scores out of {max_score:g} are scaled to the column's {maximum:g} points")
        text = sheets.written(rows, self.sheet.delimiter)
        return Filled(text.encode(self.encoding, "surrogateescape"), tuple(warnings))

    @property
    def _decimal_mark(self) -> str:
        mark = re.search("[.,]", self.layout.maximum)
        return mark[0] if mark else "," if self.sheet.delimiter == ";" else "."

    def _name_in(self, row: int) -> str:
        has_id_first = self.layout.platform == "moodle" and self.layout.identity > 2
        return self.sheet.cell(row, 1 if has_id_first else 0)

    def _row_of(self, student: Student) -> int | None:
        if not student.platform:
            rows = self._rows_by_name.get(_key(student.name), set())
            return min(rows) if len(rows) == 1 else None
        row = self._rows_by_id.get(student.id) if student.platform == self.layout.platform else None
        if row is None or student.platform == "canvas":
            return row
        # A team's folder has the group's id where a student's has their own, so the name must agree too.
        cells = _ascii("".join(self.sheet.rows[row][: self.layout.identity]))
        return row if _ascii(student.short_name.rpartition("_")[2]) in cells else None

    @cached_property
    def _rows_by_id(self) -> dict[str, int]:
        return {number.removesuffix(".0"): row for row, number in self.layout.ids.items()}

    @cached_property
    def _rows_by_name(self) -> dict[str, set[int]]:
        """A file may be named after a student's name, login, number or address."""
        rows = defaultdict(set)
        for row in self.layout.ids:
            for cell in self.sheet.rows[row][: self.layout.identity]:
                for key in filter(None, (_key(cell), _key(cell.partition("@")[0]))):
                    rows[key].add(row)
        return rows


def read_gradebook(path: Path, column: str | None = None, title: str = "") -> Gradebook:
    """`column` is the heading to fill in. Without it, that is the only choice, or the one called `title`."""
    data = sheets.read_bytes(path)
    encoding = json.detect_encoding(data)
    try:
        # Only ids and numbers are read, so bytes of an older encoding can pass through unchanged.
        text = data.decode(encoding, "surrogateescape")
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not text; save it as CSV UTF-8") from None
    if sheet := sheets.parse(text, path, partial(sheets.row_with, ("id", "section"))):
        return Gradebook(sheet, encoding, _canvas_layout(sheet, path, column, title))
    if sheet := sheets.parse(text, path, _moodle_top):
        return Gradebook(sheet, encoding, _moodle_layout(sheet, path, column))
    raise BadInput(
        f"{path} is neither a Canvas gradebook, with the headings ID and Section, "
        "nor a Moodle grading worksheet, whose rows start like `Participant 5512`"
    )


def _canvas_layout(sheet: Sheet, path: Path, wanted: str | None, title: str) -> _Layout:
    headings = [heading.lower() for heading in sheet.headings]
    assignments = {
        k: m[1] for k, heading in enumerate(sheet.headings) if (m := _ASSIGNMENT.fullmatch(heading))
    }
    if wanted:
        columns = _columns_called(wanted, sheet) or [
            k for k in assignments if _key(assignments[k]) == _key(wanted)
        ]
    else:
        columns = [k for k in assignments if _key(assignments[k]) == _key(title)] or list(assignments)
    if len(columns) == 1 and columns[0] <= headings.index("section"):
        raise BadInput(f"{path}: Canvas reads grades only from the columns after Section")
    if len(columns) != 1:
        choices = ", ".join(f"`{sheet.headings[k]}`" for k in assignments) or "it has no assignment"
        raise BadInput(f"{path}: say with --column which assignment to fill in ({choices})")
    ids = {row: number for row in sheet.body if (number := sheet.cell(row, headings.index("id")))}
    # The row of points is the last before the students, whatever the language.
    above = [row for row in sheet.body if row < min(ids, default=len(sheet.rows))]
    maximum = sheet.cell(above[-1], columns[0]) if above else ""
    if maximum and sheets.number(maximum) is None:
        raise BadInput(f"{path}, row {above[-1] + 1}: the points possible, `{maximum}`, are not a number")
    return _Layout("canvas", ids, headings.index("section"), columns[0], maximum)


def _moodle_top(rows: Rows) -> int | None:
    wide = [k for k, row in enumerate(rows) if len(row) >= _MOODLE_COLUMNS and row[0].strip()]
    first = next((k for k in wide if _PARTICIPANT.fullmatch(rows[k][0].strip())), 0)
    return max((k for k in wide if k < first), default=None)


def _moodle_layout(sheet: Sheet, path: Path, wanted: str | None) -> _Layout:
    """Headings are translated, but the grade always stands before its maximum, which no row changes."""
    ids = {row: m[2] for row in sheet.body if (m := _PARTICIPANT.fullmatch(sheet.cell(row, 0)))}
    values = [{sheet.cell(row, k) for row in ids} for k in range(len(sheet.headings))]
    numeric = [all(sheets.number(cell) is not None for cell in cells - {""}) for cells in values]
    maxima = [k for k in range(1, len(values)) if numeric[k - 1] and _is_one_number(values[k])]
    if not maxima:
        raise BadInput(f"{path} has no maximum grade; set the assignment to be graded in points")
    column = maxima[-1] - 1
    if wanted and _columns_called(wanted, sheet) != [column]:
        raise BadInput(f"{path}: Moodle reads grades from `{sheet.headings[column]}`; leave out --column")
    # The status stands between who the student is and the grade.
    return _Layout("moodle", ids, column - 1, column, min(values[maxima[-1]]))


def _is_one_number(cells: set[str]) -> bool:
    return len(cells) == 1 and bool(sheets.number(min(cells)))


def _columns_called(name: str, sheet: Sheet) -> list[int]:
    return [k for k, heading in enumerate(sheet.headings) if _key(heading) == _key(name)]


def _key(name: str) -> str:
    """The same for `Doe, J` and `j-doe`."""
    return " ".join(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())))


def _ascii(name: str) -> str:
    """What is left of a name in every encoding."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFC", name).lower())


def _some(names: Sequence[str], most: int = 8) -> str:
    listed = "; ".join(names[:most])
    return f"{listed} and {len(names) - most} more" if len(names) > most else listed
