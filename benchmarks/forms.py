"""Writes each normal form back as a tree, for the evaluator to compare with the line that it came from.

A false step is proved only if two forms agree by mischance. This finds the faulty form without that luck.
python -m benchmarks.forms COUNT SEED
"""

import random
import sys
from collections import Counter

from benchmarks.soundness import checked_steps
from benchmarks.traps import expression
from derivant.algebra import determinants, expectation, functions, leaves, matrices, powers, products, sums
from derivant.algebra.forms import Atom, Form
from derivant.algebra.signs import ANY, OF_COMPARISON
from derivant.collector import collect_less_often
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.symbols import ONES
from derivant.notation.tree import ONE, ZERO, Add, Call, Div, Mul, Name, Node, Pow, Symbol, number, relation

_OPERATORS = {signs: operator for operator, signs in OF_COMPARISON.items()}
_CALLS = {
    powers.Exp: "exp",
    powers.Abs: "abs",
    functions.Sign: "sign",
    functions.Sine: "sin",
    functions.Cosine: "cos",
    expectation.Expected: "E",
    expectation.ExpectedMatrix: "E",
    determinants.Determinant: "det",
}


def as_tree(form: Form) -> Node:
    terms = [Mul((number(c), *map(_atom, monomial))) for monomial, c in form.terms.items()]
    below = [Pow(as_tree(factor), number(k)) for factor, k in form.below.items()]
    whole = Add(tuple(terms)) if terms else ZERO
    return Div(whole, Mul(tuple(below))) if below else whole


def _whole(form: Form) -> Node:
    """Without a coefficient or a bracket that would hide a plain letter from the evaluator."""
    return _atom(form.atom) if form.atom else number(form.number) if not form.atoms else as_tree(form)


def _word(letters: matrices.Letters) -> Node:
    uses = [Call("transpose", (_atom(letter),)) if flipped else _atom(letter) for letter, flipped in letters]
    return Mul(tuple(uses)) if uses else tree.Identity()


def _atom(atom: Atom) -> Node:
    """Raises KeyError for a kind that has no spelling."""
    if atom < 0:
        return Div(ONE, _atom(atom.reciprocal))
    kind, parts = type(atom), tuple(map(_whole, atom.parts))
    if kind in _CALLS:
        return Call(_CALLS[kind], parts[:1])
    if isinstance(atom, sums.Total):
        node = parts[0]
        for bound in atom.tag[::-1]:
            node = tree.Sum(_atom(bound), ONE, _whole(bound.upper), node)
        return node
    return {
        leaves.Value: lambda: Symbol(atom.tag.name, parts),
        leaves.Index: lambda: Symbol(atom.tag[1]),
        leaves.Bound: lambda: Symbol(Name("ι", (), str(atom.tag))),
        leaves.Delta: lambda: Call("equal", (parts[0], ZERO)),
        sums.Stray: lambda: parts[0],
        products.Chain: lambda: tree.Product(_atom(atom.tag), *parts[1:], parts[0]),
        powers.Log: lambda: Call("log", (Call("abs", parts),)),
        powers.Root: lambda: Call("root", (parts[0], number(atom.tag))),
        powers.Power: lambda: Pow(*parts),
        powers.Alternating: lambda: Pow(*parts),
        functions.Pi: lambda: tree.Constant("π"),
        functions.Arc: lambda: Call(atom.tag, parts),
        functions.Factorial: lambda: Call("gamma", (Add((parts[0], ONE)),)),
        matrices.Declared: lambda: Symbol(atom.tag.name),
        matrices.Member: lambda: parts[2],
        leaves.Slot: lambda: Symbol(atom.tag.name, parts),
        matrices.Ones: lambda: Symbol(Name(ONES)),
        matrices.Inverse: lambda: Pow(parts[0], number(-1)),
        matrices.Word: lambda: _word(atom.tag),
        matrices.Trace: lambda: Call("tr", (_word(atom.tag),)),
    }[kind]()


def fault(text: str) -> str | None:
    """What is amiss with the form of a one-line file, or with its sign. None if there is no form to test."""
    step = next(iter(checked_steps(text)), None)
    if step is None or step.following.broken:
        return None
    line, setting = step.following.result, step.following.setting
    found = setting.tools.prover.reading(
        setting.premises(), lambda reader: (form := reader.cached(line), reader.context.signs(form))
    )
    try:
        written = found and as_tree(found[0])
    except KeyError:
        return None
    if written is None:
        return None
    claims = [relation(line, "=", written)]
    if found[1] not in (0, ANY) and not matrices.is_matrix(found[0]):
        claims.append(relation(line, _OPERATORS[found[1]], ZERO))
    for claim in claims:
        if point := setting.strictly().search(false=claim).point:
            return f"{to_unicode(claim)} fails at {point.values}"
    return ""


def main(count: int, seed: int) -> int:
    rng, tally, seen = random.Random(seed), Counter(), set()
    while len(seen) < count:
        if (text := expression(rng)) not in seen:
            seen.add(text)
            found = fault(text)
            tally["no form" if found is None else "faulty" if found else "sound"] += 1
            if found:
                print(text + found, end="\n\n", flush=True)
    print(dict(tally))
    return bool(tally["faulty"])


if __name__ == "__main__":
    collect_less_often()
    sys.exit(main(*map(int, sys.argv[1:])))
