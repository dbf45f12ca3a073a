"""Grade a made-up class through the command line, with feedback pages, and measure all its processes.

    python -m benchmarks.classroom [SIZE...] [--keep FOLDER]

Each submission has 20 steps on the least-squares line. No two are the same: they differ in route, spelling
and order of terms. A third have one slip, which is carried through to the end.
"""

import argparse
import contextlib
import csv
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.peers import maxima_on_equations

MODEL = Path(__file__).resolve().parents[1] / "derivations/regression/least-squares-line.yaml"
STEPS = 20

# In a line, A and B are the estimates, X and Y the data, P and Q their means, and S[..] a sum. F[..;..] is a
# fraction, D[..] a derivative, and <..|..> has terms or factors in any order. Each row of a route has the
# lines that a student might write there; those after ? may be left out.
INTERCEPT = """
D[A] = 0
? S[2*(Y <- A|- B*X>)*(-1)] = 0 & S[-2*(Y <- A|- B*X>)] = 0 & S[2*(<+ A|+ B*X|- Y>)] = 0
-2*S[(Y <- A|- B*X>)] = 0 & 2*S[(<+ A|+ B*X|- Y>)] = 0
? S[(Y <- A|- B*X>)] = 0 & S[(Y - (<+ A|+ B*X>))] = 0
S[Y] <- S[A]|- S[B*X]> = 0 & S[Y] <- S[A]|- B*S[X]> = 0
<+ S[Y]|- n*A|- B*S[X]> = 0
? <+ S[Y]|- B*S[X]> = n*A & S[Y] = <+ n*A|+ B*S[X]>
F[<+ S[Y]|- B*S[X]>;n] = A & n*A = <+ n*Q|- n*B*P> & A = <+ F[S[Y];n]|- B*F[S[X];n]>
A = <+ Q|- B*P> & <+ Q|- B*P> = A
"""
_OPENING = """
D[B] = 0
? S[2*(Y <- A|- B*X>)*(-X)] = 0 & S[-2*X*(Y <- A|- B*X>)] = 0
-2*S[X*(Y <- A|- B*X>)] = 0 & 2*S[X*(<+ A|+ B*X|- Y>)] = 0
? S[X*(Y <- A|- B*X>)] = 0
"""
_GOAL = "B = F[S[<*(X - P)|*(Y - Q)>];S[(X - P)^2]]"
SLOPES = (
    _OPENING
    + """S[X*(Y <- (Q - B*P)|- B*X>)] = 0
? S[X*(Y <- Q|+ B*P|- B*X>)] = 0
S[X*(<+ (Y - Q)|- B*(X - P)>)] = 0
? S[(<+ X*(Y - Q)|- B*X*(X - P)>)] = 0
? <+ S[X*(Y - Q)]|- S[B*X*(X - P)]> = 0
<+ S[X*(Y - Q)]|- B*S[X*(X - P)]> = 0
? S[X*(Y - Q)] = B*S[X*(X - P)]
B = F[S[X*(Y - Q)];S[X*(X - P)]] & S[(X - P)*(Y - Q)] = B*S[X*(X - P)]
? B = F[S[(X - P)*(Y - Q)];S[X*(X - P)]] & S[(X - P)*(Y - Q)] = B*S[(X - P)^2]
"""
    + _GOAL,
    _OPENING
    + """? S[(<+ X*Y|- A*X|- B*X^2>)] = 0
<+ S[X*Y]|- A*S[X]|- B*S[X^2]> = 0
<+ S[X*Y]|- (Q - B*P)*S[X]|- B*S[X^2]> = 0
? <+ S[X*Y]|- (Q - B*P)*n*P|- B*S[X^2]> = 0
<+ S[X*Y]|- n*P*Q|+ n*B*P^2|- B*S[X^2]> = 0
? <+ S[X*Y]|- n*P*Q> = <+ B*S[X^2]|- n*B*P^2>
<+ S[X*Y]|- n*P*Q> = B*(S[X^2] - n*P^2)
B = F[<+ S[X*Y]|- n*P*Q>;S[X^2] - n*P^2]
? B = F[S[(X - P)*(Y - Q)];S[X^2] - n*P^2]
"""
    + _GOAL,
)
# A slip changes the first line that it fits, and all after it.
SLIPS = (
    (
        0,
        {
            "n*A": "A",
            "n] = A": "1] = A",
            "A = <+ F": "F[A;n] = <+ F",
            "A = <+ Q": "F[A;n] = <+ Q",
            "P> = A": "P> = F[A;n]",
        },
    ),
    (
        0,
        {
            "- B*S[X]": "+ B*S[X]",
            "+ B*S[X]>": "- B*S[X]>",
            "- n*B": "+ n*B",
            "- B*F": "+ B*F",
            "- B*P": "+ B*P",
        },
    ),
    (1, {"S[X^2]": "(S[X])^2", "S[(X - P)^2]": "((S[X])^2 - n*P^2)"}),
    (1, {"S[X*(Y - Q)]": "S[X*Y]", "S[(X - P)*(Y - Q)]": "S[X*Y]", "S[<*(X - P)|*(Y - Q)>]": "S[X*Y]"}),
)
SPELLINGS = (
    {
        "X": ["x_i", "x_{i}"],
        "D": [r"\frac{\partial RSS}{\partial %s}"],
        "A": [r"\hat{\beta}_0", r"\hat{\beta_0}", r"\hat\beta_0", r"\widehat{\beta}_{0}"],
        "P": [r"\bar{x}", r"\bar x", r"\overline{x}"],
        "S": [r"\sum %s", r"\sum_{i=1}^{n} %s", r"\sum_i %s", r"\sum_{i=1}^n %s"],
        "F": [r"\frac{%s}{%s}", r"\dfrac{%s}{%s}"],
        "*": [" ", " ", r" \cdot ", r"\, "],
    },
    {
        "X": ["xᵢ"],
        "A": ["β̂₀"],
        "P": ["x̄"],
        "S": ["Σ %s", "∑%s"],
        "F": ["(%s)/(%s)"],
        "D": ["∂RSS/∂%s"],
        "*": [" ", "·"],
    },
    {
        "X": ["x_i", "x[i]"],
        "A": ["beta0_hat", "hat(beta_0)", "beta_hat_0"],
        "P": ["xbar", "x_bar", "mean(x)"],
        "S": ["sum(%s)", "sum(%s, i, 1, n)"],
        "F": ["(%s)/(%s)"],
        "D": ["diff(RSS, %s)"],
        "*": ["*", " * "],
    },
)


def submission(rng: random.Random, slips: bool) -> str:
    parts = _routes(rng)
    while slips and parts == (slipped := _with_slip(parts, *rng.choice(SLIPS))):
        parts = _routes(rng)
    hand = {key: rng.choice(ways) for key, ways in rng.choices(SPELLINGS, (4, 1, 1))[0].items()}
    hand["Y"], hand["Q"] = hand["X"].replace("x", "y"), hand["P"].replace("x", "y")
    hand["B"] = hand["A"].replace("0", "1").replace("₀", "₁")
    text = "parts:\n"
    for name, lines in zip(("intercept", "slope"), slipped if slips else parts, strict=True):
        text += f"  - name: {name}\n    steps:\n"
        text += "".join(f"      - {_spelled(_ordered(line, rng), hand)}\n" for line in lines)
    return text


def _routes(rng: random.Random) -> list[list[str]]:
    """Two routes with STEPS steps between them, their first lines apart."""
    routes = [route.strip().split("\n") for route in (INTERCEPT, rng.choice(SLOPES))]
    optional = [(p, k) for p, rows in enumerate(routes) for k, row in enumerate(rows) if row[0] == "?"]
    dropped = rng.sample(optional, sum(len(rows) - 1 for rows in routes) - STEPS)
    return [
        [rng.choice(row.lstrip("? ").split(" & ")) for k, row in enumerate(rows) if (p, k) not in dropped]
        for p, rows in enumerate(routes)
    ]


def _with_slip(parts: list[list[str]], part: int, changes: dict[str, str]) -> list[list[str]]:
    pattern = re.compile("|".join(map(re.escape, changes)))
    slipped = [pattern.sub(lambda match: changes[match[0]], line) for line in parts[part]]
    return [slipped if p == part else lines for p, lines in enumerate(parts)]


def _ordered(line: str, rng: random.Random) -> str:
    def shuffled(match: re.Match[str]) -> str:
        pieces = match[1].split("|")
        rng.shuffle(pieces)
        if pieces[0][0] == "*":
            return "".join(pieces)[1:]
        if re.search(r"[\w\]] $", line[: match.start()]):
            return " ".join(pieces)
        return re.sub(r"^\+ |(?<=^-) ", "", " ".join(pieces))

    return re.sub("<([^>]*)>", shuffled, line)


def _spelled(line: str, hand: dict[str, str]) -> str:
    """Brackets become marks of their own first, so that no spelling is spelled again."""
    pieces: list[str] = []

    def spelled(text: str) -> str:
        text = re.sub("[ABXYPQ*]", lambda symbol: hand[symbol[0]], text)
        return re.sub(r"@(\d+)@", lambda mark: pieces[int(mark[1])], text)

    while match := re.search(r"([SFD])\[([^][]*)]", line):
        pieces.append(hand[match[1]] % tuple(map(spelled, match[2].split(";"))))
        line = f"{line[: match.start()]}@{len(pieces) - 1}@{line[match.end() :]}"
    return spelled(line)


def write_class(folder: Path, size: int) -> None:
    rng, texts = random.Random(0), {}
    while len(texts) < size:
        texts[submission(rng, slips=len(texts) % 3 == 2)] = None
    folder.mkdir(parents=True, exist_ok=True)
    for k, text in enumerate(texts, 1):
        (folder / f"student-{k:05}.yaml").write_text(text, encoding="utf-8")
    lines = {line for text in texts for line in text.splitlines() if " = " in line}
    print(f"{size:,} submissions, {size * STEPS:,} steps, {len(lines):,} different lines")


def measure(folder: Path, size: int) -> float:
    """Memory is the sum of the resident sizes, sampled ten times a second; shared pages count twice."""
    command = [sys.executable, "-m", "derivant", "grade", MODEL, folder / "class", "-o", folder / "results"]
    before, peak = os.times(), 0
    start = time.perf_counter()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
        time.sleep(0.1)
    wall, after = time.perf_counter() - start, os.times()
    if process.returncode:
        sys.exit(process.stderr.read())
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    each = 1000 * cpu / size / STEPS
    with open(folder / "results/grades.csv", encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    print(f"  wall {wall:.1f} s, CPU {cpu:.1f} s ({each:.2f} ms a step), peak {peak / 1e6:.0f} MB")
    for label, slips in (("without a slip", False), ("with a slip", True)):
        group = [row for k, row in enumerate(rows) if (k % 3 == 2) == slips]
        full, review = (
            sum(r["score"] == r["max_score"] for r in group),
            sum(r["review"] == "yes" for r in group),
        )
        print(f"  {len(group):,} {label}: {full:,} with full marks, {review:,} to review")
    return wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int, default=[1000], metavar="SIZE")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the class and its results here")
    options = parser.parse_args()
    walls = []
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.sizes:
            folder = (options.keep or Path(scratch)) / str(size)
            write_class(folder / "class", size)
            walls.append(measure(folder, size))
            preamble = MODEL.read_text(encoding="utf-8").partition("parts:")[0]
            sample = [preamble + submission(random.Random(seed), slips=False) for seed in range(100)]
            maxima = maxima_on_equations(sample) * STEPS * size
            print(f"  Maxima: {maxima:.0f} s for the bare steps, {maxima / walls[-1]:.1f} times as long")
            if len(walls) > 1:
                print(f"  {walls[-1] / walls[0]:.1f} times as long as {options.sizes[0]:,}")


if __name__ == "__main__":
    main()
