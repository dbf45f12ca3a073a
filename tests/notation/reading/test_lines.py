"""One line at a time. Most tests say that two spellings give one tree, the second being the plainest."""

import pickle
import random
import re
from fractions import Fraction

import pytest

from derivant.document.interpret import read
from derivant.document.source import InvalidFile
from derivant.notation import tree
from derivant.notation.reading.faults import MAX_DEPTH, MAX_LINE
from derivant.notation.tree import ONE, TWO, Name, Symbol
from derivant.notation.walk import walk

A, B, INDEX, N = (Symbol(Name(letter)) for letter in "abin")
X_I = Symbol(Name("x"), (INDEX,))


def rows(table):
    return [tuple(re.split(r"\s{3,}", row.strip())) for row in table.strip().splitlines() if row.strip()]


def refusal(text):
    with pytest.raises(InvalidFile) as caught:
        read(text)
    (problem,) = caught.value.problems
    return problem


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("a - 2b", tree.Add((A, tree.Neg(tree.Mul((TWO, B)))))),
        (r"\sum x_i", tree.Sum(INDEX, ONE, N, X_I)),
        (r"\hat\beta_1", Symbol(Name("β", ("hat",), "1"))),
        ("S_{xy}", Symbol(Name("S", (), "xy"))),
        ("x_{i1}", Symbol(Name("x"), (INDEX, ONE))),
        (r"x_{i,\text{new}}", Symbol(Name("x", (), "new"), (INDEX,))),
        (r"\mu_{Y|X}", Symbol(Name("μ", (), "Y|X"))),
        (r"\Delta a", Symbol(Name("Δa"))),
        (r"\widehat{se}(a)", tree.Apply(Name("se", ("hat",)), (A,))),
        ("W^{[2]}", Symbol(Name("W", (), "(2)"))),
        ("e^a", tree.Pow(tree.Constant("e"), A)),
        ("1e-3", tree.Number(Fraction(1, 1000))),
        ("f''(a)", tree.Apply(Name("f"), (A,), 2)),
        (r"\mp a", tree.PlusMinus(tree.Neg(A))),
        (r"a < b \le n", tree.Relation((A, B, N), ("<", "≤"))),
        (
            r"\begin{vmatrix} a & 1 \\ 2 & b \end{vmatrix}",
            tree.Call("det", (tree.Matrix((A, ONE, TWO, B), 2),)),
        ),
    ],
)
def test_trees(text, body):
    assert read(text).body == body


NAMES = r"""
    p^{\left[ n - x \right]}          p^{n - x}
    x_{2\left(i + 1\right)}           x_{2(i + 1)}
    \mathrm{MSE}^2(a)                 (\mathrm{MSE}(a))^2
    \mathrm{SE}_x                     {\mathrm{SE}}_x
    W^{[1]} + W^{[l]}                 W^{(1)} + W^{(l)}
    \hat\beta_1^{\text{OLS}}          \hat\beta_{1,\text{OLS}}
    \hat\beta^{OLS}_1                 \hat\beta_{1,\text{OLS}}
    \hat\beta^\mathrm{ls}             \hat\beta_\text{ls}
    y_i^{\text{(new)}}                y_{i,\text{new}}
    a^{\mathrm{df}} + \mathrm{df}     (a)^{\mathrm{df}} + \mathrm{df}
    a^{bcd} + b c d                   a^{b c d} + b c d
    e^{\mathrm{RSS}}                  (e)^{\mathrm{RSS}}
    \Delta y_i / \Delta \hat x        \frac{(Δyᵢ)}{(Δx̂)}
    \Delta a + \Delta (b + c)         \Delta \cdot a + \Delta \cdot (b + c)
    \sigma_{\hat\beta_1}              \sigma_{β̂₁}
    \widehat{se}                      \hat{\mathrm{se}}
    mean(x) + x_i                     xbar + x_i
    1{,}000 + 1{,}234{,}567 + 0{,}5   1000 + 1234567 + 0.5
    10\,000.5 + x^2\,100              10000.5 + x^2 \cdot 100
    choose(n, 2) + pow(a, b)          \binom{n}{2} + a^b
    a \quad \text{(x bar)}            a
    abcd(x + 1) + nxbar(x + 1)        a b c d (x + 1) + n \bar{x} (x + 1)
    \log(n - k)! + \ln n!             \log((n - k)!) + \log(n!)
    2\text{ln(x)} + 1.96\,\text{s.e.}         2 \ln(x) + 1.96 \mathrm{se}
    a = 3 \hspace{1cm} b = 1          a = 3, b = 1
    \log {n \choose y} + 1            \log(\binom{n}{y}) + 1
    Σ -2·xᵢ·(yᵢ - a)                  \sum (-2 x_i (y_i - a))
    Σ - 2 Σxᵢ                         \Sigma - 2 \sum x_i
    \hat{\beta_1} + \widehat\beta_{1} + β̂₁         hat(beta_1) + beta1_hat + beta_hat_1
    \hat{y_i} + ŷᵢ + yhat[i]                        \hat{y}_i + \hat{y}_i + \hat{y}_i
    \varepsilon + ϵ + µ + 𝑥                         \epsilon + \epsilon + \mu + x
    \hat\sigma^2_\mathrm{MLE} + \hat{\sigma^2}      \hat{\sigma}_{\text{MLE}}^2 + \hat{\sigma}^2
    Sxy + S_{x,y} + S_{\rm tot} + x_{\max}          S_{xy} + S_{xy} + S_{tot} + x_{max}
    \mathrm{SE} + SE                                \text{SE} + \text{SE}
    RSS + R^2 + S_{xx}                              \mathrm{RSS} + R^2 + S_{xx}
    ABC + A + B + C                                 A*B*C + A + B + C
    nxbar + x_iy_i + s_xs_y                         n*\bar{x} + x_i*y_i + s_x*s_y
    x^{(i)} + x^{(2)} + y^{(n-1)}                   x_i + x_2 + y^{n-1}
    a[b + c] + x[i+1] + n[n+1] + A[i][j]            a*(b + c) + x_{i+1} + n*(n + 1) + A_{ij}
    \sum x_{2i} + \sum x_i                          \sum x_{2*i} + \sum x_i
    a_{12} + a_{ij}                                 a_{1,2} + a_{i,j}
    h_i(1 - p) + L(a + b) + L                       h_i*(1 - p) + L*(a + b) + L
"""
REACH = r"""
    \sum x_i - \bar{x}                              (\sum x_i) - \bar{x}
    \sum y_i - a - b x_i + c                        \sum (y_i - a - b x_i) + c
    \sum y_i - \sum x_i - z_i                       (\sum y_i) - \sum (x_i - z_i)
    \sum (\sum x_i/n - x_i)^2                       \sum_i ((\sum_i x_i/n) - x_i)^2
    \sum x_i \sum y_i                               (\sum x_i)(\sum y_i)
    \prod x_i \prod y_j                             (\prod x_i)(\prod y_j)
    \prod x_i / (\sum y_i)^2                        \frac{\prod x_i}{(\sum y_i)^2}
    \prod \frac{x_i}{\sum x_i}                      \prod (x_i / \sum x_i)
    \log 2\pi\sigma^2 \cdot y                       \log(2\pi\sigma^2) y
    \log x \log y + \ln x f(y)                      \log(x) \log(y) + \log(x) f(y)
    \sin^2 x + \sin^{-1} x + log10(x)               (\sin(x))^2 + \arcsin(x) + \log_{10} x
    1/2 x + x^23 + 2^-1 + x**y**2                   \frac12 x + x^{23} + 2^{-1} + x^{y^2}
    ||a| - |b|| + |a|b|c| + ||v||                   abs(abs(a) - abs(b)) + abs(a) b abs(c) + \|v\|_2
    {n \choose k} + {a \over b} + ½x + ∛x           \binom{n}{k} + \frac ab + \frac12 x + \sqrt[3]{x}
"""
SERIES = r"""
    \sum\sum x_{ij}                                 \sum_{i=1}^n \sum_{j=1}^n x_{ij}
    \sum_{i,j=1}^m x_{ij}                           \sum_{i=1}^m \sum_{j=1}^m x_{ij}
    \sum_{i<j} x_i x_j                              \sum_{j=1}^n \sum_{i=1}^{j-1} x_i x_j
    \sum_{1 \le i < j \le m} x_i x_j                \sum_{j=1}^m \sum_{i=1}^{j-1} x_i x_j
    \sum_{i \neq j} x_i x_j                         \sum_i \sum_{j \neq i} x_i x_j
    \sum_j \sum_{i \neq j} x_i                      \sum_j \sum_{\substack{i=1 \\ i \neq j}}^n x_i
    p_k + \sum_{j \neq k} p_j p_k                   p_k + \sum_{j=1, j \neq k}^n p_j p_k
    \sum_i \sum_{j > i} x_j                         \sum_i \sum_{j=i+1}^n x_j
    Σᵢ₌₁ⁿ xᵢ + ∑_(i=1)^n▒x_i                        \Sigma_{i=1}^n x_i + sum(x_i, i=1..n)
    \sum k x_i + \sum i^2                           \sum_i k x_i + \sum_i i^2
    \overline{xy} + mean(x_i^2)                     \frac{\sum x_i y_i}{n} + \frac{\sum x_i^2}{n}
    x_1 + x_2 + \cdots + x_{n-1} + x_n              \sum_{i=1}^n x_i
    y - x_1 - \dots - x_m                           y - \sum_{i=1}^m x_i
    1 + r + r^2 + ... + r^{n-1}                     \sum_{i=0}^{n-1} r^i
    1 \cdot 2 + 2 \cdot 3 + \cdots + n(n+1)         \sum_{i=1}^n i(i+1)
    n(n-1) \cdots 2 \cdot 1                         \prod_{i=1}^n i
    b_1 x_{i1} + \cdots + b_p x_{ip}                \sum_{j=1}^p b_j x_{ij}
"""
DERIVATIVES = r"""
    d/dx x^2 + \partial_x x^2 + (x^2)'              diff(x^2, x) + diff(x^2, x) + diff(x^2, x)
    \frac{d^2}{dx^2} x^3                            diff(x^3, x, 2)
    \frac{\partial}{\partial \sigma^2} \sigma       diff(sigma, sigma^2)
    \frac{\partial^2 (ab)}{\partial a \partial b^2}         diff(ab, b^2, a)
    \frac{d}{d+1} + \frac{d_i}{d_j}                 d/(d + 1) + d_i/d_j
    \frac{d}{da} a^2 \Big|_{a=b}                    \left. \frac{d}{da} a^2 \right|_b
    f^{(2)}(x) + \nabla g(b)                        f''(x) + diff(g(b), b)
"""
LAYOUT = r"""
    “2(x + 1) – 3”                                  2(x + 1) - 3
    $\displaystyle a \, b \; .$                     ab
    a {\color{red} + b} \textcolor{blue}{- c}       a + b - c
    \frac\mathbf{a}\mathbf{b} + {\bf x}_i           a/b + x_i
    \sin{\left(x \right)}^2 + \exp\{-x\}            (\sin(x))^2 + \exp(-x)
    &\overset{\eqref{eq:1}}{=} a \nonumber \\       = a
    \text{so } x = 1 \text{ (by linearity)}         x = 1
    x = 1 \quad \text{since } y > 0                 x = 1
    x = 1 \quad (\text{by } 3)                      x = 1
    \therefore x = 1 \quad y = 2                    => x = 1 and y = 2
    \begin{cases} a = 1 \\ b = 2 \end{cases}        a = 1, b = 2
    a, b > 0                                        a > 0 and b > 0
    w_i > 0, i = 1, \dots, n                        w_i > 0 \text{ for } 1 \le i \le n
    w_i + 1, i = 1, \dots, n                        w_i + 1 \text{ for all } i
    w_i > w_j \quad (i \neq j)                      w_i > w_j for i != j
    [[a, b], [c, d]]'                               \begin{pmatrix} a & b \\ c & d \\ \end{pmatrix}^\top
"""


@pytest.mark.parametrize(("text", "plain"), rows(NAMES + REACH + SERIES + DERIVATIVES + LAYOUT))
def test_spellings_of_one_tree(text, plain):
    assert read(text) == read(plain)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    rows(r"""
        \sum xi              x_i                \xi
        \sum Xi              X_i                \Xi
        e^-nλ                e^{-nλ}            e^{-n} λ
        \log[1-p]^n          \log[[1-p]^n]      [\log[1-p]]^n
        \ln a\sqrt{b}        \ln[a\sqrt{b}]     \ln[a] \sqrt{b}
        tr(AB)^{-1}          tr[(AB)^{-1}]      [tr(AB)]^{-1}
        gamma(a + b)         Gamma              \gamma
        e^2x                 e^{2x}             e^{2} x
        e^-ax                e^{-ax}            e^{-a} x
        SE^2                 \mathrm{SE}        S E
        a^{old}              a^{\text{old}}     a^{o l d}
        3{,}141              3141               3.141
        x_ij                 x_{ij}             x_i j
        y_pred               y_{pred}           y_p red
        1/2x                 1/(2x)             (1/2)x
        a/bc                 a/(bc)             (a/b)c
        sum(x_i)^2           sum((x_i)^2)       (sum(x_i))^2
        \sum x_{ij}          \sum_i             \sum_j
        \log(1-p)^n          \log[(1-p)^n]      [\log(1-p)]^n
        2 3                  23                 2 \cdot 3
        2\frac{1}{2}         2 + \frac{1}{2}    2 \cdot \frac{1}{2}
        p^x_i                p^{x_i}            p_i^x
        √xy                  √(xy)              (√x)y
        x = 1, x = 2         x = 1 or x = 2     x = 1 and x = 2
        x = 1 \quad (3)      \tag{3}            \cdot 3
    """),
)
def test_two_readings_are_both_spelt_out(text, first, second):
    assert f"`{first}` or `{second}`" in refusal(text).message


@pytest.mark.parametrize(
    ("text", "culprit", "words"),
    rows(r"""
        1 + \alpah                       \alpah       did you mean `\alpha`
        a (b + 1                         (            never closed
        (x + 1]                          ]            does not match
        a + b +                          +            missing
        a = b \implies c = d             \implies     new step
        x = 2 (dividing by 2)            dividing     why
        5% + 1                           %            0.05
        2 + 1e999999                     1e999999     digits
        \frac{dS}{da}                    S            depends on `a`
        1 + X^\top X                     X^\top       declare
        1 + (AB)^T                       (AB)^T       a transpose or a power
        1 + xᵀy                          xᵀ           a transpose or a power
        1 + X'X                          X'           a transpose or another name
        \sum N_h y_h                     N_h          \sum_h
        a = 2 -> b = 4                   ->           new step
        2 length(x)                      length       no known function
        1 - SSres + 1                    SSres        \mathrm{SSres}
        1 - ab/tot + 1                   ab/to        \mathrm{tot}
        1 + MS(A)                        MS           \mathrm{MS}
        2 \Sigma x_i                     \Sigma       \sum
        \Pi_i (1 - p_i)                  \Pi_i        \prod
        (ii) x = 2                       (ii)         \tag{ii}
        \text{not } x > 1                \text{not }   a denial
        p {}^nC_k                        {}^nC_k      \binom{n}{k}
        10C3 p                           10C3         \binom{10}{3}
        \sum_i=1^n x_i                   sum_i=1      sum_{i=1}
        \sum_{i=1}^n-1 x_i               ^n-1         ^{n-1}
        \text{log odds} = 0              \text{log odds}      a name or a remark
        2 log1p(x)                       log1p(       log(1 +
        2x =< 8                          =<           <=
        np.log(x)                        np.log       `log`
        x_i - x bar                      x bar        xbar
        1.96 x 2                         1.96 x 2     1.96 * 2
        a + 1 1/2                        1 1/2        (1 + 1/2)
        x^1/2                            ^1/2         ^{1/2}
        d2y/dx2                          d2y/dx2      d^2y/dx^2
        \sum x_t                         x_t          \sum_t
        x = 1 \quad (x \neq 0)           x \neq 0     assume
        a \text{ plus some } b           \text{ plus some }      why
    """),
)
def test_a_refusal_points_at_the_cause_and_gives_the_cure(text, culprit, words):
    problem = refusal(text)
    assert text[problem.place.column - 1 :][: problem.width] == culprit
    assert words in f"{problem.message} {problem.help}"


@pytest.mark.parametrize(
    "text",
    [
        r"x_1 + x_3 + \cdots + x_n",
        r"x_1 - x_2 + x_3 + \cdots + x_n",
        r"2 + 4 + \cdots + n",
        r"1 + 3 + 7 + \cdots + (2n-1)",
        r"1 + 3 + \cdots + 9^{9^{9^{9^n}}}",
        r"a + \cdots + a",
        r"x_1 + \cdots + x_{n-2} + x_n",
    ],
)
def test_dots_with_an_uncertain_pattern_are_refused(text):
    assert "dots" in refusal(text).message


@pytest.mark.parametrize(
    ("text", "reason"),
    rows(r"""
        \int_0^1 x \, dx                 integrals
        \lim_{n \to \infty} x            limits
        p(x|y)                           conditional
        P(X > 1)                         probabilities
        y \propto x                      proportional
        x_1 + x_2 + \cdots               infinite
        \operatorname{arg\,min}_a a^2    minima
        \hat\beta_{-i}                   subscripts of this form
        \text{Bias}^2(a)                 summaries
        \sum x_{(i)}                     order statistics
        y = \begin{cases} 1 & x > 0 \\ 0 & x < 0 \end{cases}      cases
    """),
)
def test_unchecked_notation_keeps_its_opener_and_says_why(text, reason):
    line = read("= " + text)
    assert (line.opener, line.body.text) == ("=", text)
    assert reason in line.body.reason


def test_spans_cover_what_a_sum_takes_in():
    text = r"2 \sum y_i - a - b x_i + c"
    product = read(text).body.args[0]
    assert text[slice(*product.span)] == r"2 \sum y_i - a - b x_i"
    assert text[slice(*product.args[1].span)] == r"\sum y_i - a - b x_i"


@pytest.mark.parametrize("name", ["a", "x_i", "y_{ij}", r"\hat\beta_1", r"\bar{x}_j", "β̂₀", "S_{xy}", "xᵢ"])
def test_a_name_that_is_met_again_has_its_own_place(name):
    first, second = read(f"{name} + {name}").body.args
    assert first == second == read(f"{{{name}}}").body
    assert (first.span, second.span) == ((0, len(name)), (len(name) + 3, 2 * len(name) + 3))


def test_a_tree_keeps_its_spans_but_not_its_hash_when_pickled():
    body = read(r"\sum \log x_i = \frac{d}{da} f'(a)").body
    before = pickle.dumps(body)
    assert {body: 1}[pickle.loads(before)]
    assert pickle.dumps(body) == before
    assert [node.span for node in walk(pickle.loads(before))] == [node.span for node in walk(body)]


def depth(node):
    return 1 + max(map(depth, node.children), default=0)


@pytest.mark.parametrize(
    "piece", ["(", "-", "x^", "x/", "x_{", r"\sum ", r"\log ", r"\hat", r"\sum_i x_j + \sum_j x_i + ", "xx"]
)
def test_lines_past_a_limit_are_refused(piece):
    count = MAX_LINE if piece == "xx" else 3 * MAX_DEPTH
    assert re.search("too deeply|limit", refusal(piece * count + "x").message)


def test_spoiled_lines_give_a_finished_tree_or_a_message():
    rng = random.Random(1)
    lines = [
        re.findall(r"\\[a-z]+ ?|.", row[0]) for row in rows(NAMES + REACH + SERIES + DERIVATIVES + LAYOUT)
    ]
    for _ in range(3000):
        pieces = list(rng.choice(lines))
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(pieces) + 1)
            pieces[place : place + rng.randint(0, 2)] = rng.sample(rng.choice(lines), rng.randint(0, 1))
        try:
            body = read("".join(pieces)).body
        except InvalidFile as refused:
            assert refused.problems, "".join(pieces)
        else:
            assert {type(node).__module__ for node in walk(body)} == {tree.__name__}, "".join(pieces)
            assert depth(body) <= MAX_DEPTH
