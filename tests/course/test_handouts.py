import re
from functools import cache

import pytest
import yaml

from derivant import verify_text
from derivant.course import library
from derivant.course.exercise import Exercise, UnsoundModel
from derivant.course.practice import coached
from derivant.course.writing import tokens_in
from derivant.notation.printing import to_unicode
from derivant.report import records, terminal

LINE = library.text("regression/least-squares-line")
RIDGE = library.text("regression/ridge")
PRODUCTS = library.text("sums/sum-of-products")
SQUARES = library.text("sums/sum-of-squares")

exercise = cache(Exercise.from_text)


def parsed(text):
    return yaml.load(text, yaml.BaseLoader)


def filled(handout, *lines):
    """The gaps in turn; None takes one out."""
    for line in lines:
        handout = re.sub(
            r"( *- )___\n",
            lambda gap, line=line: "".join(f"{gap[1]}{row}\n" for row in (line or "").splitlines()),
            handout,
            count=1,
        )
    return handout


def share(model, submission):
    marked = exercise(model).mark(submission)
    return round(marked.score / marked.max_score, 2)


@pytest.mark.parametrize("name", library.names())
def test_every_derivation_in_the_library_can_be_set(name):
    model = library.text(name)
    handout = exercise(model).handout()
    marked = exercise(model).mark(model)
    assert (marked.score, marked.reasons) == (marked.max_score, ())
    assert verify_text(handout).verdict == "unfinished"
    assert (share(model, handout), exercise(model).mark(handout).reasons) == (0, ())


@pytest.mark.parametrize("name", library.names())
def test_a_model_written_into_its_handout_has_no_leap(name):
    model = library.text(name)
    handout, steps = parsed(exercise(model).handout()), parsed(model)
    for part in handout.get("parts", [handout]):
        part["steps"] = next(p for p in steps.get("parts", [steps]) if p.get("name") == part.get("name"))[
            "steps"
        ]
    report = coached(verify_text(yaml.dump(handout, width=10**6)))
    assert (report.verdict, [step.leap for step in report.steps if step.leap]) == ("proved", [])


def test_a_model_that_does_not_verify_is_refused():
    with pytest.raises(UnsoundModel, match=r"m\.yaml .* wrong") as refusal:
        Exercise.from_text("- (a + b)^2\n- a^2 + b^2\n", "m.yaml")
    assert refusal.value.report.steps[1].verdict == "wrong"


def test_to_derive_there_is_a_first_line_a_gap_and_the_goal():
    intercept, slope = parsed(exercise(LINE).handout())["parts"]
    assert intercept["steps"] == [r"\frac{\partial RSS}{\partial \hat{\beta_0}} = 0", "___"]
    assert (intercept["solve_for"], "goal" in intercept) == (r"\hat{\beta_0}", False)
    assert (slope["goal"], slope["using"]) == (parsed(LINE)["parts"][2]["goal"], ["intercept"])


def test_nothing_hidden_leaks_through_comments_or_notes():
    model = """# secret
    solve_for: x
    steps:
      - {math: 3(x - 1) = x + 11, why: secret}  # secret
      - {math: 3x - 3 = x + 11, why: secret, hide: true}
      - {math: 2x = 14, why: secret}
      - {math: x = 7, why: secret, hide: true}
    """
    for kind in ("derive", "gaps"):
        assert not re.search("secret|3x|= 7", exercise(model).handout(kind))


def test_a_part_that_is_only_used_shows_its_result():
    model = LINE.replace("    points: 4\n", "")
    given, _ = parsed(exercise(model).handout())["parts"]
    assert len(given["steps"]) == 2 and "points" not in given


def test_one_claim_is_set_as_the_way_from_side_to_side():
    model = "- (a + b)^2 = a^2 + 2ab + b^2"
    assert share(model, exercise(model).handout()) == 0
    assert share(model, "- (a + b)(a + b)\n- a^2 + 2ab + b^2") == 1


def test_a_bound_is_handed_out_with_its_sign():
    assert r"\le" in parsed(exercise("- 2ab\n- = a^2 + b^2 - (a - b)^2\n- \\le a^2 + b^2").handout())["goal"]


SPLIT = r"\sum x_i y_i - \sum \bar{x} y_i - \sum \bar{y} x_i + \sum \bar{x} \bar{y}"
MEANS = r"\sum x_i y_i - 2 n \bar{x} \bar{y} + n \bar{x} \bar{y}"
START = r"\sum (x_i - \bar{x})(y_i - \bar{y})"
MIDDLE = r"\sum x_i y_i - \bar{y} \sum x_i - \bar{x} \sum y_i + n \bar{x} \bar{y}"
END = r"\sum x_i y_i - n \bar{x} \bar{y}"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ((SPLIT, MEANS), 1),
        ((r"\sum x_i (y_i - \bar{y}) - \bar{x} \sum (y_i - \bar{y})", r"\sum x_i y_i - \bar{y} \sum x_i"), 1),
        ((SPLIT, "___"), 0.5),
        ((None, MEANS), 0.5),
        ((SPLIT + " + 1", MEANS), 0.5),
        ((None, None), 0),
        ((START, MIDDLE), 0),
        ((MIDDLE, END), 0),
        ((START + " + 0", MIDDLE + " + 0"), 0),
        ((r"\sum (y_i - \bar{y})(x_i - \bar{x})", END + " + n - n"), 0),
        ((f"1 \\cdot ({MIDDLE})", f"\\frac{{2({END})}}{{2}}"), 0),
    ],
)
def test_each_gap_is_marked_by_itself(lines, expected):
    assert share(PRODUCTS, filled(exercise(PRODUCTS).handout(), *lines)) == expected


def test_given_lines_earn_nothing_however_they_are_dressed():
    for middle in (
        MIDDLE,
        MIDDLE + " + 0",
        r"n \bar{x} \bar{y} + \sum y_i x_i - \bar{x} \sum y_i - \bar{y} \sum x_i",
    ):
        assert share(PRODUCTS, f"handout: derive\nsteps:\n- {middle}\n- {END}\n") == 0


def test_a_route_of_ones_own_fills_the_gaps_too():
    assert share(PRODUCTS, f"- {SPLIT}\n- {MEANS}\n- {END}\n") == 1


def test_a_hidden_last_line_is_a_gap():
    handout = exercise(RIDGE).handout()
    split = r"-2 \sum x_i y_i + 2 \beta \sum x_i^2 + 2 \lambda \beta = 0"
    gathered, solved = (
        r"(\sum x_i^2 + \lambda) \beta = \sum x_i y_i",
        r"\beta = \frac{\sum x_i y_i}{\sum x_i^2 + \lambda}",
    )
    assert share(RIDGE, filled(handout, split, gathered, solved)) == 1
    assert share(RIDGE, filled(handout, split)) == 0.33
    assert 0.5 < share(RIDGE, filled(handout, split, gathered)) < 1
    assert share(RIDGE, filled(handout, None, None, solved)) <= 0.25


def test_to_clear_denominators_is_work():
    model = r"""
    assume: 0 < p < 1
    solve_for: p
    steps:
      - \frac{d}{dp} (n \log p + k \log(1 - p)) = 0
      - {math: n/p - k/(1 - p) = 0, hide: true}
      - n(1 - p) = kp
      - p = n/(n + k)
    """
    handout = exercise(model).handout()
    assert share(model, filled(handout, "n/p = k/(1 - p)")) == 1
    assert share(model, filled(handout, "n(1 - p) - kp = 0")) == 0


def test_a_gap_that_is_only_tidying_can_be_filled_but_not_padded():
    model = "steps:\n- 2x + 4 = 2y\n- {math: x + 2 = y, hide: true}\n- y - x = 2\n"
    handout = exercise(model).handout()
    assert share(model, filled(handout, "x + 2 = y")) == 1
    for padding in (None, "2x + 4 + 0 = 2y", "4x + 8 = 4y", "y - x = 2 + 0"):
        assert share(model, filled(handout, padding)) == 0


@pytest.mark.parametrize("model", [LINE, SQUARES], ids=["line", "squares"])
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_seeded_slip_is_one_wrong_step_and_earns_nothing_untouched(model, seed):
    handout = exercise(model).handout("mistake", seed)
    assert handout == Exercise.from_text(model).handout("mistake", seed)
    assert [step.verdict for step in verify_text(handout).parts[0].steps].count("wrong") == 1
    assert share(model, handout) == 0
    assert share(model, re.sub(r"handout: .*\n", "", handout)) == 0


@pytest.mark.parametrize("name", ["inference/sample-variance", "matrices/ridge", "regression/weighted"])
def test_a_slip_is_seeded_early_and_invents_nothing(name):
    for task in exercise(library.text(name)).tasks.values():
        slip, lines = task.seeded(0)
        assert slip < task.last
        assert tokens_in([lines[slip].body]) <= tokens_in([task.part.steps[slip].math.body])


@pytest.mark.parametrize(
    ("name", "slip", "line"),
    [
        ("inference/sample-variance", 3, "= −(1/(n − 1))(nσ² − n(σ²/n))"),
        ("matrices/ridge", 3, "XᵀXβ = Xᵀy"),
        ("regression/ridge", 2, "−Σxᵢyᵢ − βΣxᵢ² − λβ = 0"),
    ],
)
def test_a_seed_gives_the_slip_that_handouts_already_have(name, slip, line):
    (task,) = exercise(library.text(name)).tasks.values()
    found = task.seeded(1)
    assert (found.slip, to_unicode(found.lines[slip])) == (slip, line)


def test_to_claim_another_kind_of_handout_gains_nothing():
    *_, before, last = parsed(SQUARES)["steps"]
    for seed in range(4):
        assert share(SQUARES, yaml.dump({"handout": "mistake", "seed": seed, "steps": [before, last]})) <= 0.2


def test_finding_the_mistake_is_half_and_carrying_the_cure_through_is_the_rest():
    model = SQUARES + "exercise: mistake\nseed: 1\n"
    slip = exercise(model).tasks[""].seeded(1).slip
    given, right = parsed(exercise(model).handout())["steps"], parsed(SQUARES)["steps"]
    assert 1 <= slip < len(right) - 1
    assert share(model, yaml.dump(right)) == 1
    assert 0.5 <= share(model, yaml.dump(right[: slip + 1] + given[slip + 1 :])) < 1
    assert share(model, yaml.dump(right[:slip])) == 0
    assert share(model, yaml.dump(right[:slip] + right[-1:])) == 0
    with pytest.raises(ValueError, match="marking goes by the model"):
        exercise(model).handout("derive")


def test_verify_points_out_a_leap_without_its_moves():
    handout = exercise(SQUARES).handout()
    (leap,) = (
        step for step in coached(verify_text(filled(handout, r"\sum x_i^2 - n\bar{x}^2"))).steps if step.leap
    )
    assert (leap.verdict, leap.moves, leap.reason) == ("proved", (), "")


@pytest.mark.parametrize(
    ("model", "lines"),
    [
        ("[3(x - 1) = x + 11, 3x - 3 = x + 11, 2x = 14, x = 7]", "x = 7 + 0\nx = 7"),
        (SQUARES, "\\sum (x_i^2 - 2\\bar{x} x_i + \\bar{x}^2)\n\\sum x_i^2 - n\\bar{x}^2"),
        (library.text("regression/through-the-origin"), "b \\sum x_i^2 = \\sum x_i y_i"),
    ],
    ids=["only tidying", "a jump to the goal", "a jump to its last but one"],
)
def test_verify_warns_of_the_leaps_that_cost_marks(model, lines):
    work = filled(exercise(model).handout("derive"), lines)
    warned, marked = coached(verify_text(work)), exercise(model).mark(work).parts[0].report
    assert [bool(step.leap) for step in warned.steps] == [bool(step.leap) for step in marked.steps]
    assert any(step.leap for step in warned.steps)


def test_verify_does_not_take_a_copy_for_a_filled_gap():
    handout = exercise(PRODUCTS).handout()
    assert not any(step.leap for step in coached(verify_text(filled(handout, SPLIT, MEANS))).steps)
    assert any("copy" in step.leap for step in coached(verify_text(filled(handout, SPLIT, MIDDLE))).steps)


def test_verify_keeps_the_mended_line_back_unless_asked():
    report = verify_text(filled(exercise(SQUARES).handout(), r"\sum (x_i^2 + 2 \bar{x} x_i + \bar{x}^2)"))
    assert "should be" in terminal.render(coached(report, reveal=True))
    shown = records.step_record(coached(report).steps[1])
    assert shown["mistake"]["kind"] == "sign" and shown["counterexample"]
    assert "mended" not in shown and "−" not in shown["mistake"]["message"] + shown["reason"]


def test_other_files_are_not_coached():
    report = verify_text("# not a handout\n- (a + b)^2\n- a^2 + b^2\n")
    assert coached(report) is report
