"""The two ways in which reading a line ends early, and the limits on what is read."""

from derivant.notation.tree import Node, Span

MAX_LINE = 10_000  # characters
MAX_NESTING = 40  # brackets, arguments and operators within each other
MAX_DEPTH = 60  # levels of the finished tree
MAX_SERIES = 200  # sums, products and means in a line
MAX_ORDER = 10  # of a derivative; also the indices under one sign
MAX_DIGITS = 1_000  # of a number, once it is written out


class Misread(Exception):
    """The text is no mathematics, or could be read in two ways."""

    def __init__(self, span: Span | None, message: str, help: str = "") -> None:
        super().__init__(span, message, help)
        self.span, self.message, self.help = span or (0, 1), message, help

    def __str__(self) -> str:
        return self.message


class Unchecked(Exception):
    """The text is mathematics of a kind that is not checked. `what` names the kind, in the plural."""

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self.reason = f"{what} are not checked"


def two_readings(span: Span | None, written: str, first: str, second: str) -> Misread:
    return Misread(span, f"`{written}` could mean `{first}` or `{second}`", "write the one that you mean")


def too_deep(span: Span | None) -> Misread:
    return Misread(span, "this line is nested too deeply", "give a piece of it a name under `define`")


def limit_depth(root: Node, span: Span | None) -> None:
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [*node.children for node in level]
        if not level:
            return
    raise too_deep(span)
