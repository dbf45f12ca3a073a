"""Slips of school algebra: signs, terms, factors and exponents."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from derivant.check.statements import families
from derivant.explain.comparison import Comparison, Site, sites
from derivant.explain.difference import shortfalls
from derivant.explain.rewrites import Edit, rescaled, with_sign_of
from derivant.explain.rewrites.sums import divided, multiplied
from derivant.explain.trees import (
    factors_of,
    is_call,
    is_linear,
    negated,
    over,
    plus,
    raised,
    shifted,
    terms_of,
    times,
    unsigned,
    value_of,
    without,
    written_nodes,
)
from derivant.notation.printing import to_unicode
from derivant.notation.tree import (
    ONE,
    TWO,
    ZERO,
    Add,
    Call,
    Div,
    Matrix,
    Mul,
    Named,
    Neg,
    Node,
    Number,
    PlusMinus,
    Pow,
    Relation,
    Symbol,
    number,
)
from derivant.notation.walk import conjuncts

_SIMPLE = 1000  # the largest numerator or denominator of a factor that is worth naming


def _is_whole_term(site: Site) -> bool:
    """A change to all that a sum, fraction or transpose holds is better made in front of it."""
    parent = site.parent
    is_held = parent is not None and (
        is_linear(parent) or is_call(parent, "transpose", "tr") or isinstance(parent, Div)
    )
    is_marked = isinstance(site.node, (Neg, Add)) or isinstance(factors_of(site.node)[0], Number)
    return site.is_term and site.node != ZERO and (is_marked or not is_held)


def sign_flipped(site: Site, _: Comparison) -> Iterator[Edit]:
    node = site.node
    if isinstance(site.parent, Div) and not isinstance(node, (Neg, Add)):
        return
    if _is_whole_term(site) and not isinstance(node, PlusMinus):
        now = plus(*map(negated, node.args)) if isinstance(node, Add) else negated(node)
        is_exponent = isinstance(site.parent, Pow) and site.place == 1
        yield Edit(now, detail=f"the exponent {to_unicode(node)}" if is_exponent else unsigned(node))


def signs_flipped(site: Site, _: Comparison) -> Iterator[Edit]:
    """Of the entries of a matrix that are alike, or of the last terms of a sum."""
    node = site.node
    if isinstance(node, Matrix):
        for cell in (cell for cell in dict.fromkeys(node.args) if node.args.count(cell) > 1):
            yield Edit(
                node.rebuilt([negated(c) if c == cell else c for c in node.args]), detail=unsigned(cell)
            )
    for k in range(1, len(node.args) - 1) if isinstance(node, Add) else ():
        run = node.children[k:]
        yield Edit(plus(*node.children[:k], *map(negated, run)), detail=plus(*run))


def minus_not_distributed(site: Site, _: Comparison) -> Iterator[Edit]:
    node = site.node
    parts = factors_of(node) if isinstance(node, Neg) else ()
    for k, part in enumerate(parts):
        if isinstance(part, Add):
            first, *others = (times(*parts[:k], term, *parts[k + 1 :]) for term in part.args)
            yield Edit(plus(negated(first), *others), detail=part)


def factor_not_distributed(site: Site, _: Comparison) -> Iterator[Edit]:
    """a(b + c) as ab + c, and (a + b)/c as a/c + b."""
    node = site.node
    if isinstance(node, Div) and isinstance(node.numerator, Add):
        terms = node.numerator.args
        for k, term in enumerate(terms):
            new = plus(*terms[:k], over(term, node.denominator), *terms[k + 1 :])
            yield Edit(new, (node.denominator, node.numerator))
    core = unsigned(node)
    for k, part in enumerate(core.args) if isinstance(core, Mul) and site.is_term else ():
        if isinstance(part, Add):
            factor = times(*without(core.children, k))
            first, *others = part.args if core is node else map(negated, part.args)
            yield Edit(plus(times(factor, first), *others), (factor, part))


def term_dropped(site: Site, _: Comparison) -> Iterator[Edit]:
    if isinstance(site.node, Add):
        for k, term in enumerate(site.node.args):
            # A line may have many a 1.
            is_vague = isinstance(unsigned(term), Number) and not site.is_side and len(site.node.args) == 2
            detail = (
                f"{to_unicode(unsigned(term))} in {to_unicode(site.node)}" if is_vague else unsigned(term)
            )
            yield Edit(plus(*without(site.node.args, k)), detail=detail, fault=unsigned(term))


def bracket_completed(site: Site, step: Comparison) -> Iterator[Edit]:
    """A bracket of the line before, copied without one of its terms."""
    if site.above is None or step.in_old(site.above.node) or isinstance(site.parent, (Add, Neg)):
        return
    own = {term.sign * term.key for term in step.piece(site.node).terms}
    for old in dict.fromkeys(node for node in step.old_nodes if isinstance(node, Add)):
        lost = [term for term in step.piece(old).terms if term.sign * term.key not in own]
        if own and len(lost) == 1 == len(step.piece(old).terms) - len(own):
            yield Edit(old, detail=lost[0].node)


def term_restored(site: Site, step: Comparison) -> Iterator[Edit]:
    """A term of the line before put back, or the one term by which the lines differ."""
    if site.above is not None:
        return
    for host, missing in shortfalls(step):
        like_terms = (_letters(term, step) == _letters(missing, step) for term in _terms_beside(host))
        top = unsigned(missing).children[0] if isinstance(unsigned(missing), Div) else missing
        if not any(isinstance(part, Add) for part in factors_of(top)) and not any(like_terms):
            yield from _added(host, missing)
    lost = (unsigned(t) for node in step.old_nodes if isinstance(node, Add) for t in node.args)
    for term in dict.fromkeys(term for term in lost if not step.in_new(term)):
        for host in (s for s in sites(site.node) if s.is_side or isinstance(s.node, Add)):
            for signed in (term, Neg(term)):
                yield from _added(host, signed)


def _terms_beside(host: Site) -> list[Node]:
    sides = host.parent.args if isinstance(host.parent, Relation) else (host.node,)
    return [term for side in sides for term in terms_of(side) if term != ZERO]


def _letters(term: Node, step: Comparison) -> list[int]:
    core = unsigned(term)
    core = core.numerator if isinstance(core, Div) and isinstance(core.denominator, Number) else core
    return sorted(step.piece(part).key for part in factors_of(core) if value_of(part) is None)


def _added(host: Site, term: Node) -> Iterator[Edit]:
    parent = host.parent
    if isinstance(parent, Relation) and host.above and parent.args[1:] == (ZERO,) and isinstance(term, Neg):
        line = host.above.put(parent.rebuilt([parent.args[0], term.arg]))
        yield Edit(line, detail=term.arg, fault=parent.args[1])
    yield Edit(host.put(plus(host.node, term)), detail=term, fault=host.node)


def factor_dropped(site: Site, step: Comparison) -> Iterator[Edit]:
    node = site.node
    if isinstance(node, Div) and _is_constant(node.denominator, step):
        yield Edit(node.numerator, detail=node.denominator, fault=node.denominator)
    yield from _each_factor_dropped(node, lambda part: _is_constant(part, step))


def variable_dropped(site: Site, step: Comparison) -> Iterator[Edit]:
    return _each_factor_dropped(site.node, lambda part: not _is_constant(part, step))


def _each_factor_dropped(node: Node, may_go: Callable[[Node], bool]) -> Iterator[Edit]:
    parts = node.args if isinstance(node, Mul) else ()
    for k, part in enumerate(parts):
        if may_go(part):
            yield Edit(times(*without(parts, k)), detail=part, fault=part)


def _is_constant(node: Node, step: Comparison) -> bool:
    return not (step.free_indices(node) or step.is_matrix(node) or isinstance(node, Add))


def _is_the_unknown(node: Node, step: Comparison) -> bool:
    """Whether the line gives a number for it, as in n = 7.5. Then the number is at fault."""
    sides = step.new.args if isinstance(step.new, Relation) else ()
    return isinstance(node, Symbol) and node in sides and families(*sides) == {node.family}


def factor_changed(site: Site, step: Comparison) -> Iterator[Edit]:
    """The term times whatever number makes the lines agree, or times one that is often lost."""
    node = site.node
    if (
        not _is_whole_term(site)
        or isinstance(site.parent, (Div, Pow))
        or (isinstance(node, Add) and not site.is_side)
        or (site.is_side and _is_the_unknown(node, step))
    ):
        return
    # Some factor mends any plain number, and any term of an equation in one symbol. That is no evidence.
    is_telling = value_of(node) is None and (step.operator or len(families(step.old)) > 1)
    solved = _solved_factor(site, step) if is_telling else None
    for factor in dict.fromkeys((solved, Fraction(2), Fraction(1, 2)) if solved else _usual_factors(step)):
        if factor > 0 and factor != 1:
            how = "" if isinstance(unsigned(node), Number) else " is out by a constant factor: it"
            yield rescaled(node, _scaled(node, factor), how)


def _usual_factors(step: Comparison) -> list[Fraction]:
    numbers = [Fraction(2), *(n.value for n in step.old_nodes if isinstance(n, Number) and n.value)]
    return [factor for value in list(dict.fromkeys(numbers))[:4] for factor in (value, 1 / value)]


def _scaled(term: Node, factor: Fraction) -> Node:
    core = unsigned(term)
    if isinstance(core, Div):
        below = factors_of(core.denominator)
        if isinstance(below[0], Number) and below[0].value:
            whole = factor / below[0].value
            core = over(
                times(number(whole.numerator), core.numerator), times(number(whole.denominator), *below[1:])
            )
            return with_sign_of(term, core)
    return times(number(factor), term)


def _solved_factor(site: Site, step: Comparison) -> Fraction | None:
    """Where the line is linear in the term, its misses at twice and three times the term give the factor."""

    def miss(scale: int) -> Node | None:
        line = site.put(times(number(scale), site.node))
        if step.operator:
            return plus(line, Neg(step.old))
        pairs = zip(conjuncts(line), conjuncts(step.new), strict=True)
        link = next((link for link, was in pairs if link != was), None)
        return Add((link.args[0], Neg(link.args[1]))) if isinstance(link, Relation) else None

    at_two, at_three = miss(2), miss(3)
    if at_two and at_three and step.points and not step.is_matrix(at_two):
        ratio = step.points[0].show(Div(at_two, Add((at_two, Neg(at_three)))))
        with suppress(ValueError):
            factor = (2 + Fraction((ratio or "").lstrip("≈"))).limit_denominator(_SIMPLE)
            return factor if abs(factor.numerator) <= _SIMPLE else None
    return None


def factor_restored(site: Site, step: Comparison) -> Iterator[Edit]:
    """The term multiplied or divided by a constant of the line before."""
    node = site.node
    if site.is_term and node != ZERO and (isinstance(site.parent, Add) or site.is_side):
        constants = (
            part
            for whole in step.old_nodes
            if isinstance(whole, (Mul, Div))
            for part in (whole.args if isinstance(whole, Mul) else whole.children[1:])
            if _is_constant(part, step) and not isinstance(part, Number)
            if not any(_is_the_unknown(symbol, step) for symbol in written_nodes(part))
        )
        for part in list(dict.fromkeys(constants))[:6]:
            for now in (multiplied(node, part), divided(node, part)):
                yield rescaled(node, now)


def number_changed(site: Site, step: Comparison) -> Iterator[Node]:
    node = site.node
    if isinstance(node, Number) and not (isinstance(site.parent, Pow) and site.place):
        others = [n.value for n in step.old_nodes if isinstance(n, Number)]
        for value in dict.fromkeys(
            (*others[:6], node.value + 1, node.value - 1, node.value**2, 2 * node.value)
        ):
            if value != node.value and value > 0:
                yield number(value)


def number_solved(site: Site, step: Comparison) -> Iterator[Node]:
    if isinstance(site.node, Number) and (factor := _solved_factor(site, step)) and factor > 0:
        is_decimal = site.node.whole is None
        # Some fraction above or below the bar mends any other fraction.
        if isinstance(site.parent, Div) and not is_decimal and (site.node.value * factor).denominator > 1:
            return
        yield number(site.node.value * factor) if is_decimal else _scaled(site.node, factor)


def exponent_changed(site: Site, step: Comparison) -> Iterator[Node]:
    node = site.node
    if isinstance(node, Pow):
        options = [shifted(node.exponent, 1), shifted(node.exponent, -1)]
        if (value := value_of(node.exponent)) is not None:
            options += [ONE, number(value * 2), number(value / 2)]
        yield from (raised(node.base, option) for option in dict.fromkeys(options) if option != ZERO)
    elif is_call(node, "sqrt"):
        yield node.children[0]
    elif isinstance(node, (Symbol, Named, Add, Call)) and not (isinstance(site.parent, Pow) or site.is_side):
        powers = [n.exponent for n in step.old_nodes if isinstance(n, Pow) and isinstance(n.exponent, Number)]
        yield from (Pow(node, exponent) for exponent in list(dict.fromkeys([TWO, *powers]))[:2])


def inverted(site: Site, _: Comparison) -> Iterator[Node]:
    if isinstance(site.node, Div) and site.node.numerator != ZERO:
        yield over(site.node.denominator, site.node.numerator)


def absolute_value_dropped(site: Site, _: Comparison) -> Iterator[Node]:
    node = site.node
    if is_call(node, "abs"):
        yield node.children[0]
    elif is_call(node, "sqrt") and isinstance(square := node.children[0], Pow) and square.exponent == TWO:
        yield square.base


def absolute_value_restored(site: Site, step: Comparison) -> Iterator[Node]:
    squared = (n.children[0] for n in step.old_nodes if is_call(n, "abs") or isinstance(n, Pow))
    if site.node in squared and any(is_call(n, "abs", "sqrt", "log") for n in step.old_nodes):
        yield Call("abs", (site.node,))
