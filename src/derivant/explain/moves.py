"""What a proved step did, move by move."""

from collections.abc import Sequence
from functools import partial

from derivant.algebra.multiples import gap
from derivant.check.parts import CheckedStep
from derivant.check.verdicts import Move
from derivant.explain import names
from derivant.explain.declarations import declarations_used, inequality_used
from derivant.explain.derivatives import worked
from derivant.explain.forms import ask
from derivant.explain.laws import laws_between, width
from derivant.explain.names import Pair
from derivant.explain.outline import MATRIX, Outline, Piece, outliner_of
from derivant.explain.sides import Operation, function_applied, operation
from derivant.explain.trees import written_nodes
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.tree import Node
from derivant.notation.walk import alternatives, conjuncts, is_equation

_NUMERIC = ("number", "add", "mul", "div", "pow")
# After these, terms come and go for reasons other than being collected.
_NOT_COUNTED = {
    "result", "assumption", "zero-sum", "mean", "range", "closed-form", "binomial", "variance", "covariance",
    "sign", "both-sides", "cases", "trigonometry", "matrix", "determinant", "norm", "gradient",
}  # fmt: skip


def moves_of(checked: CheckedStep) -> tuple[Move, ...]:
    step = _Step(checked)
    moves = [_put(name, value) for name, value in checked.step.at]
    obligations = checked.outcome.obligations
    if obligations and obligations[0].given:
        moves += step.between_statements(obligations[0].given[0], obligations[0].goal)
    else:
        moves += (*step.along(obligation.goal) for obligation in obligations)
    moves = [*(m for m in step.assumed if m.weight), *moves, *(m for m in step.assumed if not m.weight)]
    moves += declarations_used(step.setting, obligations, step.used)
    distinct = tuple({move.words: move for move in moves}.values())
    return tuple(move for move in distinct if move.kind != "reorder") or distinct[:1]


def _put(name: Node, value: Node) -> Move:
    if isinstance(value, tree.Call) and value.function == "sqrt" and value.span == value.args[0].span:
        name, value = tree.Pow(name, tree.TWO), value.args[0]  # The value was given for the square.
    return Move("at", f"put {to_unicode(value)} for {to_unicode(name)}")


def reason_for(moves: Sequence[Move]) -> str:
    return "; ".join(move.words for move in moves)


class _Step:
    def __init__(self, checked: CheckedStep) -> None:
        self.setting = checked.following.setting
        self.tools = self.setting.tools
        self.outliner = outliner_of(self.tools)
        self.used = checked.outcome.decision.used if checked.outcome.decision else ()
        # What this step's own `at` assumes is told as a value put in.
        earlier = checked.chain.setting.hypotheses
        self.assumed = [names.hypothesis_move(h) for h in self.used if not checked.step.at or h in earlier]

    def along(self, link: Node) -> list[Move]:
        """One link of a chain of expressions, or its cases under ±."""
        while not isinstance(link, tree.Relation):
            link = link.children[0]
        pair = link.args[0], link.args[1]
        if link.operators == ("=",) or ask(self.setting, lambda reader: not gap(reader, link), self.used):
            return self.compared(pair)
        if plain := self.sign_argument(pair):
            return [plain]
        pair, moves = names.opened(pair, self.outliner)
        if plain := self.sign_argument(pair):
            return [*moves, plain]
        named = inequality_used(self.setting, link, self.used)
        return [*moves, Move("sign", named or "the two sides differ by a known sign", 2)]

    def sign_argument(self, pair: Pair) -> Move | None:
        """Where one side is the other with further terms."""
        before, after = map(self.outliner, pair)
        for fuller, other in ((before, after), (after, before)):
            shared = {term.key for term in other.root.terms}
            extra = [term for term in fuller.root.terms if term.key not in shared]
            if extra and len(fuller.root.terms) - len(extra) == len(shared):
                if all(map(_is_square, extra)):
                    return Move("sign", "a square is never negative")
                if len(extra) == 1 and (extra[0].kind != "number" or shared):
                    return Move("sign", f"the sign of {to_unicode(extra[0].node)} is known")
        return None

    def between_statements(self, old: Node, new: Node) -> list[Move]:
        if isinstance(old, tree.ForAll) and isinstance(new, tree.ForAll):
            old, new = old.statement, new.statement
        olds, news = conjuncts(old), conjuncts(new)
        if len(olds) == len(news) == 1:
            return self.compared((olds[0], news[0]))
        kept = {self.outliner.piece(link).key for link in olds}
        moves = []
        for k, link in enumerate(news):
            if self.outliner.piece(link).key not in kept:
                sources = sorted(olds, key=lambda source: source is not olds[min(k, len(olds) - 1)])
                source = next((s for s in sources if self.operation((s, link)) is not None), None)
                moves += self.combined(olds, link) if source is None else self.compared((source, link))
        if len(news) < len(olds) and not moves:
            return [Move("system", "kept what is needed of the line before", 0.5)]
        return moves or [Move("reorder", "the same statements", 0)]

    def combined(self, olds: Sequence[Node], new: Node) -> list[Move]:
        """Taking a symbol out of one equation by means of another is a move for each symbol."""
        if len(olds) == 1:
            return self.compared((olds[0], new))
        if any(isinstance(node, tree.Matrix) for node in written_nodes(new)):
            return [Move("matrix", "wrote it with matrices")]
        pair, moves = self.differentiated((tree.And(tuple(olds)), new))
        before, after = map(self.outliner, pair)
        lost = [p.node for p in before.lacking_in(after) if p.kind == "symbol" and not p.node.children]
        if lost and is_equation(new):
            what = ", ".join(map(to_unicode, lost))
            return [*moves, Move("system", f"combined the equations to eliminate {what}", 2)]
        return [*moves, Move("system", "combined the statements of the line before", 2)]

    def compared(self, pair: Pair) -> list[Move]:
        """Two equal expressions, or two statements of which the second follows."""
        if self.are_alike(pair):
            return [Move("reorder", "the same terms and factors", 0)]
        if type(pair[0]) is type(pair[1]) is tree.Element and pair[0].children[1:] == pair[1].children[1:]:
            return self.compared((pair[0].children[0], pair[1].children[0]))
        pair, moves = self.differentiated(pair)
        pair = names.substituted(pair, self.used, self.outliner)
        found: names.Resolved | None = names.Resolved(pair, [], [])
        if self.outliner(pair[0]).named or self.outliner(pair[1]).named:
            written = {} if self.tools.has_matrices else self.tools.unfold.origins
            resolving = partial(names.resolved, pair=pair, outliner=self.outliner, written=written)
            found = ask(self.setting, resolving, self.used)
        pair, definitions, facts = found or names.by_the_look(pair, self.outliner)
        pair = names.substituted(pair, self.used, self.outliner) if definitions else pair
        moves = moves + definitions
        if self.are_alike(pair):
            return moves + facts
        before, after = map(self.outliner, pair)
        done = Operation([])
        if isinstance(pair[0], tree.STATEMENTS):
            done = self.operation(pair) or self.other_operation(before, after)
            if done.changes_terms and len(done.moves) > 1:  # t² − 4 is (t + 2)(t − 2), but t = 2 was squared.
                done = function_applied(before, after) or done
        if not any(move.kind in ("gradient", "cases", "solve") for move in (*moves, *done.moves)):
            moves += laws_between(before, after, self.outliner, done.settled)
        moves += facts + done.moves
        return moves + self.tidying(before, after, moves, done)

    def are_alike(self, pair: Pair) -> bool:
        return self.outliner.piece(pair[0]).is_like(self.outliner.piece(pair[1]))

    def differentiated(self, pair: Pair) -> tuple[Pair, list[Move]]:
        """The lines with the derivatives that only one of them has worked out."""
        found = [_derivatives(self.outliner(line)) for line in pair]
        if len(found[0]) == len(found[1]) or (found[0] and found[1]):
            return pair, []
        k = 0 if found[0] else 1
        inner = found[k][0].node
        inner = inner.body if isinstance(inner, tree.Named) else inner
        assert isinstance(inner, tree.Derivative)
        moves = [names.definition_move(inner.body)] if isinstance(inner.body, tree.Named) else []
        by = to_unicode(inner.variable)
        work = None if any(piece.depends & MATRIX for piece in found[k]) else worked(pair[k])
        if work is None:
            return pair, [*moves, Move("gradient", f"differentiated by {by}", 2)]
        moves.append(
            Move("derivative", "took the derivatives" if found[k][1:] else f"differentiated by {by}")
        )
        moves += (Move("derivative-rule", f"the {use.rule}", 0.5) for use in work.uses if use.is_a_move)
        return ((pair[0], work.result) if k else (work.result, pair[1])), moves

    def operation(self, pair: Pair) -> Operation | None:
        if not all(isinstance(line, tree.Relation) and len(line.args) == 2 for line in pair):
            return None
        before, after = map(self.outliner, pair)
        return ask(self.setting, lambda reader: operation(reader, before, after), self.used)

    def other_operation(self, before: Outline, after: Outline) -> Operation:
        sides = zip(before.root.parts, after.root.parts, strict=False)
        if before.root.kind == after.root.kind == "relation" and any(
            a.is_like(b) and a.terms for a, b in sides
        ):
            return Operation([])
        old, new = (alternatives(outline.root.node) for outline in (before, after))
        if len(old) == len(new) > 1:
            done = [self.operation(pair) for pair in zip(old, new, strict=True)]
            if all(found is not None for found in done):
                moves = [*found.moves for found in done if found]
                return Operation(list({move.kind: move for move in moves[::-1]}.values())[::-1], (), True)
        if found := function_applied(before, after):
            return found
        if len(old) == 1 < len(new):
            if sorted(side.kind if side.terms else "" for side in before.root.parts) == ["", "mul"]:
                words = "a product is 0 just when one of its factors is"
                is_zero = is_equation(before.root.node)
                return Operation([Move("cases", words if is_zero else "the signs of the factors")])
            return Operation([Move("solve", "solved it, with every case", 3)])
        if len(old) > 1:
            return Operation([Move("cases", "went through the cases")])
        if any(move.weight for move in self.assumed):
            return Operation([])
        if any(piece.kind == "matrix" for outline in (before, after) for piece in outline.pieces.values()):
            return Operation([])
        return Operation([Move("solve", "reasoned about the values that satisfy it", 2)])

    def is_entry(self, node: Node) -> bool:
        return isinstance(node, tree.Symbol) and self.tools.symbols.whole(node.family) != node.family

    def tidying(self, before: Outline, after: Outline, moves: Sequence[Move], done: Operation) -> list[Move]:
        """What is left when the laws are accounted for: terms collected, or plain simplification."""
        kinds = {move.kind for move in (*moves, *self.assumed) if move.weight}
        changed = {piece.kind for piece in (*before.lacking_in(after), *after.lacking_in(before))}
        if "element" in changed and "gradient" not in kinds and not done.moves:
            return [Move("matrix", "passed between matrices and their entries")]
        if kinds.isdisjoint(_NOT_COUNTED) and not done.changes_terms:
            old, new = (width(outline.root, True) for outline in (before, after))
            if new < old:
                is_numeric = all(piece.kind in _NUMERIC for piece in before.pieces.values())
                words = "simplified the fraction" if "div" in changed else "collected like terms"
                return [Move("collect", "arithmetic" if is_numeric else words)]
            if new > old and kinds <= {"expand", "split-sum", "brackets", "constant-out", "definition"}:
                words = "rewrote the fraction" if "div" in changed else "wrote in terms that cancel or add up"
                return [Move("collect", words)]
        is_swapped = all(
            a.is_like(b) for a, b in zip(before.root.parts, after.root.parts[::-1], strict=False)
        )
        if kinds or (done.moves and is_swapped):
            return []
        if (
            "sum" in changed
            and (before.root.kind == "sum") != (after.root.kind == "sum")
            and any(self.is_entry(p.node) for outline in (before, after) for p in outline.pieces.values())
        ):
            return [Move("matrix", "wrote the matrices by their entries")]
        if _is_renaming(before, after):
            return [Move("reorder", "renamed the index", 0)]
        if before.leaves != after.leaves:
            inverts = any(p.kind == "inverse" for outline in (before, after) for p in outline.pieces.values())
            return [
                Move("inverse", "a matrix times its inverse is I")
                if inverts and changed.isdisjoint(("E", "Var", "Cov"))
                else Move("simplify", "simplified")
            ]
        if "transpose" in changed:
            return [Move("transpose", "the rules for a transpose")]
        if "number" in changed:
            return [Move("simplify", "arithmetic")]
        words = (
            "log and exp undo each other" if {"log", "exp"} <= changed else "regrouped the factors and terms"
        )
        return [Move("simplify", words, 0.5)]


def _derivatives(outline: Outline) -> list[Piece]:
    return outline.derivatives + [p for p in outline.named if type(p.node.children[0]) is tree.Derivative]


def _is_square(piece: Piece) -> bool:
    """A square, or a sum, mean or multiple of squares."""
    if piece.kind in ("sum", "E", "div"):
        return _is_square(piece.parts[0])
    if piece.kind == "mul":
        return any(map(_is_square, piece.parts))
    return piece.kind == "pow" and piece.node.children[1] == tree.TWO


def _is_renaming(before: Outline, after: Outline) -> bool:
    old, new = ([piece.node for piece in outline.pieces.values()] for outline in (before, after))
    letters = [{node.index for node in nodes if isinstance(node, tree.Series)} for nodes in (old, new)]
    return all(letters) and letters[0] != letters[1] and len(before.leaves) == len(after.leaves)
