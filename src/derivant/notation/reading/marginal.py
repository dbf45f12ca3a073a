"""Notation that is checked in its plainest form alone. In any other it is recognised, and left unchecked."""

import re
from contextlib import suppress

from derivant.notation.reading import names
from derivant.notation.reading.cursor import Cursor
from derivant.notation.reading.drafts import Word, Written, letter_of, places
from derivant.notation.reading.faults import Misread, Unchecked, two_readings
from derivant.notation.reading.lexicon import AT_TIMES_CHECKED, SUMMARIES, UNCHECKED_FUNCTIONS
from derivant.notation.reading.tokens import Token
from derivant.notation.symbols import ONES
from derivant.notation.tree import TWO, Call, Element, Name, Node, Pow, Shorthand
from derivant.notation.walk import is_equation

_INVERSE_OR_TRANSPOSE = re.compile(r"\^\{?\s*(?:-1|T|\\top|\\mathrm\{T\})\}?|['ᵀ]|⁻¹")
ON_BRACKETS = "subscripts on brackets, other than those of an entry of a vector or matrix,"
_ONES = "vectors of ones without declared matrices, and indicators of anything but `a = b`,"


def function(p: Cursor, word: str, first: Token) -> Node:
    """`max(a, b)`, but not `max_i x_i`; `sd(X)`, but not in a file that has only data."""
    name, count = AT_TIMES_CHECKED.get(word, ("", 0))
    if name and (p.vocabulary.has_random or word not in SUMMARIES):
        with suppress(Misread):
            power = p.script() if p.accept("^") else None
            args = tuple(p.arguments()) if p.token.kind == "(" else ()
            span = p.since(first.start)
            if len(args) == count and power in (None, TWO):
                call = Call("sign", args, span) if name == "sign" else Shorthand(Name(name), args, span=span)
                return Pow(call, power, span) if power else call
    raise Unchecked(UNCHECKED_FUNCTIONS[word])


def inner_product(p: Cursor) -> Node:
    start, bar, p.bar = p.advance().start, p.bar, ""
    with suppress(Misread):
        left = p.terms()
        if p.vocabulary.has_matrices and p.accept(","):
            right, p.bar = p.terms(), bar
            if p.accept("⟩"):
                return Shorthand(Name("inner product"), (left, right), span=p.since(start))
    raise Unchecked("angle brackets, other than around two declared vectors or matrices,")


def subscripted_norm(p: Cursor, node: Node, start: int) -> Node:
    """`node` is a norm or a power of one, and its subscript comes next."""
    below = p.script()
    if below == TWO:
        return node
    if not (p.vocabulary.has_matrices and letter_of(below) in (Name("F"), Name("Fro"))):
        raise Unchecked("norms other than the Euclidean one, and the Frobenius norm of a matrix,")
    bars = node.base if isinstance(node, Pow) else node
    norm = Shorthand(Name("Frobenius norm"), bars.children, span=p.since(start))
    return Pow(norm, node.exponent, norm.span) if isinstance(node, Pow) else norm


def element(p: Cursor, matrix: Node, start: int) -> Node:
    """Its subscript comes next. Whether it is a matrix shows once its definitions are unfolded."""
    end = p.token.start
    indices = names.suffixed(p, Written(Name(""))).pieces if p.vocabulary.has_matrices else ()
    if len(indices) not in (1, 2) or any(isinstance(index, Word) for index in indices):
        raise Unchecked(ON_BRACKETS)
    if mark := _INVERSE_OR_TRANSPOSE.match(p.text, p.token.start):
        whole, below = p.written(matrix.span), p.text[end : p.token.start]
        span = (start, mark.end())
        raise two_readings(
            span, p.written(span), f"(({whole}){mark[0]}){below}", f"(({whole}){below}){mark[0]}"
        )
    return Element((matrix, *places(indices)), p.since(start))


def bold_one(p: Cursor) -> Node:
    """The indicator of an equation, a column of ones, or 𝕀 for the identity."""
    sign = p.advance()
    start, below = sign.start, p.position
    is_below = p.accept("_")
    if p.token.kind in ("(", "{") and _has_comparison(p):
        with suppress(Misread):
            event = p.group()
            if is_equation(event):
                return Call("equal", event.args, p.since(start))
        raise Unchecked(_ONES)
    if "I" in p.shown(sign) and p.vocabulary.has_matrices:
        p.move_to(below)
        return names.suffixed(p, Written(Name("I"), span=p.since(start)))
    is_braced = is_below and p.accept("{")
    size = p.advance() if is_below else None
    if not p.vocabulary.has_matrices or (is_braced and not p.accept("}")):
        raise Unchecked(_ONES)
    return names.noted(p, Written(Name(ONES, (), size.text if size else ""), span=p.since(start)))


def _has_comparison(p: Cursor) -> bool:
    return any(token.kind == "relation" for token in p.tokens[p.position : p.closing(p.position)])
