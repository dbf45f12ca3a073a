"""An assumption with a free index is about every entry of its data, whichever letter it is written with."""

from collections.abc import Iterator, Sequence

from derivant.document.interpret.kinds import Uses, indices_among
from derivant.notation.printing import to_unicode
from derivant.notation.reading.drafts import is_usual_range, letter_of
from derivant.notation.reading.ranges import ONE_TO_N, Range, Ranges
from derivant.notation.reading.scope import letters_in
from derivant.notation.substitute import substitute
from derivant.notation.symbols import Symbols
from derivant.notation.tree import (
    And,
    Call,
    Div,
    ForAll,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Pow,
    Shorthand,
    Symbol,
)
from derivant.notation.walk import conjuncts, is_equation

_MOST_COPIES = 8


def without_usual_range(statement: Node, symbols: Symbols) -> Node:
    """`for i = 1, …, n` says nothing where the index has that range anyway."""
    if not isinstance(statement, ForAll):
        return statement
    guards = statement.guard.args if isinstance(statement.guard, And) else (statement.guard,)
    for guard in guards:
        letter = letter_of(guard.children[1]) if is_usual_range(guard) else None
        if letter is None or symbols.ranges.get(letter) != ONE_TO_N:
            return statement
    return statement.statement


def restricted(statement: Node, restrictions: Sequence[Node], symbols: Symbols) -> Node:
    """Beside `i ≠ j`, an assumption that has both letters is meant for i ≠ j."""
    own = Uses(statement).families.keys() if restrictions else set()
    guards = [guard for guard in restrictions if indices_among(Uses(guard).families, symbols) <= own]
    if not guards:
        return statement
    span = statement.span
    if isinstance(statement, ForAll):
        guards = list(dict.fromkeys((*conjuncts(statement.guard), *guards)))
        statement = statement.statement
    return ForAll(statement, And(tuple(guards)) if guards[1:] else guards[0], span)


def pairs_without_a_guard(statements: Sequence[Node], symbols: Symbols) -> Iterator[tuple[int, Node]]:
    """Beside Var(Xᵢ) = σ², Cov(Xᵢ, Xⱼ) = 0 is meant for i ≠ j, and as it stands makes σ = 0."""
    products = [
        (k, link, moment, entries)
        for k, statement in enumerate(statements)
        for link in conjuncts(statement)
        if is_equation(link)
        for moment in link.args
        if (entries := _multiplied(moment))
    ]
    squared = {first.family for *_, (first, second) in products if first == second}
    for k, link, moment, (first, second) in products:
        letters = {*map(letter_of, first.indices + second.indices)}
        is_pair = first != second and first.family == second.family and letters <= symbols.ranges.keys()
        is_spoken_of = first.family in squared or isinstance(moment, Shorthand)  # Corr(Xᵢ, Xᵢ) is 1.
        differing = letters_in(first.indices) ^ letters_in(second.indices)
        if (
            is_pair
            and is_spoken_of
            and not any(_tells_apart(s, differing) for s in link.args if s is not moment)
        ):
            yield k, moment


def _multiplied(moment: Node) -> tuple[Symbol, Symbol] | None:
    """The entries that a second moment is the mean product of, or is worked out from."""
    match moment:
        case Call("Var", (Symbol() as entry,)) | Call("E", (Pow(Symbol() as entry, Number(2)),)):
            return entry, entry
        case Call("Cov", (Symbol() as a, Symbol() as b)) | Call("E", (Mul((Symbol() as a, Symbol() as b)),)):
            return a, b
        case Shorthand(Name("SD"), (Symbol() as entry,)):
            return entry, entry
        case Shorthand(Name("Corr"), (Symbol() as a, Symbol() as b)):
            return a, b
    return None


def _tells_apart(value: Node, letters: set[Name]) -> bool:
    """Whether it can be another thing at equal indices, as σᵢⱼ and ρ^|i − j| can, but not σᵢσⱼ."""
    if isinstance(value, (Mul, Neg, Div)):
        return any(_tells_apart(factor, letters) for factor in value.children)
    return len(letters & letters_in([value])) > 1


def for_every_entry(
    statement: Node, symbols: Symbols, ranges: Ranges, written: Sequence[Symbol]
) -> tuple[Node, dict[Name, Range]]:
    """The statement, and the letters that it needed with their ranges.

    A letter has one range in a part, so data of another length gets a letter of its own.
    """
    if (plain := without_usual_range(statement, symbols)) is not statement:
        is_all = not for_every_entry(plain, symbols, ranges, written)[1]
        return plain if is_all else statement, {}
    letters: dict[Name, Range] = {}
    written = [entry for entry in written if letters_in(entry.indices).isdisjoint(symbols.ranges)]
    pieces = []
    for piece in conjuncts(statement):
        entries = Uses(piece).open_entries
        copies = [piece]
        free = letters_in(*entry.indices for entry in entries) & symbols.ranges.keys()
        for letter in sorted(free):
            needed = ranges.covering(letter, entries, written)
            is_tied = any(letters_in(limits) & symbols.ranges.keys() for limits in needed) or any(
                letter in letters_in(symbols.ranges[other]) for other in free
            )
            if is_tied or not needed or len(copies) * len(needed) > _MOST_COPIES:
                continue
            names = [
                letter if limits == symbols.ranges[letter] else _letter(letter, limits) for limits in needed
            ]
            letters |= dict(zip(names, needed, strict=True))
            copies = [substitute(copy, {Symbol(letter): Symbol(name)}) for copy in copies for name in names]
        pieces += copies
    if letters.keys() <= symbols.ranges.keys():
        return statement, {}
    return pieces[0] if len(pieces) == 1 else And(tuple(pieces), span=statement.span), letters


def _letter(letter: Name, limits: Range) -> Name:
    return letter._replace(label="…".join(to_unicode(limit).replace(" ", "") for limit in limits))
