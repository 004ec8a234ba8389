"""The map of the regions of two parameters in which each formula is the value."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from exactgame.answers.solution import Solution
from exactgame.checking.reals import find_point
from exactgame.drawing.figures import COLOURS, figure_of, formula, own_axes, position
from exactgame.drawing.floats import FAR, margin
from exactgame.errors import UndecidedError
from exactgame.exact.points import interior, near_at
from exactgame.exact.terms import Term, symbol
from exactgame.report.typesetting import printed_width
from exactgame.running import tick

_STEPS = 601
_MOST_KEYED = 12
_WIDEST_KEY = 48


def region_map(solution: Solution, given: Axes | None = None) -> Figure:
    """Each region is numbered by its place among the cases of the value, as `solve` lists them."""
    names = sorted(solution.game.parameters)
    cases = [(solution.upright(where, value), where) for value, where in solution.values]
    grid = _fitted_grid(names, solution.game.where, [where for _, where in cases])
    xs, ys = grid.values()
    axes = own_axes(given, (4.4, 4.4))
    keys: list[Patch] = []
    for number, (value, where) in enumerate(cases, 1):
        tick()
        depth = margin(where, grid)
        if not (depth > 0).any():
            continue
        colour: Any = [0.55 + 0.45 * part for part in to_rgb(COLOURS[len(keys) % len(COLOURS)])]
        axes.contourf(xs, ys, depth, [0, 2 * FAR], colors=[colour])
        if (depth < 0).any():
            axes.contour(xs, ys, depth, [0], colors="black", linewidths=0.6)
        if (spot := _middle(depth > 0)) is not None:
            axes.text(xs[spot], ys[spot], str(number), ha="center", va="center", fontsize=10)
        shown = (
            formula(value, _WIDEST_KEY) if printed_width(value) <= _WIDEST_KEY else "a long formula"
        )
        keys.append(Patch(facecolor=colour, edgecolor="black", lw=0.5, label=f"{number}:  {shown}"))
    if not keys:
        raise UndecidedError("no region has any area, so there is nothing to draw")
    if len(keys) <= _MOST_KEYED:
        place: Any = {"loc": "center left", "bbox_to_anchor": (1.02, 0.5), "alignment": "left"}
        axes.legend(handles=keys, title="value", labelspacing=1, fontsize=10, **place)
    axes.set(xlabel=formula(symbol(names[0])), ylabel=formula(symbol(names[1])))
    return figure_of(axes)


def _grid(names: Sequence[str], box: Sequence[tuple[float, float]]) -> dict[str, Any]:
    axes = [numpy.linspace(low, high, _STEPS) for low, high in box]
    return dict(zip(names, numpy.meshgrid(*axes), strict=True))


def _fitted_grid(names: Sequence[str], domain: Term, regions: Sequence[Term]) -> dict[str, Any]:
    """A window that holds a point of every region, cut down to the domain."""
    samples = []
    for region in regions:
        with suppress(UndecidedError):
            if (point := find_point(interior(region))) is not None:
                samples.append([position(near_at(point.get(name, 0))) for name in names])
    box = []
    for values in zip(*samples or [[0.0, 0.0]], strict=True):
        room = max(max(values) - min(values), 4) / 2
        box.append((min(values) - room, max(values) + room))
    for _ in range(3):
        grid = _grid(names, box)
        if (inside := margin(domain, grid) >= 0).any():
            box = [
                _extent(grid[name][inside], *ends) for name, ends in zip(names, box, strict=True)
            ]
    return _grid(names, box)


def _extent(values: Any, low: float, high: float) -> tuple[float, float]:
    step = (high - low) / (_STEPS - 1)
    return max(values.min() - step, low), min(values.max() + step, high)


def _middle(mask: Any) -> tuple[int, int] | None:
    """A cell deep inside the mask, found by peeling it; None if it is too thin for a label."""
    layers = 0
    while True:
        framed = numpy.pad(mask, 2)
        inner = mask & framed[:-4, 2:-2] & framed[4:, 2:-2] & framed[2:-2, :-4] & framed[2:-2, 4:]
        if not inner.any():
            cells = numpy.argwhere(mask)
            row, column = cells[len(cells) // 2]
            return (row, column) if layers >= 5 else None
        mask, layers = inner, layers + 1
