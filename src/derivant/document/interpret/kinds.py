"""What kind of thing each name of a part is, from its declarations and from how it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from derivant.document.interpret.drafting import RANDOM_KINDS, SHAPED_KINDS
from derivant.document.interpret.outline import Section
from derivant.document.interpret.problems import Problems
from derivant.document.model import Definitions
from derivant.document.source import Text
from derivant.notation.reading.drafts import DEFAULT_INDICES, N
from derivant.notation.reading.ranges import Ranges
from derivant.notation.reading.scope import Scope, letters_in
from derivant.notation.symbols import Family, Independence, Shape, Symbols, family
from derivant.notation.tree import ONE, Apply, At, Call, Name, Node, Series, Symbol
from derivant.notation.walk import conjuncts


@dataclass
class Uses:
    """The free symbols of a tree, by the role they play in it."""

    symbols: list[Symbol] = field(default_factory=list)
    in_upper_limits: list[Symbol] = field(default_factory=list)
    in_lower_limits: list[Symbol] = field(default_factory=list)
    in_subscripts: list[Symbol] = field(default_factory=list)
    # Entries with an index that no sum binds.
    open_entries: list[Symbol] = field(default_factory=list)
    calls: list[Apply] = field(default_factory=list)
    moments: list[Call] = field(default_factory=list)


def uses(root: Node) -> Uses:
    found = Uses()
    symbols = found.symbols

    def role(nodes: Iterable[Node], bound: frozenset[Name], into: list[Symbol]) -> bool:
        start = len(symbols)
        for node in nodes:
            visit(node, bound)
        new = symbols[start:]
        into += new if into is found.in_subscripts else _outermost(new)
        return bool(new)

    def visit(node: Node, bound: frozenset[Name]) -> None:
        if isinstance(node, Symbol):
            if node.indices or node.name not in bound:
                symbols.append(node)
            if node.indices and role(node.indices, bound, found.in_subscripts):
                found.open_entries.append(node)
        elif isinstance(node, Series):
            visit(node.body, bound | {node.index.name})
            role((node.lower, *node.excluded), bound, found.in_lower_limits)
            role((node.upper,), bound, found.in_upper_limits)
        else:
            if isinstance(node, Apply):
                found.calls.append(node)
            elif isinstance(node, Call) and node.function in ("E", "Var", "Cov"):
                found.moments.append(node)
            for child in (*node.variables, *node.children) if isinstance(node, At) else node.children:
                visit(child, bound)

    visit(root, frozenset())
    return found


def _outermost(symbols: Sequence[Symbol]) -> list[Symbol]:
    """Without the i of n_i."""
    inner = letters_in(index for symbol in symbols for index in symbol.indices)
    return [symbol for symbol in symbols if symbol.indices or symbol.name not in inner]


def declared(
    sections: Sequence[Section],
    scope: Scope,
    size: Callable[[Section, Text], Node | None],
    problems: Problems,
) -> tuple[Symbols, frozenset[Family]]:
    """What the declarations say, and the names that they call constant."""
    kinds: dict[str, dict[Family, Text]] = {kind: {} for kind in ("random", "constant", "integer")}
    shapes: dict[Name, Shape] = {}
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
                if families[0].rank:
                    cure = "declare the matrix that has them for rows, or give each a label such as `x_1`"
                    problems.add(text, None, f"a {kind} cannot have an index", cure)
                elif shapes.setdefault(families[0].name, (rows, columns)) != (rows, columns):
                    problems.add(
                        text, None, f"`{text.value}` already has another shape", "keep one of the two"
                    )
        independence += [
            Independence(tuple(dict.fromkeys(listed)), kind == "uncorrelated")
            for kind, listed in units.items()
            if listed
        ]
    for name in list(shapes):
        shapes |= {m: shapes[name] for m in scope.matrices if m not in shapes and _estimates(m, name, scope)}
    for found in kinds["random"].keys() & kinds["constant"].keys():
        text = kinds["constant"][found]
        problems.add(
            text, None, f"`{text.value}` is declared both random and constant", "keep one of the two"
        )
    definite = kinds.get("positive_definite", {})
    symmetric = kinds.get("symmetric", {}) | definite
    for found, text in symmetric.items():
        if found.name not in shapes and found not in scope.defined:
            cure = f"add `matrix: {{{text.value}: [n, n]}}` under `declare`"
            problems.add(text, None, f"`{text.value}` is not declared a matrix", cure)
        elif found.name in shapes and shapes[found.name][0] != shapes[found.name][1]:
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
        symmetric=frozenset(found.name for found in symmetric),
        positive_definite=frozenset(found.name for found in definite),
    )
    return symbols, with_entries(kinds["constant"]) - random


def _estimates(estimate: Name, name: Name, scope: Scope) -> bool:
    return estimate._replace(accents=estimate.accents[:-1]) == name and scope.matrices[estimate] is not None


def with_indices(
    symbols: Symbols,
    lines: Sequence[Uses],
    definitions: Definitions,
    bodies: Mapping[Family, Uses],
    scope: Scope,
    ranges: Ranges,
) -> Symbols:
    """Adds the ranges of free indices, the counts and the integers."""
    subscripts = scope.subscripts
    own = {found: {*map(family, (*d.parameters, *_letters(d.head)))} for found, d in definitions.items()}
    everywhere = [(found, set[Family]()) for found in lines] + [(bodies[f], own[f]) for f in definitions]

    def free(role: Callable[[Uses], Iterable[Symbol]]) -> set[Family]:
        return {used for found, local in everywhere for used in map(family, role(found)) if used not in local}

    uppers = free(lambda found: found.in_upper_limits) | _passed_as_counts(everywhere, definitions, bodies)
    uppers |= {Family(name) for shape in symbols.shapes.values() for name in letters_in(shape)}
    placed = free(lambda found: (*found.in_subscripts, *found.in_lower_limits))
    bare = free(lambda found: found.symbols)
    # A letter is an index unless this part uses it only as a count, or only as an ordinary number.
    letters = {
        name
        for name in subscripts.indices | DEFAULT_INDICES
        if (name in subscripts.bound or name.base in "ij" or Family(name) not in uppers)
        and (Family(name) in placed | uppers or Family(name) not in bare)
        and (Family(name) in placed or Family(name) not in symbols.integers)
        and Family(name) not in definitions
    }
    entries = [entry for found, local in everywhere for entry in found.open_entries if not local]
    entries += _entries_behind(entries, definitions, bodies)
    spans = {name: ranges.of_free(name, entries) for name in sorted(letters)}
    used = {name for name in letters if Family(name) in bare}
    for name in sorted(used):
        uppers |= {family(symbol) for symbol in uses(spans[name][1]).symbols}
    spans = {
        name: limits for name, limits in spans.items() if letters_in(limits) & subscripts.bound <= letters
    }
    uppers |= {
        family(symbol)
        for _, upper in spans.values()
        for symbol in _outermost(uses(upper).symbols)
        if family(symbol) not in bare
    }
    pending = [found for found in uppers if found in definitions]
    while pending:  # N = n + m in a limit makes n and m counts
        behind = {*map(family, _outermost(bodies[found := pending.pop()].symbols))} - own[found] - uppers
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
    counted = {found: {*map(family, bodies[found].in_upper_limits)} for found in slots}
    owners = [None] * (len(everywhere) - len(definitions)) + list(definitions)
    passed: set[Family] = set()
    is_growing = any(counted.values())
    while is_growing:
        is_growing = False
        for (found, local), owner in zip(everywhere, owners, strict=True):
            given = [(family(s), s.indices or slots.get(family(s), ())) for s in found.symbols]
            for callee, args in (*given, *((Family(call.name), call.args) for call in found.calls)):
                for slot, arg in zip(slots.get(callee, ()), args, strict=False):
                    if isinstance(slot, Symbol) and family(slot) in counted[callee]:
                        families = {*map(family, _outermost(uses(arg).symbols))}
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
        if definition := definitions.get(family(entry)):
            given = dict(zip(definition.head.indices, entry.indices, strict=True))
            for inner in bodies[family(entry)].open_entries:
                renamed = Symbol(inner.name, tuple(given.get(index, ONE) for index in inner.indices))
                if renamed not in found:
                    found.append(renamed)
    return found


def is_restriction(statement: Node, symbols: Symbols) -> bool:
    """Whether it is about free indices alone, as `j ≠ k` and `i < n` are."""
    for piece in conjuncts(statement):
        found = [family(symbol) for symbol in uses(piece).symbols]
        indices = [used for used in found if not used.rank and used.name in symbols.ranges]
        if not indices or any(
            used not in indices and (used.rank or used not in symbols.counts | symbols.integers)
            for used in found
        ):
            return False
    return True
