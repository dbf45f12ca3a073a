"""Carrying a student's wrong identity, such as Var(X̄) = σ², into the steps of a later part.

Unlike a wrong solution it cannot be assumed: that would say n = 1, and so excuse other slips too.
"""

from collections.abc import Iterator, Sequence

from derivant.check.parts import CheckedStep, check_step
from derivant.check.setting import Obligation, Setting
from derivant.check.statements import is_statement
from derivant.notation.tree import Node, Relation, relation
from derivant.notation.walk import map_children


def excused(slip: CheckedStep, identities: Sequence[Relation]) -> CheckedStep | None:
    """The step as proved, if it is so with the student's own value in place of the true one."""
    chain, line = slip.chain, slip.step.math
    if line is None or chain.result is None or slip.following.broken:
        return None
    setting = slip.following.setting
    for result, body in _readings(chain.result, setting.tools.prepared(line.body), identities, setting):
        step = slip.step._replace(math=line._replace(body=body))
        again = check_step(step, chain._replace(result=result), "given", None)
        if again.outcome.verdict == "proved":
            return slip._replace(outcome=again.outcome, report=again.report)
    return None


def _readings(
    before: Node, after: Node, identities: Sequence[Relation], setting: Setting
) -> Iterator[tuple[Node, Node]]:
    """Both lines with the student's values for the true ones, or the new line with the true for theirs."""
    pairs = [(identity.args[0], identity.args[1]) for identity in identities]
    yield _exchanged(before, pairs, setting), _exchanged(after, pairs, setting)
    for true, own in pairs:
        yield before, _exchanged(after, [(own, true)], setting)


def _exchanged(node: Node, pairs: Sequence[tuple[Node, Node]], setting: Setting) -> Node:
    for old, new in () if is_statement(node) else pairs:
        same = Obligation(relation(node, "=", old))
        if node == old or (node.children and setting.attempt(same, 0).proved):
            return new
    return map_children(node, lambda child: _exchanged(child, pairs, setting))
