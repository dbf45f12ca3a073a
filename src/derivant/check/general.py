"""Assumptions about all values of a symbol, such as Φ(−z) = 1 − Φ(z) for all z."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from derivant.algebra.claims import Claim
from derivant.check.setting import Hypothesis, Tools, Unreadable
from derivant.check.statements import families, is_random
from derivant.document.model import Assumption, Part
from derivant.document.unfold import TooLarge
from derivant.notation.shapes import ShapeError, shape_of
from derivant.notation.substitute import substitute
from derivant.notation.tree import Apply, Family, Name, Node, Symbol
from derivant.notation.walk import every_node, moments, sign_choices

_MAX_INSTANCES = 16
_USUALLY_WHOLE = frozenset(Family(Name(letter)) for letter in "ijkmn")


def for_all(hypothesis: Hypothesis, assumption: Assumption, part: Part, tools: Tools) -> Hypothesis:
    """With its instances at the arguments that the steps give its functions.

    The evaluator can confirm only those, so no step is refuted under it.
    """
    said, symbols = families(*hypothesis.holds), tools.symbols
    letters = [node for node in assumption.general if isinstance(node, Symbol) and node.family in said]
    if not letters:
        return hypothesis
    if assumption.is_narrowed:
        return replace(hypothesis, known=False)
    (statement,) = hypothesis.holds
    others = families(*(other.statement for other in part.assumptions if not other.general))
    special = symbols.counts | symbols.integers | symbols.random | _USUALLY_WHOLE | others
    real = [s for s in letters if not (s.indices or s.family in special or symbols.is_shaped(s.family))]
    applied = {node.name for node in every_node([statement]) if isinstance(node, Apply)}
    values = [
        value
        for value in dict.fromkeys(_arguments(part, applied, tools))
        if shape_of(value, symbols) is None and sign_choices(value) == [value]
        if not (moments(statement) and is_random(value, symbols.random))
    ]
    choices = islice(product(values, repeat=len(real)), _MAX_INSTANCES)
    instances = (substitute(statement, dict(zip(real, choice, strict=True))) for choice in choices)
    # To assume an instance with conditions would assume those too, and no report would list them.
    kept = [new for new in instances if new != statement and not tools.conditions_of(new)]
    claims = (*hypothesis.claims, *(Claim(new, anywhere=True) for new in kept))
    return replace(hypothesis, claims=claims, holds=(statement, *kept), known=False)


def _arguments(part: Part, functions: set[Name], tools: Tools) -> Iterator[Node]:
    for line in filter(None, (step.math for step in part.steps)):
        with suppress(Unreadable, TooLarge, ShapeError):
            for node in every_node([tools.prepared(line.body)]):
                if isinstance(node, Apply) and node.name in functions:
                    yield from node.args
