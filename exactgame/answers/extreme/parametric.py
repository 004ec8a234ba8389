"""All the extreme optimal strategies of a small game, in each region of its parameters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse
from typing import Any

from exactgame.answers.answer import Answer
from exactgame.answers.layout import Layout, weights_by_case
from exactgame.answers.solution import Solution
from exactgame.answers.solving import checked, concluded, solve, stop_reason
from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Extreme, Statement
from exactgame.checking.theorems import check
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.intervals import is_univariate, solution_set
from exactgame.exact.leaves import map_leaves
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Point, any_of
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.kinds.registry import kind_of
from exactgame.report.document import (
    Block,
    Document,
    Heading,
    Paragraph,
    Table,
    counted,
)
from exactgame.running import checkpoint, checkpoints_as, progress
from exactgame.solvers.conditions import simplified_condition
from exactgame.solvers.options import Options
from exactgame.solvers.parametric.cells import on_equations
from exactgame.solvers.parametric.vertices import alike_cells, vertex_cells


@dataclass(frozen=True, eq=False, repr=False)
class ExtremeByRegion(Answer):
    """Pieces with `extreme`: the strategies of which every optimal one is a mixture.

    If the search was stopped, the pieces that it did not finish come last, with empty lists.
    """

    _coarse: Solution
    """The pieces of one optimum, which say more briefly where each formula for the value holds."""

    @property
    def value(self) -> Any:
        return Answer(self._coarse).value

    @property
    def extreme(self) -> Any:
        convert = self._number if self._solution.is_plain else self._sympy
        return map_leaves(convert, self._solution.only_piece.extreme)

    @property
    def complete(self) -> bool:
        return super().complete and all(map(_is_listed, self._solution.pieces))

    def _at(self, point: Point) -> Answer:
        there = self._solution_at(point)
        return ExtremeByRegion(there, there)

    def _keys(self) -> dict[str, Json]:
        return super()._keys() | {"complete": self.complete}

    def _piece_keys(self, piece: Piece) -> dict[str, Json]:
        lists = [[self._written(p, each) for each in piece.extreme[p]] for p in PLAYERS]
        return super()._piece_keys(piece) | {"extreme": lists, "complete": _is_listed(piece)}

    def _body(self) -> Document:
        return _Lists(self._solution, self._coarse).blocks()

    def _sheet(self) -> Table:
        return Layout(self._solution).sheet(
            (term_text(piece.where), f"player {player + 1} extreme {number}", *weight)
            for piece in self._solution.pieces
            for player in PLAYERS
            for number, strategy in enumerate(piece.extreme[player], 1)
            for weight in kind_of(self.game).weights(self.game, player, strategy)
        )


class _Lists(Layout):
    def __init__(self, solution: Solution, coarse: Solution) -> None:
        super().__init__(solution)
        self.coarse = Layout(coarse)
        self.coarse.ends = self.ends

    def value_blocks(self) -> Iterator[Block]:
        return self.coarse.value_blocks()

    def strategy_blocks(self) -> Iterator[Block]:
        for piece in filter(_is_listed, self.pieces):
            scope = (", if ", self.readable(piece.where)) if len(self.pieces) > 1 else ()
            yield Heading(("Extreme optimal strategies", scope), 2)
            piece = replace(piece, extreme=self.solution.upright(piece.where, piece.extreme))
            for player, strategies in enumerate(piece.extreme):
                count = counted(len(strategies), "extreme strategy", "extreme strategies")
                yield Paragraph(f"Player {player + 1} has {count}.")
                weights = [dict(self.kind.weights(self.game, player, each)) for each in strategies]
                table = weights_by_case(self.game, player, weights, "strategy")
                yield from [table] if table else ()
                for strategy in () if table else strategies:
                    yield from self.kind.describe_strategy(self.game, player, strategy)
        if any(map(_is_listed, self.pieces)):
            yield Paragraph("Each list is complete, and has no repeats, throughout its region.")
        if unlisted := tuple(filterfalse(_is_listed, self.pieces)):
            yield Paragraph(
                f"The list of extreme strategies is incomplete: {self.solution.reason}. Where it "
                "is missing, one optimal strategy is known for each player."
            )
            yield from self.case_blocks(unlisted)


def _is_listed(piece: Piece) -> bool:
    """Whether the lists were found. An optimal set has a vertex, so they are then not empty."""
    return all(piece.extreme)


def _answer(
    coarse: Solution, listed: Sequence[Piece], finished: int, reason: str
) -> ExtremeByRegion:
    unlisted = (replace(piece, extreme=((), ())) for piece in coarse.pieces[finished:])
    return ExtremeByRegion(replace(coarse, pieces=(*listed, *unlisted), reason=reason), coarse)


def list_by_region(game: FiniteGame[Any], options: Options) -> ExtremeByRegion:
    """List the extreme strategies. Once any value is known, a stopped run still answers."""
    with checkpoints_as(partial(_answer, listed=(), finished=0, reason="out of time")):
        coarse = solve(game, options)
    listed: list[Piece] = []
    finished, reason = 0, coarse.reason
    try:
        for piece in coarse.pieces:
            for cell in vertex_cells(game, piece, PLAYERS):
                listed.append(_checked_cell(game, cell))
                progress(f"extreme strategies found in {len(listed):,} regions")
                checkpoint(partial(_answer, coarse, tuple(listed), finished, "out of time"))
            finished += 1
        fewer = [_union(game, group) for group in alike_cells(listed, game)]
        if all(is_univariate(cell.where) for cell in fewer):
            fewer.sort(key=lambda cell: solution_set(cell.where))
        fine = concluded(game, fewer, reason)
        if fine.is_covered or not coarse.is_covered:
            return ExtremeByRegion(fine, coarse)
    except CheckFailedError:
        raise
    except (UndecidedError, KeyboardInterrupt) as error:
        reason = stop_reason(error)
    return _answer(coarse, listed, finished, reason)


def _checked_cell(game: FiniteGame[Any], cell: Piece) -> Piece:
    """The cell with the first of each list for its strategies, once the kernel has the lists."""
    lists = on_equations(cell.where, cell.extreme)
    piece = Piece(cell.where, cell.value, (lists[0][0], lists[1][0]), None, lists, point=cell.point)
    for player in PLAYERS:
        statement = Statement(game, Extreme(player, lists[player], distinct=True), cell.where)
        if check(statement, [cell.point], *cell.theorems).statement.denied:
            raise CheckFailedError("a list of extreme strategies is wrong")
    return _with_duals(checked(game, piece))


def _union(game: FiniteGame[Any], cells: Sequence[Piece]) -> Piece:
    if len(cells) == 1:
        return cells[0]
    where = simplified_condition(any_of(*(cell.where for cell in cells)))
    return _with_duals(checked(game, replace(cells[0], where=where, hints=(None, None))))


def _with_duals(piece: Piece) -> Piece:
    return replace(piece, hints=(piece.theorems[0].working, piece.theorems[1].working))
