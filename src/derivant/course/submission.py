"""Takes from a submission its steps and its new names, and reads them in the model's setting."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from derivant.document.interpret import interpret
from derivant.document.interpret.outline import is_gap
from derivant.document.load.outline import GAP
from derivant.document.model import Definitions, Derivation, Part, Step
from derivant.document.source import InvalidFile, PartSource, Place, Problem, Source, StepSource, Text
from derivant.notation import tree
from derivant.notation.reading.faults import Misread
from derivant.notation.reading.heads import parse_head
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Family
from derivant.notation.walk import free_symbols, walk

MAX_LINES = 200
# Line 0 is in no file, so it tells the model's texts from the student's.
_NOWHERE = ((0, Place(0, 1)),)
_GAP = StepSource((Text(GAP, _NOWHERE),))

type Item = Text | StepSource  # a definition or a step


@dataclass(frozen=True)
class Working:
    """A student's part. The symbols and definitions are the model's, with those of new names added."""

    steps: tuple[Step, ...]
    symbols: Symbols
    definitions: Definitions
    problems: tuple[Problem, ...]


class WorkingReader:
    def __init__(self, model: Derivation, part: Part) -> None:
        self._part = part
        seen = _seen_by(part, model)
        self._taken = _names_in(seen)
        defined = (*model.source.preamble.define, *(*p.source.preamble.define for p in seen))
        self._heads = set(map(_head, defined))
        self._own = _unplaced(replace(part.source, name=None, steps=part.source.steps[:1]))
        # The model's first and last lines are enough to read by, unless the others say what a name means.
        for parts, ends_only in ((seen[:-1], True), (model.parts, False)):
            sources = (replace(p.source, name=Text(p.name or "model")) for p in parts)
            kept = (replace(s, steps=(s.steps[0], _GAP, s.steps[-1])) if ends_only else s for s in sources)
            self._around = _unplaced(Source(tuple(kept), model.source.preamble))
            if not self._clashes([]):
                break

    def read(self, steps: Sequence[StepSource], definitions: Iterable[Text]) -> Working:
        """What cannot be read is left out. So is a definition of a name that the model has."""
        new = {_head(text): text for text in definitions}
        items: list[Item] = [text for head, text in new.items() if head not in self._heads]
        items += (step for step in steps if not any(map(is_gap, step.math)))
        problems: list[Problem] = []
        if len(items) > MAX_LINES:
            message = f"only the first {MAX_LINES} lines of a part are marked"
            problems.append(Problem(_texts(items[MAX_LINES])[0].place(), message))
            del items[MAX_LINES:]
        while True:
            try:
                read = self._interpreted(items)
            except InvalidFile as error:
                blamed = [problem for problem in error.problems if problem.place.line]
                rest = [item for item in items if not any(_holds(item, problem) for problem in blamed)]
                if len(rest) == len(items):
                    culprit = self._first_to_clash(items)
                    message = "this changes how the lines of the exercise itself are read"
                    blamed = [Problem(_texts(culprit)[0].place(), message, "use other letters")]
                    rest = [item for item in items if item is not culprit]
                items = rest
                problems += blamed
                continue
            taken = [d.source for name, d in read.definitions.items() if name in self._taken]
            if not (unwanted := [item for item in items if item in taken]):
                return self._working(read, problems)
            items = [item for item in items if item not in unwanted]

    def _first_to_clash(self, items: Sequence[Item]) -> Item:
        return items[bisect_left(range(1, len(items)), True, key=lambda count: self._clashes(items[:count]))]

    def _clashes(self, items: Sequence[Item]) -> bool:
        try:
            self._interpreted(items)
        except InvalidFile:
            return True
        return False

    def _interpreted(self, items: Sequence[Item]) -> Part:
        """Gaps keep the lines apart, since what may follow what is for the marker to judge."""
        define = (*self._own.preamble.define, *(item for item in items if isinstance(item, Text)))
        steps = [step for item in items if isinstance(item, StepSource) for step in (_GAP, item)]
        own = replace(
            self._own, steps=(*self._own.steps, *steps), preamble=replace(self._own.preamble, define=define)
        )
        read = interpret(replace(self._around, parts=(*self._around.parts, own)), remember=True).parts[-1]
        model = self._part
        changed = (
            replace(d, source=None) != replace(read.definitions.get(name, d), source=None)
            for name, d in model.definitions.items()
        )
        if read.steps[0].math != model.steps[0].math or any(changed):
            raise InvalidFile()
        return read

    def _working(self, read: Part, problems: Sequence[Problem]) -> Working:
        model, theirs = self._part.symbols, read.symbols
        ranges = {name: limits for name, limits in theirs.ranges.items() if Family(name) not in self._taken}
        symbols = replace(
            model,
            ranges={**ranges, **model.ranges},
            counts=model.counts | (theirs.counts - self._taken),
            integers=model.integers | (theirs.integers - self._taken),
        )
        new = {name: d for name, d in read.definitions.items() if name not in self._taken}
        steps = read.steps[2::2]  # without the model's first line, and the gap before each
        return Working(steps, symbols, {**new, **self._part.definitions}, tuple(problems))


def _seen_by(part: Part, model: Derivation) -> list[Part]:
    """The parts that it rests on, and then itself."""
    names = {part.name}
    for other in reversed(model.parts):
        names.update(other.using if other.name in names else ())
    return [other for other in model.parts if other.name in names]


def _names_in(parts: Iterable[Part]) -> frozenset[Family]:
    names: set[Family] = set()
    for part in parts:
        roots = [step.math.body for step in part.steps if step.math] + [*part.solve_for]
        roots += [a.statement for a in part.assumptions] + [d.body for d in part.definitions.values()]
        names |= {symbol.family for root in roots for symbol in free_symbols(root)}
        names |= {Family(node.name) for root in roots for node in walk(root) if isinstance(node, tree.Apply)}
        names |= {*part.definitions, *part.symbols.counts, *part.symbols.random, *part.symbols.shapes}
    return frozenset(names)


def _head(definition: Text) -> object:
    try:
        return parse_head(definition.value).name
    except Misread:
        return definition.value


def _texts(item: Item) -> tuple[Text, ...]:
    return (item,) if isinstance(item, Text) else (*item.math, *item.at)


def _holds(item: Item, problem: Problem) -> bool:
    return any(text.place() <= problem.place <= text.place(len(text.value)) for text in _texts(item))


def _unplaced[T](value: T) -> T:
    copy: Any = value
    if isinstance(value, Text):
        copy = Text(value.value, _NOWHERE)
    elif isinstance(value, tuple):
        copy = tuple(map(_unplaced, value))
    elif is_dataclass(value) and not isinstance(value, type):
        copy = replace(value, **{f.name: _unplaced(getattr(value, f.name)) for f in fields(value)})
    return copy  # type: ignore[no-any-return]


def matched(submission: Source, names: Sequence[str]) -> tuple[dict[str, PartSource], list[str]]:
    """The submission's part for each of the names, and the names of its other parts."""
    if len(names) == len(submission.parts) == 1:
        return {names[0]: submission.parts[0]}, []
    wanted = {_plain(name): name for name in names}
    found: dict[str, PartSource] = {}
    others = []
    for number, part in enumerate(submission.parts, 1):
        written = part.name.value if part.name else f"part {number}"
        name = written if written in names else wanted.get(_plain(written))
        if name is None or name in found:
            others.append(written)
        else:
            found[name] = part
    return found, others


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
