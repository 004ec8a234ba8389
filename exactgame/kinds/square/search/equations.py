"""The polynomial equations that a near-optimal pair of finite mixtures nearly satisfies.

Each atom of an optimal mixture is a best reply to the other mixture. So the atoms all earn the
same, and each lies on an edge, on a curve where the payoff changes its formula, or at a stationary
point. Every such equation is written down, and those that nearly hold are kept.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import Any

from exactgame.checking.square.piecewise import Place, piecewise_atoms
from exactgame.checking.square.primitives import derivative
from exactgame.errors import UndefinedError
from exactgame.exact.intervals import comparisons
from exactgame.exact.numbers import Rational, to_fmpq
from exactgame.exact.points import near_at
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.quotients import Poly, RationalFunction, key_of
from exactgame.exact.relations import approximation
from exactgame.exact.terms import Expr, Term, make, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.square import Atom, Distribution, SquareGame
from exactgame.kinds.square.search.rounding import Mixture
from exactgame.running import tick

Vector = list[Any]
"""One `fmpq` for each generator."""


@dataclass(frozen=True)
class Sum:
    """Rational functions whose sum is meant. Over one denominator it may be far too long."""

    parts: tuple[RationalFunction, ...]

    @staticmethod
    def of(parts: Iterable[RationalFunction]) -> Sum:
        """The sum, with the parts that share a denominator added up."""
        shared: dict[str, RationalFunction] = {}
        for part in parts:
            key = key_of(part.denominator)
            shared[key] = shared[key] + part if key in shared else part
        return Sum(tuple(filter(None, shared.values())))

    def __sub__(self, other: Sum) -> Sum:
        return Sum.of([*self.parts, *(-part for part in other.parts)])

    def __mul__(self, factor: Poly) -> Sum:
        return Sum.of(part * RationalFunction(factor, factor**0) for part in self.parts)

    def __call__(self, point: Vector) -> Any:
        try:
            return sum(
                (part.numerator(*point) / part.denominator(*point) for part in self.parts),
                to_fmpq(0),
            )
        except ZeroDivisionError:
            raise UndefinedError("division by zero") from None

    def derivative(self, k: int) -> Sum:
        used = (
            p for p in self.parts if max(p.numerator.degrees()[k], p.denominator.degrees()[k]) > 0
        )
        return Sum(tuple(derivative(part, k) for part in used))

    def quotient(self) -> RationalFunction:
        return reduce(operator.add, self.parts)

    @property
    def length(self) -> tuple[int, int]:
        return sum(p.numerator.total_degree() for p in self.parts), sum(
            len(p.numerator) for p in self.parts
        )


def equation(polynomial: Poly) -> Sum:
    return Sum((RationalFunction(polynomial, polynomial**0),))


class System:
    """Equations in the weights and places of the atoms, and in the game's other leaves.

    The first `size` generators of `ring` are the unknowns: the weights, and then the places. An
    atom of weight 0 stands for a reply that is unused, but as good as the others.
    """

    def __init__(
        self,
        game: SquareGame,
        mixtures: Sequence[Mixture],
        slack: Rational,
        sample: Mapping[str, Term],
        bits: int,
    ) -> None:
        self.game, self._slack = game, to_fmpq(slack)
        unknowns: dict[Expr, Rational] = {}
        weights = [_weights(mixture, unknowns) for mixture in mixtures]
        self.strategies = [
            Distribution(
                tuple(
                    Atom(tuple(_unknown(c, unknowns) for c in spot), weight)
                    for spot, weight in zip(mixtures[player], weights[player], strict=True)
                )
            )
            for player in PLAYERS
        ]
        given = [leaf for leaf in piecewise_atoms(*game.terms()) if not leaf.names & game.variables]
        self.size = len(unknowns)
        self.ring = Ring([*unknowns, *given])
        known = [approximation(near_at(leaf, sample), bits) for leaf in given]
        self.start: Vector = list(map(to_fmpq, [*unknowns.values(), *known]))
        self._parts: dict[Atom, list[Term]] = {}
        self._walls: list[Poly] = []
        """The nearly vanishing factors met since the list was last emptied."""
        found = [each for player in PLAYERS for each in self._conditions(player)]
        self.equations = sorted(dict.fromkeys(found), key=lambda each: each.length)
        reply = next(atom for atom in self.strategies[0].atoms if atom.weight != 0)
        self.value = self._earnings(0, reply)

    def _distance(self, function: Sum) -> Any:
        """About how far the start is from a zero of the function; None if it has none nearby."""
        slope = sum(abs(function.derivative(k)(self.start)) for k in range(self.size))
        level = abs(function(self.start))
        return level / slope if slope and level <= self._slack * slope else None

    def _nearest_factor(self, function: Sum) -> list[Sum]:
        """The factor that nearly vanishes, if any. Newton's method is slow at a repeated one."""
        candidates = [function]
        if 1 <= len(function.parts) <= 2:
            candidates = [equation(base) for base, _ in factors(function.quotient().numerator)[1]]
        near = [(d, each) for each in candidates if (d := self._distance(each)) is not None]
        return [min(near, key=lambda pair: pair[0])[1]] if near else []

    def _formula(self, term: Term, push: tuple[int, int] | None = None) -> RationalFunction:
        """The term's formula on the walls near the start, or beside them along one unknown."""

        def sign(function: RationalFunction) -> int:
            constant, powers = factors(function.numerator * function.denominator)
            result = (constant > 0) - (constant < 0)
            for base, power in powers:
                level = base(*self.start)
                if self._distance(equation(base)) is not None:
                    self._walls.append(base)
                    level = push[1] * base.derivative(push[0])(*self.start) if push else 0
                result *= (int(level > 0) - int(level < 0)) ** power
            return result

        tick()
        return Place(self.ring, sign, {}).value(term)

    def _earnings(self, player: int, atom: Atom, push: tuple[int, int] | None = None) -> Sum:
        """The expected payoff when the atom meets the opponent's mixture."""
        if atom not in self._parts:
            own = self.game.put(self.game.payoff, player, atom.at)
            others = (other for other in self.strategies[1 - player].atoms if other.weight != 0)
            self._parts[atom] = [
                make("*", o.weight, self.game.put(own, 1 - player, o.at)) for o in others
            ]
        return Sum.of(self._formula(part, push) for part in self._parts[atom])

    def _conditions(self, player: int) -> Iterator[Sum]:
        first = None
        for atom in self.strategies[player].atoms:
            self._walls = []
            for edge in comparisons(self.game.put(self.game.choices(player), player, atom.at)):
                self._formula(make("if", edge, 1, 0))
            earned = self._earnings(player, atom)
            first = earned if first is None else first
            walls = list(self._walls)
            own = [self.ring.atoms.index(c) for c in atom.at]
            zeros = [earned - first, *_along(earned, walls, own)]
            for k in own:
                beside = [self._earnings(player, atom, (k, way)) for way in (-1, 1) if walls]
                zeros += [each - earned for each in beside]
                zeros += [each.derivative(k) for each in beside or [earned]]
            yield from map(equation, walls)
            yield from (factor for each in zeros for factor in self._nearest_factor(each))


def _along(function: Sum, walls: list[Poly], own: list[int]) -> Iterator[Sum]:
    """The function's derivatives along each wall, for a player with several variables."""
    for wall in walls:
        for j, k in combinations(own, 2):
            yield function.derivative(j) * wall.derivative(k) - function.derivative(
                k
            ) * wall.derivative(j)


def _unknown(start: Rational, unknowns: dict[Expr, Rational]) -> Expr:
    name = symbol(f"#{len(unknowns)}")
    unknowns[name] = Fraction(start)
    return name


def _weights(mixture: Mixture, unknowns: dict[Expr, Rational]) -> list[Term]:
    """An unknown for each positive weight but the first, which is what the others leave."""
    rest: list[Term] = [
        weight and _unknown(weight, unknowns) for weight in list(mixture.values())[1:]
    ]
    return [1 - make("+", 0, *rest), *rest]
