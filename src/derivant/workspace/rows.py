"""Edits within a `|` block of formulas, which leave its remarks and its LaTeX scaffolding in place."""

import re
from collections.abc import Sequence
from textwrap import indent

from derivant.document.load import load
from derivant.document.source import InvalidFile, Text

_REMARK = re.compile(r"(?:^|(?<=\s)|(?<=\\\\))(?:#(?!\S)|^#|%|\\(?:short)?intertext\b).*")


def edited(block: str, formulas: Sequence[tuple[int | None, str]]) -> str | None:
    """The block with these formulas, each with the number of the one that it was, if any.

    None if they would not read back one by one, as when one of them ends with a plus sign.
    """
    lines = block.splitlines()
    old = _formulas(block)
    spans = [(text.place().line - 2, text.place(len(text.value) - 1).line - 1) for text in old]
    if not spans:
        return None
    # Lines before the first formula and after the last frame them all. Others go with the next formula.
    starts = [spans[0][0], *(end for _, end in spans)]
    result = lines[: starts[0]]
    kept = {origin for origin, _ in formulas}
    for origin, formula in formulas:
        if origin is None:
            result.append(
                _in_place_of(old[0], formula, _without_remark(lines[spans[0][0]]), spans[0][1] - spans[0][0])
            )
            continue
        start, end = spans[origin]
        result += lines[starts[origin] : start]
        if formula == old[origin].value:
            result += lines[start:end]
        else:
            result += [_in_place_of(old[origin], formula, lines[start], end - start)]
            result += remarks("\n".join(lines[start:end])) if end - start > 1 else []
    for origin in sorted(set(range(len(old))) - kept):
        result += remarks("\n".join(lines[starts[origin] : spans[origin][1]]))
    text = "".join(f"{line}\n" for line in (*result, *lines[starts[-1] :]))
    return text if [text.value for text in _formulas(text)] == [formula for _, formula in formulas] else None


def remarks(block: str) -> list[str]:
    return [remark[0] for line in block.splitlines() if (remark := _REMARK.search(line.strip()))]


def _without_remark(line: str) -> str:
    return _REMARK.sub("", line).rstrip()


def _in_place_of(old: Text, formula: str, line: str, height: int) -> str:
    return line.replace(old.value, formula, 1) if height == 1 else formula


def _formulas(block: str) -> list[Text]:
    try:
        return [step.math[0] for step in load(f"steps: |1\n{indent(block, ' ')}").parts[0].steps]
    except InvalidFile:
        return []
