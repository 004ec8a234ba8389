"""The simplex tableau of a basis, of which only the lines asked for are ever computed."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from gmpy2 import mpq

from exactgame.exact.numbers import Mpq
from exactgame.polyhedra.lu import SparseLU, subtract, transpose
from exactgame.polyhedra.program import Basis, Row, Sparse

ONE = mpq(1)

_FACTORING_COST = 10


def sparse(row: Row) -> Sparse:
    return {j: mpq(entry) for j, entry in row.items() if entry}


class Tableau(ABC):
    """The equations Ax + s = b, solved for the basic variables.

    Variable j < `size` is x[j], and variable `size` + i is the slack s[i] of row i.
    """

    def __init__(self, size: int, height: int) -> None:
        self.size = size
        self.height = height
        self._tight: set[int] = set()
        self._basic: set[int] = set()

    @property
    def basis(self) -> Basis:
        return Basis(tuple(sorted(self._tight)), tuple(sorted(self._basic)))

    def is_basic(self, variable: int) -> bool:
        if variable < self.size:
            return variable in self._basic
        return variable - self.size not in self._tight

    @abstractmethod
    def restart(self, basis: Basis) -> None:
        """Move to a largest nonsingular part of the given basis."""

    @abstractmethod
    def values(self, bounds: Sparse) -> Sparse:
        """The basic variables, when b = `bounds` and the other variables are zero."""

    @abstractmethod
    def reduced(self, costs: Sparse) -> Sparse:
        """A linear form in any variables, rewritten in the nonbasic ones, less its constant."""

    @abstractmethod
    def coefficients(self, column: int) -> Sparse:
        """A column of A."""

    def column(self, entering: int) -> Sparse:
        """How fast each basic variable falls as a nonbasic one rises."""
        if entering < self.size:
            return self.values(self.coefficients(entering))
        return self.values({entering - self.size: ONE})

    def row(self, leaving: int) -> Sparse:
        """How fast a basic variable falls as each nonbasic one rises."""
        return self.reduced({leaving: -ONE})

    def pivot(self, leaving: int, entering: int, column: Sparse) -> None:
        """Exchange two variables. `column` is that of the entering one."""
        for variable in (leaving, entering):
            if variable < self.size:
                self._basic ^= {variable}
            else:
                self._tight ^= {variable - self.size}


class SparseTableau(Tableau):
    """Keeps sparse factors of the kernel, and the column of each pivot since it was factored."""

    def __init__(self, size: int, rows: Sequence[Row]) -> None:
        super().__init__(size, len(rows))
        self._rows = [sparse(row) for row in rows]

    @cached_property
    def _columns(self) -> dict[int, Sparse]:
        return transpose(enumerate(self._rows))

    def coefficients(self, column: int) -> Sparse:
        return self._columns.get(column, {})

    def restart(self, basis: Basis) -> None:
        basic, rows = set(basis.columns), self._rows
        self._factors = SparseLU(
            {i: {j: entry for j, entry in rows[i].items() if j in basic} for i in basis.rows}
        )
        self._tight = {i for i, _, _ in self._factors.pivots}
        self._basic = {j for _, j, _ in self._factors.pivots}
        self._factored_rows = frozenset(self._tight)
        self._factored_columns = frozenset(self._basic)
        self._updates: list[tuple[int, int, Mpq, Sparse]] = []
        self._update_entries = self._update_work = 0

    def values(self, bounds: Sparse) -> Sparse:
        size, tight = self.size, self._factored_rows
        found = self._factors.solve(bounds)
        slacks = {i: bound for i, bound in bounds.items() if i not in tight}
        for j, value in found.items():
            loose = {i: entry for i, entry in self._columns[j].items() if i not in tight}
            subtract(slacks, value, loose)
        found.update((size + i, slack) for i, slack in slacks.items())
        for leaving, entering, entry, column in self._updates:
            if leaving in found:
                found[entering] = step = found.pop(leaving) / entry
                subtract(found, step, column)
        return found

    def reduced(self, costs: Sparse) -> Sparse:
        size, basic = self.size, self._factored_columns
        form = dict(costs)
        prices = {k: cost for k, cost in form.items() if self.is_basic(k)}
        for leaving, entering, entry, column in reversed(self._updates):
            price = prices.pop(entering, 0)
            for k in prices.keys() & column.keys():
                price -= prices[k] * column[k]
            if price:
                prices[leaving] = price / entry
        duals = {k - size: price for k, price in prices.items() if k >= size}
        totals = {k: price for k, price in prices.items() if k < size}
        for i, dual in duals.items():
            subtract(totals, dual, {j: a for j, a in self._rows[i].items() if j in basic})
        duals.update(self._factors.solve_transposed(totals))
        form = {k: cost for k, cost in form.items() if not self.is_basic(k)}
        basic_now = self._basic
        for i, dual in duals.items():
            subtract(form, dual, {j: a for j, a in self._rows[i].items() if j not in basic_now})
        subtract(form, ONE, {size + i: dual for i, dual in duals.items() if i in self._tight})
        return form

    def pivot(self, leaving: int, entering: int, column: Sparse) -> None:
        super().pivot(leaving, entering, column)
        rest = dict(column)
        self._updates.append((leaving, entering, rest.pop(leaving), rest))
        # Every solve goes through every update. Factor anew once that has cost as much.
        self._update_entries += len(column)
        self._update_work += self._update_entries
        if self._update_work > _FACTORING_COST * (self._factors.entries + self.height):
            self.restart(self.basis)
