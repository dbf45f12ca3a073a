"""YAML's events to nested entries that know where they stand.

PyYAML's own composer recurses without a bound and forgets anchors and tags, so the nesting is done here.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from derivant.document.load.characters import MAX_BYTES, tab_problem, tidied
from derivant.document.load.pitfalls import opening_problem, syntax_problem
from derivant.document.source import InvalidFile, Place, Problem

MAX_DEPTH = 20
MAX_ENTRIES = 50_000
MAX_ALIASES = 100
MAX_SYNTAX_ERRORS = 20
GAP = "___"

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(slots=True)
class Entry:
    """A mapping's `items` are its keys and values in turn. `style` is the mark that opens it, if any."""

    kind: Literal["scalar", "list", "mapping"]
    start: Place
    end: Place
    style: str = ""
    value: str = ""
    items: list[Entry] = field(default_factory=list)
    # Its characters, those that aliases repeat included.
    size: int = 1

    def pairs(self) -> Iterable[tuple[Entry, Entry]]:
        return zip(self.items[::2], self.items[1::2], strict=True)


def outline(original: str) -> tuple[Entry | None, list[str], list[Problem]]:
    """The top entry, the lines that it was read from, and what was wrong with them.

    A value that YAML refuses becomes a gap, so that the errors after it are found too.
    """
    lines = tidied(original).split("\n")
    problems: list[Problem] = []
    while len(problems) < MAX_SYNTAX_ERRORS:
        try:
            return _nest(yaml.parse("\n".join(lines), _Loader), lines, problems), lines, problems
        except yaml.MarkedYAMLError as error:
            problem, mendable = syntax_problem(error, lines)
            if not mendable:
                raise InvalidFile(*problems, tab_problem(original) or problem) from None
            if mendable.line in (earlier.place.line for earlier in problems):
                break
            problems.append(problem)
            lines[mendable.line - 1] = lines[mendable.line - 1][: mendable.column - 1] + GAP
    raise InvalidFile(*problems)


def _nest(events: Iterable[Any], lines: list[str], problems: list[Problem]) -> Entry | None:
    root = Entry("list", Place(1, 1), Place(1, 1))
    stack = [root]
    anchored: dict[str, Entry] = {}
    unused: dict[str, Place] = {}
    stray: list[Place] = []
    aliases = 0
    for count, event in enumerate(events):
        if isinstance(event, yaml.CollectionEndEvent):
            entry = stack.pop()
            stack[-1].size += entry.size
            continue
        if not isinstance(event, yaml.NodeEvent):
            continue
        entry = _entry(event)
        start, anchor = entry.start, event.anchor or ""
        if isinstance(event, yaml.AliasEvent):
            aliases += 1
            unused.pop(anchor, None)
            if anchor in anchored and not any(anchored[anchor] is parent for parent in stack):
                entry = anchored[anchor]
            else:
                stray.append(start)
        elif getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            stray.append(start)
        elif anchor:
            if anchor in unused:
                stray.append(unused[anchor])
            anchored[anchor], unused[anchor] = entry, start
        stack[-1].items.append(entry)
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append(entry)
        else:
            stack[-1].size += entry.size
        if excess := _excess(len(stack) - 1, count, aliases, entry.size):
            raise InvalidFile(*problems, Problem(start, excess, "write it more plainly, or split the file"))
    if root.size > 2 * MAX_BYTES:
        raise InvalidFile(Problem(Place(1, 1), "aliases (`*name`) make this file too large", "write it out"))
    # An anchor that nothing repeats was meant as mathematics, as in `&x + 1`.
    problems.extend(opening_problem(place, lines) for place in (*stray, *unused.values()))
    documents = [entry for entry in root.items if entry.kind != "scalar" or entry.value]
    if len(documents) > 1:
        message = "a second YAML document starts here, after `---`"
        problems.append(Problem(documents[1].start, message, "put several derivations under `parts:`"))
    return documents[0] if documents else None


def _entry(event: Any) -> Entry:
    start = Place(event.start_mark.line + 1, event.start_mark.column + 1)
    end = Place(event.end_mark.line + 1, event.end_mark.column + 1)
    if isinstance(event, yaml.ScalarEvent):
        return Entry("scalar", start, end, event.style or "", event.value, size=len(event.value) + 1)
    if isinstance(event, yaml.SequenceStartEvent):
        return Entry("list", start, end, "[" if event.flow_style else "")
    if isinstance(event, yaml.MappingStartEvent):
        return Entry("mapping", start, end, "{" if event.flow_style else "")
    return Entry("scalar", start, end, value=GAP)


def _excess(depth: int, entries: int, aliases: int, size: int) -> str:
    if depth > MAX_DEPTH:
        return f"lists and keys are nested more than {MAX_DEPTH} deep"
    if entries > MAX_ENTRIES:
        return f"this file has more than {MAX_ENTRIES:,} entries"
    if aliases > MAX_ALIASES:
        return f"this file has more than {MAX_ALIASES} aliases (`*name`)"
    return "aliases (`*name`) make this file too large" if size > 2 * MAX_BYTES else ""
