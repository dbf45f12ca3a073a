"""Trees as Unicode, LaTeX and MathML. `layout` decides the brackets; the other modules only spell."""

from functools import lru_cache

from derivant.notation.printing.doubts import needs_limits
from derivant.notation.printing.latex import Latex, escape_latex
from derivant.notation.printing.layout import Layout
from derivant.notation.printing.mathml import MathML
from derivant.notation.printing.unicode import MARK, Unicode
from derivant.notation.tree import Line, Node, Span

__all__ = ["escape_latex", "needs_limits", "to_latex", "to_mathml", "to_unicode", "to_unicode_marked"]


@lru_cache(maxsize=1024)
def to_unicode(math: Node | Line, *, limits: bool = False) -> str:
    """Unless `limits` are asked for, a sum from 1 to n over its term's one index is a bare Σ."""
    return Layout(Unicode(), math, limits=limits).text()


def to_unicode_marked(
    math: Node | Line, highlight: Span | None, *, limits: bool = False
) -> tuple[str, Span | None]:
    """The text, and the range within it of the node that has the span `highlight`."""
    before, *marked = Layout(Unicode(), math, highlight, limits).text().split(MARK)
    return "".join((before, *marked)), (len(before), len(before) + len(marked[0])) if marked else None


def to_latex(math: Node | Line) -> str:
    """LaTeX that needs only amsmath."""
    return Layout(Latex(), math).text()


def to_mathml(math: Node | Line, highlight: Span | None = None, *, inline: bool = False) -> str:
    """One `<math>` element. The node that has the span `highlight` gets the class `fault`."""
    spelling = MathML()
    return spelling.element(Layout(spelling, math, highlight).text(), inline=inline)
