"""Carrying a student's wrong identity, such as Var(X̄) = σ², into the steps of a later part.

Unlike a wrong solution it cannot be assumed: that would say n = 1, and so excuse other slips too.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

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
    result, body = (
        _with_own(node, identities, setting) for node in (chain.result, setting.tools.prepared(line.body))
    )
    step = replace(slip.step, math=replace(line, body=body))
    again = check_step(step, chain._replace(result=result), "given", None)
    return (
        slip._replace(outcome=again.outcome, report=again.report)
        if again.outcome.verdict == "proved"
        else None
    )


def _with_own(node: Node, identities: Sequence[Relation], setting: Setting) -> Node:
    for true, own in (identity.args for identity in identities if not is_statement(node)):
        if node == true or (
            node.children and setting.attempt(Obligation(relation(node, "=", true)), 0).proved
        ):
            return own
    return map_children(node, lambda child: _with_own(child, identities, setting))
