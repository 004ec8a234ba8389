"""Dense square systems of polynomials in one unknown, solved in integers.

A polynomial whose coefficients are below half of 2^k can be read off its value at 2^k, digit by
digit (Kronecker's substitution). By Cramer's rule the answers are minors, which Hadamard's
inequality bounds, and Bareiss's elimination finds them without fractions.
"""

from collections.abc import Sequence
from operator import mul
from typing import Any

from flint import fmpz_mat

from exactgame.exact.combinations import unpacked
from exactgame.running import tick


def solve_both_ways(bordered: Sequence[Sequence[Any]], bits: int) -> list[Any] | None:
    """For [[M, b], [c', 0]] at 2^bits: d = ±det M, then d·x where Mx = b, then d·y where M'y = c.

    The results are `fmpz_poly`. None if the border could not be kept as the last row.
    """
    size = len(bordered) - 1
    tick()
    permutation, lower, _, upper = fmpz_mat(bordered).fflu()
    if not permutation[size, size]:
        return None
    tick()
    x, permuted = _substituted(upper.tolist()), _substituted(lower.transpose().tolist())
    y = (fmpz_mat([[*permuted, 0]]) * permutation).entries()[:size]
    return [unpacked(int(number), bits) for number in (upper[size - 1, size - 1], *x, *y)]


def _substituted(triangle: Sequence[Sequence[Any]]) -> list[Any]:
    """Back substitution, with the last column as the totals, and scaled by the last pivot."""
    size = len(triangle) - 1
    found = [-triangle[size - 1][size - 1]]
    for i in reversed(range(size)):
        found.insert(0, -sum(map(mul, triangle[i][i + 1 :], found)) // triangle[i][i])
    return found[:size]
