"""What the student gets. It is written afresh from the model's structure, so no comment can leak."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import yaml

from derivant.course.task import Task
from derivant.document.load.outline import GAP
from derivant.document.source import ExerciseKind, PartSource, Preamble, Source, StepSource, Text
from derivant.notation.printing import to_latex
from derivant.notation.tree import And, Line

_GAP = StepSource((Text(GAP),))
_INSTRUCTIONS: dict[ExerciseKind, str] = {
    "derive": f"Put your working in place of each {GAP}, one step a line, until you reach the goal.",
    "gaps": f"Put the missing line in place of each {GAP}. You may add more lines.",
    "mistake": "Part by part, find the line that is wrong. Mend it, and the lines after it.",
}


def written(line: Line) -> tuple[Text, ...]:
    """In one spelling for all lines, so that the one with a slip does not stand out."""
    rows = line.body.args if isinstance(line.body, And) else (line.body,)
    lines = (Line(row, None if k else line.opener, general=line.general) for k, row in enumerate(rows))
    return tuple(map(Text, map(to_latex, lines)))


def set_as_work(task: Task, kind: ExerciseKind, seed: int) -> PartSource:
    source = task.part.source
    first = replace(source.steps[0], why="", hide=False)
    steps = [first, _GAP]
    if kind == "mistake" and (spoilt := task.seeded(seed)):
        pairs = zip(source.steps, spoilt.lines, strict=True)
        steps = [StepSource(written(line), at=step.at) for step, line in pairs]
    elif kind == "gaps" and task.hidden:
        # A note beside a gap may well be about the line that is hidden.
        steps = [
            _GAP if k in task.hidden else replace(step, why="") if task.hidden & {k - 1, k + 1} else step
            for k, step in enumerate(source.steps)
        ]
    goal = source.goal or (written(Line(task.part.goal)) if task.part.goal else ())
    return replace(source, steps=tuple(steps), goal=goal, points=task.points, scale=task.scale())


def result_only(part: PartSource) -> PartSource:
    ends = (part.steps[0], part.steps[-1]) if len(part.steps) > 2 else part.steps
    return replace(part, steps=tuple(StepSource(step.math, at=step.at) for step in ends), hints=())


def as_yaml(model: Source, parts: Mapping[str, PartSource], kind: ExerciseKind, seed: int) -> str:
    top = {"handout": kind, "seed": seed if kind == "mistake" else None}
    if list(parts) == [""] and parts[""].preamble == Preamble():
        body = _part(parts[""])
    else:
        body = {"parts": [_filled({"name": name, **_part(part)}) for name, part in parts.items()]}
    document = _filled({**_preamble(model.preamble), **body, **top})
    text = yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**9)
    return f"# {_INSTRUCTIONS[kind]}\n# `derivant verify` on this file tells you where you stand.\n{text}"


def _preamble(preamble: Preamble) -> dict[str, Any]:
    declare: dict[str, Any] = {}
    for declaration in preamble.declare:
        if declaration.sizes:
            sizes = values_of(declaration.sizes)
            shape = _Row(sizes) if len(sizes) > 1 else sizes[0]
            declare.setdefault(declaration.kind, {})[declaration.name.value] = shape
        else:
            declare.setdefault(declaration.kind, []).append(declaration.name.value)
    return {
        "title": preamble.title,
        "text": preamble.text,
        "declare": declare,
        "define": values_of(preamble.define),
        "assume": values_of(preamble.assume),
    }


def _part(part: PartSource) -> dict[str, Any]:
    return {
        **_filled(_preamble(part.preamble)),
        "using": _Row(values_of(part.using)),
        "points": None if part.points is None else int(part.points) if part.points % 1 == 0 else part.points,
        "goal": _one_or_more(part.goal),
        "solve_for": _one_or_more(part.solve_for),
        "steps": [_step(step) for step in part.steps],
        "hints": list(part.hints),
        "scale": _Row(part.scale),
    }


def _step(step: StepSource) -> object:
    fields = _filled({"math": _one_or_more(step.math), "at": _one_or_more(step.at), "why": step.why})
    return fields if len(fields) > 1 else fields["math"]


def values_of(texts: Iterable[Text]) -> list[str]:
    return [text.value for text in texts]


def _one_or_more(texts: Sequence[Text]) -> object:
    return texts[0].value if len(texts) == 1 else values_of(texts)


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value or value == 0}


class _Row(list[Any]):
    """A list that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(
    _Row, lambda dumper, row: dumper.represent_sequence("tag:yaml.org,2002:seq", row, True)
)
_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)
