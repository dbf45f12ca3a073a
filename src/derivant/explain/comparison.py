"""The two things that a step compares, and whether they would agree if either were different."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast

from derivant.check.parts import CheckedStep
from derivant.check.setting import Obligation, Setting
from derivant.check.statements import COMPARISONS, families, for_both_signs, is_statement, is_worked_out
from derivant.evaluate.search import Point
from derivant.explain.derivatives import Worked, worked
from derivant.explain.outline import MATRIX, Piece, outliner_of
from derivant.explain.trees import folded, replaced, written_nodes
from derivant.notation import tree
from derivant.notation.tree import Comparison as Operator
from derivant.notation.tree import Line, Name, Named, Node, Relation, Series, Symbol, number, relation
from derivant.notation.walk import links

_GENERIC_SIZE = 3
_MAX_POINTS = 6


class Site(NamedTuple):
    """A written node in its tree. `put` gives the whole tree with something else in its place."""

    node: Node
    put: Callable[[Node], Node]
    above: Site | None = None
    place: int = 0

    @property
    def parent(self) -> Node | None:
        return self.above.node if self.above else None

    @property
    def ancestors(self) -> Iterator[Node]:
        if self.above:
            yield self.above.node
            yield from self.above.ancestors

    @property
    def series(self) -> list[Series]:
        """The sums and products around it, innermost first."""
        return [node for node in self.ancestors if isinstance(node, Series)]

    @property
    def is_side(self) -> bool:
        return isinstance(self.parent, Relation) or (self.above is None and not is_statement(self.node))

    @property
    def is_term(self) -> bool:
        """Whether it is a whole term, with its sign."""
        return not is_statement(self.node) and not isinstance(self.parent, (tree.Mul, tree.Neg))


def sites(root: Node) -> list[Site]:
    """Parents first. Indices, limits and the variable of a derivative are no sites of their own."""
    found = [Site(root, lambda node: node)]
    for site in found:
        children = site.node.children
        if isinstance(site.node, (Series, tree.Derivative, tree.At, tree.ForAll, tree.Element)):
            children = children[:1]
        elif isinstance(site.node, (Named, Symbol)):
            continue
        found += (Site(child, _putter(site, k), site, k) for k, child in enumerate(children))
    return found


def _putter(above: Site, place: int) -> Callable[[Node], Node]:
    def put(node: Node) -> Node:
        parent, children = above.node, list(above.node.children)
        is_merged = isinstance(parent, (tree.Add, tree.Mul)) and type(node) is type(parent)
        if is_merged and type(children[place]) is not type(parent):
            children[place : place + 1] = node.children
        elif isinstance(parent, tree.Neg) and isinstance(node, tree.Neg):
            return above.put(node.arg)
        else:
            children[place] = node
        return above.put(parent.rebuilt(children))

    return put


def roomy_point(setting: Setting, lines: tuple[Node, ...], solved: tuple[Node, ...]) -> Point | None:
    """One at which the lines are defined and those `solved` hold, with enough data for a slip to show."""
    counts = [Symbol(m.name) for m in sorted(families(*lines) & setting.tools.symbols.counts) if not m.rank]
    roomy = tuple(relation(count, "≥", number(_GENERIC_SIZE)) for count in counts)
    hints = (
        [dict.fromkeys(counts, Fraction(_GENERIC_SIZE))] if counts and not setting.tools.has_matrices else []
    )
    setting = setting._replace(defined=(*setting.defined, *lines))
    found = setting.search((*roomy, *solved), hints=hints, effort=0).point
    return found or setting.search(solved, hints=hints).point


class Comparison:
    """`old` and `new` are unfolded: two statements, or two expressions with `operator` between them."""

    def __init__(self, checked: CheckedStep, old: Node, new: Node, operator: Operator | None) -> None:
        assert checked.step.math is not None
        self.checked, self.line = checked, checked.step.math
        self.old, self.new, self.operator = old, new, operator
        chain = checked.chain
        self.setting: Setting = chain.base if chain.broken else chain.putting(checked.step.at, new).setting
        self.tools = self.setting.tools
        self.outline = outliner_of(self.tools)
        self._values: dict[tuple[Point, bool], object] = {}
        self.is_bound = operator not in (None, "=")
        # Much follows from the line before, so a line that need only follow is mended by almost any change.
        self.is_loose = self.line.opener == "⇒" or self.is_bound

    @cached_property
    def written(self) -> Node:
        return self.tools.unfold(self.line.body)

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """What the two lines have written, the old one first."""
        return (*written_nodes(self.old), *written_nodes(self.new))

    @cached_property
    def assumed(self) -> tuple[Node, ...]:
        """The statements of the assumptions, and of the earlier results in use."""
        return tuple(*hypothesis.holds for hypothesis in self.setting.hypotheses)

    @cached_property
    def differentiated(self) -> Worked | None:
        """The old line with its derivatives worked out."""
        return None if self.tools.has_matrices else worked(self.old)

    @cached_property
    def old_is_written_here(self) -> bool:
        return self._side(self.old) not in (None, self._side(self.new))

    def _side(self, end: Node) -> Node | None:
        sides = self.written.children if isinstance(self.written, Relation) and self.operator else ()
        return next((side for side in sides if side.span == end.span and _same(side, end)), None)

    def line_with(self, old: Node, new: Node, operator: Operator | None = None) -> Line:
        """The step's line, as it would be written with these in the places of `old` and `new`."""
        place, earlier = self._side(self.new), self._side(self.old)
        if place is None or not isinstance(self.written, Relation):
            return Line(folded(new), operator or self.line.opener)
        sides = [new if side is place else old if side is earlier else side for side in self.written.args]
        k = next(k for k, side in enumerate(self.written.args) if side is place)
        signs = [self.line.opener, *self.written.operators]
        signs[k] = operator or signs[k]
        return Line(folded(Relation(tuple(sides), tuple(signs[1:]))), signs[0])  # type: ignore[arg-type]

    @cached_property
    def points(self) -> list[Point]:
        """The counterexample is small and so hides much. Each statement also gets a roomy solution."""
        lines = self.old, self.new
        solved = [()] if self.operator else [(self.old,)] if self.is_loose else [(self.old,), (self.new,)]
        first, *others = (roomy_point(self.setting, lines, each) for each in solved)
        return [point for point in (first, self.checked.outcome.point, *others) if point is not None]

    def plausible(self, old: Node, new: Node, operator: Operator | None = None) -> bool:
        """Whether the two agree at every point at hand, and have values at one at least."""
        answers = []
        for point in self.points:
            answers.append(self._agree_at(point, old, new, operator or self.operator))
            if answers[-1] is False:
                return False
        return True in answers

    def _agree_at(self, point: Point, old: Node, new: Node, operator: Operator | None) -> bool | None:
        if operator:
            if operator == "=" and (old is self.old or new is self.new):
                fixed = self._remembered(self._exact_value, point, old if old is self.old else new)
                old, new = (fixed or old, new) if old is self.old else (old, fixed or new)
            link = relation(old, operator, new)
            return point.holds(for_both_signs(link) if self.tools.has_signs else link)
        before, after = (self._remembered(Point.holds, point, line) for line in (old, new))
        if self.line.opener == "⇒":
            return after if before else None
        return None if before is None or after is None else before == after

    def _exact_value(self, point: Point, line: Node) -> Node | None:
        if self.free_indices(line) or self.is_matrix(line):
            return None
        try:
            return number(Fraction(point.show(line) or ""))
        except ValueError:
            return None

    def _remembered[Answer](
        self, question: Callable[[Point, Node], Answer], point: Point, line: Node
    ) -> Answer:
        """One of the two lines is the same in each candidate, and is evaluated once."""
        if line is not self.old and line is not self.new:
            return question(point, line)
        if (point, line is self.old) not in self._values:
            self._values[point, line is self.old] = question(point, line)
        return cast(Answer, self._values[point, line is self.old])

    def obligations(self, old: Node, new: Node, operator: Operator | None, tight: bool) -> list[Obligation]:
        if self.operator:
            link = relation(old, operator or ("=" if tight else self.operator), new)
            return [Obligation(for_both_signs(link))]
        forward = Obligation(new, (old,))
        return [forward] if self.is_loose and not tight else [forward, Obligation(old, (new,))]

    def proves(self, obligations: list[Obligation], effort: int, *defined: Node) -> bool:
        setting = self.setting
        for node in defined:
            setting = setting.requiring(node)
        left = [obligation for obligation in obligations if not setting.attempt(obligation, 0).proved]
        for obligation in left if effort else ():
            # The points at hand missed this one, and the new point will catch its like.
            if point := setting.search(obligation.given, obligation.goal, effort=0).point:
                if len(self.points) < _MAX_POINTS:
                    self.points.append(point)
                return False
        return all(effort and setting.attempt(obligation, effort).proved for obligation in left)

    def can_be_defined(self, old: Node, new: Node) -> bool:
        """(1 − θ)ᵃ and (θ − 1)ᵃ are equal wherever the prover gives both a value, which is nowhere."""
        both = self.setting.requiring(old).requiring(new)
        own = self.checked.following.setting.conditions
        return all(claim in own for claim in both.conditions) or both.witnessed().inhabited

    def implies(self, premise: Node, conclusion: Node) -> bool:
        """Not vacuously: the premise is known to hold somewhere."""
        if any(point.holds(premise) and point.holds(conclusion) is False for point in self.points):
            return False
        obligations = [Obligation(conclusion, (premise,))]
        return self.proves(obligations, 2, premise, conclusion) and bool(
            self.setting.search((premise,)).point
        )

    def piece(self, node: Node) -> Piece:
        return self.outline.piece(node)

    def varies(self, node: Node, index: Symbol) -> bool:
        return bool(self.piece(node).depends & self.outline.bit(index.name))

    def is_matrix(self, node: Node) -> bool:
        return bool(self.piece(node).depends & MATRIX)

    def in_old(self, node: Node) -> bool:
        return self.piece(node).key in self.outline(self.old).pieces

    def in_new(self, node: Node) -> bool:
        return self.piece(node).key in self.outline(self.new).pieces

    def free_indices(self, node: Node) -> list[Name]:
        return [name for name in self.tools.symbols.ranges if self.varies(node, Symbol(name))]

    @cached_property
    def old_nodes(self) -> list[Node]:
        """What the line before has written, and then what its defined names stand for."""
        nodes = list(written_nodes(self.old))
        seen: set[Node] = set()
        for node in nodes:
            if isinstance(node, Named) and node.use not in seen and len(nodes) < 500:
                seen.add(node.use)
                nodes += written_nodes(node.body)
        return nodes


def _same(first: Node, second: Node) -> bool:
    """Fitting shapes gives each I a size, and changes nothing else."""

    def bare(node: Node) -> Node:
        return replaced(folded(node), lambda n: tree.Identity() if isinstance(n, tree.Identity) else None)

    return first is second or bare(first) == bare(second)


def comparison_of(checked: CheckedStep) -> Comparison | None:
    """For a wrong step, what failed; for a proved one, what was shown last."""
    outcome = checked.outcome
    if checked.step.math is None or not outcome.obligations:
        return None
    if outcome.obligations[0].given:
        whole = Comparison(checked, outcome.obligations[0].given[0], outcome.obligations[0].goal, None)
        return _at_false_link(whole) if outcome.verdict == "wrong" else whole
    failed = (outcome.decision and outcome.decision.open) or outcome.obligations[-1]
    if isinstance(failed.goal, Relation):
        return Comparison(checked, failed.goal.args[0], failed.goal.args[1], failed.goal.operators[0])
    body = checked.chain.setting.tools.prepared(checked.step.math.body)
    if isinstance(body, Relation):
        link = links(body)[-1]
        return Comparison(checked, link.args[0], link.args[1], link.operators[0])
    operator = COMPARISONS.get(checked.step.math.opener, "=")
    return Comparison(checked, checked.chain.putting(checked.step.at).before, body, operator)


def _at_false_link(whole: Comparison) -> Comparison:
    """In x = 10/2 = 4 one link may follow from the line before, and the slip lie in another."""
    doubtful = links(whole.new) if is_worked_out(whole.new) else []
    doubtful = [link for link in doubtful if not whole.proves([Obligation(link)], 0)]
    false = [
        link for link in doubtful if not whole.proves(whole.obligations(whole.old, link, None, True), 0, link)
    ]
    if len(false) != 1:
        return whole
    if len(doubtful) == 1:
        return Comparison(whole.checked, whole.old, false[0], None)
    return Comparison(whole.checked, false[0].args[0], false[0].args[1], "=")
