"""A sheet is a file as the page holds it: the text of each box, with one entry of a list on each line."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from derivant.document.interpret.outline import is_gap
from derivant.document.load.characters import lines_of, tidied
from derivant.document.load.keys import BESIDE_STEPS, KEYS, KEYS_AT, Key, Level
from derivant.document.load.outline import GAP
from derivant.document.source import PartSource, Preamble, Source, StepSource, Text

_UNPRINTABLE = re.compile(r"[^\S\n]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
BOXES = {key.name: key for key in KEYS if key.kind not in ("declare", "steps", "parts")}
ONE_VALUE = ("prose", "label", "flag", "number", "exercise")
_SHAPES = ("vectors", "matrices")


class Block(TypedDict):
    """The file, a part or a step. `fields` go by the keys of the format, those under `declare` included."""

    id: str
    fields: dict[str, str]
    blocks: list[Block]


@dataclass(frozen=True)
class Item:
    """A value of the file. `id` is that of a part or step, or else of the box that it was typed in."""

    value: str | tuple[Item, ...] | Mapping[str, Item]
    id: str = field(default="", compare=False)


def sheet_of(source: Source) -> Block:
    parts = [_part(part, f"p{number}") for number, part in enumerate(source.parts)]
    return _block("file", _texts("file", source, source.preamble) | _declared(source.preamble), parts)


def _part(part: PartSource, id: str) -> Block:
    fields = _texts("part", part, part.preamble) | _declared(part.preamble)
    return _block(id, fields, [_step(step, f"{id}s{number}") for number, step in enumerate(part.steps)])


def _step(step: StepSource, id: str) -> Block:
    return _block(id, _texts("step", step) | ({"math": ""} if all(map(is_gap, step.math)) else {}), [])


def _texts(level: Level, *owners: object) -> dict[str, str]:
    """A source has an attribute for each key of the format."""
    return {
        key.name: _text(getattr(owner, key.name), ", " if key.kind == "names" else "\n")
        for key in KEYS_AT[level].values()
        for owner in owners
        if key.name in BOXES and hasattr(owner, key.name)
    }


def _declared(preamble: Preamble) -> dict[str, str]:
    fields = {}
    for kind in KEYS_AT["declare"]:
        declared = [each for each in preamble.declare if each.kind == kind]
        sized = tuple(f"{each.name.value}: {_text(each.sizes, ', ')}" for each in declared if each.sizes)
        fields[kind] = _text(sized) or _text(tuple(each.name for each in declared), ", ")
    return fields


def _text(value: object, separator: str = "\n") -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "true"
        case Text(text) | str(text):
            return text
        case tuple():
            return separator.join(_text(entry).replace("\n", " ") for entry in value)
    return f"{value:.9f}".rstrip("0").rstrip(".")


def _block(id: str, fields: dict[str, str], blocks: list[Block]) -> Block:
    return {"id": id, "fields": {key: text for key, text in fields.items() if text}, "blocks": blocks}


def has_parts(sheet: Block) -> bool:
    """Whether it says anything that a file without `parts` could not."""
    parts = sheet["blocks"]
    return len(parts) != 1 or any(
        text.strip() and key not in BESIDE_STEPS for key, text in parts[0]["fields"].items()
    )


def content(sheet: Block, *, in_parts: bool) -> Item:
    """What the file is to hold, in its longest form: every step a mapping, and every list a list."""
    parts = [
        {
            **_fields(part, "part"),
            "steps": Item(tuple(Item(_step_fields(step), step["id"]) for step in part["blocks"])),
        }
        for part in sheet["blocks"]
    ]
    listed = tuple(Item(fields, part["id"]) for fields, part in zip(parts, sheet["blocks"], strict=True))
    return Item({**_fields(sheet, "file"), **({"parts": Item(listed)} if in_parts else parts[0])})


def _step_fields(step: Block) -> dict[str, Item]:
    return {"math": Item((Item(GAP, box(step, "math")),)), **_fields(step, "step")}


def _fields(block: Block, level: Level) -> dict[str, Item]:
    fields = {}
    # A part is known by its name, so that comes first.
    for key in sorted(KEYS_AT[level].values(), key=lambda key: key.name != "name"):
        item = Item(_fields(block, "declare")) if key.kind == "declare" else _value(block, key)
        if item.value:
            fields[key.name] = item
    return fields


def _value(block: Block, key: Key) -> Item:
    id, text = box(block, key.name), plain(block["fields"].get(key.name, ""))
    if key.kind in ONE_VALUE:
        return Item(tidied(text) if "\n" in text else text, id)
    if key.kind in _SHAPES:
        shapes: dict[str, Item] = {}
        for name, _, sizes in (line.partition(":") for line in entries(text)):
            # A name that is given twice stays twice, for the reader to refuse.
            name = name.strip()
            while name in shapes:
                name += " "
            shapes[name] = Item(sizes.strip(), id)
        return Item(shapes, id)
    # A definition or an assumption stands or falls alone.
    alone = key.name in ("define", "assume")
    return Item(tuple(Item(line, f"{id}#{k}" if alone else id) for k, line in enumerate(entries(text))), id)


def box(block: Block, key: str) -> str:
    return f"{block['id']}.{key}"


def entries(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def plain(text: str) -> str:
    """As the loader would have it: no invisible characters, one kind of space, and none at the ends."""
    return "\n".join(_UNPRINTABLE.sub(" ", line).rstrip() for line in lines_of(text)).strip()


def blocks(sheet: Block) -> Iterator[Block]:
    yield sheet
    for block in sheet["blocks"]:
        yield from blocks(block)
