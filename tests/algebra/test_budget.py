import pytest

import derivant
from derivant.algebra.budget import OverBudget, allowing, spend


def test_allowances_within_another_share_it():
    with allowing(10):
        with allowing(8):
            spend(7)
        with allowing(8):
            spend(3)
            with pytest.raises(OverBudget):
                spend(1)


def test_a_rule_that_gives_its_own_lead_back_does_not_use_up_the_budget():
    # At i = 1 the rule rewrites x₁² as 2x₁² + 1, and says that x₁² = −1.
    report = derivant.verify_text("{assume: x_i^2 = 2 x_1^2 + 1, steps: [x_1, x_1 + 0]}")
    assert [error.message for error in report.errors] == ["xᵢ² = 2x₁² + 1 cannot hold"]
