"""Signs that a line shows as written and loses when multiplied out."""

from contextlib import suppress

from derivant.algebra import signs as sign
from derivant.algebra.budget import OutOfReach
from derivant.algebra.forms import ONE
from derivant.algebra.formulas import Every, Formula, literal
from derivant.algebra.matrices import definiteness, is_matrix, multiply, word
from derivant.algebra.normal import Normaliser
from derivant.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Signs
from derivant.notation import tree
from derivant.notation.tree import Node


def as_written(reader: Normaliser, node: Node, found: list[Formula]) -> Signs:
    """The sign that the written form shows, as of Σ(xᵢ − x̄)². Those of its pieces are added to `found`."""
    if isinstance(node, (tree.Derivative, tree.At, tree.Product, tree.Symbol, tree.Number)):
        signs = ANY
    elif isinstance(node, tree.Sum):
        signs = _of_sum(reader, node, found)
    else:
        signs = _combined(node, [as_written(reader, child, found) for child in node.children])
    if is_quadratic := bool(reader.context.symbols.shapes) and isinstance(node, tree.Mul):
        with suppress(OutOfReach, ZeroDivisionError):
            signs &= _of_quadratic_form(reader, node.children)
    if isinstance(node, tree.Call) and node.function == "log" and len(node.args) == 1:
        with suppress(OutOfReach, ZeroDivisionError):
            signs = reader.context.signs(reader.cached(node.args[0]) - ONE)
    if not isinstance(node, tree.STATEMENTS):
        with suppress(OutOfReach, ZeroDivisionError):
            form = reader.cached(node)
            if is_matrix(form):
                return ANY
            core = node.base if isinstance(node, tree.Pow) and isinstance(node.base, tree.Call) else node
            if signs != ANY and (is_quadratic or isinstance(core, (tree.Sum, tree.Call, tree.Add))):
                found.append(literal(form, signs))
            is_product = isinstance(node, (tree.Mul, tree.Div, tree.Pow, tree.Sum, tree.Named))
            if signs not in (NEGATIVE, POSITIVE) and len(form.terms) < (2 if is_product else 5):
                signs &= reader.context.signs(form)
    return signs


def _of_sum(reader: Normaliser, node: tree.Sum, found: list[Formula]) -> Signs:
    with suppress(OutOfReach, ZeroDivisionError):
        inner, index = reader.binding(node)
        each = as_written(inner, node.body, [])
        if not node.excluded and not reader.bound and each in (NONNEGATIVE, POSITIVE):
            inner, index = reader.binding(node, "every")
            found.append(Every((index,), literal(reader.cached(node) - inner.cached(node.body), NONNEGATIVE)))
        never_empty = not node.excluded and reader.context.shows(index.upper - index.lower, NONNEGATIVE)
        return sign.of_average(each) | (0 if never_empty else NULL)
    return ANY


def _of_quadratic_form(reader: Normaliser, factors: tuple[Node, ...]) -> Signs:
    """cuᵀMu, where M may be left out."""
    context, last = reader.context, factors[-1]
    transposed = tree.Call("transpose", (last,))
    if transposed not in factors or reader.shape(last)[1] != ONE:
        return ANY
    start = factors.index(transposed)
    before = reader.forms(factors[:start])
    middle = multiply(context, [word(context, ()), *before, *reader.forms(factors[start + 1 : -1])])
    return ANY if any(map(is_matrix, before)) else definiteness(context, middle) | NULL


def _combined(node: Node, children: list[Signs]) -> Signs:
    match node:
        case tree.Add():
            return sign.of_sum(children)
        case tree.Mul() | tree.Named():
            return sign.of_product(children)
        case tree.Neg():
            return sign.of_product((NEGATIVE, *children))
        case tree.Div():
            return sign.of_product((children[0], sign.of_power(children[1], -1)))
        case tree.Pow(_, tree.Number(value)) if value.denominator == 1:
            return sign.of_power(children[0], value.numerator)
        case tree.Call("E"):
            return sign.of_average(children[0])
        case tree.Call("Var" | "norm" | "abs" | "sqrt"):
            return NONNEGATIVE
    return ANY
