"""A derivation whose mathematics has been read. Definitions are not yet unfolded."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from derivant.document.source import PartSource, Source, StepSource, Text
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Family, Line, Node, Symbol


@dataclass(frozen=True)
class Definition:
    """`head(parameters) = body`. The indices of `head` are index letters, bound like the parameters."""

    head: Symbol
    body: Node
    parameters: tuple[Symbol, ...] = ()
    # The body gives the square of the name, as in `s^2 = ...`.
    squared: bool = False
    # Nobody wrote it: it says what a bar over data means.
    is_mean: bool = False
    source: Text | None = None
    # The parameters whose square is given, as σ is in `ℓ(μ, σ²)`.
    squares: frozenset[Symbol] = frozenset()


type Definitions = Mapping[Family, Definition]


@dataclass(frozen=True)
class Assumption:
    statement: Node
    source: Text
    general: tuple[Node, ...] = ()  # as in `Line`
    # Words follow its `for all x`, and may narrow it.
    is_narrowed: bool = False
    # As it was before it got index letters of its own, to reach further entries.
    widened_from: Node | None = None

    @property
    def shown(self) -> Node:
        return self.widened_from or self.statement


class Step(NamedTuple):
    """Spans in `math` count through the texts of `source.math`, joined by one character."""

    source: StepSource
    math: Line | None  # None for a gap
    at: tuple[tuple[Symbol, Node], ...] = ()


class Part(NamedTuple):
    """Definitions and symbols include those of the file and of the parts it uses; assumptions, the file's."""

    source: PartSource
    name: str
    steps: tuple[Step, ...]
    symbols: Symbols
    definitions: Definitions
    assumptions: tuple[Assumption, ...] = ()
    using: tuple[str, ...] = ()
    goal: Node | None = None
    solve_for: tuple[Node, ...] = ()  # symbols, or their squares


@dataclass(frozen=True)
class Derivation:
    source: Source
    parts: tuple[Part, ...]
