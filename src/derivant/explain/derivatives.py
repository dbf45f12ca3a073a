"""Derivatives worked as in a textbook, with nothing tidied, so that what else a step did can be seen."""

from collections.abc import Callable
from typing import NamedTuple

from derivant.explain.trees import (
    around,
    is_linear,
    negated,
    over,
    plus,
    raised,
    shifted,
    terms_of,
    times,
    value_of,
    without,
)
from derivant.notation.substitute import FreeFamilies, varied_symbol
from derivant.notation.tree import (
    ONE,
    TWO,
    ZERO,
    Add,
    Apply,
    Call,
    Constant,
    Derivative,
    Div,
    Mul,
    Named,
    Neg,
    Node,
    Pow,
    Product,
    Sum,
    Symbol,
    number,
)
from derivant.notation.walk import map_children

_OUTER: dict[str, Callable[[Node], Node]] = {
    "exp": lambda u: Call("exp", (u,)),
    "log": lambda u: Div(ONE, u),
    "sqrt": lambda u: Div(ONE, times(TWO, Call("sqrt", (u,)))),
    "sin": lambda u: Call("cos", (u,)),
    "cos": lambda u: Neg(Call("sin", (u,))),
    "tan": lambda u: Div(ONE, Pow(Call("cos", (u,)), TWO)),
    "arctan": lambda u: Div(ONE, plus(ONE, Pow(u, TWO))),
    "sinh": lambda u: Call("cosh", (u,)),
    "cosh": lambda u: Call("sinh", (u,)),
    "tanh": lambda u: Div(ONE, Pow(Call("cosh", (u,)), TWO)),
}
_MAX_VISITS = 2000


class Use(NamedTuple):
    """One use of a rule on `node`. The chain rule also has the inner function and its derivative."""

    rule: str
    node: Node
    inner: Node = ONE
    slope: Node = ONE
    is_a_move: bool = True


class Worked(NamedTuple):
    result: Node
    uses: tuple[Use, ...]


class _NoRuleError(Exception):
    pass


def worked(root: Node, botched: tuple[int, ...] = (), keeps_sign: bool = False) -> Worked | None:
    """The tree with its derivatives taken, or None if that needs more than the everyday rules.

    The uses numbered in `botched` are done the classic wrong way; a lost inner derivative may leave its sign.
    """
    work = _Work(botched, keeps_sign)
    try:
        return Worked(work.everywhere(root), tuple(work.uses))
    except _NoRuleError:
        return None


def _logarithm(node: Node) -> Node:
    """Of one factor of a likelihood, taken apart before it is differentiated."""
    match node:
        case Mul(factors):
            return plus(*map(_logarithm, factors))
        case Div(top, bottom):
            return plus(_logarithm(top), *map(negated, terms_of(_logarithm(bottom))))
        case Call("exp", (exponent,)) | Pow(Constant("e"), exponent):
            return exponent
        case Pow(base, exponent) if value_of(exponent) is None:
            return times(exponent, _logarithm(base))
        case Call("sqrt", (square,)):
            return over(_logarithm(square), TWO)
    return Call("log", (node,))


class _Work:
    def __init__(self, botched: tuple[int, ...], keeps_sign: bool) -> None:
        self.botched, self.keeps_sign = botched, keeps_sign
        self.uses: list[Use] = []
        self.free = FreeFamilies()
        self.visits = 0

    def everywhere(self, node: Node) -> Node:
        if isinstance(node, Derivative):
            if varied_symbol(node).indices:
                raise _NoRuleError
            return self.slope(self.everywhere(node.body), node)
        if isinstance(node, Named):
            return self.everywhere(node.body) if isinstance(node.body, Derivative) else node
        return map_children(node, self.everywhere)

    def goes_wrong(self, use: Use) -> bool:
        self.uses.append(use)
        return len(self.uses) - 1 in self.botched

    def slope(self, node: Node, by: Derivative) -> Node:
        self.visits += 1
        if self.visits > _MAX_VISITS:
            raise _NoRuleError
        if varied_symbol(by).family not in self.free(node):
            return ZERO
        if node == by.variable:
            return ONE
        match node:
            case Symbol(indices=()):
                return Div(ONE, times(TWO, node))
            case Named():
                return self.slope(self.everywhere(node.body), by)
            case Neg():
                return negated(self.slope(node.arg, by))
            case Add():
                return plus(*(self.slope(term, by) for term in node.args))
            case Mul():
                return self.product(node, by)
            case Div():
                return self.quotient(node, by)
            case Pow():
                return self.power(node, by)
            case Call("log", (Product() as factors,)):
                self.uses.append(Use("log of a product", node))
                term = self.slope(_logarithm(factors.body), by)
                return Sum(factors.index, factors.lower, factors.upper, term, factors.excluded)
            case Call(function, (inner,)) if function in _OUTER:
                return self.chained(node, _OUTER[function](inner), inner, by)
            case Apply(name, (inner,), primes):
                return self.chained(node, Apply(name, (inner,), primes + 1), inner, by)
        if not is_linear(node):
            raise _NoRuleError
        return around(node, self.slope(node.children[0], by))

    def chained(self, node: Node, outer: Node, inner: Node, by: Derivative) -> Node:
        slope = self.slope(inner, by)
        if slope == ONE or self.goes_wrong(Use("chain rule", node, inner, slope)):
            return negated(outer) if self.keeps_sign and isinstance(slope, Neg) else outer
        if isinstance(outer, Div):
            return over(times(outer.numerator, slope), outer.denominator)
        return times(outer, slope)

    def product(self, node: Mul, by: Derivative) -> Node:
        slopes = [self.slope(factor, by) for factor in node.args]
        moving = [k for k, slope in enumerate(slopes) if slope != ZERO]
        if len(moving) > 1 and self.goes_wrong(Use("product rule", node)):
            return times(*(slopes[k] if k in moving else factor for k, factor in enumerate(node.args)))
        return plus(*(times(*node.args[:k], slopes[k], *without(node.args[k:], 0)) for k in moving))

    def quotient(self, node: Div, by: Derivative) -> Node:
        top, bottom = node.children
        rise = self.slope(top, by)
        if varied_symbol(by).family not in self.free(bottom):
            return over(rise, bottom)
        if rise == ZERO:
            return self.chained(node, Div(negated(top), Pow(bottom, TWO)), bottom, by)
        run = self.slope(bottom, by)
        if self.goes_wrong(Use("quotient rule", node)):
            return over(rise, run)
        return over(plus(times(rise, bottom), negated(times(top, run))), Pow(bottom, TWO))

    def power(self, node: Pow, by: Derivative) -> Node:
        base, exponent = node.children
        if varied_symbol(by).family in self.free(exponent):
            if varied_symbol(by).family in self.free(base):
                raise _NoRuleError
            if not self.goes_wrong(Use("rule for exponentials", node, is_a_move=False)):
                outer = node if base == Constant("e") else times(node, Call("log", (base,)))
                return self.chained(node, outer, exponent, by)
            return times(exponent, raised(base, shifted(exponent, -1)))
        value = value_of(exponent)
        if value is not None and Pow(base, TWO) == by.variable:
            base, exponent = by.variable, number(value / 2)
        return self.chained(node, times(exponent, raised(base, shifted(exponent, -1))), base, by)
