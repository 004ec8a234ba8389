"""A game tree, from left to right, with its information sets and optimal play."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from exactgame.checking.pieces import Piece
from exactgame.drawing.figures import COLOURS, GREY, formula, plain
from exactgame.errors import InputError
from exactgame.exact.terms import Term
from exactgame.games.tree import CHANCE, LEAF, TreeGame
from exactgame.running import note

MAX_LEAVES = 120
MAX_DEPTH = 30

_ROW, _COLUMN, _FORK, _LANE, _SHORT_LEAF = 0.27, 1.3, 0.25, 0.1, 0.3
_MARKERS = ("o", "s", "D")
_COLOURS = (COLOURS[0], COLOURS[1], "black")


def tree_picture(game: TreeGame, solved: Callable[[], Piece | None]) -> Figure:
    places = _layout(game)
    width, height = (max(abs(place[axis]) for place in places) for axis in (0, 1))
    figure = Figure(figsize=(width + 0.9, height + 0.6))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-0.3, width + 0.6), ylim=(-height - 0.3, 0.3))
    axes.axis("off")
    play = _optimal_play(game, solved)
    totals: dict[int, Term] = {0: game.payoffs[0]}
    members = defaultdict(list)
    for node, index in enumerate(game.nodes):
        x, y, _, _ = places[node]
        if index == LEAF:
            axes.text(x + 0.06, y, _small(totals[node]), va="center")
            continue
        infoset = game.infosets[index]
        members[index].append(places[node])
        axes.plot(x, y, _MARKERS[infoset.player], color=_COLOURS[infoset.player], ms=5, zorder=4)
        chances: Any = infoset.probabilities or play.get(index) or [None] * len(infoset.actions)
        for child, action, chance in zip(
            game.children(node), infoset.actions, chances, strict=True
        ):
            totals[child] = totals[node] + game.payoffs[child]
            _draw_move(axes, places[node], places[child], infoset.player, action, chance)
    for index, spots in members.items():
        if (player := game.infosets[index].player) != CHANCE:
            _draw_infoset(axes, spots, _COLOURS[player], game.infosets[index].label)
    _add_key(axes, game, bool(play))
    return figure


class _Place(NamedTuple):
    """A node's place in inches, and the sides of the band that the nodes of its depth share."""

    x: float
    y: float
    left: float
    right: float


def _layout(game: TreeGame) -> list[_Place]:
    """A row for each leaf, and a parent midway between its children."""
    leaves = game.nodes.count(LEAF)
    if leaves > MAX_LEAVES:
        raise InputError(f"the tree has {leaves:,} leaves, and at most {MAX_LEAVES} are drawn")
    depths, rows, row = [0] * game.size, [0.0] * game.size, 0
    for node, index in enumerate(game.nodes):
        rows[node], row = row, row + (index == LEAF)
        for child in game.children(node):
            depths[child] = depths[node] + 1
    if max(depths) > MAX_DEPTH:
        raise InputError(f"the tree is {max(depths):,} moves deep; at most {MAX_DEPTH} are drawn")
    for node in reversed(range(game.size)):
        if children := list(game.children(node)):
            rows[node] = (rows[children[0]] + rows[children[-1]]) / 2
    lanes, counts = _lanes(game, depths, rows)
    lefts = [0.0]
    for count in counts:
        lefts.append(lefts[-1] + _COLUMN + _LANE * (count - 1))
    places = []
    for node, depth in enumerate(depths):
        left = lefts[depth]
        x = left - _SHORT_LEAF if game.nodes[node] == LEAF else left + _LANE * lanes[node]
        places.append(_Place(x, -rows[node] * _ROW, left, lefts[depth + 1] - _COLUMN))
    return places


def _lanes(game: TreeGame, depths: list[int], rows: list[float]) -> tuple[list[int], list[int]]:
    """Each node's lane, and each depth's count of lanes. Sets that overlap get different ones."""
    members = defaultdict(list)
    for node, index in enumerate(game.nodes):
        if index != LEAF and game.infosets[index].player != CHANCE:
            members[index, depths[node]].append(node)
    lanes = [0] * game.size
    last_rows: list[list[float]] = [[-1.0] for _ in range(max(depths) + 1)]
    for (_, depth), nodes in members.items():
        taken = last_rows[depth]
        lane = next((k for k, last in enumerate(taken) if last < rows[nodes[0]]), len(taken))
        taken[lane : lane + 1] = [rows[nodes[-1]]]
        for node in nodes:
            lanes[node] = lane
    return lanes, list(map(len, last_rows))


def _optimal_play(
    game: TreeGame, solved: Callable[[], Piece | None]
) -> Mapping[int, list[Fraction]]:
    """The probabilities at each information set, where behaviour strategies solve the game."""
    if not game.is_numeric or not game.perfect_recall:
        cause = "has free parameters" if game.perfect_recall else "lacks perfect recall"
        note(f"the tree {cause}, so it is drawn without optimal play")
        return {}
    if (solution := solved()) is None:
        return {}
    return {
        index: [strategy[name][choice] for choice in game.infosets[index].choices]
        for strategy, named in zip(solution.strategies, game.named_infosets, strict=True)
        for name, index in named.items()
    }


def _small(term: Term) -> str:
    return formula(term, 8).replace("dfrac", "frac")


def _draw_move(
    axes: Axes,
    start: _Place,
    end: _Place,
    player: int,
    action: str,
    chance: Term | None,
) -> None:
    played = player != CHANCE and chance is not None and chance != 0
    colour = _COLOURS[player] if played else GREY if chance == 0 else "black"
    xs, ys = [start.x, start.right + _FORK, end.x], [start.y, end.y, end.y]
    axes.plot(xs, ys, color=colour, linewidth=1.9 if played else 0.6, solid_joinstyle="round")
    label = plain(action) + ("" if chance in (None, 0, 1) else f"  {_small(chance)}")
    axes.text(xs[1] + 0.03, end.y + 0.045, label, fontsize=8.5, color=colour)


def _draw_infoset(axes: Axes, spots: list[_Place], colour: str, label: str) -> None:
    xs, ys, _, _ = zip(*spots, strict=True)
    axes.plot(xs, ys, color=colour, linestyle=(0, (3, 2)), linewidth=0.7)
    for spot in spots:
        place: Any = {"ha": "right", "va": "top", "fontsize": 7, "style": "italic"}
        axes.text(spot.left - 0.05, spot.y - 0.04, plain(label), color=colour, **place)


def _add_key(axes: Axes, game: TreeGame, with_play: bool) -> None:
    names = [*map(plain, game.players), "chance"]
    movers = sorted({infoset.player for infoset in game.infosets})
    keys = [
        Line2D([], [], marker=_MARKERS[p], color=_COLOURS[p], ls="", ms=5, label=names[p])
        for p in movers
    ]
    if not game.perfect_information:
        keys.append(Line2D([], [], color=GREY, ls=(0, (3, 2)), lw=0.7, label="information set"))
    if with_play:
        keys.append(Line2D([], [], color=GREY, lw=1.9, label="optimal play"))
    place: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": 5}
    axes.legend(handles=keys, fontsize=9, columnspacing=1, handletextpad=0.4, **place)
