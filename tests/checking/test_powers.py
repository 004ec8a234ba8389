"""Conditions with powers of n, which may first fail far out."""

import pytest

from exactgame.checking.powers import first_wrong
from exactgame.exact.parser import parse_condition
from exactgame.exact.spans import Span


@pytest.mark.parametrize(
    ("claim", "first"),
    [
        ("n + 2^n < 2^300", 300),
        ("n + (1/2)^(-n) < 2^300", 300),
        ("n + 3^(-n) <= 1000", 1000),
        ("n*2^(-n) > 2^(-300)", 309),
    ],
)
def test_the_first_failure_is_found(claim, first):
    assert first_wrong(True, parse_condition(claim), "n", Span(1)) == {"n": first}
