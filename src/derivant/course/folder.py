"""A folder of results that changes only when a run is complete, and only in files that we wrote."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import psutil

from derivant.course.uploads import LEDGER, BadInput

_DRAFTS = ".derivant-drafts-"


class Folder:
    """Files are drafted in a hidden folder and moved into place by `publish`.

    A ledger has a digest of each file as we left it, so one that a person has since changed is theirs.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._drafts = root / f"{_DRAFTS}{os.getpid()}"
        self._ledger = self._read_ledger()
        self._drafted: dict[str, list[str]] = {}

    @classmethod
    @contextlib.contextmanager
    def opened(cls, root: Path, names: Iterable[str]) -> Iterator[Folder]:
        """The names that will be written are checked first, so that a refusal wastes no work."""
        folder = cls(root)
        folder._refuse_others(names)
        root.mkdir(parents=True, exist_ok=True)
        folder._clear_abandoned_drafts()
        try:
            yield folder
        finally:
            shutil.rmtree(folder._drafts, ignore_errors=True)

    def write(self, name: str, data: bytes) -> None:
        path = self._drafts / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        self._drafted[name] = [_digest(data)]

    def offer(self, name: str, data: bytes) -> None:
        """Start a file that is then the lecturer's, unless they have it already."""
        if not os.path.lexists(self._root / name):
            write_whole(self._root / name, data)

    def left_over(self, names: Iterable[str]) -> list[str]:
        """What earlier runs wrote, apart from these."""
        return [name for name in sorted(self._ledger.keys() - set(names)) if (self._root / name).exists()]

    def publish(self) -> None:
        self._refuse_others(self._drafted)
        # Until all have moved, either version of a file is ours; a run that is cut short can be repeated.
        self._write_ledger({name: self._ledger.get(name, []) + new for name, new in self._drafted.items()})
        for name in self._drafted:
            (self._root / name).parent.mkdir(exist_ok=True)
            (self._drafts / name).replace(self._root / name)
        self._write_ledger(self._drafted)

    def _refuse_others(self, names: Iterable[str]) -> None:
        if others := [name for name in names if not self._may_write(name)]:
            more = f" (and {len(others) - 1} more)" if len(others) > 1 else ""
            raise BadInput(
                f"{self._root / others[0]}{more} was written or changed by someone other than derivant, so "
                "nothing is written. Move it, or choose another folder. Your scores go in overrides.csv."
            )

    def _may_write(self, name: str) -> bool:
        path = self._root / name
        if not os.path.lexists(path):
            return path.parent.is_dir() or not os.path.lexists(path.parent)
        return path.is_file() and _digest(path.read_bytes()) in self._ledger.get(name, [])

    def _read_ledger(self) -> dict[str, list[str]]:
        try:
            ledger = json.loads((self._root / LEDGER).read_bytes())
            return {name: list(digests) for name, digests in ledger.items()}
        except OSError, ValueError, AttributeError, TypeError:
            return {}

    def _write_ledger(self, entries: dict[str, list[str]]) -> None:
        text = json.dumps(self._ledger | entries, indent=0, sort_keys=True)
        write_whole(self._root / LEDGER, text.encode())

    def _clear_abandoned_drafts(self) -> None:
        for drafts in self._root.glob(f"{_DRAFTS}*"):
            owner = drafts.name.removeprefix(_DRAFTS)
            if owner.isdecimal() and not psutil.pid_exists(int(owner)):
                shutil.rmtree(drafts, ignore_errors=True)


def write_whole(path: Path, data: bytes) -> None:
    """Write one file so that it is never seen, or left, half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
