from copy import replace

import pytest

from derivant.check.verdicts import Counterexample, Mistake, PartReport, Report, StepReport
from derivant.document.interpret import interpret, read
from derivant.document.load import load
from derivant.notation.tree import Pow
from derivant.notation.walk import walk

STEPS = r"""
- \sum (x_i - \bar{x})^2
- \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2
- (\sum x_i)^2 - n\bar{x}^2
- \sum x_i^2 - n\bar{x}^2
"""
HOSTILE = "<script>alert(1)</script>\x1b[2J\n::error::\\input{x}%"


@pytest.fixture
def report():
    """A report with every feature, made by hand so that renderers are tested apart from the engine."""
    steps = interpret(load(STEPS)).parts[0].steps
    first, second, slip, mended = (
        StepReport(step.source.math[0].place(), step.source.math[0].value, step.math, "given")
        for step in steps
    )
    square = next(node for node in walk(slip.math.body) if isinstance(node, Pow))
    wrong = replace(
        slip,
        verdict="wrong",
        reason="the lines differ",
        counterexample=Counterexample((("n", "2"), ("x", ("1", "2"))), "1/2", "9/2", ((square, "9"),)),
        mistake=Mistake("sum-of-squares", "square first, then add"),
        fault=square.span,
        mended=mended.math,
        advice="look again",
    )
    proved = replace(
        second,
        verdict="proved",
        why="expand $(a - b)^2$",
        reason="algebra",
        conditions=(read("n != 1").body,),
    )
    part = PartReport("spread", (first, proved, wrong), goal=mended.math.body, unfinished="not the goal")
    return Report(
        "a.yaml", STEPS, "The spread of $x_i$", "It costs $5 or $6; $(($ is no formula.", parts=(part,)
    )


@pytest.fixture
def hostile(report):
    """The same, with markup and commands in every field of text."""
    texts = dict.fromkeys(["text", "why", "reason", "advice"], HOSTILE)
    step = replace(report.steps[2], math=None, mistake=Mistake(HOSTILE, HOSTILE), **texts)
    step = replace(step, counterexample=Counterexample(((HOSTILE, HOSTILE),), HOSTILE, HOSTILE))
    part = PartReport(
        HOSTILE, (step,), HOSTILE, HOSTILE, using=(HOSTILE,), unfinished=HOSTILE, hints=(HOSTILE,)
    )
    return Report(HOSTILE, HOSTILE, HOSTILE, f"${HOSTILE}$", parts=(part,))
