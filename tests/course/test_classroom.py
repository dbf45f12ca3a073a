import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import derivant
from derivant.course import classroom
from derivant.course.classroom import Model, grade_each
from derivant.course.overrides import Overrides
from derivant.course.roster import collect
from derivant.course.workers import Workers

MODEL = Path(__file__).parents[2] / "derivations/regression/least-squares-line.yaml"
CLASS = Path(__file__).parents[2] / "examples/class"
RIGHT, SLIP = ((CLASS / name).read_bytes() for name in ("student-01.yaml", "student-04.yaml"))
# What a worker does instead of answering, by the student's name. It is text so that any process can load it.
MISHAP = """
exec({
    'hangs': 'while True: pass',
    'dies': 'import os; os._exit(1)',
    'raises': '1 / 0',
    'unlucky': 'import os\\nif not os.path.exists(flag): os.mkdir(flag); os._exit(1)',
}.get(grade.student.name, '') * bool(grade.source)) or (grade.student.name, grade.score, grade.reasons)
"""


class Mishap:
    def __init__(self, flag):
        self.arguments = f"lambda grade: {MISHAP.strip()}", {"flag": str(flag)}

    def __call__(self, grade):
        return eval(*self.arguments)(grade)

    def __reduce__(self):
        return eval, self.arguments


@pytest.fixture(scope="module")
def here():
    with ThreadPoolExecutor(1) as executor:
        yield executor


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for k, (name, data) in enumerate(files.items()):
        (folder / name).write_bytes(data)
        os.utime(folder / name, (time.time() + k,) * 2)
    return folder


def test_any_executor_gives_the_same_grades(here):
    grades = derivant.grade(MODEL, CLASS)
    assert [grade.student.name for grade in grades] == [f"student-{k:02}" for k in range(1, 11)]
    assert [k for k, grade in enumerate(grades, 1) if grade.score == 10 and not grade.review] == [1, 2, 3]
    assert [k for k, grade in enumerate(grades, 1) if grade.review] == [8]
    assert derivant.grade(MODEL, CLASS, executor=here) == grades


@pytest.mark.parametrize(
    ("files", "marked", "reason"),
    [
        ({"a_1_2_hw.yaml": SLIP, "a_1_3_hw-1.yaml": RIGHT}, "a_1_3_hw-1.yaml", None),
        (
            {"a_1_3_hw-1.yaml": SLIP, "a_1_2_hw.yaml": RIGHT},
            "a_1_3_hw-1.yaml",
            "a_1_2_hw.yaml, would earn 10",
        ),
        ({"a.yaml": RIGHT, "a.txt": b"Sorry this is late", "a.pdf": b"%PDF"}, "a.yaml", None),
        ({"a.yaml": RIGHT, "a.yml": b"parts: ["}, "a.yaml", "a later file, a.yml, earns nothing"),
        ({"a.yaml": b"- ___", "a.pdf": b"%PDF"}, "a.yaml", "the work may be in a.pdf"),
        ({"a.pdf": b"%PDF"}, "a.pdf", "a.pdf is not a .yaml"),
        ({"a.yaml": b"\xff\xd8\xff\xe0"}, "a.yaml", "not UTF-8"),
    ],
)
def test_which_file_is_marked(tmp_path, here, files, marked, reason):
    [grade] = derivant.grade(MODEL, write(tmp_path, files), executor=here)
    assert Path(grade.path).name == marked
    assert len(grade.passed_over) == len(files) - 1
    assert reason in "; ".join(grade.reasons) if reason else not grade.review


def test_a_score_of_the_lecturer_settles_what_it_covers(tmp_path, here):
    sheet = b"student,part,score\na,,7\nb,slope,6\nc,slope,6\nc,intercept,1\n"
    write(tmp_path, {"a.pdf": b"", "b.pdf": b"", "c.pdf": b"", "own.csv": sheet})
    grades = derivant.grade(MODEL, tmp_path, overrides=tmp_path / "own.csv", executor=here)
    assert [(grade.score, grade.review) for grade in grades] == [(7, False), (6, True), (7, False)]


def with_mishaps(tmp_path, names, **options):
    submissions = collect([write(tmp_path / "class", {f"{name}.yaml": RIGHT for name in names})])
    return list(
        grade_each(Model.read(MODEL), submissions, Mishap(tmp_path / "flag"), Overrides({}), **options)
    )


def test_a_submission_that_kills_its_worker_costs_only_itself(tmp_path):
    assert with_mishaps(tmp_path, ["dies", "fine", "raises", "unlucky"]) == [
        ("dies", 0, ("marking was stopped, because its process died",)),
        ("fine", 10, ()),
        (
            "raises",
            0,
            ("marking was stopped, because derivant failed (ZeroDivisionError: division by zero)",),
        ),
        ("unlucky", 10, ()),
    ]


def test_a_submission_that_hangs_is_listed_for_review(tmp_path, monkeypatch):
    monkeypatch.setattr(classroom, "Workers", partial(Workers, seconds=1))
    reason = "marking was stopped, because it took more than 1 seconds"
    assert with_mishaps(tmp_path, ["hangs"]) == [("hangs", 0, (reason,))]


def test_an_executor_that_breaks_loses_nobody(tmp_path, monkeypatch):
    monkeypatch.setattr(classroom, "_AHEAD", 2)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        results = with_mishaps(tmp_path, ["unlucky", "v", "w", "x"], executor=executor)
    assert [score for _, score, _ in results] == [10] * 4
