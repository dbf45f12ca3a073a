"""How often slips are named rightly: python -m benchmarks.mistakes SLIPS [SEED] [--show]

Half the slips are put into generated steps and library steps, by spoilers that share no code with the
table of mistakes. The other half are faulty laws with their holes filled at random. A slip counts as
named rightly only if it gets the very kind that it was made as. `--show` lists those that do not.
"""

import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from copy import replace
from fractions import Fraction
from pathlib import Path
from statistics import median

from benchmarks.steps import LAWS, MATRICES, POSITIVE, RANDOM, SAMPLE, _filled
from derivant.check.parts import check, check_step
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.source import InvalidFile, Source, Text
from derivant.explain import explained_step
from derivant.notation import tree
from derivant.notation.printing import to_latex, to_unicode
from derivant.notation.tree import Add, Call, Line, Mul, Neg, Node, Number, Pow, Sum, Symbol
from derivant.notation.walk import free_symbols, walk

LIBRARY = sorted((Path(__file__).parent.parent / "derivations").rglob("*.yaml"))

# A spoiler takes a node, and the symbols of both lines, and gives what a careless hand might write for it.
Spoiler = Callable[[Node, list[Symbol], random.Random], Node | None]


def _rest(node, k):
    kept = node.args[:k] + node.args[k + 1 :]
    return kept[0] if len(kept) == 1 else replace(node, args=kept)


def _mentions(node, index):
    return index in free_symbols(node)


def _is_mean(node):
    return isinstance(node, Symbol) and node.name.accents == ("bar",) and not node.indices


def flip_a_sign(node, _, rng):
    if isinstance(node, Add):
        k = rng.randrange(len(node.args))
        term = node.args[k]
        return Add((*node.args[:k], term.arg if isinstance(term, Neg) else Neg(term), *node.args[k + 1 :]))
    return None


def lose_a_term(node, _, rng):
    return _rest(node, rng.randrange(len(node.args))) if isinstance(node, Add) else None


def miscount(node, _, rng):
    if isinstance(node, Mul) and isinstance(node.args[0], Number):
        value = node.args[0].value * rng.choice([0, 2, 3]) or node.args[0].value + rng.choice([0, 1, 3])
        return (
            _rest(node, 0) if value == node.args[0].value else Mul((Number(Fraction(value)), *node.args[1:]))
        )
    return None


def miscopy(node, symbols, rng):
    if not isinstance(node, Symbol) or node.name.base in "ijkn":
        return None
    others = [s.name for s in symbols if len(s.indices) == len(node.indices) and s.name.base not in "ijkn"]
    if node.name.accents:
        others.append(node.name._replace(accents=rng.choice([(), ("tilde",)])))
    return Symbol(rng.choice(others), node.indices) if others else None


def lose_an_index(node, symbols, rng):
    if isinstance(node, Symbol) and len(node.indices) == 1:
        others = [s.indices for s in symbols if len(s.indices) == 1 and s.indices != node.indices]
        return Symbol(node.name, rng.choice([(), *others[:1]]))
    return None


def square_outside(node, *_):
    if isinstance(node, Sum) and isinstance(node.body, Pow) and isinstance(node.body.exponent, Number):
        return Pow(replace(node, body=node.body.base), node.body.exponent)
    if isinstance(node, Pow) and isinstance(node.base, Sum):
        return replace(node.base, body=Pow(node.base.body, node.exponent))
    return None


def _factors_of_data(node):
    is_pair = isinstance(node, Sum) and isinstance(node.body, Mul) and len(node.body.args) == 2
    return node.body.args if is_pair and all(_mentions(part, node.index) for part in node.body.args) else ()


def sum_each_factor(node, *_):
    parts = _factors_of_data(node)
    return Mul(tuple(replace(node, body=part) for part in parts)) if parts else None


def pull_data_out(node, *_):
    parts = _factors_of_data(node)
    return Mul((parts[0], replace(node, body=parts[1]))) if parts else None


def average(node, *_):
    if isinstance(node, Sum) and isinstance(node.body, Symbol) and node.body.indices == (node.index,):
        return Symbol(node.body.name._replace(accents=("bar",))) if to_unicode(node.upper) == "n" else None
    if isinstance(node, Mul) and len(node.args) == 2 and to_unicode(node.args[0]) == "n":
        return node.args[1] if _is_mean(node.args[1]) else None
    return None


def apply_to_each_term(node, *_):
    is_function = isinstance(node, Call) and node.function in ("log", "sqrt")
    if (is_function or (isinstance(node, Pow) and node.exponent == tree.TWO)) and isinstance(
        node.children[0], Add
    ):
        each = [
            Neg(node.rebuilt([t.arg, *node.children[1:]]))
            if isinstance(t, Neg)
            else node.rebuilt([t, *node.children[1:]])
            for t in node.children[0].args
        ]
        return Add(tuple(each))
    return None


SPOILERS: dict[str, Spoiler] = {
    "sign": flip_a_sign,
    "dropped-term": lose_a_term,
    "factor": miscount,
    "wrong-symbol": miscopy,
    "missing-index": lose_an_index,
    "sum-of-squares": square_outside,
    "sum-of-products": sum_each_factor,
    "not-constant": pull_data_out,
    "mean-for-sum": average,
    "power-of-sum": apply_to_each_term,
}

# In the notation of benchmarks.steps.
FAULTY_LAWS = {
    "constant-sum": [
        ("", r"\sum_{i=1}^{n} (<k> x_i + <p>)", r"<k> \sum x_i + <p>"),
        ("", r"\sum (y_i - (<a>))^2", r"\sum y_i^2 - 2(<a>) \sum y_i + (<a>)^2"),
        ("", r"\sum (y_i - t - (<a>) x_i) = 0", r"\sum y_i = t + (<a>) \sum x_i"),
        (POSITIVE, r"\prod (<p>) w_i", r"(<p>) \prod w_i"),
    ],
    "chain-rule": [
        ("", r"\frac{d}{dt} \sum (y_i - t(<x:i>))^2", r"2 \sum (y_i - t(<x:i>))"),
        ("", r"\frac{d}{dt} (<k> t^2 + <a>)^3", r"3 (<k> t^2 + <a>)^2"),
        (POSITIVE, r"\frac{d}{dt} \log(<p> + t^2)", r"\frac{1}{<p> + t^2}"),
        ("", r"\frac{d}{dt} (t^2 + e^{t(<a>)})", r"2t + e^{t(<a>)}"),
    ],
    "one-side": [
        ("", r"<k> t = <a>", r"t = <a>"),
        (POSITIVE, r"\frac{t - s}{<p>} = <a>", r"t - s = <a>"),
        ("", r"t^2 + <k> = <a>", r"t^2 = <a>"),
        (POSITIVE, r"\log t = <p>", r"t = <p>"),
    ],
    "lost-solution": [
        ("", r"t^2 = t(<a>)", r"t = <a>"),
        ("", r"(t - <k>)^2 = (<a>)^2", r"t - <k> = <a>"),
        ("", r"t \sum (<x:i>) = s \sum (<x:i>)", r"t = s"),
        (MATRICES, r"A (<u>) = A (<u2>)", r"<u> = <u2>"),
    ],
    "one-way": [
        ("", r"t - <k> = <a>", r"(t - <k>)^2 = (<a>)^2"),
        ("", r"t = <a>", r"t s = s(<a>)"),
        ("", r"s + t = <a> \land s - t = <k>", r"2s = <a> + <k>"),
    ],
    "inequality-direction": [
        ("", r"-<k> t < <a>", r"t < -\frac{<a>}{<k>}"),
        (POSITIVE, r"<a> - (<p>) t \ge 0", r"t \ge \frac{<a>}{<p>}"),
        ("", r"s t < s(<a>)", r"t < <a>"),
    ],
    "expectation-of-product": [
        (RANDOM, r"E[(<R>)(<R2>)] + <a>", r"E[<R>] E[<R2>] + <a>"),
        (RANDOM, r"<k> E[(<R>)^2]", r"<k> (E[<R>])^2"),
        (SAMPLE, r"E\left[\sum X_i^2\right] + <a>", r"n \mu^2 + <a>"),
    ],
    "variance-rule": [
        (RANDOM, r"Var((<a>) X)", r"(<a>) Var(X)"),
        (RANDOM, r"Var(X + <k> Y)", r"Var(X) + <k>^2 Var(Y)"),
        (RANDOM, r"Var(<k> X - Y)", r"<k>^2 Var(X) - Var(Y)"),
        (RANDOM, r"Var(<k> X + <a>)", r"<k>^2 Var(X) + <a>"),
        (SAMPLE, r"Var\left(\sum (<x:i>) X_i\right)", r"\sigma^2 \sum (<x:i>)"),
    ],
    "commuted": [
        (MATRICES, r"((<A>)(<A2>))^T", r"(<A>)^T (<A2>)^T"),
        (MATRICES, r"(A B)^{-1} (<u>)", r"A^{-1} B^{-1} (<u>)"),
        (MATRICES, r"A (B + <A>)", r"B A + A (<A>)"),
        (MATRICES, r"(A + <k> B)^2", r"A^2 + 2 \cdot <k> A B + <k>^2 B^2"),
    ],
    "sum-of-products": [
        (POSITIVE, r"t \sum (<w:i>) = \sum (<x:i>)", r"t = \sum \frac{<x:i>}{<w:i>}"),
    ],
    "not-constant": [
        (POSITIVE, r"\frac{\sum w_i (<x:i>)}{\sum w_i^2}", r"\frac{\sum (<x:i>)}{\sum w_i}"),
    ],
}


def _put(root: Node, target: Node, new: Node) -> Node:
    return new if root is target else root.rebuilt([_put(child, target, new) for child in root.children])


def _spots(root: Node) -> Iterator[Node]:
    """Not indices or limits, nor what is differentiated by."""
    yield root
    if not isinstance(root, Symbol):
        for child in root.children[: 1 if isinstance(root, tree.Series | tree.Derivative) else None]:
            yield from _spots(child)


def spoiled_step(kind: str, rng: random.Random) -> tuple[Source, int, int] | None:
    """A file, and the part and step in it that has the slip."""
    if rng.random() < 0.5:
        source = load(rng.choice(LIBRARY).read_text(encoding="utf-8"))
    else:
        source = load(_filled(rng, rng.choice(LAWS[rng.choice(list(LAWS))]), 1).text)
    p = rng.randrange(len(source.parts))
    steps = interpret(source).parts[p].steps
    s = rng.randrange(1, len(steps)) if len(steps) > 1 else 0
    line, before = steps[s].math, steps[s - 1].math
    symbols = [node for body in (line.body, before.body) for node in walk(body) if isinstance(node, Symbol)]
    options = [(node, new) for node in _spots(line.body) if (new := SPOILERS[kind](node, symbols, rng))]
    if not s or not options:
        return None
    text = to_latex(Line(_put(line.body, *rng.choice(options)), line.opener))
    part = source.parts[p]
    step = replace(part.steps[s], math=(Text(text),))
    part = replace(part, steps=(*part.steps[:s], step, *part.steps[s + 1 :]))
    return replace(source, parts=(*source.parts[:p], part)), p, s


def slip(kind: str, from_law: bool, rng: random.Random):
    """The report on one wrong step of that kind, the line before it, and the seconds it took."""
    while True:
        try:
            made = (
                (load(_filled(rng, rng.choice(FAULTY_LAWS[kind]), 1).text), 0, 1)
                if from_law
                else spoiled_step(kind, rng)
            )
            if made is None:
                continue
            source, p, s = made
            derivation = interpret(source)
        except InvalidFile:
            continue
        part = derivation.parts[p]
        parts = check(
            replace(
                derivation,
                parts=(
                    *derivation.parts[:p],
                    replace(
                        part, steps=(*part.steps[:s], replace(part.steps[s], math=None), *part.steps[s + 1 :])
                    ),
                ),
            )
        )
        start = time.process_time()
        checked = check_step(part.steps[s], parts[p].steps[s].chain, "given", None)
        report = explained_step(checked, parts[:p])
        seconds = time.process_time() - start
        # A slip that leaves the line undefined or misshapen is named for that, whatever it was.
        if report.verdict == "wrong" and not checked.outcome.flaw:
            return report, part.steps[s - 1].math, seconds


def measure(count: int, seed: int, show: bool = False) -> tuple[Counter[tuple[str, str]], list[float]]:
    rng, tally, times = random.Random(seed), Counter[tuple[str, str]](), []
    for k in range(count):
        kinds = list(FAULTY_LAWS if k % 2 else SPOILERS)
        kind = kinds[k // 2 % len(kinds)]
        report, before, seconds = slip(kind, bool(k % 2), rng)
        result = "unnamed" if not report.mistake else "right" if report.mistake.kind == kind else "wrong"
        tally[kind, result] += 1
        times.append(seconds)
        if show and result != "right":
            said = f"{report.mistake.kind}: {report.mistake.message}" if report.mistake else report.reason
            print(f"{kind}\n  {to_unicode(before)}\n  {to_unicode(report.math)}\n  {said}")
    return tally, times


def main(count: int, seed: int = 0, show: bool = False) -> None:
    tally, times = measure(count, seed, show)
    results = ("right", "wrong", "unnamed")
    print(f"{'':24}", *(f"{result:>8}" for result in results))
    for kind in dict.fromkeys(kind for kind, _ in tally):
        print(f"{kind:24}", *(f"{tally[kind, result]:8}" for result in results))
    shares = (sum(n for (_, r), n in tally.items() if r == result) / count for result in results)
    print(f"{'all':24}", *(f"{share:8.1%}" for share in shares))
    slow = sorted(times)[len(times) * 95 // 100]
    print(f"CPU for a wrong step: median {median(times) * 1e3:.1f} ms, 95th percentile {slow * 1e3:.0f} ms")


if __name__ == "__main__":
    main(*(int(word) for word in sys.argv[1:] if word != "--show"), show="--show" in sys.argv)
