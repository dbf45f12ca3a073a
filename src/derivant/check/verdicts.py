"""The report: immutable values that say how each step fared."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from derivant.document.source import Place, Problem
from derivant.evaluate.display import Shown as Shown
from derivant.notation.tree import Line, Node, Span

type StepVerdict = Literal["given", "proved", "wrong", "unproved", "blank"]
type FileVerdict = Literal["invalid", "wrong", "unfinished", "unproved", "proved"]


@dataclass(frozen=True)
class Counterexample:
    """`before` and `after` are the values of two expressions, or say whether each statement holds."""

    values: tuple[tuple[str, Shown], ...]
    before: str
    after: str
    # The values of the pieces of both lines, so that a reader can follow by hand.
    working: tuple[tuple[Node, str], ...] = ()


@dataclass(frozen=True)
class Mistake:
    kind: str
    message: str


class Move(NamedTuple):
    """One thing that a proof needed. `weight` is a rough measure of its work, and 0 for none."""

    kind: str
    words: str
    weight: float = 1


class StepReport(NamedTuple):
    place: Place
    text: str
    math: Line | None
    verdict: StepVerdict
    why: str = ""
    # One sentence: why the step holds, what fails, or what the prover did not know.
    reason: str = ""
    conditions: tuple[Node, ...] = ()
    moves: tuple[Move, ...] = ()
    counterexample: Counterexample | None = None
    mistake: Mistake | None = None
    # The smallest piece of `math` that is at fault; it is the span of one of its nodes.
    fault: Span | None = None
    mended: Line | None = None
    # What to add to the file so that the step holds.
    advice: str = ""
    # In an exercise: why the step does too much at once.
    leap: str = ""


class PartReport(NamedTuple):
    name: str
    steps: tuple[StepReport, ...]
    title: str = ""
    text: str = ""
    # Its own definitions, as equations, and its own assumptions.
    definitions: tuple[Node, ...] = ()
    assumptions: tuple[Node, ...] = ()
    using: tuple[str, ...] = ()
    # What was taken as constant inside E, Var and Cov.
    constants: tuple[Node, ...] = ()
    goal: Node | None = None
    solve_for: tuple[Node, ...] = ()
    # Why the part is not finished; empty if it is.
    unfinished: str = ""
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Report:
    path: str
    source: str
    title: str = ""
    text: str = ""
    definitions: tuple[Node, ...] = ()
    assumptions: tuple[Node, ...] = ()
    parts: tuple[PartReport, ...] = ()
    errors: tuple[Problem, ...] = ()

    @property
    def steps(self) -> tuple[StepReport, ...]:
        return tuple(*part.steps for part in self.parts)

    @property
    def verdict(self) -> FileVerdict:
        verdicts = {step.verdict for step in self.steps}
        if self.errors:
            return "invalid"
        if "wrong" in verdicts:
            return "wrong"
        if "blank" in verdicts or verdicts <= {"given"} or any(part.unfinished for part in self.parts):
            return "unfinished"
        return "unproved" if "unproved" in verdicts else "proved"
