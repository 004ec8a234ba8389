"""Guesses at an optimal basis, from HiGHS in floats. Nothing here is trusted."""

import math
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

import highspy
import numpy as np
from gmpy2 import mpq

from exactgame.exact.numbers import Mpq
from exactgame.polyhedra.lifting import Array
from exactgame.polyhedra.program import Basis, LinearProgram, Sparse
from exactgame.running import seconds_left, tick

_LARGEST_EXPONENT = 30
"""Scaled numbers are cut off at this power of two. HiGHS refuses much larger ones."""
_EASY_EXPONENT = 20
_BALANCING_STEPS = 300

_OPTIONS: dict[str, object] = {
    "output_flag": False,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}
_WARM_OPTIONS = {"simplex_dual_edge_weight_strategy": 1}
"""Devex pricing needs no setting up, and so suits a start that is nearly optimal."""


class FloatProgram:
    """A program in floats, with rows and columns scaled exactly by powers of two."""

    def __init__(self, program: LinearProgram) -> None:
        self._program = program
        size, height = program.size, len(program.rows)
        lengths = np.fromiter(map(len, program.rows), np.int32, height)
        self._starts = np.append(0, lengths.cumsum())
        self._columns = np.fromiter(chain.from_iterable(program.rows), np.int32)
        digits, powers = _split([entry for row in program.rows for entry in row.values()])
        rows = np.repeat(np.arange(height), lengths)
        present = digits != 0
        shifts = _balance(powers[present], rows[present], height + self._columns[present])
        shifts = np.pad(shifts, (0, height + size - len(shifts)))
        self._row_shifts, self._column_shifts = shifts[:height], shifts[height:]
        powers += self._row_shifts[rows] + self._column_shifts[self._columns]
        self._entries = np.ldexp(digits, powers.clip(-99, _LARGEST_EXPONENT))

    def guess(self, **options: Any) -> Basis | None:
        """The basis at which HiGHS stops."""
        program = self._program
        objective = [program.objective.get(j, 0) for j in range(program.size)]
        costs = _scaled(objective, self._column_shifts)
        upper = _scaled(program.bounds, self._row_shifts)
        lower = np.where(_marks(program.equalities, len(upper)), upper, -np.inf)
        floors = np.where(_marks(program.free, program.size), -np.inf, 0.0)
        ceilings = np.full(program.size, np.inf)
        matrix = self._starts, self._columns, self._entries
        basic = basic_variables(costs, (floors, ceilings), matrix, (lower, upper), **options)
        return None if basic is None else basis_of(basic, program.size)

    def refine(
        self, basis: Basis, values: Sparse, costs: Sparse, flaws: tuple[list[int], list[int]]
    ) -> Basis | None:
        """A better basis than one whose exact values and reduced costs are nearly right.

        The program is moved so that this basis is at the origin, and magnified until the worst
        of the flaws among the values, and among the costs, is about 1.

        Source: Gleixner, Steffy and Wolter, Iterative refinement for linear programming (2016).
        """
        program = self._program
        size, height = program.size, len(program.rows)
        shifts = np.append(self._column_shifts, -self._row_shifts)
        floors = -_magnified(values, flaws[0], -shifts)
        fixed = _marks([size + i for i in program.equalities], size + height)
        ceilings = np.where(fixed, floors, np.inf)
        floors[_marks(program.free, size + height)] = -np.inf
        gains = np.where(fixed, 0.0, _magnified(costs, flaws[1], shifts))
        ends = self._starts[1:]
        matrix = (
            self._starts + np.arange(height + 1),
            np.insert(self._columns, ends, size + np.arange(height)),
            np.insert(self._entries, ends, 1.0),
        )
        start = np.append(marks_of(basis, size, height), np.zeros(height, bool))
        zeros = np.zeros(height)
        basic = basic_variables(gains, (floors, ceilings), matrix, (zeros, zeros), start)
        if basic is None:
            return None
        slack, artificial = basic[size : size + height], basic[size + height :]
        return basis_of(np.append(basic[:size], slack | artificial), size)


def basic_variables(
    costs: Array,
    column_limits: tuple[Array, Array],
    matrix: tuple[Array, Array, Array],
    row_limits: tuple[Array, Array],
    start: Array | None = None,
    values: Array | None = None,
    duals: Array | None = None,
    **options: object,
) -> Array | None:
    """Maximise, and mark the basic columns and then the basic rows; None if HiGHS has no basis.

    The matrix is the start of each row, and the column and the value of each entry. `start` is
    marked in the same way as the result. `values` and `duals` are filled with those of the first
    columns and rows.
    """
    solver = highspy.Highs()
    defaults = _OPTIONS if start is None else _OPTIONS | _WARM_OPTIONS
    for name, value in (defaults | options).items():
        solver.setOptionValue(name, value)
    if (seconds := seconds_left()) is not None:
        solver.setOptionValue("time_limit", seconds)
    size, height = len(costs), len(row_limits[0])
    solver.setOptionValue("simplex_iteration_limit", 100 * (size + height))
    layout = int(highspy.MatrixFormat.kRowwise), int(highspy.ObjSense.kMaximize), 0.0
    shape, continuous = (size, height, len(matrix[2])), np.zeros(size, np.int32)
    limits = *column_limits, *row_limits
    status = solver.passModel(*shape, *layout, costs, *limits, *matrix, continuous)
    if status == highspy.HighsStatus.kError:
        return None
    if start is not None:
        solver.setBasis(_highs_basis(start, size))
    solver.run()
    tick()
    basis = solver.getBasis()
    if not basis.valid:
        return None
    if values is not None:
        values[:] = solver.getSolution().col_value[: len(values)]
    if duals is not None:
        duals[:] = solver.getSolution().row_dual[: len(duals)]
    statuses = np.array([status.value for status in (*basis.col_status, *basis.row_status)])
    marks: Array = statuses == highspy.HighsBasisStatus.kBasic.value
    return marks


def basis_of(basic: Array, size: int) -> Basis:
    """The basis whose variables, of which the first `size` are columns, are marked."""
    rows, columns = np.flatnonzero(~basic[size:]), np.flatnonzero(basic[:size])
    return Basis(tuple(rows.tolist()), tuple(columns.tolist()))


def marks_of(basis: Basis, size: int, height: int) -> Array:
    """The inverse of `basis_of`."""
    return np.append(_marks(basis.columns, size), ~_marks(basis.rows, height))


def _highs_basis(basic: Array, size: int) -> Any:
    kinds = highspy.HighsBasisStatus.kNonbasic, highspy.HighsBasisStatus.kBasic
    statuses = [kinds[mark] for mark in basic.tolist()]
    basis = highspy.HighsBasis()
    basis.col_status, basis.row_status = statuses[:size], statuses[size:]
    return basis


def _marks(chosen: Collection[int], count: int) -> Array:
    marks = np.zeros(count, bool)
    marks[list(chosen)] = True
    return marks


def _split(numbers: Sequence[Mpq]) -> tuple[Array, Array]:
    """The digits d and the powers p of rationals d 2^p, however large or small they are."""
    try:
        floats = np.array([n.numerator / n.denominator for n in numbers], float)
    except OverflowError:
        floats = np.full(len(numbers), np.inf)
    digits, powers = np.frexp(floats)
    for k in np.flatnonzero(np.isinf(floats) | (floats == 0)).tolist():
        if number := numbers[k]:
            power = number.numerator.bit_length() - number.denominator.bit_length()
            digits[k], rest = math.frexp(mpq(number) / mpq(2) ** power)
            powers[k] = power + rest
        else:
            digits[k] = 0
    return digits, powers.astype(int)


def _balance(powers: Array, rows: Array, columns: Array) -> Array:
    """A shift for each line, so that the entries' powers plus their lines' shifts are near zero.

    This is Curtis and Reid's least-squares scaling, by conjugate gradients. It is left out unless
    it brings more entries into the range in which HiGHS's own scaling works.
    """
    count = int(columns.max(initial=0)) + 1
    shifts = np.zeros(count)
    if not (extremes := np.count_nonzero(np.abs(powers) > _EASY_EXPONENT)):
        return shifts.astype(int)

    def by_line(values: Array) -> Array:
        return np.bincount(rows, values, count) + np.bincount(columns, values, count)

    lengths = by_line(np.ones(len(powers))).clip(1)
    rest, direction, error = -by_line(powers), np.zeros(count), 1.0
    for _ in range(_BALANCING_STEPS):
        tick()
        earlier, error = error, float(rest @ (rest / lengths))
        if error < 0.01:
            break
        direction = rest / lengths + error / earlier * direction
        effect = by_line(direction[rows] + direction[columns])
        step = error / (direction @ effect)
        shifts, rest = shifts + step * direction, rest - step * effect
    whole: Array = shifts.round().astype(int)
    left = np.count_nonzero(np.abs(powers + whole[rows] + whole[columns]) > _EASY_EXPONENT)
    return whole if left < extremes else 0 * whole


def _scaled(numbers: Sequence[Mpq], shifts: Array, units: Collection[int] = ()) -> Array:
    """The numbers times 2^shifts, and times the power of two that takes the largest to about 1.

    If any `units` are given, it is the largest of those.
    """
    digits, powers = _split(numbers)
    powers += shifts
    measured = powers[list(units)] if units else powers[digits != 0]
    powers -= measured.max() - 1 if len(measured) else 0
    scaled: Array = np.ldexp(digits, powers.clip(-99, _LARGEST_EXPONENT))
    return scaled


def _magnified(levels: Sparse, flaws: Collection[int], shifts: Array) -> Array:
    return _scaled([levels.get(k, 0) for k in range(len(shifts))], shifts, flaws)
