import json
import random
import re
from pathlib import Path

import pytest

from derivant.document.load import load
from derivant.workspace.engine import answer
from derivant.workspace.saving import written
from derivant.workspace.sheets import blocks, sheet_of

LIBRARY = sorted((Path(__file__).parents[2] / "derivations").rglob("*.yaml"))

AWKWARD = [
    "- x", "-x", "&= y", "[a+b]^2", "[a, b]", "{a}", "a: b", "a:", "# 2", "a # 2", "x'", "'x'", "'x",
    '"x"', '"\\beta"', "\\beta \\\\", "a \\", "> x", "| x |", "*x", "!x", "%x", "@x", "`x`", "? x",
    "010", "no", "null", "~", "1e-3", "0.10", "=", "<<", "---", "...", "“x”", "– x", "(a", "a)", "a, b",
    "math: x", "steps: |", "x̄ ≤ Σ β̂₁", "𝒩(0, 1)", "a  b", "-", "a % b", "\\begin{align}", "<b>&amp;",
    "(X'X)'", "a +", "+ a",
]  # fmt: skip

COMMENTED = """\
# yaml-language-server: $schema=schema.json
---
title: Spread  # beside the title
text: >
  Two lines
  of prose.

# above the definitions
define:  # beside the key
  # above S
  - S = \\sum x_i^2  # beside S
  - T = 010
declare:
  matrix: {X: [n, p]}  # beside the shapes
parts:
  # above the first part
  - name: one
    steps:
      - a + a  # beside the first step
      # above the second step
      - math: 2a
        why: collect  # beside the note
      - - x = 1
        - y = 2

  # above the second part
  - name: two
    using: [one]  # beside using
    steps: |
      \\begin{align}
      b + b &= 2b \\\\ % beside a row
      # above a row
      &= b \\cdot 2
      \\end{align}
# at the foot
"""
FORMS = {
    "new": "",
    "only a comment": "# to do",
    "bare list": "# head\n- a  # one\n# above\n- b\n# foot\n",
    "block": "steps: |  # header\n  a\n  # remark\n  b\n# foot\n",
    "flow": "steps: [a, b]  # beside\ngoal: b",
    "json": '{"steps": ["\\\\alpha", {"math": "b", "why": "so"}]}',
    "one value": "define: S = a  # one\nsteps: S  # two\n",
    "flush": "title: t\r\nsteps:\r\n- a\r\n- b  # two\r\n",
    "aliases": "parts:\n  - assume: &usual [a > 0]\n    steps: [a]\n  - assume: *usual\n    steps: [b]\n",
    "shared size": "declare:\n  - vector:\n      x, y: n  # both\n  - random: y\nsteps:\n",
    "commented": COMMENTED,
}


def opened(text):
    return json.loads(answer(json.dumps({"ask": "open", "text": text})))["sheet"]


def step(id, **fields):
    return {"id": id, "fields": fields, "blocks": []}


def typed(sheet):
    return [{key: text for key, text in block["fields"].items() if text} for block in blocks(sheet)]


def assert_kept(base, sheet):
    text = written(base, sheet)
    source = load(text)
    assert not source.problems, text
    assert typed(sheet_of(source)) == typed(sheet), text
    for comment in re.findall(r"[#%] ([\w $=.:-]+)", base):
        assert comment in text, text
    return text


@pytest.mark.parametrize("base", FORMS.values(), ids=FORMS)
def test_whatever_is_typed_in_a_row_reads_back(base):
    for math in AWKWARD:
        sheet = opened(base)
        steps = sheet["blocks"][-1]["blocks"]
        steps[0]["fields"]["math"] = math
        assert_kept(base, sheet)


@pytest.mark.parametrize("text", AWKWARD)
def test_whatever_is_typed_in_any_other_box_reads_back(text):
    sheet = opened(COMMENTED)
    sheet["fields"] |= {"title": text, "text": f"First\n\nThen {text}", "define": f"{text}\nT = 010"}
    sheet["blocks"][1]["fields"] |= {"name": text, "using": text, "goal": text, "hints": text}
    sheet["blocks"][0]["blocks"].append(step("new", math=f"{text}\n{text}", why=text, at=text))
    assert_kept(COMMENTED, sheet)


def test_an_edit_changes_only_its_own_line():
    sheet = opened(COMMENTED)
    sheet["blocks"][0]["blocks"][0]["fields"]["math"] = "a * 2"
    sheet["blocks"][1]["blocks"][0]["fields"]["math"] = "b + b &= b2"
    assert written(COMMENTED, sheet) == COMMENTED.replace("a + a", "a * 2").replace("&= 2b", "&= b2")


@pytest.mark.parametrize("path", LIBRARY, ids=lambda path: path.stem)
def test_a_file_of_the_library_gains_one_line_for_one_step(path):
    base = path.read_text(encoding="utf-8")
    sheet = opened(base)
    assert written(base, sheet) == base
    sheet["blocks"][0]["blocks"].append(step("new", math="z_9"))
    lines = assert_kept(base, sheet).splitlines()
    assert [line for line in lines if "z_9" not in line] == base.splitlines()


def test_comments_move_with_their_step_and_outlive_it():
    base = "- a\n# above b\n- b  # beside b\n# above c\n- c\n- d\n"
    sheet = opened(base)
    a, b, _, d = sheet["blocks"][0]["blocks"]
    sheet["blocks"][0]["blocks"] = [b, a, step("new", math="e"), d]
    assert written(base, sheet) == "# above b\n- b  # beside b\n- a\n- e\n# above c\n- d\n"


def test_a_step_added_to_a_part_stays_clear_of_the_next_part():
    sheet = opened(COMMENTED)
    sheet["blocks"][0]["blocks"].append(step("new", math="z"))
    assert "        - y = 2\n      - z\n\n  # above the second part\n" in written(COMMENTED, sheet)


def test_a_bare_list_grows_keys_and_then_parts():
    base = "- a  # one\n- b\n"
    sheet = opened(base)
    sheet["fields"]["title"] = "T"
    assert re.fullmatch(r"title: T\nsteps:\n  - a +# one\n  - b\n", written(base, sheet))
    sheet["blocks"].append({"id": "new", "fields": {"name": "next"}, "blocks": [step("gap")]})
    assert assert_kept(base, sheet).endswith("  - name: next\n    steps:\n      - ___\n")


def test_characters_that_no_file_may_hold_become_spaces():
    sheet = opened("")
    sheet["blocks"][0]["blocks"][0]["fields"]["math"] = " a\t+\u00a0b\u200b\x07c "
    assert written("", sheet) == "- a + b c\n"


@pytest.mark.parametrize("base", FORMS.values(), ids=FORMS)
def test_any_run_of_edits_reads_back_with_every_comment(base):
    rng = random.Random(base)
    for _ in range(8):
        sheet = opened(base)
        for number in range(5):
            _edit(sheet, rng, f"new{number}")
            assert_kept(base, sheet)


def _edit(sheet, rng, id):
    part = rng.choice(sheet["blocks"])
    steps = part["blocks"]
    text = rng.choice([*AWKWARD, *["x + 1", "y"] * 25])
    match rng.randrange(9):
        case 0:
            steps.insert(rng.randint(0, len(steps)), step(id, math=text))
        case 1 if len(steps) > 1:
            steps.pop(rng.randrange(len(steps)))
        case 2:
            rng.shuffle(rng.choice([steps, sheet["blocks"]]))
        case 3:
            rng.choice(steps)["fields"] |= rng.choice([{"why": text}, {"why": ""}, {"hide": "true"}])
        case 4:
            sheet["blocks"].append({"id": id, "fields": {}, "blocks": [step(f"{id}s", math=text)]})
        case 5:
            key = rng.choice(["title", "text", "define", "assume"])
            sheet["fields"][key] = rng.choice(["", text, f"a = 1\nb {text}"])
        case 6:
            sheet["fields"] |= rng.choice(
                [{"matrix": "X: n, n\nA: p, p"}, {"vector": "x: n"}, {"matrix": ""}]
            )
        case 7:
            part["fields"] |= rng.choice(
                [{"goal": text}, {"points": "2.5"}, {"using": ""}, {"solve_for": "a, b"}]
            )
        case _:
            rng.choice(steps)["fields"]["math"] = rng.choice([text, "", f"{text}\nz = 1"])
