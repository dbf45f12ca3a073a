"""Bytes to lines, undoing what word processors, chats and web pages do to a file."""

import json
import re

from derivant.document.source import InvalidFile, Place, Problem

MAX_BYTES = 1_000_000
MAX_LINES = 20_000
MAX_LINE_LENGTH = 20_000

_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\u00ad]")
_LINE_END = re.compile("\r\n?|\n|\x85|\u2028|\u2029")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SPACE = re.compile("[\t\xa0\u2000-\u200a\u202f\u205f\u3000]")
_LONG_DASH_BULLET = re.compile("^( *)[–—](?= )", re.MULTILINE)
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_INDENTED_BY_SPACE = re.compile(r"^ +[^\s#]", re.MULTILINE)
_INDENTED_BY_TAB = re.compile(r"^ *\t[ \t]*[^\s#]", re.MULTILINE)
_UNTIDY = re.compile("[^\n -_a-~]")  # anything but printable ASCII, and the backticks of a code fence
_RESAVE = "save it as plain text, with the encoding UTF-8"


def read_text(data: bytes) -> str:
    """Decode a file. JSON allows the same Unicode encodings as YAML, so its reader tells them apart."""
    _check_size(len(data))
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        raise InvalidFile(Problem(_place_after(before), "this file is not UTF-8 text", _RESAVE)) from None


def lines_of(text: str) -> list[str]:
    """The lines that places count through."""
    return _LINE_END.split(_INVISIBLE.sub("", text))


def tidied(text: str) -> str:
    """The text with plain line ends, spaces and bullets. No visible character changes its column."""
    _check_size(len(text))
    lines = lines_of(text)
    if len(lines) > MAX_LINES:
        message = f"this file has more than {MAX_LINES:,} lines"
        raise InvalidFile(Problem(Place(MAX_LINES + 1, 1), message, "split it into several files"))
    if len(longest := max(lines, key=len)) > MAX_LINE_LENGTH:
        message = f"this line has more than {MAX_LINE_LENGTH:,} characters"
        raise InvalidFile(Problem(Place(lines.index(longest) + 1, 1), message, "break it into several"))
    if not _UNTIDY.search(text):
        return text
    text = _CODE_FENCE.sub("", "\n".join(lines))
    if control := _CONTROL.search(text):
        message = f"this file holds the control character U+{ord(control[0]):04X}"
        raise InvalidFile(Problem(_place_after(text[: control.start()]), message, f"delete it, or {_RESAVE}"))
    if _INDENTED_BY_SPACE.search(text) and (tab := tab_problem(text)):
        raise InvalidFile(tab)
    return _LONG_DASH_BULLET.sub(r"\1-", _SPACE.sub(" ", text))


def tab_problem(text: str) -> Problem | None:
    """The first line indented by a tab, as the reason why the file's structure is unclear."""
    if "\t" in text and (tab := _INDENTED_BY_TAB.search(text)):
        message = "this line is indented with a tab, so it is unclear what it lines up with"
        return Problem(_place_after(text[: tab.start()]), message, "indent every line with spaces")
    return None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        message = f"this file is larger than {MAX_BYTES // 1_000_000} MB"
        raise InvalidFile(Problem(Place(1, 1), message, "split it into several files"))


def _place_after(text: str) -> Place:
    lines = lines_of(text)
    return Place(len(lines), len(lines[-1]) + 1)
