import random
from fractions import Fraction

import pytest
import sympy

from exactgame.exact import linear


def random_matrix(rng, height, width):
    entries = [0, 0, 1, -1, 2, Fraction(1, 2)]
    return [[rng.choice(entries) for _ in range(width)] for _ in range(height)]


@pytest.mark.parametrize("seed", range(40))
def test_rank_nullspace_and_solve_agree_with_sympy(seed):
    rng = random.Random(seed)
    height, width = rng.randint(1, 4), rng.randint(1, 4)
    rows = random_matrix(rng, height, width)
    totals = [rng.randint(-1, 1) for _ in rows]
    oracle = sympy.Matrix(rows)

    assert linear.rank(rows) == oracle.rank()
    assert linear.independent_rows(rows) == list(oracle.T.rref()[1])
    expected = [linear.primitive(list(vector)) for vector in oracle.nullspace()]
    assert linear.nullspace(rows, width) == expected
    solution = linear.solve(rows, totals)
    if oracle.row_join(sympy.Matrix(totals)).rank() > oracle.rank():
        assert solution is None
    else:
        assert list(oracle * sympy.Matrix(solution)) == totals


@pytest.mark.parametrize("seed", range(60))
def test_determinant_and_adjugate_agree_with_sympy(seed):
    rng = random.Random(seed)
    order = rng.randint(2, 4)
    rows = random_matrix(rng, order, order)
    if seed % 2:
        rows[-1] = rows[0]
    assert linear.determinant(rows) == sympy.Matrix(rows).det()
    assert linear.adjugate(rows) == sympy.Matrix(rows).adjugate().tolist()


def test_empty_and_single_entry_matrices():
    assert linear.rank([]) == linear.rank([[]]) == 0
    assert linear.nullspace([], 2) == [[1, 0], [0, 1]]
    assert linear.adjugate([[0]]) == linear.adjugate([[5]]) == [[1]]
    assert linear.product([[1, 2]], [[3], [10**30]]) == [[3 + 2 * 10**30]]
