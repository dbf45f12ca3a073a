import pytest

from derivant.check.parts import check
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.explain import elaborated


@pytest.fixture
def reports():
    """The explained steps of a file. A fault in explaining is raised, not hidden behind the bare report."""

    def explain(text):
        parts = check(interpret(load(text)))
        return [elaborated(step, parts[:k]) for k, part in enumerate(parts) for step in part.steps]

    return explain


@pytest.fixture
def last(reports):
    return lambda *lines, keys="": reports(keys + "steps: |\n" + "".join(f"  {x}\n" for x in lines))[-1]
