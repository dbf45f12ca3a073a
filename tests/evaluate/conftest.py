import pytest
import yaml

from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.unfold import Unfolder
from derivant.evaluate.search import Query


@pytest.fixture
def ask():
    """Builds a query from statements as they are written in a file."""

    def build(*true, false=None, undefined=None, **preamble):
        goal = false or undefined
        steps = [*true, goal] if goal else list(true)
        text = yaml.safe_dump({**preamble, "steps": steps or ["0 = 0"]}, allow_unicode=True)
        (part,) = interpret(load(text)).parts
        unfold = Unfolder(part.definitions, part.symbols)
        lines = [unfold(step.math.body) for step in part.steps]
        return Query(
            part.symbols,
            assumed=tuple(unfold(assumption.statement) for assumption in part.assumptions),
            true=tuple(lines[: len(true)]),
            false=lines[-1] if false else None,
            undefined=lines[-1] if undefined else None,
        )

    return build
