"""Games in extensive form, held in flat arrays so that neither depth nor size needs recursion."""

from exactgame.games.tree.game import TreeGame
from exactgame.games.tree.parts import (
    CHANCE,
    LEAF,
    MAX_NODES,
    Behaviour,
    Infoset,
    Mixture,
    Strategy,
    WeightedPlan,
)

__all__ = [
    "CHANCE",
    "LEAF",
    "MAX_NODES",
    "Behaviour",
    "Infoset",
    "Mixture",
    "Strategy",
    "TreeGame",
    "WeightedPlan",
]
