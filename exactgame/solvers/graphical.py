"""The two pictures of a game in which the row player has few choices.

Over the row player's mixtures each column is a line or a plane, and the value is the top of their
lower envelope. Dually, each column is a point, and the value is the least of the greatest
coordinate over their convex hull (Kuhn, Lectures on the Theory of Games, section 2.6).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from operator import mul

from exactgame.checking.kernels import Mixture, Payoffs, candidate
from exactgame.exact import linear
from exactgame.exact.numbers import Rational
from exactgame.running import tick


@dataclass(frozen=True, slots=True)
class Point:
    """A mixture, and its payoff against each of the opponent's choices."""

    mixture: Mixture
    payoffs: tuple[Fraction, ...]


def corners(payoffs: Payoffs) -> list[Point]:
    """The mixtures of rows under the corners of the lower envelope, in lexicographic order."""
    from exactgame.polyhedra.rays import extreme_rays

    columns = linear.transposed(payoffs)
    floor = min(map(min, payoffs)) - 1
    below = [linear.primitive([*(entry - floor for entry in column), -1]) for column in columns]
    mixtures = [
        tuple(Fraction(weight, sum(weights)) for weight in weights)
        for rays in extreme_rays(len(payoffs) + 1, below)
        for *weights, height in rays
        if height
    ]
    return [_point(columns, mixture) for mixture in sorted(mixtures)]


def envelope(lines: Sequence[tuple[Rational, Rational]]) -> list[tuple[Fraction, Fraction]]:
    """The corners (p, height) of the lower envelope of lines given by their heights at 0 and 1."""
    found = corners([[line[1] for line in lines], [line[0] for line in lines]])
    return [(corner.mixture[0], min(corner.payoffs)) for corner in found]


def contacts(payoffs: Payoffs, columns: Sequence[int]) -> list[Point]:
    """The mixtures of these columns at which the greatest coordinate may be least.

    They are the columns themselves, and each mixture of k of them that is fixed by a tie of k
    coordinates for the greatest.
    """
    found: dict[Mixture, Point] = {}
    for order in range(1, len(payoffs) + 1):
        for chosen in combinations(columns, order):
            for rows in combinations(range(len(payoffs)), order):
                tick()
                mixtures = candidate(payoffs, rows, chosen).mixtures
                if mixtures is not None and min(mixtures[1]) >= 0:
                    point = _point(payoffs, mixtures[1])
                    if point.payoffs[rows[0]] == max(point.payoffs):
                        found.setdefault(point.mixture, point)
    return list(found.values())


def _point(lines: Payoffs, mixture: Mixture) -> Point:
    return Point(mixture, tuple(sum(map(mul, mixture, line), Fraction(0)) for line in lines))
