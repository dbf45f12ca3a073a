"""What depends on the whole file: names, ranges, means, and the rules between lines."""

from textwrap import dedent

import pytest

import derivant
from derivant.document.interpret import interpret, read, read_in
from derivant.document.load import load
from derivant.document.source import InvalidFile
from derivant.document.unfold import Unfolder
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.tree import ONE, Family, Name, Symbol


def last_part(text):
    return interpret(load(dedent(text))).parts[-1]


def part_with(preamble, *steps):
    return last_part(preamble + "\nsteps: |\n" + "".join(f"  {step}\n" for step in steps))


def first_line(preamble, step):
    return part_with(preamble, step).steps[0].math.body


def problems(text):
    with pytest.raises(InvalidFile) as caught:
        last_part(text)
    return caught.value.problems


def ranges(part):
    return {to_unicode(Symbol(k)): "..".join(map(to_unicode, v)) for k, v in part.symbols.ranges.items()}


def names(families):
    return {found.name.base for found in families}


@pytest.mark.parametrize(
    ("preamble", "step", "meaning"),
    [
        ("", r"\sum_{i=1}^m x_i + \bar x", r"\frac{\sum_{i=1}^m x_i}{m}"),
        ("", r"\sum_{i=2}^n x_i + \sum_{i=1}^{n-1} x_i + \bar x", r"\frac{\sum x_i}{n}"),
        ("", r"\sum_{t=0}^m x_t + \bar x", r"\frac{\sum_{i=0}^m x_i}{m + 1}"),
        ("", r"\sum X_i + \bar{X}_n", r"\frac{\sum X_i}{n}"),
        ("define: u_i = 2 x_i", r"\sum_{j=1}^m x_j + \bar u", r"\frac{\sum_{i=1}^m u_i}{m}"),
        ("declare: {vector: {y: p}}", r"\bar y", r"\frac{\sum_{i=1}^p y_i}{p}"),
        ("", r"\sum_{i=1}^a \sum_{j=1}^b y_{ij} + \bar y_{\cdot j}", r"\frac{\sum_{i=1}^a y_{ij}}{a}"),
        ("", r"\sum_{i=1}^a \sum_{j=1}^b y_{ij} \bar y_{i\bullet}", r"\frac{\sum_{j=1}^b y_{ij}}{b}"),
        ("", r"\sum_{j=1}^k \sum_{i=1}^{n_j} y_{ij} \bar y_j", r"\frac{\sum_{i=1}^{n_j} y_{ij}}{n_j}"),
        (
            "",
            r"\sum_{i=1}^k \sum_{j=1}^{n_i} y_{ij} + \bar y_{..}",
            r"\frac{\sum_{i=1}^k \sum_{j=1}^{n_i} y_{ij}}{\sum_{i=1}^k n_i}",
        ),
    ],
)
def test_what_a_bar_means(preamble, step, meaning):
    (mean,) = (found for found in part_with(preamble, step).definitions.values() if found.is_mean)
    assert mean.body == read(meaning).body


def test_a_bar_over_no_data_is_a_symbol():
    assert not part_with("", r"\bar{\beta_1} + \bar{x}").definitions


def test_a_free_index_has_the_range_of_its_data():
    part = part_with(
        "define: p_k = z_k / \\sum_{l=1}^K z_l\nassume: j \\neq k", r"\frac{\partial p_k}{\partial z_j}"
    )
    assert (ranges(part)["j"], ranges(part)["k"]) == ("1..K", "1..K")
    assert (part.symbols.restrictions, part.assumptions) == ((read("j != k").body,), ())


def test_an_assumption_reaches_data_of_every_length():
    part = part_with("assume: x_i > 0", r"\sum_{i=1}^n x_i + \sum_{j=1}^m x_j + x_{n+1}")
    letters = [to_unicode(piece.args[0].indices[0]) for piece in part.assumptions[0].statement.args]
    assert {ranges(part)[letter] for letter in letters} == {"1..n + 1", "1..m"}


def test_a_letter_that_is_summed_over_elsewhere_can_be_a_real_number():
    assert "t" not in ranges(part_with("", r"t \cdot (\sum_{t=1}^n y_t)"))


def test_counts_include_what_is_passed_for_a_limit():
    part = part_with(r"define: A(m) = \sum_{i=1}^m x_i", r"A(p + 1) + \sum_{j=a}^k x_j")
    assert (names(part.symbols.counts), names(part.symbols.integers)) == ({"n", "p", "k"}, {"a"})


def test_an_upper_limit_on_a_defined_name_is_its_index():
    body = first_line(r"define: S_n = \sum_{i=1}^n x_i", r"S_{n+1} + \mu_n")
    assert [len(term.indices) for term in body.args] == [1, 0]


def test_defined_and_solved_names_are_not_constants():
    assert first_line("solve_for: e", "e") == Symbol(Name("e"))
    assert first_line(r"define: \pi = 3", r"\pi") == Symbol(Name("π"))


def test_a_declared_function_depends_on_what_it_is_differentiated_by():
    x = Symbol(Name("x"))
    y = tree.Apply(Name("y"), (x,))
    assert first_line("declare: {function: y}", r"\frac{dy}{dx} + y") == tree.Add((tree.Derivative(y, x), y))


def test_transposes_and_the_identity_need_matrices():
    preamble = "declare: {matrix: {X: [n, p]}, vector: {b: p}}\ndefine: H = X X'"
    body = first_line(preamble, r"H^T + a^T + I + \hat{b}' + b_1")
    assert [type(term) for term in body.args] == [tree.Call, tree.Pow, tree.Identity, tree.Call, Symbol]
    assert body.args[-1] == Symbol(Name("b"), (ONE,))


def test_kinds_imply_each_other():
    symbols = part_with(
        "declare:\n  independent: (X_i, Y_i)\n  matrix: {A: [p, p]}\n  positive_definite: A", "1"
    ).symbols
    pair = (Family(Name("X"), 1), Family(Name("Y"), 1))
    assert (symbols.random, symbols.independence[0].units) == (set(pair), (pair,))
    assert symbols.symmetric == {Family(Name("A"))}


def test_a_part_sees_the_definitions_of_the_parts_it_uses():
    text = """
        parts:
          - {name: one, define: a = 1, assume: z > 0, steps: [a]}
          - {name: two, using: one, define: b = 2, steps: [b]}
          - {define: c = 3, steps: [c]}
          - {using: two, steps: [a]}
    """
    part = last_part(text)
    assert (part.name, names(part.definitions), part.assumptions) == ("part 4", {"a", "b"}, ())


def test_symbols_come_down_a_long_chain_of_parts():
    first = "- {name: p0, steps: ['\\sum_{i=1}^m x_i', '\\bar{x}']}\n"
    rest = "".join(f"- {{name: p{k}, using: p{k - 1}, steps: [a + {k}]}}\n" for k in range(1, 30))
    part = last_part("parts:\n" + first + rest)
    assert (names(part.symbols.counts), names(part.definitions)) == ({"n", "m"}, {"x"})


def test_spans_count_through_the_lines_of_a_system():
    line = last_part(r"- [a = 1, b = 2]" + "\n- - \\implies a = 1\n  - b = 22").steps[1].math
    assert line.opener == "⇒"
    assert r"\implies a = 1 b = 22"[slice(*line.body.args[1].args[1].span)] == "22"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("define:\n- a = b\n- b = a\nsteps: [a]", 2, "`a` is defined in terms of itself, through `b`"),
        ("define: x_i = \\bar{x}\nsteps: [1]", 1, "itself"),
        ("define:\n- a = 1\n- a = 2\nsteps: [a]", 3, "already defined, on line 2"),
        ("define: a + b = 1\nsteps: [a]", 1, "not a name"),
        ("define: x_{i+1} = 2 x_i\nsteps: [1]", 1, "recurrence"),
        ("define: f(a) = a\nsteps: |\n  f(1, 2)", 3, "1 argument"),
        ("define: u_i = 1\nsteps: |\n  u_{ij}", 3, "1 index"),
        ("assume: a + 1\nsteps: [a]", 1, "states nothing"),
        ("assume: X \\sim N\nsteps: [a]", 1, "cannot be assumed"),
        ("declare: {symmetric: A}\nsteps: [A]", 1, "not declared a matrix"),
        ("declare: {random: X}\ndefine: W = C X\nsteps: |\n  E[W]", 4, "`C` is random"),
        ("declare: {random: X}\nsteps: |\n  E(X - m)^2", 3, "could mean"),
        ("declare: {random: X}\nsteps: |\n  EX", 3, "could mean"),
        ("- y_{ij} + \\bar{y}_i + \\bar{y}_j", 1, "row or of a column"),
        ("- \\sum (x - \\bar{x})^2", 1, "the data `x_i` or n copies"),
        ("- n \\sum xy - \\sum x \\sum y", 1, "the data `x_i` or n copies"),
        ("declare:\n  vector: {y: n}\n  independent: y_i\nsteps: [y]", 3, "Var(y)"),
        ("declare: {random: X}\nsteps: |\n  V(X)", 3, "write `Var`"),
        ("- \\sum fx / \\sum f", 1, "the data `x_i` or n copies"),
        ("- \\sum_{t=1}^{T-1} (d_t - \\bar{d}) + y_T", 1, "mean of T − 1 values or of T"),
        ("declare: {random: X}\nsteps: |\n  Var(3x + 2)", 3, "`x` is random"),
        ("declare: {random: X}\nsteps: |\n  E[X] + Var(\\hat\\beta)", 3, "`β̂` is random"),
        ("- \\sum_{i=1}^n x_i = \\sum_{i=1}^m y_i\n- x_i = y_i", 2, "whose lengths differ"),
        ("declare: {vector: {x_i: n_i}}\nsteps: [x_i]", 1, "cannot depend on its index"),
        ("declare: {vector: {x: p, x_i: q}}\nsteps: [x_i]", 1, "another shape"),
        ("declare: {vector: {x: p}}\nsteps: [x_i^T x_i]", 2, "declare it with its index"),
        ("- \\sum_{i=j} x_i x_j", 1, "a pair of equal indices"),
        ("declare: {vector: {x: n}}\ndefine: f(v) = v^T v\nsteps: [f(x)]", 2, "not declared a vector"),
        ("- \\sum_{t=1}^{n-h} (x_t - \\bar x)", 1, "mean of n − h values or of n"),
        ("- \\sum_{i=m+1}^n (x_i - \\bar x)", 1, "mean of n − m values or of n"),
        ("declare: {random: X}\nsteps: |\n  E[X - E(X)]^2", 3, "could mean"),
        ("declare: {random: [X, Y]}\nsteps: |\n  E(X - E[X])(Y - 1)", 3, "could mean"),
        ("declare: {random: X}\nsteps: |\n  \\mathbb{E}X(X - 1)", 3, "could mean"),
        ("- 2x = 6    (2)", 1, "\\tag{2}"),
        ("- \\gamma(0) = 1", 1, "function of the lag"),
        ("- b <- 2", 1, "write `=`"),
        ("- = a", 1, "no line before"),
        ("- a = b\n- a", 2, "is an expression"),
        ("- a\n- = b\n- a = b", 3, "is a statement"),
        ("- a\n- {math: b, at: a + 1 = b}", 2, "`at` takes"),
        ("parts:\n- {name: slope, steps: [a]}\n- {using: slop, steps: [a]}", 3, "`slope`"),
        ("parts:\n- {using: b, steps: [a]}\n- {name: b, steps: [a]}", 2, "comes later"),
        ("parts:\n- {name: a, steps: [a]}\n- {name: a, steps: [a]}", 3, "also named"),
    ],
)
def test_refusals(text, line, words):
    (problem,) = problems(text)
    assert problem.place.line == line
    assert words in f"{problem.message} {problem.help}"


@pytest.mark.parametrize("step", [r"\sum a + \sum b", r"\sum_{i=1}^n x + \bar x", r"(\sum x) + \bar x + x_i"])
def test_a_sum_of_copies_is_read_where_no_data_can_be_meant(step):
    assert not first_line("", step).args[0].body.indices


def test_a_vector_with_random_entries_is_random():
    assert Family(Name("y")) in part_with("declare: {vector: {y: n}, random: y_i}", "y").symbols.random


@pytest.mark.parametrize(
    "name", [r"\mathbb{V}\mathrm{ar}", r"\mathbb{V}ar", r"\mathbb{Var}", "𝕍ar", r"\mathrm{V}\mathrm{ar}"]
)
def test_a_variance_in_two_types(name):
    assert first_line("declare: {random: X}", name + "[X]") == tree.Call("Var", (Symbol(Name("X")),))


@pytest.mark.parametrize(("use", "meaning"), [("f(a^2)", "1/a^2"), ("f(b)", r"1/\sqrt{b}^2"), ("f", "1/s^2")])
def test_a_parameter_may_be_a_square(use, meaning):
    part = part_with("define: f(s^2) = 1/s^2", use)
    assert Unfolder(part.definitions)(part.steps[0].math.body).body == read(meaning).body


def test_anything_may_follow_a_gap():
    assert [step.math is None for step in last_part("- a = b\n- ___\n- a").steps] == [False, True, False]


def test_every_problem_is_reported_in_the_order_of_the_file():
    found = problems("steps:\n- (a\n- 1/2x\nasume: a > 0\ndefine: c = c")
    assert [problem.place.line for problem in found] == [2, 3, 4, 5]


def test_a_line_is_read_in_its_part_whatever_else_is_broken():
    source = load("define: u(t) = t\nsteps:\n- \\sum_{i=1}^m x_i\n- (")
    assert read_in(source, 0, r"\sum u(x_i)").body.upper == Symbol(Name("m"))
    with pytest.raises(InvalidFile) as caught:
        read_in(source, 0, "1 + u(1, 2)")
    assert [problem.place for problem in caught.value.problems] == [(1, 5)]


@pytest.mark.parametrize(
    ("assumed", "cure"),
    [(r"k \in \mathbb{Z}", "`integer`"), ("μ ∈ ℝ", "every symbol is real"), (r"a < \infty", "leave it out")],
)
def test_an_assumption_that_is_not_read_has_its_own_cure(assumed, cure):
    (error,) = derivant.verify_text(f"assume: {assumed}\nsteps: [a]").errors
    assert cure in error.help
