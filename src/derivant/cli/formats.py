"""Commands that serve other tools: LaTeX for notes, and a schema for editors."""

import json

import click

from derivant.cli.paths import verified
lazy from derivant.document.load import schema as json_schema
lazy from derivant.report import terminal, wording
lazy from derivant.report.latex import render as as_latex


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, dir_okay=False, readable=False))
@click.option("--standalone", is_flag=True, help="Print a whole document, ready for pdflatex.")
def latex(file: str, standalone: bool) -> None:
    """Print a derivation as LaTeX align* blocks."""
    report = verified(file)
    if report.errors:
        click.echo(terminal.render(report), err=True, nl=False)
        raise SystemExit(wording.exit_status([report]))
    click.echo(as_latex(report, standalone=standalone), nl=False)
    if report.verdict != "proved":
        click.echo(f"warning: this derivation is {report.verdict}: {wording.tally(report)}", err=True)


@click.command()
def schema() -> None:
    """Print the JSON Schema of derivation files, for editors."""
    click.echo(json.dumps(json_schema(), indent=2))
