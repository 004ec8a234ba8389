"""The rational simplex method, primal and dual, from any basis."""

from collections.abc import Iterable

from gmpy2 import mpq

from exactgame.exact.numbers import Mpq
from exactgame.polyhedra.lu import subtract
from exactgame.polyhedra.pivot_rule import PivotRule
from exactgame.polyhedra.program import Basis, LinearProgram, Row, Solution, Sparse, Status
from exactgame.polyhedra.tableau import ONE, SparseTableau, Tableau, sparse
from exactgame.running import progress, tick

ZERO = mpq(0)


class Simplex:
    """A basis of a program's constraints, which `maximise` moves from one optimum to the next.

    If the basis is infeasible, the costs are changed so that it is dual feasible, and the dual
    method makes it feasible. The primal method then finishes with the true costs.
    """

    def __init__(
        self, program: LinearProgram, start: Basis | None = None, tableau: Tableau | None = None
    ) -> None:
        self._tableau = tableau or SparseTableau(program.size, program.rows)
        self._bounds = sparse(dict(enumerate(program.bounds)))
        self._free = program.free
        self._fixed = {program.size + i for i in program.equalities}
        self._objective = sparse(program.objective)
        self.pivots = 0
        self.restart(start or Basis())

    @property
    def basis(self) -> Basis:
        return self._tableau.basis

    def restart(self, basis: Basis) -> None:
        """Move to a largest nonsingular part of the given basis."""
        self._tableau.restart(basis)
        self.values = self._tableau.values(self._bounds)
        self.costs = self._tableau.reduced(self._objective)

    def flaws(self) -> tuple[list[int], list[int]]:
        """The variables whose values are infeasible, and those whose costs are not optimal."""
        return self._violated(), self._improving()

    def maximise(self, objective: Row | None = None) -> Solution:
        """Pivot on until the program is settled, with a new objective if one is given."""
        if objective is not None:
            self._objective = sparse(objective)
            self.costs = self._tableau.reduced(self._objective)
        if self._violated() and (ray := self._make_feasible()):
            return self._solution(Status.INFEASIBLE, ray)
        if ray := self._primal_method():
            return self._solution(Status.UNBOUNDED, ray)
        return self._solution(Status.OPTIMAL)

    def _make_feasible(self) -> tuple[Mpq, ...]:
        wrong = self._improving()
        for k in wrong:
            cost = self.costs.pop(k)
            if k not in self._free:
                self.costs[k] = -cost
        ray = self._dual_method()
        if wrong:
            self.costs = self._tableau.reduced(self._objective)
        return ray

    def _violated(self) -> list[int]:
        free, fixed = self._free, self._fixed
        return [k for k, v in self.values.items() if (v < 0 or k in fixed) and k not in free]

    def _improving(self) -> list[int]:
        free, fixed = self._free, self._fixed
        return [k for k, c in self.costs.items() if (c > 0 or k in free) and k not in fixed]

    def _primal_method(self) -> tuple[Mpq, ...]:
        """Raise the objective and stay feasible. Gives the ray, if the program is unbounded."""
        rule = PivotRule(self._fixed, self._free)
        while candidates := self._improving():
            entering = rule.price(candidates, self.costs)
            column = self._tableau.column(entering)
            sign = ONE if self.costs[entering] > 0 else -ONE
            falls = column if sign > 0 else _negated(column)
            leaving = rule.ratio_test(entering, falls, self.values)
            if leaving is None:
                return _dense(_negated(falls) | {entering: sign}, range(self._tableau.size))
            row = self._tableau.row(leaving)
            rule.reweigh(entering, leaving, row)
            self._pivot(leaving, entering, column, row)
        return ()

    def _dual_method(self) -> tuple[Mpq, ...]:
        """Become feasible and stay dual feasible. Gives the ray, if the program is infeasible."""
        rule = PivotRule(self._free, self._fixed)
        while candidates := self._violated():
            leaving = rule.price(candidates, self.values)
            row = self._tableau.row(leaving)
            sign = ONE if self.values[leaving] < 0 else -ONE
            falls = _negated(row) if sign > 0 else row
            entering = rule.ratio_test(leaving, falls, self.costs)
            if entering is None:
                return _dense(_negated(falls) | {leaving: sign}, self._slacks)
            column = self._tableau.column(entering)
            rule.reweigh(leaving, entering, column)
            self._pivot(leaving, entering, column, row)
        return ()

    def _pivot(self, leaving: int, entering: int, column: Sparse, row: Sparse) -> None:
        tick()
        self.pivots += 1
        if self.pivots % 50 == 0:
            progress(f"{self.pivots:,} exact pivots")
        if leaving in self.values:
            step = self.values[leaving] / column[leaving]
            subtract(self.values, step, column)
            self.values[entering] = step
        if entering in self.costs:
            step = self.costs[entering] / row[entering]
            subtract(self.costs, step, row)
            self.costs[leaving] = -step
        self._tableau.pivot(leaving, entering, column)

    @property
    def _slacks(self) -> range:
        return range(self._tableau.size, self._tableau.size + self._tableau.height)

    def _solution(self, status: Status, ray: tuple[Mpq, ...] = ()) -> Solution:
        primal = _dense(self.values, range(self._tableau.size))
        dual = tuple(-cost for cost in _dense(self.costs, self._slacks))
        value = sum((cost * primal[j] for j, cost in self._objective.items()), ZERO)
        return Solution(status, value, primal, dual, self.basis, ray)


def _negated(vector: Sparse) -> Sparse:
    return {k: -entry for k, entry in vector.items()}


def _dense(vector: Sparse, keys: Iterable[int]) -> tuple[Mpq, ...]:
    return tuple([vector.get(k, ZERO) for k in keys])
