"""A basis from which to pivot when floats are not allowed, from self-play in whole numbers.

The method is that of `regret`, with probabilities in fixed point.
"""

from exactgame.games.base import PLAYERS
from exactgame.games.tree.sequences import InformationTree, SequenceForm
from exactgame.polyhedra.program import Basis
from exactgame.running import tick

_BITS = 28
_ROUNDS = 40
_RARE = 100
"""A sequence that is played less than once in so many times is left out."""


def crash_basis(form: SequenceForm) -> Basis:
    """For the first player's program: their sequences in use, and the opponent's as tight rows."""
    lines: list[list[list[tuple[int, int]]]] = [
        [[] for _ in range(form.trees[p].size)] for p in PLAYERS
    ]
    largest = max((abs(a) for row in form.payoffs for a in row.values()), default=0) or 1
    for i, row in enumerate(form.payoffs):
        for j, payoff in row.items():
            gain = int(payoff * 2**_BITS / largest)
            lines[0][i].append((j, -gain))
            lines[1][j].append((i, gain))

    def gains(player: int, opposing: list[int]) -> list[int]:
        earned = [0] * form.trees[player].size
        for weight, line in zip(opposing, lines[1 - player], strict=True):
            for k, gain in line if weight else ():
                earned[k] += weight * gain
        return earned

    learners = [_Learner(form.trees[player]) for player in PLAYERS]
    totals = [[0] * form.trees[player].size for player in PLAYERS]
    for done in range(_ROUNDS):
        tick()
        for player, learner in enumerate(learners):
            learner.learn(gains(player, learners[1 - player].weights))
            if 2 * done >= _ROUNDS:
                totals[player] = list(map(int.__add__, totals[player], learner.weights))
    columns, rows = (_in_use(form.trees[p], totals[p], gains(p, totals[1 - p])) for p in PLAYERS)
    first, second = form.trees[0], form.trees[1]
    rows += range(second.size, second.size + 1 + len(first.spans))
    columns += range(first.size, first.size + 1 + len(second.spans))
    return Basis(tuple(rows), tuple(columns))


def _in_use(tree: InformationTree, totals: list[int], gains: list[int]) -> list[int]:
    """The sequences that are played, and the best one at each decision that is not reached."""
    used = {sequence for sequence, total in enumerate(totals) if total * _RARE > totals[0]}
    bests = zip(tree.spans, tree.best_actions(gains), strict=True)
    return [*sorted(used), *(span[best] for span, best in bests if used.isdisjoint(span))]


class _Learner:
    def __init__(self, tree: InformationTree) -> None:
        self._tree = tree
        self._regrets = [0] * tree.size
        self._shares = [0, *(2**_BITS // len(span) for span in tree.spans for _ in span)]
        self._spread()

    def _spread(self) -> None:
        self.weights = [2**_BITS]
        for _, parent, span in self._tree:
            self.weights += [self.weights[parent] * self._shares[k] >> _BITS for k in span]

    def learn(self, gains: list[int]) -> None:
        regrets, shares = self._regrets, self._shares
        for parent, span in zip(self._tree.parents[::-1], self._tree.spans[::-1], strict=True):
            worth = sum([gains[k] * shares[k] for k in span]) >> _BITS
            gains[parent] += worth
            wishes = []
            for k in span:
                regrets[k] = max(regrets[k] + gains[k] - worth, 0)
                wishes.append(max(regrets[k] + gains[k] - worth, 0))
            if total := sum(wishes):
                shares[span.start : span.stop] = [(wish << _BITS) // total for wish in wishes]
        self._spread()
