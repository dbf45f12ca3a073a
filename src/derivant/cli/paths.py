"""From the paths on a command line to files, and to their reports."""

import os
import sys
from collections.abc import Iterable, Iterator

lazy from derivant import api
lazy from derivant.check.verdicts import Report


def files_at(paths: Iterable[str]) -> list[str]:
    """Each file once. A folder with nothing to check stands for itself, so that it gets an error."""
    return list(dict.fromkeys(file for path in paths for file in sorted(_files_in(path)) or [path]))


def _files_in(folder: str) -> Iterator[str]:
    refused: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=refused.append):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        for name in names:
            path = os.path.join(parent, name)
            if name.lower().endswith((".yaml", ".yml")) and not name.startswith(".") and os.path.isfile(path):
                yield path
    yield from (error.filename for error in refused)


def verified(path: str) -> Report:
    if path == "-":
        return api.verify_stream(sys.stdin.buffer, "<stdin>")
    if os.path.isdir(path) and os.access(path, os.R_OK):
        return api.unreadable(path, "this folder has no derivations", "their names end in .yaml or .yml")
    return api.verify(path)
