"""Thresholds for any piecewise polynomial payoffs, from the equations of indifference.

The solution on a grid shows the order of the thresholds, and where play is mixed. With those as
unknowns, the expected payoff is a polynomial, and it is stationary at a solution. Newton's method
gives many digits of that point, from which lattice reduction gives exact numbers, and resultants
give formulas.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from exactgame.checking.hands.replies import FlawError, best_reply, integral, meeting
from exactgame.checking.hands.signs import Case, at_sample
from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import real_term
from exactgame.exact.numbers import Rational, to_fmpq, to_rational
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.relations import recognised
from exactgame.exact.terms import Expr, Point, Term, free_names, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.hands import HandsGame
from exactgame.kinds.hands.search.grids import Side
from exactgame.kinds.hands.search.shapes import filled, is_promising, shape_of, thresholds_of
from exactgame.kinds.hands.search.strategies import Pair, near, rounded
from exactgame.kinds.square.search.elimination import Elimination
from exactgame.kinds.square.search.equations import Sum, System, equation
from exactgame.kinds.square.search.newton import independent, pinned, refined
from exactgame.kinds.square.search.rounding import BITS
from exactgame.running import unless_undecided

GRIDS = (16, 24, 32, 48, 64, 96, 128)
MAX_ENTRIES = 800_000
MAX_STRETCHES = 90
"""Longer strategies take too long to check, as each stretch may bring an irrational threshold."""
MAX_UNKNOWNS = 24
MAX_LEANING = 10
MAX_DEGREE = 16
MANY_BITS = 2_400


def attempts(game: HandsGame, sample: Point) -> Iterator[tuple[Pair, float]]:
    """Pairs of strategies, each with an estimate of its duality gap, which is 0 if it is exact."""
    sides = [Side(game, player, sample) for player in PLAYERS]
    walls = [{float(near(x, sample, 64)): x for x in sides[1 - player].walls} for player in PLAYERS]
    thresholds: list[float] = []
    gap, obstacles, tried = 1.0, list[str](), list[Pair]()
    for count, cells in enumerate(GRIDS):
        steps = np.outer([-1, 1], 3.0 ** -np.arange(count + 1) / cells).ravel()
        close = np.add.outer([0, 1, *thresholds[:MAX_UNKNOWNS]], steps).ravel().clip(0, 1)
        fixed = np.round([*np.linspace(0, 1, cells + 1), *walls[0], *walls[1]], 9)
        cuts = np.unique([*fixed, *close.round(6)])
        if count and 2 * len(cuts) ** 2 * len(game.payoffs) > MAX_ENTRIES:
            break
        reward = min(max(gap / sides[0].scale, 1e-6), 1e-3)
        masses = [found for side in sides if (found := side.solved(cuts, reward)) is not None]
        if len(masses) < 2:
            break
        gap = -sum(side.secured(cuts, own) for side, own in zip(sides, masses, strict=True))
        first, second = (rounded(*each, 9) for each in zip(game.decisions, masses, strict=True))
        if count and max(sum(map(len, own.values())) for own in (first, second)) > MAX_STRETCHES:
            break
        yield (first, second), max(gap, 1e-12)
        unknowns: dict[str, Term] = {}
        first, second = (
            shape_of(game.decisions[p], masses[p], walls[p], unknowns) for p in PLAYERS
        )
        thresholds = thresholds_of((first, second), {**sample, **unknowns})
        tried.append((first, second))
        if len(unknowns) <= MAX_UNKNOWNS and tried.count(tried[-1]) <= 2:
            with unless_undecided(obstacles), suppress(FlawError):
                for pair, error in _stationary(sides, tried[-1], unknowns, sample):
                    yield pair, error
                    if 0 < error < 1e-9 * sides[0].scale:
                        return
    if obstacles and sample:
        raise UndecidedError(obstacles[-1])


class _Indifference(System):
    """The equations that make a payoff stationary in the unknowns, for the square's solvers."""

    def __init__(self, payoff: Term, unknowns: Point, sample: Point) -> None:
        given = dict.fromkeys([*map(symbol, sample), *Ring.of(payoff).atoms])
        others = [atom for atom in given if atom.name not in unknowns]
        if free_names(*others) & unknowns.keys():
            raise UndecidedError("the payoff is no polynomial in the thresholds")
        self.size, self.ring = len(unknowns), Ring([*unknowns, *others])
        point = {**sample, **unknowns}
        self.start = [to_fmpq(near(atom, point, MANY_BITS + 64)) for atom in self.ring.atoms]
        self.value, self._slack = Sum((self.ring.quotient(payoff),)), to_fmpq(Fraction(1, 8))
        slopes = (Sum.of(self.value.derivative(k).parts) for k in range(self.size))
        self.equations = [factor for each in slopes for factor in self._nearest_factor(each)]

    def lean_on(self, conditions: Iterable[Term]) -> None:
        """Fix the free unknowns where conditions become tight, as a bet is just deterred."""
        walls = []
        for each in conditions:
            if isinstance(each, Expr) and each.op == ">=":
                with unless_undecided():
                    bases = factors(self.ring.quotient(each.args[0]).numerator)[1]
                    walls += [equation(base) for base, _ in bases]
        self._slack = to_fmpq(1)
        far = {wall: d for wall in walls if (d := self._distance(wall)) is not None}
        for wall in sorted(far, key=lambda wall: far[wall] * wall.length[0] ** 2):
            chosen, free = independent(self.equations, self.start, self.size)
            if not free:
                return
            if len(independent([*chosen, wall], self.start, self.size)[1]) < len(free) and (
                point := refined([*self.equations, wall], self.start, self.size, BITS)
            ):
                self.equations, self.start = [*self.equations, wall], point


def _stationary(
    sides: Sequence[Side], shapes: Pair, unknowns: Point, sample: Point
) -> Iterator[tuple[Pair, float]]:
    """Stationary points near these values: exact, or else rounded, with their duality gaps."""
    game, point = sides[0].game, {**sample, **unknowns}

    def payoff(case: Case) -> Term:
        parts = (integral(worth, 1, a, b) for a, b, worth in meeting(case, game, 0, *shapes))
        return case.term(sum(parts, case.zero))

    if not unknowns:
        yield shapes, 0
        return
    system = _Indifference(at_sample(game.hands, point, payoff), unknowns, sample)
    if not (start := refined(system.equations, system.start, system.size, BITS)):
        return
    system.start = start
    free = independent(system.equations, start, system.size)[1]
    is_loose = bool(free) and system.size <= MAX_LEANING
    if not (is_loose and sample):
        yield from _finished(sides, shapes, system, sample)
    if is_loose:
        replies = (best_reply(game, player, shapes[player], point) for player in PLAYERS)
        system.lean_on(each for reply in replies for each in reply.conditions)
        yield from _finished(sides, shapes, system, sample)


def _finished(
    sides: Sequence[Side], shapes: Pair, system: System, sample: Point
) -> Iterator[tuple[Pair, float]]:
    names = [atom.name for atom in system.ring.atoms[: system.size]]
    if not (square := pinned(system, system.start, Fraction(1, 1000), BITS)):
        return
    digits = dict(zip(names, map(to_rational, square[1]), strict=False))
    if not is_promising(sides, shapes, {**sample, **digits}):
        return
    longer = refined(*square, system.size, MANY_BITS) or square[1]
    values = _recognised(dict(zip(names, map(to_rational, longer), strict=False)))
    if sample:
        if not values or any(isinstance(x, Expr) and x.op == "root" for x in values.values()):
            raise UndecidedError("a threshold solves an equation of degree 3 or more")
        formulas = Elimination(system, square[0], longer)
        values = {name: formulas.of(Sum((system.ring.quotient(symbol(name)),))) for name in names}
    if values:
        yield filled(shapes, values), 0
        return
    pair = filled(shapes, {name: to_rational(round(x, 10)) for name, x in digits.items()})
    low, high = (near(best_reply(sides[0].game, p, pair[p], {}).payoff, {}, 200) for p in PLAYERS)
    yield pair, float(high - low)


def _recognised(digits: Mapping[str, Rational]) -> dict[str, Term]:
    """The algebraic numbers that have these digits; none, unless all are of a low degree."""
    values = {}
    for name, number in digits.items():
        tries = (recognised(number, 150 * degree, degree) for degree in (2, 8, MAX_DEGREE))
        if (found := next((each for each in tries if each is not None), None)) is None:
            return {}
        values[name] = real_term(found)
    return values
