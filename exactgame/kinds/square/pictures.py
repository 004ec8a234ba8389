"""A payoff on the unit square, with the atoms of the optimal strategies."""

from collections.abc import Callable

import numpy
from matplotlib.figure import Figure

from exactgame.checking.pieces import Piece
from exactgame.drawing.figures import formula, position
from exactgame.drawing.floats import evaluate_floats
from exactgame.errors import InputError
from exactgame.exact.points import real_at
from exactgame.exact.terms import symbol
from exactgame.games.base import PLAYERS
from exactgame.games.square import SquareGame
from exactgame.running import note


def payoff_map(game: SquareGame, solved: Callable[[], Piece | None]) -> Figure:
    """The payoff in colour. A line marks each atom, with its weight at the far edge."""
    if any(len(names) > 1 for names in game.names):
        raise InputError("the payoff can be drawn only if each player has one variable")
    (x,), (y,) = game.names
    spans = [[position(real_at(end)) for end in game.interval(name)] for name in (x, y)]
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
        atoms = piece.strategies[player].atoms
        places = [position(real_at(atom.at[0])) for atom in atoms]
        near = (axes.xaxis, axes.yaxis)[player]
        far = axes.secondary_yaxis("right") if player else axes.secondary_xaxis("top")
        for place in places:
            (axes.axvline, axes.axhline)[player](place, color="black", lw=1.6, clip_on=False)
        gap = (spans[player][1] - spans[player][0]) / 10
        ticks = dict(zip(places, (atom.at[0] for atom in atoms), strict=True))
        for at, end in zip(spans[player], game.interval((x, y)[player]), strict=True):
            if all(abs(at - place) > gap for place in places):
                ticks[at] = end
        near.set_ticks(list(ticks), list(map(formula, ticks.values())))
        far.set_ticks(places, [formula(atom.weight) for atom in atoms])
        (far.set_xlabel, far.set_ylabel)[player](f"player {player + 1}'s weights")
    return figure
