"""Titles and notes, with the mathematics between their `$` signs picked out."""

import re
from functools import lru_cache

from derivant.document.interpret import read
from derivant.document.source import InvalidFile
from derivant.notation.printing import to_unicode
from derivant.notation.tree import Line, Symbol

# As in Pandoc, so that "$5 and $6" stays as it is.
_FORMULA = re.compile(r"(?<!\\)(\$\$[^$]+\$\$|\$(?!\s)[^$]+(?<![\s\\])\$(?!\d))")


def pieces(prose: str) -> list[str | Line]:
    """Words and formulas in turn. A formula that cannot be read stays text."""
    return [
        (_read(piece.strip("$")) or piece) if k % 2 else piece.replace("\\$", "$")
        for k, piece in enumerate(_FORMULA.split(prose))
        if piece
    ]


def plain(prose: str) -> str:
    return "".join(piece if isinstance(piece, str) else to_unicode(piece) for piece in pieces(prose))


def symbol(name: str) -> str | Line:
    """A name from a counterexample: typeset if it is a symbol, and as it stands if it is a word."""
    line = _read(name)
    return line if line and isinstance(line.body, Symbol) else name


def paragraphs(prose: str) -> list[str]:
    return [paragraph for paragraph in re.split(r"\n\s*\n", prose) if paragraph.strip()]


@lru_cache(maxsize=1024)
def _read(formula: str) -> Line | None:
    try:
        return read(formula)
    except InvalidFile:
        return None
