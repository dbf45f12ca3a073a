"""Facts about every index, applied to the indices at hand."""

from collections.abc import Iterator
from itertools import islice, product

from derivant.algebra.forms import Atom, Change, Form
from derivant.algebra.formulas import Every, Formula, Literal, atoms_inside, changed
from derivant.algebra.leaves import Bound, Value, in_range, indices_of, solved_for, substitution
lazy from derivant.algebra.context import Context

_MAX_INSTANCES = 64


def instances(context: Context, fact: Every, atoms: frozenset[Atom]) -> list[Formula]:
    """What the fact says of these atoms."""
    return [changed(fact.body, put) for put, open_guards in matches(context, fact, atoms) if not open_guards]


def matches(context: Context, fact: Every, atoms: frozenset[Atom]) -> Iterator[tuple[Change, list[Literal]]]:
    """Each way to put the indices of these atoms into the fact, with the guards not known to hold."""
    pattern = atoms_inside(fact.body)
    choices = [_candidates(index, pattern, atoms) for index in fact.indices]
    for values in islice(product(*choices), _MAX_INSTANCES):
        put = substitution(context, dict(zip(fact.indices, values, strict=True)))
        if all(
            (fact.anywhere and is_entry[value]) or in_range(context, value, *map(put, index.parts))
            for index, value, is_entry in zip(fact.indices, values, choices, strict=True)
        ):
            guards = (Literal(put(guard.form), guard.signs) for guard in fact.guards)
            yield put, [guard for guard in guards if not context.shows(guard.form, guard.signs)]


def _candidates(index: Atom, pattern: frozenset[Atom], atoms: frozenset[Atom]) -> dict[Form, bool]:
    """Values for the index, each with whether the same data has an entry at that very index."""
    slots = [
        (entry.tag, position, part)
        for entry in sorted(pattern)
        if isinstance(entry, Value)
        for position, part in enumerate(entry.parts)
        if index in part.atoms
    ]
    found: dict[Form, bool] = {}
    for entry in sorted(atoms):
        for family, position, part in slots:
            if isinstance(entry, Value) and entry.tag == family:
                written = entry.parts[position]
                if not any(isinstance(atom, Bound) for atom in written.atoms):
                    value = written if part.atom is index else solved_for(part - written, index)
                    if (
                        value is not None
                        and value.integer
                        and (value.atom is index or index not in value.inside)
                    ):
                        found[value] = found.get(value) or part.atom is index
    if not slots:
        found = {atom.form: False for atom in sorted(indices_of(atoms))}
    return found
