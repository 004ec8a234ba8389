"""Solve a board with real parameters for every large number of rounds, region by region.

At one point, both players' lassos go into one linear program whose unknowns include the value.
Its basis is solved again over the rational functions. The formulas hold for as far as they stay
feasible, and the next point is taken from what is left.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from exactgame.checking.regions import Inequality
from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import Root
from exactgame.exact.points import Branches, real_at
from exactgame.exact.polynomials import Ring, dot
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.terms import Point, Term, any_of, free_names, symbol
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.board.game import BoardGame
from exactgame.kinds.board.search.discovery import Discovery, Plan
from exactgame.kinds.board.search.lassos import RISE, Shape, System, add_lasso, intercept
from exactgame.kinds.board.search.patterns import patterns
from exactgame.kinds.board.search.quasipolynomials import QuasiPolynomial
from exactgame.polyhedra.program import Basis, Status
from exactgame.polyhedra.solving import solve_program
from exactgame.running import progress
from exactgame.solvers.conditions import implies
from exactgame.solvers.elimination import TOTAL, solve_system
from exactgame.solvers.parametric.cells import on_equations
from exactgame.solvers.parametric.critical import region_at
from exactgame.solvers.parametric.remainder import Remainder

MAX_REGIONS = 200
MAX_CASES = 16
"""How many small cases are solved at one point, in search of its form."""

Shapes = tuple[tuple[Shape, ...], ...]
"""Each player's lassos."""


@dataclass(frozen=True, slots=True)
class Region:
    """Where `where` holds, as it does at `point`, the plans secure the form."""

    where: Term
    form: QuasiPolynomial
    plans: tuple[Plan, Plan]
    point: Point


@dataclass(frozen=True, order=True)
class _Amount:
    """A rational function, which is compared by its value at the point."""

    number: Any
    function: RationalFunction = field(compare=False)
    bounds: list[Inequality] = field(compare=False)
    """The region's bounds. To take the amount for zero adds the equation that it is."""

    def __add__(self, other: _Amount) -> _Amount:
        return _Amount(self.number + other.number, self.function + other.function, self.bounds)

    def __sub__(self, other: _Amount) -> _Amount:
        return _Amount(self.number - other.number, self.function - other.function, self.bounds)

    def __bool__(self) -> bool:
        if not self.number:
            self.bounds.append((self.function, "=="))
        return bool(self.number)


class RegionSearch:
    """Yields regions until `remainder` is empty. The domain does not mention the rounds."""

    def __init__(self, game: BoardGame, domain: Term, floats: bool) -> None:
        self._game, self._domain, self._floats = game, domain, floats
        self._names = free_names(domain, *game.rewards)
        self._known: list[Shapes] = []
        self.remainder = Remainder(domain, self._names)

    def __iter__(self) -> Iterator[Region]:
        for count in range(MAX_REGIONS):
            if (point := self.remainder.point()) is None:
                return
            progress(f"{count} regions found for all large numbers of rounds")
            region = self._region_at(point)
            yield region
            self.remainder.remove(region.where)
        raise UndecidedError(f"there are more than {MAX_REGIONS} regions, which is the limit")

    def _region_at(self, point: Point) -> Region:
        branches = Branches(point)
        branches.require(self._domain)
        rewards = tuple(map(branches.value, self._game.rewards))
        ring = Ring.of(*rewards, *map(symbol, self._names))
        values = [real_at(atom, point) for atom in ring.atoms]
        if any(isinstance(value, Root) for value in values):
            raise UndecidedError(f"the search needs rational labels, unlike {point_text(point)}")
        there = self._board([real_at(reward, point) for reward in rewards])
        shapes, solution = self._solved(there, point)
        system = _system(self._board(rewards), shapes)
        levels, bounds = _lifted(system, solution.basis, ring)
        plans = []
        for player in PLAYERS:
            plan: Plan = []
            for k, shape in enumerate(shapes[player]):
                edges = system.flows(player, k)
                flow = {
                    e: _Amount(solution.primal[j], levels[j], bounds)
                    for e, j in edges
                    if j in levels
                }
                plan += self._plan(player, flow, shape, ring, bounds)
            plans.append(plan)
        period = shapes[0][0].period
        rise, *intercepts = (
            ring.term(levels.get(system.column(unknown), ring.quotient(0)))
            for unknown in (RISE, *map(intercept, range(period)))
        )
        first = max(shape.first for own in shapes for shape in own)
        where = region_at(branches.condition, ring, [b for b in bounds if b[0]], values)
        rise, intercepts = on_equations(where, (rise, tuple(intercepts)))
        one, other = ([(s, on_equations(where, mixture)) for s, mixture in plan] for plan in plans)
        return Region(where, QuasiPolynomial(first, rise, tuple(intercepts)), (one, other), point)

    def _board(self, rewards: Sequence[Any]) -> BoardGame:
        """The same game, with the hidden start averaged into the labels."""
        chances = (1, *[0] * (self._game.nodes - 1))
        return replace(self._game, labels=tuple(rewards), chances=chances, where=True)

    def _solved(self, board: BoardGame, point: Point) -> tuple[Shapes, Any]:
        """Shapes that work at the point, by preference some that worked before, and a solution."""
        for shapes in self._known:
            solution = solve_program(_system(board, shapes).program({}), floats=self._floats)
            if solution.status is Status.OPTIMAL:
                return shapes, solution
        discovery = Discovery(board, self._floats)
        discovery.search(MAX_CASES)
        if not discovery.is_complete:
            raise UndecidedError(
                f"at {point_text(point)}, no repeating strategies were found for all large numbers "
                "of rounds"
            )
        shapes = tuple(map(tuple, discovery.shapes))
        self._known = sorted([*self._known, shapes], key=_length)
        return shapes, solve_program(_system(board, shapes).program({}), floats=self._floats)

    def _plan(
        self,
        player: int,
        flow: Mapping[Any, _Amount],
        shape: Shape,
        ring: Ring,
        bounds: list[Inequality],
    ) -> Plan:
        """The flow's mixtures. They add bounds, which keep them true to the flow."""
        plan: Plan = []
        used = {edge: amount for edge, amount in flow.items() if amount}
        for span, amounts in patterns(used, shape, self._game.nodes):
            bounds += [(amount.function, ">=") for amount in amounts.values()]
            weights = {path: ring.term(amount.function) for path, amount in amounts.items()}
            plan.append((span, self._game.mixture(player, weights)))
        return plan


def needed(regions: list[Region]) -> list[Region]:
    """The regions, without those that the others cover."""
    for region in regions[:]:
        others = [other for other in regions if other is not region]
        if implies(region.where, any_of(*(other.where for other in others))):
            regions = others
    return regions


def _length(shapes: Shapes) -> int:
    return sum(shape.stem + shape.loop + shape.ending for own in shapes for shape in own)


def _system(board: BoardGame, shapes: Shapes) -> System:
    system = System()
    for player in PLAYERS:
        for k, shape in enumerate(shapes[player]):
            add_lasso(system, board, player, shape, k)
    return system


def _lifted(
    system: System, basis: Basis, ring: Ring
) -> tuple[dict[int, RationalFunction], list[Inequality]]:
    """The basic solution as formulas, and the bounds that make it feasible."""
    rows = [{j: ring.quotient(entry) for j, entry in row.items()} for row in system.rows]
    totals, basic = list(map(ring.quotient, system.bounds)), set(basis.columns)
    tight = [
        {j: entry for j, entry in rows[i].items() if j in basic and entry} | {TOTAL: totals[i]}
        for i in basis.rows
    ]
    solution = solve_system(tight, ring)
    assert solution is not None
    levels = {j: level for j, level in solution[0].items() if level}
    free = system.program({}).free
    bounds: list[Inequality] = [(level, ">=") for j, level in levels.items() if j not in free]
    bounds += [(RationalFunction(level.denominator, ring.one), "!=") for level in levels.values()]
    for i, row in enumerate(rows):
        if excess := dot(((row[j], levels[j]) for j in row if j in levels), -totals[i]):
            bounds.append((-excess, "==" if i in system.equalities else ">="))
    return levels, bounds
