"""Prove a solution of a finite game for all parameters in a region, by weak duality.

If Ex = e and x >= 0, and some q has F'q <= A'x and f'q >= v, then x'Ay >= q'Fy = f'q >= v for every
strategy y of the opponent: x secures v. The same with the inequalities reversed holds for y. All
of these are inequalities between formulas, and each method gives a point that breaks one, or
None if there is provably no such point.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any, TypeAlias

from exactgame.checking.base import Answered, Proof
from exactgame.checking.counterexamples import Counterexample, Words
from exactgame.checking.reals import (
    alternatives,
    counterexample,
    find_point,
    is_plainly_false,
    is_satisfiable,
)
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import real_term
from exactgame.exact.combinations import Functions, Lines
from exactgame.exact.intervals import bounded_set, difference, is_univariate, member, solution_set
from exactgame.exact.leaves import leaves
from exactgame.exact.points import complement, defined, holds_at, real_at, value_at
from exactgame.exact.polynomials import Ring, atoms_of, dot
from exactgame.exact.quotients import RationalFunction, by_denominator
from exactgame.exact.terms import Point, Term, all_of, any_of, free_names, make, symbol
from exactgame.exact.univariate import fast_ring
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import ConstrainedGame, Polytope, SparseRow, Vector

Inequality: TypeAlias = tuple[RationalFunction, str]
"""A function, and how it must compare with zero."""


def is_simplex(polytope: Polytope) -> bool:
    """Whether a strategy is any mixture. Against such a player, q is the amount secured itself."""
    ones = dict.fromkeys(range(polytope.size), 1)
    return polytope.totals == (1,) and polytope.equations == (ones,)


class Regions:
    """The checks for one game, in regions throughout which it is defined."""

    def __init__(self, game: FiniteGame[Any], constrained: ConstrainedGame) -> None:
        self.game, self.constrained = game, constrained
        self._atoms = {*atoms_of(*constrained.terms()), *map(symbol, game.parameters)}
        self._ring, self._lines = cache(fast_ring), cache(self._lifted_lines)

    def secures(
        self, region: Term, player: int, strategy: Any, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        """Duals may prove it, and a reply refute it. Against a mixture neither is needed."""
        names = free_names(region, amount, *leaves(strategy)) | self.game.parameters
        unset = dict.fromkeys(sorted(names), 0)
        if (point := self.no_strategy(region, player, strategy)) is not None:
            return Counterexample(unset | dict(point), flaw=_flaw(strategy, unset | dict(point)))
        if is_simplex(self.constrained.polytopes[1 - player]):
            point = self.unsecured(region, player, strategy, amount, [(amount,)])
            return (
                Proof("duality", [(amount,)])
                if point is None
                else Counterexample(unset | dict(point))
            )
        for hint in hints:
            if isinstance(hint, list):
                if self.unsecured(region, player, strategy, amount, hint) is None:
                    return Proof("duality", hint)
            elif self._beats(
                region, player, strategy, amount, hint.vector, at := unset | dict(hint.at)
            ):
                return Counterexample(at)
        raise UndecidedError("no dual was found that proves what the strategy secures")

    def _beats(
        self, region: Term, player: int, strategy: Any, amount: Term, reply: Vector, at: Point
    ) -> bool:
        """Whether the reply is the opponent's, and holds the strategy short of the amount."""
        polytope, own = (
            self.constrained.polytopes[1 - player],
            self.game.vector_of(player, strategy),
        )
        if len(reply) != polytope.size:
            return False
        x, y = (reply, own) if player else (own, reply)
        payoff = make(
            "+", *(a * _product(row, y) for a, row in zip(x, self.constrained.payoffs, strict=True))
        )
        sums = (
            make("==", _product(row, reply), total)
            for row, total in zip(polytope.equations, polytope.totals, strict=True)
        )
        short = make(">" if player else "<", payoff, amount)
        return holds_at(all_of(region, *(make(">=", w, 0) for w in reply), *sums, short), at)

    def no_strategy(self, region: Term, player: int, strategy: Any) -> Point | None:
        """A point where the strategy has no value, or is not a strategy."""
        weights = leaves(strategy)
        if (point := counterexample(region, all_of(*map(defined, weights)))) is not None:
            return point
        ring = self._ring_with(weights)
        bounds: list[Inequality] = [(ring.quotient(weight), ">=") for weight in weights]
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

        The amount must have a value, and `no_strategy` have found nothing, in the region.
        """
        length = len(self.constrained.polytopes[1 - player].equations)
        duals = [dual for dual in duals if len(dual) == length]
        ring = self._ring_with([*leaves(strategy), amount, *leaves(duals)])
        vector = list(map(ring.quotient, self.game.vector_of(player, strategy)))
        options = [list(self._bounds(ring, player, vector, amount, dual)) for dual in duals]
        guards = [all_of(*map(defined, dual)) for dual in duals]
        return broken_bound(region, ring, options, guards)

    def _bounds(
        self,
        ring: Ring,
        player: int,
        vector: Sequence[RationalFunction],
        amount: Term,
        dual: Vector,
    ) -> Iterator[Inequality]:
        """A'x - F'q >= 0 and f'q - v >= 0, or for the second player Ay - E'p <= 0, e'p - v <= 0."""
        opponent, op = self.constrained.polytopes[1 - player], (">=", "<=")[player]
        multipliers = list(map(ring.quotient, dual))
        assert len(vector) == self.constrained.polytopes[player].size
        weights = [*vector, *(-multiplier for multiplier in multipliers)]
        sums = self._lines(ring, player).combination({i: w for i, w in enumerate(weights) if w})
        yield from ((total, op) for total in sums.values())
        totals = map(ring.quotient, opponent.totals)
        yield dot(zip(multipliers, totals, strict=True), -ring.quotient(amount)), op

    def _lifted_lines(self, ring: Ring, player: int) -> Lines:
        """The rows of A and of F; for the second player, the columns of A and the rows of E."""
        own, opponent = (self.constrained.polytopes[p] for p in (player, 1 - player))
        lines: list[Functions] = [{} for _ in range(own.size)]
        for i, row in enumerate(self.constrained.payoffs):
            for j, payoff in row.items():
                lines[j if player else i][i if player else j] = ring.quotient(payoff)
        lines += [{j: ring.quotient(a) for j, a in row.items()} for row in opponent.equations]
        return Lines(lines, ring)

    def _ring_with(self, terms: Iterable[Term]) -> Ring:
        return self._ring(tuple(sorted(self._atoms.union(atoms_of(*terms)), key=repr)))


def _product(row: SparseRow, vector: Vector) -> Term:
    return make("+", *(entry * vector[k] for k, entry in row.items() if vector[k] != 0))


def _flaw(strategy: Any, point: Point) -> Words:
    try:
        negative = [weight for weight in leaves(strategy) if real_at(weight, point) < 0]
    except UndefinedError:
        return "a weight has no value"
    if negative:
        return "it has the negative weight ", value_at(negative[0], point)
    return "its weights do not add up as they must"


def _distributions(strategy: Any) -> list[list[Term]]:
    """The weights that must add up to 1: a mixture's, or those at each information set."""
    parts = list(strategy.values() if isinstance(strategy, Mapping) else strategy)
    if all(isinstance(part, Mapping) for part in parts):
        return list(map(leaves, parts))
    return [] if tuple(leaves(strategy)) == strategy else [leaves(strategy)]


def broken_bound(
    region: Term, ring: Ring, options: Sequence[Sequence[Inequality]], guards: Sequence[Term] = ()
) -> Point | None:
    """A point of the region at which each alternative has a bound, or its guard, that fails."""
    guards = guards or [True] * len(options)
    names = free_names(region, *ring.atoms)
    if len(names) == 1 and ring.atoms == (symbol(min(names)),) and _is_plain(region, *guards):
        left = solution_set(region)
        for bounds, guard in zip(options, guards, strict=True):
            left = difference(left, bounded_set(bounds, solution_set(guard, left)))
        return {min(names): real_term(member(left))} if left else None
    if len(options) != 1:
        held = (
            all_of(guard, *(_stated(ring, *bound) for bound in bounds))
            for bounds, guard in zip(options, guards, strict=True)
        )
        return counterexample(region, any_of(*held))
    failures = (_failures(part, ring, options[0], guards[0]) for part in alternatives(region))
    points = map(find_point, chain.from_iterable(failures))
    return next((point for point in points if point is not None), None)


def _failures(
    region: Term, ring: Ring, bounds: Sequence[Inequality], guard: Term
) -> Iterator[Term]:
    """Conditions that together hold where, in the region, the guard or a bound fails."""
    yield all_of(region, complement(guard))
    for denominator, group in by_denominator(dict.fromkeys(bounds)):
        bottom = ring.expanded(denominator)
        yield all_of(region, make("==", bottom, 0))
        for side, sign in ((">", 1), ("<", -1)):
            there = all_of(region, make(side, bottom, 0))
            if is_plainly_false(there):
                continue
            for top, op in group:
                broken = all_of(there, complement(make(op, ring.expanded(sign * top), 0)))
                if not is_plainly_false(broken) and is_satisfiable(there):
                    yield broken


def _is_plain(*conditions: Term) -> bool:
    return all(isinstance(each, bool) or is_univariate(each) for each in conditions)


def _stated(ring: Ring, function: RationalFunction, op: str) -> Term:
    return make(
        op, make("/", ring.expanded(function.numerator), ring.expanded(function.denominator)), 0
    )
