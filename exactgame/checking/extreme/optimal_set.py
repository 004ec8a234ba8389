"""A player's set of optimal strategies, from a strictly complementary pair.

Let x and y be optimal, with duals that leave a positive slack just where the opponent's coordinate
is zero. Take the first player. Every optimal x' is zero where x is. And y is a best reply to x',
so x' is indifferent to each direction in which y can move both ways. These equations hold on the
whole optimal set, and each solution of them near x is optimal, so they define its affine hull.

A point is written with its denominator last, which makes every condition homogeneous. The hull's
own coordinates u are positive multiples of some of these, so u >= 0 on the optimal set.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress
from operator import mul, not_
from typing import Any, TypeAlias

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.polytopes import check_member, combination, image
from exactgame.errors import CheckFailedError
from exactgame.exact import linear
from exactgame.exact.numbers import Mpq
from exactgame.games.constrained import ConstrainedGame, Optimum, Polytope, simplex
from exactgame.running import tick

Ray: TypeAlias = list[int]
"""A point in the hull's own coordinates, up to a positive factor. The last is the denominator."""


def costs(game: ConstrainedGame, player: int, vector: Sequence[Any]) -> list[Mpq]:
    """What the player gains from each of the opponent's coordinates: A'x, or -Ay."""
    if player == 0:
        return combination(game.payoffs, vector, game.polytopes[1].size)
    return [-entry for entry in image(game.payoffs, vector)]


def slacks(game: ConstrainedGame, player: int, optimum: Optimum) -> list[Mpq]:
    """The slack in each inequality of the player's dual: A'x - F'q, or E'p - Ay."""
    other = game.polytopes[1 - player]
    prices = combination(other.equations, optimum.duals[player], other.size)
    gains = costs(game, player, optimum.vectors[player])
    return [a + b if player else a - b for a, b in zip(gains, prices, strict=True)]


def _require_strictly_complementary(game: ConstrainedGame, optimum: Optimum) -> None:
    for player, polytope in enumerate(game.polytopes):
        vector, prices = optimum.vectors[player], optimum.duals[1 - player]
        _require_strategy(polytope, vector)
        if image([dict(enumerate(polytope.totals))], prices) != [optimum.value]:
            raise CheckFailedError("a dual does not give the value")
        for entry, slack in zip(vector, slacks(game, 1 - player, optimum), strict=True):
            if not (slack == 0 if entry else slack > 0):
                raise CheckFailedError("the pair is not strictly complementary")


class OptimalSet:
    """The affine hull of an optimal set, and inequalities that hold on the set."""

    def __init__(self, game: ConstrainedGame, player: int, optimum: Optimum) -> None:
        _require_strictly_complementary(game, optimum)
        self.game, self.player, self.value = game, player, optimum.value
        self.support = [i for i, entry in enumerate(optimum.vectors[player]) if entry]
        basis, size = self._hull(optimum), game.polytopes[player].size
        self.dimension = len(basis) - 1
        spread = (dict(zip([*self.support, size], row, strict=True)) for row in basis)
        self._basis = [[row.get(i, 0) for i in range(size + 1)] for row in spread]
        self.points = linear.times(self._basis)
        """Gives the point that each u stands for: its numerators, and then their denominator."""
        self._in_hull = linear.times(linear.transposed(basis))
        self._inequalities: dict[tuple[int, ...], None] = {}
        self._add(linear.transposed(basis))
        other = game.polytopes[1 - player]
        self.is_exact = not self.dimension or other == simplex(other.labels)
        """Whether the inequalities cut out the set itself, with no need for `add_reply`."""
        if self.is_exact and self.dimension:
            self._add_gains(self._lines(range(other.size)))

    @property
    def inequalities(self) -> list[tuple[int, ...]]:
        """Each g stands for g·u >= 0. Those that follow at once from u >= 0 are left out."""
        return list(self._inequalities)

    def add_reply(self, reply: Sequence[Any]) -> list[int]:
        """Add the inequality that says that the value is secured against this strategy."""
        _require_strategy(self.game.polytopes[1 - self.player], reply)
        losses = costs(self.game, 1 - self.player, reply)
        return self._add_gains([[-losses[i] for i in self.support]])[0]

    def locate(self, vectors: Sequence[Sequence[Any]]) -> list[Ray | None]:
        """The u of each of the player's vectors, or None for one that is not in the hull."""
        ends = [max(compress(range(len(row)), row)) for row in self._basis]
        pivots = (row[i] for row, i in zip(self._basis, ends, strict=True))
        steps = linear.primitive([Fraction(1, pivot) for pivot in pivots])
        wanted = [linear.primitive([*vector, 1]) for vector in vectors]
        rays = [linear.primitive([*map(mul, steps, map(z.__getitem__, ends))]) for z in wanted]
        found = zip(rays, map(linear.primitive, self.points(rays)), wanted, strict=True)
        return [ray if point == goal else None for ray, point, goal in found]

    def are_vertices(self, rays: Sequence[Ray]) -> list[bool]:
        """Whether each u satisfies the inequalities, and the tight ones fix it up to scale.

        One that passes, and is optimal, is an extreme optimal strategy.
        """
        rows = self.inequalities
        table = linear.product(rays, linear.transposed(rows)) if rows else [[]] * len(rays)
        verdicts = []
        for ray, slack in zip(rays, table, strict=True):
            tick()
            tight = [[*compress(row, ray)] for row in compress(rows, map(not_, slack))]
            inside = ray[-1] > 0 and min([*ray, *slack]) >= 0
            verdicts.append(inside and linear.rank(tight) == len(ray) - ray.count(0) - 1)
        return verdicts

    def _hull(self, optimum: Optimum) -> list[list[int]]:
        own, other = self.game.polytopes[self.player], self.game.polytopes[1 - self.player]
        used = [j for j, entry in enumerate(optimum.vectors[1 - self.player]) if entry]
        equations: list[Sequence[Any]] = [
            [*(row.get(i, 0) for i in self.support), -total]
            for row, total in zip(own.equations, own.totals, strict=True)
        ]
        lines = self._lines(used)
        limits = [[row.get(j, 0) for j in used] for row in other.equations]
        for direction in linear.nullspace(limits, len(used)):
            tick()
            form = [0] * (len(self.support) + 1)
            for step, line in compress(zip(direction, lines, strict=True), direction):
                form[:-1] = [a + step * b for a, b in zip(form, line, strict=False)]
            equations.append(form)
        if linear.rank(equations) == len(self.support):
            return [linear.primitive([*filter(None, optimum.vectors[self.player]), 1])]
        return linear.nullspace(equations, len(self.support) + 1)

    def _lines(self, choices: Sequence[int]) -> list[list[Any]]:
        """The player's gains on the support, against each of these coordinates of the opponent."""
        payoffs = self.game.payoffs
        if self.player == 0:
            return [[payoffs[i].get(j, 0) for i in self.support] for j in choices]
        return [[-payoffs[j].get(i, 0) for i in self.support] for j in choices]

    def _add_gains(self, lines: Sequence[Sequence[Any]]) -> list[list[int]]:
        due = -self.value if self.player else self.value
        forms = [linear.primitive([*line, -due]) for line in lines]
        rows = self._in_hull(forms)
        self._add(rows)
        return rows

    def _add(self, rows: Sequence[Sequence[int]]) -> None:
        new = (tuple(linear.primitive(row)) for row in rows if min(row) < 0)
        self._inequalities.update(dict.fromkeys(new))


def _require_strategy(polytope: Polytope, vector: Sequence[Any]) -> None:
    try:
        check_member(polytope, vector)
    except NotAStrategyError as error:
        raise CheckFailedError(f"a point that was found is no strategy: {error}") from None
