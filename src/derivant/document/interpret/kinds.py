"""What kind of thing each name of a part is, from its declarations and from how it is used."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from derivant.document.interpret.drafting import RANDOM_KINDS, SHAPED_KINDS
from derivant.document.interpret.outline import Section
from derivant.document.interpret.problems import Problems
from derivant.document.model import Definitions
from derivant.document.source import Text
from derivant.notation.reading.drafts import N
from derivant.notation.reading.ranges import ONE_TO_N, Range, Ranges, hull
from derivant.notation.reading.scope import Scope, letters_in
from derivant.notation.shorthands import MEANINGS
from derivant.notation.symbols import ONES, Independence, Shape, Symbols
from derivant.notation.tree import (
    ONE,
    Add,
    And,
    Apply,
    At,
    Call,
    Div,
    Element,
    Family,
    ForAll,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Pow,
    Relation,
    Series,
    Shorthand,
    Symbol,
    number,
)
from derivant.notation.walk import conjuncts

USUAL_INDICES = frozenset(Family(Name(letter)) for letter in "ij")
_PLAIN = frozenset({Add, Mul, Neg, Div, Pow})


class Uses:
    """The free symbols of a tree, by the role they play in it."""

    def __init__(self, root: Node) -> None:
        self.symbols: list[Symbol] = []
        self.in_upper_limits: set[Family] = set()
        # In a subscript or a lower limit.
        self.placed: set[Family] = set()
        # Entries with an index that no sum binds.
        self.open_entries: list[Symbol] = []
        # As in `for i = 0, …, n`: the index, and its limits.
        self.stated: list[tuple[Name, Range]] = []
        self.calls: list[Apply] = []
        self.moments: list[Call | Shorthand] = []
        self._visit((root,), ())
        # The first use of each.
        self.families: dict[Family, Symbol] = {}
        for symbol in self.symbols:
            self.families.setdefault(symbol.family, symbol)

    @cached_property
    def roles(self) -> set[tuple[int, object]]:
        """All that it tells about the symbols of a part."""
        lists = self.symbols, self.in_upper_limits, self.placed, self.open_entries, self.stated, self.calls
        return {(role, found) for role, listed in enumerate(lists) for found in listed}

    def _visit(self, nodes: Iterable[Node], bound: tuple[Name, ...]) -> None:
        symbols = self.symbols
        for node in nodes:
            if type(node) is Symbol:
                if node.indices:
                    symbols.append(node)
                    index = node.indices[0]
                    if (
                        len(node.indices) == 1
                        and type(index) is Symbol
                        and index.name in bound
                        and not index.indices
                    ):
                        continue
                    if inside := self._new(node.indices, bound):
                        self.placed.update(s.family for s in inside)
                        self.open_entries.append(node)
                elif node.name not in bound:
                    symbols.append(node)
            elif type(node) in _PLAIN:
                self._visit(node.children, bound)
            elif isinstance(node, Series):
                self._visit((node.body,), (*bound, node.index.name))
                if node.excluded or type(node.lower) is not Number:
                    self.placed |= _outermost(self._new((node.lower, *node.excluded), bound))
                if node.upper is N and N.name not in bound:
                    symbols.append(N)
                    self.in_upper_limits.add(N.family)
                else:
                    self.in_upper_limits |= _outermost(self._new((node.upper,), bound))
            elif type(node) is Element:
                self._visit(node.args[:1], bound)
                self.placed.update(symbol.family for symbol in self._new(node.args[1:], bound))
            elif node.children:
                if isinstance(node, Shorthand):
                    self.moments += [node] * (MEANINGS[node.name.base].takes == "random variables")
                elif isinstance(node, ForAll):
                    for letter, limits in _stated_ranges(node.guard):
                        self.stated.append((letter, limits))
                        self.in_upper_limits |= _outermost(Uses(limits[1]).symbols)
                elif isinstance(node, Apply):
                    self.calls.append(node)
                elif isinstance(node, Call) and node.function in ("E", "Var", "Cov"):
                    self.moments.append(node)
                self._visit(
                    (*node.variables, *node.children) if isinstance(node, At) else node.children, bound
                )

    def _new(self, nodes: Iterable[Node], bound: tuple[Name, ...]) -> list[Symbol]:
        start = len(self.symbols)
        self._visit(nodes, bound)
        return self.symbols[start:]


def _stated_ranges(guard: Node) -> Iterator[tuple[Name, Range]]:
    for piece in guard.args if isinstance(guard, And) else (guard,):
        match piece:
            case Relation((lower, Symbol(name, ()), upper), ("≤", "≤")):
                yield name, (lower, upper)


def _outermost(symbols: Sequence[Symbol]) -> set[Family]:
    """Without the i of n_i."""
    if len(symbols) == 1:
        return {symbols[0].family}
    inner = letters_in(*symbol.indices for symbol in symbols)
    return {symbol.family for symbol in symbols if symbol.indices or symbol.name not in inner}


def declared(
    sections: Sequence[Section],
    scope: Scope,
    size: Callable[[Section, Text], Node | None],
    problems: Problems,
) -> tuple[Symbols, frozenset[Family]]:
    """What the declarations say, and the names that they call constant."""
    if not any(section.declares for section in sections):
        return Symbols(), frozenset()
    kinds: dict[str, dict[Family, Text]] = {kind: {} for kind in ("random", "constant", "integer")}
    shapes: dict[Family, Shape] = {}
    independence = []
    for section in sections:
        units: dict[str, list[tuple[Family, ...]]] = {"independent": [], "uncorrelated": []}
        for declaration, heads in section.declares:
            kind, text = declaration.kind, declaration.name
            families = tuple(scope.subscripts.entry(head.name).family for head in heads)
            if len(heads) > 1 and kind not in RANDOM_KINDS:
                problems.add(text, None, f"`{kind}` takes single names", "remove the brackets")
            units.get(kind, []).append(families)
            for found in families:
                kinds.setdefault("random" if kind in RANDOM_KINDS else kind, {})[found] = text
            if kind in SHAPED_KINDS:
                rows, columns = (*(size(section, text) or N for text in declaration.sizes), ONE)[:2]
                name, rank = families[0]
                if any(other.name == name and shape != (rows, columns) for other, shape in shapes.items()):
                    problems.add(
                        text, None, f"`{text.value}` already has another shape", "keep one of the two"
                    )
                elif rank and letters_in((rows, columns)) & letters_in(heads[0].name.pieces):
                    cure = "give each a label, such as `x_1`, and its own size"
                    problems.add(text, None, f"the size of a {kind} cannot depend on its index", cure)
                else:
                    shapes[families[0]] = rows, columns
        independence += [
            Independence(tuple(dict.fromkeys(listed)), kind == "uncorrelated")
            for kind, listed in units.items()
            if listed
        ]
    for whole, shape in list(shapes.items()):
        shapes |= {m: shape for m in scope.matrices if m not in shapes and _estimates(m, whole, scope)}
    for ones in (name for name, _ in scope.matrices if name.base == ONES):
        shapes[Family(ones)] = (
            number(int(ones.label)) if ones.label.isdigit() else Symbol(Name(ones.label or "n")),
            ONE,
        )
    whole_of = Symbols(shapes=shapes).whole
    for listed in (kinds["random"], kinds["constant"]):  # a vector is of the kind of its entries
        listed |= {whole_of(found): text for found, text in listed.items()}
    for found in (*unit for group in independence for unit in group.units):
        if whole_of(found) != found:
            text, base = kinds["random"][found], found.name.base
            message = "the entries of a vector or matrix cannot be declared independent or uncorrelated"
            problems.add(
                text, None, message, rf"declare `{base}` random, and assume `Var({base}) = \sigma^2 I`"
            )
    for found in kinds["random"].keys() & kinds["constant"].keys():
        text = kinds["constant"][found]
        problems.add(
            text, None, f"`{text.value}` is declared both random and constant", "keep one of the two"
        )
    definite = {whole_of(found): text for found, text in kinds.get("positive_definite", {}).items()}
    symmetric = {whole_of(found): text for found, text in kinds.get("symmetric", {}).items()} | definite
    for found, text in symmetric.items():
        if found in scope.defined:
            if found in definite:
                cure = rf"remove it here; to say that it has an inverse, assume `\det({text.value}) > 0`"
                problems.add(text, None, "a defined name cannot be declared positive definite", cure)
        elif found not in shapes:
            cure = f"add `matrix: {{{text.value}: [n, n]}}` under `declare`"
            cure = "give it its index" if any(found.name == name for name, _ in shapes) else cure
            problems.add(text, None, f"`{text.value}` is not declared a matrix", cure)
        elif shapes[found][0] != shapes[found][1]:
            problems.add(text, None, f"`{text.value}` is not square", "give it the same size twice")

    def with_entries(families: Mapping[Family, Text]) -> frozenset[Family]:
        """Declaring X random covers the X_i as well."""
        return frozenset(families) | {data for data in scope.subscripts.data if Family(data.name) in families}

    random = with_entries(kinds["random"]) - kinds["constant"].keys()
    symbols = Symbols(
        integers=frozenset(kinds["integer"]),
        random=random,
        independence=tuple(independence),
        shapes=shapes,
        symmetric=frozenset(symmetric),
        positive_definite=frozenset(definite),
    )
    return symbols, with_entries(kinds["constant"]) - random


def _estimates(estimate: Family, whole: Family, scope: Scope) -> bool:
    name, rank = estimate
    return (name._replace(accents=name.accents[:-1]), rank) == whole and scope.matrices[estimate] is not None


def with_indices(
    symbols: Symbols,
    lines: Sequence[Uses],
    assumed: int,
    definitions: Definitions,
    bodies: Mapping[Family, Uses],
    scope: Scope,
    ranges: Ranges,
) -> Symbols:
    """Adds the ranges of free indices, the counts and the integers. The first lines are `assumed`."""
    subscripts = scope.subscripts
    own = {found: {s.family for s in (*d.parameters, *_letters(d.head))} for found, d in definitions.items()}
    everywhere: list[tuple[Uses, set[Family]]] = [(found, set()) for found in lines] + [
        (bodies[f], own[f]) for f in definitions
    ]

    uppers = _passed_as_counts(everywhere, definitions, bodies)
    uppers |= {Family(name) for shape in symbols.shapes.values() for name in letters_in(shape)}
    placed: set[Family] = set()
    bare: set[Family] = set()
    for found, local in everywhere:
        uppers |= found.in_upper_limits - local
        placed |= found.placed - local
        bare |= found.families.keys() - local
    # A letter is an index unless this part uses it only as a count, or only as an ordinary number.
    letters = {
        name
        for name in subscripts.indices
        if (letter := Family(name)) not in definitions
        and (name in subscripts.bound or name.base in "ij" or letter not in uppers)
        and (
            letter in placed or ((letter in uppers or letter not in bare) and letter not in symbols.integers)
        )
    }
    entries = [entry for found, local in everywhere for entry in found.open_entries if not local]
    entries += _entries_behind(entries, definitions, bodies) if definitions else []
    # An assumption is fitted to its own data later, so the steps decide where they use the letter.
    of_steps = [*found.open_entries for found in lines[assumed:]]
    of_steps += _entries_behind(of_steps, definitions, bodies) if definitions else []
    decided = letters_in(*entry.indices for entry in of_steps)
    spans = {name: ranges.of_free(name, of_steps if name in decided else entries) for name in sorted(letters)}
    for name, limits in (pair for found in lines for pair in found.stated if pair[0] in spans):
        spans[name] = hull([spans[name], limits])
    for name, limits in list(spans.items()):
        if limits is ONE_TO_N and N.name not in subscripts.indices:
            continue
        top = Uses(limits[1])
        if Family(name) in bare:
            uppers |= top.families.keys()
        if letters_in(limits) & subscripts.bound <= letters:
            uppers |= _outermost(top.symbols) - bare
        else:
            del spans[name]
    pending = [found for found in uppers if found in definitions]
    while pending:  # N = n + m in a limit makes n and m counts
        behind = _outermost(bodies[defined := pending.pop()].symbols) - own[defined] - uppers
        uppers |= behind
        pending += [found for found in behind if found in definitions]
    indices = {Family(name) for name in spans}
    counts = frozenset((uppers | {Family(N.name)}) - indices - definitions.keys())
    integers = symbols.integers | (placed - indices - counts - definitions.keys())
    return replace(symbols, ranges=spans, counts=counts, integers=integers)


def _letters(head: Symbol) -> list[Symbol]:
    return [index for index in head.indices if isinstance(index, Symbol)]


def _passed_as_counts(
    everywhere: Sequence[tuple[Uses, set[Family]]], definitions: Definitions, bodies: Mapping[Family, Uses]
) -> set[Family]:
    """The symbols given for an argument or index that its definition has in an upper limit."""
    slots = {
        found: (*d.head.indices, *d.parameters)
        for found, d in definitions.items()
        if d.parameters or found.rank
    }
    if not slots:
        return set()
    counted = {found: set(bodies[found].in_upper_limits) for found in slots}
    owners = [None] * (len(everywhere) - len(definitions)) + list(definitions)
    passed: set[Family] = set()
    is_growing = any(counted.values())
    while is_growing:
        is_growing = False
        for (found, local), owner in zip(everywhere, owners, strict=True):
            given = [(s.family, s.indices or slots.get(s.family, ())) for s in found.symbols]
            for callee, args in (*given, *((Family(call.name), call.args) for call in found.calls)):
                for slot, arg in zip(slots.get(callee, ()), args, strict=False):
                    if isinstance(slot, Symbol) and slot.family in counted[callee]:
                        families = _outermost(Uses(arg).symbols)
                        passed |= families - local
                        if owner in counted and not families & local <= counted[owner]:
                            counted[owner] |= families & local
                            is_growing = True
    return passed


def _entries_behind(
    entries: Sequence[Symbol], definitions: Definitions, bodies: Mapping[Family, Uses]
) -> list[Symbol]:
    """The data that defined entries are made of: p_k has the range of the z_k in its definition."""
    found = list(dict.fromkeys(entries))
    for entry in found:
        if definition := definitions.get(entry.family):
            given = dict(zip(definition.head.indices, entry.indices, strict=True))
            for inner in bodies[entry.family].open_entries:
                renamed = Symbol(inner.name, tuple(given.get(index, ONE) for index in inner.indices))
                if renamed not in found:
                    found.append(renamed)
    return found


def indices_among(families: Iterable[Family], symbols: Symbols) -> set[Family]:
    return {used for used in families if not used.rank and used.name in symbols.ranges}


def is_restriction(statement: Node, symbols: Symbols) -> bool:
    """Whether it is about free indices alone, as `j ≠ k` and `i < n` are."""
    for piece in conjuncts(statement):
        found = Uses(piece).families
        indices = indices_among(found, symbols)
        whole = symbols.counts | symbols.integers | USUAL_INDICES
        if not indices or any(used not in indices and (used.rank or used not in whole) for used in found):
            return False
    return True
