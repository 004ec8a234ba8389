"""Infinite ranges."""

import random
from fractions import Fraction

import pytest
import sympy

import exactgame as eg
from exactgame.checking.cases.steps import Step, examine
from exactgame.exact.parser import parse_term
from exactgame.exact.ranges import INFINITY
from exactgame.exact.symbolic import to_sympy
from exactgame.exact.terms import Expr, symbol
from tests.kinds.sets.helpers import load, matrix, verdict

SILVERMAN = "0 if i == j else (-2 if i >= 3j else 1) if i > j else (2 if j >= 3i else -1)"


def infinite(payoff, **keys):
    return matrix("i in 1..inf", "j in 1..∞", payoff, **keys)


def series(text, first):
    total = Expr("sum", (parse_term(text), symbol("k"), first, INFINITY))
    (outcome,) = examine(Step("identity", True, total, "==", 0), frozenset())
    return outcome


def test_sums_agree_with_partial_sums():
    rng = random.Random(0)
    for _ in range(12):
        a, b, first = rng.randint(1, 3), rng.randint(4, 6), rng.randint(0, 4)
        for text in (
            f"(k^2 - {a})*(-{a}/{b})^k",
            f"abs(k - {b})/{a + 1}^k",
            f"1/((k + {a})*(k + {b}))",
        ):
            term = sympy.lambdify("k", to_sympy(parse_term(text)), "math")
            partial = sum(map(term, range(first, 400)))
            assert float(series(text, first).left) == pytest.approx(partial, abs=0.003)


@pytest.mark.parametrize(
    "text", ["1/k", "1", "2^k", "(-1)^k", "1/k^2", "1/k - 1/(2k + 1)", "k/(k + 1)"]
)
def test_a_sum_that_diverges_or_is_not_rational_is_not_given_a_value(text):
    assert series(text, 1).verdict == "unknown"


@pytest.mark.parametrize(
    ("payoff", "value"),
    [
        (SILVERMAN, 0),
        ("3^i if i == j else 0", 2),
        ("i*(i + 1) if i == j else 0", 1),
        ("1*(i == j)", 0),
    ],
)
def test_values_are_found_and_verified(payoff, value):
    answer = eg.solve(load(infinite(payoff)))
    assert answer.value == value
    assert eg.verify(answer).verdict == "proved"


def test_a_game_without_a_value_is_given_none():
    table = infinite("4 if i > j else 1 if i == j else -3")
    answer = eg.solve(load(table))
    assert (answer.value, answer.bounds, answer.exit_code) == (None, (-3, 4), 3)
    assert "has no value" in str(answer)
    assert {verdict(table, value=v) for v in (-3, 1, 4)} == {"refuted"}
    assert verdict(infinite("sign(i - j)"), value=0) == "refuted"


def test_wrong_strategies_are_refuted():
    assert (
        verdict(infinite(SILVERMAN), player=1, optimal={"1": "1/4", "2": "1/2", "4": "1/4"})
        == "refuted"
    )
    hide = infinite("2^i if i == j else 0")
    for weight, result in (
        ("2^-i", "proved"),
        ("2/3^i", "refuted"),
        ("3/2^i", "refuted"),
        ("1/i", "undecided"),
    ):
        assert verdict(hide, player=1, strategy=weight, guarantees=1) == result


def test_sums_that_cannot_be_exchanged_prove_nothing():
    """The strategy beats every pure reply. The game is symmetric, so both players would win."""
    table = infinite("4^i if i == j + 1 else -4^j if j == i + 1 else 0")
    assert verdict(table, player=1, strategy="(2/3)^i/2", guarantees=1) == "undecided"


def test_a_value_that_is_only_approached():
    table = matrix("i in 1..inf", "j in 1..2", "j - 1/i")
    family = {"family": {"ceil(1/e)": 1}, "within": "e", "up_to": 1}
    assert verdict(table, player=1, strategy=family, guarantees=1) == "proved"
    assert verdict(table, player=1, strategy=family, guarantees="1 + 1/99") == "refuted"
    assert verdict(table, player=1, optimal={"1000": 1}) == "refuted"


def test_all_the_integers():
    table = matrix("i in -inf..inf", "j in 0..1", "-abs(i + 3 - j)")
    assert eg.solve(load(table)).value == Fraction(-1, 2)
    weight = "2^-abs(i)/3"
    assert verdict(table, player=1, strategy=weight, guarantees=-4) == "proved"
    assert verdict(table, player=1, strategy=weight, guarantees=-3) == "refuted"
