import pytest

import derivant

COUNTS = "['Cov(N_i, N_j) = -m p_i p_j', Var(N_i) = m p_i (1 - p_i)]"


def verified(keys, *steps):
    return derivant.verify_text(keys + "\nsteps: |\n" + "".join(f"  {step}\n" for step in steps))


@pytest.mark.parametrize(
    ("keys", "line", "said"),
    [
        ("define: M(t) = e^{2t}", r"\frac{dM(0)}{dt}", "a derivative at that point"),
        (r"define: \ell(\theta) = \theta^3", r"\frac{d^2 \ell(\hat\theta)}{d\theta^2}", "at that point"),
        ("", r"\frac{df(x_0)}{dx}", "at that point"),
        ("", r"b'(\theta) - \frac{d}{d\theta} b(\theta)", "elsewhere it is read as a number"),
        ("", r"\phi(-z) + \phi(z)", "a function's value, or a product"),
        ("declare: {random: X}", r"\sigma^2(2X) - \sigma^2(X)", "a function's value, or a product"),
        ("declare: {vector: {y: n}}", "1^T y", "this 1 is a number"),
        ("assume: x_i x_j = 0 \\text{ otherwise}", "x_1 x_2", "changes the meaning"),
        ("declare: {random: [X, Y]}\nassume: X \\overset{d}{=} Y", "Var(X - Y)", "changes the meaning"),
        ("declare: {matrix: {X: [n, p]}}", "(X^T X)_{jj}^{-1}", "could mean"),
        ("declare: {matrix: {A: [n, n]}}", "(I - A)_{ij} - I_{ij}", "an entry of the identity"),
        ("declare: {matrix: {A: [n, n]}}", "A^{-1}_{ij}", "`(A^{-1})_{ij}` or `1/A_{ij}`"),
        ("define: x_1 = 1", r"\sum x_i", "one entry of some data"),
        ("define: x_{i0} = 1", r"\sum_{j=0}^p x_{ij}", "one entry of some data"),
        ("declare: {random: [x_1, x_2]}", r"Var(\sum_{i=1}^2 x_i)", "one entry of some data"),
        ("declare: {random: x_t}", r"Var(\sum_{s=1}^t x_s)", "one entry of some data"),
        ("declare: {independent: [e_t, u_t]}", "Cov(e_t, e_{t-1})", "nothing says whether"),
        ("declare: {random: u_i}\nassume: y_i = b x_i + u_i", "Var(y_i)", "nothing says whether"),
        ("define: a_n = 2n + 1", "a_{n+1} - a_n", "is a label"),
        ("declare: {random: X}\n", "V[X]", "the variance"),
        ("", r"2x = 4 \qquad (1a)", r"\tag{1a}"),
        ("", r"(ii) \quad 2x = 4", r"\tag{ii}"),
        ("", r"{\sum (x_i - a)}^2", "braces do not show"),
        ("", r"\sum (x_i - \bar{x_i})", r"`\bar{x}` or `\bar{x}_i`"),
        ("declare: {vector: {x_i: p}}", r"\bar{x}_1 \bar{x}_2^T", "has no shape"),
        ("declare: {vector: {x_i: p}}", r"x_{new}^T \Delta x_i", "has no shape"),
        ("declare: {matrix: {W_t: [p, p]}}", "W_1 W_2", "has no shape"),
        ("declare: {vector: {x_i: p}}\ndefine: k(u, v) = u' v", "k(x_i, x_j)", "not declared a vector"),
        ("declare: {vector: {x: p}, positive_definite: Q}\ndefine: Q = x x^T", "Q", "a defined name cannot"),
        ("", r"1\frac12", "could mean"),
        ("", r"1/\sum w_i \cdot \sum w_i x_i", r"`(1/\sum w_i) \cdot \sum w_i x_i` or"),
        ("", r"\sum x_i / \sum y_i / n", "could mean"),
        ("", r"d/dt(t + 1) * e^t + (t + 1) * d/dt(e^t)", "could mean"),
        ("", r"\pi(\theta) / \sqrt{2\pi}", "could be a function here"),
        ("declare: {random: Y}", r"\sigma^2\{2Y\} - \sigma^2\{Y\}", "a function's value, or a product"),
        ("declare: {random: y_i}", r"Var(y_i - \hat{y}_i)", "nothing says whether"),
        ("declare: {random: X}\nassume: Cov(X, u) = 0", "Var(X + u)", "nothing says whether"),
        ("declare: {random: X}", "Var(b X + e)", "an error term"),
        ("declare: {random: X_i}\nassume: Corr(X_i, X_j) = r", "Var(X_1)", "also covers equal indices"),
        (f"declare: {{random: N_i}}\nassume: {COUNTS}", "Var(N_1 + N_2)", "also covers equal indices"),
        ("", r"\sum_{k=1}^n k2^k", "could mean"),
        ("define: S = a^2", r"\frac{\delta S}{\delta a}", "the ∂ of a derivative"),
    ],
)
def test_a_name_with_two_meanings_is_refused(keys, line, said):
    errors = verified(keys, line, "0").errors
    assert errors and all(said in error.message for error in errors), errors


@pytest.mark.parametrize(
    ("keys", "before", "after"),
    [
        ("define: x_0 = 2a", r"\sum (x_i - x_0)", r"n \bar{x} - 2na"),
        ("declare: {independent: [e_0, e_i]}", r"Cov(e_0, \sum e_i)", "0"),
        ("declare: {function: b}", r"\frac{d}{d\theta} b(\theta)", r"b'(\theta)"),
        ("define: m_n = m_{n-1} + d/n", "n(m_n - m_{n-1})", "d"),
        ("declare: {random: u}\nassume: m = E[u]", "E[m u]", "m^2"),
        ("", r"\frac{d}{dx} f(y)", "0"),
        ("", r"\sum x_i / \sum y_i \cdot x_i", r"\frac{\sum x_i}{\sum x_i y_i}"),
        ("declare: {random: X_i}\nassume: ['Cov(X_i, X_j) = s_{ij}', Var(X_i) = 1]", "s_{11}", "1"),
    ],
)
def test_names_that_are_plainly_apart_are_read(keys, before, after):
    assert verified(keys, before, after).verdict == "proved"


def test_a_function_that_every_line_repeats_is_defined():
    report = derivant.verify_text(r"""
parts:
  - name: likelihood
    steps: |
      \ell(\theta) = \sum (\log\theta - \theta x_i)
      \ell(\theta) = n \log\theta - \theta \sum x_i
  - using: likelihood
    steps: |
      \ell'(\theta) = 0
      n/\theta = \sum x_i
""")
    assert report.verdict == "proved"
