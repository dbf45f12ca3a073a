"""`derivant explain`: a lesson on one kind of mistake."""

import textwrap
from difflib import get_close_matches

import click

from derivant.cli import streams
lazy from derivant.api import verify_text
lazy from derivant.explain.lessons import LESSONS
lazy from derivant.report import terminal

_WIDTH = 88


@click.command()
@click.argument("kind", required=False)
def explain(kind: str | None) -> None:
    """Explain a KIND of mistake, with an example; or list the kinds."""
    if kind is None:
        width = max(map(len, LESSONS))
        for name, lesson in LESSONS.items():
            click.echo(f"{name:{width}}  {lesson.title}")
        return
    name = "-".join(kind.lower().replace("_", " ").strip(": ").split())
    if name not in LESSONS:
        hint = "".join(f"did you mean {near}? " for near in get_close_matches(name, LESSONS, 1))
        raise click.UsageError(f"no mistake is called {kind!r}; {hint}`derivant explain` lists them")

    lesson = LESSONS[name]
    click.echo(f"{name}: {lesson.title}\n\n{textwrap.fill(lesson.text, _WIDTH)}\n\nFor example, the file\n")
    click.echo(textwrap.indent(lesson.example, "    ") + "\ngets this report:\n")
    colour = streams.wants_colour()
    click.echo(
        terminal.render(verify_text(lesson.example, "example.yaml"), colour=colour), nl=False, color=colour
    )
