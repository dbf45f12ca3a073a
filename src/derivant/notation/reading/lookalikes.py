"""Habits of typing that the grammar would misread, or refuse without naming the cause."""

import re

from derivant.notation.reading.faults import Misread

_SCRIPT = r"(?:\{([^{}]*)\}|(\w+))"
# A pattern, and what to write for it. Groups that took no part in the match are empty.
_HABITS = (
    (rf"(?:\{{\}}|^|\\[,;! ])\s*[_^]{_SCRIPT}\s*(?:\\[a-z]+\{{)?C\}}?_{_SCRIPT}", r"\\binom{\1\2}{\3\4}"),
    (r"\b(n|[0-9]+)C([krx]|[0-9]+)\b(?![_^])", r"\\binom{\1}{\2}"),
    (r"(sum|prod)_([a-z]=[0-9])", r"\1_{\2}"),
    (r"(?<==[01]\})\^([a-zA-Z][-+]1)(?= +[\w(]| *\\(?!cdot|times))", r"^{\1}"),
    (r"=<(?!=)", "<="),
    (r" <- ", "="),
    (r"\blog1p\(", "log(1 + "),
    (r"\bexpm1\(", "-1 + exp("),
    (r"(?<=[\w)}])(?:\s{3,}|\s*(?:\\ ){2,}\s*|\s*--+\s*)\(([0-9]+[a-z]?)\)\s*$", r"\\tag{\1}"),
    (r"^\((i{2,3}|iv)\)(?= +(?!\\q))", r"\\tag{\1}"),
    (r"\b(?:np|numpy|math)\.([a-z]{2,})", r"\1"),
    (r"(?<![\\\w])([A-Za-z]|beta|mu|sigma|theta) (bar|hat)\b(?! *[({])", r"\1\2"),
    (r"(?<![\w^_.])([0-9.]+) [xX] ([0-9.]+)", r"\1 * \2"),
    (r"(?<![\w^_.}])([0-9]+) ([0-9]/[0-9]+)", r"(\1 + \2)"),
    (r"\^(-?1/[2-9])(?![0-9!])", r"^{\1}"),
    (r"\bd2(\w*)/d(\w)2\b", r"d^2\1/d\2^2"),
)
# One of these is in every match. Few lines have any, and this search is several times cheaper.
_MARKS = re.compile(
    r"[C/<]|\(i[iv]|[md]_[a-z]=|[pyh]\.|1p?\(|\([0-9]+[a-z]?\)\s*$|\^\w[-+]1| (?:[xX] [0-9.]|bar|hat)"
)
_IN_PROSE = re.compile(r"\\(?:text[a-z]*|mbox|tag|label)\{[^{}]*$")


def refuse_lookalikes(text: str) -> None:
    for pattern, spelling in _HABITS if _MARKS.search(text) else ():
        if (found := re.search(pattern, text)) and not _IN_PROSE.search(text, 0, found.start()):
            message = f"`{found[0].strip()}` would not be read as it is probably meant"
            raise Misread(found.span(), message, f"write `{found.expand(spelling)}`")
