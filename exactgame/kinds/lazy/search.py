"""Trees too large to build: keep each player to a few sequences, and add those that do better.

Source: Bošanský, Kiekintveld, Lisý and Pěchouček, An exact double-oracle algorithm for zero-sum
extensive-form games with imperfect information (2014). Here self-play in floats picks the sequences
to add, and the exact bounds of `supports` decide when there are enough.
"""

import itertools
from fractions import Fraction

import numpy as np

from exactgame.exact.numbers import to_fraction
from exactgame.games.base import PLAYERS
from exactgame.games.rules.lazy import LazyGame
from exactgame.games.tree import Behaviour
from exactgame.kinds.lazy.exploring import Explored
from exactgame.kinds.tree.search import supports
from exactgame.kinds.tree.search.regret import Array, FloatForm, SelfPlay
from exactgame.running import progress

_FIRST_ROUNDS = 20
_IN_EARNEST = 0.01
"""Better actions are sought at the decisions that have this weight, and along the best reply."""


def solve_lazily(game: LazyGame, floats: bool) -> tuple[Fraction, tuple[Behaviour, Behaviour]]:
    """The value and optimal strategies.

    Each pass whose bounds differ adds to `needed`, so the passes end whatever the floats do.
    """
    search = _Search(Explored(game))
    needed = [np.zeros(1, bool)] * 2
    for attempt in itertools.count():
        guess = search.guess() if floats and attempt < supports.MAX_GUESSES else needed
        form = search.form
        needed = [search.padded(p, needed[p]) for p in PLAYERS]
        marked = [search.padded(p, guess[p]) | needed[p] for p in PLAYERS]
        kept = [supports.playable(form.trees[p], marked[p], search.kept[p]) for p in PLAYERS]
        weights = [search.padded(p, search.weights[p]) for p in PLAYERS] if floats else None
        bounds = supports.bounds(search.explored, form, kept, weights)
        if bounds[0][1].value + bounds[1][1].value == 0:
            first, second = (
                side.behaviour(part.weights(solution), game.order)
                for side, (part, solution) in zip(search.explored.sides, bounds, strict=True)
            )
            return to_fraction(bounds[0][1].value), (first, second)
        supports.learn(needed, bounds)
        search.keep(needed)
    raise AssertionError


class _Search:
    """Self-play on the kept sequences, which goes on from where it was as they grow."""

    def __init__(self, explored: Explored) -> None:
        self.explored = explored
        self._rounds = _FIRST_ROUNDS
        self._memories = [np.zeros((2, 1))] * 2
        self.weights = [np.ones(1)] * 2
        self._read()

    def _read(self) -> None:
        self.form = FloatForm.of(self.explored)
        self.kept = [np.zeros(tree.size, bool) for tree in self.form.trees]
        for marks, side in zip(self.kept, self.explored.sides, strict=True):
            marks[list(side.kept)] = True

    def padded(self, player: int, array: Array) -> Array:
        """The array, with zeros for the sequences that were found since it was made."""
        missing = self.form.trees[player].size - array.shape[-1]
        return np.concatenate([array, np.zeros((*array.shape[:-1], missing), array.dtype)], -1)

    def keep(self, marked: list[Array]) -> bool:
        """Keep these sequences too, and say whether any was new."""
        new = [np.flatnonzero(marked[p] & ~self.kept[p]).tolist() for p in PLAYERS]
        if any(new):
            for player in PLAYERS:
                self.explored.keep(player, new[player])
            self._read()
        return any(new)

    def guess(self) -> list[Array]:
        """Grow and play until straying gains little, and play has cost as much as programs will."""
        while True:
            play, used = self._play()
            (inner, outer), better = self._gaps_and_better_actions()
            progress(f"{self.explored.nodes:,} nodes explored")
            if not (self.keep(better) and outer > 1.5 * inner + supports.TOLERANCE):
                self._rounds += self._rounds // 3
                if play.has_paid(used):
                    return used

    def _play(self) -> tuple[SelfPlay, list[Array]]:
        inside = self.form.meeting(self.kept)
        memories = [self.padded(p, self._memories[p]) for p in PLAYERS]
        play = SelfPlay(self.form.part(inside), [memories[p][:, inside[p]] for p in PLAYERS])
        used = [np.zeros_like(marks) for marks in inside]
        for player, marks in enumerate(play.play(self._rounds)):
            used[player][inside[player]] = marks
            memories[player][:, inside[player]] = play.memory(player)
            totals = np.zeros(len(inside[player]))
            totals[inside[player]] = play.totals[player] / play.totals[player][0]
            self.weights[player] = self.form.trees[player].completed(totals, self.kept[player])
        self._memories = memories
        return play, used

    def _gaps_and_better_actions(self) -> tuple[Array, list[Array]]:
        """What best replies gain if they keep to their sequences and if not, and where they go."""
        gaps, better = np.zeros(2), []
        for player, tree in enumerate(self.form.trees):
            kept, opposing = self.kept[player], self.weights[1 - player]
            gains = self.form.gains(player, opposing)
            gaps += [tree.best_totals(g)[0] for g in (np.where(kept, gains, -np.inf), gains)]
            best = np.zeros_like(kept)
            # Of equally good actions, take a kept one, or else the one that opens the fewest.
            openings = np.array(self.explored.sides[player].openings)
            bonus = np.where(kept, 1, -openings / (openings.max() + 1))
            best[tree.best_sequences(gains + supports.TOLERANCE * bonus)] = True
            places = self.form.places
            best &= tree.leading_to(places[player][opposing[places[1 - player]] > 0])
            reached = self.weights[player] > _IN_EARNEST
            reached[0] = True
            for level in tree.levels:
                reached[level.sequences] |= (
                    reached[level.parents][level.owners] & best[level.sequences]
                )
            better.append(reached)
        return gaps, better
