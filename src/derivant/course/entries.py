"""Matrices that are written out, taken entry by entry, so that they measure like the equations they hold."""

from derivant.notation import tree
from derivant.notation.tree import Node, Relation, relation

type Rows = list[list[Node]]
_LARGEST = 3


def entrywise(link: Relation) -> list[Relation]:
    left, right = map(_rows, link.args)
    if left is None:
        left, right = right, left
    if left is None:
        return [link]
    others = [*row for row in right] if right else [tree.ZERO] * len(left) * len(left[0])
    if right is None and tree.ZERO not in link.args:
        return [link]
    entries = (*row for row in left)
    return [relation(a, link.operators[0], b) for a, b in zip(entries, others, strict=False)]


def determinant(node: Node) -> Node | None:
    rows = _rows(node)
    return _expanded(rows) if rows and len(rows) == len(rows[0]) <= _LARGEST else None


def _expanded(rows: Rows) -> Node:
    products = (tree.Mul((entry, _cofactor(rows, 0, k))) for k, entry in enumerate(rows[0] if rows else ()))
    return tree.Add(tuple(products)) if rows else tree.ONE


def _cofactor(rows: Rows, row: int, column: int) -> Node:
    minor = _expanded([other[:column] + other[column + 1 :] for k, other in enumerate(rows) if k != row])
    return tree.Neg(minor) if (row + column) % 2 else minor


def _rows(node: Node) -> Rows | None:
    match node:
        case tree.Matrix(args, columns):
            return [list(args[k : k + columns]) for k in range(0, len(args), columns)]
        case tree.Named(_, body):
            return _rows(body)
        case tree.Neg(arg) if rows := _rows(arg):
            return [[tree.Neg(entry) for entry in row] for row in rows]
        case tree.Div(numerator, denominator) if rows := _rows(numerator):
            return [[tree.Div(entry, denominator) for entry in row] for row in rows]
        case tree.Mul(args):
            return _product(list(args))
        case tree.Add(args):
            addends = [rows for arg in args if (rows := _rows(arg))]
            stacked = zip(*addends, strict=False)
            return [[tree.Add(entries) for entries in zip(*rows, strict=False)] for rows in stacked] or None
        case tree.Pow(base, tree.Neg(tree.ONE)) if (rows := _rows(base)) and len(rows) <= _LARGEST:
            size, whole = range(len(rows)), _expanded(rows)
            return [[tree.Div(_cofactor(rows, j, i), whole) for j in size] for i in size]
    return None


def _product(factors: list[Node]) -> Rows | None:
    found = [_rows(factor) for factor in factors]
    matrices = [rows for rows in found if rows]
    if not 0 < len(matrices) <= _LARGEST:
        return None
    result = matrices[0]
    for rows in matrices[1:]:
        columns = list(zip(*rows, strict=True))
        result = [
            [tree.Add(tuple(map(tree.Mul, zip(row, column, strict=False)))) for column in columns]
            for row in result
        ]
    scalars = [factor for factor, rows in zip(factors, found, strict=True) if not rows]
    return [[tree.Mul((*scalars, entry)) for entry in row] for row in result]
