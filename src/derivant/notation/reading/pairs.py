"""Braces and bars whose meaning shows only once their partners are known."""

from collections.abc import Iterator
from dataclasses import replace

lazy from derivant.notation.reading.tokens import Token

TAKES_ARGUMENT = frozenset({"^", "_", "accent", "frac", "binom", "root"})
_OPERATORS = ("∂", "function", "series", "word")


def is_argument(tokens: list[Token], place: int) -> bool:
    """Whether braces that open at this place hold the argument of something."""
    if not place:
        return False
    if tokens[place - 1].kind != "}":
        return tokens[place - 1].kind in TAKES_ARGUMENT
    depth = 0
    for k in range(place - 1, 0, -1):
        depth += (tokens[k].kind == "}") - (tokens[k].kind == "{")
        if not depth:
            return tokens[k - 1].kind in ("frac", "binom")
    return False


def drop_idle_braces(tokens: list[Token]) -> None:
    r"""Equation editors write `\frac{{{\partial^2}S}}{{\partial{a^2}}}` and `{\log_2}x`."""
    closing, opened = {}, []
    for place, token in enumerate(tokens):
        if token.kind == "{":
            opened.append(place)
        elif token.kind == "}" and opened:
            closing[opened.pop()] = place
    idle = set(_idle(tokens, closing))
    tokens[:] = (token for place, token in enumerate(tokens) if place not in idle)


def _idle(tokens: list[Token], closing: dict[int, int]) -> Iterator[int]:
    for start, end in closing.items():
        head, before = tokens[start + 1], tokens[max(start - 1, 0)]
        is_raised = end > start + 2 and tokens[start + 2].kind == "^"
        is_operator = head.kind in _OPERATORS or (is_raised and head.text == "d")
        is_variable = before.text in ("∂", "d") and is_raised
        scripts = start + 2
        while scripts < end and tokens[scripts].kind in ("^", "_"):
            scripts = closing.get(scripts + 1, scripts + 1) + 1
        is_bare = scripts == end and all(token.kind not in ("^", "_") for token in tokens[end + 1 : end + 2])
        is_doubled = closing.get(start - 1) == end + 1
        if is_doubled or (is_bare and (is_operator or is_variable) and not is_argument(tokens, start)):
            yield from (start, end)


def join_double_bars(tokens: list[Token]) -> None:
    """`||v||` is a norm, but the bars of `||a| - |b||` stay single."""
    bars = [k for k, token in enumerate(tokens) if token.kind == "|"]
    doubles, k = [], 0
    while k + 3 < len(bars):
        is_norm = all(tokens[bars[first]].end == tokens[bars[first + 1]].start for first in (k, k + 2))
        doubles += [bars[k], bars[k + 2]] if is_norm else []
        k += 4 if is_norm else 2
    for place in reversed(doubles):
        tokens[place : place + 2] = [replace(tokens[place], kind="‖", end=tokens[place + 1].end)]
