"""Looks for text that makes the reader or the loader crash or hang. Not part of the test suite.

pip install atheris
python tests/fuzz/fuzz_reader.py -max_total_time=120 -timeout=5 -max_len=300
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris
import yaml

with atheris.instrument_imports(include=["derivant"]):
    from derivant.document.interpret import interpret, read
    from derivant.document.load import load
    from derivant.document.source import InvalidFile
    from derivant.notation import tree
    from derivant.notation.reading.lexicon import SIGNS
    from derivant.notation.walk import walk

CASES = Path(__file__).parents[1] / "cases"
FILES = [case["file"] for path in sorted(CASES.glob("*.yaml")) for case in yaml.safe_load(path.read_bytes())]
# Random bytes rarely spell a command, so each byte picks a piece of notation instead.
COMMON = r"""
x y a n i j k d e f E I T S X 1 2 0 .5 ( ) [ ] { } _ ^ + - / = < , | ' ! \sum \prod \frac \partial \bar \hat
\log \sqrt \cdots \neq \left \right . \quad \\ & _i _{ij} _{i=1} ^n ^{(i)} ^T \cdot \text{ \mathrm{ \rm \color
\underbrace \mathbf \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} sum( diff( mean( for or and hat
RSS xbar Sxy \| \nabla \beta Σ ᵢ ² ȳ \text{by} \text{~for~} +\cdots+ \frac{d}{dx} x_1 x_n
\Big|_{ ** Var \bullet \max \langle \rangle \mathbf{1} _F \underset{ \overset{ }{\sum} .. {{ }}
"""
PIECES = [*COMMON.split(), " ", " ", " "]
RARE = sorted(SIGNS)


def notation(data):
    return "".join(
        PIECES[byte % len(PIECES)] if byte < 240 else RARE[byte * k % len(RARE)]
        for k, byte in enumerate(data)
    )


def assert_finished(root):
    for node in walk(root):
        assert type(node).__module__ == tree.__name__, node


def try_one(data):
    with suppress(InvalidFile):
        if len(data) < 6 or data[0] % 4 == 0:
            assert_finished(read(notation(data[1:])).body)
        elif data[0] % 4 == 1:
            assert_finished(read(data[1:].decode(errors="replace")).body)
        else:
            file = FILES[int.from_bytes(data[1:3], "big") % len(FILES)]
            place = int.from_bytes(data[3:5], "big") % len(file)
            for part in interpret(
                load(file[:place] + notation(data[6:]) + file[place + data[5] % 8 :])
            ).parts:
                for found in (*part.definitions.values(), *(step.math for step in part.steps if step.math)):
                    assert_finished(found.body)


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
