"""Limits and positions as something symbolic plus a whole number: `n - 1` is `(n, -1)`."""

from derivant.notation.tree import Add, Neg, Node, Number, number


def _whole(node: Node) -> int | None:
    size = node.arg if isinstance(node, Neg) else node
    if isinstance(size, Number) and size.whole is not None:
        return size.whole if size is node else -size.whole
    return None


def split(node: Node) -> tuple[Node | None, int]:
    if not isinstance(node, Add):
        whole = _whole(node)
        return (node, 0) if whole is None else (None, whole)
    terms = node.args
    wholes = [_whole(term) for term in terms]
    rest = tuple(term for term, whole in zip(terms, wholes, strict=True) if whole is None)
    return (Add(rest) if len(rest) > 1 else rest[0] if rest else None), sum(whole or 0 for whole in wholes)


def joined(base: Node | None, offset: int) -> Node:
    if base is None:
        return number(offset)
    return Add((*(base.args if isinstance(base, Add) else (base,)), number(offset))) if offset else base


def shifted(node: Node, by: int) -> Node:
    base, offset = split(node)
    return joined(base, offset + by) if by else node
