"""Names that the rules keep apart although their author surely means one thing by them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from derivant.document.interpret.kinds import Uses
from derivant.document.interpret.outline import Section
from derivant.document.interpret.reader import Formula, Reader
from derivant.document.model import Definitions
from derivant.document.source import Text
from derivant.notation.reading.drafts import DEFAULT_INDICES, letter_of
from derivant.notation.reading.offsets import split
from derivant.notation.reading.ranges import Ranges
from derivant.notation.reading.scope import Scope, unbarred
from derivant.notation.symbols import Symbols
from derivant.notation.tree import (
    STATEMENTS,
    Add,
    Family,
    Identity,
    Name,
    Neg,
    Node,
    Number,
    Span,
    Symbol,
)
from derivant.notation.walk import equal_sides, walk

# Where it stands, what is amiss, and the cure.
type Clash = tuple[Text, Span | None, str, str]

_COEFFICIENTS = frozenset("abcdkwxyzαβ")
_ENTRIES_OF_I = frozenset(
    [Family(Name("I"), 2), *(Family(Name("I", (), label)) for label in ("11", "12", "21", "22"))]
)
_SQUARED = r"(?:\^\{?2\}?)?(?:\\left)?"
_OPENING = r"(?:\(|\\\{)"
_LONE = re.compile(_OPENING + r"(?:\\[A-Za-z]+|[^\W\d_])(?:_\w)?(?:\\right)?(?:\)|\\\})")
_BRACKET, _LONE_BRACKET = re.compile(_SQUARED + _OPENING), re.compile(_SQUARED + _LONE.pattern)


def _quoted(text: Text, node: Node) -> str:
    return text.value[slice(*node.span or (0, 0))]


def functions_as_factors(formulas: Sequence[Formula], scope: Scope) -> Iterator[Clash]:
    """The prime of `b'(θ)` makes b a function, while `b(θ)` is a product."""
    for text, _, uses in formulas:
        for call in uses.calls:
            is_guessed = call.primes and call.name not in scope.vocabulary.functions
            if is_guessed and any(Family(call.name) in other.uses.families for other in formulas):
                name = call.name.base
                message = f"`{name}` is a function here, but elsewhere it is read as a number"
                yield text, call.span, message, f"list `{name}` under `declare` as a `function`"
                return


def factors_as_functions(formulas: Sequence[Formula], scope: Scope, symbols: Symbols) -> Iterator[Clash]:
    """By the rules φ(z) is a product. Few would bracket a lone z so, and never write φ by itself."""
    for text, _, uses in (formula for formula in formulas if _LONE.search(formula.text.value)):
        for symbol in uses.symbols:
            call = symbol.span and not symbol.indices and _LONE_BRACKET.match(text.value, symbol.span[1])
            is_settled = any(symbol.family in names for names in (scope.known, scope.defined, symbols.counts))
            if not call or is_settled or symbol.name.base in _COEFFICIENTS:
                continue
            places = [(f.text, s.span) for f in formulas for s in f.uses.symbols if s == symbol]
            if places[1:] and all(span and _BRACKET.match(other.value, span[1]) for other, span in places):
                name = _quoted(text, symbol)
                message = f"`{name}{call[0]}` could be a function's value, or a product"
                yield (
                    text,
                    symbol.span,
                    message,
                    f"list `{name}` under `declare`: as a `function`, or a `constant`",
                )
                return


def named_entries(
    reader: Reader, sections: Sequence[Section], formulas: Sequence[Formula], definitions: Definitions
) -> Iterator[Clash]:
    """Defining or declaring `x_1` makes it a name of its own, which a sum of the `x_i` would not reach."""
    subscripts = reader.scopes.subscripts
    heads = [(defining.text, defining.head.name) for section in sections for defining in section.defines]
    heads += [(d.name, head.name) for section in sections for d, unit in section.declares for head in unit]
    for text, head in heads:
        entry = subscripts._replace(named=frozenset()).entry(head) if head.pieces else None
        if entry is None or entry.family in subscripts.named or entry.family in definitions:
            continue
        is_reached = all(_is_within(index, reader, entry.family, k) for k, index in enumerate(entry.indices))
        if entry.indices and is_reached and any(entry.family in f.uses.families for f in formulas):
            name = _quoted(text, head)
            message = f"`{name}` is one entry of some data, and cannot be defined or declared by itself"
            cure = "give its value under `assume`, or write an index such as `i` to cover every entry"
            yield text, head.span, message, cure


def without_a_shape(
    formulas: Sequence[Formula], symbols: Symbols, scope: Scope, definitions: Definitions
) -> Iterator[Clash]:
    """Beside vectors xᵢ or Wₜ, the likes of x_new, Δxᵢ and W₁ are hardly numbers."""
    letters = {name.base for name, rank in symbols.shapes if rank or name.label in ("l", "t")}
    if not letters:
        return
    settled = {*symbols.shapes, *definitions, *scope.known, *symbols.counts}
    for text, _, uses in formulas:
        for member, symbol in uses.families.items():
            letter = member.name.base.removeprefix("Δ")
            is_entry = any(Family(member.name, rank) in symbols.shapes for rank in range(member.rank))
            if letter in letters and not is_entry and member not in settled:
                settled.add(member)
                message = (
                    f"`{_quoted(text, symbol)}` has no shape, but another `{letter}` is declared with one"
                )
                cure = (
                    "list it under `declare`: as a `vector` or `matrix`, or as a `constant` if it is a number"
                )
                yield text, symbol.span, message, cure


def entries_of_identity(formulas: Sequence[Formula], scope: Scope) -> Iterator[Clash]:
    """Iᵢⱼ is also an indicator, or an entry of the information."""
    unsettled = _ENTRIES_OF_I.difference(scope.known, scope.defined)
    for text, _, uses in formulas if scope.vocabulary.has_matrices else ():
        symbol = next((found for member, found in uses.families.items() if member in unsettled), None)
        if symbol and any(type(node) is Identity for other in formulas for node in walk(other.line.body)):
            message = f"`{_quoted(text, symbol)}` could be an entry of the identity `I`, or a name of its own"
            cure = r"write `\mathbf{1}\{i = j\}`, or list it under `declare` as a `constant`"
            yield text, symbol.span, message, cure
            return


def _is_within(index: Node, reader: Reader, data: Family, place: int) -> bool:
    """x₀ and xₙ₊₁ are usual names for a further observation."""
    if isinstance(index, Number):
        starts = [lower for lower, _ in reader.ranges.lengths((data, place))]
        return index.value > 0 or index in starts
    return not isinstance(index, Add) or isinstance(index.args[-1], Neg)


def index_of_two_lengths(steps: Sequence[Formula], ranges: Ranges) -> Iterator[Clash]:
    """A free index has one range in a part, so it cannot serve both n values of x and m values of y."""
    first: dict[Node, tuple[Symbol, set[Node | None]]] = {}
    for text, line, uses in () if ranges.is_plain else steps:
        for entry in uses.open_entries if isinstance(line.body, STATEMENTS) and not uses.moments else ():
            index, *others = entry.indices
            tops = {split(upper)[0] for _, upper in ranges.lengths((entry.family, 0))}
            if tops and not others and letter_of(index) in DEFAULT_INDICES:
                earlier, its_tops = first.setdefault(index, (entry, tops))
                if tops.isdisjoint(its_tops):
                    names = f"`{earlier.name.base}` and `{entry.name.base}`"
                    message = f"this index stands for every entry of {names}, whose lengths differ"
                    yield text, entry.span, message, "give each its own letter, such as i and j"
                    return


def _is_shifted(name: Name, original: Name) -> bool:
    """Whether it is as e_{t-1} is to e_t."""
    letter = original.label
    is_like = name[:2] == original[:2] and len(letter) == 1 and letter.isalpha()
    return is_like and bool(re.fullmatch(rf"{letter}[-+]\w+", name.label))


def shifted_labels(
    steps: Sequence[Formula],
    stated: Sequence[Formula],
    definitions: Definitions,
    bodies: Mapping[Family, Uses],
) -> Iterator[Clash]:
    """`a_n = 2n + 1` reads like a rule for every n, but n is a label, and so it says nothing of a_{n+1}."""
    for defined in definitions:
        letter = defined.name.label
        if (
            len(letter) != 1
            or definitions[defined].is_mean
            or Family(Name(letter)) not in bodies[defined].families
        ):
            continue
        settled = definitions.keys() | {*formula.uses.families for formula in stated}
        for text, _, uses in steps:
            for name, symbol in uses.families.items():
                if name not in settled and _is_shifted(name.name, defined.name):
                    stem, used = defined.name.base, _quoted(text, symbol)
                    message = f"`{used}` is not defined: the `{letter}` of `{stem}_{letter}` is a label"
                    yield text, symbol.span, message, f"define it with an argument, as in `{stem}({letter})`"
                    return


def perhaps_random(
    formulas: Sequence[Formula], assumed: Sequence[Node], results: Sequence[Node], random: frozenset[Family]
) -> set[Family]:
    """Small letters that would pass for constants.

    Such are e_{t-1} beside a random e_t, the y of a known y = βx + e, and the u of an assumed Var(u).
    """
    used = {*formula.uses.families for formula in formulas}
    found = {name for name in used if any(_is_shifted(name.name, other.name) for other in random)}
    operands = (*moment.children for statement in assumed for moment in Uses(statement).moments)
    found |= {operand.family for operand in operands if isinstance(operand, Symbol)}
    means = {name for name in used for other in random if unbarred(name.name) == other.name}
    for side, other in equal_sides(*assumed, *results):
        uses = Uses(other)
        if isinstance(side, Symbol) and not uses.moments and (random | means) & uses.families.keys():
            found.add(side.family)
    return found
