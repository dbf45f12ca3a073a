"""The values that keys take: prose, formulas, names, shapes, flags and numbers."""

import re
from dataclasses import replace
from typing import get_args

from derivant.document.load import pitfalls
from derivant.document.load.outline import GAP, Entry
from derivant.document.load.rows import merged_lines_problem, rows
from derivant.document.load.texts import joined, located, piece, split, unclosed, written
from derivant.document.source import ExerciseKind, InvalidFile, Problem, Text

MAX_PROBLEMS = 100
MAX_NAMES = 500

_DOTTED = re.compile(r"(\\?\w+?)_1(?:, *\1_\d)*, *(?:\.\.\.|…|\\[lc]?dots),? *\1_[A-Za-z]\b")
_COMMA = re.compile(r"(?<!\\),")
_BY = re.compile(r",|×|\\times(?![a-z])| x | by ")
_CURLY_QUOTED = re.compile(r"[“„”].*[”“]|[‘‚].*[’‘]", re.DOTALL)
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def is_empty(entry: Entry) -> bool:
    return entry.kind == "scalar" and not entry.value and entry.style not in (">", "|")


def _listed(entry: Entry) -> list[Entry]:
    """Wherever a list is wanted, a single value will do."""
    return entry.items if entry.kind == "list" else [] if is_empty(entry) else [entry]


class Values:
    """Reads entries, and collects what is wrong with them."""

    def __init__(self, lines: list[str], problems: list[Problem]) -> None:
        self.lines = lines
        self.problems = problems
        # A value that YAML has already mangled would only mislead the reader of mathematics.
        self._spoilt = {problem.place.line for problem in problems}

    def report(self, problem: Problem | None) -> bool:
        if problem:
            self.problems.append(problem)
        if len(self.problems) >= MAX_PROBLEMS:
            raise InvalidFile(*self.problems[:MAX_PROBLEMS])
        return problem is not None

    def complain(self, entry: Entry, message: str, cure: str) -> None:
        width = entry.end.column - entry.start.column if entry.end.line == entry.start.line else 1
        self.report(Problem(entry.start, message, cure, max(width, 1)))

    def _text(self, entry: Entry, *, prose: bool) -> Text | None:
        if entry.start.line in self._spoilt:
            return None
        if entry.kind == "mapping" and entry.items and entry.items[0].start == entry.start:
            line = pitfalls.rest_of_line(entry.start, self.lines)
            self.complain(entry, pitfalls.COLON, pitfalls.quoting(line))
            return None
        if entry.kind != "scalar" or (entry.style in (">", "|") and not entry.value and not prose):
            self.report(pitfalls.opening_problem(entry.start, self.lines))
            return None
        raw = written(entry, self.lines) if entry.style == '"' else ""
        if raw and self.report(pitfalls.escape_problem(entry.start, raw, prose=prose)):
            return None
        text = piece(located(entry, self.lines), 0, len(entry.value))
        if entry.style or not _CURLY_QUOTED.fullmatch(text.value) or (prose and text.value.count("“") > 1):
            return text
        if re.search(r"\\\\[A-Za-z]{2}", text.value):
            message = "YAML does not take curly quotes for quotes, so the backslashes stay doubled"
            self.complain(entry, message, "remove the quotes, and write each backslash once")
            return None
        return piece(text, 1, len(text.value) - 1)

    def prose(self, entry: Entry) -> str:
        text = self._text(entry, prose=True)
        return text.value if text else ""

    def notes(self, entry: Entry) -> tuple[str, ...]:
        return tuple(self.prose(item) for item in _listed(entry))

    def label(self, entry: Entry) -> Text | None:
        text = self._text(entry, prose=True)
        return text if text and text.value else None

    def labels(self, entry: Entry) -> tuple[Text, ...]:
        return tuple(text for item in _listed(entry) if (text := self.label(item)))

    def formula(self, entry: Entry) -> Text | None:
        text = self._text(entry, prose=False)
        if text is None:
            return None
        if not text.value:
            self.complain(entry, "there is nothing here", f"delete the line, or write `{GAP}` for a gap")
            return None
        after = "" if entry.style else pitfalls.rest_of_line(entry.end, self.lines)
        if after.lstrip().startswith("#") and unclosed(text.value) > max(0, unclosed(text.value + after)):
            message = "YAML takes ` #` for the start of a comment, and drops the rest of the line"
            self.complain(entry, message, pitfalls.quoting(text.value + after.replace("# ", "#")))
            return None
        if entry.end.line > entry.start.line and self.report(
            merged_lines_problem(text, plain=not entry.style)
        ):
            return None
        return text

    def formulas(self, entry: Entry) -> tuple[Text, ...]:
        if entry.style == "|":
            return tuple(rows(entry, self.lines))
        if not self.check_commas(entry):
            return ()
        return tuple(text for item in _listed(entry) if (text := self.formula(item)))

    def check_commas(self, entry: Entry) -> bool:
        """Whether the commas of a `[ ]` list all stand between formulas, and none within one."""
        for item in entry.items[:-1] if entry.style == "[" else ():
            if not item.style and (unclosed(item.value) > 0 or item.value.endswith("\\")):
                self.complain(item, pitfalls.SPLIT_LIST, pitfalls.SPLIT_LIST_CURE)
                self._spoilt.update(other.start.line for other in entry.items)
                return False
        return True

    def names(self, entry: Entry) -> tuple[Text, ...]:
        """A comma parts two names, unless it is in brackets: the pair `(X_i, Y_i)` stays whole."""
        if len(entry.items) > MAX_NAMES:
            self.complain(
                entry, f"this list has more than {MAX_NAMES} names", "give them an index, as in `X_i`"
            )
            return ()
        if entry.style == "[":
            texts = [joined([text for item in entry.items if (text := self.formula(item))], ", ")]
        else:
            texts = list(self.formulas(entry))
        return tuple(*split(_undotted(text), _COMMA) for text in texts if text.value)

    def shapes(self, entry: Entry, example: str) -> tuple[tuple[Text, tuple[Text, ...]], ...]:
        """Names with as many sizes each as the example has."""
        found = []
        for group in _listed(entry):
            if group.kind != "mapping":
                self.complain(group, "each name here needs its size", f"write `{example}` on the next line")
                continue
            for key, value in group.pairs():
                sizes = self._sizes(value)
                if len(sizes) == example.count(",") + 1:
                    found += [(name, sizes) for name in self.names(key)]
                else:
                    self.complain(key, f"this is not the size that `{key.value}` needs", f"write `{example}`")
        return tuple(found)

    def _sizes(self, entry: Entry) -> tuple[Text, ...]:
        texts = self.formulas(entry)
        if len(texts) == 1 and re.fullmatch(r"\([^()]*\)", texts[0].value):
            texts = (piece(texts[0], 1, len(texts[0].value) - 1),)
        return tuple(*split(text, _BY) for text in texts)

    def flag(self, entry: Entry) -> bool:
        if entry.value.lower() not in _FLAGS:
            self.complain(entry, "this is neither true nor false", "write `true` or `false`")
        return _FLAGS.get(entry.value.lower(), False)

    def number(self, entry: Entry) -> float | None:
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?|\.[0-9]+", entry.value):
            return float(entry.value)
        self.complain(entry, "this is not a number", "write a number such as `3` or `2.5`")
        return None

    def exercise(self, entry: Entry) -> str | None:
        if entry.value in get_args(ExerciseKind.__value__):
            return entry.value
        self.complain(entry, "this is not a kind of exercise", "write `derive`, `gaps` or `mistake`")
        return None


def _undotted(names: Text) -> Text:
    """`X_1, ..., X_n` is `X_i`. The text keeps its length, and so its places."""
    return replace(names, value=_DOTTED.sub(lambda run: f"{run[1]}_i".ljust(len(run[0])), names.value))
