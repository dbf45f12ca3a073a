"""A model solution, ready to be handed out and to mark by."""

from collections.abc import Sequence
from dataclasses import replace

from derivant.api import verify_source, verify_text
from derivant.check.parts import check
from derivant.check.verdicts import Report
from derivant.course.handout import as_yaml, result_only, set_as_work, values_of, written
from derivant.course.marks import Marked, MarkedPart
from derivant.course.remarks import unreadable
from derivant.course.salvage import salvaged
from derivant.course.submission import Working, matched
from derivant.course.task import Task, WrongResult
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.model import Part, Step
from derivant.document.source import ExerciseKind, InvalidFile, PartSource, Problem, Source, StepSource
from derivant.notation.tree import Line, Relation


class UnsoundModel(ValueError):
    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message, report)
        self.report = report

    def __str__(self) -> str:
        return str(self.args[0])


class Exercise:
    """It remembers the steps that it has checked, so keep one for a whole class."""

    def __init__(self, source: Source) -> None:
        """Raises InvalidFile unless the model verifies."""
        model = interpret(source)
        self.source = replace(source, parts=tuple(map(_with_two_ends, model.parts)))
        model = model if self.source == source else interpret(self.source)
        self._parts = {checked.part.name: checked for checked in check(model)}
        parts = tuple(checked.report for checked in self._parts.values())
        if Report("", "", parts=parts, errors=source.problems).verdict != "proved":
            raise InvalidFile()
        has_points = any(part.points is not None for part in source.parts)
        self.points = {
            part.name: 1.0 if part.source.points is None else part.source.points
            for part in model.parts
            if (part.source.points is not None or not has_points) and len(part.steps) > 1
        }
        self.tasks = {name: Task(model, self._parts, name, points) for name, points in self.points.items()}
        self.title = source.preamble.title
        self.max_score = sum(self.points.values())
        self._has_hidden = any(task.hidden for task in self.tasks.values())
        self.kind: ExerciseKind = source.exercise or ("gaps" if self._has_hidden else "derive")

    @classmethod
    def from_text(cls, text: str, path: str = "<text>") -> Exercise:
        try:
            exercise = cls(load(text))
        except InvalidFile:
            report = verify_text(text, path)
            message = f"{path} cannot be a model solution, since it is {report.verdict}"
            raise UnsoundModel(message, report) from None
        if not exercise.tasks:
            report = verify_text(text, path)
            raise UnsoundModel(f"{path} sets no work: no part that has points has a step to take", report)
        return exercise

    def handout(self, kind: ExerciseKind | None = None, seed: int | None = None) -> str:
        """Raises ValueError if the model cannot be set as that kind."""
        kind, seed = kind or self.kind, (self.source.seed or 0) if seed is None else seed
        if self.source.exercise not in (None, kind) or self.source.seed not in (None, seed):
            raise ValueError(
                "The model's `exercise` or `seed` says otherwise, and marking goes by the model."
            )
        if kind == "gaps" and not self._has_hidden:
            raise ValueError("No step is hidden. Put `hide: true` on those that are to be gaps.")
        if kind == "mistake" and not any(task.seeded(seed) for task in self.tasks.values()):
            raise ValueError("No slip was found that can be carried through this derivation.")
        parts: dict[str, PartSource] = {}
        needed: set[str] = set()
        for name, checked in reversed(self._parts.items()):
            if name in self.tasks or name in needed:
                parts[name] = (
                    set_as_work(self.tasks[name], kind, seed) if name in self.tasks else self._given(name)
                )
                needed.update(checked.part.using)
        return as_yaml(self.source, dict(reversed(parts.items())), kind, seed)

    def _given(self, name: str) -> PartSource:
        """A part that is only used shows its two ends, unless the prover needs the lines between."""
        whole = self._parts[name].part.source
        parts = (result_only(whole) if part is whole else part for part in self.source.parts)
        is_enough = verify_source(replace(self.source, parts=tuple(parts))).verdict == "proved"
        return result_only(whole) if is_enough else whole

    def mark(self, text: str) -> Marked:
        try:
            return self._mark(text)
        except Exception as error:  # A fault of ours must cost neither the class nor, unseen, this student.
            return self.unmarked(f"derivant failed on this file ({type(error).__name__}: {error})")

    def unmarked(self, reason: str, errors: Sequence[Problem] = ()) -> Marked:
        """No marks until a person has looked."""
        parts = (
            task.mark(Working((), task.part.symbols, task.part.definitions, ()), {})[0]
            for task in self.tasks.values()
        )
        return Marked(tuple(replace(part, summary="Not marked.") for part in parts), tuple(errors), (reason,))

    def _mark(self, text: str) -> Marked:
        submission, problems = salvaged(text)
        if submission is None:
            return self.unmarked(unreadable(problems[0]), problems)
        theirs, others = matched(submission, list(self.tasks))
        reasons = [unreadable(problem) for problem in problems]
        reasons += (
            f"the part “{name[:80]}” was not marked: the exercise has no such part, or it comes twice"
            for name in others
            if name in self.tasks or name not in self._parts
        )
        defined = [*part.preamble.define for part in submission.parts]
        defined += submission.preamble.define
        parts: list[MarkedPart] = []
        wrong_results: dict[str, WrongResult] = {}
        for name, task in self.tasks.items():
            part = theirs.get(name, PartSource(()))
            working = task.reader.read(part.steps, [*defined, *part.preamble.define])
            problems += working.problems
            slip = self._seeded_slip(task, submission, working.steps)
            has_gaps = bool(task.hidden) and self.kind == "gaps"
            marked, result = task.mark(working, wrong_results, has_gaps=has_gaps, slip=slip)
            parts.append(marked)
            if result:
                wrong_results[name] = result
        errors = sorted(set(problems), key=lambda problem: (problem.place, problem.message))
        return Marked(tuple(parts), tuple(errors), tuple(dict.fromkeys(reasons)))

    def _seeded_slip(self, task: Task, submission: Source, steps: Sequence[Step]) -> int | None:
        """The step that was handed out wrong. What a submission says of this can only lower its marks."""
        seed = (submission.seed or 0) if self.source.seed is None else self.source.seed
        if (self.source.exercise or submission.handout) == "mistake":
            found = task.seeded(seed)
            return found.slip if found else None
        # With its keys taken out, a handout is still known by its lines.
        if self.source.exercise or len(steps) != task.last + 1 or not all(map(_is_in_our_spelling, steps)):
            return None
        found = task.seeded(seed)
        if found is None or all(map(_is_in_our_spelling, task.part.steps)):
            return None
        handed_out = [values_of(written(line)) for line in found.lines]
        return found.slip if [values_of(step.source.math) for step in steps] == handed_out else None


def _is_in_our_spelling(step: Step) -> bool:
    return step.math is not None and values_of(step.source.math) == values_of(written(step.math))


def _with_two_ends(part: Part) -> PartSource:
    """A part that is one claim, `A = B`, is set as the way from A to B."""
    line = part.steps[0].math if len(part.steps) == 1 else None
    if line is None or not isinstance(line.body, Relation):
        return part.source
    sides = map(Line, line.body.args, (None, *line.body.operators), strict=True)
    return replace(part.source, steps=tuple(StepSource(written(side)) for side in sides))
