"""Nearly optimal play in floats, which only suggests the sequences that an exact solution uses.

Source: Farina, Kroer and Sandholm, Faster game solving via predictive Blackwell approachability
(2021), whose method is called PCFR+.
"""

from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from exactgame.games.tree import CHANCE
from exactgame.games.tree.sequences import InformationTree, SequenceForm
from exactgame.running import tick

Array: TypeAlias = Any

_NEGLIGIBLE = 1e-6


class _Level(NamedTuple):
    """The decisions that lie equally deep in an information tree."""

    sequences: Array
    starts: Array
    """For each decision, where its sequences start among those of the level."""
    owners: Array
    """For each sequence, the place of its decision among those of the level."""
    parents: Array
    even: Array
    """For each sequence, one over the number of actions at its decision."""


class Levels:
    """An information tree, cut into levels so that each step is one operation on arrays."""

    def __init__(self, tree: InformationTree) -> None:
        self.size = tree.size
        self.parents = np.array(tree.parents, int)
        self.counts = np.fromiter(map(len, tree.spans), int, len(tree.spans))
        self.starts = self.counts.cumsum() - self.counts + 1
        self.owners = np.append(-1, np.repeat(np.arange(len(self.counts)), self.counts))
        """For each sequence, its decision."""
        depths = [0] * len(tree.spans) + [-1]
        for decision, above in enumerate(self.owners[self.parents].tolist()):
            depths[decision] = depths[above] + 1
        order = np.argsort(depths[:-1], kind="stable")
        edges = np.append(0, np.bincount(np.array(depths[:-1], int)).cumsum())
        self.levels = [self._level(order[start:stop]) for start, stop in pairwise(edges)]

    def _level(self, decisions: Array) -> _Level:
        counts = self.counts[decisions]
        starts = counts.cumsum() - counts
        owners = np.repeat(np.arange(len(decisions)), counts)
        sequences = np.arange(len(owners)) + (self.starts[decisions] - starts)[owners]
        return _Level(sequences, starts, owners, self.parents[decisions], 1 / counts[owners])

    def weights(self, probabilities: list[Array]) -> Array:
        """The weight of each sequence, from the probabilities of each level."""
        weights = np.ones(self.size)
        for level, shares in zip(self.levels, probabilities, strict=True):
            weights[level.sequences] = weights[level.parents][level.owners] * shares
        return weights

    def best_sequences(self, gains: Array) -> Array:
        """At each decision, the first sequence from which the most can be gained."""
        by_total = np.lexsort((-self.best_totals(gains)[1:], self.owners[1:]))
        return by_total[self.starts - 1] + 1

    def decisions_of(self, marked: Array) -> Array:
        """Marks the decisions that have a marked sequence."""
        return np.bincount(self.owners[1:], marked[1:], len(self.counts)) > 0

    def best_totals(self, gains: Array) -> Array:
        """The most that can be gained from each sequence on."""
        totals = gains.copy()
        for level in reversed(self.levels):
            best = np.maximum.reduceat(totals[level.sequences], level.starts)
            np.add.at(totals, level.parents, best)
        return totals


class FloatForm:
    """The sequence form in floats, scaled so that its largest entry is 1."""

    def __init__(self, form: SequenceForm) -> None:
        self.trees = Levels(form.trees[0]), Levels(form.trees[1])
        self.places = [np.fromiter(own, int, len(own)) for own in form.places]
        distinct: set[Any] = set(form.amounts)
        largest = max(map(abs, distinct), default=1)
        scaled = {amount: float(amount / largest) for amount in distinct}
        amounts = np.fromiter(map(scaled.__getitem__, form.amounts), float, len(form.amounts))
        amounts *= np.array([float(chance) for chance in form.chances])[self.places[CHANCE]]
        amounts /= np.abs(amounts).max(initial=0) or 1
        self.amounts = amounts, -amounts
        """For each player, what each payoff gains them, times its chance."""

    def gains(self, player: int, opposing: Array) -> Array:
        """What each of the player's sequences earns them against the opponent's weights."""
        earned = self.amounts[player] * opposing.take(self.places[1 - player])
        return np.bincount(self.places[player], earned, self.trees[player].size).astype(float)


class _Learner:
    """One player, who matches their regrets, and predicts that the last ones will repeat."""

    def __init__(self, tree: Levels) -> None:
        self._tree = tree
        self._regrets = [np.zeros(len(level.sequences)) for level in tree.levels]
        self._shares = [level.even for level in tree.levels]
        self.weights = tree.weights(self._shares)

    def learn(self, gains: Array) -> None:
        """Update the strategy, from what each sequence gains against the opponent's latest one."""
        for depth, level in reversed(list(enumerate(self._tree.levels))):
            options = gains[level.sequences]
            worth = np.add.reduceat(options * self._shares[depth], level.starts)
            regret = options - worth[level.owners]
            self._regrets[depth] = np.maximum(self._regrets[depth] + regret, 0)
            wishes = np.maximum(self._regrets[depth] + regret, 0) + 1e-30
            self._shares[depth] = wishes / np.add.reduceat(wishes, level.starts)[level.owners]
            np.add.at(gains, level.parents, worth)
        self.weights = self._tree.weights(self._shares)


class SelfPlay:
    """Two learners, who take turns."""

    def __init__(self, game: FloatForm) -> None:
        self._game = game
        self._learners = [_Learner(tree) for tree in game.trees]
        self.rounds = 0
        self.totals = [learner.weights.copy() for learner in self._learners]
        """For each player, a positive multiple of their average weights. Late rounds count more."""

    def play(self, rounds: int) -> list[Array]:
        """Play on, and mark for each player the sequences that these rounds use."""
        used = [np.zeros(tree.size, bool) for tree in self._game.trees]
        for _ in range(rounds):
            tick()
            self.rounds += 1
            for player, learner in enumerate(self._learners):
                learner.learn(self._game.gains(player, self._learners[1 - player].weights))
                self.totals[player] += self.rounds**2 * learner.weights
                used[player] |= learner.weights > _NEGLIGIBLE
        return used
