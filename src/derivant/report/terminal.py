"""Reports as text for a terminal."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import click

from derivant.check.verdicts import PartReport, Report, StepReport
from derivant.notation.printing import to_unicode, to_unicode_marked
from derivant.notation.tree import Node
from derivant.report import prose, wording

_STYLES: dict[str, dict[str, Any]] = {
    "proved": {"fg": "green"},
    "wrong": {"fg": "red", "bold": True},
    "invalid": {"fg": "red", "bold": True},
    "unproved": {"fg": "yellow"},
    "blank": {"fg": "yellow"},
    "unfinished": {"fg": "yellow"},
    "condition": {"fg": "cyan"},
    "given": {"dim": True},
    "aside": {"dim": True},
    "heading": {"bold": True},
}
# The line number and the verdict stand to the left of the mathematics.
_MARGIN = " " * len("1234  ? unproved  ")

# A row of output: texts, each with the name of its style or alone.
type Row = Sequence[str | tuple[str, str]]


def render(report: Report, *, colour: bool = False) -> str:
    """One file's report, ending in its summary."""
    return "".join(_painted(row, colour) + "\n" for row in _file(report))


def _painted(row: Row, colour: bool) -> str:
    """All text passes through here, so no control character of a user's reaches the terminal."""
    painted = ""
    for piece in row:
        text, style = (piece, "") if isinstance(piece, str) else piece
        text = wording.harmless(text)
        painted += click.style(text, **_STYLES[style]) if colour and style and text else text
    return painted.rstrip()


def _file(report: Report) -> Iterator[Row]:
    yield from _errors(report)
    if report.title:
        yield [(prose.plain(report.title), "heading")]
    limits = wording.shows_limits(report)
    yield from _facts(("define", report.definitions), ("assume", report.assumptions), limits=limits)
    if report.title or report.definitions or report.assumptions:
        yield []
    for part in report.parts:
        yield from _part(part, limits)
        yield []
    verdict = f"{wording.MARKS[report.verdict]} {report.verdict}"
    yield [(verdict, report.verdict), "  ", (report.path, "heading"), f": {wording.tally(report)}"]


def _errors(report: Report) -> Iterator[Row]:
    for problem, excerpt in wording.excerpts(report):
        line, column = problem.place
        yield [(f"{report.path}:{line}:{column}: ", "heading"), ("error: ", "invalid"), problem.message]
        gutter = " " * (len(str(line)) + 2)
        if excerpt:
            yield [(f"  {line} | ", "aside"), "".join(excerpt)]
            yield [(f"{gutter} | ", "aside"), *_underline(excerpt.before, excerpt.fault, "^")]
        if problem.help:
            yield [(f"{gutter} = help: ", "condition"), problem.help]
        yield []


def _facts(*groups: tuple[str, Iterable[Node | str]], limits: bool = False) -> Iterator[Row]:
    for label, facts in groups:
        for k, fact in enumerate(facts):
            margin = f"        {'' if k else label}".ljust(len(_MARGIN))
            yield [(margin, "aside"), fact if isinstance(fact, str) else to_unicode(fact, limits=limits)]


def _part(part: PartReport, limits: bool) -> Iterator[Row]:
    title, name = wording.heading(part)
    if title:
        yield [(prose.plain(title), "heading"), "  ", (name, "aside")]
    yield from _facts(
        ("using", _in_one_row(part.using)),
        ("define", part.definitions),
        ("assume", part.assumptions),
        ("constant", _in_one_row(map(to_unicode, part.constants))),
        limits=limits,
    )
    for k, step in enumerate(part.steps):
        yield from _step(step, limits)
        yield from ([_MARGIN, "  ", *note] for note in _notes(step, limits, first=k == 0))
    goals = [to_unicode(part.goal, limits=limits)] if part.goal else []
    goals += (f"solve for {names}" for names in _in_one_row(map(to_unicode, part.solve_for)))
    yield from _facts(("goal met" if wording.is_done(part) else "goal", goals))
    if part.unfinished:
        yield [_MARGIN, (f"not finished: {part.unfinished}", "unfinished")]
    yield from _facts(("hint", map(prose.plain, part.hints)))


def _in_one_row(names: Iterable[str]) -> list[str]:
    return [row] if (row := ", ".join(names)) else []


def _step(step: StepReport, limits: bool) -> Iterator[Row]:
    verdict = f"{wording.MARKS[step.verdict]} {step.verdict}"
    margin: Row = [(f"{step.place.line:4}  ", "aside"), (f"{verdict:12}", step.verdict)]
    if step.math is None:
        yield [*margin, step.text]
    for row in wording.rows(step.math) if step.math else ():
        text, fault = to_unicode_marked(row, step.fault, limits=limits)
        yield [*margin, text]
        if fault:
            yield [_MARGIN, *_underline(text[: fault[0]], text[fault[0] : fault[1]], "~")]
        margin = [("and ".rjust(len(_MARGIN)), "aside")]


def _notes(step: StepReport, limits: bool, *, first: bool) -> Iterator[Row]:
    if step.why:
        yield [(f"“{prose.plain(step.why)}”", "aside")]
    if reason := wording.reason(step):
        yield [reason if step.verdict in ("wrong", "unproved") else (reason, "aside")]
    if step.leap:
        yield [("leap: ", "unfinished"), step.leap]
    if step.conditions:
        yield [(wording.proviso(step, limits), "condition")]
    if step.mistake:
        yield [(f"{step.mistake.kind}: ", "wrong"), step.mistake.message]
    if example := step.counterexample:
        yield [("counterexample: ", "heading"), wording.point(example)]
        for piece, value in example.working:
            yield [f"  {to_unicode(piece, limits=limits)}", (" is ", "aside"), value]
        for label, outcome in wording.outcomes(example, first):
            yield [(f"  {label}:".ljust(15), "aside"), outcome]
    if step.mended:
        yield [("should be: ", "proved"), to_unicode(step.mended, limits=limits)]
    if step.advice:
        yield [("help: ", "condition"), step.advice]


def _underline(before: str, fault: str, mark: str) -> Row:
    return [" " * _width(before), (mark * max(_width(fault), 1), "wrong")]


def _width(text: str) -> int:
    """Columns on a terminal: none for a bar or a hat, two for an East Asian letter."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
