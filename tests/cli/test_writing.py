import json

import pytest
from click.testing import CliRunner

from derivant.cli import main
from derivant.course import library


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, arguments)


def test_a_new_file_verifies_and_can_be_set(run):
    assert run("new", "a.yaml").exit_code == 0
    assert run("verify", "a.yaml").exit_code == 0
    assert run("exercise", "a.yaml", "-o", "b.yaml").exit_code == 0
    assert (
        json.loads(run("verify", "b.yaml", "--format", "json").stdout)["files"][0]["verdict"] == "unfinished"
    )


def test_the_library_is_listed_and_copied(run):
    assert "The least-squares line" in run("new", "--list").stdout
    assert run("new", "--from", "least-squares-line").stdout == library.text("regression/least-squares-line")
    assert "matrices/ridge, regression/ridge" in run("new", "--from", "ridge").stderr
    assert run("new", "--from", "../pyproject").exit_code == 2


def test_no_work_is_overwritten_unasked(run, tmp_path):
    (tmp_path / "mine.yaml").write_text("- x")
    run("new", "a.yaml")
    for arguments in (("new", "mine.yaml"), ("exercise", "a.yaml", "-o", "mine.yaml")):
        assert run(*arguments).exit_code == 2
    assert run("exercise", "a.yaml", "-o", "a.yaml", "--force").exit_code == 2
    assert [(tmp_path / name).read_text("utf-8") for name in ("mine.yaml", "a.yaml")] == [
        "- x",
        library.STARTER,
    ]
    assert run("new", "mine.yaml", "--force").exit_code == 0


def test_a_model_that_does_not_verify_is_refused(run, tmp_path):
    (tmp_path / "a.yaml").write_text("- (a + b)^2\n- a^2 + b^2\n")
    result = run("exercise", "a.yaml", "-o", "b.yaml")
    assert (result.exit_code, (tmp_path / "b.yaml").exists()) == (2, False)
    assert "counterexample" in result.stderr


def test_gaps_need_hidden_steps(run):
    run("new", "a.yaml")
    assert "hide: true" in run("exercise", "a.yaml", "--kind", "gaps").stderr


def test_the_seed_to_put_in_the_model_is_that_of_the_handout(run, tmp_path):
    (tmp_path / "a.yaml").write_text(f"seed: 5\n{library.STARTER}", "utf-8")
    result = run("exercise", "a.yaml", "--kind", "mistake")
    assert "seed: 5" in result.stdout and "`seed: 5`" in result.stderr


def test_hints_and_mended_lines_come_only_on_request(run, tmp_path):
    run("new", "a.yaml")
    handout = run("exercise", "a.yaml").stdout
    (tmp_path / "b.yaml").write_text(
        handout.replace("- ___", r"- \sum (x_i^2 + 2 x_i \bar x + \bar x^2)"), "utf-8"
    )
    plain = run("verify", "b.yaml").stdout
    assert "wrong" in plain and "should be" not in plain and "Multiply out" not in plain
    assert "should be" in run("verify", "b.yaml", "--reveal").stdout
    assert "Multiply out" in run("verify", "b.yaml", "--hints").stdout
    (tmp_path / "c.yaml").write_text(handout.replace("___", r"\sum x_i^2 - n \bar x^2"), "utf-8")
    assert "Multiply out" in run("verify", "c.yaml", "--hints").stdout


def test_a_sheet_holds_only_what_the_handout_does(run, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "title: <script>x</script>\nhints: secret\nsolve_for: x\nsteps: [3x = 51 + 3, 3x = 54, x = 18]"
    )
    run("exercise", "a.yaml", "-o", "a.html")
    body = (tmp_path / "a.html").read_text("utf-8").partition("<body")[2]
    assert ">51<" in body and "&lt;script" in body
    assert not any(hidden in body for hidden in (">54<", ">18<", "secret", "<script"))
