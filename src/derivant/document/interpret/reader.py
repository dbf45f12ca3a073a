"""Resolves every draft of a file, and puts the trees together into parts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivant.document.interpret import kinds, rules
from derivant.document.interpret.drafting import SHAPED_KINDS, View, draft
from derivant.document.interpret.kinds import Uses, uses
from derivant.document.interpret.means import Means
from derivant.document.interpret.outline import Section, is_gap, outline
from derivant.document.interpret.problems import Problems
from derivant.document.interpret.scopes import Scopes
from derivant.document.model import Assumption, Definition, Part, Step
from derivant.document.source import Source, StepSource, Text
from derivant.notation.reading.drafts import Limit, letter_of
from derivant.notation.reading.offsets import split
from derivant.notation.reading.ranges import Ranges
from derivant.notation.reading.resolve import Reading, resolve
from derivant.notation.reading.scope import unbarred
from derivant.notation.symbols import Family, family
from derivant.notation.tree import (
    STATEMENTS,
    TWO,
    Add,
    And,
    Call,
    Line,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Pow,
    Relation,
    Symbol,
    Unsupported,
)
from derivant.notation.walk import conjuncts, walk


class Formula(NamedTuple):
    text: Text
    line: Line
    uses: Uses


class Reader:
    def __init__(self, source: Source, problems: Problems) -> None:
        self.problems = problems
        self.top, *self.parts = sections = outline(source, problems)
        self.views = draft(sections, problems)
        if not self.parts:
            return
        self.scopes = Scopes(self.views)
        readings = {
            (view, id(text)): (text, reading)
            for view in self.scopes.of
            for text, _ in view.texts()
            if (reading := self._resolved(view, text))
        }
        sizes = {
            ((Family(heads[0].name.name, len(declaration.sizes)), place)): readings[key][1].line.body
            for section in sections
            for declaration, heads in section.declares
            for place, size in enumerate(declaration.sizes)
            if (key := (self._view(section), id(size))) in readings and declaration.kind in SHAPED_KINDS
        }
        subscripts = self.scopes.subscripts
        sums = (summed for _, reading in readings.values() for summed in reading.sums)
        self.ranges = Ranges(sums, subscripts.bound | {Name("i"), Name("j")}, sizes)
        self.formulas: dict[tuple[View, int], Formula] = {}
        for key, (text, (line, its_sums)) in readings.items():
            with problems.within(text):
                if any(
                    isinstance(s.series.lower, Limit) or isinstance(s.series.upper, Limit) for s in its_sums
                ):
                    line = Line(self.ranges.filled(line.body), line.opener)
                self.formulas[key] = Formula(text, line, uses(line.body))
        symbols = (symbol for formula in self.formulas.values() for symbol in formula.uses.symbols)
        self.means = Means(subscripts, self.ranges, (symbol for symbol in symbols if symbol.indices))

    def _view(self, section: Section, seen_from: View | None = None) -> View:
        """Each part is read in its own view. The top of the file is read in the view of the part in hand."""
        return self.views.get(section) or seen_from or self.views[self.parts[0]]

    def _resolved(self, view: View, text: Text) -> Reading | None:
        found = view.drafts.get(id(text))
        entry, head = self.scopes.heads.get(id(text), (None, None))
        with self.problems.within(text):
            if found and entry and head:
                indices = [letter for letter in map(letter_of, entry.indices) if letter]
                return resolve(found, self.scopes.of[view], indices, [name.name for name in head.parameters])
            if found:
                return resolve(found, self.scopes.of[view])
        return None

    def part(self, section: Section) -> Part:
        return _PartReader(self, section).part()

    def formula(self, section: Section, text: Text, seen_from: View) -> Formula | None:
        return self.formulas.get((self._view(section, seen_from), id(text)))


class _PartReader:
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
        stated = [found for seen in section.sees for found in self._assumptions(seen)]
        steps = [self._step(step) for step in source.steps]
        unread = {k for k, step in enumerate(steps) if step.math is None}
        rules.check_chain(steps, unread, problems)
        goal = self._system(source.goal)
        solve_for = [found for text in source.solve_for for found in self._unknown(text)]
        own = len(self.read)
        for used in section.sees[1:-1]:  # their results are read with this part's symbols
            assert used.source
            for text in (text for step in used.source.steps for text in (*step.math, *step.at)):
                self.line(text, used)
        written = dict(self.bodies)
        self._define_means([*self.read, *written.values()])
        bodies = {name: formula.uses for name, formula in self.bodies.items()}
        texts = {name: formula.text for name, formula in written.items()}
        rules.refuse_circles(self.definitions, bodies, texts, problems)
        symbols, constants = kinds.declared(section.sees, self.scope, self._size, problems)
        lines = [formula.uses for formula in self.read]
        symbols = kinds.with_indices(symbols, lines, self.definitions, bodies, self.scope, self.reader.ranges)
        settled = symbols.random | constants | symbols.counts | self.scope.known & self._named()
        for name, formula in (*((None, formula) for formula in self.read[:own]), *written.items()):
            if formula.uses.moments:
                local = {*map(family, self.definitions[name].parameters)} if name else set()
                known = settled | local if symbols.random else None
                rules.check_moments(formula.text, formula.uses, known, self.definitions, bodies, problems)
        restrictions, assumptions = [], []
        for seen, assumption in stated:
            if kinds.is_restriction(assumption.statement, symbols):
                restrictions += conjuncts(assumption.statement)
            elif seen in (self.reader.top, section):
                assumptions.append(assumption)
        return Part(
            source,
            section.name,
            tuple(steps),
            replace(symbols, restrictions=tuple(restrictions)),
            self.definitions,
            tuple(assumptions),
            tuple(used.name for used in section.using),
            goal.body if goal else None,
            tuple(solve_for),
        )

    def _named(self) -> frozenset[Family]:
        named = map(self.reader.scopes.named_by_first_line, self.section.sees[1:])
        return frozenset(self.scope.subscripts.entry(found[0]).family for found in named if found)

    def _size(self, section: Section, text: Text) -> Node | None:
        found = self.formula(text, section)
        if found and (found.line.opener or not is_size(found.line.body)):
            self.problems.add(
                text, None, "this is not a size", "write a whole number, a letter or the like of `p + 1`"
            )
            return None
        return found.line.body if found else None

    def _define(self, section: Section) -> None:
        for text, head in section.defines:
            found = self.formula(text, section)
            name, pieces = self.reader.scopes.heads[id(text)][0]
            indices = tuple(
                Symbol(letter, span=piece.span) for piece in pieces if (letter := letter_of(piece))
            )
            entries = [self.scope.subscripts.entry(parameter) for parameter in head.parameters]
            parameters = tuple(
                Symbol(
                    entry.name,
                    tuple(Symbol(letter_of(index) or entry.name) for index in entry.indices),
                    span=p.span,
                )
                for p, entry in zip(head.parameters, entries, strict=True)
            )
            if len(set(indices)) < len(pieces) or any(isinstance(p, Symbol) and p.children for p in pieces):
                cure = "use a different letter for each index; a recurrence belongs under `assume`"
                self.problems.add(
                    text, head.name.span, "the indices of a defined name must be plain letters", cure
                )
                continue
            if parameters:  # f_i(x) is f(i, x)
                indices, parameters = (), (*indices, *parameters)
            key = Family(name, len(indices))
            if found is None:
                continue
            body = found.line.body
            if isinstance(body, STATEMENTS):
                cure = "keep one right-hand side; show that the others equal it in steps"
                self.problems.add(text, body.span, "a definition has one `=` and no other comparison", cure)
                continue
            definition = Definition(
                Symbol(name, indices, span=head.name.span), body, parameters, head.squared
            )
            earlier = self.bodies.get(key)
            is_own = any(text is other for other, _ in self.section.defines)
            if earlier and (
                definition != self.definitions[key]
                or (is_own and any(earlier.text is other for other, _ in section.defines))
                or (section is self.reader.top)
            ):
                shown = text.value[slice(*head.name.span or (0, 0))]
                message = f"`{shown}` is already defined, on line {earlier.text.place().line}"
                self.problems.add(text, head.name.span, message, "remove one, or give it another name")
            elif not earlier:
                self.definitions[key], self.bodies[key] = definition, found

    def _define_means(self, formulas: list[Formula]) -> None:
        for formula in formulas:
            for symbol in formula.uses.symbols:
                if (
                    symbol.name.accents
                    and family(symbol) not in self.definitions
                    and (data := unbarred(symbol.name))
                ):
                    if family(symbol) in self.scope.defined or symbol.name in self.scope.matrices:
                        continue
                    sources = self.bodies.get(Family(data, 1))
                    with self.problems.within(formula.text):
                        if mean := self.reader.means.definition(
                            symbol, sources.uses.open_entries if sources else []
                        ):
                            self.definitions[family(symbol)] = mean
                            self.bodies[family(symbol)] = Formula(
                                formula.text, Line(mean.body), uses(mean.body)
                            )

    def _assumptions(self, section: Section) -> Iterable[tuple[Section, Assumption]]:
        for text in section.preamble.assume:
            line = self.line(text, section)
            if line and isinstance(line.body, Unsupported):
                cure = "say what you need of it as equations and inequalities, such as `E[X] = 0`"
                self.problems.add(text, None, f"this cannot be assumed: {line.body.reason}", cure)
            elif line and (line.opener or not isinstance(line.body, STATEMENTS)):
                cure = "write an equation or inequality, such as `a > 0`; kinds of symbols belong under `declare`"
                self.problems.add(text, None, "this assumption states nothing", cure)
            elif line:
                yield section, Assumption(line.body, text)

    def _system(self, texts: Sequence[Text]) -> Line | None:
        """One line, or several as a system. None if any of them was refused."""
        lines = [line for text in texts if (line := self.line(text))]
        if len(lines) < len(texts) or len(lines) < 2:
            return lines[0] if len(lines) == len(texts) == 1 else None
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
        return Line(And(tuple(bodies), span=span), lines[0].opener)

    def _step(self, step: StepSource) -> Step:
        math = None if any(map(is_gap, step.math)) else self._system(step.math)
        return Step(step, math, tuple(pair for text in step.at for pair in self._substitutions(text)))

    def _substitutions(self, text: Text) -> Iterable[tuple[Symbol, Node]]:
        line = self.line(text)
        for piece in conjuncts(line.body) if line else ():
            if line and not line.opener and isinstance(piece, Relation) and piece.operators == ("=",):
                left, right = piece.args
                if isinstance(left, Symbol):
                    yield left, right
                    continue
                if isinstance(left, Pow) and isinstance(left.base, Symbol) and left.exponent == TWO:
                    is_square = (
                        isinstance(right, Pow) and right.exponent == TWO and isinstance(right.base, Symbol)
                    )
                    yield (
                        left.base,
                        right.children[0] if is_square else Call("sqrt", (right,), span=right.span),
                    )
                    continue
            self.problems.add(
                text, None, "`at` takes a symbol, `=` and its value", r"write it like `\mu = \hat\mu`"
            )

    def _unknown(self, text: Text) -> Iterable[Node]:
        line = self.line(text)
        body = line and line.body
        symbol = body.base if isinstance(body, Pow) and body.exponent == TWO else body
        if line and body and isinstance(symbol, Symbol) and not line.opener:
            yield body
        elif line:
            self.problems.add(text, None, "`solve_for` takes names", r"write one such as `b` or `\sigma^2`")


def is_size(root: Node) -> bool:
    return all(
        isinstance(node, Symbol | Add | Mul | Neg)
        or (isinstance(node, Number) and node.value.denominator == 1)
        for node in walk(root)
    ) and (split(root)[0] is not None or split(root)[1] > 0)


def _moved(node: Node, offset: int) -> Node:
    if not offset:
        return node
    span = node.span and (node.span[0] + offset, node.span[1] + offset)
    return replace(node.rebuilt([_moved(child, offset) for child in node.children]), span=span)
