"""Where two lines differ, and by what."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from derivant.algebra.forms import Form
from derivant.algebra.multiples import agree, gap
from derivant.algebra.normal import Normaliser
from derivant.explain.comparison import Comparison, Site, sites
from derivant.explain.forms import ask, written_out
from derivant.explain.outline import Piece
from derivant.explain.trees import folded, plus, written_nodes
from derivant.notation import tree
from derivant.notation.tree import Node

_MAX_SCALES = 4


class Shortfall(NamedTuple):
    """What would have to be added at a site of the new line."""

    site: Site
    missing: Node


def aligned(step: Comparison, old: Node) -> list[tuple[Node, Site]]:
    """Parts of the two lines that stand in the same place and differ, each inside the one before."""
    every = sites(step.new)
    found = [(old, every[0])]
    before, after = step.piece(old), step.piece(step.new)
    while before.kind == after.kind and before.parts:
        gone, come = _unmatched(before.parts, after.parts), _unmatched(after.parts, before.parts)
        if len(gone) != 1 or len(come) != 1 or not (site := _site_of(come[0], found[-1][1], every)):
            break
        before, after = gone[0], come[0]
        found.append((before.node, site))
    return found


def _site_of(part: Piece, whole: Site, every: Sequence[Site]) -> Site | None:
    """Where a part of the whole is written: as near its top as can be, and last if it is repeated."""
    inside = (s for s in every[::-1] if s.node == part.node and any(a is whole.node for a in s.ancestors))
    return min(
        inside,
        key=lambda site: (
            sum(type(above) is not tree.Neg for above in site.ancestors),
            (type(site.parent) is tree.Neg) != (part.sign < 0),
        ),
        default=None,
    )


def _unmatched(parts: Sequence[Piece], others: Sequence[Piece]) -> list[Piece]:
    spare = Counter(other.sign * other.key for other in others)
    found = []
    for part in parts:
        spare[part.sign * part.key] -= 1
        if spare[part.sign * part.key] < 0:
            found.append(part)
    return found


def smallest_change(step: Comparison) -> Node:
    """The least written part of the new line outside which it repeats the old."""
    old, site = aligned(step, step.old)[-1]
    before, after = step.piece(old), step.piece(site.node)
    come = _unmatched(after.parts, before.parts) if before.kind == after.kind else []
    inner = _site_of(come[0], site, sites(step.new)) if len(come) == 1 else None
    return inner.node if inner and inner.node.span else site.node


def agree_as_written(step: Comparison, new: Node) -> bool:
    """Whether a line would follow by algebra alone, with means and defined names as plain symbols."""
    return bool(ask(step.setting, lambda reader: agree(reader, folded(step.old), folded(new))))


def shortfalls(step: Comparison) -> Iterator[Shortfall]:
    """Those that are short enough to write, innermost first. They are guesses until the prover agrees."""
    work = step.differentiated
    for old in dict.fromkeys((work.result if work else step.old, step.old)):
        for before, site in aligned(step, old)[::-1]:
            if isinstance(before, tree.STATEMENTS) != isinstance(site.node, tree.STATEMENTS):
                continue
            for hides in (True, False) if not step.tools.symbols.random else (False,):
                pair = (folded(before), folded(site.node)) if hides else (before, site.node)
                found = ask(step.setting, lambda reader: _missing(reader, *pair, step))  # noqa: B023
                for missing in found or ():
                    yield Shortfall(_host(site, step), step.tools.unfold(missing))


def _host(site: Site, step: Comparison) -> Site:
    if not isinstance(site.node, tree.Relation):
        return site
    return next(s for s in sites(step.new) if s.parent is site.node)


def _missing(reader: Normaliser, old: Node, new: Node, step: Comparison) -> list[Node]:
    if not isinstance(old, tree.STATEMENTS):
        forms = [reader.cached(old) - reader.cached(new)]
    elif all(isinstance(line, tree.Relation) and len(line.args) == 2 for line in (old, new)):
        before, after = gap(reader, old), gap(reader, new)
        forms = [before * scale - after for scale in _scales(before, after)]
    else:
        return []
    nodes = [*written_nodes(line) for line in (new, old)]
    spellings = [
        node
        for node in nodes
        if isinstance(node, (tree.Call, tree.Apply))
        or (isinstance(node, (tree.Pow, tree.Mul)) and step.is_matrix(node))
    ]
    written = (
        written_out(reader, form, spellings) for form in sorted(forms, key=lambda f: len(f.terms)) if form
    )
    return [plus(node) for node in written if node is not None]


def _scales(before: Form, after: Form) -> list[Form]:
    """What the old equation may have been multiplied by: the ratios of terms that most terms share."""
    if before.below or after.below or len(before.terms) * len(after.terms) > 400:
        return []
    votes = Counter(
        Form({new: Fraction(b) / a}) / Form({old: 1})
        for old, a in before.terms.items()
        for new, b in after.terms.items()
        if new == old or not any(atom.is_matrix or atom.algebraic for atom in (*old, *new))
    )
    ranked = sorted(votes, key=lambda scale: (-votes[scale], scale.number is None))
    return [scale for scale in ranked[:_MAX_SCALES] if votes[scale] > 1 or scale.number is not None]
