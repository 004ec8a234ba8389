"""The extreme optimal strategies as formulas, and the signs on which that list depends.

This is the double description method, run on polynomials. Each sign that it needs is read at one
point and noted. Wherever all those signs are the same it would take the same steps, so there the
same formulas are all the extreme strategies, and are distinct.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from exactgame.checking.base import Answered, NotAStrategyError, Proof
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.reals import find_point
from exactgame.checking.regions import Inequality, broken_bound
from exactgame.checking.statements import Extreme, Misshapen, Secures
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.algebraic import Real, sign_at
from exactgame.exact.leaves import leaves
from exactgame.exact.points import Branches, complement, holds_at, real_at
from exactgame.exact.polynomials import Ring, dot, simplified
from exactgame.exact.quotients import Poly, RationalFunction
from exactgame.exact.terms import Point, Term, all_of, any_of, make, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.constrained import ConstrainedGame, Polytope, Vector
from exactgame.running import tick

if TYPE_CHECKING:
    from exactgame.checking.finite import FiniteChecker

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
        self.signs: dict[Inequality, None] = {}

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


class Near:
    """The extreme optimal strategies at a point, as formulas that serve in a region round it."""

    def __init__(
        self, checker: FiniteChecker[Any, Any], value: Term, strategies: Sequence[Any], point: Point
    ) -> None:
        self.branches = branches = Branches(point)
        game, value = checker.constrained.map_terms(branches.value), branches.value(value)
        self._optimal = [
            list(map(branches.value, checker.game.vector_of(p, strategies[p]))) for p in PLAYERS
        ]
        self.ring = Ring.of(*game.terms(), value, *leaves(self._optimal), *map(symbol, point))
        self.values = [real_at(atom, point) for atom in self.ring.atoms]
        self._value = self.ring.quotient(value)
        self.enumerator = SignedEnumerator(game, self.ring, self.values)

    def vertices(self, player: int) -> list[list[RationalFunction]]:
        opposing = list(map(self.ring.quotient, self._optimal[1 - player]))
        return self.enumerator.vertices(player, self._value, opposing)


def check_list_near(
    checker: FiniteChecker[Any, Any],
    region: Term,
    fact: Extreme,
    solution: Sequence[Secures],
    point: Point,
) -> Answered:
    """The hint is a point of the region, whose signs must then hold throughout it."""
    for entry, strategy in enumerate(fact.strategies, 1):
        try:
            if isinstance(strategy, Misshapen):
                raise NotAStrategyError(strategy.cause)
            checker.require_shape(fact.player, strategy)
            at, flaw = (
                checker.regions.no_strategy(region, fact.player, strategy),
                "its weights are no distribution",
            )
        except NotAStrategyError as error:
            at, flaw = find_point(region), str(error)
        if at is not None:
            return Counterexample(at, flaw=flaw, found={"entry": entry})
    if not holds_at(region, point):
        raise CheckFailedError("a point lies outside its region")
    near = Near(checker, solution[0].amount, [each.strategy for each in solution], point)
    true = [tuple(map(near.ring.term, vertex)) for vertex in near.vertices(fact.player)]
    if (
        checker.failure(region, near.branches.condition)
        or broken_bound(region, near.ring, [list(near.enumerator.signs)]) is not None
    ):
        raise CheckFailedError("a list of extreme strategies does not hold throughout its region")
    listed = [checker.game.vector_of(fact.player, each) for each in fact.strategies]
    count = f"there {'is' if len(true) == 1 else 'are'} {len(true)}"
    wrong = f"these are not the extreme optimal strategies, of which {count}"
    if found := checker.failure(
        region, all_of(among(listed, true), not fact.complete or among(true, listed))
    ):
        return replace(found, cause=wrong)
    for (i, first), (j, second) in combinations(enumerate(listed, 1), 2) if fact.distinct else ():
        if found := checker.failure(region, complement(_equal(first, second))):
            return replace(found, cause=f"entry {j} repeats entry {i}", found={"entry": j})
    return Proof("double description")


def among(vectors: Sequence[Vector], others: Sequence[Vector]) -> Term:
    """The condition that each vector is one of the others, where they all have values."""
    return all_of(*(any_of(*(_equal(one, other) for other in others)) for one in vectors))


def _equal(first: Vector, second: Vector) -> Term:
    differences = (simplified(a - b) for a, b in zip(first, second, strict=True) if a != b)
    return all_of(*(make("==", difference, 0) for difference in differences))
