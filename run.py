"""Run derivant from a checkout, installing what it needs into .venv the first time.

python run.py verify derivations     any derivant command
python run.py test                   the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target):
    """Install once for each state of pyproject.toml. Progress goes to stderr, to keep reports clean."""
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT / target)).hexdigest()
    done = VENV / f"installed-{state[:16]}"
    if done.exists() and PYTHON.exists():
        return
    print(f"Installing derivant into {VENV} ...", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", VENV], stdout=sys.stderr):
        sys.exit("Python could not make an environment. On Debian or Ubuntu: apt install python3.15-venv")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit(
            "pip could not install derivant; its reasons are above. If an older Python made .venv, delete it."
        )
    done.touch()


def main(arguments):
    if sys.version_info < (3, 15):
        sys.exit("derivant needs Python 3.15 or later.")
    if arguments[:1] == ["test"]:
        install(".[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install(".")
    return subprocess.call([PYTHON, "-m", "derivant", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
