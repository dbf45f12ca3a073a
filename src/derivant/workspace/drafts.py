"""A sheet as the loader reads it, with each problem traced to the box that it was typed in."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from derivant.document.load.outline import GAP
from derivant.document.source import Problem
from derivant.report.wording import Excerpt
from derivant.workspace.sheets import Block, Item, content, has_parts

_LINE_NUMBER = re.compile(r", on line \d+")


@dataclass(frozen=True)
class Fault:
    id: str
    message: str
    help: str
    excerpt: Excerpt


@dataclass(frozen=True)
class Draft:
    """YAML with a quoted key or value at the start of each line, quicker to make than what is saved."""

    sheet: Block
    # Boxes to leave out. A step that is left out becomes a gap.
    without: Collection[str] = ()

    @cached_property
    def text(self) -> str:
        return "\n".join(line for line, _ in self._lines)

    def fault(self, problem: Problem) -> Fault:
        line, item = self._lines[min(problem.place.line, len(self._lines)) - 1]
        typed = item.value if isinstance(item.value, str) else ""
        start = len(line[1 : problem.place.column - 1].replace("''", "'"))
        end = start + problem.width
        excerpt = Excerpt(typed[:start], typed[start:end], typed[end:])
        return Fault(item.id, _LINE_NUMBER.sub("", problem.message), problem.help, excerpt)

    @cached_property
    def _lines(self) -> list[tuple[str, Item]]:
        lines: list[tuple[str, Item]] = []
        for text, item in self._written(content(self.sheet, in_parts=has_parts(self.sheet)), ""):
            if lines and not isinstance(item.value, str):
                lines[-1] = f"{lines[-1][0]} {text}", lines[-1][1]
            else:
                lines.append((text, item))
        return lines

    def _written(self, item: Item, end: str) -> Iterator[tuple[str, Item]]:
        if isinstance(item.value, str):
            yield _quoted(item.value) + end, item
        elif isinstance(item.value, Mapping):
            yield "{", item
            for key, value in item.value.items():
                if value.id not in self.without or key == "math":
                    yield f"{_quoted(key)}:", Item(key, value.id)
                    yield from self._written(Item(GAP) if value.id in self.without else value, ",")
            yield "}" + end, item
        else:
            yield "[", item
            for entry in item.value:
                if entry.id not in self.without:
                    yield from self._written(entry, ",")
            yield "]" + end, item


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\n", " ") + "'"
