"""A game's linear program over the rational functions, and its optimal basis at a point.

A variable is a column j, or the slack `size + i` of a row i.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from exactgame.exact.algebraic import Real, Root, enclosure, sign_at
from exactgame.exact.numbers import to_fmpq, to_mpq
from exactgame.exact.polynomials import RationalFunction, Ring, dot
from exactgame.exact.terms import Term, symbol
from exactgame.games.constrained import ConstrainedGame
from exactgame.polyhedra.program import Basis, Status
from exactgame.polyhedra.solving import solve_program
from exactgame.solvers.elimination import TOTAL, solve_system
from exactgame.solvers.optimum import game_program

Functions: TypeAlias = dict[int, RationalFunction]
"""Rational functions by index; those left out are zero."""


def sign_of(function: RationalFunction, point: Sequence[Real]) -> int:
    return sign_at(function.numerator, point) * sign_at(function.denominator, point)


class SymbolicProgram:
    """The first player's program, as `game_program` lays it out, for a game without branches."""

    def __init__(self, game: ConstrainedGame, names: Iterable[str]) -> None:
        self.ring = Ring.of(*game.terms(), *map(symbol, names))
        self._shape = shape = game_program(game)
        self.size = shape.size
        self.free = shape.free
        self.fixed: Set[int] = {shape.size + i for i in shape.equalities}
        self.zero = self.ring.quotient(0)
        self.costs = self._lifted(shape.objective)
        self.bounds = self._lifted(dict(enumerate(shape.bounds)))
        self._rows = [self._lifted(row) for row in shape.rows]
        self._columns: list[Functions] = [{} for _ in range(shape.size)]
        for i, row in enumerate(self._rows):
            for j, entry in row.items():
                self._columns[j][i] = entry
        self._last: Basis | None = None

    def _lifted(self, row: Mapping[int, Term]) -> Functions:
        return {j: function for j, term in row.items() if (function := self.ring.quotient(term))}

    def levels(self, basis: Basis, bounds: Functions) -> Functions:
        """The basic variables, for these right-hand sides."""
        inner, outer = self._solved(self._rows, basis.rows, basis.columns, bounds)
        return inner | {self.size + i: slack for i, slack in outer.items()}

    def prices(self, basis: Basis, costs: Functions) -> Functions:
        """What an objective with these costs loses for a unit of each nonbasic variable."""
        inner, outer = self._solved(self._columns, basis.columns, basis.rows, costs)
        return {self.size + i: dual for i, dual in inner.items()} | {
            j: -c for j, c in outer.items()
        }

    def _solved(
        self,
        lines: Sequence[Functions],
        tight: Sequence[int],
        used: Sequence[int],
        totals: Functions,
    ) -> tuple[Functions, Functions]:
        """The unknowns `used` that meet the `tight` lines' totals, and what the others lack."""
        solution = solve_system(self._system(lines, tight, used, totals), self.ring)
        assert solution is not None
        inner = {j: function for j, function in solution[0].items() if function}
        outer = {}
        for i in sorted(set(range(len(lines))) - set(tight)):
            pairs = ((entry, inner[j]) for j, entry in lines[i].items() if j in inner)
            if excess := dot(pairs, -totals.get(i, self.zero)):
                outer[i] = -excess
        return inner, outer

    def _system(
        self,
        lines: Sequence[Functions],
        tight: Sequence[int],
        used: Sequence[int],
        totals: Functions,
    ) -> list[Functions]:
        kept = set(used)
        return [
            {j: entry for j, entry in lines[i].items() if j in kept}
            | {TOTAL: totals.get(i, self.zero)}
            for i in tight
        ]

    def optimal_basis(self, point: Sequence[Real], floats: bool) -> Basis | None:
        """A basis that is optimal where the ring's atoms take these values; None if none is."""
        if not any(isinstance(number, Root) for number in point):
            return self._rational_basis(point, floats)
        near = [sum(enclosure(number, Fraction(1, 2**80))) / 2 for number in point]
        try:
            start = self._rational_basis(near, floats) or Basis()  # type: ignore[arg-type]
        except ZeroDivisionError:
            start = Basis()
        kernel = solve_system(self._system(self._rows, start.rows, start.columns, {}), self.ring)
        if kernel is None or sign_at(kernel[1], point) == 0:
            start = Basis()
        return self._criss_cross(start, point)

    def _rational_basis(self, point: Sequence[Real], floats: bool) -> Basis | None:
        values = list(map(to_fmpq, point))

        def numbers(row: Functions) -> dict[int, object]:
            found = (
                (j, each.numerator(*values) / each.denominator(*values)) for j, each in row.items()
            )
            return {j: to_mpq(number) for j, number in found if number}

        bounds = defaultdict(int, numbers(self.bounds))
        program = replace(
            self._shape,
            objective=numbers(self.costs),
            rows=list(map(numbers, self._rows)),
            bounds=[bounds[i] for i in range(len(self._rows))],
        )
        solution = solve_program(program, start=self._last, floats=floats)
        self._last = solution.basis
        return solution.basis if solution.status is Status.OPTIMAL else None

    def _criss_cross(self, basis: Basis, point: Sequence[Real]) -> Basis | None:
        """Terlaky's rule of the least index, which needs only signs and starts from any basis.

        A free variable that enters, or a fixed one that leaves, does so for good. Those pivots
        come first, and between them the rule cannot cycle.
        """
        while True:
            levels = self._signs(self.levels(basis, self.bounds), point)
            prices = self._signs(self.prices(basis, self.costs), point)
            wrong = [
                k for k, s in levels.items() if (s < 0 or k in self.fixed) and k not in self.free
            ]
            wrong += [
                k for k, s in prices.items() if (s < 0 or k in self.free) and k not in self.fixed
            ]
            if not wrong:
                return basis
            if (k := min(wrong)) in levels:
                rates = self._signs(self.prices(basis, self._as_costs(k)), point)
                direction, any_sign, barred = levels[k], self.free, self.fixed
            else:
                rates = self._signs(self.levels(basis, self._as_bounds(k)), point)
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
            return {k: self.ring.quotient(1)}
        return {j: -entry for j, entry in self._rows[k - self.size].items()}

    def _as_bounds(self, k: int) -> Functions:
        """What a unit of the variable takes from each row."""
        return self._columns[k] if k < self.size else {k - self.size: self.ring.quotient(1)}

    def _exchanged(self, basis: Basis, *pair: int) -> Basis:
        rows = set(basis.rows) ^ {k - self.size for k in pair if k >= self.size}
        columns = set(basis.columns) ^ {k for k in pair if k < self.size}
        return Basis(tuple(sorted(rows)), tuple(sorted(columns)))
