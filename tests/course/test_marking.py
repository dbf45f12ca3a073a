import pickle
from functools import cache
from pathlib import Path

import pytest
import yaml

from derivant.course import library
from derivant.course.exercise import Exercise

ROUTES = {
    path.stem: yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
    for path in sorted((Path(__file__).parent / "routes").glob("*.yaml"))
}


@cache
def exercise(model):
    """From its text, or its name in the library."""
    return Exercise.from_text(model if "\n" in model else library.text(model))


def routes(group):
    found = [(file, name) for file, cases in ROUTES.items() for name in cases.get(group, ())]
    return pytest.mark.parametrize(("file", "name"), found)


def marked_route(file, group, name):
    cases = ROUTES[file]
    task = exercise(cases["model"]).tasks[cases.get("part", "")]
    first, *_, last = (r" \land ".join(text.value for text in step.math) for step in task.part.source.steps)
    case = cases[group][name]
    fields = {"steps": case} if isinstance(case, str) else {k: v for k, v in case.items() if k != "share"}
    if isinstance(fields["steps"], str):
        fields["steps"] = fields["steps"].splitlines()
    text = yaml.dump({"parts": [{"name": task.name or "any", **fields}]}, width=1000)
    marked = exercise(cases["model"]).mark(text.replace("START", first).replace("GOAL", last.lstrip("= ")))
    assert not marked.file_reasons
    part = next(part for part in marked.parts if part.name == task.name)
    return part.score / part.points, part


@routes("honest")
def test_any_valid_route_earns_full_marks(file, name):
    share, part = marked_route(file, "honest", name)
    assert (share, part.reasons, part.summary) == (1, (), "All the working is shown.")


@routes("cheats")
def test_nothing_earns_more_than_the_bare_answer_without_working(file, name):
    share, part = marked_route(file, "cheats", name)
    assert share <= 0.2 + 1e-9, part.summary


@routes("partial")
def test_part_of_the_work_earns_part_of_the_marks(file, name):
    share, part = marked_route(file, "partial", name)
    low, high = map(float, ROUTES[file]["partial"][name]["share"])
    assert low <= round(share, 3) <= high, part.summary


@routes("doubtful")
def test_a_method_that_cannot_be_measured_is_not_marked_down_unseen(file, name):
    share, part = marked_route(file, "doubtful", name)
    assert share == 1 or "another method" in part.reasons[0]


LINE = "regression/least-squares-line"
INTERCEPT = ROUTES["intercept"]["honest"]["terse"].splitlines()
SLOPE = [
    *ROUTES["slope"]["honest"]["centred first"].splitlines()[:-1],
    r"\hat\beta_1 = \frac{\sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2}",
]


def submission(**parts):
    rows = (
        f"- name: {name}\n  steps:\n" + "".join(f"  - {line}\n" for line in lines)
        for name, lines in parts.items()
    )
    return "parts:\n" + "".join(rows)


def scores(text):
    return [part.score for part in exercise(LINE).mark(text).parts]


def test_parts_are_matched_by_name():
    assert scores(submission(Slope=SLOPE, intercept=INTERCEPT)) == [4, 6]
    assert not exercise(LINE).mark(submission(slope=SLOPE)).review
    assert "“slop” was not marked" in exercise(LINE).mark(submission(slop=SLOPE)).reasons[0]


def test_a_later_part_rests_on_the_models_result():
    assert scores(submission(slope=SLOPE)) == [0, 6]
    assert scores(submission(intercept=[r"\hat\beta_0 = 7"], slope=SLOPE)) == [0, 6]


def test_a_wrong_result_is_followed_through_into_a_later_part():
    intercept = ROUTES["intercept"]["partial"]["a sign in the derivative"]["steps"].splitlines()
    slope = [
        r"\sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0",
        r"\sum x_i (y_i - \bar{y} - \hat\beta_1 \bar{x} - \hat\beta_1 x_i) = 0",
        r"\sum x_i (y_i - \bar{y}) = \hat\beta_1 \sum x_i (x_i + \bar{x})",
        r"\hat\beta_1 = \frac{\sum x_i (y_i - \bar{y})}{\sum x_i (x_i + \bar{x})}",
    ]
    _, followed = exercise(LINE).mark(submission(intercept=intercept, slope=slope)).parts
    assert "your own earlier result" in followed.summary
    assert followed.score == pytest.approx(scores(submission(slope=slope))[1] + 0.15 * 6, abs=0.02)


MEAN = r"""
declare: {independent: X_i}
assume: ['E[X_i] = \mu', 'Var(X_i) = \sigma^2']
parts:
  - name: first
    steps: ['Var(\bar X)', 'Var(\sum X_i)/n^2', '\sum Var(X_i)/n^2', '\sigma^2/n']
  - name: second
    using: first
    steps: ['E[\bar X^2]', 'Var(\bar X) + E[\bar X]^2', '\sigma^2/n + \mu^2']
"""
NUMBERS = """
parts:
  - {name: first, solve_for: x, steps: [3(x + 1) = x + 11, 3x + 3 = x + 11, 2x = 8, x = 4]}
  - {name: second, using: first, steps: [x^2 + 3x, 4^2 + 3 * 4, 16 + 12, 28]}
"""
MOMENT = r"""
define: M(t) = e^{m t + t^2}
parts:
  - {name: first, steps: ["M'(t)", (m + 2t) M(t), {math: m, at: t = 0}]}
"""
SIZE = r"""
parts:
  - {name: first, solve_for: n, steps: [30/\sqrt n = 3, 30 = 3 \sqrt n, \sqrt n = 10, n = 100]}
"""
SLIPPED = [r"Var(\sum X_i)/n^2", r"\sum Var(X_i)/n^2", r"\sigma^2/n^2"]
CARRIED = [r"\sigma^2/n^2 + E[\bar X]^2", r"\sigma^2/n^2 + \mu^2"]
SEVEN = ["3x + 3 = x + 11", "2x = 14", "x = 7"]


@pytest.mark.parametrize(
    ("model", "parts", "shares"),
    [
        (MEAN, {"first": [r"\sigma^2"]}, [0, 0]),
        (MEAN, {"first": [r"\sigma^2/n^2", r"1 \cdot \sigma^2/n^2"]}, [0, 0]),
        (MEAN, {"first": [r"Var(\bar X) = " + " = ".join(SLIPPED)]}, [0.85, 0]),
        (MEAN, {"first": SLIPPED, "second": CARRIED}, [0.85, 1]),
        (NUMBERS, {"first": SEVEN, "second": ["7^2 + 3 * 7", "70"]}, [0.85, 1]),
        (NUMBERS, {"first": ["x = 7"]}, [0, 0]),
        (MOMENT, {"first": ["m M(t)", "m"]}, [0.85]),
        (MOMENT, {"first": ["(m + 2t) M(t)", "m"]}, [1]),
        (SIZE, {"first": [r"17 = 3 \sqrt n", r"\sqrt n = 3/17", "n = 9/289"]}, [0.7]),
    ],
)
def test_a_slip_costs_the_same_however_it_is_written(model, parts, shares):
    assert [part.score for part in exercise(model).mark(submission(**parts)).parts] == shares


SHRINKAGE = r"""
declare: {independent: X_i}
assume: ['E[X_i] = \mu', 'Var(X_i) = \sigma^2', '\sigma > 0']
parts:
  - name: risk
    steps: |
      E[(c\bar X - \mu)^2]
      c^2 Var(\bar X) + (c\mu - \mu)^2
      c^2 \sigma^2/n + (c - 1)^2 \mu^2
  - name: best
    using: risk
    solve_for: c
    steps: |
      \frac{d}{dc} E[(c\bar X - \mu)^2] = 0
      2c\sigma^2/n + 2(c - 1)\mu^2 = 0
      c(\sigma^2 + n\mu^2) = n\mu^2
      c = n\mu^2/(\sigma^2 + n\mu^2)
"""


@pytest.mark.parametrize(
    ("best", "verdicts"),
    [
        ([r"\sigma^2/n + 2(c - 1)\mu^2 = 0", r"2c\mu^2 = 2\mu^2 - \sigma^2/n"], "gpp"),
        ([r"\sigma^2/n + 2(c - 1)\mu^2 = 0", r"c\mu^2 = 2\mu^2 - \sigma^2/n"], "gpw"),
        # The wrong risk is right at c = 0 and c = 1, where these lines are all false alike.
        ([r"2c\sigma^2/n + (c - 1)\mu^2 = 0", r"c\sigma^2/n + 3c\mu^2 = \mu^2"], "gww"),
    ],
)
def test_a_wrong_identity_excuses_its_own_use_and_no_other_slip(best, verdicts):
    risk = [r"c Var(\bar X) + (c\mu - \mu)^2", r"c \sigma^2/n + (c - 1)^2 \mu^2"]
    _, part = exercise(SHRINKAGE).mark(submission(risk=risk, best=best)).parts
    assert "".join(step.verdict[0] for step in part.report.steps) == verdicts


@pytest.mark.parametrize(
    "line",
    [
        r"\frac{1}{",
        "[x] + 1 = 0",
        '"\\sum x',
        "a: b",
        "&= 0",
        f"{INTERCEPT[2]}\n stray",
        "x = \x07",
        f"{INTERCEPT[2]}\n\t- y",
    ],
)
def test_one_unreadable_line_is_flagged_and_voids_nothing(line):
    marked = exercise(LINE).mark(submission(intercept=[*INTERCEPT, line], slope=SLOPE))
    assert [part.score for part in marked.parts] == [4, 6]
    assert marked.errors and "cannot be read" in marked.reasons[0]


@pytest.mark.parametrize("spoil", [str.lstrip, lambda line: "\t" + line, lambda line: line[1:], " {}".format])
def test_a_line_out_of_place_voids_no_other_part(spoil):
    handout = exercise(LINE).handout()
    for steps in (INTERCEPT, SLOPE):
        handout = handout.replace("___\n", "\n      - ".join(steps) + "\n", 1)
    lines = handout.splitlines()
    for k in range(lines.index("  - name: slope")):
        marked = exercise(LINE).mark("\n".join([*lines[:k], spoil(lines[k]), *lines[k + 1 :]]))
        assert marked.parts[1].score == 6, lines[k]
        assert marked.score == 10 or marked.review, lines[k]


@pytest.mark.parametrize("text", ["", "just words", "\x00" * 50, "[" * 5000, "x" * 2_000_000], ids=range(5))
def test_a_file_that_cannot_be_read_is_flagged(text):
    marked = exercise(LINE).mark(text)
    assert (marked.score, marked.max_score, marked.review) == (0, 10, True)
    assert "derivant failed" not in marked.reasons[0]


def test_a_students_lines_do_not_change_how_the_models_are_read():
    model = Exercise.from_text("- \\sum (x_i + k)\n- \\sum x_i + \\sum k\n- \\sum x_i + nk")
    for line in (r"\sum_{i=1}^{1} (x_i + k)", r"\sum_{i=1}^{m} (x_i + k)", r"\sum x_i + n \sum_{j=1}^{k} 1"):
        marked = model.mark(f"- {line}\n- \\sum x_i + nk")
        assert (
            marked.score <= 0.2 and marked.parts[0].report.steps[0].math == model.tasks[""].part.steps[0].math
        )
    assert (
        model.mark("- \\sum x_i + n |k|\n- \\sum x_i + n \\sum_{j=1}^{k} 1").parts[0].report.steps[1].verdict
        == "wrong"
    )


def test_a_condition_that_the_model_lacks_is_flagged():
    lines = [*INTERCEPT[:2], r"\frac{\sum y_i - n\hat\beta_0}{\bar{x}} = n\hat\beta_1", INTERCEPT[2]]
    (reason,) = exercise(LINE).mark(submission(intercept=lines)).reasons
    assert "x̄ ≠ 0, which the model does not" in reason


def test_a_model_that_only_tidies_up_is_matched_by_its_lines():
    model = Exercise.from_text("solve_for: x\nsteps: [3(x - 1) = x + 11, 3x - 3 = x + 11, 2x = 14, x = 7]")
    assert model.mark("[3x - 3 = 11 + x, 14 = 2x, x = 7]").score == 1
    assert (model.mark("[x = 7]").score, model.mark("[x = 7]").review) == (0.2, False)
    assert model.mark("[x - 1 = (x + 11)/3, 2x/3 = 14/3, x = 7]").review


def test_the_author_sets_the_stride():
    text = library.text("sums/sum-of-squares")
    terse, bare = "- \\sum x_i^2 - 2\\bar{x} \\sum x_i + n\\bar{x}^2\n", "- \\sum x_i^2 - n\\bar{x}^2\n"
    assert Exercise.from_text(text + "stride: 1\n").mark(terse + bare).score < 4
    assert Exercise.from_text(text + "stride: 4\n").mark(bare).score == 4


def test_the_models_own_substitution_may_be_left_unsaid():
    model = "define: Q = (y - b)^2\nsteps:\n- dQ/db = 0\n- -2(y - b) = 0\n"
    model += "- {math: y - \\hat b = 0, at: b = \\hat b}\n- \\hat b = y"
    assert Exercise.from_text(model).mark("- -2(y - b) = 0\n- y - \\hat b = 0\n- \\hat b = y").score == 1


def test_marks_do_not_depend_on_who_was_marked_before():
    text = submission(intercept=ROUTES["intercept"]["partial"]["a lost n"]["steps"].splitlines(), slope=SLOPE)
    exercise(LINE).mark("\n\n" + text)
    marked = exercise(LINE).mark(text)
    assert marked == Exercise.from_text(library.text(LINE)).mark(text) == pickle.loads(pickle.dumps(marked))


def test_work_on_a_line_with_for_is_marked():
    lines = ["y_i - c = b(x_i - a)", "y_i = c + b(x_i - a)", "y_i = c + b x_i - b a"]
    model = "".join(f"- {line} for i > 1\n" for line in lines)
    assert Exercise.from_text(model).mark(model).score == 1
