"""Look for the best replies to a finite mixture, in a game without parameters."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

from exactgame.checking.reals import find_point
from exactgame.checking.square.line import RING, Cell, Line
from exactgame.checking.square.piecewise import piecewise_atoms
from exactgame.checking.square.primitives import derivative
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.algebraic import Real, Root, enclosure
from exactgame.exact.numbers import Rational, to_fmpq, to_mpq, to_rational
from exactgame.exact.points import near_at
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.relations import approximation
from exactgame.exact.terms import Term, symbol
from exactgame.games.square import SquareGame
from exactgame.kinds.square.search.rounding import (
    BITS,
    Mixture,
    Spot,
    apart,
    digits,
    evaluator,
    simplest_near,
)
from exactgame.running import tick


@dataclass(frozen=True, slots=True)
class Replies:
    """Payoffs here are to the player who mixes, so the opponent wants them low."""

    least: Rational
    """The infimum, as far as it was seen."""
    minima: list[tuple[Rational, Spot]]
    """The local minima and where they are, lowest first."""


class Opponent(ABC):
    """The player who replies to the mixtures of `player`."""

    jumps = False
    """Whether the payoff has been seen to be discontinuous in the opponent's variables."""

    def __init__(self, game: SquareGame, player: int) -> None:
        self.game, self.player = game, player
        self.names = game.names[1 - player]
        self.payoff: Term = (1 - 2 * player) * game.payoff
        self._allowed = evaluator(game.choices(1 - player), self.names)

    def allows(self, spot: Spot) -> bool:
        try:
            return bool(self._allowed(list(map(to_mpq, spot))))
        except ZeroDivisionError:
            return False

    def grid(self, steps: int) -> list[Spot]:
        """The opponent's pure strategies on Ville's grid; some other one if there is none."""
        marks = [to_rational(Fraction(k, steps)) for k in range(steps + 1)]
        if spots := list(filter(self.allows, product(marks, repeat=len(self.names)))):
            return spots
        point = find_point(self.game.choices(1 - self.player))
        if point is None:
            raise InputError(f"player {2 - self.player}'s constraint leaves no strategy")
        spot = tuple(approximation(near_at(point[name]), BITS) for name in self.names)
        if not self.allows(spot):
            raise UndecidedError(f"no rational strategy of player {2 - self.player} was found")
        return [spot]

    @abstractmethod
    def replies(self, mixture: Mixture, precision: Rational) -> Replies:
        """Good replies, each placed to within about the precision."""

    def edges(self, spot: Spot) -> list[Rational]:
        """The replies to a pure strategy at which the payoff is known to change its formula."""
        return []


class ExactResponse(Opponent):
    """With one variable and a piecewise rational payoff, all ends and flat points are tried."""

    def __init__(self, game: SquareGame, player: int) -> None:
        super().__init__(game, player)
        constants = (leaf for leaf in piecewise_atoms(*game.terms()) if not leaf.names)
        values = {leaf: RING.quotient(approximation(near_at(leaf), BITS)) for leaf in constants}
        self._line = Line(values | {symbol(self.names[0]): RING.quotient(RING.atoms[0])})
        self._slices: dict[Spot, Term] = {}

    def replies(self, mixture: Mixture, precision: Rational) -> Replies:
        for spot in mixture.keys() - self._slices.keys():
            self._slices[spot] = self.game.put(self.payoff, self.player, spot)
        parts = [(weight, self._slices[spot]) for spot, weight in mixture.items()]
        cells = list(self._line.total(parts, self.game.constraints[1 - self.player]))
        points = {cell.low: cell.formula for cell in cells if cell.low == cell.high}
        limits, seen = [], []
        for cell in cells:
            marks = [
                cell.low,
                *self._line.roots(derivative(cell.formula).numerator, cell.low, cell.high),
            ]
            limits += [_value(cell.formula, _close(mark)) for mark in {*marks, cell.high}]
            tried = self._tried(cell, marks[1:], points, precision)
            seen += [(_value(cell.formula, at), (at,)) for at in sorted(set(tried))]
        around = zip([seen[0], *seen], seen, [*seen[1:], seen[-1]], strict=False)
        minima = [here for left, here, right in around if here[0] <= min(left[0], right[0])]
        return Replies(min(limits), sorted(minima))

    def edges(self, spot: Spot) -> list[Rational]:
        cells = self._line.cells(self.game.put(self.payoff, self.player, spot))
        return [_close(cell.low) for cell in cells[1:-1] if cell.low == cell.high]

    def _tried(
        self,
        cell: Cell,
        flat: list[Real],
        points: dict[Real, RationalFunction],
        precision: Rational,
    ) -> Iterator[Rational]:
        """Rationals of the cell, near each place where it may have its infimum."""
        if cell.low == cell.high:
            yield from [] if isinstance(cell.low, Root) else [cell.low]
            return
        low, high = _close(cell.low), _close(cell.high)
        step = min(precision, Fraction(high - low, 4))
        for end, near in ((cell.low, low + 2 * step), (cell.high, high - 2 * step)):
            missed = end not in points or self._line.sign(points[end] - cell.formula, end) != 0
            self.jumps |= missed and end in points
            if missed or isinstance(end, Root):
                level = not derivative(cell.formula)
                yield simplest_near(Fraction(low + high, 2) if level else near, step)
        for mark in map(_close, flat):
            yield simplest_near(mark, min(precision, Fraction(min(mark - low, high - mark), 2)))


def _close(number: Real) -> Rational:
    return enclosure(number, Fraction(1, 2**140))[0] if isinstance(number, Root) else number


def _value(formula: RationalFunction, at: Rational) -> Rational:
    point = to_fmpq(at), to_fmpq(0)
    if not (below := formula.denominator(*point)):
        raise UndecidedError("the payoff is unbounded, and no method here solves such a game")
    return to_rational(formula.numerator(*point) / below)


class HeuristicResponse(Opponent):
    """In any other game, a compass search starts from each local minimum on a grid."""

    def __init__(self, game: SquareGame, player: int) -> None:
        super().__init__(game, player)
        size = len(self.names)
        self._evaluate = evaluator(self.payoff, game.names[player] + self.names)
        self._steps = {1: 24, 2: 12, 3: 6, 4: 4}.get(size, 2)
        self._grid = self.grid(self._steps)
        axes = [[(k, way)] for k in range(size) for way in (-1, 1)]
        self._moves = axes + [a + b for a, b in combinations(axes, 2) if a[0][0] != b[0][0]]

    def replies(self, mixture: Mixture, precision: Rational) -> Replies:
        atoms = [(list(map(to_mpq, spot)), to_mpq(weight)) for spot, weight in mixture.items()]

        def payoff(spot: Spot) -> Rational:
            point = list(map(to_mpq, spot))
            return to_rational(sum(weight * self._evaluate(own + point) for own, weight in atoms))

        step = Fraction(1, self._steps)
        starts = [
            *self._grid,
            *(s for s in mixture if len(s) == len(self.names) and self.allows(s)),
        ]
        levels = {spot: payoff(spot) for spot in starts}
        lows = [
            (level, spot)
            for spot, level in levels.items()
            if all(level <= levels.get(near, level) for near in self._around(spot, step))
        ]
        minima: list[tuple[Rational, Spot]] = []
        for level, spot in sorted(lows)[: len(mixture) + 2]:
            for halvings in range(1, min(digits(precision), BITS // 2)):
                tick()
                for _ in range(8):
                    nearby = filter(self.allows, self._around(spot, step / 2**halvings))
                    best = min(((payoff(near), near) for near in nearby), default=(level, spot))
                    if best[0] >= level:
                        break
                    level, spot = best
            if all(apart(spot, other) > precision for _, other in minima):
                minima.append((level, spot))
        return Replies(min(minima)[0], sorted(minima))

    def _around(self, spot: Spot, step: Rational) -> Iterator[Spot]:
        for move in self._moves:
            near = list(spot)
            for k, way in move:
                near[k] += way * step
            yield tuple(near)


def is_piecewise_rational(game: SquareGame) -> bool:
    """Whether the players' variables stand in no square root, floor or exponent."""
    return all(
        leaf.op == "name" or not leaf.names & game.variables
        for leaf in piecewise_atoms(*game.terms())
    )


def opponent_of(game: SquareGame, player: int) -> Opponent:
    sweeps = len(game.names[1 - player]) == 1 and is_piecewise_rational(game)
    return (ExactResponse if sweeps else HeuristicResponse)(game, player)
