import csv
import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from derivant.cli import main

ROOT = Path(__file__).parents[2]
MODEL, CLASS = str(ROOT / "derivations/regression/least-squares-line.yaml"), ROOT / "examples/class"
HOSTILE = "=1+1 <img src=x>\x1b[2J" if sys.platform != "win32" else "=1+1"


def grade(*arguments, model=MODEL):
    return CliRunner().invoke(main, ["grade", model, *map(str, arguments)], catch_exceptions=False)


def rows_in(path):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return {row["student"]: row for row in csv.DictReader(stream)}


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and "drafts" not in str(path))
    return {path: path.read_bytes() for path in files}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graded")
    shutil.copytree(CLASS, folder / "class")
    (folder / "class" / f"{HOSTILE}.yaml").write_text("parts:\n- name: slope\n  steps: [<script>x</script>]")
    return folder / "out", grade(folder / "class", "-o", folder / "out")


def test_text_and_the_sheet_have_a_row_for_everyone(graded):
    out, result = graded
    rows = rows_in(out / "grades.csv")
    assert result.exit_code == 0
    assert len(rows) == len(list((out / "feedback").iterdir())) == 11
    assert next(iter(rows)).startswith("'=1+1")
    assert [rows["student-01"][key] for key in ("score", "slope (6)", "review")] == ["10", "6", "no"]
    assert "11 students" in result.stdout and "2 to review" in result.stdout
    assert "\x1b" not in result.stdout


def test_the_class_page_leads_to_feedback(graded, page):
    out, _ = graded
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((out / "index.html").as_uri())
    assert sum(int(count or 0) for count in page.locator(".chart .count").all_inner_texts()) == 11
    full = sum(row["score"] == "10" for row in rows_in(out / "grades.csv").values())
    assert page.locator(".chart li").last.get_attribute("aria-label") == f"{full} students with full marks"
    assert "2 students" in page.locator(".trouble summary").first.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator(".waiting li").count() == 2
    page.locator(".waiting a").first.click()
    assert "<script>x</script>" in page.inner_text("main")
    assert page.locator("img, script").count() == 0
    page.goto((out / "feedback/student-04.html").as_uri())
    assert page.locator(".step.wrong").count() == 1
    assert str(out.parent) not in page.content()


def test_json_and_csv_agree():
    submissions = json.loads(grade(CLASS, "--format", "json").stdout)["submissions"]
    rows = list(csv.DictReader(grade(CLASS, "--format", "csv").stdout.splitlines()))
    assert [(s["student"], s["path"], s["score"], s["max_score"], s["review"]) for s in submissions] == [
        (r["student"], r["path"], float(r["score"]), 10, r["review"] == "yes") for r in rows
    ]
    assert [(part["name"], part["score"]) for part in submissions[0]["parts"]] == [
        ("intercept", 4),
        ("slope", 6),
    ]


def test_overrides_survive_a_regrade_and_reach_the_gradebook():
    shutil.copy(MODEL, "model.yaml")
    shutil.copy(CLASS / "student-01.yaml", "a_1_11_hw.yaml")
    shutil.copy(CLASS / "student-08.yaml", "b_2_12_hw.yaml")
    Path("export.csv").write_text("Student,ID,Section,Homework (7)\nA,1,S,\nB,2,S,\n")

    def run():
        grade(".", "-o", ".", "--gradebook", "export.csv", model="model.yaml")
        assert list(rows_in("grades.csv")) == ["a", "b"]
        return Path("gradebook.csv").read_text().split()[-2:]

    assert run() == ["A,1,S,10", "B,2,S,"]
    sheet = Path("overrides.csv").read_bytes().replace(b"b (2),,,", b"b (2),slope,5.5,Only a bracket")
    Path("overrides.csv").write_bytes(sheet)
    assert run() == run() == ["A,1,S,10", "B,2,S,9.5"]
    assert Path("overrides.csv").read_bytes() == sheet
    assert "Only a bracket" in Path("feedback/b_2.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("model", "arguments", "message"),
    [
        (MODEL, ["nowhere"], "nowhere does not exist"),
        ("nowhere.yaml", [CLASS], "cannot be opened"),
        (str(ROOT / "examples/slips/least-squares-line.yaml"), [CLASS], "wrong"),
        (MODEL, [CLASS, "-o", "."], "grades.csv was written or changed by someone"),
        (MODEL, [CLASS, "-o", "grades.csv"], "grades.csv"),
        (MODEL, [CLASS, "--overrides", "grades.csv"], "needs a row of headings"),
        (MODEL, [CLASS, "--gradebook", "grades.csv"], "needs -o"),
    ],
)
def test_refusals_write_nothing(model, arguments, message):
    Path("grades.csv").write_text("mine")
    result = grade(*arguments, model=model)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert snapshot(".") == {Path("grades.csv"): b"mine"}


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_leaves_the_earlier_results(name):
    Path("class").mkdir()
    shutil.copy(CLASS / "student-01.yaml", "class/0.yaml")
    grade("class", "-o", "out")
    before = snapshot("out")
    for k in range(3000):
        shutil.copy(CLASS / "student-04.yaml", f"class/{k}.yaml")
    run = psutil.Popen(
        [sys.executable, "-m", "derivant", "grade", MODEL, "class", "-o", "out"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while run.poll() is None and not any(Path("out").glob(".derivant-drafts*/feedback/*")):
        time.sleep(0.01)
    run.send_signal(getattr(signal, name))
    # The workers share this pipe, so it closes only when they too have ended.
    assert b"Traceback" not in run.communicate(timeout=60)[1]
    assert snapshot("out") == before
    assert grade("class/0.yaml", "-o", "out").exit_code == 0
    assert not any(Path("out").glob(".derivant-drafts*"))
