"""All that is said of a wrong step: where, which mistake, the mended line, the working and the advice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivant.check.parts import CheckedPart, CheckedStep
from derivant.check.verdicts import StepReport
from derivant.explain import advice
from derivant.explain.comparison import Comparison, comparison_of, sites
from derivant.explain.difference import aligned, shortfalls, smallest_change
from derivant.explain.search import Diagnosis, Search
from derivant.explain.solutions import is_about_equations, one_way_only, sign_unknown
from derivant.explain.trees import folded, negated, plus, terms_of, written_nodes
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.tree import Node, Span
from derivant.notation.walk import walk

_MAX_WORKING = 5
_LONGEST_QUOTE = 60


def explained_wrong(checked: CheckedStep, earlier: Sequence[CheckedPart]) -> StepReport:
    report = checked.report
    if checked.outcome.flaw:
        return replace(report, fault=_culprit(checked))
    step = comparison_of(checked)
    if step is None:
        return report
    search, helps = Search(step), advice.missing_result(checked, earlier)
    found = None if helps else _diagnosed(search)
    if not helps and found and found.mistake.kind == "one-way":
        helps = advice.missing_arrow(checked)
    elif not helps:
        helps = advice.missing_assumption(step)
    fault = _span_in(checked, found.fault if found else None) or _span_in(checked, smallest_change(step))
    example = report.counterexample and replace(report.counterexample, working=tuple(_working(step)))
    report = replace(report, fault=fault, counterexample=example, advice=helps)
    if found:
        return replace(report, mistake=found.mistake, mended=found.mended)
    if helps.count("`using"):
        return replace(report, reason="this step needs the result of another part")
    return _with_difference(report, search)


def _diagnosed(search: Search) -> Diagnosis | None:
    # Most changes to an inequality make it weaker or stronger, so there that says least.
    if is_about_equations(search.step):
        return search.particular() or one_way_only(search) or search.general()
    return search.particular() or sign_unknown(search.step) or search.general() or one_way_only(search)


def _with_difference(report: StepReport, search: Search) -> StepReport:
    """Where no mistake is named: what would have to be added, or which parts differ."""
    step = search.step
    for site, missing in shortfalls(step) if not step.is_loose else ():
        undoes = any(
            step.piece(negated(term)).is_like(own)
            for term in terms_of(missing)
            for own in step.piece(site.node).terms
        )
        mended = site.put(plus(site.node, missing))
        if not undoes and (text := _quoted(missing)) and search.holds(step.old, mended):
            where = "this line" if site.above is None else _quoted(site.node) or "the marked part"
            reason = f"to follow, {where} needs {text} added to it"
            return replace(report, reason=reason, fault=_span_in(step.checked, site.node) or report.fault)
    old, site = aligned(step, step.old)[-1]
    was, now = _quoted(old), _quoted(site.node)
    if was and now and not isinstance(old, tree.STATEMENTS) and not step.is_loose:
        return replace(report, reason=f"{now} has taken the place of {was}, and they are not equal")
    if step.operator:
        reason = (
            "the two sides are not equal" if step.operator == "=" else "the inequality does not always hold"
        )
    elif step.checked.outcome.point and step.checked.outcome.point.holds(step.old):
        reason = "the line before can hold where this one does not"
    else:
        reason = "this line can hold where the one before does not"
    return replace(report, reason=reason)


def _quoted(node: Node) -> str:
    return text if len(text := to_unicode(node)) <= _LONGEST_QUOTE else ""


def _span_in(checked: CheckedStep, node: Node | None) -> Span | None:
    """A node that came from a definition or another line has a span in that other text."""
    assert checked.step.math is not None
    spans = {piece.span for piece in walk(checked.step.math.body)}
    return node.span if node is not None and node.span in spans else None


def _culprit(checked: CheckedStep) -> Span | None:
    """The written part that is undefined, does not fit, or has such a thing in its definition."""
    assert checked.step.math is not None
    culprit, body = checked.outcome.culprit, checked.step.math.body
    if culprit is None:
        return body.span
    written = list(written_nodes(checked.chain.setting.tools.unfold(body)))
    parts = [node for node in written_nodes(culprit) if node.span and not isinstance(node, tree.Identity)]
    for part in parts:
        for node in written:
            if node.span == part.span and type(node) is type(part):
                return node.span
    named = (n for n in written if isinstance(n, tree.Named) and any(piece in parts[:1] for piece in walk(n)))
    return next(named, body).span


def _working(step: Comparison) -> Iterator[tuple[Node, str]]:
    """The values of the names, and of the sums and functions in which the lines differ."""
    point = step.checked.outcome.point
    pieces: dict[Node, bool] = {}
    for line, is_shared in ((step.old, step.in_new), (step.new, step.in_old)):
        for site in sites(line):
            node, bound = site.node, [series.index for series in site.series]
            is_piece = isinstance(node, tree.Named | tree.Series | tree.Call | tree.Derivative)
            is_varied = any(isinstance(above, tree.Derivative | tree.At) for above in site.ancestors)
            if is_piece and not (
                site.is_side or is_varied or any(step.varies(node, index) for index in bound)
            ):
                pieces.setdefault(node, is_shared(node) and not isinstance(node, tree.Named))
    chosen = sorted(pieces, key=pieces.__getitem__)[:_MAX_WORKING]
    for node in sorted(chosen, key=lambda node: not isinstance(node, tree.Named)):
        if point and (value := point.show(node)) is not None:
            yield folded(node), value
