"""The `derivant` command. Commands import the engine when they run, so `--help` is quick."""

import click

from derivant.cli import streams
from derivant.cli.edit import edit
from derivant.cli.explain import explain
from derivant.cli.formats import latex, schema
from derivant.cli.grade import grade
from derivant.cli.gradescope import gradescope
from derivant.cli.verify import verify
from derivant.cli.writing import exercise, new
from derivant.collector import collect_less_often


@click.group(
    commands=[verify, explain, new, edit, exercise, grade, gradescope, latex, schema],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="derivant")
def main() -> None:
    """Check mathematical derivations line by line."""
    streams.prepare()
    collect_less_often()
