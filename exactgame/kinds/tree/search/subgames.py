"""Subgames: the subtrees that cut through no information set, and so can be solved alone."""

from collections.abc import Mapping
from itertools import compress, count

from exactgame.exact.numbers import Mpq, to_rational
from exactgame.games.tree import CHANCE, LEAF, TreeGame


def subgame_roots(game: TreeGame) -> list[int]:
    """The nodes, other than leaves, at which a subgame starts, in order."""
    nodes, ends, size = game.nodes, game.ends, len(game.nodes)
    public = {index for index, infoset in enumerate(game.infosets) if infoset.player == CHANCE}
    first = dict(zip(reversed(nodes), range(size - 1, -1, -1), strict=True))
    last = dict(zip(nodes, count()))
    alone = public | {index for index, node in first.items() if node == last[index]} - {LEAF}
    public.add(LEAF)

    roots = []
    # Subtrees already scanned, nearest last, each with the extent of the sets that it meets.
    scanned: list[tuple[int, int, int]] = []
    for node in reversed(list(compress(count(), map(alone.__contains__, nodes)))):
        low = high = start = node
        met: set[int] = set()
        while scanned and scanned[-1][0] < ends[node]:
            inner, inner_low, inner_high = scanned.pop()
            low, high = min(low, inner_low), max(high, inner_high)
            met.update(nodes[start:inner])
            start = ends[inner]
        met.update(nodes[start : ends[node]])
        if met := met - public:
            low, high = (
                min(low, *map(first.__getitem__, met)),
                max(high, *map(last.__getitem__, met)),
            )
        scanned.append((node, low, high))
        if low == node and high < ends[node]:
            roots.append(node)
    return roots[::-1]


def subgame(game: TreeGame, root: int, solved: Mapping[int, Mpq]) -> tuple[TreeGame, list[int]]:
    """The subgame at `root`, in which each node of `solved` is a leaf that pays the amount given.

    With it comes, for each of its information sets, the index of that set in the whole game.
    """
    nodes, payoffs = [], []
    node = root
    while node < game.ends[root]:
        cut = node in solved
        nodes.append(LEAF if cut else game.nodes[node])
        payoffs.append(to_rational(solved[node]) if cut else game.payoffs[node])
        node = game.ends[node] if cut else node + 1
    kept = sorted(set(nodes) - {LEAF})
    moved = dict(zip(kept, count())) | {LEAF: LEAF}
    infosets = tuple(map(game.infosets.__getitem__, kept))
    return TreeGame(infosets, tuple(map(moved.__getitem__, nodes)), tuple(payoffs)), kept
