"""Read, check and explain. The command line, the grader and the page all come through here."""

import os
from collections.abc import Iterable
from typing import BinaryIO

from derivant.check.parts import written_preamble
from derivant.check.verdicts import Report
from derivant.document.interpret import interpret
from derivant.document.load import MAX_BYTES, load, read_text
from derivant.document.source import InvalidFile, Place, Problem, Source
from derivant.explain import explained
lazy from derivant.report.html import fragment


class _NotebookReport(Report):
    """A report that Jupyter shows typeset."""

    def _repr_html_(self) -> str:
        return fragment(self)


def verify(path: str | os.PathLike[str]) -> Report:
    """Check a derivation file. One that cannot be read gives an `invalid` report, not an exception."""
    name = os.fspath(path)
    try:
        with open(name, "rb") as stream:
            return verify_stream(stream, name)
    except (OSError, ValueError) as error:
        return unreadable(name, f"this file cannot be opened: {getattr(error, 'strerror', None) or error}")


def verify_stream(stream: BinaryIO, path: str = "<stream>") -> Report:
    """Check the derivation in an open binary file, reading no more of it than a file may hold."""
    try:
        return verify_text(read_text(stream.read(MAX_BYTES + 1)), path)
    except InvalidFile as error:
        return _invalid(path, "", error.problems)


def verify_text(text: str, path: str = "<text>") -> Report:
    """Check a derivation given as YAML text. `path` only labels the report."""
    try:
        source = load(text)
    except InvalidFile as error:
        return _invalid(path, text, error.problems)
    return verify_source(source, path, text)


def verify_source(source: Source, path: str = "<text>", text: str = "") -> Report:
    """Check a derivation that is already loaded. `text` is the file that errors quote from."""
    try:
        derivation = interpret(source)
        if source.problems:
            return _invalid(path, text, source.problems)
        parts = explained(derivation)
        definitions, assumptions = written_preamble(derivation)
    except InvalidFile as error:
        return _invalid(path, text, (*source.problems, *error.problems))
    except Exception as error:  # a fault of ours on one file must not end the run over the others
        message = f"derivant failed on this file ({type(error).__name__}: {error})"
        ours = Problem(
            Place(1, 1), message, "the fault is derivant's, not yours; please report it with the file"
        )
        return _invalid(path, text, (*source.problems, ours))
    preamble = source.preamble
    return _NotebookReport(path, text, preamble.title, preamble.text, definitions, assumptions, parts)


def unreadable(path: str, message: str, help: str = "") -> Report:
    """The report on something that gave no text to check."""
    return _invalid(path, "", [Problem(Place(1, 1), message, help)])


def _invalid(path: str, text: str, problems: Iterable[Problem]) -> Report:
    errors = sorted(dict.fromkeys(problems), key=lambda problem: problem.place)
    return _NotebookReport(path, text, errors=tuple(errors))
