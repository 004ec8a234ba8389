"""The conditions for a solution, where payoffs depend only on whose hand is higher.

Cut [0, 1] into cells, and let both players' strategies be constant on each. A sequence's *mass* in
a cell is its weight times the cell's length. What a sequence earns is then linear in the hand
within a cell, and its values at the cuts are linear in the opponent's masses. A sequence's *regret*
is what its last action loses against the best one. The strategies are optimal just if no sequence
has mass in a cell and regret at an end of it. That is a linear complementarity problem, even with
the lengths unknown, so rational payoffs give rational thresholds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Any, TypeAlias

import numpy as np

from exactgame.checking.hands.amounts import Amount, has_hands
from exactgame.checking.hands.cells import Cell, spans
from exactgame.checking.hands.signs import Case, at_sample
from exactgame.exact.terms import Point, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.hands import Decision, HandsGame
from exactgame.polyhedra.lifting import Array

Equation: TypeAlias = dict[int, Any]
"""Coefficients by unknown, in any field. The right side is 0, but 1 for the first equation."""


@dataclass(frozen=True)
class Showdown:
    decisions: Sequence[Sequence[Decision]]
    entries: Sequence[Sequence[tuple[int, int, Any, Any]]]
    """For each player: their sequence, the opponent's, and what they get with the higher hand and
    with the lower."""

    @cached_property
    def sizes(self) -> list[int]:
        return [1 + sum(len(each.actions) for each in own) for own in self.decisions]

    def map(self, change: Callable[[Any], Any]) -> "Showdown":
        entries = [[(i, j, change(a), change(b)) for i, j, a, b in own] for own in self.entries]
        return Showdown(self.decisions, entries)


def showdown_of(game: HandsGame, sample: Point) -> Showdown | None:
    """The game round the sample, in terms; None if more matters than whose hand is higher."""

    def work(case: Case) -> Showdown | None:
        def payoffs(cell: Cell) -> list[Amount]:
            return list(map(cell.value, game.payoffs.values()))

        first, *others = spans(case, 1, lambda cell: spans(cell, 0, payoffs))
        strips, diagonal = first.result, case.value(symbol(game.hands[1]))
        if others or [each.end for each in strips[:-1]] not in ([], [diagonal]):
            return None
        if any(has_hands(amount) for each in strips for amount in each.result):
            return None
        high, low = (map(case.term, strips[k].result) for k in (-1, 0))
        own = [(i, j, a, b) for (i, j), a, b in zip(game.payoffs, high, low, strict=True)]
        return Showdown(game.decisions, [own, [(j, i, -b, -a) for i, j, a, b in own]])

    return at_sample(game.hands, sample, work)


class System:
    """The linear equations on so many cells. The unknowns are numbered, in arrays by player.

    The mass of the empty sequence is the cell's length. Masses and regrets are not negative.
    """

    def __init__(self, game: Showdown, cells: int) -> None:
        self.game, self.cells, self.size = game, cells, 0
        self.masses = [self._unknowns(cells, size) for size in game.sizes]
        self.regrets = [self._unknowns(cells + 1, size) for size in game.sizes]
        self.bounded = self.size
        self.worths = [self._unknowns(cells + 1, len(own) + 1) for own in game.decisions]
        """At each cut, the most to be got from each decision on, and last from the whole game."""
        self.lengths = self.masses[0][:, 0]

    def _unknowns(self, height: int, width: int) -> Array:
        self.size += height * width
        return np.arange(self.size - height * width, self.size).reshape(height, width)

    def equations(self) -> Iterator[Equation]:
        yield dict.fromkeys(self.lengths.tolist(), 1)
        for first, second in zip(self.lengths.tolist(), self.masses[1][:, 0].tolist(), strict=True):
            yield {first: 1, second: -1}
        for player in PLAYERS:
            for mass, (_, parent, actions) in product(
                self.masses[player].tolist(), self.game.decisions[player]
            ):
                yield {mass[parent]: -1} | {mass[k]: 1 for k in actions.values()}
            yield from self._earnings(player)

    def _earnings(self, player: int) -> Iterator[Equation]:
        """What each sequence earns with the lowest hand, and its change across each cell."""
        decisions, masses = self.game.decisions[player], self.masses[1 - player].tolist()
        worths, regrets = self.worths[player].tolist(), self.regrets[player].tolist()
        signs: list[dict[int, int]] = [{} for _ in range(self.game.sizes[player])]
        signs[0][-1] = 1
        for number, (_, parent, actions) in enumerate(decisions):
            signs[parent][number] = -1
            for sequence in actions.values():
                signs[sequence][number] = 1
        lows: list[Equation] = [defaultdict(int) for _ in signs]
        rises: list[Equation] = [defaultdict(int) for _ in signs]
        for i, j, high, low in self.game.entries[player]:
            lows[i][j] += low
            rises[i][j] += high - low
        for i, own in enumerate(signs):
            earned = [
                {worth[number]: sign for number, sign in own.items()} | {regret[i]: -1}
                for worth, regret in zip(worths, regrets, strict=True)
            ]
            yield earned[0] | {mass[j]: -a for mass in masses for j, a in lows[i].items() if a}
            for (before, after), mass in zip(pairwise(earned), masses, strict=True):
                change = after | {k: -sign for k, sign in before.items()}
                yield change | {mass[j]: -a for j, a in rises[i].items() if a}

    def zeros(self, used: Sequence[Array], allowed: Sequence[Array] | None = None) -> set[int]:
        """The regrets of the sequences that each cell uses, and the masses that it rules out."""
        found: set[int] = set()
        for player, marks in enumerate(used):
            regrets, masses = self.regrets[player], self.masses[player]
            parts = masses[~(allowed or used)[player]], regrets[1:][marks], regrets[:-1][marks]
            found.update(*(each.tolist() for each in parts))
        return found
