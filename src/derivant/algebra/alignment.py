"""Renumbering the terms of a sum or product in one fixed way, so that shifted and reversed ones meet."""

from collections.abc import Iterable

from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, Form
from derivant.algebra.leaves import Index, Value, fresh_index, solved_for, substitution
from derivant.algebra.powers import Power


def realigned(context: Context, term: Form, index: Index) -> tuple[Form, Index] | None:
    """The same terms over a new index; None if they are numbered as they should be."""
    position = _position(term, index)
    if position == index.form:
        return None
    ends = [substitution(context, {index: end})(position) for end in index.parts]
    direction = position.coefficient(index)
    new = fresh_index(context, *(ends if direction == ONE else reversed(ends)))
    return substitution(context, {index: index.form + (new.form - position) * direction})(term), new


def _position(term: Form, index: Index) -> Form:
    """The ±i + c to rename as i: the earliest subscript, or else the earliest such argument or divisor."""
    atoms = [atom for atom in term.inside if index in atom.inside and not isinstance(atom, Index)]
    entries = [atom for atom in atoms if isinstance(atom, Value)]
    first = min((entry.tag for entry in entries), default=None)
    found = _shifts((*entry.parts for entry in entries if entry.tag == first), index)
    if not found:
        arguments = (*atom.parts for atom in atoms if not isinstance(atom, Power))
        rising = [form * form.coefficient(index) for form in _shifts((*term.divisors, *arguments), index)]
        # Factors are kept with a positive lead, so n − i arrives as i − n.
        found = [form if (index.form - form - index.upper).number is None else -form for form in rising]

    def lateness(form: Form) -> tuple[object, ...]:
        """The same order however the index is shifted: t − h comes before t, and t before t + h."""
        counts = sum(c for monomial, c in form.terms.items() if monomial)
        return form.coefficient(index) != ONE, counts, form.offset, form.key

    return min(found, key=lateness, default=index.form)


def _shifts(forms: Iterable[Form], index: Index) -> list[Form]:
    """Those that are ±i + c. Of 2i + 3, which is 2(i + 1) + 1, it is i + 1."""
    found = []
    for form in forms:
        if form.integer and solved_for(form, index) is not None:
            found.append(form)
        elif form.integer and form.terms.keys() <= {(index,), ()} and form.terms.get((index,), 0) > 1:
            found.append(index.form.shifted(form.offset // form.terms[index,]))
    return found
