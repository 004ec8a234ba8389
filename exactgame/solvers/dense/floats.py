"""The float path of a matrix game: guess a kernel, then solve it exactly by lifting."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import lcm
from random import Random
from statistics import median_low

import numpy as np
from gmpy2 import mpq, sign

from exactgame.exact.numbers import Mpq, Rational, common_denominator
from exactgame.polyhedra import lifting
from exactgame.polyhedra.lifting import Array
from exactgame.polyhedra.program import Basis
from exactgame.running import tick
from exactgame.solvers.dense.interior import guess_supports

_TOLERANCE = 1e-11
_SAMPLE = 1000
_OUTLIER = 10**6
"""A payoff further than this many typical distances from the median is moved in to there."""


class FloatGame:
    """A payoff matrix in floats, and also in small whole numbers if it can be put so."""

    def __init__(self, payoffs: Sequence[Sequence[Rational]]) -> None:
        self._whole, self._denominator = _small_integers(payoffs)
        floats = _centred(payoffs) if self._whole is None else self._whole - self._whole.mean()
        self._floats = floats / (np.abs(floats).max() or 1)

    def kernels(self) -> Iterator[Basis]:
        """Guesses at an optimal kernel's rows and columns, the cheapest first.

        The supports are a kernel unless the game is degenerate. If they are nearly one, its
        heaviest nonsingular part is likely to be optimal, or is at least a good start for HiGHS.
        """
        supports = Basis()
        for supports in guess_supports(self._floats):
            if self._seems_optimal(supports):
                yield supports
                break
        part = self._nonsingular_part(supports)
        if part != supports and self._seems_optimal(part):
            yield part
        is_close = 2 * len(part.rows) > max(len(supports.rows), len(supports.columns))
        if (vertex := self._guess_vertex(part if is_close else None)) is not None:
            yield vertex

    def _seems_optimal(self, kernel: Basis) -> bool:
        """Whether the kernel's equations seem to have a single solution, which is optimal."""
        if not 0 < len(kernel.rows) == len(kernel.columns):
            return False
        bordered = _bordered(self._floats, kernel)
        last = np.append(np.zeros(len(kernel.rows)), 1)
        probe = np.cos(np.arange(len(last)) ** 2)
        try:
            y, response = np.linalg.solve(bordered, np.column_stack([last, probe])).T
            if not (np.abs(response).max() < 1e11 and y[:-1].min() > -_TOLERANCE):
                return False
            x = np.linalg.solve(bordered.T, last)[:-1]
        except np.linalg.LinAlgError:
            return False
        most = (self._floats[:, list(kernel.columns)] @ y[:-1]).max()
        least = (x @ self._floats[list(kernel.rows)]).min()
        return bool(x.min() > -_TOLERANCE and most - least < _TOLERANCE)

    def _nonsingular_part(self, supports: Basis) -> Basis:
        # With positive payoffs the value is not zero, so an optimal kernel is nonsingular.
        block = _bordered(self._floats, supports)[:-1, :-1] + 2
        rows = _independent_rows(block)
        columns = _independent_rows(np.ascontiguousarray(block[rows].T))
        return Basis(
            tuple(supports.rows[i] for i in rows[: len(columns)]),
            tuple(supports.columns[j] for j in columns),
        )

    def _guess_vertex(self, start: Basis | None) -> Basis | None:
        """HiGHS's basis for `max u, Ay + u <= 0, 1'y = 1, y >= 0`."""
        from exactgame.polyhedra.highs import basic_variables, basis_of, marks_of

        height, width = self._floats.shape
        common = np.median(self._floats[0])
        matrix = _bordered(self._floats - common, Basis(tuple(range(height)), tuple(range(width))))
        rows, columns = np.nonzero(matrix)
        starts = np.searchsorted(rows, np.arange(height + 2))
        marks = None
        if start is not None:
            bordered = Basis((*start.rows, height), (*start.columns, width))
            marks = marks_of(bordered, width + 1, height + 1)
        basic = basic_variables(
            np.append(np.zeros(width), 1.0),
            (np.append(np.zeros(width), -np.inf), np.full(width + 1, np.inf)),
            (starts, columns, matrix[rows, columns]),
            (np.append(np.full(height, -np.inf), 1.0), np.append(np.zeros(height), 1.0)),
            marks,
            presolve="off",
        )
        return None if basic is None else basis_of(np.delete(basic, [width, -1]), width)

    def settle(self, kernel: Basis) -> tuple[Mpq, list[Mpq], list[Mpq]] | None:
        """The value and both mixtures, if lifting can solve the kernel and it is optimal."""
        if self._whole is None or len(kernel.rows) != len(kernel.columns):
            return None
        bordered = _bordered(self._whole, kernel)
        try:
            inverse = np.linalg.inv(bordered)
        except np.linalg.LinAlgError:
            return None
        y = _equaliser(self._whole, kernel.columns, bordered, inverse, 1)
        x = y and _equaliser(self._whole.T, kernel.rows, bordered.T, inverse.T, -1)
        if x is None or y is None or x[0] != y[0]:
            return None
        return y[0] / self._denominator, x[1], y[1]


def _bordered(payoffs: Array, kernel: Basis) -> Array:
    """The matrix of the equations Ay - v = 0 and 1'y = 1 on a kernel, in the unknowns y and -v."""
    matrix = np.ones((len(kernel.rows) + 1, len(kernel.columns) + 1))
    matrix[:-1, :-1] = payoffs[np.ix_(kernel.rows, kernel.columns)]
    matrix[-1, -1] = 0
    return matrix


def _independent_rows(matrix: Array) -> list[int]:
    """The rows that seem to be outside the span of those before them, by Gram and Schmidt."""
    chosen: list[int] = []
    span = np.empty_like(matrix)
    for i, row in enumerate(matrix):
        tick()
        known = span[: len(chosen)]
        rest = row - (known @ row) @ known
        if np.linalg.norm(rest) > 1e-7:
            rest -= (known @ rest) @ known
            span[len(chosen)] = rest / np.linalg.norm(rest)
            chosen.append(i)
    return chosen


def _equaliser(
    payoffs: Array, support: Sequence[int], bordered: Array, inverse: Array, side: int
) -> tuple[Mpq, list[Mpq]] | None:
    """The v and the y that solve a kernel's equations, if y >= 0 and `side` (v - Ay) >= 0."""
    found = lifting.solve(bordered, inverse, np.append(np.zeros(len(support)), 1))
    if found is None:
        return None
    (*weights, minus_value), denominator = found
    if min(weights) < 0:
        return None
    results = lifting.multiply(payoffs[:, list(support)], weights)
    if any(side * (result + minus_value) > 0 for result in results):
        return None
    mixture = [mpq(0)] * payoffs.shape[1]
    for j, weight in zip(support, weights, strict=True):
        mixture[j] = mpq(weight, denominator)
    return mpq(-minus_value, denominator), mixture


def _small_integers(payoffs: Sequence[Sequence[Rational]]) -> tuple[Array | None, int]:
    """The payoffs over their common denominator, unless they are then too large for lifting."""
    limit = lifting.MAX_NORM // (max(len(payoffs), len(payoffs[0])) + 1)
    denominator = 1
    for row in payoffs:
        tick()
        if set(map(type, row)) != {int}:
            denominator = lcm(denominator, common_denominator(row))
            if denominator > limit:
                return None, 1
    if denominator > 1:
        payoffs = [[n.numerator * (denominator // n.denominator) for n in row] for row in payoffs]
    try:
        whole = np.array(payoffs, float)
    except OverflowError:
        return None, 1
    return (whole, denominator) if np.abs(whole).max() <= limit else (None, 1)


def _centred(payoffs: Sequence[Sequence[Rational]]) -> Array:
    """The payoffs' distances from a median, found exactly, in units of a typical distance."""
    random = Random(0)
    sample = [mpq(random.choice(random.choice(payoffs))) for _ in range(_SAMPLE)]
    centre = median_low(sample)
    distances = [abs(entry - centre) for entry in sample if entry != centre]
    others = (abs(entry - centre) for entry in chain.from_iterable(payoffs) if entry != centre)
    unit = median_low(distances) if distances else next(others, 1)
    reach = unit * _OUTLIER
    rows = []
    for row in payoffs:
        tick()
        offsets = (entry - centre for entry in row)
        rows.append([float(d / unit) if abs(d) < reach else sign(d) * _OUTLIER for d in offsets])
    return np.array(rows, float)
