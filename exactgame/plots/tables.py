"""A table's values, or its strategies, against its first parameter."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exactgame.drawing.figures import COLOURS, figure_of, formula, own_axes, position
from exactgame.errors import InputError
from exactgame.exact.points import real_at
from exactgame.exact.terms import free_names, symbol
from exactgame.plots.weights import draw_choice, finish_choices, player_axes, telling_choices
from exactgame.sweeps.columns import choices_of, chosen_action
from exactgame.sweeps.rows import term_in
from exactgame.sweeps.tables import Row, Sweep


def table_picture(table: Sweep, kind: str | None, given: Any) -> Figure:
    rows = [row for row in table.rows if not row.error]
    if not rows or any(free_names(row._value) for row in rows):
        raise InputError("a table is drawn only if its values are numbers")
    name, *others = rows[0]._point
    if kind == "strategies" or (kind is None and table._style.actions and not others):
        return _strategies(table, rows, given)
    if kind not in (None, "value"):
        raise InputError("a table has the pictures 'value' and 'strategies'")
    curves: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row._point[name]):
        key = ", ".join(f"{formula(symbol(x))} = {formula(row._point[x])}" for x in others)
        curves.setdefault(key.replace("dfrac", "frac"), []).append(row)
    axes = own_axes(given, (5.4, 3.5))
    for k, (label, own) in enumerate(curves.items()):
        heights = [position(real_at(row._value)) for row in own]
        xs = [position(row._point[name]) for row in own]
        axes.plot(
            xs,
            heights,
            "o-",
            color=COLOURS[k % len(COLOURS)],
            markersize=3.5,
            linewidth=1,
            label=label,
        )
    axes.set(xlabel=formula(symbol(name)), ylabel="value")
    _whole_ticks(axes, rows, name)
    if others:
        axes.legend(loc="center left", bbox_to_anchor=(1.01, 0.5))
    return figure_of(axes)


def _whole_ticks(axes: Axes, rows: Sequence[Row], name: str) -> None:
    if all(row._point[name].denominator == 1 for row in rows):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _strategies(table: Sweep, rows: Sequence[Row], given: Any) -> Figure:
    name, *others = rows[0]._point
    if others or "weights" not in rows[0]._record:
        raise InputError("this needs a table over one parameter, with strategies or actions")
    rows, pair = sorted(rows, key=lambda row: row._point[name]), player_axes(given)
    chosen = [chosen_action(rows[-1]._record, action) for action in table._style.actions]
    for player, axes in enumerate(pair):
        weights = [
            {x: term_in(row._record, w) for x, w in row._record["weights"][player]} for row in rows
        ]
        every = list(dict.fromkeys(x for row in rows for x in choices_of(row._record)[player]))
        labels = (
            [x for p, x in chosen if p == player] if chosen else telling_choices(every, weights)
        )
        for k, label in enumerate(labels):
            heights = [position(real_at(each.get(label, 0))) for each in weights]
            draw_choice(
                axes,
                [position(row._point[name]) for row in rows],
                heights,
                k,
                player,
                label,
                pair,
                "o",
            )
        finish_choices(axes, name, player, pair)
        _whole_ticks(axes, rows, name)
    return figure_of(pair[0])
