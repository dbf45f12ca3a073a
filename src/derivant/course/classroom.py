"""Mark a whole class, in parallel."""

import os
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from derivant.api import verify
from derivant.course.exercise import Exercise, UnsoundModel
from derivant.course.grades import Grade, Override
from derivant.course.marks import Marked
from derivant.course.overrides import Overrides, read_overrides
from derivant.course.roster import Submission, collect
from derivant.course.uploads import Upload
from derivant.course.workers import OutOfTime, Stopped, Workers
from derivant.document.load import MAX_BYTES, read_text
from derivant.document.source import InvalidFile

type PathLike = str | os.PathLike[str]

MAX_FILES_MARKED = 10
# How many submissions may be under way or waiting to be taken. It bounds memory, whatever the class.
_AHEAD = 256
# Starting a process costs about as much as marking this many.
_WORTH_A_PROCESS = 16


class Model(NamedTuple):
    """An exercise in the form that is sent to other processes."""

    text: str
    path: str

    @classmethod
    def read(cls, path: PathLike) -> Model:
        try:
            with open(path, "rb") as stream:
                return cls(read_text(stream.read(MAX_BYTES + 1)), os.fspath(path))
        except OSError, InvalidFile:
            message = f"{os.fspath(path)} cannot be read, so it cannot be a model solution"
            raise UnsoundModel(message, verify(path)) from None

    @property
    def exercise(self) -> Exercise:
        return _exercise(self, threading.get_ident())


@lru_cache(maxsize=32)
def _exercise(model: Model, thread: int) -> Exercise:
    """One for each thread, because an exercise keeps the steps that it has checked."""
    return Exercise.from_text(model.text, model.path)


def grade(
    model: PathLike,
    *paths: PathLike,
    overrides: PathLike | None = None,
    executor: Executor | None = None,
) -> list[Grade]:
    """Mark the submissions in files, folders and zip archives, with one grade for each student.

    The work goes to `executor`, or else to a process for each core. A model that does not verify, or a
    path or sheet of overrides that cannot be used, raises a ValueError.
    """
    solution = Model.read(model)
    points = solution.exercise.points
    own = [Path(path).resolve() for path in (model, overrides) if path]
    submissions = collect(map(Path, paths), leave_out=own)
    students = [submission.student for submission in submissions]
    decided = read_overrides(Path(overrides), students, points) if overrides else Overrides({})
    for warning in decided.warnings:
        warnings.warn(warning, stacklevel=2)
    return list(grade_each(solution, submissions, _whole, decided, executor=executor))


def _whole(grade: Grade) -> Grade:
    return grade


def grade_each[T](
    model: Model,
    submissions: Sequence[Submission],
    digest: Callable[[Grade], T],
    overrides: Overrides,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Generator[T]:
    """The digest of each grade, in order. It is made where the marking is done, so it too is parallel."""
    own = Workers(jobs or min(os.process_cpu_count() or 1, len(submissions) // _WORTH_A_PROCESS + 1))
    started: deque[tuple[_Job[T], Future[T]]] = deque()
    try:
        for submission in submissions:
            job = _Job(model, submission, overrides.by_student.get(submission.student.name, ()), digest)
            started.append((job, job.start(executor or own, own)))
            if len(started) == _AHEAD:
                yield _outcome(*started.popleft(), own)
        while started:
            yield _outcome(*started.popleft(), own)
    finally:
        for _, future in started:
            future.cancel()
        own.shutdown(cancel_futures=True)


def _outcome[T](job: _Job[T], future: Future[T], own: Workers) -> T:
    """A process may be lost through no fault of the submission, so that gets a second try."""
    error = future.exception()
    if error and not isinstance(error, OutOfTime):
        future = own.submit(job.run)
        error = future.exception()
    if error is None:
        return future.result()
    why = str(error) if isinstance(error, Stopped) else f"derivant failed ({type(error).__name__}: {error})"
    return job.given_up(f"marking was stopped, because {why}")


class _Attempt(NamedTuple):
    upload: Upload
    text: str
    marked: Marked


@dataclass(frozen=True)
class _Job[T]:
    model: Model
    submission: Submission
    overrides: tuple[Override, ...]
    digest: Callable[[Grade], T]

    def start(self, executor: Executor, spare: Executor) -> Future[T]:
        try:
            return executor.submit(self.run)
        except BrokenExecutor:
            return spare.submit(self.run)

    def run(self) -> T:
        return self._digested(_chosen(self.model.exercise, self.submission.uploads))

    def given_up(self, reason: str) -> T:
        upload = min(self.submission.uploads, key=lambda upload: bool(upload.trouble))
        return self._digested(_Attempt(upload, "", self.model.exercise.unmarked(reason)))

    def _digested(self, attempt: _Attempt) -> T:
        upload, text, marked = attempt
        others = tuple(other.path for other in self.submission.uploads if other is not upload)
        return self.digest(Grade(self.submission.student, upload.path, text, marked, self.overrides, others))


def _chosen(exercise: Exercise, uploads: Sequence[Upload]) -> _Attempt:
    """The latest file that earns anything. If the choice may have cost marks, a person is asked."""
    files = [upload for upload in uploads if upload.is_derivation] or uploads[:1]
    attempts = [_attempt(exercise, upload) for upload in files[:MAX_FILES_MARKED]]
    chosen = max(attempts, key=lambda each: (each.marked.score > 0, _is_yaml(each.upload)))
    doubts = list(_doubts(chosen, attempts, uploads))
    if len(files) > MAX_FILES_MARKED:
        doubts.append(f"only the latest {MAX_FILES_MARKED} of {len(files)} files were read")
    reasons = (*chosen.marked.file_reasons, *doubts)
    return chosen._replace(marked=replace(chosen.marked, file_reasons=reasons))


def _doubts(chosen: _Attempt, attempts: Sequence[_Attempt], uploads: Iterable[Upload]) -> Iterator[str]:
    is_later = True
    for other in attempts:
        name = other.upload.route[-1]
        if other is chosen:
            is_later = False
        elif other.marked.score > chosen.marked.score:
            yield f"another file, {name}, would earn {other.marked.score:g}"
        elif is_later and _is_yaml(other.upload):
            yield f"a later file, {name}, earns nothing, so an earlier one was marked"
    if not chosen.marked.score:
        others = (upload for upload in uploads if not upload.is_derivation and upload is not chosen.upload)
        yield from (f"the work may be in {upload.route[-1]}, which was not read" for upload in others)


def _is_yaml(upload: Upload) -> bool:
    return upload.route[-1].lower().removesuffix(".txt").endswith((".yaml", ".yml"))


def _attempt(exercise: Exercise, upload: Upload) -> _Attempt:
    name = upload.route[-1]
    if upload.trouble:
        return _Attempt(upload, "", exercise.unmarked(f"{name} {upload.trouble}"))
    try:
        text = read_text(upload.data)
    except InvalidFile as error:
        reason = f"{name} cannot be read: {error.problems[0].message}"
        return _Attempt(upload, "", exercise.unmarked(reason, error.problems))
    return _Attempt(upload, text, exercise.mark(text))
