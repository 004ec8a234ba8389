"""Whether a square submatrix is a kernel for a mixed strategy."""

from collections.abc import Sequence
from operator import mul

from exactgame.exact import linear
from exactgame.exact.numbers import Rational, to_integers
from exactgame.games.matrix import MatrixGame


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
