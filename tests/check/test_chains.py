import re
from pathlib import Path

import pytest

import derivant

LINES = Path(__file__).with_name("chains.txt").read_text(encoding="utf-8").splitlines()


def as_file(cells):
    keys = [cell for cell in cells if re.match(r"[a-z_]+: ", cell)]
    return "\n".join([*keys, "steps: |", *(f"  {cell}" for cell in cells if cell not in keys)]) + "\n"


@pytest.mark.parametrize("chain", [line for line in LINES if line and not line.startswith("#")])
def test_chain(chain):
    expected, *cells = chain.split(" ¦ ")
    report = derivant.verify_text(as_file(cells))
    assert not report.errors
    verdicts = "".join(step.verdict[0] + "!" * bool(step.conditions) for step in report.steps)
    assert verdicts == expected, [step.reason for step in report.steps]
