"""Kuhn's theorem: with perfect recall, mixed and behaviour strategies reach the same nodes.

Source: Kuhn, Lectures on the Theory of Games (2003), section 3.7, Theorem 11.
"""

from collections.abc import Sequence

from exactgame.exact.numbers import Mpq, to_fraction, to_mpq
from exactgame.games.tree.game import TreeGame
from exactgame.games.tree.parts import Behaviour, Mixture, Strategy, WeightedPlan
from exactgame.running import tick


def to_behaviour(game: TreeGame, player: int, strategy: Strategy) -> Behaviour:
    """The behaviour strategy that gives each of the player's sequences the same weight."""
    form = game.sequence_form()
    return form.strategy_of(player, form.vector_of(player, strategy))


def to_mixture(game: TreeGame, player: int, strategy: Strategy) -> Mixture:
    """A mixture that gives each of the player's sequences the same weight.

    Each step takes out as much as it can of one plan, and so empties a sequence. The mixture thus
    has no more plans than there are sequences, where independent choices need exponentially many.
    """
    weights = [to_mpq(weight) for weight in game.sequence_form().vector_of(player, strategy)]
    mixture = []
    while weights[0]:
        tick()
        played, plan = _first_plan(game, player, weights)
        share = min(weights[sequence] for sequence in played)
        for sequence in played:
            weights[sequence] -= share
        mixture.append(WeightedPlan(to_fraction(share), plan))
    return tuple(mixture)


def _first_plan(
    game: TreeGame, player: int, weights: Sequence[Mpq]
) -> tuple[set[int], dict[str, str]]:
    """The plan that always takes the first action with weight left, and the sequences it plays."""
    played, actions = {0}, {}
    for index, parent, span in game.sequence_form().trees[player]:
        if parent in played:
            actions[index] = next(k for k, sequence in enumerate(span) if weights[sequence])
            played.add(span[actions[index]])
    names = game.infoset_names
    return played, {names[k]: game.infosets[k].choices[actions[k]] for k in sorted(actions)}
