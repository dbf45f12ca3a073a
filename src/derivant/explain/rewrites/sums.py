"""Slips with sums, their ranges and means."""

from collections.abc import Iterator
from dataclasses import replace

from derivant.explain.comparison import Comparison, Site
from derivant.explain.difference import agree_as_written
from derivant.explain.names import summed_by
from derivant.explain.rewrites import Edit, Rewrite, rescaled, with_sign_of
from derivant.explain.trees import (
    around,
    factors_of,
    folded,
    is_call,
    length_of,
    over,
    plus,
    replaced,
    shifted,
    terms_of,
    times,
    unsigned,
    value_of,
    without,
    written_nodes,
)
from derivant.notation.tree import (
    ONE,
    STATEMENTS,
    ZERO,
    Add,
    Div,
    Mul,
    Named,
    Neg,
    Node,
    Pow,
    Product,
    Relation,
    Series,
    Sum,
    Symbol,
)


def _lengths(step: Comparison, kind: type[Series] = Sum) -> list[Node]:
    return list(dict.fromkeys(length_of(node) for node in step.old_nodes if isinstance(node, kind)))


def constant_not_repeated(site: Site, step: Comparison) -> Iterator[Edit]:
    node = site.node
    if not isinstance(node, Series):
        return
    parts, join = (terms_of(node.body), plus) if isinstance(node, Sum) else (factors_of(node.body), times)
    if isinstance(node, Product) and isinstance(node.body, Div):
        parts = (*factors_of(node.body.numerator), Div(ONE, node.body.denominator))
    fixed = [k for k, part in enumerate(parts) if not step.varies(part, node.index)]
    for chosen in dict.fromkeys([*((k,) for k in fixed), tuple(fixed)] if fixed else ()):
        rest = [part for k, part in enumerate(parts) if k not in chosen]
        constant = join(*(parts[k] for k in chosen))
        new = join(around(node, join(*rest)), constant) if rest else constant
        yield Edit(new, (unsigned(constant), _repeated(node, unsigned(constant))), length_of(node))


def constant_times_count(site: Site, step: Comparison) -> Iterator[Edit]:
    """∏ cxᵢ as nc ∏xᵢ."""
    if isinstance(site.node, Product):
        for edit in constant_not_repeated(site, step):
            yield edit._replace(new=times(length_of(site.node), edit.new))


def _repeated(series: Series, constant: Node) -> Node:
    return times(length_of(series), constant) if isinstance(series, Sum) else Pow(constant, length_of(series))


def constant_repeated(site: Site, step: Comparison) -> Iterator[Edit]:
    node = site.node
    if isinstance(node, Add) or node == ZERO or any(isinstance(n, Series) for n in written_nodes(node)):
        return
    opened = [n for n in step.old_nodes if isinstance(n, Series) and not step.in_new(n)]
    if not step.tools.symbols.random:  # Plain data has no constant term, but its moments may be constant.
        opened = [n for n in opened if not (isinstance(n.body, Symbol) and step.varies(n.body, n.index))]
    for series in {length_of(n): n for n in opened}.values():
        count = length_of(series)
        is_term = site.is_term and (site.is_side or isinstance(site.parent, (Add, Series)))
        is_factor = isinstance(series, Product) and isinstance(site.parent, Mul)
        # Under a logarithm or in an exponent, the factors of a product have become terms.
        if (is_term or is_factor) and not step.varies(node, series.index) and count not in factors_of(node):
            now = Pow(unsigned(node), count) if is_factor else times(count, unsigned(node))
            yield Edit(with_sign_of(node, now), (unsigned(node), now), count, unsigned(node))


def count_removed(site: Site, step: Comparison) -> Iterator[Edit]:
    """The reverse of `constant_repeated`, on a line that is right."""
    if isinstance(site.node, Mul) and not any(isinstance(n, Series) for n in written_nodes(site.node)):
        for k, factor in enumerate(site.node.args):
            if factor in _lengths(step):
                yield Edit(times(*without(site.node.args, k)))


def mean_of(total: Node, step: Comparison) -> Node | None:
    """x̄ for Σxᵢ, where the file has that mean."""
    data = folded(total.body) if isinstance(total, Sum) else None
    if not isinstance(total, Sum) or not isinstance(data, Symbol) or total.index not in data.indices:
        return None
    others = tuple(index for index in data.indices if index != total.index)
    mean = step.tools.unfold(Symbol(data.name.accented("bar"), others))
    return mean if isinstance(mean, Named) else None


def sum_as_mean(site: Site, step: Comparison) -> Iterator[Edit]:
    total = site.node
    if (
        isinstance(total, Sum)
        and isinstance(total.body, (Symbol, Named))
        and step.varies(total.body, total.index)
    ):
        mean = mean_of(total, step) or Div(total, length_of(total))
        yield Edit(mean, detail=length_of(total))


def sums_as_means(site: Site, step: Comparison) -> Iterator[Edit]:
    """ΣxᵢΣyᵢ as x̄ȳ."""
    parts = site.node.args if isinstance(site.node, Mul) else ()
    means = {part: mean for part in parts if isinstance(part, Sum) and (mean := mean_of(part, step))}
    if len(means) > 1:
        yield Edit(replaced(site.node, means.get), detail=length_of(next(iter(means))))  # type: ignore[arg-type]


def means_for_data(kind: type[Node]) -> Rewrite:
    """Σxᵢyᵢ as nx̄ȳ, in a sum whose term is of this kind."""

    def rewrite(site: Site, step: Comparison) -> Iterator[Node]:
        total = site.node
        if isinstance(total, Sum) and type(total.body) is kind and not step.is_loose:
            if any(map(summed_by, written_nodes(total))):  # Nobody means x̄ − x̄.
                return
            varying = [part for part in factors_of(total.body) if step.varies(part, total.index)]
            term = replaced(total.body, lambda node: mean_of(around(total, node), step))
            if (kind is not Mul or varying[1:]) and not step.varies(term, total.index):
                yield times(length_of(total), term)

    return rewrite


def mean_as_sum(site: Site, _: Comparison) -> Iterator[Edit]:
    if total := summed_by(site.node):
        yield Edit(total, detail=length_of(total))


def new_mean_as_sum(site: Site, step: Comparison) -> Iterator[Edit]:
    """Where the step itself turned the sum into a mean."""
    total = summed_by(site.node)
    if total is None:
        return
    is_turned = not step.in_old(site.node) or (step.in_old(total) and not step.in_new(total))
    if is_turned or agree_as_written(step, site.put(total)):
        yield Edit(total, detail=length_of(total))


def count_changed(site: Site, step: Comparison) -> Iterator[Edit]:
    """A term with a sum or mean in it, n times larger or smaller."""
    node = site.node
    is_term = site.is_term and not isinstance(node, Add)
    if is_term and any(isinstance(n, Sum) or summed_by(n) for n in written_nodes(node)):
        for count in _lengths(step):
            for now in (multiplied(node, count), divided(node, count)):
                yield rescaled(node, now, count)


def multiplied(term: Node, factor: Node) -> Node:
    """Cancelled, where the term is divided by that factor."""
    core = unsigned(term)
    if isinstance(core, Div):
        below = factors_of(core.denominator)
        if factor in below:
            return with_sign_of(term, over(core.numerator, times(*without(below, below.index(factor)))))
        return with_sign_of(term, Div(times(factor, core.numerator), core.denominator))
    parts = factors_of(core)
    if Div(ONE, factor) in parts:
        return with_sign_of(term, times(*without(parts, parts.index(Div(ONE, factor)))))
    return times(factor, term)


def divided(term: Node, factor: Node) -> Node:
    parts = factors_of(term)
    if factor in parts:
        return with_sign_of(term, times(*without(parts, parts.index(factor))))
    if isinstance(parts[0], Div) and len(parts) == 1:
        return with_sign_of(term, Div(parts[0].numerator, times(factor, parts[0].denominator)))
    return over(term, factor)


def _varying_factors(total: Sum, step: Comparison) -> Iterator[tuple[Node, Node]]:
    """Each factor that changes with the index, and the term without it."""
    body = unsigned(total.body)
    if isinstance(body, Div) and step.varies(body.denominator, total.index):
        yield Div(ONE, body.denominator), with_sign_of(total.body, body.numerator)
    top, bottom = body.children if isinstance(body, Div) else (body, ONE)
    parts = factors_of(top)
    for k, part in enumerate(parts):
        if step.varies(part, total.index):
            yield part, with_sign_of(total.body, over(times(*without(parts, k)), bottom))
            # Where a sum of powers is taken for 0, the power of the sum accounts for that better.
            if isinstance(part, Pow) and (value_of(part.exponent) or 0) > 1 and step.new != ZERO:
                lower = shifted(part.exponent, -1)
                rest = part.base if lower == ONE else Pow(part.base, lower)
                yield part.base, with_sign_of(total.body, over(times(rest, *without(parts, k)), bottom))


def _may_lose_its_sum(site: Site, step: Comparison) -> bool:
    """Inside E or Var, an assumption about every index would hide the loose one, and any slip would fit."""
    return bool(step.free_indices(step.new)) or not any(
        is_call(node, "E", "Var", "Cov") for node in site.ancestors
    )


def pulled_out(site: Site, step: Comparison) -> Iterator[Edit]:
    if isinstance(site.node, Sum) and _may_lose_its_sum(site, step):
        for factor, rest in _varying_factors(site.node, step):
            left = around(site.node, rest) if rest != ONE else length_of(site.node)
            yield Edit(times(factor, left), (factor, site.node), site.node.index)


def pushed_in(site: Site, step: Comparison) -> Iterator[Edit]:
    node = site.node
    parts = node.children if isinstance(node, Mul) else ()
    if isinstance(node, Div) and isinstance(node.numerator, Sum):
        parts = (node.numerator, Div(ONE, node.denominator))
    for total in parts:
        if isinstance(total, Sum) and (loose := [p for p in parts if step.varies(p, total.index)]):
            now = around(
                total,
                times(*loose, total.body) if isinstance(node, Mul) else Div(total.body, node.children[1]),
            )
            rest = [now if part is total else part for part in parts if part not in loose]
            culprit = loose[0] if isinstance(node, Mul) else node.children[1]
            yield Edit(times(*rest), (culprit, now), total.index, culprit)


def cancelled_across(site: Site, step: Comparison) -> Iterator[Edit]:
    """One varying factor struck out of every sum in a fraction or an equation."""
    if not isinstance(site.node, (Div, Relation)):
        return
    totals = [node for node in written_nodes(site.node) if isinstance(node, Sum)]
    choices = [dict(_varying_factors(total, step)) for total in totals]
    for factor in choices[0] if choices else ():
        if all(factor in choice for choice in choices) and any(choice[factor] != ONE for choice in choices):
            rests: dict[Node, Node] = {
                total: choice[factor] for total, choice in zip(totals, choices, strict=True)
            }
            for keeps_count in (True, False) if ONE in rests.values() else (True,):
                struck: dict[Node, Node] = {
                    t: around(t, r) if keeps_count or r != ONE else ONE for t, r in rests.items()
                }
                yield Edit(replaced(site.node, struck.get), (factor, totals[0]), totals[0].index)
            if step.free_indices(step.new):  # The Σ signs were struck out too.
                yield Edit(replaced(site.node, rests.get), (factor, totals[0]), totals[0].index)


def sum_dropped(site: Site, step: Comparison) -> Iterator[Node]:
    """Where an assumption makes the term constant, no index is left, and it is the count that was lost."""
    total = site.node
    is_seen = step.free_indices(step.new) or not step.setting.hypotheses
    if isinstance(total, Sum) and step.varies(total.body, total.index) and is_seen:
        yield total.body


def sum_restored(site: Site, step: Comparison) -> Iterator[Edit]:
    if isinstance(site.node, (Neg, *STATEMENTS)):
        return
    bound = [series.index.name for series in site.series]
    for name in step.free_indices(site.node):
        if name not in bound and not step.varies(step.old, Symbol(name)):
            yield Edit(Sum(Symbol(name), *step.tools.symbols.ranges[name], site.node), detail=Symbol(name))


def end_dropped(site: Site, _: Comparison) -> Iterator[Edit]:
    node = site.node
    if isinstance(node, Series):
        yield Edit(replace(node, upper=shifted(node.upper, -1)), (node.index, node.upper))
        yield Edit(replace(node, lower=shifted(node.lower, 1)), (node.index, node.lower))


def range_moved(site: Site, step: Comparison) -> Iterator[Node]:
    node = site.node
    if isinstance(node, Series):
        for low, high in ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (2, 2), (-2, -2)):
            yield replace(node, lower=shifted(node.lower, low), upper=shifted(node.upper, high))
        others = [series.index for series in site.series]
        for excluded in [()] if node.excluded else [(index,) for index in others]:
            yield replace(node, excluded=excluded)
        for upper in dict.fromkeys(n.upper for n in step.old_nodes if isinstance(n, Series)):
            if upper != node.upper:
                yield replace(node, upper=upper)
