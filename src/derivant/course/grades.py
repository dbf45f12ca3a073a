"""A student's marks, together with what the lecturer decided."""

from dataclasses import dataclass, replace

from derivant.course.marks import Marked
from derivant.course.roster import Student


@dataclass(frozen=True)
class Override:
    # Empty for the whole exercise.
    part: str
    # None where the lecturer only comments.
    score: float | None
    comment: str = ""


@dataclass(frozen=True)
class Grade:
    student: Student
    # The file that was marked, and its text.
    path: str
    source: str
    # As marked, before any override.
    marked: Marked
    overrides: tuple[Override, ...] = ()
    # The student's other files.
    passed_over: tuple[str, ...] = ()

    def set_score(self, part: str = "") -> float | None:
        """What the lecturer gave for a part, or for the whole."""
        return next((each.score for each in self.overrides if each.part == part), None)

    @property
    def settled(self) -> Marked:
        """The marks with those of the lecturer in place. What they have scored needs no more review."""
        parts = tuple(
            part if (score := self.set_score(part.name)) is None else replace(part, score=score, reasons=())
            for part in self.marked.parts
        )
        if all(self.set_score(part.name) is not None for part in parts):
            return replace(self.marked, parts=parts, file_reasons=())
        return replace(self.marked, parts=parts)

    @property
    def score(self) -> float:
        return self.settled.score if (score := self.set_score()) is None else score

    @property
    def max_score(self) -> float:
        return self.marked.max_score

    @property
    def overridden(self) -> bool:
        return any(each.score is not None for each in self.overrides)

    @property
    def reasons(self) -> tuple[str, ...]:
        return self.settled.reasons if self.set_score() is None else ()

    @property
    def review(self) -> bool:
        return bool(self.reasons)
