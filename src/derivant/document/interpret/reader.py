"""Takes every formula of a file from text to tree."""

from typing import NamedTuple

from derivant.document.interpret.drafting import SHAPED_KINDS, View, draft
from derivant.document.interpret.kinds import Uses
from derivant.document.interpret.means import Means
from derivant.document.interpret.outline import Section, outline
from derivant.document.interpret.problems import Problems
from derivant.document.interpret.rules import refuse_data_without_index
from derivant.document.interpret.scopes import INHERITING_ACCENTS, Scopes
from derivant.document.model import Definition
from derivant.document.source import Place, Source, Text
from derivant.notation.reading.drafts import letter_of
from derivant.notation.reading.ranges import Ranges
from derivant.notation.reading.resolve import Reading, resolve
from derivant.notation.reading.series import Summed
from derivant.notation.tree import Family, Line, Name

_ALWAYS_INDICES = frozenset(map(Name, "ij"))


class Formula(NamedTuple):
    text: Text
    line: Line
    uses: Uses


def _place(found: tuple[Text, Summed]) -> Place:
    text, summed = found
    return text.place(summed.series.span[0] if summed.series.span else 0)


class Reader:
    def __init__(self, source: Source, problems: Problems, remember: bool = False) -> None:
        self.problems = problems
        self.top, *self.parts = sections = outline(source, problems)
        self.views, facts = draft(sections, problems, remember)
        if not self.parts:
            return
        self.scopes = Scopes(self.views, facts)
        readings = {
            (view, id(text)): (text, reading)
            for view in self.scopes.of
            for text, _ in view.texts()
            if (reading := self._resolved(view, text))
        }
        subscripts = self.scopes.subscripts
        shaped = {
            (subscripts.entry(heads[0].name).family, section): declaration.sizes
            for section in sections
            for declaration, heads in section.declares
            if declaration.kind in SHAPED_KINDS
        }
        wholes = {whole for whole, _ in shaped}
        sizes = {
            (entries, place): readings[key][1].line.body
            for (whole, section), texts in shaped.items()
            if not whole.rank and (entries := Family(whole.name, len(texts))) not in wholes
            for place, size in enumerate(texts)
            if (key := (self._view(section), id(size))) in readings
        }
        sizes |= {
            axis: size
            for ((name, rank), place), size in sizes.items()
            for accent in INHERITING_ACCENTS
            if (axis := (Family(name.accented(accent), rank), place)) not in sizes
            and all(scope.matrices.get(Family(axis[0].name)) for scope in self.scopes.of.values())
        }
        sums = [(text, summed) for text, reading in readings.values() for summed in reading.sums]
        if copying := [pair for pair in sums if pair[1].copied]:
            refuse_data_without_index(copying, facts, subscripts, problems)
        ranged = [] if self.scopes.is_one_to_n else [summed for _, summed in sorted(sums, key=_place)]
        self.ranges = Ranges(ranged, subscripts.bound | _ALWAYS_INDICES, sizes, facts.subscripted)
        self._behind: dict[Section, list[Formula]] = {}
        self.definitions: dict[int, Definition] = {}  # by the identity of their formulas
        self.formulas: dict[tuple[View, int], Formula] = {}
        for key, (text, (line, its_sums, is_flat)) in readings.items():
            with problems.within(text):
                if ranged and any(summed.is_unfinished for summed in its_sums):
                    line = line._replace(body=self.ranges.filled(line.body, is_flat))
                self.formulas[key] = Formula(text, line, Uses(line.body))
        self.means = Means(
            subscripts, self.ranges, [formula.uses.symbols for formula in self.formulas.values()]
        )

    def _view(self, section: Section, seen_from: View | None = None) -> View:
        """Each part is read in its own view. The top of the file is read in the view of the part in hand."""
        return self.views.get(section) or seen_from or self.views[self.parts[0]]

    def _resolved(self, view: View, text: Text) -> Reading | None:
        found = view.drafts.get(id(text))
        entry, head = self.scopes.heads.get(id(text), (None, None))
        with self.problems.within(text):
            if found and entry and head:
                indices = [letter for letter in map(letter_of, entry.indices) if letter]
                return resolve(found, self.scopes.of[view], indices, [name.name for name in head.arguments])
            if found:
                return resolve(found, self.scopes.of[view])
        return None

    def behind(self, part: Section) -> list[Formula]:
        """The lines of the parts that it uses, however indirectly, other than those that show nothing new.

        Their results are read with this part's symbols. Parts must be asked in the order of the file.
        """
        lines = [line for used in part.using for line in (*self._behind[used], *self.steps(used))]
        shown: set[object] = set()
        kept = self._behind[part] = []
        for line in sorted(lines, key=lambda line: line.text.anchors[0][1]):
            if not line.uses.roles <= shown:
                shown |= line.uses.roles
                kept.append(line)
        return kept

    def steps(self, part: Section) -> list[Formula]:
        assert part.source
        texts = [text for step in part.source.steps for text in step.math + step.at]
        return [found for text in texts if (found := self.formula(part, text, self.views[part]))]

    def formula(self, section: Section, text: Text, seen_from: View) -> Formula | None:
        return self.formulas.get((self._view(section, seen_from), id(text)))
