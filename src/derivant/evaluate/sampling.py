"""Where searches start: a fixed sequence of ways to draw values, from generic to degenerate."""

import random
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from derivant.evaluate.facts import Facts
from derivant.evaluate.functions import pi
from derivant.evaluate.limits import Value
from derivant.evaluate.query import Query
from derivant.evaluate.reals import Real, bit_size, simplest
from derivant.evaluate.roots import between
from derivant.evaluate.statements import SIGNS
from derivant.evaluate.world import Cell, Law, admits, is_count, is_whole
from derivant.notation.tree import (
    ONE,
    Call,
    Family,
    Matrix,
    Name,
    Named,
    Neg,
    Node,
    Number,
    Pow,
    Relation,
    Sum,
    Symbol,
)
from derivant.notation.walk import conjuncts, equal_sides, every_node

_POSITIVE = (2, 3, 1, 5, 4, 7, 6)
_SIGNED = (-3, -2, -1, 1, 2, 3, 5, -5, 4)
_POOLS = (
    _POSITIVE,
    _SIGNED,
    (0, 1, -1, 2),
    tuple(Fraction(k, 12) for k in (6, 4, 3, 8, 9, 18)),
    (0, 1),
    (-1, -2, -3, Fraction(-1, 2)),
    (-1, 0, 1, 2, 3, -2, Fraction(1, 2)),
)
_SIZES = (2, 3, 1, 2, 4, 1, 2, 3, 5, 2, 1, 3, 2, 3, 1, 2, 6, 2, 1, 4, 3, 1, 2, 3, 2, 1, 2, 12)
_LAWS = (
    Law(),
    Law((1, 1), "joint", alike=False),
    Law((1, 1), "common", faces=(0, 0)),
    Law((1, 2, 6, 2, 1), "apart", faces=(-2, -1, 0, 1, 2)),  # The normal law's first five moments.
    Law((1, 1, 1), "joint", alike=False),
    Law((1, 4), "apart"),
    Law((1, 1), "apart", alike=False),
    Law((1, 1), "common"),
    Law((1, 1), "scaled", faces=(-1, 1)),
    Law((1, 1, 1, 1), "joint", alike=False),
    Law((1, 3), "joint", alike=False),
    Law((1, 1, 1), "apart"),
    Law((1,), "apart", alike=False),
    Law((1, 1), "joint"),
)
# By turn, the top left corner of what is otherwise the identity. These meet assumptions that no chance
# matrix would: they turn the plane through nothing, some odd angle and a right angle.
_CORNERS: dict[int, Sequence[Sequence[Value]]] = {
    2: ((1, 0), (0, 1)),
    4: ((Fraction(3, 5), Fraction(4, 5)), (Fraction(-4, 5), Fraction(3, 5))),
    6: ((0, 1), (-1, 0)),
}
_PERIODIC = ("sin", "cos", "tan", "cot", "sec", "csc")


def awkwardness(value: Value) -> int:
    """How hard a number is to work with by hand."""
    if type(value) is Real:
        return 1000
    size = min(abs(value.numerator), 100) + bit_size(value) + 4 * (value < 0)
    parts = value.denominator
    return int(size if parts == 1 else size + 10 + min(parts, 100 if parts % 10 else 20))


class Terrain:
    """What a query's trees suggest about good values."""

    def __init__(self, query: Query, follows_recurrences: bool = True) -> None:
        self.query = query
        self.facts = Facts(query.symbols, query.assumed, follows_recurrences)
        # Comparisons of one symbol with a number, as the signs that their difference may have.
        self._limits: dict[Family, list[tuple[Fraction, Sequence[int]]]] = {}
        self._allowed: dict[tuple[Family, bool, int], tuple[Sequence[Value], Sequence[Value]]] = {}
        for statement in query.assumed:
            for link in conjuncts(statement):
                if isinstance(link, Relation):
                    (left, right), signs = link.args, SIGNS[link.operators[0]]
                    self._note_limit(left, right, signs)
                    self._note_limit(right, left, [-sign for sign in signs])

    def _note_limit(self, symbol: Node, limit: Node, signs: Sequence[int]) -> None:
        size = limit.arg if isinstance(limit, Neg) else limit
        if isinstance(symbol, Symbol) and isinstance(size, Number):
            letters = {index.name for index in symbol.indices if isinstance(index, Symbol)}
            if len(letters & self.query.symbols.ranges.keys()) < len(symbol.indices):
                return  # x₁, xₙ and aᵢᵢ are only some of the entries.
            value = size.value if size is limit else -size.value
            self._limits.setdefault(symbol.family, []).append((value, signs))

    def allows(self, cell: Cell, value: Value) -> bool:
        """False if the cell's kind, or a plain limit among the assumptions, rules the value out."""
        limits = self._limits.get(Family(cell.name, len(cell.indices)), ())
        return admits(cell, value, self.query.symbols) and (
            type(value) is Real
            or cell.role not in ("value", "outcome")
            or all((value > limit) - (value < limit) in signs for limit, signs in limits)
        )

    def has_limits(self, cell: Cell) -> bool:
        return Family(cell.name, len(cell.indices)) in self._limits

    def within_limits(self, cell: Cell, pool: Sequence[Value]) -> Sequence[Value]:
        member = Family(cell.name, len(cell.indices))
        if member not in self._limits and not is_whole(cell, self.query.symbols):
            return pool
        key = (member, cell.role in ("value", "outcome"), id(pool))
        if key not in self._allowed:
            allowed = [value for value in pool if self.allows(cell, value)]
            self._allowed[key] = (pool, allowed or self._near_limits(cell, member))
        return self._allowed[key][1]

    def _near_limits(self, cell: Cell, member: Family) -> Sequence[Value]:
        ends = sorted({limit for limit, _ in self._limits.get(member, ())})
        near = [simplest(end + step) for step in (0, 1, -1, 2, -2, 3) for end in ends]
        if len(ends) > 1:
            middle = Fraction(between(ends[0], ends[-1]))
            near = [simplest(middle), between(ends[0], middle), between(middle, ends[-1]), *near]
        return [value for value in near or _POSITIVE if self.allows(cell, value)][:4] or _POSITIVE

    @cached_property
    def landmarks(self) -> list[Value]:
        """The numbers that the trees mention, and the usual angles if anything is periodic."""
        found: dict[Value, None] = {}
        is_periodic = False
        stack, seen = self.query.trees, set[int]()
        while stack:
            node = stack.pop()
            if isinstance(node, Number) and bit_size(node.value) < 64:
                found.update(dict.fromkeys(map(simplest, (node.value, -node.value))))
            is_periodic |= isinstance(node, Call) and node.function in _PERIODIC
            if not isinstance(node, Named) or id(node.body) not in seen:
                seen.update(map(id, node.children))
                stack += node.children
        angles = [pi() * Fraction(k, 12) for k in (12, 6, 4, 3, 2, 10, 24, -6, -4)] if is_periodic else []
        return [*list(found)[:12], *angles]

    @cached_property
    def summaries(self) -> int:
        """How many sums or moments are assumed to be numbers, as in Σxᵢ = 50 and Var(X) = 4."""
        count = 0
        for said in (node for node in every_node(self.query.assumed) if isinstance(node, Relation)):
            kinds = [set(map(type, every_node([side]))) for side in said.args]
            is_given = set(said.operators) == {"="} and not all(Symbol in side for side in kinds)
            if is_given and {Sum, Call} & set().union(*kinds):
                count += sum(len(side.args) if type(side) is Matrix else 1 for side in said.args) - 1
        return count

    @cached_property
    def restricted_matrices(self) -> set[Family]:
        """Those that the premises speak of. X = QR only gives X a value, and restricts none of them."""
        free, found = self.facts.free, set[Family]()
        for link in (*conjuncts(premise) for premise in (*self.query.assumed, *self.query.true)):
            if not any(isinstance(a, Symbol) and a.family not in free(b) for a, b in equal_sides(link)):
                found |= free(link)
        return self.query.symbols.shapes.keys() & found

    @cached_property
    def summed(self) -> tuple[Name, ...]:
        """The lists of real numbers whose sums the assumptions speak of."""
        inside = every_node(node for node in every_node(self.query.assumed) if type(node) is Sum)
        cells = (Cell(node.name, (1,)) for node in inside if type(node) is Symbol and len(node.indices) == 1)
        return tuple(sorted({cell.name for cell in cells if not is_whole(cell, self.query.symbols)}))

    @cached_property
    def laws(self) -> Sequence[Law]:
        """Given moments are met in the order of the file at turn 1, and in the opposite one at turn 2."""
        symbols = self.query.symbols
        alone = {unit[0] for declared in symbols.independence for unit in declared.units if not unit[1:]}
        has_covariance = any(
            getattr(node, "function", "") == "Cov" for node in every_node(self.query.assumed)
        )
        has_moments = symbols.random - alone and self.summaries + has_covariance > 1
        built = [Law(linkage="moments", alike=False)] * 2 if has_moments else []
        exponents = (node.exponent for node in every_node(self.query.assumed) if type(node) is Pow)
        if symbols.random and any(type(k) is Number and k.value > 2 for k in exponents):
            built = [Law(linkage="four moments")] * 2 + built
        return (_LAWS[0], *built, *_LAWS[1:])

    @property
    def least_size(self) -> int:
        """The most entries that an assumption such as n = 100 asks of some data."""
        counts = self._limits.keys() & self.query.symbols.counts
        limits = (limit for count in counts for limit, signs in self._limits[count] if -1 not in signs)
        return int(max(limits, default=1))

    @cached_property
    def far_pool(self) -> list[Value]:
        rationals = [value for value in self.landmarks if type(value) is not Real]
        return [30, -30, 1000, -1000, Fraction(1, 100), *(v + step for v in rationals for step in (0, 1, -1))]


class Start:
    """The values of one attempt. Cells are drawn when first read, and keep what they drew."""

    def __init__(self, terrain: Terrain, turn: int, pool: Sequence[Value] | None = None) -> None:
        self.terrain = terrain
        self.turn = turn
        self.law = terrain.laws[turn % len(terrain.laws)]
        self._size = _SIZES[turn % len(_SIZES)]
        if turn % 3 == 1 and terrain.summaries > 1 and not terrain.query.symbols.random:
            self.law = self.law._replace(centred=terrain.summed)
            self._size = max(4, 2 * len(terrain.summed))
        self._pool = pool or (terrain.far_pool if turn % 8 == 7 else _POOLS[turn % 8])
        self._drawn: dict[Cell, Value] = {}

    def again(self, turn: int, pool: Sequence[Value] | None = None) -> Start:
        """Other draws under the same law."""
        start = Start(self.terrain, turn, pool)
        start.law = self.law
        return start

    @cached_property
    def chance(self) -> random.Random:
        return random.Random(self.turn)

    def draw(self, cell: Cell) -> Value:
        if cell not in self._drawn:
            self._drawn[cell] = self._new(cell)
        return self._drawn[cell]

    def _new(self, cell: Cell) -> Value:
        symbols = self.terrain.query.symbols
        if is_count(cell, symbols):
            sizes = self._sizes(cell)
            allowed = self.terrain.within_limits(cell, sizes)
            # With n ≥ 3 assumed, most turns would otherwise have n = 3.
            return allowed[self.turn % 3 == 2 and sizes[0] <= allowed[0] > 2 and len(allowed) > 1]
        if cell.role == "covariance":
            return 0
        if cell.role == "shape":
            return cell.face  # It leans to neither side, and has light tails.
        if cell.role == "variance":
            if self.law.centred and self.terrain.has_limits(cell):
                return 0
            # A large one leaves room for any covariance.
            small, large = (10**4, 10**10) if self.law.centred else (1, 100)
            return small if self.turn == 1 else large
        if cell.role == "factor" and cell.indices[-2] == cell.indices[-1]:
            return 1 + self.turn % 2
        if cell.role in ("outcome", "loading") and self.law.faces:
            return self.law.faces[cell.face] if cell.role == "outcome" else 1
        corner = _CORNERS.get(self.turn % 16)
        if corner and len(cell.indices) == 2 and Family(cell.name) in self.terrain.restricted_matrices:
            i, j = cell.indices
            return corner[i - 1][j - 1] if {i, j} <= {1, 2} else int(i == j)
        first = cell._replace(indices=(1,) * len(cell.indices))
        if self.turn % 7 == 6 and cell != first and cell.role == "value":
            return self.draw(first)  # Data without any spread.
        pool = self.terrain.within_limits(cell, self._pool)
        # The first attempt takes its values in turn, so that neighbours differ.
        return self.chance.choice(pool) if self.turn else pool[len(self._drawn) % len(pool)]

    def _sizes(self, cell: Cell) -> list[int]:
        """Sizes in order of preference. Most matrices are taller than they are wide."""
        size, query = self._size, self.terrain.query
        if query.symbols.random and self.turn < len(_LAWS):
            size = min(size, 3)  # Outcomes multiply, and each law is to have its turn.
        widths = {columns for rows, columns in query.symbols.shapes.values() if columns not in (rows, ONE)}
        pieces = every_node(widths)
        is_width = Symbol(cell.name) in pieces and cell.name.base not in "nN"
        # A width such as p + 1 or 3 needs that many more rows.
        extra = 0 if is_width else max((int(n.value) for n in pieces if isinstance(n, Number)), default=0)
        if self.turn <= 2:
            size += min(extra, 3) + bool(
                widths and not is_width and (query.false or query.undefined or self.turn)
            )
        elif widths and self.turn % 4 != 1:
            size = self.chance.randint(1, max(size - 1, 1)) if is_width else size + min(extra, 3)
        elif any(is_count(other, query.symbols) for other in self._drawn):
            size = self.chance.randint(1, min(size + 1, 4))
        return [size, *range(size + 1, size + 4)]
