"""floor, ceil, binomial and factorial, at points and for all whole numbers."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

from exactgame.checking.conditions import failure
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.symbolic import from_sympy, to_sympy

NUMBERS = [*range(-4, 6), Fraction(7, 2), Fraction(-5, 3)]


def test_values_agree_with_sympy():
    for x, k in product(NUMBERS, range(-2, 7)):
        for text in ("binomial(x, k)", f"binomial(x, {k})"):
            assert value_at(parse_term(text), {"x": x, "k": k}) == sympy.binomial(x, k)
        for text, rounded in (("floor", sympy.floor), ("ceil", sympy.ceiling)):
            for inner in ("x", "2x/3", "x/(k + 3)", "-x/(k - 7)"):
                exact = sympy.Rational(value_at(parse_term(inner), {"x": x, "k": k}))
                assert value_at(parse_term(f"{text}({inner})"), {"x": x, "k": k}) == rounded(exact)
    assert value_at(parse_term("factorial(sqrt(2)*sqrt(8)) + ceil(sqrt(2))")) == 26


@pytest.mark.parametrize("text", ["factorial(-1)", "factorial(1/2)", "binomial(3, sqrt(2))"])
def test_what_has_no_value_is_refused(text):
    with pytest.raises(UndefinedError):
        value_at(parse_term(text))


@pytest.mark.parametrize("text", ["factorial(10^9)", "binomial(10^9, 10^8)"])
def test_huge_counts_are_refused(text):
    with pytest.raises(InputError, match="million digits"):
        parse_term(text)


def test_the_names_stay_free_for_parameters():
    assert parse_term("floor + binomial").names == {"floor", "binomial"}
    term = parse_term("factorial(k)*binomial(n, k)")
    assert parse_term(str(term)) == term
    assert to_sympy(from_sympy(to_sympy(term))) == to_sympy(term)


def decide(region, claim, integers="nk"):
    return failure(parse_condition(region), parse_condition(claim), frozenset(integers))


@pytest.mark.parametrize(
    "claim",
    [
        "binomial(n + 1, k + 1) == binomial(n, k) + binomial(n, k + 1)",
        "factorial(n + 2) == (n + 1)*(n + 2)*factorial(n)",
        "binomial(n, k) == binomial(n, n - k)",
        "floor(n/2) + ceil(n/2) == n",
    ],
)
def test_identities_are_proved(claim):
    assert decide("n >= 0, k >= 0", claim) is None


@pytest.mark.parametrize(
    ("region", "claim"),
    [
        ("n >= 0", "factorial(n) <= 2^n"),
        ("n >= 0", "factorial(n - 1) > 0"),
        ("n >= 0", "0*factorial(n/2) == 0"),
        ("n >= 0, k >= 0", "binomial(n, k) > 0"),
        ("n >= -1, k >= 0", "binomial(n, k) >= 0"),
    ],
)
def test_false_claims_are_refuted_at_a_true_witness(region, claim):
    at = decide(region, claim).at
    assert holds_at(parse_condition(region), at)
    assert not holds_at(parse_condition(claim), at)


def test_a_real_argument_is_never_taken_for_whole():
    with pytest.raises(UndecidedError):
        decide("x >= 0", "factorial(x) > 0", "")
