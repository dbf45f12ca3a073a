"""Names, with the accents and subscripts that belong to them."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from derivant.notation.reading import lexicon
from derivant.notation.reading.cursor import SIGNS, Cursor
from derivant.notation.reading.drafts import DEFAULT_INDICES, DOT, Mean, Word, Written, label_of
from derivant.notation.reading.faults import MAX_DIGITS, Misread, Unchecked, two_readings
from derivant.notation.reading.lexicon import FUNCTIONS, GREEK
from derivant.notation.reading.tags import take_tag
from derivant.notation.reading.tokens import WIDE, Token
from derivant.notation.reading.words import ACCENT_WORD, WHOLE_GREEK, spelling, word_name
from derivant.notation.tree import Mul, Name, Node, Number, Pow
from derivant.notation.walk import walk

_COUNTERS = frozenset(map(Name, "ijkmn"))  # as in k2^k
_DELTA = Name("Δ")
_DIGITS = {str(digit): Fraction(digit) for digit in range(10)}
_WORD = re.compile("[A-Za-z]+")
_MOMENT_LETTERS = ("V", "D", "M")  # Some books write V[X] or D[X] for the variance, and M[X] for the mean.
_SQUARE_INDEX = re.compile(r"\w+(,\w+)*|[\w,+*-]*[ijk][\w,+*-]*|[lmnt][-+]\d+")


def numeral(token: Token) -> Number:
    text, span = token.text, (token.start, token.end)
    if text in _DIGITS:
        return Number(_DIGITS[text], span)
    digits, _, exponent = text.lower().partition("e")
    if len(exponent) > 6 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
        message = f"this number has more than {MAX_DIGITS:,} digits"
        raise Misread(span, message, "write it as a power, or use a letter for it")
    return Number(Fraction(text), span=span)


def name(p: Cursor) -> Node:
    """The name that starts here, in any spelling."""
    token = p.token
    if token.kind == "letter":
        kind, text, length = spelling(p)
        if kind == "name":
            return lettered(p, text, length)
        if text not in lexicon.ACCENT_WORDS:
            raise Misread((token.start, token.start + length), f"`{token.run[:length]}` cannot be a name")
        found = accented(p, text)
    elif token.kind == "word":
        found = word_name(p, p.advance().text, token.start)
        p.facts.words.add(token.text)
    elif token.kind == "accent":
        found = accented(p)
    elif token.text in ("Σ", "Π"):
        found = Written(Name(p.advance().text), span=(token.start, token.end))
    elif token.kind == "{":
        p.enter()
        opening = p.advance()
        found = name(p)
        p.close(opening)
        p.nesting -= 1
    else:
        raise Misread(
            (token.start, token.end), "a name is needed here", r"write one such as `a` or `\hat\beta_1`"
        )
    return suffixed(p, found) if isinstance(found, Written) else found


def lettered(p: Cursor, text: str, length: int) -> Written:
    """The name that starts here, with all that follows it as part of the name."""
    token = p.advance(length)
    if p.summed and len(token.run) == 2 and token.run[1] in "ijk":
        _refuse_unlowered_index(p, token)
    if text == _DELTA.base and (change := _change(p, token.start)):
        return change
    if length == 1 and len(text) == 1:
        return suffixed(p, Written(Name(text), span=(token.start, token.end)))
    return suffixed(p, word_name(p, text, token.start))


def _change(p: Cursor, start: int) -> Written | None:
    """`Δx` is one name, unless the file has a Δ of its own."""
    token, known = p.token, p.vocabulary
    if token.kind == "_" or _DELTA in known.values | known.named | known.functions:
        return None
    is_name = token.kind == "accent" or (
        token.kind in ("letter", "word") and token.text not in ("Δ", *FUNCTIONS)
    )
    if token.gap == WIDE or not is_name:
        p.facts.values.add(_DELTA)
        return None
    if token.kind == "letter" and spelling(p)[0] != "name":
        return None
    p.enter()
    changed = name(p)
    p.nesting -= 1
    if not isinstance(changed, Written):
        raise Unchecked("changes in anything but a name")
    p.facts.guesses.add(_DELTA)
    whole = changed.name._replace(base=_DELTA.base + changed.name.base)
    return Written(whole, changed.pieces, changed.style, p.since(start))


def _refuse_unlowered_index(p: Cursor, token: Token) -> None:
    letter, index = token.run[0], token.run[1]
    is_summed = index in p.summed or (index == "i" and "" in p.summed)
    after = p.tokens[p.position + (p.token.run == index)]
    if not is_summed or token.run in p.words or after.kind == "_":
        return
    span = (token.start, token.start + 2)
    if token.run in GREEK and (letter in "xX" or f"{letter}_" in p.text):
        raise two_readings(span, token.run, f"{letter}_{index}", "\\" + token.run)
    if letter in "xyzwXYZ" or f"{letter}_" in p.text:
        raise two_readings(span, token.run, f"{letter}_{index}", rf"{letter} \cdot {index}")


def _start(node: Node) -> int:
    return node.span[0] if node.span else 0


def with_accent(p: Cursor, name: Written, accent: str, start: int | None = None) -> Written:
    span = p.since(_start(name) if start is None else start)
    return Written(name.name.accented(accent), name.pieces, name.style, span)


def with_pieces(
    p: Cursor, name: Written, pieces: list[Node], style: Literal["run", "list", "square"] = "run"
) -> Written:
    joined = (*name.pieces, *pieces)
    base, accents, _ = name.name
    label = label_of(joined)
    if p.words.get(base + label, (base, label)) != (base, label):  # `L_{xy}` where `Lxy` is defined
        return Written(Name(base + label, accents), span=p.since(_start(name)))
    return Written(Name(base, accents, label), joined, style, span=p.since(_start(name)))


def suffixed(p: Cursor, name: Written) -> Written:
    """Takes in the subscripts and accents that follow, in any spelling and order."""
    while True:
        token = p.token
        kind = token.kind
        if kind == "_":
            name = _subscripted(p, name)
        elif kind == "mark":
            name = with_accent(p, name, p.advance().text)
        elif kind == "^" and (count := _star(p)):
            p.advance(count)
            name = with_accent(p, name, "star")
        elif kind == "^" and (p.peek().kind, p.peek(2).text) == ("{", "*"):  # `x^{*T}` is x* to the T.
            star = replace(token, kind="mark", text="star")
            p.tokens[p.position : p.position + 3] = star, token, p.peek()
            p.move_to(p.position)
        elif kind == "^" and (tag := take_tag(p, name)):
            name = suffixed(p, name) if p.token.kind == "_" else name
            return with_pieces(p, name, [Word(tag)], name.style)
        elif token.gap:
            return name
        elif kind == "letter" and len(token.run) > 2 and (accent := ACCENT_WORD.match(token.run)):
            p.advance(accent.end())
            name = with_accent(p, name, accent[0])
        elif kind == "number" and not name.pieces and token.text.isdigit() and _ends_in_letter(p):
            if name.name in _COUNTERS and p.peek().kind == "^" and p.peek(2).kind != "number":
                letter, span = name.name.base, (_start(name), token.end)
                raise two_readings(
                    span, p.written(span), f"{letter}_{token.text}", rf"{letter} \cdot {token.text}"
                )
            name = with_pieces(p, name, [numeral(p.advance())])
        elif token.text == "[" and not token.run and _is_square_index(p, name):
            name = with_pieces(p, name, _pieces(p, "]")[0], "square")
        else:
            return name


def _ends_in_letter(p: Cursor) -> bool:
    before = p.tokens[p.position - 1]
    return before.kind in ("letter", "mark") and p.text[before.end - 1] != "}"


def _star(p: Cursor) -> int:
    if p.peek().text == "*":
        return 2
    return 4 if (p.peek().kind, p.peek(2).text, p.peek(3).kind) == ("{", "*", "}") else 0


def _is_square_index(p: Cursor, name: Written) -> bool:
    """`x[i + 1]` is an entry, but `a[b + c]` and `n[n + 1]` are products."""
    if name.name in p.vocabulary.functions or (name.pieces and name.style != "square"):
        return False
    inside = p.tokens[p.position + 1 : p.closing(p.position)]
    if name.name == Name("E") and Name("E") not in p.vocabulary.named:
        return False
    may_be_moment = p.vocabulary.has_random and name.name.base in _MOMENT_LETTERS
    if may_be_moment and any(t.text.isupper() for t in inside[:1]):
        return False
    if any(len(t.run) > 1 or t.text == name.name.base or t.kind == "_" for t in inside):
        return False
    return bool(_SQUARE_INDEX.fullmatch("".join(token.text for token in inside)))


def _subscripted(p: Cursor, name: Written) -> Written:
    mark = p.advance()
    token = p.token
    if token.kind == "letter" and token.run in lexicon.ACCENT_WORDS:
        p.advance(len(token.run))
        return with_accent(p, name, token.run)
    if name.pieces and not isinstance(name.pieces[-1], (Number, Word)):
        cure = "put all of it in one pair of braces, as in `x_{i,j}`"
        raise Misread((mark.start, mark.end), "this name has a second subscript", cure)
    if token.kind in ("{", "("):
        pieces, has_commas = _pieces(p, "}" if token.kind == "{" else ")")
        return with_pieces(p, name, pieces, "list" if has_commas else "run")
    return with_pieces(p, name, _unbraced(p, name))


def _unbraced(p: Cursor, name: Written) -> list[Node]:
    """A subscript without braces is one letter or number, where what follows leaves no doubt."""
    token, base = p.token, name.name.base
    run, after = token.run, p.peek(len(token.run) or 1)
    if token.kind == "letter" and len(run) > 1:
        if run in GREEK and run not in ("xi", "pi"):
            p.advance(len(run))
            return [Written(Name(GREEK[run]), span=p.since(token.start))]
        is_named = base + run in p.words or name.name._replace(label=run) in p.vocabulary.named
        if is_named or (p.is_head and not set(run) <= set("ijk")):
            p.advance(len(run))
            return [Word(run)]
        rest = run[1:]
        is_factor = (
            after.kind == "_"
            or after.text == "["
            or rest in FUNCTIONS
            or rest in p.words
            or WHOLE_GREEK.fullmatch(rest)
            or ACCENT_WORD.fullmatch(rest[1:])
        )
        if not is_factor and (run[0] not in "ijk" or len(rest) > 1 or rest in "ijk"):
            span = (_start(name), token.start + len(run))
            stem = p.written(name.span)
            raise two_readings(span, p.written(span), f"{stem}_{{{run}}}", f"{stem}_{run[0]} {rest}")
    elif token.kind == "letter" and after.kind == "number" and not after.gap and token.run:
        span, stem = (_start(name), after.end), p.written(name.span)
        first, second = f"{stem}_{{{token.text}{after.text}}}", rf"{stem}_{token.text} \cdot {after.text}"
        raise two_readings(span, p.written(span), first, second)
    return _piece(p, is_alone=True)


def _piece(p: Cursor, *, is_alone: bool = False) -> list[Node]:
    token = p.token
    span = (token.start, token.end)
    if token.kind == "letter":
        is_greek = not is_alone and len(token.run) > 2 and token.run in GREEK
        p.advance(len(token.run) if is_greek else 1)
        piece = Written(Name(GREEK[token.run] if is_greek else token.text), span=span)
        return [suffixed(p, piece) if not is_alone and p.token.kind in ("_", "mark") else piece]
    if token.kind == "number":
        p.advance()
        if token.text.isdigit():
            return [numeral(token) if token.text[0] != "0" or len(token.text) == 1 else Word(token.text)]
        if re.match(r"\.[09][0-9]", token.text):  # as in the quantile z_{.975}
            return [Word("0" + token.text)]
        return (
            [DOT, numeral(replace(token, text=token.text[1:]))]
            if token.text[0] == "."
            else [Word(token.text)]
        )
    if token.kind == "accent":
        marked = accented(p)
        has_own = not is_alone and p.token.kind == "_"
        return [suffixed(p, marked) if has_own and isinstance(marked, Written) else marked]
    if token.kind in (".", "dots") or token.text == "·":
        return [DOT] * (len(p.shown(p.advance())) if p.shown(token)[0] == "." else bool(p.advance()))
    if token.kind in ("word", "function", "unchecked", "series", "*", "+", "-"):
        p.advance()
        return [Word(token.text if token.kind == "word" else p.shown(token).lstrip("\\"), span=span)]
    raise p.missing_operand()


def _pieces(p: Cursor, closer: str) -> tuple[list[Node], bool]:
    """What stands in the bracket of a subscript, and whether commas divide it."""
    p.enter()
    end = p.closing(p.position)
    opening = p.advance()
    inside = p.tokens[p.position : end]
    kinds = {token.kind for token in inside}
    # x_{(i)} is an order statistic, and x_{-i} leaves one out.
    is_marked = (
        inside and closer == "}" and (inside[0].text == "(" or [t.kind for t in inside] == ["-", "letter"])
    )
    pieces: list[Node] = []
    if p.tokens[end].kind == "end":
        p.move_to(end)
    elif kinds & {"|", "relation", ":", "remark", "'"} or is_marked:
        if any(Name(token.text) in DEFAULT_INDICES and len(token.run) == 1 for token in inside):
            raise Unchecked("order statistics and subscripts of this form")
        pieces.append(Word("".join(t.kind if t.kind in ("|", "‖") else t.text for t in inside)))
        p.move_to(end)
    while p.position < end:
        stop = min(k for k in p.level(p.position) if k == end or p.tokens[k].kind == ",")
        pieces += _segment(p, stop, is_listed="," in kinds)
        if p.position != stop:
            raise p.unexpected()
        p.accept(",")
    p.close(opening)
    p.nesting -= 1
    return pieces, "," in kinds


def _segment(p: Cursor, stop: int, *, is_listed: bool) -> list[Node]:
    tokens = p.tokens[p.position : stop]
    is_arithmetic = (
        len(tokens) > 1
        and tokens[-1].kind not in SIGNS
        and any(
            p.tokens[k].kind in SIGNS or p.tokens[k].text in ("*", "/", "(", "frac", "^")
            for k in p.level(p.position)
            if k < stop
        )
    )
    if is_listed and [token.kind for token in tokens] == ["number", "letter"]:
        is_arithmetic = True
    if is_arithmetic:
        if run := next(
            (token.run for token in tokens if len(token.run) > 1 and set(token.run) & set("ijk")), ""
        ):
            span = (tokens[0].start, tokens[-1].end)
            raise two_readings(span, run, ",".join(run), "*".join(run))
        values = set(p.facts.values)
        piece = p.terms()
        p.facts.values, p.facts.has_other_range = values, True
        return [piece]
    if is_listed and len(tokens) > 2 and len(tokens[0].run) == len(tokens):
        p.move_to(stop)
        return [Word(GREEK.get(tokens[0].run, tokens[0].run))]
    pieces: list[Node] = []
    while p.position < stop:
        pieces += _pieces(p, "}")[0] if p.token.kind == "{" else _piece(p)
    return pieces


def accented(p: Cursor, accent: str = "") -> Node:
    """A name under the accent that stands here, or the mean of an expression under a bar."""
    p.enter()
    token = p.advance(len(accent) if p.token.kind == "letter" else 1)
    accent = accent or token.text
    values, count = set(p.facts.values), len(p.facts.subscripted)
    if p.token.kind == "letter":
        letter = p.advance()
        inside: Node = Written(Name(letter.text), span=(letter.start, letter.end))
    elif p.token.kind == "function" or p.peek().text in ("Var", "Cov") or p.peek().run in ("Var", "Cov"):
        raise Unchecked("estimates of E, Var and Cov")
    else:
        inside = p.group() if p.token.kind == "(" else p.argument()
    p.nesting -= 1
    if accent != "bar" and isinstance(inside, Mul) and _WORD.fullmatch(word := p.written(inside.span)):
        inside = word_name(p, word, token.start)
    name = inside.base if isinstance(inside, Pow) and accent != "bar" else inside
    if isinstance(name, Written):
        p.facts.values = values
        del p.facts.subscripted[count:]
        name = with_accent(p, name, accent, token.start)
        if not isinstance(inside, Pow):
            return name
        return Pow(noted(p, suffixed(p, name)), inside.exponent, p.since(token.start))
    if accent != "bar":
        message = "this accent stands over more than a name"
        raise Misread(p.since(token.start), message, r"for a name of several letters, use `\mathrm{..}`")
    return mean(p, inside, token.start)


def mean(p: Cursor, inside: Node, start: int) -> Node:
    if not any(isinstance(node, Written) for node in walk(inside)):
        raise Misread(p.since(start), "a mean needs data", r"write it over a name, as in `\bar{x}`")
    p.facts.means.append(inside)
    if isinstance(inside, Written) and not inside.pieces:
        return with_accent(p, inside, "bar", start)
    return Mean((inside,), span=p.since(start))


def noted(p: Cursor, name: Written) -> Written:
    """Records that the name is used as a value."""
    p.facts.values.add(name.name)
    if name.pieces:
        p.facts.subscripted.append(name)
    return name
