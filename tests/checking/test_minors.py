"""Covers that are proved kernel by kernel, and points of the plane that are alone."""

import random
from fractions import Fraction
from itertools import product

import pytest

import exactgame as eg
from exactgame.checking.minors import kernel_cases
from exactgame.checking.reals import find_point, is_plainly_false
from exactgame.checking.registry import finite_checker
from exactgame.checking.statements import covering
from exactgame.checking.theorems import check
from exactgame.exact.parser import parse_condition
from exactgame.exact.points import holds_at
from exactgame.exact.signs import truth_at
from exactgame.exact.terms import all_of, any_of


def linear(seed, names, height, width, size=9):
    rng = random.Random(seed)

    def entry():
        return " + ".join(f"({rng.randint(-size, size)})*{name}" for name in ["1", *names])

    return eg.load([[entry() for _ in range(width)] for _ in range(height)])


@pytest.mark.parametrize(("seed", "shape"), list(enumerate([(2, 3), (3, 3), (4, 3), (3, 4)])))
def test_some_case_holds_at_each_point_and_its_kernel_solves_the_game(seed, shape):
    game = linear(seed, "st", *shape, size=1 + seed % 2)
    cases = kernel_cases(game.payoffs)
    for s, t in product([-1, 0, Fraction(2, 7), 1], repeat=2):
        point = {"s": s, "t": t}
        payoffs = game.substitute(point).payoffs
        value = eg.solve(payoffs).value
        kernels = [cases[case] for case in filter(truth_at(point), cases)]
        assert kernels
        for rows, columns in kernels:
            assert eg.solve([payoffs[i] for i in rows]).value == value
            assert eg.solve([[row[j] for j in columns] for row in payoffs]).value == value


def test_a_cover_with_a_hole_is_refuted_at_the_hole():
    game = linear(0, "st", 3, 3)
    cases = [case for case in finite_checker(game).cases(100) if find_point(case)]
    assert finite_checker(game).cases(len(cases) - 1)
    assert not check(covering(game, cases)).statement.denied
    for k in (0, len(cases) // 2, len(cases) - 1):
        fewer = cases[:k] + cases[k + 1 :]
        theorem = check(covering(game, fewer))
        assert theorem.statement.denied
        assert not holds_at(any_of(*fewer), theorem.working.at)
    dot = parse_condition("s != 1/7 or t != 5/3")
    theorem = check(covering(game, [all_of(case, dot) for case in cases]))
    assert theorem.working.at == {"s": Fraction(1, 7), "t": Fraction(5, 3)}


def test_a_dense_game_in_three_parameters_is_covered():
    game, rng = linear(1, "rst", 3, 3), random.Random(0)
    answer = eg.solve(game)
    assert answer.exit_code == 0
    for _ in range(5):
        point = {name: Fraction(rng.randint(-20, 20), 7) for name in "rst"}
        assert answer.at(**point).value == eg.solve(game, **point).value


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("y >= x^2 - 2 and y >= 2 - x^2 and y <= 0", True),
        ("y >= x^2 - 2 and y >= 2 - x^2 and y <= -1/10^9", False),
        ("y >= x^2 - 2 and y >= 2 - x^2 and y < 0", False),
        ("y >= (x^2 - 2)^2 - 5 and y <= -5", True),
        ("y == x and x^2 + y^2 == 3", True),
        ("y >= x and y <= x and y >= x^2 - 1 and y <= x^2 - 1", True),
        ("(x^2 - 2)^2 + (y + x)^2 <= 0 and y < 0", True),
    ],
)
def test_a_point_that_is_alone_at_an_irrational_place(text, holds):
    assert (find_point(parse_condition(text)) is not None) == holds


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("a - b > 0 and c > 0 and (b - a)*c >= 0", True),
        ("a - b >= 0 and c > 0 and (b - a)*c >= 0", False),
        ("(a > 0 or b > 0) and a < 0", False),
        ("a^2*b <= 0 and b > 0", False),
        ("a/b > 0 and b == 0", True),
    ],
)
def test_what_the_signs_alone_rule_out(text, plain):
    assert is_plainly_false(parse_condition(text)) == plain
