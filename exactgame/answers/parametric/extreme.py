"""All the extreme optimal strategies of a small game, in each region of its parameters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from exactgame.answers.base import Options
from exactgame.answers.boundaries import Boundaries
from exactgame.answers.parametric.solution import ParametricSolution, pieces_of
from exactgame.answers.pieces import Piece
from exactgame.checking.regions import Case, RegionChecker
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.intervals import is_univariate, solution_set
from exactgame.exact.printing import term_text
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.report.document import (
    Block,
    Bullets,
    Heading,
    Line,
    Paragraph,
    Table,
    counted,
    joined,
)
from exactgame.running import progress
from exactgame.solvers.parametric.cells import on_equations
from exactgame.solvers.parametric.domain import domain_of
from exactgame.solvers.parametric.guarantees import secure
from exactgame.solvers.parametric.solution import confirm_cover, solve_on
from exactgame.solvers.parametric.vertices import VertexCell, joined_cells, vertex_cells


@dataclass(frozen=True, repr=False)
class ParametricExtreme(ParametricSolution):
    """Pieces with `extreme`: the strategies of which every optimal one is a mixture."""

    _coarse: Sequence[Piece] = ()
    """The pieces of one optimum, which say more briefly where each formula for the value holds."""

    def _value_pieces(self) -> Sequence[Piece]:
        return self._pieces if self._is_plain else self._coarse

    @property
    def extreme(self) -> Any:
        """Each player's extreme optimal strategies, if one pair of lists serves everywhere."""
        return self._public(self._only_piece().extreme)

    @property
    def complete(self) -> bool:
        return self._uncovered is False

    def _keys(self) -> dict[str, Json]:
        return super()._keys() | {"complete": self.complete}

    def _piece_keys(self, piece: Piece) -> dict[str, Json]:
        lists = [[self._write(p, each) for each in piece.extreme[p]] for p in PLAYERS]
        return super()._piece_keys(piece) | {"extreme": lists, "complete": True}

    def _sheet(self) -> Table:
        sheet = super()._sheet()
        more = [
            (term_text(piece.where), f"player {player + 1} extreme {number}", *weight)
            for piece in self._pieces
            for player in PLAYERS
            for number, strategy in enumerate(piece.extreme[player], 1)
            for weight in self._weights(player, strategy)
        ]
        return Table(sheet.header, [*sheet.rows, *(row[-len(sheet.header) :] for row in more)])

    def _strategy_blocks(self, ends: Boundaries) -> Iterator[Block]:
        for piece in self._pieces:
            scope = (", if ", ends.readable(piece.where)) if len(self._pieces) > 1 else ()
            yield Heading(("Extreme optimal strategies", scope), 2)
            briefs: list[list[Any]] = [
                [self._brief(p, each) for each in piece.extreme[p]] for p in PLAYERS
            ]
            if not any(line is None for lines in briefs for line in lines):
                items: list[Line] = [
                    (f"Player {p + 1}: ", joined(briefs[p], "; ")) for p in PLAYERS
                ]
                yield Bullets(items)
                continue
            for player, strategies in enumerate(piece.extreme):
                count = counted(len(strategies), "extreme strategy", "extreme strategies")
                yield Paragraph(f"Player {player + 1} has {count}.")
                for strategy in strategies:
                    yield from self._describe(player, strategy)
        yield Paragraph("Each list is complete, and has no repeats, throughout its region.")


def solve_extreme(game: FiniteGame[Any], options: Options) -> ParametricExtreme:
    domain, checker = domain_of(game), RegionChecker(game)
    found = solve_on(game, domain.kept, options.floats)
    if found.uncovered is not False:
        raise UndecidedError(f"the value is not known on the whole domain: {found.reason}")
    cells = []
    for case in found.cases:
        for cell in vertex_cells(checker, case, PLAYERS):
            cells.append(cell)
            progress(f"extreme strategies found in {len(cells):,} regions")
    cells = joined_cells(cells, checker)
    if all(is_univariate(cell.where) for cell in cells):
        cells.sort(key=lambda cell: solution_set(cell.where))
    confirm_cover(domain.kept, [cell.where for cell in cells])
    pieces = tuple(_checked_piece(cell, checker) for cell in cells)
    return ParametricExtreme(game, pieces, False, domain.excluded, "", pieces_of(game, found.cases))


def _checked_piece(cell: VertexCell, checker: RegionChecker) -> Piece:
    value, lists = cell.value, on_equations(cell.where, cell.extreme)
    duals = []
    for player in PLAYERS:
        for k, strategy in enumerate(lists[player]):
            outcome: Any = checker.no_strategy(cell.where, player, strategy)
            if outcome is None:
                outcome = secure(checker, cell.where, player, strategy, value)
            if isinstance(outcome, Mapping):
                raise CheckFailedError("an extreme strategy does not secure the value")
            duals += [outcome] if k == 0 else []
    case = Case(cell.where, value, (lists[0][0], lists[1][0]), (duals[0], duals[1]))
    return replace(pieces_of(checker.game, [case])[0], extreme=lists)
