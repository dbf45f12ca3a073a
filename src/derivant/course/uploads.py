"""The files in folders and zip archives, read within limits. Nothing is unpacked onto the disk."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

from derivant.document.load import MAX_BYTES


class BadInput(ValueError):
    """Something that the lecturer gave cannot be used. The message says what, and how to mend it."""


class Limits(NamedTuple):
    files: int
    megabytes: int


CLASS_ARCHIVE = Limits(files=100_000, megabytes=200)
STUDENT_ARCHIVE = Limits(files=1_000, megabytes=20)
# A folder that holds this file is one that we wrote, so it has no submissions.
LEDGER = ".derivant-files.json"

_CLUTTER = re.compile(r"(?i)\.[^.].*|__MACOSX|__pycache__|~\$.*|.*~|thumbs\.db|desktop\.ini|readme(\.\w+)?")
_DERIVATION = re.compile(r"(?is).*\.(yaml|yml|txt)|[^.]*")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class Upload:
    # Where it is, for people to find it.
    path: str
    # The names that lead to it from the folder or archive that was given.
    route: tuple[str, ...]
    # When it was last changed; comparable within one folder or archive.
    changed: tuple[float, ...] = ()
    data: bytes = b""
    # Why there are no data, to follow the file's name in a sentence.
    trouble: str = ""

    @property
    def is_derivation(self) -> bool:
        return bool(_DERIVATION.fullmatch(self.route[-1]))


def uploads_at(path: Path, leave_out: Collection[Path] = ()) -> list[Upload]:
    """What a file, folder or archive holds. `leave_out` has resolved paths to pass over in folders."""
    if path.is_dir():
        return list(_in_folder(path, leave_out))
    if not path.exists():
        raise BadInput(f"{path} does not exist")
    if is_archive(path.name):
        try:
            return _in_archive(path, Upload(str(path), ()), CLASS_ARCHIVE)
        except BadInput as error:
            raise BadInput(f"{path} {error}") from None
    upload = Upload(str(path), (path.name,))
    return [] if _CLUTTER.fullmatch(path.name) and not upload.is_derivation else _on_disk(path, upload)


def _in_folder(root: Path, leave_out: Collection[Path]) -> Iterator[Upload]:
    inside = root.resolve()
    refused: list[OSError] = []
    for parent, folders, names in os.walk(root, onerror=refused.append):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = sorted(
            name
            for name in folders
            if not (_CLUTTER.fullmatch(name) or _is_ours(Path(parent, name), leave_out))
        )
        for name in sorted([*names, *links]):
            path = Path(parent, name)
            upload, target = Upload(str(path), path.relative_to(root).parts), Path(os.path.realpath(path))
            if _CLUTTER.fullmatch(name):
                continue
            # Through a link a student could hand in the model, or see any of the lecturer's files quoted.
            if path.is_symlink() and (target in leave_out or not target.is_relative_to(inside)):
                yield replace(upload, trouble="is a link to something that is no submission")
            elif target not in leave_out:
                yield from _on_disk(path, upload)
    if refused:
        raise BadInput(f"{refused[0].filename} cannot be opened: {refused[0].strerror}")


def _is_ours(folder: Path, leave_out: Collection[Path]) -> bool:
    return Path(os.path.realpath(folder)) in leave_out or os.path.exists(folder / LEDGER)


def _on_disk(path: Path, upload: Upload) -> list[Upload]:
    try:
        if not path.is_file():
            return [replace(upload, trouble="is not an ordinary file")]
        with path.open("rb") as stream:
            upload = replace(upload, changed=(path.stat().st_mtime,))
            if is_archive(path.name):
                return _or_trouble(stream, upload, CLASS_ARCHIVE)
            return [_filled(upload, stream)]
    except OSError as error:
        return [replace(upload, trouble=f"cannot be opened ({error.strerror})")]


def _filled(upload: Upload, stream: IO[bytes]) -> Upload:
    if not upload.is_derivation:
        return replace(upload, trouble="is not a .yaml, .yml or .txt file")
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        return replace(upload, trouble=f"is larger than {MAX_BYTES // 10**6} MB")
    return replace(upload, data=data)


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def _or_trouble(stream: IO[bytes], archive: Upload, limits: Limits) -> list[Upload]:
    """An archive found among submissions may be one student's, so its faults must not stop the class."""
    try:
        return _in_archive(stream, archive, limits) or [replace(archive, trouble="is an empty archive")]
    except BadInput as error:
        return [replace(archive, trouble=str(error))]


def _in_archive(file: Path | IO[bytes], archive: Upload, limits: Limits) -> list[Upload]:
    try:
        opened = zipfile.ZipFile(file)
    except _DAMAGE:
        raise BadInput("is not a whole zip archive") from None
    uploads: list[Upload] = []
    count, size = len(opened.infolist()), 0
    with opened:
        for entry in opened.infolist():
            route = tuple(name for name in re.split(r"[/\\]", entry.filename) if name.strip("."))
            if not route or entry.filename.endswith(("/", "\\")) or any(map(_CLUTTER.fullmatch, route)):
                continue
            upload = Upload(f"{archive.path}/{'/'.join(route)}", (*archive.route, *route), entry.date_time)
            found = _in_entry(opened, entry, upload, may_nest=limits is CLASS_ARCHIVE)
            count += len(found) - 1
            size += sum(len(each.data) for each in found)
            if count > limits.files or size > limits.megabytes * 10**6:
                raise BadInput(f"holds more than {limits.files:,} files or {limits.megabytes} MB of text")
            uploads += found
    return uploads


def _in_entry(
    opened: zipfile.ZipFile, entry: zipfile.ZipInfo, upload: Upload, may_nest: bool
) -> list[Upload]:
    if entry.flag_bits & 1:
        return [replace(upload, trouble="is locked with a password")]
    # Only these two methods unpack a bounded amount at a time.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return [replace(upload, trouble="is compressed by a method other than the usual Deflate")]
    try:
        with opened.open(entry) as stream:
            if not (may_nest and is_archive(entry.filename)):
                return [_filled(upload, stream)]
            if entry.file_size > (most := STUDENT_ARCHIVE.megabytes * 10**6):
                return [replace(upload, trouble=f"is larger than {STUDENT_ARCHIVE.megabytes} MB")]
            return _or_trouble(io.BytesIO(stream.read(most)), upload, STUDENT_ARCHIVE)
    except _DAMAGE:
        return [replace(upload, trouble="is damaged in its archive")]
