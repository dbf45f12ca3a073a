import random
from itertools import islice

import pytest

from benchmarks.forms import fault
from benchmarks.soundness import checked_steps, disagrees, files
from benchmarks.steps import LAWS, spoiled, true_steps
from benchmarks.traps import expression
from derivant.algebra import normal, powers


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


def test_normal_forms_have_the_value_and_sign_of_their_lines():
    rng = random.Random(4)
    faults = [fault(expression(rng)) for _ in range(40)]
    assert set(faults) - {None} == {""}


def test_a_normal_form_that_loses_a_sign_is_found(monkeypatch):
    monkeypatch.setattr(normal, "power", lambda c, base, k: powers.power(c, powers.absolute(c, base), k))
    assert "fails at" in fault("- a^n")


@pytest.mark.parametrize("term", ["|x_i|", "sign(x_i)^2"])
def test_no_cases_are_made_on_the_terms_of_a_sum(term):
    step = checked_steps(f"- \\sum {term} = 0\n- \\sum {term.replace('^2', '').strip('|')} = 0\n")[-1]
    assert step.report.verdict == "wrong"
    assert not disagrees(step)


def test_an_entry_at_a_free_index_does_not_narrow_an_assumption():
    lines = r"(\prod_{i=2}^{n} x_{i+1} y_i)^{\prod_{i=1}^{n} x_k} = 0", r"\prod_{i=2}^{n} x_{i+1} y_i = 0"
    keys = "assume:\n- x_i = x_j\n- x_i < x_j \\text{ for } i < j\n"
    step = checked_steps(keys + "steps:\n" + "".join(f"- {line}\n" for line in lines))[-1]
    assert step.report.verdict == "unproved"


def test_an_entry_in_an_empty_sum_is_held_to_the_assumptions_by_both_engines():
    lines = r"\sum_{i=2}^{n} x_k + |a|", r"\sum_{i=2}^{n} x_k + a"
    step = checked_steps("assume: x_i^2 = a\nsteps:\n" + "".join(f"- {line}\n" for line in lines))[-1]
    assert step.report.verdict == "proved"
    assert not disagrees(step)


def test_an_empty_range_excuses_only_the_indexed_statements_of_a_system():
    plain = r"b = (\sum_{i=m}^{n} (n - i))^{n-1}"
    step = checked_steps(f"- x_{{i+1}} = x_{{i+1}} \\land {plain}\n- \\implies {plain}\n")[-1]
    assert step.report.verdict in ("proved", "unproved")
    assert not disagrees(step)


@pytest.mark.parametrize(
    "text",
    [
        r"{assume: x_i = 0, steps: ['\sum_{i=1}^{n-1} x_{i-1}^{n-i} > x_n']}",
        r"{assume: [a = 0, x_i = a], steps: ['\sum_{i=3}^n a = 0', '=> \sum_{i=2}^{n-1} 1/x_{i+1}^2 > 1']}",
    ],
)
def test_a_term_that_a_sum_leaves_out_teaches_nothing(text):
    step = checked_steps(text)[-1]
    assert step.report.verdict == "wrong"
    assert not disagrees(step)
