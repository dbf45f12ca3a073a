"""What stands beside each box of the page, as HTML made by the reports' own macros."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import Any, TypedDict

from jinja2 import ChoiceLoader, PackageLoader

from derivant.check.parts import CheckedPart, CheckedStep, written_preamble
from derivant.check.verdicts import Report
from derivant.document.interpret import read
from derivant.document.load.keys import KEYS_AT
from derivant.document.model import Part
from derivant.document.source import Preamble
from derivant.explain import explained_step
from derivant.notation.tree import Node, relation
from derivant.report.html import environment
from derivant.workspace.checking import CheckedSheet
from derivant.workspace.sheets import Block, box, plain

MAX_ROWS_KEPT = 10_000


class Slot(TypedDict):
    html: str
    state: str


@lru_cache(maxsize=1)
def macros() -> Any:
    loaders = [PackageLoader("derivant.workspace"), PackageLoader("derivant.report")]
    return environment().overlay(loader=ChoiceLoader(loaders)).get_template("slots.html").module


class Rows:
    """Each step is explained and typeset once, for as long as the checker's memory gives the same outcome."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Slot]] = {}

    def slot(self, step: CheckedStep, earlier: Sequence[CheckedPart], *, first: bool, student: bool) -> Slot:
        # Advice on a step that fails may be to use an earlier part.
        earlier = earlier if step.report.verdict in ("wrong", "unproved") else ()
        outcomes = [step.outcome, *(each.outcome for part in earlier for each in part.steps)]
        key = (*map(id, outcomes), *(part.part.name for part in earlier), first, student)
        if key not in self._kept:
            if len(self._kept) > MAX_ROWS_KEPT:
                self._kept.clear()
            report = replace(explained_step(step, earlier), why="")
            report = replace(report, mended=None) if student else report
            self._kept[key] = outcomes, _slot(macros().step(report, first), report.verdict)
        return self._kept[key][1]


def slots(sheet: Block, checked: CheckedSheet, rows: Rows, *, student: bool) -> dict[str, Slot]:
    """By the name of the box; a part's own id names the slot that says how it stands."""
    derivation = checked.derivation
    found = dict(
        _front(sheet, derivation.source.preamble, derivation.parts[0], written_preamble(derivation)[0])
    )
    for block, part in zip(sheet["blocks"], checked.parts, strict=True):
        report, waiting = part.report, block["id"] in checked.waiting
        found.update(_front(block, part.part.source.preamble, part.part, report.definitions))
        found.update(_task(block, part, student))
        found.update(_steps(block, part, checked, rows, student))
        found[block["id"]] = _slot(macros().standing(report, waiting))
    for name, faults in checked.faults.items():
        rest = found[name]["html"] if name in found and name.endswith((".define", ".assume")) else ""
        found[name] = _slot(rest + str(macros().faults(faults, name.endswith(".math"))), "unreadable")
    whole = Report("", "", parts=tuple(part.report for part in checked.parts))
    found["summary"] = _slot(macros().summary(whole, len(checked.faults)))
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


def _task(block: Block, part: CheckedPart, student: bool) -> Iterator[tuple[str, Slot]]:
    show, report = macros(), part.report
    yield (
        box(block, "name"),
        _slot(show.title("" if report.title else block["fields"].get("name", ""), False)),
    )
    yield box(block, "using"), _slot(show.using(report.using))
    yield box(block, "goal"), _slot(show.formulas([report.goal] if report.goal else []))
    yield box(block, "solve_for"), _slot(show.names(report.solve_for))
    yield box(block, "points"), _slot(show.points(part.part.source.points))
    yield box(block, "hints"), _slot(show.hints(report.hints, student))


def _steps(
    block: Block, part: CheckedPart, checked: CheckedSheet, rows: Rows, student: bool
) -> Iterator[tuple[str, Slot]]:
    show, before = macros(), ""
    earlier = list(takewhile(lambda other: other is not part, checked.parts))
    for row, step in zip(block["blocks"], part.steps, strict=True):
        name = box(row, "math")
        if box(row, "at") in checked.faults:
            yield name, _slot(show.waiting(None, "its `at` cannot be read"), "waiting")
        elif block["id"] in checked.waiting:
            yield name, _slot(show.waiting(step.step.math, ""), "waiting")
        elif step.report.verdict == "given" and before:
            yield name, _slot(show.waiting(step.step.math, before), "waiting")
        else:
            yield name, rows.slot(step, earlier, first=step is part.steps[0], student=student)
        before = "" if step.step.math else "there is no line before it to compare it with"
        if step.step.source.why:
            yield box(row, "why"), _slot(show.why(step.step.source.why))
        if step.step.at:
            yield (
                box(row, "at"),
                _slot(show.names([relation(left, "=", right) for left, right in step.step.at])),
            )


def _slot(html: str, state: str = "") -> Slot:
    return {"html": str(html).strip(), "state": state}
