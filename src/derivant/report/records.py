"""Reports as JSON."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from derivant.check.verdicts import Counterexample, PartReport, Report, StepReport
from derivant.document.source import Problem
from derivant.notation.printing import to_latex, to_unicode, to_unicode_marked
from derivant.notation.tree import Node
from derivant.report import wording


def render(reports: Sequence[Report]) -> str:
    return json.dumps({"files": [file_record(report) for report in reports]}, indent=2) + "\n"


def file_record(report: Report) -> dict[str, Any]:
    return {
        "path": report.path,
        "verdict": report.verdict,
        "summary": wording.tally(report),
        "title": report.title,
        "errors": [problem_record(problem) for problem in report.errors],
        "definitions": _printed(report.definitions),
        "assumptions": _printed(report.assumptions),
        "parts": [part_record(part) for part in report.parts],
    }


def problem_record(problem: Problem) -> dict[str, Any]:
    return {**problem.place._asdict(), "message": problem.message, "help": problem.help}


def part_record(part: PartReport) -> dict[str, Any]:
    return {
        "name": part.name,
        "title": part.title,
        "using": list(part.using),
        "definitions": _printed(part.definitions),
        "assumptions": _printed(part.assumptions),
        "constants": _printed(part.constants),
        "goal": to_unicode(part.goal) if part.goal else None,
        "solve_for": _printed(part.solve_for),
        "unfinished": part.unfinished,
        "hints": list(part.hints),
        "steps": [step_record(step) for step in part.steps],
    }


def step_record(step: StepReport) -> dict[str, Any]:
    """A field that the step has nothing for is left out; `conditions` is always there."""
    math, fault = to_unicode_marked(step.math, step.fault) if step.math else ("", None)
    optional = {
        "math": math,
        "latex": step.math and to_latex(step.math),
        "why": step.why,
        "reason": step.reason,
        "moves": [{"kind": move.kind, "words": move.words} for move in step.moves],
        "counterexample": step.counterexample and _counterexample(step.counterexample),
        "mistake": step.mistake and {"kind": step.mistake.kind, "message": step.mistake.message},
        "fault": fault and {"start": fault[0], "end": fault[1], "math": math[fault[0] : fault[1]]},
        "mended": step.mended and to_unicode(step.mended),
        "advice": step.advice,
        "leap": step.leap,
    }
    return {
        **step.place._asdict(),
        "verdict": step.verdict,
        "text": step.text,
        "conditions": _printed(step.conditions),
        **{name: value for name, value in optional.items() if value},
    }


def _counterexample(example: Counterexample) -> dict[str, Any]:
    return {
        "values": dict(example.values),
        "before": example.before,
        "after": example.after,
        "working": [{"math": to_unicode(piece), "value": value} for piece, value in example.working],
    }


def _printed(nodes: Iterable[Node]) -> list[str]:
    return [to_unicode(node) for node in nodes]
