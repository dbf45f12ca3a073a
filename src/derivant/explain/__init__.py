"""Why a step holds, or which mistake was made."""

from collections.abc import Sequence

from derivant.check.parts import CheckedPart, CheckedStep, check
from derivant.check.verdicts import PartReport, StepReport
from derivant.document.model import Derivation
from derivant.explain.moves import moves_of, reason_for
lazy from derivant.explain.wrong import explained_wrong

__all__ = ["explained", "explained_part", "explained_step"]


def explained(derivation: Derivation) -> tuple[PartReport, ...]:
    parts = check(derivation)
    return tuple(explained_part(part, parts[:k]) for k, part in enumerate(parts))


def explained_part(part: CheckedPart, earlier: Sequence[CheckedPart] = ()) -> PartReport:
    return part.report._replace(steps=tuple(explained_step(step, earlier) for step in part.steps))


def explained_step(checked: CheckedStep, earlier: Sequence[CheckedPart] = ()) -> StepReport:
    """`earlier` are the parts whose results the step may be advised to use."""
    try:
        return elaborated(checked, earlier)
    except Exception:  # An explanation that fails must not cost the verdict.
        return checked.report


def elaborated(checked: CheckedStep, earlier: Sequence[CheckedPart] = ()) -> StepReport:
    """Like `explained_step`, but a fault of ours is raised."""
    report = checked.report
    if report.verdict == "proved":
        moves = moves_of(checked)
        return report._replace(moves=moves, reason=reason_for(moves))
    if report.verdict == "wrong":
        return explained_wrong(checked, earlier)
    return report
