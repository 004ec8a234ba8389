"""Nearly optimal play in floats, which only suggests the sequences that an exact solution uses.

Source: Farina, Kroer and Sandholm, Faster game solving via predictive Blackwell approachability
(2021), whose method is called PCFR+.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from exactgame.games.tree import CHANCE
from exactgame.games.tree.sequences import InformationTree
from exactgame.running import tick

Array: TypeAlias = Any

_NEGLIGIBLE = 1e-6
_LEVEL_COST = 3_000
"""What a level costs in a round of self-play, counted in payoffs."""


class ExactForm(Protocol):
    """What the solvers of large trees read of a `SequenceForm`."""

    @property
    def trees(self) -> Sequence[InformationTree]: ...
    @property
    def places(self) -> Sequence[Sequence[int]]: ...
    @property
    def amounts(self) -> Sequence[Any]: ...
    @property
    def chances(self) -> Sequence[Any]: ...


def ranks(marked: Array) -> Array:
    """For each marked place, how many marked places come before it."""
    return marked.cumsum() - 1


class _Level(NamedTuple):
    """The decisions that lie equally deep in an information tree."""

    sequences: Array
    starts: Array
    """For each decision, where its sequences start among those of the level."""
    owners: Array
    """For each sequence, the place of its decision among those of the level."""
    parents: Array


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
        return _Level(sequences, starts, owners, self.parents[decisions])

    def weights(self, probabilities: list[Array]) -> Array:
        """The weight of each sequence, from the probabilities of each level."""
        weights = np.ones(self.size)
        for level, shares in zip(self.levels, probabilities, strict=True):
            weights[level.sequences] = weights[level.parents][level.owners] * shares
        return weights

    def completed(self, weights: Array, kept: Array) -> Array:
        """The weights, with the kept actions equally likely at each decision that has none."""
        shares = np.where(weights > _NEGLIGIBLE**1.5, weights, 1e-30 * kept + 1e-90)
        weights = self.weights([_shared(level, shares[level.sequences]) for level in self.levels])
        return np.where(weights > _NEGLIGIBLE**2, weights, 0)

    def subtree(self, marked: Array) -> InformationTree:
        counts = np.bincount(self.owners[marked][1:], minlength=len(self.counts))
        kept = np.flatnonzero(counts)
        parents = ranks(marked)[self.parents[kept]]
        part = InformationTree()
        for decision in zip(kept.tolist(), parents.tolist(), counts[kept].tolist(), strict=True):
            part.add(*decision)
        return part

    def best_sequences(self, gains: Array) -> Array:
        """At each decision, the first sequence from which the most can be gained."""
        totals = self.best_totals(gains)
        worse = totals[1:] < np.maximum.reduceat(totals, self.starts)[self.owners[1:]]
        return np.minimum.reduceat(np.arange(1, self.size) + self.size * worse, self.starts - 1)

    def decisions_of(self, marked: Array) -> Array:
        """Marks the decisions that have a marked sequence."""
        return np.bincount(self.owners[1:], marked[1:], len(self.counts)) > 0

    def leading_to(self, sequences: Array) -> Array:
        """Marks all sequences of the decisions that are on the way to these."""
        ends = np.zeros(self.size)
        ends[sequences] = 1
        return np.append(True, self.decisions_of(self.best_totals(ends) > 0)[self.owners[1:]])

    def best_totals(self, gains: Array) -> Array:
        """The most that can be gained from each sequence on."""
        totals = gains.copy()
        for level in reversed(self.levels):
            best = np.maximum.reduceat(totals[level.sequences], level.starts)
            np.add.at(totals, level.parents, best)
        return totals


def _shared(level: _Level, wishes: Array) -> Array:
    """Probabilities in proportion to the wishes."""
    return wishes / np.add.reduceat(wishes, level.starts)[level.owners]


class FloatForm:
    """The sequence form in floats, scaled so that its largest entry is 1."""

    def __init__(self, trees: Sequence[InformationTree], places: list[Array], gains: Array) -> None:
        self.trees = Levels(trees[0]), Levels(trees[1])
        self.places = places
        self.amounts = gains, -gains
        """For each player, what each payoff gains them, times its chance."""

    @staticmethod
    def of(form: ExactForm) -> FloatForm:
        places = [np.fromiter(own, int, len(own)) for own in form.places]
        distinct: set[Any] = set(form.amounts)
        largest = max(map(abs, distinct), default=1)
        scaled = {amount: float(amount / largest) for amount in distinct}
        amounts = np.fromiter(map(scaled.__getitem__, form.amounts), float, len(form.amounts))
        amounts *= np.array([float(chance) for chance in form.chances])[places[CHANCE]]
        return FloatForm(form.trees, places, amounts / (np.abs(amounts).max(initial=0) or 1))

    def meeting(self, kept: list[Array]) -> list[Array]:
        """The kept sequences, but for whole decisions after which two kept ones pay nothing."""
        cells = kept[0][self.places[0]] & kept[1][self.places[1]]
        return [kept[p] & self.trees[p].leading_to(self.places[p][cells]) for p in (0, 1)]

    def part(self, marked: list[Array]) -> FloatForm:
        """The game in which both players keep to their marked sequences."""
        cells = marked[0][self.places[0]] & marked[1][self.places[1]]
        trees = [self.trees[p].subtree(marked[p]) for p in (0, 1)]
        places = [ranks(marked[p])[self.places[p][cells]] for p in (0, 1)]
        return FloatForm(trees, places, self.amounts[0][cells])

    def gains(self, player: int, opposing: Array) -> Array:
        """What each of the player's sequences earns them against the opponent's weights."""
        earned = self.amounts[player] * opposing.take(self.places[1 - player])
        return np.bincount(self.places[player], earned, self.trees[player].size).astype(float)


class _Learner:
    """One player, who matches their regrets, and predicts that the last ones will repeat."""

    def __init__(self, tree: Levels, memory: Array) -> None:
        self._tree = tree
        self._regrets = [memory[0][level.sequences] for level in tree.levels]
        self._shares = [_shared(level, memory[1][level.sequences] + 1e-30) for level in tree.levels]
        self.weights = tree.weights(self._shares)

    def memory(self) -> Array:
        """Each sequence's regret and probability."""
        memory = np.zeros((2, self._tree.size))
        for level, *known in zip(self._tree.levels, self._regrets, self._shares, strict=True):
            memory[:, level.sequences] = known
        return memory

    def learn(self, gains: Array) -> None:
        """Update the strategy, from what each sequence gains against the opponent's latest one."""
        for depth, level in reversed(list(enumerate(self._tree.levels))):
            options = gains[level.sequences]
            worth = np.add.reduceat(options * self._shares[depth], level.starts)
            regret = options - worth[level.owners]
            self._regrets[depth] = np.maximum(self._regrets[depth] + regret, 0)
            wishes = np.maximum(self._regrets[depth] + regret, 0) + 1e-30
            self._shares[depth] = _shared(level, wishes)
            np.add.at(gains, level.parents, worth)
        self.weights = self._tree.weights(self._shares)


class SelfPlay:
    """Two learners, who take turns."""

    def __init__(self, game: FloatForm, memories: Sequence[Array] = ()) -> None:
        self._game = game
        memories = memories or [np.zeros((2, tree.size)) for tree in game.trees]
        self._learners = list(map(_Learner, game.trees, memories))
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

    def memory(self, player: int) -> Array:
        """What another `SelfPlay` needs to go on from here."""
        return self._learners[player].memory()

    def has_paid(self, used: list[Array]) -> bool:
        """Whether play has cost about as much as programs will, on the sequences in use.

        A program takes time in proportion to the product of the two players' numbers of them.
        """
        levels = sum(tree.size + _LEVEL_COST * len(tree.levels) for tree in self._game.trees)
        cost = len(self._game.places[0]) + levels
        return bool(self.rounds * cost >= 4 * int(used[0].sum()) * int(used[1].sum()))
