"""Which letters side by side make one word, and which multiply."""

import re

from derivant.notation.reading import lexicon
from derivant.notation.reading.cursor import OPERANDS, Cursor
from derivant.notation.reading.drafts import Word, Written
from derivant.notation.reading.faults import Misread, two_readings
from derivant.notation.reading.lexicon import FUNCTIONS, GREEK, OPEN_FUNCTIONS, UNCHECKED_FUNCTIONS
from derivant.notation.reading.tokens import Token
from derivant.notation.tree import Name

_ACCENT = "|".join(lexicon.ACCENT_WORDS)
ACCENT_WORD = re.compile(_ACCENT)
_GREEK_NAMES = "|".join(sorted(GREEK, key=len, reverse=True))
_LONG_GREEK = re.compile("|".join(sorted((name for name in GREEK if len(name) > 2), key=len, reverse=True)))
WHOLE_GREEK = re.compile(f"({_GREEK_NAMES})(?:{_ACCENT})?")
JOINED_FUNCTION = re.compile(f"(ln|log|exp|sqrt|Var|(?:sin|cos|tan)h?)(?:({_GREEK_NAMES}|[A-Za-z])|[a-z]+)")
_CAPITALS = re.compile("[A-Z]{3,}")
_WITH_SQUARES = re.compile("([A-Z][a-z]*)?[SM]S")
_SUM_OF_PRODUCTS = re.compile("S[a-z]{2}")


def spelling(p: Cursor) -> tuple[str, str, int]:
    """What the letters from here on spell: its kind, its text, and how many letters it takes."""
    token = p.token
    run, after = token.run, p.peek(len(token.run))
    if len(run) < 2:
        return "name", token.text, 1
    if run in p.words:
        return "name", run, len(run)
    before = p.tokens[p.position - 1]
    is_whole = before.run[1:] != run or before.end != token.start or p.peek(-2).kind in ("^", "_")
    if is_whole and run in lexicon.KEYWORDS and (token.gap or not p.position or before.kind == ")"):
        return lexicon.KEYWORDS[run], run, len(run)
    if is_whole and run[0].lower() + run[1:] in lexicon.PROSE:
        cure = rf"put words in `\text{{..}}` or under `why`, or write the product as `{' '.join(run)}`"
        raise Misread((token.start, token.start + len(run)), f"`{run}` is a word among the mathematics", cure)
    is_called = after.kind == "(" or (after.kind == "{" and not after.gap)
    if is_whole and is_unchecked_call(p, run, len(run)):
        return "function", run, len(run)
    takes_operand = after.kind in OPERANDS or after.kind in ("^", "_", "|", "‖")
    is_open = run in OPEN_FUNCTIONS or (p.vocabulary.has_matrices and FUNCTIONS.get(run) in ("tr", "det"))
    if run in FUNCTIONS and (is_called or (is_open and takes_operand)):
        return "function", FUNCTIONS[run], len(run)
    if is_whole and after.text == "(" and run.istitle() and run.lower() in FUNCTIONS and not splits(p, run):
        return "function", FUNCTIONS[run.lower()], len(run)
    if is_whole and run == "gamma" and after.text == "(" and not after.gap and not p.is_head:
        known = p.vocabulary
        if Name("γ") not in known.values | known.named | known.functions:
            raise two_readings((token.start, token.start + len(run)), run, "Gamma", r"\gamma")
    if greek := (is_whole and WHOLE_GREEK.fullmatch(run)) or _LONG_GREEK.match(run):
        word = greek[greek.lastindex or 0]
        return "name", GREEK[word], len(word)
    return _spelling_of_run(p, token, after, is_whole)


def is_unchecked_call(p: Cursor, word: str, length: int) -> bool:
    """Whether a word of that many tokens is a function here. `SE_x` and `SD^2 n` have it for a name."""
    if word not in UNCHECKED_FUNCTIONS:
        return False
    after, is_upright = p.peek(length), length == 1
    if after.text == "(" or (is_upright and after.kind in ("(", "{")):
        return True
    if word in lexicon.SUMMARIES:
        return p.vocabulary.has_random and after.kind == "^" and p.peek(length + 2).kind == "("
    return (len(word) > 2 and after.kind in ("_", "^")) or (is_upright and after.kind in (*OPERANDS, "_"))


def _spelling_of_run(p: Cursor, token: Token, after: Token, is_whole: bool) -> tuple[str, str, int]:
    run = token.run
    if is_whole and _is_from_anova(p, run, after):
        raise two_readings((token.start, token.start + len(run)), run, rf"\mathrm{{{run}}}", " ".join(run))
    if (capitals := _CAPITALS.match(run)) and not splits(p, capitals[0]):
        p.facts.guesses.update(map(Name, capitals[0]))
        if run.isupper() and run.lower() in FUNCTIONS and after.kind == "(":  # as spreadsheets spell them
            return "function", FUNCTIONS[run.lower()], len(run)
        return "name", capitals[0], capitals.end()
    if word := max((word for word in p.words if run.startswith(word)), key=len, default=""):
        return "name", word, len(word)
    if joined := JOINED_FUNCTION.fullmatch(run):
        if joined[2]:
            return "function", FUNCTIONS[joined[1]], len(joined[1])
        message = f"`{run}` is no known function or name"
        cure = f"define or declare it, or write `{joined[1]}({run[joined.end(1) :]})`"
        raise Misread((token.start, token.start + len(run)), message, cure)
    if run in ("SS", "MS") and after.kind == "_":
        return "name", run, 2
    if _SUM_OF_PRODUCTS.fullmatch(run) and not {Name("S")} & (p.vocabulary.values | p.vocabulary.named):
        p.facts.guesses.add(Name("S"))
        return "name", run, 3
    is_squared = "".join(p.peek(len(run) + k).text for k in range(4)).startswith(("^2", "^{2}", "**2"))
    if is_whole and run in lexicon.SUMMARIES and is_squared:
        span = (token.start, token.start + len(run))
        raise two_readings(span, run, rf"\mathrm{{{run}}}", " ".join(run))
    if is_whole and after.text == "(" and not after.gap and _is_strange_word(p, run):
        cure = f"define it or declare it a `function`, or write the product as `{' '.join(run)}`"
        raise Misread((token.start, token.start + len(run)), f"`{run}` is no known function", cure)
    if is_whole or token.text.isupper():
        p.facts.runs.add(run)
    return "name", token.text, 1


def _is_from_anova(p: Cursor, run: str, after: Token) -> bool:
    """As `SSTr`, `RegSS` and `MS(A)` are."""
    if not _WITH_SQUARES.match(run) or any(run.startswith(word) for word in p.words):
        return False
    is_name = after.kind == "(" if len(run) == 2 else not run.isupper()
    return is_name and Name("S") not in p.vocabulary.values | p.vocabulary.named


def _is_strange_word(p: Cursor, run: str) -> bool:
    """Four or more letters of a product stand in the order of the alphabet, or spell something known."""
    known = (*FUNCTIONS, *GREEK, *lexicon.ACCENT_WORDS, *p.words)
    return len(run) > 3 and run.islower() and list(run) != sorted(run) and not any(w in run for w in known)


def splits(p: Cursor, capitals: str) -> bool:
    """Whether a run of capitals is made of names that the file knows one by one."""
    vocabulary = p.vocabulary
    known = vocabulary.values | vocabulary.named | vocabulary.functions
    pieces = (
        {name.base for name in known if name == Name(name.base)}
        | set(p.words)
        | set("I" * vocabulary.has_matrices)
    )
    reached = {0}
    for end in range(1, len(capitals) + 1):
        if any(capitals[start:end] in pieces for start in reached if (start, end) != (0, len(capitals))):
            reached.add(end)
    return len(capitals) in reached


def word_name(p: Cursor, word: str, start: int) -> Written:
    """The name that a word spells: `Sxy` is `S_{xy}`."""
    word = GREEK.get(word, word)
    base, label = p.words.get(word) or (("S", word[1:]) if _SUM_OF_PRODUCTS.fullmatch(word) else (word, ""))
    return Written(Name(base, (), label), (Word(label),) if label else (), span=p.since(start))


def is_keyword(p: Cursor) -> bool:
    return p.token.run in lexicon.KEYWORDS and spelling(p)[0] != "name"
