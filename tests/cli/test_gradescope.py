import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import derivant
from derivant.cli import main

ROOT = Path(__file__).parents[2]
MODEL, CLASS = str(ROOT / "derivations/regression/least-squares-line.yaml"), ROOT / "examples/class"
# The scripts find the libraries of this environment, so that they need no network.
ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
    "PYTHONPATH": sysconfig.get_path("purelib"),
    "PIP_NO_INDEX": "1",
    "UV_OFFLINE": "1",
}

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs Linux")


def build(path, *options):
    return CliRunner().invoke(main, ["gradescope", MODEL, "-o", str(path), *options], catch_exceptions=False)


def unpack(root, *options):
    build(root / "autograder.zip", *options)
    with zipfile.ZipFile(root / "autograder.zip") as archive:
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, root / "source"), entry.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    unpack(root := tmp_path_factory.mktemp("autograder"))
    subprocess.run([root / "source/setup.sh"], env=ENVIRONMENT, check=True)
    return root


def results(root, *files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for file in files:
        shutil.copy(file, root / "submission")
    subprocess.run(["./run_autograder"], cwd=root, env=ENVIRONMENT)
    return json.loads((root / "results/results.json").read_text())


def test_it_marks_as_the_command_does_and_keeps_answers_until_the_deadline(image):
    [grade] = derivant.grade(MODEL, CLASS / "student-04.yaml")
    later = results(image, CLASS / "student-04.yaml", CLASS / "README.md")
    assert later["score"] == pytest.approx(sum(test["score"] for test in later["tests"])) == grade.score
    assert {test["visibility"] for test in later["tests"]} == {"after_published"}
    assert (later["output"], later["output_format"]) == ("student-04.yaml was read.", "text")
    assert "should be" in later["tests"][0]["output"]
    unpack(image, "--visibility", "visible")
    at_once = results(image, CLASS / "student-04.yaml")["tests"][0]
    assert at_once["visibility"] == "visible"
    assert "wrong" in at_once["output"] and "should be" not in at_once["output"]


def test_a_student_is_told_at_once_what_could_not_be_read(image):
    assert "student-08.yaml:16" in results(image, CLASS / "student-08.yaml")["output"]
    empty = results(image)
    assert (empty["score"], empty["extra_data"]["review"]) == (0, True)
    assert "no .yaml" in empty["output"]


def test_there_are_results_even_if_marking_cannot_start(tmp_path):
    unpack(tmp_path)
    assert "tell your lecturer" in results(tmp_path)["output"]


def test_the_zip_carries_this_copy_and_replaces_only_its_like(tmp_path):
    path = tmp_path / "a.zip"
    assert build(path).exit_code == build(path).exit_code == 0
    with zipfile.ZipFile(path) as archive:
        assert archive.read("derivant/api.py") == Path(derivant.__file__).with_name("api.py").read_bytes()
    path.write_text("mine")
    assert build(path).exit_code == 2
    assert path.read_text() == "mine"
