import pytest
import yaml

from derivant.document.interpret import interpret
from derivant.document.load import load
from derivant.document.unfold import TooLarge, Unfolder
from derivant.evaluate.search import Query, search
from derivant.notation.tree import Call, Unsupported
from derivant.notation.walk import walk


def unfolded(define, line, **preamble):
    (part,) = interpret(load(yaml.safe_dump({"define": define, "steps": [line], **preamble}))).parts
    return Unfolder(part.definitions, part.symbols)(part.steps[0].math.body), part.symbols


@pytest.mark.parametrize(
    ("define", "identity"),
    [
        ([r"d_i = \sum_{j=1}^n (x_i - x_j)"], r"d_j = n (x_j - \bar{x})"),
        (["S(a, b) = a - b"], "S(b, a) = -S"),
        (["r = y - a", "S(a) = r^2"], "S(2) = (y - 2)^2"),
        (["f(t) = a t^3"], "f''(a) + f'(2t) = 6a^2 + 12 a t^2"),
        (["s^2 = a^2"], "s + s^4 + s^{-2} = |a| + a^4 + 1/a^2"),
        (["z = w x", "L = z^2 + w"], r"\frac{dL}{dz} = 2 w x"),
        (["z_i = w x_i", r"L = \sum z_i^2"], r"\frac{\partial L}{\partial z_j} = 2 w x_j"),
        (["s^2 = a + b", "L = s^4"], r"\frac{dL}{ds^2} = 2(a + b)"),
        ([r"Q(x) = \sum x_i^2"], r"Q(y) = \sum y_i^2"),
    ],
)
def test_the_meaning_is_kept(define, identity):
    tree, symbols = unfolded(define, identity)
    point, tried = search(Query(symbols, false=tree))
    assert point is None
    assert tried > 5


def test_equal_uses_share_a_body_and_keep_their_places():
    first, second = unfolded(["f(t) = t^2"], "f(a) + f(a)")[0].args
    assert first.body is second.body
    assert first.span != second.span


def test_a_defined_square_takes_no_root():
    assert not any(isinstance(node, Call) for node in walk(unfolded(["s^2 = a"], "s^2 + s^4")[0]))


def test_what_would_be_misread_is_unsupported():
    assert isinstance(unfolded(["z = 2x"], r"\frac{d}{dz} (x^2)")[0], Unsupported)
    assert isinstance(unfolded(["r = 2y"], "r_{ij}", declare={"vector": {"y": "n"}})[0], Unsupported)


@pytest.mark.parametrize(("body", "levels"), [("a_{{{0}}} + a_{{{0}}}", 40), ("1 + a_{{{0}}}", 400)])
def test_limits(body, levels):
    define = [f"a_{{{k + 1}}} = {body.format(k)}" for k in range(levels)]
    with pytest.raises(TooLarge):
        unfolded(define, f"a_{{{levels}}}")
