"""Statements of which one follows from the other, but not the reverse."""

from collections.abc import Iterator

from derivant.algebra.multiples import gap, quotient
from derivant.algebra.normal import Normaliser
from derivant.check.setting import Obligation
from derivant.check.verdicts import Mistake
from derivant.explain.comparison import Comparison
from derivant.explain.forms import ask, written_out
from derivant.explain.outline import MATRIX
from derivant.explain.search import Diagnosis, Search
from derivant.explain.sides import multipliers
from derivant.explain.trees import folded, is_call
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.tree import ZERO, Line, Node, Relation, relation
from derivant.notation.walk import conjuncts, is_equation


def is_about_equations(step: Comparison) -> bool:
    return all(set(node.operators) == {"="} for node in step.nodes if isinstance(node, Relation))


def common_factor(step: Comparison, larger: Node, smaller: Node) -> Node | None:
    """What both sides of the one are multiplied by in the other."""
    if not all(isinstance(line, Relation) and len(line.args) == 2 for line in (larger, smaller)):
        return None
    spellings = list(multipliers(step.outline(larger)))

    def find(reader: Normaliser) -> Node | None:
        ratio = quotient(gap(reader, larger), gap(reader, smaller))
        if ratio is None:
            rest = gap(reader, smaller)
            fits = (
                n
                for n in spellings
                if not step.is_matrix(n) and gap(reader, larger) == rest * reader.cached(n)
            )
            return next(fits, None)
        if ratio.number is not None:
            return None
        lead = next(iter(ratio.terms.values()))
        return written_out(reader, -ratio if lead == -1 else ratio, spellings)

    return ask(step.setting, find)


def cancelled_matrix(step: Comparison) -> Node | None:
    sides = step.outline(step.old).root.parts
    ends = (p for side in sides if side.kind == "mul" for p in (side.parts[0], side.parts[-1]))
    return next((p.node for p in ends if p.depends & MATRIX and not step.in_new(p.node)), None)


def one_way_only(search: Search) -> Diagnosis | None:
    step = search.step
    if step.operator:
        return None
    if not step.is_loose and step.implies(step.old, step.new):
        return _weaker(step)
    return _narrower(search) if step.implies(step.new, step.old) else None


def sign_unknown(step: Comparison) -> Diagnosis | None:
    """An inequality multiplied or divided by something that may be negative."""
    factor = None if step.operator else scale_between(step)
    if factor is None or not step.checked.outcome.point:
        return None
    positive = relation(factor, ">", ZERO)
    obligations = [Obligation(o.goal, (*o.given, positive)) for o in step.checked.outcome.obligations]
    if step.setting.search((positive,), effort=0).point is None or not step.proves(obligations, 1, step.new):
        return None
    if step.setting.search((relation(factor, "<", ZERO),), effort=0).point is None:
        return None
    message = f"{to_unicode(factor)} may be negative, and as a factor it then reverses the inequality"
    return Diagnosis(Mistake("inequality-direction", message))


def scale_between(step: Comparison) -> Node | None:
    """What both sides were multiplied or divided by."""
    factor = common_factor(step, step.old, step.new) or common_factor(step, step.new, step.old)
    return factor.denominator if isinstance(factor, tree.Div) and factor.numerator == tree.ONE else factor


def _weaker(step: Comparison) -> Diagnosis:
    """A cause is named only if the counterexample bears it out."""
    cause = "it holds at values where the line before does not"
    is_raised = isinstance(step.old, Relation) and any(
        isinstance(side, tree.Pow) and side.base in step.old.args for side in step.new.children
    )
    factor = common_factor(step, step.new, step.old)
    if len(conjuncts(step.new)) < len(conjuncts(step.old)):
        cause = "it keeps only part of what the line before says"
    elif is_raised and _holds_at_counterexample(step, relation(tree.Mul(step.old.children), "<", ZERO)):
        cause = "raising both sides to a power also lets in values at which they have opposite signs"
    elif factor and _holds_at_counterexample(step, relation(factor, "=", ZERO)):
        cause = f"multiplying by {to_unicode(factor)} also lets in {to_unicode(factor)} = 0"
    mistake = Mistake("one-way", f"this line follows from the one before, but not the reverse: {cause}")
    return Diagnosis(mistake, mended=Line(step.line.body, "⇒"))


def _holds_at_counterexample(step: Comparison, statement: Node) -> bool:
    point = step.checked.outcome.point
    return point is not None and bool(point.holds(statement))


def _narrower(search: Search) -> Diagnosis:
    step = search.step
    for message, mended in _losses(step):
        if mended is None or search.holds(step.old, mended):
            line = None if mended is None else Line(folded(mended), step.line.opener)
            return Diagnosis(Mistake("lost-solution", message), mended=line)
    return Diagnosis(Mistake("lost-solution", "the line before has solutions that this line leaves out"))


def _losses(step: Comparison) -> Iterator[tuple[str, Node | None]]:
    new = step.new
    if is_equation(new):
        left, right = new.children
        has_two_signs = any(
            isinstance(n, (tree.Pow, tree.PlusMinus)) or is_call(n, "abs") for n in step.old_nodes
        )
        if has_two_signs and right != ZERO:
            message = f"only one sign is kept: {to_unicode(left)} can also be {to_unicode(tree.Neg(right))}"
            yield message, relation(left, "=", tree.PlusMinus(right))
        factor = common_factor(step, step.old, new)
        # One line is always a multiple of the other by their quotient.
        if factor and not (
            isinstance(factor, tree.Div) and step.piece(factor.denominator).is_like(step.piece(left))
        ):
            name = to_unicode(factor)
            message = f"cancelling {name} divides by it, and so loses the solutions with {name} = 0"
            yield message, tree.Or((new, relation(factor, "=", ZERO)))
    if matrix := cancelled_matrix(step):
        yield f"cancelling {to_unicode(matrix)} multiplies by its inverse, and it may have none", None
