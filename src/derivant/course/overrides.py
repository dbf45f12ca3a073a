"""The lecturer's own scores and comments, in a sheet that a regrade reads and never writes."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from derivant.course import sheets
from derivant.course.grades import Override
from derivant.course.roster import Student
from derivant.course.uploads import BadInput
from derivant.document.load import read_text
from derivant.document.source import InvalidFile

HEADINGS = ("student", "part", "score", "comment")


class Overrides(NamedTuple):
    by_student: Mapping[str, tuple[Override, ...]]
    # The rows that name nobody in this class.
    warnings: tuple[str, ...] = ()


def blank_sheet(students: Iterable[Student]) -> str:
    return sheets.written([HEADINGS, *((sheets.as_text(each.full_name), "", "", "") for each in students)])


def read_overrides(path: Path, students: Sequence[Student], points: Mapping[str, float]) -> Overrides:
    sheet = _sheet(path)
    headings = [heading.lower() for heading in sheet.headings]
    columns = [headings.index(name) if name in headings else len(headings) for name in HEADINGS]
    known = {
        spelling: student.name
        for student in students
        for name in (student.name, student.full_name)
        for spelling in (_key(name), _key(sheets.as_text(name)))
    }
    found: dict[str, dict[str, Override]] = defaultdict(dict)
    errors, warnings = [], []
    for row in sheet.body:
        name, part, score, comment = (sheet.cell(row, k) for k in columns)
        place, student = f"{path}, row {row + 1}", known.get(_key(name))
        try:
            if "".join(sheet.rows[row][len(headings) :]).strip() or _is_split_number(sheet, score, comment):
                raise BadInput(f"a cell is split at `{sheet.delimiter}`; put quotation marks around it")
            if not (override := _override(part, score, comment, points)):
                continue
            if student is None:
                warnings.append(f"{place}: `{name}` has no submission here, so the row is not used")
            elif found[student].setdefault(override.part, override) != override:
                raise BadInput(f"an earlier row already decides this for {name}")
        except BadInput as error:
            errors.append(f"{place}: {error}")
    if errors:
        raise BadInput("\n".join(errors))
    return Overrides({name: tuple(each.values()) for name, each in found.items()}, tuple(warnings))


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _sheet(path: Path) -> sheets.Sheet:
    try:
        sheet = sheets.parse(read_text(sheets.read_bytes(path)), path, partial(sheets.row_with, HEADINGS[:3]))
    except InvalidFile as error:
        problem = error.problems[0]
        raise BadInput(f"{path}, row {problem.place.line}: {problem.message}; {problem.help}") from None
    if sheet is None:
        raise BadInput(f"{path} needs a row of headings: {','.join(HEADINGS)}")
    return sheet


def _is_split_number(sheet: sheets.Sheet, score: str, comment: str) -> bool:
    """`7,5` typed without quotation marks is a score of 7 and a comment of 5."""
    return sheet.delimiter == "," and score.isdigit() and comment.isdigit()


def _override(part: str, score: str, comment: str, points: Mapping[str, float]) -> Override | None:
    if not score and not comment:
        return None
    named = next((name for name in (part, *points) if name in points and name.lower() == part.lower()), "")
    if part and not named:
        raise BadInput(f"`{part}` is not a part with points; leave it empty, or write {' or '.join(points)}")
    most, value = points[named] if named else sum(points.values()), sheets.number(score)
    if score and (value is None or value > round(most, 2)):
        raise BadInput(f"the score `{score}` is not a number from 0 to {sheets.figure(most)}")
    return Override(named, None if value is None else round(value, 2), comment)
