"""Games in one parameter that have many pieces, in one process and in several."""

import random
from fractions import Fraction

import pytest
from flint import fmpz_mat

import exactgame as eg
from exactgame.solvers.parametric import sharing
from exactgame.solvers.pencils import solve_pencil


def dense(seed, size, term="t"):
    rng = random.Random(seed)
    return eg.load(
        [
            [f"{rng.randint(-9, 9)}/2 + ({rng.randint(-9, 9)})*{term}" for _ in range(size)]
            for _ in range(size)
        ]
    )


@pytest.mark.parametrize(("size", "term"), [(12, "t"), (8, "t^2")])
def test_a_dense_game_agrees_with_the_numeric_solver(size, term):
    game = dense(size, size, term)
    answer = eg.solve(game, where="0 <= t <= 1")
    assert answer.exit_code == 0
    for t in (0, Fraction(2, 7), Fraction(9, 11), 1):
        assert answer.at(t=t).value == eg.solve(game, t=t).value


@pytest.mark.parametrize("size", [1, 9, 10**30])
def test_a_pencil_modulo_primes_solves_both_systems(size):
    rng, n = random.Random(size), 7
    a, b = (fmpz_mat(n, n, [rng.randint(-size, size) for _ in range(n * n)]) for _ in "ab")
    a[0, 0] += 5
    right, left = ([rng.randint(-3, 3) for _ in range(n)] for _ in "rl")
    d, *tops = (each(3) for each in solve_pencil(a, b, right, left, n * (size.bit_length() + 6)))
    matrix = a + 3 * b
    assert d == matrix.det() != 0
    assert (matrix * fmpz_mat(n, 1, tops[:n])).entries() == [d * each for each in right]
    assert (fmpz_mat(1, n, tops[n:]) * matrix).entries() == [d * each for each in left]
    assert solve_pencil(a * 0, b, right, left, 50) is None


def test_leduc_poker_with_a_free_raise_agrees_with_the_numeric_solver():
    answer = eg.solve("leduc", ranks=2, raise2="b", where="4 <= b <= 41/10")
    assert answer.at(b=4).value == eg.solve("leduc", ranks=2).value
    assert answer.at(b="81/20").value == eg.solve("leduc", ranks=2, raise2="81/20").value


@pytest.fixture
def turns(monkeypatch):
    """Shares out from two gaps on, and counts the turns."""
    taken = []
    monkeypatch.setattr(sharing, "_GAPS_A_JOB", 1)
    monkeypatch.setattr(sharing, "_CLUSTER_GAPS", 2)
    monkeypatch.setattr(sharing, "seconds_left", lambda: taken.append(1))
    return taken


def test_two_jobs_give_the_answer_of_one(turns):
    game = dense(1, 6)
    assert eg.solve(game, jobs=2).render("json") == eg.solve(game).render("json")
    assert turns


def test_a_cluster_gives_the_answer_of_one_job(turns):
    distributed = pytest.importorskip("distributed")
    game = eg.load("kuhn-poker", cards=4, bet="b", where="b > 0")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        shared = eg.solve(game, scheduler=cluster.scheduler_address)
    assert shared.render("json") == eg.solve(game).render("json")
    assert turns


def test_a_parameter_named_jobs_is_still_set():
    assert eg.solve([["jobs", "scheduler"]], jobs=3, scheduler=5).value == 3
    with pytest.raises(eg.InputError, match="number of jobs"):
        eg.solve([["t", 1]], jobs=0)
