from copy import replace
from pathlib import Path

import pytest
import yaml

import derivant
from benchmarks.mistakes import measure
from derivant.check.parts import check, check_step
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.explain import elaborated
from derivant.explain.spoiling import near_misses
from derivant.notation.printing import to_unicode

ROOT = Path(__file__).parents[2]
RANDOM = "declare: {random: [X, Y]}\n"
MATRICES = "declare:\n  matrix: {A: [n, n], B: [n, n]}\n  vector: {u: n, v: n}\n"
SPREADS = r"assume: ['Var(X) = \sigma_X^2', 'Var(Y) = \sigma_Y^2', 'Corr(X, Y) = \rho']" "\n"
WRONG_CASES = [
    pytest.param(case["file"], id=case["name"])
    for path in sorted((ROOT / "tests" / "cases").glob("*.yaml"))
    for case in yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    if case["verdict"] == "wrong"
]


def marked(report):
    return report.text[slice(*report.fault)].strip()


@pytest.mark.parametrize(
    ("before", "after", "kind", "fault", "mended"),
    [
        (r"\sum (x_i - c)^2", r"\sum x_i^2 - 2c \sum x_i + c^2", "constant-sum", "c^2", "Σxᵢ² − 2cΣxᵢ + nc²"),
        ("y - a - b x = 0", "a = y + b x", "sign", "b x", "a = y − bx"),
        ("(t + 3)^2", "t^2 + 5t + 9", "factor", "5t", "t² + 6t + 9"),
        ("(a + b)(c + d)", "a c + a d + b d", "dropped-term", "a c + a d + b d", "ac + ad + bd + bc"),
        (r"\sum w_i y_i", r"w_i \sum y_i", "not-constant", "w_i", "Σwᵢyᵢ"),
        ("2t = 10", "t = 10/2 = 4", "factor", "4", "t = 10/2 = 5"),
        ("t^2 = 5t", "t = 5", "lost-solution", "t = 5", "t = 5 or t = 0"),
        ("t^2 = 9", "t = 3", "lost-solution", "t = 3", "t = ±3"),
        ("-2t < 6", "t < -3", "inequality-direction", "t < -3", "t > −3"),
        (r"\frac{d}{dt} (t^2 + 1)^3", "3 (t^2 + 1)^2", "chain-rule", "3 (t^2 + 1)^2", "3(t² + 1)²(2t)"),
    ],
)
def test_the_fault_is_marked_and_mended(last, before, after, kind, fault, mended):
    report = last(before, after)
    assert (report.mistake.kind, marked(report)) == (kind, fault)
    assert to_unicode(report.mended) == mended


@pytest.mark.parametrize(
    ("keys", "before", "after", "kind"),
    [
        ("", r"\sum x_i y_i", r"n \bar{x} \bar{y}", "sum-of-products"),
        ("", r"\sum x_i^2", r"n \bar{x}^2", "sum-of-squares"),
        ("", "|x| = 3", "x = 3", "lost-solution"),
        ("", r"\sum (x_i - \bar{x})^2", "0", "sum-of-squares"),
        ("", r"\prod x_i \neq 0", r"\sum x_i^2 > 0", "one-way"),
        ("", "a < 2x + 1 < b", "a < 2x < b - 1", "one-side"),
        ("assume: [a > 0, k > 0]\n", "a e^x > k", r"\log a + x > k", "one-side"),
        (MATRICES, "A^T A u = v", "u = v", "one-side"),
        (MATRICES, r"\|u + v\|^2", r"\|u\|^2 + \|v\|^2", "power-of-sum"),
        ("", "1/v = n/a + 1/b", "v = a/n + b", "power-of-sum"),
        ("define: p = 1/(1 + e^{-bx})\n", r"d/db (y \log p + (1 - y) \log(1 - p))", "y - p", "chain-rule"),
        ("", r"\frac{a + b}{a}", "b", "cancelled-term"),
        ("", r"\frac{a}{b} + \frac{c}{d}", r"\frac{a + c}{bd}", "fraction-sum"),
        ("", r"\frac{a/b}{c}", r"\frac{ac}{b}", "inverted"),
        ("", "x/3 = 6", "x = 2", "wrong-operation"),
        ("", "x + x", "x^2", "wrong-operation"),
        ("", "(x - 2)(x + 3) = 6", r"x - 2 = 6 \lor x + 3 = 6", "zero-product"),
        ("", "(x - 2)(x + 3) = 0", r"x = -2 \lor x = 3", "sign"),
        ("", "5x - 3 = 2x + 9", "3x = 6", "sign"),
        ("", "x/2 + x/3 = 5", "3x + 2x = 5", "one-side"),
        ("", "x^2 + 6x = 7", "(x + 3)^2 = 7", "one-side"),
        ("", "2x = 8", "x = 8", "one-side"),
        ("", "x^{-2}", "-x^2", "power-law"),
        ("", r"\frac{d}{dx} 2^x", "x 2^{x-1}", "power-law"),
        ("", r"\sqrt{a/n} + 1", r"\sqrt{a}/n + 1", "exponent"),
        ("", r"(1 - t)^{b-1} (1 - t)^m", "(1 - t)^{m+b}", "dropped-term"),
        ("", "|x| = 3", "x = 3 and x = -3", "and-for-or"),
        ("", "2x + 2 = 10", "x = (10 + 2)/2 = 6", "sign"),
        ("", r"\sum (x_i - m) = 0", r"m = \frac{\sum x_i}{n} = n \bar x", "mean-for-sum"),
        ("", r"\frac1n \sum x_i \sum y_i", r"\frac1n \bar x \bar y", "mean-for-sum"),
        ("declare: {independent: X_i}\nassume: Var(X_i) = v\n", r"Var(\sum X_i)", "n^2 v", "variance-rule"),
        ("", r"\sum (x_i^2 - 2 x_i \bar{x} + \bar{x}^2)", r"\sum x_i^2 - 2n\bar{x}^2 - n\bar{x}^2", "sign"),
        ("", r"\prod e^{x_i + a}", r"e^{\sum x_i + a}", "constant-sum"),
        ("", r"\frac{1}{\lambda} = m", r"\lambda = m", "one-side"),
        ("", r"\frac{\sum x_i y_i}{\sum x_i^2}", r"\frac{y_i}{x_i}", "not-constant"),
        (RANDOM, "Var(aX + b)", "a Var(X) + b", "variance-rule"),
        (RANDOM, "Var(1 - X)", "1 - Var(X)", "variance-rule"),
        ("declare: {random: X_i}\nassume: E[X_i] = m\n", r"\sum E[X_i]", "m", "constant-sum"),
    ],
)
def test_the_classic_slips_get_their_usual_names(keys, before, after, kind):
    (part,) = check(interpret(load(f"{keys}steps: |\n  {before}\n  {after}\n")))
    assert elaborated(part.steps[-1]).mistake.kind == kind


@pytest.mark.parametrize("text", WRONG_CASES)
def test_every_wrong_case_is_explained_and_a_mended_line_is_right(text):
    parts = check(interpret(load(text)))
    for k, part in enumerate(parts):
        for checked in (step for step in part.steps if step.outcome.verdict == "wrong"):
            report = elaborated(checked, parts[:k])
            assert report.mistake or report.reason
            if report.mended:
                again = check_step(
                    replace(checked.step, math=report.mended), checked.chain, checked.role, None
                )
                assert again.outcome.verdict in ("proved", "given"), to_unicode(report.mended)


def test_the_published_slips_are_told_in_their_own_symbols(reports):
    text = (ROOT / "examples" / "slips" / "least-squares-line.yaml").read_text(encoding="utf-8")
    wrong = [report for report in reports(text) if report.verdict == "wrong"]
    messages = "\n".join(report.mistake.message for report in wrong)
    for words in ("β₀ for β̂₀", "x should be xᵢ", "β̄₁", "the Σ is lost", "ŷ should be ȳ"):
        assert words in messages
    assert all(report.fault for report in wrong)


def test_the_undefined_part_is_marked(last):
    assert marked(last("a = 1", r"a = \frac{b}{\sum (x_i - \bar{x})}")) == r"\sum (x_i - \bar{x})"


def test_the_misshapen_part_is_marked(last):
    assert marked(last("u^T v + 1", "u v + 1", keys=MATRICES)) == "u v"


def test_the_working_gives_the_sums_that_differ(last):
    example = last(r"\sum x_i^2 + 1", r"(\sum x_i)^2 + 1").counterexample
    data = [int(value) for value in dict(example.values)["x"]]
    working = {to_unicode(piece): int(value) for piece, value in example.working}
    assert working == {"Σxᵢ²": sum(x * x for x in data), "Σxᵢ": sum(data)}


@pytest.mark.parametrize(
    ("keys", "before", "after", "kind"),
    [
        ("", "x - 3 = 5", "x = 2", "sign"),
        ("", r"\frac{\sum x_i y_i}{\sum x_i^2}", r"\frac{\sum y_i}{\sum x_i}", "not-constant"),
        ("", r"\sqrt{x^2 + 9}", "x + 3", "power-of-sum"),
        (RANDOM, "Var(X) + Var(Y) + 2 Cov(X, Y)", "Var(X) + Var(Y)", "variance-rule"),
        (MATRICES, "(A + B)(A - B)", "A^2 - B^2", "commuted"),
        (MATRICES, "A u = A v", "u = v", "lost-solution"),
    ],
)
def test_a_slip_that_this_line_does_not_show_is_named(last, keys, before, after, kind):
    assert last(before, after, keys=keys).mistake.kind == kind


def test_a_constant_factor_of_a_product_is_no_multiple(last):
    mistake = last(r"\prod c x_i", r"n c \prod x_i").mistake
    assert mistake.kind == "constant-sum"
    assert "cⁿ" in mistake.message


def test_no_mistake_is_guessed(last):
    report = last("a + b", "a + b + 7 c^3 - 4 a b c + 11")
    assert report.mistake is None
    assert report.reason


@pytest.mark.parametrize(("before", "after"), [("a^2 + b^2", r"\ge 5 + a b c"), (r"\sum_i 1/i", r"\le 3")])
def test_a_line_that_need_only_follow_is_not_mended_by_any_weakening(last, before, after):
    assert last(before, after).mistake is None


def test_a_line_that_follows_only_from_the_first_is_told_so(last):
    assert "follows from the first line" in last("x + y = 3, x - y = 1", "=> x = 2", "=> y = 1").reason


def test_a_wrong_answer_is_mended_by_a_number(last):
    assert to_unicode(last("n p = 10", "n = 3.5", keys="assume: p = 0.4\n").mended) == "n = 25"


def test_a_wrong_derivative_is_blamed_wherever_the_0_stands(reports):
    first, _ = reports("- 0 = d/dt (2t + 1)^2 = 2(2t + 1)\n- t = -1/2")
    assert first.mistake.kind == "chain-rule"


@pytest.mark.parametrize(
    ("keys", "before", "after", "advice"),
    [
        ("", "a c = b c", "a = b", r"`assume: c \neq 0`"),
        ("", "a c < b c", "a < b", "`assume: c > 0`"),
        ("", r"\sqrt{c^2}", "c", "`assume: c > 0`"),
        ("", "t = 2", "t^2 = 4", r"`\implies`"),
        (RANDOM, "Var(X + Y)", "Var(X) + Var(Y)", "`uncorrelated: [X, Y]`"),
        (RANDOM, "E[X^2 Y]", "E[X^2] E[Y]", "`independent: [X, Y]`"),
        (MATRICES, "A^T u", "A u", "`symmetric: [A]`"),
        ("declare: {vector: {x_i: p}, matrix: {X: [n, p]}}\n", "X^T X", r"\sum x_i x_i^T", "a row of X"),
        ("declare: {vector: {b: p}}\n", "1", "y_i - x_i^T b", "xᵢ is read as a number"),
        (MATRICES, "A u = A v", "u = v", r"\det"),
        ("", r"\Sigma (x_i - \bar{x})", r"\Sigma", r"`\sum`"),
        ("", r"\log p/(1 - p)", r"\log p - \log(1 - p)", "put brackets"),
        ("", r"\cos \omega(t + h)", r"\cos(\omega t + \omega h)", "put brackets"),
        ("", r"\sum (x_i - \bar{X})", "0", "what X̄ is"),
        ("", r"\sum (x_i - \bar{x})^2", "T_{xx}", "what T_{xx} is"),
        ("", "f(t) = t^2", "f'(t) = 2t", "move it under `define`"),
        ("", "2t = 4", r"\hat{t} = 2", r"`at: t = \hat{t}`"),
        ("", r"\sum_{j \neq i} x_i x_j", r"(\sum x_i)^2 - \sum x_i^2", r"put `\sum_i` before it"),
        ("declare: {independent: X_i}\n", r"E[\bar{X}]", "E[X_1]", "`assume: "),
        ("declare: {independent: X_i}\n", r"Var(\bar{X})", "Var(X_i)/n", "`assume: "),
        (MATRICES, "u^T A u", r"\sum_i \sum_j a_{ij} u_i u_j", "an entry of the matrix is Aᵢⱼ"),
        ("", r"\sum (x_i - \bar{x})^2", r"\sum x_i^2 - N \bar{x}^2", "`assume: n = N`"),
        ("assume: p = e^z\n", r"\frac{d}{dz} \log p", "1", "under `define`"),
        ("", r"\frac{d}{dx} (u v)", "u' v + u v'", "depends on x"),
        (RANDOM, "Var(c X) + Var(z)", "c^2 Var(X) + z", "Var(z) is declared random"),
        ("", r"\Phi(-z)", r"1 - \Phi(z)", "any function"),
        ("", "1", r"\log(1 - \pi)", "read as 3.14"),
        ("", "d/dx x^n", "nx^n-1", "`x^{n - 1}`"),
        ("", r"\sum_{i=2}^n x_i", r"\sum x_i + 1 - \sum 1/n", "read from 2 to n"),
        ("", "x^2 = 4", "x = +-2", "`+/-`"),
        ("define: f(x, y) = x^2 y\n", "f_{xx}", "2y", "`f''_{xx}`"),
        ("", "x^2", "x p(x)", "p times x"),
        ("declare: {random: X_i}\n", "Cov(X_i, X_{i+1})", "0", "`uncorrelated: [X_i]`"),
        ("define: m_r = \\sum x_i^r\n", "m_2", r"\sum x_i^2", "define `m(r)`"),
        ("", r"\log p^x (1-p)^y", r"x \log p + y \log(1-p)", "put brackets"),
        (MATRICES, "u", "u - u_0", "give its shape"),
        ("", "d/dt t^2 - 3t", "2t - 3", "put brackets"),
        ("assume: a_{n+1} = 2 a_n\n", "a_{n+2}", "4 a_n", "write i, j or k"),
        ("", r"(2\pi\sigma^2)^{-n/2}", r"(2\pi)^{-n/2} \sigma^{-n}", r"`assume: \sigma > 0`"),
        ("", "t^2 = -1", r"t = \pm i", "√−1"),
        ("", r"\sqrt{2}", "1.414", "rounded"),
        ("", r"\sqrt{2}", "1.415", ""),
        ("", "1 - 0.95^n", r"\le 0.99", ""),
        ("", r"\frac{n_1}{n_1 + n_2}", r"\le 1", r"`assume: n_1 > 0 \land n_2 > 0`"),
        ("", r"\frac{d}{dt} (t^2 - t) = 2t - 1", "2t - 1 = 0", "start from the equation"),
        ("", r"\frac{d}{dt} (t^2 - t) = 2t - 1", "t = 1/2", "start from the equation"),
        ("declare: {random: X_i}\nassume: Cov(X_i, X_j) = 1 for i != j\n", "Cov(X_1, X_2)", "0", ""),
        ("", "d/dt (t^2 e^t)", "d/dt(t^2) e^t + t^2 d/dt(e^t)", "outside the operator"),
        ("", r"\prod t^{y_i} \times t^a", r"t^{a + \sum y_i}", "outside the operator"),
        (MATRICES, r"\frac{\partial (A u)}{\partial u}", "A", "for the Jacobian"),
        (MATRICES, "u^T v", r"v \cdot u", "for an inner product"),
        ("", "t^2 = 5t", "t = 5", ""),
        (RANDOM, "E[X^2]", "(E[X])^2", ""),
    ],
)
def test_advice_says_what_to_add(last, keys, before, after, advice):
    report = last(before, after, keys=keys)
    assert advice in report.advice
    assert bool(report.advice) == bool(advice)
    if "`assume" in report.advice:
        assert last(before, after, keys=keys + report.advice.split("`")[1] + "\n").verdict == "proved"


@pytest.mark.parametrize(
    ("keys", "before", "after", "advice"),
    [
        ("assume: f(x) = 2x\n", r"\sum f(x_i)", r"2 \sum x_i", "holds at that one x"),
        (RANDOM + SPREADS, "Var(X + Y)", r"\sigma_X^2 + \sigma_Y^2 + 2\rho\sigma_X\sigma_Y", r"\sigma_X > 0"),
    ],
)
def test_advice_says_what_the_assumptions_lack(last, keys, before, after, advice):
    assert advice in last(before, after, keys=keys).advice


@pytest.mark.parametrize(
    ("keys", "before", "after", "count"),
    [
        ("", r"\sum y_i^2 - n\bar{y}^2", "(n - 1) s^2", 1),
        ("", r"\sum y_i^2 - n\bar{y}^2", "n s_y^2", 1),
        ("", r"\frac{S_{xy}}{S_{xx}}", r"\frac{\sum (x_i - \bar{x}) y_i}{S_{xx}}", 1),
        ("", r"\sum (\alpha_i - \bar\alpha) x_i", r"S_{\alpha x}", 1),
        ("", r"\sum_j \delta_{ij} w_j", "w_i", 1),
        ("", "B(a + 1, b) (a + b)", "a B(a, b)", 1),
        (RANDOM, "E[Y^2]", r"\sigma^2 + \mu^2", 2),
        (RANDOM, "Cov(X, Y)", r"\rho \sigma_X \sigma_Y", 3),
        ("", r"\sum y_i^2 - n\bar{y}^2", "(n + 1) s^2", 0),
    ],
)
def test_a_customary_name_gets_the_definition_that_it_lacks(last, keys, before, after, count):
    texts = [text for text in last(before, after, keys=keys).advice.split("`")[1::2] if "=" in text]
    assert len(texts) == count
    keys += "".join(f"define: |\n  {texts[0]}\n" if text is texts[0] else f"  {text}\n" for text in texts)
    assert last(before, after, keys=keys).verdict == ("proved" if count else "wrong")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (r"[x/p = y/q = t, x = t p]", "write a system"),
        (r"[y = (t + 1)^2 = t^2 + 1, y - 1 = t^2]", ""),
        (r"{assume: [t > 0, x_i > 0], steps: [n/t + \sum x_i = 0, t > 1]}", ""),
    ],
)
def test_a_wrong_first_line_gets_only_advice_that_fits(text, advice):
    first = derivant.verify_text(text).steps[0]
    assert first.verdict == "wrong"
    assert advice in first.advice and bool(first.advice) == bool(advice)


def test_numbered_roots_are_mended(last):
    assert to_unicode(last("t^2 - 5t + 6 = 0", "t_1 = 2, t_2 = 3").mended) == "t = 2 or t = 3"


PARTS = """
parts:
  - {{name: first, steps: [a - 1 = 0, a = 1]}}
  - {{name: other, steps: [z - 1 = 0, z = 1]}}
  - {{name: second, steps: [b - 2 = 0, b = 2]}}
  - {{name: third, steps: [a + b c, {}]}}
"""


@pytest.mark.parametrize(
    ("line", "advice"),
    [("1 + b c", "`using: [first]`"), ("1 + 2c", "`using: [first, second]`"), ("5 + b c", "")],
)
def test_advice_names_just_the_missing_parts(reports, line, advice):
    report = reports(PARTS.format(line))[-1]
    assert advice in report.advice
    assert bool(report.advice) == bool(advice)


def test_the_table_makes_the_slips_that_it_names():
    text = (ROOT / "derivations" / "sums" / "sum-of-squares.yaml").read_text(encoding="utf-8")
    checked = check(interpret(load(text)))[0].steps[2]
    lines = dict.fromkeys(near_misses(checked))
    spoiled = (check_step(replace(checked.step, math=line), checked.chain, "given", None) for line in lines)
    kinds = {mistake.kind for step in spoiled if (mistake := elaborated(step).mistake)}
    assert {"sum-of-squares", "constant-sum", "sign", "dropped-term"} <= kinds


def test_most_generated_slips_are_named_rightly():
    tally, _ = measure(44, seed=0)
    assert sum(count for (_, result), count in tally.items() if result == "right") >= 39


def test_a_counterexample_gives_each_vector_of_the_data_a_row(last):
    report = last(r"\sum x_i z_i^T", r"\sum z_i x_i^T", keys="declare: {vector: {x_i: p, z_i: p}}\n")
    values = dict(report.counterexample.values)
    assert (values["n"], values["p"], len(values["x₁"]), len(values["z₁"])) == ("1", "2", 2, 2)


def test_an_index_of_an_assumption_is_not_blamed_on_the_lines(last):
    keys = "declare: {random: e_i}\nassume:\n  - E[e_i^2] = v\n  - E[e_i e_j] = 0 for i != j\n"
    assert last(r"E[(\sum e_i)^2]", "n^2 v", keys=keys).mistake.kind == "exponent"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (("x^2 < 9", "x < 3"), "it holds at values where the line before does not"),
        (("x = 1", "x^2 = x"), "multiplying by x also lets in x = 0"),
        (("2x + 4 = 8", "x + 2 = 8"), "the other side was divided by 2"),
        (("(n - 1) s^2", "n s^2"), "the term 1 in n − 1 of the line before"),
        ((r"(n - 2) \sigma^2", r"(n - 1) \sigma^2"), "1 should be 2"),
        (("(a + b)(a + c) = a(a + c)",), "of the left side is left out"),
    ],
)
def test_a_message_tells_what_was_really_done(last, lines, words):
    assert words in last(*lines).mistake.message
