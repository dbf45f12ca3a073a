"""Lines such as `p ∈ (0, 1]` and `x ∈ {2, 3}`, as the comparisons that they stand for."""

from derivant.notation.reading.cursor import Cursor
from derivant.notation.reading.faults import Misread, Unchecked
from derivant.notation.tree import And, Comparison, Node, Or, Relation, Span

IN, _UNION, INFINITY = (r"\in", "∈"), (r"\cup", "∪"), (r"\infty", "∞")


def membership(p: Cursor) -> Node:
    """The rest of the line. Any other talk of sets is not checked."""
    start = p.token.start
    try:
        members = [p.terms()]
        while p.accept(","):
            members.append(p.terms())
        pieces: list[list[tuple[Node | None, str]]] = []
        while p.shown(p.token) in (_UNION if pieces else IN):
            p.advance()
            pieces.append(_bracket(p))
    except Misread:
        raise Unchecked("sets") from None
    if not pieces or p.token.kind != "end":
        raise Unchecked("sets")
    span = p.since(start)
    each = ([*_cases(member, piece, span) for piece in pieces] for member in members)
    return _joined(And, [_joined(Or, cases, span) for cases in each], span)


def _bracket(p: Cursor) -> list[tuple[Node | None, str]]:
    """Each value, with the sign before it; then the closing sign. An infinite end is None."""
    if p.token.kind != "(":
        raise Unchecked("sets")
    found: list[tuple[Node | None, str]] = []
    while not found or p.token.kind == ",":
        sign = p.advance().text
        is_signed = p.token.kind == ("+" if found else "-")
        if sign != r"\{" and p.shown(p.peek(is_signed)) in INFINITY and (found or is_signed):
            p.advance(1 + is_signed)
            found.append((None, sign))
        else:
            found.append((p.terms(), sign))
    if p.token.kind != ")":
        raise Unchecked("sets")
    return [*found, (None, p.advance().text)]


def _cases(member: Node, bracket: list[tuple[Node | None, str]], span: Span) -> list[Node]:
    values, signs = [value for value, _ in bracket[:-1]], bracket[0][1] + bracket[-1][1]
    if signs == r"\{\}" and None not in values:
        return [Relation((member, value), ("=",), span) for value in values if value]
    if signs not in ("()", "[]", "(]", "[)") or len(values) != 2 or not any(values):
        raise Unchecked("sets")
    low, high = values
    operators: list[Comparison] = [
        "≤" if s in "[]" else "<" for s, end in zip(signs, values, strict=True) if end
    ]
    return [Relation(tuple(side for side in (low, member, high) if side), tuple(operators), span)]


def _joined(kind: type[And | Or], parts: list[Node], span: Span) -> Node:
    return parts[0] if len(parts) == 1 else kind(tuple(parts), span)
