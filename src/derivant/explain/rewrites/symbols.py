"""One symbol, index or word written for another."""

from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import cast

from derivant.check.statements import is_worked_out
from derivant.explain.comparison import Comparison, Site, sites
from derivant.explain.rewrites import Edit
from derivant.explain.rewrites.sums import mean_of
from derivant.explain.trees import replaced, shifted, written_nodes
from derivant.notation.printing import to_unicode
from derivant.notation.substitute import FreeFamilies
from derivant.notation.tree import Add, And, Named, Neg, Node, Or, Relation, Symbol
from derivant.notation.walk import conjuncts, walk

_MAX_CHOICES = 24
_MAX_OTHERS = 10
_OTHER_LETTER = 8  # as a distance, more than any marks on one letter come to


def _symbol(node: Node) -> Symbol | None:
    use = node.use if isinstance(node, Named) else node
    return use if isinstance(use, Symbol) else None


def _symbols(nodes: Iterable[Node], step: Comparison) -> list[Node]:
    ranges = step.tools.symbols.ranges
    found = {symbol: node for node in nodes if (symbol := _symbol(node)) and symbol.name not in ranges}
    return list(found.values())


def _known(step: Comparison) -> list[Node]:
    assumed = (*written_nodes(statement) for statement in step.assumed)
    found = _symbols((*step.old_nodes, *written_nodes(step.new), *assumed), step)
    means = (mean_of(node, step) for node in step.old_nodes)
    return _symbols((*found, *filter(None, means)), step)


def _distance(first: Node, second: Node) -> int:
    """How unlike two symbols look."""
    a, b = _symbol(first), _symbol(second)
    assert a and b
    marks = (a.name.accents != b.name.accents) + 3 * (a.name.label != b.name.label)
    indices = 0 if len(a.indices) == len(b.indices) else 2 if marks else 1
    return _OTHER_LETTER * (a.name.base != b.name.base) + marks + indices


def lookalikes(root: Node, step: Comparison) -> Iterator[tuple[Node, dict[Node, Node]]]:
    """The tree with all the symbols that only it has changed, at once, to ones that look like them."""
    other = step.old if root is step.new else step.new
    held = FreeFamilies()(other) | {s.family for n in written_nodes(other) if (s := _symbol(n))}
    own = _symbols(written_nodes(root), step)
    strays = [node for node in own if isinstance(node, Symbol) and node.family not in held]
    options = []
    for stray in strays:
        alike = [
            node for node in _known(step) if node not in strays and _distance(stray, node) < _OTHER_LETTER
        ]
        alike = [node for node in alike if getattr(node, "family", None) != stray.family]
        options.append([*sorted(alike, key=lambda node: _distance(stray, node))[:2], stray])
    for choice in islice(product(*options), _MAX_CHOICES):
        changes: dict[Node, Node] = {
            stray: node for stray, node in zip(strays, choice, strict=True) if stray is not node
        }
        if changes and len(set(changes.values())) == len(changes):
            yield replaced(root, changes.get), changes


def is_an_index_lost(was: Node, now: Node) -> bool:
    a, b = _symbol(was), _symbol(now)
    return a is not None and b is not None and a.name == b.name


def _all_at_once(site: Site, step: Comparison, of_indices: bool) -> Iterator[Edit]:
    for new, changes in lookalikes(site.node, step) if site.above is None else ():
        pairs = sorted(changes.items(), key=lambda pair: not is_an_index_lost(*pair))
        if is_an_index_lost(*pairs[0]) == of_indices:
            more = " and ".join(f"{to_unicode(was)} for {to_unicode(now)}" for was, now in pairs[1:])
            yield Edit(new, pairs[0], f" (it also has {more})" if more else "", pairs[0][0])


def indices_restored(site: Site, step: Comparison) -> Iterator[Edit]:
    return _all_at_once(site, step, True)


def marks_restored(site: Site, step: Comparison) -> Iterator[Edit]:
    return _all_at_once(site, step, False)


def roots_unnumbered(site: Site, step: Comparison) -> Iterator[Node]:
    """`x₁ = 2, x₂ = 3` as `x = 2 or x = 3`."""
    cases = site.node.children if isinstance(site.node, (And, Or)) else ()
    if cases and all(isinstance(case, Relation) and isinstance(case.args[0], Symbol) for case in cases):
        letters = {cast(Symbol, case.children[0]).name._replace(label="") for case in cases}
        if len(letters) == 1 and not any(step.in_old(case.children[0]) for case in cases):
            unknown = Symbol(letters.pop())
            yield Or(tuple(case.rebuilt([unknown, *case.children[1:]]) for case in cases))


def or_for_and(site: Site, _: Comparison) -> Iterator[Node]:
    """Also of `−2 > x > 2`, which says both."""
    if len(cases := conjuncts(site.node)) > 1 and not is_worked_out(site.node):
        yield Or(tuple(cases))


def index_dropped(site: Site, _: Comparison) -> Iterator[Node]:
    if isinstance(site.node, Symbol) and site.node.indices and site.series:
        body = site.series[0].body
        if sum(node == site.series[0].index for node in walk(body)) > 1:
            yield Symbol(site.node.name)


def index_changed(site: Site, step: Comparison) -> Iterator[Node]:
    symbol = _symbol(site.node)
    if symbol is None:
        return
    letters = [series.index for series in site.series] + [Symbol(n) for n in step.free_indices(step.old)]
    if not symbol.indices:
        yield from (n for n in _known(step) if n != site.node and is_an_index_lost(site.node, n))
        if any(isinstance(n, Symbol) and n.name == symbol.name and n.indices for n in step.old_nodes):
            yield from (Symbol(symbol.name, (index,)) for index in _offsets(step)[:4])
    for k, index in enumerate(symbol.indices):
        others: list[Node] = [*letters]
        if offsets := _offsets(step):
            others += [shifted(index, 1), shifted(index, -1), *offsets[:3]]
        for other in dict.fromkeys(others):
            if other != index:
                yield step.tools.unfold(
                    symbol.rebuilt([*symbol.indices[:k], other, *symbol.indices[k + 1 :]])
                )
    if len(symbol.indices) == 2:
        yield step.tools.unfold(symbol.rebuilt(symbol.indices[::-1]))


def _offsets(step: Comparison) -> list[Node]:
    """The indices that are more than a letter. Where there are any, being one out is a likely slip."""
    symbols = filter(None, map(_symbol, step.nodes))
    return list(dict.fromkeys(i for symbol in symbols for i in symbol.indices if not isinstance(i, Symbol)))


def symbol_changed(site: Site, step: Comparison) -> Iterator[Node]:
    symbol = _symbol(site.node)
    if symbol is None or symbol.name in step.tools.symbols.ranges:
        return
    found = {}
    for node in _known(step):
        other = _symbol(node)
        assert other is not None
        if other.name != symbol.name and step.is_matrix(node) == step.is_matrix(site.node):
            if other.indices and len(other.indices) == len(symbol.indices):
                node = step.tools.unfold(other.rebuilt(symbol.indices))
            elif _distance(site.node, node) >= _OTHER_LETTER and len(other.indices) != len(symbol.indices):
                continue
            found[_symbol(node)] = node
    ranked = sorted(found.values(), key=lambda node: _distance(site.node, node))
    yield from (node for node in ranked[:_MAX_OTHERS] if not _cancels(site, node))


def _cancels(site: Site, node: Node) -> bool:
    """Nobody means x − x, though it mends any line from which the term has gone."""
    term = site.above if isinstance(site.parent, Neg) else site
    siblings = term.parent.args if term and isinstance(term.parent, Add) else ()
    return (Neg(node) if term is site else node) in siblings


def symbol_changed_throughout(site: Site, step: Comparison) -> Iterator[Edit]:
    if site.above is None:
        leaves = [s for s in sites(site.node) if _symbol(s.node)]
        for leaf in {s.node: s for s in leaves[::-1]}.values():
            if sum(s.node == leaf.node for s in leaves) > 1:
                for other in symbol_changed(leaf, step):
                    if not step.in_new(other):
                        new = replaced(site.node, {leaf.node: other}.get)
                        yield Edit(new, (leaf.node, other), fault=leaf.node)
