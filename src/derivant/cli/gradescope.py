"""`derivant gradescope`."""

import os
from pathlib import Path

import click

from derivant.cli.refusals import refusing
lazy from derivant.course.classroom import Model
lazy from derivant.course.folder import write_whole
lazy from derivant.course.gradescope import autograder, is_autograder
lazy from derivant.course.uploads import BadInput


@click.command()
@click.argument("model", type=click.Path(path_type=Path, readable=False))
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), metavar="ZIP", help="The zip to write."
)
@click.option(
    "--visibility",
    type=click.Choice(["after_published", "after_due_date", "visible"]),
    default="after_published",
    show_default=True,
    help="When students see their marks and feedback.",
)
def gradescope(model: Path, output: Path, visibility: str) -> None:
    """Build an autograder for Gradescope, with this version of derivant in it."""
    with refusing():
        solution = Model.read(model)
        most = solution.exercise.max_score
        if os.path.lexists(output) and not is_autograder(output):
            raise BadInput(f"{output} exists, and is no autograder of derivant's; choose another name")
        write_whole(output, autograder(solution.text, visibility))
    click.echo(f"Wrote {output}. Upload it to an assignment with {most:g} autograder points.", err=True)
