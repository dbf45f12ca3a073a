"""Checks a sheet that may be half typed. What cannot be read is set aside, and the rest is still checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from derivant.check.memory import Memory
from derivant.check.parts import CheckedPart
from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.model import Derivation
from derivant.document.source import InvalidFile, Source
from derivant.workspace.drafts import Draft, Fault
from derivant.workspace.sheets import Block

# Without any other box, steps would be judged on terms that were not meant.
_HARMLESS_TO_LOSE = ("title", "text", "name", "goal", "points", "hints", "stride", "exercise", "seed")


@dataclass(frozen=True)
class CheckedSheet:
    derivation: Derivation
    parts: tuple[CheckedPart, ...]
    faults: Mapping[str, Sequence[Fault]]  # by box
    # The ids of parts whose verdicts are not to be shown, since something that they rest on is set aside.
    waiting: frozenset[str]


def check_sheet(sheet: Block, memory: Memory) -> CheckedSheet:
    """Raises `InvalidFile` for a problem that is not any one box's, such as too many steps."""
    faults: list[Fault] = []
    without: set[str] = set()
    while True:
        draft = Draft(sheet, frozenset(without))
        try:
            derivation = interpret(_sound(load(draft.text)), remember=True)
            parts: list[CheckedPart] = []
            for part in derivation.parts:
                parts.append(memory.check_part(part, {each.part.name: each for each in parts}))
            break
        except InvalidFile as error:
            found = [fault for fault in map(draft.fault, error.problems) if "." in fault.id]
            if without.issuperset(fault.id for fault in found):
                raise
            faults += found
            without.update(fault.id for fault in found)
            # A step cannot be checked without its `at`.
            without.update(f.id.removesuffix("at") + "math" for f in found if f.id.endswith(".at"))
    by_box: dict[str, list[Fault]] = {}
    for fault in faults:
        by_box.setdefault(fault.id.partition("#")[0], []).append(fault)
    return CheckedSheet(derivation, tuple(parts), by_box, _waiting(sheet, parts, by_box))


def _sound(source: Source) -> Source:
    if source.problems:
        raise InvalidFile(*source.problems)
    return source


def _waiting(sheet: Block, parts: Sequence[CheckedPart], faults: Mapping[str, object]) -> frozenset[str]:
    lacking = {id for id, key in (box.split(".") for box in faults) if key not in _HARMLESS_TO_LOSE}
    waiting: dict[str, str] = {}
    for block, checked in zip(sheet["blocks"], parts, strict=True):
        uses_one_that_waits = any(name in checked.part.using for name in waiting.values())
        if uses_one_that_waits or lacking & {sheet["id"], block["id"]}:
            waiting[block["id"]] = checked.part.name
    return frozenset(waiting)
