import subprocess
import sys
from fractions import Fraction
from operator import mul
from random import Random

import highspy
import numpy as np
import pytest
import z3

from benchmarks import matrices
from exactgame.errors import InputError
from exactgame.games.constrained import ConstrainedGame, Polytope, simplex
from exactgame.games.matrix import MatrixGame
from exactgame.polyhedra import highs
from exactgame.polyhedra.program import Basis
from exactgame.polyhedra.simplex import Simplex
from exactgame.solvers.dense import floats, interior, solving
from exactgame.solvers.optimum import solve_constrained, solve_matrix


def proved_value(rows, **options):
    """The value, once both mixtures are seen to secure it."""
    optimum = solve_matrix(rows, **options)
    x, y = optimum.vectors
    assert all(type(number) is Fraction for number in (optimum.value, *x, *y))
    assert (len(x), len(y)) == (len(rows), len(rows[0]))
    assert min(*x, *y) >= 0 and sum(x) == sum(y) == 1
    columns = zip(*rows, strict=True)
    assert min(payoff(x, column) for column in columns) == optimum.value
    assert max(payoff(y, row) for row in rows) == optimum.value
    assert optimum.duals == ((optimum.value,), (optimum.value,))
    return optimum.value


def payoff(mixture, line):
    return sum(weight * entry for weight, entry in zip(mixture, line, strict=True) if weight)


@pytest.fixture(params=["pivots", "rounded", "floats"])
def path(request, monkeypatch):
    """Send games of every size down one path."""
    monkeypatch.setattr(solving, "PIVOT_WORK", 10**9 if request.param == "pivots" else 0)
    monkeypatch.setattr(solving, "ROUNDED_ENTRIES", 0 if request.param == "floats" else 10**9)
    return request.param


@pytest.fixture
def floats_first(monkeypatch):
    monkeypatch.setattr(solving, "PIVOT_WORK", 0)
    monkeypatch.setattr(solving, "ROUNDED_ENTRIES", 0)


@pytest.mark.filterwarnings("error")
def test_small_degenerate_games(path):
    for seed in range(300):
        random = Random(seed)
        height, width = random.randint(1, 7), random.randint(1, 7)
        rows = [[random.randint(-1, 1) for _ in range(width)] for _ in range(height)]
        proved_value(rows + rows[: seed % 3])


HARD = {
    "fractions": matrices.fractions(12),
    "30 digits": matrices.integers(12, 14, 10**30),
    "outliers": matrices.outliers(14),
    "shifted": matrices.shifted(12),
    "tiny": [[Fraction(a, 10**400) for a in row] for row in matrices.integers(9, 9)],
    "graded": [[a * 10 ** (30 * i) for a in r] for i, r in enumerate(matrices.integers(9, 9))],
    "near ties": matrices.near_ties(14),
    "hilbert": matrices.hilbert(18),
    "part of hilbert": matrices.hilbert(20)[:16],
    "low rank": matrices.low_rank(20, 3),
    "blotto": matrices.blotto(6, 5, 3),
    "wide": matrices.integers(3, 200),
    "tall": matrices.integers(200, 3),
    "sixths": [[Fraction(a, 6) for a in row] for row in matrices.integers(9, 9)],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", HARD)
def test_games_that_are_hard_for_floats(name, path, monkeypatch):
    if path != "pivots":
        monkeypatch.setattr(Simplex, "_pivot", lambda *_: pytest.fail("the guesses all failed"))
    proved_value(HARD[name])


def test_an_answer_of_5000_digits():
    assert proved_value(matrices.integers(8, 8, 10**3000)).denominator > 10**5000


def test_published_values():
    assert proved_value(matrices.blotto(8, 7, 3)) == Fraction(1, 3)
    diagonal = [[(i + 1) * (i == j) for j in range(110)] for i in range(110)]
    assert proved_value(diagonal) == 1 / sum(Fraction(1, k) for k in range(1, 111))


def test_a_large_game_has_the_same_value_without_floats():
    rows = matrices.integers(105, 101)
    assert proved_value(rows) == solve_matrix(rows, floats=False).value


def test_repeated_lines_need_no_simplex_method(floats_first, monkeypatch):
    monkeypatch.setattr(highs, "basic_variables", lambda *_, **__: pytest.fail("HiGHS was run"))
    rows = matrices.integers(30, 30)
    assert proved_value([row + row[:9] for row in rows + rows[:7]]) == proved_value(rows)


def _fail(*_):
    raise np.linalg.LinAlgError


WRONG_SUPPORTS = floats, "guess_supports", lambda _: [Basis((0, 1, 2), (3, 4, 5))]
SABOTAGE = {
    "wrong supports": [WRONG_SUPPORTS],
    "trusted supports": [WRONG_SUPPORTS, (floats.FloatGame, "_seems_optimal", lambda *_: True)],
    "no supports": [(floats, "guess_supports", lambda _: [])],
    "NaN steps": [(interior._Cholesky, "solve", lambda _, totals: totals * np.nan)],
    "no factors": [(np.linalg, "cholesky", _fail)],
    "no inverse": [(np.linalg, "inv", _fail)],
    "NaN inverse": [(np.linalg, "inv", lambda matrix: matrix * np.nan)],
    "NaN payoffs": [(floats, "_centred", lambda rows: np.full(np.shape(rows), np.nan))],
    "a failed HiGHS": [WRONG_SUPPORTS, (highspy.Highs, "run", lambda _: None)],
    "a wrong basis": [
        WRONG_SUPPORTS,
        (highs, "basis_of", lambda *_: Basis((0, 2, 4, 6), (1, 3))),
    ],
    "every guess wrong": [
        WRONG_SUPPORTS,
        (highs, "basic_variables", lambda *_, **__: None),
        (solving, "guess_kernel", lambda *_: Basis((1, 2, 5), (0, 2, 3, 7))),
    ],
}


@pytest.mark.parametrize("fault", SABOTAGE)
@pytest.mark.parametrize("name", ["sixths", "30 digits", "blotto"])
def test_a_wrong_hint_changes_no_answer(name, fault, floats_first, monkeypatch):
    for change in SABOTAGE[fault]:
        monkeypatch.setattr(*change)
    proved_value(HARD[name])


def test_lifting_accepts_a_kernel_only_if_it_is_optimal():
    accepted = 0
    for seed in range(400):
        random = Random(seed)
        rows = [[random.randint(-5, 5) for _ in range(3)] for _ in range(3)]
        kernel = Basis(*(tuple(random.sample(range(3), 2)) for _ in "xy"))
        if outcome := floats.FloatGame(rows).settle(kernel):
            value, x, y = outcome
            assert min(*x, *y) >= 0
            assert min(payoff(x, column) for column in zip(*rows, strict=True)) == value
            assert max(payoff(y, row) for row in rows) == value
            accepted += 1
    assert 10 < accepted < 100


@pytest.mark.parametrize(("size", "allowed"), [(60, True), (104, False)])
def test_small_games_and_no_floats_load_no_float_library(size, allowed):
    script = (
        "import random, sys; from exactgame.solvers.optimum import solve_matrix\n"
        f"rows = [[random.Random(i * 999 + j).randint(0, 9) for j in range({size})]"
        f" for i in range({size})]\n"
        f"solve_matrix(rows, floats={allowed}); print({{'numpy', 'highspy'}} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def random_polytope(random):
    size = random.randint(2, 5)
    point = [random.randint(0, 2) for _ in range(size)]
    rows = [[random.randint(1, 3) for _ in point], [random.randint(-1, 1) for _ in point]]
    equations = tuple(dict(enumerate(row)) for row in rows)
    return Polytope(list("abcde")[:size], equations, tuple(payoff(point, row) for row in rows))


def holds_in(polytope, vector):
    pairs = zip(polytope.equations, polytope.totals, strict=True)
    equations = [sum(a * vector[j] for j, a in row.items()) == total for row, total in pairs]
    return [*equations, *(entry >= 0 for entry in vector)]


@pytest.mark.parametrize("seed", range(25))
def test_z3_finds_no_better_reply_in_a_constrained_game(seed):
    random = Random(seed)
    polytopes = first, second = random_polytope(random), random_polytope(random)
    rows = [[random.randint(-2, 2) for _ in second.labels] for _ in first.labels]
    optimum = solve_constrained(ConstrainedGame(tuple(dict(enumerate(r)) for r in rows), polytopes))
    x, y = optimum.vectors
    gains = [payoff(x, column) for column in zip(*rows, strict=True)], [payoff(y, r) for r in rows]
    for player, sign in ((0, 1), (1, -1)):
        assert all(holds_in(polytopes[player], optimum.vectors[player]))
        other, duals = polytopes[1 - player], optimum.duals[player]
        reply = z3.RealVector("r", other.size)
        oracle = z3.Solver()
        oracle.add(*holds_in(other, reply))
        oracle.add(sign * (sum(map(mul, reply, gains[player])) - optimum.value) < 0)
        assert oracle.check() == z3.unsat
        assert payoff(duals, other.totals) == optimum.value
        for j, gain in enumerate(gains[player]):
            assert sign * (gain - payoff(duals, [row[j] for row in other.equations])) >= 0


def test_a_matrix_as_a_constrained_game():
    game = MatrixGame(((2, -1), (-1, 1))).constrained()
    assert solve_constrained(game) == solve_matrix([[2, -1], [-1, 1]])
    assert solve_constrained(game).value == Fraction(1, 5)


EMPTY, ENDLESS, ONE = Polytope("a", ({0: 1},), (-1,)), Polytope("a", (), ()), simplex("a")


@pytest.mark.parametrize(
    ("entry", "polytopes", "message"),
    [
        (1, (EMPTY, ONE), "player 1 has no strategy"),
        (1, (ONE, EMPTY), "player 2 has no strategy"),
        (-1, (ENDLESS, EMPTY), "player 2 has no strategy"),
        (1, (ENDLESS, ONE), "unbounded: player 1"),
        (-1, (ONE, ENDLESS), "unbounded: .* player 2"),
    ],
)
def test_a_game_without_a_value_is_refused(entry, polytopes, message):
    with pytest.raises(InputError, match=message):
        solve_constrained(ConstrainedGame(({0: entry},), polytopes))


def test_an_interior_path_that_stalls_gives_no_more_guesses(monkeypatch):
    step = interior._Newton.step

    def stalling(newton):
        moves = step(newton)
        return moves if newton._weights @ newton._slacks > 1e-6 else [0 * move for move in moves]

    monkeypatch.setattr(interior._Newton, "step", stalling)
    payoffs = np.random.default_rng(0).uniform(-1, 1, (80, 80))
    assert 0 < len(list(interior.guess_supports(payoffs))) < 10
