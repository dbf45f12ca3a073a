"""What a prime or a raised T is: a transpose, a power, a derivative or part of a name."""

import re
from abc import ABC, abstractmethod

from derivant.notation.reading.drafts import (
    Marked,
    Written,
    letter_of,
)
from derivant.notation.reading.faults import Misread, Unchecked
from derivant.notation.reading.series import Sums
from derivant.notation.tree import (
    ONE,
    Add,
    Apply,
    Call,
    Derivative,
    Family,
    Identity,
    Matrix,
    Name,
    Neg,
    Node,
    Number,
    Pow,
    Symbol,
    number,
)
from derivant.notation.walk import free_symbols, walk

_T = Name("T")
_MATRIX_TYPE = re.compile(r"\\(mathbf|boldsymbol|bm|vec)\b|ᵀ")


class Marks(Sums, ABC):
    # The indices and parameters of the definition whose body is being read.
    locals: set[Name]

    @abstractmethod
    def name(self, node: Written) -> Node: ...

    @abstractmethod
    def _variable(self, node: Node) -> Node: ...

    def _has_matrix(self, root: Node) -> bool:
        matrices = self.scope.matrices
        return self.scope.vocabulary.has_matrices and any(
            isinstance(node, (Matrix, Identity))
            or (isinstance(node, (Symbol, Apply)) and Family(node.name) in matrices)
            or (isinstance(node, Symbol) and node.family in matrices)
            for node in walk(root)
        )

    def _is_entry(self, node: Node) -> bool:
        matrices = self.scope.matrices
        return type(node) is Symbol and node.family not in matrices and Family(node.name) in matrices

    def marked(self, node: Marked) -> Node:
        (written,), mark, span = node.args, node.mark, node.span
        if isinstance(written, Written) and written.pieces and mark[0] == "'":
            primed = Written(
                written.name.accented(*["prime"] * len(mark)), written.pieces, written.style, span
            )
            if self.subscripts.entry(primed).family in self.scope.defined:
                return self.name(primed)
        base = self.expression(written)
        is_entry = self._is_entry(base)
        if is_entry and (mark[0] != "'" or base.children[1:]):
            cure = (
                f"swap its indices; or, if `{self.written(written)}` is a vector, declare it with its index"
            )
            raise Misread(span, "an entry is a number, and has no transpose", cure)
        if self._has_matrix(base) and not is_entry:
            for _ in range(2 - mark.count("'") % 2 if "'" in mark else 1):
                base = Call("transpose", (base,), span=span)
            return Pow(base, number(-1), span=span) if mark[0] == "-" else base
        self._refuse_undeclared_transpose(node, base)
        if mark.endswith("T"):
            power = Symbol(_T, span=span and (span[1] - 1, span[1]))
            return Pow(base, Neg(power, span=power.span) if mark[0] == "-" else power, span=span)
        return self._primed(node, base, len(mark))

    def _refuse_undeclared_transpose(self, node: Marked, base: Node) -> None:
        """On a number, `^T` is a power and a prime part of the name. `X^T X` and `X'X` hardly mean that."""
        text, known = self.written(node.args[0]), self.scope.vocabulary
        cure = "give shapes under `declare`, as in `matrix: {X: [n, p]}`"
        if node.mark[-1] == "⊤":
            raise Misread(node.span, f"`{text}` is transposed, but has no matrix or vector in it", cure)
        is_transpose = node.mark == "'" or (node.mark == "T" and _T not in known.values)
        if known.has_matrices and is_transpose and base == ONE:
            raise Misread(node.span, "this 1 is a number", r"for a column of ones, write `\mathbf{1}`")
        if known.has_matrices and is_transpose and any(letter_of(s) in self.locals for s in walk(base)):
            raise Misread(node.span, f"`{text}` is transposed, but is not declared a vector or matrix", cure)
        has_capital = any(symbol.name.base.isupper() and not symbol.indices for symbol in free_symbols(base))
        is_plainly_a_number = isinstance(base, Add) and any(isinstance(term, Number) for term in base.args)
        if known.has_matrices or is_plainly_a_number or not (has_capital or _MATRIX_TYPE.search(self.text)):
            return
        doubt = "nothing is declared a matrix, so this could be a transpose or"
        if node.mark[-1] == "T" and _T not in known.values | known.named:
            raise Misread(node.span, f"{doubt} a power", f"{cure}; for a power, list `T` as a `constant`")
        if node.mark == "'" and node.span and self.text[node.span[1] :].startswith(text):
            raise Misread(node.span, f"{doubt} another name", cure)

    def power(self, node: Pow) -> Node:
        base = self.expression(node.base)
        if self.scope.matrices and letter_of(node.exponent) == Name("t") and self._is_matrix(base):
            raise Unchecked("powers of a matrix to `t` (a transpose takes `T`)")
        return Pow(base, self.expression(node.exponent), node.span)

    def _is_matrix(self, node: Node) -> bool:
        return node.family in self.scope.matrices if isinstance(node, Symbol) else self._has_matrix(node)

    def _primed(self, node: Marked, base: Node, primes: int) -> Node:
        """`x'` is another symbol; on a function or a bracket, a prime differentiates."""
        if isinstance(base, Symbol):
            primed = Symbol(
                base.name.accented(*["prime"] * primes),
                base.indices,
                span=node.span,
            )
            parameters = self.scope.defined.get(base.family, ())
            if len(parameters) == 1:
                return Apply(base.name, (self._variable(parameters[0]),), primes, span=node.span)
            is_function = base.family in self.scope.defined or base.name in self.scope.unknown_functions
            if not is_function or primed.family in self.scope.defined:
                return primed
        elif isinstance(base, Apply) and len(base.args) == 1 and isinstance(node.args[0], Written):
            return Apply(base.name, base.args, primes, span=node.span)
        elif len(variables := set(free_symbols(base))) == 1 and primes < 5:
            (variable,) = variables
            if variable.family not in self.scope.defined:
                for _ in range(primes):
                    base = Derivative(base, variable, span=node.span)
                return base
        cure = r"for a derivative, write `\frac{d}{dx}`; for a transpose, give shapes under `declare`"
        raise Misread(node.span, "it is unclear what this prime means", cure)
