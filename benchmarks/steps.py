"""True steps for benchmarks and property tests: laws of algebra with their holes filled at random.

In a law, <a> is a number, <p> a positive one, <x:i> a term in the data at index i, <w:i> a positive term,
<k> a small whole number, <R> a random variable, <A> a square matrix and <u> a vector.
A digit tells holes of one kind apart. `size` makes every filling that many times as long.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress, cycle, product


@dataclass(frozen=True)
class Case:
    keys: str
    before: str
    after: str

    @property
    def text(self) -> str:
        return f"{self.keys}steps: |\n  {self.before}\n  {self.after}\n"


POSITIVE = "assume: [p > 0, q > 0, w_i > 0]\n"
RANDOM = "declare: {random: [X, Y, Z]}\n"
SAMPLE = "declare: {independent: [X_i]}\nassume:\n  - E[X_i] = \\mu\n  - Var(X_i) = \\sigma^2\n"
MATRICES = "declare:\n  matrix: {A: [n, n], B: [n, n], X: [n, m]}\n  vector: {u: n, v: n, z: m}\n"

# Each law is the keys of its file, the line before and the line after.
LAWS = {
    "sums": [
        ("", r"\sum (<x:i>)(<x2:i>)", r"\sum (<x2:i>)(<x:i> - <k>) + <k> \sum (<x2:i>)"),
        ("", r"\sum_{i=1}^{n} (<x:i> + <a>)^2", r"\sum (<x:i>)^2 + 2(<a>) \sum (<x:i>) + n(<a>)^2"),
        ("", r"\sum (x_i - \bar{x})(<x:i>)", r"\sum (x_i - \bar{x})(<x:i> + <a>)"),
        ("", r"\sum (y_i - \bar{y})(<x:i>)", r"\sum y_i (<x:i>) - \frac{1}{n} \sum y_i \sum (<x:i>)"),
        (
            "",
            r"\frac{\partial}{\partial t} \sum (<x:i> - t(<x2:i>))^2",
            r"-2 \sum (<x2:i>)(<x:i> - t(<x2:i>))",
        ),
        (
            "",
            r"\sum_{i=1}^{n} \sum_{j=1}^{n} (<x:i>)(<x2:j>)",
            r"\left(\sum_i (<x2:i>)\right) \sum_j (<x:j>)",
        ),
    ],
    "equations": [
        ("", r"<k> \sum (<x:i> - t) = 0", r"t = \frac{1}{n} \sum (<x:i>)"),
        ("", r"\sum (<x:i>)(y_i - t(<x:i>)) = 0", r"t \sum (<x:i>)^2 = \sum y_i (<x:i>)"),
        ("", r"t (<k> + \sum x_i^2) = <a>", r"t = \frac{<a>}{<k> + \sum x_i^2}"),
        ("", r"t \sum x_i = <a> + \sum (<x:i>)", r"t = \frac{<a> + \sum (<x:i>)}{n \bar{x}}"),
        ("", r"s + t = <a> \land s - t = <a2>", r"2s = <a> + <a2> \land t = <a> - s"),
        ("assume: \\sum x_i = 0\n", r"\sum (x_i + <a>)^2 = t", r"\sum x_i^2 = t - n(<a>)^2"),
    ],
    "likelihoods": [
        (POSITIVE, r"\log\frac{<p>}{(<p2>)^{<k>}}", r"\log(<p>) - <k> \log(<p2>)"),
        (POSITIVE, r"\log \prod (<w:i>) e^{<x:i>}", r"\sum \log(<w:i>) + \sum (<x:i>)"),
        (POSITIVE, r"\prod (<p>) e^{-t(<x:i>)}", r"(<p>)^n e^{-t \sum (<x:i>)}"),
        (POSITIVE, r"\sqrt{(<p>)(<a>)^2}", r"\sqrt{<p>} \cdot |<a>|"),
        (POSITIVE, r"\frac{d}{dt} \sum \log(<w:i> + e^{t})", r"\sum \frac{e^{t}}{<w:i> + e^{t}}"),
        (POSITIVE, r"\sum \frac{<x:i> - t}{<w:i>}", r"\sum \frac{<x:i>}{<w:i>} - t \sum \frac{1}{<w:i>}"),
        (POSITIVE, r"(<p>)^{<a> + <k>}", r"(<p>)^{<k>} \exp((<a>) \log(<p>))"),
        ("", r"\sin(t + <k>s)(<a>)", r"(<a>)(\sin(t) \cos(<k>s) + \cos(t) \sin(<k>s))"),
    ],
    "ranges": [
        ("", r"\sum_{i=1}^{n+1} (<d:i>)", r"(<d:n+1>) + \sum_{i=1}^{n} (<d:i>)"),
        ("", r"\sum_{i=1}^{n} (<d:i>)", r"\sum_{j=0}^{n-1} (<d:j+1>)"),
        ("", r"\sum_{i=1}^{n} ((<d:i+1>) - (<d:i>))", r"(<d:n+1>) - (<d:1>)"),
        (
            "",
            r"\sum_{i=1}^{n} \sum_{j \neq i} (<d:i>)(<d:j>)",
            r"\left(\sum_i (<d:i>)\right)^2 - \sum_i (<d:i>)^2",
        ),
        ("", r"2 \sum_{i<j} (<d:i>)(<d:j>)", r"\left(\sum_i (<d:i>)\right)^2 - \sum_i (<d:i>)^2"),
        ("", r"\sum_{i=1}^{n} ((<a>) i^2 + <k>i)", r"(<a>) \frac{n(n+1)(2n+1)}{6} + <k> \frac{n(n+1)}{2}"),
        ("", r"\sum_{i=0}^{n} (<a>) \cdot <k>^i", r"(<a>) \frac{<k>^{n+1} - 1}{<k> - 1}"),
    ],
    "inequalities": [
        ("", r"\sum (<x:i>)^2 + <a>", r"\ge <a>"),
        ("", r"(<a>)^2 + (<a2>)^2", r"\ge 2(<a>)(<a2>)"),
        (POSITIVE, r"-(<p>) t + <a> < 0", r"t > \frac{<a>}{<p>}"),
        ("", r"t^2 = (<a>)^2", r"t = \pm(<a>)"),
        ("", r"(t - <k>)(t - (<a>)) = 0", r"t = <k> \lor t = <a>"),
        ("", r"|t - (<a>)| \le <k>", r"<a> - <k> \le t \le <a> + <k>"),
        (POSITIVE, r"e^{t} \le <p>", r"t \le \log(<p>)"),
    ],
    "expectations": [
        (RANDOM, r"E[(<a>)(<R>) + <k>]", r"(<a>) E[<R>] + <k>"),
        (RANDOM, r"Var(<R> - (<R2>))", r"Var(<R>) + Var(<R2>) - 2 Cov(<R>, <R2>)"),
        (RANDOM, r"E[(<R> - t)^2]", r"Var(<R>) + (E[<R>] - t)^2"),
        (SAMPLE, r"Var\left(\sum (<x:i>) X_i\right)", r"\sigma^2 \sum (<x:i>)^2"),
        (SAMPLE, r"E\left[\sum (X_i - \bar{X} + <a>)^2\right]", r"(n - 1)\sigma^2 + n(<a>)^2"),
        (SAMPLE, r"Cov\left(\bar{X}, \sum (<x:i>) X_i\right)", r"\frac{\sigma^2}{n} \sum (<x:i>)"),
    ],
    "matrices": [
        (MATRICES, r"((<A>)(<A2>))^T", r"(<A2>)^T (<A>)^T"),
        (MATRICES, r"\|<u> - X z\|^2", r"(<u>)^T (<u>) - 2 z^T X^T (<u>) + z^T X^T X z"),
        (MATRICES, r"tr((<A>)(<A2>))", r"tr((<A2>)(<A>))"),
        (MATRICES, r"\nabla_z \|<u> - X z\|^2", r"-2 X^T (<u> - X z)"),
        (MATRICES, r"X^T X z = X^T (<u>)", r"z = (X^T X)^{-1} X^T (<u>)"),
        (MATRICES, r"(A B)^{-1} A (<u>)", r"B^{-1} (<u>)"),
    ],
}

_PIECES = {
    "a": ["a", "b", "c", r"\beta_0", r"\hat\beta_1", "a b", "c^2"],
    "p": ["p", "q", "p q", "q^2", "p^2"],
    "x": ["x_@", "y_@", "z_@", "b x_@", r"\bar{x}", r"\bar{y}", "a", "x_@^2", r"\hat\beta_1 x_@"],
    "d": ["x_@", "y_@", "z_@", "b x_@", "a", "x_@^2", "x_@ y_@"],
    "w": ["w_@", "p w_@", "w_@^2", "q"],
    "R": ["X", "Y", "Z", "a X", "b Y", "X Y", "c"],
    "A": ["A", "B", "A^T", "A B", "c B", "X X^T", "u v^T"],
    "u": ["u", "v", "A u", "B^T v", "c u"],
}
_HOLE = re.compile(r"<([a-zA-Z])(\d?)(?::([^>]+))?>")


def _filling(rng: random.Random, kind: str, size: int) -> str:
    if kind == "k":
        return str(rng.randint(2, 9))
    pieces = _PIECES[kind]
    chosen = [rng.choice(pieces[:1] if kind == "w" else pieces[:3])]
    chosen += [rng.choice([p for p in pieces if p != chosen[0]]) for _ in range(rng.randint(1, 2) * size)]
    signs = "+" if kind in "pw" else "+-"
    return chosen[0] + "".join(f" {rng.choice(signs)} {rng.choice(['', '', 2, 3, 5])}{p}" for p in chosen[1:])


def _filled(rng: random.Random, law: tuple[str, str, str], size: int) -> Case:
    fillings: dict[tuple[str, str], str] = {}

    def fill(hole: re.Match[str]) -> str:
        kind, digit, index = hole.groups()
        if (kind, digit) not in fillings:
            fillings[kind, digit] = _filling(rng, kind, size)
        return fillings[kind, digit].replace("@", index if len(index or "") == 1 else f"{{{index}}}")

    keys, before, after = law
    return Case(keys, _HOLE.sub(fill, before), _HOLE.sub(fill, after))


def true_steps(fragment: str, seed: int, size: int = 1) -> Iterator[Case]:
    """Without end, and never the same twice."""
    rng, seen = random.Random(f"{fragment} {seed}"), set()
    for law in cycle(LAWS[fragment]):
        if (case := _filled(rng, law, size)) not in seen:
            seen.add(case)
            yield case


def moment_identities(seed: int, size: int = 1) -> Iterator[list[str]]:
    """Without end: a sum of three centred factors, and the same in moments and means."""
    rng, seen = random.Random(seed), set()

    def factors(names: Iterable[str]) -> str:
        return " ".join(name + f"^{k}" * (k > 1) for name, k in sorted(Counter(names).items()))

    while True:
        before, terms = [], Counter()
        for _ in range(size):
            pairs = [(d, rng.choice([rf"\bar{{{d}}}"] * 4 + list("abc"))) for d in rng.choices("xyzw", k=3)]
            before.append(r"\sum_{i=1}^{n} " + factors(f"({d}_i - {centre})" for d, centre in pairs))
            for taken in product((False, True), repeat=3):
                data = [d for (d, _), is_centre in zip(pairs, taken, strict=True) if not is_centre]
                fixed = [centre for _, centre in compress(pairs, taken)]
                fixed += [rf"\bar{{{data.pop()}}}"] if len(data) == 1 else []
                moment = rf"\sum {factors(f'{d}_i' for d in data)}"
                terms[f"{factors(fixed)} {moment}" if data else f"n {factors(fixed)}"] += (-1) ** sum(taken)
        after = (f"{'+-'[k < 0]} {abs(k) if abs(k) > 1 else ''} {term}" for term, k in terms.items() if k)
        lines = [" + ".join(before), " ".join(" ".join(after).split()).removeprefix("+ ")]
        if lines[0] not in seen:
            seen.add(lines[0])
            yield lines


def centred_sums(seed: int, size: int = 1) -> Iterator[list[str]]:
    """Without end: a residual sum of squares or products, split up in four steps with its brackets kept."""
    rng, seen = random.Random(seed), set()
    slopes = ["a", "b", "c", r"\beta", r"\hat\beta_1", r"\hat\beta_2", r"\lambda", "2", "3"]

    def centred(data: str) -> str:
        return rf"({data}_i - \bar{{{data}}})"

    def one() -> list[str]:
        x, y, z = rng.sample("uvwxyz", 3)
        b, weight = rng.choice(slopes), rng.choice(["", "", f"{z}_i "])
        twice, (inner, outer) = rf"2 \cdot {b}" if b.isdigit() else f"2 {b}", (centred(x), centred(y))
        terms = f"{weight}{outer}^2", f"{weight}{inner}{outer}", f"{weight}{inner}^2"
        split = rf"\sum {terms[0]} - {twice} @ + {b}^2 \sum {terms[2]}"
        parted = rf"\sum {weight}{inner} {y}_i - \bar{{{y}}} \sum {weight}{inner}"
        moved = rf"\sum {weight}{x}_i {y}_i - \bar{{{x}}} \sum {weight}{y}_i"
        moved += rf" - \bar{{{y}}} \sum {weight}{inner}"
        return [
            rf"\sum_{{i=1}}^{{n}} {weight}[{outer} - {b}{inner}]^2",
            rf"\sum [{terms[0]} - {twice} {terms[1]} + {b}^2 {terms[2]}]",
            split.replace("@", rf"\sum {terms[1]}"),
            split.replace("@", f"[{parted}]"),
            split.replace("@", f"[{moved}]" if weight else rf"\sum {inner} {y}_i"),
        ]

    while True:
        lines = [" + ".join(pieces) for pieces in zip(*(one() for _ in range(size)), strict=True)]
        if lines[0] not in seen:
            seen.add(lines[0])
            yield lines


def worked_sums(seed: int, size: int = 1) -> Iterator[list[str]]:
    """Without end: a sum of products, multiplied out and split up in four steps as on a blackboard."""
    rng, seen = random.Random(seed), set()
    constants = ["", "", "", "2", "3", "a", "b", r"\beta_0", r"\hat\beta_1"]

    def bracket() -> list[tuple[int, str, str]]:
        data = rng.choices(["x_i", "y_i", "z_i"], k=size * rng.randint(1, 2))
        fixed = (rng.choice([1, -1]), rng.choice([r"\bar{x}", r"\bar{y}", "a", "c", r"\mu"]), "")
        return [
            (1 if k == 0 else rng.choice([1, -1]), rng.choice(constants), d) for k, d in enumerate(data)
        ] + [fixed]

    def added(terms: list[tuple[int, str, str]]) -> str:
        return (
            " ".join(f"{'+' if sign > 0 else '-'} {c} {d}" for sign, c, d in terms).removeprefix("+ ").strip()
        )

    def times(a: str, b: str) -> str:
        return f"{a} \\cdot {b}" if a and b[:1].isdigit() else f"{a} {b}".strip()

    while True:
        first, second = bracket(), bracket()
        terms = [(s * t, times(a, b), times(x, y)) for s, a, x in first for t, b, y in second]
        split = [(sign, c, f"\\sum {d}" if d else "n") for sign, c, d in terms]
        lines = [
            f"\\sum_{{i=1}}^{{n}} ({added(first)})({added(second)})",
            f"\\sum [{added([(sign, c, f'{d} ({added(second)})') for sign, c, d in first])}]",
            f"\\sum ({added(terms)})",
            added(split),
            added([(sign, c, re.sub(r"^\\sum (.)_i$", r"n \\bar{\1}", d)) for sign, c, d in split]),
        ]
        if lines[0] not in seen:
            seen.add(lines[0])
            yield [" ".join(line.split()) for line in lines]


def spoiled(case: Case, extra: str = "r") -> Case:
    """Certainly false: the last line is off by a new symbol, as a term or, among matrices, a factor."""
    if case.keys == MATRICES:
        left, equals, right = case.after.rpartition(" = ")
        return replace(case, after=f"{left}{equals}(1 + {extra}) ({right})")
    return replace(case, after=f"{case.after} + {extra}")


def unprovable(case: Case) -> Case:
    """Still true, by Vandermonde's identity, which the prover does not know."""
    return spoiled(case, r"(\binom{2n}{n} - \sum_{k=0}^{n} \binom{n}{k}^2)")


_SLIPS = [
    (r" \+ ", " - "), (" - ", " + "), (r"\^2", ""), (r"\^2", "^3"), (r"\d", "1"), (r"\d", "0"),
    ("x_", "y_"), ("_i", "_1"), ("_j", "_i"), (r"\\bar\{x\}", r"\\bar{y}"), (r"\bn\b", "(n-1)"),
    (r"\bn\b", "1"), (r"\^T", ""), (r"\bA\b", "B"), (r"\bX\b", "Y"), (r"\bp\b", "(-p)"), (r"\bq\b", "a"),
    (r"\\le\b", "<"), (r"\\ge\b", ">"), (" = ", r" \\le "), (r"\\lor", r"\\land"), (r"\\pm", ""),
    (r"\\log", r"\\sqrt"), (r"\\sum", r"\\prod"), (r"(?<!: )\|", ""), ("> 0", r"\\ge 0"),
    ("> 0", r"\\neq 0"), ("> 0", "< 0"), ("independent", "uncorrelated"), ("independent", "random"),
    (r"\bt\b", "t^2"), (r"\bt\b", r"\\frac{1}{t}"), (r"\ba\b", "|a|"), (r"\bb\b", "0"), ("i=1", "i=2"),
    (r"\ba\b", r"\\sqrt{a}"), (r"\bc\b", "(c^n)"), (r"\\bar\{x\}", "x̄"), (r"\\sum ", "Σ "),
]  # fmt: skip


def mutated(text: str, rng: random.Random) -> str:
    """With one small change, made once or everywhere. The result may be true, false or unreadable."""
    pattern, replacement = rng.choice([slip for slip in _SLIPS if re.search(slip[0], text)])
    if rng.random() < 0.35:
        return re.sub(pattern, replacement, text)
    spot = rng.choice(list(re.finditer(pattern, text)))
    return text[: spot.start()] + spot.expand(replacement) + text[spot.end() :]
