"""Hints that a list of strategies is, or is not, that of the extreme ones.

To write an optimal strategy as a mixture, take as much of a listed strategy out of it as leaves
every slack nonnegative, and go on within the face on which that ends (Carathéodory). The cases are
the simplices of a pulling triangulation.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from exactgame.checking.statements import Extreme, Secures, as_good
from exactgame.exact.numbers import to_rational
from exactgame.exact.terms import Term, all_of, make, symbol
from exactgame.games.constrained import Vector
from exactgame.lean.cases import Case, Value, require
from exactgame.lean.kinds.base import Model, secured
from exactgame.lean.kinds.matrix import VectorModel, prices, unit
from exactgame.lean.syntax import PLAYER, NotExportedError, Scope, bracketed
from exactgame.polyhedra.program import LinearProgram, Status
from exactgame.polyhedra.solving import solve_program

MAX_LISTED = 40
MAX_SIDE = 24


def check_list(length: int, side: int = 0) -> None:
    if length > MAX_LISTED or side > MAX_SIDE:
        raise NotExportedError(
            f"a list is exported for up to {MAX_LISTED} strategies, of a player who has up to "
            f"{MAX_SIDE} choices"
        )


class Lists:
    """About one player's list."""

    def __init__(self, model: Model[Any, Any], fact: Extreme) -> None:
        if not isinstance(model, VectorModel):
            raise NotExportedError("lists are exported for matrices and constrained games only")
        self.model, self.player, self.listed = model, fact.player, fact.strategies
        self.polytope = model.game.constrained().polytopes[fact.player]
        model.source.need("extreme", "polynomials certificates quantifiers extreme")

    def rule(self, scope: Scope, denied: bool) -> str:
        rule = f"{self.model.exact(scope)}.notExtreme" if denied else self.model.extreme(scope)
        data = bracketed(scope.row(each).data for each in self.listed)
        return f"({rule} {PLAYER[self.player]} {data})"

    @cached_property
    def _replies(self) -> Sequence[Vector]:
        return self.model.replies(self.player)

    def _lines(self, case: Case) -> list[list[Value]]:
        """For each reply, what each of the player's coordinates earns against it."""
        entries, other = self.model.entries, 1 - self.player
        return [prices(case, entries, other, case.values(reply)) for reply in self._replies]

    def _slacks(self, case: Case, value: Term, points: Sequence[Vector]) -> list[list[Value]]:
        """Affine functions of each point, which are all nonnegative just where it is optimal."""
        level, sign, lines = (
            case.value(value),
            case.constant((1, -1)[self.player]),
            self._lines(case),
        )
        return [
            [*point, *(sign * (case.dot(line, point) - level) for line in lines), case.constant(1)]
            for point in map(case.values, points)
        ]

    def _plane(self, case: Case, value: Term, others: Sequence[Vector], vertex: Vector) -> str:
        """The sum of the slacks that are zero at a vertex is positive on every other strategy."""
        size = len(vertex)
        units = (unit(size, k) for k in range(size))
        own, origin, *axes = self._slacks(case, value, [vertex, (0,) * size, *units])
        with case.unnoted():
            tight = [j for j, slack in enumerate(own) if case.is_zero(slack)]
        normal = [case.total(axis[j] - origin[j] for j in tight) for axis in axes]
        low, *heights = (case.dot(normal, case.values(each)) for each in (vertex, *others))
        level = heights[case.worst(0, heights)] if heights else low + case.constant(1)
        require(case.is_positive(level - low), "an entry stands twice")
        require(all(case.is_as_good(0, height, level) for height in heights))
        return f"({bracketed(map(case.formula, normal))}, {case.formula(level)})"

    def _weights(self, value: Term, point: Vector, case: Case) -> str:
        rest, *vertices = self._slacks(case, value, [point, *self.listed])
        face, weights = dict(enumerate(vertices)), [case.constant(0)] * len(vertices)
        with case.unnoted():
            while face:
                k, slacks = next(iter(face.items()))
                limits = [j for j, slack in enumerate(slacks) if case.is_positive(slack)]
                shares = [rest[j] / slacks[j] for j in limits]
                weights[k] = shares[least := case.worst(0, shares)]
                rest = [left - weights[k] * slack for left, slack in zip(rest, slacks, strict=True)]
                face = {k: each for k, each in face.items() if case.is_zero(each[limits[least]])}
        require(case.is_distribution(len(weights), weights))
        for entry, column in zip(case.values(point), zip(*vertices, strict=True), strict=False):
            require(case.is_zero(entry - case.dot(weights, column)))
        return bracketed(map(case.formula, weights))

    def _optimal(self, value: Term, point: Vector) -> Term:
        """The condition that the point is a strategy, and secures the value."""
        rows, side = self.model.entries, self.polytope
        sums = (make("+", *(a * point[j] for j, a in row.items())) for row in side.equations)
        pairs = ((reply, point) if self.player else (point, reply) for reply in self._replies)
        paid = (
            make("+", *(x[i] * a * y[j] for i, row in enumerate(rows) for j, a in enumerate(row)))
            for x, y in pairs
        )
        return all_of(
            *(make(">=", entry, 0) for entry in point),
            *(make("==", left, right) for left, right in zip(sums, side.totals, strict=True)),
            *(as_good(self.player, payoff, value) for payoff in paid),
        )

    def census(self, case: Case, other: Secures, duals: Any) -> str:
        """A `Census`, given an optimal strategy of the opponent."""
        model, listed, value = self.model, self.listed, other.amount
        scope, region = case.scope, case.region
        check_list(len(listed), self.polytope.size)
        hints = [secured(model, case, Secures(self.player, each, value)) for each in listed]
        theirs = f"({scope.row(other.strategy).data}, {secured(model, case, other, duals)})"
        names = [f"#{k}" for k in range(self.polytope.size)]
        point = tuple(map(symbol, names))
        given = all_of(region, self._optimal(value, point))
        weights = Case(scope.behind(names)).certificate(given, partial(self._weights, value, point))
        planes = (
            self._plane(case, value, [*listed[:k], *listed[k + 1 :]], vertex)
            for k, vertex in enumerate(listed)
        )
        replies = bracketed(scope.row(reply).data for reply in self._replies)
        return (
            f"⟨{scope.text(value).data}, {bracketed(hints)}, {theirs}, {replies},\n"
            f"  ({scope.text(region).data}, {weights}),\n  {bracketed(planes)}⟩"
        )

    def inner(self, case: Case) -> str | None:
        """A `Flaw`, if one of these strategies of numbers is a mixture of the others."""
        points = [[*map(_number, case.values(each)), 1] for each in self.listed]
        for k, point in enumerate(points if len(points) > 1 else ()):
            others = points[:k] + points[k + 1 :]
            rows = [dict(enumerate(column)) for column in zip(*others, strict=True)]
            found = solve_program(LinearProgram(len(others), {}, rows, point, {*range(len(rows))}))
            if found.status is Status.OPTIMAL:
                return f"(.inner {k} {case.scope.row(map(to_rational, found.primal)).data})"
        return None

    def missing(self, case: Case, other: Secures, vertices: Sequence[Vector]) -> str:
        """A `Flaw`, for a list of optimal strategies that lacks one of the vertices."""
        held = [case.values(each) for each in self.listed]
        vertex = next((each for each in vertices if case.values(each) not in held), None)
        if vertex is None:
            raise NotExportedError("no strategy was found that the list lacks")
        scope, value = case.scope, other.amount
        own = secured(self.model, case, Secures(self.player, vertex, value))
        theirs = f"{scope.row(other.strategy).data}, {secured(self.model, case, other)}"
        plane = self._plane(case, value, self.listed, vertex)
        pair = f"({scope.text(value).data}, {own}, {theirs})"
        return f"(.missing {scope.row(vertex).data} {pair} {plane})"


def _number(value: Value) -> Any:
    return to_rational(value.numerator.leading_coefficient())
