"""What every kind of report says, before it is given a look."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from derivant.check.verdicts import (
    Counterexample,
    FileVerdict,
    PartReport,
    Report,
    Shown,
    StepReport,
    StepVerdict,
)
from derivant.document.load import lines_of
from derivant.document.source import Problem
from derivant.notation.printing import needs_limits, to_unicode
from derivant.notation.tree import And, Line

# Each verdict has a shape as well as a colour.
MARKS: dict[StepVerdict | FileVerdict, str] = {
    "given": "·",
    "proved": "✓",
    "wrong": "✗",
    "unproved": "?",
    "blank": "…",
    "unfinished": "…",
    "invalid": "!",
}
# In the order in which they decide a run's exit status.
_EXIT_STATUS: dict[FileVerdict, int] = {"invalid": 2, "wrong": 1, "unfinished": 1, "unproved": 3, "proved": 0}
_EXCERPT_WIDTH = 120
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Excerpt(NamedTuple):
    """A line of the file, cut around the place of an error."""

    before: str
    fault: str
    after: str


def exit_status(reports: Sequence[Report], *, strict: bool = False) -> int:
    verdicts = {report.verdict for report in reports}
    if strict and any(step.conditions for report in reports for step in report.steps):
        verdicts.add("unfinished")
    return next((status for verdict, status in _EXIT_STATUS.items() if verdict in verdicts), 0)


def tally(report: Report) -> str:
    """What the verdict of a file rests on: `7 steps proved, 1 wrong, 1 given`."""
    if report.errors:
        return counted(len(report.errors), "error")
    counts = Counter(step.verdict for step in report.steps)
    order: tuple[StepVerdict, ...] = ("proved", "wrong", "unproved", "blank", "given")
    present = [verdict for verdict in order if counts[verdict]]
    if present in ([], ["given"]):
        return "no step to check"
    pieces = [f"{counted(counts[present[0]], 'step')} {present[0]}"]
    pieces += (f"{counts[verdict]} {verdict}" for verdict in present[1:])
    if conditions := sum(len(step.conditions) for step in report.steps):
        pieces.append(counted(conditions, "condition"))
    if leaps := sum(bool(step.leap) for step in report.steps):
        pieces.append(counted(leaps, "leap"))
    if unfinished := sum(bool(part.unfinished) for part in report.parts):
        pieces.append(f"{counted(unfinished, 'part')} not finished")
    return ", ".join(pieces)


def files_tally(reports: Sequence[Report]) -> str:
    counts = Counter(report.verdict for report in reports)
    verdicts = ", ".join(
        f"{counts[verdict]} {verdict}" for verdict in reversed(_EXIT_STATUS) if counts[verdict]
    )
    return f"{counted(len(reports), 'file')}: {verdicts}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def points(worth: float) -> str:
    return f"{worth:g} point{'s' * (worth != 1)}"


def rows(line: Line) -> list[Line]:
    """A system is shown one equation a row."""
    if not isinstance(line.body, And):
        return [line]
    return [Line(equation, None if k else line.opener) for k, equation in enumerate(line.body.args)]


def reason(step: StepReport) -> str:
    return step.reason or {"given": "not checked", "blank": "a gap to fill in"}.get(step.verdict, "")


def shows_limits(report: Report) -> bool:
    """A bare Σ always runs from 1 to n. In a file that has other ranges too, that is spelled out."""
    owners: tuple[Report | PartReport, ...] = (report, *report.parts)
    facts = [fact for owner in owners for fact in (*owner.definitions, *owner.assumptions)]
    return needs_limits([*facts, *(step.math.body for step in report.steps if step.math)])


def proviso(step: StepReport, limits: bool) -> str:
    return "provided that " + " and ".join(
        to_unicode(condition, limits=limits) for condition in step.conditions
    )


def shown(value: Shown) -> str:
    return value if isinstance(value, str) else f"({', '.join(map(shown, value))})"


def point(counterexample: Counterexample) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in counterexample.values)


def outcomes(example: Counterexample, first: bool) -> tuple[tuple[str, str], tuple[str, str]]:
    """A first line has none before it, so what differs are its two sides."""
    before, after = ("left side", "right side") if first else ("line before", "this line")
    return (before, example.before), (after, example.after)


def heading(part: PartReport) -> tuple[str, str]:
    """The part's title, and its name if that is worth showing too."""
    is_numbered = re.fullmatch(r"part \d+", part.name)
    return part.title or part.name, part.name if part.title and not is_numbered else ""


def is_done(part: PartReport) -> bool:
    return not part.unfinished and all(step.verdict in ("given", "proved") for step in part.steps)


def is_shown(part: PartReport) -> bool:
    """Done, and with no leap over the working."""
    return is_done(part) and not any(step.leap for step in part.steps)


def excerpts(report: Report) -> list[tuple[Problem, Excerpt | None]]:
    lines = lines_of(report.source) if report.errors and report.source.strip() else []
    return [(problem, _excerpt(problem, lines)) for problem in report.errors]


def _excerpt(problem: Problem, lines: Sequence[str]) -> Excerpt | None:
    if problem.place.line > len(lines):
        return None
    line, start = lines[problem.place.line - 1], problem.place.column - 1
    end = start + min(max(problem.width, 1), _EXCERPT_WIDTH)
    before, after = line[:start], line[end:]
    before = before if len(before) <= _EXCERPT_WIDTH else "…" + before[-_EXCERPT_WIDTH // 2 :]
    after = after if len(after) <= _EXCERPT_WIDTH else after[: _EXCERPT_WIDTH // 2] + "…"
    return Excerpt(harmless(before), harmless(line[start:end]), harmless(after))


def harmless(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(lambda control: " " if control[0] in "\t\n" else "\ufffd", text)
