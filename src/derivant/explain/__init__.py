"""Why a step holds, or which mistake was made."""

from derivant.check.parts import check
from derivant.check.verdicts import PartReport
from derivant.document.model import Derivation


def explained(derivation: Derivation) -> tuple[PartReport, ...]:
    return tuple(part.report for part in check(derivation))
