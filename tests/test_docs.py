"""Every example in the manual is run, a page at a time, in a scratch folder.

A YAML block that starts with `# name.yaml` is saved under that name.
In a console block, `...` stands for any output.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import derivant

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def run(arguments, folder):
    command = [sys.executable, "-X", "utf8", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


def try_yaml(text, folder):
    if name := re.match(r"# (\S+\.yaml)\n", text):
        path = folder / name[1]
        if name[1].startswith("examples/"):
            assert path.read_text(encoding="utf-8") == text[name.end() :]
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
    elif re.match(r"- run:|repos:|# yaml-language-server", text):  # settings for other tools
        yaml.safe_load(text)
    else:
        assert derivant.verify_text(text).verdict in ("proved", "unfinished"), text


def try_console(text, folder):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        done = run(["-m", *shlex.split(command)], folder)
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, (command, done.stderr)
        pattern = ".*".join(re.escape(piece.strip()) for piece in expected.split("..."))
        assert re.fullmatch(pattern, done.stdout.strip(), re.DOTALL), (command, done.stdout)


def try_python(text, folder):
    done = run(["-c", text], folder)
    assert done.returncode == 0, done.stderr


RUNNERS = {"yaml": try_yaml, "console": try_console, "python": try_python}


@pytest.mark.parametrize("page", [p for p in PAGES if RUNNERS.keys() & dict(blocks(p))], ids=lambda p: p.stem)
def test_examples(page, tmp_path):
    for folder in ("derivations", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for language, text in blocks(page):
        if language in RUNNERS:
            RUNNERS[language](text, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
