"""What `at` does with its values: it puts them into the lines, or else assumes them."""

from collections.abc import Iterator, Mapping, Sequence

from derivant.algebra.claims import Claim
from derivant.check.setting import Hypothesis, Setting, Tools, Unreadable
from derivant.check.statements import families, is_random, is_statement, unguarded
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.substitute import substitute
from derivant.notation.tree import Node
from derivant.notation.walk import conjuncts, every_node, walk

type Substitutions = tuple[tuple[tree.Symbol, Node], ...]


def changes_variables(at: Substitutions) -> bool:
    """As `b = -b` and a swap do. Those are no equations."""
    return not families(*(value for _, value in at)).isdisjoint(symbol.family for symbol, _ in at)


def with_values(node: Node, values: Mapping[tree.Symbol, Node], tools: Tools) -> Node:
    """Entries of data cannot be replaced one by one, so the engines are left to put those in."""
    if is_statement(node):
        return node.rebuilt([with_values(child, values, tools) for child in node.children])
    whole = tools.fitted(tree.At(node, tuple(values), tuple(values.values())))
    given = {symbol.family for symbol in values}
    has_entries = any(found.rank and tools.symbols.whole(found) in given for found in families(node))
    if has_entries or any(symbol.indices for symbol in values):
        return whole
    return tools.fitted(substitute(node, dict(zip(values, whole.children[1:], strict=True))))


def assumed_values(
    values: Mapping[tree.Symbol, Node], before: Node, setting: Setting, base: Setting
) -> Iterator[tuple[tree.Symbol, Hypothesis]]:
    """Those whose name also stands where nothing can be put for it: in a shape, a range or a hypothesis."""
    tools, symbols = setting.tools, setting.tools.symbols
    given = {symbol.name for symbol in values}
    others = [found for found in families(before) if found.name not in given]
    defined = [symbol for symbol in values if isinstance(tools.unfold(symbol), (tree.Named, tree.Element))]
    needed = families(*defined, *(*symbols.shapes.get(symbols.whole(found), []) for found in others))
    tied = families(*(*symbols.ranges.get(name, []) for name, _ in others))
    tied |= families(*map(tools.prepared, defined))
    # A sum up to n cannot tell whether it has reached x₃.
    entries = (s for s in values if s.indices and not families(*s.indices, values[s]))
    tied |= {entry.family for entry in entries} - symbols.random
    for hypothesis in setting.hypotheses:
        held = families(*hypothesis.holds)
        tied |= held & symbols.counts if hypothesis in base.hypotheses else held
    for symbol in (symbol for symbol in values if symbol.family in needed | tied):
        said = tree.relation(tools.prepared(symbol), "=", values[symbol])
        if said.args[0] in walk(said.args[1]):
            if symbol.family in needed:
                raise Unreadable(f"{to_unicode(symbol)} cannot be given a value in terms of itself here")
        elif symbol.family in needed or not base.excludes(said):
            yield symbol, assuming(said)


def recalled_values(
    put: Substitutions, lines: Sequence[Node], setting: Setting, base: Setting
) -> Iterator[Hypothesis]:
    """Those that the author cannot put in: the n of x̄ and of Σ, or the σ of an assumed Var(X) = σ²."""
    symbols, nodes = setting.tools.symbols, every_node(lines)
    in_equations = equated(base)
    unseen = families(
        *(node for node in nodes if isinstance(node, tree.Named)),
        *(node.upper for node in nodes if isinstance(node, tree.Series)),
        *(*symbols.shapes.get(symbols.whole(found), []) for found in families(*lines)),
    )
    for symbol, value in put:
        is_needed = symbol.family in unseen or (symbol.family in in_equations and not families(value))
        # To assume Y = X, or a = X, would take the spread from X.
        is_fixed = not any(is_random(side, symbols.random) for side in (symbol, value))
        if is_needed and is_fixed and symbol.name not in symbols.ranges:
            said = tree.relation(setting.tools.prepared(symbol), "=", value)
            if all(h.holds != (said,) for h in setting.hypotheses) and not base.excludes(said):
                yield assuming(said)


def equated(setting: Setting) -> set[tree.Family]:
    """The names in assumed equations and in those of earlier results."""
    known = (*conjuncts(unguarded(holds)) for h in setting.hypotheses for holds in h.holds)
    return families(*(link for link in known if getattr(link, "operators", ()) == ("=",)))


def assuming(said: Node) -> Hypothesis:
    return Hypothesis("assumption", to_unicode(said), (Claim(said),), (said,))


def assuming_positive(count: tree.Symbol) -> Hypothesis:
    """What is still known of a count once it need not be whole."""
    return assuming(tree.relation(count, ">", tree.ZERO))
