"""The kernel of a basis over the rational functions, solved by the method that suits it."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from math import prod
from operator import itemgetter
from typing import Any

from flint import fmpq_poly, fmpz, fmpz_mat

from exactgame.exact.combinations import Functions, Lines
from exactgame.exact.polynomials import Ring
from exactgame.exact.quotients import RationalFunction
from exactgame.polyhedra.lu import SparseLU
from exactgame.polyhedra.program import Basis
from exactgame.solvers.elimination import TOTAL, solve_system
from exactgame.solvers.kronecker import solve_both_ways
from exactgame.solvers.pencils import solve_pencil

_PACKED = 6
"""From this size on, a dense kernel in one unknown is solved in integers."""
_MODULAR, _MODULAR_BITS = 20, 10_000
"""From this size on, and up to these bits, one whose entries are linear is solved modulo primes."""


class Kernels:
    """The square submatrices of one matrix M."""

    def __init__(self, rows: Sequence[Functions], columns: Sequence[Functions], ring: Ring) -> None:
        self._rows, self._columns, self._ring = rows, columns, ring
        self.across, self.down = Lines(rows, ring), Lines(columns, ring)
        self.is_dense = 2 * sum(map(len, rows)) > len(rows) * len(columns)
        self._packed = lru_cache(maxsize=8)(self._at_power_of_two)

    def solve(self, basis: Basis, right: Functions, left: Functions) -> tuple[Functions, Functions]:
        """The x and y, on the kernel's lines, with Mx = `right` and y'M = `left` there."""
        right = {i: right[i] for i in basis.rows if i in right}
        left = {j: left[j] for j in basis.columns if j in left}
        if not self.is_dense:
            return self._by_factors(basis, right, left)
        totals = [*right.values(), *left.values()]
        is_plain = self.across.whole and all(map(_is_whole, totals))
        if (
            is_plain
            and len(basis.rows) >= _PACKED
            and (found := self._in_integers(basis, right, left))
        ):
            return found
        return (
            self._by_minors(self._rows, basis.rows, basis.columns, right),
            self._by_minors(self._columns, basis.columns, basis.rows, left),
        )

    def determinant(self, basis: Basis) -> Any:
        """Up to the entries' denominators; zero if the kernel is singular."""
        solved = solve_system(self._system(self._rows, basis.rows, basis.columns, {}), self._ring)
        return self._ring.zero if solved is None else solved[1]

    def _system(
        self,
        lines: Sequence[Functions],
        tight: Sequence[int],
        used: Sequence[int],
        totals: Functions,
    ) -> list[Functions]:
        kept, zero = set(used), self._ring.quotient(0)
        return [
            {j: entry for j, entry in lines[i].items() if j in kept} | {TOTAL: totals.get(i, zero)}
            for i in tight
        ]

    def _by_minors(
        self,
        lines: Sequence[Functions],
        tight: Sequence[int],
        used: Sequence[int],
        totals: Functions,
    ) -> Functions:
        if not totals:
            return {}
        solved = solve_system(self._system(lines, tight, used, totals), self._ring)
        assert solved is not None
        return {j: function for j, function in solved[0].items() if function}

    def _by_factors(
        self, basis: Basis, right: Functions, left: Functions
    ) -> tuple[Functions, Functions]:
        """Sparse elimination in lowest terms, so separate blocks keep their own denominators."""
        kept, rows = set(basis.columns), self._rows
        factors = SparseLU({i: {j: a for j, a in rows[i].items() if j in kept} for i in basis.rows})
        return factors.solve(right), factors.solve_transposed(left)

    @cached_property
    def _squares(self) -> list[list[int]]:
        """Bounds on the squares of the entries, in whole numbers, on the unit circle."""
        return self._table(lambda entry: int(sum(map(abs, entry.coeffs()))) ** 2)

    @cached_property
    def _pencil(self) -> list[list[list[Any]]]:
        """The entries' constants and their slopes, if they have no other terms."""
        if any(entry.degree() > 1 for row in self.across.whole or () for entry in row.values()):
            return []
        return [self._table(itemgetter(0)), self._table(itemgetter(1))]

    def _at_power_of_two(self, bits: int) -> list[list[Any]]:
        point = fmpz(2) ** bits
        return self._table(lambda entry: entry(point))

    def _table(self, number: Callable[[Any], Any]) -> list[list[Any]]:
        keys = range(len(self._columns))
        return [
            [number(row[j]) if j in row else 0 for j in keys] for row in self.across.whole or ()
        ]

    def _in_integers(
        self, basis: Basis, right: Functions, left: Functions
    ) -> tuple[Functions, Functions] | None:
        rows, columns, pick = basis.rows, basis.columns, itemgetter(*basis.columns)
        b, c = (
            [int(totals[k].numerator[0].p * self.across.scale) if k in totals else 0 for k in keys]
            for totals, keys in ((right, rows), (left, columns))
        )
        square = prod(sum(pick(self._squares[i])) for i in rows) * (1 + sum(n * n for n in b + c))
        bits = square.bit_length() // 32 * 16 + 32
        solved = None
        if len(rows) >= _MODULAR and bits < _MODULAR_BITS and self._pencil:
            layers = (fmpz_mat([list(pick(layer[i])) for i in rows]) for layer in self._pencil)
            solved = solve_pencil(next(layers), next(layers), b, c, square.bit_length() // 2 + 2)
        if solved is None:
            packed = self._packed(bits)
            bordered = [[*pick(packed[i]), total] for i, total in zip(rows, b, strict=True)]
            if (solved := solve_both_ways([*bordered, [*c, 0]], bits)) is None:
                return None
        lead = solved[0].leading_coefficient()
        bottom, *tops = (fmpq_poly(each, lead) for each in solved)
        found = [RationalFunction.of(top, bottom) for top in tops]
        x, y = zip(columns, found, strict=False), zip(rows, found[len(columns) :], strict=True)
        return {j: f for j, f in x if f}, {i: f for i, f in y if f}


def _is_whole(function: RationalFunction) -> bool:
    top = function.numerator
    return bool(function.denominator.is_one() and top.is_constant() and top.coeffs()[0].q == 1)
