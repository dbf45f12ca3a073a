"""Entries to a `Source`: each key's value is read as the table of keys says."""

import re
from collections.abc import Callable
from typing import Any
lazy from difflib import get_close_matches

from derivant.document.load.keys import BESIDE_STEPS, KEYS, KEYS_AT, Kind, Level
from derivant.document.load.outline import GAP, Entry, outline
from derivant.document.load.pitfalls import COLON, opening_problem, quoting, rest_of_line
from derivant.document.load.values import Values, is_empty
from derivant.document.source import (
    Declaration,
    InvalidFile,
    PartSource,
    Place,
    Preamble,
    Problem,
    Source,
    StepSource,
    Text,
)

MAX_STEPS = 5000

_WHERE: dict[Level, str] = {
    "file": "at the top of the file",
    "part": "in an entry of `parts`",
    "step": "in a step, lined up under `math`",
    "declare": "under `declare`",
}
_LIST_OF_STEPS = "start each step with a hyphen and a space (`- `), or write `steps: |` above them"


def load(text: str) -> Source:
    """The structure of a file. Raises `InvalidFile` if too little of it can be made out to go on."""
    top, lines, problems = outline(text)
    if top is None:
        raise InvalidFile(*problems or [Problem(Place(1, 1), "this file has no steps", _LIST_OF_STEPS)])
    structure = _Structure(lines, problems)
    parts, preamble = structure.file(top)
    if not parts:
        raise InvalidFile(*_first_of_each_line(problems))
    return Source(parts, preamble, _first_of_each_line(problems), *structure.set_as)


def _first_of_each_line(problems: list[Problem]) -> tuple[Problem, ...]:
    """Whatever else is found on a line follows from its first fault."""
    return tuple(problem for _, problem in sorted({p.place.line: p for p in reversed(problems)}.items()))


class _Structure(Values):
    step_count = 0
    set_as: tuple[Any, ...] = ()

    def file(self, top: Entry) -> tuple[tuple[PartSource, ...], Preamble]:
        if top.kind == "list":
            return (PartSource(self.steps(top)),), Preamble()
        if top.kind == "scalar":
            self.complain(top, "this file is neither a list of steps nor a set of keys", _LIST_OF_STEPS)
            return (), Preamble()
        fields = self.fields(top, "file")
        preamble = _take_preamble(fields)
        exercise, handout, seed = (fields.pop(name, None) for name in ("exercise", "handout", "seed"))
        self.set_as = exercise, handout, None if seed is None else int(seed)
        if "parts" in fields:
            for key, _ in top.pairs():
                if key.value in BESIDE_STEPS:
                    self.complain(key, f"`{key.value}` cannot stand beside `parts`", "move it into a part")
            return fields["parts"], preamble
        if "steps" in fields:
            return (PartSource(**fields),), preamble
        self.complain(top, "this file has no steps", "add `steps:`, or `parts:` that each have steps")
        return (), preamble

    def parts(self, entry: Entry) -> tuple[PartSource, ...]:
        parts = []
        for item in entry.items if entry.kind == "list" and entry.items else [entry]:
            if item is entry or item.kind != "mapping":
                cure = "start each part with `- name: ...`, and line up `steps:` under `name`"
                self.complain(item, "`parts` takes a list of parts, each with its own `steps`", cure)
                continue
            fields = self.fields(item, "part")
            if "steps" not in fields:
                self.complain(item, "this part has no steps", "add `steps:`, lined up with its other keys")
            parts.append(PartSource(fields.pop("steps", ()), _take_preamble(fields), **fields))
        return tuple(parts)

    def steps(self, entry: Entry) -> tuple[StepSource, ...]:
        if entry.kind == "list":
            self._count(len(entry.items), entry)
            self.check_commas(entry)
            return tuple(self.step(item) for item in entry.items)
        if entry.kind == "mapping" or (entry.style != "|" and entry.end.line > entry.start.line):
            self.complain(entry, "YAML does not read these lines as separate steps", _LIST_OF_STEPS)
            return ()
        texts = self.formulas(entry)
        self._count(len(texts), entry)
        return tuple(StepSource((text,)) for text in texts)

    def _count(self, steps: int, entry: Entry) -> None:
        self.step_count += steps
        if self.step_count > MAX_STEPS:
            message = f"this file has more than {MAX_STEPS:,} steps"
            raise InvalidFile(Problem(entry.start, message, "split it into several files"))

    def step(self, entry: Entry) -> StepSource:
        fields: dict[str, Any] = {}
        if entry.kind == "list" and len(entry.items) < 2:
            self.report(opening_problem(entry.start, self.lines))
        elif entry.kind != "mapping":
            fields["math"] = self.math(entry)
        elif not any(key.value in KEYS_AT["step"] for key, _ in entry.pairs()):
            self._not_a_step(entry)
        elif "math" not in (fields := self.fields(entry, "step")):
            self.complain(entry, "this step has no `math`", "write `- math: ...`, and line up the rest below")
        # A gap keeps the place of a step that cannot be read.
        return StepSource(fields.pop("math", ()) or (Text(GAP, ((0, entry.start),)),), **fields)

    def _not_a_step(self, entry: Entry) -> None:
        line = rest_of_line(entry.start, self.lines)
        if entry.style or line.startswith("?"):
            self.report(opening_problem(entry.start, self.lines))
        elif any(key.name == entry.items[0].value for key in KEYS):
            self.fields(entry, "step")
        elif re.fullmatch(r"[^\W\d_]{3,}[\w ]*", entry.items[0].value):
            cure = "put the mathematics after `- math:`, and words after `why:` on the next line"
            nearest = _nearest(entry.items[0].value, "step")
            self.complain(entry.items[0], f"{COLON}, and the nearest key of a step is `{nearest}`", cure)
        else:
            self.complain(entry, COLON, quoting(line))

    def math(self, entry: Entry) -> tuple[Text, ...]:
        """One formula, or the several of a system."""
        texts = self.formulas(entry) if entry.kind == "list" else (self.formula(entry),)
        whole = len(texts) == (len(entry.items) if entry.kind == "list" else 1)
        return tuple(text for text in texts if text) if whole else ()

    def declarations(self, entry: Entry) -> tuple[Declaration, ...]:
        groups = entry.items if entry.kind == "list" else [] if is_empty(entry) else [entry]
        if any(group.kind != "mapping" for group in groups):
            self.complain(
                entry, "`declare` takes kinds of symbols", "write `random: [X, Y]` or the like below"
            )
            return ()
        return tuple(
            Declaration(kind, *found) if kind in ("vector", "matrix") else Declaration(kind, found)
            for group in groups
            for kind, names in self.fields(group, "declare").items()
            for found in names
        )

    def fields(self, mapping: Entry, level: Level) -> dict[str, Any]:
        known, fields = KEYS_AT[level], {}
        first_lines: dict[str, int] = {}
        written = {key.value for key, _ in mapping.pairs()}
        for key, value in mapping.pairs():
            name = key.value if key.value in known else self._unknown(key, level)
            if name in first_lines and name == key.value:
                cure = f"merge it with the `{name}` on line {first_lines[name]}"
                self.complain(key, f"the key `{name}` is repeated", cure)
            elif name and (name == key.value or name not in written):
                first_lines[name] = key.start.line
                if name != "goal" or not is_empty(value):
                    fields[name] = _READERS[known[name].kind](self, value)
        return fields

    def _unknown(self, key: Entry, level: Level) -> str:
        """Report the key. If it is a slip for another, that one is returned, and no more errors follow."""
        nearest = _nearest(key.value, level)
        if elsewhere := next((known for known in KEYS if known.name == key.value), None):
            message = f"the key `{key.value}` belongs {_WHERE[elsewhere.levels[-1]]}"
            self.complain(key, message, f"move it there; the nearest key allowed here is `{nearest}`")
            return ""
        message = f"unknown key `{key.value[:40]}`; the nearest known one is `{nearest}`"
        self.complain(key, message, f"the keys {_WHERE[level]} are {', '.join(KEYS_AT[level])}")
        return _nearest(key.value, level, 0.75)


def _nearest(name: str, level: Level, likeness: float = 0) -> str:
    return "".join(get_close_matches(name[:40].lower(), KEYS_AT[level], 1, likeness))


def _take_preamble(fields: dict[str, Any]) -> Preamble:
    names = ("title", "text", "define", "assume", "declare")
    return Preamble(**{name: fields.pop(name) for name in names if name in fields})


_READERS: dict[Kind, Callable[[_Structure, Entry], object]] = {
    "prose": Values.prose,
    "notes": Values.notes,
    "label": Values.label,
    "labels": Values.labels,
    "formulas": Values.formulas,
    "names": Values.names,
    "vectors": lambda reader, entry: reader.shapes(entry, "y: n"),
    "matrices": lambda reader, entry: reader.shapes(entry, "X: [n, p]"),
    "flag": Values.flag,
    "number": Values.number,
    "numbers": lambda reader, entry: tuple(reader.number(item) or 0 for item in entry.items),
    "exercise": Values.exercise,
    "math": _Structure.math,
    "declare": _Structure.declarations,
    "steps": _Structure.steps,
    "parts": _Structure.parts,
}
