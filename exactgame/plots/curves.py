"""The value against one parameter, with its exact breakpoints."""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any, cast

import numpy
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exactgame.answers.solution import Solution
from exactgame.drawing.figures import COLOURS, GREY, figure_of, formula, own_axes, position
from exactgame.drawing.floats import evaluate_floats
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.algebraic import Real, real_term
from exactgame.exact.intervals import (
    LINE,
    Cut,
    Intervals,
    difference,
    intersection,
    is_point,
    is_univariate,
    solution_set,
)
from exactgame.exact.points import holds_at, near_at
from exactgame.exact.terms import Expr, Term, symbol
from exactgame.games.base import FiniteGame
from exactgame.kinds.registry import kind_of
from exactgame.plots.weights import draw_choice, finish_choices, player_axes, telling_choices
from exactgame.report.typesetting import printed_width

_MOST_KEYED = 8
_WIDEST_KEY = 40
_INTEGERS_DRAWN = 24
_INTEGERS_TRIED = range(-100, 2000)


def value_curve(solution: Solution, given: Axes | None = None) -> Figure:
    (name,) = solution.game.parameters
    if not solution.values:
        raise UndecidedError("the value is not settled anywhere, so there is nothing to draw")
    axes = own_axes(given, (5.4, 3.5))
    axes.set(xlabel=formula(symbol(name)), ylabel="value")
    cases = [(solution.upright(where, value), where) for value, where in solution.values]
    (_draw_integers if solution.game.integers else _draw_reals)(axes, name, cases)
    return figure_of(axes)


def strategy_curves(solution: Solution, given: Axes | Sequence[Axes] | None = None) -> Figure:
    """The weight of each choice against one real parameter. One axes takes both players."""
    game, kind = solution.game, kind_of(solution.game)
    (name,) = game.parameters
    if game.integers or not isinstance(game, FiniteGame) or not solution.pieces:
        raise InputError("this needs a real parameter of a finite game; for others, draw a table")
    sets = [_intervals(piece.where) for piece in solution.pieces]
    cuts = [cut for intervals in sets for interval in intervals for cut in interval]
    breaks = sorted({cut.number for cut in cuts if not cut.infinite})
    left, right = _window(list(map(position, breaks)), cuts)
    pair = player_axes(given)
    for player, axes in enumerate(pair):
        weights = [
            dict(kind.weights(game, player, each.strategies[player])) for each in solution.pieces
        ]
        labels = telling_choices(kind.choices(game, player), weights)
        for k, label in enumerate(labels):
            xs, ys, free = list[float](), list[float](), LINE
            for intervals, own in zip(sets, weights, strict=True):
                for low, high in intersection(intervals, free):
                    grid = numpy.linspace(
                        left if low.infinite else position(low.number),
                        right if high.infinite else position(high.number),
                        200,
                    )
                    xs += [*grid, numpy.nan]
                    ys += [
                        *evaluate_floats(cast("Term", own.get(label, 0)), {name: grid}),
                        numpy.nan,
                    ]
                free = difference(free, intervals)
            draw_choice(axes, xs, ys, k, player, label, pair)
        finish_choices(axes, name, player, pair)
    for axes in dict.fromkeys(pair):
        _mark_breaks(
            axes,
            breaks,
            left,
            right,
            labelled=axes is pair[0] or not pair[0].get_shared_x_axes().joined(*pair),
        )
    return figure_of(pair[0])


def _draw_integers(axes: Axes, name: str, cases: Sequence[tuple[Term, Term]]) -> None:
    values = (
        (n, next((value for value, where in cases if holds_at(where, {name: n})), None))
        for n in _INTEGERS_TRIED
    )
    known = ((n, position(near_at(value, {name: n}))) for n, value in values if value is not None)
    for n, height in islice(known, _INTEGERS_DRAWN):
        axes.plot(n, height, "o", color=COLOURS[0], markersize=4)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y", linewidth=0.3)


def _intervals(where: Term) -> Intervals:
    if isinstance(where, Expr) and not is_univariate(where):
        raise InputError(f"the region {where} is not a union of intervals that can be drawn")
    return solution_set(where, LINE)


def _draw_reals(axes: Axes, name: str, cases: Sequence[tuple[Term, Term]]) -> None:
    sets = [(value, _intervals(where)) for value, where in cases]
    cuts = [cut for _, intervals in sets for interval in intervals for cut in interval]
    breaks = sorted({cut.number for cut in cuts if not cut.infinite})
    left, right = _window(list(map(position, breaks)), cuts)
    keyed = len(cases) <= _MOST_KEYED and all(printed_width(v) <= _WIDEST_KEY for v, _ in cases)
    heights = []
    for k, (value, intervals) in enumerate(sets):
        colour = COLOURS[k % 6 if keyed else 0]
        for low, high in intervals:
            start = left if low.infinite else position(low.number)
            stop = right if high.infinite else position(high.number)
            if not is_point(low, high):
                xs = numpy.linspace(start, stop, 400)
                heights.append(evaluate_floats(value, {name: xs}))
                axes.plot(xs, heights[-1], color=colour, linewidth=1.8)
            _draw_ends(axes, name, value, low, high)
        axes.plot([], [], color=colour, linewidth=1.8, label=formula(value, _WIDEST_KEY))
    _clip_poles(axes, heights)
    _mark_breaks(axes, breaks, left, right)
    if keyed:
        axes.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), labelspacing=1.1)


def _window(breaks: Sequence[float], cuts: Sequence[Cut]) -> tuple[float, float]:
    """The breakpoints, with room on each side on which the domain goes on."""
    left, right = (breaks[0], breaks[-1]) if breaks else (0.0, 0.0)
    room = (right - left) / 2 or 2 * max(abs(left), 2.0)
    sides = {cut.infinite for cut in cuts}
    return left - room * (-1 in sides), right + room * (1 in sides)


def _draw_ends(axes: Axes, name: str, value: Term, low: Cut, high: Cut) -> None:
    """A full dot at an end that belongs to the interval, and a hollow one at any other."""
    for cut, closed in ((low, not low.above), (high, high.above)):
        if cut.infinite:
            continue
        try:
            height = position(near_at(value, {name: real_term(cut.number)}))
        except InputError:
            continue  # The formula has a pole there.
        face = "black" if closed else "white"
        style: Any = {
            "markerfacecolor": face,
            "markersize": 4,
            "zorder": 3 + closed,
            "clip_on": False,
        }
        axes.plot(position(cut.number), height, "ko", **style)


def _clip_poles(axes: Axes, heights: Sequence[numpy.ndarray]) -> None:
    """Keep a value that runs off to infinity from flattening the rest."""
    finite = [h for line in heights for h in line if numpy.isfinite(h)]
    if finite:
        low, high = numpy.percentile(finite, [6, 94])
        if 0 < 4 * (high - low) < max(finite) - min(finite):
            room = (high - low) / 2
            axes.set_ylim(
                max(low - room, min(finite) - room / 5), min(high + room, max(finite) + room / 5)
            )


def _mark_breaks(
    axes: Axes, breaks: Sequence[Real], left: float, right: float, labelled: bool = True
) -> None:
    """Rule every breakpoint, and label it above the axes. Labels that would meet are spread out."""
    if left < right:
        axes.set_xlim(left, right)
    for number in breaks:
        axes.axvline(position(number), color=GREY, linewidth=0.5, linestyle="dotted", zorder=0)
    if not (labelled and breaks and left < right):
        return
    texts = [formula(real_term(number), 14).replace("dfrac", "frac") for number in breaks]
    places = [(position(number) - left) / (right - left) for number in breaks]
    inches = axes.get_position().width * figure_of(axes).get_figwidth()
    widths = [
        (min(printed_width(real_term(number)), 7) + 1.5) * 0.075 / inches for number in breaks
    ]
    upright = sum(widths) <= 1
    widths = widths if upright else [min(0.17 / inches, 1 / len(breaks))] * len(breaks)
    size = min(10, 62 * inches * widths[0]) if not upright else 10
    for text, place, spot in zip(texts, places, _spread(places, widths), strict=True):
        axes.plot(
            [place, spot],
            [1, 1.05],
            transform=axes.transAxes,
            color=GREY,
            linewidth=0.5,
            clip_on=False,
        )
        axes.text(
            spot,
            1.06,
            text,
            transform=axes.transAxes,
            ha="center",
            va="bottom",
            fontsize=size,
            rotation=0 if upright else 90,
        )


def _spread(places: Sequence[float], widths: Sequence[float]) -> list[float]:
    """Rising places, moved apart as far as labels of these widths need."""
    spots, gaps = list(places), [(a + b) / 2 for a, b in pairwise(widths)]
    for k, gap in enumerate(gaps):
        spots[k + 1] = max(spots[k + 1], spots[k] + gap)
    spots[-1] = min(spots[-1], 1)
    for k, gap in reversed(list(enumerate(gaps))):
        spots[k] = min(spots[k], spots[k + 1] - gap)
    return spots
