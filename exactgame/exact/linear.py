"""Dense linear algebra over the rationals, by FLINT.

A matrix is a sequence of rows of equal length, whose entries are rationals of any library.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any, TypeAlias

from exactgame.exact.numbers import to_fmpq, to_fraction, to_integers

Matrix: TypeAlias = Sequence[Sequence[Any]]

_PRIME = 2**29 - 3


def primitive(vector: Sequence[Any]) -> list[int]:
    """The positive multiple of a vector whose entries are integers with no common factor."""
    whole = list(vector) if set(map(type, vector)) <= {int} else to_integers(vector)[0]
    factor = math.gcd(*whole)
    return [entry // factor for entry in whole] if factor > 1 else whole


def transposed(rows: Matrix) -> list[list[Any]]:
    return [list(column) for column in zip(*rows, strict=True)]


def rank(rows: Matrix) -> int:
    """A full rank modulo a prime is the true rank, and on a large matrix far quicker to find."""
    import flint

    matrix = _whole_rows(rows)
    full = min(matrix.nrows(), matrix.ncols())
    if full > 20 and flint.nmod_mat(matrix, _PRIME).rank() == full:
        return int(full)
    return int(matrix.rank())


def echelon(rows: Matrix) -> tuple[list[list[int]], list[int]]:
    """The reduced row echelon form without its zero rows, and the column of each pivot.

    The rows are scaled to integers, so each pivot is the same positive number, and need not be 1.
    """
    form, pivot, count = _whole_rows(rows).rref()
    table = (form if pivot > 0 else -form).tolist()[:count]
    reduced = [list(map(int, row)) for row in table]
    return reduced, [next(j for j, entry in enumerate(row) if entry) for row in reduced]


def independent_rows(rows: Matrix) -> list[int]:
    """The index of each row that is no combination of the rows before it."""
    if rank(rows) == len(rows):
        return list(range(len(rows)))
    return echelon(transposed([primitive(row) for row in rows]))[1]


def nullspace(rows: Matrix, width: int) -> list[list[int]]:
    """A basis of the x of length `width` with Ax = 0, in integers.

    There is a vector for each column without a pivot: positive there, and zero at the others.
    """
    reduced, pivots = echelon(rows)
    basis = []
    for free in sorted(set(range(width)) - set(pivots)):
        vector = [0] * width
        vector[free] = reduced[0][pivots[0]] if pivots else 1
        for row, column in zip(reduced, pivots, strict=True):
            vector[column] = -row[free]
        basis.append(primitive(vector))
    return basis


def solve(rows: Matrix, totals: Sequence[Any]) -> list[Fraction] | None:
    """An x with Ax = b, or None if there is none. Unknowns that are left free are zero."""
    width = len(rows[0]) if rows else 0
    reduced, pivots = echelon([[*row, total] for row, total in zip(rows, totals, strict=True)])
    if width in pivots:
        return None
    solution = [Fraction(0)] * width
    for row, column in zip(reduced, pivots, strict=True):
        solution[column] = Fraction(row[width], row[column])
    return solution


def product(left: Matrix, right: Matrix) -> list[list[int]]:
    """The product of two matrices of `int`, of which the right one is not empty."""
    return times(right)(left)


def times(right: Matrix) -> Callable[[Matrix], list[list[int]]]:
    """The function that takes the `product` of a matrix with this one, which it converts once.

    A long product is made in machine words, where a bound on the sums rules out overflow.
    """
    factor = _whole_rows(right)

    def multiply(left: Matrix) -> list[list[int]]:
        if len(left) > 200 and _largest(left) * _largest(right) * len(right) < 2**63:
            import numpy as np

            table: list[list[int]] = (np.array(left, np.int64) @ np.array(right, np.int64)).tolist()
            return table
        return (
            [list(map(int, row)) for row in (_whole_rows(left) * factor).tolist()] if left else []
        )

    return multiply


def determinant(rows: Matrix) -> Fraction:
    return to_fraction(_rational(rows).det())


def adjugate(rows: Matrix) -> list[list[Fraction]]:
    """The transpose of the matrix of cofactors, so that A adj(A) = det(A) I.

    By Cayley and Hamilton, adj(A) = -p(A) up to the sign (-1)^n, where the characteristic
    polynomial is t p(t) plus a constant. That holds for a singular matrix too.
    """
    matrix = _rational(rows)
    if scale := matrix.det():
        result = matrix.inv() * scale
    else:
        identity, result = matrix**0, matrix * 0
        for coefficient in reversed(matrix.charpoly().coeffs()[1:]):
            result = result * matrix + identity * coefficient
        result *= (-1) ** (len(rows) + 1)
    return [list(map(to_fraction, row)) for row in result.tolist()]


def _largest(rows: Matrix) -> int:
    return int(max(1, max(map(max, rows)), -min(map(min, rows))))


def _whole_rows(rows: Matrix) -> Any:
    """The matrix with each row scaled to integers."""
    import flint

    shape = len(rows), len(rows[0]) if rows else 0
    try:
        return flint.fmpz_mat(*shape, list(chain.from_iterable(rows)))
    except TypeError:
        return flint.fmpz_mat(*shape, list(chain.from_iterable(map(primitive, rows))))


def _rational(rows: Matrix) -> Any:
    import flint

    return flint.fmpq_mat(len(rows), len(rows), [to_fmpq(entry) for row in rows for entry in row])
