"""The rewrites that the table of mistakes is made of.

Each takes a site and the step, and gives what could stand at the site instead.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from derivant.explain.comparison import Comparison, Site
from derivant.explain.trees import negated, unsigned
from derivant.notation.tree import Neg, Node


class Edit(NamedTuple):
    """`new` goes in the place of the site. The rest is for the sentence, where the default will not do."""

    new: Node
    # What the sentence calls `was` and `now`, instead of the site's node and `new`.
    shown: tuple[Node, Node] | None = None
    detail: Node | str = ""
    fault: Node | None = None


type Rewrite = Callable[[Site, Comparison], Iterable[Node | Edit]]


def with_sign_of(term: Node, node: Node) -> Node:
    return negated(node) if isinstance(term, Neg) else node


def rescaled(term: Node, now: Node, detail: Node | str = "") -> Edit:
    """The sign is not at fault, so both are quoted without it."""
    return Edit(now, (unsigned(term), unsigned(now)), detail, unsigned(term))
