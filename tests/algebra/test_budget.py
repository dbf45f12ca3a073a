import pytest

from derivant.algebra.budget import OverBudget, allowing, spend


def test_allowances_within_another_share_it():
    with allowing(10):
        with allowing(8):
            spend(7)
        with allowing(8):
            spend(3)
            with pytest.raises(OverBudget):
                spend(1)
