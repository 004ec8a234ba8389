from fractions import Fraction

import pytest

from exactgame.exact.parser import parse_condition
from exactgame.exact.points import holds_at
from exactgame.solvers.conditions import simplified_condition
from exactgame.solvers.radicals import without_roots


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("a + sqrt(a) != 2", "0 <= a < 1 or a > 1"),
        ("sqrt(a + 1) >= 2", "a >= 3"),
        ("sqrt(a) <= sqrt(1 - a)", "0 <= a <= 1/2"),
        ("sqrt(a) >= 1 and b >= sqrt(a)", "a >= 1 and b >= sqrt(a)"),
        ("b >= 1 or (a <= 0 and (a < 0 or b >= 1))", "a < 0 or b >= 1"),
    ],
)
def test_a_condition_is_shortened(long, short):
    assert repr(simplified_condition(parse_condition(long))) == repr(parse_condition(short))


@pytest.mark.parametrize("op", ["<", "<=", "==", "!=", ">=", ">"])
@pytest.mark.parametrize(
    "side", ["sqrt(a) - a", "a/(sqrt(a) - 1) - 4", "sqrt(a)**3 + a*sqrt(4 - a)"]
)
def test_squaring_keeps_the_points(side, op):
    condition = parse_condition(f"{side} {op} 0")
    plain = without_roots(condition)
    assert "sqrt" not in repr(plain)
    for point in ({"a": Fraction(k, 4)} for k in range(-2, 20)):
        assert holds_at(plain, point) == holds_at(condition, point)
