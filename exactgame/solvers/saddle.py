"""What pure strategies alone can secure."""

from collections.abc import Sequence
from typing import TypeAlias

from exactgame.exact.numbers import Rational

Payoffs: TypeAlias = Sequence[Sequence[Rational]]


def row_minima(payoffs: Payoffs) -> list[Rational]:
    return [min(row) for row in payoffs]


def column_maxima(payoffs: Payoffs) -> list[Rational]:
    return [max(column) for column in zip(*payoffs, strict=True)]


def saddle_points(payoffs: Payoffs) -> list[tuple[int, int]]:
    """The row and column of each entry that is least in its row and greatest in its column."""
    minima, maxima = row_minima(payoffs), column_maxima(payoffs)
    lower = max(minima)
    rows = [i for i, least in enumerate(minima) if least == lower]
    columns = [j for j, greatest in enumerate(maxima) if greatest == lower]
    return [(i, j) for i in rows for j in columns]


def own_payoffs(payoffs: Payoffs, player: int) -> Payoffs:
    """The matrix in which this player picks a row and maximises: A, or minus its transpose."""
    if player == 0:
        return payoffs
    return [[-entry for entry in column] for column in zip(*payoffs, strict=True)]
