from pathlib import Path

import pytest

import derivant
import derivant.explain

LIBRARY = Path(__file__).parents[2] / "derivations"
RANDOM = "declare: {random: [X, Y]}\n"
INDEPENDENT = "declare: {independent: [X, Y]}\n"
MATRICES = "declare:\n  matrix: {A: [n, n], B: [n, n]}\n  vector: {u: n, v: n}\n"
POSITIVE = "assume: [a > 0, b > 0]\n"


@pytest.mark.parametrize(
    ("keys", "before", "after", "reason"),
    [
        ("", r"\sum (x_i + c)", r"\sum x_i + n c", "split the sum; a constant summed n times"),
        ("", r"\sum x_i + \sum y_i", r"\sum (x_i + y_i)", "joined the sums"),
        ("", r"\sum c x_i", r"c \sum x_i", "took a constant out of the sum"),
        ("", r"\sum_{j=1}^{m} c", "m c", "a constant summed m times"),
        ("", r"\sum x_i", r"n \bar{x}", "Σxᵢ = nx̄"),
        ("", r"\sum u_i (v_i - \bar{v})", r"\sum (u_i - \bar{u})(v_i - \bar{v})", "Σ(vᵢ − v̄) = 0"),
        ("", r"a + b \sum (x_i - \bar{x})", "a", "Σ(xᵢ − x̄) = 0"),
        ("", r"\sum (x_i - \bar{x})^2", r"\sum (x_i^2 - 2 x_i \bar{x} + \bar{x}^2)", "expanded the power"),
        ("", r"\sum x_i (x_i - c)", r"\sum (x_i^2 - c x_i)", "multiplied out"),
        ("", "a b + a c", "a (b + c)", "took out a common factor"),
        ("", "t^2 - 9", "(t - 3)(t + 3)", "factorised"),
        ("", "t^2 + 6t + 5", "(t + 3)^2 - 4", "completed the square"),
        ("", "2 + 3 + 4", "9", "arithmetic"),
        ("", r"\sum (x_i - \bar{x})^2", r"\sum (x_i^2 - \bar{x}^2)", "expanded the power; Σ(xᵢ − x̄) = 0"),
        (
            "",
            r"t \log 0.8 < 1",
            r"t > 1/\log 0.8",
            "divided both sides by log(0.8), which is negative and so reverses the inequality",
        ),
        ("assume: c > 0\n", "c t < 1", "1/c > t", "divided both sides by c, which is positive"),
        ("", "2a + 3a", "5a", "collected like terms"),
        ("", r"-2 \sum (y_i - a) = 0", r"\sum (y_i - a) = 0", "divided both sides by −2"),
        ("", "a + b = c", "a = c - b", "moved b to the other side"),
        ("", r"b \sum x_i^2 = c", r"b = \frac{c}{\sum x_i^2}", "divided both sides by Σxᵢ²"),
        (
            "",
            "-2t < 6",
            "t > -3",
            "divided both sides by −2, which is negative and so reverses the inequality",
        ),
        ("", "t (t - 1) = 0", r"t = 0 \lor t = 1", "a product is 0 just when one of its factors is"),
        ("", "t = 2", r"\implies t^2 = 4", "squared both sides"),
        ("", "2^t = 8", "t = 3", "took logarithms of both sides"),
        ("", r"\sum_{k=0}^n \binom{n}{k} a^k", "(1 + a)^n", "the binomial theorem"),
        ("", r"\bar{x}^2", r"\le \frac{1}{n} \sum x_i^2", "the Cauchy–Schwarz inequality"),
        (RANDOM, "e^{E[X]}", r"\le E[e^X]", "Jensen's inequality"),
        (MATRICES, "A^T A u = 0", "A u = 0", "only 0 has length 0"),
        (MATRICES, "u^T v", r"\sum u_i v_i", "wrote the matrices by their entries"),
        ("", "a + (b - c)^2", r"\ge a", "a square is never negative"),
        ("", r"\frac{d}{dt} (t^2 + 1)^3", "3 (t^2 + 1)^2 \\cdot 2t", "differentiated by t; the chain rule"),
        (
            "",
            r"\sum_{i=1}^{n+1} x_i",
            r"\sum_{i=1}^{n} x_i + x_{n+1}",
            "moved terms into or out of the range",
        ),
        ("define: q = a + b\n", "q c", "(a + b) c", "the definition of q"),
        ("define: q = a + b\n", "q (c + d)", "q c + q d", "multiplied out"),
        ("assume: [a = 2 b, c = 1]\n", "a + d", "2 b + d", "assumed a = 2b"),
        (POSITIVE, r"\log(a b)", r"\log a + \log b", "the log of a product is a sum"),
        ("", "e^{a} e^{b}", "e^{a + b}", "added the exponents"),
        (RANDOM, "E[3 X]", "3 E[X]", "took constants out of E"),
        (RANDOM, "Var(3 X)", "9 Var(X)", "a constant leaves a variance squared"),
        (RANDOM, "Var(X)", "E[X^2] - (E[X])^2", "the definition of variance"),
        (INDEPENDENT, "Var(X + Y)", "Var(X) + Var(Y)", "the variance of a sum; independence"),
        (INDEPENDENT, "Var(X + Y)", "Var(X) + Var(Y) + 2 Cov(X, Y)", "the variance of a sum"),
        (MATRICES, "(A B)^T", "B^T A^T", "the transpose of a product reverses it"),
        (MATRICES, "A u = v", "u = A^{-1} v", "multiplied both sides by A⁻¹ on the left"),
    ],
)
def test_the_reason_names_what_was_needed_and_no_more(last, keys, before, after, reason):
    report = last(before, after, keys=keys)
    assert report.verdict == "proved"
    assert "; ".join(m.words for m in report.moves if m.weight) == reason


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a + b c", "c b + a"),
        ("a + b", "a + b + 0"),
        ("a b", r"1 \cdot a b"),
        ("a = b + c", "c + b = a"),
        (r"\sum_{i=1}^n x_i", r"\sum_{j=1}^n x_j"),
    ],
)
def test_reordering_weighs_nothing(last, before, after):
    assert [move.weight for move in last(before, after).moves] == [0]


def test_a_jump_lists_all_its_moves(last):
    report = last(r"\frac{\partial}{\partial a} \sum (y_i - a - b x_i)^2 = 0", r"a = \bar{y} - b \bar{x}")
    kinds = {move.kind for move in report.moves}
    assert kinds >= {"derivative", "split-sum", "constant-sum", "mean", "move-terms", "scale"}


def test_the_founding_derivation_names_its_tricks(reports):
    text = (LIBRARY / "regression" / "least-squares-line.yaml").read_text(encoding="utf-8")
    reasons = [report.reason for report in reports(text)]
    assert {"Σ(yᵢ − ȳ) = 0", "Σ(xᵢ − x̄) = 0", "Σ(yᵢ − ȳ) = 0; Σ(xᵢ − x̄) = 0"} <= set(reasons)
    assert [reason for reason in reasons if "intercept" in reason] == ["used intercept"]


@pytest.mark.parametrize("path", sorted(LIBRARY.rglob("*.yaml")), ids=lambda path: path.stem)
def test_every_proved_step_of_the_library_has_a_reason(reports, path):
    proved = [r for r in reports(path.read_text(encoding="utf-8")) if r.verdict == "proved"]
    assert proved
    assert all(report.moves and report.reason for report in proved)


def test_a_fault_in_explaining_leaves_the_verdict(monkeypatch):
    monkeypatch.setattr(derivant.explain, "moves_of", lambda _: 1 / 0)
    step = derivant.verify_text("[a + a, 2a]").steps[-1]
    assert (step.verdict, step.reason) == ("proved", "")


def test_a_value_for_a_mean_is_told_once():
    report = derivant.verify_text(r"[\sum x_i, n \bar x, {math: 5n, at: \bar x = 5}]")
    assert report.steps[-1].reason.count("5") == 1


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (r"\frac{(x - 1)(x + 1)}{x - 1}", "x + 1", "simplified the fraction"),
        ("x + 2 = x^2", r"x = 2 \lor x = -1", "solved it, with every case"),
        ("x^2 + 6x = 7", "x^2 + 6x + 9 = 16", "added 9 to both sides"),
        ("(x - 1)(x - 3) > 0", r"x < 1 \lor x > 3", "the signs of the factors"),
        (r"e^{2 \log x}", "x^2", "log and exp undo each other"),
    ],
)
def test_a_reason_names_no_move_that_was_not_made(last, before, after, reason):
    assert last(before, after).reason == reason
