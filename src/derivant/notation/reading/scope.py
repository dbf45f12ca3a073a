"""What a file's names are, worked out from all of its drafts, and so what each subscript means."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from derivant.notation.reading.drafts import (
    DEFAULT_INDICES,
    DOT,
    Facts,
    N,
    Vocabulary,
    Word,
    Written,
    label_of,
    letter_of,
    places,
)
from derivant.notation.tree import ONE, Add, Family, Mul, Name, Node, Number, Symbol
from derivant.notation.walk import walk

# Ends the label of a name that is defined on the diagonal alone, as `h_{ii}` is.
DIAGONAL = "="
# On a bar, these say that it is the mean of some first values, as in `x̄_{n+1}`.
_RUNNING = ("n+1", "n-1")
USUAL_DATA = frozenset(map(Name, "xyzXYZ"))


class Entry(NamedTuple):
    """A name with its label, and the pieces of its subscript that are indices."""

    name: Name
    indices: tuple[Node, ...] = ()

    @property
    def family(self) -> Family:
        return Family(self.name, len(self.indices))


@lru_cache(maxsize=256)
def unbarred(name: Name) -> Name | None:
    """The data that a name with a bar would be the mean of."""
    accents = name.accents
    # A star or prime stands beside the bar, as in x̄*.
    top = max((k for k, accent in enumerate(accents) if accent not in ("star", "prime")), default=None)
    if top is None or accents[top] != "bar":
        return None
    return Name(name.base, accents[:top] + accents[top + 1 :], "" if "·" in name.label else name.label)


def letters_in(nodes: Iterable[Node]) -> set[Name]:
    found, queue = set(), list(nodes)
    for node in queue:
        if node.children:
            queue += node.children
        elif type(node) is Symbol or type(node) is Written:
            found.add(node.name)
    return found


class Subscripts(NamedTuple):
    """File-wide: which letters are indices and which names are data."""

    indices: frozenset[Name] = DEFAULT_INDICES
    # Letters that pick an entry of data, but make no name data: n and the other limits.
    positions: frozenset[Name] = frozenset({N.name})
    data: frozenset[Family] = frozenset()
    # Defined or declared anywhere.
    named: frozenset[Family] = frozenset()
    # The indices that some sum names.
    bound: frozenset[Name] = frozenset()

    def entry(self, written: Written) -> Entry:
        """Splits a subscript into label and indices."""
        if not written.pieces or Family(written.name) in self.named:
            return Entry(written.name)
        if len(written.pieces) == 1 and letter_of(written.pieces[0]) in self.indices:
            return Entry(written.stem, written.pieces)
        stem, pieces = written.stem, self._fitted(written)
        if DOT in pieces:
            return self._dotted(written, pieces)
        is_index = [self._is_index(piece) for piece in pieces]
        is_word = written.style == "run" and len(pieces) > 2 and all(map(letter_of, pieces))
        if is_word and not all(is_index) and Family(stem, len(pieces)) not in self.data:
            return Entry(written.name)  # the i of x_{min} is no index
        if any(is_index) and (named := _divided(stem, pieces, is_index)).family in self.named:
            return named
        is_kept = [index or self._is_position(stem, p) for p, index in zip(pieces, is_index, strict=True)]
        entry = _divided(stem, pieces, is_kept)
        if entry.family in self.data:
            return entry
        return _flattened(entry) if any(is_index) else Entry(written.name)

    def head(self, written: Written) -> Entry:
        """Splits the subscript of a name that is being defined. There, a number is a label."""
        pieces = written.pieces
        if DOT in pieces:
            return self._dotted(written, pieces)
        is_index = [self._is_index(piece) for piece in pieces]
        if not any(is_index) or (len(pieces) > 2 and written.style == "run" and not all(is_index)):
            return Entry(written.name)
        name, indices = _flattened(_divided(written.stem, pieces, is_index))
        if len(indices) == 2 and indices[0] == indices[1]:
            return Entry(name._replace(label=name.label + DIAGONAL), indices[:1])
        return Entry(name, indices)

    def _is_index(self, piece: Node) -> bool:
        if isinstance(piece, Symbol):  # the index that stands for dots
            return True
        if piece.children:
            return any(map(self._is_index, piece.children))
        return isinstance(piece, Written) and piece.name in self.indices

    def _is_position(self, stem: Name, piece: Node) -> bool:
        if not isinstance(piece, Written):
            return not isinstance(piece, Word)
        if piece.name.base in ("m", "N") and Family(stem, 1) in self.named:
            return True
        return piece.stem in self.positions

    def _fitted(self, written: Written) -> Sequence[Node]:
        """`a_{12}` has two indices if `a` is a table, and `x_{2i}` has one if `x` is a list."""
        pieces, stem = written.pieces, written.stem
        first = pieces[0]
        if not isinstance(first, Number) or written.style != "run":
            return pieces
        is_list, is_table = (Family(stem, rank) in self.data for rank in (1, 2))
        if len(pieces) == 1 and is_table and not is_list:
            return places(pieces)
        if len(pieces) == 2 and is_list and not is_table and first != ONE and letter_of(pieces[1]):
            return [Mul(pieces, span=written.span)]
        return pieces

    def _dotted(self, written: Written, pieces: Sequence[Node]) -> Entry:
        """Dots at the end of a mean go without saying. Any others stay in the label, by their places."""
        kept = tuple(piece for piece in pieces if piece != DOT)
        pattern = "".join("·" if piece == DOT else "○" for piece in pieces)
        if unbarred(written.name):
            pattern = pattern.rstrip("·")
        label = pattern.rstrip("○")
        return Entry(written.stem._replace(label=label), kept)


def _divided(stem: Name, pieces: Sequence[Node], is_index: Sequence[bool]) -> Entry:
    if all(is_index):
        return Entry(stem, tuple(pieces))
    words = [piece for piece, index in zip(pieces, is_index, strict=True) if not index]
    is_one_word = all(map(letter_of, words))
    label = "".join(label_of([word]) for word in words) if is_one_word else label_of(words)
    return Entry(
        stem._replace(label=label), tuple(p for p, index in zip(pieces, is_index, strict=True) if index)
    )


def _flattened(entry: Entry) -> Entry:
    """`σ_{x_i}` is the σ labelled x, at i; `x_{n_i}` stays the entry at n_i."""
    piece = entry.indices[0]
    if (
        len(entry.indices) > 1
        or not isinstance(piece, Written)
        or not piece.pieces
        or piece.name.base in "nmNijk"
    ):
        return entry
    return Entry(entry.name._replace(label=entry.name.label + label_of([Written(piece.stem)])), piece.pieces)


def survey(
    facts: Facts,
    indices: frozenset[Name],
    heads: Sequence[Entry],
    declared: Sequence[Written],
    tables: Iterable[Family],
) -> Subscripts:
    """`heads` are the defined names and `tables` the entries of the declared vectors and matrices."""
    # Beside the entry y_{T+1}, y_T is one too.
    shifted = (piece.args[0] for name in facts.subscripted for piece in name.pieces if type(piece) is Add)
    positions = {N.name} | letters_in(facts.limits) | letters_in(shifted) - indices
    named = frozenset(head.family for head in heads)
    samples = _samples(facts, indices, declared, named) if facts.has_other_range else frozenset()
    bare = Subscripts(indices, frozenset(positions), named=samples)
    named |= samples | {bare.entry(name).family for name in declared}
    data = {family for family in (*named, *tables) if family.rank}
    written = facts.subscripted
    known = Subscripts(indices, bare.positions, frozenset(data), named)
    data.update([known.entry(name).family for name in written if type(name.pieces[0]) is not Number])
    # `x_{2i}` waits until the other uses of x are known.
    known = Subscripts(indices, bare.positions, frozenset(data), named)
    data.update([known.entry(name).family for name in written if type(name.pieces[0]) is Number])
    for name, above in (node.args for node in facts.numbered):
        if isinstance(name, Written) and letter_of(above) in indices:
            entry = known.entry(name)
            data.add(Family(entry.name, len(entry.indices) + 1))
    data = {family for family in data if family.rank}
    data |= {Family(of, 1) for w in written if w.name.label in _RUNNING and (of := unbarred(w.stem))}
    if facts.means:
        data |= _data_under_bars(facts, {family.name for family in data})
    data |= {Family(name.accented("bar"), fewer) for name, rank in data for fewer in range(1, rank)}
    return Subscripts(indices, bare.positions, frozenset(data), named, frozenset(facts.bound))


def _samples(
    facts: Facts, indices: frozenset[Name], declared: Sequence[Written], defined: frozenset[Family]
) -> frozenset[Family]:
    """Summed to n₁ and n₂, x₁ᵢ and x₂ᵢ are two lists, unless something needs them to be one table."""
    if not any(isinstance(top, Written) and top.name.label.isdigit() for top in facts.limits):
        return frozenset()
    lists: dict[Name, set[Family]] = defaultdict(set)
    tables = {unbarred(name) for name in facts.values if Family(name) not in defined}
    for name in (*facts.subscripted, *declared):
        numbers = [piece for piece in name.pieces if isinstance(piece, Number)]
        if len(name.pieces) == 2 and len(numbers) == 1 and letters_in(name.pieces) & indices:
            lists[name.stem].add(Family(name.stem._replace(label=label_of(numbers)), 1))
        else:
            tables.add(unbarred(name.stem) if len(name.pieces) > len(numbers) else None)
            tables.add(name.stem)
    return frozenset(*lists[stem] for stem in lists.keys() - tables)


def index_letters(facts: Facts) -> frozenset[Name]:
    squares = {letter_of(piece) for w in facts.subscripted if w.style == "square" for piece in w.pieces}
    if squares:
        squares -= {N.name, *letters_in(facts.limits)}
    return DEFAULT_INDICES.union(facts.bound, filter(None, squares))


def _data_under_bars(facts: Facts, data: set[Name]) -> set[Family]:
    """`\\overline{xy}` makes x and y data, but the a of `\\overline{ax}` stays a constant."""
    made: set[Name] = set()
    for inside in facts.means:
        written = [node for node in walk(inside) if isinstance(node, Written)]
        if not any(node.pieces for node in written):
            letters = {node.name for node in written if not node.name.accents}
            made |= letters & (facts.barred | data | USUAL_DATA) or letters
    return {Family(name, 1) for name in made - data}


class Scope(NamedTuple):
    """What the lines of one part can see."""

    vocabulary: Vocabulary
    subscripts: Subscripts
    # Each defined name, with its parameters.
    defined: Mapping[Family, tuple[Node, ...]]
    # Declared, or named by the first line of a part.
    known: frozenset[Family]
    # Each unknown function, with the variables it depends on where it is written bare.
    unknown_functions: Mapping[Name, tuple[Node, ...]]
    # Those whose value may be a matrix. Declared ones have the number of indices of an entry: 1 for a vector.
    matrices: Mapping[Family, int | None]
    # Where `e` or `π` is among these, it is no constant.
    variables: frozenset[Name]
    # Names with a letter in `^{(..)}`, for which that is never a power.
    numbered: frozenset[Name]
    # In a file with matrices, the letters that somewhere have a 0 in their subscript, as β₀ does.
    from_zero: frozenset[str]
    # Every range in the file is 1 to n, so limits that are left out need not wait for the other lines.
    is_one_to_n: bool
    # Every E, Var and Cov is under one distribution, so a subscript that names it says nothing.
    has_one_law: bool
    # The lexemes that have proved to be symbols.
    symbols: dict[str, Symbol]

    def is_in_defined_matrix(self, member: Family) -> bool:
        """Whether Hᵢⱼ, or H₁₂, can only be an entry of the H that matrices define."""
        whole = Family(member.name if member.rank else member.name._replace(label=""))
        is_free = member not in self.known and member not in self.defined
        return is_free and whole in self.matrices and whole in self.defined
