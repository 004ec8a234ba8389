import json
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy

import exactgame as eg
from exactgame.checking.pieces import Piece
from exactgame.errors import OutOfTimeError
from exactgame.exact.symbolic import to_sympy
from exactgame.kinds.square.search import cover, grids

HALF = Fraction(1, 2)
a, b, B, s, t, x, y = sympy.symbols("a b B s t x y")


@pytest.fixture
def square(write):
    return lambda payoff, more="": write(
        "game.toml", f'[game]\nkind = "square"\npayoff = "{payoff}"\n{more}'
    )


def same(left, right):
    return sympy.simplify(left - right) == 0


def assert_optimal(payoff, value, strategies, **parameters):
    """An oracle in floats that shares nothing with the checker: replies on a fine grid."""
    function = sympy.lambdify((x, y), sympy.sympify(payoff).subs(parameters), "numpy")
    grid = np.linspace(0, 1, 2001)
    earned = sum(float(w) * function(float(at) + 0 * grid, grid) for at, w in strategies[0].items())
    paid = sum(float(w) * function(grid, float(at) + 0 * grid) for at, w in strategies[1].items())
    assert np.min(earned) > float(value) - 1e-9 and np.max(paid) < float(value) + 1e-9
    for strategy in strategies:
        assert abs(sum(map(float, strategy.values())) - 1) < 1e-12
        assert all(0 <= float(at) <= 1 and float(w) > 0 for at, w in strategy.items())


def test_la_relance_is_solved_for_all_stakes():
    answer, c = eg.solve("la-relance"), (b - a) / (a + b)
    (piece,) = answer.pieces
    assert same(piece.value, -a * c**2) and not answer.uncovered
    assert same(*piece.strategies[0], c**2) and same(*piece.strategies[1], c)
    assert answer.at(a=1, b=3).strategies == ({Fraction(1, 4): 1}, {HALF: 1})
    assert "concave in x and convex in y" in repr(answer)


def over_deals(payoff, hands, others):
    return sympy.integrate(sympy.integrate(payoff, (t, *others)), (s, *hands))


def showdown(stake, hands, others):
    """Player 1's winnings on deals whose range of t contains the range of s."""
    return over_deals(stake, hands, (others[0], s)) - over_deals(stake, hands, (s, others[1]))


def test_la_relance_has_the_payoff_of_its_rules():
    """Player 1 holds s and bets above x; player 2 holds t and sees the bet above y."""
    folds = over_deals(-a, (0, x), (0, 1)) + over_deals(a, (x, 1), (0, y))
    bold = folds + over_deals(-b, (x, y), (y, 1)) + showdown(b, (y, 1), (y, 1))
    shy = folds + showdown(b, (x, 1), (y, 1))
    payoff = to_sympy(eg.load("la-relance").payoff)
    assert same(payoff.subs(sympy.Max(x, y), y), bold)
    assert same(payoff.subs(sympy.Max(x, y), x), shy)


@pytest.mark.parametrize(("x1", "x2", "calls"), [(1, 6, 4), (3, 5, 1), (2, 4, 7), (0, 8, 8)])
def test_von_neumann_poker_has_the_payoff_of_its_rules(x1, x2, calls):
    """Hands are dealt from eight equal ranges. Two hands of one range win equally often."""
    total = 0
    for own, other in np.ndindex(8, 8):
        wins = (own > other) - (own < other)
        total += wins if x1 <= own < x2 else wins * (1 + B) if other >= calls else 1
    point = {"x1": x1, "x2": x2, "y": calls}
    payoff = to_sympy(eg.load("von-neumann-poker").payoff)
    assert same(
        payoff.subs({k: sympy.Rational(v, 8) for k, v in point.items()}), total / sympy.S(64)
    )


def test_von_neumann_poker_is_solved_for_every_bet():
    answer = eg.solve("von-neumann-poker")
    assert same(answer.pieces[0].value, B / ((B + 1) * (B + 4))) and not answer.uncovered
    ninth = Fraction(1, 9)
    assert answer.at(B=2).strategies == ({(ninth, 7 * ninth): 1}, {5 * ninth: 1})


def test_squared_distance_in_json(cli):
    run = cli("solve", "squared-distance", "--format", "json")
    ends = [{"at": "0", "weight": "1/2"}, {"at": "1", "weight": "1/2"}]
    assert (run.code, run.json["value"]) == (0, "1/4")
    assert run.json["strategies"] == [
        {"atoms": ends, "density": []},
        {"atoms": [{"at": "1/2", "weight": "1"}], "density": []},
    ]


def test_a_game_with_no_value_gets_bounds(cli):
    run = cli("solve", "sion-wolfe", "--format", "json", "--tolerance", "1/100")
    assert (run.code, run.json["bounds"]) == (3, ["1/3", "3/7"])
    assert "value" not in run.json


@pytest.mark.parametrize(
    ("payoff", "value"),
    [
        ("16*y**6 - 3*x*y + x**2", "16/729"),
        ("2*x*y**2 - x**2 - y", "-3/4**(4/3)"),
        ("1/(1 + 2*(x - y)**2)", "(1 + sqrt(3))/4"),
        ("(x - sqrt(2)*y)**2", "1/4"),
        ("max(x*(1 - y), y*(1 - x)/2)", "1/3"),
        ("min(abs(x - y), 1/3)", "1/4"),
        ("(x - y**2)**2/10**30", "1/(4*10**30)"),
        ("sqrt(1 + (x - y)**2)", "sqrt(5)/2"),
        ("3", "3"),
    ],
)
def test_exact_values(square, payoff, value):
    answer = eg.solve(square(payoff))
    assert abs(sympy.N(answer.value / sympy.sympify(value) - 1, 50)) < 1e-40
    assert_optimal(payoff, answer.value, answer.strategies)


def test_a_saddle_point_on_a_jump_may_be_irrational(square):
    answer = eg.solve(square("2x - 1 if x < y else x - y^2 if x == y else 1 - 2y^2"))
    assert same(answer.value, sympy.sqrt(5) - 2)
    assert same(*answer.strategies[0], (sympy.sqrt(5) - 1) / 2)


@pytest.mark.parametrize("seed", range(12))
def test_random_games_are_solved_exactly(square, seed):
    rng = random.Random(seed)

    def polynomial(degree):
        powers = [(i, j) for i, j in np.ndindex(degree + 1, degree + 1) if i + j <= degree + 1]
        return "+".join(f"({rng.randint(-9, 9)})*(2*x - 1)**{i}*(2*y - 1)**{j}" for i, j in powers)

    payoff = polynomial(2 + seed % 2) if seed % 3 else f"max({polynomial(1)}, {polynomial(1)})"
    answer = eg.solve(square(payoff))
    assert_optimal(payoff, answer.value, answer.strategies)


@pytest.mark.parametrize(
    ("payoff", "where"),
    [
        ("(x - a)*(y - b)", "True"),
        ("y**3 - a*x*y + x**3", "a > 0"),
        ("abs(x - y) + a*x", "True"),
        ("min(x, a) - y", "True"),
        ("max(a*x*(1 - y), b*y*(1 - x))", "a > 0 and b > 0"),
    ],
)
def test_pieces_cover_the_domain_and_hold_at_random_points(square, payoff, where):
    answer, rng = eg.solve(square(payoff), where=where), random.Random(1)
    assert answer.exit_code == 0
    for _ in range(5):
        low = -4 if where == "True" else 1
        point = {name: Fraction(rng.randint(low, 8), 4) for name in sorted(answer.game.parameters)}
        there = answer.at(**point)
        assert_optimal(payoff, there.value, there.strategies, **point)


def test_single_points_and_surfaces_of_the_domain_are_covered(square):
    answer = eg.solve(square("(x - y)^2 + (x if a == b else 0)"))
    assert [answer.at(a=2, b=k).value for k in (1, 2)] == [Fraction(1, 4), 1]
    answer = eg.solve(square("(x - a*y)^2"), where="a^2 == 2")
    assert [answer.at(a=k * sympy.sqrt(2)).value for k in (-1, 1)] == [1, Fraction(1, 4)]


def test_what_is_undefined_or_unsettled_is_named(cli, square):
    run = cli("solve", square("(x - y)^2/a"), "--format", "json")
    assert (run.code, run.json["excluded"], run.json["uncovered"]) == (0, "a == 0", "False")
    run = cli("solve", square("a*x*y^2 - x^2 - y"))
    assert run.code == 3 and "Not settled: a > 1" in run.out and "degree 3" in run.out


@pytest.mark.parametrize(
    ("payoff", "excluded"),
    [
        ("x/a if x > 1/2 else 0", "a == 0"),
        ("x/a if x > 2 else x + a", "False"),
        ("x/a if x >= b else 0", "a == 0 and b <= 1"),
    ],
)
def test_a_branch_excludes_values_only_if_it_can_be_taken(cli, square, payoff, excluded):
    cli("solve", square(payoff), "-o", "answer.json")
    assert json.loads(Path("answer.json").read_text())["excluded"] == excluded
    assert cli("verify", "answer.json").code == 0


def test_constraints_on_several_variables(square):
    more = 'variables = [["p", "q"], ["r", "s"]]\nconstraints = ["p + q <= 1", "r + s <= 1"]'
    answer = eg.solve(square("p*r + 2q*s + 3(1 - p - q)(1 - r - s)", more))
    best = {(Fraction(6, 11), Fraction(3, 11)): 1}
    assert (answer.value, answer.strategies) == (Fraction(6, 11), (best, best))


def test_bounds_narrow_to_the_tolerance(square, monkeypatch):
    monkeypatch.setattr("exactgame.kinds.square.search.numeric.by_densities", lambda *_: None)
    answer = eg.solve(square("abs(x - y)*(1 - abs(x - y))"), tolerance="1e-4")
    low, high = answer.bounds
    assert low <= Fraction(1, 6) <= high <= low + Fraction(1, 10**4)
    assert answer.value is None and sum(answer.strategies[0].values()) == 1


def stop_after(monkeypatch, owner, name, calls):
    original, count = getattr(owner, name), iter(range(calls))

    def limited(*args):
        if next(count, None) is None:
            raise OutOfTimeError("out of time")
        return original(*args)

    monkeypatch.setattr(owner, name, limited)


def test_a_stopped_run_keeps_what_it_proved(monkeypatch, square):
    stop_after(monkeypatch, cover.Cover, "_settle_around", 1)
    answer = eg.solve(square("a*(x - y)^2"))
    assert len(answer.pieces) == 1 and answer.exit_code == 3
    stop_after(monkeypatch, grids.Search, "_play", 2)
    low, high = eg.solve("sion-wolfe").bounds
    assert low < Fraction(1, 3) < high


def test_a_wrong_solution_never_leaves(monkeypatch):
    from exactgame.kinds.square.search import pieces as solving
    from exactgame.kinds.square.search.exact import distribution_of

    middle = distribution_of({(HALF,): 1})
    monkeypatch.setattr(solving, "solve_numeric", lambda *_: Piece(True, 0, (middle, middle)))
    with pytest.raises(eg.ExactGameError, match="checker rejected"):
        eg.solve("squared-distance")


@pytest.mark.parametrize(
    ("payoff", "more", "message"),
    [
        ("1/(x - y)", "", "no value at x = 0, y = 0"),
        ("x*y", 'where = "x > 0"', "which a player picks"),
        ("a*x*y", 'where = "a > 1 and a < 0"', "nothing satisfies"),
        ("x*y", 'constraints = ["x < y", "True"]', "which the opponent picks"),
        ("x*y", 'constraints = ["x^2 < 0", "True"]', "leaves no strategy"),
        ("x*y", 'variables = ["x", "x"]', "different names"),
        ("x*y", 'variables = [[], ["y"]]', "from 1 to 6"),
        ("x*y", 'payoffs = "x"', "did you mean 'payoff'"),
    ],
)
def test_bad_games_are_refused(cli, square, payoff, more, message):
    run = cli("solve", square(payoff, more))
    assert run.code == 2 and message in run.err and "game.toml" in run.err


def test_a_game_survives_being_written_out(cli):
    assert cli("convert", "von-neumann-poker", "-o", "copy.toml").code == 0
    assert eg.load("copy.toml") == eg.load("von-neumann-poker")


def test_other_formats(cli, square, pdflatex):
    assert "player 2,y = 1/2,1" in cli("solve", "squared-distance", "--format", "csv").out
    assert "lower bound,,1/3" in cli("solve", "sion-wolfe", "--format", "csv").out
    latex = cli("solve", square("y^3 - a*x*y + x^3"), "--where", "a > 0", "--format", "latex").out
    assert r"\begin{cases}" in latex and "Overfull" not in pdflatex(latex)
