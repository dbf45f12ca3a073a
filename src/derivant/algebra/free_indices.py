"""Telling a form about the goal from one that was met under a sum or in a fact about every index."""

from derivant.algebra.forms import Atom, Form
from derivant.algebra.leaves import Bound, indices_of
from derivant.algebra.products import Chain
from derivant.algebra.sums import Total


def is_about_the_goal(form: Form) -> bool:
    """Whether it has no index but arbitrary ones."""
    return not _unbound(form) and all(index.is_arbitrary for index in indices_of(form.inside))


def _unbound(form: Form) -> set[Atom]:
    """The indices of finished sums and products that stand here outside them."""
    found: set[Atom] = set()
    for atom in form.atoms:
        own = atom.tag if isinstance(atom, Total) else (atom.tag,) if isinstance(atom, Chain) else ()
        found |= (
            {atom} if isinstance(atom, Bound) else set().union(*map(_unbound, atom.parts)).difference(own)
        )
    return found
