"""Turn near-optimal mixtures into exact ones, in a game without parameters.

Nearby atoms are merged, and the result is tried as simple rationals. Failing that, its equations
are solved to many digits, from which algebraic numbers are recognised. The checker decides.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import product

from exactgame.errors import UndefinedError
from exactgame.exact.algebraic import Root, real_term
from exactgame.exact.numbers import Rational, to_rational
from exactgame.exact.points import near_at, real_at, value_at
from exactgame.exact.relations import approximation, recognised
from exactgame.exact.terms import Term, is_transcendental, make
from exactgame.games.base import PLAYERS
from exactgame.games.square import Atom, Distribution, SquareGame
from exactgame.kinds.square.search.equations import Sum, System, Vector
from exactgame.kinds.square.search.grids import Search
from exactgame.kinds.square.search.newton import pinned, refined
from exactgame.kinds.square.search.replies import is_piecewise_rational
from exactgame.kinds.square.search.rounding import (
    BITS,
    Mixture,
    Spot,
    apart,
    digits,
    mean,
    merged,
    simplest_mixture,
    simplest_near,
)
from exactgame.kinds.square.search.solved import Solved, is_solution
from exactgame.running import unless_undecided

MAX_ATOMS = 12
"""The most atoms of a player for which equations are solved."""
DEGREES = ((BITS, 2), (2 * BITS, 6), (6 * BITS, 14), (16 * BITS, 28))
"""So many binary digits are used to recognise an algebraic number of at most that degree."""
LENGTHS = (6 * BITS, 16 * BITS, 48 * BITS, 128 * BITS)
"""The binary digits that are tried once the degree is known."""

NEAR, TINY = Fraction(1, 2**12), Fraction(1, 2**40)


def mixture_of(strategy: Distribution) -> Mixture:
    """The strategy in rationals, to many digits."""
    return {
        tuple(approximation(near_at(c), BITS) for c in atom.at): approximation(
            near_at(atom.weight), BITS
        )
        for atom in strategy.atoms
    }


def distribution_of(mixture: Mixture) -> Distribution:
    return Distribution(tuple(Atom(spot, weight) for spot, weight in sorted(mixture.items())))


class Finisher:
    """Makes the attempts for one search."""

    def __init__(self, game: SquareGame, search: Search, most: int = MAX_ATOMS) -> None:
        self.game, self.search = game, search
        self.most = most
        """The most atoms for which it solves equations."""
        self._tried: set[object] = set()

    def attempt(self) -> Solved | None:
        """An exact solution near the search's best mixtures, as pure as can be found."""
        mixtures = [self.search.best[player].mixture for player in PLAYERS]
        lost = digits(Fraction(self.search.gap, self.search.scale) or TINY**2)
        slacks = dict.fromkeys(
            Fraction(1, 2 ** max(bits, 4)) for bits in (lost // 2 - 2, lost // 4, lost - 4)
        )
        if not self.search.gap and self.search.jumps and max(map(len, mixtures)) > MAX_ATOMS // 2:
            slacks = {}
        for slack in slacks:
            guess = [merged(mixture, slack) for mixture in mixtures]
            means = [self._collapsed(player, guess[player], slack) for player in PLAYERS]
            for pair in product(*([*means[player], guess[player]] for player in PLAYERS)):
                if (solved := self._from_guess(pair, slack)) is not None:
                    return self._purified(solved)
        solved = None if self.search.gap > TINY * self.search.scale else self._rational(mixtures)
        return solved and self._purified(solved)

    def _collapsed(self, player: int, mixture: Mixture, slack: Rational) -> list[Mixture]:
        """The mixture's mean, if that does about as well.

        If the payoff is concave in the maximiser's variables, the mean does at least as well
        against every reply; and so for the minimiser if it is convex (Kuhn, Theorems 30 and 31).
        """
        centre: Mixture = {mean(mixture): 1}
        floor = self.search.best[player].least - slack * self.search.scale
        return [centre] if len(mixture) > 1 and self._secures(player, centre, floor, slack) else []

    def _secures(self, player: int, mixture: Mixture, floor: Rational, precision: Rational) -> bool:
        allowed = all(map(self.search.opponents[1 - player].allows, mixture))
        return allowed and self.search.opponents[player].replies(mixture, precision).least >= floor

    def ties(self, player: int, against: Mixture, slack: Rational) -> list[Spot]:
        """The player's replies to a mixture that are about as good as the best."""
        found = self.search.opponents[1 - player].replies(against, slack**2)
        return [
            spot for level, spot in found.minima if level <= found.least + slack * self.search.scale
        ]

    def with_ties(self, mixtures: Sequence[Mixture], slack: Rational) -> list[Mixture]:
        """The mixtures, and each player's other best replies with the weight 0."""
        extended = [dict(mixture) for mixture in mixtures]
        for player in PLAYERS:
            for spot in self.ties(player, mixtures[1 - player], slack):
                if all(apart(spot, other) > max(slack, NEAR) for other in extended[player]):
                    extended[player][spot] = 0
        return extended

    def _purified(self, solved: Solved) -> Solved:
        """The solution with a pure strategy in place of each mixture for which one is seen."""
        mixtures = list(map(mixture_of, solved.strategies))
        value = approximation(near_at(solved.value), BITS)
        simpler = list(mixtures)
        for player, mixture in enumerate(mixtures):
            floor = (1 - 2 * player) * value - TINY * self.search.scale
            spots = [*self.ties(player, mixtures[1 - player], TINY), mean(mixture), *mixture]
            pure: Iterator[Mixture] = ({spot: 1} for spot in dict.fromkeys(spots))
            simpler[player] = next(
                (m for m in pure if self._secures(player, m, floor, TINY)), mixture
            )
        changed = list(map(len, simpler)) != list(map(len, mixtures))
        if is_piecewise_rational(self.game):
            changed = simpler != mixtures
        return (changed and self._from_guess(simpler, TINY)) or solved

    def _from_guess(self, guess: Sequence[Mixture], slack: Rational) -> Solved | None:
        if max(map(len, guess)) > MAX_ATOMS:
            return None
        solved = self._rational([simplest_mixture(mixture, slack) for mixture in guess])
        if solved is not None:
            return solved
        if not is_piecewise_rational(self.game) or is_transcendental(self.game.payoff):
            return self._elementary(guess, slack)
        solved = self._algebraic(guess, slack)
        if solved is None and (tied := self.with_ties(guess, slack)) != list(guess):
            solved = self._algebraic(tied, slack)
        return solved

    def _elementary(self, guess: Sequence[Mixture], slack: Rational) -> Solved | None:
        from exactgame.kinds.square.search.stationary import stationary

        with unless_undecided():
            solved = (
                stationary(self.game, guess, slack, {}) if len(self.game.variables) == 2 else None
            )
            if solved and self._is_new(solved) and is_solution(self.game, solved):
                return solved
        return None

    def _is_new(self, key: object) -> bool:
        known = key in self._tried
        self._tried.add(key)
        return not known

    def _rational(self, mixtures: Sequence[Mixture]) -> Solved | None:
        first, second = map(distribution_of, mixtures)
        if not self._is_new((first, second)) or not self._nearly_optimal(mixtures):
            return None
        against = self.game.put(self.game.payoff, 1, second.atoms[0].at)
        parts = (make("*", atom.weight, self.game.put(against, 0, atom.at)) for atom in first.atoms)
        solved = Solved(value_at(make("+", *parts)), (first, second))
        return solved if is_solution(self.game, solved) else None

    def _nearly_optimal(self, mixtures: Sequence[Mixture]) -> bool:
        """A quick test, before the checker's."""
        opponents = self.search.opponents
        for player, mixture in enumerate(mixtures):
            if min(mixture.values()) <= 0 or not all(map(opponents[1 - player].allows, mixture)):
                return False
        precisions: list[Rational] = [1] * (not is_piecewise_rational(self.game))
        precisions.append(Fraction(1, 2**24))
        gaps = (
            -sum(opponents[p].replies(mixtures[p], each).least for p in PLAYERS)
            for each in precisions
        )
        return all(gap <= TINY * self.search.scale for gap in gaps)

    def _algebraic(self, guess: Sequence[Mixture], slack: Rational) -> Solved | None:
        if max(map(len, guess)) > (MAX_ATOMS // 2 if self.search.jumps else self.most):
            return None
        try:
            solved = self._solve_equations(guess, slack)
        except UndefinedError:
            return None
        return solved if solved and is_solution(self.game, solved) else None

    def _solve_equations(self, guess: Sequence[Mixture], slack: Rational) -> Solved | None:
        system = System(self.game, guess, slack, {}, LENGTHS[-2] + 64)
        point = refined(system.equations, system.start, system.size, BITS)
        square = point and pinned(system, point, slack, BITS)
        if not square:
            return None
        equations, point = square
        if not self._is_new(tuple(frozenset(each.items()) for each in _mixtures_at(system, point))):
            return None
        if not self.search.jumps and not self._nearly_optimal(_mixtures_at(system, point)):
            return None
        return _recognised(system, equations, point)


def _mixtures_at(system: System, point: Vector) -> list[Mixture]:
    def near(term: Term) -> Rational:
        return simplest_near(to_rational(Sum((system.ring.quotient(term),))(point)), TINY**2)

    used = ([atom for atom in each.atoms if near(atom.weight)] for each in system.strategies)
    return [{tuple(map(near, atom.at)): near(atom.weight) for atom in atoms} for atoms in used]


def _recognised(system: System, equations: Sequence[Sum], point: Vector) -> Solved | None:
    """The solution as algebraic numbers, with more digits taken only when they are needed."""
    points, degrees = {BITS: point}, {0}

    @cache
    def exactly(function: Sum) -> Term:
        """Most often the number lies in the field of those before it."""
        known = max(degrees)
        for bits, degree in sorted(
            [*DEGREES, *((b, known) for b in LENGTHS if known > 2)], key=math.prod
        ):
            if bits not in points:
                points[bits] = refined(equations, points[max(points)], system.size, bits) or point
            number = recognised(to_rational(function(points[bits])), bits - 16, degree)
            if number is not None:
                degrees.add(len(number.coefficients) - 1 if isinstance(number, Root) else 1)
                return real_term(number)
        raise UndefinedError("no algebraic number of a low degree fits")

    for atom in (atom for each in system.strategies for atom in each.atoms if atom.weight != 0):
        exactly(Sum((system.ring.quotient(atom.at[0]),)))  # Places have the shortest polynomials.

    def strategy(unknown: Distribution) -> Distribution:
        used = Distribution(tuple(atom for atom in unknown.atoms if atom.weight != 0))
        known = used.map_terms(lambda term: exactly(Sum((system.ring.quotient(term),))))
        kept = [atom for atom in known.atoms if atom.weight != 0]
        return Distribution(tuple(sorted(kept, key=lambda atom: tuple(map(real_at, atom.at)))))

    return Solved(
        exactly(system.value), (strategy(system.strategies[0]), strategy(system.strategies[1]))
    )
