"""Kernels: the square submatrices whose cofactors give the extreme optimal strategies.

Let K be a square submatrix whose cofactors add up to s, not zero. The row sums and the column sums
of the cofactors, over s, make each player indifferent within K, at the payoff det(K)/s. Shapley and
Snow (1950) showed that a pair of optimal strategies is extreme just when some K gives it so.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from operator import mul
from typing import Literal, TypeAlias

from exactgame.exact import linear
from exactgame.exact.numbers import Rational, common_denominator, to_integers, to_rational
from exactgame.running import tick
from exactgame.solvers.saddle import Payoffs, own_payoffs

Indices: TypeAlias = tuple[int, ...]
Mixture: TypeAlias = tuple[Fraction, ...]
Status: TypeAlias = Literal["singular", "infeasible", "optimal"]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A square submatrix, and what the cofactor formulas make of it."""

    rows: Indices
    columns: Indices
    determinant: Fraction
    adjugate: Sequence[Sequence[Fraction]]
    cofactor_sum: Fraction
    mixtures: tuple[Mixture, Mixture] | None
    """Weights on all the game's rows and columns, perhaps negative; None if the sum is zero."""

    @property
    def value(self) -> Fraction:
        return self.determinant / self.cofactor_sum


def candidate(payoffs: Payoffs, rows: Sequence[int], columns: Sequence[int]) -> Candidate:
    """Apply the cofactor formulas to a square submatrix."""
    square = [[payoffs[i][j] for j in columns] for i in rows]
    adjugate = linear.adjugate(square)
    total = sum((entry for row in adjugate for entry in row), Fraction(0))
    mixtures = None
    if total:
        x = dict(zip(rows, map(sum, linear.transposed(adjugate)), strict=True))
        y = dict(zip(columns, map(sum, adjugate), strict=True))
        mixtures = (
            tuple(x.get(i, 0) / total for i in range(len(payoffs))),
            tuple(y.get(j, 0) / total for j in range(len(payoffs[0]))),
        )
    determinant = linear.determinant(square)
    return Candidate(tuple(rows), tuple(columns), determinant, adjugate, total, mixtures)


def submatrix_count(height: int, width: int) -> int:
    """How many square submatrices there are, by Vandermonde's identity."""
    return math.comb(height + width, height) - 1


def census(
    payoffs: Payoffs, value: Rational
) -> Iterator[tuple[Indices, Indices, Status, Candidate | None]]:
    """Each square submatrix, the smallest first, with its status and, if optimal, its formulas.

    Two determinants settle most: with J all ones, the cofactors of K add up to det(K + J) - det(K).
    """
    from flint import fmpz_mat

    height, width = len(payoffs), len(payoffs[0])
    scale = common_denominator(entry for row in payoffs for entry in row)
    whole = [[int(entry * scale) for entry in row] for row in payoffs]
    top, bottom = (value * scale).numerator, (value * scale).denominator
    views = whole, own_payoffs(whole, 1)
    for order in range(1, min(height, width) + 1):
        ones = fmpz_mat(order, order, [1] * order**2)
        for rows in combinations(range(height), order):
            for columns in combinations(range(width), order):
                tick()
                square = fmpz_mat(order, order, [whole[i][j] for i in rows for j in columns])
                determinant = square.det()
                total = (square + ones).det() - determinant
                if not total:
                    yield rows, columns, "singular", None
                    continue
                fits = determinant * bottom == total * top
                found = candidate(payoffs, rows, columns) if fits else None
                if found and found.mixtures and _solves(views, found.mixtures, value * scale):
                    yield rows, columns, "optimal", found
                else:
                    yield rows, columns, "infeasible", None


def kernel_of(payoffs: Payoffs, value: Rational, x: Mixture, y: Mixture) -> tuple[Indices, Indices]:
    """The rows and columns of a kernel that gives these two extreme optimal strategies.

    Border the best replies' submatrix with ones. As x is extreme, the border and its rows are
    independent, and likewise for y. Extended to bases, they meet in a nonsingular matrix.
    """
    transpose = linear.transposed(payoffs)
    rows = _replies(payoffs, y, value, own=x)
    columns = _replies(transpose, x, value, own=y)
    bordered: list[list[Rational]] = [[0, *(1 for _ in columns)]]
    bordered += [[1, *(payoffs[i][j] for j in columns)] for i in rows]
    return (
        tuple(sorted(rows[k - 1] for k in linear.independent_rows(bordered)[1:])),
        tuple(
            sorted(columns[k - 1] for k in linear.independent_rows(linear.transposed(bordered))[1:])
        ),
    )


def _replies(lines: Payoffs, mixture: Mixture, value: Rational, own: Mixture) -> list[int]:
    """The lines that earn the value against an optimal mixture, those that `own` uses first."""
    weights, scale = to_integers(mixture)
    unused, due = (i for i, weight in enumerate(own) if not weight), to_rational(value * scale)
    ties = [i for i in unused if sum(map(mul, lines[i], weights)) == due]
    return [i for i, weight in enumerate(own) if weight] + ties


def _solves(views: Sequence[Payoffs], mixtures: Sequence[Mixture], value: Rational) -> bool:
    """Whether both are mixed strategies against which no reply does better than the value."""
    for view, mixture, most in zip(views, mixtures[::-1], (value, -value), strict=True):
        weights, scale = to_integers(mixture)
        if min(weights) < 0 or max(sum(map(mul, line, weights)) for line in view) > most * scale:
            return False
    return True
