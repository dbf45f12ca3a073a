"""A sheet, written over the text that it was opened from. What was not edited stays as it was."""

import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.emitter import RoundTripEmitter
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.serializer import Serializer

from derivant.document.load import load
from derivant.document.load.characters import tidied
from derivant.document.load.keys import BESIDE_STEPS
from derivant.document.load.texts import unclosed
from derivant.document.source import InvalidFile
from derivant.workspace import comments, rows
from derivant.workspace.drafts import Draft
from derivant.workspace.sheets import Block, Item, blocks, content, has_parts, sheet_of

_TAG = "tag:yaml.org,2002:"
# Comments, blank lines and markers before the content.
_HEAD = re.compile(r"(?:(?: *(?:#.*)?|%.*|--- *(?:#.*)?)(?:\n|\Z))*")
# The emitter knows when YAML needs quotes. These are for the loader's own suspicions.
_SUSPECT = re.compile(r"[:?#]|^[“„”‘‚]|\\$|^$| $")
# A mapping with nothing but this key may be written as its value.
_MAIN_KEYS = ("math", "steps")
_NEVER_ONE_VALUE = ("steps", "parts", "define", "assume", "hints")


class NotSaved(Exception):
    """The text would not read back as the sheet."""


class _AllText(VersionedResolver):
    """`010` and `no` are text, and so need no quotes."""

    versioned_resolver: Any = {}  # noqa: RUF012


class _Emitter(RoundTripEmitter):
    """Sets a list in under its key, without widening a list within a list."""

    def increase_indent(self, flow: bool = False, sequence: Any = None, indentless: bool = False) -> None:
        super().increase_indent(flow, sequence, False)


def written(base: str, sheet: Block) -> str:
    """`base` is the text whose parts and steps gave the sheet its ids; for a new file it is empty."""
    text = tidied(base)
    head = next(_HEAD.finditer(text))[0]
    try:
        result = _over(text, head, sheet)
    except YAMLError as error:
        raise NotSaved(" ".join(str(error).split())) from None
    if result is None:
        return base
    lost = Counter(_comments(text)) - Counter(_comments(result))
    result += "".join(f"{comment}\n" for comment in lost.elements() if comment not in result)
    if _read_back(result) != _read_back(Draft(sheet).text):
        raise NotSaved("it would not read back as it was typed")
    return result.replace("\n", "\r\n") if "\r\n" in base else result


def is_blank(text: str) -> bool:
    return bool(_HEAD.fullmatch(tidied(text)))


def _over(text: str, head: str, sheet: Block) -> str | None:
    """None if nothing has changed."""
    if is_blank(text):
        if head and not head.endswith("\n"):
            head += "\n"
        return head + _dumped(_fresh(content(sheet, in_parts=has_parts(sheet))), indented=True)
    body = text[len(head) :].removesuffix("\n") + "\n"
    root = _yaml().compose(body)
    foot = comments.tie_to_next(root)
    had_parts = "parts" in _keys(root)
    in_parts = had_parts or has_parts(sheet)
    old, new = (content(each, in_parts=in_parts) for each in (sheet_of(load(text)), sheet))
    if old == new:
        return None
    indented = not (_keys(root) and re.search(r"^- ", body, re.MULTILINE))
    root = _with_one_part(root) if in_parts and not had_parts else root
    return head + _dumped(_merged(root, old, new), indented=indented) + foot


class _Serializer(Serializer):
    def generate_anchor(self, node: Node) -> Any:
        return node.anchor or super().generate_anchor(node)


def _yaml() -> YAML:
    library = YAML()
    library.Serializer = _Serializer
    library.Resolver = _AllText
    library.width = 10**6
    return library


def _dumped(root: Node, *, indented: bool) -> str:
    library, stream = _yaml(), io.StringIO()
    if indented:
        library.Emitter = _Emitter
    library.serialize(root, stream)
    return stream.getvalue()


def _read_back(text: str) -> list[dict[str, list[str]]]:
    """The words of every box. A draft has no line breaks in its prose."""
    try:
        found = blocks(sheet_of(load(text)))
        return [{key: text.split() for key, text in block["fields"].items()} for block in found]
    except InvalidFile as error:
        raise NotSaved(error.problems[0].message) from None


def _comments(text: str) -> list[str]:
    try:
        tokens: list[Any] = list(yaml.scan(text, yaml.BaseLoader))
    except yaml.YAMLError:
        return []
    gaps = (text[before.end_mark.index : after.start_mark.index] for before, after in pairwise(tokens))
    return [comment.rstrip() for gap in gaps for comment in re.findall("#.*", gap)]


def _merged(node: Node, old: Item, new: Item, key: str = "") -> Node:
    """`node` reads as `old`. Nodes are copied and not changed, since an alias may share them."""
    if old == new:
        return node
    if isinstance(old.value, Mapping) and isinstance(new.value, Mapping):
        main = next((name for name in _MAIN_KEYS if name in new.value), None)
        if main and not isinstance(node, MappingNode):
            if len(new.value) == 1:
                return _merged(node, old.value[main], new.value[main], main)
            node = _wrapped(node, main)
        if isinstance(node, MappingNode) and len(set(_keys(node))) == len(node.value):
            return _mapping(node, old.value, new.value, key)
    if isinstance(old.value, tuple) and isinstance(new.value, tuple):
        is_system = key == "math" and len(new.value) > 1
        if isinstance(node, SequenceNode) and len(node.value) == len(old.value) > 0 and new.value:
            if key != "math" or is_system:
                return _list(node, old.value, new.value, key)
        elif isinstance(node, ScalarNode) and node.style == "|" and key in ("steps", "define", "assume"):
            return _block(node, old.value, new.value, key)
    return _in_place_of(node, _fresh(new, key))


def _mapping(node: MappingNode, old: Mapping[str, Item], new: Mapping[str, Item], parent: str) -> Node:
    pairs: list[tuple[Node, Node]] = []
    orphans = ""
    # Names that share a size, as in `x, y: n`, come apart on the page.
    if parent in ("vector", "matrix") and _keys(node) != list(old):
        return _in_place_of(node, _fresh(Item(new), parent))
    for key, value in node.value:
        name = key.value
        if name in old and name not in new:
            orphans += comments.above(key) + comments.within(value, key.start_mark.column)
            continue
        if name in new:
            value = _merged(value, old.get(name, Item("")), new[name], name)
        pairs.append((_below(orphans, key), value))
        orphans = ""
    for number, name in enumerate(new):
        names = [key.value for key, _ in pairs]
        if name not in names:
            later = [names.index(other) for other in list(new)[number:] if other in names]
            pairs.insert(min(later, default=len(pairs)), (_scalar(name), _fresh(new[name], name)))
    return _holding(node, pairs)


def _list(node: SequenceNode, old: Sequence[Item], new: Sequence[Item], key: str) -> Node:
    origins = _origins(old, new)
    leads, orphans = {}, ""
    for number, item in enumerate(node.value):
        if number in origins:
            leads[number], orphans = orphans, ""
        else:
            orphans += comments.within(item, node.start_mark.column if node.start_mark else 0)
    items = [
        _fresh(item, key) if k is None else _below(leads[k], _merged(node.value[k], old[k], item, key))
        for k, item in zip(origins, new, strict=True)
    ]
    items[-1] = _below(orphans, items[-1])
    return _holding(node, items)


def _block(node: ScalarNode, old: Sequence[Item], new: Sequence[Item], key: str) -> Node:
    formulas = [_shortest(item, "").value for item in new]
    if all(isinstance(formula, str) for formula in formulas):
        text = rows.edited(node.value, list(zip(_origins(old, new), map(str, formulas), strict=True)))
        if text is not None:
            return _holding(node, text)
    listed = _in_place_of(node, _fresh(Item(tuple(new)), key))
    remarks = "".join(f"  # {remark.lstrip('#% ')}\n" for remark in rows.remarks(node.value))
    listed.value[:1] = [_below(remarks, item) for item in listed.value[:1]]
    return listed


def _origins(old: Sequence[Item], new: Sequence[Item]) -> list[int | None]:
    """Which old entry each new one is. Parts and steps have ids; lines of a box are told by their text."""
    if isinstance(old[0].value, Mapping):
        numbers = {item.id: number for number, item in enumerate(old)}
        return [numbers.pop(item.id, None) for item in new]
    origins: list[int | None] = []
    matcher = SequenceMatcher(None, [item.value for item in old], [item.value for item in new])
    for _, start, end, first, last in matcher.get_opcodes():
        origins += (start + k if start + k < end else None for k in range(last - first))
    return origins


def _with_one_part(root: Node) -> Node:
    pairs = (root if isinstance(root, MappingNode) else _wrapped(root, "steps")).value
    part = MappingNode(_TAG + "map", [pair for pair in pairs if pair[0].value in BESIDE_STEPS])
    rest = [pair for pair in pairs if pair[0].value not in BESIDE_STEPS]
    return MappingNode(_TAG + "map", [*rest, (_scalar("parts"), SequenceNode(_TAG + "seq", [part]))])


def _wrapped(node: Node, key: str) -> MappingNode:
    inner = copy(node)
    comments.put_above(inner, "")
    mapping = MappingNode(_TAG + "map", [(_scalar(key), inner)])
    comments.put_above(mapping, comments.above(node))
    return mapping


def _in_place_of(old: Node, new: Node) -> Node:
    if (
        isinstance(old, ScalarNode)
        and isinstance(new, ScalarNode)
        and not {old.style, new.style} & {"|", ">"}
    ):
        new.comment = old.comment
    elif isinstance(new, ScalarNode):
        comments.put_above(new, comments.above(old))
    else:
        column = old.start_mark.column if old.start_mark else 0
        comments.put_above(new, comments.within(old, max(column - 2, 0)))
    return new


def _below(lines: str, node: Node) -> Node:
    if lines:
        node = copy(node)
        comments.put_above(node, lines + comments.above(node))
    return node


def _holding(node: Node, value: object) -> Node:
    node = copy(node)
    node.value = value
    return node


def _keys(node: Node) -> list[str]:
    return [key.value for key, _ in node.value] if isinstance(node, MappingNode) else []


def _shortest(item: Item, key: str) -> Item:
    value = item.value
    if (
        isinstance(value, Mapping)
        and len(value) == 1
        and key in ("", "steps")
        and (main := next(iter(value))) in _MAIN_KEYS
    ):
        return _shortest(value[main], main)
    return value[0] if isinstance(value, tuple) and len(value) == 1 and key not in _NEVER_ONE_VALUE else item


def _fresh(item: Item, key: str = "") -> Node:
    value = _shortest(item, key).value
    if isinstance(value, str):
        return _scalar(value)
    if isinstance(value, tuple):
        return SequenceNode(_TAG + "seq", [_fresh(entry, key) for entry in value])
    return MappingNode(_TAG + "map", [(_scalar(name), _fresh(entry, name)) for name, entry in value.items()])


def _scalar(text: str) -> ScalarNode:
    if "\n" in text:
        return ScalarNode(_TAG + "str", text + "\n", style="|")
    # Left to itself, the emitter takes double quotes for a prime, and then backslashes are doubled.
    is_suspect = _SUSPECT.search(text) or unclosed(text) or ("'" in text and not text[0].isalnum())
    return ScalarNode(_TAG + "str", text, style="'" if is_suspect else None)
