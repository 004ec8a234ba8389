from fractions import Fraction

import pytest
import sympy

from exactgame.exact.algebraic import real_roots
from exactgame.exact.relations import approximation, coordinates, recognised

ROOT = real_roots([-3, 7, 0, 0, -11, 2])[0]


@pytest.mark.parametrize("bits", [64, 5000])
def test_an_approximation_brackets_the_root(bits):
    near, step = approximation(ROOT, bits), Fraction(1, 2**bits)
    below, above = (
        sum(c * t**k for k, c in enumerate(ROOT.coefficients)) for t in (near - step, near + step)
    )
    assert below * above < 0


def test_a_root_is_recognised_from_its_digits_and_pi_is_not():
    assert recognised(approximation(ROOT, 300), 256, 6) == ROOT
    assert recognised(approximation(ROOT, 300), 256, 4) is None
    assert recognised(Fraction(str(sympy.pi.evalf(100))), 256, 6) is None


def test_coordinates_in_a_number_field():
    both, two, five = (real_roots(p)[-1] for p in ([1, 0, -10, 0, 1], [-2, 0, 1], [-5, 0, 1]))
    assert coordinates(two, both) == [0, Fraction(-9, 2), 0, Fraction(1, 2)]
    assert coordinates(five, both) is None
