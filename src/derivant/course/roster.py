"""Whose each file is, from the names that Canvas, Moodle or a lecturer gave."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from derivant.course.uploads import BadInput, Upload, is_archive, uploads_at

type Platform = Literal["canvas", "moodle", ""]

_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_")
_CANVAS = re.compile(
    r"(?P<name>\w*?)(?P<late>_LATE)?_(?P<id>\d+)_(?:(?P<upload>\d{1,20})_.|(?:text|link)\.html$)"
)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon_[^\W_]{5})_(?:(?P<upload>\d{1,20})_.|(?:text|link)\.html$)"
)
_SUFFIXES = re.compile(r"(?i)(?<=.)(\.ya?ml)?\.\w{1,5}$")


@dataclass(frozen=True)
class Student:
    # No two in a class have the same name.
    name: str
    platform: Platform = ""
    # Canvas's user id, or Moodle's participant id.
    id: str = ""
    late: bool = False

    @property
    def full_name(self) -> str:
        """With the id, which no namesake shares."""
        return f"{self.short_name} ({self.id})" if self.id else self.name

    @property
    def short_name(self) -> str:
        return self.name.removesuffix(f" ({self.id})")


@dataclass(frozen=True)
class Submission:
    student: Student
    # The latest comes first.
    uploads: tuple[Upload, ...]


class _Claim(NamedTuple):
    """That a file is a student's. Files of one name are one student's only if they share a `place`."""

    student: Student
    place: str = ""
    # Canvas numbers uploads in the order in which they arrive.
    number: int = 0


def collect(paths: Iterable[Path], leave_out: Collection[Path] = ()) -> list[Submission]:
    """One submission for each student, in the order of the paths and then of the names."""
    claimed: dict[tuple[Student, str], list[tuple[_Claim, Upload]]] = defaultdict(list)
    for place, uploads in _by_place(paths, leave_out):
        claims = zip(_claims(uploads, place), uploads, strict=True)
        for claim, upload in sorted(claims, key=lambda pair: pair[0].student.name.casefold()):
            claimed[replace(claim.student, late=False), claim.place].append((claim, upload))
    if not claimed:
        raise BadInput("there are no submissions at the paths given")
    names = _distinct_names(list(claimed))
    return [_latest_first(name, files) for name, files in zip(names, claimed.values(), strict=True)]


def _latest_first(name: str, files: Iterable[tuple[_Claim, Upload]]) -> Submission:
    ordered = sorted(files, key=lambda pair: (pair[0].number, recency(pair[1])), reverse=True)
    return Submission(replace(ordered[0][0].student, name=name), tuple(upload for _, upload in ordered))


def recency(upload: Upload) -> tuple[object, ...]:
    """Where times agree, `hw (2).yaml` and `hw-10.yaml` are later copies than `hw.yaml` and `hw-9.yaml`."""
    return upload.changed, len(upload.path), upload.path


def _by_place(paths: Iterable[Path], leave_out: Collection[Path]) -> Iterator[tuple[str, list[Upload]]]:
    """The uploads of each folder or archive. Files that are named one by one join those beside them."""
    places: dict[str, list[Upload]] = defaultdict(list)
    seen: set[str] = set()
    for path in paths:
        uploads = [each for each in uploads_at(path, leave_out) if os.path.abspath(each.path) not in seen]
        seen.update(os.path.abspath(each.path) for each in uploads)
        for upload in uploads:
            places[str(path.parent if upload.path == str(path) else path)].append(upload)
    yield from places.items()


def _claims(uploads: Sequence[Upload], place: str) -> list[_Claim]:
    named = [_named_by_platform(upload.route) for upload in uploads]
    # Canvas never gives two uploads one number, so `hw_2026_01_a` and `hw_2026_01_b` are not its names.
    shared = Counter(claim.number for claim, _ in set(filter(None, named)) if claim.number)
    known = [pair[0] if pair and shared[pair[0].number] < 2 else None for pair in named]
    others = _plain_names([upload for upload, claim in zip(uploads, known, strict=True) if not claim])
    return [claim or _Claim(Student(_composed(next(others))), place) for claim in known]


def _named_by_platform(route: Sequence[str]) -> tuple[_Claim, str] | None:
    """The claim, and the name that makes it. The outermost counts, since students choose the others."""
    for depth, name in enumerate(map(_composed, route), 1):
        if moodle := _MOODLE.match(name):
            return _Claim(Student(moodle["name"], "moodle", moodle["id"] or "")), name
        is_file = depth == len(route) or is_archive(name)
        if is_file and (canvas := _CANVAS_ANONYMOUS.match(name) or _CANVAS.match(name)):
            number = canvas.groupdict().get("id", "")
            student = Student(canvas["name"] or number, "canvas", number, late=bool(canvas["late"]))
            return _Claim(student, number=int(canvas["upload"] or 0)), name
    return None


def _plain_names(uploads: Sequence[Upload]) -> Iterator[str]:
    """A file is named after its student, unless it lies in a folder with no second derivation."""
    levels = zip(*(upload.route[:-1] for upload in uploads), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    derivations: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for upload in filter(lambda upload: upload.is_derivation, uploads):
        for depth in range(len(upload.route)):
            derivations[upload.route[:depth]].add(_stem("/".join(upload.route)))
    if len(uploads) == 1 and shared:
        shared -= 1
    for upload in uploads:
        depths = range(shared + 1, len(upload.route))
        own = next((depth for depth in depths if len(derivations[upload.route[:depth]]) < 2), None)
        name = "/".join(upload.route[shared:own])
        yield _stem(name) if own is None or is_archive(name) else name


def _stem(name: str) -> str:
    return _SUFFIXES.sub("", name)


def _composed(name: str) -> str:
    """macOS keeps accents apart from their letters, and a name on a disk need not be text at all."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _distinct_names(owners: Sequence[tuple[Student, str]]) -> list[str]:
    counts = Counter(student.name for student, _ in owners)
    return numbered_apart(
        student.name if counts[student.name] == 1 else _longer_name(student, place)
        for student, place in owners
    )


def _longer_name(student: Student, place: str) -> str:
    return student.full_name if student.platform else _composed(Path(place, student.name).as_posix())


def numbered_apart(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that would repeat one, even in another case."""
    taken: dict[str, str] = {}
    for name in names:
        free, count = name, 1
        while free.casefold() in taken:
            count += 1
            free = f"{name}-{count}"
        taken[free.casefold()] = free
    return list(taken.values())
