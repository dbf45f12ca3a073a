"""Reports as self-contained pages. Other pages reuse `templates/` through `render_template`."""

import re
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from derivant.check.verdicts import Report
from derivant.notation.printing import to_mathml
from derivant.notation.tree import Line, Node, Span
from derivant.report import prose, wording


def render(reports: Sequence[Report]) -> str:
    return render_template("report.html", reports=reports)


def fragment(report: Report) -> str:
    """The report with its styles, to stand within another page such as a notebook."""
    return render_template("fragment.html", report=report)


def render_template(name: str, **values: object) -> str:
    return environment().get_template(name).render(values)


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("derivant.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        math=_math,
        prose=_prose,
        symbol=_symbol,
        message=_message,
        plain=prose.plain,
        paragraphs=prose.paragraphs,
    )
    templates.globals.update(wording=wording)
    return templates


def _math(math: Node | Line, highlight: Span | None = None, inline: bool = False) -> Markup:
    return Markup(to_mathml(math, highlight, inline=inline))


def _prose(text: str) -> Markup:
    return Markup().join(map(_inline, prose.pieces(text)))


def _message(text: str) -> Markup:
    """Our own sentences have `code` between backticks."""
    pieces = re.split("`([^`]+)`", text)
    return Markup().join(Markup("<code>{}</code>").format(p) if k % 2 else p for k, p in enumerate(pieces))


def _symbol(name: str) -> Markup:
    return _inline(prose.symbol(name))


def _inline(piece: str | Line) -> Markup:
    return escape(piece) if isinstance(piece, str) else _math(piece, inline=True)
