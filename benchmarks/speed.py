"""CPU time of steps, beside Maxima, and of each way to call the checker: python -m benchmarks.speed [SEED]"""

import compileall
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice, pairwise
from pathlib import Path

import derivant
from benchmarks import peers
from benchmarks.soundness import LIBRARY
from benchmarks.steps import (
    LAWS,
    Case,
    centred_sums,
    moment_identities,
    spoiled,
    true_steps,
    unprovable,
    worked_sums,
)
from derivant.check.parts import check, check_part, check_step
from derivant.collector import collect_less_often
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.explain import explained_step

TURNS = 8


def milliseconds(work: Callable[..., object], *arguments: object) -> tuple[float, object]:
    start = time.process_time()
    result = work(*arguments)
    return (time.process_time() - start) * 1e3, result


def timed(cases: list[Case], verdict: str) -> dict[Case, float]:
    """For each two-line file that gets the verdict: loading, reading, checking and explaining it."""
    results = {case: milliseconds(derivant.verify_text, case.text) for case in cases}
    return {case: spent for case, (spent, report) in results.items() if report.verdict == verdict}


def median(times: dict[Case, float], of: int) -> str:
    shortfall = f" ({len(times)} of {of})" if len(times) < of else ""
    return f"{statistics.median(times.values()):.1f}{shortfall}" if times else "none"


def as_steps(lines: list[str], indent: str = "") -> str:
    return "steps: |\n" + "".join(f"{indent}  {line}\n" for line in lines)


def as_parts(chains: list[list[str]]) -> str:
    return "parts:\n" + "".join(f"- name: p{k}\n  {as_steps(lines, '  ')}" for k, lines in enumerate(chains))


def verdicts(text: str) -> object:
    return check(interpret(load(text)))


def beside_maxima(name: str, chains: list[list[str]], in_one_file: bool = False) -> None:
    """Taken in turns, so that both meet the machine in the same state. Maxima has one script a turn."""
    steps, bare, ours, theirs = 0, 0.0, 0.0, 0.0
    for batch in (chains[k::TURNS] for k in range(TURNS)):
        files = [as_parts(batch)] if in_one_file else list(map(as_steps, batch))
        bare += sum(milliseconds(verdicts, text)[0] for text in files)
        reports = [milliseconds(derivant.verify_text, text) for text in files]
        cases = [Case("", *pair) for lines in batch for pair in pairwise(lines) if pair[0] != pair[1]]
        shown, each = peers.maxima(cases, "sums")
        assert shown == cases and all(report.verdict == "proved" for _, report in reports)
        steps, theirs = steps + len(cases), theirs + each * 1e3 * len(cases)
        ours += sum(spent for spent, _ in reports)
    times = " | ".join(f"{spent / steps:.2f}" for spent in (bare, ours, theirs))
    print(f"| {name} | {steps} | {times} | {theirs / bare:.1f} | {theirs / ours:.1f} |", flush=True)


def sum_identities(seed: int) -> None:
    print("\n| ms a step | steps | verdict | with reason | Maxima | ratio, verdict | ratio, with reason |")
    print("|---" * 7 + "|")
    for name, chains, count, longer, in_one_file in (
        ("multiplied out", worked_sums, 200, 4, False),  # its lines grow with the square of the size
        ("brackets kept", centred_sums, 200, 10, False),
        ("identities as parts of a file", moment_identities, 600, 10, True),
        ("one identity a file", moment_identities, 600, 10, False),
    ):
        beside_maxima(name, list(islice(chains(seed), count)), in_one_file)
        beside_maxima(f"{name}, lines ×10", list(islice(chains(seed, longer), count // 12)), in_one_file)
    sample = [Case("", *lines) for lines in islice(moment_identities(seed), 20)]
    shown, seconds = peers.simplify(sample, seconds=2)
    print(f"\nsympy's simplify shows {shown} of the first 20 identities, at {seconds * 1e3:.0f} ms each.")


def fragments(seed: int) -> None:
    print("\n| median ms | proved | wrong | unproved | proved ×10 | wrong ×10 | Maxima can do | ratio |")
    print("|---" * 8 + "|")
    for fragment in LAWS:
        cases, long = (list(islice(true_steps(fragment, seed, size), n)) for size, n in ((1, 120), (10, 16)))
        proved = timed(cases, "proved")
        shown, theirs = peers.maxima(list(proved), fragment)
        ratio = f"{theirs * 1e3 / statistics.mean(proved[case] for case in shown):.1f}" if shown else ""
        cells = [
            median(proved, 120),
            median(timed([spoiled(case) for case in cases[:40]], "wrong"), 40),
            median(timed([unprovable(case) for case in cases[40:56]], "unproved"), 16),
            median(timed(long, "proved"), 16),
            median(timed([spoiled(case) for case in long], "wrong"), 16),
        ]
        print(f"| {fragment} | {' | '.join(cells)} | {len(shown)} of 120 | {ratio} |", flush=True)


def slowest_library_step() -> None:
    times = []
    gc.collect()  # or one step pays for clearing up after the benchmarks before it

    def clocked(*arguments):
        checking, step = milliseconds(check_step, *arguments)
        times.append((checking + milliseconds(explained_step, step)[0], path.stem, step.report.place.line))
        return step

    for path in LIBRARY:
        done = {}
        for part in interpret(load(path.read_text(encoding="utf-8"))).parts:
            done[part.name] = check_part(part, done, check_one=clocked)
    worst, name, line = max(times)
    middle = statistics.median(spent for spent, *_ in times)
    print(
        f"\nThe library's {len(times)} lines: median {middle:.1f} ms, slowest {worst:.0f} ms ({name}:{line})."
    )


def process(*arguments: object) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of a new Python process, the least of three runs."""
    runs = []
    for _ in range(3):
        child = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        assert child.returncode == 0, arguments
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(runs)


def interfaces(seed: int, folder: Path) -> None:
    files = []
    for parts in (1, 10, 100):
        files.append(folder / f"{parts}.yaml")
        files[-1].write_text(as_parts(list(islice(worked_sums(seed + parts), parts))))
    commands = {
        "verify": ("-m", "derivant", "verify"),
        "verify --format json": ("-m", "derivant", "verify", "--format", "json"),
        "verify --format html": ("-m", "derivant", "verify", "--format", "html"),
        "derivant.verify": ("-c", "import sys, derivant; derivant.verify(sys.argv[1])"),
        "exercise": ("-m", "derivant", "exercise"),
    }
    print("\n| cold, CPU and peak memory | 4 steps | 40 steps | 400 steps |\n|---|---|---|---|")
    for name, command in commands.items():
        cells = ("{:.2f} s, {:.0f} MB".format(*process(*command, path)) for path in files)
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    baseline = process("-c", "import sympy")[0]
    cold = {path.stem: process(*commands["verify"], path) for path in LIBRARY[::4]}
    worst = max(cold, key=cold.get)
    usage = process("-m", "derivant", "--help")[0]
    print(f"\n`import sympy` takes {baseline:.2f} s, and `--help` {usage:.2f} s.")
    print(f"Of {len(cold)} library files the slowest to verify cold is {worst}: {cold[worst][0]:.2f} s.")


def main(seed: int = 0) -> None:
    compileall.compile_dir(Path(derivant.__file__).parent, quiet=1)
    # First, since a child's peak memory starts from that of this process.
    with tempfile.TemporaryDirectory() as folder:
        interfaces(seed, Path(folder))
    for fragment in LAWS:  # loads what is loaded on first use
        for case in islice(true_steps(fragment, -1), 8):
            derivant.verify_text(case.text)
            derivant.verify_text(unprovable(case).text)
    collect_less_often()
    sum_identities(seed)
    fragments(seed)
    slowest_library_step()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
