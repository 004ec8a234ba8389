"""The simplex method in full tableaux, laid out as in Johnson (1967).

With a matrix whose value v is positive, the column player's mixture over v maximises M, the sum of
its entries, subject to Ay <= 1 and y >= 0. At the end M = 1/v, and the last row holds minus the row
player's mixture over v.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gmpy2 import mpq

from exactgame.checking.kernels import Payoffs
from exactgame.exact.numbers import Mpq, Rational, to_mpq
from exactgame.running import tick


@dataclass(frozen=True, slots=True)
class Tableau:
    """The columns are y, the slacks and the constants. The last row is the objective's.

    Its last entry is minus the value of M that has been reached.
    """

    rows: Sequence[Sequence[Mpq]]
    basis: tuple[int, ...]
    """The variable that each row gives."""
    pivot: tuple[int, int] | None
    """The row and column of the next pivot; None in the final tableau."""


def positive_shift(payoffs: Payoffs) -> Rational:
    """What to add to each entry so that none is negative and no column is all zero."""
    shift = max(0, -min(map(min, payoffs)))
    return shift + 1 if min(map(max, zip(*payoffs, strict=True))) + shift == 0 else shift


def tableaux(payoffs: Payoffs, shift: Rational) -> Iterator[Tableau]:
    """Each tableau for the shifted matrix, from the first to the final one."""
    height, width = len(payoffs), len(payoffs[0])
    rows = [
        [*(to_mpq(entry + shift) for entry in row), *(mpq(i == k) for k in range(height)), mpq(1)]
        for i, row in enumerate(payoffs)
    ]
    rows.append([mpq(1)] * width + [mpq(0)] * (height + 1))
    basis = list(range(width, width + height))
    while True:
        tick()
        pivot = _pivot(rows, width)
        yield Tableau(rows, tuple(basis), pivot)
        if pivot is None:
            return
        i, j = pivot
        unit = [entry / rows[i][j] for entry in rows[i]]
        rows = [[a - row[j] * b for a, b in zip(row, unit, strict=True)] for row in rows]
        rows[i], basis[i] = unit, j


def _pivot(rows: Sequence[Sequence[Mpq]], width: int) -> tuple[int, int] | None:
    """Each column with a positive last entry offers a pivot: take the first of the largest."""
    offers = [(_least_ratio(rows, j, width), j) for j, gain in enumerate(rows[-1][:-1]) if gain > 0]
    return max(offers, key=lambda place: rows[place[0]][place[1]], default=None)


def _least_ratio(rows: Sequence[Sequence[Mpq]], column: int, width: int) -> int:
    """The ratio test. Ties are broken by the slack columns in turn, so no basis comes twice."""
    tied = [i for i, row in enumerate(rows[:-1]) if row[column] > 0]
    for place in (-1, *range(width, len(rows[0]) - 1)):
        ratios = [rows[i][place] / rows[i][column] for i in tied]
        least = min(ratios)
        tied = [i for i, ratio in zip(tied, ratios, strict=True) if ratio == least]
        if len(tied) == 1:
            break
    return tied[0]
