"""What marking gives: immutable values that can be sent between processes."""

from dataclasses import dataclass

from derivant.check.verdicts import PartReport
from derivant.document.source import Problem


@dataclass(frozen=True)
class MarkedPart:
    name: str
    score: float
    points: float
    # The student's lines in the model's setting. A slip is a `wrong` step; a leap has `leap` set.
    report: PartReport
    # Why that score, in words for the student.
    summary: str
    # Why a person should look at this part.
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Marked:
    """One submission. It has an entry for each part that is set as work, in the order of the model."""

    parts: tuple[MarkedPart, ...]
    # What could not be read, with its place in the submission.
    errors: tuple[Problem, ...] = ()
    # Why a person should look, apart from the reasons of single parts.
    file_reasons: tuple[str, ...] = ()

    @property
    def score(self) -> float:
        return round(sum(part.score for part in self.parts), 2)

    @property
    def max_score(self) -> float:
        return sum(part.points for part in self.parts)

    @property
    def reasons(self) -> tuple[str, ...]:
        of_parts = (
            f"{part.name}: {reason}" if part.name else reason
            for part in self.parts
            for reason in part.reasons
        )
        return (*self.file_reasons, *of_parts)

    @property
    def review(self) -> bool:
        return bool(self.reasons)
