"""Split a solved region into cells, in each of which one list gives the extreme strategies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from exactgame.checking.extreme.parametric import Near, among
from exactgame.checking.pieces import Piece
from exactgame.checking.regions import Inequality
from exactgame.checking.registry import finite_checker
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.points import real_at
from exactgame.exact.terms import Point, Term, all_of, free_names, make
from exactgame.games.base import FiniteGame
from exactgame.solvers.conditions import implies
from exactgame.solvers.parametric.cells import MAX_CELLS, formula, strategy_at
from exactgame.solvers.parametric.critical import region_at
from exactgame.solvers.parametric.remainder import Remainder


def vertex_cells(game: FiniteGame[Any], piece: Piece, players: Sequence[int]) -> Iterator[Piece]:
    """Cells that cover a piece, each with `extreme`: a list for each player who was asked about."""
    region = all_of(finite_checker(game).domain, piece.where)
    remainder = Remainder(region, game.parameters | free_names(piece.where))
    for _ in range(MAX_CELLS):
        if (point := remainder.point()) is None:
            return
        yield (cell := _cell_at(game, replace(piece, where=region), players, point))
        remainder.remove(cell.where)
    raise UndecidedError(f"there are more than {MAX_CELLS:,} regions, which is the limit")


def _cell_at(game: FiniteGame[Any], piece: Piece, players: Sequence[int], point: Point) -> Piece:
    near = Near(finite_checker(game), piece.value, piece.strategies, point)
    near.branches.require(piece.where)
    ring, values = near.ring, near.values
    bounds: list[Inequality] = []
    lists = []
    for player in players:
        found = near.vertices(player)
        found.sort(
            key=lambda vertex: [repr(formula(x, ring, values)) for x in vertex], reverse=True
        )
        pairs = [strategy_at(game, player, vertex, ring, values) for vertex in found]
        lists.append(tuple(strategy for strategy, _ in pairs))
        bounds += [bound for _, more in pairs for bound in more]
    where = region_at(near.branches.condition, ring, [*bounds, *near.enumerator.signs], values)
    return replace(piece, where=where, extreme=tuple(lists), point=point)


def _same_lists(
    game: FiniteGame[Any], player: int, first: Sequence[Any], second: Sequence[Any]
) -> Term:
    ours, theirs = ([game.vector_of(player, each) for each in side] for side in (first, second))
    return all_of(among(ours, theirs), among(theirs, ours))


def alike_cells(cells: Sequence[Piece], game: FiniteGame[Any]) -> list[list[Piece]]:
    """The cells, gathered by value and lists. A cell joins the first whose formulas fit it."""
    gathered: list[list[Piece]] = []
    for cell in sorted(cells, key=lambda cell: "==" in repr(cell.where)):
        home = next((group for group in gathered if _fits(group[0], cell, game)), None)
        if home is None:
            gathered.append([cell])
        else:
            home.append(cell)
    return gathered


def _fits(model: Piece, cell: Piece, game: FiniteGame[Any]) -> bool:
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
    same = (_same_lists(game, player, *pair) for player, pair in lists)
    return implies(cell.where, all_of(make("==", model.value, cell.value), *same)) and all(
        finite_checker(game).regions.no_strategy(cell.where, player, strategy) is None
        for player, (strategies, _) in lists
        for strategy in strategies
    )
