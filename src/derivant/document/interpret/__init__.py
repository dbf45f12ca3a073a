"""A file's texts to mathematics. What a name means depends on the whole file, so it is read as one."""

from dataclasses import replace

from derivant.document.interpret.parts import PartReader
from derivant.document.interpret.problems import Problems
from derivant.document.interpret.reader import Reader
from derivant.document.model import Derivation
from derivant.document.source import InvalidFile, PartSource, Place, Source, Text
from derivant.notation.tree import Line

__all__ = ["interpret", "read", "read_in"]


def interpret(source: Source, *, remember: bool = False) -> Derivation:
    """Raises `InvalidFile` with every problem, in the order of the file.

    To `remember` lines pays where they come again, as in a class or a file that is being edited.
    """
    problems = Problems(source.problems)
    reader = Reader(source, problems, remember)
    parts = tuple(PartReader(reader, section).part() for section in reader.parts)
    problems.raise_any()
    return Derivation(source, parts)


def read(text: str) -> Line:
    """One line with no file around it. Raises `InvalidFile`, with places on line 1."""
    return read_in(Source((PartSource(()),)), 0, text)


def read_in(source: Source, part: int, text: str) -> Line:
    """One line as it would be read among the steps of `source.parts[part]`.

    Raises `InvalidFile`, with places on line 1, for faults of this line alone: the file may have others.
    """
    # Line 0 is in no file, so it tells this text's problems from the rest.
    line = Text(text, ((0, Place(0, 1)),))
    parts = list(source.parts)
    parts[part] = replace(parts[part], goal=(*parts[part].goal, line))
    problems = Problems()
    reader = Reader(replace(source, parts=tuple(parts)), problems)
    section = reader.parts[part]
    found = reader.formula(section, line, reader.views[section])
    own = [problem for problem in problems.found if not problem.place.line]
    if found is None or own:
        raise InvalidFile(*(replace(problem, place=Place(1, problem.place.column)) for problem in own))
    return found.line
