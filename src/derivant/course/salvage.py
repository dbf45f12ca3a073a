"""What can still be read of a submission whose YAML is broken."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from derivant.document.load import MAX_BYTES, lines_of, load
from derivant.document.source import InvalidFile, Problem, Source

_MAX_BROKEN_LINES = 12
_MAX_PARTS = 50
_PART = re.compile(r"\s*-\s*name:")


class Salvaged(NamedTuple):
    source: Source | None
    problems: list[Problem]

    @property
    def steps(self) -> int:
        return sum(len(part.steps) for part in self.source.parts) if self.source else 0


def salvaged(text: str) -> Salvaged:
    """A line that is out of place can take all later ones with it, so each part is also read by itself."""
    lines = lines_of(text)
    whole = _without_broken_lines(lines, 1 if len(text) > MAX_BYTES else _MAX_BROKEN_LINES)
    starts = [k for k, line in enumerate(lines) if k and _PART.match(line)]
    if not whole.problems or len(text) > MAX_BYTES or not 0 < len(starts) <= _MAX_PARTS:
        return whole
    apart = _part_by_part(lines, starts)
    return (
        Salvaged(apart.source, apart.problems or whole.problems[:1]) if apart.steps > whole.steps else whole
    )


def _part_by_part(lines: Sequence[str], starts: Sequence[int]) -> Salvaged:
    """Empty lines keep each piece in its place."""
    top = ["" if line.strip() == "parts:" else line for line in lines[: starts[0]]]
    head = _without_broken_lines([*top, "steps: ___"]).source or Source(())
    pieces = [
        _without_broken_lines(["parts:", *[""] * (start - 1), *lines[start:end]])
        for start, end in pairwise([*starts, len(lines)])
    ]
    read = [piece.source for piece in pieces if piece.source]
    # A handout's own keys follow its last part.
    marked = next((source for source in read if source.handout), head)
    parts = tuple(*source.parts for source in read)
    problems = [*piece.problems for piece in pieces]
    return Salvaged(replace(marked, parts=parts, preamble=head.preamble), problems)


def _without_broken_lines(lines: Sequence[str], tries: int = _MAX_BROKEN_LINES) -> Salvaged:
    kept = list(lines)
    problems: list[Problem] = []
    for _ in range(tries):
        try:
            source = load("\n".join(kept))
        except InvalidFile as error:
            problem = error.problems[-1]
            number = problem.place.line - 1
            if number >= len(kept) or not kept[number].strip():
                return Salvaged(None, problems or list(error.problems))
            problems.append(problem)
            kept[number] = ""
        else:
            return Salvaged(source, sorted((*problems, *source.problems), key=lambda each: each.place))
    return Salvaged(None, problems)
