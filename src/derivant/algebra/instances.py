"""Facts about every index, applied to the indices at hand."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from derivant.algebra.forms import Atom, Change, Form
from derivant.algebra.formulas import Every, Formula, Literal, atoms_inside, changed
from derivant.algebra.leaves import Bound, Index, Value, in_range, indices_of, solved_for, substitution
from derivant.algebra.signs import NULL
lazy from derivant.algebra.context import Context

_MAX_INSTANCES = 64


def instances(context: Context, fact: Every, atoms: frozenset[Atom]) -> list[Formula]:
    """What the fact says of these atoms."""
    return [changed(fact.body, put) for put, open_guards in matches(context, fact, atoms) if not open_guards]


def unrolled(context: Context, goal: Formula) -> Context | None:
    """With the facts about every index only at the places in hand; None if none of them is a recurrence.

    As a rule, Xₜ = φXₜ₋₁ + eₜ rewrites Xₜ₋₁ along with Xₜ, and so never brings the two together.
    """
    universal = [fact for fact in context.facts if isinstance(fact, Every)]
    recurrences = list(filter(_is_recurrence, universal))
    if not recurrences:
        return None
    atoms = atoms_inside(goal)
    found = [*instances(context, fact, atoms) for fact in recurrences]
    for fact in () if found else recurrences:
        (index, *others), body = fact.indices, fact.body
        if isinstance(index, Index) and index.has_a_value and not others and not fact.guards:
            found.append(changed(body, substitution(context, {index: index.lower})))
    atoms = atoms.union(*map(atoms_inside, found))
    found += (*instances(context, fact, atoms) for fact in universal if fact not in recurrences)
    return context.keeping(lambda fact: not isinstance(fact, Every)).assuming(found)


def _is_recurrence(fact: Every) -> bool:
    if not isinstance(fact.body, Literal) or fact.body.signs != NULL:
        return False
    entries = [atom for atom in atoms_inside(fact.body) if isinstance(atom, Value) and len(atom.parts) == 1]
    shifts = (a.parts[0] - b.parts[0] for a, b in combinations(entries, 2) if a.tag == b.tag)
    return any(shift.number is not None for shift in shifts)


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
