import json
from copy import replace

import click

from derivant.check.verdicts import Report
from derivant.document.source import Place, Problem
from derivant.report import github, records, terminal, wording

INVALID = Report(
    "b.yaml", "- a\n- x̄ + ) b\n", errors=(Problem(Place(2, 8), "stray bracket", "delete it", 3),)
)


def test_terminal(report):
    assert terminal.render(report).splitlines() == [
        "The spread of xᵢ",
        "",
        "spread",
        "   2  · given     Σ(xᵢ − x̄)²",
        "                    not checked",
        "   3  ✓ proved    Σxᵢ² − 2x̄Σxᵢ + nx̄²",
        "                    “expand (a − b)²”",
        "                    algebra",
        "                    provided that n ≠ 1",
        "   4  ✗ wrong     (Σxᵢ)² − nx̄²",
        "                  ~~~~~~",
        "                    the lines differ",
        "                    sum-of-squares: square first, then add",
        "                    counterexample: n = 2, x = (1, 2)",
        "                      (Σxᵢ)² is 9",
        "                      line before: 1/2",
        "                      this line:   9/2",
        "                    should be: Σxᵢ² − nx̄²",
        "                    help: look again",
        "        goal      Σxᵢ² − nx̄²",
        "                  not finished: not the goal",
        "",
        "✗ wrong  a.yaml: 1 step proved, 1 wrong, 1 given, 1 condition, 1 part not finished",
    ]


def test_the_caret_allows_for_accents_that_take_no_column():
    assert terminal.render(INVALID).splitlines()[:4] == [
        "b.yaml:2:8: error: stray bracket",
        "  2 | - x̄ + ) b",
        "    |       ^^^",
        "    = help: delete it",
    ]


def test_a_long_line_is_cut_around_the_error():
    long = replace(INVALID, source="a" * 9000 + "!" + "b" * 9000, errors=(Problem(Place(1, 9001), "no"),))
    _, line, caret, *_ = terminal.render(long).splitlines()
    assert len(line) < 140
    assert line[caret.index("^")] == "!"


def test_colour_adds_nothing_but_colour(report):
    assert "\x1b[31m" in terminal.render(report, colour=True)
    assert click.unstyle(terminal.render(report, colour=True)) == terminal.render(report)


def test_users_text_commands_neither_a_terminal_nor_github(hostile):
    assert "\x1b" not in terminal.render(hostile) + github.render([hostile]) + records.render([hostile])
    *commands, _summary = github.render([hostile]).splitlines()
    assert [command.split()[0] for command in commands] == ["::error", "::error"]


def test_json(report):
    wrong, invalid = json.loads(records.render([report, INVALID]))["files"]
    assert invalid["errors"] == [{"line": 2, "column": 8, "message": "stray bracket", "help": "delete it"}]
    _, proved, step = wrong["parts"][0]["steps"]
    assert (wrong["verdict"], step["line"], step["verdict"]) == ("wrong", 4, "wrong")
    assert (proved["conditions"], step["conditions"]) == (["n ≠ 1"], [])
    assert "mistake" not in proved
    assert step["mistake"]["kind"] == "sum-of-squares"
    assert step["counterexample"]["values"] == {"n": "2", "x": ["1", "2"]}
    assert step["fault"] == {"start": 0, "end": 6, "math": "(Σxᵢ)²"}


def test_github(report):
    condition, wrong, unfinished, _ = github.render([replace(report, path="a,b:%.yaml")]).splitlines()
    assert condition == "::notice file=a%2Cb%3A%25.yaml,line=3,col=3,title=Condition::provided that n ≠ 1"
    assert "line=4,col=3,title=Wrong step (sum-of-squares)::square first, then add%0Athe lines" in wrong
    assert unfinished.endswith("::not the goal")
    assert github.render([report], strict=True).startswith("::error ")


def test_exit_status(report):
    def with_verdict(verdict):
        step = replace(report.steps[1], verdict=verdict)
        return replace(report, parts=(replace(report.parts[0], steps=(step,), unfinished=""),))

    proved, unproved, blank = map(with_verdict, ["proved", "unproved", "blank"])
    runs = [[proved], [proved, unproved], [unproved, blank], [unproved, report], [report, INVALID]]
    assert [wording.exit_status(run) for run in runs] == [0, 3, 1, 1, 2]
    assert [wording.exit_status(run, strict=True) for run in runs] == [1, 1, 1, 1, 2]
