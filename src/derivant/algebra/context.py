"""The atoms made so far and the facts in force. Normal forms depend on both: √(x²) is x only if x ≥ 0."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count

from derivant.algebra.budget import OutOfReach
from derivant.algebra.forms import ALGEBRAIC, Atom, Form
from derivant.algebra.formulas import FALSE, Every, Formula, Literal, conjuncts
from derivant.algebra.instances import instances
from derivant.algebra.known import KnownSigns
from derivant.algebra.leaves import Value, indices_of
from derivant.algebra.signs import NONZERO, Signs, of_number, within
from derivant.notation.symbols import Symbols


class Table:
    """What all the contexts of one part share."""

    def __init__(self, symbols: Symbols, entries_as_products: bool = False) -> None:
        self.symbols = symbols
        # An entry yᵢ of a declared vector is data like any other, or else the product eᵢᵀy.
        self.entries_as_products, self.has_entries = entries_as_products, False
        self.atoms: dict[Hashable, Atom] = {}
        self.numbers: Iterator[int] = count(1)
        self.forms: dict[Hashable, Form] = {}
        # The forms of trees that needed no fact, for each way in which indices are bound.
        self.trees: dict[Hashable, dict[Hashable, Form]] = defaultdict(dict)
        self.has_words = False
        # Counts the uses of facts, to tell which results hold in every context.
        self.consulted = 0
        # Questions that had no answer. A proof that fails can try both answers to one.
        self.doubts: dict[Literal, None] = {}

    def __del__(self) -> None:
        """An atom and its form hold each other, so without this they would wait for the garbage collector."""
        for atom in self.atoms.values():
            vars(atom).clear()


class Context:
    def __init__(self, table: Table, facts: tuple[Formula, ...] = (), parent: Context | None = None) -> None:
        self.table = table
        self.symbols = table.symbols
        self.facts = facts
        self._parent = parent
        self._known: KnownSigns | None = None
        self._forms: dict[Hashable, tuple[Form, dict[Literal, None]]] = {}
        self._instantiated: set[frozenset[Atom]] = set()
        self._in_hand: list[Every] = []

    def assuming(self, formulas: Iterable[Formula]) -> Context:
        new = dict.fromkeys(p for formula in formulas for p in conjuncts(formula) if p not in self.facts)
        return Context(self.table, (*self.facts, *new), self) if new else self

    def keeping(self, keep: Callable[[Formula], bool]) -> Context:
        kept = tuple(filter(keep, self.facts))
        if len(kept) == len(self.facts):
            return self
        self.table.consulted += 1
        return Context(self.table, kept)

    def make[AnyAtom: Atom](
        self, kind: type[AnyAtom], tag: Hashable, parts: tuple[Form, ...] = ()
    ) -> AnyAtom:
        key: tuple[object, ...] = kind, tag, parts
        found = self.table.atoms.get(key)
        if type(found) is kind:
            return found
        atom = kind(next(self.table.numbers) + ALGEBRAIC * kind.algebraic)
        atom.compose(tag, parts)
        if self.symbols.random:
            atom.random |= any(part.random for part in parts)
        atom.set_up(self)
        if atom.is_matrix:
            self.table.has_words = True
        self.table.atoms[key] = atom
        return atom

    def fresh_tag(self) -> Hashable:
        return "fresh", next(self.table.numbers)

    def cached(self, key: Hashable, compute: Callable[..., Form], *arguments: object) -> Form:
        """A result that needed no fact is shared with every other context."""
        table = self.table
        if (shared := table.forms.get(key)) is not None:
            return shared
        if not self._forms or key not in self._forms:
            consulted, outer, table.doubts = table.consulted, table.doubts, {}
            try:
                form = compute(*arguments)
            finally:
                doubts, table.doubts = table.doubts, outer
                outer |= doubts
            if table.consulted == consulted:
                table.forms[key] = form
                return form
            self._forms[key] = form, doubts
        form, doubts = self._forms[key]
        table.consulted += 1
        table.doubts.update(doubts)
        return form

    @property
    def known(self) -> KnownSigns:
        if self._known is None:
            inherited = len(self._parent.facts) if self._parent else 0
            self._known = KnownSigns(self, self._parent.known if self._parent else None)
            try:
                ground = [fact for fact in self.facts[inherited:] if isinstance(fact, Literal)]
                for fact in sorted(ground, key=lambda fact: (len(fact.form.terms), len(fact.form.atoms))):
                    self.learn(fact)
            except BaseException:
                self._known = None
                raise
        return self._known

    @property
    def contradictory(self) -> bool:
        return FALSE in self.facts or self.known.contradictory

    def learn(self, truth: Literal) -> None:
        """Take note of something that follows from the facts."""
        self._instantiate(truth.form)
        self.known.learn(truth)

    def signs(self, form: Form) -> Signs:
        if (value := form.number) is not None:
            return of_number(value)
        if (
            len(form.terms) == 1
            and all(isinstance(atom, Value) and atom.is_count for atom in form.atoms)
            and not form.below
        ):
            return of_number(form.terms[form.monomial])
        self.table.consulted += 1
        self._instantiate(form)
        return self.known.signs(form)

    def shows(self, form: Form, signs: Signs) -> bool:
        return within(self.signs(form), signs)

    def asks(self, form: Form, signs: Signs) -> bool:
        """Like `shows`, but notes the question if it stays open."""
        possible = self.signs(form)
        if possible & signs and possible & ~signs:
            self.table.doubts[Literal(form, signs)] = None
        return within(possible, signs)

    def is_defined(self, form: Form) -> bool:
        return all(self.shows(divisor, NONZERO) for divisor in form.divisors)

    def has_value(self, form: Form) -> bool:
        """Like `is_defined`, for a form that no line vouches for. That takes a look inside its atoms."""
        return self.is_defined(form) and all(atom.has_value(self) for atom in sorted(form.atoms))

    def _instantiate(self, form: Form) -> None:
        """Learn what the facts about every index say of the entries in this form."""
        universal = [fact for fact in self.facts if isinstance(fact, Every)]
        if not universal or form.inside in self._instantiated:
            return
        self._instantiated.add(form.inside)
        for fact in universal:
            # An instance may open a sum over new indices, which would ask for instances without end.
            if isinstance(fact.body, Literal) and fact not in self._in_hand:
                self._in_hand.append(fact)
                try:
                    self._learn_instances(fact, form)
                finally:
                    self._in_hand.pop()

    def _learn_instances(self, fact: Every, form: Form) -> None:
        try:
            found = instances(self, fact, form.inside)
        except OutOfReach, ZeroDivisionError:
            return
        indices = indices_of(form.inside)
        for instance in found:
            if isinstance(instance, Literal):
                # An instance with no index left in it may still have come from one.
                own = indices & instance.form.inside or indices
                self.known.learn(instance, {index for index in own if not index.has_a_value})
