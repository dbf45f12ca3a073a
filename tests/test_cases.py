"""Every case in tests/cases, through the public API.

A case has a `file` and its `verdict`. It may also give the verdicts of all `steps`, whether any is
`conditional`, the `mistake` of the first wrong one, and a `line` that has an error. `a|b` allows either.
"""

from pathlib import Path

import pytest
import yaml

import derivant

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
CASES = [
    pytest.param(case, id=f"{path.stem}/{case['name']}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.yaml"))
    for case in yaml.load(path.read_bytes(), LOADER)
]


def as_allowed(found, allowed):
    """`allowed` itself if `found` is one of its choices, so that a failure shows only what differs."""
    return allowed if found in allowed.split("|") else found


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    report = derivant.verify_text(case["file"])
    said = [error.message for error in report.errors] + [step.reason for step in report.steps]

    assert not any("derivant failed" in words for words in said), said
    assert as_allowed(report.verdict, case["verdict"]) == case["verdict"], said
    if "steps" in case:
        expected = case["steps"].split()
        assert len(report.steps) == len(expected), said
        assert (
            list(map(as_allowed, (step.verdict for step in report.steps), expected, strict=True)) == expected
        ), said
    if "conditional" in case:
        assert any(step.conditions for step in report.steps) == case["conditional"]
    if "mistake" in case:
        mistake = next(step.mistake for step in report.steps if step.verdict == "wrong")
        assert as_allowed(mistake and mistake.kind, case["mistake"]) == case["mistake"]
    if "line" in case:
        assert case["line"] in [error.place.line for error in report.errors], said
