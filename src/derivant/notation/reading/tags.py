"""A word above a name, as in `\\hat\\beta^{\\text{OLS}}`, which is part of the name and no power."""

from derivant.notation.reading import words
from derivant.notation.reading.cursor import Cursor
from derivant.notation.reading.drafts import Written
from derivant.notation.reading.faults import two_readings
from derivant.notation.reading.lexicon import FUNCTIONS, GREEK
from derivant.notation.tree import Name


def take_tag(p: Cursor, name: Written) -> str:
    """Takes the `^` that stands here and its word, if that is a tag."""
    is_braced = p.peek().kind == "{"
    if p.peek(1 + is_braced).kind not in ("word", "remark", "letter", "(") or name.name == Name("e"):
        return ""
    end = p.closing(p.position + 1) if is_braced else p.position + 1
    inside = p.tokens[p.position + 2 : end] if is_braced else [p.peek()]
    if len(inside) > 2 and inside[0].text == "(" and inside[-1].text == ")":
        inside = inside[1:-1]
    first = inside[0] if inside else p.token
    is_upright = len(inside) == 1 and first.kind in ("word", "remark")
    word = first.text.strip("()") if is_upright else first.run if len(first.run) == len(inside) else ""
    if len(word) < 2 or word in GREEK or word in FUNCTIONS or (is_braced and p.tokens[end].kind != "}"):
        return ""
    known = p.vocabulary.values | p.vocabulary.named
    whole = words.word_name(p, word, first.start).name
    p.facts.guesses.add(whole)
    if whole in known:
        return ""
    if not is_upright and not (word.isupper() and len(word) > 2 and not words.splits(p, word)):
        letters = {found.base for found in known} | {t.text for t in p.tokens if t not in inside}
        is_plain = not words.ACCENT_WORD.search(word) and not words.JOINED_FUNCTION.fullmatch(word)
        if is_plain and (len(word) > 2 or "hat" in name.name.accents) and not letters >= set(word):
            stem, span = p.written(name.span), (name.span[0] if name.span else 0, p.tokens[end].end)
            readings = rf"{stem}^{{\text{{{word}}}}}", f"{stem}^{{{' '.join(word)}}}"
            raise two_readings(span, p.written(span), *readings)
        return ""
    p.facts.guesses.update(map(Name, word * (not is_upright)))
    p.move_to(end + 1)
    return word
