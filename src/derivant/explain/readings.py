"""Notation that was read by the rules, but perhaps not as it was meant."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from derivant.check.flaws import same_but_for_label
from derivant.check.statements import families, right_end
from derivant.check.wording import PI_AS_A_NAME
from derivant.explain.comparison import Comparison, sites
from derivant.explain.trees import (
    around,
    factors_of,
    folded,
    is_call,
    plus,
    replaced,
    times,
    unsigned,
    written_nodes,
)
from derivant.notation.printing import to_latex, to_unicode
from derivant.notation.reading.drafts import N, unsquared
from derivant.notation.reading.ranges import takes_a_shortened_range
from derivant.notation.shapes import ShapeError, shape_of
from derivant.notation.substitute import varied_symbol
from derivant.notation.symbols import Symbols
from derivant.notation.tree import (
    ONE,
    ZERO,
    Add,
    Apply,
    Call,
    Constant,
    Derivative,
    Div,
    Family,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Pow,
    Product,
    Sum,
    Symbol,
    number,
    relation,
)
from derivant.notation.walk import free_symbols

_SIGMA, _I, _T = Name("Σ"), Symbol(Name("i")), Symbol(Name("T"))


def unintended(step: Comparison) -> str:
    readings = (
        lambda step: missing_end(step, step.old),
        lambda step: _as_jacobian(step.nodes, step.tools.symbols),
        _of_letters,
        _as_label,
        _as_no_derivative,
        _as_unknown,
        _as_constant,
        _over_one_index,
        _over_part,
        _as_product,
        _as_outside,
        _as_exact,
    )
    return next(filter(None, (reading(step) for reading in readings)), "")


def missing_brackets(step: Comparison) -> str:
    """`d/dx a + b` and `log a(b + c)`, where the step would be right if the operator covered it all."""
    wider = _other_reach(step, (step.old, step.new), _widened)
    return f"put brackets around all that it is to cover: `{to_latex(folded(wider))}`" if wider else ""


def missing_end(step: Comparison, line: Node) -> str:
    """`d/dx(u) v` and `Πf(xᵢ) × c`, where the step would be right with the last factors outside."""
    narrower = _other_reach(step, (line,), _narrowed)
    words = "if the last factors are meant to be outside the operator, write `{}`"
    return words.format(to_latex(folded(narrower))) if narrower else ""


def _other_reach(
    step: Comparison, lines: Iterable[Node], readings: Callable[[Node], Iterator[Node]]
) -> Node | None:
    for line in lines:
        for site in sites(line):
            for other in readings(site.node):
                old, new = (site.put(other) if end is line else end for end in (step.old, step.new))
                obligations = step.obligations(old, new, None, tight=False)
                if step.plausible(old, new) and step.proves(obligations, 1, old, new):
                    return other
    return None


def _narrowed(node: Node) -> Iterator[Node]:
    """Its author is likely to have ended it at a bracket or at a sign of multiplication."""
    if isinstance(node, (Derivative, Product)) and type(node.body) is Mul:
        factors = () if _ends_in_a_bracket(node, node.body) else node.body.args
        for k, (last, following) in enumerate(pairwise(factors), 1):
            is_set_off = last.span and following.span and following.span[0] - last.span[1] > 1
            if is_set_off and not (type(node) is Product and node.index.family in families(*factors[k:])):
                yield Mul((around(node, times(*factors[:k])), *factors[k:]))


def _widened(node: Node) -> Iterator[Node]:
    first, *rest = node.children if isinstance(node, (Add, Mul, Div)) else (node,)
    if isinstance(node, Add) and isinstance(first, Derivative):
        if not _ends_in_a_bracket(first, first.body):
            yield first.rebuilt([plus(first.body, *rest), first.variable])
    elif isinstance(node, (Mul, Div)) and isinstance(first, Call) and node.span and first.span:
        inside = first.args[0]
        if node.span[0] == first.span[0] and not _ends_in_a_bracket(first, inside):
            yield around(first, times(inside, *rest) if isinstance(node, Mul) else Div(inside, rest[0]))


def _ends_in_a_bracket(whole: Node, inside: Node) -> bool:
    return isinstance(inside, Add) or not (whole.span and inside.span and whole.span[1] == inside.span[1])


def undeclared_shape(culprit: Node, symbols: Symbols) -> str:
    """β₀ is a number of its own, whatever β is, and the T on a number is a power."""
    letters = {name.base for name, _ in symbols.shapes}
    nodes = list(written_nodes(culprit))
    if layout := _as_jacobian(nodes, symbols):
        return layout
    transposed = [node.base for node in nodes if isinstance(node, Pow) and node.exponent == _T]
    for node in nodes:
        if not isinstance(node, Symbol) or (node.name.base not in letters and node not in transposed):
            continue
        if not symbols.is_shaped(node.family) or node.indices == (ZERO,):
            name = to_unicode(node)
            return f"{name} is read as a number; if it is a vector or matrix, give its shape under `declare`"
    return ""


def as_inner_product(culprit: Node, symbols: Symbols) -> str:
    match culprit:
        case Mul((Symbol() as u, Symbol() as v)) if symbols.shapes.get(u.family, (ZERO,))[-1] == ONE:
            return f"for an inner product, write `{to_latex(Mul((Call('transpose', (u,)), v)))}`"
    return ""


def _as_jacobian(nodes: Iterable[Node], symbols: Symbols) -> str:
    for node in nodes:
        with suppress(ShapeError):
            is_first = isinstance(node, Derivative) and not isinstance(node.body, Derivative)
            if is_first and all(shape_of(child, symbols) for child in node.children):
                return (
                    "the derivative of a vector by a vector has a row for each entry of the variable; "
                    "for the Jacobian, take it by the transposed variable"
                )
    return ""


def as_the_constant(*nodes: Node) -> str:
    """1 − π is rarely about 3.14."""
    sums = (node for root in nodes for node in written_nodes(root) if isinstance(node, Add))
    is_proportion = any(node.args == (ONE, Neg(Constant("π"))) for node in sums)
    return PI_AS_A_NAME if is_proportion else ""


def _of_letters(step: Comparison) -> str:
    shapes = {name for name, _ in step.tools.symbols.shapes}
    shapes |= {name for (name, _), found in step.tools.definitions.items() if step.is_matrix(found.body)}
    symbols = [*free_symbols(step.old), *free_symbols(step.new)]
    if _SIGMA not in shapes and any(getattr(node, "name", None) == _SIGMA for node in step.nodes):
        return r"`\Sigma` is read as a letter; for a sum, write `\sum`"
    if re.search(r"[=\s]\+-", step.checked.report.text):
        return "`+-` is read as plus a negative; for ±, write `+/-`"
    if _I in symbols and not any(symbol.indices for symbol in symbols) and Sum not in map(type, step.nodes):
        return "every symbol is a real number, so i is not read as √−1"
    for symbol in symbols:
        capital = symbol.name._replace(base=symbol.name.base.upper())
        if capital == symbol.name or capital not in shapes:
            continue
        if symbol.indices and symbol.family in step.tools.symbols.shapes:
            row, matrix = to_unicode(symbol), to_unicode(Symbol(capital))
            cure = f"assume what follows from it, such as {matrix}ᵀ{matrix} = Σ{row}{row}ᵀ"
            return f"nothing says that {row} is a row of {matrix}; {cure}"
        if len(symbol.indices) == 2:
            entry = to_unicode(Symbol(capital, symbol.indices))
            return f"{to_unicode(symbol)} is read as data of its own; an entry of the matrix is {entry}"
    return ""


def _as_label(step: Comparison) -> str:
    """m₂ is not the defined m_r, and y_{t-2} is not the y_t of an assumption."""
    labelled = dict.fromkeys(node for node in step.nodes if isinstance(node, Symbol) and node.name.label)
    for symbol in labelled:
        name = symbol.name
        for (other, rank), definition in step.tools.definitions.items():
            if (
                not rank
                and same_but_for_label(other, name)
                and Family(Name(other.label)) in families(definition.body)
            ):
                head, letter = to_unicode(definition.head), other.label
                return (
                    f"the {letter} of {head} is read as a label; to vary it, define `{other.base}({letter})`"
                )
        shifted = re.fullmatch(r"([a-z])[-+][0-9]+", name.label)
        if shifted and sum(same_but_for_label(other.name, name) for other in labelled) > 1:
            letter = shifted[1]
            other_cure = "" if letter == "n" else f", or add `for all {letter}` to what is assumed"
            return (
                f"{to_unicode(symbol)} is read as a name of its own, since no sum runs over {letter}; "
                f"for an index, write i, j or k{other_cure}"
            )
    return ""


def _as_unknown(step: Comparison) -> str:
    """Names that everyone knows, and of which the file tells nothing."""
    if any(isinstance(node, Apply) and node.name == Name("Φ") for node in step.nodes):
        return "Φ is read as any function; assume what you need of the normal distribution"
    return as_the_constant(step.old, step.new)


def _as_constant(step: Comparison) -> str:
    """A derivative or a variance that is 0 for want of anything that varies."""
    for node in step.nodes:
        inside = families(node.children[0]) if isinstance(node, (Derivative, Call)) else set()
        if isinstance(node, Derivative) and inside:
            by = varied_symbol(node)
            if by.name not in {member.name for member in inside} and not step.in_new(node):
                return (
                    f"nothing says that {to_unicode(node.body)} depends on {to_unicode(by)}, so its "
                    "derivative is 0; define the names in it, or declare them as a `function`"
                )
        if is_call(node, "Var") and inside and inside.isdisjoint(step.tools.symbols.random):
            return f"nothing in {to_unicode(node)} is declared random, so it is 0"
    return ""


def _over_one_index(step: Comparison) -> str:
    """A sum over j ≠ i leaves i free, and the other line has no i."""
    for line, other in ((step.old, step.new), (step.new, step.old)):
        lone = set(step.free_indices(line)).difference(step.free_indices(other))
        for node in written_nodes(line) if lone else ():
            if not isinstance(node, Sum):
                continue
            limits = [*free_symbols(limit) for limit in node.children[1:]]
            if free := next((s for s in limits if s.name in lone), None):
                own, fixed = to_unicode(node.index), to_unicode(free)
                return (
                    f"a sum here is read as one over {own} alone, for a fixed {fixed}; "
                    rf"for one over pairs, put `\sum_{fixed}` before it"
                )
    return ""


def _as_no_derivative(step: Comparison) -> str:
    """Beside a defined f(x, y), f_{xy} is a name of its own."""
    for name in (node.name for node in step.nodes if isinstance(node, (Symbol, Apply)) and node.name.label):
        function = step.tools.definitions.get(Family(name._replace(label="")))
        if function and {parameter.name.base for parameter in function.parameters} >= set(name.label):
            primed = name.base + "'" * len(name.label) + f"_{{{name.label}}}"
            return f"{to_unicode(Symbol(name))} is a name of its own; for a derivative, write `{primed}`"
    return ""


def _over_part(step: Comparison) -> str:
    """A sum with no limits takes the one range that the file gives its index, even if that is from 2."""
    for node in filter(takes_a_shortened_range, step.nodes):
        ends = f"{to_unicode(node.lower)} to {to_unicode(node.upper)}"
        return f"a sum with no limits is read from {ends}, like the others; write its limits"
    return ""


def _as_product(step: Comparison) -> str:
    """Few would bracket the z of σ(z) if they meant a product."""
    text = step.checked.report.text
    for node in written_nodes(step.line.body):
        for left, right in pairwise(node.args) if isinstance(node, Mul) else ():
            is_name = isinstance(letter := unsquared(left), Symbol) and not letter.indices and letter != N
            if is_name and isinstance(unsigned(right), Symbol) and left.span and right.span:
                between = text[left.span[1] : right.span[0]].lstrip("}").removeprefix(r"\left")
                if between == "(":
                    name, value = to_unicode(left), to_unicode(right)
                    return (
                        f"{name}({value}) is read as {name} times {value}; "
                        f"if {name} is a function, define it, or list it under `declare` as a `function`"
                    )
    return ""


def _as_outside(step: Comparison) -> str:
    """`x^n-1`, where the step would be right with the 1 in the exponent."""
    text = step.checked.report.text
    for site in sites(step.new):
        terms = site.node.args if isinstance(site.node, Add) else ()
        for k, (term, after) in enumerate(pairwise(terms)):
            power = factors_of(term)[-1]
            if isinstance(power, Pow) and power.span and re.match(r"\w[-+]", text[power.span[1] - 1 :]):
                wider = Pow(power.base, plus(power.exponent, after))
                raised = next(inner for inner in sites(term) if inner.node is power).put(wider)
                if step.plausible(step.old, site.put(plus(*terms[:k], raised, *terms[k + 2 :]))):
                    return f"without braces, an exponent ends before a sign; you may mean `{to_latex(wider)}`"
    return ""


def _as_exact(step: Comparison) -> str:
    """A decimal that is right to its last place."""
    point, old, new = step.checked.outcome.point, right_end(step.old), right_end(step.new)
    for node in () if step.is_bound else written_nodes(step.line.body):
        places = len(step.checked.report.text[slice(*node.span or (0, 0))].partition(".")[2])
        if isinstance(node, Number) and places > 1 and point and not step.in_old(node):
            half = Fraction(1, 2 * 10**places)
            nudges: list[dict[Node, Node]] = [{node: number(node.value + gap)} for gap in (-half, half)]
            ends = [replaced(new, nudge.get) for nudge in nudges]
            if {point.holds(relation(old, "<", end)) for end in ends} == {True, False}:
                return (
                    f"{to_unicode(node)} is read as exact, though it is right as a rounded value; "
                    "keep the exact value in the line, and give the rounded one under `why`"
                )
    return ""
