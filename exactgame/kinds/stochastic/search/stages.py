"""One stage: a matrix game over any ordered field."""

from collections.abc import Sequence
from typing import NamedTuple

from gmpy2 import mpq

from exactgame.checking.stochastic.processes import Amounts, Stage
from exactgame.exact.ordered import Number
from exactgame.running import tick

_SMALL = 64
"""A rational matrix with more entries goes to the solver of matrix games."""


class Outcome(NamedTuple):
    value: Number
    mixes: tuple[Sequence[Number], Sequence[Number]]
    kernel: tuple[Sequence[int], Sequence[int]]
    """The rows and the columns on which the mixtures equalise (Shapley and Snow)."""


def entries(stage: Stage, values: Amounts) -> list[list[Number]]:
    """The one-stage game, in which each next state pays its value."""
    return [[move.worth(values) for move in row] for row in stage]


def pure(choice: int, count: int) -> list[int]:
    return [int(k == choice) for k in range(count)]


def solve_stage(matrix: Sequence[Sequence[Number]], kernel: bool = False) -> Outcome:
    """The value and a basic optimal mixture for each player. The kernel is right only if asked."""
    tick()
    height, width = len(matrix), len(matrix[0])
    minima, maxima = list(map(min, matrix)), list(map(max, zip(*matrix, strict=True)))
    i, j = max(range(height), key=minima.__getitem__), min(range(width), key=maxima.__getitem__)
    if minima[i] >= maxima[j]:
        return Outcome(matrix[i][j], (pure(i, height), pure(j, width)), ([i], [j]))
    if height == width == 2:
        (a, b), (c, d) = matrix
        spread = a - b - c + d
        top, left = (d - c) / spread, (d - b) / spread
        return Outcome(c + top * (a - c), ([top, 1 - top], [left, 1 - left]), ([0, 1], [0, 1]))
    if height * width > _SMALL and not kernel and isinstance(matrix[0][0], mpq):
        from exactgame.solvers.dense.solving import solve_payoffs

        value, x, y = solve_payoffs(matrix, floats=False)
        return Outcome(mpq(value), (x, y), ((), ()))
    return _by_pivoting(matrix, min(minima) - 1)


def _by_pivoting(matrix: Sequence[Sequence[Number]], shift: Number) -> Outcome:
    """Maximise the sum of y >= 0 with (A - shift)y <= 1, in Tucker's tableau, by Bland's rule."""
    height, width = len(matrix), len(matrix[0])
    table = [[*(entry - shift for entry in row), 1] for row in matrix] + [[*[-1] * width, 0]]
    across, down = list(range(width)), list(range(width, width + height))
    while gaining := [j for j in range(width) if table[-1][j] < 0]:
        j = min(gaining, key=across.__getitem__)
        limits = (i for i in range(height) if table[i][j] > 0)
        i = min(limits, key=lambda i: (table[i][-1] / table[i][j], down[i]))
        inverse = 1 / table[i][j]
        line = [inverse if k == j else entry * inverse for k, entry in enumerate(table[i])]
        for r, row in enumerate(table):
            factor, row[j] = row[j], 0
            table[r] = line if r == i else [a - factor * b for a, b in zip(row, line, strict=True)]
        across[j], down[i] = down[i], across[j]
    value = 1 / table[-1][-1]
    x = {k - width: table[-1][j] * value for j, k in enumerate(across) if k >= width}
    y = {k: table[i][-1] * value for i, k in enumerate(down) if k < width}
    mixes = [x.get(i, 0) for i in range(height)], [y.get(j, 0) for j in range(width)]
    return Outcome(value + shift, mixes, (sorted(x), sorted(y)))


def determinant(matrix: Sequence[Sequence[Number]]) -> Number:
    if len(matrix) == 1:
        return matrix[0][0]
    tick()
    minors = ([[*row[:j], *row[j + 1 :]] for row in matrix[1:]] for j in range(len(matrix)))
    return sum((-1) ** j * matrix[0][j] * determinant(minor) for j, minor in enumerate(minors))


def equalizer(
    matrix: Sequence[Sequence[Number]], outcome: Outcome, player: int
) -> list[Number] | None:
    """The player's mixture on another outcome's kernel, by Cramer's rule; None if it has none."""
    own, other = outcome.kernel[player], outcome.kernel[1 - player]
    lines = list(zip(*matrix, strict=True)) if player else matrix
    kernel, ones = [[lines[i][j] for j in other] for i in own], [1] * len(own)
    weights = {i: determinant([*kernel[:k], ones, *kernel[k + 1 :]]) for k, i in enumerate(own)}
    if (total := 0 * matrix[0][0] + sum(weights.values())) == 0:
        return None
    mix = [weights.get(i, 0) / total for i in range(len(lines))]
    return mix if all(weight >= 0 for weight in mix) else None
