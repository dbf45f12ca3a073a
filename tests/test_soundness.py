from itertools import islice

import pytest

from benchmarks.soundness import checked_steps, disagrees, files
from benchmarks.steps import LAWS, spoiled, true_steps


@pytest.mark.parametrize("fragment", LAWS)
def test_true_steps_are_proved_and_cannot_be_refuted(fragment):
    for case in islice(true_steps(fragment, seed=1), 24):
        step = checked_steps(case.text)[-1]
        assert step.report.verdict == "proved", case.text
        assert not disagrees(step), case.text


@pytest.mark.parametrize("fragment", LAWS)
def test_spoiled_steps_are_refuted_and_cannot_be_proved(fragment):
    for case in map(spoiled, islice(true_steps(fragment, seed=2), 24)):
        step = checked_steps(case.text)[-1]
        assert step.report.verdict == "wrong", case.text
        assert step.report.counterexample is not None, case.text
        assert not disagrees(step), case.text


def test_no_changed_step_is_both_proved_and_refuted():
    checked = [(text, step) for text in islice(files(seed=3), 300) for step in checked_steps(text)]
    assert {step.report.verdict for _, step in checked} >= {"proved", "wrong"}
    assert [text for text, step in checked if disagrees(step)] == []
