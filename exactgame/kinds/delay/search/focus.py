"""Spend the lines where play goes. This serves two steps a player, in floats.

A line that is left out costs its height times how often play needs it. On most boards the beliefs
crowd on a thin set, so dropping lines by that product takes far fewer for the same bounds. The
lines are then rough in rare places, which an opponent could steer for. So each player's chances q
are frozen, and the iteration runs on until the promises of all the states agree with each other.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from exactgame.games.base import PLAYERS
from exactgame.kinds.delay.search.envelopes import Array, Envelope, thinned
from exactgame.kinds.delay.search.frozen import MAX_LINES, NOISE, ROUGHEST, ROUNDS, Frozen
from exactgame.kinds.delay.search.iteration import (
    Iteration,
    Worth,
    count_of,
    levelled,
)
from exactgame.kinds.delay.search.potentials import Side

FINEST = 5e-14
"""The least gap between the gains that floats can show, in units of the labels' span."""

Spread: TypeAlias = Sequence[tuple[Array, Array]]
"""How often beliefs are held: a sum of distribution functions, each by its knots and heights."""


class Focus:
    def __init__(self, iteration: Iteration, worths: Sequence[Worth]) -> None:
        self.iteration, self.worths = iteration, list(worths)
        self.cost = 1e-10
        even = [(np.array([0.0, 1.0]), np.array([0, 1 / len(worths[1])]))]
        self.spreads: Mapping[int, Spread] = dict.fromkeys(worths[1], even)
        for _ in range(ROUNDS):
            self._onward(1)
            self._onward(0)

    def _onward(self, player: int) -> None:
        """Follow play through the player's move. As a line may be mixed with its neighbours, the
        opponent's belief is spread between their chances."""
        found: dict[int, list[tuple[Array, Array]]] = {y: [] for y in self.worths[1 - player]}
        for x, part in self.worths[player].items():
            use, corners = _use(part, self.spreads[x]), part.corners
            order = np.argsort(part.steps[:, 1])
            middles = (corners[1:] + corners[:-1]) / 2
            for y, chances in zip(self.iteration.targets(x, 1 - player), middles.T, strict=True):
                mass = (use * chances)[order]
                found[y].append(
                    (
                        np.concatenate([[-1e-9], part.steps[order, 1], [1 + 1e-9]]),
                        np.concatenate([[0], np.cumsum(mass) - mass / 2, [mass.sum()]]),
                    )
                )
        self.spreads = found

    def sides(self, target: float) -> tuple[list[Side], bool]:
        """Automata whose gains for a round differ by about the target, and whether they could."""
        target, error = max(target, FINEST), max(target / 40, FINEST / 8)
        while True:
            self._refine()
            frozen = [Frozen(self.iteration, p, self.worths, error) for p in PLAYERS]
            gap = -sum(each.gain for each in frozen)
            is_full = sum(map(count_of, self.worths)) > MAX_LINES or self.cost < 1e-21
            if gap <= target * 0.6 or is_full:
                break
            self.cost *= max(1e-3, (0.4 * target / gap) ** 1.3)
        spare = max(target * 0.85 - gap, gap / 3) / 2
        return [each.thinned(spare).side() for each in frozen], not is_full and target > FINEST

    def _refine(self) -> None:
        """Iterate, and keep the lines whose height times their likely use is above the cost."""
        for _, player in product(range(ROUNDS), (1, 0)):
            places, worth = self.worths[player], {}
            whole = self.iteration.earlier(player, self.worths[1 - player], NOISE, places)
            for x, part in whole.items():
                use = np.convolve(_use(part, self.spreads[x]), [1, 1, 1])[1:-1]
                worth[x] = thinned(part, use, self.cost, ROUGHEST)
            self.worths[player] = levelled(worth)
            self._onward(player)


def _use(part: Envelope, spread: Spread) -> Any:
    """How often each line is the best."""
    cuts = np.concatenate([[-1], part.corners[1:-1, 1], [2]])
    return np.diff(sum(np.interp(cuts, *each) for each in spread)).clip(min=0)
