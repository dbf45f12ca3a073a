"""An outcome as a report: the plain facts, to which `explain` adds reasons and mistakes."""

from derivant.algebra.claims import Claim
from derivant.check.flaws import Outcome
from derivant.check.setting import Decision
from derivant.check.verdicts import Counterexample, Mistake, StepReport
from derivant.document.model import Step
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.substitute import substitute
from derivant.notation.tree import Node

PI_AS_A_NAME = r"π is read as 3.14…; for a parameter, list `\pi` under `declare` as a `constant`"
# For each flaw, the kind of mistake that it is, and its sentence.
FLAWS = {
    "defined nowhere": ("undefined", "this line {need}, which is {never}"),
    "undefined term": ("undefined", "this line {need}, and so has no value at {detail}"),
    "division by zero": ("undefined", "this line divides by 0"),
    "undefined with the rest": (
        "undefined",
        "this line {need}, which is {never} where the assumptions and the other conditions hold",
    ),
    "undefined at every solution": (
        "undefined",
        "this line {need}, which is {never} where the line before holds",
    ),
    "loses a solution": (
        "lost-solution",
        "this line {need}, and that throws away a solution of the line before",
    ),
    "may lose a solution": (
        "",
        "this line needs {culprit}, and it is not shown that every solution so far meets that",
    ),
    "only at an edge": (
        "",
        "this line and those before it have values together only where {culprit}; "
        "check the signs and the order in each difference",
    ),
    "only if square": (
        "",
        "the inverses up to this line exist together only where {culprit}; "
        "check the order of their factors, or declare square matrices with one size",
    ),
    "base not positive": (
        "",
        "the base of {culprit} is not positive here, so its exponent must be plainly a whole number; "
        "list its letters under `declare` as `integer`, or write an odd root with `\\sqrt[3]`",
    ),
    "binomial out of range": ("", "{culprit} is checked only where the lower number is from 0 to the upper"),
    "gamma of a negative": ("", "{culprit} is checked only where its argument is positive"),
    "may list an excluded root": ("", "it is not shown that the earlier lines are defined at {culprit}"),
    "lists an excluded root": (
        "undefined",
        "an earlier line is undefined at {culprit}, so that is no solution",
    ),
    "means without data": (
        "",
        "this step may rest on what {culprit} is the mean of, and the file never writes that data; "
        "say it under `define`",
    ),
    "no solution": (
        "",
        "the solutions of the line before are all ruled out, and this step is not shown to hold for them",
    ),
    "no whole solution": (
        "",
        "no whole number meets the line before, and for other numbers this step is not shown to hold",
    ),
    "no entry": (
        "",
        "{culprit} is read as a name of its own, and this step may rest on its being an entry of {detail}; "
        "entries count from 1, with i, j and k for indices, so renumber it or say under `define` what it is",
    ),
    "value in a label": (
        "",
        "`at` does not reach into a subscript that is part of a name; if {culprit}, add that to the `at`",
    ),
    "signs swapped": (
        "",
        "the two values agree only if the upper sign here goes with the lower sign of the line before; "
        "if that is meant, exchange ± and ∓",
    ),
    "random for constant": (
        "",
        "the steps before take {culprit} for a constant, and may fail with something random in its place",
    ),
    "value ruled out": ("", "the steps before rest on assumptions that rule out {culprit}"),
    "proviso": (
        "",
        "this step may rest on the meaning of “{detail}”, which is not read; "
        "write out what it stands for, or put a condition under `assume` or `declare`",
    ),
    "for all": (
        "",
        "this step may rest on the `for all {culprit}`, which is not used; "
        "put values for {culprit} with `at`, or write what each of them gives",
    ),
    "no index": ("", "this is said only for {culprit}, and no such index was found"),
    "ruled out": ("", "the assumptions allow none of the solutions of this line"),
    "false of the constant": (
        "",
        "this line is false, since {culprit} is the usual number; for a symbol, use another letter",
    ),
    "limits left out": (
        "",
        "this fails if a sum with no limits runs from {detail}, as another sum does; write its limits",
    ),
    "shapes": ("shape", "{detail}"),
    "unreadable": ("", "{detail}"),
    "after unreadable": (
        "",
        "the line before could not be checked, so there is nothing to compare this one with",
    ),
    "our fault": ("", "derivant failed on this step, through no fault of yours; please report it ({detail})"),
}


def step_report(step: Step, outcome: Outcome, before: Node | None) -> StepReport:
    kind, reason = FLAWS.get(outcome.flaw, ("", ""))
    reason = reason.format(detail=outcome.detail, **_about(outcome.culprit) if outcome.culprit else {})
    if not reason and outcome.decision is not None and outcome.verdict == "unproved":
        reason = _why_open(outcome.decision)
    return StepReport(
        place=step.source.math[0].place(),
        text="\n".join(text.value for text in step.source.math),
        math=step.math,
        verdict=outcome.verdict,
        why=step.source.why,
        reason="" if kind else reason,
        conditions=tuple(dict.fromkeys(map(_shown, outcome.conditions))),
        counterexample=_counterexample(outcome, before),
        mistake=Mistake(kind, reason) if kind else None,
    )


def _about(culprit: Node) -> dict[str, str]:
    words = {"culprit": to_unicode(culprit), "need": f"needs {to_unicode(culprit)}", "never": "never so"}
    match culprit:
        case tree.Relation((tree.Call("det", (matrix,)), tree.ZERO), ("≠",)):
            return words | {"need": f"needs {to_unicode(matrix)} to have an inverse"}
        case tree.Relation((divisor, tree.ZERO), ("≠",)):
            return words | {"need": f"divides by {to_unicode(divisor)}", "never": "always 0"}
    return words


def _shown(condition: Claim) -> Node:
    statement = condition.statement
    for binder in reversed(condition.scope):
        if isinstance(binder, tree.At):
            statement = substitute(statement, dict(zip(binder.variables, binder.values, strict=True)))
    return statement


def _why_open(decision: Decision) -> str:
    if general := next((hypothesis for hypothesis in decision.blocked_by if hypothesis.sound), None):
        return f"this step may rest on {general.name} at other values; assume it for those that it needs"
    if decision.blocked_by:
        names = " and ".join(f"“{hypothesis.name}”" for hypothesis in decision.blocked_by)
        return f"this step may rest on the result of {names}, which is not yet proved"
    if decision.attempt is None:
        return "no values were found at which the assumptions hold and the lines are defined"
    if decision.attempt.obstacle:
        gap = f"the prover cannot handle {decision.attempt.obstacle}"
    elif decision.attempt.topics:
        gap = f"the prover's rules for {' and '.join(decision.attempt.topics)} do not reach this step"
    else:
        gap = "the prover found no proof"
    points = (
        "no point could be tried"
        if not decision.tried
        else f"the lines agreed at all {decision.tried} points tried"
    )
    return f"{gap}; {points}"


def _counterexample(outcome: Outcome, before: Node | None) -> Counterexample | None:
    point = outcome.point
    if point is None:
        return None
    failed = outcome.decision.open if outcome.decision else None
    if failed is None:
        shown = (before and point.show(before)) or ""
        listed = outcome.flaw == "lists an excluded root"
        sides = (
            ("undefined", f"{to_unicode(outcome.culprit)} holds")
            if listed and outcome.culprit
            else (shown, "undefined")
        )
        return Counterexample(point.values, *sides)
    if failed.given:
        pair = (
            (failed.given[0], failed.goal)
            if failed is outcome.obligations[0]
            else (failed.goal, failed.given[0])
        )
    else:
        cases = (link for link in _links(failed.goal) if point.holds(link) is False)
        first, second = next(cases, _links(failed.goal)[0]).args
        pair = first, second
    return Counterexample(point.values, point.show(pair[0]) or "?", point.show(pair[1]) or "?")


def _links(goal: Node) -> list[tree.Relation]:
    return [goal] if isinstance(goal, tree.Relation) else [*_links(part) for part in goal.children]
