from fractions import Fraction
from operator import mul
from random import Random

import numpy as np
import pytest
from flint import fmpz_mat

from exactgame.exact.numbers import to_fraction
from exactgame.polyhedra import lifting


def integers(random, size, bound):
    return [[random.randint(-bound, bound) for _ in range(size)] for _ in range(size)]


def lifted(rows, totals, spoil=lambda inverse: inverse):
    matrix = np.array(rows, float)
    found = lifting.solve(matrix, spoil(np.linalg.inv(matrix)), np.array(totals, float))
    return found and [Fraction(top, found[1]) for top in found[0]]


@pytest.mark.parametrize("size", [1, 2, 7, 40])
@pytest.mark.parametrize("bound", [9, 10**4, 10**8])
def test_solutions_agree_with_flint(size, bound):
    random = Random(size + bound)
    rows, totals = integers(random, size, bound), integers(random, size, 3)[0]
    expected = fmpz_mat(rows).solve(fmpz_mat(size, 1, totals))
    assert lifted(rows, totals) == list(map(to_fraction, expected.entries()))


def test_each_unknown_may_have_its_own_denominator():
    primes = [2, 3, 5, 7, 11, 13]
    assert lifted(np.diag(primes), [-1] * 6) == [Fraction(-1, p) for p in primes]


@pytest.mark.parametrize("factor", [0, -1, 1.01, np.nan, np.inf])
def test_a_wrong_inverse_gives_no_solution(factor):
    with np.errstate(all="ignore"):
        assert lifted(integers(Random(0), 6, 99), [1] * 6, lambda good: good * factor) is None


def test_wrong_digits_are_caught_by_multiplying_back(monkeypatch):
    monkeypatch.setattr(lifting, "_lift", lambda *_: np.ones((5, 6)))
    assert lifted(integers(Random(0), 6, 99), [1] * 6) is None


@pytest.mark.parametrize("seed", range(10))
def test_products_are_exact_up_to_the_largest_norm(seed):
    random, entry = Random(seed), lifting.MAX_NORM // 8
    rows = [*integers(random, 8, entry), [entry] * 8, [-entry] * 8, [0] * 8]
    for vector in (integers(random, 8, 10 ** (40 * seed))[0], [2 ** (16 * seed) - 1] * 8):
        expected = [sum(map(mul, row, vector)) for row in rows]
        assert lifting.multiply(np.array(rows, float), vector) == expected
