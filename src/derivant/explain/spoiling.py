"""Putting a mistake into a step that is right, for find-the-mistake exercises."""

from collections.abc import Iterator

from derivant.check.parts import CheckedStep
from derivant.explain.candidates import edits
from derivant.explain.comparison import comparison_of, sites
from derivant.explain.derivatives import worked
from derivant.explain.table import RULES
from derivant.notation.tree import Line


def near_misses(checked: CheckedStep) -> Iterator[Line]:
    """The line of a proved step with each slip that fits. None of them is checked."""
    step = comparison_of(checked)
    if step is None:
        return
    places = sites(step.new)
    for rule in (rule for rule in RULES if rule.is_seeded):
        for site, edit in edits((*rule.makes, *rule.spoils), places, step):
            yield step.line_with(step.old, site.put(edit.new))
    work = None if step.tools.has_matrices else worked(step.old)
    for k, use in enumerate(work.uses if work else ()):
        if use.rule == "chain rule" and (botched := worked(step.old, (k,))):
            yield step.line_with(step.old, botched.result)
