"""The laws that a step used.

A law undoes or makes one nesting: log(ab) = log a + log b takes a product out of a logarithm. So the
nestings are counted in what the two lines do not share, and each count that changes names a law.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from math import comb
from typing import NamedTuple, cast

from derivant.check.verdicts import Move
from derivant.explain.outline import RANDOM, Outline, Outliner, Piece
from derivant.explain.trees import length_of
from derivant.notation import tree
from derivant.notation.printing import to_unicode


class Law(NamedTuple):
    """The words for when there are fewer of its nestings than before, and for when there are more."""

    kind: str
    fewer: str
    more: str = ""
    weight: float = 1


def _both_ways(kind: str, words: str) -> Law:
    return Law(kind, words, words)


_TRIGONOMETRY = (
    "sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan",
    "sinh", "cosh", "tanh", "coth", "arsinh", "arcosh", "artanh",
)  # fmt: skip

# "outer inner" is a nesting and "outer" the operator itself. A row lists the ones that tell of its law.
_TABLE: list[tuple[str, Law]] = [
    ("derivative sum, derivative add", Law("term-by-term", "differentiated term by term")),
    ("sum binom", _both_ways("binomial", "the binomial theorem")),
    ("norm", _both_ways("norm", "a squared norm is an inner product")),
    ("log mul, log product", Law("log-product", "the log of a product is a sum", "joined the logs")),
    ("log div", Law("log-quotient", "the log of a quotient is a difference", "joined the logs")),
    ("log pow, log sqrt", Law("log-power", "brought an exponent out of a log", "put a factor into a log")),
    ("log exp, exp log", _both_ways("log-exp", "log and exp undo each other")),
    ("exp add, exp sum", Law("exponents", "split the exponent", "added the exponents")),
    ("exponent add, exponent sum", _both_ways("exponents", "exponents add when powers are multiplied")),
    ("pow pow, pow exp", _both_ways("power-of-power", "a power of a power")),
    ("pow mul, pow div, sqrt mul, sqrt div", _both_ways("power-of-product", "a power of a product")),
    ("sqrt pow, pow sqrt, pow abs", _both_ways("root", "a root and a power undo each other")),
    ("abs", _both_ways("absolute-value", "the absolute value, by the sign of what is in it")),
    ("product mul, product div", Law("split-product", "split the product", "joined the products")),
    ("product exp, product pow", _both_ways("product-of-powers", "a product of powers")),
    ("product constant", Law("constant-product", "a constant factor repeated is a power")),
    ("factorial, binom, gamma", _both_ways("factorial", "the rules for factorials")),
    (", ".join(_TRIGONOMETRY), _both_ways("trigonometry", "a trigonometric identity")),
    ("transpose mul", _both_ways("transpose-product", "the transpose of a product reverses it")),
    ("transpose add", _both_ways("transpose-sum", "transposed term by term")),
    ("transpose transpose", _both_ways("transpose-twice", "transposing twice changes nothing")),
    ("transpose inverse", _both_ways("transpose-inverse", "transposing and inverting commute")),
    ("inverse", _both_ways("inverse", "a matrix times its inverse is I")),
    ("inverse mul", _both_ways("inverse-product", "the inverse of a product reverses it")),
    ("tr add", _both_ways("trace-sum", "the trace is linear")),
    ("tr mul", _both_ways("trace", "the rules for a trace")),
    ("det", _both_ways("determinant", "the rules for a determinant")),
    ("matrix", Law("matrix", "worked out the matrix entries", "wrote it with matrices")),
    ("pow add", Law("expand", "expanded the power", "wrote it as a power")),
    ("minus add", Law("brackets", "distributed the minus sign", "took out a minus sign", 0.5)),
    ("mul add", Law("expand", "multiplied out", "took out a common factor")),
    ("div add", Law("fraction", "divided term by term", "put over a common denominator")),
    ("Var", _both_ways("variance", "the definition of variance")),
    ("Cov", _both_ways("covariance", "the definition of covariance")),
    ("Var terms, Var sum", _both_ways("variance-sum", "the variance of a sum")),
    ("Var constant", _both_ways("variance-shift", "adding a constant changes no variance")),
    ("Var scaled", _both_ways("variance-scale", "a constant leaves a variance squared")),
    ("Cov terms, Cov sum, Cov scaled, Cov constant", _both_ways("bilinear", "covariance is bilinear")),
    ("E terms, E sum", _both_ways("linearity", "the expectation of a sum is the sum of the expectations")),
    ("E scaled", Law("constant-out", "took constants out of E", "put constants inside E")),
    ("E constant", Law("constant-mean", "the expectation of a constant is itself")),
    ("sum terms", Law("split-sum", "split the sum", "joined the sums")),
    ("sum scaled", Law("constant-out", "took a constant out of the sum", "put a constant inside the sum")),
    ("sum constant", Law("constant-sum", "a constant summed {count} times")),
    ("sum sum", Law("double-sum", "took the double sum apart", "wrote a double sum")),
    ("sum index", _both_ways("closed-form", "the closed form of the sum")),
]
_LAWS = [law for _, law in _TABLE]
_ROW = {nesting: row for row, (nestings, _) in enumerate(_TABLE) for nesting in nestings.split(", ")}
_LINEAR = {"sum", "E", "Var", "Cov", "product"}
_SPLITS = ("sum terms", "E terms")
_ANY_CHANGE = {"tr mul", "det", "factorial", "binom", "gamma", *_TRIGONOMETRY}
# What one move takes apart is not also taken apart by these laws.
_UNDER_LOGS = ("exponents", "power-of-product", "split-product", "product-of-powers", "constant-product")
_PART_OF = {
    "log-product": _UNDER_LOGS,
    "log-power": _UNDER_LOGS,
    "range": ("exponents",),
    "binomial": ("exponents", "factorial"),
    "norm": ("transpose-sum",),
}
_BRACKETING = {"mul", "div", "pow", "minus"}
_MAX_POWER = 12
_ALONE = (1, 0, 1), (1, 1, 0)  # the spread of a varying symbol, and of a constant

type Counts = defaultdict[str, int]


def spread(piece: Piece, varying: int) -> tuple[int, int, int]:
    """Multiplied out: the number of terms, of constant ones, and of those with no constant factor."""
    if not piece.depends & varying:
        return 1, 1, 0
    kind, parts = piece.kind, piece.parts
    if kind == "add" or kind == "mul":
        terms = constant = bare = int(kind == "mul")
        for part in parts:
            t, c, b = spread(part, varying) if part.parts else _ALONE[not part.depends & varying]
            if kind == "add":
                terms, constant, bare = terms + t, constant + c, bare + b
            else:
                terms, constant, bare = terms * t, constant * c, bare * b
        return terms, constant, bare
    if kind == "div":
        terms, constant, bare = spread(parts[0], varying)
        return (terms, 0, bare) if parts[1].depends & varying else (terms, constant, 0)
    if kind == "sum":
        return spread(parts[0], varying)
    if kind == "pow" and (power := _whole_power(piece)):
        terms, constant, bare = (comb(count + power - 1, power) for count in spread(parts[0], varying))
        return terms, constant, bare
    return 1, 0, 1


def _whole_power(piece: Piece) -> int:
    exponent = piece.node.children[1]
    return min(exponent.whole or 0, _MAX_POWER) if type(exponent) is tree.Number else 0


@lru_cache(maxsize=256)
def width(piece: Piece, inside: bool = False) -> int:
    """How many terms there are once all is multiplied out; if so asked, also `inside` sums and E."""
    kind, parts = piece.kind, piece.parts
    if kind in ("add", "relation", "and", "or"):
        terms = parts if kind == "add" else [*part.terms for part in parts]
        return sum([width(term, inside) if term.parts else 1 for term in terms])
    if kind == "mul":
        count = 1
        for part in parts:
            count *= width(part, inside) if part.parts else 1
        return count
    if kind == "pow" and (power := _whole_power(piece)):
        return comb(width(parts[0], inside) + power - 1, power)
    return width(parts[0], inside) if kind == "div" or (inside and kind in ("sum", "E")) else 1


def laws_between(
    before: Outline, after: Outline, outliner: Outliner, settled: Iterable[Piece] = ()
) -> list[Move]:
    """`settled` are pieces whose coming or going has been accounted for."""
    skipped = {piece.key for piece in settled}
    gone = [piece for piece in before.lacking_in(after) if piece.parts and piece.key not in skipped]
    come = [piece for piece in after.lacking_in(before) if piece.parts and piece.key not in skipped]
    old, new = (
        _Side(before, gone, _census(gone, after, outliner)),
        _Side(after, come, _census(come, before, outliner)),
    )
    rows: dict[int, int] = {}
    for nesting in (old.counts.keys() | new.counts.keys()) & _ROW.keys():
        change = new.counts[nesting] - old.counts[nesting]
        if nesting in _ANY_CHANGE:
            change = 1
        elif nesting in _SPLITS and old.counts[nesting] + new.counts[nesting]:
            change = _split(nesting, old, new)
        elif change > 0 and nesting.endswith("scaled") and not old.counts[nesting.split()[0]]:
            continue
        if change and _is_founded(nesting, *((old, new) if change < 0 else (new, old)), outliner):
            rows[_ROW[nesting]] = rows.get(_ROW[nesting], 0) + change
    moves = _range_moves(gone, come) if old.counts["sum"] or old.counts["product"] else []
    for row in sorted(rows):
        law = _LAWS[row]
        words = rows[row] and (law.fewer if rows[row] < 0 else law.more)
        if words and not any(law.kind in _PART_OF.get(move.kind, ()) for move in moves):
            if law.kind == "expand" and rows[row] > 0:
                law = _gathered(come) or law
                words = law.more
            if "{" in words:
                words = words.format(count=to_unicode(_repeats(gone, outliner)[0]))
            moves.append(Move(law.kind, words, law.weight))
    return moves


def _gathered(come: list[Piece]) -> Law | None:
    """Brackets that appear need not have had a factor taken out of them."""
    for piece in come:
        if piece.kind == "mul" and sum(part.kind == "add" for part in piece.parts) > 1:
            return _both_ways("factorise", "factorised")
        squares = (p for p in piece.parts if p.kind == "pow" and _whole_power(p) == 2 and p in come)
        if piece.kind == "add" and any(square.parts[0].kind == "add" for square in squares):
            return _both_ways("factorise", "completed the square")
    return None


class _Side(NamedTuple):
    """A line, the pieces that it does not share, and their nestings."""

    outline: Outline
    own: list[Piece]
    counts: Counts

    def has(self, kinds: tuple[str, ...], part_kinds: tuple[str, ...]) -> bool:
        return any(p.kind in kinds and any(part.kind in part_kinds for part in p.parts) for p in self.own)


def _split(nesting: str, old: _Side, new: _Side) -> int:
    """A sum was split if its terms have come to stand outside it; terms inside may change by other laws."""
    operator = nesting.split()[0]
    more_outside = width(new.outline.root) - width(old.outline.root)
    if old.counts[nesting] and (more_outside > 0 or not new.counts[operator]):
        return -1
    return 1 if new.counts[nesting] > old.counts[nesting] and more_outside < 0 else 0


def _is_founded(nesting: str, having: _Side, lacking: _Side, outliner: Outliner) -> bool:
    """A nesting can also go because it was cancelled, or come with a new term. A law leaves a trace."""
    outer, _, inner = nesting.partition(" ")
    sums = ("add", "relation")
    if nesting == "div add":
        return lacking.has(sums, ("div", "named")) and not having.has(("add",), ("div",))
    if nesting == "pow add":
        return lacking.has(sums, ("mul", "div", "pow", "sum"))
    if nesting == "exponent add":
        return lacking.counts["pow"] >= having.counts["pow"]
    if nesting == "mul add":
        return _has_common_factor(having, lacking)
    if nesting in ("Var", "Cov"):
        return lacking.counts["E"] > having.counts["E"]
    if nesting in ("inverse", "inverse mul"):
        return (lacking.counts["inverse"] > having.counts["inverse"]) == bool(inner)
    if outer in ("Var", "Cov") and lacking.counts["E"] and not lacking.counts[outer]:
        return False
    if inner == "scaled":
        is_one_sum = having.counts[outer] == lacking.counts[outer] and not _split(
            f"{outer} terms", having, lacking
        )
        if is_one_sum and having.counts[f"{outer} terms"] != lacking.counts[f"{outer} terms"]:
            return False
        is_scaled = (
            any(p.kind == "relation" for p in lacking.own) and lacking.counts[outer] <= having.counts[outer]
        )
        return not lacking.counts[outer] or lacking.has(("mul", "div"), (outer,)) or is_scaled
    if nesting == "sum constant" and lacking.counts["sum"]:
        counts = (outliner.piece(count).key for count in _repeats(having.own, outliner))
        return any(key in lacking.outline.pieces for key in counts)
    if nesting in ("sum index", "sum binom", "sum sum"):
        return not lacking.counts[nesting] and (
            inner == "sum" or lacking.counts["sum"] < having.counts["sum"]
        )
    return True


def _has_common_factor(factored: _Side, expanded: _Side) -> bool:
    """Whether something beside a bracket is in several terms of the other line."""
    brackets = [
        p.parts for p in factored.own if p.kind == "mul" and any(part.kind == "add" for part in p.parts)
    ]
    for piece in expanded.own:
        terms = [*part.terms for part in piece.parts] if piece.kind == "relation" else piece.parts
        if piece.kind in ("add", "relation") and any(term.parts for term in terms):
            for parts in brackets:
                beside = [part.depends for part in parts if part.kind != "add"] or [0]
                if any(sum(_reaches(term, mask) for term in terms) > 1 for mask in beside):
                    return True
    return False


def _reaches(piece: Piece, mask: int) -> bool:
    return piece.depends & mask == mask or any(_reaches(part, mask) for part in piece.parts)


def _repeats(pieces: Iterable[Piece], outliner: Outliner) -> list[tree.Node]:
    """The lengths of the sums that have a constant term."""
    sums = [(cast(tree.Sum, piece.node), piece.parts[0]) for piece in pieces if piece.kind == "sum"]
    return [
        length_of(node)
        for node, body in sums
        if "sum constant" in _linear_nestings("sum", body, outliner.bit(node.index.name))
    ]


def _census(pieces: Iterable[Piece], other: Outline, outliner: Outliner) -> Counts:
    """How often each operator and each nesting comes among pieces that have parts."""
    found: Counts = defaultdict(int)
    for piece in pieces:
        kind, parts = piece.kind, piece.parts
        found[kind] += 1
        if kind == "add" or kind == "relation":
            kind, parts = "minus", [part for part in parts if part.sign < 0 and part.kind == "add"]
        elif kind == "pow":
            found[f"exponent {parts[1].kind}"] += 1
        elif kind == "log":
            for inner in _factors_inside(parts[0]):
                found[f"log {inner.kind}"] += 1
        operands = parts if kind in {"mul", "minus", "Cov"} else parts[:1]
        for part in operands:
            # A bracket that the other line still has was not multiplied out.
            if part.parts and not (kind in _BRACKETING and part.key in other.pieces):
                found[f"{kind} {part.kind}"] += 1
        if kind in _LINEAR:
            varying = outliner.bit(piece.node.index.name) if isinstance(piece.node, tree.Series) else RANDOM
            for part in operands:
                for nesting, count in _linear_nestings(kind, part, varying).items():
                    found[nesting] += count
    return found


def _factors_inside(piece: Piece) -> Iterator[Piece]:
    """A logarithm reaches through products, quotients and powers."""
    if piece.kind in ("mul", "div", "product", "pow", "sqrt"):
        for part in piece.parts if piece.kind in ("mul", "div") else piece.parts[:1]:
            yield part
            yield from _factors_inside(part)


@lru_cache(maxsize=256)
def _linear_nestings(operator: str, operand: Piece, varying: int) -> Mapping[str, int]:
    if operator == "product":
        factors = operand.parts if operand.kind in ("mul", "div") else (operand,)
        return {"product constant": any(not factor.depends & varying for factor in factors)}
    terms, constant, bare = spread(operand, varying)
    has_sum = has_index = has_binomial = False
    inside = [operand]
    for part in inside:
        if part.depends & varying:
            if part.kind == "symbol":
                has_index |= part.depends == varying
            elif part.kind in ("add", "mul", "div", "pow"):
                inside += part.parts
            else:
                has_sum |= part.kind == "sum"
                has_binomial |= part.kind == "binom"
    counts = {
        "terms": terms - 1 if constant < terms else 0,
        "constant": constant,
        "scaled": terms - constant - bare,
        "sum": has_sum and operand.kind != "sum",
        "binom" if has_binomial else "index": operator == "sum" and (has_index or has_binomial),
    }
    return {f"{operator} {inner}": count for inner, count in counts.items() if count}


def _range_moves(gone: list[Piece], come: list[Piece]) -> list[Move]:
    old, new = ([p for p in pieces if isinstance(p.node, tree.Series)] for pieces in (gone, come))
    old_limits, new_limits = ({_limits(piece) for piece in pieces} for pieces in (old, new))
    if not new:
        plain = all(
            piece.node.children[1] in (tree.ZERO, tree.ONE) and len(piece.parts) == 3 for piece in old
        )
        has_ends = any(map(_has_offset_index, (*old, *come)))
        return [] if plain and not has_ends else [Move("range", "wrote out the terms of the range")]
    if old_limits == new_limits:
        return []
    if {len(limits) for limits in old_limits} != {len(limits) for limits in new_limits}:
        return [Move("range", "set apart the terms with equal indices")]
    if all(any(piece.parts[0].kind == piece.kind for piece in pieces) for pieces in (old, new)):
        return [Move("range", "changed the order or the ranges of the indices")]
    if {piece.parts[0].key for piece in old} & {piece.parts[0].key for piece in new}:
        return [Move("range", "moved terms into or out of the range")]
    if old_limits > new_limits or old_limits < new_limits:
        lowers = {limits[0] for limits in old_limits | new_limits}
        if len(lowers) == 1 and all(piece.parts[2].kind == "symbol" for piece in (*old, *new)):
            return []
    return [Move("range", "changed the range of the index")]


def _limits(series: Piece) -> tuple[int, ...]:
    lower, upper, *excluded = series.parts[1:]
    return lower.sign * lower.key, upper.key, *(0 for _ in excluded)


def _has_offset_index(piece: Piece) -> bool:
    if isinstance(piece.node, tree.Symbol):
        return any(isinstance(index, tree.Add) for index in piece.node.indices)
    return any(map(_has_offset_index, piece.parts))
