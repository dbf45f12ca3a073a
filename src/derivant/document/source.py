"""A file's structure, with its mathematics still text."""

from bisect import bisect
from dataclasses import dataclass
from operator import itemgetter
from typing import Literal, NamedTuple

type ExerciseKind = Literal["derive", "gaps", "mistake"]


class Place(NamedTuple):
    """Both count from 1."""

    line: int
    column: int


@dataclass(frozen=True)
class Text:
    """A scalar of the file. `anchors` place its offsets: one for each run that is copied as it stands."""

    value: str
    anchors: tuple[tuple[int, Place], ...] = ((0, Place(1, 1)),)

    def place(self, offset: int = 0) -> Place:
        start, place = self.anchors[bisect(self.anchors, offset, key=itemgetter(0)) - 1]
        return Place(place.line, place.column + offset - start)


@dataclass(frozen=True)
class Problem:
    """Why a file cannot be read, and how to mend it."""

    place: Place
    message: str
    help: str = ""
    width: int = 1


class InvalidFile(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems


@dataclass(frozen=True)
class Declaration:
    """One name under `declare`; `sizes` are the dimensions of a vector or matrix."""

    kind: str
    name: Text
    sizes: tuple[Text, ...] = ()


@dataclass(frozen=True)
class StepSource:
    math: tuple[Text, ...]  # several for a system
    why: str = ""
    hide: bool = False
    at: tuple[Text, ...] = ()


@dataclass(frozen=True)
class Preamble:
    """What may stand both at the top of a file and in a part."""

    title: str = ""
    text: str = ""
    define: tuple[Text, ...] = ()
    assume: tuple[Text, ...] = ()
    declare: tuple[Declaration, ...] = ()


@dataclass(frozen=True)
class PartSource:
    steps: tuple[StepSource, ...]
    preamble: Preamble = Preamble()
    name: Text | None = None
    using: tuple[Text, ...] = ()
    goal: tuple[Text, ...] = ()  # several for a system
    solve_for: tuple[Text, ...] = ()
    points: float | None = None
    hints: tuple[str, ...] = ()
    stride: float | None = None
    scale: tuple[float, ...] = ()


@dataclass(frozen=True)
class Source:
    """A file with bare `steps` has one part without a name."""

    parts: tuple[PartSource, ...]
    preamble: Preamble = Preamble()
    # Faults of structure that left the rest readable, so that all can be reported at once.
    problems: tuple[Problem, ...] = ()
    # The kind of exercise that a model is to be set as, or that a handout is.
    exercise: ExerciseKind | None = None
    handout: ExerciseKind | None = None
    seed: int | None = None
