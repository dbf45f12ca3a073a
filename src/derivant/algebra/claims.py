"""From written statements to formulas."""

from dataclasses import dataclass
from typing import cast

from derivant.algebra import matrices
from derivant.algebra.budget import OutOfReach
from derivant.algebra.context import Context
from derivant.algebra.forms import Atom, Change
from derivant.algebra.formulas import (
    TRUE,
    All,
    Every,
    Formula,
    Literal,
    atoms_inside,
    changed,
    conjunction,
    conjuncts,
    disjunction,
    literal,
)
from derivant.algebra.leaves import Index, Unconfined, indices_of, substitution
from derivant.algebra.normal import Normaliser, TwoValued
from derivant.algebra.signs import NONNEGATIVE, NONZERO, NULL, OF_COMPARISON, POSITIVE
from derivant.notation import tree
from derivant.notation.shapes import shape_of
from derivant.notation.tree import Name, Node
from derivant.notation.walk import free_symbols, sign_choices

type Scope = tuple[tree.Series | tree.At, ...]


@dataclass(frozen=True, eq=False)
class Claim:
    """An unfolded statement, about every free index and every index that `scope` binds.

    An assumption holds `anywhere`, also for entries past the range of its index.
    """

    statement: Node
    scope: Scope = ()
    anywhere: bool = False


def as_goal(context: Context, claim: Claim) -> tuple[Formula, list[Formula]]:
    """The claim at arbitrary indices, and what may be taken as true of those."""
    body, _, guards = _read(Normaliser(context), claim)
    return body, guards


def as_hypothesis(context: Context, claim: Claim) -> Formula:
    reader = Normaliser(context, role="every")
    doubtful = _perhaps_without_a_value(reader, claim)
    if not claim.scope and not doubtful and not isinstance(claim.statement, tree.ForAll):
        formula = statement(Normaliser(context), claim.statement)
        if not indices_of(atoms_inside(formula)):
            return formula
    consulted = context.table.consulted
    body, bound, guards = _read(reader, claim)
    used_facts = context.table.consulted != consulted
    indices = {*bound, *doubtful, *indices_of(atoms_inside(All((body, *guards))))}
    for index in list(indices):
        indices |= indices_of(index.parts[0].inside | index.parts[1].inside)
    if not claim.anywhere:
        limits = (*conjuncts(statement(reader, node)) for node in context.symbols.restrictions)
        guards += [limit for limit in limits if indices & atoms_inside(limit)]
        indices |= indices_of(atoms_inside(All(tuple(guards))))
    # Guards that the whole range meets, as 1 ≤ i ≤ n does, only keep the claim from going past it.
    is_range = bool(guards) and all(isinstance(g, Literal) and context.shows(g.form, g.signs) for g in guards)
    guards = [] if is_range else guards
    plain = tuple(guard for guard in guards if isinstance(guard, Literal))
    if len(plain) < len(guards) or body == TRUE:
        return TRUE
    if not indices:
        return disjunction([*(guard.negated() for guard in plain), body])
    # What has no index in it holds outright, so long as there is any index for the whole to hold at.
    pieces = conjuncts(body)
    ranges = indices_of(frozenset(indices))
    is_inhabited = (
        len(pieces) > 1 and not plain and all(context.shows(i.upper - i.lower, NONNEGATIVE) for i in ranges)
    )
    ground = [piece for piece in pieces if is_inhabited and indices.isdisjoint(atoms_inside(piece))]
    rest = conjunction(piece for piece in pieces if piece not in ground)
    anywhere = claim.anywhere and not is_range
    anywhere = anywhere and (not used_facts or _is_the_same_past_the_range(context, claim, body))
    return conjunction([*ground, Every(tuple(sorted(indices)), rest, plain, anywhere)])


def _perhaps_without_a_value(reader: Normaliser, claim: Claim) -> list[Index]:
    """Free indices whose range may be empty. The claim then says nothing, even if they cancel out."""
    symbols = reader.context.symbols
    letters = {
        name
        for name, (lower, upper) in symbols.ranges.items()
        if lower != tree.ONE or not isinstance(upper, tree.Symbol) or upper.family not in symbols.counts
    } - {binder.index.name for binder in claim.scope if isinstance(binder, tree.Series)}
    written = free_symbols(claim.statement) if letters else ()
    atoms = (reader.form(symbol).atom for symbol in written if symbol.name in letters and not symbol.indices)
    return [atom for atom in atoms if isinstance(atom, Index) and not atom.has_a_value]


def _is_the_same_past_the_range(context: Context, claim: Claim, body: Formula) -> bool:
    """Where a sum has log xᵢ, the form of yᵢ = |xᵢ| is yᵢ = xᵢ, which is not assumed of any further entry."""
    free = [index for index in sorted(indices_of(atoms_inside(body))) if isinstance(index.tag, tuple)]
    twins = {index: context.make(Unconfined, index.tag, index.parts) for index in free}
    letters = tuple((cast(tuple[str, Name], index.tag)[1], twin) for index, twin in twins.items())
    past = _read(Normaliser(context, letters, role="every"), claim)[0]
    return past == changed(body, substitution(context, {index: twin.form for index, twin in twins.items()}))


def _read(reader: Normaliser, claim: Claim) -> tuple[Formula, list[Atom], list[Formula]]:
    bound: list[Atom] = []
    guards: list[Formula] = []
    puts: list[Change] = []
    for binder in claim.scope:
        if isinstance(binder, tree.At):
            reader, put = reader.putting(binder)
            puts.insert(0, put)
            continue
        skipped = [reader.form(node) for node in binder.excluded]
        reader, index = reader.binding(binder, reader.role)
        if any(put(limit) != limit for put in puts for limit in (*index.parts, *skipped)):
            raise OutOfReach("a substitution into the limits of a sum")
        bound.append(index)
        guards += [literal(index.form - value, NONZERO) for value in skipped]
    node = claim.statement
    if isinstance(node, tree.ForAll):
        guards += conjuncts(statement(reader, node.guard))
        node, reader = node.statement, reader.under(reader.context.assuming(guards))
    body = statement(reader, node)
    for put in puts:
        body = changed(body, put)
    return body, bound, [guard for guard in guards if guard != TRUE]


def statement(reader: Normaliser, node: Node) -> Formula:
    try:
        return _statement(reader, node)
    except TwoValued:
        return disjunction(_statement(reader, choice) for choice in sign_choices(node))


def _statement(reader: Normaliser, node: Node) -> Formula:
    if isinstance(node, tree.Relation):
        sides = node.args
        return conjunction(_link(reader, sides[k], op, sides[k + 1]) for k, op in enumerate(node.operators))
    if isinstance(node, (tree.And, tree.Or)):
        join = conjunction if isinstance(node, tree.And) else disjunction
        return join(_statement(reader, part) for part in node.args)
    raise OutOfReach(
        f"this line: {node.reason}" if isinstance(node, tree.Unsupported) else "this kind of statement"
    )


def _link(reader: Normaliser, left: Node, operator: str, right: Node) -> Formula:
    context = reader.context
    first, second = reader.cached(left), reader.cached(right)
    difference, signs = first - second, OF_COMPARISON[operator]
    if not (context.table.has_words and (matrices.is_matrix(first) or matrices.is_matrix(second))):
        return literal(difference, signs)
    if signs == NONZERO and difference:
        return literal(
            matrices.squared_length(
                context, difference, reader.shape(left if matrices.is_matrix(first) else right)[1]
            ),
            POSITIVE,
        )
    if signs != NULL:
        raise OutOfReach("an inequality between matrices")
    shaped = (side for side in (left, right) if shape_of(side, context.symbols) is not None)
    side = next(shaped, None)
    rows = None if side is None else matrices.entries(context, difference, *reader.shape(side))
    cells = [difference] if rows is None else [*row for row in rows]
    return conjunction(literal(cell, NULL) for cell in cells)
