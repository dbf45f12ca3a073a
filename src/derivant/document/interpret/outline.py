"""The parts of a file, their names, and the names that each defines or declares. No formula is parsed yet."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple
lazy from difflib import get_close_matches

from derivant.document.interpret.problems import Problems
from derivant.document.source import Declaration, PartSource, Preamble, Source, Text
from derivant.notation.reading.heads import Head, parse_definition, parse_heads


def is_gap(text: Text) -> bool:
    """Also `= ___`, and a line with a gap anywhere in it."""
    return "___" in text.value.replace("\\", "")


class Defining(NamedTuple):
    text: Text
    head: Head


class Declaring(NamedTuple):
    declaration: Declaration
    heads: tuple[Head, ...]  # several for `(X_i, Y_i)`


@dataclass(eq=False)
class Section:
    """The top of the file, or a part."""

    preamble: Preamble
    source: PartSource | None = None
    number: int = 0
    name: str = ""
    using: list[Section] = field(default_factory=list)
    # The top, the parts behind it that define, declare or assume anything, and itself, in that order.
    sees: list[Section] = field(default_factory=list)
    defines: list[Defining] = field(default_factory=list)
    declares: list[Declaring] = field(default_factory=list)
    # Each formula, and how many tokens at its start are the head of a definition.
    formulas: list[tuple[Text, int]] = field(default_factory=list)


def outline(source: Source, problems: Problems) -> list[Section]:
    """The top of the file, then each part."""
    top = _section(source.preamble, None, problems)
    top.sees = [top]
    sections = [top]
    named: dict[str, Section] = {}
    for number, part in enumerate(source.parts, 1):
        section = _section(part.preamble, part, problems)
        section.number = number
        section.name = _spaced(part.name) if part.name else f"part {number}" if len(source.parts) > 1 else ""
        for text in part.using:
            if _spaced(text) not in named:
                _refuse_use(text, section, source, list(named), problems)
            elif named[_spaced(text)] not in section.using:
                section.using.append(named[_spaced(text)])
        seen = {top}.union(*[used.sees if _has_preamble(used) else used.sees[:-1] for used in section.using])
        section.sees = [*sorted(seen, key=attrgetter("number")), section]
        if part.name and section.name in named:
            message = f"an earlier part is also named `{section.name}`"
            problems.add(part.name, None, message, "give each part a name of its own")
        named.setdefault(section.name, section)
        sections.append(section)
    return sections


def _has_preamble(section: Section) -> bool:
    return bool(section.defines or section.declares or section.preamble.assume)


def _spaced(text: Text) -> str:
    return " ".join(text.value.split())


def _refuse_use(text: Text, section: Section, source: Source, earlier: list[str], problems: Problems) -> None:
    name = _spaced(text)
    if name == section.name:
        problems.add(text, None, "a part cannot use itself", "name an earlier part, or remove this")
    elif any(part.name and _spaced(part.name) == name for part in source.parts):
        problems.add(text, None, f"the part `{name}` comes later", "move it before the part that uses it")
    else:
        nearest = get_close_matches(name, earlier, 1, 0)
        cure = f"the nearest name is `{nearest[0]}`" if nearest else "only earlier parts can be used"
        problems.add(text, None, f"no part is named `{name}`", cure)


def _section(preamble: Preamble, part: PartSource | None, problems: Problems) -> Section:
    section = Section(preamble, part)
    for text in preamble.define:
        with problems.within(text):
            section.defines.append(Defining(text, parse_definition(text.value)))
    for declaration in preamble.declare:
        with problems.within(declaration.name):
            section.declares.append(Declaring(declaration, parse_heads(declaration.name.value)))
    plain = [*preamble.assume, *[*declaration.sizes for declaration, _ in section.declares]]
    if part:
        plain += [text for step in part.steps for text in step.math + step.at if not is_gap(text)]
        plain += part.goal + part.solve_for
    section.formulas = [(text, head.end + 1) for text, head in section.defines] + [
        (text, 0) for text in plain
    ]
    return section
