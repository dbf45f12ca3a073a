"""The search for the mistake that would account for a wrong step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from derivant.check.verdicts import Mistake
from derivant.document.unfold import TooLarge
from derivant.explain.comparison import Comparison, Site, sites
from derivant.explain.derivatives import worked
from derivant.explain.names import opened
from derivant.explain.rewrites import Edit, Rewrite
from derivant.explain.rewrites.symbols import lookalikes
from derivant.explain.rewrites.terms import REVERSED
from derivant.explain.table import GENERAL, OMISSION, PARTICULAR, STRAY_SYMBOLS, Rule
from derivant.explain.trees import unsigned, written_nodes
from derivant.notation import tree
from derivant.notation.printing import needs_limits, to_unicode
from derivant.notation.shapes import ShapeError
from derivant.notation.tree import Comparison as Operator
from derivant.notation.tree import Line, Node

# Work is counted in nodes evaluated, and in questions to the prover.
_MAX_NODES = 40_000
_MAX_PROOFS = 40
_MAX_HARD_PROOFS = 3
_NOT_STRICT: dict[Operator, Operator] = {"<": "≤", ">": "≥"}


@dataclass(frozen=True)
class Diagnosis:
    mistake: Mistake
    fault: Node | None = None
    mended: Line | None = None


@dataclass(frozen=True)
class _Candidate:
    """If `old` and `new` agree, the mistake was made. `mends` says that it is this line that was changed."""

    kind: str
    old: Node
    new: Node
    mends: bool
    message: Callable[[], str]
    fault: Node | None = None
    operator: Operator | None = None
    is_confusion: bool = False


def edits(
    rewrites: Iterable[Rewrite], places: Sequence[Site], step: Comparison
) -> Iterator[tuple[Site, Edit]]:
    for rewrite in rewrites:
        for site in places:
            for result in rewrite(site, step):
                yield site, result if isinstance(result, Edit) else Edit(result)


class Search:
    def __init__(self, step: Comparison) -> None:
        self.step = step
        self._nodes = self._proofs = self._hard_proofs = 0
        self._size = sum(1 for line in (step.old, step.new) for _ in written_nodes(line))
        self._answers: dict[tuple[int, int, object, bool], bool] = {}

    def particular(self) -> Diagnosis | None:
        found = self._first(self._by_rules(STRAY_SYMBOLS))
        if found is None:
            candidates = chain(self._derivative_rules(), self._by_rules(PARTICULAR), self._direction())
            # Two slips can have one value. The one that gives the line to the letter is the one that was made.
            ranked = sorted(self._affordable(candidates), key=self._is_inexact)
            found = self._first(c for c in ranked if not self._is_far_fetched(c))
            found = found or self._first(filter(self._is_far_fetched, ranked))
            if found and self._is_far_fetched(found) and self._first(self._by_rules([OMISSION]), tight=True):
                return None
        return self._diagnosis(found)

    def _affordable(self, candidates: Iterable[_Candidate]) -> Iterable[_Candidate]:
        return islice(candidates, _MAX_NODES // self._size)

    def _is_inexact(self, candidate: _Candidate) -> bool:
        return not self.step.piece(candidate.old).is_like(self.step.piece(candidate.new))

    def _is_far_fetched(self, candidate: _Candidate) -> bool:
        """Two things were confused, it says, and yet neither is to be seen in this line."""
        return candidate.is_confusion and not candidate.mends and self._is_inexact(candidate)

    def general(self) -> Diagnosis | None:
        candidates = chain(self._strays_before(), self._sums_lost(), self._by_rules(GENERAL))
        if self.step.new == tree.ZERO:  # Any number of changes to the line before would make it vanish.
            candidates = chain(self._by_rules([OMISSION]))
        return self._diagnosis(self._first(candidates, tight=True))

    def holds(self, old: Node, new: Node, operator: Operator | None = None, tight: bool = False) -> bool:
        step = self.step
        ends = [step.piece(line) for line in (old, new)]
        key = ends[0].sign * ends[0].key, ends[1].sign * ends[1].key, operator, tight and step.is_loose
        if key not in self._answers:
            try:
                self._answers[key] = self._holds(old, new, operator, tight)
            except (ShapeError, TooLarge):
                self._answers[key] = False
        return self._answers[key]

    def _holds(self, old: Node, new: Node, operator: Operator | None, tight: bool) -> bool:
        step = self.step
        self._nodes += self._size
        if tight and step.operator in ("<", ">", "≠"):
            return False
        if step.tools.has_matrices:
            pair = step.tools.fitted(tree.relation(old, "=", new) if step.operator else tree.And((old, new)))
            old, new = pair.children
        if not step.plausible(old, new, "=" if tight and step.operator and not operator else operator):
            return False
        self._proofs += 1
        obligations = step.obligations(old, new, operator, tight)
        if step.proves(obligations, 1, old, new):
            return True
        if self._hard_proofs >= _MAX_HARD_PROOFS or not self._needs_real_algebra:
            return False
        self._hard_proofs += 1
        return step.proves(obligations, 2, old, new)

    @cached_property
    def _needs_real_algebra(self) -> bool:
        return self.step.operator not in (None, "=") or any(
            isinstance(node, tree.Or | tree.PlusMinus | tree.Call)
            or (isinstance(node, tree.Relation) and node.operators[0] != "=")
            for line in (self.step.old, self.step.new)
            for node in written_nodes(line)
        )

    def _first(self, candidates: Iterable[_Candidate], tight: bool = False) -> _Candidate | None:
        for candidate in candidates:
            if self._nodes > _MAX_NODES or self._proofs > _MAX_PROOFS:
                break
            if self.holds(
                candidate.old, candidate.new, candidate.operator, tight and not self._copies(candidate)
            ):
                return candidate
        return None

    def _copies(self, candidate: _Candidate) -> bool:
        """Whether the change brings back a term of the line before, which is evidence even in a loose step."""
        if not self.step.is_loose or not candidate.mends:
            return False
        old, new, mended = map(self._terms, (self.step.old, self.step.new, candidate.new))
        return len(mended & old) > len(new & old) and len(mended) <= len(new)

    def _terms(self, line: Node) -> set[int]:
        pieces = self.step.outline(line).pieces.values()
        return {term.sign * term.key for piece in pieces if piece.kind == "add" for term in piece.parts}

    def _diagnosis(self, found: _Candidate | None) -> Diagnosis | None:
        if found is None:
            return None
        mistake = Mistake(found.kind, found.message())
        mend = found if found.mends else self._mend_for(found.kind)
        if mend is None:
            return Diagnosis(mistake, found.fault)
        return Diagnosis(mistake, mend.fault, self.step.line_with(mend.old, mend.new, mend.operator))

    def _mend_for(self, kind: str) -> _Candidate | None:
        """The mistake was found in what was done to the line before; this is how it shows in this one."""
        rules = sorted((*PARTICULAR, *GENERAL), key=lambda rule: rule.kind != kind)
        own = [rule._replace(makes=()) for rule in rules if rule.kind == kind]
        others = [
            rule._replace(makes=()) for rule in rules if rule.kind in ("sign", "factor", "dropped-term")
        ]
        derivatives = self._derivatives_mended() if kind.endswith("-rule") else ()
        return self._first(chain(self._by_rules(own), derivatives, self._by_rules(others)), tight=True)

    @cached_property
    def _new_sites(self) -> list[Site]:
        """What the step changed comes first, and the smaller parts of that before the larger."""
        step, found = self.step, sites(self.step.new)
        if isinstance(step.new, tree.And) and step.points and step.points[0].holds(step.old):
            sound = [link for link in step.new.args if step.points[0].holds(link)]
            if len(sound) < len(step.new.args):
                found = [site for site in found if not any(above in sound for above in site.ancestors)]
        return sorted(found[::-1], key=lambda site: step.in_old(site.node))

    @cached_property
    def _old_sites(self) -> list[Site]:
        """In the line before as written, with the names that it loses written out, and differentiated."""
        step = self.step
        work = None if step.tools.has_matrices else worked(step.old)
        readings = (
            step.old,
            opened((step.old, step.new), step.outline)[0][0],
            work.result if work else step.old,
        )
        found = [site for root in dict.fromkeys(readings) for site in sites(root)[::-1]]
        return sorted(found, key=lambda site: step.in_new(site.node))

    def _by_rules(self, rules: Iterable[Rule]) -> Iterator[_Candidate]:
        step = self.step
        for rule in rules:
            for site, edit in edits(rule.mends, self._new_sites, step):
                words = _sentence(rule, site, edit, mends=True)
                for new in site.results(edit.new):
                    yield _Candidate(rule.kind, step.old, new, True, words, edit.fault or site.node)
            if rule in STRAY_SYMBOLS and step.old_is_written_here:
                for site, edit in edits(rule.mends, sites(step.old)[:1], step):
                    yield _Candidate(
                        rule.kind, edit.new, step.new, True, _sentence(rule, site, edit, True), edit.fault
                    )
            for site, edit in edits(rule.makes, self._old_sites, step) if rule.makes else ():
                words, is_confusion = _sentence(rule, site, edit, mends=False), rule.makes == rule.mends
                for old in site.results(edit.new):
                    yield _Candidate(rule.kind, old, step.new, False, words, is_confusion=is_confusion)

    def _strays_before(self) -> Iterator[_Candidate]:
        """The line before has a stray symbol, which this line silently puts right."""
        for old, changes in lookalikes(self.step.old, self.step):
            was, now = (" and ".join(map(to_unicode, nodes)) for nodes in (changes, changes.values()))
            message = (
                f"the line before has {was}, but this line goes on as if it had {now}; "
                "these are different symbols, so write the same in both"
            )
            first, second = (getattr(node, "use", node) for node in next(iter(changes.items())))
            kind = (
                "missing-index" if getattr(first, "name", 0) == getattr(second, "name", 1) else "wrong-symbol"
            )
            fault = next((node for node in written_nodes(self.step.new) if node in changes.values()), None)
            yield _Candidate(kind, old, self.step.new, False, message.__str__, fault)

    def _sums_lost(self) -> Iterator[_Candidate]:
        """The two sides agree only once each is summed."""
        step = self.step
        for name in step.free_indices(step.new) if step.operator and step.old_is_written_here else ():
            index, limits = tree.Symbol(name), step.tools.symbols.ranges[name]
            for old, changes in ((step.old, {}), *lookalikes(step.old, step)):
                message = f"the two sides are not equal term by term, only when each is summed over {to_unicode(index)}"
                message += "".join(
                    f"; and {to_unicode(was)} should be {to_unicode(now)}" for was, now in changes.items()
                )
                totals = (tree.Sum(index, *limits, side) for side in (old, step.new))
                yield _Candidate("missing-sum", *totals, True, message.__str__, step.written)  # type: ignore[call-arg]

    def _direction(self) -> Iterator[_Candidate]:
        step = self.step
        if step.operator in REVERSED:
            other = REVERSED[step.operator]
            message = f"the inequality points the wrong way: it holds with {other}, not {step.operator}"
            yield _Candidate(
                "inequality-direction", step.old, step.new, True, message.__str__, step.new, other
            )
        if step.operator in _NOT_STRICT:
            other = _NOT_STRICT[step.operator]
            message = f"the two sides can be equal: it holds with {other}, not {step.operator}"
            yield _Candidate("strict-inequality", step.old, step.new, True, message.__str__, step.new, other)

    def _derivative_rules(self) -> Iterator[_Candidate]:
        step = self.step
        work = None if step.tools.has_matrices else worked(step.old)
        for k, use in enumerate(work.uses if work else ()):
            for keeps_sign in (False, True) if use.rule in _DERIVATIVE_SLIPS else ():
                botched = worked(step.old, k, keeps_sign)
                assert botched is not None
                kind, sentence = _DERIVATIVE_SLIPS[use.rule]
                node, inner, slope = (to_unicode(piece) for piece in (use.node, use.inner, use.slope))
                message = sentence.format(node=node, inner=inner, slope=slope)
                yield _Candidate(kind, botched.result, step.new, False, message.__str__)

    def _derivatives_mended(self) -> Iterator[_Candidate]:
        step = self.step
        work = None if step.tools.has_matrices else worked(step.old)
        if work is None or not work.uses:
            return
        for use in work.uses:
            for site in self._new_sites if use.rule == "chain rule" else ():
                if site.is_term and (site.is_side or isinstance(site.parent, tree.Add | tree.Sum)):
                    mended = site.put(
                        tree.Mul(
                            (
                                *(site.node.args if isinstance(site.node, tree.Mul) else (site.node,)),
                                use.slope,
                            )
                        )
                    )
                    yield _Candidate("", step.old, mended, True, str, unsigned(site.node))
        yield _Candidate("", step.old, work.result, True, str)


_DERIVATIVE_SLIPS = {
    "chain rule": (
        "chain-rule",
        "the derivative of {node} must also be multiplied by that of {inner}, which is {slope}",
    ),
    "product rule": (
        "product-rule",
        "the derivative of {node} is not the product of the derivatives: (fg)′ = f′g + fg′",
    ),
    "quotient rule": (
        "product-rule",
        "the derivative of {node} is not the quotient of the derivatives: (f/g)′ = (f′g − fg′)/g²",
    ),
}


def _sentence(rule: Rule, site: Site, edit: Edit, mends: bool) -> Callable[[], str]:
    def sentence() -> str:
        shown = edit.shown or (site.node, edit.new)
        was, now = (to_unicode(node, limits=needs_limits(shown)) for node in shown)
        detail = (
            edit.detail.replace("{now}", now) if isinstance(edit.detail, str) else to_unicode(edit.detail)
        )
        wrong, right = (was, now) if mends else (now, was)
        return rule.sentence.format(was=was, now=now, wrong=wrong, right=right, detail=detail)

    return sentence
