"""A derivation as LaTeX for lecture notes. It needs only amsmath."""

from collections.abc import Iterator, Sequence

from derivant.check.verdicts import PartReport, Report, StepReport
from derivant.notation.printing import escape_latex, to_latex
from derivant.notation.tree import STATEMENTS, And, Line, Node, Relation
from derivant.report import prose

# A longer note goes between the rows, since beside one it would run off the page.
_LONGEST_SIDE_NOTE = 30
_PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath}\n\\allowdisplaybreaks\n\\begin{document}\n"


def render(report: Report, *, standalone: bool = False) -> str:
    blocks = list(_preamble("section", report.title, report))
    for part in report.parts:
        blocks += _preamble("subsection", part.title or part.name, part)
        blocks += _steps(part.steps)
    body = "\n".join(blocks) + "\n"
    return f"{_PREAMBLE}{body}\\end{{document}}\n" if standalone else body


def _preamble(level: str, title: str, owner: Report | PartReport) -> Iterator[str]:
    if title:
        yield f"\n\\{level}*{{{_prose(title)}}}"
    yield from (f"{_prose(paragraph)}\n" for paragraph in prose.paragraphs(owner.text))
    for verb, facts in (("Define", owner.definitions), ("Assume", owner.assumptions)):
        if facts:
            yield f"{verb}\n{_align([_at_sign(fact) for fact in facts])}"


def _steps(steps: Sequence[StepReport]) -> Iterator[str]:
    rows = []
    for k, step in enumerate(steps):
        row = _row(step.math, first=k == 0)
        if len(prose.plain(step.why)) > _LONGEST_SIDE_NOTE:
            if k:
                row = f"\\intertext{{{_prose(step.why)}}}\n  {row}"
            else:
                yield _prose(step.why)
        elif step.why:
            row += rf" && \text{{{_prose(step.why)}}}"
        rows.append(row)
    if rows:
        yield _align(rows)
    conditions = [f"${to_latex(condition)}$" for step in steps for condition in step.conditions]
    if conditions:
        yield f"provided that {' and '.join(conditions)}."


def _row(line: Line | None, *, first: bool) -> str:
    if line is None:
        return r"&\underline{\hspace{10em}}"
    if not isinstance(line.body, STATEMENTS) or line.opener not in (None, "⇒", "⇔"):
        return "&" + to_latex(Line(line.body, line.opener or (None if first else "=")))
    opener = {"⇒": r"\implies ", "⇔": r"\iff "}.get(line.opener or "", "")
    if isinstance(line.body, And):
        system = r" \\ ".join(map(_at_sign, line.body.args))
        return rf"{opener}&\left\{{ \begin{{aligned}} {system} \end{{aligned}} \right."
    return opener + _at_sign(line.body)


def _at_sign(statement: Node) -> str:
    """Lined up at its first = or inequality sign."""
    if not isinstance(statement, Relation):
        return "&" + to_latex(statement)
    left, *sides = statement.args
    links = (to_latex(Line(side, sign)) for sign, side in zip(statement.operators, sides, strict=True))
    return f"{to_latex(left)} &{' '.join(links)}"


def _align(rows: Sequence[str]) -> str:
    return "\\begin{align*}\n  " + " \\\\\n  ".join(rows) + "\n\\end{align*}"


def _prose(text: str) -> str:
    return "".join(escape_latex(p) if isinstance(p, str) else f"${to_latex(p)}$" for p in prose.pieces(text))
