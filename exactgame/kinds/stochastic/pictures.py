"""Each state's value, beside both players' strategies there."""

from itertools import cycle, islice

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Family
from exactgame.drawing.figures import COLOURS, GREY, formula, plain, position
from exactgame.errors import InputError
from exactgame.exact.points import near_at
from exactgame.games.base import PLAYERS
from exactgame.games.stochastic.game import Stationary, StochasticGame
from exactgame.kinds.stochastic.showing import MAX_SHOWN, state_amounts
from exactgame.running import note

_LEAST_LABELLED = 0.2


def state_bars(game: StochasticGame, piece: Piece | None) -> Figure:
    if piece is None:
        raise InputError("no exact value was found, so there is nothing to draw")
    values = dict(islice(state_amounts(piece).items(), MAX_SHOWN))
    if len(values) < len(game.states):
        note(f"the picture shows the first {len(values)} of {len(game.states):,} states")
    figure = Figure(figsize=(9, 1.1 + 0.36 * len(values)), layout="constrained")
    first, *others = figure.subplots(1, 3, sharey=True)
    heights = [position(near_at(value)) for value in values.values()]
    bars = first.barh(range(len(values)), heights, color=GREY, height=0.7)
    first.bar_label(bars, list(map(formula, values.values())), padding=3)
    first.set_yticks(range(len(values)), list(map(plain, values)))
    first.set(xlabel="value", ylim=(len(values) - 0.5, -0.5))
    first.use_sticky_edges = False
    first.margins(x=0.3)
    for player, axes in zip(PLAYERS, others, strict=True):
        axes.set(xlabel=f"player {player + 1}'s probabilities", xlim=(0, 1))
        if isinstance(strategy := piece.strategies[player], Family | None):
            axes.text(
                0.5,
                0.5,
                "no optimal stationary\nstrategy was found",
                ha="center",
                va="center",
                transform=axes.transAxes,
            )
        else:
            _draw_mixes(axes, game, player, strategy, list(values))
    return figure


def _draw_mixes(
    axes: Axes, game: StochasticGame, player: int, strategy: Stationary, names: list[str]
) -> None:
    for row, name in enumerate(names):
        left, labels = 0.0, game.states[game.positions[name]].labels(player)
        for label, weight, colour in zip(labels, strategy.mixes.get(name, ()), cycle(COLOURS)):
            width = position(near_at(weight))
            axes.barh(row, width, left=left, color=colour, alpha=0.45, height=0.7)
            if width >= _LEAST_LABELLED:
                text = f"{('row', 'column')[player]} {label}" if label.isdigit() else plain(label)
                axes.text(left + width / 2, row, text, ha="center", va="center", size=9)
            left += width
