"""Claims that a point lies in the convex hull, or the cone, of a matrix's rows or columns.

Either weights exist that give the point, or a hyperplane separates it from the set (Kuhn,
Theorems 2 and 2A). Each is confirmed here by inner products, whatever the search did.
"""

from collections.abc import Sequence
from fractions import Fraction

from exactgame.claims.further.matrices import SIDES, lines_of, numeric_matrix_of
from exactgame.claims.model import Claim, Finding, proved, refuted
from exactgame.errors import CheckFailedError
from exactgame.exact.linear import primitive
from exactgame.exact.numbers import number_text
from exactgame.polyhedra.nearest import Point, combination, dot, nearest_in_cone, nearest_in_hull
from exactgame.report.document import vector


def judge_in_hull(claim: Claim) -> Finding:
    """`in_hull`: some mixture of the player's rows or columns is this point."""
    return _judge(claim, cone=False)


def judge_in_cone(claim: Claim) -> Finding:
    """`in_cone`: some combination of them, with no negative weight, is this point."""
    return _judge(claim, cone=True)


def _judge(claim: Claim, cone: bool) -> Finding:
    lines, side = lines_of(numeric_matrix_of(claim), claim.player), SIDES[claim.player]
    target = [item.number() for item in claim.stated.items()]
    if len(target) != len(lines[0]):
        return refuted(f"The point has the length {len(target)}, but a {side} has {len(lines[0])}.")
    weights = (nearest_in_cone if cone else nearest_in_hull)(lines, target)
    if min(weights) < 0 or not (cone or sum(weights) == 1):
        raise CheckFailedError("the weights of the nearest point are not allowed")
    nearest = combination(weights, lines)
    if nearest == target:
        return proved(f"The {side}s with the weights ", vector(weights), " give that point.")
    normal = primitive([v - u for v, u in zip(nearest, target, strict=True)])
    level = 0 if cone else dot(normal, nearest)
    _require_separation(normal, level, lines, target)
    return refuted(
        (f"A hyperplane separates the point from the {side}s: with X = ", vector(normal)),
        (f", each {side} T has X·T ≥ ", level, ", and the point has ", dot(normal, target)),
        (f". The nearest point of their {'cone' if cone else 'hull'} is ", vector(nearest), "."),
        normal=list(map(number_text, normal)),
        nearest=list(map(number_text, nearest)),
    )


def _require_separation(
    normal: Point, level: Fraction | int, lines: Sequence[Point], target: Point
) -> None:
    if not dot(normal, target) < level <= min(dot(normal, line) for line in lines):
        raise CheckFailedError("the hyperplane does not separate the point from the set")
