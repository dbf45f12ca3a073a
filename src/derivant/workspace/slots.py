"""What stands beside each box of the page, as HTML made by the reports' own macros."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, TypedDict

from jinja2 import ChoiceLoader, PackageLoader

from derivant.check.parts import written_preamble
from derivant.check.verdicts import PartReport, Report, StepReport
from derivant.document.interpret import read
from derivant.document.load.keys import KEYS_AT
from derivant.document.model import Part
from derivant.document.source import Preamble
from derivant.notation.tree import Node, relation
from derivant.report.html import environment
from derivant.report.wording import is_shown
from derivant.workspace.checking import CheckedSheet
from derivant.workspace.reports import Kept, Reporter
from derivant.workspace.sheets import Block, box, plain


class Slot(TypedDict):
    html: str
    state: str


@cache
def macros() -> Any:
    loaders = [PackageLoader("derivant.workspace"), PackageLoader("derivant.report")]
    return environment().overlay(loader=ChoiceLoader(loaders)).get_template("slots.html").module


def slots(sheet: Block, checked: CheckedSheet, reporter: Reporter) -> dict[str, Slot]:
    """By the name of the box; a part's own id names the slot that says how it stands."""
    show, derivation = macros(), checked.derivation
    source, reports = derivation.source, reporter.parts(derivation.source, checked.parts)
    student = source.handout is not None
    found = dict(_front(sheet, source.preamble, derivation.parts[0], written_preamble(derivation)[0]))
    for block, checked_part, report in zip(sheet["blocks"], checked.parts, reports, strict=True):
        part = checked_part.part
        found.update(_front(block, part.source.preamble, part, report.definitions))
        found.update(_task(block, part, report, student))
        found.update(_steps(block, part, report, checked, reporter.kept))
        progress = reporter.progress(checked_part) if student else None
        found[block["id"]] = _slot(show.standing(report, block["id"] in checked.waiting, progress))
    for name, faults in checked.faults.items():
        rest = found[name]["html"] if name.endswith((".define", ".assume")) else ""
        found[name] = _slot(rest + str(show.faults(faults, name.endswith(".math"))), "unreadable")
    work = [report for report, part in zip(reports, source.parts, strict=True) if part.points is not None]
    done = [is_shown(report) for report in work if student]
    found["summary"] = _slot(show.summary(Report("", "", parts=tuple(reports)), len(checked.faults), done))
    return found


def _front(
    block: Block, preamble: Preamble, part: Part, definitions: Sequence[Node]
) -> Iterator[tuple[str, Slot]]:
    show, fields = macros(), block["fields"]
    stated = {assumption.source: assumption.statement for assumption in part.assumptions}
    # One about indices alone is not among those, and means the same in any file.
    assumptions = [stated.get(text) or read(text.value).body for text in preamble.assume]
    yield box(block, "title"), _slot(show.title(preamble.title, block["id"] == "file"))
    yield box(block, "text"), _slot(show.text(plain(fields.get("text", ""))))
    yield box(block, "define"), _slot(show.formulas(definitions))
    yield box(block, "assume"), _slot(show.formulas(assumptions))
    for kind in KEYS_AT["declare"].keys() & fields.keys():
        yield box(block, kind), _slot(show.declared([each for each in preamble.declare if each.kind == kind]))


def _task(block: Block, part: Part, report: PartReport, student: bool) -> Iterator[tuple[str, Slot]]:
    show, heading = macros(), "" if report.title else block["fields"].get("name", "")
    yield box(block, "name"), _slot(show.title(heading, False))
    yield box(block, "using"), _slot(show.using(report.using))
    yield box(block, "goal"), _slot(show.formulas([report.goal] if report.goal else []))
    yield box(block, "solve_for"), _slot(show.names(report.solve_for))
    yield box(block, "points"), _slot(show.points(part.source.points))
    yield box(block, "hints"), _slot(show.hints(report.hints, student))


def _steps(
    block: Block, part: Part, part_report: PartReport, checked: CheckedSheet, kept: Kept
) -> Iterator[tuple[str, Slot]]:
    show = macros()
    for k, (row, step, report) in enumerate(zip(block["blocks"], part.steps, part_report.steps, strict=True)):
        if box(row, "at") in checked.faults:
            slot = _slot(show.waiting(None, "its `at` cannot be read"), "waiting")
        elif block["id"] in checked.waiting:
            slot = _slot(show.waiting(step.math, ""), "waiting")
        elif report.verdict == "given" and k and not part.steps[k - 1].math:
            slot = _slot(show.waiting(step.math, "there is nothing yet to compare it with"), "waiting")
        else:
            slot = kept.get([report], not k, partial(_verdict, report, not k))
        yield box(row, "math"), slot
        if step.source.why:
            yield box(row, "why"), _slot(show.why(step.source.why))
        if step.at:
            yield box(row, "at"), _slot(show.names([relation(name, "=", value) for name, value in step.at]))


def _verdict(report: StepReport, first: bool) -> Slot:
    return _slot(macros().step(report, first), "leap" if report.leap else report.verdict)


def _slot(html: str, state: str = "") -> Slot:
    return {"html": str(html).strip(), "state": state}
