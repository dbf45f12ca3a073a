import random
from pathlib import Path

import jsonschema
import pytest
import yaml

from derivant.document.load import MAX_BYTES, lines_of, load, outline, read_text, schema
from derivant.document.load.keys import KEYS
from derivant.document.source import InvalidFile, Place

EVERY_KEY = r"""
title: The $\beta$ line
text: |
  Two
  lines
define: S(a, b) = a + b
assume: [a > 0, b > 0]
declare:
  integer: k, m
  function: [u]
  constant: C
  random: [X]
  independent: [(X_i, Y_i), Z]
  uncorrelated: (U_i, V_i)
  symmetric: A
  positive_definite: A
  vector: {y: n}
  matrix:
    A: [n, p]
    B: p \times q
parts:
  - name: one
    points: 2.5
    hints: Expand
    goal: [a = 1, b = 2]
    solve_for: a, b
    steps:
      - 010
      - [a = 1, b = 2]
      - math: no
        why: 'because: so'
        hide: true
        at: a = 0.10
      - ___
  - using: one
    steps: x
    stride: 3
    scale: [10, 0]
exercise: mistake
handout: gaps
seed: 7
"""


@pytest.fixture(autouse=True, params=["CBaseLoader", "BaseLoader"])
def either_parser(request, monkeypatch):
    monkeypatch.setattr(outline, "_Loader", getattr(yaml, request.param, yaml.BaseLoader))


def values(texts):
    return [text.value for text in texts]


def steps(text):
    source = load(text)
    assert source.problems == ()
    return [" ; ".join(values(step.math)) for part in source.parts for step in part.steps]


def problems(text):
    try:
        return load(text).problems
    except InvalidFile as error:
        return error.problems


def test_every_key_is_read_as_text():
    assert all(f"{key.name}:" in EVERY_KEY for key in KEYS)
    source = load(EVERY_KEY)
    first, second = source.parts
    assert steps(EVERY_KEY) == ["010", "a = 1 ; b = 2", "no", "___", "x"]
    assert (source.preamble.title, source.preamble.text) == (r"The $\beta$ line", "Two\nlines")
    assert values(source.preamble.define + source.preamble.assume) == ["S(a, b) = a + b", "a > 0", "b > 0"]
    declared = [" ".join([d.kind, *values((d.name, *d.sizes))]) for d in source.preamble.declare]
    assert declared == [
        *("integer k", "integer m", "function u", "constant C", "random X"),
        *("independent (X_i, Y_i)", "independent Z", "uncorrelated (U_i, V_i)"),
        *("symmetric A", "positive_definite A", "vector y n", "matrix A n p", "matrix B p q"),
    ]
    assert (first.name.value, first.points, first.hints) == ("one", 2.5, ("Expand",))
    assert values(first.goal + first.solve_for + second.using) == ["a = 1", "b = 2", "a", "b", "one"]
    assert (second.stride, second.scale) == (3, (10, 0))
    assert (source.exercise, source.handout, source.seed) == ("mistake", "gaps", 7)
    step = first.steps[2]
    assert (step.why, step.hide, values(step.at)) == ("because: so", True, ["a = 0.10"])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# c\r\n---\r\n- a + b  # c\r\n\r\n- b + a\r\n...\r\n",
        "- a + b\r- b + a",
        "```yaml\n- a + b\n- b + a\n```",
        "steps:\n\t- a + b\n\t-\tb + a\n",
        "- “a + b”\n- ‘b + a’\n",
        "– a + b\n— b + a\n",
        "-\xa0a\xa0+ b\n\u200b- b + a\n",
        "- a\n  + b\n- >-\n  b +\n  a\n",
        '{"steps": ["a + b", {"math": "b + \\u0061"}]}',
        "steps: |\n  a + b  # c\n\n  b + a\n",
    ],
)
def test_files_as_people_save_them(text):
    assert steps(text) == ["a + b", "b + a"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_unicode_encodings(encoding):
    assert read_text("- β²\n".encode(encoding)) == "- β²\n"


def test_another_encoding_is_refused_at_its_place():
    with pytest.raises(InvalidFile) as refusal:
        read_text("- a\n- x²\n".encode("cp1252"))
    (problem,) = refusal.value.problems
    assert problem.place == Place(2, 4)
    assert "UTF-8" in problem.message


def test_rows_of_an_align_block():
    assert steps(r"""
steps: |
  \begin{align*} % a remark
  a &= (b \\
     + c) \\[2pt]
    &\quad - d \\
  \intertext{and so}
    &= \begin{pmatrix} 1 \\
       2 \end{pmatrix} \\
  x = 1 \\ y = 2 \\
  - y = -2
  \end{align*}
""") == [
        r"a &= (b \\ + c) &\quad - d",
        r"&= \begin{pmatrix} 1 \\ 2 \end{pmatrix}",
        *("x = 1", "y = 2", "- y = -2"),
    ]


def test_a_bracket_that_never_closes_keeps_to_its_row():
    assert steps("steps: |\n  (a\n  b\n  - c\n") == ["(a", "b", "- c"]


@pytest.mark.parametrize(
    "text",
    [
        "- a + (b\n    - c) + Q",
        "- 'f''(x) +\n   Q'",
        '- "\\\\beta \\u03b2 + \\\n  \\ Q"',
        "- >-  # c\n  a +\n    Q\n",
        "- |\n  a +\n\n  Q\n",
        "- [β = 1,   'β = Q']",
        "- “β + Q”",
        "- &one a + Q\n- *one",
        "steps: |\n    \\begin{align} (a \\\\\n      + Q) \\end{align}",
    ],
)
def test_offsets_lead_back_to_the_file(text):
    found = load(text).parts[0].steps[0].math[-1]
    line, column = found.place(found.value.index("Q"))
    assert lines_of(text)[line - 1][column - 1] == "Q"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('- "\\beta"', 1, "`\\beta` for an escape"),
        ('- "2\\nu"', 1, "`\\nu` for an escape"),
        ('- "\\sum x_i"', 1, "`\\sum` for an escape"),
        ('title: "$\\theta$"\nsteps: a', 1, "`\\theta` for an escape"),
        ("- “\\\\frac{1}{2}”", 1, "doubled"),
        ("- a\n- - 2x", 2, "minus sign"),
        ("- - a = 1\n  - - b = 2", 2, "minus sign"),
        ("- a\n- &= x", 2, "anchor"),
        ("- a\n- &x + 1", 2, "anchor"),
        ("- *2 x", 1, "alias"),
        ("- !x", 1, "tag"),
        ("- !!python/name:os.system x", 1, "tag"),
        ("- a\n- > x", 2, "'> x'"),
        ("- a\n- >2", 2, "'>2'"),
        ("- |x| + 1", 1, "'|x| + 1'"),
        ("- [a+b]^2", 1, "'[a+b]^2'"),
        ("- [a+b]", 1, "start of a list"),
        ("- {v}_2", 1, "'{v}_2'"),
        ("- {v}", 1, "start of a mapping"),
        ("- x \\tag{a #2} + 1", 1, "comment"),
        ("- a\\: b", 1, "`: `"),
        ("- expand: x", 1, "`why:`"),
        ("title: a: b\nsteps: a", 1, "'a: b'"),
        ("define: [S(a, b) = a]\nsteps: a", 1, "splits"),
        ("solve_for: [\\hat{a}, b]\nsteps: a", 1, "splits"),
        ("- a\n  - b", 2, "joins"),
        ("- a = 1\n  b = 2", 2, "joins"),
        ("steps:\n  a\n  b", 2, "separate steps"),
        ("steps: >\n  a\n  b", 1, "separate steps"),
        ("- a\n-b\n- c", 2, "space after its dash"),
        ("title:x\nsteps: a", 1, "space after its colon"),
        ("- a\n  why: b", 2, "needs the key `math`"),
        ("steps:\n  - a\n - b", 3, "line up"),
        ("steps:\n    - a\n\t- b", 3, "tab"),
        ("- 'a\n- b", 1, "never closed"),
        ("- a\n-\n- b", 2, "nothing here"),
        ("- a\n---\n- b", 3, "second"),
        ("- a\n- b\x1b[2J", 2, "U+001B"),
        ("asume: a > 0\nsteps: a", 1, "`assume`"),
        ("step: a", 1, "`steps`"),
        ("steps: a\nsteps: b", 2, "repeated"),
        ("random: X\nsteps: a", 1, "under `declare`"),
        ("goal: a\nparts:\n- steps: a", 1, "beside `parts`"),
        ("parts:\n- name: a", 2, "no steps"),
        ("declare:\n  matrix: {X: n}\nsteps: a", 2, "X: [n, p]"),
        ("points: 1,5\nsteps: a", 1, "2.5"),
        ("- {math: a, hide: maybe}", 1, "true"),
        ("", 1, "no steps"),
    ],
)
def test_the_cause_is_named(text, line, words):
    (problem,) = problems(text)
    assert problem.place.line == line
    assert words in f"{problem.message} {problem.help}"


def test_all_errors_come_at_once():
    text = "titel: a\nsteps:\n- [a]^2\n- b\n- |x|\n- - x\n- &= y\n"
    assert [problem.place.line for problem in problems(text)] == [1, 3, 5, 6, 7]
    assert values(step.math[0] for step in load(text).parts[0].steps) == ["___", "b", "___", "___", "___"]


BOMB = "a: &a0 [xxxxxxxx]\n" + "".join(f"a: &a{k + 1} [*a{k}, *a{k}]\n" for k in range(40))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x" * (MAX_BYTES + 1), "larger than"),
        ("[" * 500, "nested"),
        ("- " * 9000 + "a", "nested"),
        ("\n" * 20_000, "20,000 lines"),
        ("a" * 20_001, "20,000 characters"),
        ("solve_for: [" + "a," * 501 + "]\nsteps: a", "500 names"),
        ("- a\n" * 5001, "5,000 steps"),
        (BOMB, "too large"),
        ("- &a a\n" + "- *a\n" * 101, "100 aliases"),
        ("steps: &a [*a]", "alias"),
    ],
    ids=["size", "brackets", "dashes", "lines", "line", "names", "steps", "alias bomb", "aliases", "circle"],
)
def test_limits(text, words):
    assert words in problems(text)[0].message


def test_any_damage_gives_errors_within_the_file():
    rng = random.Random(1)
    for _ in range(150):
        text = EVERY_KEY
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice([*"-:[]{}'\"&*!|>#?,\\\n\t ", ""]) + text[at + rng.randint(0, 3) :]
        assert all(1 <= problem.place.line <= len(lines_of(text)) for problem in problems(text)), text


def test_the_schema_accepts_what_the_loader_does():
    jsonschema.Draft7Validator.check_schema(schema())
    validator = jsonschema.Draft7Validator(schema())
    cases = yaml.safe_load((Path(__file__).parents[1] / "cases/least-squares.yaml").read_bytes())
    for text in [EVERY_KEY, *(case["file"] for case in cases)]:
        validator.validate(yaml.safe_load(text))
    for text in ["asume: a\nsteps: a", "title: a", "- why: a", "- [a]", "goal: a\nparts: [{steps: a}]"]:
        assert problems(text)
        assert not validator.is_valid(yaml.safe_load(text))
