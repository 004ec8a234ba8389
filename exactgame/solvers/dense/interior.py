"""A guess at a matrix game's supports, by an interior-point method in floats.

The mixtures x and y have the slacks t = A'x - w and s = v - Ay, so that w <= value <= v. All four
stay positive while the products xs and yt are driven to zero together, by Mehrotra's predictor
and corrector with Gondzio's further corrections. The limit has the largest optimal supports.
"""

from collections.abc import Iterator

import numpy as np

from exactgame.polyhedra.lifting import Array
from exactgame.polyhedra.program import Basis
from exactgame.running import tick

_MAX_STEPS = 50
_CORRECTIONS = 3
_BLOCK = 48


def guess_supports(payoffs: Array) -> Iterator[Basis]:
    """Ever better guesses at the rows and columns of optimal mixtures, the heaviest first."""
    height, width = payoffs.shape
    if height > width:
        for flipped in guess_supports(np.ascontiguousarray(-payoffs.T)):
            yield Basis(flipped.columns, flipped.rows)
        return
    for weights in _follow_path(payoffs):
        yield Basis(_heaviest(weights[:height]), _heaviest(weights[height:]))


def _heaviest(weights: Array) -> tuple[int, ...]:
    return tuple(np.argsort(-weights)[: np.count_nonzero(weights)].tolist())


def _follow_path(payoffs: Array) -> Iterator[Array]:
    """The weights (x, y) after each late step, with zero for those that seem to be vanishing."""
    height, width = payoffs.shape
    weights = np.concatenate([np.full(height, 1 / height), np.full(width, 1 / width)])
    earned, paid = payoffs.mean(axis=1), payoffs.mean(axis=0)
    margin = max(np.ptp(earned), np.ptp(paid), 1e-3) / 2
    slacks = np.concatenate([earned.max() - earned, paid - paid.min()]) + margin
    gap = np.inf
    for _ in range(_MAX_STEPS):
        try:
            with np.errstate(all="ignore"):
                change, slack_change = _Newton(payoffs, weights, slacks).step()
                # Tapia's indicators: in each pair, one ratio tends to 0 and the other to -1.
                lead = change / weights - slack_change / slacks
        except np.linalg.LinAlgError:
            return
        weights, slacks = weights + change, slacks + slack_change
        before, gap = gap, weights @ slacks
        if before < 1e-6 and gap > 0.9 * before:
            return  # Rounding has stalled the steps, and their indicators are noise from here on.
        if gap < 1e-3:
            yield np.where(lead > 0, weights, 0)
        if not gap > (1e-6 if np.abs(lead).min() > 0.6 else 1e-12):
            return


class _Newton:
    """Newton's equations at one point, reduced to a positive definite system in (dx, dw)."""

    def __init__(self, payoffs: Array, weights: Array, slacks: Array) -> None:
        self._payoffs, self._weights, self._slacks = payoffs, weights, slacks
        self._height = height = len(payoffs)
        self._ratios = weights[height:] / slacks[height:]
        roots = np.sqrt(self._ratios)
        scaled = np.empty((height + 1, len(roots) + 1))
        np.multiply(payoffs, roots, out=scaled[:height, :-1])
        scaled[height] = np.append(-roots, 0)
        # As 1'dx = 0, this column changes no solution. It keeps the system far from singular.
        scaled[:height, -1] = np.sqrt(self._ratios.mean())
        normal = scaled @ scaled.T
        diagonal = np.diag_indices(height)
        normal[diagonal] = normal[diagonal] * (1 + 1e-14) + slacks[:height] / weights[:height]
        self._factors = _Cholesky(normal)
        self._response = self._factors.solve(np.append(np.ones(height), 0))

    def step(self) -> tuple[Array, Array]:
        """The change in the weights, and in the slacks."""
        products = self._weights * self._slacks
        change, slack_change = self._direction(-products)
        length = self._length(change, slack_change)
        target = products.mean() * (1 - length) ** 3
        wanted = target - products - change * slack_change
        change, slack_change = self._direction(wanted)
        length = self._length(change, slack_change)
        for _ in range(_CORRECTIONS):
            hoped = min(1.0, length + 0.2)
            trial = (self._weights + hoped * change) * (self._slacks + hoped * slack_change)
            wanted += (trial.clip(target / 10, target * 10) - trial).clip(-10 * target)
            better = self._direction(wanted)
            if not (longer := self._length(*better)) > length:
                break
            (change, slack_change), length = better, longer
        return 0.995 * length * change, 0.995 * length * slack_change

    def _direction(self, wanted: Array) -> tuple[Array, Array]:
        """The move that, to first order, changes the products xs and yt by `wanted`."""
        payoffs, height = self._payoffs, self._height
        free = wanted[height:] / self._slacks[height:]
        totals = np.append(wanted[:height] / self._weights[:height] + payoffs @ free, -free.sum())
        solution = self._factors.solve(totals)
        dv = solution[:height].sum() / self._response[:height].sum()
        solution -= dv * self._response
        dx, dw = solution[:height], solution[height]
        dt = dx @ payoffs - dw
        dy = free - self._ratios * dt
        return np.concatenate([dx, dy]), np.concatenate([dv - payoffs @ dy, dt])

    def _length(self, change: Array, slack_change: Array) -> float:
        """The share of a move that can be made before anything turns negative."""
        fall = -min((change / self._weights).min(), (slack_change / self._slacks).min())
        return float(1 / max(fall, 1.0))


class _Cholesky:
    """The factor L of LL', in place and by blocks, since NumPy has no triangular solve."""

    def __init__(self, matrix: Array) -> None:
        self._lower = matrix
        self._blocks: list[tuple[int, int, Array]] = []
        for start in range(0, len(matrix), _BLOCK):
            tick()
            end = min(start + _BLOCK, len(matrix))
            panel = matrix[start:, start:end] - matrix[start:, :start] @ matrix[start:end, :start].T
            inverse = np.linalg.inv(np.linalg.cholesky(panel[: end - start]))
            matrix[start:, start:end] = panel @ inverse.T
            self._blocks.append((start, end, inverse))

    def solve(self, totals: Array) -> Array:
        found, lower = totals.copy(), self._lower
        for start, end, inverse in self._blocks:
            found[start:end] = inverse @ (
                found[start:end] - lower[start:end, :start] @ found[:start]
            )
        for start, end, inverse in reversed(self._blocks):
            found[start:end] = found[start:end] @ inverse
            found[:start] -= found[start:end] @ lower[start:end, :start]
        return found
