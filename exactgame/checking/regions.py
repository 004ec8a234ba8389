"""Prove a solution of a finite game for all parameters in a region, by weak duality.

If Ex = e and x >= 0, and some q has F'q <= A'x and f'q >= v, then x'Ay >= q'Fy = f'q >= v for every
strategy y of the opponent: x secures v. The same with the inequalities reversed holds for y. All
of these are inequalities between formulas, and each method gives a point that breaks one, or
None if there is provably no such point.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import Any, TypeAlias

from exactgame.checking.reals import find_point, is_satisfiable
from exactgame.exact.algebraic import real_term
from exactgame.exact.intervals import bounded_set, difference, is_univariate, member, solution_set
from exactgame.exact.leaves import leaves
from exactgame.exact.points import Point, complement, defined
from exactgame.exact.polynomials import RationalFunction, Ring, atoms_of, dot
from exactgame.exact.terms import Expr, Term, all_of, free_names, make, symbol
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.constrained import Polytope, Vector

Bound: TypeAlias = tuple[RationalFunction, str]
"""A function, and how it must compare with zero."""


@dataclass(frozen=True, slots=True)
class Case:
    """A value and strategies that are said to be optimal wherever `where` holds."""

    where: Term
    value: Term
    strategies: tuple[Any, Any]
    duals: tuple[Sequence[Vector], Sequence[Vector]]
    """For each player, vectors q of which one or another serves at each point."""


def validity(game: FiniteGame[Any]) -> Term:
    """The condition under which the game exists: its terms have values, and obey its rules."""
    return all_of(*map(defined, game.terms()), game.requirement())


def is_simplex(polytope: Polytope) -> bool:
    """Whether a strategy is any mixture. Against such a player, q is the amount secured itself."""
    ones = dict.fromkeys(range(polytope.size), 1)
    return polytope.totals == (1,) and polytope.equations == (ones,)


def gap(domain: Term, regions: Iterable[Term]) -> Point | None:
    """A point of the domain that is in none of the regions. It may leave out names."""
    outside = all_of(*map(complement, regions))
    return _first_point(all_of(part, outside) for part in _alternatives(domain))


def _alternatives(region: Term) -> Sequence[Term]:
    """Parts whose union is the region. Small questions are far easier than one large one."""
    parts = region.args if isinstance(region, Expr) and region.op == "and" else (region,)
    for k, part in enumerate(parts):
        if isinstance(part, Expr) and part.op == "or":
            return [all_of(*parts[:k], each, *parts[k + 1 :]) for each in part.args]
    return [region]


def _first_point(conditions: Iterable[Term]) -> Point | None:
    return next((point for point in map(find_point, conditions) if point is not None), None)


class RegionChecker:
    """The checks for one game. A point that they give may leave out names that do not matter."""

    def __init__(self, game: FiniteGame[Any]) -> None:
        self.game = game
        self.constrained = game.constrained()
        self.validity = validity(game)
        self._atoms = {*atoms_of(*self.constrained.terms()), *map(symbol, game.parameters)}
        self._ring = cache(Ring)

    def flaw(self, case: Case) -> Point | None:
        """A point of the case's region at which it is not proved."""
        for player in PLAYERS:
            strategy, duals = case.strategies[player], case.duals[player]
            if (point := self.no_strategy(case.where, player, strategy)) is not None:
                return point
            if (
                point := self.unsecured(case.where, player, strategy, case.value, duals)
            ) is not None:
                return point
        return None

    def no_strategy(self, region: Term, player: int, strategy: Any) -> Point | None:
        """A point where the game or the strategy has no value, or it is not a strategy."""
        weights = leaves(strategy)
        point = gap(region, [all_of(self.validity, *map(defined, weights))])
        if point is not None:
            return point
        ring = self._ring_with(weights)
        bounds: list[Bound] = [(ring.quotient(weight), ">=") for weight in weights]
        bounds += [(ring.quotient(make("+", *row, -1)), "==") for row in _distributions(strategy)]
        vector = list(map(ring.quotient, self.game.vector_of(player, strategy)))
        polytope = self.constrained.polytopes[player]
        for equation, total in zip(polytope.equations, polytope.totals, strict=True):
            pairs = ((vector[j], ring.quotient(entry)) for j, entry in equation.items())
            bounds.append((dot(pairs, -ring.quotient(total)), "=="))
        return broken_bound(region, ring, [bounds])

    def unsecured(
        self, region: Term, player: int, strategy: Any, amount: Term, duals: Sequence[Vector]
    ) -> Point | None:
        """A point where no dual proves that the strategy secures the amount.

        `no_strategy` must have found nothing in the region.
        """
        if (point := gap(region, [defined(amount)])) is not None:
            return point
        if is_simplex(self.constrained.polytopes[1 - player]):
            duals = [(amount,)]
        ring = self._ring_with([*leaves(strategy), amount, *leaves(duals)])
        vector = list(map(ring.quotient, self.game.vector_of(player, strategy)))
        alternatives = [list(self._bounds(ring, player, vector, amount, dual)) for dual in duals]
        guards = [all_of(*map(defined, dual)) for dual in duals]
        return broken_bound(region, ring, alternatives, guards)

    def _bounds(
        self,
        ring: Ring,
        player: int,
        vector: Sequence[RationalFunction],
        amount: Term,
        dual: Vector,
    ) -> Iterator[Bound]:
        """A'x - F'q >= 0 and f'q - v >= 0, or for the second player Ay - E'p <= 0, e'p - v <= 0."""
        opponent, op = self.constrained.polytopes[1 - player], (">=", "<=")[player]
        multipliers = list(map(ring.quotient, dual))
        sums: dict[int, list[tuple[RationalFunction, RationalFunction]]] = defaultdict(list)
        for i, row in enumerate(self.constrained.payoffs):
            for j, payoff in row.items():
                own, other = (i, j) if player == 0 else (j, i)
                if vector[own]:
                    sums[other].append((vector[own], ring.quotient(payoff)))
        for multiplier, equation in zip(multipliers, opponent.equations, strict=True):
            for j, entry in equation.items():
                sums[j].append((-multiplier, ring.quotient(entry)))
        yield from ((dot(pairs, ring.quotient(0)), op) for pairs in sums.values())
        totals = map(ring.quotient, opponent.totals)
        yield dot(zip(multipliers, totals, strict=True), -ring.quotient(amount)), op

    def _ring_with(self, terms: Iterable[Term]) -> Ring:
        return self._ring(tuple(sorted(self._atoms.union(atoms_of(*terms)), key=repr)))


def _distributions(strategy: Any) -> list[list[Term]]:
    """The weights that must add up to 1: a mixture's, or those at each information set."""
    parts = list(strategy.values() if isinstance(strategy, Mapping) else strategy)
    if all(isinstance(part, Mapping) for part in parts):
        return list(map(leaves, parts))
    return [] if tuple(leaves(strategy)) == strategy else [leaves(strategy)]


def broken_bound(
    region: Term, ring: Ring, alternatives: Sequence[Sequence[Bound]], guards: Sequence[Term] = ()
) -> Point | None:
    """A point of the region at which each alternative has a bound, or its guard, that fails."""
    guards = guards or [True] * len(alternatives)
    names = free_names(region, *ring.atoms)
    if len(names) == 1 and ring.atoms == (symbol(min(names)),) and _is_plain(region, *guards):
        left = solution_set(region)
        for bounds, guard in zip(alternatives, guards, strict=True):
            left = difference(left, bounded_set(bounds, solution_set(guard, left)))
        return {min(names): real_term(member(left))} if left else None
    if len(alternatives) != 1:
        held = (
            all_of(guard, *(_stated(ring, *bound) for bound in bounds))
            for bounds, guard in zip(alternatives, guards, strict=True)
        )
        return gap(region, held)
    failures = (_failures(part, ring, alternatives[0], guards[0]) for part in _alternatives(region))
    return _first_point(chain.from_iterable(failures))


def _failures(region: Term, ring: Ring, bounds: Sequence[Bound], guard: Term) -> Iterator[Term]:
    """Conditions that together hold where, in the region, the guard or a bound fails."""
    yield all_of(region, complement(guard))
    for function, op in dict.fromkeys(bounds):
        bottom = ring.expanded(function.denominator)
        for side, top in ((">", function.numerator), ("<", -function.numerator), ("==", None)):
            if _is_possible(there := all_of(region, make(side, bottom, 0))):
                holds = top is not None and make(op, ring.expanded(top), 0)
                yield all_of(there, complement(holds))


_is_possible = lru_cache(maxsize=256)(is_satisfiable)


def _is_plain(*conditions: Term) -> bool:
    return all(isinstance(each, bool) or is_univariate(each) for each in conditions)


def _stated(ring: Ring, function: RationalFunction, op: str) -> Term:
    return make(
        op, make("/", ring.expanded(function.numerator), ring.expanded(function.denominator)), 0
    )
