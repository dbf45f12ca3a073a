"""Short random files that are often nearly true: they test signs, conditions and ends of ranges."""

from __future__ import annotations

import random
import re

# Each # becomes a smaller expression. Inside a sum, @ becomes a term in the index.
_LEAVES = ["a", "b", "a", "b", "n", "0", "1", "2", "-1", "1/2", "x_1", "x_n", r"\bar{x}", "x_k"]
_TERMS = ["x_i", "x_i", "y_i", "i", "a", "1", "x_{i+1}", r"(x_i - \bar{x})", "(i - 1)", "(n - i)"]
_SHAPES = [
    "(#) + (#)", "(#) - (#)", "(#)(#)", r"\frac{#}{#}", "(#)^2", "(#)^3", "-(#)", r"\sqrt{#}", "abs(#)",
    r"\log(#)", "e^{#}", "(#)^{n}", "(#)^{n-1}", "(#)^{a}", r"\sqrt[3]{#}", "(#)^{3/2}", r"\cos(#)", "(#)!",
]  # fmt: skip
_SERIES = [
    r"(\sum_{i=1}^{n} (@))", r"(\sum_{i=2}^{n} (@))", r"(\sum_{i=1}^{n-1} (@))", r"(\prod_{i=1}^{n} (@))",
    r"(\sum_{i=0}^{n} (@))", r"(\sum_{i=1, i \neq k}^{n} (@))", r"(\prod_{i=2}^{n} (@))",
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
]  # fmt: skip
_ASSUMPTIONS = [
    "a > 0", r"a \ge 0", "a < 0", r"b \neq 0", "b > 1", "a < b", "a = b", "x_i > 0", r"x_i \ge 0", "x_i = a",
    r"n \ge 2", r"\sum x_i = 0", "a b = 0", "x_i^2 = x_i", r"y_i \le x_i", "a b > 0", "a = 0", "n = 1",
    "x_{i+1} = x_i + a", "x_{i+1} > x_i", "x_i > 1",
]  # fmt: skip


def _expression(rng: random.Random, leaves: list[str], depth: int) -> str:
    if not depth or rng.random() < 0.25:
        return rng.choice(leaves)
    if leaves is _LEAVES and rng.random() < 0.3:
        return rng.choice(_SERIES).replace("@", _expression(rng, _TERMS, depth - 1))
    return re.sub("#", lambda _: _expression(rng, leaves, depth - 1), rng.choice(_SHAPES))


def trap(rng: random.Random) -> str:
    fillings = {
        hole: _expression(rng, _TERMS if hole in "UV" else _LEAVES, rng.randint(0, 2)) for hole in "PQRUV"
    }
    lines = (re.sub("[PQRUV]", lambda hole: fillings[hole[0]], line) for line in rng.choice(_RULES))
    assumptions = "".join(f"  - {a}\n" for a in rng.sample(_ASSUMPTIONS, rng.randint(0, 3)))
    return (
        ("assume:\n" + assumptions) * bool(assumptions)
        + "steps: |\n"
        + "".join(f"  {line}\n" for line in lines)
    )
