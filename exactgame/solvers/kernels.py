"""Find a square submatrix that gives two extreme optimal strategies (Shapley and Snow)."""

from operator import mul

from exactgame.checking.kernels import Indices, Mixture, Payoffs
from exactgame.exact import linear
from exactgame.exact.numbers import Rational, to_integers, to_rational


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
