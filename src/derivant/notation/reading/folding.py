"""Trees as a person writes them once their plain arithmetic is done."""

from fractions import Fraction
from math import prod

from derivant.notation.tree import ONE, ZERO, Add, Div, Mul, Neg, Node, Number, Pow
from derivant.notation.walk import map_children

_MAX_BITS = 1000


def tidied(node: Node) -> Node:
    """Without the ones that nobody writes: r¹, r⁰, 1² and 1/1."""
    node = map_children(node, tidied)
    if isinstance(node, Pow) and (node.exponent == ZERO or ONE in (node.base, node.exponent)):
        return ONE if node.exponent == ZERO else node.base
    if isinstance(node, Div) and node.denominator == ONE:
        return node.numerator
    if isinstance(node, Mul) and not all(isinstance(factor, Number) for factor in node.args):
        rest = tuple(factor for factor in node.args if factor != ONE)
        return rest[0] if len(rest) == 1 else Mul(rest)
    return node


def calculated(node: Node) -> Node:
    """Tidied, with its plain arithmetic done."""

    def worked_out(node: Node) -> Node:
        node = map_children(node, worked_out)
        values = [child.value for child in node.children if isinstance(child, Number)]
        value = _value(node, values) if len(values) == len(node.children) else None
        return node if value is None else Number(value)

    return tidied(worked_out(node))


def _value(node: Node, values: list[Fraction]) -> Fraction | None:
    match node, values:
        case Add(), _:
            return sum(values, Fraction(0))
        case Mul(), _:
            return prod(values, start=Fraction(1))
        case Neg(), [value]:
            return -value
        case Div(), [top, bottom] if bottom:
            return top / bottom
        case Pow(), [base, exponent] if exponent.denominator == 1 and exponent >= 0:
            bits = (base.numerator * base.denominator).bit_length() * exponent
            return base**exponent.numerator if bits < _MAX_BITS else None
    return None
