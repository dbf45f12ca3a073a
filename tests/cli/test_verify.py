import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivant.cli import main

FILES = {
    "notes/a.yaml": "- (a + b)^2\n- a^2 + 2ab + b^2",
    "notes/deep/b.yml": "- x/x\n- 1",
    "notes/.hidden/c.yaml": "not: a derivation",
    "notes/readme.txt": "no derivation",
    "wrong.yaml": "- (a + b)^2\n- a^2 + b^2",
    "gap.yaml": "hints: Add them\nsteps: [a + a, ___]",
    "invalid.yaml": "- (a",
}
COMMAND = [sys.executable, "-m", "derivant"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    Path("empty").mkdir()


def run(line, **options):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False, **options)


@pytest.mark.parametrize("form", ["text", "json", "html", "github"])
@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("notes", 0),
        ("notes --strict", 1),
        ("notes/a.yaml --strict", 0),
        ("notes wrong.yaml", 1),
        ("gap.yaml", 1),
        ("wrong.yaml invalid.yaml", 2),
        ("empty", 2),
    ],
)
def test_exit_status(form, arguments, status):
    result = run(f"verify --format {form} {arguments}")
    assert result.exit_code == status
    assert result.stdout
    assert "\x1b" not in result.stdout


def test_one_bad_file_does_not_stop_the_others():
    result = run("verify --format json missing.yaml invalid.yaml notes - notes", input=FILES["wrong.yaml"])
    assert [(Path(file["path"]).name, file["verdict"]) for file in json.loads(result.stdout)["files"]] == [
        ("missing.yaml", "invalid"),
        ("invalid.yaml", "invalid"),
        ("a.yaml", "proved"),
        ("b.yml", "proved"),
        ("<stdin>", "wrong"),
    ]


def test_hints_come_on_request():
    assert "Add them" not in run("verify gap.yaml").stdout
    assert "Add them" in run("verify gap.yaml --hints").stdout


def test_watch_checks_again_on_save_and_only_then(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    events = iter([lambda: None, lambda: Path("wrong.yaml").write_text(FILES["notes/a.yaml"]), interrupt])
    monkeypatch.setattr(time, "sleep", lambda seconds: next(events)())
    result = run("verify --watch wrong.yaml")
    assert [line.split()[1] for line in result.stdout.splitlines() if "wrong.yaml:" in line] == [
        "wrong",
        "proved",
    ]
    assert result.exit_code == 0


def test_latex_and_schema():
    assert "&= a^2 + 2a b + b^2" in run("latex notes/a.yaml").stdout
    assert "is wrong" in run("latex wrong.yaml").output
    assert run("latex invalid.yaml").exit_code == 2
    assert "solve_for" in json.loads(run("schema").stdout)["definitions"]["part"]["properties"]


def test_help_loads_no_engine():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"sympy", "z3", "mpmath", "jinja2", "yaml", "derivant.notation"}


def test_output_is_utf8_whatever_the_locale():
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    result = subprocess.run([*COMMAND, "verify", "notes"], capture_output=True, env=environment, check=True)
    assert "(a + b)²" in result.stdout.decode()


def test_a_closed_pipe_gives_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*COMMAND, "verify", "notes"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.stderr == b""
