"""Slips with the two sides of an equation or an inequality."""

from collections.abc import Callable, Iterator
from itertools import chain

from derivant.algebra.multiples import agree, quotient
from derivant.explain.comparison import Comparison, Site
from derivant.explain.forms import ask
from derivant.explain.rewrites import Edit
from derivant.explain.rewrites.sums import divided, multiplied
from derivant.explain.trees import (
    around,
    factors_of,
    is_call,
    negated,
    plus,
    terms_of,
    times,
    unsigned,
    written_nodes,
)
from derivant.notation.tree import (
    ONE,
    TWO,
    ZERO,
    Add,
    Call,
    Div,
    Mul,
    Named,
    Neg,
    Node,
    Number,
    Or,
    PlusMinus,
    Pow,
    Relation,
    Symbol,
    number,
    relation,
)
from derivant.notation.tree import Comparison as Operator
from derivant.notation.walk import conjuncts, is_equation

REVERSED: dict[Operator, Operator] = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}
_INVERSES: dict[str, Callable[[Node], Node]] = {
    "log": lambda side: Call("exp", (side,)),
    "exp": lambda side: Call("log", (side,)),
    "sqrt": lambda side: Pow(side, TWO),
}


def direction_reversed(site: Site, _: Comparison) -> Iterator[Node]:
    node = site.node
    if isinstance(node, Relation) and any(operator in REVERSED for operator in node.operators):
        yield Relation(node.args, tuple(REVERSED.get(operator, operator) for operator in node.operators))


def side_left_behind(site: Site, step: Comparison) -> Iterator[Node]:
    """On a line that is right: one side as it was in the line before."""
    olds, news = (line.args if isinstance(line, Relation) else () for line in (step.old, site.parent))
    if len(olds) == len(news) > 0 and all(
        old not in (new, ZERO) for old, new in zip(olds, news, strict=True)
    ):
        yield olds[site.place]


def moved_with_its_sign(site: Site, step: Comparison) -> Iterator[Edit]:
    """5x − 3 = 9 as 5x = 6. Many a change gives the same root, so this one must give the very same terms."""
    side = site.above
    if not (side and side.is_side and isinstance(side.node, Add) and is_equation(step.new)):
        return
    line, sides = site.put(negated(site.node)), step.new.args
    for turned in (sides, sides[::-1]) if is_equation(line) else ():
        if _are_equal(_difference(*line.children), _difference(*turned), step):
            yield Edit(negated(site.node), detail=unsigned(site.node))


def _difference(left: Node, right: Node) -> Node:
    return Add((left, Neg(right)))


def roots_negated(site: Site, _: Comparison) -> Iterator[Node]:
    if isinstance(node := site.node, Or) and all(map(is_equation, node.args)):
        yield Or(tuple(root.rebuilt([root.children[0], negated(root.children[1])]) for root in node.args))


def factors_equated(site: Site, step: Comparison) -> Iterator[Node]:
    """ab = 6 as a = 6 or b = 6."""
    if isinstance(step.new, Or) and is_equation(site.node):
        product, value = site.node.args
        if isinstance(product, Mul) and value != ZERO:
            yield Or(tuple(relation(factor, "=", value) for factor in product.args))


def other_side_too(site: Site, step: Comparison) -> Iterator[Edit]:
    """For a side that stayed as it was, each thing that may have been done to the other."""
    parent, side = site.parent, site.node
    if (
        not isinstance(parent, Relation)
        or step.operator
        or (site.place == 0 and isinstance(side, (Symbol, Named)) and len(parent.args) == 2)
    ):
        return
    for old in conjuncts(step.old):
        stayed = [k for k, was in enumerate(old.children) if step.piece(was).is_like(step.piece(side))]
        if isinstance(old, Relation) and stayed:
            was, now = old.args[1 - stayed[0]], parent.args[0 if site.place else 1]
            if not step.piece(was).is_like(step.piece(now)):
                for new, words, operand in chain(
                    _operations(side, was, now, step), _worked_in(side, was, now, step)
                ):
                    yield Edit(new, (side, operand), words)


def _worked_in(side: Node, was: Node, now: Node, step: Comparison) -> Iterator[tuple[Node, str, Node]]:
    """A logarithm taken apart at once, a matrix off the front, fractions cleared or a square completed."""
    if isinstance(was, Add):
        ratio = ask(step.setting, lambda reader: quotient(reader.cached(now), reader.cached(was)))
        if ratio and (by := ratio.number) and by > 1:
            yield multiplied(side, number(by)), "was multiplied by {now}", number(by)
    if isinstance(was, Add) and isinstance(now, Pow):
        added = ask(step.setting, lambda reader: (reader.cached(now) - reader.cached(was)).number)
        if added and added > 0:
            yield plus(side, number(added)), "had {now} added to it", number(added)
    if any(is_call(node, "log") and not step.in_old(node) for node in written_nodes(now)):
        yield Call("log", (side,)), "had its logarithm taken", now
    if isinstance(was, Mul) and was.args[-1] == now and step.is_matrix(front := times(*was.args[:-1])):
        inverse = Pow(front, Neg(ONE))
        yield times(inverse, side), "was multiplied by {now}", inverse


def _are_equal(first: Node, second: Node, step: Comparison) -> bool:
    return bool(ask(step.setting, lambda reader: agree(reader, first, second)))


def _operations(side: Node, was: Node, now: Node, step: Comparison) -> Iterator[tuple[Node, str, Node]]:
    for source, other, undoes in ((was, now, True), (now, was, False)):
        if isinstance(source, Add) and (side != ZERO or not undoes):
            for term in (t for t in source.args if t not in terms_of(other)):
                if undoes and not isinstance(unsigned(term), Number) and len(source.args) > 2:
                    continue
                added = negated(term) if undoes else term
                if not _are_equal(plus(was, added), now, step):
                    continue
                words = "had {now} taken from it" if isinstance(added, Neg) else "had {now} added to it"
                yield plus(side, added), words, unsigned(term)
        for term in terms_of(source)[:3] if side != ZERO else ():
            core = unsigned(term)
            tops = [f for f in factors_of(core.numerator if isinstance(core, Div) else core) if f is not core]
            if isinstance(term, Neg) and tops and isinstance(tops[0], Number):
                tops.append(Neg(tops[0]))
            bottoms = [core.denominator] if isinstance(core, Div) else []
            for factors, divides in ((tops, undoes), (bottoms, not undoes)):
                for factor in (*factors, *([times(*factors[:-1])] if len(factors) > 2 else ())):
                    new = divided(side, factor) if divides else multiplied(side, factor)
                    yield new, f"was {'divided' if divides else 'multiplied'} by {{now}}", factor
        if source == Div(ONE, other) and side != ZERO:
            yield Div(ONE, side), "became {now}", now
        if isinstance(source, (Call, Pow)) and any(node == other for node in written_nodes(source)):
            if not undoes:
                yield around(source, side), "became {now}", now
            elif isinstance(source, Call) and source.function in _INVERSES:
                yield _INVERSES[source.function](side), "became {now}", now
            elif isinstance(source, Pow):
                root = Call("sqrt" if source.exponent == TWO else "log", (side,))
                yield from ((new, "became {now}", now) for new in (root, PlusMinus(root)))
