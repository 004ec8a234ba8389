"""What each player does with each hand."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from exactgame.checking.pieces import Piece
from exactgame.drawing.figures import COLOURS, GREY, figure_of, own_axes, plain, position
from exactgame.errors import InputError
from exactgame.exact.points import real_at
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term
from exactgame.games.base import PLAYERS
from exactgame.games.hands import HandsGame, Stretch
from exactgame.kinds.hands.showing import intervals

MAX_BARS = 40
_HEIGHT = 0.5
_HATCHES = ("", "////", "....", "xxxx")
_LETTER = 0.017
"""About the width of a letter, as a share of the axis."""


def hands_picture(game: HandsGame, piece: Piece, given: Axes | None) -> Figure:
    axes = own_axes(given, (6.4, 0.6 + 0.75 * sum(map(len, game.decisions))))
    _draw(axes, game, piece)
    return figure_of(axes)


def _draw(axes: Axes, game: HandsGame, piece: Piece) -> None:
    """A bar for each information set, along the hands. Mixed play divides a bar by its height."""
    bars = [(player, each.name) for player in PLAYERS for each in game.decisions[player]]
    if not 0 < len(bars) <= MAX_BARS:
        raise InputError(f"a picture of hands has room for 1 to {MAX_BARS} information sets")
    used = (a for p, name in bars for each in piece.strategies[p][name] for a in each.row)
    looks: dict[str, dict[str, Any]] = {
        action: {
            "facecolor": (COLOURS[k % 8], 0.45),
            "hatch": _HATCHES[k // 8 % 4],
            "edgecolor": "white",
            "lw": 0,
        }
        for k, action in enumerate(dict.fromkeys(used))
    }
    for level, (player, name) in enumerate(bars):
        _bar(axes, level, piece.strategies[player][name], looks)
    labels = [f"Player {player + 1} at\n{plain(name)}" for player, name in bars]
    axes.set_yticks([level + _HEIGHT / 2 for level in range(len(bars))], labels)
    axes.set(xlim=(0, 1), ylim=(len(bars), -0.1), xlabel="the player's hand")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    keys = [Patch(**look) for look in looks.values()]
    names = list(map(plain, looks))
    if any(not each.row for player, name in bars for each in piece.strategies[player][name]):
        keys.append(Patch(fill=False, edgecolor=GREY, lw=0.6))
        names.append("not reached")
    axes.legend(
        keys,
        names,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=min(len(keys), 6),
        columnspacing=1.2,
        handlelength=1.2,
    )


def _bar(axes: Axes, level: int, stretches: Sequence[Stretch], looks: Mapping[str, Any]) -> None:
    ends: dict[float, Term] = {}
    for start, end, row in intervals(stretches):
        left, right = position(real_at(start)), position(real_at(end))
        ends |= {left: start, right: end}
        top = float(level)
        for action, weight in row.items():
            height = _HEIGHT * position(real_at(weight))
            axes.add_patch(Rectangle((left, top), right - left, height, **looks[action]))
            share = "" if weight == 1 else f" {position(real_at(weight)):.0%}"
            if len(text := plain(action) + share) * _LETTER < right - left and height > _HEIGHT / 3:
                axes.text(
                    (left + right) / 2, top + height / 2, text, ha="center", va="center", size=9
                )
            top += height
    axes.add_patch(
        Rectangle((0, level), 1, _HEIGHT, fill=False, edgecolor=GREY, lw=0.6, clip_on=False)
    )
    free = -1.0
    for place, end in sorted(ends.items()):
        if end in (0, 1):
            continue
        axes.plot([place] * 2, [level, level + _HEIGHT + 0.05], color="black", lw=0.6)
        text = (
            term_text(end)
            if len(term_text(end)) <= 7 and not isinstance(end, Expr)
            else f"≈{place:.3f}"
        )
        half = len(text) * _LETTER / 2
        if (middle := max(place, free + half)) < min(place + half, 1 + half / 2):
            axes.text(middle, level + _HEIGHT + 0.08, text, ha="center", va="top", size=9)
            free = middle + half
