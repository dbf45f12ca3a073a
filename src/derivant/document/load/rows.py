"""Where one formula ends and the next begins, in text that runs over several lines."""

import re
from collections.abc import Iterator, Sequence

from derivant.document.load.characters import MAX_LINES
from derivant.document.load.outline import Entry
from derivant.document.load.texts import joined, piece, split, unclosed
from derivant.document.source import InvalidFile, Place, Problem, Text

MAX_LINES_IN_A_ROW = 50

_DISPLAY = r"(?:align|aligned|alignat|flalign|gather|gathered|equation|eqnarray|split|displaymath)\*?"
_OPENS_DISPLAY = re.compile(rf"(?:\s|\\\[|\$\$)*\\begin\{{({_DISPLAY})\}}(?:\{{\d+\}})?")
_CLOSES_DISPLAY = re.compile(rf"\\end\{{({_DISPLAY})\}}")
_REMARK_LINE = re.compile(r"\s*(?:$|[%#]|\\(?:short)?intertext\b)")
_REMARK = re.compile(r" # [^{}#]*$")
_LATEX_REMARK = re.compile(r"(?:(?<=\s)|(?<=\\\\))%.*")
_LAYOUT = re.compile(r"\\(?:label\{[^{}]*\}|(?:nonumber|notag|q?quad)\b|[\[\]\\,;! ])|\{\}|&|\$")
_ROW_END = re.compile(r"\\\\\*?(?:\[[-\d.]+[a-z]{2}\])?")
_RELATION = re.compile(r"[=<>≤≥≠]|\\(?:[lg]eq?|neq?)(?![a-z])")
_OPERATOR = r"[+*/·×]|\\(?:times|cdot)(?![a-z])"
_SIGN = rf"(?:{_OPERATOR}|[-−]|{_RELATION.pattern})"
_ENDS_OPEN = re.compile(rf"(?<![\^_])(?:{_SIGN}|[⇒⇔]|\\(?:implies|iff|Rightarrow))$")
_OPENS_WITH_OPERATOR = re.compile(_OPERATOR)
_JOINING_WORD = re.compile(r"\b(?:or|and|for|lor|land)\b")


def rows(block: Entry, lines: Sequence[str]) -> list[Text]:
    """One formula for each line of a `|` block, but for lines that plainly go on from the one before."""
    found = (*split(text, _ROW_END) for text in _bracketed(list(_content(block, lines))))
    formulas: list[list[Text]] = []
    is_open = False
    for count, row in enumerate(found):
        if count == MAX_LINES:
            raise InvalidFile(
                Problem(row.place(), f"this block has more than {MAX_LINES:,} rows", "split the file")
            )
        bare = _bare(row.value)
        if not bare.strip(".,"):
            continue
        if formulas and (is_open or _continues(formulas[-1], row.value, bare)):
            formulas[-1].append(row)
        else:
            formulas.append([row])
        is_open = _ends_open(bare)
    return [joined(formula, " ") for formula in formulas]


def _content(block: Entry, lines: Sequence[str]) -> Iterator[Text]:
    """The lines without remarks, and without the environment that they were pasted with."""
    displays: list[str] = []
    for number, line in enumerate(block.value.split("\n"), block.start.line + 1):
        if _REMARK_LINE.match(line):
            continue
        text = Text(line, ((0, Place(number, len(lines[number - 1]) - len(line) + 1)),))
        start, end = 0, len(line)
        is_latex = "%" in line and ("\\" in line or "&" in line)
        if remark := _REMARK.search(line) or (is_latex and _LATEX_REMARK.search(line)):
            end = remark.start()
        while opening := _OPENS_DISPLAY.match(line, start, end):
            displays.append(opening[1])
            start = opening.end()
        for closing in _CLOSES_DISPLAY.finditer(line, start, end):
            if closing[1] in displays and not _bare(_CLOSES_DISPLAY.sub("", line[closing.end() : end])):
                displays.remove(closing[1])
                end = min(end, closing.start())
        if line[start:end].strip() not in ("", "\\[", "\\]"):
            yield piece(text, start, end)


def _bracketed(lines: list[Text]) -> Iterator[Text]:
    """Lines joined while a bracket is open. One that never closes stays on its line, to be reported there."""
    depths = [unclosed(line.value) for line in lines]
    first = 0
    while first < len(lines):
        depth, end = 0, first + 1
        for last in range(first, min(first + MAX_LINES_IN_A_ROW, len(lines))):
            depth += depths[last]
            if depth <= 0:
                end = last + 1
                break
        yield joined(lines[first:end], " ")
        first = end


def _ends_open(bare: str) -> bool:
    return bool(_ENDS_OPEN.search(bare, max(0, len(bare) - len(r"\Rightarrow"))))


def _continues(formula: list[Text], row: str, bare: str) -> bool:
    if _OPENS_WITH_OPERATOR.match(bare):
        return bare[0] != "+" or not _RELATION.search(bare)
    # A minus sign may as well start a new step, unless it is set in under the side of an equation.
    set_in = row.startswith(("&", r"\quad", r"\qquad")) and _RELATION.search(formula[0].value)
    return bool(set_in) and bare[0] in "-−" and not _RELATION.search(bare)


def _bare(row: str) -> str:
    return "".join(_LAYOUT.sub("", row).split())


def merged_lines_problem(text: Text, *, plain: bool) -> Problem | None:
    """A line that YAML has made part of this formula, though it looks like the next one."""
    before, depth, related = "", 0, False
    starts = [at for at, _ in text.anchors]
    breaks = [k for k in range(1, len(starts)) if text.anchors[k][1].line > text.anchors[k - 1][1].line]
    for first, last in zip([0, *breaks], [*breaks, None], strict=True):
        line = text.value[starts[first] : starts[last] if last else None].strip()
        bare, place = _bare(line), text.anchors[first][1]
        relates = bool(_RELATION.search(bare))
        if before and depth <= 0 and not _ends_open(_bare(before)):
            if plain and line.startswith("- ") and (relates or not related):
                message = "this line is indented further, so YAML joins it to the one above as a subtraction"
                cure = "for a new step, line up the dashes; to subtract, end the line above with the minus"
                return Problem(place, message, cure)
            linked = re.match(_SIGN, bare) or _JOINING_WORD.search(f"{before} {line}")
            if related and relates and not linked:
                message = "YAML joins this line to the one above, which makes one formula of the two"
                return Problem(place, message, "start each with `- `, and line up the dashes", len(line))
        related = related or bool(_RELATION.search(bare, 0 if before else 1))
        before, depth = line, depth + unclosed(line)
    return None
