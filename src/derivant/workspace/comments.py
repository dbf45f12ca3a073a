"""The comments of a YAML tree, tied to the entries that they speak of.

ruamel.yaml ties a comment to the value before it. People write it above the next, and it moves with that.
"""

from collections.abc import Iterator
from typing import Any

from ruamel.yaml.error import CommentMark
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode
from ruamel.yaml.tokens import CommentToken


def tie_to_next(node: Node, pending: str = "") -> str:
    """Moves whole lines of comment to above the next key or item. Returns those that none follows."""
    beside, before, *closing = node.comment or (None, None)
    below = _indented(beside) if beside else ""
    if _is_block_text(node):
        node.comment = [None, before]  # the comment on its header
        return pending + below
    pending += "".join(map(_indented, before or ()))
    first, _, below = below.partition("\n")
    node.comment = (
        [CommentToken(f"{first.lstrip()}\n", beside.start_mark), None] if beside and first.strip() else None
    )
    pending += below
    if not is_leaf(node):
        for entry in node.value:
            lead, pending = pending, ""
            members = entry if isinstance(node, MappingNode) else (entry,)
            for member in members:
                pending = tie_to_next(member, pending)
            put_above(members[0], lead)
    return pending + "".join(map(_indented, _tokens(closing)))


def above(node: Node) -> str:
    return "" if _is_block_text(node) or not node.comment else "".join(map(_indented, node.comment[1] or ()))


def put_above(node: Node, lines: str) -> None:
    # The emitter has one place for what is above a block of text and for what is on its header.
    if not _is_block_text(node):
        beside = node.comment[0] if node.comment else None
        node.comment = [beside, [CommentToken(lines, CommentMark(0))] if lines else None]


def within(node: Node, indent: int) -> str:
    """Every comment of a node that is going away, as whole lines."""
    texts = [getattr(token, "value", token) for each in _nodes(node) for token in _tokens(each.comment)]
    lines = (line.strip() for text in texts for line in text.split("\n"))
    return "".join(f"{' ' * indent}{line}\n" for line in lines if line)


def is_leaf(node: Node) -> bool:
    return isinstance(node, ScalarNode) or bool(getattr(node, "flow_style", False))


def _is_block_text(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.style in ("|", ">")


def _indented(token: CommentToken) -> str:
    text: str = token.value
    return " " * token.start_mark.column + text if text.startswith("#") else text


def _tokens(comment: Any) -> Iterator[Any]:
    for each in comment or ():
        if isinstance(each, list):
            yield from _tokens(each)
        elif each:
            yield each


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for entry in () if isinstance(node, ScalarNode) else node.value:
        for member in entry if isinstance(node, MappingNode) else (entry,):
            yield from _nodes(member)
