"""All that is said of a wrong step: where, which mistake, the mended line, the working and the advice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivant.algebra.budget import STEP_WORK, allowing
from derivant.algebra.claims import Claim
from derivant.algebra.prover import Prover
from derivant.check.parts import CheckedPart, CheckedStep
from derivant.check.sample_size import is_met_by_a_real_n
from derivant.check.verdicts import Mistake, StepReport
from derivant.explain import advice, customs, readings
from derivant.explain.comparison import Comparison, comparison_of, sites
from derivant.explain.difference import aligned, shortfalls, smallest_change
from derivant.explain.rewrites.matrices import commuting
from derivant.explain.search import Diagnosis, Search
from derivant.explain.solutions import is_about_equations, one_way_only, sign_unknown
from derivant.explain.trees import folded, negated, plus, terms_of, written_nodes
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.reading.drafts import N
from derivant.notation.tree import Line, Node, Span
from derivant.notation.walk import walk

_IF_GIVEN = "this first line reads as a claim; if it is to be taken as true, put it under `assume` as well"
_MAX_WORKING = 5
_LONGEST_QUOTE = 60
# These are no mistakes under a further assumption, which may be what the author forgot to write.
_TRUE_AT_TIMES = (
    "lost-solution", "inequality-direction", "strict-inequality", "absolute-value",
    "expectation-of-product", "variance-rule", "transpose",
)  # fmt: skip


def explained_wrong(checked: CheckedStep, earlier: Sequence[CheckedPart]) -> StepReport:
    report = checked.report
    if checked.outcome.flaw:
        return report._replace(fault=_culprit(checked), advice=_advice_on_flaw(checked))
    step = comparison_of(checked)
    if step is None:
        return report
    if example := report.counterexample:
        report = report._replace(counterexample=replace(example, working=tuple(_working(step))))
    report = report._replace(fault=_span_in(checked, smallest_change(step)))
    for reason, addition in _omissions(step, earlier):
        if addition:
            return report._replace(reason=reason, advice=addition)
    doubt = readings.unintended(step) or advice.missing_count(step)
    search = Search(step)
    with allowing(STEP_WORK):  # All the guesses together get what one proof does.
        found = _diagnosed(search)
    if found is None:
        missing = (
            advice.missing_assumption(step)
            or doubt
            or (_IF_GIVEN if checked.role == "claim" else "")
            or advice.missing_for_all(step)
            or customs.line_as_definition(step)
            or advice.missing_definition(step)
        )
        return _with_difference(report._replace(advice=missing), search)
    report = report._replace(advice=_excuse(found.mistake.kind, step) or doubt)
    mended = found.mended if found.mended and _stands(checked, found.mended) else None
    fault = _span_in(checked, found.fault) or report.fault
    return report._replace(mistake=found.mistake, fault=fault, mended=mended)


def _advice_on_flaw(checked: CheckedStep) -> str:
    flaw, culprit, following = checked.outcome.flaw, checked.outcome.culprit, checked.following
    if flaw == "shapes" and culprit:
        symbols = checked.chain.setting.tools.symbols
        return readings.undeclared_shape(culprit, symbols) or readings.as_inner_product(culprit, symbols)
    if (
        flaw == "ruled out"
        and N in walk(line := following.before)
        and is_met_by_a_real_n(line, following.setting)
    ):
        return "n is a whole number; for the least sample size that will do, write an inequality"
    return readings.as_the_constant(culprit) if culprit else ""


def _omissions(step: Comparison, earlier: Sequence[CheckedPart]) -> Iterator[tuple[str, str]]:
    """What the file may lack, and what to add if so. Such a step has no mistake to name."""
    yield "this step needs the result of another part", advice.missing_result(step.checked, earlier)
    yield "a name in this step has not been given its meaning", customs.missing_meaning(step)
    yield "a symbol in this derivative is taken for a constant", customs.assumption_as_definition(step)
    yield "a derivative or product here covers more than it is meant to", readings.missing_end(step, step.new)
    yield "a derivative or function here ends sooner than it is meant to", readings.missing_brackets(step)
    yield "this first line gives more than one equation", advice.missing_system(step.checked)
    yield "the derivative is right, but it is not 0 everywhere", advice.missing_equation(step)
    yield "this follows from the first line, but not from the line before", advice.missing_premise(step)
    yield "nothing says that these sizes are positive", advice.missing_sizes(step)
    yield "nothing says that these variables are identically distributed", advice.missing_same_moments(step)


def _excuse(kind: str, step: Comparison) -> str:
    """What would make a mistake of this kind none."""
    if kind == "one-way":
        return advice.missing_arrow(step.checked)
    if kind == "wrong-symbol":
        return advice.missing_substitution(step.checked)
    return advice.missing_assumption(step) if kind in _TRUE_AT_TIMES else ""


def _diagnosed(search: Search) -> Diagnosis | None:
    step = search.step
    # Most changes to an inequality make it weaker or stronger, so there that says least.
    if is_about_equations(step):
        found = search.particular()
        if found is None or found.mistake.kind == "absolute-value":
            found = one_way_only(search) or found
        return found or _if_they_commuted(step) or search.general()
    found = search.particular() or sign_unknown(step)
    if found is None and (found := search.general()) and _hides_the_counterexample(step, found):
        return one_way_only(search) or found
    return found or one_way_only(search)


def _hides_the_counterexample(step: Comparison, found: Diagnosis) -> bool:
    """Σxᵢ⁻² > 0 mends Σxᵢ² > 0 only by having no value where that fails."""
    point = step.checked.outcome.point
    if step.operator or point is None or found.mended is None:
        return False
    return point.holds(step.tools.prepared(found.mended.body)) is None


def _if_they_commuted(step: Comparison) -> Diagnosis | None:
    """The matrices may have changed places in a product that neither line writes out."""
    symbols = step.tools.symbols
    old, new = (
        commuting(line) if symbols.shapes and step.operator == "=" else None for line in (step.old, step.new)
    )
    if old is None or new is None:
        return None
    if not Prover(replace(symbols, shapes={})).attempt((), (), Claim(tree.relation(old, "=", new)), 0).proved:
        return None
    message = "this would be right for numbers, but matrices cannot change places in a product"
    return Diagnosis(Mistake("commuted", message))


def _stands(checked: CheckedStep, mended: Line) -> bool:
    """The search compares values. Where earlier lines have conditions, the checker asks for more."""
    if not checked.chain.setting.defined or checked.chain.broken or checked.chain.of_expressions:
        return True
    return checked.chain.then(mended, checked.step.at)[0].verdict != "wrong"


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
        is_plain = len(terms_of(missing)) <= 2 and (
            site.above is None or site.is_side or isinstance(site.node, tree.Add)
        )
        is_plain &= not (isinstance(site.node, tree.Symbol) and site.node in walk(missing))
        # A difference as long as the line before says less than that line does.
        is_plain &= len(to_unicode(missing)) < len(to_unicode(step.old))
        if is_plain and not undoes and (text := _quoted(missing)) and search.holds(step.old, mended):
            where = "this line" if site.above is None else _quoted(site.node) or "the marked part"
            reason = f"to follow, {where} needs {text} added to it"
            return report._replace(reason=reason, fault=_span_in(step.checked, site.node) or report.fault)
    return report._replace(reason=_what_differs(step))


def _what_differs(step: Comparison) -> str:
    old, site = aligned(step, step.old)[-1]
    was, now = _quoted(old), _quoted(site.node)
    if was and now and was != now and not isinstance(old, tree.STATEMENTS) and not step.is_loose:
        if site.node == tree.ZERO:
            return f"{was} need not be 0"
        if step.old_is_written_here and old is step.old:
            return f"{was} and {now} need not be equal"
        return f"{now} has taken the place of {was}, and they are not equal"
    if step.operator:
        return "the inequality does not always hold" if step.is_bound else "the two sides are not equal"
    if step.checked.outcome.point and step.checked.outcome.point.holds(step.old):
        return "the line before can hold where this one does not"
    return "this line can hold where the one before does not"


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
    pieces: dict[
        Node, bool
    ] = {}  # True for those that the lines share, which are shown only if there is room
    for line, is_shared in ((step.old, step.in_new), (step.new, step.in_old)):
        for site in sites(line):
            node, bound = site.node, [series.index for series in site.series]
            is_piece = isinstance(node, (tree.Named, tree.Series, tree.Call, tree.Derivative))
            is_varied = any(isinstance(above, (tree.Derivative, tree.At)) for above in site.ancestors)
            if is_piece and not (
                site.is_side or is_varied or any(step.varies(node, index) for index in bound)
            ):
                pieces.setdefault(node, is_shared(node) and not isinstance(node, tree.Named))
    chosen = sorted(pieces, key=pieces.__getitem__)[:_MAX_WORKING]
    for node in sorted(chosen, key=lambda node: not isinstance(node, tree.Named)):
        if point and (value := point.show(node)) is not None:
            yield folded(node), value
