"""Kernels: the square submatrices whose cofactors give the extreme optimal strategies.

Let K be a square submatrix whose cofactors add up to s, not zero. The row sums and the column sums
of the cofactors, over s, make each player indifferent within K, at the payoff det(K)/s. Shapley and
Snow (1950) showed that a pair of optimal strategies is extreme just when some K gives it so.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from operator import mul
from typing import Any, Literal, TypeAlias

from exactgame.errors import InputError, UndecidedError
from exactgame.exact import linear
from exactgame.exact.numbers import Rational, common_denominator, number_text, to_integers
from exactgame.games.matrix import MatrixGame
from exactgame.running import progress, tick

Payoffs: TypeAlias = Sequence[Sequence[Rational]]
Indices: TypeAlias = tuple[int, ...]


Mixture: TypeAlias = tuple[Fraction, ...]


Status: TypeAlias = Literal["singular", "infeasible", "optimal"]


MAX_SUBMATRICES = 1_000_000
MAX_NUMBERS = 5_000_000
_CURE = "`exactgame solve --all` finds the extreme strategies without a census"
COUNTS = ("order", "total", "singular", "infeasible", "optimal")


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

    def record(self, worked: bool = False) -> dict[str, Any]:
        """What an answer stores of it. Rows and columns count from 1."""
        data: dict[str, Any] = {
            "rows": [i + 1 for i in self.rows],
            "columns": [j + 1 for j in self.columns],
            "determinant": self.determinant,
            "cofactor_sum": self.cofactor_sum,
        }
        if self.mixtures is not None:
            data |= {"value": self.value, "strategies": list(map(list, self.mixtures))}
        return data | ({"adjugate": list(map(list, self.adjugate))} if worked else {})

    def status(self, payoffs: Payoffs) -> Status:
        if self.mixtures is None:
            return "singular"
        views = payoffs, own_payoffs(payoffs, 1)
        return "optimal" if _solves(views, self.mixtures, self.value) else "infeasible"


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


def _solves(views: Sequence[Payoffs], mixtures: Sequence[Mixture], value: Rational) -> bool:
    """Whether both are mixed strategies against which no reply does better than the value."""
    for view, mixture, most in zip(views, mixtures[::-1], (value, -value), strict=True):
        weights, scale = to_integers(mixture)
        if min(weights) < 0 or max(sum(map(mul, line, weights)) for line in view) > most * scale:
            return False
    return True


def is_kernel(
    game: MatrixGame,
    player: int,
    mixture: Sequence[Rational],
    value: Rational,
    lines: tuple[Sequence[int], Sequence[int]],
) -> bool:
    """Whether the cofactor formulas of the submatrix on these rows and columns give the mixture.

    They are Cramer's rule for the equations that make the opponent indifferent within it. So they
    do if it solves those equations, and their matrix, the submatrix with a border, is nonsingular.
    """
    rows, columns = lines
    payoffs = game.numbers
    square = [[payoffs[i][j] for j in columns] for i in rows]
    weights, scale = to_integers([mixture[k] for k in lines[player]])
    replies = square if player else linear.transposed(square)
    bordered: linear.Matrix = [*([*row, 1] for row in square), [*(1 for _ in columns), 0]]
    return (
        len(rows) == len(columns) == linear.rank(bordered) - 1
        and sum(weights) == scale
        and all(sum(map(mul, reply, weights)) == value * scale for reply in replies)
    )


def own_payoffs(payoffs: Payoffs, player: int) -> Payoffs:
    """The matrix in which this player picks a row and maximises: A, or minus its transpose."""
    if player == 0:
        return payoffs
    return [[-entry for entry in column] for column in zip(*payoffs, strict=True)]


def required_total(game: MatrixGame) -> int:
    total = submatrix_count(*game.shape)
    if total > MAX_SUBMATRICES:
        digits = number_text(total)
        count = f"{total:,}" if len(digits) <= 40 else f"more than 10^{len(digits) - 1}"
        raise InputError(
            f"this {game.shape[0]}×{game.shape[1]} matrix has {count} square submatrices, past "
            f"the limit of {MAX_SUBMATRICES:,}; {_CURE}"
        )
    return total


def take_census(game: MatrixGame, value: Rational) -> tuple[list[dict[str, int]], list[Candidate]]:
    """For each order, how many submatrices have each status; and those that solve the game."""
    total, counts, optimal = required_total(game), Counter[tuple[int, str]](), []
    for done, (rows, _, status, found) in enumerate(census(game.numbers, value)):
        counts[len(rows), status] += 1
        if found is not None:
            optimal.append(found)
            if len(optimal) * sum(game.shape) > MAX_NUMBERS:
                raise UndecidedError(
                    f"the optimal kernels are past the limit of {MAX_NUMBERS:,} numbers; {_CURE}"
                )
        if done % 1_000 == 0:
            progress("submatrices", done, total)
    by_order = []
    for order in range(1, min(game.shape) + 1):
        parts = {status: counts[order, status] for status in COUNTS[2:]}
        by_order.append({"order": order, "total": sum(parts.values()), **parts})
    return by_order, optimal


def shifted(payoffs: Payoffs, value: Rational) -> Payoffs:
    """A - v: the game of value zero that has the same optimal strategies."""
    return [[entry - value for entry in row] for row in payoffs]
