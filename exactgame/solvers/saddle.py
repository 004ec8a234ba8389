"""What pure strategies alone can secure."""

from exactgame.checking.kernels import Payoffs
from exactgame.exact.numbers import Rational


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
