"""The region round a point in which a certificate holds."""

from collections.abc import Sequence, Set
from fractions import Fraction
from itertools import product

from exactgame.checking.pieces import Piece
from exactgame.checking.reals import find_point
from exactgame.exact.intervals import is_univariate, solution_set
from exactgame.exact.points import holds_at, interior
from exactgame.exact.terms import Point, Term, all_of, any_of
from exactgame.running import unless_undecided
from exactgame.solvers.conditions import implies, simplified_condition

MAX_REGIONS = 200


class Recorder:
    """Decides conditions at a point, and keeps those that hold: the checker relies on no others."""

    def __init__(self, point: Point) -> None:
        self._point, self._kept = point, dict[Term, None]()

    def __call__(self, condition: Term) -> bool:
        if holds := holds_at(condition, self._point):
            self._kept[condition] = None
        return holds

    def region(self, domain: Term) -> Term:
        whole = all_of(*self._kept)
        with unless_undecided():
            if len(self._point) > 1:
                return all_of(simplified_condition(domain), simplified_condition(whole, domain))
            return simplified_condition(all_of(domain, whole))
        return whole


def sample(region: Term, names: Set[str]) -> dict[str, Term] | None:
    """A point of the region: an inner one, if it has one."""
    point = find_point(all_of(region, interior(region)))
    point = find_point(region) if point is None else point
    return None if point is None else dict.fromkeys(sorted(names), 0) | point


def without_needless(pieces: Sequence[Piece]) -> list[Piece]:
    """Without those that the others cover, and along the line if there is one parameter."""
    kept = list(pieces)
    for piece in pieces:
        others = [other for other in kept if other is not piece]
        if implies(piece.where, any_of(*(other.where for other in others))):
            kept = others
    return sorted(kept, key=lambda p: solution_set(p.where) if is_univariate(p.where) else ())


def is_on_edge(region: Term, point: Point) -> bool:
    """Whether a very short step leaves the region."""
    steps = product(point, (Fraction(1, 2**80), Fraction(-1, 2**80)))
    return not all(holds_at(region, {**point, x: point[x] + step}) for x, step in steps)
