"""Building trees as a person would write them, and taking them apart into terms and factors."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from operator import attrgetter

from derivant.notation.tree import (
    ONE,
    ZERO,
    Add,
    Call,
    Derivative,
    Div,
    Mul,
    Named,
    Neg,
    Node,
    Number,
    Pow,
    Series,
    Sum,
    Symbol,
    number,
)
from derivant.notation.walk import map_children


def negated(node: Node) -> Node:
    return node.arg if isinstance(node, Neg) else node if node == ZERO else Neg(node)


def unsigned(node: Node) -> Node:
    return unsigned(node.arg) if isinstance(node, Neg) else node


def terms_of(node: Node) -> tuple[Node, ...]:
    return node.args if isinstance(node, Add) else (node,)


def factors_of(node: Node) -> tuple[Node, ...]:
    """Without the sign."""
    node = unsigned(node)
    return tuple(*factors_of(arg) for arg in node.args) if isinstance(node, Mul) else (node,)


def plus(*terms: Node) -> Node:
    kept = tuple(piece for term in terms for piece in terms_of(term) if piece != ZERO)
    return Add(kept) if len(kept) > 1 else kept[0] if kept else ZERO


def times(*factors: Node) -> Node:
    """Signs and numbers are gathered in front. The rest keep their order."""
    scale, kept, waiting = Fraction(1), [], list(factors[::-1])
    while waiting:
        factor = waiting.pop()
        if isinstance(factor, Neg):
            scale = -scale
        elif isinstance(factor, Number):
            scale *= factor.value
        elif not isinstance(factor, Mul):
            kept.append(factor)
            continue
        waiting += factor.children[::-1]
    if not scale:
        return ZERO
    if abs(scale.numerator) != 1 or not kept:
        kept.insert(0, number(abs(scale.numerator)))
    product = over(Mul(tuple(kept)) if len(kept) > 1 else kept[0], number(scale.denominator))
    return Neg(product) if scale < 0 else product


def over(top: Node, bottom: Node) -> Node:
    if isinstance(top, Neg):
        return negated(over(top.arg, bottom))
    return top if bottom == ONE or top == ZERO else Div(top, bottom)


def raised(base: Node, exponent: Node) -> Node:
    return base if exponent == ONE else ONE if exponent == ZERO else Pow(base, exponent)


def value_of(node: Node) -> Fraction | None:
    """The value of a written number, with its sign and fraction bar."""
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Neg):
        inner = value_of(node.arg)
        return None if inner is None else -inner
    if isinstance(node, Div):
        top, bottom = map(value_of, node.children)
        return top / bottom if top is not None and bottom else None
    return None


def shifted(node: Node, offset: int) -> Node:
    *rest, last = terms_of(node)
    value = value_of(last)
    return plus(node, number(offset)) if value is None else plus(*rest, number(value + offset))


def length_of(series: Series) -> Node:
    """How many terms a sum has."""
    if series.lower == ONE and type(series.upper) is Symbol and not series.excluded:
        return series.upper
    lower = value_of(series.lower)
    if lower is None or lower.denominator != 1:
        return shifted(plus(series.upper, negated(series.lower)), 1 - len(series.excluded))
    return shifted(series.upper, 1 - int(lower) - len(series.excluded))


def around(operator: Node, operand: Node) -> Node:
    """The sum, function or power, applied to something else."""
    return operator.rebuilt([operand, *operator.children[1:]])


def is_call(node: Node, *functions: str) -> bool:
    return isinstance(node, Call) and node.function in functions


def is_linear(node: Node) -> bool:
    return isinstance(node, Sum) or is_call(node, "E")


def written_nodes(root: Node) -> Iterator[Node]:
    """Every node that is printed, parents first: a defined name is not looked into."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if not isinstance(node, Named):
            stack.extend(node.children[::-1])


def replaced(root: Node, change: Callable[[Node], Node | None]) -> Node:
    """With each outermost written node that `change` has something for replaced by that."""
    new = change(root)
    if new is not None:
        return new
    if isinstance(root, Derivative):
        variable = replaced(root.variable, change)
        is_usable = isinstance(variable.base if isinstance(variable, Pow) else variable, Symbol)
        return root.rebuilt([replaced(root.body, change), variable if is_usable else root.variable])
    return root if isinstance(root, Named) else map_children(root, lambda child: replaced(child, change))


def folded(root: Node, name: Callable[[Named], Node] = attrgetter("use")) -> Node:
    """With defined names as they were written."""
    if type(root) is Named:
        return name(root)
    new, is_changed = [], False
    for child in root.children:
        if type(child) is not Symbol and (plain := folded(child, name)) is not child:
            child, is_changed = plain, True
        new.append(child)
    return root.rebuilt(new) if is_changed else root


def without(nodes: Iterable[Node], place: int) -> list[Node]:
    return [node for k, node in enumerate(nodes) if k != place]
