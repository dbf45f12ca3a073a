"""Known functions, sums and products, and how far each of them reaches."""

import re
from typing import cast

from derivant.notation.reading import derivatives, marginal, names, words
from derivant.notation.reading.cursor import SIGNS, Cursor
from derivant.notation.reading.drafts import (
    DEFAULT_INDICES,
    Marked,
    Mean,
    N,
    Numbered,
    Ranged,
    Written,
    letter_of,
)
from derivant.notation.reading.faults import Misread, Unchecked, two_readings
from derivant.notation.reading.lexicon import INVERSES, UNCHECKED_FUNCTIONS
from derivant.notation.reading.tokens import WIDE, Token
from derivant.notation.tree import (
    ONE,
    Add,
    And,
    Call,
    Div,
    Function,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Pow,
    Product,
    Relation,
    Series,
    Sum,
    number,
    relation,
)
from derivant.notation.walk import is_equation

_MINUS_ONE = number(-1)
_ARGUMENT_COUNTS = {"Cov": (2,), "binom": (2,), "pow": (2,), "log": (1, 2)}
_PLAIN_FACTORS = frozenset({"letter", "number", "accent", "frac", "word"})


def function(p: Cursor, name: str, length: int) -> Node:
    """The known function whose name takes the next `length` tokens, applied to what follows."""
    if name in ("hat", "bar", "tilde"):
        return names.accented(p, name)
    first = p.advance(length)
    if name in UNCHECKED_FUNCTIONS:
        return marginal.function(p, name, first)
    if name in ("sum", "prod"):
        kind = Sum if name == "sum" else Product
        return _plain_series(p, kind, first) if p.token.text == "(" else series(p, kind, first)
    if name == "diff":
        return derivatives.plain_derivative(p, first)
    if name in ("E", "Var", "Cov"):
        p.facts.laws.add(_law(p))
    base, power = _scripts(p, name)
    if power == _MINUS_ONE:
        if name not in INVERSES:
            raise Unchecked("inverse functions")
        name, power = INVERSES[name], None
    args = _arguments(p, name, first)
    span = p.since(first.start)
    if name == "Cov" and len(args) == 1 and p.vocabulary.has_matrices:
        name = "Var"
    if len(args) not in _ARGUMENT_COUNTS.get(name, (1,)) or (base and len(args) > 1):
        needs = "two arguments" if _ARGUMENT_COUNTS.get(name) == (2,) else "one argument"
        raise Misread(span, f"`{name}` takes {needs}, and here has {len(args)}")
    if name == "mean":
        call = names.mean(p, args[0], first.start)
    elif name in ("inv", "pow"):
        call = Pow(args[0], args[1] if args[1:] else _MINUS_ONE, span=span)
    elif name == "cbrt":
        call = Call("root", (args[0], number(3)), span=span)
    elif name == "transpose":
        call = Marked((args[0],), "⊤", span=span)
    else:
        call = Call(cast(Function, name), (*args, base) if base else tuple(args), span=span)
    return Pow(call, power, span=span) if power else call


def _law(p: Cursor) -> tuple[str, ...]:
    """Passes over the subscript that names a distribution."""
    if not p.accept("_"):
        return ()
    is_braced = p.token.kind == "{"
    start, end = p.position, p.closing(p.position) if is_braced else p.position
    tokens = p.tokens[start : end + 1]
    if any(token.kind not in ("letter", "number", *"{}_^,") for token in tokens):
        raise Unchecked("subscripts of this form on `E`, `Var` and `Cov`")
    p.move_to(end + 1)
    return tuple(token.text for token in tokens if token.kind not in "{}")


def _scripts(p: Cursor, name: str) -> tuple[Node | None, Node | None]:
    """The base of a logarithm, and the power in `sin^2 x`."""
    base: Node | None = None
    power = None
    if name == "log" and p.token.kind == "number" and not p.token.gap and p.peek().text == "(":
        before = p.tokens[p.position - 1]
        base = names.numeral(p.advance()) if before.run == "g" else None
    while p.token.kind in ("_", "^"):
        if p.advance().kind == "^":
            power = Neg(p.argument()) if p.accept("-") else p.script()
        elif name == "log":
            base = p.script()
        else:
            raise Unchecked(f"subscripts on `{name}`")
    return base, power


def _arguments(p: Cursor, name: str, first: Token) -> list[Node]:
    if (
        p.token.kind == "{"
        and p.peek().kind == "("
        and p.closing(p.position + 1) + 1 == p.closing(p.position)
    ):
        p.advance()
        args = p.arguments()
        p.advance()
        return args
    is_stacked = p.token.kind == "{" and any(p.tokens[k].kind == "over" for k in p.level(p.position + 1))
    if is_stacked or p.token.kind not in ("(", "{"):
        head = p.written(p.since(first.start))
        arg = _unbracketed_argument(p)
        if p.token.kind == "root" if name == "log" else name in ("E", "tr") and p.token.text == "(":
            _refuse_open_end(p, head, p.written(p.since(first.start))[len(head) :].strip(), first.start)
        return [arg]
    opening, head = p.token, p.written(p.since(first.start))
    args = p.arguments()
    if name == "log" and opening.text == "(" and p.token.kind == "!":  # Nobody means the factorial of a log.
        p.advance()
        return [Call("factorial", (args[0],), span=p.since(opening.start)), *args[1:]]
    if p.token.kind == "^" and opening.kind == "(" and _may_be_raised_inside(name, head, opening, args[0]):
        call = p.written(p.since(first.start))
        mark = p.advance()
        p.script()
        power, inside = p.written(p.since(mark.start)), call[len(head) :].strip()
        raise two_readings(p.since(first.start), call + power, f"{head}[{inside}{power}]", f"[{call}]{power}")
    if name == "E" and opening.text == p.token.text == "(" and _is_deviation(args[0]):
        _refuse_open_end(p, head, p.written(p.since(opening.start)), first.start)
    return args


def _may_be_raised_inside(name: str, head: str, opening: Token, arg: Node) -> bool:
    """Books write `E(X - μ)^2`, `\\log(1 - p)^n` and `tr(X'X)^{-1}` for a power inside the function."""
    if name == "E":
        return isinstance(arg, (Add, Ranged)) if opening.text == "(" else _is_deviation(arg)
    return (name == "tr" or (name == "log" and head.startswith("\\"))) and not isinstance(
        arg, Written | Number
    )


def _is_deviation(node: Node) -> bool:
    """Whether it is like X − μ or X − E[X], whose mean nobody would write."""
    last = node.args[-1] if isinstance(node, Add) else None
    centre = last.arg if isinstance(last, Neg) else None
    return centre.name.base == "μ" if isinstance(centre, Written) else getattr(centre, "function", "") == "E"


def _refuse_open_end(p: Cursor, head: str, inside: str, start: int) -> None:
    """The factor that touches the argument may be meant to be part of it."""
    if not p.token.gap:
        middle = p.token.start
        p.factor()
        span = p.since(start)
        rest = p.text[middle : span[1]]
        raise two_readings(span, p.written(span), f"{head}[{inside}{rest}]", f"{head}[{inside}] {rest}")


def _unbracketed_argument(p: Cursor) -> Node:
    start = p.token.start
    factors = [p.factor()]
    while p.token.kind in _PLAIN_FACTORS and p.token.gap != WIDE and not words.is_keyword(p):
        position = p.position
        factor = p.factor()
        base = factor.base if isinstance(factor, Pow) else factor
        is_fraction = isinstance(base, Div) and p.tokens[position].kind == "frac"
        if not (is_fraction or isinstance(base, (Written, Number, Numbered, Marked, Mean))):
            p.take_back(position, factor)
            break
        factors.append(factor)
    return factors[0] if len(factors) == 1 else Mul(tuple(factors), span=p.since(start))


def series(p: Cursor, kind: type[Series], sign: Token) -> Node:
    below: list[Node] = []
    above = None
    while p.token.kind in ("_", "^"):
        if p.advance().kind == "^":
            above = p.script()
        else:
            below = _conditions(p) if p.token.kind in ("{", "(") else [p.script()]
    if is_equation(above) and below and below[0].children[:1] == above.args[:1]:
        above = above.args[1]  # from i = 1 to i = n
    p.summed.append(_note_range(p, below, above) if below or above else "")
    start, first = p.token.start, p.position
    body = p.product(is_operand=True)
    p.summed.pop()
    span = p.since(sign.start)
    is_bare = type(body) in (Mul, Div) and body.span == (start, span[1])
    if is_bare and type(body) is Div:
        is_bare = any(p.tokens[k].kind == "/" for k in p.level(first) if k < p.position)
    is_open = kind is Sum and p.token.kind in SIGNS
    return Ranged(kind, body, tuple(below), above, is_open, is_bare, span)


def _conditions(p: Cursor) -> list[Node]:
    opening, bar, p.bar = p.advance(), p.bar, ""
    is_right_side = p.is_right_side
    conditions: list[Node] = []
    while not conditions or p.accept(",") or p.accept(":") or p.accept("and") or p.token.gap == WIDE:
        if p.token.kind == "letter" and len(p.token.run) == 2 and p.peek(2).kind == "}":  # \sum_{ij}
            conditions.append(p.argument())
        condition = _listed_range(p) or p.comparison()
        conditions += condition.args if isinstance(condition, And) else [condition]
        if p.token.kind in ("}", ")", "end"):
            break
    p.close(opening)
    p.bar, p.is_right_side = bar, is_right_side
    return conditions


def _listed_range(p: Cursor) -> Node | None:
    """`i = 1..n`, `i = 1, …, n`, `i = 1, 2, …, n`, `i = 1:n` and `i = 1, n`."""
    if p.peek().text != "=" or (p.token.kind, p.peek(2).kind) != ("letter", "number"):
        return None
    if p.peek(3).kind not in (",", ":", "dots"):
        return None
    following = str(int(p.peek(2).text) + 1) if p.peek(2).text in ("0", "1", "2") else ""
    between = " ".join(p.peek(k).text for k in range(3, 8))
    gap = re.match(rf"(, {following} )?(, )?dots( ,)?|:|,(?= [mnNT] )", between)
    if not gap:
        return None
    rest = [p.tokens[k].kind for k in p.level(p.position + 3)]
    if "dots" not in gap[0] and not {"relation", "dots"}.isdisjoint(rest):
        return None
    index, _, lower = p.argument(), p.advance(), names.numeral(p.advance())
    p.advance(len(gap[0].split()))
    return Relation((lower, index, p.terms()), ("≤", "≤"))


def _note_range(p: Cursor, below: list[Node], above: Node | None) -> str:
    """Records the letters that a sum binds and the limits that it has. Returns its first index."""
    bound: list[Name] = []
    for condition in below:
        sides = condition.args if isinstance(condition, Relation) else (condition,)
        letters = [letter_of(side) for side in sides]
        if len(sides) > 2:
            bound += [letter for letter in letters[1:-1] if letter]
        elif letters[0]:
            bound.append(letters[0])
        if len(sides) == 2 and letters[1] and letters[0] and _is_next(letters[0], letters[1]):
            bound.append(letters[1])
        p.facts.limits += sides
    p.facts.limits += [above] if above else []
    p.facts.bound.update(bound)
    if (above and letter_of(above) != N.name) or not all(map(_starts_at_one, below)):
        p.facts.has_other_range = True
    return bound[0].base if bound else ""


def _starts_at_one(condition: Node) -> bool:
    if type(condition) is Relation:
        return condition.operators == ("=",) and condition.args[1] == ONE
    return letter_of(condition) is not None


def _is_next(first: Name, second: Name) -> bool:
    """`k < l` and `s ≠ t` are about two indices, but `j < k` may well be about a count."""
    return first.base + second.base in ("kl", "rs", "st", "uv") and second not in DEFAULT_INDICES


def _plain_series(p: Cursor, kind: type[Series], first: Token) -> Node:
    """`sum(body)`, `sum(body, i, 1, n)` and `Sum(body, (i, 1, n), ...)`."""
    opening, bar, p.bar = p.advance(), p.bar, ""
    p.summed.append("")
    body = p.terms()
    p.summed.pop()
    ranges: list[list[Node]] = []
    while p.accept(","):
        if p.token.kind == "(" and (not ranges or p.tokens[p.position - 2].kind == ")") and _is_range(p):
            ranges.append(p.arguments())
        else:
            ranges = ranges or [[]]
            ranges[-1].append(p.terms())
            if p.token.text == "=" and len(ranges[-1]) == 1:  # sum(body, i = 1..n)
                p.advance()
                ranges[-1].append(p.factor())
                ranges[-1] += [p.terms()] if p.accept("dots") else []
    p.close(opening)
    p.bar = bar
    span = p.since(first.start)
    if not ranges and (p.token.kind == "^" or (p.token.kind == "(" and not p.token.gap)):
        call, word = p.written(span), p.text[first.start : opening.start]
        if p.accept("^"):
            p.script()
        else:
            p.group()
        rest, whole = p.text[span[1] : p.since(0)[1]], p.since(first.start)
        raise two_readings(whole, call + rest, f"{word}({call[len(word) :]}{rest})", f"({call}){rest}")
    for parts in ranges or [[]]:
        if len(parts) not in (0, 1, 3) or (parts and not letter_of(parts[0])):
            raise Misread(span, "these are not the limits of a sum", "write `sum(x_i, i, 1, n)`")
        below = [relation(parts[0], "=", parts[1])] if len(parts) == 3 else parts
        above = parts[2] if len(parts) == 3 else None
        _note_range(p, list(below), above)
        body = Ranged(kind, body, tuple(below), above, span=span)
    return body


def _is_range(p: Cursor) -> bool:
    return any(p.tokens[k].kind == "," for k in p.level(p.position + 1))
