"""Every extreme optimal strategy of a constrained game.

The search runs inside the affine hull of the optimal set, in the hull's own coordinates. There
the set is cut out by one inequality for each pure reply. A tree has too many of those to list, so
each is added only when a best reply shows that it is needed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import compress
from operator import mul
from typing import Any

from exactgame.checking.extreme.enumeration import BUDGET
from exactgame.checking.extreme.optimal_set import OptimalSet, Ray, costs
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import finite_checker
from exactgame.errors import UndecidedError
from exactgame.exact import linear
from exactgame.exact.numbers import Mpq, to_mpq
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.constrained import Optimum
from exactgame.running import tick
from exactgame.solvers.optimum import best_replies
from exactgame.solvers.replies import Replier
from exactgame.solvers.support import largest_support

MAX_SUPPORT = 3_000


class Search:
    """The search through one player's optimal set. It adds the replies it finds to `region`."""

    def __init__(
        self, region: OptimalSet, optimum: Optimum, hints: Callable[[Any], Iterable[Any]]
    ) -> None:
        self.region, self.optimum, self.budget = region, optimum, BUDGET
        self._hints = hints
        other = 1 - region.player
        self._inside = optimum.vectors[region.player]
        self._reply = Replier(region.game.polytopes[other], optimum.vectors[other])

    def hints(self, strategy: Any) -> Iterable[Any]:
        """What lets the checker find a best reply to the strategy."""
        return self._hints(strategy)

    def vertices(self, report: Callable[[int], None] = lambda count: None) -> Iterator[list[Ray]]:
        """The vertices in batches, as they are found. `report` hears the number of candidates."""
        region = self.region
        if not region.dimension:
            yield [[1]]
            return
        from exactgame.polyhedra.rays import extreme_rays

        size = region.dimension + 1
        separate, walls = None if region.is_exact else self._separate, []
        for wall in () if region.is_exact else self._corner():
            walls.append(wall)
            yield []
        for rays in extreme_rays(size, region.inequalities, separate, report, walls):
            if not all(ray[-1] for ray in rays):
                raise UndecidedError("the set of optimal strategies is unbounded")
            yield rays

    def segment_through(self, ray: Ray) -> tuple[Ray, Ray] | None:
        """Two other optimal points with this one between them; None if it is a vertex.

        Then the region's inequalities that are tight there are enough to show it.
        """
        size = len(ray)
        units = _units(size)
        while True:
            tick()
            rows = [(row, _dot(row, ray)) for row in (*units, *self.region.inequalities)]
            tight = [row for row, slack in rows if not slack]
            directions = linear.nullspace([*tight, units[-1]], size)
            if not directions:
                return None
            move = directions[0]
            step = min(Fraction(slack, abs(rate)) for g, slack in rows if (rate := _dot(g, move)))
            first, second = _along(ray, move, step), _along(ray, move, -step)
            if self.region.is_exact or not (self._separate(first) or self._separate(second)):
                return first, second

    def _corner(self) -> Iterator[Sequence[int]]:
        """Walls that meet in a vertex, then the denominator's: a foothold for the search.

        From inside, go as far as the set allows, and then on within the face that was reached.
        """
        (start,) = self.region.locate([self._inside])
        assert start is not None
        ray = start
        units = _units(len(ray))
        moves = units[:-1]
        while moves:
            move = moves.pop()
            move = move if min(move) < 0 else [-entry for entry in move]
            while True:
                tick()
                rows = [*compress(units, move), *self.region.inequalities]
                limits = [(g, rate) for g in rows if (rate := _dot(g, move)) < 0]
                wall, rate = min(limits, key=lambda pair: Fraction(_dot(pair[0], ray), -pair[1]))
                end = _along(ray, move, Fraction(_dot(wall, ray), -rate))
                if end == ray or self._separate(end) is None:
                    break
            ray = end
            yield wall
            moves = [_along(other, move, Fraction(_dot(wall, other), -rate)) for other in moves]
        yield units[-1]

    def _separate(self, ray: Ray) -> list[int] | None:
        """The inequality of a reply that beats the point, if there is one."""
        region = self.region
        *vector, denominator = region.points([ray])[0]
        gains = costs(region.game, region.player, vector)
        reply = self._reply(gains).point
        due = to_mpq(-region.value if region.player else region.value) * denominator
        return region.add_reply(reply) if _dot(gains, reply) < due else None


def searches(game: FiniteGame[Any], piece: Piece, floats: bool = True) -> tuple[Search, Search]:
    """Each player's search, from the value and any optimal pair."""
    constrained = finite_checker(game).constrained
    vectors = [game.vector_of(player, piece.strategies[player]) for player in PLAYERS]
    optimum = largest_support(constrained, piece.value, vectors, floats)
    for player, vector in enumerate(optimum.vectors, 1):
        if (used := sum(map(bool, vector))) > MAX_SUPPORT:
            raise UndecidedError(
                f"player {player}'s optimal strategies use {used:,} choices, "
                f"past the limit of {MAX_SUPPORT:,}"
            )
    first, second = (
        Search(OptimalSet(constrained, p, optimum), optimum, partial(best_replies, game, p))
        for p in PLAYERS
    )
    return first, second


def _units(size: int) -> list[Ray]:
    return [[int(i == j) for j in range(size)] for i in range(size)]


def _along(ray: Ray, move: Ray, step: Fraction) -> Ray:
    if not step:
        return ray
    top, bottom = step.numerator, step.denominator
    return linear.primitive([bottom * a + top * b for a, b in zip(ray, move, strict=True)])


def _dot(left: Sequence[Mpq], right: Sequence[Mpq]) -> Mpq:
    return sum(map(mul, left, right))
