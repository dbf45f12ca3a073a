"""Short random files that are often nearly true: they test signs, conditions and ends of ranges."""

import random
import re
from collections.abc import Iterable
from typing import NamedTuple

# Each # becomes a smaller expression. Inside a sum, @ becomes a term in the index.
_LEAVES = ["a", "b", "a", "b", "n", "0", "1", "2", "-1", "1/2", "x_1", "x_n", r"\bar{x}", "x_k"]
_LEAVES += ["x_0", "x_2", "x_{n+1}", "x_{k+1}", "y_1", "k"]
_TERMS = ["x_i", "x_i", "y_i", "i", "a", "1", "x_{i+1}", r"(x_i - \bar{x})", "(i - 1)", "(n - i)"]
_TERMS += ["x_{i-1}", "x_k"]
_SHAPES = [
    "(#) + (#)", "(#) - (#)", "(#)(#)", r"\frac{#}{#}", "(#)^2", "(#)^3", "-(#)", r"\sqrt{#}", "abs(#)",
    r"\log(#)", "e^{#}", "(#)^{n}", "(#)^{n-1}", "(#)^{a}", r"\sqrt[3]{#}", "(#)^{3/2}", r"\cos(#)", "(#)!",
    "sign(#)", "max(#, #)", r"\mathbf{1}(# = #)",
]  # fmt: skip
_SERIES = [
    r"(\sum_{i=1}^{n} (@))", r"(\sum_{i=2}^{n} (@))", r"(\sum_{i=1}^{n-1} (@))", r"(\prod_{i=1}^{n} (@))",
    r"(\sum_{i=0}^{n} (@))", r"(\sum_{i=1, i \neq k}^{n} (@))", r"(\prod_{i=2}^{n} (@))",
    r"(\sum_{i=m}^{n} (@))", r"(\sum_{i=-n}^{n} (@))", r"(\sum_{i=0}^{n-1} (@))",
]  # fmt: skip
# Rules that hold only sometimes. P, Q and R are expressions; U and V are terms of a sum.
_RULES = [
    (r"\sqrt{(P)^2}", "P"), (r"\sqrt{(P)(Q)}", r"\sqrt{P} \sqrt{Q}"), (r"\log((P)^2)", r"2 \log(P)"),
    ("((P)^{Q})^{R}", "(P)^{(Q)(R)}"), ("(P)^{Q} (P)^{R}", "(P)^{(Q) + (R)}"), ("abs(P)", "P"),
    (r"e^{\log(P)}", "P"), (r"(\sqrt{P})^2", "abs(P)"), ("((P)(Q))^{R}", "(P)^{R} (Q)^{R}"),
    ("(P)(Q) = (P)(R)", "Q = R"), ("P = Q", "(P)^2 = (Q)^2"), ("P < Q", "(P)(R) < (Q)(R)"),
    ("P = Q", r"\log(P) = \log(Q)"), (r"P \le Q", r"\frac{1}{P} \ge \frac{1}{Q}"), ("(P)^{R} = 0", "P = 0"),
    ("(P)^{R} = (Q)^{R}", "P = Q"), ("P = (Q)(R)", r"\frac{P}{Q} = R"), ("P > Q", r"\implies R \ge 0"),
    ("P = 0", r"\implies Q = R"), ("P", r"\ge 0"), ("P", "> Q"), ("(P)^2 + abs(Q)", "> 0"), ("P", "Q"),
    (r"\frac{d}{da} (P)(Q)", r"(Q) \frac{d}{da} (P)"), (r"\frac{d}{da} abs(P)", r"\frac{d}{da} (P)"),
    (r"\sum_{i=1}^{n} (U)", r"\sum_{i=2}^{n} (U)"), (r"\sum_{i=1}^{n} (U)^2 = 0", r"\sum_{i=1}^{n} (U) = 0"),
    (r"\sum_{i=1}^{n} (U)(V)", r"\le (\sum_{i=1}^{n} (U)^2) + \sum_{i=1}^{n} (V)^2"),
    (r"\log \prod_{i=1}^{n} (U)", r"\sum_{i=1}^{n} \log(U)"), ("U > 0", r"\implies P > 0"),
    ("U = V", r"\implies \sum_{i=2}^{n} (U) = \sum_{i=1}^{n} (V)"), (r"\prod_{i=1}^{n} (U)", r"\ge 0"),
    ("U > V", r"\implies \sum_{i=1}^{n} (U) > \sum_{i=1}^{n} (V)"), (r"U = V \land P = Q", r"\implies P = Q"),
    (r"U = a \land \sum_{i=1}^{n} (V) = b", r"U = a \land P = b"), (r"\sum_{i=1}^{n} \log(U)", "> 0"),
    (r"\sum_{i=0}^{n} \binom{n}{i} (P)^i (Q)^{n-i}", "((P) + (Q))^n"),
    (r"\sum_{i=0}^{n} i \binom{n}{i} (P)^i", "n (P) (1 + (P))^{n-1}"),
    (r"\sum_{i=1}^{n} \binom{n}{i} (U)^i", "(1 + (P))^n - 1"),
    (r"\sum_{i=1}^{n} \log(U)", r"\le n \log(\frac{1}{n} \sum_{i=1}^{n} (V))"),
    (r"(P) \log(\frac{Q}{P})", r"\le (Q) - (P)"), (r"\sum_{i=m}^{n} (U)", r"\sum_{i=m+1}^{n} (U) + (P)"),
    (r"\frac{d}{d x_k} \sum_{i=0}^{n} x_i (U)", "P"), ("(1 + (P))^n", r"\ge 1 + n (P)"), ("2^n", "> P"),
    (r"\sum_{i=1}^{2n} (U)", r"\ge \sum_{i=1}^{n} (V)"), (r"\sum_{i=1}^{n} \frac{1}{U}", r"\le P"),
    (r"\sum_{i=1}^{n} (U) \mathbf{1}(i = P)", "Q"), ("sign((P)(Q))", "sign(P)"), ("(P) sign(Q)", "abs(P)"),
    ("(P)^2", r"\le \sum_{i=1}^{n} (U)^2"), (r"\sum_i x_i \log(U)", r"\le \log(\sum_i x_i (U))"),
    (r"\sum_i x_i (U)", r"\le (P) \sum_i x_i"), (r"\sum_i x_i (U)", r"\ge \sum_i (V)"),
    (r"\sum_i \sum_j w_{ij} (U) x_j", r"\sum_i \sum_j w_{ji} (V) x_j"), (r"\log(P)", r"\ge 1 - \frac{1}{Q}"),
]  # fmt: skip
_ASSUMPTIONS = [
    "a > 0", r"a \ge 0", "a < 0", r"b \neq 0", "b > 1", "a < b", "a = b", "x_i > 0", r"x_i \ge 0", "x_i = a",
    r"n \ge 2", r"\sum x_i = 0", "a b = 0", "x_i^2 = x_i", r"y_i \le x_i", "a b > 0", "a = 0", "n = 1",
    "x_{i+1} = x_i + a", "x_{i+1} > x_i", "x_i > 1", "x_i = a x_{i-1}", "y_i = x_{i+1}", "x_{i-1} > 0",
    "x_1 = 0", "x_i = i", "x_i = x_j", r"x_i = 0 \text{ for } i > 1", r"x_i x_j = 0 \text{ for } i \neq j",
    "k > 1", "k < n", r"x_i < x_j \text{ for } i < j", r"x_i > 0 \text{ for } i \neq k", "x_i y_i = 1",
    "x_k = 0", "i x_i = 1", r"x_i \in \{0, a\}", "e^{x_i} = a", "x_i^2 < b",
    "w_{ij} = w_{ji}", "w_{ij} = a w_{ji}", r"\sum x_i = 1",
]  # fmt: skip


class Family(NamedTuple):
    """P, Q and R in a rule become expressions, and U and V terms of a sum."""

    rules: list[tuple[str, str]]
    assumptions: list[str]
    leaves: list[str]
    shapes: list[str]
    terms: list[str]
    series: list[str]
    declarations: tuple[str, ...] = ("",)
    # What an expression is put into when it stands alone.
    frames: tuple[str, ...] = ("#",)


NUMBERS = Family(_RULES, _ASSUMPTIONS, _LEAVES, _SHAPES, _TERMS, _SERIES)
_NESTED = NUMBERS._replace(
    leaves=[*_LEAVES, "m", "-a", "-2", r"\pi"],
    shapes=[
        *_SHAPES, "(#)^{#}", "(#)^{#}", "(-1)^{#}", "(#)^{-n}", r"\binom{#}{#}", r"\Gamma(#)", r"\sin(#)",
        r"\cos(\pi (#))", r"\arctan(#)", r"\arcsin(#)", r"\tanh(#)", r"\sqrt[n]{#}", r"\frac{d}{da} (#)",
        r"\frac{d}{d x_k} (#)",
    ],
    terms=[*_TERMS, "i", "-1", "(2i)", "n", r"\binom{n}{i}", "x_{n+1-i}", r"(\sum_{j=1}^{i} x_j)", "(i - k)"],
    series=[*_SERIES, *_SERIES[3::3], r"(\prod_{i=0}^{n-1} (@))", r"(\prod_{i=1, i \neq k}^{n} (@))"],
)  # fmt: skip
# Sums are brought to the range 1 to n, and the terms that this adds may have no value.
_ENDS = ["{i=2}^{n}", "{i=1}^{n-1}", "{i=0}^{n-1}", "{i=2}^{n-1}", "{i=3}^{n}", r"{i=1, i \neq k}^{n}"]
_EDGES = NUMBERS._replace(
    rules=[
        (before.replace("S", sign + "_" + ends), after.replace("S", sign + "_" + ends))
        for ends in _ENDS
        for sign in (r"\sum", r"\sum", r"\prod")
        for before, after in (
            ("S (U)", "> P"), ("S (U)", r"\le P"), ("(P)^2 S (U)", "> 0"), ("S (U)", "S (V)"),
            ("S (U) > 0", r"\implies P \neq 0"), ("S (U) = b", "(P) S (U) = (P) b"),
        )
    ],
    assumptions=[
        *_ASSUMPTIONS, *["x_1 = 0", "x_n = 0", "x_i = 0", "a = 0", "x_1 = a - 1", "y_i = |x_i|"] * 4,
    ],
    leaves=["0", "1", "a", "n", "x_1", "x_n", "x_0", "y_3"],
    shapes=[
        r"\frac{1}{#}", r"\frac{1}{(#)^2}", "e^{1/(#)}", "(#)!", r"\log(#)", r"\sqrt{#}", "(#)^{n-i}",
        "(#)^{i-2}", "(#)(#)", "abs(#)",
    ],
    series=[],
)  # fmt: skip
RANDOM = Family(
    rules=[
        ("E[(P)(Q)]", "E[P] E[Q]"), ("Var(P + Q)", "Var(P) + Var(Q)"), ("Cov(P, Q)", "0"), ("Var(P)", "0"),
        ("Var(P)", "> 0"), ("E[P]", "E[Q]"), ("E[(P)^2]", r"\ge E[P] E[Q]"), ("E[P]", r"\ge 0"),
        ("P = Q", r"\implies E[R] = 0"), ("E[P] = 0", r"\implies P = 0"), ("E[(P)(Q)]", "(P) E[Q]"),
        ("(P)(Q) = 0", r"\implies E[P] E[Q] = 0"), (r"Var(\sum_i (U))", r"\sum_i Var(U)"),
        (r"E[\sum_i (U)]", "n E[P]"), ("Cov(U, V)", "0"),
        (r"\sum_i \sum_j Cov(U, W_j)", r"\sum_i Cov(U, W_i)"), (r"E[\prod_i (U)]", r"\prod_i E[U]"),
        (r"E[(P) e^{\sum_i (U)}]", r"E[P] \prod_i E[e^{U}]"), ("e^{E[P]}", r"\le E[e^{Q}]"),
        (r"E[(P) \prod_{i=2}^{n} (U)]", r"E[P] E[\prod_{i=2}^{n} (U)]"), (r"E[\log(P)]", r"\le \log(E[P])"),
        ("Var(P)", r"\le 1/4"), ("E[(P)(Q)]", r"\le E[Q]"),
        ("SD(a (P))", "a SD(P)"), ("Corr(P, Q)", "1"), (r"E[\mathbf{1}(P = 1)]", "E[P]"),
    ],
    assumptions=[
        "E[X] = 0", "E[Y] = a", "Var(X) = 1", "Var(Y) = 0", "Cov(X, Y) = 0", "X > 0", "X Y = 0", "X^2 = X",
        "Y = a X", "E[W_i] = 0", "E[W_i] = x_i", "Var(W_i) = a", "W_i > 0", "E[W_1] = 1", "Cov(X, W_i) = 0",
        r"Cov(W_i, W_j) = a \text{ for } i \neq j", "E[W_{i+1}] = E[W_i]", r"X \le Y", "k > 1",
        r"X \in \{0, 1\}", r"W_i \in \{-1, a\}", r"X = 0 \lor Y = 0", "SD(W_i) = a", r"0 \le X \le 1",
    ],
    leaves=["X", "Y", "X", "Y", "a", "1", "W_1", "W_2", "W_n", "W_k", r"\bar{W}", "E[X]"],
    shapes=["(#) + (#)", "(#) - (#)", "(#)(#)", "(#)^2", "a (#)", "abs(#)", r"\frac{1}{#}", "e^{#}", "E[#]"],
    terms=["W_i", "W_i", "x_i W_i", "W_{i+1}", "X", "W_1", r"(W_i - \bar{W})", "W_k"],
    series=_SERIES[:3],
    declarations=(
        "random: [X, Y, W_i]", "independent: [X, Y, W_i]", "uncorrelated: [X, Y, W_i]",
        "independent: [X, Y], random: [W_i]", "independent: [W_i], random: [X, Y]",
        "independent: [X, W_i], uncorrelated: [X, Y]",
    ),
    frames=("#", "E[#]", "Var(#)"),
)  # fmt: skip
_SQUARES = "matrix: {A: [n, n], B: [n, n], X: [n, p]}, vector: {u: n, v: n}"
MATRICES = Family(
    rules=[
        ("(P)(Q)", "(Q)(P)"), ("(P)^T", "P"), ("P", "Q"), ("(P)(Q) = (P)(R)", "Q = R"), ("tr(P)", "tr(Q)"),
        (r"\det((P)(Q) + (P)(R))", r"\det(Q + R) \det(P)"), (r"\det(P + Q)", r"\det(P) + \det(Q)"),
        ("u^T (P) u", r"\ge 0"), ("u^T (P) v", "v^T (Q) u"), (r"\det(P)", "> 0"), ("tr(P)", r"\ge 0"),
        ("(P) u = 0", "u = 0"), ("(P) u = v", "u = (P)^{-1} v"), ("c (P) u = (Q) v", "(P) u = (Q) v"),
        ("P = Q", r"\implies (R) u = 0"), ("(u^T v) (P) u = 0", "(P) u = 0"), ("(P)^2", "P"),
        (r"\nabla_u u^T (P) u", "2 (P) u"), ("(P)(Q) = I", "(Q)(P) = I"), ("u^T (P) u = 0", "(Q) u = 0"),
        ("(P)^T (P) = 0", "Q = 0"), ("P = Q", r"\implies \det(R) \neq 0"), ("u^T (P) u", r"\le u^T u"),
        (r"\det(c I + (P)(Q))", r"\det(c I + (Q)(R))"), (r"\det(A + u v^T (P))", r"\det(A) + v^T (Q) u"),
        (r"\det(c I + X^T (P) X)", r"\det(c I + (P) X X^T)"), (r"(P) u \neq 0", r"\implies u^T (Q) u > 0"),
        ("(u - v)^T (P) (u - v)", r"\ge 0"), ("(u^T v)^2", r"\le (u^T (P) u)(v^T (Q)^{-1} v)"),
        ("u^T (P) u - 2 v^T u", r"\ge -v^T (Q)^{-1} v"),
        (r"\mathbf{1}^T (P) u", r"n \sum u_i"), (r"\|P\|_F^2", r"\langle P, Q \rangle"),
    ],
    assumptions=[
        "A B = B A", "A^2 = A", "A^T A = I", "A B = 0", "A = B^T", "A u = c u", "u^T v = 0", "u^T u = 1",
        "c > 0", "B v = 0", "A + B = I", "X^T u = 0", r"\det(A) \neq 0", "A^T = -A", "n = 2",
        "A = A^T", "A B = c I", "X X^T = I", "X^T X = I",
    ],
    leaves=[
        "A", "B", "A", "B", "A^T", "X X^T", "u v^T", "u u^T", "(A - I)", "X (X^T X)^{-1} X^T",
        r"\mathbf{1} \mathbf{1}^T",
    ],
    shapes=["(#) + (#)", "(#) - (#)", "(#)(#)", "(#)(#)", "(#)^T", "(#)^{-1}", "c (#)", "(#)^2"],
    terms=["1"],
    series=[],
    declarations=(_SQUARES, _SQUARES + ", symmetric: [A]", _SQUARES + ", positive_definite: [A]"),
    frames=("#", "tr(#)", r"\det(#)", r"\det(c I + #)", "u^T (#) u", r"\nabla_u u^T (#) v", r"\|(#) u\|"),
)  # fmt: skip
ENTRIES = MATRICES._replace(
    rules=[
        ("((P)(Q))_{ij}", r"\sum_{k=1}^n (P)_{ik} (Q)_{kj}"), ("(P)_{ij}", "(P)_{ji}"),
        ("(P)_{ii}", r"\ge 0"), ("((P)(Q))_{ij}", r"\sum_{k=2}^n (P)_{ik} (Q)_{kj}"), ("(P)_{ii}", r"\le 1"),
        ("(P)_{ij}", "(Q)_{ij}"), ("((P)(Q))_{1n}", r"(P)_{11} (Q)_{1n} + \sum_{k=2}^n (P)_{1k} (Q)_{kn}"),
        ("(P)_{ii} = 0", "P = 0"), (r"\sum_{i=1}^n (P)_{ii}", "tr(Q)"),
        (r"\sum_{i=1}^{n-1} (P)_{ii}", "tr(P)"), ("(P)_{ij} = 0", "Q = 0"),
        (r"\sum_{i=1}^n u_i ((P) v)_i", "u^T (P) v"),
        (r"\sum_{i=1}^n ((P) u)_i^3", r"\sum_{i=1}^n ((Q) u)_i^3"),
        (r"\sum_{j \neq i} (P)_{ij}^2", "((P)(P)^T)_{ii} - (P)_{ii}^2"),
        ("((P) u)_i > 0", r"\implies u^T v > 0"),
        (r"\sum_{i=1}^n \sum_{j=1}^i (P)_{ij}", r"\sum_{i=1}^n \sum_{j=i}^n (Q)_{ij}"), ("(P)_{ij}", "0"),
        (r"\frac{\partial}{\partial u_j} u^T (P) u", "2 ((P) u)_j"),
        (r"((P) u)_i = 0 for i > 1", "(P) u = 0"),
        (r"\frac{\partial}{\partial A_{ij}} tr(A (P))", "(P)_{ji}"),
        ("((P) u)_1 = 0", r"\implies ((Q) u)_i = 0"), (r"\sum_{i=1}^n v_i ((P) u)_i^2", r"\ge 0"),
        (r"E[((P) u)_i]", r"\sum_{j=1}^n (P)_{ij} E[u_j]"), (r"Var(((P) u)_i)", "c ((P)(Q))_{ii}"),
        ("Cov(u_i, ((P) u)_j)", "c (P)_{ji}"), ("(P)_{ij}", r"\mathbf{1}\{i = j\}"),
        (r"\sum_{i=1}^{n-1} u_{i+1} ((P) u)_i", r"\sum_{i=2}^n u_i ((Q) u)_{i-1}"),
    ],
    assumptions=[
        *MATRICES.assumptions, "v_i > 0", "u_i = v_i", "A_{ii} = 1", r"A_{ij} = 0 for i \neq j",
        "(A u)_i = 0", "A_{ij} = A_{ji}", "u_1 = 0", "(A B)_{ii} > 0", "Var(u) = c I", "E[u_i] = c",
        r"\sum_{j=1}^n A_{ij} = 1",
    ],
    declarations=(*MATRICES.declarations, *[_SQUARES + ", random: u, constant: [A, B, X]"] * 2),
)  # fmt: skip
_LISTED = "vector: {x_i: p, z_i: p, u: p, v: p}, matrix: {A: [p, p], B_i: [p, p]}"
VECTORS = Family(
    rules=[
        ("P", "Q"), (r"\sum_i (U)", "n (P)"), (r"\sum_i (U)(V)^T", r"\sum_i (V)(U)^T"),
        ("(P)^T (Q)", r"\ge 0"), (r"\sum_i (U)^T (V)", r"tr(\sum_i (V)(U)^T)"),
        (r"\sum_i w_i (U)(V)^T (P)", r"\sum_i w_i ((P)^T (V)) (U)"),
        (r"\sum_i (U)(P)^T (V)", r"\sum_i (U)(V)^T (Q)"), (r"\sum_i (U)^T (V)", r"\ge 0"),
        (r"\sum_i (U)", "0"), (r"u^T (\sum_i w_i (U)(U)^T) u", r"\ge 0"), (r"\det(\sum_i (U)(U)^T)", "> 0"),
        ("P = 0", r"\implies Q = 0"), (r"\det(a I + \sum_{i=2}^{n} B_i)", "> 0"),
        (r"\sum_{i=2}^{n} (U)", r"\sum_i (U) - (P)"), (r"\nabla_u \sum_i (U)^T (V)", r"\sum_i (V)"),
        (r"\nabla_{x_k} \sum_i \|U\|^2", "2 (P)"), (r"\nabla_u \sum_i (U)", r"\sum_i (V) x_i^T"),
        (r"\sum_i (U) = 0", r"\sum_i B_i (U) = 0"),
        (r"\sum_i (U)(U)^T u = v", r"u = (\sum_i (V)(V)^T)^{-1} v"), ("U = V", r"\sum_i (U) = \sum_i (V)"),
        (r"\sum_i \sum_j c_{ij} (U) x_j^T", r"\sum_i \sum_j c_{ji} x_j (V)^T"), ("U = V", r"\implies P = Q"),
        (r"\sum_i \sum_{j=1}^{i} x_j^T (U)", r"\sum_i \sum_{j=i}^{n} x_j^T (V)"),
        (r"\sum_i (U)^T (\sum_j x_j x_j^T)^{-1} (V)", "p"), (r"\sum_i (U)^T (V)", r"\le \sum_i \|U\|^2"),
        (r"\sum_i \|U\|^2 = 0", "V = 0"),
    ],
    assumptions=[
        r"\bar{x} = 0", "x_i^T x_i = 1", r"x_i^T x_j = 0 \text{ for } i \neq j", "z_i = A x_i",
        "z_i = x_i + u", "w_i > 0", "w_i < 0", "w_i = x_i^T u", "A x_i = w_i x_i", "B_i u = v", "B_i^2 = B_i",
        "x_i = u", "a > 0", "x_{i+1} = A x_i", r"x_i = 0 \text{ for } i > 1", r"\sum_i x_i x_i^T = I",
        "x_i^T u = 0", "n = 2", "x_1 = 0", "B_i = x_i x_i^T", r"\sum_i w_i = 1", "c_{ij} = c_{ji}",
        "w_i x_i = z_i", "x_k = u", "p = 1",
    ],
    leaves=["u", "v", r"\bar{x}", r"\bar{z}", "x_1", "x_n", "x_k", "z_k", "x_{n+1}"],
    shapes=[
        "(#) + (#)", "(#) - (#)", "A (#)", "A^T (#)", "((#)^T (#)) (#)", "a (#)", "e^{u^T (#)} (#)",
        r"\frac{#}{u^T (#)}",
    ],
    terms=[
        "x_i", "x_i", "x_i", "z_i", "w_i x_i", "u", r"(x_i - \bar{x})", "B_i u", "B_i x_i", "B_i^{-1} x_i",
        "x_{i+1}", "x_k", "i x_i", "(x_i - u)",
    ],
    series=[series for series in _SERIES if "prod" not in series],
    declarations=(_LISTED, _LISTED + ", symmetric: [B_i]", _LISTED + ", positive_definite: [A, B_i]"),
    frames=("#", r"\|#\|^2", r"\nabla_u (#)", r"\nabla_{x_k} v^T (#)", r"\sum_k (#) x_k^T", "z_k^T (#)"),
)  # fmt: skip
RANDOM_VECTORS = VECTORS._replace(
    rules=[
        ("E[(P)(Q)^T]", "E[P] E[Q]^T"), ("E[(P)^T (Q)]", "E[P]^T E[Q]"), ("Cov(U, V)", "0"), ("Var(P)", "0"),
        ("Cov(P, Q)", "Cov(Q, P)"), (r"Var(\sum_i (U))", r"\sum_i Var(U)"), (r"E[\sum_i (U)]", "n E[P]"),
        (r"Var(\sum_i (U))", "n A"), ("E[y_k (P)]", "E[y_k] E[P]"), ("u^T Cov(P, Q) u", r"\ge 0"),
        ("E[P]", "0"), (r"E[\sum_i (U)^T (V)]", "n tr(A)"), (r"E[y_1 (P) (Q)^T]", "E[y_1 (P)] E[Q]^T"),
        ("Cov(P, Q)", "0"),
    ],
    assumptions=[
        "E[x_i] = 0", "E[x_i] = u", "Var(x_i) = A", "E[y_i] = 0", "E[y_i x_i] = 0", "E[x_i x_i^T] = I",
        "k > 1", r"Cov(x_i, x_j) = A \text{ for } i \neq j", "Cov(x_i, z_i) = 0", "E[z_1] = v", "z_i = A x_i",
    ],
    leaves=["u", r"\bar{x}", "x_1", "x_2", "z_1", "z_2", "x_k", "y_1 x_2", "y_2 x_2"],
    shapes=["(#) + (#)", "(#) - (#)", "A (#)", "((#)^T (#)) (#)", "E[#]", "(u^T (#)) (#)"],
    terms=["x_i", "x_i", "z_i", "y_i x_i", "y_i u", "w_i x_i", r"(x_i - \bar{x})", "x_{i+1}", "x_k", "x_1"],
    series=_SERIES[:3],
    declarations=tuple(
        f"{_LISTED}, constant: [A], random: [x_i, y_i, z_i], {related}"
        for related in (
            "independent: [x_i]", "independent: [x_i, y_i, z_i]", "uncorrelated: [x_i, y_i, z_i]",
            "independent: ['(x_i, y_i)', z_i]", "independent: '(x_i, z_i)'",
        )
    ),
    frames=("E[#]", "Var(#)", "Cov(#, x_k)", r"E[y_1 (#)^T \bar{x}]"),
)  # fmt: skip


def _expression(rng: random.Random, family: Family, depth: int, is_term: bool) -> str:
    if not depth or rng.random() < 0.25:
        return rng.choice(family.terms if is_term else family.leaves)
    if family.series and not is_term and rng.random() < 0.3:
        return rng.choice(family.series).replace("@", _expression(rng, family, depth - 1, True))
    return re.sub("#", lambda _: _expression(rng, family, depth - 1, is_term), rng.choice(family.shapes))


def trap(rng: random.Random) -> str:
    family = rng.choice([NUMBERS, NUMBERS, _EDGES, RANDOM, MATRICES, ENTRIES, VECTORS, RANDOM_VECTORS])
    deepest = 1 if family.declarations[1:] else 2
    fillings = {hole: _expression(rng, family, rng.randint(0, deepest), hole in "UV") for hole in "PQRUV"}
    lines = (
        re.sub(r"[PQRUV](?!ar)", lambda hole: fillings[hole[0]], line) for line in rng.choice(family.rules)
    )
    return _file(rng, family, lines, rng.randint(0, 3))


def expression(rng: random.Random) -> str:
    """A file of one line, which is an expression."""
    family = rng.choice([_NESTED] * 4 + [RANDOM, MATRICES, VECTORS, RANDOM_VECTORS])
    line = _expression(rng, family, rng.randint(2, 3), False)
    return _file(rng, family, [rng.choice(family.frames).replace("#", line)], rng.randint(0, 2))


def _assumption(rng: random.Random, family: Family) -> str:
    """Often its sides cancel, or it holds only where no index meets its guard."""
    term, other = (_expression(rng, family, rng.randint(0, 1), True) for _ in range(2))
    left = f"E[{term}]" if family is RANDOM and rng.random() < 0.5 else term
    right = rng.choice([left, f"{left} + a", other, "0", "1", "a"])
    guard = rng.choice(["", "", r"i \neq 1", "i < n", r"i \neq k", "i > 2", "i > m"])
    return f"{left} {rng.choice(['=', '=', '>', '<=', '>=', '!='])} {right}" + f" for {guard}" * bool(guard)


def _file(rng: random.Random, family: Family, lines: Iterable[str], count: int) -> str:
    declared = rng.choice(family.declarations)
    chosen = rng.sample(family.assumptions, count)
    if "vector" not in declared and rng.random() < 0.3:
        chosen.append(_assumption(rng, family))
    assumptions = "".join(f"  - {a}\n" for a in chosen)
    keys = f"declare: {{{declared}}}\n" * bool(declared) + f"assume:\n{assumptions}" * bool(assumptions)
    return keys + "steps: |\n" + "".join(f"  {line}\n" for line in lines)
