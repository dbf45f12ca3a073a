"""`derivant edit`."""

from pathlib import Path
lazy import os
lazy import threading
lazy import webbrowser

import click

lazy from derivant.document.load import read_text
lazy from derivant.document.source import InvalidFile
lazy from derivant.workspace.files import EditedFile
lazy from derivant.workspace.server import Editor


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--no-browser", is_flag=True, help="Only print the address of the page.")
@click.option("--port", type=click.IntRange(1, 65535), help="Listen on this port, and not on any free one.")
def edit(file: Path, no_browser: bool, port: int | None) -> None:
    """Write a derivation or complete a handout in the browser, checked as you type.

    FILE is made if it does not exist. The page saves to it until Ctrl+C.
    """
    edited = EditedFile(file)
    if not edited.path.parent.is_dir():
        raise click.BadParameter(
            f"there is no folder {click.format_filename(file.parent)}", param_hint="FILE"
        )
    if edited.path.exists() and not edited.path.is_file():
        raise click.BadParameter("this is not an ordinary file", param_hint="FILE")
    try:
        read_text(edited.read()[0])
    except InvalidFile as error:
        problem = error.problems[0]
        raise click.BadParameter(f"{problem.message}; {problem.help}", param_hint="FILE") from None
    try:
        editor = Editor(edited, port or 0)
    except OSError as error:
        raise click.BadParameter(os.strerror(error.errno or 0), param_hint="--port") from None
    click.echo(editor.address)
    click.echo(f"Editing {click.format_filename(file)} at this address. Ctrl+C stops.", err=True)
    if not no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(editor.address_for_once(),), daemon=True).start()
    editor.server.serve_forever()
