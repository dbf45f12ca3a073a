"""The search for the mistake that would account for a wrong step."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from derivant.check.verdicts import Mistake
from derivant.document.unfold import TooLarge
from derivant.explain.candidates import Candidate, Candidates
from derivant.explain.comparison import Comparison
from derivant.explain.table import GENERAL, OMISSION, PARTICULAR, SIGN, STRAY_SYMBOLS
from derivant.explain.trees import written_nodes
from derivant.notation import tree
from derivant.notation.shapes import ShapeError
from derivant.notation.tree import Comparison as Operator
from derivant.notation.tree import Line, Node

# Work is counted in nodes handed to the evaluator, and in questions to the prover.
_MAX_NODES = 40_000
_CALL_NODES = 20  # A logarithm or an expectation costs about as much as this many other nodes.
_MAX_PROOFS = 16
_MAX_HARD_FAILURES = 3
_POLYNOMIAL = ("E", "Var", "Cov", "transpose", "tr")
# Whatever was done to the line before, one of these can usually put it right in this line.
_PLAIN_MENDS = ("sign", "factor", "dropped-term")


@dataclass(frozen=True)
class Diagnosis:
    mistake: Mistake
    fault: Node | None = None
    mended: Line | None = None


class Search:
    def __init__(self, step: Comparison) -> None:
        self.step = step
        nodes = [*step.old_nodes, *written_nodes(step.new)]
        calls = sum(isinstance(node, (tree.Call, tree.Product)) for node in nodes)
        self._size = len(nodes) + _CALL_NODES * calls
        self._most_tried = _MAX_NODES // self._size // 2
        self._candidates = Candidates(step, most_sites=self._most_tried + 1)
        self._nodes = self._proofs = self._failures = 0
        self._answers: dict[tuple[int, int, Operator | None, bool], bool] = {}

    def particular(self) -> Diagnosis | None:
        """A stray symbol, or a rule that is none."""
        candidates = self._candidates
        if found := self._first(candidates.by_rules(STRAY_SYMBOLS)):
            return self._diagnosis(found)
        every = chain(
            candidates.botched_derivatives(), candidates.by_rules(PARTICULAR), candidates.other_operators()
        )
        # Almost any change may put a bound right, so only one that makes its sides equal is evidence.
        is_bound = self.step.is_bound
        if is_bound and self.step.new == tree.ZERO:
            every = chain(candidates.other_operators())
        # Two slips can have one value. The one that gives the line to the letter is the one that was made.
        ranked = sorted(islice(every, self._most_tried), key=self._is_inexact)
        if found := self._first((c for c in ranked if not self._is_far_fetched(c)), tight=is_bound):
            return self._diagnosis(self._unless_a_sign(found))
        found = self._first(filter(self._is_far_fetched, ranked), tight=is_bound)
        is_omission = found and self._first(candidates.by_rules([OMISSION]), tight=True)
        return self._diagnosis(self._unless_a_sign(found)) if found and not is_omission else None

    def _unless_a_sign(self, found: Candidate) -> Candidate:
        """Joining two squares into one changes a cross term, and so can mimic a plain slip of sign."""
        is_doubtful = found.kind == "power-of-sum" and self._is_inexact(found)
        return (is_doubtful and self._first(self._candidates.by_rules([SIGN]), tight=True)) or found

    def general(self) -> Diagnosis | None:
        """A slip of the pen: a sign, a term, a factor, a symbol."""
        candidates = self._candidates
        every = chain(candidates.strays_before(), candidates.sums_lost(), candidates.by_rules(GENERAL))
        # Any number of changes to the line before would make it vanish.
        found = self._first(
            candidates.by_rules([OMISSION]) if self.step.new == tree.ZERO else every, tight=True
        )
        return self._diagnosis(found) if found else None

    def holds(self, old: Node, new: Node, operator: Operator | None = None, tight: bool = False) -> bool:
        """`tight` asks for equality, or the same solutions, even where the step claims less."""
        try:
            return self._holds(old, new, operator, tight)
        except ShapeError, TooLarge:
            return False

    def _holds(self, old: Node, new: Node, operator: Operator | None, tight: bool) -> bool:
        step = self.step
        if tight and step.operator in ("<", ">", "≠"):
            return False
        if step.tools.has_matrices:
            pair = step.tools.fitted(tree.relation(old, "=", new) if step.operator else tree.And((old, new)))
            old, new = pair.children
        if not step.plausible(old, new, "=" if tight and step.operator and not operator else operator):
            return False
        before, after = step.piece(old), step.piece(new)
        key = before.sign * before.key, after.sign * after.key, operator, tight and step.is_loose
        if key not in self._answers:
            self._answers[key] = self._is_proved(old, new, operator, tight)
        return self._answers[key]

    def _is_proved(self, old: Node, new: Node, operator: Operator | None, tight: bool) -> bool:
        step = self.step
        self._proofs += 1
        obligations = step.obligations(old, new, operator, tight)
        effort = 0 if self._failures >= _MAX_HARD_FAILURES else 2 if self._needs_real_algebra else 1
        points = len(step.points)
        holds = step.proves(obligations, effort, old, new)
        # A failure is hard if no new point came of it, to rule out the like without the prover.
        if not holds and len(step.points) == points:
            self._failures += 1
        return holds and step.can_be_defined(old, new)

    @cached_property
    def _needs_real_algebra(self) -> bool:
        return self.step.is_bound or any(
            isinstance(node, (tree.Or, tree.PlusMinus))
            or (isinstance(node, tree.Call) and node.function not in _POLYNOMIAL)
            or (isinstance(node, tree.Relation) and node.operators[0] != "=")
            for node in self.step.nodes
        )

    def _first(self, candidates: Iterable[Candidate], tight: bool = False) -> Candidate | None:
        if self._nodes > _MAX_NODES:
            return None
        for found in candidates:
            self._nodes += self._size
            if self._nodes > _MAX_NODES or self._proofs > _MAX_PROOFS:
                break
            is_tight = tight and not found.operator and not self._copies(found)
            if self.holds(found.old, found.new, found.operator, is_tight):
                return found
        return None

    def _is_inexact(self, candidate: Candidate) -> bool:
        return not self.step.piece(candidate.old).is_like(self.step.piece(candidate.new))

    def _is_far_fetched(self, candidate: Candidate) -> bool:
        """Two things were confused, it says, and yet neither is to be seen in this line."""
        return candidate.is_confusion and not candidate.mends and self._is_inexact(candidate)

    def _copies(self, candidate: Candidate) -> bool:
        """Whether the change brings back a term of the line before: evidence even in a loose step."""
        if not self.step.is_loose or not candidate.mends:
            return False
        old, new, mended = map(self._terms, (self.step.old, self.step.new, candidate.new))
        return len(mended & old) > len(new & old) and len(mended) <= len(new)

    def _terms(self, line: Node) -> set[int]:
        pieces = self.step.outline(line).pieces.values()
        return {term.sign * term.key for piece in pieces if piece.kind == "add" for term in piece.parts}

    def _diagnosis(self, found: Candidate) -> Diagnosis:
        message = found.message if isinstance(found.message, str) else found.message()
        if self.step.old_is_written_here:
            message = message.replace("the line before", "the left side")
        mistake = Mistake(found.kind, message)
        mend = found if found.mends else self._mend_for(found.kind)
        if mend is None:
            return Diagnosis(mistake, found.fault)
        return Diagnosis(mistake, mend.fault, self.step.line_with(mend.old, mend.new, mend.operator))

    def _mend_for(self, kind: str) -> Candidate | None:
        """The mistake was found in what was done to the line before; this is how it shows in this one."""
        candidates, rules = self._candidates, [rule._replace(makes=()) for rule in (*PARTICULAR, *GENERAL)]
        own = candidates.by_rules(rule for rule in rules if rule.kind == kind)
        derivatives = candidates.mended_derivatives() if kind.endswith("-rule") else ()
        plain = candidates.by_rules(rule for rule in rules if rule.kind in _PLAIN_MENDS and rule.kind != kind)
        return self._first(chain(own, derivatives, plain), tight=True)
