"""Values as text for a report."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from itertools import groupby

from derivant.evaluate import closed_forms, grids
from derivant.evaluate.limits import Unknown, Value
from derivant.evaluate.reals import Real, approximate, bit_size, simplest
from derivant.evaluate.scalars import Random, outcomes, sources_of, weights
from derivant.evaluate.world import Indices, World, as_written, is_count
from derivant.notation.printing import to_unicode
from derivant.notation.tree import (
    ZERO,
    Add,
    Apply,
    Call,
    Constant,
    Div,
    Family,
    Mul,
    Name,
    Neg,
    Node,
    Pow,
    Symbol,
    number,
)

type Shown = str | tuple[Shown, ...]
type _Labels = tuple[str, ...]
# The values of each variable, and then their probabilities.
type _Joint = list[tuple[str, ...]]

DIGITS = 6
_SHORT = 24
_LARGEST_JOINT_TABLE = 9
_LONGEST_RUN = 5


def text(value: Value, digits: int = DIGITS) -> str:
    """Exact if that is short, and otherwise to so many significant digits."""
    if type(value) is grids.Grid:
        return "[" + ", ".join(f"[{', '.join(text(x, digits) for x in row)}]" for row in value.rows) + "]"
    if type(value) is Random:
        texts = [text(outcome, digits) for outcome in value.table]
        return texts[0] if len(set(texts)) == 1 else f"({', '.join(texts)})"
    value = simplest(value)
    if type(value) is not Real:
        is_short = bit_size(value) <= (200 if type(value) is int else 20) and value.denominator % 100
        return str(value) if is_short else _decimal(Fraction(value), max(digits, 12))
    with suppress(Unknown):
        if len(exact := to_unicode(_form(value.form())).replace("−", "-")) <= _SHORT:
            return exact
    return "≈" + value.decimal(digits)


def _decimal(value: Fraction, digits: int) -> str:
    context = Context(prec=digits)
    rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context)
    written = format(rounded, "f" if -7 < rounded.adjusted() < digits else "e").replace("e+", "e")
    return written if Fraction(rounded) == value else "≈" + written


def digits_to_tell_apart(a: Value, b: Value) -> int:
    bits = min(200 + 2 * max((x.spread for x in (a, b) if type(x) is Real), default=0), 6000)
    first, second = approximate(a, bits), approximate(b, bits)
    if first == second:
        return DIGITS
    closeness = int(max(abs(first), abs(second)) / abs(first - second))
    return min(max(DIGITS, closeness.bit_length() * 31 // 100 + 3), 2000)


def _form(form: closed_forms.Form) -> Node:
    if form.bottom != closed_forms.constant(1).top:
        return Div(_polynomial(form.top), _polynomial(form.bottom))
    return _polynomial(form.top)


def _polynomial(polynomial: closed_forms.Polynomial) -> Node:
    if len(polynomial) > 4 or any(bit_size(coefficient) > 64 for _, coefficient in polynomial):
        raise Unknown
    terms = [(sorted((_factor(*f) for f in monomial), key=to_unicode), c) for monomial, c in polynomial]
    return _sum(sorted(terms, key=lambda term: (term[1] < 0, [to_unicode(factor) for factor in term[0]])))


def _sum(terms: Iterable[tuple[list[Node], int | Fraction]]) -> Node:
    written: list[Node] = []
    for factors, coefficient in terms:
        if abs(coefficient.numerator) != 1 or not factors:
            factors = [number(abs(coefficient.numerator)), *factors]
        term = Mul(tuple(factors)) if len(factors) > 1 else factors[0]
        term = term if coefficient.denominator == 1 else Div(term, number(coefficient.denominator))
        written += [Neg(term) if coefficient < 0 else term] * (coefficient != 0)
    return Add(tuple(written)) if len(written) > 1 else written[0] if written else ZERO


def _factor(atom: closed_forms.Atom, exponent: int | Fraction) -> Node:
    kind, inner = atom
    base: Node
    if kind == "exp":
        argument = _polynomial(frozenset({(inner, exponent)}))
        return Constant("e") if argument == number(1) else Call("exp", (argument,))
    if kind == "root":
        base = _polynomial(inner)
        if exponent == Fraction(1, 2):
            return Call("sqrt", (base,))
    elif kind in ("π", "log"):
        base = Constant("π") if kind == "π" else Call("log", (_polynomial(inner),))
    else:
        raise Unknown
    return base if exponent == 1 else Pow(base, _sum([([], exponent)]))


def _label(name: Name, indices: Indices = ()) -> str:
    return to_unicode(Symbol(name, tuple(map(number, indices))))


def table(world: World, index: Mapping[Family, int]) -> tuple[tuple[str, Shown], ...]:
    """Everything that was read: sizes, free indices, numbers and data, functions, distributions."""
    data: dict[Family, dict[Indices, Value]] = {}
    for (name, indices), value in world.entries.items():
        if type(value) is not Random:
            _, own = as_written((name, indices), world.symbols)
            if own != indices:  # Each of the vectors xᵢ has a row.
                name, indices = Name(_label(name, own)), indices[len(own) :]
            data.setdefault(Family(name, len(indices)), {})[indices] = value
    counts = {cell.name for cell in world.cells if is_count(cell, world.symbols)}
    rows: list[tuple[str, Shown]] = []
    for member in sorted(data, key=lambda f: (f != (Name("n"), 0), f.name not in counts, f.rank, f.name)):
        is_shared = sum(other.name == member.name for other in data) > 1
        letters = tuple(Symbol(Name(letter)) for letter in "ijklrstuv"[: member.rank * is_shared])
        rows += _data(member.name, to_unicode(Symbol(member.name, letters)), data[member])
    rows += [(_label(letter.name), str(value)) for letter, value in index.items()]
    return (*rows, *_functions(world), *_distributions(world))


def _data(name: Name, label: str, entries: Mapping[Indices, Value]) -> list[tuple[str, Shown]]:
    """The entries that run on from the first as nested tuples, and any others one by one."""
    left = dict(entries)
    rank = len(next(iter(entries)))

    def take(prefix: Indices) -> Shown:
        if len(prefix) == rank:
            return text(left.pop(prefix))
        taken: list[Shown] = []
        while (*prefix, len(taken) + 1, *(1,) * (rank - len(prefix) - 1)) in left:
            taken.append(take((*prefix, len(taken) + 1)))
        return tuple(taken)

    block = take(())
    apart: list[tuple[str, Shown]] = [
        (_label(name, indices), text(left[indices])) for indices in sorted(left)
    ]
    return [(label, block), *apart] if block else apart


def _functions(world: World) -> list[tuple[str, Shown]]:
    rows: list[tuple[str, Shown]] = []
    for name, arity in dict.fromkeys(
        (c.name, len(c.indices)) for c in world.cells if c.role == "coefficient"
    ):
        letters = [Symbol(Name(letter)) for letter in ("t" if arity == 1 else "uvwst"[:arity])]
        terms: list[tuple[list[Node], int | Fraction]] = []
        for exponents, value in reversed(world.polynomial(name, arity)):
            powers: list[Node] = [
                u if k == 1 else Pow(u, number(k)) for u, k in zip(letters, exponents, strict=True) if k
            ]
            terms.append(
                ([Symbol(Name(f"({text(value)})")), *powers], 1) if type(value) is Real else (powers, value)
            )
        rows.append((to_unicode(Apply(name, tuple(letters))), to_unicode(_sum(terms))))
    return rows


def _distributions(world: World) -> list[tuple[str, Shown]]:
    """One joint table if it is small; otherwise one for each group, the groups being independent."""
    variables = {_label(*key): x for key, x in sorted(world.entries.items()) if type(x) is Random}
    groups: list[list[str]] = []
    for label, variable in variables.items():
        linked = [g for g in groups if set(variable.sources) & set(sources_of([variables[x] for x in g]))]
        groups = [g for g in groups if g not in linked] + [[*(*g for g in linked), label]]
    with suppress(Unknown):
        if groups and len(weights(sources_of(list(variables.values())))) <= _LARGEST_JOINT_TABLE:
            groups = [list(variables)]
    rows: list[tuple[str, Shown]] = []
    joints = dict(_folded({tuple(group): _joint([variables[x] for x in group]) for group in groups}))
    for labels, (*values, chances) in joints.items():
        rows += zip(labels, values, strict=True)
        rows.append(("probability" if len(joints) == 1 else f"probability for {', '.join(labels)}", chances))
    return rows


def _folded(joints: Mapping[_Labels, _Joint]) -> Iterator[tuple[_Labels, _Joint]]:
    """A long run of lone variables with one distribution stands once."""
    for joint, run in groupby(joints, joints.__getitem__):
        groups = list(run)
        if len(groups) > _LONGEST_RUN and len(groups[0]) == 1:
            groups = [(f"independent {groups[0][0]}, …, {groups[-1][0]}",)]
        yield from ((group, joint) for group in groups)


def _joint(variables: Sequence[Random]) -> _Joint:
    sources = sources_of(variables)
    columns: dict[tuple[str, ...], int] = {}
    for weight, *values in zip(weights(sources), *(outcomes(x, sources) for x in variables), strict=True):
        column = tuple(map(text, values))
        columns[column] = columns.get(column, 0) + weight
    total = sum(columns.values())
    return [*zip(*columns, strict=True), tuple(str(Fraction(weight, total)) for weight in columns.values())]
