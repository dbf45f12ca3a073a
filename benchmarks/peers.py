"""The same steps for Maxima and for sympy's simplify. Neither is charged for reading LaTeX."""

import math
import re
import resource
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from benchmarks.steps import Case
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.unfold import Unfolder
from derivant.notation import tree
from derivant.notation.walk import walk

_START = (
    "display2d:false$ declare(sum, linear)$ declare(n, integer)$ assume(n > 0, p > 0, q > 0, w[i] > 0)$\n"
)
# What is done to the difference of the lines, beyond expanding it and putting in the means.
_FINISH = {
    "sums": "ratsimp(%)",
    "equations": "ratsimp(%)",
    "likelihoods": "radcan(trigexpand(ev(%, logexpand = super, simpproduct)))",
    "ranges": "ratsimp(ev(%, simpsum))",
}


def _steps(text: str) -> Iterator[tuple[tree.Node, tree.Node]]:
    for part in interpret(load(text)).parts:
        yield from pairwise(Unfolder(part.definitions, part.symbols)(step.math.body) for step in part.steps)


def _is_mean(node: tree.Node) -> bool:
    return isinstance(node, tree.Named) and "bar" in node.use.name.accents


def _name(name: tree.Name) -> str:
    return "".join(
        c if c.isascii() else f"g{ord(c)}"
        for c in "_".join(filter(None, (name.base, *name.accents, name.label)))
    )


def _maxima(node: tree.Node) -> str:
    if isinstance(node, tree.Named):
        return _maxima(node.use if _is_mean(node) else node.body)
    parts = [_maxima(child) for child in node.children]
    operators = {tree.Add: "+", tree.Mul: "*", tree.Div: "/", tree.Pow: "^", tree.Relation: "-"}
    match node:
        case tree.Number(value):
            return f"({value})"
        case tree.Constant(name):
            return "%e" if name == "e" else "%pi"
        case tree.Symbol(name):
            return _name(name) + (f"[{','.join(parts)}]" if parts else "")
        case tree.Neg():
            return f"(-{parts[0]})"
        case tree.Series(index, excluded=()):
            return f"{type(node).__name__.lower()}({parts[0]},{_name(index.name)},{parts[1]},{parts[2]})"
        case tree.Derivative():
            return f"diff({parts[0]},{parts[1]})"
        case tree.Call(function):
            return f"{function}({','.join(parts)})"
    return f"({operators[type(node)].join(parts)})"


def _maxima_step(lines: tuple[tree.Node, tree.Node], fragment: str) -> str:
    before, after = map(_maxima, lines)
    means = {_maxima(node): _maxima(node.body) for line in lines for node in walk(line) if _is_mean(node)}
    values = ",".join(f"{mean}={value}" for mean, value in means.items())

    def normal(text: str) -> str:
        expanded = f"subst(i, j, expand({text}))" if fragment == "sums" else f"expand({text})"
        return _FINISH[fragment].replace("%", f"subst([{values}], {expanded})", 1)

    if fragment == "equations":
        return f"freeof(t, ratsimp({normal(before)} / {normal(after)}))"
    return f"is({normal(f'{before} - {after}')} = 0)"


def _run_maxima(steps: list[str]) -> tuple[list[bool], float]:
    script = _START + "".join(f'print("step", errcatch({step}))$\n' for step in steps)
    start = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(["maxima", "--very-quiet"], input=script, capture_output=True, text=True, check=True)
    end = resource.getrusage(resource.RUSAGE_CHILDREN)
    answers = [answer == "true" for answer in re.findall(r"^step \[(\w*)\]", run.stdout, re.MULTILINE)]
    return answers, end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime


def maxima(cases: list[Case], fragment: str) -> tuple[list[Case], float]:
    """The steps that Maxima shows, and its CPU seconds for each of those, less its start-up."""
    steps = {}
    for case in cases if fragment in _FINISH else ():
        with suppress(KeyError):  # notation that Maxima does not have
            steps[case] = _maxima_step(next(_steps(case.text)), fragment)
    answers, seconds = _run_maxima(list(steps.values()))
    shown = [case for case, answer in zip(steps, answers, strict=True) if answer]
    if len(shown) < len(steps):
        seconds = _run_maxima([steps[case] for case in shown])[1]
    return shown, (seconds - _run_maxima([])[1]) / len(shown) if shown else math.nan


def maxima_on_equations(texts: list[str]) -> float:
    """CPU seconds for each step of these files, just to divide one equation by the other."""
    steps = [_maxima_step(lines, "equations") for text in texts for lines in _steps(text)]
    # The first run after heavy work can take twice as long.
    return (min(_run_maxima(steps)[1] for _ in range(2)) - _run_maxima([])[1]) / len(steps)


def _sympy(node: tree.Node):
    import sympy

    parts = [_sympy(child) for child in node.children]
    match node:
        case tree.Number(value):
            return sympy.Rational(*value.as_integer_ratio())
        case tree.Symbol(name) if parts:
            return sympy.IndexedBase(_name(name))[tuple(parts)]
        case tree.Symbol(name):
            return sympy.Symbol(
                _name(name), **({"integer": True, "positive": True} if name.base in "ijn" else {})
            )
        case tree.Sum(index):
            return sympy.Sum(parts[0], (_sympy(index), *parts[1:]))
    builders = {
        tree.Add: sympy.Add,
        tree.Mul: sympy.Mul,
        tree.Pow: sympy.Pow,
        tree.Derivative: sympy.diff,
        tree.Neg: lambda a: -a,
        tree.Div: lambda a, b: a / b,
        tree.Named: lambda a: a,
    }
    return builders[type(node)](*parts)


def simplify(cases: list[Case], seconds: float) -> tuple[int, float]:
    """How many identities sympy shows within `seconds` each, and its CPU seconds for each one tried."""
    import sympy

    def stop(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    differences = [
        _sympy(before) - _sympy(after) for before, after in (next(_steps(case.text)) for case in cases)
    ]
    shown, start = 0, time.process_time()
    for difference in differences:
        with suppress(Exception):  # it also crashes on some
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
            shown += sympy.simplify(difference) == 0
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return shown, (time.process_time() - start) / len(cases)
