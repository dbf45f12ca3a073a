"""`derivant verify`."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
lazy from dataclasses import replace

import click

from derivant.cli.paths import files_at, verified
from derivant.cli.streams import wants_colour
lazy from derivant.check.verdicts import Report
lazy from derivant.course.practice import coached
lazy from derivant.report import github, html, records, terminal, wording

_POLL_SECONDS = 0.2


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False))
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "html", "github"]),
    default="text",
    show_default=True,
    help="How to print the report.",
)
@click.option("--strict", is_flag=True, help="Fail if a step needs a condition that is not assumed.")
@click.option("--hints", is_flag=True, help="Show the hints of unfinished parts.")
@click.option("--reveal", is_flag=True, help="In a handout, show how each wrong line is mended.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved, until Ctrl+C.")
def verify(paths: tuple[str, ...], form: str, strict: bool, hints: bool, reveal: bool, watch: bool) -> None:
    """Check derivations. Each path is a file, a folder, or - for standard input.

    \b
    Exit status:
      0  every step is proved
      1  a step is wrong, or a derivation is unfinished
      2  a file cannot be read
      3  a step is neither proved nor refuted
    """
    if watch and ("-" in paths or form != "text"):
        raise click.UsageError("--watch needs files or folders, and the text format.")

    def run() -> int:
        return _show((_as_asked(verified(file), hints, reveal) for file in files_at(paths)), form, strict)

    if not watch:
        raise SystemExit(run())
    status = 0
    try:
        for _ in _changes(paths):
            click.clear()
            status = run()
            click.echo("\nWatching for changes. Ctrl+C stops.")
    except KeyboardInterrupt:
        raise SystemExit(status) from None


def _as_asked(report: Report, hints: bool, reveal: bool) -> Report:
    if "handout" in report.source:  # Spares other files the import of the marker.
        report = coached(report, reveal)
    parts = (
        part if hints and not wording.is_shown(part) else part._replace(hints=()) for part in report.parts
    )
    return replace(report, parts=tuple(parts))


def _show(coming: Iterable[Report], form: str, strict: bool) -> int:
    reports = _show_as_text(coming, strict) if form == "text" else list(coming)
    if form == "json":
        click.echo(records.render(reports), nl=False)
    elif form == "html":
        click.echo(html.render(reports), nl=False)
    elif form == "github":
        click.echo(github.render(reports, strict=strict), nl=False)
    return wording.exit_status(reports, strict=strict)


def _show_as_text(coming: Iterable[Report], strict: bool) -> list[Report]:
    """Each file is shown as soon as it is checked."""
    reports: list[Report] = []
    for report in coming:
        click.echo("\n" * bool(reports) + terminal.render(report, colour=wants_colour()), nl=False)
        reports.append(report)
    if len(reports) > 1:
        click.echo(f"\n{wording.files_tally(reports)}")
    if strict and any(step.conditions for report in reports for step in report.steps):
        click.echo("--strict allows no conditions: put each under `assume`.")
    return reports


def _changes(paths: Sequence[str]) -> Iterator[None]:
    """Yields at once, and then whenever a file is saved, added or removed."""
    seen = None
    while True:
        state = [(file, _stamp(file)) for file in files_at(paths)]
        if state != seen:
            seen = state
            yield
        time.sleep(_POLL_SECONDS)


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
