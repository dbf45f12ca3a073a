"""Every way in which a wrong step might have come about, still unchecked."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from derivant.explain.comparison import Comparison, Site, sites
from derivant.explain.derivatives import worked
from derivant.explain.names import opened
from derivant.explain.rewrites import Edit, Rewrite
from derivant.explain.rewrites.equations import REVERSED
from derivant.explain.rewrites.symbols import is_an_index_lost, lookalikes
from derivant.explain.table import DERIVATIVE_SLIPS, STRAY_SYMBOLS, Rule
from derivant.explain.trees import is_call, replaced, unsigned, written_nodes
from derivant.notation import tree
from derivant.notation.printing import needs_limits, to_unicode
from derivant.notation.tree import Comparison as Operator
from derivant.notation.tree import Node

_NOT_STRICT: dict[Operator, Operator] = {"<": "≤", ">": "≥"}


class Candidate(NamedTuple):
    """If `old` and `new` agree, the mistake was made. `mends` says that it is this line that was changed."""

    kind: str
    old: Node
    new: Node
    mends: bool
    # Most candidates fail, so the sentence is put off until it is wanted.
    message: Callable[[], str] | str = ""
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


class Candidates:
    def __init__(self, step: Comparison, most_sites: int) -> None:
        self.step, self._most_sites = step, most_sites
        self._occurrences = cache(lambda root: Counter(written_nodes(root)))

    @cached_property
    def _new_sites(self) -> list[Site]:
        """What the step changed comes first, and the smaller parts of that before the larger."""
        step, found = self.step, sites(self.step.new)[::-1]
        if isinstance(step.new, tree.And) and step.points and step.points[0].holds(step.old):
            sound = [link for link in step.new.args if step.points[0].holds(link)]
            if len(sound) < len(step.new.args):
                found = [site for site in found if not any(above in sound for above in site.ancestors)]
        return self._changed_first(found, step.in_old)

    @cached_property
    def _old_sites(self) -> list[Site]:
        """In the line before as written, with the names that it loses written out, and differentiated."""
        step = self.step
        (written_out, _), _ = opened((step.old, step.new), step.outline)
        work = step.differentiated
        readings = dict.fromkeys((step.old, written_out, work.result if work else step.old))
        return self._changed_first([*sites(root)[::-1] for root in readings], step.in_new)

    def _changed_first(self, found: list[Site], is_shared: Callable[[Node], bool]) -> list[Site]:
        def rank(site: Site) -> int:
            # A sign or factor there is better put in front of the whole.
            is_tucked = site.parent is not None and is_call(site.parent, "Cov")
            is_tucked |= (
                isinstance(site.parent, tree.Div) and site.place == 1 and isinstance(site.node, tree.Add)
            )
            return is_shared(site.node) + (site.parent is not None and is_shared(site.parent)) + is_tucked

        return sorted(found, key=rank)[: self._most_sites]

    def by_rules(self, rules: Iterable[Rule]) -> Iterator[Candidate]:
        step = self.step
        for rule in rules:
            for site, edit in edits(rule.mends, self._new_sites, step):
                words = _sentence(rule, site, edit, mends=True)
                for new in self._results(site, edit.new):
                    yield Candidate(rule.kind, step.old, new, True, words, edit.fault or site.node)
            if rule in STRAY_SYMBOLS and step.old_is_written_here:
                for site, edit in edits(rule.mends, sites(step.old)[:1], step):
                    words = _sentence(rule, site, edit, mends=True)
                    yield Candidate(rule.kind, edit.new, step.new, True, words, edit.fault)
            for site, edit in edits(rule.makes, self._old_sites, step) if rule.makes else ():
                words, is_confusion = _sentence(rule, site, edit, mends=False), rule.makes == rule.mends
                for old in self._results(site, edit.new):
                    yield Candidate(rule.kind, old, step.new, False, words, is_confusion=is_confusion)

    def _results(self, site: Site, new: Node) -> Iterator[Node]:
        """The tree with `new` at the site; then, since slips are repeated, wherever that part stands."""
        yield site.put(new)
        if site.above and site.node.children and not isinstance(site.node, (tree.Symbol, tree.Named)):
            *_, root = site.ancestors
            if self._occurrences(root)[site.node] > 1:
                yield replaced(root, {site.node: new}.get)

    def strays_before(self) -> Iterator[Candidate]:
        """The line before has a stray symbol, which this line silently puts right."""
        for old, changes in lookalikes(self.step.old, self.step):
            was, now = (" and ".join(map(to_unicode, nodes)) for nodes in (changes, changes.values()))
            message = (
                f"the line before has {was}, but this line goes on as if it had {now}; "
                "these are different symbols, so write the same in both"
            )
            kind = "missing-index" if is_an_index_lost(*next(iter(changes.items()))) else "wrong-symbol"
            fault = next((node for node in written_nodes(self.step.new) if node in changes.values()), None)
            yield Candidate(kind, old, self.step.new, False, message, fault)

    def sums_lost(self) -> Iterator[Candidate]:
        """The two sides of a claim agree only once each is summed."""
        step = self.step
        for name in step.free_indices(step.new) if step.old_is_written_here else ():
            index, (lower, upper) = tree.Symbol(name), step.tools.symbols.ranges[name]
            message = (
                f"the sides are equal only when each is summed over {to_unicode(index)}, not term by term"
            )
            for old, changes in ((step.old, {}), *lookalikes(step.old, step)):
                more = (
                    f"; and {to_unicode(was)} should be {to_unicode(now)}" for was, now in changes.items()
                )
                left, right = (tree.Sum(index, lower, upper, side) for side in (old, step.new))
                yield Candidate("missing-sum", left, right, True, message + "".join(more), step.written)

    def other_operators(self) -> Iterator[Candidate]:
        step = self.step
        for kind, words, others in (
            ("inequality-direction", "the inequality points the wrong way", REVERSED),
            ("strict-inequality", "the two sides can be equal", _NOT_STRICT),
        ):
            if step.operator and (other := others.get(step.operator)):
                message = f"{words}: it holds with {other}, not {step.operator}"
                yield Candidate(kind, step.old, step.new, True, message, step.new, other)

    def botched_derivatives(self) -> Iterator[Candidate]:
        step = self.step
        uses = step.differentiated.uses[: self._most_sites] if step.differentiated else ()
        # Each use alone, and then all that are alike, as where a defined name comes twice.
        alike = (tuple(k for k, other in enumerate(uses) if other == use) for use in uses)
        for chosen in dict.fromkeys((*((k,) for k in range(len(uses))), *alike)):
            use = uses[chosen[0]]
            for keeps_sign in (False, True) if use.rule in DERIVATIVE_SLIPS else ():
                kind, sentence = DERIVATIVE_SLIPS[use.rule]
                node, inner, slope = (to_unicode(piece) for piece in (use.node, use.inner, use.slope))
                if botched := worked(step.old, chosen, keeps_sign):
                    message = sentence.format(node=node, inner=inner, slope=slope)
                    yield Candidate(kind, botched.result, step.new, False, message)

    def mended_derivatives(self) -> Iterator[Candidate]:
        """A term times the inner derivative that it lacks, or failing that the derivative worked afresh."""
        step, work = self.step, self.step.differentiated
        if work is None or not work.uses:
            return
        for use in work.uses:
            for site in self._new_sites if use.rule == "chain rule" else ():
                if site.is_term and (site.is_side or isinstance(site.parent, (tree.Add, tree.Sum))):
                    factors = site.node.args if isinstance(site.node, tree.Mul) else (site.node,)
                    mended = site.put(tree.Mul((*factors, use.slope)))
                    yield Candidate("", step.old, mended, True, fault=unsigned(site.node))
        yield Candidate("", step.old, work.result, True)


def _sentence(rule: Rule, site: Site, edit: Edit, mends: bool) -> Callable[[], str]:
    def sentence() -> str:
        shown = edit.shown or (site.node, edit.new)
        was, now = (to_unicode(node, limits=needs_limits(shown)) for node in shown)
        detail = (
            edit.detail.replace("{now}", now) if isinstance(edit.detail, str) else to_unicode(edit.detail)
        )
        wrong, right = (was, now) if mends else (now, was)
        summed, other = (was, now) if isinstance(shown[0], tree.Sum) else (now, was)
        return rule.sentence.format(
            was=was, now=now, wrong=wrong, right=right, summed=summed, other=other, detail=detail
        )

    return sentence
