"""What the pictures of strategies against a parameter share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exactgame.drawing.figures import COLOURS, formula, plain
from exactgame.errors import InputError
from exactgame.exact.terms import symbol

_MOST_CURVES = 24
_DASHES = ("solid", "dashed", "dotted", "dashdot")


def player_axes(given: Axes | Sequence[Axes] | None) -> list[Axes]:
    """The axes of each player: the caller's one or two, or a new figure's."""
    if given is None:
        return list(Figure(figsize=(5.4, 4.6)).subplots(2, 1, sharex=True))
    pair = [given, given] if isinstance(given, Axes) else list(given)
    if len(pair) != 2:
        raise InputError("ax is one axes, or one for each player")
    return pair


def telling_choices(choices: Sequence[str], weights: Sequence[Mapping[str, object]]) -> list[str]:
    """The labels to draw. Of many, those whose weight is always 0 or always 1 are left out, and so
    is the first of a pair, such as `K: pass` beside `K: bet`, which has what the other leaves."""
    labels = list(choices) or list(dict.fromkeys(label for each in weights for label in each))
    sets = Counter(label.rpartition(": ")[0] for label in labels)
    last = {label.rpartition(": ")[0]: label for label in labels}
    labels = [
        x
        for x in labels
        if not (owner := x.rpartition(": ")[0]) or sets[owner] != 2 or last[owner] == x
    ]
    if len(labels) > len(COLOURS):
        labels = [x for x in labels if {each.get(x, 0) for each in weights} not in ({0}, {1})]
    if len(labels) > _MOST_CURVES:
        raise InputError(
            f"{len(labels):,} weights vary, past {_MOST_CURVES}; draw a table with chosen actions"
        )
    return labels


def draw_choice(
    axes: Axes,
    xs: Sequence[float],
    ys: Sequence[float],
    k: int,
    player: int,
    label: str,
    pair: Sequence[Axes],
    marker: str = "",
) -> None:
    """Later curves are thinner, so that those which coincide can all be seen."""
    shared = pair[0] is pair[1]
    dashes: Any = _DASHES[(k // 6 + player * shared) % len(_DASHES)]
    name = f"{player + 1}: {plain(label)}" if shared else plain(label)
    axes.plot(
        xs,
        ys,
        color=COLOURS[k % 6],
        linestyle=dashes,
        linewidth=max(2.6 - 0.4 * (k % 6), 1),
        marker=marker,
        markersize=3.5,
        label=name,
    )


def finish_choices(axes: Axes, name: str, player: int, pair: Sequence[Axes]) -> None:
    axes.set_ylabel("weight" if pair[0] is pair[1] else f"player {player + 1}")
    pair[1].set_xlabel(formula(symbol(name)))
    if count := len(axes.get_legend_handles_labels()[1]):
        axes.legend(
            loc="center left", bbox_to_anchor=(1.01, 0.5), fontsize=9, ncols=1 + (count - 1) // 9
        )
