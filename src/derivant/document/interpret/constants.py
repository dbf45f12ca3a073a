"""When e and π are a margin of error and a proportion, though nothing declares them."""

from collections.abc import Iterator

from derivant.document.interpret.drafting import View
from derivant.notation.reading.drafts import letter_of
from derivant.notation.reading.scope import letters_in
from derivant.notation.tree import TWO, Call, Name, Node, Pow
from derivant.notation.walk import conjuncts, every_node, is_equation

_E, _PI = Name("e"), Name("π")
_OF_ANY_NUMBER = ("sqrt", "abs", "binom", "factorial", "E", "Var", "Cov")


def constants_as_unknowns(view: View) -> set[Name]:
    """Those that are given a value, unless some line may rest on their usual one."""
    found = {_E, _PI}.intersection(_given_a_value(view))
    for node in every_node(draft.line.body for draft in view.drafts.values()) if found else ():
        if isinstance(node, Call) and node.function not in _OF_ANY_NUMBER:
            found.discard(_E if node.function in ("exp", "log") else _PI)
        elif isinstance(node, Pow) and letter_of(node.base) == _E and node.exponent != TWO:
            found.discard(_E)
    return found


def _given_a_value(view: View) -> Iterator[Name | None]:
    """By `at`, or by standing alone in an equation of a chain that has no other letter."""
    for steps in (part.source.steps for part in view.members if part.source):
        for step in steps if steps[1:] else ():
            for text in step.math + step.at:
                found = view.drafts.get(id(text))
                for left, right in _equations(found.line.body) if found else ():
                    if text in step.at:
                        yield letter_of(left)
                    elif len(letters_in((left, right))) == 1:
                        yield from map(letter_of, (left, right))


def _equations(line: Node) -> Iterator[tuple[Node, ...]]:
    return (link.args for link in conjuncts(line) if is_equation(link))
