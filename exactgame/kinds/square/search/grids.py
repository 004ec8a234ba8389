"""Near-optimal finite mixtures, from matrix games on Ville's grids.

A matrix game is solved, each player's best replies over the whole interval join the matrix, and
so on: the double oracle. It converges if the payoff is continuous. If the payoff jumps, a reply
can always step just past the last one, so one player is then held to a grid while the other is not.
"""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product

from exactgame.exact.numbers import Mpq, Rational, to_mpq, to_rational
from exactgame.games.base import PLAYERS
from exactgame.games.square import SquareGame
from exactgame.kinds.square.search.replies import Replies, opponent_of
from exactgame.kinds.square.search.rounding import (
    Mixture,
    Spot,
    digits,
    evaluator,
    mean,
    with_short_weights,
)
from exactgame.running import progress, tick
from exactgame.solvers.optimum import solve_matrix

MAX_ROUNDS = 300
MAX_GRID = 300
"""The most points of a grid, if the payoff jumps."""
SPREAD = 26
"""With more atoms than this, the optimal strategies seem to have densities."""
MAX_STEPS = 6
"""The most values of a payoff that is treated as a step function."""
MEMORY = 8
"""For how many rounds an unused pure strategy is kept."""


@dataclass(frozen=True, slots=True)
class Effort:
    """A mixture, and what it seems to guarantee its player."""

    mixture: Mixture
    least: Rational


class Search:
    """Each player's best mixture so far, in a game without parameters."""

    def __init__(self, game: SquareGame, floats: bool, most: int) -> None:
        self.floats = floats
        self.most = most
        """About the most pure strategies that a player may have in one matrix."""
        self.opponents = [opponent_of(game, player) for player in PLAYERS]
        self._evaluate = evaluator(game.payoff, game.names[0] + game.names[1])
        self._first = [
            self._grid(player, 4 if len(game.names[player]) < 3 else 2) for player in PLAYERS
        ]
        entries = [entry for row in self._matrix(self._first) for entry in row]
        self.scale: Rational = to_rational(max(entries) - min(entries)) or 1
        """About how far the payoff varies."""
        self.best: dict[int, Effort] = {}
        self.rounds = self._rounds()
        """Improves `best`, pausing after each step, until the method can do no more."""

    @property
    def gap(self) -> Rational:
        """How far apart the two guarantees are."""
        return max(-self.best[1].least - self.best[0].least, 0)

    @property
    def jumps(self) -> bool:
        return any(opponent.jumps for opponent in self.opponents)

    def _matrix(self, spots: Sequence[Sequence[Spot]]) -> list[list[Mpq]]:
        xs, ys = ([list(map(to_mpq, spot)) for spot in own] for own in spots)
        rows = []
        for x in xs:
            tick()
            rows.append([self._evaluate(x + y) for y in ys])
        return rows

    def _solved(
        self, spots: Sequence[Sequence[Spot]], precision: Rational
    ) -> tuple[Rational, list[Mixture]]:
        """The matrix game's value and optimal mixtures. Long entries are rounded first."""
        rows = self._matrix(spots)
        unit = 2 ** max(digits(precision * self.scale) + 4, 0)
        longest = unit << (64 if len(rows) * len(rows[0]) <= 400 else 8)
        common = 1
        for denominator in {entry.denominator for row in rows for entry in row}:
            if (common := math.lcm(common, denominator)) > longest:
                common = unit
                break
        optimum = solve_matrix(
            [[to_rational(round(entry * common)) for entry in row] for row in rows],
            floats=self.floats,
        )
        return optimum.value / common, [
            {spot: weight for spot, weight in zip(own, vector, strict=True) if weight}
            for own, vector in zip(spots, optimum.vectors, strict=True)
        ]

    def _grid(self, player: int, steps: int) -> list[Spot]:
        return self.opponents[1 - player].grid(steps)

    def _rounds(self) -> Iterator[None]:
        spots = [dict.fromkeys(grid, 0) for grid in self._first]
        uniform = False
        for count in range(MAX_ROUNDS):
            mixtures, replies = self._play([list(each) for each in spots], self._precision())
            yield
            fresh = [self._fresh(replies, player, spots[player]) for player in PLAYERS]
            if not any(fresh) or (self.jumps and count >= MEMORY):
                break
            for player in PLAYERS:
                kept = {spot: last for spot, last in spots[player].items() if last > count - MEMORY}
                used = [*self._first[player], *mixtures[player], *fresh[player]]
                spots[player] = kept | dict.fromkeys(used, count)
            if max(map(len, mixtures)) > self.most:
                break
            spread = (
                min(map(len, mixtures)) > SPREAD and len(self._first[0][0] + self._first[1][0]) == 2
            )
            if spread and not uniform and not self.jumps:
                uniform = True
                if (yield from self._uniform_rounds()):
                    break
        if self.jumps and self.gap and self._is_stepped():
            self._chain_round()
            yield
        if self.jumps:
            yield from self._one_sided_rounds()

    def _is_stepped(self) -> bool:
        """Whether each player has one variable, and the payoff seems to take only a few values."""
        if len(self._first[0][0] + self._first[1][0]) > 2:
            return False
        rows = self._matrix([self._grid(player, 23) for player in PLAYERS])
        return len({entry for row in rows for entry in row}) <= MAX_STEPS

    def _chain_round(self) -> None:
        """Play on the chains that lead from the ends, from edge to edge or just past each.

        Those pack the most steps into the interval. Evenly spaced atoms are easier to read, so
        they replace the best mixture if they do as well.
        """
        grids: list[set[Spot]] = [set(own) for own in self._first]
        for start, overshoot in product((0, 1), (Fraction(0), Fraction(1, 10**4))):
            chain: list[tuple[int, Rational]] = [(player, start) for player in PLAYERS]
            for player, at in chain:
                grids[player].update(filter(self.opponents[1 - player].allows, [(at,)]))
                for edge in self.opponents[player].edges((at,)) if len(chain) < MAX_GRID else ():
                    link = 1 - player, edge - overshoot if start else edge + overshoot
                    chain += [link] * ((edge < at if start else edge > at) and link not in chain)
        for player, opponent in enumerate(self.opponents):
            edges = sorted(
                {0, 1, *(edge for spot in grids[player] for edge in opponent.edges(spot))}
            )
            marks = [*edges, *(Fraction(a + b, 2) for a, b in pairwise(edges))]
            spots: list[list[Spot]] = [
                sorted(grids[player]),
                [(at,) for at in marks if opponent.allows((at,))],
            ]
            if all(spots) and len(spots[0]) * len(spots[1]) <= 3 * MAX_GRID**2:
                self._play(spots[:: 1 - 2 * player], Fraction(1, 2**20), [player])
        for player in PLAYERS if not self.gap else ():
            weights = [weight for _, weight in sorted(self.best[player].mixture.items())]
            for margin in (1, 0) if len(weights) > 1 else ():
                length = 2 * (len(weights) - 1 + margin)
                even: Mixture = {
                    (to_rational(Fraction(2 * k + margin, length)),): w
                    for k, w in enumerate(weights)
                }
                allowed = all(map(self.opponents[1 - player].allows, even))
                if (
                    allowed
                    and self.opponents[player].replies(even, 1).least >= self.best[player].least
                ):
                    self.best[player] = Effort(even, self.best[player].least)

    def _precision(self) -> Fraction:
        """How finely replies are placed, and payoffs known in units of `scale`."""
        relative = Fraction(self.gap, self.scale) if len(self.best) == 2 else 1
        return Fraction(1, 2 ** (10 + max(digits(relative or Fraction(1, 2**64)), 0)))

    def _fresh(
        self, replies: Mapping[int, tuple[Rational, Replies]], player: int, known: dict[Spot, int]
    ) -> list[Spot]:
        """The player's new replies that do better than the matrix game's value."""
        value, found = replies[1 - player]
        return [spot for level, spot in found.minima if level < value and spot not in known]

    def _play(
        self, spots: Sequence[Sequence[Spot]], precision: Rational, players: Sequence[int] = PLAYERS
    ) -> tuple[list[Mixture], dict[int, tuple[Rational, Replies]]]:
        """Solve the matrix game, and find the replies to the players' optimal mixtures."""
        value, mixtures = self._solved(spots, precision)
        replies: dict[int, tuple[Rational, Replies]] = {}
        for player in players:
            mixture = with_short_weights(mixtures[player], precision**2)
            found = self.opponents[player].replies(mixture, precision)
            replies[player] = ((1 - 2 * player) * value, found)
            if player not in self.best or found.least > self.best[player].least:
                self.best[player] = Effort(mixture, found.least)
        progress(f"solved a grid game of {len(spots[0])} by {len(spots[1])}")
        return mixtures, replies

    def _uniform_rounds(self) -> Generator[None, None, bool]:
        """Ever finer even grids, which suit a density best. False if they stop paying."""
        heavy = [
            [spot for spot, weight in self.best[player].mixture.items() if weight * SPREAD > 4]
            for player in PLAYERS
        ]
        steps = 72
        while steps <= self.most:
            before = self.gap
            grids = [
                {*self._grid(p, steps), *filter(self.opponents[1 - p].allows, heavy[0] + heavy[1])}
                for p in PLAYERS
            ]
            self._play(list(map(sorted, grids)), self._precision() / 16)
            yield
            if 2 * self.gap > before:
                return False
            steps *= 2
        return True

    def _one_sided_rounds(self) -> Iterator[None]:
        """Halve each player's grid round the points in use, until that has twice gained nothing."""
        sizes = [len(grid[0]) for grid in self._first]
        grids = [
            {*self._grid(player, 12 if sizes[player] == 1 else 2), *self.best[player].mixture}
            for player in PLAYERS
        ]
        idle = 0
        while idle < 2 and max(map(len, grids)) <= min(self.most, MAX_GRID):
            before = self.gap
            for player in PLAYERS:
                used = self._best_on(player, sorted(grids[player]))
                pairs = [pair for pair in pairwise(sorted(grids[player])) if used.keys() & pair]
                halves = (mean(dict.fromkeys(pair, 1)) for pair in pairs)
                grids[player].update(filter(self.opponents[1 - player].allows, halves))
            idle = idle + 1 if self.gap > before * Fraction(19, 20) else 0
            yield

    def _best_on(self, player: int, grid: list[Spot]) -> Mixture:
        """The best mixture on the grid against every reply, by cutting planes."""
        precision = self._precision() / 16
        against = dict.fromkeys(self._first[1 - player], 0)
        for spot in grid:
            minima = self.opponents[player].replies({spot: 1}, precision).minima
            against |= {reply: 0 for _, reply in minima}
        for _ in range(4 * MEMORY):
            spots = [grid, list(against)][:: 1 - 2 * player]
            mixtures, replies = self._play(spots, precision, [player])
            fresh = self._fresh(replies, 1 - player, against)
            shortfall = replies[player][0] - replies[player][1].least
            if not fresh or shortfall < self.gap / 100 or len(against) > 4 * len(grid) + 16:
                break
            against |= dict.fromkeys(fresh, 0)
        return mixtures[player]
