"""Closed forms against plain evaluation, at every point of a box."""

import random
from fractions import Fraction
from itertools import product

import pytest

from exactgame.checking.cases.algebra import between_whole_numbers, fraction
from exactgame.checking.cases.feasible import possible
from exactgame.checking.cases.steps import Step, examine
from exactgame.errors import UndefinedError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.terms import COMPARISONS

WHOLE = frozenset("jn")


def check(text, given="True", box=range(-1, 6), reals=({},)):
    """Each point lies in just one case, whose closed form and verdict are right there."""
    term, given = parse_term(text), parse_condition(given)
    outcomes = examine(Step("identity", given, term, ">=", 1), WHOLE)
    assert "unknown" not in {each.verdict for each in outcomes}
    for n, j, real in product(box, box if "j" in term.names else [0], reals):
        point = {"n": n, "j": j, **real}
        found = [each for each in outcomes if holds_at(each.where, point)]
        assert len(found) == holds_at(given, point), point
        for outcome in found:
            try:
                value = value_at(term, point)
            except UndefinedError:
                assert outcome.verdict == "undefined", point
                continue
            assert value_at(outcome.left, point) == value, point
            assert (outcome.verdict == "holds") == holds_at(parse_condition(f"{value} >= 1")), point


@pytest.mark.parametrize(
    "text",
    [
        "sum(i**3 - j*i for i in j..n)",
        "sum(abs(2*i - j) for i in 1..n)",
        "sum(sign(j - 3*i) + max(i, 2) for i in 0..n)",
        "sum(i for i in j/2..n/3)",
        "sum(i*k for i in 1..n, k in i..n if i + k <= n)",
        "sum((-1)**i*i + i//2 for i in 1..n)",
        "sum(i*2**i + (2/3)**(n - i) for i in 0..n)",
        "sum((-2)**i for i in 1..n) + 4**n - 2**(2*n)",
        "sum(1/(i*(i + 1)) for i in 1..n)",
        "sum(1/(i - j) for i in 1..n)",
        "sum(1/(n + 2 - i)**2 + 1/(2*i - 1) for i in 1..n)",
        "sum(1/(i*(n + 1 - i)) for i in 1..n)",
        "sum(-n/(i**2 + 1) for i in 1..n)",
        "sum(1 for i in 1..n if (i - j)*(i - 2) > 0)",
        "(n - j)/(j - 2) + (n - 1)**-1",
        "n//20 + min(n, 2*n, 3) + (n*j) % 2",
        "sqrt(n) if n != 4 and not j > 1 or j == 5 else 0",
    ],
)
def test_the_closed_form_is_the_value(text):
    check(text)


def test_poles_that_meet_are_not_split():
    check("sum(1/((i + j)*(i + n)) for i in 1..n)", "j >= 0")


def test_a_modulus_may_be_a_name():
    check("sum(i*((i - j) % n) for i in 1..n)", "1 <= j <= n")


def test_a_real_may_be_a_ratio_or_a_shift():
    reals = [{"a": a} for a in (Fraction(1, 2), 1, 3)]
    check("sum(i*a**i for i in 1..n)", "a > 0", reals=reals)
    check("sum(1/(i + a) for i in 1..n) + (1 if n < a else 0)", "a > 0", reals=reals)


def random_formula(rng, depth):
    def line():
        slope, offset = rng.choice([1, 1, -1, 2]), rng.choice(["j", "-j", "-n", "0"])
        return f"({slope}*i + {offset} + {rng.randint(-2, 2)})"

    if depth == 0:
        return line()
    first, second = random_formula(rng, depth - 1), random_formula(rng, depth - 1)
    return rng.choice(
        [
            f"({first}*{second})",
            f"(abs({line()}) + {first})",
            f"({first} if {line()} {rng.choice(list(COMPARISONS))} 0 else {second})",
            f"(min({line()}, {line()}) + (i % 2)*{first})",
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_random_sums(seed):
    check(f"sum({random_formula(random.Random(seed), 1)} for i in 1..n)", "j >= 0", range(-1, 7))


@pytest.mark.parametrize(
    "text",
    [
        "sum(1 for i in 1..n if i*i < n)",
        "sum(n % i for i in 1..n)",
        "sum((i - 3)/(i*i + 1) for i in 1..n)",
    ],
)
def test_what_has_no_closed_form_is_not_given_one(text):
    term = parse_term(text)
    outcomes = examine(Step("identity", parse_condition("n >= 100"), term, ">=", -1000), WHOLE)
    assert {each.verdict for each in outcomes} == {"unknown"}


@pytest.mark.parametrize(
    "atom",
    [
        "2**{}",
        "(1/3)**{}",
        "sum(1/k for k in 1..{})",
        "sum(4/(2*k - 1)**2 for k in 1..{})",
        "sum(k/(k**2 + 9) for k in 1..{} + 1)",
    ],
)
def test_the_facts_about_powers_and_sums_are_true(atom):
    for n, j in product((0, 1, 2, 5), (0, 1, 4, 5)):
        first, second = (value_at(parse_term(atom.format(k))) for k in (n, j))
        sides = f"{atom.format('n')} == {first} and {atom.format('j')} == {second}"
        assert possible(parse_condition(f"n == {n} and j == {j} and {sides}"), WHOLE)


def test_the_facts_about_powers_and_sums_prove_something():
    for impossible in ("2**n < n + 1", "sum(1/k for k in 1..n) > n", "2**n <= 2**j and j < n"):
        assert not possible(parse_condition(f"n >= 0 and {impossible}"), WHOLE)


@pytest.mark.parametrize("text", ["(n - 2)**0", "sum(1/(k*k + 1) for k in n - n..n - n + 80)"])
def test_a_power_of_zero_and_a_sum_with_no_closed_form(text):
    check(text)


@pytest.mark.parametrize(("text", "is_first"), [("2*n - 5", True), ("5 - 2*n", False)])
def test_a_split_is_stated_with_a_positive_leading_coefficient(text, is_first):
    halves = parse_condition("n >= 3"), parse_condition("n <= 2")
    assert between_whole_numbers(parse_term(text)) == (*halves, is_first)


def test_the_square_of_a_square_root_cancels():
    assert fraction(parse_term("(sqrt(2) + 1)*(sqrt(2) - 1)")) == (1, 1)
