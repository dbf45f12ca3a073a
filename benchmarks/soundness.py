"""The prover against the evaluator: python -m benchmarks.soundness STEPS [SEED]

Whatever the checker calls proved is searched for a counterexample all the same. Of every twentieth step
more is asked: a full search, or, if it is wrong, a proof by the methods that the checker had no need to try.
Steps are laws with up to three random changes, rules that hold only sometimes, and the library with
each line changed in turn.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.steps import LAWS, mutated, true_steps
from benchmarks.traps import trap
from derivant.check.parts import CheckedStep, check
from derivant.collector import collect_less_often
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.source import InvalidFile

LIBRARY = sorted((Path(__file__).parent.parent / "derivations").rglob("*.yaml"))


def checked_steps(text: str) -> list[CheckedStep]:
    try:
        return [*part.steps for part in check(interpret(load(text)))]
    except InvalidFile:
        return []


def disagrees(step: CheckedStep, effort: int = 1) -> bool:
    """Whether one engine proves what the other refutes, or either failed."""
    outcome, setting = step.outcome, step.following.setting.strictly()
    if outcome.verdict == "proved":
        return any(
            setting.search(o.given, o.goal, effort=effort).point is not None for o in outcome.obligations
        )
    if outcome.verdict == "wrong" and outcome.decision is not None and outcome.decision.open is not None:
        return effort > 0 and setting.attempt(outcome.decision.open, 3).proved
    return outcome.flaw == "our fault"


def spoiled_library(rng: random.Random) -> Iterator[str]:
    """Each line of mathematics in the library in turn, changed."""
    for path in LIBRARY:
        lines = path.read_text(encoding="utf-8").splitlines()
        for k, line in enumerate(lines):
            if line.lstrip().startswith("- ") and "name:" not in line:
                head, dash, math = line.rpartition("  - ")
                changed = mutated(math + " + 0", rng).removesuffix(" + 0")
                yield "\n".join([*lines[:k], head + dash + changed, *lines[k + 1 :]])


def files(seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    library = spoiled_library(rng)
    laws = [true_steps(fragment, seed) for fragment in LAWS]
    while True:
        yield from islice(library, 1)
        yield from (trap(rng) for _ in range(2))
        for steps in laws * 6:
            text = next(steps).text
            for _ in range(rng.randint(0, 3)):
                text = mutated(text, rng)
            yield text


def main(count: int, seed: int = 0) -> int:
    verdicts: Counter[str] = Counter()
    disagreements = 0
    seen = set()
    for text in files(seed):
        for step in checked_steps(text):
            key = hash((step.chain.result, step.step.math, text.partition("steps:")[0]))
            if step.outcome.verdict == "given" or key in seen:
                continue
            seen.add(key)
            verdicts[step.outcome.verdict] += 1
            if disagrees(step, effort=len(seen) % 20 == 0):
                disagreements += 1
                print(
                    f"--- {step.outcome.verdict} {step.outcome.detail}: {step.report.text}\n{text}",
                    flush=True,
                )
        if verdicts.total() >= count:
            break
    print(f"{verdicts.total()} steps, {dict(verdicts)}, {disagreements} disagreements")
    return int(disagreements > 0)


if __name__ == "__main__":
    collect_less_often()
    sys.exit(main(*map(int, sys.argv[1:])))
