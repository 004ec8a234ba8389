"""A game's linear program over the rational functions, and its optimal basis at a point.

A variable is a column j, or the slack `size + i` of a row i.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from fractions import Fraction

from flint import fmpq_mat

from exactgame.exact.algebraic import Real, Root, enclosure, sign_at
from exactgame.exact.combinations import Functions
from exactgame.exact.numbers import to_fmpq, to_mpq
from exactgame.exact.polynomials import Ring
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.terms import Term, symbol
from exactgame.exact.univariate import fast_ring
from exactgame.games.constrained import ConstrainedGame
from exactgame.polyhedra.lu import subtract
from exactgame.polyhedra.program import Basis, Status
from exactgame.polyhedra.simplex import Simplex
from exactgame.polyhedra.solving import dense_tableau, solve_program
from exactgame.solvers.optimum import game_program
from exactgame.solvers.parametric.kernels import Kernels

_DENSE_SIDE = 12
_FLOAT_ENTRIES = 1_200
"""With fewer entries, exact pivots from a neighbour's basis are quicker than HiGHS."""


def sign_of(function: RationalFunction, point: Sequence[Real]) -> int:
    return sign_at(function.numerator, point) * sign_at(function.denominator, point)


class SymbolicProgram:
    """The first player's program, as `game_program` lays it out, for a game without branches."""

    def __init__(self, game: ConstrainedGame, names: Iterable[str]) -> None:
        self.ring = fast_ring(Ring.of(*game.terms(), *map(symbol, names)).atoms)
        self._shape = shape = game_program(game)
        self.size = shape.size
        self.free = shape.free
        self.fixed: Set[int] = {shape.size + i for i in shape.equalities}
        self.zero, self._one = self.ring.quotient(0), self.ring.quotient(1)
        self.costs = self._lifted(shape.objective)
        self.bounds = self._lifted(dict(enumerate(shape.bounds)))
        self._rows = [self._lifted(row) for row in shape.rows]
        self._columns: list[Functions] = [{} for _ in range(shape.size)]
        for i, row in enumerate(self._rows):
            for j, entry in row.items():
                self._columns[j][i] = entry
        self._kernels = Kernels(self._rows, self._columns, self.ring)
        places: dict[RationalFunction, int] = {}
        self._places = [
            {j: places.setdefault(entry, len(places)) for j, entry in row.items()}
            for row in (self.costs, self.bounds, *self._rows)
        ]
        self._distinct = list(places)

    def _lifted(self, row: Mapping[int, Term]) -> Functions:
        return {j: function for j, term in row.items() if (function := self.ring.quotient(term))}

    def solved(
        self, basis: Basis, bounds: Functions, costs: Functions
    ) -> tuple[Functions, Functions]:
        """The levels and the prices, for these right-hand sides and this objective.

        A level is the value of a basic variable. A price is what the objective loses for a unit
        of a nonbasic one.
        """
        x, y = self._kernels.solve(basis, bounds, costs)
        slacks, excesses = dict(bounds), self._kernels.across.combination(y)
        subtract(slacks, self._one, self._kernels.down.combination(x))
        subtract(excesses, self._one, costs)
        levels = x | {self.size + i: slack for i, slack in sorted(slacks.items())}
        return levels, {self.size + i: dual for i, dual in y.items()} | dict(
            sorted(excesses.items())
        )

    def optimal_basis(
        self, point: Sequence[Real], start: Basis | None, floats: bool
    ) -> Basis | None:
        """A basis that is optimal where the ring's atoms take these values; None if none is."""
        if not any(isinstance(number, Root) for number in point):
            return self._rational_basis(point, start, floats)
        near = [sum(enclosure(number, Fraction(1, 2**80))) / 2 for number in point]
        try:
            start = self._rational_basis(near, start, floats) or Basis()  # type: ignore[arg-type]
        except ZeroDivisionError:
            start = Basis()
        if sign_at(self._kernels.determinant(start), point) == 0:
            start = Basis()
        return self._criss_cross(start, point)

    def _rational_basis(
        self, point: Sequence[Real], start: Basis | None, floats: bool
    ) -> Basis | None:
        values = list(map(to_fmpq, point))
        exact = [f.numerator(*values) / f.denominator(*values) for f in self._distinct]
        dense = self._kernels.is_dense and min(self.size, len(self._rows)) >= _DENSE_SIDE
        if dense:  # To scale the whole program changes no basis.
            numbers = list(map(int, fmpq_mat([exact]).numer_denom()[0].entries()))
        else:
            numbers = list(map(to_mpq, exact))
        costs, bounds, *rows = (
            {j: numbers[k] for j, k in row.items() if numbers[k]} for row in self._places
        )
        sides = [bounds.get(i, 0) for i in range(len(rows))]
        program = replace(self._shape, objective=costs, rows=rows, bounds=sides)
        if dense and start is not None:
            solution = Simplex(program, start, dense_tableau(program)).maximise()
        else:
            floats = floats and (dense or sum(map(len, rows)) > _FLOAT_ENTRIES)
            solution = solve_program(program, start=start, floats=floats)
        return solution.basis if solution.status is Status.OPTIMAL else None

    def _criss_cross(self, basis: Basis, point: Sequence[Real]) -> Basis | None:
        """Terlaky's rule of the least index, which needs only signs and starts from any basis.

        A free variable that enters, or a fixed one that leaves, does so for good. Those pivots
        come first, and between them the rule cannot cycle.
        """
        while True:
            solution = self.solved(basis, self.bounds, self.costs)
            levels, prices = (self._signs(functions, point) for functions in solution)
            wrong = [
                k for k, s in levels.items() if (s < 0 or k in self.fixed) and k not in self.free
            ]
            wrong += [
                k for k, s in prices.items() if (s < 0 or k in self.free) and k not in self.fixed
            ]
            if not wrong:
                return basis
            if (k := min(wrong)) in levels:
                rates = self._signs(self.solved(basis, {}, self._as_costs(k))[1], point)
                direction, any_sign, barred = levels[k], self.free, self.fixed
            else:
                rates = self._signs(self.solved(basis, self._as_bounds(k), {})[0], point)
                direction, any_sign, barred = -prices[k], self.fixed, self.free
            partners = [j for j in rates if j in any_sign]
            partners = partners or [
                j for j, s in rates.items() if s == direction and j not in barred
            ]
            if not partners:
                return None
            basis = self._exchanged(basis, k, min(partners))

    def _signs(self, functions: Functions, point: Sequence[Real]) -> dict[int, int]:
        return {k: sign for k, each in functions.items() if (sign := sign_of(each, point))}

    def _as_costs(self, k: int) -> Functions:
        """The objective that is, but for a constant, the variable itself."""
        if k < self.size:
            return {k: self._one}
        return {j: -entry for j, entry in self._rows[k - self.size].items()}

    def _as_bounds(self, k: int) -> Functions:
        """What a unit of the variable takes from each row."""
        return self._columns[k] if k < self.size else {k - self.size: self._one}

    def _exchanged(self, basis: Basis, *pair: int) -> Basis:
        rows = set(basis.rows) ^ {k - self.size for k in pair if k >= self.size}
        columns = set(basis.columns) ^ {k for k in pair if k < self.size}
        return Basis(tuple(sorted(rows)), tuple(sorted(columns)))
