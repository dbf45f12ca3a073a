import pytest

import derivant
from derivant.check.chain import Chain


def letters(text):
    report = derivant.verify_text(text)
    assert not report.errors
    return " ".join("".join(step.verdict[0] for step in part.steps) for part in report.parts)


def reached(goal, *steps, key="goal"):
    text = f"{key}: {goal}\nsteps: |\n" + "".join(f"  {step}\n" for step in steps)
    report = derivant.verify_text(text)
    assert report.verdict in ("proved", "unfinished"), report
    return report.verdict == "proved"


@pytest.mark.parametrize(
    ("goal", "last"),
    [
        (r"\frac{a - b}{2c}", r"-\frac{1}{2} \cdot \frac{b - a}{c}"),
        (r"\frac{1}{n} \sum x_i y_i", r"\sum_{j=1}^n \frac{y_j x_j}{n}"),
        ("(a - b)^2 + c", "c + (b - a)^2"),
        ("e^{-x}", r"\exp(-x)"),
        ("x/2", "0.5x"),
        ("x < 3", "3 > x"),
        (r"x = \pm 2", r"-2 = x \lor x = 2"),
    ],
)
def test_a_goal_is_met_up_to_order_signs_bars_and_sides(goal, last):
    assert reached(goal, goal, last)


@pytest.mark.parametrize(
    ("goal", "last"),
    [
        ("6x", r"2 \cdot 3x"),
        ("x^2", "x x"),
        ("a(b + c)", "ab + ac"),
        (r"n\bar{x}", r"\sum x_i"),
        ("x = 2", "2x = 4"),
    ],
)
def test_an_equal_line_in_another_form_does_not_meet_it(goal, last):
    assert not reached(goal, goal, last)


def test_solving_needs_the_unknown_alone_and_not_on_both_sides():
    assert reached("x", "2x = x + 3", "3 = x", key="solve_for")
    assert reached("x", "-2x < 4", "x > -2", key="solve_for")
    assert not reached("x", "2x = x + 3", "x = 2x - 3", key="solve_for")
    assert not reached("x", "4x = 8", "2x = 4", key="solve_for")


def test_a_substitution_comes_along_with_a_result():
    text = r"""
parts:
  - name: mean
    steps:
      - \sum (x_i - \mu) = 0
      - math: \hat\mu = \bar{x}
        at: \mu = \hat\mu
  - name: spread
    using: mean
    steps:
      - \sum (x_i - \mu)^2
      - \sum (x_i - \bar{x})^2
"""
    assert letters(text) == "gp gp"
    assert letters(text.replace("    using: mean\n", "")) == "gp gw"


def test_a_name_from_a_first_line_comes_along_and_is_unfolded_under_a_derivative():
    text = r"""
parts:
  - name: loss
    steps: ['Q = (a - 1)(a + 1)', '= a^2 - 1']
  - name: slope
    using: loss
    steps: ['\frac{d}{da} (3Q)', '6a']
"""
    assert letters(text) == "gp gp"


def test_no_step_is_proved_or_refuted_on_a_result_that_is_missing():
    text = """
parts:
  - {name: first, solve_for: a, steps: [2a = 4, ___]}
  - {name: second, using: first, steps: [a + a, 2a, '4']}
"""
    assert letters(text) == "gb gpu"


def test_a_given_that_the_assumptions_rule_out_is_wrong():
    assert letters("assume: x > 0\nsteps: [x + 3 = 0, x = -3]")[0] == "w"
    assert letters("assume: x > 0\nsteps: [x^2 = -1, x^2 + 1 = 0]") == "gp"


def test_unchecked_notation_costs_only_the_steps_that_touch_it():
    assert letters("steps: |\n  2x\n  \\int_0^x 2 \\, dt\n  x + x\n  2x\n") == "guup"


def test_a_fault_of_ours_is_reported_on_its_step_and_the_rest_is_checked(monkeypatch):
    real = Chain.then

    def failing(chain, line, *rest):
        if line.opener == "⇒":
            raise KeyError("boom")
        return real(chain, line, *rest)

    monkeypatch.setattr(Chain, "then", failing)
    steps = derivant.verify_text("[2x = 4, => x = 2, x + 1 = 3, x = 5]").steps
    assert [step.verdict for step in steps] == ["given", "unproved", "unproved", "wrong"]
    assert "no fault of yours" in steps[1].reason


@pytest.mark.parametrize("line", ["9^9^9^9", "(a+b+c+d+e)^{500}", "(10^6)!", r"\sum_{i=1}^{10^{12}} x_i^i"])
def test_work_past_the_budget_is_left_undone(line):
    step = derivant.verify_text(f"steps: |\n  {line}\n  2 \\cdot \\frac{{{line}}}{{2}}\n").steps[1]
    assert step.verdict in ("unproved", "proved")
    assert step.verdict == "proved" or "this large" in step.reason


def test_an_identity_that_is_put_in_takes_the_size_of_what_it_replaces():
    text = r"""
declare: {matrix: {X: [n, p], W: [n, n]}}
steps:
  - (X^T W X)^{-1}
  - math: (X^T X)^{-1}
    at: W = I
"""
    assert derivant.verify_text(text).verdict == "proved"


@pytest.mark.parametrize(("below", "verdict"), [(r"j \neq k", "proved"), ("j", "unfinished")])
def test_an_unknown_may_be_given_by_the_other_entries_of_its_data(below, verdict):
    total = rf"\sum_{{{below}}} b_j"
    text = f"solve_for: b_k\nsteps: |\n  2 b_k = {total}\n  b_k = \\frac{{1}}{{2}} {total}\n"
    assert derivant.verify_text(text).verdict == verdict


def test_assumptions_that_clash_at_an_entry_which_the_prover_may_use_prove_nothing():
    report = derivant.verify_text("assume: [x_i > 0, x_i = i - 1]\nsteps: |\n  \\sum_{i=1}^n x_{i+1}\n  -5\n")
    assert report.verdict in ("invalid", "unproved")


RESIDUALS = "declare: {vector: {b: p, y: n}, matrix: {X: [n, p]}, constant: X, random: y}\n"


@pytest.mark.parametrize(
    ("keys", "before", "after", "at", "verdict"),
    [
        (RESIDUALS, "Var(y - X b)", "Var(y)", "b = (X^T X)^{-1} X^T y", "w"),
        (RESIDUALS, "Var(b)", "X^T Var(y) X", "b = X^T y", "p"),
        ("declare: {random: X_i}\n", "Var(X_i - m_i)", "Var(X_i)", r"m_i = \bar X", "w"),
        ("declare: {independent: X_i}\n", "Var(X_1 + X_2)", "2 Var(X_1)", "X_2 = X_1", "w"),
        ("declare: {matrix: {S: [n, n], A: [n, n]}, symmetric: S}\n", "S^T", "A", "S = A", "w"),
        ("", r"\frac{\sum x_i}{n} + \bar x", "10", r"\bar x = 5", "p"),
        ("define: p = x/n\n", "p (1 - p)", "1/4", "p = 1/2", "p"),
        ("define: p = x/n\n", "p (1 - p)", "1/2", "p = 1/2", "w"),
        ("", r"\log x", r"\log(-x)", "x = -x", "p"),
        ("declare: {matrix: {A: [n, n]}}\n", "a + a", "2A", "a = A", "w"),
        ("declare: {integer: m_i}\n", r"\sin(\pi m_i)", "0", "m_i = x_i", "w"),
        ("assume: x_i > 0\n", r"\sum |x_i|", "0", r"x_i = x_i - \bar x", "w"),
        ("declare: {matrix: {A: [n, n]}}\n", r"\det(2A)", r"4 \det(A)", "n = 2", "p"),
        ("declare: {matrix: {A: [n, n]}}\n", r"\det(2A)", r"2 \det(A)", "n = 2", "w"),
        ("declare: {matrix: {A: [n, n]}}\n", r"\det(2A)", r"2^{n+1} \det(A)", "n = n + 1", "u"),
    ],
)
def test_what_is_put_in_keeps_its_own_kind(keys, before, after, at, verdict):
    assert letters(f"{keys}steps:\n- {before}\n- math: {after}\n  at: {at}\n") == "g" + verdict


def two_parts(first, second, top=""):
    return f"{top}parts:\n- {{name: first, {first}}}\n- {{using: first, {second}}}\n"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("steps: [2k = 2, k = 1]", r"steps: [x_k, \bar x]"),
        ("declare: {random: u}, steps: [Var(x + u), Var(u)]", "declare: {random: x}, steps: [Var(x), 0]"),
        (r"steps: [n - k + x_k, \ge x_k]", r"steps: ['\sum_{i=1}^k 1', \le n]"),
        (r"steps: [\sum_j x_j^2, \ge x_i^2]", "steps: ['y_i = x_i for 1 <= i <= n + 1', => 0 = 0]"),
        ("steps: [A B, B A]", "declare: {matrix: {A: [n, n], B: [n, n]}}, steps: [A B, B A]"),
    ],
)
def test_a_result_is_refused_where_a_name_has_another_kind(first, second):
    (error,) = derivant.verify_text(two_parts(first, second)).errors
    assert "here, but was" in error.message
    assert error.place.line == 3


def test_plain_algebra_holds_of_random_variables_too():
    second = "declare: {random: X}, steps: [Var(2X), 4 Var(X)]"
    assert letters(two_parts("steps: [X + X, 2X]", second)) == "gp gp"


def test_a_restriction_stays_one_through_a_part_that_lacks_an_index():
    top = "assume: i != j\ndeclare: {independent: X_i}\n"
    for line, verdict in (("17", "w"), ("'E[X_i] E[X_j]'", "p")):
        text = two_parts("steps: ['E[2X_i]', '2E[X_i]']", f"steps: ['E[X_i X_j]', {line}]", top)
        assert letters(text) == f"gp g{verdict}"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"steps: [x_i - \bar x, {math: x_1 - \bar x, at: i = 1}]", r"steps: [\sum x_i^2, (\sum x_i)^2]"),
        ("steps: [x - y, {math: y - x, at: [x = y, y = x]}]", "steps: [x, y]"),
        ("steps: [(a + b)^2, {math: (a - b)^2, at: b = -b}]", "steps: [(a + b)^2, a^2 + b^2]"),
    ],
)
def test_a_substitution_that_is_no_equation_is_not_handed_on(first, second):
    assert letters(two_parts(first, second)) == "gp gw"


def test_a_bound_or_a_circle_through_a_mean_solves_nothing():
    assert not reached("x", r"x^2 + x = 6 \land x > 0", r"x > 0 \land x^2 + x = 6", key="solve_for")
    assert reached("x", r"x^2 < 4 \land x > 0", "0 < x < 2", key="solve_for")
    assert reached("x", r"\sum (x - x_i) = 0", r"x = \bar x", key="solve_for")
    assert not reached("x_1", r"n x_1 = \sum x_i", r"x_1 = \bar x", key="solve_for")
    assert reached("x_1", r"\sum_{i=1}^n x_i = 0", r"x_1 = -\sum_{i=2}^n x_i", key="solve_for")
    assert reached("x_n", r"\sum_{i=1}^n x_i = 0", r"x_n = -\sum_{i=1}^{n-1} x_i", key="solve_for")


@pytest.mark.parametrize(
    ("first", "second", "verdicts"),
    [
        ("assume: x >= 0, steps: [sqrt(x^2), x, {math: x - c, at: x = x - c}]", "steps: [x >= c]", "gpp u"),
        (
            r"steps: [\sum_j x_j^2, \ge x_i^2, {math: 'x_{n+1}^2', at: i = n + 1}]",
            r"steps: ['\sum_j x_j^2 \ge x_{n+1}^2']",
            "gpp u",
        ),
        ("steps: [f(x_0) = 2 * 3, = 6]", "steps: [f(x) = 6]", "gp w"),
        ("steps: [f(x_0) = 2 * 3, = 6]", "steps: [f(x_0) = 6]", "gp p"),
        ("steps: [h(t) = 2a, = a + a]", "steps: [h(1), 2a]", "gp gp"),
        ("steps: [k + k, 2k]", "steps: [x_k + k + k, x_k + 2k]", "gp gp"),
        (r"steps: [\sum x_i, n \bar x]", r"declare: {vector: {x: n}}, steps: [x^T x, \sum x_i^2]", "gp gp"),
        (
            "declare: {random: X}, assume: 'E[X] = 0', steps: [Y - b = X, Y = X + b]",
            "declare: {random: Y}, steps: ['E[Y]', b]",
            "gp gp",
        ),
        ("steps: [a + b = c, a = c - b]", "define: b = u/v, steps: [a, c - u/v]", "gp gp"),
        ("assume: a > 0, steps: [abs(a), a]", "define: a = b - 1, steps: [abs(a), a]", "gp gp"),
    ],
)
def test_a_later_part_gets_what_was_shown_and_no_more(first, second, verdicts):
    assert letters(two_parts(first, second)) == verdicts


@pytest.mark.parametrize(
    "text",
    [
        "declare: {random: [X, Y]}\nsteps: [Var(X - a), Var(X), {math: Var(X), at: a = Y}]",
        "assume: a != 0\nsteps: [a x = a, x = 1, {math: x = 1, at: a = 0}]",
        "assume: x > a\nsteps: [abs(x - a), x - a, {math: -1, at: [x = 1, a = 2]}]",
        "define: q = 1 - p\nsteps: [p, {math: 0.3, at: p = 0.3}, {math: 0.6 q, at: q = 0.5}]",
    ],
)
def test_earlier_steps_say_nothing_of_a_value_that_they_ruled_out(text):
    assert letters(text) == "gpu"


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        (
            "declare: {random: X}\nsteps: ['E[(X - c)^2]', 'E[(c - X)^2]', {math: Var(X), at: 'c = E[X]'}]",
            "gpp",
        ),
        ("assume: c > 0\nsteps: [b (1 + c), b + b c, {math: b, at: c = 0}]", "gpp"),
        (r"steps: [\sum x_i, n \bar x, {math: 50, at: [\bar x = 5, n = 10]}]", "gpp"),
        ("assume: \\sum x_i = 50\nsteps: [\\bar x, {math: 5, at: n = 10}]", "gp"),
        ("define: q = 1 - p\nsteps: [q, {math: 0.7, at: [p = 0.3, q = 0.6]}]", "gu"),
        ("steps: [a - b, {math: b, at: a = b = 0}]", "gw"),
        ("steps: [a + b, {math: 2, at: a = b = 1}]", "gp"),
        ("steps: [2a, {math: 2b, at: a = b = 1}]", "gp"),
        ("steps: [p q, {math: 0.21, at: [p = 0.3, q = 1 - p]}]", "gp"),
        ("steps: [a - b, {math: 0, at: [a = b, b = a]}]", "gw"),
        ("steps: [a^3, {math: a^2, at: a = 1}]", "gw"),
        ("assume: a > 0\nsteps: ['|a|', {math: b, at: a = b}]", "gw"),
        ("declare: {random: X}\nassume: E[X] = m\nsteps: ['E[X - c]', {math: 0, at: m = c}]", "gp"),
        (r"steps: [(x_0 - \bar x) \sum x_i, {math: 0, at: x_0 = \bar x}]", "gp"),
        ("define: M(t) = e^{2t}\nsteps: [M'(t) = M(t), {math: M'(0) = 1, at: t = 0}]", "wp"),
    ],
)
def test_values_are_put_in_together(text, verdicts):
    assert letters(text) == verdicts


def test_a_slip_in_a_first_system_counts_once():
    first = "['d/da (a^2 + b^2) = 2a = 0', 'd/db (a^2 + b^2) = 2b + 1 = 0']"
    assert letters(f"steps: [{first}, [a = 0, b = -1/2]]") == "wp"


@pytest.mark.parametrize(("guard", "verdict"), [("", "invalid"), (" for i != j", "wrong")])
def test_a_covariance_that_would_cover_the_variances_needs_its_for(guard, verdict):
    keys = f"declare: {{random: X_i}}\nassume: ['Var(X_i) = v', 'Cov(X_i, X_j) = 0{guard}']\n"
    assert derivant.verify_text(keys + r"steps: [Var(\bar X), v]").verdict == verdict


def test_a_range_after_for_is_no_obstacle_to_a_goal():
    before, after = (f"{line} for i = 1, ..., n" for line in ("x_i - x_0 = d", "x_i = x_0 + d"))
    assert reached("x_i = x_0 + d", before, after)
    assert reached("x_i", "2x_i = d for i > 1", "x_i = d/2 for i > 1", key="solve_for")


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        (r"steps: [\sum x_i, n \bar x, {math: 10 \bar x, at: n = 10}]", "gpp"),
        (r"steps: [\sum x_i, n \bar x, {math: 9 \bar x, at: n = 10}]", "gpw"),
        (r"steps: [1/n \sum x_i, {math: 1/10 \sum x_i, at: n = 10}]", "gp"),
        ("define: q = 1 - p\nsteps: [p q, {math: 0.21, at: p = 0.3}, 0.3 q]", "gpp"),
        ("steps: [a + b, {math: a + b, at: a = 1}]", "gw"),
        ("declare: {random: X}\nassume: Var(X) = s^2\nsteps: [Var(3X), {math: 36, at: s = 2}]", "gp"),
        ("declare: {random: X}\nassume: Var(X) = s^2\nsteps: [Var(3X), {math: 12, at: s = 2}]", "gw"),
        ("declare: {random: [X, Y]}\nassume: E[X] = a\nsteps: [Var(X - a), {math: Var(X), at: a = Y}]", "gw"),
        (r"steps: [\sum x_i^2, {math: 20, at: [n = 2, x_1 = 2, x_2 = 4]}]", "gp"),
        (r"steps: [\bar x, {math: 3, at: [n = 2, x_1 = 2, x_2 = 4]}]", "gu"),
    ],
)
def test_a_value_holds_where_the_author_cannot_write_it(text, verdicts):
    assert letters(text) == verdicts


def test_a_value_that_no_index_meets_proves_nothing():
    assert letters("steps: [x_i = x_i for i > 1, {math: = 7, at: i = 1}]") == "pu"


def test_what_was_assumed_of_a_function_holds_once_it_is_defined():
    text = two_parts("assume: f(0) = 1, steps: [f(0), 1]", "define: f(x) = x + c, steps: [c, 1]")
    assert letters(text) == "gp gp"


@pytest.mark.parametrize(("at", "words"), [("s^2 = 4", "put 4 for s²"), (r"s = \sqrt{4}", "put √4 for s")])
def test_a_value_is_told_as_it_was_given(at, words):
    assert words in derivant.verify_text(f"- s^2 + 1\n- math: 5\n  at: {at}\n").steps[1].reason


@pytest.mark.parametrize(("last", "verdict"), [("b = 3 - a", "unfinished"), ("b = 2", "proved")])
def test_an_answer_may_not_be_circular_by_way_of_an_earlier_result(last, verdict):
    text = two_parts("steps: [2a = b, a = b/2]", f"solve_for: b, steps: [a + b = 3, {last}]")
    assert derivant.verify_text(text).verdict == verdict


def test_an_earlier_result_may_be_turned_round():
    text = two_parts("steps: [2y = 4x, y = 2x]", "solve_for: x, steps: [y = 2x, x = y/2]")
    assert derivant.verify_text(text).verdict == "proved"


def test_a_sample_size_may_be_worked_out_in_a_later_part():
    first, second = r"steps: [\sqrt n = z, n = z^2]", "steps: [n, {math: 2.25, at: z = 1.5}]"
    assert letters(two_parts(first, second, "assume: z > 0\n")) == "gp gp"


def test_parts_with_the_same_symbols_keep_their_own_assumptions_and_definitions():
    text = r"""
parts:
  - {assume: x > 0, define: S = x + 1, steps: ['\sqrt{x^2} + S', 2x + 1]}
  - {define: S = x + 1, steps: ['\sqrt{x^2} + S', 2x + 1]}
  - {assume: x > 0, define: S = x + 2, steps: ['\sqrt{x^2} + S', 2x + 1]}
  - {assume: x < 0, define: S = x + 1, steps: ['\sqrt{x^2} + S', '1']}
"""
    assert letters(text) == "gp gw gw gp"


def test_a_counterexample_shows_the_distribution_of_a_large_sample_once():
    text = "declare: {independent: X_i}\nassume: [Var(X_i) = 9, n = 100]\nsteps: [Var(X̄), 0.9]"
    example = derivant.verify_text(text).steps[1].counterexample
    assert [name for name, _ in example.values] == ["n", "independent X₁, …, X₁₀₀", "probability"]
    assert (example.before, example.after) == ("0.09", "9/10")


def test_a_restriction_in_a_part_does_not_narrow_what_the_file_assumes():
    part = r"{assume: [i > 1, x_i > 0], steps: [%s, '> 0']}"
    assert letters(f"assume: w_i > 0\nparts:\n- {part % 'w_1'}\n- {part % 'x_1'}\n") == "gp gw"


@pytest.mark.parametrize(
    ("keys", "first", "second", "at", "verdicts"),
    [
        ("", "n p q", "n p_0 (1 - p_0)", "p = p_0, q = 1 - p", "gp"),
        ("", "n p q", "n p_0^2", "p = p_0, q = 1 - p", "gw"),
        ("", "a - 2b", "b - 2c", "a = b, b = c", "gp"),
        ("", r"\pi (1 - \pi) / e", "4.8", r"\pi = 0.4, e = 0.05", "gp"),
        ("", r"z_{\alpha/2} s", "2 z_{0.025}", r"\alpha = 0.05, s = 2", "gu"),
        ("", r"z_{\alpha/2} s", "4 z_{0.025}", r"\alpha = 0.05, s = 2", "gw"),
        ("declare: {random: X}\nassume: Var(X) = 4", "Var(3X) = 3 s^2", "Var(3X) = 12", "s = 2", "wp"),
        ("declare: {random: X}", "Var(X) = (b - a)^2/12", "Var(X) = 3", "a = 2, b = 8", "gp"),
        (r"define: f(t) = \log t", "f''(t) = 1/t^2", r"f''(\hat t) = m^2", r"t = \hat t = 1/m", "wp"),
    ],
)
def test_values_are_put_in_as_they_are_meant(keys, first, second, at, verdicts):
    assert letters(f"{keys}\nsteps:\n- {first}\n- math: {second}\n  at: {at}\n") == verdicts


def test_a_value_for_e_leaves_the_exponential_of_another_part_alone():
    assert letters(r"parts: [{steps: [10 e = 2, e = 0.2]}, {steps: [\ln(e^t), t]}]") == "wp gp"


SLOPE = r"""
declare: {independent: y_i, random: [%s]}
assume: Var(y_i) = s^2
parts:
  - {name: slope, steps: [\sum x_i (y_i - b x_i) = 0, b = \sum x_i y_i / \sum x_i^2]}
  - {using: slope, steps: [Var(b), s^2 / \sum x_i^2]}
"""


def test_an_estimator_that_was_solved_for_does_not_pass_for_a_constant():
    assert "whether `b` is random" in derivant.verify_text(SLOPE % "y_i").errors[0].message
    assert letters(SLOPE % "b") == "gp gp"


def test_a_part_with_no_steps_is_unfinished_and_the_others_are_checked():
    report = derivant.verify_text("parts:\n- {name: a, steps: []}\n- {name: b, using: a, steps: [x + x, 2x]}")
    assert report.verdict == "unfinished"
    assert [step.verdict for step in report.steps] == ["given", "proved"]
