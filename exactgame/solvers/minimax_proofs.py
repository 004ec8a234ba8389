"""The constructions behind three proofs of the minimax theorem, carried out exactly.

Source: Kuhn, Lectures on the Theory of Games, sections 2.4 and 2.5, and the appendix to chapter 2.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactgame.checking.kernels import Mixture, Payoffs
from exactgame.exact.linear import transposed
from exactgame.exact.numbers import Rational
from exactgame.polyhedra.nearest import combination, dot, nearest_in_hull
from exactgame.solvers.saddle import row_minima


@dataclass(frozen=True, slots=True)
class Approach:
    """The corner of all points whose coordinates are at most `level`, and the columns' hull."""

    level: Fraction
    secured_by: Mixture
    """A mixture of the rows that secures the level."""
    columns: Mixture
    """The weights of the hull's point that is nearest to the corner."""
    nearest: Mixture
    gap: Mixture
    """From the corner's nearest point to the hull's; zero where the two touch."""


def approaches(payoffs: Payoffs) -> Iterator[Approach]:
    """Raise the corner from the pure max-min until it touches the hull of the columns.

    The gap is normal to a separating hyperplane, so as a mixture it secures a higher level. That
    is Newton's method on the distance, which is convex in the level and linear near the value, so
    the steps come to an end.
    """
    columns, minima = transposed(payoffs), row_minima(payoffs)
    units = [[int(i == k) for i in range(len(payoffs))] for k in range(len(payoffs))]
    mixture = tuple(map(Fraction, units[minima.index(max(minima))]))
    while True:
        level = min(dot(mixture, column) for column in columns)
        weights = nearest_in_hull(columns, [level] * len(payoffs), units)
        nearest = combination(weights, columns)
        gap = tuple(max(height - level, Fraction(0)) for height in nearest)
        yield Approach(level, mixture, tuple(weights), tuple(nearest), gap)
        if not any(gap):
            return
        mixture = normalised(gap)


def normalised(weights: Sequence[Fraction]) -> Mixture:
    total = sum(weights)
    return tuple(weight / total for weight in weights)


def symmetrized(payoffs: Payoffs) -> tuple[tuple[Rational, ...], ...]:
    """Gale, Kuhn and Tucker's skew-symmetric matrix [[0, A, -1], [-A', 0, 1], [1, -1, 0]].

    If the entries of A are positive and (p, q, t) is optimal there, p and q have one sum s > 0.
    Then p/s and q/s are optimal in A, whose value is t/s.
    """
    height, width = len(payoffs), len(payoffs[0])
    return (
        *((*[0] * height, *row, -1) for row in payoffs),
        *((*(-entry for entry in column), *[0] * width, 1) for column in transposed(payoffs)),
        (*[1] * height, *[-1] * width, 0),
    )


def nash_gains(payoffs: Payoffs, x: Mixture, y: Mixture) -> tuple[Mixture, Mixture]:
    """What each player would gain by changing to each pure strategy, or zero if nothing."""
    by_row = [dot(row, y) for row in payoffs]
    expected, zero = dot(x, by_row), Fraction(0)
    return (
        tuple(max(payoff - expected, zero) for payoff in by_row),
        tuple(max(expected - payoff, zero) for payoff in combination(x, payoffs)),
    )


def nash_map(payoffs: Payoffs, x: Mixture, y: Mixture) -> tuple[Mixture, Mixture]:
    """Add the gains to the weights, and scale back. The fixed points are the optimal pairs."""
    first, second = (
        normalised([weight + gain for weight, gain in zip(mixture, gains, strict=True)])
        for mixture, gains in zip((x, y), nash_gains(payoffs, x, y), strict=True)
    )
    return first, second
