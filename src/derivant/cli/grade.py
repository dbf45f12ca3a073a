"""`derivant grade`."""

from pathlib import Path
from typing import Any

import click

from derivant.cli.refusals import refusing
lazy from derivant.cli.grading import Run

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("model", type=_PATH)
@click.argument("paths", nargs=-1, required=True, type=_PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "csv"]),
    default="text",
    show_default=True,
    help="How to print the grades.",
)
@click.option(
    "-o",
    "--output",
    type=_PATH,
    metavar="DIR",
    help="Write grades.csv, a class page and feedback pages here.",
)
@click.option(
    "--gradebook", type=_PATH, metavar="CSV", help="A Canvas or Moodle export, to fill in a copy of."
)
@click.option(
    "--column", metavar="NAME", help="The assignment to fill in, where a Canvas export has several."
)
@click.option("--overrides", type=_PATH, metavar="CSV", help="Your own scores.  [default: DIR/overrides.csv]")
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes to use.  [default: all cores]"
)
def grade(**options: Any) -> None:
    """Mark a class. Each path is a file, a folder, or a zip from Canvas or Moodle.

    The exit status is 0 once every student has a row, whatever the scores, and 2 if the model, a path or a
    sheet cannot be used.
    """
    if options["gradebook"] and not options["output"]:
        raise click.UsageError("--gradebook needs -o DIR, where the filled copy goes.")
    if options["column"] and not options["gradebook"]:
        raise click.UsageError("--column needs --gradebook.")
    with refusing():
        Run(**options).carry_out()
