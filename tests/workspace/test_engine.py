import json
import random
from pathlib import Path

import pytest

from derivant.check import memory
from derivant.check.parts import check
from derivant.course.exercise import Exercise
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.workspace.engine import answer

LIBRARY = sorted((Path(__file__).parents[2] / "derivations").rglob("*.yaml"))


def ask(name, **values):
    return json.loads(answer(json.dumps({"ask": name, **values})))


def checked(text):
    sheet = ask("open", text=text)["sheet"]
    return sheet, ask("check", sheet=sheet)["slots"]


def states(sheet):
    slots = ask("check", sheet=sheet, thorough=False)["slots"]
    return [slots[f"{step['id']}.math"]["state"] for part in sheet["blocks"] for step in part["blocks"]]


@pytest.fixture
def checks(monkeypatch):
    """The texts of the steps that really are checked."""
    texts, check_step = [], memory.check_step

    def counting(step, *rest):
        texts.append(step.source.math[0].value)
        return check_step(step, *rest)

    monkeypatch.setattr(memory, "check_step", counting)
    return texts


@pytest.mark.parametrize("path", LIBRARY[::2], ids=lambda path: path.stem)
def test_after_any_edit_the_page_agrees_with_a_fresh_check_of_the_saved_file(path):
    base, rng = path.read_text(encoding="utf-8"), random.Random(path.stem)
    sheet, _ = checked(base)
    for _ in range(3):
        step = rng.choice(rng.choice(sheet["blocks"])["blocks"])
        step["fields"]["math"] += " + 1"
        if "assume" in sheet["fields"] and rng.random() < 0.3:
            sheet["fields"]["assume"] = sheet["fields"]["assume"].partition("\n")[2]
        afresh = check(interpret(load(ask("write", base=base, sheet=sheet)["text"])))
        assert states(sheet) == [step.report.verdict for part in afresh for step in part.steps]


def test_only_the_steps_that_an_edit_affects_are_checked_again(checks):
    lines = "".join(f"      - (q + {k})^2 - {2 * k}q - {k * k}\n" for k in range(1, 21))
    sheet, _ = checked(
        f"assume: q > 7\nparts:\n  - name: a\n    steps:\n{lines}  - using: a\n    steps: [q, q + 0]"
    )
    steps = sheet["blocks"][0]["blocks"]
    assert len(checks) == 22
    checks.clear()
    steps[9]["fields"]["math"] = "q \\cdot q"
    steps.insert(3, {"id": "new", "fields": {"math": "q^2", "why": "expand"}, "blocks": []})
    assert set(states(sheet)) == {"given", "proved"}
    assert checks == ["q^2", "(q + 4)^2 - 8q - 16", "q \\cdot q", "(q + 11)^2 - 22q - 121"]


def test_a_changed_assumption_or_definition_reaches_the_steps():
    sheet, _ = checked("define: r = |t|\nassume: t > 0\nsteps: [r, t]")
    assert states(sheet) == ["given", "proved"]
    sheet["fields"]["assume"] = "t < 0"
    assert states(sheet) == ["given", "wrong"]
    sheet["fields"]["define"] = "r = -|t|"
    assert states(sheet) == ["given", "proved"]


def test_an_unreadable_step_is_marked_where_it_fails_and_the_rest_is_checked():
    sheet, slots = checked("- a + a\n- 2a\n- f'(a) + (a\n- 3a\n- 4a\n- a + 3a")
    assert states(sheet) == ["given", "proved", "unreadable", "waiting", "wrong", "proved"]
    assert 'f&#39;(a) + <mark class="fault">(</mark>a' in slots["p0s2.math"]["html"]


@pytest.mark.parametrize(
    "keys, box",
    [
        ("assume: t > (", "p0.assume"),
        ("assume: [t > 0, t < 0]", "p0.assume"),
        ("define: t =", "p0.define"),
        ("using: nothing", "p0.using"),
    ],
)
def test_no_step_is_judged_without_something_that_it_rests_on(keys, box):
    rest = "  - {using: a, steps: [t, t]}\n  - steps: [t, 2t]"
    sheet, slots = checked(f"parts:\n  - name: a\n    {keys}\n    steps: ['|t|', t]\n{rest}")
    assert slots[box]["state"] == "unreadable"
    assert "<math" in slots["p0s1.math"]["html"]
    assert states(sheet) == ["waiting"] * 4 + ["given", "wrong"]


def test_a_step_is_not_judged_without_its_substitution():
    sheet, slots = checked("- a + b\n- math: 1 + b\n  at: a =")
    assert (states(sheet), slots["p0s1.at"]["state"]) == (["given", "waiting"], "unreadable")


@pytest.mark.parametrize(
    "key, text", [("points", "many"), ("goal", "2a +"), ("matrix", "X"), ("matrix", ": :")]
)
def test_a_box_that_the_loader_refuses_says_so_itself(key, text):
    sheet, _ = checked("- a + a\n- 2a")
    sheet["blocks"][0]["fields"][key] = text
    assert ask("check", sheet=sheet)["slots"][f"p0.{key}"]["state"] == "unreadable"


def test_an_assumption_about_indices_is_typeset_too():
    _, slots = checked("assume: [j \\neq k]\nsteps: [x_j + x_k, x_k + x_j]")
    assert "≠" in slots["file.assume"]["html"]


def test_what_is_typed_stays_text():
    sheet, _ = checked("- a")
    markup = "<img src=x>"
    for block in (sheet, sheet["blocks"][0], sheet["blocks"][0]["blocks"][0]):
        block["fields"] |= dict.fromkeys(ask("open", text="")["keys"].keys() - {"hide"}, markup)
    html = "".join(slot["html"] for slot in ask("check", sheet=sheet)["slots"].values())
    assert "&lt;img" in html
    assert "<img" not in html


@pytest.mark.parametrize("text", ["- a\n- &= b", "- [a+b]^2", "title: a\ntitle: b\nsteps: [a]", "just words"])
def test_a_file_that_saving_would_damage_is_not_opened_as_steps(text):
    assert list(ask("open", text=text)) == ["problems"]


def test_what_cannot_be_done_is_refused_in_words():
    assert "refusal" in json.loads(answer("nonsense"))
    sheet, _ = checked("- a")
    sheet["blocks"][0]["blocks"] *= 5001
    assert "more than 5,000 steps" in ask("check", sheet=sheet)["refusal"]


def test_a_verdict_does_not_wait_for_the_name_of_the_mistake():
    sheet = ask("open", text="- (u + w)^2\n- u^2 + w^2")["sheet"]
    answers = [ask("check", sheet=sheet, thorough=thorough) for thorough in (False, True, False)]
    rows = [answer["slots"]["p0s1.math"] for answer in answers]
    assert [row["state"] for row in rows] == ["wrong"] * 3
    assert ["power-of-sum" in row["html"] for row in rows] == [False, True, True]
    assert [answer["more"] for answer in answers] == [True, False, False]


GAPS = "- (a + b)^2\n- math: (a + b)(a + b)\n  hide: true\n- a^2 + ab + ba + b^2\n- a^2 + 2ab + b^2\n"


def handout_of(model):
    return ask("handout", base=model, sheet=ask("open", text=model)["sheet"])["text"]


def test_given_lines_stay_locked_and_own_lines_open_after_saving():
    handout = handout_of(GAPS)
    opened = ask("open", text=handout)
    assert (opened["handout"], opened["given"]) == (True, ["p0s0", "p0s2", "p0s3"])
    steps = opened["sheet"]["blocks"][0]["blocks"]
    steps[1]["fields"]["math"] = "(a + b)(a + b)"
    steps.insert(2, {"id": "new", "fields": {"math": "a(a + b) + b(a + b)"}, "blocks": []})
    saved = ask("write", base=handout, sheet=opened["sheet"])["text"]
    assert ask("open", text=saved)["given"] == ["p0s0", "p0s3", "p0s4"]
    assert Exercise.from_text(GAPS).mark(saved).score == 1


def test_a_student_is_not_shown_the_mended_line():
    sheet, _ = checked(handout_of(GAPS))
    sheet["blocks"][0]["blocks"][1]["fields"]["math"] = "a^2 + b^2"
    assert "mended" not in ask("check", sheet=sheet)["slots"]["p0s1.math"]["html"]
    del sheet["fields"]["handout"]
    assert "mended" in ask("check", sheet=sheet)["slots"]["p0s1.math"]["html"]
