"""An operator taken into or out of another, as if the two commuted."""

from collections.abc import Callable, Iterator
from itertools import combinations, islice
from typing import NamedTuple

from derivant.explain.comparison import Comparison, Site
from derivant.explain.rewrites import Edit, Rewrite, with_sign_of
from derivant.explain.trees import (
    around,
    factors_of,
    is_call,
    negated,
    over,
    plus,
    times,
    unsigned,
    without,
)
from derivant.notation.tree import (
    ONE,
    TWO,
    Add,
    Apply,
    Call,
    Constant,
    Div,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Product,
    Sum,
)


class Opening(NamedTuple):
    """A node seen as an operator, which can be applied to something other than its operand."""

    operand: Node
    apply: Callable[[Node], Node]


# None for a node that is not such an operator.
type Operator = Callable[[Node], Opening | None]

_MOMENTS = ("E", "Var", "Cov", "transpose", "tr")
_MAX_PAIRS = 12


def _first_child(node: Node) -> Opening:
    return Opening(node.children[0], lambda operand: around(node, operand))


def summation(node: Node) -> Opening | None:
    return _first_child(node) if isinstance(node, Sum) else None


def series_product(node: Node) -> Opening | None:
    return _first_child(node) if isinstance(node, Product) else None


def call(*functions: str) -> Operator:
    return lambda node: _first_child(node) if is_call(node, *functions) else None


def power(node: Node) -> Opening | None:
    return _first_child(node) if isinstance(node, Pow) and node.base != Constant("e") else None


def whole_power(node: Node) -> Opening | None:
    return power(node) if isinstance(node, Pow) and isinstance(node.exponent, Number) else None


def square(node: Node) -> Opening | None:
    return power(node) if isinstance(node, Pow) and node.exponent == TWO else None


def squared_norm(node: Node) -> Opening | None:
    if isinstance(node, Pow) and is_call(bars := node.base, "norm"):
        return Opening(bars.children[0], lambda operand: around(node, around(bars, operand)))
    return None


def exponential(node: Node) -> Opening | None:
    return None if isinstance(node, Pow) and isinstance(node.exponent, Number) else _in_the_exponent(node)


def function(node: Node) -> Opening | None:
    """Whatever is not linear: a power, a root, a logarithm, a reciprocal and so on."""
    if isinstance(node, Div):
        return Opening(node.denominator, lambda operand: Div(node.numerator, operand))
    if (isinstance(node, Call) and node.function not in _MOMENTS) or (isinstance(node, Apply) and node.args):
        return _first_child(node)
    return power(node) or exponential(node)


def exchange(outer: Operator, inner: Operator) -> Rewrite:
    """f(g(x)) as g(f(x)), for either nesting."""

    def rewrite(site: Site, _: Comparison) -> Iterator[Node]:
        for first, second in ((outer, inner), (inner, outer)):
            if (outside := first(site.node)) and (inside := second(outside.operand)):
                yield inside.apply(outside.apply(inside.operand))

    return rewrite


def _join(kind: type[Node], parts: list[Node]) -> Node:
    return Div(parts[0], parts[1]) if kind is Div else plus(*parts) if kind is Add else times(*parts)


def spreading(operator: Operator, inside: type[Node], outside: type[Node] | None = None) -> Rewrite:
    """f(a ∘ b) as f(a) ∘ f(b), or with another operation outside."""

    def rewrite(site: Site, step: Comparison) -> Iterator[Node]:
        opening = operator(site.node)
        if not opening or type(opening.operand) is not inside:
            return
        operand, apply = opening
        parts = list(operand.children)
        if inside is Add:
            signed = [negated(apply(p.arg)) if isinstance(p, Neg) else apply(p) for p in parts]
            plain = [apply(unsigned(part)) for part in parts]
            yield from (
                _join(outside or Add, terms) for terms in ([signed, plain] if signed != plain else [plain])
            )
            return
        if isinstance(site.node, Sum):
            index = site.node.index
            fixed = [part for part in parts if inside is Mul and not step.varies(part, index)]
            parts = [part for part in parts if part not in fixed]
            if sum(step.varies(part, index) for part in parts) > 1:
                yield times(*fixed, _join(inside, [*map(apply, parts)]))
        else:
            yield _join(outside or inside, [*map(apply, parts)])
        for k in range(len(parts)) if len(parts) > 2 and outside is None else ():
            yield times(apply(parts[k]), apply(times(*without(parts, k))))

    return rewrite


def gathering(operator: Operator, operation: type[Node]) -> Rewrite:
    """f(a) ∘ f(b) as f(a ∘ b), also where they are only two among many."""

    def rewrite(site: Site, _: Comparison) -> Iterator[Edit]:
        if type(site.node) is not operation:
            return
        parts = site.node.children
        openings = {k: opening for k, part in enumerate(parts) if (opening := operator(unsigned(part)))}
        groups: list[tuple[int, ...]] = list(islice(combinations(openings, 2), _MAX_PAIRS))
        if len(openings) > 2:
            groups.append(tuple(openings))
        for group in groups:
            apply = openings[group[0]].apply
            if all(apply(ONE) == openings[k].apply(ONE) for k in group):
                was, operands = [parts[k] for k in group], [openings[k].operand for k in group]
                options = (
                    _added_inside(was, operands, apply)
                    if operation is Add
                    else [apply(_join(operation, operands))]
                )
                for now in options:
                    rest = [now if k == group[0] else p for k, p in enumerate(parts) if k not in group[1:]]
                    yield Edit(_join(operation, rest) if rest[1:] else now, (_join(operation, was), now))

    return rewrite


def _added_inside(terms: list[Node], operands: list[Node], apply: Callable[[Node], Node]) -> Iterator[Node]:
    """a² + b² may stand for (a − b)² too, since the sign is lost in squaring."""
    signs = [isinstance(term, Neg) for term in terms]
    options = [[negated(x) if sign != signs[0] else x for x, sign in zip(operands, signs, strict=True)]]
    if not any(signs[1:]):
        options.append([*operands[:-1], negated(operands[-1])])
    for option in options:
        yield Neg(apply(plus(*option))) if signs[0] else apply(plus(*option))


def under_one_root(site: Site, step: Comparison) -> Iterator[Node]:
    """a + b as √(a² + b²), where the root of a square was taken."""
    has_root = any(is_call(n, "sqrt") or (isinstance(n, Pow) and n.exponent == TWO) for n in step.old_nodes)
    if isinstance(site.node, Add) and has_root and not step.in_old(site.node):
        signed = (with_sign_of(term, times(*map(_square, factors_of(term)))) for term in site.node.args)
        yield Call("sqrt", (plus(*signed),))


def under_one_bar(site: Site, step: Comparison) -> Iterator[Node]:
    """a + b as 1/(1/a + 1/b), where the other side was turned over."""
    others = without(site.parent.children, site.place) if site.parent and site.is_side else ()
    if isinstance(site.node, Add) and any(step.in_old(Div(ONE, other)) for other in others):
        turned = (
            Div(t.denominator, t.numerator) if isinstance(t, Div) else Div(ONE, t) for t in site.node.args
        )
        yield Div(ONE, plus(*turned))


def _square(node: Node) -> Node:
    if isinstance(node, Number):
        return Number(node.value**2)
    return node.children[0] if is_call(node, "sqrt") else Pow(node, TWO)


def fractions_added(join: Callable[..., Node]) -> Rewrite:
    """a/b + c/d as a + c over b and d, added or multiplied."""

    def rewrite(site: Site, _: Comparison) -> Iterator[Edit]:
        terms = site.node.args if isinstance(site.node, Add) else ()
        fractions = [(k, term) for k, term in enumerate(terms) if isinstance(unsigned(term), Div)]
        for (j, first), (k, second) in islice(combinations(fractions, 2), _MAX_PAIRS):
            tops, bottoms = (
                [with_sign_of(term, unsigned(term).children[side]) for term in (first, second)]
                for side in (0, 1)
            )
            now = over(plus(*tops), join(*(bottoms if join is plus else map(unsigned, bottoms))))
            rest = without([now if m == j else term for m, term in enumerate(terms)], k)
            yield Edit(plus(*rest), (plus(first, second), now))

    return rewrite


def exponents_confused(site: Site, _: Comparison) -> Iterator[Node]:
    """Exponents added where they are multiplied, or the reverse."""
    node = site.node
    if isinstance(node, Pow) and (inner := _in_the_exponent(node.base)):
        yield inner.apply(plus(inner.operand, node.exponent))
    if opening := exponential(node):
        operand, apply = opening
        if isinstance(operand, (Mul, Add)) and len(operand.args) == 2:
            yield apply(times(*operand.args) if isinstance(operand, Add) else plus(*operand.args))
    if isinstance(node, (Mul, Div)) and len(node.children) == 2:
        first, second = map(_in_the_exponent, node.children)
        if first and second and first.apply(ONE) == second.apply(ONE):
            yield first.apply(node.rebuilt([first.operand, second.operand]))


def _in_the_exponent(node: Node) -> Opening | None:
    if isinstance(node, Pow):
        return Opening(node.exponent, lambda operand: Pow(node.base, operand))
    return call("exp")(node)
