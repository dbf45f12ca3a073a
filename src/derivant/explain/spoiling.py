"""Putting a mistake into a step that is right, for find-the-mistake exercises."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from derivant.check.parts import CheckedStep, check_step
from derivant.explain.candidates import edits
from derivant.explain.comparison import Comparison, comparison_of, sites
from derivant.explain.derivatives import worked
from derivant.explain.table import RULES
from derivant.explain.wrong import explained_wrong
from derivant.notation.tree import Line, Node

_TRIES_A_KIND = 6


def spoiled_lines(checked: CheckedStep, rng: Random) -> Iterator[tuple[str, Line]]:
    """The line of a proved step with one slip in it, once for each kind that fits, in random order.

    Each has been checked in the place of the step: it is wrong, and is diagnosed as that kind.
    """
    step = comparison_of(checked) if checked.outcome.verdict == "proved" else None
    if step is None:
        return
    spoiled = _spoiled(step)
    for kind in rng.sample(list(spoiled), len(spoiled)):
        for new in rng.sample(spoiled[kind], min(_TRIES_A_KIND, len(spoiled[kind]))):
            line = step.line_with(step.old, new)
            trial = check_step(replace(checked.step, math=line), checked.chain, checked.role, None)
            if trial.outcome.verdict == "wrong" and not trial.outcome.flaw:
                mistake = explained_wrong(trial, ()).mistake
                if mistake and mistake.kind == kind:
                    yield kind, line
                    break


def near_lines(checked: CheckedStep) -> Iterator[Line]:
    """The line of a proved step with each slip that fits. None of them is checked."""
    step = comparison_of(checked)
    for lines in _spoiled(step).values() if step else ():
        yield from (step.line_with(step.old, new) for new in lines if step)


def _spoiled(step: Comparison) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    places = sites(step.new)
    for rule in RULES:
        for site, edit in edits((*rule.makes, *rule.spoils), places, step):
            found.setdefault(rule.kind, []).append(site.put(edit.new))
    work = None if step.tools.has_matrices else worked(step.old)
    for k, use in enumerate(work.uses if work else ()):
        if use.rule == "chain rule" and (botched := worked(step.old, k)):
            found.setdefault("chain-rule", []).append(botched.result)
    return found
