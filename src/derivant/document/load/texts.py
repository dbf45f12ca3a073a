"""Scalars as texts whose every character can be traced back to the file."""

import re
from bisect import bisect
from collections.abc import Sequence
from operator import itemgetter

from derivant.document.load.outline import Entry
from derivant.document.source import Place, Text

# What stands in the file for one character of the value, by the style of the scalar.
_WRITTEN = {
    '"': re.compile(r"\\(?:x(..)|u(....)|U(........)|.|$)|\S"),
    "'": re.compile(r"''|\S"),
    "": re.compile(r"\S"),
}
_ESCAPED = re.compile(r"\\(?:[\\(){}\[\]]|(begin\b)|(end\b))")


def written(entry: Entry, lines: Sequence[str]) -> str:
    """The scalar as it stands in the file."""
    rows = list(lines[entry.start.line - 1 : entry.end.line])
    if entry.end.line <= len(lines):
        rows[-1] = rows[-1][: entry.end.column - 1]
    return "\n".join(rows)[entry.start.column - 1 :]


def located(entry: Entry, lines: Sequence[str]) -> Text:
    value, (line, end) = entry.value, entry.end
    quote = entry.style in ("'", '"')
    column = end - len(value) - quote
    if line == entry.start.line and column - quote == entry.start.column:
        return Text(value, ((0, Place(line, column)),))

    # Folding and escapes change spaces and lengths, but not the order of the visible characters.
    pattern = _WRITTEN[entry.style if quote else ""]
    rows = written(entry, lines)
    first = entry.start.column - 1 + quote
    places = [
        Place(entry.start.line + down, match.start() + 1)
        for down, row in enumerate((" " * first + (rows[1:-1] if quote else rows)).split("\n"))
        for match in pattern.finditer(row)
        if entry.style != '"' or _is_visible(match)
    ]
    offsets = [offset for offset, character in enumerate(value) if not character.isspace()]
    # Counted from the end, since an anchor or the header of a block may come first.
    pairs = list(zip(reversed(offsets), reversed(places), strict=False))[::-1]
    anchors = [(0, pairs[0][1] if pairs else entry.start)]
    for offset, place in pairs:
        start, known = anchors[-1]
        if place != (known.line, known.column + offset - start):
            anchors.append((offset, place))
    return Text(value, tuple(anchors))


def _is_visible(match: re.Match[str]) -> bool:
    if match.lastindex:
        return not chr(int(match[match.lastindex], 16)).isspace()
    return not match[0].startswith("\\") or match[0][1:] in ("\\", '"', "/", "0", "a", "b", "e")


def piece(text: Text, start: int, end: int) -> Text:
    """A stretch of the text, without the spaces around it."""
    stretch = text.value[start:end]
    value = stretch.strip()
    if value == text.value:
        return text
    start += len(stretch) - len(stretch.lstrip())
    first, last = (bisect(text.anchors, at, key=itemgetter(0)) for at in (start, start + len(value)))
    later = ((at - start, place) for at, place in text.anchors[first:last])
    return Text(value, ((0, text.place(start)), *later))


def joined(texts: Sequence[Text], separator: str) -> Text:
    if len(texts) == 1:
        return texts[0]
    anchors: list[tuple[int, Place]] = []
    offset = 0
    for text in texts:
        anchors += ((offset + at, place) for at, place in text.anchors)
        offset += len(text.value) + len(separator)
    return Text(separator.join(text.value for text in texts), tuple(anchors))


def unclosed(value: str) -> int:
    """How many more brackets and environments open than close."""
    plain = _ESCAPED.sub(lambda found: "(" if found[1] else ")" if found[2] else "", value)
    return sum(map(plain.count, "({[")) - sum(map(plain.count, ")}]"))


def split(text: Text, separator: re.Pattern[str]) -> list[Text]:
    """The pieces between the separators that no bracket encloses."""
    pieces, start, scanned, depth = [], 0, 0, 0
    for match in separator.finditer(text.value):
        depth += unclosed(text.value[scanned : match.start()])
        scanned = match.end()
        if depth <= 0:
            pieces.append(piece(text, start, match.start()))
            start = match.end()
    pieces.append(piece(text, start, len(text.value)))
    return [found for found in pieces if found.value]
