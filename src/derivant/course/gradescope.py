"""An autograder for Gradescope: the model, this very copy of derivant, and two scripts."""

import io
import json
import re
import stat
import sysconfig
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

MODEL = "model.yaml"
_COMMENT = b"An autograder made by derivant"
_PACKAGE = Path(__file__).resolve().parents[1]
_FAILED = {
    "score": 0,
    "output": "The autograder stopped before it had marked this work. Please tell your lecturer.",
    "extra_data": {"review": True},
}

_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3 python3-venv
fi
# The system's Python is too old, and Gradescope's own harness runs on it. So uv fetches another.
python3 -m venv tools
tools/bin/python -m pip install --quiet --disable-pip-version-check uv
export UV_PYTHON_INSTALL_DIR=$PWD/python
tools/bin/python -m uv run --no-project --python {python} python -m venv venv
venv/bin/python -m pip install --quiet --disable-pip-version-check --requirement requirements.txt
# A fault shows now, as the image is built, and not on the first student's work.
venv/bin/python -m derivant verify {model}
"""

_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$root/results"
echo '{failed}' >"$root/results/results.json"
cd "$root/source"
venv/bin/python -m derivant.cli.autograder "$root" {visibility} >"$root/results/draft.json"
mv "$root/results/draft.json" "$root/results/results.json"
"""


def autograder(model: str, visibility: str) -> bytes:
    """The same model gives the same bytes."""
    files = {
        "setup.sh": _SETUP.format(model=MODEL, python=sysconfig.get_python_version()).encode(),
        "run_autograder": _RUN.format(failed=json.dumps(_FAILED), visibility=visibility).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements()).encode(),
        MODEL: model.encode(),
    }
    for path in sorted(_PACKAGE.rglob("*")):
        if path.is_file() and "__pycache__" not in (inside := path.relative_to(_PACKAGE.parent)).parts:
            files[inside.as_posix()] = path.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = _COMMENT
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the modes count wherever the zip is made
            entry.external_attr = (stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def is_autograder(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _COMMENT
    except OSError, zipfile.BadZipFile:
        return False


def _requirements() -> Iterator[str]:
    """Each library at the version installed here."""
    for requirement in metadata.requires("derivant") or ():
        if "extra ==" not in requirement:
            name = re.split(r"[^\w.-]", requirement)[0]
            yield f"{name}=={metadata.version(name).partition('+')[0]}"
