"""Split a solved region into cells, in each of which one list gives the extreme strategies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from exactgame.checking.reals import counterexample
from exactgame.checking.regions import Bound, Case, RegionChecker, broken_bound
from exactgame.checking.signed_vertices import SignedEnumerator
from exactgame.errors import CheckFailedError, UndecidedError, UndefinedError
from exactgame.exact.leaves import leaves
from exactgame.exact.points import Point, real_at
from exactgame.exact.polynomials import Ring, simplified
from exactgame.exact.terms import Term, all_of, any_of, free_names, make, symbol
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import Vector
from exactgame.solvers.conditions import implies, simplified_condition
from exactgame.solvers.parametric.branches import Branches
from exactgame.solvers.parametric.cells import MAX_CELLS, formula, strategy_at
from exactgame.solvers.parametric.critical import region_at
from exactgame.solvers.parametric.remainder import Remainder
from exactgame.solvers.parametric.solution import confirm_cover


@dataclass(frozen=True, slots=True)
class VertexCell:
    where: Term
    point: Point
    value: Term
    extreme: tuple[tuple[Any, ...], ...]
    """For each player who was asked about, all the extreme optimal strategies."""


def vertex_cells(
    checker: RegionChecker, case: Case, players: Sequence[int]
) -> Iterator[VertexCell]:
    """Cells that cover the region of a proved case."""
    names = checker.game.parameters | free_names(case.where)
    remainder = Remainder(case.where, names)
    regions: list[Term] = []
    while (point := remainder.point()) is not None:
        if len(regions) == MAX_CELLS:
            raise UndecidedError(f"there are more than {MAX_CELLS:,} regions, which is the limit")
        cell = _cell_at(checker, case, players, point)
        yield cell
        regions.append(cell.where)
        remainder.remove(cell.where)
    confirm_cover(case.where, regions)


def _cell_at(
    checker: RegionChecker, case: Case, players: Sequence[int], point: Point
) -> VertexCell:
    game, branches = checker.game, Branches(point)
    branches.require(case.where)
    local, value = checker.constrained.map_terms(branches.resolved), branches.resolved(case.value)
    vectors = [
        list(map(branches.resolved, game.vector_of(1 - p, case.strategies[1 - p]))) for p in players
    ]
    ring = Ring.of(*local.terms(), value, *leaves(vectors), *map(symbol, point))
    values = [real_at(atom, point) for atom in ring.atoms]
    enumerator = SignedEnumerator(local, ring, values)
    bounds: list[Bound] = []
    lists = []
    for player, opposing in zip(players, vectors, strict=True):
        found = enumerator.vertices(
            player, ring.quotient(value), list(map(ring.quotient, opposing))
        )
        found.sort(
            key=lambda vertex: [repr(formula(x, ring, values)) for x in vertex], reverse=True
        )
        pairs = [strategy_at(game, player, vertex, ring, values) for vertex in found]
        lists.append(tuple(strategy for strategy, _ in pairs))
        bounds += [bound for _, more in pairs for bound in more]
    bounds += enumerator.signs
    where = region_at(branches.condition, ring, bounds, values)
    if (counterexample(where, branches.condition), broken_bound(where, ring, [bounds])) != (
        None,
        None,
    ):
        raise CheckFailedError("a list of extreme strategies does not hold throughout its region")
    return VertexCell(where, point, case.value, tuple(lists))


def same_lists(
    game: FiniteGame[Any], player: int, first: Sequence[Any], second: Sequence[Any]
) -> Term:
    """The condition that two lists hold the same strategies, where those all have values."""
    ours, theirs = ([game.vector_of(player, each) for each in side] for side in (first, second))
    equal = [[_equal(one, other) for other in theirs] for one in ours]
    columns = ([row[k] for row in equal] for k in range(len(theirs)))
    return all_of(*(any_of(*line) for line in (*equal, *columns)))


def _equal(first: Vector, second: Vector) -> Term:
    differences = (simplified(a - b) for a, b in zip(first, second, strict=True) if a != b)
    return all_of(*(make("==", difference, 0) for difference in differences))


def joined_cells(cells: Sequence[VertexCell], checker: RegionChecker) -> list[VertexCell]:
    """One cell for each value and pair of lists. A cell joins the first whose formulas fit it."""
    gathered: list[list[VertexCell]] = []
    for cell in sorted(cells, key=lambda cell: "==" in repr(cell.where)):
        home = next((group for group in gathered if _fits(group[0], cell, checker)), None)
        if home is None:
            gathered.append([cell])
        else:
            home.append(cell)
    return [
        replace(group[0], where=simplified_condition(any_of(*(cell.where for cell in group))))
        for group in gathered
    ]


def _fits(model: VertexCell, cell: VertexCell, checker: RegionChecker) -> bool:
    """Whether the model's formulas come to the cell's own, throughout the cell."""
    if (model.value, model.extreme) == (cell.value, cell.extreme):
        return True
    if list(map(len, model.extreme)) != list(map(len, cell.extreme)):
        return False
    try:
        if real_at(model.value - cell.value, cell.point) != 0:
            return False
    except UndefinedError:
        return False
    lists = list(enumerate(zip(model.extreme, cell.extreme, strict=True)))
    same = (same_lists(checker.game, player, *pair) for player, pair in lists)
    return implies(cell.where, all_of(make("==", model.value, cell.value), *same)) and all(
        checker.no_strategy(cell.where, player, strategy) is None
        for player, (strategies, _) in lists
        for strategy in strategies
    )
