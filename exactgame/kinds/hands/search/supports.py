"""Which sequences each interval of hands uses in a showdown game, guessed in floats.

A linear program solves the game on a grid. Then the cells' lengths are set free, and the duality
gap, which is the sum of masses times regrets, is lowered by the method of Frank and Wolfe (1956).
From a grid that is fine enough, one step lands on a solution. Otherwise all begins again, on a
finer grid that has the cuts found so far.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from exactgame.games.base import PLAYERS
from exactgame.kinds.hands.search.showdown import Showdown, System
from exactgame.polyhedra.highs import basic_variables
from exactgame.polyhedra.lifting import Array

FIRST_CELLS = 12
MAX_UNKNOWNS = 20_000
MAX_ROUNDS = 9
STEPS = 4
NOTHING = 1e-9


class Program(System):
    """The equations in floats, for HiGHS."""

    def minimise(
        self, costs: Array, lengths: Array | None = None, zeros: Collection[int] = ()
    ) -> Array | None:
        low, high = np.zeros(self.size), np.full(self.size, np.inf)
        low[self.bounded :] = -np.inf
        high[[*zeros, *(k for regrets in self.regrets for k in regrets[:, 0])]] = 0
        if lengths is not None:
            low[self.lengths[1:]] = high[self.lengths[1:]] = lengths[1:]
        point, totals = np.zeros(self.size), np.zeros(len(self._matrix[0]) - 1)
        totals[0] = 1
        found = basic_variables(-costs, (low, high), self._matrix, (totals, totals), values=point)
        starts, columns, entries = self._matrix
        errors = np.add.reduceat(entries * point[columns], starts[:-1]) - totals
        if found is None or max(*np.abs(errors), *(low - point), *(point - high)) > 100 * NOTHING:
            return None
        return self._without_slack(point)

    @cached_property
    def _matrix(self) -> tuple[Array, Array, Array]:
        rows = list(self.equations())
        entries = np.fromiter(chain.from_iterable(row.values() for row in rows), float)
        return np.cumsum([0, *map(len, rows)]), np.fromiter(chain(*rows), np.int32), entries

    def _without_slack(self, point: Array) -> Array:
        """Lower the regrets until a best action has none, even where no hand comes."""
        for regrets, decisions in zip(self.regrets, self.game.decisions, strict=True):
            for _, parent, actions in reversed(decisions):
                own = regrets[:, list(actions.values())]
                slack = point[own].min(axis=1)
                point[own] -= slack[:, None]
                point[regrets[:, parent]] += slack * (parent > 0)
        return point

    def on_grid(self, lengths: Array) -> Array | None:
        """The least gap with these lengths. It is the sum of what the two best replies get."""
        costs = np.zeros(self.size)
        for worths in self.worths:
            costs[worths[:, -1]] = _at_cuts(lengths)
        return self.minimise(costs * self.cells, lengths)

    def gaps(self, point: Array) -> Array:
        """Each cell's part of the duality gap."""
        parts = (
            (point[mass] * (point[regret[1:]] + point[regret[:-1]])).sum(axis=1) / 2
            for mass, regret in zip(self.masses, self.regrets, strict=True)
        )
        return np.asarray(np.abs(sum(parts)))

    def step(self, point: Array) -> Array:
        """The best point on the way to the vertex to which the gap falls fastest."""
        slopes = np.zeros(self.size)
        for mass, regret in zip(self.masses, self.regrets, strict=True):
            slopes[mass] = (point[regret[1:]] + point[regret[:-1]]) / 2
            slopes[regret] = _at_cuts(point[mass])
        if (vertex := self.minimise(slopes.clip(0) * self.cells)) is None:
            return point
        if self.is_solved(vertex):
            return vertex
        tries: Iterator[Array] = (
            point + share * (vertex - point) for share in (1, 0.75, 0.5, 0.25, 0.1, 0)
        )
        return min(tries, key=lambda each: self.gaps(each).sum())

    def tight(self, point: Array) -> list[Array]:
        return [point[regret] < 10 * NOTHING for regret in self.regrets]

    def is_solved(self, point: Array) -> bool:
        return all(
            (tight[1:] & tight[:-1])[point[mass] > NOTHING].all()
            for mass, tight in zip(self.masses, self.tight(point), strict=True)
        )

    def joined(self, point: Array, starts: Sequence[int]) -> "Guess":
        """The play averaged over the runs of cells that start at these."""
        shorter = Program(self.game, len(starts))
        moved = np.zeros(shorter.size)
        for player in PLAYERS:
            moved[shorter.masses[player]] = np.add.reduceat(point[self.masses[player]], starts)
            moved[shorter.regrets[player]] = point[self.regrets[player]][[*starts, -1]]
        return Guess(shorter, moved)


def _at_cuts(amounts: Array) -> Array:
    """Half of each cell's amount, at each of its ends."""
    edge = np.zeros_like(amounts[:1])
    return np.asarray((np.concatenate([edge, amounts]) + np.concatenate([amounts, edge])) / 2)


class Guess(NamedTuple):
    program: Program
    point: Array

    @property
    def gap(self) -> float:
        return float(self.program.gaps(self.point).sum())

    @property
    def is_solved(self) -> bool:
        return self.program.is_solved(self.point)

    @property
    def supports(self) -> list[Array]:
        return [self.point[mass] > NOTHING for mass in self.program.masses]

    def improved(self) -> "Guess":
        point = self.point
        for _ in range(STEPS):
            before, point = point, self.program.step(point)
            if point is before or self.program.is_solved(point):
                break
        return Guess(self.program, point).shortest()

    def shortest(self) -> "Guess":
        """The same gap on fewer cells, which join if what they use has no regret at either end."""
        tight, used = np.hstack(self.program.tight(self.point)), np.hstack(self.supports)
        starts = [0]
        for k in np.flatnonzero(used[:, 0])[1:].tolist():
            both = used[starts[-1] : k + 1].any(axis=0)
            if not (tight[starts[-1]] & tight[k + 1])[both].all():
                starts.append(k)
        return self.program.joined(self.point, starts)

    def finer(self, cells: int) -> Array:
        """Lengths for an even grid, with more cuts near its ends and where the play changes."""
        ends, used = self.point[self.program.lengths].clip(0).cumsum(), np.hstack(self.supports)
        changes = np.flatnonzero((used[1:] != used[:-1]).any(axis=1))
        wide = np.maximum(np.diff(ends, prepend=0)[:-1], np.diff(ends))
        kept = ends[changes[np.argsort(-wide[changes])[:cells]]]
        # An interval that is missed costs about the square of its length.
        small = min(1 / 20 / cells, self.gap**0.5)
        near = np.array([0, 1 / 3 / cells, -1 / 3 / cells, small, -small, small / 5, -small / 5])
        edge = 3.0 ** -np.arange(1, 5) / cells
        cuts = [np.linspace(0, 1, cells + 1), np.add.outer(kept, near).ravel(), edge, 1 - edge]
        lengths = np.diff(np.unique(np.concatenate(cuts).clip(0, 1)))
        return lengths[lengths > 10 * NOTHING]


def guesses(game: Showdown) -> Iterator[Guess]:
    """Guesses on finer and finer grids, for a game in floats of about the size of 1."""
    lengths = np.full(FIRST_CELLS, 1 / FIRST_CELLS)
    for count in range(MAX_ROUNDS):
        program = Program(game, len(lengths))
        if (count and program.size > MAX_UNKNOWNS) or (point := program.on_grid(lengths)) is None:
            return
        yield (guess := Guess(program, point).improved())
        lengths = guess.finer(round(FIRST_CELLS * 1.4**count))
