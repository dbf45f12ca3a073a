"""From the drafts of a file to the scope in which each of its parts is read."""

from collections import ChainMap
from collections.abc import Sequence
from operator import attrgetter

from derivant.document.interpret.constants import constants_as_unknowns
from derivant.document.interpret.drafting import RANDOM_KINDS, SHAPED_KINDS, View
from derivant.document.interpret.lags import time_letters
from derivant.document.interpret.outline import Defining, Section
from derivant.notation.reading.drafts import Draft, Facts, Ranged, Written, letter_of, unsquared
from derivant.notation.reading.scope import (
    Entry,
    Scope,
    Subscripts,
    index_letters,
    letters_in,
    survey,
    unbarred,
)
from derivant.notation.symbols import ONES
from derivant.notation.tree import Family, Matrix, Name, Node, Pow, Relation
from derivant.notation.walk import walk

# An estimate has the shape of what it estimates.
INHERITING_ACCENTS = ("hat", "tilde", "star")


class Scopes:
    def __init__(self, views: dict[Section, View], facts: Facts) -> None:
        self._views, self.facts = views, facts
        distinct = list(dict.fromkeys(views.values()))
        sections = list(dict.fromkeys(*view.sections for view in distinct))
        drafts = ChainMap(*(view.drafts for view in distinct))
        self._indices = index_letters(facts) | time_letters(facts, sections, drafts)
        self.heads = {
            id(defining.text): (
                self._head(defining, self.draft(section, defining.text, distinct)),
                defining.head,
            )
            for section in sections
            for defining in section.defines
        }
        declared = [(d, head) for section in sections for d, unit in section.declares for head in unit]
        shaped = [(d, Subscripts(self._indices).head(h.name)) for d, h in declared if d.kind in SHAPED_KINDS]
        tables = [Family(name, len(indices or d.sizes)) for d, (name, indices) in shaped]
        tables += [
            Family(name.accented(accent), rank) for name, rank in tables for accent in INHERITING_ACCENTS
        ]
        self.is_one_to_n = not (facts.has_other_range or facts.numbered or facts.means or tables)
        found = survey(
            facts,
            self._indices,
            [*(entry for entry, _ in self.heads.values()), *(entry for _, entry in shaped)],
            [head.name for d, head in declared if d.kind not in SHAPED_KINDS],
            tables,
        )
        sizes = (self.draft(s, size, distinct) for s in sections for d, _ in s.declares for size in d.sizes)
        whole = letters_in(size.line.body for size in sizes if size)
        whole |= {head.name.name for d, head in declared if d.kind == "integer"}
        self.subscripts: Subscripts = found._replace(positions=found.positions | whole) if whole else found
        # The names that a part and those behind it give in their first lines, with what they stand for.
        self.named: dict[Section, list[tuple[Written, Node]]] = {}
        for part in sorted(views, key=attrgetter("number")):
            named = [*self.named[used] for used in part.using]
            self.named[part] = list(dict.fromkeys([*named, *self._named_by_first_line(part)]))
        self.of = {view: self._scope(view) for view in distinct}

    def draft(self, section: Section, text: object, views: Sequence[View]) -> Draft | None:
        return (self._views.get(section) or views[0]).drafts.get(id(text))

    def _head(self, defining: Defining, body: Draft | None) -> Entry:
        """A letter on a defined name is also an index if it is an upper limit in the definition."""
        written = defining.head.name
        own = set(filter(None, map(letter_of, written.pieces)))
        if own and body:
            own &= letters_in(n.above for n in walk(body.line.body) if isinstance(n, Ranged) and n.above)
        return Subscripts(self._indices | own).head(written)

    def _scope(self, view: View) -> Scope:
        entry = self.subscripts.entry
        definitions = [(section, defining) for section in view.sections for defining in section.defines]
        defined = {self.heads[id(d.text)][0].family: d.head.parameters for _, d in definitions}
        declared = [(d, head) for section in view.sections for d, unit in section.declares for head in unit]
        named = [*self.named[part] for part in view.members]
        known = {entry(head.name).family for _, head in declared} | {entry(name).family for name, _ in named}
        matrices: dict[Family, int | None] = {
            entry(h.name).family: len(d.sizes) for d, h in declared if d.kind in SHAPED_KINDS
        }
        for (name, rank), dimensions in list(matrices.items()):
            for accent in INHERITING_ACCENTS:
                if (estimate := Family(name.accented(accent), rank)) not in defined:
                    matrices.setdefault(estimate, dimensions)
        sizes = {size.value for d, _ in declared for size in d.sizes}
        matrices |= {
            Family(n): 1 for n in self.facts.values if n[:2] == (ONES, ()) and (n.label or "n") in sizes
        }
        if view.vocabulary.has_matrices:
            drafts = ((d.head.name, self.draft(s, d.text, [view])) for s, d in definitions)
            self._spread(matrices, [*((name, draft.line.body) for name, draft in drafts if draft), *named])
        solved = (
            view.drafts.get(id(text))
            for part in view.members
            if part.source
            for text in part.source.solve_for
        )
        variables = {name for name, rank in (*defined, *known) if not rank}
        variables |= letters_in(draft.line.body for draft in solved if draft)
        variables |= constants_as_unknowns(view)
        # The π of ℓ(π) is a variable, if ℓ is defined with that parameter.
        for function, *args in (call.args for call in self.facts.applied):
            if isinstance(function, Written):
                variables |= letters_in(set(args).intersection(defined.get(Family(function.name), ())))
        variables |= letters_in(variable for _, variable in self.facts.derivatives)
        functions = {
            head.name.name: head.arguments or _variables_of(head.name.name, self.facts)
            for d, head in declared
            if d.kind == "function" and entry(head.name).family not in defined
        }
        numbered = frozenset(
            name.stem
            for name, above in (node.args for node in self.facts.numbered)
            if isinstance(name, Written)
            and (letter := letter_of(above))
            and (letter.base.isascii() or letter.base in "ℓτ")
        )
        return Scope(
            view.vocabulary,
            self.subscripts,
            defined,
            frozenset(known),
            functions,
            matrices,
            frozenset(variables),
            numbered | self.facts.layered,
            _from_zero((*self.facts.subscripted, *(d.head.name for _, d in definitions)) if matrices else ()),
            self.is_one_to_n,
            not any(self.facts.laws) or self._has_one_law(view),
            {},
        )

    def _has_one_law(self, view: View) -> bool:
        """E_X is over X alone, E_t is given the past, and E_θ[X] moves with a θ that is varied."""
        law, *others = self.facts.laws
        varied = [variable for _, variable in self.facts.derivatives]
        varied += (*d.head.parameters for section in view.sections for d in section.defines)
        declared = (*section.declares for section in view.sections)
        varied += (head.name for d, unit in declared for head in unit if d.kind in RANDOM_KINDS)
        bases = {name.base for name in letters_in(varied) | self._indices}
        bases |= {node.name.base for node in varied if isinstance(node, Written)}
        return not others and bases.union("mnst").isdisjoint(law)

    def _spread(self, matrices: dict[Family, int | None], bodies: Sequence[tuple[Written, Node]]) -> None:
        """Adds the names that are defined in terms of matrices, and the means of data that has a shape."""
        entry = self.subscripts.entry
        written = {*map(Family, self.facts.values), *(entry(name).family for name in self.facts.subscripted)}
        uses: list[tuple[Family, set[Family | None]]] = [
            (mean, {data for data in self.subscripts.data if data.name.base == mean.name.base})
            for mean in written
            if unbarred(mean.name)
        ]
        for name, body in bodies:
            nodes = (node for node in walk(body) if isinstance(node, (Written, Matrix)))
            uses.append(
                (entry(name).family, {entry(n).family if isinstance(n, Written) else None for n in nodes})
            )
        while new := [
            name for name, used in uses if name not in matrices and (None in used or used & matrices.keys())
        ]:
            matrices.update(dict.fromkeys(new))

    def _named_by_first_line(self, part: Section) -> list[tuple[Written, Node]]:
        """The lone name on the left of a first line that all later lines continue, and its right side."""
        assert part.source
        drafts = [self._views[part].drafts.get(id(step.math[0])) for step in part.source.steps if step.math]
        first = drafts[0].line.body if len(drafts) > 1 and drafts[0] else None
        if not isinstance(first, Relation) or first.operators[0] != "=":
            return []
        left, right = first.args[:2]
        name = unsquared(left)
        if not isinstance(name, Written) or name in walk(right):
            return []
        later = (draft.line for draft in drafts[1:] if draft)
        if all(line.opener not in (None, "⇒", "⇔") or line.body.children[:1] == (left,) for line in later):
            return [(name, right)]
        return []


def _from_zero(names: Sequence[Written]) -> frozenset[str]:
    return frozenset(name.name.base for name in names if "0" in (name.name.label[:1], name.name.label[1:]))


def _variables_of(function: Name, facts: Facts) -> tuple[Node, ...]:
    """What a declared function depends on where it is bare: what it is differentiated by."""
    derivatives = facts.derivatives
    direct = [variable for body, variable in derivatives if letter_of(body) == function]
    inside = [variable for body, variable in derivatives if function in letters_in([body])]
    variables = [v.base if isinstance(v, Pow) else v for v in direct or inside]
    variables = [variable for variable in dict.fromkeys(variables) if letter_of(variable) != function]
    for call in facts.applied:
        name, *args = call.args
        is_plain = all(isinstance(arg, Written) and arg.name != function for arg in args)
        if letter_of(name) == function and is_plain and set(variables) <= set(args):
            return tuple(args)
    return tuple(variables)
