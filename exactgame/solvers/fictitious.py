"""Brown's fictitious play: by turns, each player replies best to all of the other's past choices.

After any number of rounds, each player's record is a mixed strategy, and what it secures is a bound
on the value. Robinson (1951) showed that the bounds converge.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from operator import add

from exactgame.checking.kernels import Payoffs
from exactgame.exact.numbers import common_denominator
from exactgame.running import tick


@dataclass(frozen=True, slots=True)
class Play:
    """One round: the row and column chosen, and the bounds that the records so far give."""

    choices: tuple[int, int]
    bounds: tuple[Fraction, Fraction]


def fictitious_play(payoffs: Payoffs, rounds: int) -> Iterator[Play]:
    """Play starts with the first row, and a tie goes to the first of the best replies."""
    scale = common_denominator(entry for row in payoffs for entry in row)
    rows = [[int(entry * scale) for entry in row] for row in payoffs]
    columns = list(zip(*rows, strict=True))
    against_columns, against_rows = [0] * len(columns), [0] * len(rows)
    row = 0
    for played in range(1, rounds + 1):
        tick()
        against_columns = list(map(add, against_columns, rows[row]))
        column = against_columns.index(least := min(against_columns))
        against_rows = list(map(add, against_rows, columns[column]))
        most = max(against_rows)
        yield Play((row, column), (Fraction(least, played * scale), Fraction(most, played * scale)))
        row = against_rows.index(most)
