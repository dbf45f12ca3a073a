import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivant.cli import main
from derivant.explain.lessons import LESSONS
from derivant.explain.table import RULES


@pytest.mark.parametrize("kind", LESSONS)
def test_the_example_makes_that_mistake(reports, kind):
    assert reports(LESSONS[kind].example)[-1].mistake.kind == kind


def test_every_kind_has_a_lesson_and_a_row_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "mistakes.md").read_text(encoding="utf-8")
    assert {rule.kind for rule in RULES} <= set(LESSONS)
    assert set(LESSONS) <= set(re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE))


def test_the_command_lists_the_kinds():
    output = CliRunner().invoke(main, ["explain"]).output
    assert [row.split()[0] for row in output.splitlines()] == list(LESSONS)


@pytest.mark.parametrize("typed", ["sum-of-squares", "Sum of squares", "sum_of_squares:"])
def test_the_command_gives_the_lesson_and_a_real_report(typed):
    result = CliRunner().invoke(main, ["explain", typed])
    assert result.exit_code == 0
    assert "adds first" in result.output
    assert "should be: Σxᵢ² − nx̄²" in result.output


def test_an_unknown_kind_gets_the_nearest():
    result = CliRunner().invoke(main, ["explain", "chain-rul"])
    assert result.exit_code == 2
    assert "did you mean chain-rule?" in result.output
