"""The one file that is being edited."""

import hashlib
import os
import secrets
import shutil
import threading
from pathlib import Path

from derivant.document.load import MAX_BYTES


class ChangedElsewhere(Exception):
    pass


class EditedFile:
    """A version names the file's content. That of a file that does not exist is empty."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).resolve()
        self._writing = threading.Lock()

    def read(self) -> tuple[bytes, str]:
        try:
            with self.path.open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)
        except FileNotFoundError:
            return b"", ""
        return data, _version(data)

    def write(self, data: bytes, version: str) -> str:
        """Replaces the file in one move, if it is still at that version. Returns the new one."""
        beside = self.path.with_name(f".derivant-{secrets.token_hex(8)}.tmp")
        with self._writing:
            try:
                with beside.open("xb") as stream:
                    if self.path.exists():
                        # A rename would get round the file's own permissions.
                        self.path.open("r+b").close()
                        shutil.copymode(self.path, beside)
                    stream.write(data)
                    stream.flush()
                    os.fsync(stream.fileno())
                if self.read()[1] != version:
                    raise ChangedElsewhere
                beside.replace(self.path)
            finally:
                beside.unlink(missing_ok=True)
        return _version(data)


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
