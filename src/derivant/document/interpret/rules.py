"""What makes a file invalid although each of its lines can be read."""

import re
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from derivant.document.interpret.kinds import Uses
from derivant.document.interpret.problems import Problems
from derivant.document.model import Definitions, Step
from derivant.document.source import Text
from derivant.notation.printing import to_unicode
from derivant.notation.reading.drafts import Facts, Written
from derivant.notation.reading.faults import two_readings
from derivant.notation.reading.scope import USUAL_DATA, Scope, Subscripts, unbarred
from derivant.notation.reading.series import Summed
from derivant.notation.tree import (
    STATEMENTS,
    Add,
    Call,
    Constant,
    Family,
    Name,
    Neg,
    Node,
    Relation,
    Symbol,
    Unsupported,
)

_SCHOOL_DATA = USUAL_DATA | {Name("O")}


def _shown(symbol: Symbol) -> str:
    return to_unicode(symbol)


def needs(body: Uses, own: Sequence[Symbol] = ()) -> list[Family]:
    """The names that a definition's body uses, other than its own arguments."""
    names = [*body.families, *(Family(call.name) for call in body.calls)]
    return [name for name in dict.fromkeys(names) if name not in (s.family for s in own)]


def refuse_circles(
    definitions: Definitions, bodies: Mapping[Family, Uses], texts: Mapping[Family, Text], problems: Problems
) -> None:
    graph = {
        name: [used for used in needs(bodies[name], found.parameters) if used in definitions]
        for name, found in definitions.items()
    }
    while any(graph.values()):
        try:
            TopologicalSorter(graph).prepare()
            break
        except CycleError as error:
            circle: list[Family] = error.args[1][:0:-1]
        first = min((name for name in circle if name in texts), key=lambda name: texts[name].place())
        circle = circle[circle.index(first) :] + circle[: circle.index(first)]
        names = [f"`{_shown(definitions[name].head)}`" for name in circle]
        through = f", through {' and '.join(names[1:5])}" if len(names) > 1 else ""
        cure = "an equation that is taken as true belongs under `assume`"
        problems.add(texts[first], None, f"{names[0]} is defined in terms of itself{through}", cure)
        graph |= {name: [] for name in circle}


def refuse_data_without_index(
    sums: Sequence[tuple[Text, Summed]], facts: Facts, subscripts: Subscripts, problems: Problems
) -> None:
    """School books write Σx for Σxᵢ. In a file with no xᵢ, a bar over x or a second such sum suggests it."""
    settled = {subscripts.entry(name).name for name in facts.subscripted}
    settled |= {name for name, _ in subscripts.named}
    settled |= {n.args[0].name for n in facts.numbered if isinstance(n.args[0], Written)}
    data = {name for name, _ in subscripts.data}.union(facts.barred) - settled
    if len(sums) > 1:
        data |= _SCHOOL_DATA - settled
    doubts = [(text, symbol) for text, summed in sums for symbol in summed.copied if symbol.name in data]
    doubts.sort(key=lambda doubt: doubt[1].span or (0, 0), reverse=True)
    for text, symbol in dict(doubts).items():  # the first of each line
        shown = _shown(symbol)
        message = f"in this sum, `{shown}` could mean the data `{shown}_i` or n copies of one number"
        problems.add(text, symbol.span, message, rf"write `{shown}_i`, or name an index as in `\sum_i`")


def refuse_bar_over_entry(text: Text, use: Symbol, scope: Scope) -> None:
    r"""`\bar{x_i}` is written for the mean of the xᵢ, but it is the name `\bar{x}_i`."""
    written, data = text.value[slice(*use.span or (0, 0))], unbarred(use.name)
    ranks = {rank for name, rank in scope.subscripts.data if name == data}
    if re.fullmatch(r"\\\w+\s*\{[^{}]*_.*\}", written) and ranks == {len(use.indices)}:
        mean, index = written[:-1].split("_", 1)
        raise two_readings(use.span, written, f"{mean}}}", f"{mean}}}_{index}")


def check_moments(
    text: Text,
    found: Uses,
    random: frozenset[Family],
    settled: frozenset[Family],
    suspects: set[Family],
    definitions: Definitions,
    bodies: Mapping[Family, Uses],
    scope: Scope,
    problems: Problems,
) -> None:
    """`settled` are the names known to be random or constant. Capitals and `suspects` must be among them."""

    def defining(name: Family) -> Family:
        return Family(name.name) if name not in definitions and scope.is_in_defined_matrix(name) else name

    def reached(root: Node) -> dict[Family, Symbol]:
        """Each name that it depends on, and the written symbol that leads to it."""
        names = {defining(name): symbol for name, symbol in Uses(root).families.items()}
        for name in (waiting := list(names)):
            if name in definitions and name not in settled:
                own = (*definitions[name].parameters, *definitions[name].head.indices)
                for used in map(defining, needs(bodies[name], [s for s in own if isinstance(s, Symbol)])):
                    waiting += [used] * (used not in names)
                    names.setdefault(used, names[name])
        return names

    for moment in found.moments:
        operator = moment.function if isinstance(moment, Call) else moment.name.base
        if not random:
            message = f"`{operator}` is used, but nothing is declared random"
            problems.add(
                text, moment.span, message, "list the random variables under `declare`, as in `random: [X]`"
            )
            return
        # What has nothing random in it comes out of a mean as it is, and drops out of a variance unseen.
        operands = [moment] if operator == "E" else [*_terms(operand) for operand in moment.children]
        if error_term := next((term for term in operands if term == Constant("e")), None):
            cure = r"list `e` under `declare` as `random`, or write `\exp(1)`"
            problems.add(text, error_term.span, f"inside `{operator}`, this `e` could be an error term", cure)
            return
        idle = {*names for names in map(reached, operands) if random.isdisjoint(names)}
        inside = reached(moment)
        twins = {other.name.base.lower() for other in random if other.name.base.isupper() and operator != "E"}
        for name, symbol in inside.items():
            # An estimator is hardly meant to be constant there, and nor is the x of a random X.
            is_doubtful = name in idle and "hat" in name.name.accents
            is_doubtful |= name.name.base in twins and random.isdisjoint(inside)
            is_doubtful |= name in suspects or _is_capital(name)
            if is_doubtful and name not in definitions and name not in settled:
                letters = tuple(Symbol(Name(letter)) for letter in "ijkl"[: name.rank])
                shown = _shown(symbol if name == symbol.family else Symbol(name.name, letters))
                message = f"nothing says whether `{shown}` is random, and it is inside `{operator}`"
                cure = f"list `{shown}` under `declare`, as `random` or as `constant`"
                cure += "; for an index, write i, j or k" * bool(re.search("[-+]", name.name.label))
                problems.add(text, symbol.span, message, cure)
                return


def _terms(node: Node) -> list[Node]:
    return [*_terms(term) for term in node.children] if isinstance(node, (Add, Neg)) else [node]


def _is_capital(name: Family) -> bool:
    base = name.name.base
    return base.isascii() and base[0].isupper()


def check_chain(steps: Sequence[Step], problems: Problems) -> None:
    """A chain is of expressions or of statements. After a gap or a refused line, either may follow."""
    is_statement: bool | None = None
    for number, step in enumerate(steps):
        line = step.math
        if line is None or isinstance(line.body, Unsupported):
            is_statement = None
            continue
        text, states = step.source.math[0], isinstance(line.body, STATEMENTS)
        is_arrow = line.opener in ("⇒", "⇔")
        if line.opener and not number:
            message = f"the first line opens with `{line.opener}`, but there is no line before it"
            problems.add(text, (0, 1), message, "write what stands on its left, or remove the sign")
        elif line.opener and not is_arrow:
            if states and not isinstance(line.body, Relation):
                problems.add(text, None, f"only an expression can follow `{line.opener}`", "remove the sign")
            continue
        elif is_arrow and not states:
            message = f"`{line.opener}` needs a statement, and this is an expression"
            problems.add(text, None, message, "open the line with `=` instead")
            continue
        elif is_statement and not states:
            cure = "write both sides, or open it with `=` to continue the right-hand side"
            problems.add(text, None, "this line is an expression, but the line before is a statement", cure)
        elif is_statement is False and states:
            cure = "open it with `=` and drop its left side, or start a new part"
            problems.add(text, None, "this line is a statement, but the line before is an expression", cure)
        is_statement = states
