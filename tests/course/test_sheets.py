import csv
import io

import pytest

from derivant.course.gradebooks import read_gradebook
from derivant.course.grades import Override
from derivant.course.overrides import blank_sheet, read_overrides
from derivant.course.roster import Student
from derivant.course.sheets import as_text, written
from derivant.course.uploads import BadInput

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Least squares (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"É, Student",41,007,student-e,S1,4.50,,90.00
"B, Student",42,008,student-b,S1,3.00,6.00,60.00
"C, Student",43,009,student-c,S1,,EX,
"D, Student",44,010,student-d,S1,,2.00,
"""
MOODLE = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Zuletzt geändert
Teilnehmer/in51,Student É,student-e@example.org,Abgegeben,,"100,00",Ja,-
Teilnehmer/in52,Student B,student-b@example.org,Abgegeben,,"100,00",Ja,-
"""
POINTS = {"intercept": 4, "slope": 6}
CLASS = [Student("student-a", "canvas", "41"), Student("=b")]


def rows_of(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sheet.csv"


@pytest.mark.parametrize(
    ("encoding", "delimiter", "above"),
    [
        ("utf-8", ",", ""),
        ("utf-8-sig", ",", "Export\r\n\r\n"),
        ("cp1252", ";", "sep=;\r\n"),
        ("utf-16", "\t", ""),
    ],
)
def test_canvas_changes_in_one_cell_however_it_was_saved(path, encoding, delimiter, above):
    rows = rows_of(CANVAS)
    path.write_bytes((above + written(rows, delimiter)).encode(encoding))
    filled = read_gradebook(path, title="Least Squares").filled({Student("e", "canvas", "41"): 7.5}, 10)
    rows[3][6] = "7.5"
    assert filled.data == (above + written(rows, delimiter)).encode(encoding)


def test_canvas_says_what_it_left_and_replaced(path):
    path.write_text(CANVAS, encoding="utf-8")
    ids = {"b": "42", "c": "43", "d": "44", "f": "45"}
    scores = {Student(name, "canvas", ids[name]): None if name == "d" else 0 for name in ids}
    filled = read_gradebook(path, "least squares").filled(scores, 10)
    assert [row[6] for row in rows_of(filled.data.decode())[3:]] == ["", "0", "EX", "2.00"]
    assert filled.warnings == (
        "an earlier grade is replaced for: b (was 6.00)",
        "left as excused: c",
        "left as it was, until you have reviewed: d",
        "no row of their own was found for: f",
        "left as it was, with no submission: É, Student",
    )


def test_moodle_in_german_is_scaled_and_keeps_its_comma(path):
    path.write_text(MOODLE, encoding="cp1252")
    scores = {Student("Student É", "moodle", "51"): 7.25, Student("Team 3", "moodle", "52"): 10}
    filled = read_gradebook(path).filled(scores, 10)
    assert [row[4] for row in rows_of(filled.data.decode("cp1252"))] == ["Bewertung", "72,5", ""]
    assert "no row of their own was found for: Team 3" in filled.warnings


def test_plain_files_match_a_name_or_an_address_only_if_it_is_theirs_alone(path):
    path.write_text(MOODLE, encoding="utf-8")
    filled = read_gradebook(path).filled({Student("É_student"): 1, Student("Student-B"): 2}, 100)
    assert [row[4] for row in rows_of(filled.data.decode())[1:]] == ["1", "2"]
    filled = read_gradebook(path).filled({Student("student-e"): 1, Student("Student É"): 2}, 100)
    assert [row[4] for row in rows_of(filled.data.decode())[1:]] == ["", ""]


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (CANVAS, None, r"--column .*`Quiz \(70\)`, `Least squares \(71\)`"),
        (CANVAS, "ID", "after Section"),
        (CANVAS.replace("5.00", "five"), "Quiz", "row 3: .*`five`"),
        (CANVAS + '"E, Student,45\n', "Quiz", "row 8: a quotation mark"),
        (MOODLE.replace('"100,00"', "gut"), None, "graded in points"),
        ("name,mark\na,1\n", None, "neither a Canvas gradebook"),
        ("PK\x03\x04", None, "is a workbook"),
    ],
)
def test_refused_gradebooks(path, text, column, message):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=message):
        read_gradebook(path, column)


def test_overrides_from_a_spreadsheet(path):
    path.write_text(
        "Score;Student;Part;Comment\n5,5;Student-A (41);Slope;fair\n"
        ";;;\n9;'=b;;\n1;gone;;\n;student-a;;seen\n",
        encoding="utf-8-sig",
    )
    decided = read_overrides(path, CLASS, POINTS)
    assert decided.by_student == {
        "student-a": (Override("slope", 5.5, "fair"), Override("", None, "seen")),
        "=b": (Override("", 9),),
    }
    assert decided.warnings == (f"{path}, row 5: `gone` has no submission here, so the row is not used",)


def test_the_blank_sheet_decides_nothing(path):
    path.write_text(blank_sheet(CLASS))
    assert read_overrides(path, CLASS, POINTS) == ({}, ())


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("student-a,slope,7,", "not a number from 0 to 6"),
        ("student-a,,nan,", "not a number from 0 to 10"),
        ("student-a,slop,1,", "write intercept or slope"),
        ("student-a,,7,5", "a cell is split"),
        ("student-a,,7,5,fair", "a cell is split"),
        ("=b,,2,", "an earlier row"),
    ],
)
def test_refused_overrides(path, row, message):
    path.write_text(f"student,part,score,comment\n=b,,1,\n{row}\n")
    with pytest.raises(BadInput, match=f"row 3: .*{message}"):
        read_overrides(path, CLASS, POINTS)


def test_no_cell_is_a_formula():
    cells = ["=1", " +1", "＠a", "a;=1", "a - b"]
    assert list(map(as_text, cells)) == ["'=1", "' +1", "'＠a", "a;'=1", "a - b"]
