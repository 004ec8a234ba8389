import random
from decimal import ROUND_HALF_EVEN, Decimal
from fractions import Fraction

import numpy
import pytest

from exactgame.exact.numbers import (
    decimal_text,
    from_python,
    number_text,
    parse_number,
    simplest_between,
)


def test_numbers_past_pythons_limit_on_digits():
    number = Fraction(7**9000, 10**5000 + 1)
    assert parse_number(number_text(number)) == number


@pytest.mark.parametrize("value", [0.1, numpy.float64(0.1), numpy.float32(0.1), Decimal("0.10")])
def test_a_float_is_its_shortest_decimal(value):
    assert from_python(value) == Fraction(1, 10)


def test_numpy_integers_do_not_overflow():
    assert from_python(numpy.int64(2**62)) * 4 == 2**64


def test_rounding_agrees_with_decimal():
    rng = random.Random(0)
    for _ in range(500):
        top, bottom, places = rng.randint(-999, 999), rng.choice([3, 7, 8, 40]), rng.randint(0, 4)
        rounded = (Decimal(top) / bottom).quantize(Decimal(10) ** -places, ROUND_HALF_EVEN)
        assert decimal_text(Fraction(top, bottom), places) == str(rounded + 0)


def test_the_simplest_fraction_has_the_least_denominator():
    rng = random.Random(0)
    for _ in range(200):
        low = Fraction(rng.randint(-500, 500), 97)
        high = low + Fraction(rng.randint(0, 9), 300)
        least = next(q for q in range(1, 98) if -(-low * q // 1) <= high * q)
        found = simplest_between(low, high)
        assert low <= found <= high
        assert found.denominator == least
