"""The extreme optimal strategies as formulas, and the signs on which that list depends.

This is the double description method, run on polynomials. Each sign that it needs is read at one
point and noted. Wherever all those signs are the same it would take the same steps, so there the
same formulas are all the extreme strategies, and are distinct.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from exactgame.checking.regions import Bound
from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import Real, sign_at
from exactgame.exact.polynomials import Poly, RationalFunction, Ring, dot
from exactgame.games.constrained import ConstrainedGame, Polytope
from exactgame.running import tick

MAX_RAYS = 1_000


class _Ray(NamedTuple):
    """A point x = coordinates[:-1] / coordinates[-1], or a direction if the last is zero."""

    coordinates: list[Poly]
    tight: frozenset[int]
    """The inequalities that it meets: first those of the coordinates, then those of the cuts."""


class SignedEnumerator:
    """For a game whose terms are rational functions of the ring's atoms, which `point` gives."""

    def __init__(self, game: ConstrainedGame, ring: Ring, point: Sequence[Real]) -> None:
        self._game, self._ring, self._point = game, ring, point
        self.signs: dict[Bound, None] = {}

    def vertices(
        self, player: int, value: RationalFunction, opposing: Sequence[RationalFunction]
    ) -> list[list[RationalFunction]]:
        """The vertices of the player's optimal set, given an optimal strategy of the opponent."""
        ring, polytopes = self._ring, self._game.polytopes
        rays = self._polytope(polytopes[player], self._gain(player, opposing, value))
        for number, reply in enumerate(self._polytope(polytopes[1 - player])):
            *weights, scale = (RationalFunction(entry, ring.one) for entry in reply.coordinates)
            rays = self._cut(rays, self._gain(player, weights, value * scale), -1 - number)
        if any(polytopes[player].size in ray.tight for ray in rays):
            raise UndecidedError(f"player {player + 1}'s optimal strategies are unbounded")
        return [
            [RationalFunction.of(x, ray.coordinates[-1]) for x in ray.coordinates[:-1]]
            for ray in rays
        ]

    def _gain(
        self, player: int, reply: Sequence[RationalFunction], amount: RationalFunction
    ) -> list[RationalFunction]:
        """The linear form of what the player gains over the amount, against this reply."""
        sums: list[list[tuple[RationalFunction, RationalFunction]]]
        sums = [[] for _ in range(self._game.polytopes[player].size)]
        for i, row in enumerate(self._game.payoffs):
            for j, payoff in row.items():
                own, other = (i, j) if player == 0 else (j, i)
                if reply[other]:
                    sums[own].append((reply[other], self._ring.quotient(payoff)))
        form = [*(dot(pairs, self._ring.quotient(0)) for pairs in sums), -amount]
        return form if player == 0 else [-entry for entry in form]

    def _polytope(self, polytope: Polytope, *level: list[RationalFunction]) -> list[_Ray]:
        """The rays of the polytope's cone on which the forms in `level` are zero."""
        ring, size = self._ring, polytope.size
        every = range(size + 1)
        rays = [
            _Ray([ring.constant(int(j == k)) for j in every], frozenset(every) - {k}) for k in every
        ]
        for equation, total in zip(polytope.equations, polytope.totals, strict=True):
            form = [*(equation.get(j, 0) for j in range(size)), -total]
            rays = self._cut(rays, list(map(ring.quotient, form)), None)
        return reduce(lambda kept, form: self._cut(kept, form, None), level, rays)

    def _cut(
        self, rays: list[_Ray], form: Sequence[RationalFunction], number: int | None
    ) -> list[_Ray]:
        """The rays of the part of a cone where the form is >= 0, or is 0 if it has no number."""
        common = reduce(
            lambda c, e: c * (e.denominator / e.denominator.gcd(c)), form, self._ring.one
        )
        common *= self._sign(common)
        whole = [entry.numerator * (common / entry.denominator) for entry in form]
        sides: dict[int, list[tuple[_Ray, Poly]]] = {-1: [], 0: [], 1: []}
        for ray in rays:
            level = sum(a * x for a, x in zip(whole, ray.coordinates, strict=True))
            sides[self._sign(level)].append((ray, level))
        mark = frozenset([] if number is None else [number])
        kept = [_Ray(ray.coordinates, ray.tight | mark) for ray, _ in sides[0]]
        kept += [ray for ray, _ in sides[1] if number is not None]
        for above, high in sides[1]:
            for below, low in sides[-1]:
                tick()
                shared = above.tight & below.tight
                if sum(shared <= ray.tight for ray in rays) == 2:  # They span an edge.
                    pairs = zip(above.coordinates, below.coordinates, strict=True)
                    kept.append(self._ray([high * b - low * a for a, b in pairs], shared | mark))
            if len(kept) > MAX_RAYS:
                raise UndecidedError(f"a list with parameters is limited to {MAX_RAYS:,} vertices")
        return kept

    def _ray(self, coordinates: list[Poly], tight: frozenset[int]) -> _Ray:
        divisor = reduce(lambda common, entry: common.gcd(entry), coordinates)
        divisor *= self._sign(divisor)
        return _Ray([entry / divisor for entry in coordinates], tight)

    def _sign(self, polynomial: Poly) -> int:
        sign = sign_at(polynomial, self._point)
        if not polynomial.is_constant():
            scaled = polynomial / abs(polynomial.leading_coefficient()) * (sign or 1)
            self.signs[RationalFunction(scaled, self._ring.one), ">" if sign else "=="] = None
        return sign
