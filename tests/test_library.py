from pathlib import Path

import pytest

import derivant

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("path", sorted((ROOT / "derivations").rglob("*.yaml")), ids=lambda path: path.stem)
def test_every_derivation_is_proved(path):
    report = derivant.verify(path)
    assert report.verdict == "proved", [(step.text, step.reason) for step in report.steps]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests" / "habits").glob("*.yaml")), ids=lambda path: path.stem
)
def test_textbook_results_are_proved_in_many_authors_habits(path):
    report = derivant.verify(path)
    assert report.verdict == "proved", (report.errors, [(step.text, step.reason) for step in report.steps])


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [("least-squares-line", "gw gwp gw gpwpp gwpwwwp w gw p w"), ("normal-equations", "gw gw")],
)
def test_the_published_slips_are_refuted_line_by_line(name, verdicts):
    report = derivant.verify(ROOT / "examples" / "slips" / f"{name}.yaml")
    assert " ".join("".join(step.verdict[0] for step in part.steps) for part in report.parts) == verdicts
