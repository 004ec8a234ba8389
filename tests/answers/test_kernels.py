import random
from fractions import Fraction as F
from itertools import combinations

import pytest
import sympy

import exactgame as eg
from exactgame.checking import kernels as module
from exactgame.errors import UndecidedError


def test_the_census_of_simplified_poker(cli):
    data = cli("kernels", "simplified-poker", "--format", "json").json
    counts = [[row[key] for row in data["by_order"]] for key in ("total", "singular", "optimal")]
    assert counts == [[32, 168, 224, 70], [0, 26, 16, 70], [0, 2, 66, 0]]
    assert (data["total"], data["total_without_zero_entries"]) == (494, 486)
    assert (data["rank"], data["nullity"], len(data["kernels"])) == (2, 2, 68)
    text = cli("kernels", "simplified-poker").out
    assert all(part in text for part in ("494", "486", "8 − 2 − 1 = 5", "4 − 2 − 1 = 1"))


def test_kuhns_worked_example(cli):
    data = cli("kernels", "kuhn-example", "--show", "1,2,3:1,2,3", "--format", "json").json
    assert data["total"] == 19
    assert [(k["rows"], k["columns"]) for k in data["kernels"]] == [
        ([1, 3], [1, 2]),
        ([2, 3], [1, 2]),
    ]
    (whole,) = data["shown"]
    assert whole["adjugate"] == [["20", "20", "-20"], ["10", "10", "-10"], ["-10", "-10", "10"]]
    assert whole["strategies"] == [["1", "1", "-1"], ["1", "1/2", "-1/2"]]
    assert whole["status"] == "infeasible"


@pytest.mark.parametrize("seed", range(15))
def test_the_census_agrees_with_sympys_cofactors(seed):
    rng = random.Random(seed)
    rows = [[F(rng.randint(-1, 1), 2) for _ in range(3)] for _ in range(3)]
    matrix, singular, optimal = sympy.Matrix(rows), 0, []
    for order in (1, 2, 3):
        for r in combinations(range(3), order):
            for c in combinations(range(3), order):
                square = matrix.extract(r, c)
                cofactors = square.cofactor_matrix() if order > 1 else sympy.ones(1)
                singular += sum(cofactors) == 0
                if sum(cofactors):
                    x = cofactors * sympy.ones(order, 1) / sum(cofactors)
                    y = cofactors.T * sympy.ones(order, 1) / sum(cofactors)
                    fair = min(x.T * matrix[r, :]) == max(matrix[:, c] * y)
                    optimal += [(r, c)] * bool(fair and min(*x, *y) >= 0)
    census = eg.kernels(rows)
    assert list(census.kernels) == optimal
    assert sum(counts["singular"] for counts in census.by_order) == singular


def test_a_census_that_is_too_large_is_refused(monkeypatch):
    with pytest.raises(eg.ExactGameError, match=r"155,117,519 square submatrices.*solve --all"):
        eg.kernels([[0] * 15] * 15)
    monkeypatch.setattr(module, "MAX_NUMBERS", 10)
    with pytest.raises(UndecidedError, match="solve --all"):
        eg.kernels([[0] * 3] * 3)


@pytest.mark.parametrize(
    ("show", "cause"), [("1,2:1", "as many"), ("1,4:1,2", "from 1 to 3"), ("1,1:1,2", "twice")]
)
def test_a_bad_submatrix_is_refused(cli, show, cause):
    run = cli("kernels", "kuhn-example", "--show", show)
    assert (run.code, cause in run.err) == (2, True)
