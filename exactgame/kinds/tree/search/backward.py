"""Backward induction (Kuhn, Lectures on the Theory of Games, section 3.4, Theorem 9)."""

from collections.abc import Sequence
from operator import mul

from exactgame.exact.numbers import Mpq, to_mpq
from exactgame.games.tree import CHANCE, LEAF, Infoset, TreeGame
from exactgame.running import tick


def step(infoset: Infoset, options: Sequence[Mpq]) -> tuple[Mpq, int]:
    """What a move is worth, given what each action is worth, and a player's first best action."""
    if infoset.player == CHANCE:
        return sum(map(mul, options, infoset.probabilities)), 0
    best = (max, min)[infoset.player](options)
    return best, options.index(best)


def backward_induction(game: TreeGame) -> tuple[list[Mpq], dict[int, int]]:
    """Under perfect information: the value of each subtree, and a best action at each set."""
    values = list(map(to_mpq, game.payoffs))
    picks = {}
    for node in reversed(range(len(values))):
        if (index := game.nodes[node]) != LEAF:
            tick()
            options = [values[child] for child in game.children(node)]
            onward, picks[index] = step(game.infosets[index], options)
            values[node] += onward
    return values, picks
