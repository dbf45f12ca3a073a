"""Parses every formula of a file, each with the words and functions that its part knows."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from derivant.document.interpret.outline import Section
from derivant.document.interpret.problems import Problems
from derivant.document.source import Text
from derivant.notation.reading.drafts import ANY_INDEX, Draft, Facts, Vocabulary, letter_of, pooled
from derivant.notation.reading.faults import Misread
from derivant.notation.reading.lexicon import GREEK
from derivant.notation.reading.parser import parse
from derivant.notation.tree import Name

RANDOM_KINDS = ("random", "independent", "uncorrelated")
SHAPED_KINDS = ("vector", "matrix")

# Drafts that are kept burden the garbage collector, so only those who meet lines again ask for it.
_remembered = lru_cache(maxsize=1024)(parse)

_EMPTY = Vocabulary()
_INDEX_LIKE = frozenset(map(Name, "ijklmnt"))


@dataclass(eq=False)
class View:
    """The parts that see the same names. They share one reading of the top of the file."""

    sections: tuple[Section, ...]  # whose names are seen
    members: list[Section] = field(default_factory=list)
    vocabulary: Vocabulary = _EMPTY
    # By the identity of the text. One that cannot be parsed is missing.
    drafts: dict[int, Draft] = field(default_factory=dict)

    def texts(self) -> list[tuple[Text, int]]:
        return [*section.formulas for section in (self.sections[0], *self.members)]


def draft(sections: list[Section], problems: Problems, remember: bool) -> tuple[dict[Section, View], Facts]:
    """The view of each part, and the facts of the whole file."""
    parts = sections[1:]
    views: dict[tuple[Section, ...], View] = {}
    for part in parts:
        seen = tuple(part.sees if part.defines or part.declares else part.sees[:-1])
        # What a part uses may name more in its first line, so that counts too.
        views.setdefault((*seen, *part.using), View(seen)).members.append(part)
    for view in views.values():
        view.vocabulary = _vocabulary(view.sections)
    facts = _parse_all(list(views.values()), problems, _remembered if remember else parse)
    return {part: view for view in views.values() for part in view.members}, facts


def _vocabulary(sections: tuple[Section, ...]) -> Vocabulary:
    heads = [(head, "") for section in sections for _, head in section.defines]
    heads += [(head, d.kind) for section in sections for d, unit in section.declares for head in unit]
    if not heads:
        return _EMPTY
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


def _parse_all(
    views: list[View], problems: Problems, parse: Callable[[str, Vocabulary, int], Draft]
) -> Facts:
    """`L(a + b)` is first taken for a function. A line is parsed again if the file shows a guess wrong."""
    for view in views:
        for text, skip in view.texts():
            with suppress(Misread):
                view.drafts[id(text)] = parse(text.value, view.vocabulary, skip)
    facts = _facts(views)
    values, words, has_matrix = frozenset(facts.values), _words_in_use(facts), facts.has_matrix
    spellings = {spelling for spelling, _, _ in words}
    is_settled = True
    for view in views:
        first = view.vocabulary
        view.vocabulary = first._replace(
            values=values, words=first.words | words, has_matrices=first.has_matrices or has_matrix
        )
        is_changed = view.vocabulary.has_matrices != first.has_matrices
        for text, skip in view.texts():
            found = view.drafts[id(text)].facts if id(text) in view.drafts else None
            if not found or is_changed or found.guesses & values or found.runs & spellings:
                is_settled = False
                view.drafts.pop(id(text), None)
                with problems.within(text):
                    view.drafts[id(text)] = parse(text.value, view.vocabulary, skip)
    return facts if is_settled else _facts(views)


def _facts(views: list[View]) -> Facts:
    return pooled([draft.facts for view in views for draft in view.drafts.values()])


def _words_in_use(facts: Facts) -> set[tuple[str, str, str]]:
    r"""Names that nothing defines, but that one line shows to be one name: `\mathrm{SE}`, `s_{xy}`."""
    upright = facts.words - GREEK.keys()
    labelled = {name.name for name in facts.subscripted if name.name.base in ("S", "s")}
    words = {
        (base + label, base, label) for base, _, label in labelled if len(label) == 2 and label.islower()
    }
    return words | {(word, word, "") for word in upright - {word for word, _, _ in words} if len(word) > 1}
