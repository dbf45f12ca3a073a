"""A model solution, ready to be handed out and to mark by."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivant.api import verify_text
from derivant.check.parts import CheckedPart, check
from derivant.check.verdicts import Report
from derivant.course.marks import Marked, MarkedPart
from derivant.course.remarks import unreadable
from derivant.course.submission import Working, matched, salvaged
from derivant.course.task import Task
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.source import ExerciseKind, PartSource, Problem, Source


class UnsoundModel(ValueError):
    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message, report)
        self.report = report

    def __str__(self) -> str:
        return str(self.args[0])


class Exercise:
    """It remembers the steps that it has checked, so keep one for a whole class."""

    def __init__(self, source: Source) -> None:
        self.source = source
        model = interpret(source)
        self.parts = {checked.part.name: checked for checked in check(model)}
        pointed = any(part.points is not None for part in source.parts)
        self.points = {
            part.name: 1.0 if part.source.points is None else part.source.points
            for part in model.parts
            if part.source.points is not None or not pointed
        }
        self.tasks = {name: Task(model, self.parts, name, points) for name, points in self.points.items()}
        self.title = source.preamble.title
        self.max_score = sum(self.points.values())

    @classmethod
    def from_text(cls, text: str, path: str = "<text>") -> Exercise:
        report = verify_text(text, path)
        if report.verdict != "proved":
            raise UnsoundModel(f"{path} cannot be a model solution, since it is {report.verdict}", report)
        return cls(load(text))

    def handout(self, kind: ExerciseKind | None = None, seed: int | None = None) -> str:
        raise NotImplementedError

    def mark(self, text: str) -> Marked:
        try:
            return self._mark(text)
        except Exception as error:  # A fault of ours must cost neither the class nor, unseen, this student.
            return self.unmarked(f"derivant failed on this file ({type(error).__name__}: {error})")

    def unmarked(self, reason: str, errors: Sequence[Problem] = ()) -> Marked:
        """No marks until a person has looked."""
        parts = (replace(self._nothing(task), summary="Not marked.") for task in self.tasks.values())
        return Marked(tuple(parts), tuple(errors), (reason,))

    def _nothing(self, task: Task) -> MarkedPart:
        return task.mark(Working((), task.part.symbols, task.part.definitions, ()), frozenset({0}), {})[0]

    def _mark(self, text: str) -> Marked:
        submission, problems = salvaged(text)
        if submission is None:
            return self.unmarked(unreadable(problems[0]), problems)
        theirs, others = matched(submission, list(self.tasks))
        reasons = [unreadable(problem) for problem in problems]
        reasons += (
            f"the part “{name[:80]}” was not marked: the exercise has no such part, or it comes twice"
            for name in others
            if name in self.tasks or name not in self.parts
        )
        parts: list[MarkedPart] = []
        wrong_results: dict[str, CheckedPart] = {}
        shared = [
            *(text for part in submission.parts for text in part.preamble.define),
            *submission.preamble.define,
        ]
        for name, task in self.tasks.items():
            part = theirs.get(name, PartSource(()))
            working = task.reader.read(part.steps, [*shared, *part.preamble.define])
            problems += working.problems
            given = frozenset(range(task.last + 1)) - task.hidden if task.hidden else frozenset({0})
            marked, result = task.mark(working, given, wrong_results)
            parts.append(marked)
            wrong_results |= {name: result} if result else {}
        return Marked(
            tuple(parts), tuple(sorted(set(problems), key=lambda p: (p.place, p.message))), tuple(reasons)
        )
