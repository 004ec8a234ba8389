"""A tree with any piecewise polynomial payoffs, solved in floats on a grid of hands.

One player's strategy is constant on each cell. The opponent replies as well as possible at the two
Gauss points of each cell, so a linear program in the sequence form gives the strategy. A small
reward for doing well against errors keeps dominated play out of it.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval2d

from exactgame.checking.hands.amounts import Amount, coefficients, primitive
from exactgame.checking.hands.cells import Cell, spans
from exactgame.checking.hands.signs import Case, at_sample
from exactgame.errors import UndecidedError
from exactgame.exact.terms import Point, Term
from exactgame.games.hands import HandsGame
from exactgame.kinds.hands.search.strategies import erring, near
from exactgame.polyhedra.highs import basic_variables
from exactgame.polyhedra.lifting import Array
from exactgame.running import tick


class Side:
    """The game as one player sees it: payoffs are their own, divided by `scale`."""

    def __init__(self, game: HandsGame, player: int, sample: Point) -> None:
        self.game, self.player, self._sample = game, player, sample
        self._strips: list[tuple[Array, Array, Array, Array, list[Array]]] = []
        """The opponent's hands, the own hands over them, and the payoffs' primitives there."""
        self.walls: list[Term] = at_sample(game.hands, sample, self._decompose)
        """The opponent's hands at which a payoff changes its formula."""
        self.scale = 1.0
        sizes = np.abs(self._integrals(np.linspace(0, 1, 9), np.linspace(0.01, 0.99, 9)))
        self.scale = 8 * float(sizes.max(initial=0)) or 1.0

    def _decompose(self, case: Case) -> list[Term]:
        own = self.player

        def floats(amount: Amount) -> Array:
            """The coefficients, by the powers of the own hand and of the other."""
            rows = [coefficients(each, 1 - own) for each in coefficients(amount, own)]
            table = np.zeros((len(rows), max(map(len, rows))))
            for k, row in enumerate(rows):
                table[k, : len(row)] = [_float(near(case.term(x), self._sample, 64)) for x in row]
            return table

        def payoffs(cell: Cell) -> list[Amount]:
            return [primitive(cell.value(term), own) for term in self.game.payoffs.values()]

        found = spans(case, 1 - own, lambda cell: spans(cell, own, payoffs))
        self._strips = [
            (floats(start), floats(end), floats(low), floats(high), list(map(floats, primitives)))
            for start, end, strips in found
            for low, high, primitives in strips
        ]
        return [case.term(each.end) for each in found[:-1]]

    def _integrals(self, cuts: Array, hands: Array) -> Array:
        """For each payoff, hand of the opponent and cell, the integral over the cell."""
        tick()
        totals = np.zeros((len(self.game.payoffs), len(hands), len(cuts)))
        for start, end, low, high, primitives in self._strips:
            inside = (start[0, 0] <= hands) & (hands < end[0, 0])
            other = np.repeat(hands[inside, None], len(cuts), axis=1)
            own = np.clip(cuts, polyval2d(other, other, low), polyval2d(other, other, high))
            for total, table in zip(totals, primitives, strict=True):
                total[inside] += polyval2d(own, other, table)
        return np.diff(totals) * (1 - 2 * self.player) / self.scale

    def _blocks(self, cuts: Array, hands: Array) -> Iterator[tuple[int, int, Array]]:
        """The own sequence, the opponent's, and the mean payoffs by hand and cell."""
        means = self._integrals(cuts, hands) / np.diff(cuts)
        for pair, block in zip(self.game.payoffs, means, strict=True):
            yield pair[self.player], pair[1 - self.player], block

    def secured(self, cuts: Array, masses: Array) -> float:
        """About what these masses, by cell and sequence, get against a best reply."""
        hands, shares = _points(cuts, 8)
        totals = np.zeros((self.game.sequences(1 - self.player), len(hands)))
        for i, j, block in self._blocks(cuts, hands):
            totals[j] += block @ masses[:, i]
        for _, parent, actions in reversed(self.game.decisions[1 - self.player]):
            totals[parent] += totals[list(actions.values())].min(axis=0)
        return float(totals[0] @ shares) * self.scale

    def solved(self, cuts: Array, reward: float) -> Array | None:
        """The masses that secure most. The unknowns are they, and then what each reply leaves."""
        game, (hands, shares), cells = self.game, _points(cuts, 2), len(cuts) - 1
        own, other = game.decisions[self.player], game.decisions[1 - self.player]
        masses = np.arange(cells * game.sequences(self.player)).reshape(cells, -1)
        worths = masses.size + np.arange((len(other) + 1) * len(hands)).reshape(-1, len(hands))
        costs = np.zeros(masses.size + worths.size)
        costs[worths[-1]] = shares
        parts: list[list[tuple[Array, Any]]] = [[] for _ in range(game.sequences(1 - self.player))]
        parts[0].append((worths[-1, :, None], -1))
        for worth, (_, parent, actions) in zip(worths[:, :, None], other, strict=False):
            parts[parent].append((worth, 1))
            for j in actions.values():
                parts[j].append((worth, -1))
        errors = erring(other, np.zeros((len(parts), 1)))
        for i, j, block in self._blocks(cuts, hands):
            parts[j].append((np.broadcast_to(masses[:, i], block.shape), block))
            costs[masses[:, i]] += reward * errors[j] * (shares @ block)
        flows = [
            [(masses[:, [k]], 1), (masses[:, [*actions.values()]], -1)] for _, k, actions in own
        ]
        rows = [_stacked(each) for each in (*parts, *flows)]
        widths = np.concatenate([np.full(len(columns), columns.shape[1]) for columns, _ in rows])
        columns, entries = (np.concatenate([row[k].ravel() for row in rows]) for k in (0, 1))
        low, high = np.full(len(costs), -np.inf), np.full(len(costs), np.inf)
        low[masses] = 0
        low[masses[:, 0]] = high[masses[:, 0]] = np.diff(cuts)
        upper = np.where(np.arange(len(widths)) < len(parts) * len(hands), np.inf, 0)
        matrix, point = (np.append(0, widths.cumsum()), columns, entries), np.zeros(masses.size)
        limits = np.zeros(len(widths)), upper
        found = basic_variables(costs * cells, (low, high), matrix, limits, values=point)
        return (
            None
            if found is None or not np.allclose(point[masses[:, 0]], np.diff(cuts))
            else point[masses]
        )


def _float(number: Fraction) -> float:
    if abs(number) > 10**100:
        raise UndecidedError("a payoff is too large for the search, which uses floats")
    return float(number)


def _stacked(parts: Sequence[tuple[Array, Any]]) -> tuple[Array, Array]:
    """The columns and the entries of some rows, from blocks that stand side by side."""
    entries = [np.broadcast_to(entry, columns.shape) for columns, entry in parts]
    return np.hstack([columns for columns, _ in parts]), np.hstack(entries).astype(float)


def _points(cuts: Array, count: int) -> tuple[Array, Array]:
    """So many Gauss points in each cell, and their weights."""
    places, weights = np.polynomial.legendre.leggauss(count)
    lengths = np.diff(cuts)[:, None]
    return (cuts[:-1, None] + lengths * (places + 1) / 2).ravel(), (lengths * weights / 2).ravel()
