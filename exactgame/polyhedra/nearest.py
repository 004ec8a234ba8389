"""The nearest point of a cone or a convex hull, exactly.

If V is the point of a closed convex set nearest to U, the hyperplane through V with the normal
V - U separates U from the set (Kuhn, Lectures on the Theory of Games, 2.4, Theorem 2).
"""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import TypeAlias

from exactgame.exact.linear import solve
from exactgame.exact.numbers import Rational
from exactgame.running import tick

Point: TypeAlias = Sequence[Rational]


def dot(left: Point, right: Point) -> Fraction:
    return Fraction(sum(map(mul, left, right)))


def combination(weights: Point, points: Sequence[Point]) -> list[Fraction]:
    """The sum of the points, each times its weight."""
    return [dot(weights, coordinates) for coordinates in zip(*points, strict=True)]


def nearest_in_cone(rays: Sequence[Point], target: Point) -> list[Fraction]:
    """The weights w >= 0 whose combination of the rays is nearest to the target.

    This is Lawson and Hanson's method for non-negative least squares. Each round takes in a ray
    that leads toward the target. The distance falls, so no set of rays comes twice.
    """
    weights = [Fraction(0)] * len(rays)
    while True:
        gap = [u - v for u, v in zip(target, combination(weights, rays), strict=True)]
        slopes = [dot(ray, gap) for ray in rays]
        if max(slopes) <= 0:
            return weights
        used = [k for k, weight in enumerate(weights) if weight]
        _descend(rays, target, weights, [*used, slopes.index(max(slopes))])


def _descend(
    rays: Sequence[Point], target: Point, weights: list[Fraction], used: list[int]
) -> None:
    """Move toward the least squares on the used rays, dropping each weight that reaches zero."""
    while True:
        tick()
        gram = [[dot(rays[k], rays[other]) for other in used] for k in used]
        best = solve(gram, [dot(rays[k], target) for k in used])
        assert best is not None  # Normal equations always have a solution.
        goals = dict(zip(used, best, strict=True))
        stops = [weights[k] / (weights[k] - goal) for k, goal in goals.items() if goal < 0]
        step = min(stops, default=1)
        for k, goal in goals.items():
            weights[k] += step * (goal - weights[k])
        if not stops:
            return
        used = [k for k in used if weights[k]]


def nearest_in_hull(
    points: Sequence[Point], target: Point, rays: Sequence[Point] = ()
) -> list[Fraction]:
    """The points' weights in the point nearest to the target, of their hull plus the rays' cone.

    With the target as origin, lift the set to height 1. The point of the cone over it that is
    nearest to (0, ..., 0, 1) is a multiple of the lifted point of least length.
    """
    lifted: list[Point] = [
        [*(p - u for p, u in zip(point, target, strict=True)), 1] for point in points
    ]
    lifted += [[*ray, 0] for ray in rays]
    weights = nearest_in_cone(lifted, [*(0 for _ in target), 1])[: len(points)]
    total = sum(weights)
    return [weight / total for weight in weights]
