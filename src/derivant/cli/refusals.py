"""Input that cannot be used ends a command with a message and the status 2."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

lazy from derivant.course.exercise import UnsoundModel
lazy from derivant.course.uploads import BadInput
lazy from derivant.report import terminal, wording


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (UnsoundModel, BadInput, OSError) as error:
        message = str(error)
        if isinstance(error, UnsoundModel):
            click.echo(terminal.render(error.report), err=True)
        elif isinstance(error, OSError) and error.filename:
            message = f"{error.filename2 or error.filename}: {error.strerror}"
        for line in message.split("\n"):
            click.echo(f"error: {wording.harmless(line)}", err=True)
        raise SystemExit(2) from None
