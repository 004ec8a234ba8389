"""A player's lines with their chances held fixed, which makes an automaton of many states."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, product
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactgame.checking.delay.endless import Potentials
from exactgame.checking.delay.process import Node
from exactgame.errors import UndecidedError
from exactgame.kinds.delay.search.envelopes import Array, Envelope, crossings, thinned
from exactgame.kinds.delay.search.iteration import (
    Iteration,
    Precision,
    Worth,
    count_of,
    decimal_unit,
    in_decimals,
    levelled,
    rises,
)
from exactgame.kinds.delay.search.potentials import Side
from exactgame.running import tick

NOISE = Precision(mpq(1, 10**15), floats=True)
"""It drops only the lines that rounding may have made."""
ROUGHEST = 1e-6
"""The most that may be lost at a belief that play does not seem to reach."""
ROUNDS = 25
MAX_ROUNDS = 400
MAX_LINES = 600_000


class Frozen:
    """A player's worth if they keep to the chances that their lines have."""

    def __init__(
        self, iteration: Iteration, player: int, worths: Sequence[Worth], error: float
    ) -> None:
        self.iteration, self.player, self.error = iteration, player, error
        self.others, own = worths[1 - player], worths[player]
        self.worth = own
        for _ in range(MAX_ROUNDS):
            later = iteration.earlier(1 - player, self.worth, NOISE, self.others)
            ends = {x: iteration.targets(x, 1 - player) for x in own}
            after = {x: iteration.best(player, ends[x], later, NOISE, own[x].steps) for x in own}
            (self.gain, high), self.worth = rises(self.worth, after), levelled(after)
            if high - self.gain <= error:
                break

    def _transitions(self) -> tuple[Array, Array, Array, Array]:
        """From each line and unseen step: the next line, its chance, and the best reply."""
        iteration, worth, found = self.iteration, self.worth, []
        firsts = dict(
            zip(worth, accumulate((len(w.lines) for w in worth.values()), initial=0), strict=False)
        )
        for x, part in worth.items():
            for told, y in enumerate(iteration.targets(x, 1 - self.player)):
                sources = 2 * (firsts[x] + np.arange(len(part.lines))) + told
                ends = iteration.targets(y, self.player)
                beliefs, sides, shares = crossings([worth[z] for z in ends], part.steps)
                for (k, z), (lines, share) in product(
                    enumerate(ends), zip(sides, (shares, 1 - shares), strict=True)
                ):
                    found.append(
                        (sources, firsts[z] + lines[:, k], part.steps[:, k] * share, beliefs)
                    )
        sources, targets, chances, beliefs = map(np.concatenate, zip(*found, strict=True))
        return sources, targets, chances, beliefs

    def thinned(self, spare: float) -> Frozen:
        """With fewer lines, by how often each is drawn against a best reply, for so much gain."""
        sources, targets, chances, beliefs = self._transitions()
        count = count_of(self.worth)
        mass = np.full(2 * count, 1 / (2 * count))
        for _ in range(2 * ROUNDS):
            tick()
            flows = mass[sources] * chances
            parts = [np.bincount(targets, flows * p, count) for p in (1 - beliefs, beliefs)]
            mass = (mass + 7 * np.stack(parts, axis=1).ravel()) / 8
        sizes = np.cumsum([len(part.lines) for part in self.worth.values()])
        uses = dict(zip(self.worth, np.split(mass[::2] + mass[1::2], sizes), strict=False))
        for cost in 30 * spare / count / 1.5 ** np.arange(30):
            fewer = {x: thinned(part, uses[x], cost, ROUGHEST) for x, part in self.worth.items()}
            if sum(uses[x] @ _drops(part, fewer[x]) for x, part in self.worth.items()) <= spare:
                break
        worths = [self.others, fewer] if self.player else [fewer, self.others]
        return Frozen(self.iteration, self.player, worths, self.error)

    def side(self) -> Side:
        """The automaton. Its lines are its biases, and the gain is the least that they leave."""
        iteration, player, span = self.iteration, self.player, self.iteration.span
        second = self.worth if player else iteration.earlier(1, self.worth, NOISE, self.others)
        opening, rounding = iteration.best(0, [0], second, NOISE), in_decimals(self.error / 50)
        built = iteration.automaton(
            player, [self.worth], opening, rounding, MAX_LINES, endless=True
        )
        if built is None:
            raise UndecidedError("the automata grow too large")
        automaton, lines = built
        unit, steps = decimal_unit(mpq(self.error) * span / 50), iteration.board.moves[1 - player]
        biases = {}
        for name, (x, line) in ((name, each) for name, each in lines.items() if each):
            for step, y, promise in zip(
                steps, iteration.targets(x, 1 - player), line.tolist(), strict=True
            ):
                biases[Node(name, y, step)] = mpq(promise) * span // unit * unit
        if not player:
            biases[Node("1", 0, None)] = (
                min(biases.values()) - 2 * span - abs(iteration.least)
            ) // 1
        offset = (-2 if player else 2) * iteration.least
        gain = (mpq(self._least_slack()) * span + offset) // unit * unit
        return Side(gain / 2, automaton, Potentials(dict.fromkeys(biases, gain), biases))

    def _least_slack(self) -> float:
        """Less a margin for all that is rounded."""
        iteration, (sources, targets, chances, _) = self.iteration, self._transitions()
        labels = NOISE.array(iteration.labels) * (-1 if self.player else 1)
        lines = np.concatenate([part.lines for part in self.worth.values()])
        rewards = np.concatenate(
            [
                np.stack(
                    [
                        labels[y] + part.steps @ labels[iteration.targets(y, self.player)]
                        for y in iteration.targets(x, 1 - self.player)
                    ],
                    axis=1,
                )
                for x, part in self.worth.items()
            ]
        )
        means = np.minimum(*(np.bincount(sources, chances * end[targets]) for end in lines.T))
        size = 2 + abs(lines).max()
        return float(
            (rewards.ravel() + means - lines.ravel()).min() - size * (self.error / 25 + 1e-15)
        )


def _drops(part: Envelope, fewer: Envelope) -> Any:
    """How far each line lies above the mixture of the fewer lines that has its slope."""
    slopes = (lines[:, 1] - lines[:, 0] for lines in (part.lines, fewer.lines))
    return part.lines[:, 0] - np.interp(next(slopes), next(slopes), fewer.lines[:, 0])
