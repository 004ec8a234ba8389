"""A payoff on the unit square, with the optimal strategies."""

from collections.abc import Callable
from functools import partial

import numpy
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Family
from exactgame.drawing.figures import formula, position
from exactgame.drawing.floats import evaluate_floats
from exactgame.errors import InputError
from exactgame.exact.points import near_at
from exactgame.exact.terms import substitute, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.square import Density, SquareGame
from exactgame.running import note


def payoff_map(game: SquareGame, solved: Callable[[], Piece | None]) -> Figure:
    """The payoff in colour. A line marks each atom, with its weight at the far edge.

    A density stands on the near edge, drawn to its own scale.
    """
    if any(len(names) > 1 for names in game.names):
        raise InputError("the payoff can be drawn only if each player has one variable")
    (x,), (y,) = game.names
    spans = [[position(near_at(end)) for end in game.interval(name)] for name in (x, y)]
    xs, ys = numpy.meshgrid(*(numpy.linspace(low, high, 401) for low, high in spans))
    figure = Figure(figsize=(4.8, 4))
    axes = figure.subplots()
    payoffs = numpy.ma.masked_invalid(evaluate_floats(game.payoff, {x: xs, y: ys}))
    shading = axes.contourf(xs, ys, payoffs, 14, cmap="RdBu", alpha=0.75)
    figure.colorbar(shading, label="payoff to player 1", pad=0.16, shrink=0.85)
    axes.set(xlabel=formula(symbol(x)), ylabel=formula(symbol(y)), box_aspect=1)

    if (piece := solved()) is None:
        note("no exact solution was found, so only the payoff is drawn")
        return figure
    for player in PLAYERS:
        if isinstance(strategy := piece.strategies[player], Family):
            note(f"player {player + 1}'s family is drawn at {strategy.name} = {strategy.edge}")
            strategy = strategy.strategy.map_terms(
                partial(substitute, values={strategy.name: strategy.edge})
            )
        atoms = strategy.atoms
        for density in strategy.densities:
            _draw_density(axes, player, (x, y)[player], density, spans[1 - player])
        places = [position(near_at(atom.at[0])) for atom in atoms]
        near = (axes.xaxis, axes.yaxis)[player]
        far = axes.secondary_yaxis("right") if player else axes.secondary_xaxis("top")
        for place in places:
            (axes.axvline, axes.axhline)[player](place, color="black", lw=1.6, clip_on=False)
        gap = (spans[player][1] - spans[player][0]) / 10
        ticks = dict(zip(places, (atom.at[0] for atom in atoms), strict=True))
        inner = (end for each in strategy.densities for end in (each.start, each.end))
        for end in (*inner, *game.interval((x, y)[player])):
            at = position(near_at(end))
            if all(abs(at - place) > gap for place in ticks):
                ticks[at] = end
        near.set_ticks(list(ticks), list(map(formula, ticks.values())))
        far.set_ticks(places, [formula(atom.weight) for atom in atoms])
        if atoms:
            (far.set_xlabel, far.set_ylabel)[player](f"player {player + 1}'s weights")
    axes.set(xlim=spans[0], ylim=spans[1])
    if any(axes.get_legend_handles_labels()):
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.24), ncols=2, frameon=False)
    return figure


def _draw_density(
    axes: Axes, player: int, name: str, density: Density, across: list[float]
) -> None:
    along = numpy.linspace(position(near_at(density.start)), position(near_at(density.end)), 201)
    heights = evaluate_floats(density.formula, {name: along})
    heights = (
        across[0] + heights / heights[numpy.isfinite(heights)].max() * (across[1] - across[0]) / 4
    )
    fill = axes.fill_betweenx if player else axes.fill_between
    label = f"player {player + 1}'s density"
    fill(
        along,
        across[0],
        heights,
        facecolor="none",
        edgecolor="black",
        hatch=("|||", "---")[player],
        label=label,
    )
