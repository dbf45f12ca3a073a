"""Parses every formula of a file, each with the words and functions that its part knows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from derivant.document.interpret.outline import Section, is_gap
from derivant.document.interpret.problems import Problems
from derivant.document.source import Text
from derivant.notation.reading.drafts import ANY_INDEX, Draft, Facts, Vocabulary, letter_of
from derivant.notation.reading.faults import Misread
from derivant.notation.reading.lexicon import GREEK
from derivant.notation.reading.parser import parse
from derivant.notation.tree import Name

RANDOM_KINDS = ("random", "independent", "uncorrelated")
SHAPED_KINDS = ("vector", "matrix")

_INDEX_LIKE = frozenset(map(Name, "ijklmnt"))


@dataclass(eq=False)
class View:
    """The parts that see the same names. They share one reading of the top of the file."""

    sections: tuple[Section, ...]  # whose names are seen
    members: list[Section] = field(default_factory=list)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    # By the identity of the text. One that cannot be parsed is missing.
    drafts: dict[int, Draft] = field(default_factory=dict)

    def texts(self) -> Iterator[tuple[Text, int]]:
        """Each formula, and how many tokens at its start are the head of a definition."""
        for section in dict.fromkeys((self.sections[0], *self.members)):
            yield from ((text, head.end + 1) for text, head in section.defines)
            plain = [*section.preamble.assume]
            plain += (size for declaration, _ in section.declares for size in declaration.sizes)
            if part := section.source:
                plain += (text for step in part.steps for text in (*step.math, *step.at) if not is_gap(text))
                plain += (*part.goal, *part.solve_for)
            yield from ((text, 0) for text in plain)

    def facts(self) -> list[Facts]:
        return [draft.facts for draft in self.drafts.values()]


def draft(sections: list[Section], problems: Problems) -> dict[Section, View]:
    """The view of each part."""
    top, *parts = sections
    views: dict[tuple[Section, ...], View] = {}
    for part in parts:
        # What a part uses may name more in its first line, so that counts too.
        seen = tuple(s for s in part.sees if s is top or s is not part or s.defines or s.declares)
        views.setdefault(seen, View(seen)).members.append(part)
    for view in views.values():
        view.vocabulary = _vocabulary(view.sections)
    _parse_all(list(views.values()), problems)
    return {part: view for view in views.values() for part in view.members}


def _vocabulary(sections: tuple[Section, ...]) -> Vocabulary:
    heads = [(head, "") for section in sections for _, head in section.defines]
    heads += [(head, d.kind) for section in sections for d, unit in section.declares for head in unit]
    words, functions, named = set(), set(), set()
    for head, kind in heads:
        name = head.name.name
        if head.word:
            words.add((head.word, name.base, name.label if head.word != name.base else ""))
        elif len(name.label) > 1 and (name.base + name.label).isalpha() and not set(name.label) <= set("ijk"):
            words.add((name.base + name.label, name.base, name.label))
        if head.parameters or kind == "function":
            functions.add(name)
            if head.name.pieces and all(letter_of(piece) in _INDEX_LIKE for piece in head.name.pieces):
                functions.add(name._replace(label=ANY_INDEX))
        else:
            named.add(name)
    kinds = {kind for _, kind in heads}
    return Vocabulary(
        frozenset(words),
        frozenset(functions),
        frozenset(named - functions),
        has_random=not kinds.isdisjoint(RANDOM_KINDS),
        has_matrices=not kinds.isdisjoint(SHAPED_KINDS),
    )


def _parse_all(views: list[View], problems: Problems) -> None:
    """`L(a + b)` is first taken for a function. A line is parsed again if the file shows a guess wrong."""
    for view in views:
        for text, skip in view.texts():
            with suppress(Misread):
                view.drafts[id(text)] = parse(text.value, view.vocabulary, skip)
    facts = [found for view in views for found in view.facts()]
    values = frozenset(name for found in facts for name in found.values)
    words = _words_in_use(facts)
    spellings = {spelling for spelling, _, _ in words}
    has_matrix = any(found.has_matrix for found in facts)
    for view in views:
        first = view.vocabulary
        view.vocabulary = first._replace(
            values=values, words=first.words | words, has_matrices=first.has_matrices or has_matrix
        )
        is_changed = view.vocabulary.has_matrices != first.has_matrices
        for text, skip in view.texts():
            found = view.drafts[id(text)].facts if id(text) in view.drafts else None
            if not found or is_changed or found.guesses & values or found.runs & spellings:
                view.drafts.pop(id(text), None)
                with problems.within(text):
                    view.drafts[id(text)] = parse(text.value, view.vocabulary, skip)


def _words_in_use(facts: list[Facts]) -> set[tuple[str, str, str]]:
    r"""Names that nothing defines, but that one line shows to be one name: `\mathrm{SE}`, `s_{xy}`."""
    upright = {word for found in facts for word in found.words if word not in GREEK}
    labelled = {name.name for found in facts for name in found.subscripted if name.name.base in ("S", "s")}
    words = {
        (base + label, base, label) for base, _, label in labelled if len(label) == 2 and label.islower()
    }
    return words | {(word, word, "") for word in upright - {word for word, _, _ in words} if len(word) > 1}
