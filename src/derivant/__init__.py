"""Check mathematical derivations line by line."""

lazy from derivant.api import verify, verify_source, verify_text
lazy from derivant.check.verdicts import Counterexample, Mistake, PartReport, Report, StepReport
lazy from derivant.course.classroom import grade
lazy from derivant.course.grades import Grade
lazy from derivant.document.source import Problem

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
