"""Where a player lacks perfect recall, and what that means for behaviour strategies."""

from exactgame.errors import excerpt
from exactgame.games.tree.game import TreeGame
from exactgame.games.tree.parts import LEAF


def forgetting(game: TreeGame, player: int) -> str:
    """A clause that names the first information set at which the player forgets; empty if none."""
    node = game.sequence_form().trees[player].lapse
    if node is None:
        return ""
    index = game.nodes[node]
    return (
        f"at the information set {excerpt(game.infoset_names[index])}, player {player + 1} cannot "
        f"tell {game.node_name(game.nodes.index(index))} from {game.node_name(node)}, although "
        "their own earlier moves or knowledge differ"
    )


def met_twice(game: TreeGame, player: int) -> str:
    """The name of an information set of the player that one play meets twice; empty if none.

    A player who has such a set is called absent-minded.
    """
    if game.sequence_form().trees[player].lapse is None:
        return ""
    open_until: dict[int, int] = {}
    for node, index in enumerate(game.nodes):
        if index != LEAF and game.infosets[index].player == player:
            if node < open_until.get(index, 0):
                return game.infoset_names[index]
            open_until[index] = game.ends[node]
    return ""
