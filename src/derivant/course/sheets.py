"""CSV files, as spreadsheets of any locale save and open them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from derivant.course.uploads import BadInput

MAX_MEGABYTES = 50
type Rows = Sequence[Sequence[str]]

_FORMULA = re.compile("\\s*[=+\\-@＝＋－＠]|[\t\r\n\0]")
_NUMBER = re.compile(r"\+?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")


@dataclass(frozen=True)
class Sheet:
    rows: Rows
    delimiter: str
    # Which of the rows holds the headings.
    top: int

    @property
    def headings(self) -> list[str]:
        return [heading.strip() for heading in self.rows[self.top]]

    def cell(self, row: int, column: int) -> str:
        """Spreadsheets may leave off the empty cells at the end of a row."""
        return self.rows[row][column].strip() if column < len(self.rows[row]) else ""

    @property
    def body(self) -> list[int]:
        return [k for k in range(self.top + 1, len(self.rows)) if "".join(self.rows[k]).strip()]


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise BadInput(f"{path} cannot be opened: {error.strerror}") from None
    if len(data) > MAX_MEGABYTES * 10**6:
        raise BadInput(f"{path} is larger than {MAX_MEGABYTES} MB")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput(f"{path} is a workbook; save it as CSV UTF-8")
    return data


def parse(text: str, path: Path, find_top: Callable[[Rows], int | None]) -> Sheet | None:
    """The sheet, under the delimiter that lets `find_top` see its headings."""
    faults = []
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        rows: list[list[str]] = []
        try:
            rows.extend(reader)
        except csv.Error:
            if find_top(rows) is not None:
                faults.append(len(rows) + 1)
            continue
        if (top := find_top(rows)) is not None:
            return Sheet(rows, delimiter, top)
    if faults:
        raise BadInput(f"{path}, row {faults[0]}: a quotation mark is not closed, or stands inside a cell")
    return None


def row_with(headings: Iterable[str], rows: Rows) -> int | None:
    """The number of the first row that has all these headings, in any case."""
    wanted = set(headings)
    return next((k for k, row in enumerate(rows) if wanted <= {cell.strip().lower() for cell in row}), None)


def written(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    """The cell so that no spreadsheet runs it, not even one that splits it at a semicolon or a tab."""
    pieces = re.split("(?<=[;\t\r\n])", cell)
    return "".join(f"'{piece}" if _FORMULA.match(piece) else piece for piece in pieces)


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma; marks have no thousands."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def figure(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
