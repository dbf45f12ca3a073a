"""A place among a line's tokens, and the messages for a token that does not belong there."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import lru_cache
lazy from difflib import get_close_matches

from derivant.notation.reading import lexicon
from derivant.notation.reading.drafts import Facts, Vocabulary, Written
from derivant.notation.reading.faults import MAX_NESTING, Misread, Unchecked, too_deep
from derivant.notation.reading.tokens import Token, tokenize
from derivant.notation.tree import Node, Span

CLOSERS = {"(": ")", "[": "]", r"\{": r"\}", "{": "}"}
OPERANDS = frozenset(
    {"letter", "number", "word", "function", "accent", "(", "{", "frac", "binom", "root", "series", "∂", "∇"}
    | {"begin", "⟨", "𝟏"}
)
SIGNS = frozenset("+-±∓")
_DEEPER = {"(": 1, "{": 1, "⟨": 1, "begin": 1, ")": -1, "}": -1, "⟩": -1, "close": -1}


@lru_cache(maxsize=64)
def _spellings(words: frozenset[tuple[str, str, str]]) -> dict[str, tuple[str, str]]:
    return {spelling: (base, label) for spelling, base, label in sorted(words)}


class Cursor(ABC):
    """The grammar is split over several modules, which reach each other's rules through this."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.words = _spellings(vocabulary.words)
        self.tokens = tokenize(text)
        self.position = 0
        self.token = self.tokens[0]
        self.facts = Facts()
        self.nesting = 0
        # In the head of a definition there are no products, so letters side by side are one name.
        self.is_head = False
        # Whether a comparison sign has been passed, so that a wide space may end the statement.
        self.is_right_side = False
        # The kind of bar that would close the innermost group.
        self.bar = ""
        # The sums that enclose this place, each by its index; "" where it names none.
        self.summed: list[str] = []
        self.taken_back: tuple[int, int, Node] | None = None

    @abstractmethod
    def statement(self) -> Node: ...

    @abstractmethod
    def comparison(self) -> Node: ...

    @abstractmethod
    def terms(self) -> Node: ...

    @abstractmethod
    def product(self, *, is_operand: bool = False) -> Node: ...

    @abstractmethod
    def factor(self) -> Node: ...

    @abstractmethod
    def applied(self, name: Written, primes: int) -> Node: ...

    @abstractmethod
    def argument(self) -> Node:
        """What a LaTeX command takes: a group in braces, or else one character."""

    @abstractmethod
    def script(self) -> Node:
        """What stands after `^` or `_`. Unlike other arguments, it takes a whole number."""

    def advance(self, count: int = 1) -> Token:
        token = self.token
        if token.kind != "end":
            self.position += count
            self.token = self.tokens[self.position]
        return token

    def move_to(self, position: int) -> None:
        self.position, self.token = position, self.tokens[position]

    def take_back(self, position: int, factor: Node) -> None:
        """Returns to where a factor started, and keeps it so that nothing is parsed twice."""
        self.taken_back = position, self.position, factor
        self.move_to(position)

    def peek(self, ahead: int = 1) -> Token:
        place = self.position + ahead
        return self.tokens[place if 0 <= place < len(self.tokens) else 0 if place < 0 else -1]

    def accept(self, kind: str) -> bool:
        return self.token.kind == kind and bool(self.advance())

    def since(self, start: int) -> Span:
        return start, self.tokens[self.position - 1].end

    def written(self, span: Span | None) -> str:
        return self.text[slice(*span)] if span else ""

    def shown(self, token: Token) -> str:
        return self.text[token.start : token.end] or token.text

    def enter(self) -> None:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise too_deep((self.token.start, self.token.end))

    def level(self, position: int) -> Iterator[int]:
        """The places from here to the end of the enclosing bracket, other than inside further ones."""
        depth = 0
        for place in range(position, len(self.tokens)):
            if not depth:
                yield place
            depth += _DEEPER.get(self.tokens[place].kind, 0)
            if depth < 0:
                return

    def closing(self, position: int) -> int:
        """The place of the bracket that closes the one at this place, or of the end of the line."""
        return max(self.level(position + 1), default=position)

    def group(self) -> Node:
        """What stands in the bracket that opens here."""
        opening, bar, self.bar = self.advance(), self.bar, ""
        inside = self.statement()
        self.close(opening)
        self.bar = bar
        return inside

    def arguments(self) -> list[Node]:
        opening, bar, self.bar = self.advance(), self.bar, ""
        args = [self.terms()]
        while self.accept(","):
            args.append(self.terms())
        if self.token.kind == "relation" and self.tokens[self.closing(self.position)].kind != "end":
            raise Unchecked("probabilities and indicators of events")
        self.close(opening)
        self.bar = bar
        return args

    def close(self, opening: Token) -> None:
        token, closer = self.token, CLOSERS[opening.text]
        if token.text == closer and token.kind in (")", "}"):
            self.advance()
            return
        if token.kind == "end":
            message = f"this `{opening.text}` is never closed"
            raise Misread((opening.start, opening.start + 1), message, f"add the `{closer}` that ends it")
        if token.kind in (")", "}"):
            message = f"this `{token.text}` does not match the `{opening.text}` before it"
            raise Misread((token.start, token.end), message, f"close that bracket with `{closer}` first")
        raise self.unexpected()

    def missing_operand(self) -> Exception:
        token, before = self.token, self.tokens[self.position - 1]
        if token.kind in ("unknown", "remark", "reason", "dots", "to", "."):
            return self.unexpected()
        if not self.position:
            if token.kind == "end":
                return Misread((0, 1), "this line holds no mathematics", "write `___` to leave a gap")
            message = f"a line cannot start with `{self.shown(token)}`"
            return Misread((token.start, token.end), message, "write what belongs on its left")
        message = f"something is missing after `{self.shown(before)}`"
        cure = "each step must be whole: keep a long one on one line" if token.kind == "end" else ""
        return Misread((before.start, before.end), message, cure or "write a number, a name or a bracket")

    def unexpected(self) -> Exception:
        token = self.token
        shown, span = self.shown(token), (token.start, token.end)
        if token.kind == "|":
            return Unchecked("conditional probabilities and expectations")
        if token.kind == "⟩":
            return Unchecked("angle brackets of this form")
        sides = self.tokens[: self.position], self.tokens[self.position :]
        if token.kind == "to" and not all(any(t.kind == "relation" for t in side) for side in sides):
            return Unchecked("limits")
        if token.kind == "unknown":
            return _unknown(token.text, span)
        if token.kind in ("remark", "reason"):
            return Misread(span, "words stand in the middle of the mathematics", "move them to `why`")
        if token.kind in (")", "}", "close"):
            return Misread(span, f"this `{shown}` closes nothing", "remove it, or add the opening bracket")
        if token.kind == "end":
            return self.missing_operand()
        return Misread(span, f"`{shown}` is out of place here", _CURES.get(token.kind, ""))


_CURES = {
    "arrow": "start a new step at the arrow; for ≥, write `>=`",
    "to": "start a new step at the arrow",
    ",": "write decimals with a point and no separators; if a name before the bracket is a function, "
    "list it under `declare: function`",
    ".": r"write a product with `\cdot` or `*`",
    "dots": r"write the terms on both sides, as in `x_1 + \cdots + x_n`, or say it of `x_i`",
    "_": r"only a name takes a subscript; for a column of ones, write `\mathbf{1}_n`",
    "mark": "an accent goes directly after its letter",
    ":": "move words to `why`, and write a quotient with `/`",
    "relation": "a comparison cannot be part of an expression",
}


def _unknown(text: str, span: Span) -> Misread:
    if text in ("%", r"\%"):
        return Misread(span, "`%` is not read", "write 5% as `0.05`, and start a comment with ` #`")
    if text.startswith("\\") and text[1:].isalpha():
        commands = sorted({*lexicon.SIGNS, *lexicon.KEEPING, *lexicon.UPRIGHT, *lexicon.LEFT, *lexicon.RIGHT})
        joined = [command for command in commands if len(command) > 2 and text[:-1] == command]
        nearest = [f"{joined[0]} {text[-1]}"] if joined else get_close_matches(text, commands, 1, 0.75)
        cure = f"did you mean `{nearest[0]}`?" if nearest else "write out what the macro stands for"
        return Misread(span, f"`{text}` is not a known command", cure)
    name = unicodedata.name(text[-1], f"U+{ord(text[-1]):04X}").lower()
    shown = f"`{text}` ({name})" if text.isprintable() else f"an invisible character ({name})"
    return Misread(span, f"{shown} has no meaning here", "remove it, or type the sign in LaTeX")
