"""Puts the trees of a file together into its parts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from derivant.document.interpret import kinds, namesakes, rules
from derivant.document.interpret.assumptions import (
    for_every_entry,
    pairs_without_a_guard,
    restricted,
    without_usual_range,
)
from derivant.document.interpret.kinds import Uses
from derivant.document.interpret.outline import Section, is_gap
from derivant.document.interpret.reader import Formula, Reader
from derivant.document.model import Assumption, Definition, Part, Step
from derivant.document.source import StepSource, Text
from derivant.document.unfold import TooLarge, Unfolder
from derivant.notation.reading.drafts import letter_of, unsquared
from derivant.notation.reading.faults import Misread
from derivant.notation.reading.heads import Head
from derivant.notation.reading.offsets import split
from derivant.notation.reading.ranges import Range
from derivant.notation.reading.scope import Entry, letters_in, unbarred
from derivant.notation.shapes import plain_size, sizes_picked_from
from derivant.notation.substitute import root_of
from derivant.notation.symbols import Symbols
from derivant.notation.tree import (
    ONE,
    STATEMENTS,
    Add,
    And,
    Call,
    Constant,
    Family,
    ForAll,
    Line,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Pow,
    Relation,
    Span,
    Symbol,
    Unsupported,
    relation,
)
from derivant.notation.walk import conjuncts, is_equation, walk

_NO_PLAIN_FACT = re.compile(r"\b(otherwise|even|odd)\W*$|set\{.*\{=\}|stackrel")
# What to do about an assumption that cannot be read, by the first of these that it has.
_IN_PLACE_OF = {
    r"\\infty|∞": "leave it out: every number and every moment is taken to be finite",
    r"\\mathbb\W*[NZ]|[ℕℤ]": "list it under `declare` as an `integer`; a limit of a sum is one already",
    r"\\mathbb\W*R|ℝ": "every symbol is real: assume only its sign, or `declare` a `vector` or `matrix`",
    "": "say what you need of it as equations and inequalities, such as `E[X] = 0`",
}
_uses_of_mean = lru_cache(maxsize=256)(Uses)


class PartReader:
    def __init__(self, reader: Reader, section: Section) -> None:
        assert section.source
        self.reader, self.section, self.source = reader, section, section.source
        self.problems = reader.problems
        self.view = reader.views[section]
        self.scope = reader.scopes.of[self.view]
        self.definitions: dict[Family, Definition] = {}
        self.bodies: dict[Family, Formula] = {}
        self.read: list[Formula] = []

    def formula(self, text: Text, section: Section | None = None) -> Formula | None:
        return self.reader.formula(section or self.section, text, self.view)

    def line(self, text: Text, section: Section | None = None) -> Line | None:
        found = self.formula(text, section)
        self.read += [found] if found else []
        return found.line if found else None

    def part(self) -> Part:
        source, section, problems = self.source, self.section, self.problems
        for seen in section.sees:
            self._define(seen)
        stated = [*self._assumptions(seen) for seen in section.sees]
        assumed = len(self.read)
        steps = [self._step(step) for step in source.steps]
        rules.check_chain(steps, problems)
        goal = self._system(source.goal)
        solve_for = [*self._unknown(text) for text in source.solve_for]
        own = len(self.read)
        self.read += self.reader.behind(section)
        written = dict(self.bodies)
        self._define_means([*self.read, *written.values()])
        bodies = {name: formula.uses for name, formula in self.bodies.items()}
        texts = {name: formula.text for name, formula in written.items()}
        if texts:
            rules.refuse_circles(self.definitions, bodies, texts, problems)
        symbols, constants = kinds.declared(section.sees, self.scope, self._size, problems)
        lines = [formula.uses for formula in self.read]
        symbols = kinds.with_indices(
            symbols, lines, assumed, self.definitions, bodies, self.scope, self.reader.ranges
        )
        symbols = self._with_sizes_written_out(symbols)
        formulas = [*self.read, *written.values()]
        stating = [*self.read[:assumed], *written.values()]
        for clash in (
            *namesakes.functions_as_factors(formulas, self.scope),
            *namesakes.factors_as_functions(formulas, self.scope, symbols),
            *namesakes.without_a_shape(formulas, symbols, self.scope, self.definitions),
            *namesakes.entries_of_identity(formulas, self.scope),
            *namesakes.named_entries(self.reader, section.sees, formulas, self.definitions),
            *namesakes.index_of_two_lengths(self.read[assumed:], self.reader.ranges),
            *namesakes.shifted_labels(self.read[assumed:own], stating, self.definitions, bodies),
        ):
            problems.add(*clash)
        checked = [*((None, formula) for formula in self.read[:own]), *written.items()]
        if with_moments := [(name, formula) for name, formula in checked if formula.uses.moments]:
            results = [line.line.body for used in section.using for line in self.reader.steps(used)]
            assumed_here = [assumption.statement for _, assumption in stated]
            suspects = namesakes.perhaps_random(formulas, assumed_here, results, symbols.random)
            settled = symbols.random | constants | symbols.counts | self._named()
            for name, (text, _, uses) in with_moments:
                parameters = (s.family for s in self.definitions[name].parameters) if name else ()
                known = settled.union(parameters)
                rules.check_moments(
                    text,
                    uses,
                    symbols.random,
                    known,
                    suspects,
                    self.definitions,
                    bodies,
                    self.scope,
                    problems,
                )
        symbols, assumptions = self._with_assumptions(symbols, stated, [*lines, *bodies.values()], assumed)
        for k, step in enumerate(steps):
            if step.math and type(step.math.body) is ForAll:
                body = without_usual_range(step.math.body, symbols)
                steps[k] = step._replace(math=step.math._replace(body=body))
        return Part(
            source,
            section.name,
            tuple(steps),
            symbols,
            self.definitions,
            assumptions,
            tuple(used.name for used in section.using),
            without_usual_range(goal.body, symbols) if goal else None,
            tuple(solve_for),
        )

    def _with_assumptions(
        self,
        symbols: Symbols,
        stated: Sequence[tuple[Section, Assumption]],
        lines: Sequence[Uses],
        assumed: int,
    ) -> tuple[Symbols, tuple[Assumption, ...]]:
        """Those about indices alone go among the symbols. Those of a used part come with its result."""
        if not stated:
            return symbols, ()
        assumptions, ranges = [], dict(symbols.ranges)
        entries = [symbol for line in lines for symbol in line.symbols if symbol.indices]
        # A part may have no use for the j of `i ≠ j`, which then restricts nothing.
        idle = kinds.USUAL_INDICES.difference(
            map(Family, ranges), *(line.families for line in lines[assumed:])
        )
        limiting = [(seen, a) for seen, a in stated if kinds.is_restriction(a.statement, symbols)]
        guards = [
            (seen, p) for seen, a in limiting for p in conjuncts(a.statement) if not _sets_apart(p, idle)
        ]
        for seen, assumption in (pair for pair in stated if pair not in limiting):
            in_sight = [guard for section, guard in guards if section in seen.sees]
            shown = restricted(assumption.statement, in_sight, symbols)
            statement, letters = for_every_entry(shown, symbols, self.reader.ranges, entries)
            ranges |= letters
            if seen in (self.reader.top, self.section):
                assumptions.append(
                    replace(assumption, statement=statement, widened_from=shown if letters else None)
                )
        for k, moment in pairs_without_a_guard([a.statement for a in assumptions], symbols):
            message = "this also covers equal indices, where it can hardly be meant"
            self.problems.add(assumptions[k].source, moment.span, message, r"add `\text{ for } i \neq j`")
        added = (ranges[letter][1] for letter in ranges.keys() - symbols.ranges.keys())
        more = {Family(name) for name in letters_in(added)} | _equal_to_counts(assumptions, symbols)
        counts = symbols.counts | more - self.definitions.keys()
        restrictions = tuple(guard for _, guard in guards)
        return replace(symbols, ranges=ranges, counts=counts, restrictions=restrictions), tuple(assumptions)

    def _with_sizes_written_out(self, symbols: Symbols) -> Symbols:
        """Shapes and the ranges of free indices stand in no line, so nothing else would unfold them."""
        has_matrices = self.scope.vocabulary.has_matrices
        if self.problems.found or (self.reader.ranges.is_plain and not has_matrices):
            return symbols
        unfold = Unfolder(self.definitions)
        try:
            shapes = {
                name: (plain_size(unfold(a)), plain_size(unfold(b)))
                for name, (a, b) in symbols.shapes.items()
            }
            ranges = {name: (unfold(a), unfold(b)) for name, (a, b) in symbols.ranges.items()}
            symbols = replace(symbols, shapes=shapes, ranges=ranges)
            return (
                replace(symbols, ranges=ranges | self._ranges_of_elements(symbols))
                if has_matrices
                else symbols
            )
        except TooLarge:
            return symbols

    def _ranges_of_elements(self, symbols: Symbols) -> dict[Name, Range]:
        """The j of (Xᵀy)ⱼ runs as far as that vector does, unless other data has a claim on it."""
        letters = {
            member.name for formula in self.read for member in formula.uses.placed
        } & symbols.ranges.keys()
        if not letters:
            return {}
        lines = Unfolder(self.definitions, symbols)(And(tuple(formula.line.body for formula in self.read)))
        letters -= letters_in(*entry.indices for entry in Uses(lines).open_entries)
        sizes = {letter: sizes_picked_from(Symbol(letter), lines, symbols) for letter in letters}
        return {letter: (ONE, found.pop()) for letter, found in sizes.items() if len(found) == 1}

    def _named(self) -> set[Family]:
        return {
            self.scope.subscripts.entry(name).family for name, _ in self.reader.scopes.named[self.section]
        }

    def _size(self, section: Section, text: Text) -> Node | None:
        found = self.formula(text, section)
        if found and (found.line.opener or not _is_size(found.line.body)):
            self.problems.add(
                text, None, "this is not a size", "write a whole number, a letter or the like of `p + 1`"
            )
            return None
        return found.line.body if found else None

    def _define(self, section: Section) -> None:
        own: set[Family] = set()
        for text, head in section.defines:
            found = self.formula(text, section)
            definition = found and self.reader.definitions.get(id(found))
            if found and not definition:
                with self.problems.within(text):
                    definition = self.reader.definitions[id(found)] = self._definition(found, head)
            if not (found and definition):
                continue
            name = definition.head.family
            earlier = self.definitions.setdefault(name, definition)
            # Two parts may each spell out the same definition.
            if name in own or (earlier is not definition and replace(earlier, source=text) != definition):
                shown, line = (
                    text.value[slice(*head.name.span or (0, 0))],
                    self.bodies[name].text.place().line,
                )
                cure = "remove one, or give it another name"
                self.problems.add(text, head.name.span, f"`{shown}` is already defined, on line {line}", cure)
            else:
                own.add(name)
                self.bodies.setdefault(name, found)

    def _definition(self, formula: Formula, head: Head) -> Definition:
        body = formula.line.body
        if isinstance(body, STATEMENTS):
            cure = "keep one right-hand side; show that the others equal it in steps"
            raise Misread(body.span, "a definition has one `=` and no other comparison", cure)
        symbol = _plain_entry(self.reader.scopes.heads[id(formula.text)][0], head.name.span)
        parameters = tuple(_plain_entry(self.scope.subscripts.entry(p), p.span) for p in head.arguments)
        squares = frozenset(
            p for p, written in zip(parameters, head.parameters, strict=True) if type(written) is Pow
        )
        if parameters:  # f_i(x) is f(i, x)
            indices = tuple(index for index in symbol.indices if isinstance(index, Symbol))
            symbol, parameters = Symbol(symbol.name, (), symbol.span), (*indices, *parameters)
        return Definition(symbol, body, parameters, head.squared, source=formula.text, squares=squares)

    def _define_means(self, formulas: list[Formula]) -> None:
        settled = set(self.scope.defined)
        for text, _, found in formulas:
            for name, symbol in found.families.items():
                data = symbol.name.accents and unbarred(symbol.name)
                if not data or name in settled:
                    continue
                settled.add(name)
                with self.problems.within(text):
                    if symbol.indices:
                        rules.refuse_bar_over_entry(text, symbol, self.scope)
                    mean = self.reader.means.definition(
                        symbol, self._sources(Family(data, 1)), self.scope.matrices
                    )
                    if mean and not self._is_a_matrix_of_its_own(symbol):
                        self.definitions[name] = mean
                        self.bodies[name] = Formula(text, Line(mean.body), _uses_of_mean(mean.body))

    def _is_a_matrix_of_its_own(self, barred: Symbol) -> bool:
        """Declared or named so, and not the mean of vectors."""
        shaped, name = self.scope.matrices, barred.name
        return Family(name) in shaped and not any(other.base == name.base and rank for other, rank in shaped)

    def _sources(self, data: Family) -> list[Symbol]:
        """The entries that the data is defined by, however indirectly."""
        found = list(self.bodies[data].uses.open_entries) if data in self.bodies else []
        for entry in found:
            inner = self.bodies[entry.family].uses.open_entries if entry.family in self.bodies else ()
            found += [other for other in inner if other not in found]
        return found

    def _assumptions(self, section: Section) -> Iterable[tuple[Section, Assumption]]:
        for declaration, (head, *_) in section.declares:
            defined = self.definitions.get(self.scope.subscripts.entry(head.name).family)
            if defined and declaration.kind == "symmetric":  # The engines see only what it stands for.
                said = relation(Call("transpose", (defined.head,)), "=", defined.head)
                yield section, Assumption(said, declaration.name)
        for text in section.preamble.assume:
            line = self.line(text, section)
            if line and isinstance(line.body, Unsupported):
                cure = next(cure for sign, cure in _IN_PLACE_OF.items() if re.search(sign, text.value))
                self.problems.add(text, None, f"this cannot be assumed: {line.body.reason}", cure)
            elif line and (line.opener or not isinstance(line.body, STATEMENTS)):
                cure = "write one such as `a > 0`; kinds of symbols belong under `declare`"
                self.problems.add(text, None, "this assumption states nothing", cure)
            elif line and line.proviso and _NO_PLAIN_FACT.search(line.proviso):
                cure = r"say it with plain signs, as in `E[X] = E[Y]` or `\text{ for } i \neq j`"
                self.problems.add(text, None, f"“{line.proviso}” changes the meaning, and is not read", cure)
            elif line:
                yield section, Assumption(line.body, text, line.general, _ends_in_words(text, line.general))

    def _system(self, texts: Sequence[Text]) -> Line | None:
        """One line, or several as a system. None if any of them was refused."""
        if len(texts) < 2:
            return self.line(texts[0]) if texts else None
        lines = [line for text in texts if (line := self.line(text))]
        if len(lines) < len(texts):
            return None
        bodies, offset = [], 0
        for k, (text, line) in enumerate(zip(texts, lines, strict=True)):
            is_opened = line.opener and (
                line.opener not in ("⇒", "⇔") or (k and line.opener != lines[0].opener)
            )
            if is_opened or not isinstance(line.body, (*STATEMENTS, Unsupported)):
                cure = "write both sides; an arrow for the whole system goes on its first line"
                self.problems.add(text, None, "each line of a system must be an equation or inequality", cure)
                return None
            bodies.append(_moved(line.body, offset))
            offset += len(text.value) + 1
        span = (0, offset - 1)
        if unsupported := next((body for body in bodies if isinstance(body, Unsupported)), None):
            whole = Unsupported(", ".join(text.value for text in texts), unsupported.reason, span=span)
            return Line(whole, lines[0].opener)
        proviso, general = max(line.proviso for line in lines), dict.fromkeys(*line.general for line in lines)
        return Line(And(tuple(bodies), span=span), lines[0].opener, proviso, tuple(general))

    def _step(self, step: StepSource) -> Step:
        math = None if any(map(is_gap, step.math)) else self._system(step.math)
        return Step(step, math, tuple(*self._substitutions(text) for text in step.at))

    def _substitutions(self, text: Text) -> Iterable[tuple[Symbol, Node]]:
        line = self.line(text)
        for piece in _to_the_last_side(line.body) if line else ():
            if line and not line.opener and is_equation(piece):
                left, right = piece.args
                if isinstance(left, Symbol):
                    yield left, right
                    continue
                if isinstance(symbol := unsquared(left), Symbol):
                    yield symbol, root_of(right)
                    continue
            cure = r"write it like `\mu = \hat\mu`; the value of a sum or a variance goes under `assume`"
            if isinstance(constant := next(iter(piece.children), None), Constant):
                cure = (
                    f"{constant.name} is the usual number, and stays exact; for a symbol, use another letter"
                )
            self.problems.add(text, None, "`at` takes a symbol, `=` and its value", cure)

    def _unknown(self, text: Text) -> Iterable[Node]:
        line = self.line(text)
        body = line and line.body
        if line and body and isinstance(unsquared(body), Symbol) and not line.opener:
            yield body
        elif line:
            self.problems.add(text, None, "`solve_for` takes names", r"write one such as `b` or `\sigma^2`")


def _to_the_last_side(statement: Node) -> list[Node]:
    """`a = b = 1` gives both the value 1. Put in at once, its links would leave a b."""
    if isinstance(statement, And):
        return [*_to_the_last_side(part) for part in statement.args]
    if isinstance(statement, Relation) and set(statement.operators) == {"="}:
        return [relation(side, "=", statement.args[-1]) for side in statement.args[:-1]]
    return [statement]


def _plain_entry(entry: Entry, span: Span | None) -> Symbol:
    letters = [letter for letter in map(letter_of, entry.indices) if letter]
    if len(set(letters)) < len(entry.indices):
        cure = "use a different letter for each index; a recurrence belongs under `assume`"
        raise Misread(span, "the indices here must be plain letters", cure)
    return Symbol(entry.name, tuple(map(Symbol, letters)), span=span)


def _sets_apart(restriction: Node, letters: frozenset[Family]) -> bool:
    is_unequal = isinstance(restriction, Relation) and restriction.operators == ("≠",)
    return is_unequal and not letters.isdisjoint(Uses(restriction).families)


def _equal_to_counts(assumptions: Iterable[Assumption], symbols: Symbols) -> set[Family]:
    """Groups of size `n_i = m` make m a count."""
    found = set()
    for piece in (*conjuncts(assumption.statement) for assumption in assumptions):
        match piece:
            case Relation((Symbol(_, (_,)) as size, Symbol(name, ())), ("=",)):
                if size.family in symbols.counts and name not in symbols.ranges:
                    found.add(Family(name))
    return found


def _is_size(root: Node) -> bool:
    return all(
        isinstance(node, (Symbol, Add, Mul, Neg)) or (isinstance(node, Number) and node.whole is not None)
        for node in walk(root)
    ) and (split(root)[0] is not None or split(root)[1] > 0)


def _moved(node: Node, offset: int) -> Node:
    if not offset:
        return node
    span = node.span and (node.span[0] + offset, node.span[1] + offset)
    return node.rebuilt([_moved(child, offset) for child in node.children]).placed(span)


def _ends_in_words(text: Text, general: Sequence[Node]) -> bool:
    last = general[-1].span if general else None
    return last is not None and any(map(str.isalnum, text.value[last[1] :]))
