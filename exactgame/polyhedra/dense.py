"""The tableau of a dense program, by FLINT's exact solves."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from flint import fmpq_mat, fmpz_mat, nmod_mat
from gmpy2 import mpq, mpz

from exactgame.exact.numbers import Mpq, to_integers
from exactgame.polyhedra.lu import subtract
from exactgame.polyhedra.program import Basis, Sparse
from exactgame.polyhedra.tableau import ONE, Tableau
from exactgame.running import tick

_PRIME = 2**61 - 1


class DenseTableau(Tableau):
    """Solves the kernel afresh for each line, which costs no more than updating its inverse."""

    def __init__(self, rows: Sequence[Sequence[Mpq]]) -> None:
        super().__init__(len(rows[0]), len(rows))
        self._rows = rows
        self._across = _Lines(rows)
        self._down = _Lines(list(zip(*rows, strict=True)))

    def coefficients(self, column: int) -> Sparse:
        return {i: mpq(row[column]) for i, row in enumerate(self._rows) if row[column]}

    def restart(self, basis: Basis) -> None:
        # What is nonsingular modulo a prime is nonsingular.
        self._tight, self._basic = set(), set()
        if basis.rows and basis.columns:
            block, _ = self._across.block(basis.rows, basis.columns)
            residues = nmod_mat(block, _PRIME)
            self._basic = {basis.columns[k] for k in _independent_columns(residues)}
            self._tight = {basis.rows[k] for k in _independent_columns(residues.transpose())}

    def values(self, bounds: Sparse) -> Sparse:
        basis = self.basis
        found, slacks = self._across.solve(basis.rows, basis.columns, bounds)
        return found | {self.size + i: slack for i, slack in slacks.items()}

    def reduced(self, costs: Sparse) -> Sparse:
        size, basis = self.size, self.basis
        form = {j: cost for j, cost in costs.items() if j < size}
        loose = {k: cost for k, cost in costs.items() if k >= size and self.is_basic(k)}
        for k, cost in loose.items():
            subtract(form, cost, {j: mpq(a) for j, a in enumerate(self._rows[k - size]) if a})
        duals, form = self._down.solve(basis.columns, basis.rows, form)
        form |= {k: cost for k, cost in costs.items() if k >= size and k not in loose}
        subtract(form, ONE, {size + i: dual for i, dual in duals.items()})
        return form


class _Lines:
    """The rows of a rational matrix M, as equations that are scaled to whole numbers."""

    def __init__(self, lines: Sequence[Sequence[Mpq]]) -> None:
        self._lines = lines

    @cached_property
    def _whole(self) -> tuple[Any, list[int]]:
        return _integer_matrix(self._lines)

    def block(self, rows: Sequence[int], columns: Sequence[int]) -> tuple[Any, list[int]]:
        """A submatrix with each row scaled to whole numbers, and the scales."""
        lines = (self._lines[i] for i in rows)
        return _integer_matrix([[line[j] for j in columns] for line in lines])

    def solve(
        self, rows: Sequence[int], columns: Sequence[int], totals: Sparse
    ) -> tuple[Sparse, Sparse]:
        """The x on `columns` with Mx = `totals` in `rows`, and what is left of the other totals."""
        if not any(i in totals for i in rows):
            return {}, dict(totals)
        kernel, scales = self.block(rows, columns)
        sides = [totals.get(i, 0) * scale for i, scale in zip(rows, scales, strict=True)]
        wholes, multiple = to_integers(sides)
        tick()
        solution: Any = kernel.solve(fmpz_mat(len(rows), 1, wholes))
        tops, bottom = fmpq_mat(solution).numer_denom()
        denominator = mpz(int(bottom)) * multiple
        matrix, scales = self._whole
        spread = fmpz_mat(matrix.ncols(), 1)
        found = {}
        for j, top in zip(columns, tops.entries(), strict=True):
            if top:
                spread[j, 0], found[j] = top, mpq(int(top), denominator)
        tick()
        used = enumerate((matrix * spread).entries())
        rest = dict(totals)
        subtract(rest, ONE, {i: mpq(int(top), denominator * scales[i]) for i, top in used if top})
        return found, rest


def _integer_matrix(lines: Sequence[Sequence[Mpq]]) -> tuple[Any, list[int]]:
    rows, scales = [], []
    for line in lines:
        tick()
        row, scale = (list(line), 1) if set(map(type, line)) == {int} else to_integers(line)
        rows.append(row)
        scales.append(scale)
    return fmpz_mat(rows), scales


def _independent_columns(matrix: Any) -> list[int]:
    echelon, rank = matrix.rref()
    columns: list[int] = []
    for j in range(matrix.ncols()):
        if len(columns) < rank and int(echelon[len(columns), j]):
            columns.append(j)
    return columns
