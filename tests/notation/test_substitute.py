from derivant.notation.substitute import substitute
from derivant.notation.tree import ONE, TWO, Add, At, Derivative, Mul, Name, Named, Sum, Symbol

a, b, i, j, n, t = (Symbol(Name(letter)) for letter in "abijnt")


def x(index):
    return Symbol(Name("x"), (index,))


def test_all_at_once():
    assert substitute(Add((a, b)), {a: b, b: a}) == Add((b, a))


def test_what_does_not_change_is_the_same_object():
    total = Sum(i, ONE, n, x(i))
    assert substitute(Add((total, a)), {a: b, i: j}).args[0] is total


def test_a_sum_does_not_capture():
    total = substitute(Sum(i, ONE, i, Mul((a, x(i)))), {a: x(i)})
    assert total.index != i
    assert total == Sum(total.index, ONE, i, Mul((x(i), x(total.index))))


def test_a_derivative_takes_a_fresh_variable():
    assert substitute(Derivative(Mul((a, t)), t), {t: b}) == Derivative(Mul((a, b)), b)


def test_derivatives_are_taken_first():
    slope = Derivative(Mul((a, t)), t)
    assert substitute(slope, {t: TWO}) == At(slope, (t,), (TWO,))
    assert substitute(slope, {t: a}) == At(slope, (t,), (a,))
    assert substitute(slope, {a: t}) == At(slope, (a,), (t,))
    assert substitute(slope, {a: t, t: a}) == Derivative(Mul((t, a)), a)


def test_a_waiting_substitution_does_not_capture():
    waiting = At(Mul((a, t)), (t,), (a,))
    assert substitute(waiting, {a: t}) == At(Mul((a, t)), (t, a), (t, t))


def test_a_name_is_kept_only_while_it_is_true():
    named = Named(x(i), Add((i, a)))
    assert substitute(named, {i: j}) == Named(x(j), Add((j, a)))
    assert substitute(named, {a: b}) == Add((i, b))
