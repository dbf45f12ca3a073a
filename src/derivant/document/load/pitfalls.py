"""The ways in which YAML's punctuation collides with mathematics: the cause of each, and its cure."""

import re

import yaml

from derivant.document.load.keys import KEYS
from derivant.document.source import Place, Problem

_KEY = "|".join(key.name for key in KEYS)
# The indentation, dashes and key that stand before a value.
_LEAD = re.compile(rf" *(?:- +)*(?:(?:{_KEY}): +)?")
_KEY_WITHOUT_SPACE = re.compile(rf"({_KEY}):\S")
_STEP_KEY = re.compile(r" +(why|hide|at): ")
_WHOLE_LIST = re.compile(r"\[[^,]*,.*\]$|\{[^:]*: .*\}$")
_CLOSED_QUOTES = re.compile(r"""("([^"\\]|\\.)*"|'([^']|'')*')\s*(#.*)?$""")
_ESCAPE = re.compile(r"\\(.)([A-Za-z]*)|\$", re.DOTALL)
_CODE_POINT = re.compile(r"\\[xuU][0-9A-Fa-f]{2}")
_COMMENT = re.compile(r"\s#\s.*")

_OPENINGS = {
    "&": "YAML takes a leading `&` for an anchor",
    "*": "YAML takes a leading `*` for an alias",
    "!": "YAML takes a leading `!` for a tag",
    ">": "YAML takes a leading `>` for the start of a block of text",
    "|": "YAML takes a leading `|` for the start of a block of text",
    "[": "YAML takes a leading `[` for the start of a list",
    "{": "YAML takes a leading `{` for the start of a mapping",
    "-": "YAML takes a minus sign with a space after it for the start of a list",
    "'": "YAML ends the text at the second `'`; a prime within single quotes is typed twice",
    '"': 'YAML ends the text at the second `"`',
    **{mark: f"YAML reserves a leading `{mark}`" for mark in "%@`?,]}"},
}
COLON = "YAML takes `: ` for the end of a key"
SPLIT_LIST = "inside `[ ]` or `{ }`, YAML splits the mathematics at each comma, bracket and brace"
SPLIT_LIST_CURE = "put each entry on a line of its own after `- `, or in single quotes"


def quoting(text: str) -> str:
    """The cure for nearly everything."""
    quoted = _COMMENT.sub("", text).strip().replace("'", "''")
    return f"put it in single quotes: `'{quoted}'`" if len(quoted) < 100 else "put it in single quotes"


def rest_of_line(place: Place, lines: list[str]) -> str:
    return lines[place.line - 1][place.column - 1 :] if place.line <= len(lines) else ""


def opening_problem(place: Place, lines: list[str]) -> Problem:
    """The value here opens with a character that means something to YAML."""
    text = rest_of_line(place, lines)
    mark = text[:1]
    cure = quoting(text)
    if mark == "-":
        cure = f"close up the space, as in `-x`, or {cure}"
    elif mark == "&":
        cure = "leave out the `&`, or paste the rows of an align block under `steps: |`"
    elif mark in "'\"" and mark:
        cure = quoting(text.strip().removeprefix(mark).removesuffix(mark))
    return Problem(place, _OPENINGS.get(mark, "YAML gives this a meaning of its own"), cure)


def escape_problem(place: Place, raw: str, *, prose: bool = False) -> Problem | None:
    """A LaTeX command that double quotes turn into a control character, or that they refuse."""
    in_formula = not prose
    for escape in _ESCAPE.finditer(raw):
        mark, letters = escape.groups()
        if mark is None:
            in_formula = not (prose and in_formula)
            continue
        if mark == "n":
            kept = not (letters and in_formula)
        else:
            kept = mark in '\\" /\n' or bool(_CODE_POINT.match(raw, escape.start()))
        if not kept:
            message = f"within double quotes, YAML takes the backslash of `{escape[0]}` for an escape"
            return Problem(place, message, "use single quotes, or none", len(raw.partition("\n")[0]))
    return None


def syntax_problem(error: yaml.MarkedYAMLError, lines: list[str]) -> tuple[Problem, Place | None]:
    """Why YAML stopped and, where one value is to blame, the place at which that value starts."""
    stop = _place(error.problem_mark, lines)
    context = error.context or ""
    blamed = [stop.line]
    if error.context_mark and "block collection" not in context and "block mapping" not in context:
        blamed.insert(0, _place(error.context_mark, lines).line)
    if "mapping values" in (error.problem or "") and _KEY_WITHOUT_SPACE.match(
        lines[stop.line - 2].lstrip("- ")
    ):
        blamed.insert(0, max(stop.line - 1, 1))
    for number in blamed:
        line = lines[number - 1]
        lead = _LEAD.match(line)
        place = Place(number, lead.end() + 1 if lead else 1)
        if found := _layout_problem(place, line, error):
            return found, None
        if found := _value_problem(place, lines, error):
            return found, place if line[: place.column - 1].strip() else None
    if "flow" in context:
        return Problem(_place(error.context_mark, lines), SPLIT_LIST, SPLIT_LIST_CURE), None
    if "simple key" in context:
        message = "this line is neither a step nor a key"
        return Problem(_place(error.context_mark, lines), message, "start each step with `- `"), None
    if "block" in context or "mapping values" in (error.problem or ""):
        message = "this line does not line up with the list or the keys above it"
        cure = "start each step with `- `, and indent entries that belong together by the same amount"
        return Problem(stop, message, cure), None
    return Problem(stop, f"this is not valid YAML: {error.problem}"), None


def _layout_problem(place: Place, line: str, error: yaml.MarkedYAMLError) -> Problem | None:
    lead, value = line[: place.column - 1], line[place.column - 1 :]
    if key := _KEY_WITHOUT_SPACE.match(value):
        return Problem(place, "a key needs a space after its colon", f"write `{key[1]}: `", len(key[1]) + 1)
    if not lead.strip() and re.match(r"-[^\s-]", value):
        return Problem(place, "a step needs a space after its dash", f"write `- {value[1:]}`")
    if (key := _STEP_KEY.match(line)) and error.problem_mark and error.problem_mark.column < len(lead):
        message = f"a step with `{key[1]}` needs the key `math` too"
        cure = f"write the step as `- math: ...`, with `{key[1]}:` lined up under `math:`"
        return Problem(Place(place.line, key.start(1) + 1), message, cure, len(key[1]))
    return None


def _value_problem(place: Place, lines: list[str], error: yaml.MarkedYAMLError) -> Problem | None:
    value = rest_of_line(place, lines).rstrip()
    if error.problem_mark and _place(error.problem_mark, lines) < place:
        return None
    if value.startswith('"') and (escape := escape_problem(place, value)):
        return escape
    if _CLOSED_QUOTES.match(value) or value in ("|", ">", "|-", ">-"):
        return None
    if value[:1] in "'\"" and value.count(value[:1]) == 1:
        return Problem(place, "this quotation mark is never closed", f"end the line with {value[:1]}")
    if _WHOLE_LIST.match(_COMMENT.sub("", value).rstrip()) or (
        value[:1] == "[" and value[-1:] == "]" and ":" in lines[place.line - 1][: place.column]
    ):
        return Problem(place, SPLIT_LIST, SPLIT_LIST_CURE, len(value))
    if value[:1] in _OPENINGS and (value[0] != "-" or value[1:2] == " "):
        return opening_problem(place, lines)
    if lines[place.line - 1][: place.column - 1].strip() and (": " in value or value.endswith(":")):
        return Problem(place, COLON, quoting(value), len(value))
    return None


def _place(mark: yaml.Mark | None, lines: list[str]) -> Place:
    return Place(min(mark.line + 1, len(lines)), mark.column + 1) if mark else Place(1, 1)
