"""Text to tokens. Layout ends here, and LaTeX, Unicode and plain text become one alphabet."""

import re
import unicodedata
from dataclasses import astuple, dataclass, replace
from functools import lru_cache
from string import ascii_letters, digits

from derivant.notation.reading import lexicon
from derivant.notation.reading.faults import MAX_LINE, MAX_NESTING, Misread, too_deep
from derivant.notation.reading.lexicon import SIGNS
from derivant.notation.reading.lookalikes import refuse_lookalikes
from derivant.notation.reading.pairs import TAKES_ARGUMENT, drop_idle_braces, is_argument, join_double_bars
from derivant.notation.reading.pieces import NAMES_OR_PIECES, PIECES, SINGLE, ungrouped

TIGHT, SPACED, WIDE = range(3)


@dataclass(slots=True)
class Token:
    kind: str
    text: str
    start: int
    end: int
    gap: int  # the space before it
    # Each letter is a token, since only the file's names tell which ones spell a word.
    # This is the rest of the run of letters, from this one on.
    run: str = ""
    # The text of the whole name that starts here, if it has a usual form such as `\hat\beta_1`.
    lexeme: str = ""


_LONGEST_WORD = 64
_SIZED = "\\"  # as the run of a bracket, says that it follows `\left` or `\right`
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\*?\s*(?:\[[^\]]{0,20}\]\s*)?(\\[A-Za-z]+|\S)")
_NEXT = re.compile(r"\s*(\\[A-Za-z]+|\S?)")
_NAME = re.compile(r"[^\W\d_][^\W_]*\.?")
_ABBREVIATED_NAME = re.compile(r"(s\.[ed]|d\.f)\.?", re.IGNORECASE)
_CALL = re.compile(r"[A-Za-z]+\(.*\)")
_KEYWORD = re.compile(
    rf"[\s,;(~]*(?:(or|and)\b[\s,~]*$|({lexicon.CONDITION_WORDS})\b(?:\s+(?:all|every|each|any|that)\b)?"
    rf"|({lexicon.REASON_WORDS})\b)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"\s*[“‘„«](.*)[”’“»]\s*", re.DOTALL)
_MOMENT_IN_TWO_TYPES = re.compile(
    r"\\mathbb\{(?:Var|Cov)\}"
    r"|\\(?:math|text)[a-z]*[ {](?:(V)|C)\}?\s*(?:\\!\s*)?(\\[a-z]+\{)?(?(1)ar|ov)(?(2)\}|(?=\s*[(\[\\]))"
)
_MAY_BE_IDLE = re.compile(r"\{(?:\{|(?<![_^]\{)(?<!\\bar\{)(?<!\\hat\{)\s*(?:[{\\∂]|[A-Za-z]\s*\^))")
_MARKS = {r"\wedge": "hat", r"\frown": "hat", r"\sim": "tilde", "-": "bar", r"\_": "bar"}
_SCRIPTS = {r"\underset": "_", r"\overset": "^", r"\stackrel": "^"}
_GROUP = r"\{(?:[^{}]|\{[^{}]*})*}"
_AROUND_SIGNS = re.compile(
    rf"[_^](?:{_GROUP}|\w)|\\(?:underset|overset)\s*{_GROUP}|\\(?:mathop|displaystyle|limits|[,!])|[\s{{}}]"
)
_SIGNS_ALONE = re.compile(r"(?:\\sum|\\prod|[∑∏])+")
_OWN_LETTERS = frozenset([*lexicon.GREEK.values(), *lexicon.SCRIPT_CAPITALS.values()])
# Modifier letters that Unicode does not decompose into the letter they show.
_ODD_SCRIPTS = {"ᵅ": "α", "ᵋ": "ε", "ᶿ": "θ"}


def tokenize(text: str) -> list[Token]:
    """The last token is of kind `end`."""
    if len(text) > MAX_LINE:
        message = f"this line has {len(text):,} characters, and the limit is {MAX_LINE:,}"
        raise Misread((0, 1), message, "give pieces of it names under `define`")
    refuse_lookalikes(text)
    scanner = _Scanner(text if text.isascii() else "".join(map(_plain, text)))
    quoted = _QUOTED.fullmatch(text)
    scanner.scan(*(quoted.span(1) if quoted else (0, len(text))), NAMES_OR_PIECES)
    tokens = scanner.tokens
    while tokens and tokens[-1].kind in (".", ","):
        tokens.pop()
    if _MAY_BE_IDLE.search(text):
        drop_idle_braces(tokens)
    if "||" in text:
        join_double_bars(tokens)
    end = tokens[-1].end if tokens else 0
    tokens.append(Token("end", "", end, end + 1, SPACED))
    return tokens


@lru_cache(maxsize=1024)
def _plain(character: str) -> str:
    """Italic, bold and full-width characters as the ordinary ones."""
    if character in SIGNS or character in _OWN_LETTERS or _shift(character):
        return character
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def _shift(character: str) -> str:
    form = unicodedata.decomposition(character)
    return "_" if form.startswith("<sub>") else "^" if form.startswith("<super>") else ""


@lru_cache(maxsize=1024)
def _spelt_out(lexeme: str) -> tuple[str, str, int, str, list[tuple[str, str, int, int, int, str]]]:
    """The kind, text, length and run of its first token, and the fields of the others."""
    scanner = _Scanner(lexeme)
    scanner.scan(0, len(lexeme))
    first, *rest = scanner.tokens
    return first.kind, first.text, first.end, first.run, [astuple(token)[:-1] for token in rest]


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Token] = []
        self.gap = TIGHT
        self.side = ""  # of the delimiter that comes next, after \left or \right
        self.skips: dict[int, int] = {}  # from a closing brace that is layout to what follows it
        self.environments: list[str] = []
        self.empty_lefts: list[int] = []  # where each `\left.` stood among the tokens
        self._depth = 0  # of limits within limits

    def scan(self, position: int, end: int, pattern: re.Pattern[str] = PIECES) -> None:
        tokens = self.tokens
        singles = SINGLE  # none, while layout has a say in the next token
        while position < end:
            for found in pattern.finditer(self.text, position, end):
                start, stop = found.span()
                gap = SPACED if start > position else TIGHT
                if found.lastindex:
                    if self.gap:
                        gap, self.gap, singles = self.gap, TIGHT, {} if self.side else SINGLE
                    kind, text, length, run, rest = _spelt_out(lexeme := found[0])
                    tokens.append(Token(kind, text, start, start + length, gap, run, lexeme))
                    for kind, text, first, last, gap, run in rest:
                        tokens.append(Token(kind, text, start + first, start + last, gap, run, ""))
                elif (single := singles.get(found[0])) and (single[0] != "}" or self._closes_group(start)):
                    kind, text, run = single
                    tokens.append(Token(kind, text, start, stop, gap, run, ""))
                else:
                    self.gap = self.gap or gap
                    position = self._other(found[0], start, stop)
                    singles = {} if self.gap or self.side else SINGLE
                    if position != stop:
                        break
                position = stop
            else:
                return

    def _closes_group(self, start: int) -> bool:
        """Whether the brace here is no layout, and has something in it."""
        return start not in self.skips and bool(self.tokens) and self.tokens[-1].kind != "{"

    def _drop_empty_braces(self) -> bool:
        if len(self.tokens) > 1 and self.tokens[-2].kind in TAKES_ARGUMENT - {"^", "_"}:
            return False
        self.gap = self.tokens.pop().gap
        if self.tokens and self.tokens[-1].kind in ("^", "_"):
            self.tokens.pop()
        return True

    def _emit(self, kind: str, text: str, start: int, end: int, run: str = "") -> int:
        self.tokens.append(Token(kind, text, start, end, self.gap, run))
        self.gap = TIGHT
        return end

    def _other(self, sign: str, start: int, end: int) -> int:
        """Deals with anything but a plain sign, and returns where to go on."""
        if sign[0] in ascii_letters:
            for k, letter in enumerate(sign):
                self._emit("letter", letter, start + k, start + k + 1, sign[k : k + _LONGEST_WORD])
            return end
        if sign[-1] in digits and sign[0] != "\\":
            return self._emit("number", ungrouped(sign, (start, end)) if "," in sign else sign, start, end)
        if start in self.skips:
            return self.skips.pop(start)
        if self.side:
            return self._delimiter(sign, start, end)
        if sign in SINGLE:
            if sign == "}" and self.tokens and self.tokens[-1].kind == "{" and self._drop_empty_braces():
                return end
            return self._emit(*SINGLE[sign][:2], start, end)
        if sign in ("&", "\\\\", r"\cr"):
            return self._table_mark(sign, start, end)
        if sign in lexicon.LEFT or sign in lexicon.RIGHT:
            self.side = "left" if sign in lexicon.LEFT else "right"
        elif sign in lexicon.WIDE_SPACES:
            self.gap = WIDE
        elif sign in lexicon.SPACES or sign[1:].isspace():
            self.gap = self.gap or SPACED
        elif sign not in lexicon.INVISIBLE:
            return self._command(sign, start, end) if sign[0] == "\\" else self._character(sign, start)
        return end

    def _delimiter(self, sign: str, start: int, end: int) -> int:
        side, self.side = self.side, ""
        kind, text = SIGNS.get(sign, ("unknown", sign))
        if sign == ".":
            if side == "left":
                self.empty_lefts.append(len(self.tokens))
            return end
        if kind == "|" and side == "right" and self.empty_lefts and self._next(end)[0] == "_":
            # `\left. ... \right|_{a = b}` groups what it evaluates.
            first = min(self.empty_lefts.pop(), len(self.tokens))
            opening = self.tokens[first].start if first < len(self.tokens) else start
            self.tokens.insert(first, Token("{", "{", opening, opening, SPACED))
            self._emit("}", "}", start, start)
        return self._emit(kind, side if kind in ("|", "‖") else text, start, end, _SIZED)

    def _table_mark(self, sign: str, start: int, end: int) -> int:
        if sign != "&" and (spacing := re.match(r"\[[-.0-9]+(pt|em|ex|mm|cm)\]", self.text[end : end + 12])):
            end += spacing.end()
        if self.environments and self.environments[-1] in lexicon.MATRICES:
            return self._emit("&" if sign == "&" else "row", sign, start, end)
        self.gap = (self.gap or SPACED) if sign == "&" else WIDE
        return end

    def _next(self, position: int) -> tuple[str, int]:
        found = _NEXT.match(self.text, position)
        return (found[1], found.end()) if found else ("", position)

    def _argument(self, command: str, position: int) -> tuple[int, int, int]:
        """Where the content of a command's argument starts and ends, and where the argument ends."""
        found = _ARGUMENT.match(self.text, position)
        if not found:
            raise Misread((position - len(command), position), f"`{command}` lacks its argument")
        if found[1] != "{":
            return found.start(1), found.end(), found.end()
        depth = 0
        for brace in _BRACE.finditer(self.text, found.start(1)):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                return found.end(), brace.start(), brace.end()
        raise Misread(found.span(1), "this `{` is never closed", "add the `}` that ends it")

    def _command(self, command: str, start: int, end: int) -> int:
        if moment := _MOMENT_IN_TWO_TYPES.match(self.text, start):
            return self._emit("function", "Var" if "V" in moment[0] else "Cov", start, moment.end())
        if command in _SCRIPTS and self._is_on_sum_sign(command, end):
            return self._limit(command, start, end)
        if _SCRIPTS.get(command) == "^" and (accent := self._accent(command, end)):
            return self._emit("accent", accent, start, self._argument(command, end)[2])
        if command == r"\rm" and self._next(end)[0] == "{":
            return self._upright(r"\mathrm", start, end)
        if command == r"\underline" and self.text[:start].rstrip("{ ").endswith("^"):
            return self._emit("unchecked", "falling factorials", start, end)
        if command in lexicon.SWITCHES:
            return self._switch(command, start, end)
        if command in lexicon.DROPPING:
            self.gap = WIDE if command == r"\hspace" else self.gap
            return self._argument(command, end)[2]
        if command in lexicon.DROPPING_THEN_KEEPING:
            return self._keep(command, self._argument(command, end)[2])
        if command in lexicon.KEEPING:
            return self._keep(command, end)
        if command in lexicon.UPRIGHT:
            return self._upright(command, start, end)
        if command in (r"\begin", r"\end"):
            return self._environment(command, start, end)
        if command in lexicon.SCRIPT or command in lexicon.BLACKBOARD:
            first, last, after = self._argument(command, end)
            content = self.text[first:last].strip()
            if command in lexicon.BLACKBOARD:
                return self._emit(*SIGNS[lexicon.BLACKBOARD_SIGNS.get(content, "ℝ")], start, after)
            if content in lexicon.SCRIPT_CAPITALS:
                return self._emit("letter", lexicon.SCRIPT_CAPITALS[content], start, after)
            return self._keep(command, end)
        if command == r"\not" and self._next(end)[0] == "=":
            return self._emit("relation", "≠", start, self._next(end)[1])
        return self._emit("unknown", command, start, end)

    def _accent(self, command: str, position: int) -> str:
        r"""The hat of `\overset{\wedge}{\beta}`."""
        first, last, after = self._argument(command, position)
        base = self._next(self._argument(command, after)[0])[0]
        is_letter = base.isalpha() or SIGNS.get(base, "")[:1] == ("letter",)
        return _MARKS.get(self.text[first:last].strip(), "") if is_letter else ""

    def _is_on_sum_sign(self, command: str, position: int) -> bool:
        first, last, _ = self._argument(command, self._argument(command, position)[2])
        return bool(_SIGNS_ALONE.fullmatch(_AROUND_SIGNS.sub("", self.text[first:last])))

    def _limit(self, command: str, start: int, end: int) -> int:
        r"""`\underset{i=1}{\sum}` becomes the tokens of `\sum_{i=1}`. LyX puts the lower limit in `[]`."""
        first, last, after = self._argument(command, end)
        scripts = [(_SCRIPTS[command], first, last)]
        if self.text[end] == "[" and "]" in self.text[end:first]:
            scripts.append(("_", end + 1, self.text.index("]", end)))
        first, last, after = self._argument(command, after)
        if (depth := self._depth) >= MAX_NESTING:
            raise too_deep((start, end))
        self._depth += 1
        self.scan(first, last)
        for mark, first, last in scripts:
            self._emit(mark, mark, first, first)
            self._emit("{", "{", first, first)
            self.scan(first, last)
            self._emit("}", "}", last, after)
        self._depth = depth
        return after

    def _keep(self, command: str, position: int) -> int:
        """Goes on into the argument as if neither the command nor its braces were there."""
        first, last, after = self._argument(command, position)
        if command in (r"\mathbf", r"\boldsymbol", r"\bm") and self.text[first:last] == "1":
            return self._emit(*SIGNS["𝟏"], first, after)
        if last == after:
            return first
        if is_argument(self.tokens, len(self.tokens)):
            return first - 1
        if command.endswith("brace") and (note := self._next(after))[0] in ("_", "^"):
            after = self._argument(note[0], note[1])[2]
        self.skips[last] = after
        return first

    def _switch(self, command: str, start: int, end: int) -> int:
        r"""`{\bf x}` and `{\color{red} + x}`: the braces only say how far the style reaches."""
        if command == r"\color":
            end = self._argument(command, end)[2]
        tokens = self.tokens
        if command == r"\rm" and (word := re.compile(r"\s*([A-Za-z]{2,})").match(self.text, end)):
            in_braces = bool(tokens) and tokens[-1].kind == "{"
            end = self._emit("word", word[1], start, word.end())
            place = len(tokens) - 2 if in_braces else -1
        else:
            place = len(tokens) - 1 if tokens and tokens[-1].kind == "{" else -1
        if (
            place >= 0
            and tokens[place].text == self.text[tokens[place].start]
            and not is_argument(self.tokens, place)
        ):
            _, last, after = self._argument("{", tokens.pop(place).start)
            self.skips[last] = after
        elif command == r"\color" and self._next(end)[0] == "{":
            return self._keep(command, end)
        return end

    def _upright(self, command: str, start: int, end: int) -> int:
        first, last, after = self._argument(command, end)
        content = self.text[first:last]
        word = re.sub(r"\\[ ,;!]|~", " ", content).strip()
        is_prose = command.startswith((r"\text", r"\mbox"))
        kinds = [token.kind for token in self.tokens[-2:]]
        if is_prose and word and (kinds[-1:] == ["_"] or kinds == ["_", "{"]):
            return self._emit("word", word, start, after)
        if (keyword := _KEYWORD.match(content)) and (is_prose or keyword[1]):
            if keyword[1]:
                return self._emit(keyword[1].lower(), word, start, after)
            if keyword[2] and "(" not in keyword[0]:
                self._emit("for", keyword[2].lower(), start, first + keyword.end())
                self.skips[last] = after
                return first + keyword.end()
            if keyword[3] and self.tokens and not content.rstrip().endswith(")"):
                return self._emit("reason", word, start, after)
        stands_off = content != content.strip() or self.gap == WIDE
        if _NAME.fullmatch(word) and not (is_prose and stands_off and self._is_aside(word, after)):
            if len(word) == 1 and word != "E":
                return self._emit("letter", word, start, after)
            return self._emit("word", word, start, after)
        if not word:
            self.gap = self.gap or SPACED
            return after
        if word.replace(" ", "") in lexicon.UNCHECKED_FUNCTIONS:
            return self._emit("word", word.replace(" ", ""), start, after)
        if not stands_off and _ABBREVIATED_NAME.fullmatch(word):
            return self._emit("word", word.replace(".", ""), start, after)
        if not stands_off and _CALL.fullmatch(word):
            return self._keep(command, end)
        if is_prose and (re.search(r"[^\W\d_]{2}|\(.*\)|\w\.\w", word) or word in ".,;"):
            return self._emit("," if word in ",;" else "remark", word, start, after)
        return self._keep(command, end)

    def _is_aside(self, word: str, after: int) -> bool:
        """Whether a lone word, set off by space, stands where no factor is needed."""
        if len(word) == 1 or word.isupper() or word in lexicon.FUNCTIONS:
            return False
        if not self.tokens:
            return word.islower()
        return self.tokens[-1].kind in ("letter", "number", ")", "}", ",") and self._next(after)[0] != "("

    def _environment(self, command: str, start: int, end: int) -> int:
        first, last, after = self._argument(command, end)
        name = self.text[first:last].strip().rstrip("*")
        if command == r"\end":
            self.environments = self.environments[:-1]
        else:
            self.environments.append(name)
            if name in ("array", "alignat", "alignedat"):
                after = self._argument(command, after)[2]
        if name in lexicon.MATRICES or name.endswith("cases"):
            return self._emit("begin" if command == r"\begin" else "close", name, start, after)
        return after

    def _character(self, character: str, start: int) -> int:
        if shift := _shift(character):
            return self._raised_or_lowered(shift, start)
        if unicodedata.decomposition(character).startswith("<fraction>"):
            above, _, below = unicodedata.normalize("NFKC", character).partition("⁄")
            self._emit("frac", "frac", start, start + 1)
            for part in (above, below):
                for kind, text in (("{", "{"), ("number", part or "1"), ("}", "}")):
                    self._emit(kind, text, start, start + 1)
            return start + 1
        letter, *marks = list(unicodedata.normalize("NFD", character))
        if (letter in _OWN_LETTERS or (letter.isascii() and letter.isalpha())) and all(
            mark in SIGNS for mark in marks
        ):
            self._emit("letter", letter, start, start + 1)
            for mark in marks:
                self._emit(*SIGNS[mark], start, start + 1)
            return start + 1
        return self._emit("unknown", character, start, start + 1)

    def _raised_or_lowered(self, shift: str, start: int) -> int:
        """`xᵢ₊₁` becomes the tokens of `x_{i+1}`."""
        end = start
        while end < len(self.text) and _shift(self.text[end]) == shift:
            end += 1
        shown = (_ODD_SCRIPTS.get(c) or unicodedata.normalize("NFKC", c)[0] for c in self.text[start:end])
        inner = _Scanner("".join(shown))
        inner.scan(0, end - start)
        self.gap = TIGHT
        self._emit(shift, shift, start, start)
        self._emit("{", "{", start, start)
        self.tokens += (replace(t, start=t.start + start, end=t.end + start) for t in inner.tokens)
        return self._emit("}", "}", end, end)
