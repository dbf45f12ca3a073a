"""The name that a definition or a declaration introduces."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, cast

from derivant.notation.reading import lexicon, names, words
from derivant.notation.reading.drafts import Vocabulary, Written, unsquared
from derivant.notation.reading.faults import Misread, Unchecked
from derivant.notation.reading.parser import Parser
from derivant.notation.reading.tokens import tokenize
from derivant.notation.tree import TWO, Name, Node


class Head(NamedTuple):
    """What stands before the `=` of a definition, or alone in a declaration."""

    name: Written
    parameters: tuple[Node, ...]  # names, or their squares
    squared: bool
    word: str  # the run of letters that spells the name, if there is one
    end: int  # the place of the token after it

    @property
    def arguments(self) -> tuple[Written, ...]:
        """The names in the parameters."""
        return cast(tuple[Written, ...], tuple(map(unsquared, self.parameters)))


@lru_cache(maxsize=256)
def parse_definition(text: str) -> Head:
    tokens = tokenize(text)
    equals = next((token for token in tokens if token.text == "="), None)
    if not equals:
        cure = "write `name = expression`; other statements belong under `assume`"
        raise Misread((0, len(text)), "a definition needs `=`", cure)
    head = parse_head(text)
    if tokens[head.end].text != "=":
        span = (tokens[0].start, len(text[: equals.start].rstrip()))
        cure = "put one name there; an equation that is taken as true belongs under `assume`"
        raise Misread(span, "the left side of a definition is not a name", cure)
    return head


@lru_cache(maxsize=256)
def parse_head(text: str) -> Head:
    p = _HeadParser(text, Vocabulary())
    try:
        return p.head()
    except Unchecked as unchecked:
        raise Misread((0, len(text)), "this cannot be a name", unchecked.reason) from None


@lru_cache(maxsize=256)
def parse_heads(text: str) -> tuple[Head, ...]:
    """A declared name, or several in one bracket."""
    tokens = tokenize(text)
    pieces = [(0, len(text))]
    if tokens[0].text == "(" and tokens[-2].text == ")":
        p = _HeadParser(text, Vocabulary())
        cuts = [tokens[0], *(tokens[k] for k in p.level(1) if tokens[k].kind in (",", ")"))]
        pieces = [(before.end, after.start) for before, after in pairwise(cuts)] or pieces
    heads = []
    for start, end in pieces:
        piece = " " * start + text[start:end]
        heads.append(parse_head(piece))
        if tokenize(piece)[heads[-1].end].kind != "end":
            raise Misread((start, end), "this is not a name", "list names with commas between them")
    return tuple(heads)


class _HeadParser(Parser):
    def head(self) -> Head:
        self.is_head = True
        word = self._spell_whole_run()
        self._separate_arguments({Name(self.token.text)})
        written = names.name(self)
        name = unsquared(written)  # `\widehat{\sigma^2}` has its square under the accent.
        if not isinstance(name, Written):
            raise Misread(name.span, "this cannot be a name", r"use letters, as in `m` or `\mathrm{RSS}`")
        squared = name is not written or self._squared()
        name = names.suffixed(self, name)
        for _ in range(self._primes()):
            name = names.suffixed(self, names.with_accent(self, name, "prime"))
        if self.token.kind == "^" and self.peek(2).text == "(":  # x^{(i)}
            self.advance()
            name = names.with_pieces(self, name, [self.argument()])
        parameters = self.arguments() if self.token.kind == "(" else []
        arguments = [*map(unsquared, parameters)]
        for parameter in arguments:
            if not isinstance(parameter, Written) or arguments.count(parameter) > 1:
                cure = "give each argument a name of its own, as in `S(a, b)`"
                raise Misread(parameter.span, "this cannot be the name of an argument", cure)
        squared = squared or self._squared()
        return Head(name, tuple(parameters), squared, word, self.position)

    def _squared(self) -> bool:
        if self.token.kind != "^" or self.peek(2).text == "(" or "'" in (self.peek().kind, self.peek(2).kind):
            return False
        start = self.advance().start
        if self.script() != TWO:
            raise Misread(
                self.since(start), "the only power that a name may have is 2", "move it to the other side"
            )
        return True

    def _spell_whole_run(self) -> str:
        """In a head, a run of letters is one name."""
        first = next((k for k, token in enumerate(self.tokens) if token.kind not in ("accent", "{")), 0)
        if (
            self.tokens[first].run in lexicon.ACCENT_WORDS
            and self.tokens[first + len(self.tokens[first].run)].text == "("
        ):
            first += len(self.tokens[first].run) + 1
        token = self.tokens[first]
        word = token.text if token.kind == "word" else token.run if token.kind == "letter" else ""
        if token.kind == "letter":
            word = next((word[: -len(a)] for a in lexicon.ACCENT_WORDS if word[1:].endswith(a)), word)
        if word in lexicon.OPEN_FUNCTIONS or word == "Cov" or token.kind == "function":
            span = (token.start, max(token.end, token.start + len(word)))
            cure = "choose another name; a known value belongs under `assume`"
            raise Misread(span, f"`{self.written(span)}` is a known function, and cannot be a name", cure)
        if len(word) < 2 or word in lexicon.GREEK:
            return ""
        base, _, label = words.word_name(self, word, 0).name
        self.words = {word: (base, label)}
        return word
