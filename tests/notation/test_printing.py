import random
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from derivant.document.interpret import interpret, read, read_in
from derivant.document.load import load
from derivant.document.source import InvalidFile, Text
from derivant.notation import tree
from derivant.notation.printing import needs_limits, to_latex, to_mathml, to_unicode, to_unicode_marked
from derivant.notation.tree import ONE, TWO, Name, Symbol, number
from derivant.notation.walk import walk

PRINTERS = pytest.mark.parametrize("printer", [to_unicode, to_latex])
N, INDEX, OTHER_INDEX = (Symbol(Name(letter)) for letter in "nij")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"\sum_{i=1}^n (x_i - \bar{x})^2", "Σ(xᵢ − x̄)²"),
        (r"\sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2", "Σxᵢ² − 2x̄Σxᵢ + nx̄²"),
        (r"\sum_{i=1}^m x_i", "Σ_{i=1}^m xᵢ"),
        (r"\sum_{i=1}^n a", "Σ_{i=1}^n a"),
        (r"(\sum x_i) - x_i", "(Σxᵢ) − xᵢ"),
        (r"\frac{1}{n} \sum x_i y_i", "(1/n)Σxᵢyᵢ"),
        (r"n (\sum x_i)(\sum y_i)", "nΣxᵢ Σyᵢ"),
        (r"\sum (x_i \sum y_i)", "Σ(xᵢ Σyᵢ)"),
        (r"\frac{a}{bc}", "a/(bc)"),
        (r"((a)) + ((b c))", "a + bc"),
        (r"a - (b - c) \cdot 2", "a − (b − c)·2"),
        (r"(-a)^2 - a^{n-1}", "(−a)² − aⁿ⁻¹"),
        (r"\hat\beta_1 S_{xy}", "β̂₁S_{xy}"),
        (r"\log(a) b + \log b", "log(a)b + log b"),
        (r"m \cdot u", "m u"),
        (r"0.250 + 1e-3", "0.25 + 0.001"),
        (r"\implies x = \pm 2", "⇒ x = ±2"),
    ],
)
def test_unicode_is_as_a_textbook_has_it(typed, shown):
    assert to_unicode(read(typed)) == shown


@PRINTERS
@pytest.mark.parametrize(
    "typed",
    [
        r"\langle u, A u \rangle^2 - \|A\|_F^2",
        r"\mathbf{1}_n^T u \mathbf{1} \cdot (a + b)",
        r"\mathbb{1}[a = b] \operatorname{sgn}(a) \max\{a, b\}^2",
        "Corr(Y, Y) sd(Y)",
    ],
)
def test_shorthands_read_back(printer, typed):
    source = load("declare: {vector: {u: n}, matrix: {A: [n, n]}, random: Y}\nsteps: [1]")
    line = read_in(source, 0, typed)
    assert not isinstance(line.body, tree.Unsupported)
    assert read_in(source, 0, printer(line)) == line


def test_latex_has_limits_and_grows_only_the_brackets_that_need_it():
    assert to_latex(read("(Σxᵢ)²(a + 1)")) == r"\left( \sum_{i=1}^n x_i \right)^2(a + 1)"


def test_a_definition_is_printed_by_its_name():
    assert to_unicode(tree.Pow(tree.Named(Symbol(Name("RSS")), tree.Add((N, ONE))), TWO)) == "RSS²"


def test_a_number_without_a_finite_decimal_is_a_quotient():
    assert to_unicode(tree.Pow(number(Fraction(2, 3)), TWO)) == "(2/3)²"


def test_every_piece_can_be_highlighted():
    line = read(r"\sum (x_i - 2\bar{x})^2 - \frac{\log a}{\sqrt{b}} = c^{n+1}")
    marked = set()
    for node in walk(line.body):
        text, found = to_unicode_marked(line, node.span)
        assert text == to_unicode(line)
        if found:
            marked.add(text[found[0] : found[1]])
            assert to_mathml(line, node.span).count('class="fault"') == 1
    assert marked >= {"xᵢ", "− 2x̄", "x̄", "(xᵢ − 2x̄)²", "log(a)", "√b", "ⁿ⁺¹"}


def test_text_that_was_not_understood_stays_text():
    node = tree.Unsupported(r"<script>\input{x}", "")
    assert "".join(ElementTree.fromstring(to_mathml(node)).itertext()) == node.text
    assert r"\input" not in to_latex(node)


def random_tree(rng, depth, bound=()):
    def deeper(indices=bound):
        return random_tree(rng, depth - rng.randint(1, 2), indices)

    if depth <= 0:
        names = [*map(Name, "abdlmnuαA"), Name("β", ("hat",), "1"), Name("S", (), "xy"), Name("RSS")]
        data = [Symbol(Name(letter), (index,)) for letter in "xy" for index in bound or (INDEX,)]
        return rng.choice([*map(Symbol, names), *data * 3, TWO, number(Fraction(1, 4)), tree.Constant("π")])
    kind = rng.choice("+++***//^^-ΣΣ∏fff∂")
    if kind == "+":
        return tree.Add(tuple(rng.choice([tree.Neg, lambda term: term])(deeper()) for _ in range(2)))
    if kind == "*":
        return tree.Mul(tuple(deeper() for _ in range(rng.randint(2, 3))))
    if kind == "/":
        return tree.Div(deeper(), deeper())
    if kind == "^":
        return tree.Pow(deeper(), deeper())
    if kind == "-":
        return tree.Neg(deeper())
    if kind == "∂":
        return tree.Derivative(tree.Add((deeper(), N)), Symbol(Name("a")))
    if kind == "f" or len(bound) == 2:
        function = rng.choice(["log", "sin", "exp", "sqrt", "abs", "factorial", "gamma", "binom", "root"])
        return tree.Call(function, (deeper(), N) if function in ("binom", "root") else (deeper(),))
    index = OTHER_INDEX if bound else INDEX
    series = tree.Sum if kind == "Σ" else tree.Product
    return series(index, rng.choice([ONE, ONE, TWO]), N, deeper((*bound, index)))


@PRINTERS
def test_random_trees_read_back(printer):
    source = load("declare: {constant: RSS}\nsteps: [1]")
    rng = random.Random(1)
    for _ in range(1000):
        node = random_tree(rng, rng.randint(1, 4))
        assert read_in(source, 0, printer(node)).body == node, printer(node)
        ElementTree.fromstring(to_mathml(node))


@PRINTERS
@pytest.mark.parametrize(
    ("preamble", "step"),
    [
        (r"define: s = \sum_{i=1}^m \sum_{j=1}^n y_{ij}", r"\bar{y}_{\cdot j} + \bar y_i"),
        ("define: h_{ii} = x_i^2", r"\sum h_{ii}"),
        ("", r"x''^2 + \beta^* x + {\beta^*}^2 + \hat\beta_1^* + \mathcal{L} + \tilde{\hat\beta}"),
        ("", r"\hat\sigma^2_\mathrm{MLE} + s_x s_y + S_{\hat\beta} + \sum x_{1i} + 1e300"),
        ("", r"\sum_{i \neq j} x_i x_j + \left. \frac{d}{da} a^2 \right|_{a=1} + f''(x) \mp \log_2 b"),
        (r"declare: {matrix: {\Sigma: [n, n]}, vector: {v: n}}", r"v^T \Sigma^{-1} v + \|v\|^2"),
    ],
)
def test_rarer_notation_reads_back(printer, preamble, step):
    derivation = interpret(load(f"{preamble}\nsteps: {step}"))
    line = derivation.parts[0].steps[0].math
    assert interpret(retyped(derivation, printer)).parts[0].steps[0].math == line, printer(line)
    ElementTree.fromstring(to_mathml(line))


def derivations():
    for path in sorted((Path(__file__).parents[1] / "cases").glob("*.yaml")):
        for case in yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            try:
                yield interpret(load(case["file"]))
            except InvalidFile:
                continue


def retyped(derivation, printer):
    if printer is to_unicode:
        lines = [step.math.body for part in derivation.parts for step in part.steps if step.math]
        printer = partial(to_unicode, limits=needs_limits(lines))

    def step_source(step):
        return replace(step.source, math=(Text(printer(step.math)),)) if step.math else step.source

    parts = (replace(part.source, steps=tuple(map(step_source, part.steps))) for part in derivation.parts)
    return replace(derivation.source, parts=tuple(parts))


@PRINTERS
def test_the_steps_of_every_case_read_back(printer):
    compared = 0
    for derivation in derivations():
        again = interpret(retyped(derivation, printer))
        for part, same_part in zip(derivation.parts, again.parts, strict=True):
            for step, same_step in zip(part.steps, same_part.steps, strict=True):
                assert same_step.math == step.math, printer(step.math)
                compared += 1
    assert compared > 1000
