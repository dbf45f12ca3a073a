"""Check mathematical derivations line by line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from derivant.api import verify, verify_source, verify_text
    from derivant.check.verdicts import Counterexample, Mistake, PartReport, Report, StepReport
    from derivant.course.classroom import grade
    from derivant.course.grades import Grade
    from derivant.document.source import Problem

__all__ = [
    "Counterexample",
    "Grade",
    "Mistake",
    "PartReport",
    "Problem",
    "Report",
    "StepReport",
    "grade",
    "verify",
    "verify_source",
    "verify_text",
]
_HOMES = {"Grade": "course.grades", "Problem": "document.source", "grade": "course.classroom"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `derivant --help` loads none of the engine."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = _HOMES.get(name, "api" if name.startswith("verify") else "check.verdicts")
    return globals().setdefault(name, getattr(import_module(f"derivant.{home}"), name))
