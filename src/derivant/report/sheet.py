"""A handout as a page to print."""

from derivant.api import verify_source
from derivant.document.load import load
from derivant.report.html import render_template


def sheet(handout: str) -> str:
    """It is made from the handout alone, so it can hold no more of the solution than that does."""
    source = load(handout)
    points = [part.points for part in source.parts]
    return render_template("sheet.html", report=verify_source(source), kind=source.handout, points=points)
