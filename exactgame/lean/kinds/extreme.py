"""Hints that a list of a matrix game's strategies is, or is not, that of the extreme ones.

To write an optimal strategy as a mixture, take as much of a listed strategy out of it as leaves
every slack nonnegative, and go on within the face on which that ends (Carathéodory). The cases are
the simplices of a pulling triangulation.
"""

from collections.abc import Sequence
from typing import Any

from exactgame.exact.numbers import to_rational
from exactgame.exact.terms import Term, all_of, make, symbol
from exactgame.games.constrained import Vector
from exactgame.lean.cases import Case, Value, require
from exactgame.lean.kinds.base import Model
from exactgame.lean.kinds.matrix import MatrixModel, prices, unit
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
    def __init__(self, model: Model[Any, Any]) -> None:
        if not isinstance(model, MatrixModel):
            raise NotExportedError("lists of extreme strategies are exported for matrices only")
        self.model = model
        model.source.need("extreme", "polynomials certificates quantifiers extreme")

    def rule(self, scope: Scope, player: int, listed: Sequence[Vector], denied: bool) -> str:
        data = bracketed(scope.row(each).data for each in listed)
        arguments = f"{scope.env} {self.model.payoffs(scope).data} {PLAYER[player]} {data}"
        return f"({'notExtreme' if denied else 'extreme'} {arguments})"

    def _slacks(self, case: Case, player: int, value: Term, point: Sequence[Value]) -> list[Value]:
        """Linear functions, which are all nonnegative just on multiples of optimal strategies."""
        level = case.value(value) * case.total(point)
        paid = prices(case, self.model.entries, player, point)
        return [*point, *(level - price if player else price - level for price in paid)]

    def _plane(
        self, case: Case, player: int, value: Term, others: Sequence[Vector], vertex: Vector
    ) -> str:
        """The sum of the slacks that are zero at a vertex is positive on every other strategy."""
        size = len(vertex)
        units = [self._slacks(case, player, value, case.values(unit(size, k))) for k in range(size)]
        with case.unnoted():
            tight = list(map(case.is_zero, self._slacks(case, player, value, case.values(vertex))))
        normal = [
            case.total(s for s, zero in zip(row, tight, strict=True) if zero) for row in units
        ]
        heights = [case.dot(normal, case.values(other)) for other in others] or [case.constant(1)]
        level = heights[case.worst(0, heights)]
        require(
            case.is_positive(level - case.dot(normal, case.values(vertex))), "an entry stands twice"
        )
        require(all(case.is_as_good(0, height, level) for height in heights))
        return f"({bracketed(map(case.formula, normal))}, {case.formula(level)})"

    def _weights(
        self, case: Case, player: int, value: Term, listed: Sequence[Vector], names: Sequence[Term]
    ) -> str:
        point, vertices = case.values(names), list(map(case.values, listed))
        rest = self._slacks(case, player, value, point)
        face = {k: self._slacks(case, player, value, vertex) for k, vertex in enumerate(vertices)}
        weights = [case.constant(0)] * len(listed)
        with case.unnoted():
            while face:
                k, slacks = next(iter(face.items()))
                limits = [j for j, slack in enumerate(slacks) if case.is_positive(slack)]
                shares = [rest[j] / slacks[j] for j in limits]
                weights[k] = shares[least := case.worst(0, shares)]
                rest = [left - weights[k] * slack for left, slack in zip(rest, slacks, strict=True)]
                face = {k: each for k, each in face.items() if case.is_zero(each[limits[least]])}
        require(case.is_distribution(len(listed), weights))
        for entry, column in zip(point, zip(*vertices, strict=True), strict=True):
            require(case.is_zero(entry - case.dot(weights, column)))
        return bracketed(map(case.formula, weights))

    def census(
        self, case: Case, player: int, listed: Sequence[Vector], value: Term, other: Vector
    ) -> str:
        """A `Census`, given the value and an optimal strategy of the opponent."""
        check_list(len(listed), self.model.game.shape[player])
        model, scope, region = self.model, case.scope, case.region
        for owner, strategy in (*((player, each) for each in listed), (1 - player, other)):
            require(model.is_strategy(case, owner, strategy))
            model.secures(case, owner, strategy, value, None)
        size, width = model.game.shape[player], model.game.shape[1 - player]
        names = [symbol(f"#{k}") for k in range(size)]
        lines = model.entries if player else zip(*model.entries, strict=True)
        paid = (make("+", *(a * x for a, x in zip(line, names, strict=True))) for line in lines)
        given = all_of(
            region,
            *(make(">=", name, 0) for name in names),
            make("==", make("+", *names), 1),
            *(make("<=" if player else ">=", price, value) for price in paid),
        )
        inner = Case(scope.behind(name.name for name in names))
        weights = inner.certificate(
            given, lambda at: self._weights(at, player, value, listed, names)
        )
        planes = (
            self._plane(case, player, value, [*listed[:k], *listed[k + 1 :]], vertex)
            for k, vertex in enumerate(listed)
        )
        replies = bracketed(scope.row(unit(width, k)).data for k in range(width))
        return (
            f"⟨{scope.text(value).data}, {scope.row(other).data}, {replies},\n"
            f"  ({scope.text(region).data}, {weights}),\n  {bracketed(planes)}⟩"
        )

    def inner(self, case: Case, listed: Sequence[Vector]) -> str | None:
        """A `Flaw`, if one of these strategies of numbers is a mixture of the others."""
        points = [[_number(entry) for entry in case.values(each)] for each in listed]
        for k, point in enumerate(points):
            others = points[:k] + points[k + 1 :]
            rows = [dict(enumerate(column)) for column in zip(*others, strict=True)]
            found = others and solve_program(
                LinearProgram(len(others), {}, rows, point, set(range(len(rows))))
            )
            if found and found.status is Status.OPTIMAL:
                return f"(.inner {k} {case.scope.row(map(to_rational, found.primal)).data})"
        return None

    def missing(
        self,
        case: Case,
        player: int,
        listed: Sequence[Vector],
        value: Term,
        other: Vector,
        vertices: Sequence[Vector],
    ) -> str:
        """A `Flaw`, for a list of optimal strategies that lacks one of the vertices."""
        held = [case.values(each) for each in listed]
        vertex = next((each for each in vertices if case.values(each) not in held), None)
        if vertex is None:
            raise NotExportedError("no strategy was found that the list lacks")
        scope, plane = case.scope, self._plane(case, player, value, listed, vertex)
        pair = f"({scope.text(value).data}, (), {scope.row(other).data}, ())"
        return f"(.missing {scope.row(vertex).data} {pair} {plane})"


def _number(value: Value) -> Any:
    return to_rational(value.numerator.leading_coefficient())
