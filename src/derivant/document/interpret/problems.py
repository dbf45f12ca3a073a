"""Collects a file's problems, so that all are reported at once."""

from collections.abc import Iterable
from types import TracebackType

from derivant.document.source import InvalidFile, Problem, Text
from derivant.notation.reading.faults import Misread
from derivant.notation.tree import Span


class Problems:
    def __init__(self, known: Iterable[Problem] = ()) -> None:
        self.found = list(known)

    def add(self, text: Text, span: Span | None, message: str, help: str = "") -> None:
        """With no span, the problem is the whole text."""
        start, end = span or (0, len(text.value))
        self.found.append(Problem(text.place(start), message, help, max(1, end - start)))

    def within(self, text: Text) -> _Catcher:
        """A `with` block in which a misreading of this text is noted, and ends the block."""
        return _Catcher(self, text)

    def raise_any(self) -> None:
        if self.found:
            raise InvalidFile(*sorted(dict.fromkeys(self.found), key=lambda problem: problem.place))


class _Catcher:
    def __init__(self, problems: Problems, text: Text) -> None:
        self.problems, self.text = problems, text

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if isinstance(error, Misread):
            self.problems.add(self.text, error.span, error.message, error.help)
        return isinstance(error, Misread)
