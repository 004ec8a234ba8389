import json
import random
from fractions import Fraction

import pytest
import sympy

import exactgame as eg
from exactgame.checking.matrix import best_reply
from exactgame.errors import CheckFailedError, InputError, UndecidedError
from exactgame.exact.algebraic import real_term
from exactgame.exact.intervals import solution_set
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import holds_at, real_at, value_at
from exactgame.exact.terms import evaluate
from exactgame.games.matrix import MatrixGame
from exactgame.solvers.parametric import cells, merging

pytestmark = pytest.mark.slow

a, b, c = sympy.symbols("a b c")


def matrix(rows, where="True"):
    payoffs = tuple(tuple(parse_term(str(entry)) for entry in row) for row in rows)
    return MatrixGame(payoffs, where=parse_condition(where))


def stored(answer):
    return json.loads(answer.render("json"))


def pieces_at(data, point):
    return [piece for piece in data["pieces"] if holds_at(parse_condition(piece["where"]), point)]


def assert_agrees(game, data, point):
    """Every piece that holds at a rational point, read from its text, solves the numeric game."""
    numeric = game.substitute(point)
    value = eg.solve(numeric).value
    assert pieces_at(data, point)
    for piece in pieces_at(data, point):
        assert evaluate(parse_term(piece["value"]), point) == value
        for player, texts in enumerate(piece["strategies"]):
            mixture = [evaluate(parse_term(text), point) for text in texts]
            assert best_reply(numeric, player, mixture).payoff == value


def breakpoints(data):
    sets = (solution_set(parse_condition(piece["where"])) for piece in data["pieces"])
    return {cut.number for found in sets for pair in found for cut in pair if not cut.infinite}


def assert_optimal_at(game, piece, point):
    """The minimax inequalities in exact algebraic numbers, which need no solver."""
    value = parse_term(piece["value"])
    x, y = ([parse_term(text) for text in side] for side in piece["strategies"])
    assert value_at(sum(x), point) == value_at(sum(y), point) == 1
    gains = [
        sum(map(lambda p, e: p * e, x, line)) - value for line in zip(*game.payoffs, strict=True)
    ]
    savings = [value - sum(map(lambda q, e: q * e, y, line)) for line in game.payoffs]
    assert all(real_at(slack, point) >= 0 for slack in (*x, *y, *gains, *savings))


@pytest.mark.parametrize("seed", range(20))
def test_one_parameter_agrees_at_random_points_and_breakpoints(seed):
    rng = random.Random(seed)
    shapes = ["t", "t", "0", "0", *(["t^2", "abs(t - 1)", "min(t, 2)", "1/(t^2 + 1)"] * (seed % 2))]
    height, width = rng.randint(2, 4), rng.randint(2, 4)
    game = matrix(
        [
            f"{rng.randint(-2, 2)} + {rng.choice([-2, -1, 1])}*{rng.choice(shapes)}"
            for _ in range(width)
        ]
        if i
        else [f"t - {k}" for k in range(width)]
        for i in range(height)
    )
    data = stored(eg.solve(game))
    assert data["uncovered"] == "False"
    for t in [Fraction(rng.randint(-60, 60), 12) for _ in range(6)]:
        assert_agrees(game, data, {"t": t})
    for t in breakpoints(data) if len(data["pieces"]) > 1 else ():
        point = {"t": real_term(t)}
        if isinstance(t, int | Fraction):
            assert_agrees(game, data, point)
        assert pieces_at(data, point)
        for piece in pieces_at(data, point):
            assert_optimal_at(game, piece, point)


@pytest.mark.parametrize("seed", range(3))
def test_two_parameters_agree_on_a_grid_full_of_ties(seed):
    rng = random.Random(seed)
    entries = ["s", "t", "-s", "s + t", "1", "0", "-1", "2", "1 - t"]
    game = matrix([["s", "t", 1], *([rng.choice(entries) for _ in range(3)] for _ in range(2))])
    data = stored(eg.solve(game))
    assert data["uncovered"] == "False"
    for s in (-2, -1, 0, Fraction(1, 2), 1, 3):
        for t in (-1, 0, Fraction(1, 2), 1, 2):
            assert_agrees(game, data, {"s": s, "t": t})


def test_the_general_two_by_two_game_fits_a_page(pdflatex):
    game = matrix([["a", "b"], ["c", "d"]])
    answer = eg.solve(game)
    data = stored(answer)
    assert (len(data["pieces"]), data["uncovered"]) == (5, "False")
    assert data["pieces"][4]["value"] == "(a*d - b*c)/(a - b - c + d)"
    assert len(repr(answer).splitlines()) <= 40
    rng = random.Random(0)
    for _ in range(40):
        assert_agrees(game, data, {name: rng.randint(0, 3) for name in "abcd"})
    assert r"\begin{cases}" in answer.render("latex")
    assert "(1 page" in pdflatex(answer.render("latex"))


def test_kuhns_diagonal_and_skew_symmetric_exercises():
    positive = "a > 0 and b > 0 and c > 0"
    (piece,) = eg.solve(matrix([["a", 0, 0], [0, "b", 0], [0, 0, "c"]], positive)).pieces
    assert piece.value == a * b * c / (a * b + a * c + b * c)
    (piece,) = eg.solve(matrix([[0, "c", "-b"], ["-c", 0, "a"], ["b", "-a", 0]], positive)).pieces
    assert piece.value == 0
    assert piece.strategies == (tuple(x / (a + b + c) for x in (a, b, c)),) * 2


def test_kuhn_poker_for_every_bet(cli):
    run = cli("solve", "kuhn-poker", "--set", "bet=b", "--where", "b > 0", "--format", "json")
    assert (run.code, run.json["uncovered"]) == (0, "False")
    pieces = run.json["pieces"]
    assert [piece["where"] for piece in pieces] == ["0 < b <= 1", "1 <= b <= 2", "b >= 2"]
    published = [-b * b / (6 * (2 + b)), -b * (2 - b) / (6 * (2 + b)), 0]
    for piece, value in zip(pieces, published, strict=True):
        assert sympy.cancel(sympy.sympify(piece["value"]) - value) == 0


@pytest.mark.parametrize("n", [1, 2, 3])
def test_lees_omega_on_the_whole_triangle(n):
    answer = eg.solve(eg.load("lee-omega", n=n), select="any")
    assert answer.uncovered == False and len(answer.pieces) <= 12  # noqa: E712
    for i, j in [(k, m) for k in range(7) for m in range(7 - k)]:
        point = {"a": Fraction(i, 6), "b": Fraction(j, 6)}
        assert answer.at(**point).value == eg.solve(eg.load("lee-omega", n=n, **point)).value


def test_an_irrational_boundary_is_a_polynomial_inequality_and_is_named_for_people():
    answer = eg.solve(matrix([["t^3 - t", 1]]))
    assert [piece["where"] for piece in stored(answer)["pieces"]] == [
        "t**3 <= t + 1",
        "t**3 >= t + 1",
    ]
    assert "t_1 = root(x**3 - x - 1, 1) (about 1.324718)" in repr(answer)


def test_an_isolated_irrational_point_has_its_own_piece():
    answer = eg.solve(matrix([["1 if t^2 == 2 else 0", 0], [0, "t"]]))
    assert answer.uncovered == False  # noqa: E712
    assert answer.at(t="sqrt(2)").value == 2 - sympy.sqrt(2)
    assert answer.at(t="1.4142135623730951").value == 0


@pytest.mark.parametrize("seed", range(12))
def test_pivoting_at_an_irrational_point_where_rationals_mislead(seed):
    """Each payoff is a small integer, plus a huge multiple of something that is exactly zero."""
    rng = random.Random(seed)
    rows = [[rng.randint(-3, 3) for _ in range(4)] for _ in range(3)]
    disguised = [[f"{e} + {rng.randint(-9, 9)}*10^60*(t^2 - 2)" for e in row] for row in rows]
    answer = eg.solve(matrix(disguised, "t^2 == 2"))
    assert answer.at(t="-sqrt(2)").value == eg.solve(rows).value


def test_a_game_with_irrational_payoffs_has_a_plain_answer():
    answer = eg.solve(matrix([["sqrt(2)", 0], [0, 1]]))
    assert answer.value == 2 - sympy.sqrt(2)
    assert stored(answer)["strategies"][0] == ["sqrt(2) - 1", "2 - sqrt(2)"]


def test_a_pole_is_excluded_and_named():
    answer = eg.solve(matrix([["1/(t - 1)", 0], [0, "(t^2 - 4)/(t - 2)"]]))
    data = stored(answer)
    assert (data["excluded"], data["uncovered"], answer.exit_code) == (
        "t == 1 or t == 2",
        "False",
        0,
    )
    assert not pieces_at(data, {"t": 1}) and not pieces_at(data, {"t": 2})
    assert "not defined there: t == 1 or t == 2" in repr(answer)
    with pytest.raises(InputError, match="not defined at t = 2"):
        answer.at(t=2)


@pytest.mark.parametrize(
    ("payoff", "where", "cause"),
    [("t", "t > 1 and t < 0", "nothing satisfies"), ("1/t", "t^2 <= 0", "not defined at any")],
)
def test_an_empty_domain_is_an_error(payoff, where, cause):
    with pytest.raises(InputError, match=cause):
        eg.solve(matrix([[payoff]], where))


def test_what_is_not_algebraic_is_undecided():
    with pytest.raises(UndecidedError, match="algebraic"):
        eg.solve(matrix([["2^t", 1]]))


def test_sympy_in_and_out():
    p, q = sympy.symbols("p q", positive=True)
    answer = eg.solve(sympy.Matrix([[p, 0], [0, q]]))
    assert sympy.cancel(answer.value - p * q / (p + q)) == 0
    there = answer.at(p=1, q=0.5)
    assert (there.value, there.strategies[0]) == (Fraction(1, 3), (Fraction(1, 3), Fraction(2, 3)))
    for point, cause in [({"r": 1}, "not a parameter"), ({"p": 1, "q": -1}, "outside")]:
        with pytest.raises(InputError, match=cause):
            answer.at(**point)
    value = eg.solve(sympy.Matrix([[a, 1]])).value
    assert isinstance(value, sympy.Piecewise) and [value.subs(a, k) for k in (0, 5)] == [0, 1]


BUDGET = """
[game]
kind = "constrained"
payoffs = [[2, 0], [0, 1]]
E = [[1, "k"]]
e = ["m"]
"""


def test_constraints_may_hold_parameters(write):
    write("budget.toml", BUDGET)
    answer = eg.solve("budget.toml", where="k > 0 and m >= 0")
    for point in ({"k": 3, "m": 2}, {"k": "1/2", "m": 0}):
        assert answer.at(**point).value == eg.solve("budget.toml", **point).value
    with pytest.raises(InputError, match=r"m = -.*no strategy"):
        eg.solve("budget.toml", where="k > 0")


def test_a_search_cut_short_says_what_is_left(monkeypatch):
    monkeypatch.setattr(cells, "MAX_CELLS", 3)
    answer = eg.solve(matrix([["t % 1"]], "t >= 0"))
    assert (stored(answer)["uncovered"], answer.exit_code) == ("(2 <= t < 3) or t >= 4", 3)
    assert answer.at(t="3/2").value == Fraction(1, 2)
    with pytest.raises(UndecidedError):
        answer.at(t=4)


def test_the_checker_stops_a_wrong_region(monkeypatch):
    monkeypatch.setattr(cells, "region_at", lambda *_, **__: True)
    with pytest.raises(CheckFailedError):
        eg.solve(matrix([["t", 1]]))


def test_the_checker_stops_a_lost_piece(monkeypatch):
    monkeypatch.setattr(merging, "_needed", lambda found: list(found[:1]))
    answer = eg.solve(matrix([["t", 1]]))
    assert (answer.exit_code, "cover the domain" in answer.render()) == (3, False)


@pytest.mark.parametrize("seed", range(8))
def test_extreme_strategies_and_kernels_agree_with_the_numeric_ones(seed):
    rng = random.Random(seed)
    entries = ["0", "0", "1", "1", "2", "t", "1 - t"]
    game = matrix([["t", 1, 0], *([rng.choice(entries) for _ in range(3)] for _ in range(2))])
    answer, census = eg.solve(game, all=True), eg.kernels(game)
    rational = [t for t in breakpoints(stored(answer)) if isinstance(t, int | Fraction)]
    for t in [*rational, Fraction(-7, 3), Fraction(1, 7), Fraction(5, 7), 9]:
        numeric = eg.kernels(game.substitute({"t": t}))
        assert list(map(sorted, answer.at(t=t).extreme)) == list(map(sorted, numeric.extreme))
        here = {place for place, where in census.kernels.items() if where.subs("t", t)}
        assert here == set(numeric.kernels)
        (rank,) = pieces_at({"pieces": stored(census)["ranks"]}, {"t": t})
        assert rank["rank"] == numeric.rank


def test_extreme_strategies_of_a_tree():
    answer = eg.solve("kuhn-poker", bet="b", where="1/2 <= b <= 1", all=True)
    for bet in (Fraction(3, 4), 1):
        numeric = eg.solve("kuhn-poker", bet=bet, all=True)
        assert list(map(len, answer.at(b=bet).extreme)) == list(map(len, numeric.extreme))


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "csv", "html"])
def test_every_format_shows_the_regions(format):
    game = matrix([["1/t", 17], [0, 1]], "t < 5")
    for answer in (eg.solve(game), eg.solve(game, all=True)):
        assert "17" in answer.render(format)


def test_a_domain_of_even_numbers_is_covered_by_intervals():
    game = {"kind": "matrix", "payoffs": [["k", 1], [2, "k/3"]], "where": "k % 2 == 0 and k > 0"}
    answer = eg.solve(game, timeout=60)
    assert answer.complete
    for k in (2, 4, 6, 20):
        assert answer.at(k=k).value == eg.solve(game, k=k).value
