"""What a search is asked for, and how far a point is from being that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from derivant.evaluate.facts import needs
from derivant.evaluate.interpreter import Evaluation
from derivant.evaluate.limits import Bound, NoValue, Undefined, Unknown
from derivant.evaluate.statements import FALSE, TRUE, Gap, Judge, index_letters
from derivant.evaluate.world import Entry, as_written
from derivant.notation.symbols import Symbols
from derivant.notation.tree import ZERO, And, Call, Family, Node, Symbol, number, relation
from derivant.notation.walk import free_symbols, walk


@dataclass(frozen=True)
class Query:
    symbols: Symbols
    # Statements that must hold, also at entries of their data beyond the range of its index.
    assumed: tuple[Node, ...] = ()
    # Expressions or statements that must be defined.
    defined: tuple[Node, ...] = ()
    # Statements that must hold.
    true: tuple[Node, ...] = ()
    # A statement that must be defined and fail.
    false: Node | None = None
    # A tree that must certainly be undefined.
    undefined: Node | None = None

    @property
    def is_for_witness(self) -> bool:
        """Whether any point that meets the premises will do."""
        return self.false is None and self.undefined is None

    @property
    def trees(self) -> list[Node]:
        goals = [tree for tree in (self.false, self.undefined) if tree is not None]
        return [*self.assumed, *self.defined, *self.true, *goals]


HOPELESS = 1000


class Shortfall(NamedTuple):
    """How many comparisons of one requirement fail, and those whose mending would help."""

    size: int = 0
    gaps: Sequence[Gap] = ()


_MET = Shortfall()
_UNKNOWN = Shortfall(HOPELESS)


class Review:
    """A point held against a query. Only `is_met` is a verdict: the rest guides the search."""

    def __init__(self, query: Query, evaluation: Evaluation, turn: int = 0) -> None:
        self._evaluation = evaluation
        spent = evaluation.budget.spent
        self._judge = Judge(evaluation, turn)
        self.world = evaluation.world
        # The free indices at which the goal is met.
        self.index: Bound = {}
        self.premises = [
            *(self._holds(tree, {}) for tree in query.assumed),
            *(self._defined(tree) for tree in query.defined),
            *(self._holds(piece) for tree in query.true for piece in (tree, *self._unindexed(tree))),
            self._some_index(query.symbols.restrictions),
        ]
        self.goals = [_UNKNOWN, _UNKNOWN]
        self.extras = [_UNKNOWN, _UNKNOWN]
        if not any(shortfall.size for shortfall in self.premises):
            self.goals = [self._fails(query.false), self._is_undefined(query.undefined)]
            if query.assumed and query.false is not None and not self.goals[0].size:
                self._read_entries(query.false)
            self.extras = [self._further_entries(query.assumed), self._uncorrelated()]
        self.shortfalls = [*self.premises, *self.extras, *self.goals]
        self.work = evaluation.budget.spent - spent
        self.is_met = not any(shortfall.size for shortfall in self.shortfalls)

    @property
    def was_compared(self) -> bool:
        """Whether all but the goal is met, and the goal had a value."""
        is_allowed = not any(shortfall.size for shortfall in (*self.premises, *self.extras))
        return is_allowed and all(goal.size < HOPELESS for goal in self.goals)

    def _unindexed(self, statement: Node) -> list[Node]:
        """What a system says beside its indexed statements holds even if their range is empty."""
        facts = self._judge.facts
        pieces = statement.args if isinstance(statement, And) and index_letters(statement, facts) else ()
        return [piece for piece in pieces if not index_letters(piece, facts)]

    def _without_value(self, failure: NoValue) -> Shortfall:
        if isinstance(failure, Undefined) and failure.place:
            return Shortfall(HOPELESS, self._domain_gaps([failure.place], FALSE)[:1])
        return _UNKNOWN

    def _domain_gaps(self, places: Iterable[tuple[Node, Bound]], truth: int) -> list[Gap]:
        gaps: list[Gap] = []
        for node, bound in places:
            indices = {key: value for key, value in bound.items() if type(value) is int}
            for need in needs(node, self._judge.facts):
                try:
                    judgement = self._judge.at(need, indices)
                except NoValue:
                    continue
                gaps += judgement.gaps if judgement.truth == truth else ()
        return gaps

    def _holds(self, statement: Node, further: dict[Family, set[int]] | None = None) -> Shortfall:
        try:
            truth, gaps = self._judge.everywhere(statement, self._judge.instances([statement], further))
        except NoValue as failure:
            return self._without_value(failure)
        return _MET if truth == TRUE else Shortfall(len(gaps) or 1, gaps)

    def _defined(self, tree: Node) -> Shortfall:
        try:
            self._judge.everywhere(tree, self._judge.instances([tree]))
        except NoValue as failure:
            return self._without_value(failure)
        return _MET

    def _some_index(self, restrictions: Sequence[Node]) -> Shortfall:
        try:
            return _UNKNOWN if next(self._judge.instances(restrictions), None) is None else _MET
        except NoValue:
            return _UNKNOWN

    def _fails(self, statement: Node | None) -> Shortfall:
        if statement is None:
            return _MET
        try:
            found = [
                (bound, self._judge.at(statement, bound)) for bound in self._judge.instances([statement])
            ]
        except NoValue as failure:
            return self._without_value(failure)
        for bound, judgement in found:
            if judgement.truth == FALSE:
                self.index = bound
                return _MET
        return Shortfall(1, [gap.opposite() for _, j in found for gap in j.gaps])

    def _is_undefined(self, tree: Node | None) -> Shortfall:
        if tree is None:
            return _MET
        places: list[tuple[Node, Bound]] = []
        try:
            instances = list(self._judge.instances([tree]))
        except NoValue:
            return _UNKNOWN
        self._evaluation.partial = places
        try:
            for bound in instances:
                self._judge.at(tree, bound)
        except Undefined as undefined:
            self.index = self.index or bound
            return _MET if undefined.certain else _UNKNOWN
        except Unknown:
            return _UNKNOWN
        finally:
            self._evaluation.partial = None
        return Shortfall(1, [gap.opposite() for gap in self._domain_gaps(places[:20], TRUE)])

    def _read_entries(self, tree: Node) -> None:
        """An entry that is written counts for the assumptions, even inside a sum that is empty."""
        facts = self._judge.facts
        for symbol in dict.fromkeys(free_symbols(tree)):
            if symbol.indices and set(facts.free(symbol)) <= set(facts.free(tree)):
                self._defined(symbol)

    def _further_entries(self, assumed: Sequence[Node]) -> Shortfall:
        """Holds each assumption about data to every entry that anything else has read."""
        facts, entries = self._judge.facts, self.world.entries
        indexed = [(tree, letters) for tree in assumed if (letters := index_letters(tree, facts))]
        own: dict[int, set[Entry]] = {id(tree): set() for tree, _ in indexed}
        for _ in indexed:
            known = len(entries)
            for tree, letters in indexed:
                before = set(entries)
                read = (as_written(entry, facts.symbols) for entry in before - own[id(tree)])
                further = _indices_read(tree, letters, read)
                if (shortfall := self._holds(tree, further)).size:
                    return shortfall
                own[id(tree)] |= entries.keys() - before
            if len(entries) == known:
                break
        return _MET

    def _uncorrelated(self) -> Shortfall:
        gaps: list[Gap] = []
        for pair in self.world.pairs_to_decorrelate():
            symbols = tuple(Symbol(name, tuple(map(number, indices))) for name, indices in pair)
            shortfall = self._holds(relation(Call("Cov", symbols), "=", ZERO))
            if shortfall.size and not shortfall.gaps:
                return _UNKNOWN
            gaps += shortfall.gaps
        return Shortfall(len(gaps), gaps)


def _indices_read(tree: Node, letters: Sequence[Family], entries: Iterable[Entry]) -> dict[Family, set[int]]:
    """For each letter, the places at which the data that it indexes in `tree` were read."""
    data = [node for node in walk(tree) if isinstance(node, Symbol) and node.indices]
    found: dict[Family, set[int]] = {letter: set() for letter in letters}
    for name, indices in entries:
        for symbol in data:
            if symbol.name == name and len(symbol.indices) == len(indices):
                for pattern, index in zip(symbol.indices, indices, strict=True):
                    if isinstance(pattern, Symbol) and pattern.family in found:
                        found[pattern.family].add(index)
    return found
