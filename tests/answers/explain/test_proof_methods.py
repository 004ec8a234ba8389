import random
from fractions import Fraction

import pytest

import exactgame as eg
from exactgame.solvers.minimax_proofs import nash_map

METHODS = ["separation", "symmetrize", "nash-map"]
PAYOFFS = [3, -1, -2, 2, -1, 2, 1, -2, 1, 2, -3, 4, 1, -1, 2, 3, -2]
SETTINGS = [word for k, h in enumerate(PAYOFFS, 1) for word in ("--set", f"h{k}={h}")]


def matrix(seed):
    rng = random.Random(seed)
    reach, width = rng.choice([1, 9]), rng.randint(1, 5)
    return [[rng.randint(-reach, reach) for _ in range(width)] for _ in range(rng.randint(1, 5))]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(25))
def test_each_method_ends_in_a_solution(method, seed):
    rows = matrix(seed)
    answer = eg.explain(rows, method=method)
    x, y = answer.strategies
    assert min(x + y) >= 0 and sum(x) == sum(y) == 1
    assert min(sum(map(Fraction.__mul__, x, line)) for line in zip(*rows, strict=True)) == (
        answer.value
    )
    assert max(sum(map(Fraction.__mul__, y, line)) for line in rows) == answer.value


def test_separation_raises_the_level_to_the_value(cli):
    steps = cli("explain", "skin-game", "--method", "separation", "--format", "json").json["steps"]
    assert [step["level"] for step in steps] == ["-1", "3/23", "1/5"]
    assert steps[-1]["gap"] == ["0", "0", "0"]


def test_the_symmetric_game_is_skew_symmetric(cli):
    answer = cli("explain", "kuhn-exercise-6", "--method", "symmetrize", "--format", "json").json
    rows = [list(map(Fraction, row)) for row in answer["symmetric_payoffs"]]
    assert rows == [[-entry for entry in column] for column in zip(*rows, strict=True)]
    assert rows[0] == [0, 0, 3, 1, 3, -1]


def test_a_step_of_nashs_map():
    half = (Fraction(1, 2),) * 2
    x, y = nash_map([[2, -1], [-1, 1]], half, half)
    assert (x, y) == ((Fraction(3, 5), Fraction(2, 5)), (Fraction(2, 5), Fraction(3, 5)))


def test_nashs_map_stops_at_a_fixed_point(cli):
    answer = cli("explain", "matching-pennies", "--method", "nash-map", "--format", "json").json
    assert answer["steps"] == [[["1/2", "1/2"], ["1/2", "1/2"]]]


def test_romanovskiis_subgame_is_solved_first(cli):
    answer = cli("explain", "romanovskii", *SETTINGS, "--method", "subgames", "--format", "json")
    assert [step["value"] for step in answer.json["steps"]] == ["1/2", "5/26"]


def test_a_tree_without_subgames_says_so(cli):
    assert (
        "none can be solved by itself" in cli("explain", "kuhn-poker", "--method", "subgames").out
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["skin-game", "--method", "subgames"], "need a game tree"),
        (["romanovskii", "--method", "subgames"], "give h1 a value"),
        (["blotto", "--method", "separation"], "at most 225"),
    ],
)
def test_refusals(cli, words, cause):
    run = cli("explain", *words)
    assert run.code == 2 and cause in run.err


@pytest.mark.parametrize("method", METHODS)
def test_the_working_compiles(cli, pdflatex, method):
    pdflatex(cli("explain", "skin-game", "--method", method, "--format", "latex").out)
