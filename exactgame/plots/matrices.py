"""Pictures of a numeric game: the envelope, the optimal sets in a triangle, and the strategies."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exactgame.answers.extreme.numeric import iterate
from exactgame.answers.solving import optimum
from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Family
from exactgame.drawing.figures import COLOURS, GREY, figure_of, formula, own_axes, plain, position
from exactgame.errors import InputError
from exactgame.exact.parser import parse_term
from exactgame.exact.points import real_at
from exactgame.exact.terms import PI, substitute
from exactgame.games.base import PLAYERS, Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.base import FiniteKind
from exactgame.kinds.registry import kind_of
from exactgame.plots.weights import player_axes
from exactgame.report.text import line_text

_MOST_NAMED_LINES = 12
_MOST_BARS = 60
_CORNERS = ((0.0, 0.0), (1.0, 0.0), (0.5, math.sqrt(3) / 2))


def _choice(game: MatrixGame, player: int, index: int) -> str:
    given = (game.row_labels, game.column_labels)[player]
    named = given and not given[index].lstrip("-").isdigit()
    return plain(
        given[index] if named else f"{('row', 'column')[player]} {game.labels(player)[index]}"
    )


def envelope(game: MatrixGame, given: Axes | None = None) -> Figure:
    """The payoff of each reply against a mixture of two choices, and the guarantee that results."""
    if 2 not in game.shape:
        raise InputError("an envelope needs a matrix with two rows or two columns")
    player = game.shape.index(2)
    lines = list(zip(*game.numbers, strict=True)) if player == 0 else list(game.numbers)
    ends = [(position(second), position(first)) for first, second in lines]
    value = optimum(game).value
    best = sorted(vertex[0] for vertex in iterate(game, player))

    axes = own_axes(given, (5.2, 3.6))
    figure = figure_of(axes)
    for left, right in ends:
        axes.plot([0, 1], [left, right], color=GREY, linewidth=0.8)
    if len(lines) <= _MOST_NAMED_LINES:
        _name_lines(axes, ends, [_choice(game, 1 - player, k) for k in range(len(lines))])
    steps = sorted({k / 1000 for k in range(1001)} | set(map(position, best)))
    worst = (min, max)[player]
    heights = [worst(left + p * (right - left) for left, right in ends) for p in steps]
    axes.plot(steps, heights, color=COLOURS[0], linewidth=2.4, solid_joinstyle="miter")

    top, places = position(value), list(map(position, best))
    axes.plot(
        places, [top] * len(best), "o-", color=COLOURS[1], linewidth=3, clip_on=False, zorder=5
    )
    bottom = axes.get_ylim()[0]
    axes.vlines(places, bottom, top, color=COLOURS[1], linewidth=0.8, linestyles="dotted")
    axes.hlines(top, 0, places[0], color=COLOURS[1], linewidth=0.8, linestyles="dotted")
    axes.set(xlim=(0, 1), ylim=(bottom, None), ylabel="payoff to player 1")
    axes.set_xlabel(f"player {player + 1}'s probability of {_choice(game, player, 0)}")
    marked = [*best, *(end for end in (0, 1) if min(abs(end - p) for p in best) > Fraction(1, 30))]
    axes.set_xticks(list(map(position, marked)), list(map(formula, marked)))
    _mark_value(axes, value)
    return figure


def _name_lines(axes: Axes, ends: Sequence[tuple[float, float]], names: Sequence[str]) -> None:
    """Name each line at its right end, moving names up where they would collide."""
    low, high = axes.get_ylim()
    height = -math.inf
    for right, name in sorted(zip((right for _, right in ends), names, strict=True)):
        height = max(right, height + (high - low) / 18)
        leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.4, "relpos": (0, 0.5)}
        axes.annotate(
            name,
            (1, right),
            (1.04, height),
            va="center",
            fontsize=9,
            annotation_clip=False,
            arrowprops=leader,
        )


def _mark_value(axes: Axes, value: Fraction) -> None:
    (low, high), top = axes.get_ylim(), position(value)
    ticks = [t for t in axes.get_yticks() if low <= t <= high and abs(t - top) > (high - low) / 11]
    axes.set_yticks(
        [*ticks, top],
        [
            *(f"${t:g}$" for t in ticks),
            f"$v$ = {formula(value)}".replace("= $\\approx", "$\\approx"),
        ],
    )


def triangle(game: MatrixGame) -> Figure:
    """The optimal set of each player who has three choices, among all of their mixtures."""
    players = [player for player in PLAYERS if game.shape[player] == 3]
    if not players:
        raise InputError("a triangle needs a matrix with three rows or three columns")
    figure = Figure(figsize=(3.6 * len(players), 3.4))
    for axes, player in zip(
        figure.subplots(1, len(players), squeeze=False)[0], players, strict=True
    ):
        _draw_triangle(axes, game, player, list(iterate(game, player)))
    return figure


def _draw_triangle(axes: Axes, game: MatrixGame, player: int, vertices: list[Any]) -> None:
    axes.fill(*zip(*_CORNERS, strict=True), fill=False, linewidth=0.8)
    for k, corner in enumerate(_CORNERS):
        offset = (0, 9) if k == 2 else (0, -14)
        name = _choice(game, player, k)
        axes.annotate(name, corner, offset, textcoords="offset points", ha="center")
    points = [
        [
            sum(position(w) * c[axis] for w, c in zip(vertex, _CORNERS, strict=True))
            for axis in (0, 1)
        ]
        for vertex in vertices
    ]
    middle = [sum(axis) / len(points) for axis in zip(*points, strict=True)]
    order = sorted(
        range(len(points)),
        key=lambda k: math.atan2(points[k][1] - middle[1], points[k][0] - middle[0]),
    )
    xs, ys = zip(*(points[k] for k in order), strict=True)
    colour = COLOURS[player]
    axes.fill(xs, ys, facecolor=colour + "44", edgecolor=colour, linewidth=2, zorder=2)
    axes.plot(xs, ys, "o", color=colour, markersize=5, zorder=3)
    key = []
    for number, k in enumerate(order, 1):
        name = f"${'xy'[player]}_{{{number}}}$"
        offset = (5, 5) if points[k][0] >= middle[0] else (-14, 5)
        offset = (8, -5) if vertices[k][2] == 1 else offset
        axes.annotate(
            name, (xs[number - 1], ys[number - 1]), offset, textcoords="offset points", color=colour
        )
        weights = (formula(w).replace("dfrac", "frac") for w in vertices[k])
        key.append(f"{name} = ({', '.join(weights)})")
    axes.text(0.5, -0.14, "\n".join(key), ha="center", va="top", linespacing=1.7, fontsize=12)
    axes.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1), aspect="equal")
    axes.set_title(f"Optimal strategies of player {player + 1}")
    axes.axis("off")


def strategies(game: Game, piece: Piece, given: Sequence[Axes] | None = None) -> Figure:
    """A bar for each choice. Those that are not used keep their places, unless they are many."""
    if piece.value is None or any(x is None or isinstance(x, Family) for x in piece.strategies):
        raise InputError("a player has no optimal strategy that is known, so none is drawn")
    kind, sides = kind_of(game), []
    for player in PLAYERS:
        used, every = (
            kind.weights(game, player, piece.strategies[player]),
            kind.choices(game, player),
        )
        keeps = 0 < len(set(every)) == len(every) <= _MOST_BARS // 2
        sides.append([(label, dict(used).get(label, 0)) for label in every] if keeps else used)
    most = max(map(len, sides))
    if most > _MOST_BARS:
        raise InputError(f"a strategy uses {most:,} choices, and at most {_MOST_BARS} are drawn")
    if isinstance(given, Axes):
        raise InputError("this picture needs two axes, one for each player")
    size = (6.8, 1.1 + 0.28 * most)
    pair = (
        given
        if given is not None
        else Figure(size, layout="constrained").subplots(1, 2, sharex=True)
    )
    figure = figure_of(pair[0])
    for player, axes in enumerate(player_axes(pair)):
        weights = [substitute(parse_term(line_text(w)), {"pi": PI}) for _, w in sides[player]]
        places = range(len(weights))
        bars = axes.barh(
            places, [position(real_at(w)) for w in weights], 0.6, color=COLOURS[player]
        )
        axes.bar_label(bars, [formula(w, 8).replace("dfrac", "frac") for w in weights], padding=3)
        axes.set_yticks(places, [plain(label) for label, _ in sides[player]])
        axes.set(
            ylim=(most - 0.4, -0.6),
            xlabel=kind.weight if isinstance(kind, FiniteKind) else "probability",
            title=f"Player {player + 1}",
        )
        axes.margins(x=0.2)
    return figure
