"""What to add to the file so that a step holds. An addition is advised once the step is proved with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from string import digits

from derivant.algebra.claims import Claim
from derivant.algebra.prover import FALSEHOOD
from derivant.check.parts import CheckedPart, CheckedStep
from derivant.check.setting import Hypothesis, Obligation, Setting
from derivant.check.statements import families
from derivant.explain.comparison import Comparison
from derivant.explain.customs import estimated_by
from derivant.explain.solutions import cancelled_matrix, is_about_equations, scale_between
from derivant.explain.trees import folded, is_call
from derivant.notation import tree
from derivant.notation.printing import to_latex, to_unicode
from derivant.notation.reading.drafts import N
from derivant.notation.shapes import ShapeError
from derivant.notation.symbols import Independence, Symbols
from derivant.notation.tree import ONE, ZERO, Line, Name, Node, relation
from derivant.notation.walk import every_node, free_symbols, walk

_MAX_PARTS = 12
_MAX_ASSUMPTIONS = 6
_MAX_STRAYS = 3
_OTHER_COUNTS = [tree.Symbol(Name(letter)) for letter in "NmMT"]
_INDICES = tuple(tree.Symbol(Name(letter)) for letter in "ijkl")
_MOMENTS: tuple[tree.Function, ...] = ("E", "Var")


def missing_result(checked: CheckedStep, earlier: Sequence[CheckedPart]) -> str:
    present = {h.name for h in checked.following.setting.hypotheses if h.kind == "result"}
    point = checked.outcome.point
    parts = [
        part
        for part in earlier[-_MAX_PARTS:]
        if part.part.name not in present and part.hypotheses[-1].sound and part.part.source.name
        if not (point and all(point.holds(holds) for h in part.hypotheses for holds in h.holds))
    ]
    enough = next(([part] for part in parts if _holds_using(checked, [part])), None)
    if enough is None and len(parts) > 1 and _holds_using(checked, parts):
        enough = parts
        for part in parts:
            rest = [other for other in enough if other is not part]
            enough = rest if _holds_using(checked, rest) else enough
    if enough is None:
        return ""
    names = [part.part.name for part in enough]
    if present:
        quoted = " and ".join(f"`{name}`" for name in names)
        return f"this step holds if you add {quoted} to the part's `using`"
    return f"this step holds if you add `using: [{', '.join(names)}]` to this part"


def _holds_using(checked: CheckedStep, parts: Sequence[CheckedPart]) -> bool:
    return _holds_with(checked, [*part.hypotheses for part in parts], effort=0)


def _holds_with(
    checked: CheckedStep, more: Sequence[Hypothesis] = (), symbols: Symbols | None = None, effort: int = 2
) -> bool:
    assert checked.step.math is not None

    def widened(setting: Setting) -> Setting:
        return setting._replace(tools=tools, hypotheses=(*setting.hypotheses, *more))

    chain, tools = checked.chain, checked.chain.setting.tools
    tools = tools if symbols is None else tools.changed(symbols)
    trial, obligations = widened(checked.following.setting), checked.outcome.obligations
    if not all(any(trial.attempt(o, e).proved for e in sorted({0, effort})) for o in obligations):
        return False
    # The addition must leave something to talk about: values that meet it, and the line before too.
    given = obligations[0].given if obligations else ()
    lines = (*trial.defined, *(o.goal for o in obligations))
    if (
        trial.attempt(Obligation(FALSEHOOD.statement, given), 0).proved
        or trial._replace(defined=lines).search(given).point is None
    ):
        return False
    chain = chain._replace(base=widened(chain.base), setting=widened(chain.setting))
    return chain.then(checked.step.math, checked.step.at, checked.role)[0].verdict == "proved"


def missing_definition(step: Comparison) -> str:
    """A name that one line alone has, and nothing explains, may be meant to stand for something."""
    told = _telling_names(*(*h.holds for h in step.checked.following.setting.hypotheses))
    old, new = _telling_names(step.old), _telling_names(step.new)
    lone = sorted((old.keys() ^ new.keys()) - told.keys() - {name for name, _ in step.tools.symbols.shapes})
    names = " or ".join(to_unicode((old | new)[name]) for name in lone[:_MAX_STRAYS])
    return names and f"nothing says what {names} is; if it stands for something, add that under `define`"


def _telling_names(*lines: Node) -> dict[Name, Node]:
    """Unknown functions, words, and letters with a bar or a label, such as S_xx."""
    found: dict[Name, Node] = {n.name: n for line in lines for n in walk(line) if isinstance(n, tree.Apply)}
    for symbol in (*free_symbols(line) for line in lines):
        name = symbol.name
        if len(name.base) > 1 or "bar" in name.accents or name.label.strip(digits):
            found[name] = symbol
    return found


def missing_arrow(checked: CheckedStep) -> str:
    assert checked.step.math is not None
    outcome, _ = checked.chain.then(Line(checked.step.math.body, "⇒"), checked.step.at)
    words = "if one direction is all you need, open the line with `\\implies`"
    return words if outcome.verdict == "proved" else ""


def missing_equation(step: Comparison) -> str:
    """A derivative is worked out, and then set to 0 as if that followed."""
    chain, new = step.checked.chain, step.new
    slope = chain.first.children[0] if isinstance(chain.first, tree.Relation) else chain.first
    inner = slope.body if isinstance(slope, tree.Named) else slope
    if (
        chain.broken
        or step.is_bound
        or step.checked.step.at
        or slope in (None, step.old)
        or not isinstance(inner, tree.Derivative)
    ):
        return ""
    if step.operator:
        needs = [Obligation(relation(slope, "=", step.old)), Obligation(relation(new, step.operator, ZERO))]
    else:
        needs = [Obligation(step.old), *step.obligations(relation(slope, "=", ZERO), new, None, tight=True)]
    words = f"to find where it is 0, start from the equation `{to_latex(folded(slope))} = 0`"
    return words if step.proves(needs, 0, new) else ""


def missing_system(checked: CheckedStep) -> str:
    """The sides of x/p = y/q = λ are hardly meant to be the same thing, since each has symbols of its own."""
    body = checked.step.math.body if checked.step.math and checked.chain.broken else None
    if checked.role != "given" or not isinstance(body, tree.Relation) or len(body.args) < 3:
        return ""
    sides = [families(checked.chain.setting.tools.unfold(side)) for side in body.args]
    words = "all but one link of a first line must hold for all values; to give several, write a system"
    return words if all(left - right and right - left for left, right in pairwise(sides)) else ""


def missing_for_all(step: Comparison) -> str:
    """An assumed f(x) = λe^(−λx) says nothing of f(xᵢ)."""
    used = [node for node in every_node((step.old, step.new)) if isinstance(node, tree.Apply)]
    for said in step.assumed:
        match said:
            case tree.Relation((tree.Apply(name, (tree.Symbol(_, ()) as letter,), 0) as call, _), ("=",)):
                if any(other.name == name and other != call for other in used):
                    return (
                        f"what is assumed of {to_unicode(call)} holds at that one {to_unicode(letter)}; "
                        "to say what the function is, move it under `define`"
                    )
    return ""


def missing_premise(step: Comparison) -> str:
    chain = step.checked.chain
    if step.line.opener != "⇒" or step.operator or not chain.weakened or chain.first is None:
        return ""
    words = "start a new part from the first line, or carry along in a system all that is still needed"
    return words if step.implies(chain.first, step.new) else ""


def missing_substitution(checked: CheckedStep) -> str:
    """The solution of an equation in λ is often called λ̂."""
    line = checked.step.math
    name = line.body.args[0] if line and isinstance(line.body, tree.Relation) else None
    name = name.base if isinstance(name, tree.Pow) else name
    if not (line and isinstance(name, tree.Symbol)) or checked.chain.broken or checked.chain.of_expressions:
        return ""
    known, estimated = families(checked.chain.before), estimated_by(name.name)
    if estimated is None or name.family in known:
        return ""
    for plain in (tree.Symbol(estimated), tree.Symbol(estimated._replace(label=""))):
        if plain.family in known:
            outcome, _ = checked.chain.then(line, (*checked.step.at, (plain, name)))
            at = f"`at: {to_latex(plain)} = {to_latex(name)}`"
            return (
                f"to give the solution that name, add {at} to this step"
                if outcome.verdict == "proved"
                else ""
            )
    return ""


def missing_assumption(step: Comparison) -> str:
    for symbols, words in _declarations(step):
        if _holds_with(step.checked, symbols=symbols, effort=0):
            return f"if it is so, add `{words}` under `declare`, and this step holds"
    effort = 1 if is_about_equations(step) and not step.is_bound else 2
    return _first_that_helps(step, _assumptions(step), effort)


def missing_same_moments(step: Comparison) -> str:
    """Independent variables need not be identically distributed. Only a line about one of them needs that."""
    symbols, index = step.tools.symbols, tree.Symbol(Name("i"))
    if not symbols.random or index.name not in symbols.ranges:
        return ""
    is_one_free = step.varies(step.new, index) and not step.varies(step.old, index)
    for single in (*free_symbols(line) for line in (step.old, step.new, *step.assumed)):
        is_one = single.indices == (ONE,) or (is_one_free and single.indices == (index,))
        if is_one and single.family in symbols.random:
            each, first = (tree.Symbol(single.name, (place,)) for place in (index, ONE))
            mean, spread = (relation(tree.Call(f, (each,)), "=", tree.Call(f, (first,))) for f in _MOMENTS)
            return _first_that_helps(step, ([mean], [spread], [mean, spread]), 0)
    return ""


def missing_sizes(step: Comparison) -> str:
    """Unless a sum runs up to it, n₁ is any real number."""
    counts = step.tools.symbols.counts
    names = [m.name for m in sorted(families(step.old, step.new) - counts) if not m.rank]
    sizes = [relation(tree.Symbol(name), ">", ZERO) for name in names if name.base in "nN" and name.label]
    return _first_that_helps(step, [sizes], 2) if sizes else ""


def missing_count(step: Comparison) -> str:
    """Sums without limits run to n, which the author may have called N."""
    nodes = [*walk(line) for line in (step.old, step.new)]
    uppers = [node.upper for node in nodes if isinstance(node, tree.Series)]
    if not any(upper == N and not upper.span for upper in uppers):
        return ""
    others = [node for node in nodes if node in _OTHER_COUNTS]
    advice = _first_that_helps(step, ([relation(N, "=", other)] for other in dict.fromkeys(others)), 0)
    return advice and f"a sum or mean with no limits runs to n; {advice}"


def _first_that_helps(step: Comparison, choices: Iterable[Sequence[Node]], effort: int) -> str:
    point, tried = step.checked.outcome.point, 0
    for statements in choices:
        try:
            statements = [step.tools.prepared(statement) for statement in statements]
        except ShapeError:
            continue
        if point is None or not all(point.holds(statement) for statement in statements):
            claims = tuple(Claim(statement, anywhere=True) for statement in statements)
            assumption = Hypothesis("assumption", "", claims, tuple(statements))
            if _holds_with(step.checked, [assumption], effort=effort):
                added = " \\land ".join(to_latex(folded(statement)) for statement in statements)
                return f"if it is so, add `assume: {added}`, and this step holds"
            if (tried := tried + 1) == _MAX_ASSUMPTIONS:
                break
    return ""


def _declarations(step: Comparison) -> Iterator[tuple[Symbols, str]]:
    symbols = step.tools.symbols
    members = sorted(families(step.old, step.new))
    used = {member: tree.Symbol(member.name, _INDICES[: member.rank]) for member in members}
    has_covariances = any(is_call(node, "Cov") for node in every_node(step.assumed))
    if not has_covariances and (random := [member for member in used if member in symbols.random]):
        names = ", ".join(to_latex(used[member]) for member in random)
        for word in ("uncorrelated", "independent"):
            group = Independence(tuple((member,) for member in random), word == "uncorrelated")
            yield replace(symbols, independence=(*symbols.independence, group)), f"{word}: [{names}]"
    if any(is_call(node, "transpose") for node in step.nodes):
        for member, symbol in used.items():
            shape = symbols.shapes.get(member)
            if shape and shape[0] == shape[1] and member not in symbols.symmetric:
                yield (
                    replace(symbols, symmetric=symbols.symmetric | {member}),
                    f"symmetric: [{to_latex(symbol)}]",
                )


def _assumptions(step: Comparison) -> Iterator[Sequence[Node]]:
    symbols = families(step.old)
    # To assume something of the unknown would only hide the solutions that were lost.
    unknowns = step.checked.chain.unknowns or (symbols if len(symbols) == 1 else set())
    if not step.operator:
        factor = scale_between(step)
        if factor is not None and unknowns.isdisjoint(families(factor)):
            yield [relation(factor, "≠" if is_about_equations(step) else ">", ZERO)]
        if matrix := cancelled_matrix(step):
            yield [relation(tree.Call("det", (matrix,)), "≠", ZERO)]
    nodes = step.nodes
    deviations = [n for n in dict.fromkeys(nodes) if isinstance(n, tree.Symbol) and n.name.base == "σ"]
    if deviations and step.checked.chain.unknowns.isdisjoint(families(*deviations)):
        yield [relation(deviation, ">", ZERO) for deviation in deviations]
    if not step.operator or any(is_call(node, "sqrt", "abs", "root", "log") for node in nodes):
        bases = [
            n.children[0]
            for n in nodes
            if is_call(n, "abs") or (isinstance(n, tree.Pow) and n.exponent == tree.TWO)
        ]
        signed = [base for base in dict.fromkeys(bases) if not step.is_matrix(base) and free_symbols(base)]
        if step.operator or (step.old.children[0].children and not unknowns & families(*signed)):
            yield from ([relation(base, ">", ZERO)] for base in signed)
            if len(signed) > 1:
                yield [relation(base, ">", ZERO) for base in signed]
