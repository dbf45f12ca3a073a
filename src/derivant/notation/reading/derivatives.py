"""Derivatives in all their spellings."""

from derivant.notation.reading import names, words
from derivant.notation.reading.cursor import OPERANDS, SIGNS, Cursor
from derivant.notation.reading.drafts import Applied, Written, letter_of
from derivant.notation.reading.faults import MAX_ORDER, Misread, Unchecked, too_deep, two_readings
from derivant.notation.reading.scope import letters_in
from derivant.notation.reading.tokens import Token
from derivant.notation.tree import TWO, Call, Derivative, Name, Node, Number, Pow
from derivant.notation.walk import walk

_D = Name("d")
_VARIABLES = frozenset({"letter", "accent", "word", "function", "root", "{", "("})


def _is_differential(p: Cursor, position: int) -> bool:
    token = p.tokens[position]
    if token.kind != "letter" or token.text != "d":
        return token.kind == "∂"
    here = p.position
    p.move_to(position)
    is_letter = words.spelling(p) == ("name", "d", 1) and p.peek().kind != "_"
    p.move_to(here)
    return is_letter


def _starts_variable(p: Cursor, position: int) -> bool:
    return _is_differential(p, position) and p.tokens[position + 1].kind in _VARIABLES


def is_stacked_derivative(p: Cursor) -> bool:
    """Whether the fraction whose arguments start here has a `d` or `∂` above and below."""
    is_braced = p.token.kind == "{"
    if is_braced and p.peek().text == "δ":
        _refuse_deltas(p)
    if not _is_differential(p, p.position + is_braced):
        return False
    below = (p.closing(p.position) if is_braced else p.position) + 1
    if below + 1 >= len(p.tokens) or p.tokens[below].kind != "{" or not _starts_variable(p, below + 1):
        return False
    if p.tokens[below + 1].kind == "∂":
        return True
    above = p.level(p.position + 1) if is_braced else ()
    if any(p.tokens[k].kind in SIGNS for k in (*above, *p.level(below + 1))):
        return False
    if p.tokens[below + 2].kind in ("letter", "accent", "word", "{"):
        return True
    # Before a bracket or a function, a d that the file uses as a number is that number.
    p.facts.guesses.add(_D)
    return _D not in p.vocabulary.values | p.vocabulary.named


def _refuse_deltas(p: Cursor) -> None:
    r"""`\delta` is often typed for `\partial`."""
    below = p.tokens[p.closing(p.position) + 1 :]
    if [token.text for token in below[:2]] == ["{", "δ"] and below[2].kind in ("letter", "accent"):
        message = "this δ could be a number, or stand for the ∂ of a derivative"
        raise Misread(
            (below[1].start, below[1].end), message, r"write `\partial`, or put `\cdot` after the δ"
        )


def is_slashed_derivative(p: Cursor) -> bool:
    """Whether `dS/da` or `d/da` starts here."""
    if "/" not in p.text or not _is_differential(p, p.position):
        return False
    for k in p.level(p.position + 1):
        token = p.tokens[k]
        if token.kind == "/":
            return _starts_variable(p, k + 1)
        if token.kind in SIGNS or token.kind in ("relation", "*", ",") or k > p.position + 200:
            break
    return False


def derivative(p: Cursor, start: int, *, is_stacked: bool) -> Node:
    opening = p.advance() if is_stacked and p.token.kind == "{" else None
    p.advance()
    order = _order(p) if p.accept("^") else 1
    body = None
    if is_stacked and opening and p.token.kind != "}":
        body = p.terms()
    elif not is_stacked and p.token.kind != "/":
        body = p.factor()
    if opening:
        p.close(opening)
    if not is_stacked and p.token.kind != "/":
        raise Misread(p.since(start), "it is unclear what this derivative covers", "put that in brackets")
    opening = p.advance()
    variables, is_by_a_row = _variables(p, order, is_stacked=is_stacked)
    if is_stacked:
        p.close(opening)
    if len(variables) != order:
        message = f"this derivative is of order {order} above and {len(variables)} below"
        raise Misread(p.since(start), message, r"write it like `\frac{\partial^2 S}{\partial a \partial b}`")
    if letter_of(body or TWO) in p.vocabulary.functions and p.token.text == "(" and not p.token.gap:
        written = p.written(p.since(start))
        point = p.written(p.arguments()[0].span)
        readings = f"{written}|_{{{point}}}", rf"{written} \cdot ({point})"
        raise two_readings(p.since(start), p.written(p.since(start)), *readings)
    if body is None:
        _refuse_open_rule(p, start, variables)
    node = _differentiated(p, body or p.product(is_operand=True), variables[::-1], start)
    return Call("transpose", (node,), node.span) if is_by_a_row else node


def _refuse_open_rule(p: Cursor, start: int, variables: list[Node]) -> None:
    """Beside another derivative, d/dx(u)·v is as likely a term of the product rule as a product to derive."""
    position = p.position
    if p.token.kind != "(" or p.peek(p.closing(position) + 1 - position).kind != "*":
        return
    signs = [k for k, token in enumerate(p.tokens) if token.kind in ("relation", "end")]
    side = range(max((k for k in signs if k < position), default=0), min(k for k in signs if k > position))
    others = (k for k in side if not start <= p.tokens[k].start < p.token.start)
    has_other = any(_starts_variable(p, k) for k in others)
    operator, inside = p.written(p.since(start)), p.factor()
    if has_other and letters_in([inside]) & letters_in(variables):
        whole = p.written(span := p.since(start))
        readings = rf"[{whole}] \cdot ...", rf"{operator}[{whole[len(operator) :].strip()} \cdot ...]"
        raise two_readings(span, rf"{whole} \cdot ...", *readings)
    p.take_back(position, inside)


def _order(p: Cursor) -> int:
    start = p.token.start
    return whole_order(p, p.script(), start)


def whole_order(p: Cursor, order: Node, start: int) -> int:
    if not isinstance(order, Number):
        raise Unchecked("derivatives of symbolic order")
    if order.value.denominator != 1 or not 0 < order.value <= MAX_ORDER:
        raise Misread(p.since(start), f"the order of a derivative is a whole number from 1 to {MAX_ORDER}")
    return int(order.value)


def _variable(p: Cursor) -> Node:
    if p.token.kind == "(":
        return p.group()
    if p.token.kind in ("function", "root") or (
        p.token.kind == "letter" and words.spelling(p)[0] == "function"
    ):
        raise Unchecked("derivatives by anything but a symbol or its square")
    variable = names.name(p)
    return names.noted(p, variable) if isinstance(variable, Written) else variable


def _variables(p: Cursor, order: int, *, is_stacked: bool) -> tuple[list[Node], bool]:
    """With whether the one variable is transposed.

    In `∂σ²` the 2 counts derivatives if the order needs it, and otherwise squares the variable.
    """
    found: list[tuple[Node, int]] = []
    transposed = 0
    while _is_differential(p, p.position) and (is_stacked or sum(power for _, power in found) < order):
        p.advance()
        power = _order(p) if p.accept("^") else 1
        variable = _variable(p)
        transposed += _accept_transpose(p)
        if p.accept("^"):
            power = _order(p)
            if p.token.kind == "_" and isinstance(variable, Written):
                p.facts.values.discard(variable.name)
                variable = names.noted(p, names.suffixed(p, variable))
        found.append((variable, power))
    is_hessian = transposed == 1 and found == [(found[0][0], 1)] * 2
    is_by_a_row = bool(transposed) and order == 1 and any(_may_be_a_vector(p, v) for v, _ in found)
    if transposed and not (is_hessian or is_by_a_row):
        raise Unchecked("derivatives by a transposed vector, other than first ones and Hessians,")
    if len(found) == order and all(power <= 2 for _, power in found):
        return [Pow(v, TWO, span=v.span) if power == 2 else v for v, power in found], is_by_a_row
    return [variable for variable, power in found for _ in range(power)], is_by_a_row


def _may_be_a_vector(p: Cursor, variable: Node) -> bool:
    known = p.vocabulary
    letter = variable.name.base if isinstance(variable, Written) else None
    return known.has_matrices and any(name.base == letter for name in known.named)


def _accept_transpose(p: Cursor) -> bool:
    if p.token.kind != "^":
        return bool(p.accept("'"))
    is_braced = p.peek().kind == "{"
    if p.peek(1 + is_braced).text not in ("T", "⊤"):
        return False
    p.move_to(p.closing(p.position + 1) + 1 if is_braced else p.position + 2)
    return True


def _differentiated(p: Cursor, body: Node, variables: list[Node], start: int) -> Node:
    if len(variables) > MAX_ORDER:
        raise too_deep(p.since(start))
    inner = body
    for variable in variables:
        is_square = isinstance(variable, Pow) and variable.exponent == TWO
        is_name = isinstance(variable.children[0] if is_square else variable, Written)
        if not is_name or any(isinstance(node, Derivative) for node in walk(variable)):
            raise Unchecked("derivatives by anything but a symbol or its square")
        p.facts.derivatives.append((inner, variable))
        body = Derivative(body, variable, span=p.since(start))
    return body


def plain_derivative(p: Cursor, first: Token) -> Node:
    """`diff(S, a)`, `diff(S, a, b)` and `diff(S, a, 2)`."""
    if p.token.kind != "(":
        raise p.missing_operand()
    body, *rest = p.arguments()
    variables: list[Node] = []
    for arg in rest:
        is_order = isinstance(arg, Number) and variables
        variables += variables[-1:] * (whole_order(p, arg, first.start) - 1) if is_order else [arg]
    if not variables:
        raise Misread(p.since(first.start), "this derivative has no variable", "write `diff(S, a)`")
    return _differentiated(p, body, variables, first.start)


def gradient(p: Cursor) -> Node:
    """`∇_β J` and `∂_a S`."""
    sign = p.advance()
    if p.token.kind == "^":
        raise Unchecked("Hessians")
    if sign.kind == "∇" and p.token.kind != "_":
        body = p.factor()
        if isinstance(body, Applied) and len(body.args) == 2 and isinstance(body.args[1], Written):
            return _differentiated(p, body, [body.args[1]], sign.start)
    if not p.accept("_"):
        cure = r"write `\nabla_\beta J`" if sign.kind == "∇" else r"write `\frac{\partial S}{\partial a}`"
        raise Misread((sign.start, sign.end), "this derivative has no variable", cure)
    variable = p.argument()
    if p.token.kind == "^":
        raise Unchecked("Hessians")
    if p.token.kind not in OPERANDS and p.token.kind not in ("|", "‖"):
        raise p.missing_operand()
    return _differentiated(p, p.product(is_operand=True), [variable], sign.start)


def by_subscript(p: Cursor, name: Written, primes: int) -> Node:
    """`f'_a` is the derivative of f by a, and `f''_{ab}` a second one."""
    start, pieces = name.span[0] if name.span else 0, list(name.pieces)
    variables = pieces * primes if len(pieces) == 1 else pieces
    for variable in variables:
        if isinstance(variable, Written) and variable.pieces:
            p.facts.subscripted.append(variable)
    body = Written(name.stem, (), name.style, name.span)
    return _differentiated(p, p.applied(body, 0) if p.token.text == "(" else body, variables, start)
