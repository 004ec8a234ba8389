"""The sequence form (Romanovskii, On reducing a game with perfect recall to a matrix game, 1962).

A player's *sequence* at a node is the list of their own moves on the way to it. A strategy gives
each sequence a weight, the probability of making all of those moves, and the expected payoff is
bilinear in the two players' weights. Sequence 0 is the empty one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import compress
from operator import mul
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from exactgame.errors import InputError
from exactgame.exact.numbers import to_mpq, to_rational
from exactgame.exact.terms import Expr, Term, evaluate, make
from exactgame.games.constrained import ConstrainedGame, Polytope
from exactgame.games.tree.parts import CHANCE, LEAF, ONE, ZERO, Behaviour, Strategy, pure_row
from exactgame.running import tick

if TYPE_CHECKING:
    from exactgame.games.tree.game import TreeGame

_LEAST_WEIGHT = mpq(1, 2**256)


@dataclass(slots=True)
class InformationTree:
    """One player's decisions, each after the one that leads to it.

    A decision is an information set together with a sequence that leads to it. With perfect recall
    each set is one decision.
    """

    infosets: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    """For each decision, the sequence that leads to it."""
    spans: list[range] = field(default_factory=list)
    """For each decision, the sequences that its actions make."""
    size: int = 1
    """The number of sequences."""
    lapse: int | None = None
    """The first node whose information set was met before, after other moves of the player."""

    def add(self, infoset: int, parent: int, actions: int) -> range:
        span = range(self.size, self.size + actions)
        self.infosets.append(infoset)
        self.parents.append(parent)
        self.spans.append(span)
        self.size += actions
        return span

    def __iter__(self) -> Iterator[tuple[int, int, range]]:
        return zip(self.infosets, self.parents, self.spans, strict=True)

    def weights(self, probabilities: Iterable[Iterable[Any]], one: Any = 1) -> list[Any]:
        """The weight of each sequence, given the probabilities at each decision."""
        weights = [one]
        for parent, row in zip(self.parents, probabilities, strict=True):
            reach = weights[parent]
            weights += [reach * probability for probability in row]
        return weights

    def best_totals(self, gains: Sequence[Any]) -> list[Any]:
        """The most that a plan can gain from each sequence on."""
        totals = list(gains)
        for parent, span in zip(reversed(self.parents), reversed(self.spans), strict=True):
            totals[parent] += max(totals[span.start : span.stop])
        return totals

    def best_actions(self, gains: Sequence[Any]) -> list[int]:
        """At each decision, the first action from which the most can be gained."""
        totals = self.best_totals(gains)
        return [max(span, key=totals.__getitem__) - span.start for span in self.spans]

    def polytope(self, labels: Sequence[str]) -> Polytope:
        """Romanovskii's quasi-strategies: each decision shares out the weight that leads to it."""
        shares = ({parent: -1, **dict.fromkeys(span, 1)} for _, parent, span in self)
        return Polytope(labels, ({0: 1}, *shares), (1,) + (0,) * len(self.spans))


class SequenceForm:
    """The information trees of both players and of chance, and the payoffs that they lead to."""

    def __init__(self, game: TreeGame) -> None:
        self.game = game
        self.trees = InformationTree(), InformationTree(), InformationTree()
        paying = list(map(bool, game.payoffs))
        self.amounts = list(compress(game.payoffs, paying))
        """The payoffs that are not zero."""
        self.places = [list(compress(own, paying)) for own in self._trace()]
        """For each of the two players and chance, their sequence at each of those payoffs."""
        self._defaults: dict[int, list[int]] = {}

    def _trace(self) -> tuple[list[int], ...]:
        """Grow the information trees, and give each mover's sequence at each node."""
        infosets, ends = self.game.infosets, self.game.ends
        first, second, third = sequences = tuple([0] * len(ends) for _ in self.trees)
        movers = [sequences[infoset.player] for infoset in infosets]
        parents, spans = [-1] * len(infosets), [range(0)] * len(infosets)
        repeats: dict[tuple[int, int], range] = {}
        for node, index in enumerate(self.game.nodes):
            if index == LEAF:
                continue
            own = movers[index]
            parent, span = own[node], spans[index]
            if parent != parents[index]:
                tick()
                tree, count = self.trees[infosets[index].player], len(infosets[index].actions)
                if not span:
                    parents[index] = parent
                    span = spans[index] = tree.add(index, parent, count)
                elif not (span := repeats.get((index, parent), range(0))):
                    span = repeats[index, parent] = tree.add(index, parent, count)
                    tree.lapse = tree.lapse or node
            a, b, c, child = first[node], second[node], third[node], node + 1
            for sequence in span:
                first[child], second[child], third[child] = a, b, c
                own[child] = sequence
                child = ends[child]
        return sequences

    @cached_property
    def numeric(self) -> bool:
        return not any(isinstance(term, Expr) for term in self.game.terms())

    @cached_property
    def chances(self) -> list[Any]:
        """The probability of each sequence of chance: an `mpq`, or a term if there are formulas."""
        tree = self.trees[CHANCE]
        rows = (self.game.infosets[index].probabilities for index in tree.infosets)
        if self.numeric:
            return tree.weights((map(to_mpq, row) for row in rows), mpq(1))
        return tree.weights(rows)

    @cached_property
    def payoffs(self) -> tuple[dict[int, Any], ...]:
        """The sparse payoff matrix, with entries of the same type as `chances`."""
        matrix: tuple[dict[int, Any], ...] = tuple({} for _ in range(self.trees[0].size))
        amounts = map(mul, map(self.chances.__getitem__, self.places[CHANCE]), self.amounts)
        for i, j, amount in zip(self.places[0], self.places[1], amounts, strict=True):
            row = matrix[i]
            row[j] = row[j] + amount if j in row else amount
        return matrix

    def labels(self, player: int) -> list[str]:
        """The name of each sequence, which is that of its last move."""
        names, infosets = self.game.infoset_names, self.game.infosets
        indices = self.trees[player].infosets
        return ["start", *(f"{names[k]}: {move}" for k in indices for move in infosets[k].choices)]

    def constrained(self) -> ConstrainedGame:
        rows = tuple(
            {j: a if isinstance(a, Expr) else to_rational(a) for j, a in row.items() if a}
            for row in self.payoffs
        )
        first, second = (self.trees[player].polytope(self.labels(player)) for player in (0, 1))
        return ConstrainedGame(rows, (first, second), title=self.game.title, where=self.game.where)

    def vector_of(self, player: int, strategy: Strategy) -> tuple[Term, ...]:
        """The weight that a behaviour strategy, or a mixture of plans, gives each sequence."""
        if isinstance(strategy, Mapping):
            return tuple(self._weights(player, strategy))
        totals: list[Term] = [0] * self.trees[player].size
        for weight, plan in strategy:
            used = self._weights(player, {name: {action: 1} for name, action in plan.items()})
            for sequence in compress(range(len(used)), used):
                totals[sequence] += weight
        return tuple(totals)

    def _weights(self, player: int, behaviour: Behaviour) -> list[Term]:
        def row(index: int) -> list[Term]:
            given = behaviour.get(self.game.infoset_names[index], {})
            return [given.get(action, 0) for action in self.game.infosets[index].choices]

        return self.trees[player].weights(map(row, self.trees[player].infosets))

    def strategy_of(
        self, player: int, vector: Sequence[Term], unreached: Sequence[int] | None = None
    ) -> Behaviour:
        """The behaviour strategy with these weights: each divided by the weight before it.

        At a decision of weight zero it takes the action that `unreached` gives, which by default
        is the best against an opponent who moves at random.
        """
        rows: dict[int, dict[str, Term]] = {}
        for decision, (index, parent, span) in enumerate(self.trees[player]):
            infoset = self.game.infosets[index]
            if reach := vector[parent]:
                shares = (_share(vector[sequence], reach) for sequence in span)
                rows[index] = dict(zip(infoset.choices, shares, strict=True))
            else:
                unreached = unreached or self._against_random(player)
                rows[index] = pure_row(infoset, unreached[decision])
        return {name: rows[index] for name, index in self.game.named_infosets[player].items()}

    def uniform(self, player: int) -> list[Any]:
        """The weights of a player who takes all actions with equal probability.

        None is left to fall below a floor, as in a very deep tree their digits would fill memory.
        """
        weights = [mpq(1)]
        for _, parent, span in self.trees[player]:
            weights += [max(weights[parent] / len(span), _LEAST_WEIGHT)] * len(span)
        return weights

    def gains(self, player: int, opposing: Sequence[Any]) -> list[Any]:
        """What each of the player's sequences earns them against the opponent's weights.

        Formulas are taken with each parameter at 1/2, as this only settles choices that are free.
        """
        gains = [mpq(0)] * self.trees[player].size
        for i, row in enumerate(self.payoffs):
            for j, entry in row.items():
                amount = _sample(entry) if isinstance(entry, Expr) else entry
                if player == 0:
                    gains[i] += amount * opposing[j]
                else:
                    gains[j] -= amount * opposing[i]
        return gains

    def _against_random(self, player: int) -> list[int]:
        if player not in self._defaults:
            gains = self.gains(player, self.uniform(1 - player))
            self._defaults[player] = self.trees[player].best_actions(gains)
        return self._defaults[player]


def _share(weight: Term, reach: Term) -> Term:
    if weight == 0 or weight == reach:
        return ONE if weight else ZERO
    share = make("/", weight, reach)
    return share if isinstance(share, Expr) else Fraction(share)


def _sample(formula: Expr) -> Term:
    try:
        return evaluate(formula, dict.fromkeys(formula.names, Fraction(1, 2)))
    except InputError:
        return 0
