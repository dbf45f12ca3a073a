"""Where lines are compared, and the two engines that compare them there."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from derivant.algebra.claims import Claim
from derivant.algebra.conditions import Conditions
from derivant.algebra.prover import FALSEHOOD, Attempt, Claims, Prover
from derivant.check.statements import defined_only_if, families, for_both_signs, has_random_place
from derivant.document.model import Definitions
from derivant.document.unfold import Unfolder
from derivant.evaluate.search import Found, Point, Query, search
from derivant.notation import tree
from derivant.notation.reading.drafts import N
from derivant.notation.shapes import fit_shapes
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Node
from derivant.notation.walk import conjuncts, is_equation, links, sign_choices

_LAST_EFFORT = 3
_FEW = 8  # hypotheses, for it to be worth leaving out each in turn


class Unreadable(Exception):
    """The line has notation that is recognised but not checked."""


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """An assumption, or the result of an earlier part. Its conditions stand first among its claims."""

    kind: Literal["assumption", "result"]
    name: str  # the assumption as written, or the name of the part
    claims: Claims
    holds: tuple[Node, ...]
    defined: tuple[Node, ...] = ()
    # False for the result of a part that has a wrong, unproved or blank step.
    sound: bool = True
    # False where that part does not even have a result to go by, or an assumption says more than `holds`.
    known: bool = True
    # It holds wherever the assumptions do, so the evaluator need not confirm it at each point.
    is_identity: bool = False


class Obligation(NamedTuple):
    """The goal holds wherever what is given does. Both are unfolded statements."""

    goal: Node
    given: tuple[Node, ...] = ()


class Decision(NamedTuple):
    verdict: Literal["proved", "wrong", "unproved"]
    used: tuple[Hypothesis, ...] = ()
    # The obligation that was refuted at `point`, or left open after `attempt` and `tried` points.
    open: Obligation | None = None
    point: Point | None = None
    attempt: Attempt | None = None
    tried: int = 0
    # The unsound results that the step would need, or that keep it from being refuted.
    blocked_by: tuple[Hypothesis, ...] = ()
    effort: int = 0  # that the proof took


class Tools:
    """What the steps of one part share. It holds caches, and nothing that changes an answer."""

    def __init__(
        self,
        symbols: Symbols,
        definitions: Definitions,
        kinds: Container[type[Node]],
        earlier: Tools | None = None,
    ) -> None:
        """`kinds` are those of the part's nodes. Few parts have matrices or ±, and both cost passes.

        Forms and conditions depend on the symbols alone, so `earlier` ones for the same symbols are kept.
        """
        self.symbols, self.definitions = symbols, definitions
        self.has_matrices = bool(symbols.shapes) or tree.Matrix in kinds
        self.has_signs = tree.PlusMinus in kinds
        # The random variables that may stand in a limit or a subscript.
        self._placing = symbols.random & symbols.counts.union(
            symbols.integers, map(tree.Family, symbols.ranges)
        )
        self.unfold = Unfolder(definitions, symbols)
        if earlier and earlier.symbols == symbols:
            self.prover: Prover = earlier.prover
            self.conditions: Conditions = earlier.conditions
        else:
            self.prover = prover = Prover(symbols)
            self.conditions = Conditions(symbols, lambda claim: prover.attempt((), (), claim, 0).proved)

    def changed(self, symbols: Symbols | None = None, more: Definitions | None = None) -> Tools:
        """With other symbols, or further definitions."""
        kinds = [tree.Matrix] * self.has_matrices + [tree.PlusMinus] * self.has_signs
        return Tools(symbols or self.symbols, {**(more or {}), **self.definitions}, kinds, self)

    def prepared(self, node: Node) -> Node:
        """Unfolded, with its shapes fitted. Raises Unreadable, TooLarge or ShapeError."""
        if isinstance(node, tree.Unsupported):
            raise Unreadable(node.reason)
        node = self.unfold(node)
        if self._placing and has_random_place(node, self._placing):
            raise Unreadable("moments of sums and entries with a random limit or index are not checked")
        return self.fitted(node)

    def fitted(self, node: Node) -> Node:
        return fit_shapes(node, self.symbols) if self.has_matrices else node

    def conditions_of(self, node: Node) -> Claims:
        if not self.has_signs:
            return self.conditions.of(node)
        return tuple(dict.fromkeys(*self.conditions.of(choice) for choice in sign_choices(node)))

    def identities(self, said: tree.Relation) -> tuple[Obligation, ...]:
        """That each link holds for all values."""
        return tuple(Obligation(for_both_signs(link) if self.has_signs else link) for link in links(said))


class Setting(NamedTuple):
    """The points at which the hypotheses hold and the lines so far are defined."""

    tools: Tools
    hypotheses: tuple[Hypothesis, ...] = ()
    conditions: Claims = ()
    defined: tuple[Node, ...] = ()
    # Whether one such point is known to exist. Until then nothing is proved.
    inhabited: bool = True

    @property
    def sound(self) -> tuple[Hypothesis, ...]:
        return tuple(hypothesis for hypothesis in self.hypotheses if hypothesis.sound)

    @property
    def told(self) -> set[tree.Family]:
        """The names that the hypotheses speak of."""
        return families(*(*hypothesis.holds for hypothesis in self.hypotheses))

    def premises(self, hypotheses: Iterable[Hypothesis] | None = None) -> Claims:
        chosen = self.sound if hypotheses is None else hypotheses
        return (*(*hypothesis.claims for hypothesis in chosen), *self.conditions)

    def requiring(self, node: Node) -> Setting:
        """Narrowed to where the tree is defined, without asking whether any such point is left."""
        new = tuple(claim for claim in self.tools.conditions_of(node) if claim not in self.conditions)
        return self._replace(conditions=self.conditions + new, defined=(*self.defined, node)) if new else self

    def admitting(self, node: Node) -> tuple[Setting, Claims]:
        """Narrowed likewise, and the conditions that plain sign reasoning does not already give."""
        narrower = self.requiring(node)
        premises, needed = self.premises(), []
        for claim in narrower.conditions[len(self.conditions) :]:
            if not self._gives(premises, claim):
                needed.append(claim)
            premises += (claim,)
        return (narrower.witnessed() if needed else narrower), tuple(needed)

    def _gives(self, premises: Claims, condition: Claim) -> bool:
        """Most conditions fail at the first point tried, or at n = 1, which spares the prover its lemmas."""
        prover = self.tools.prover
        if prover.attempt(premises, (), condition, 0).proved:
            return True
        hints = [{N: Fraction(1)}] * (N.family in families(condition.statement))
        can_fail = not condition.scope and self.search(false=condition.statement, hints=hints, effort=0).point
        return not can_fail and prover.attempt(premises, (), condition, 1).proved

    def witnessed(self) -> Setting:
        return self._replace(
            inhabited=self._replace(hypotheses=self.sound).strictly().search().point is not None
        )

    def strictly(self) -> Setting:
        """For the evaluator to meet the prover's conditions, which can ask for more: xᵃ is given x > 0."""
        trees = (
            node
            for h in self.hypotheses
            for node in (*h.holds, *h.defined)
            if not isinstance(node, tree.ForAll)
        )
        conditions = (
            *(*self.tools.conditions_of(node) for node in trees),
            *self.conditions,
        )
        needs = (*defined_only_if(claim.statement, claim.scope) for claim in conditions)
        return self._replace(defined=(*needs, *self.defined))

    def search(
        self,
        true: tuple[Node, ...] = (),
        false: Node | None = None,
        undefined: Node | None = None,
        hints: Sequence[Mapping[tree.Symbol, Fraction]] = (),
        effort: int = 1,
    ) -> Found:
        assumed = tuple(*h.holds for h in self.hypotheses if h.kind == "assumption")
        results = tuple(*h.holds for h in self.hypotheses if h.kind == "result" and not h.is_identity)
        defined = (*(*hypothesis.defined for hypothesis in self.hypotheses), *self.defined)
        return search(
            Query(self.tools.symbols, assumed, defined, results + true, false, undefined), hints, effort
        )

    def attempt(
        self, obligation: Obligation, effort: int, hypotheses: Iterable[Hypothesis] | None = None
    ) -> Attempt:
        given = tuple(map(Claim, obligation.given))
        return self.tools.prover.attempt(self.premises(hypotheses), given, Claim(obligation.goal), effort)

    def rules_out(self, *statements: Node) -> bool:
        """Whether it is proved that the statements hold together at no point."""
        return any(self.attempt(Obligation(FALSEHOOD.statement, statements), e).proved for e in (0, 2))

    def excludes(self, *statements: Node, effort: int = 1) -> bool:
        """The same where that is unlikely: one point at which they hold spares the prover its search."""
        return self.search(statements, effort=effort).point is None and self.rules_out(*statements)

    def decide(self, obligations: Sequence[Obligation]) -> Decision:
        """The cheap methods of both engines come before the costly methods of either."""
        used: set[Hypothesis] = set()
        pending: dict[int, Attempt] = dict.fromkeys(range(len(obligations)), Attempt(False))
        unknown = tuple(hypothesis for hypothesis in self.hypotheses if not hypothesis.known)
        tried: dict[int, int] = {}
        for proving, searching in _stages(obligations):
            for k in list(pending):
                pending[k], needed = self._prove(obligations[k], proving)
                if pending[k].proved:
                    used.update(needed)
                    del pending[k]
            for k, attempt in () if unknown else pending.items():
                hints = [attempt.hint] if attempt.hint else []
                found = self.search(obligations[k].given, obligations[k].goal, hints=hints, effort=searching)
                if found.point is not None:
                    return Decision("wrong", open=obligations[k], point=found.point)
                tried[k] = max(found.tried, tried.get(k, 0))
            if not pending:
                verdict: Literal["proved", "unproved"] = "proved" if self.inhabited else "unproved"
                return Decision(verdict, tuple(h for h in self.hypotheses if h in used), effort=proving)
        k, attempt = next(iter(pending.items()))
        unsound = tuple(hypothesis for hypothesis in self.hypotheses if not hypothesis.sound)
        needs_them = unsound and self.attempt(obligations[k], 3, self.hypotheses).proved
        blocked_by = unsound if needs_them else unknown
        return Decision(
            "unproved", open=obligations[k], attempt=attempt, tried=tried.get(k, 0), blocked_by=blocked_by
        )

    def _prove(self, obligation: Obligation, effort: int) -> tuple[Attempt, Sequence[Hypothesis]]:
        """The attempt, and hypotheses that are enough for it and of which none can be spared."""
        needed = list(self.sound)
        if needed and effort == 0 and (bare := self.attempt(obligation, effort, ())).proved:
            return bare, ()
        attempt = self.attempt(obligation, effort, needed)
        if not attempt.proved and effort == _LAST_EFFORT and 1 < len(needed) <= _FEW:
            # One hypothesis can hide the rest, as Xₜ = φXₜ₋₁ + eₜ does by rewriting every Xₜ.
            fewer = ([other for other in needed if other is not hypothesis] for hypothesis in self.sound)
            if enough := next((rest for rest in fewer if self.attempt(obligation, 0, rest).proved), None):
                attempt, needed, effort = Attempt(True), enough, 0
        for hypothesis in needed[::-1] if attempt.proved else ():
            rest = [other for other in needed if other is not hypothesis]
            if (rest or effort) and self.attempt(obligation, effort, rest).proved:
                needed = rest
        return attempt, needed


def _stages(obligations: Sequence[Obligation]) -> Iterator[tuple[int, int]]:
    """The efforts of prover and evaluator. Equations that are still open are more often false than hard."""
    yield 0, 0
    statements = (*conjuncts(root) for o in obligations for root in (o.goal, *o.given))
    if all(is_equation(node) for node in statements):
        yield from ((1, 1), (3, 0))
    else:
        yield 3, 1
