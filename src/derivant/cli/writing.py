"""`derivant new` and `derivant exercise`."""

from pathlib import Path

import click

from derivant.cli.refusals import refusing
lazy from derivant.course import library
lazy from derivant.course.classroom import Model
lazy from derivant.document.load import load
lazy from derivant.document.source import ExerciseKind
lazy from derivant.report.sheet import sheet

_FILE = click.Path(dir_okay=False, path_type=Path)
_force = click.option("--force", is_flag=True, help="Replace the file if it exists.")


@click.command()
@click.argument("file", required=False, type=_FILE)
@click.option("--from", "name", metavar="NAME", help="Start from this derivation in the library.")
@click.option("--list", "listing", is_flag=True, help="List the library.")
@_force
def new(file: Path | None, name: str | None, listing: bool, force: bool) -> None:
    """Start a derivation in FILE, or print one."""
    if listing:
        width = max(map(len, library.names()), default=0)
        for each in library.names():
            click.echo(f"{each:{width}}  {load(library.text(each)).preamble.title}")
        return
    try:
        text = library.text(name) if name else library.STARTER
    except LookupError as error:
        raise click.BadParameter(str(error), param_hint="--from") from None
    with refusing():
        _write(text, file, force)


@click.command()
@click.argument("model", type=_FILE)
@click.option(
    "-o", "--output", type=_FILE, help="Where to write it; a name in .html gives a printable sheet."
)
@click.option(
    "--kind",
    type=click.Choice(["derive", "gaps", "mistake"]),
    help="Derive it, fill the gaps, or find the mistake.  [default: as the model says]",
)
@click.option("--seed", type=click.IntRange(0, 10**9 - 1), help="Chooses the slip for --kind mistake.")
@click.option("--format", "form", type=click.Choice(["yaml", "html"]), help="[default: as the name says]")
@_force
def exercise(
    model: Path,
    output: Path | None,
    kind: ExerciseKind | None,
    seed: int | None,
    form: str | None,
    force: bool,
) -> None:
    """Make a handout from a model solution."""
    with refusing():
        if output and output.exists() and output.samefile(model):
            raise click.UsageError("The handout would take the place of the model. Give it another name.")
        task = Model.read(model).exercise
        try:
            text = task.handout(kind, seed)
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        if form == "html" or (not form and output and output.suffix.lower() in (".html", ".htm")):
            text = sheet(text)
        _write(text, output, force)
    if kind == "mistake" and (task.kind != kind or seed not in (None, task.source.seed)):
        wanted = f"`exercise: mistake` and `seed: {seed or task.source.seed or 0}`"
        click.echo(
            f"note: add {wanted} to the model, so that marking need not take a student's word", err=True
        )
    elif kind == "derive" and task.kind != kind:
        click.echo("note: add `exercise: derive` to the model, or `grade` marks it as another kind", err=True)


def _write(text: str, file: Path | None, force: bool) -> None:
    """A file with other content may be someone's work, so it is replaced only on request."""
    if file is None:
        click.echo(text, nl=False)
        return
    data = text.encode()
    if file.is_file() and not force and file.read_bytes() not in (b"", data):
        raise click.UsageError(f"{file} exists. Give another name, or --force to replace it.")
    with click.open_file(str(file), "wb", atomic=file.is_file()) as stream:
        stream.write(data)
    click.echo(f"Written to {file}", err=True)
