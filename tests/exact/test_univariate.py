"""The fast paths for polynomials in one name, against plain evaluation."""

import random
from fractions import Fraction

import pytest
from flint import fmpq, fmpq_poly

from exactgame.exact.algebraic import enclosure, rational_between, real_roots
from exactgame.exact.combinations import Lines
from exactgame.exact.intervals import Cut, is_point, sign_set
from exactgame.exact.parser import parse_term
from exactgame.exact.polynomials import RationalFunction, Ring
from exactgame.exact.terms import evaluate, symbol
from exactgame.exact.univariate import UnivariateRing

RING = UnivariateRing(symbol("t"))


def polynomial(rng, degree, size=9):
    return fmpq_poly([rng.randint(-size, size) for _ in range(degree)] + [rng.randint(1, size)])


def at(function, x):
    return function.numerator(x) / function.denominator(x)


@pytest.mark.parametrize("seed", range(12))
def test_terms_read_back_and_print_as_in_the_plain_ring(seed):
    rng = random.Random(seed)
    size = (9, 10**15)[seed % 2]
    top, bottom = (polynomial(rng, rng.randint(0, 12), size) / rng.choice([-3, 1]) for _ in "tb")
    function = RationalFunction.of(top, bottom)
    term = RING.term(function)
    assert RING.quotient(term) == function == RING.quotient(parse_term(str(term)))
    assert evaluate(term, {"t": 101}) == Fraction(str(at(function, 101)))
    if size == 9:
        assert term == Ring("t").term(Ring("t").quotient(term))


@pytest.mark.parametrize(
    "text", ["t + t + 2*t", "t^2 - 3*t^2 + 1 + t^0", "2*(t + 1)^2 + t/3", "t*t + 1"]
)
def test_sums_that_only_look_multiplied_out(text):
    term = parse_term(text)
    assert at(RING.quotient(term), 5) == fmpq(*evaluate(term, {"t": 5}).as_integer_ratio())


@pytest.mark.parametrize("seed", range(12))
def test_a_combination_of_lines_agrees_with_its_values(seed):
    rng = random.Random(seed)
    size = (1, 9, 2**31, 2**64)[seed % 4]
    bottoms = [polynomial(rng, 2), RING.one]
    lines = [
        {
            j: RationalFunction(polynomial(rng, 2, size) / rng.randint(1, 3), RING.one)
            for j in range(4)
        }
        for _ in range(6)
    ]
    weights = {
        i: RationalFunction.of(polynomial(rng, 5, size), rng.choice(bottoms)) for i in range(6)
    }
    sums, x = Lines(lines, RING).combination(weights), fmpq(7, 11)
    assert [at(sums[j], x) for j in range(4)] == [
        sum(at(weights[i], x) * at(lines[i][j], x) for i in weights) for j in range(4)
    ]


@pytest.mark.parametrize("seed", range(30))
def test_signs_on_an_interval_whose_ends_are_roots(seed):
    rng = random.Random(seed)
    ends = fmpq_poly([-rng.choice([2, 3, 4]), 0, 1])
    low, high = real_roots(ends)
    dip = fmpq_poly([-1, 3]) ** 2 - fmpq(rng.choice([-1, 0, 1]), 10**12)
    whole = ends ** rng.randint(0, 2) * rng.choice([dip, polynomial(rng, 6), dip * dip + 1])
    found = sign_set(whole, ">", ((Cut(0, low), Cut(0, high, True)),))
    assert not any(is_point(*each) for each in found)
    for x in [Fraction(1, 3), *(Fraction(k, 8) for k in range(-17, 18))]:
        expected = low <= x <= high and whole(fmpq(x.numerator, x.denominator)) > 0
        assert any(a <= Cut(0, x) < b for a, b in found) == expected


def test_roots_of_very_different_sizes_are_all_found():
    x = fmpq_poly([0, 1])
    roots = real_roots(
        (x + 1) * (10**20 * x - 1) * (x - 10**30) * (x - 10**30 - 5) * (x * x + 1) + 1
    )
    middles = [round(enclosure(root, Fraction(1, 100))[0]) for root in roots]
    assert middles == [-1, 0, 10**30, 10**30 + 5]


def test_the_rational_between_two_roots_does_not_depend_on_their_narrowing():
    low, high = real_roots(fmpq_poly([1, -37, 101, 5]))[1:]
    before = rational_between(low, high)
    low.narrow(60)
    high.narrow(60)
    assert low < before == rational_between(low, high) < high
