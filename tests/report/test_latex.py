import subprocess
from copy import replace
from pathlib import Path

import yaml

from derivant.check.verdicts import PartReport, StepReport
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.source import InvalidFile, Place
from derivant.report import latex


def unchecked_parts(text):
    try:
        parts = interpret(load(text)).parts
    except InvalidFile:
        return []
    return [
        PartReport(p.name, tuple(StepReport(Place(1, 1), "", s.math, "given", s.source.why) for s in p.steps))
        for p in parts
    ]


def test_rows_line_up_at_their_signs(report):
    text = "parts:\n- steps: [a + a, 2a, < 3a]\n- steps: [2x = 2, {math: '=> x = 1', why: 50%}]"
    parts = tuple(replace(part, name="") for part in unchecked_parts(text))
    assert latex.render(replace(report, title="", text="", parts=parts)).splitlines() == [
        *(r"\begin{align*}", r"  &a + a \\", r"  &= 2a \\", "  &< 3a", r"\end{align*}"),
        *(r"\begin{align*}", r"  2x &= 2 \\", r"  \implies x &= 1 && \text{50\%}", r"\end{align*}"),
    ]


def test_every_case_and_any_prose_compiles(pdflatex, tmp_path, report, hostile):
    paths = sorted((Path(__file__).parents[1] / "cases").glob("*.yaml"))
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    cases = [*yaml.load(path.read_bytes(), loader) for path in paths]
    parts = [*unchecked_parts(case["file"]) for case in cases]
    prose = "Σxᵢ² ≠ x̄, Gauß–Márkov, 中文 " + "".join(map(chr, range(1, 0x180)))
    everything = replace(report, text=prose, parts=(*report.parts, *hostile.parts, *parts))
    (tmp_path / "notes.tex").write_text(latex.render(everything, standalone=True), encoding="ascii")

    command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "notes.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
