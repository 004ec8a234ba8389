"""Convex, piecewise linear functions of a belief about the opponent's unseen step.

Each is the upper envelope of some lines, and a line has a payoff for each such step: the alpha
vectors of Smallwood and Sondik (1973). With two steps a belief is one number, and all is done on
sorted arrays. With more, corners are found by double description, and lines by Cheng's linear
support. The arrays hold floats, or `mpq`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactgame.exact.numbers import to_integers
from exactgame.polyhedra.program import LinearProgram
from exactgame.polyhedra.rays import extreme_rays
from exactgame.polyhedra.solving import solve_program
from exactgame.running import tick

Array: TypeAlias = NDArray[Any]
Mixer: TypeAlias = Callable[[int], list[dict[int, Any]]]

exactly = np.frompyfunc(mpq, 1, 1)


@dataclass(frozen=True, slots=True)
class Envelope:
    lines: Array
    steps: Array
    """For each line, the chances of the player's own steps that earn it."""
    corners: Array
    """The beliefs at which the function bends, and those that are certain."""

    def at(self, beliefs: Array) -> Any:
        if self.lines.shape[1] != 2:
            return (beliefs @ self.lines.T).max(axis=1)
        lines = self.lines[np.searchsorted(self.corners[1:-1, 1], beliefs[:, 1])]
        return lines[:, 0] * beliefs[:, 0] + lines[:, 1] * beliefs[:, 1]


def envelope(lines: Array, steps: Array, loss: Any) -> Envelope:
    """The envelope of the lines, without those that raise it by no more than about `loss`."""
    kept, corners = (_in_the_plane if lines.shape[1] == 2 else _by_support)(lines, loss)
    return Envelope(lines[kept], steps[kept], corners)


def thinned(part: Envelope, use: Array, cost: float, most: float) -> Envelope:
    """For two steps: a line may go if its height, times the use that falls to it, is at most the
    cost. No loss is more than about `most`."""
    sums = np.concatenate([[0], np.cumsum(use)])

    def loss(kept: Array) -> Any:
        return cost / (sums[kept[2:]] - sums[kept[:-2] + 1] + cost / most)

    kept, corners = _in_the_plane(part.lines, 0, loss)
    return Envelope(part.lines[kept], part.steps[kept], corners)


def _in_the_plane(
    lines: Array, loss: Any, local: Callable[[Array], Any] | None = None
) -> tuple[Array, Array]:
    """Drop, again and again, lines that rise little above their neighbours, but no two in a row."""
    kept = np.argsort(lines[:, 1] - lines[:, 0], kind="stable")
    turn = idle = 0
    while idle < 2 and len(kept) > 1:
        tick()
        x, y = lines[kept, 0], lines[kept, 1]
        fall, rise = x[:-2] - x[2:], y[2:] - y[:-2]
        height = rise * (x[1:-1] - x[:-2]) + fall * (y[1:-1] - y[:-2])
        low = np.zeros(len(kept), dtype=bool)
        low[1:-1] = (height <= (local(kept) if local else loss) * (fall + rise)) & (fall + rise > 0)
        # A line that one neighbour covers at both ends goes, whatever the other.
        low[:-1] |= x[:-1] - x[1:] <= loss / 2
        low[1:] |= y[1:] - y[:-1] <= loss / 2
        low[turn % 2 :: 2] = False
        kept, turn, idle = kept[~low], turn + 1, 0 if low.any() else idle + 1
    x, y = lines[kept, 0], lines[kept, 1]
    fall, rise = x[:-1] - x[1:], y[1:] - y[:-1]
    return kept, _beliefs(np.concatenate([[0], fall / (fall + rise), [1]]))


def _beliefs(second: Array) -> Array:
    return np.stack([1 - second, second], axis=1)


def _by_support(lines: Array, loss: Any) -> tuple[Array, Array]:
    """Add the best line at each corner of those so far, until none gains more than `loss`."""
    whole, scale = _whole(lines, loss)
    margin, kept = int(loss * scale), [int(whole.sum(axis=1).argmax())]

    def better(ray: list[int]) -> list[int] | None:
        heights = whole @ np.array(ray[:-1], dtype=object)
        if heights[best := int(heights.argmax())] <= ray[-1] + margin * sum(ray[:-1]):
            return None
        kept.append(best)
        return [*-whole[best], 1]

    size = lines.shape[1]
    rays = extreme_rays(size + 1, [[*-whole[kept[0]], 1]], better)
    corners = _normalised([ray[:size] for batch in rays for ray in batch], lines)
    return np.unique(kept), corners


def _whole(lines: Array, loss: Any) -> tuple[Array, int]:
    """The lines as positive integers, after a shift, and the factor that makes them so."""
    shifted = (lines - lines.min()).ravel()
    scale = int(64 / loss) if loss else 0
    numbers, scale = ([int(x * scale) for x in shifted], scale) if loss else to_integers(shifted)
    return np.array(numbers, dtype=object).reshape(lines.shape) + 1, scale


def _normalised(rays: Sequence[Sequence[int]], like: Array) -> Array:
    points = {tuple(mpq(x, sum(ray)) for x in ray): None for ray in rays if any(ray)}
    return np.array(list(points), dtype=like.dtype)


def overlay(parts: Sequence[Envelope], loss: Any) -> Array:
    """The beliefs at which a weighted sum of the functions can be least."""
    size = parts[0].lines.shape[1]
    if size == 2:
        return _beliefs(np.unique(np.concatenate([part.corners[:, 1] for part in parts])))
    inequalities = [
        [*-line, *(int(k == j) for j in range(len(parts)))]
        for k, part in enumerate(parts)
        for line in _whole(part.lines, loss)[0]
    ]
    rays = extreme_rays(size + len(parts), inequalities)
    return _normalised([ray[:size] for batch in rays for ray in batch], parts[0].lines)


class Crossings(NamedTuple):
    """For two steps, and each row of weights: where the weighted sum of some functions is least."""

    beliefs: Array
    sides: tuple[Array, Array]
    """The line of each function to the left of there, and to the right."""
    shares: Array
    """The share of the left lines, in a mixture whose weighted sum is level."""


def crossings(parts: Sequence[Envelope], weights: Array) -> Crossings:
    """By bisection on the slope of the sum, for all rows at once."""
    knots = np.unique(np.concatenate([part.corners[:, 1] for part in parts]))
    lines = [np.searchsorted(part.corners[1:-1, 1], knots[:-1], side="right") for part in parts]
    rises = [(part.lines[:, 1] - part.lines[:, 0])[k] for part, k in zip(parts, lines, strict=True)]
    slopes, active, last = np.array(rises).T, np.array(lines).T, len(knots) - 2

    def slope(cells: Array) -> Any:
        tick()
        return (slopes[cells] * weights).sum(axis=1)

    falling = np.zeros(len(weights), dtype=int)
    for bit in reversed(range((last + 1).bit_length())):
        tried = np.minimum(falling + 2**bit, last + 1)
        falling = np.where(slope(tried - 1) < 0, tried, falling)
    left, right = np.maximum(falling - 1, 0), np.minimum(falling, last)
    before, after = slope(left), slope(right)
    shares = np.where(before < after, after, 0 * after) / np.where(
        before < after, after - before, 1
    )
    return Crossings(knots[falling], (active[left], active[right]), shares.clip(0, 1))


def mixer(parts: Sequence[Envelope], weights: Array) -> Mixer:
    """For a row of weights, a lottery over the lines of each function, such that the weighted sum
    of the lines is as high as can be at its lowest end."""
    if parts[0].lines.shape[1] != 2:
        lines = [exactly(part.lines).tolist() for part in parts]
        return lambda row: _mixed_by_program(lines, weights[row].tolist())
    found = crossings(parts, weights)
    left, right, shares = (each.tolist() for each in (*found.sides, found.shares))

    def mixed(row: int) -> list[dict[int, Any]]:
        pairs = zip(left[row], right[row], strict=True)
        return [{i: 1} if i == j else {i: shares[row], j: 1 - shares[row]} for i, j in pairs]

    return mixed


def _mixed_by_program(parts: Sequence[Any], weights: Sequence[Any]) -> list[dict[int, Any]]:
    columns = [(k, i) for k, lines in enumerate(parts) if weights[k] for i in range(len(lines))]
    least, used = len(columns), [k for k, weight in enumerate(weights) if weight]
    rows = [{j: 1 for j, (own, _) in enumerate(columns) if own == k} for k in used]
    for end in range(len(parts[0][0])):
        row = {j: -mpq(weights[k]) * parts[k][i][end] for j, (k, i) in enumerate(columns)}
        rows.append(row | {least: 1})
    bounds = [1] * len(used) + [0] * (len(rows) - len(used))
    program = LinearProgram(least + 1, {least: 1}, rows, bounds, set(range(len(used))), {least})
    lotteries: list[dict[int, Any]] = [{} for _ in parts]
    for (k, i), chance in zip(columns, solve_program(program).primal, strict=False):
        if chance:
            lotteries[k][i] = chance
    return lotteries
