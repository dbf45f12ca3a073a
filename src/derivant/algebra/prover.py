"""The one door to the prover. `Prover.attempt` is the only source of the verdict `proved`."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from derivant.algebra.averages import NAMED
from derivant.algebra.budget import STEP_WORK, OutOfReach, OverBudget, allowing
from derivant.algebra.claims import Claim, as_goal, as_hypothesis, statement
from derivant.algebra.context import Context, Table
from derivant.algebra.entailment import entails, is_evident, over_the_reals, with_lemmas
from derivant.algebra.formulas import TRUE, Formula, Literal, atoms_inside
from derivant.algebra.free_indices import is_about_the_goal
from derivant.algebra.leaves import Value
from derivant.algebra.lemmas import of_constant_terms
from derivant.algebra.normal import Normaliser
from derivant.algebra.reals import Model
from derivant.algebra.reductions import inductions, termwise
from derivant.algebra.written_signs import as_written
from derivant.notation import tree
from derivant.notation.symbols import Symbols

type Claims = tuple[Claim, ...]
FALSEHOOD = Claim(tree.Or(()))

_MAX_SPLITS = 7


class Attempt(NamedTuple):
    proved: bool
    # What stopped the prover, and the kinds of term that it could not relate.
    obstacle: str = ""
    topics: tuple[str, ...] = ()
    # Values that may be worth trying as a counterexample.
    hint: Mapping[tree.Symbol, Fraction] = frozendict()


class Prover:
    """Every claim is taken to be defined, so its conditions belong among the premises, ahead of it."""

    def __init__(
        self, symbols: Symbols, inequalities: Collection[str] = NAMED, entries_as_products: bool = False
    ) -> None:
        """With fewer of the named `inequalities`, it tells whether a step needs the others."""
        self._inequalities = inequalities
        self._root = Context(Table(symbols, entries_as_products))
        self._contexts: dict[Claims, Context] = {}
        self._settled: dict[Claims, Context] = {}

    def attempt(self, premises: Claims, given: Claims, goal: Claim, effort: int) -> Attempt:
        """Whether the goal follows from the premises, which last, and from what is given for this step.

        Effort 0 is the normal form, signs and elimination. 1 adds lemmas and cases, 2 adds z3, and
        3 adds induction.
        """
        found, table = self._bounded(premises, given, goal, effort), self._root.table
        if not found.proved and table.has_entries and not table.entries_as_products:
            return Attempt(True) if self._twin.attempt(premises, given, goal, effort).proved else found
        return found

    @cached_property
    def _twin(self) -> Prover:
        """As data, entries keep their signs under a sum. As products, they follow their matrix."""
        return Prover(self._root.symbols, self._inequalities, entries_as_products=True)

    def _bounded(self, premises: Claims, given: Claims, goal: Claim, effort: int) -> Attempt:
        try:
            with allowing(STEP_WORK):
                return self._attempt(premises, given, goal, effort)
        except OutOfReach as error:
            return Attempt(False, str(error))
        except OverBudget, RecursionError:
            return Attempt(False, "expressions this large")
        except ZeroDivisionError:
            return Attempt(False, "a term that may be undefined")

    def reading(self, premises: Claims, use: Callable[[Normaliser], object]) -> object | None:
        """Lends the normal form to those who explain a verdict; None if the prover gives up."""
        with suppress(OutOfReach, OverBudget, RecursionError, ZeroDivisionError), allowing(STEP_WORK):
            return use(Normaliser(self._context(premises)))
        return None

    def _attempt(self, premises: Claims, given: Claims, goal: Claim, effort: int) -> Attempt:
        base = self._context(premises)
        if effort == 0:
            is_bound = isinstance(goal.statement, tree.Relation) and "=" not in goal.statement.operators
            if is_bound and not given and is_evident(*self._pose(base, given, goal)):
                return Attempt(True)
            signs = self._written_signs(base, (goal,)) if is_bound and not given else ()
            return Attempt(entails(*self._pose(base.assuming(signs), given, goal)))
        base = base.assuming(
            (*self._written_signs(base, (*premises, *given, goal)), *of_constant_terms(base))
        )
        if self._by_cases(base, premises, given, goal, _MAX_SPLITS):
            return Attempt(True)
        if (each := termwise(goal)) is not None and self._attempt(premises, given, each, effort).proved:
            return Attempt(True)
        context, formula = with_lemmas(*self._pose(base, given, goal), self._inequalities)
        answer = effort > 1 and over_the_reals(context, formula)
        if answer is not True and effort > 2 and not given:
            for tasks in inductions(base.symbols, premises, goal):
                if all(any(self._attempt(*task, less).proved for less in (0, 2)) for task in tasks):
                    return Attempt(True)
        topics = dict.fromkeys(atom.topic for atom in sorted(atoms_inside(formula)) if atom.topic)
        return Attempt(
            answer is True, topics=tuple(topics), hint=_hint(answer) if isinstance(answer, dict) else {}
        )

    def _by_cases(self, base: Context, premises: Claims, given: Claims, goal: Claim, splits: int) -> bool:
        """If the proof fails for want of a sign, try each sign in turn."""
        doubts: dict[Literal, None] = {}
        base.table.doubts = doubts
        with suppress(OutOfReach, ZeroDivisionError):
            context, formula = self._pose(self._reread(base, premises), given, goal)
            if entails(context, formula) or entails(*with_lemmas(context, formula, self._inequalities)):
                return True
        # Cases cannot be made on the terms of a sum.
        usable = (
            d
            for d in doubts
            if not d.form.random and {d, d.negated()}.isdisjoint(base.facts) and is_about_the_goal(d.form)
        )
        # Where an index lies decides the shape of a sum, so that goes first.
        doubt = min(usable, key=lambda d: not d.form.integer, default=None) if splits else None
        return doubt is not None and all(
            self._by_cases(base.assuming([case]), premises, given, goal, splits - 1)
            for case in (doubt, doubt.negated())
        )

    def _pose(self, base: Context, given: Claims, goal: Claim) -> tuple[Context, Formula]:
        formula, guards = as_goal(base, goal)
        if formula == TRUE:
            return base, formula
        return base.assuming((*guards, *self._hypotheses(base, given))), formula

    def _context(self, premises: Claims) -> Context:
        if premises not in self._settled:
            context = self._contexts.get(())
            if context is None:
                reader = Normaliser(self._root)
                context = self._root.assuming(
                    statement(reader, node) for node in reader.context.symbols.restrictions
                )
                self._contexts[()] = context
            for k in range(1, len(premises) + 1):
                if premises[:k] not in self._contexts:
                    self._contexts[premises[:k]] = context.assuming(
                        self._hypotheses(context, premises[k - 1 : k])
                    )
                context = self._contexts[premises[:k]]
            self._settled[premises] = self._reread(context, premises)
        return self._settled[premises]

    def _reread(self, context: Context, premises: Claims) -> Context:
        """Later facts may give earlier premises another normal form, the one that the goal will have."""
        return context.assuming(self._hypotheses(context, premises))

    def _hypotheses(self, context: Context, claims: Claims) -> Iterator[Formula]:
        """One that is out of reach is left out, which can only cost a proof."""
        for claim in claims:
            with suppress(OutOfReach, ZeroDivisionError):
                yield as_hypothesis(context, claim)

    def _written_signs(self, context: Context, claims: Claims) -> list[Formula]:
        found: list[Formula] = []
        for claim in claims:
            if not claim.scope and not isinstance(claim.statement, tree.ForAll):
                as_written(Normaliser(context), claim.statement, found)
        return found


def _hint(model: Model) -> dict[tree.Symbol, Fraction]:
    return {
        tree.Symbol(atom.tag.name, tuple(tree.number(part.offset) for part in atom.parts)): value
        for atom, value in model.items()
        if isinstance(atom, Value) and all(part.number is not None for part in atom.parts)
    }
