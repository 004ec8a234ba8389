"""All the extreme optimal strategies of a small game, in each region of its parameters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import Any

from exactgame.answers.base import Options
from exactgame.answers.boundaries import Boundaries
from exactgame.answers.parametric.solution import ParametricSolution, pieces_of
from exactgame.answers.pieces import Piece
from exactgame.checking.regions import Case, RegionChecker
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.intervals import is_univariate, solution_set
from exactgame.exact.points import complement
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, all_of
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
from exactgame.solvers.parametric.solution import confirm_cover, solve_on, stop_reason
from exactgame.solvers.parametric.vertices import VertexCell, joined_cells, vertex_cells


@dataclass(frozen=True, repr=False)
class ParametricExtreme(ParametricSolution):
    """Pieces with `extreme`: the strategies of which every optimal one is a mixture.

    If the search was stopped, the pieces that it did not finish come last, with empty lists.
    """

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
        return self._uncovered is False and all(map(_is_listed, self._pieces))

    @property
    def exit_code(self) -> int:
        return 0 if self.complete else 3

    def _keys(self) -> dict[str, Json]:
        return super()._keys() | {"complete": self.complete}

    def _piece_keys(self, piece: Piece) -> dict[str, Json]:
        lists = [[self._write(p, each) for each in piece.extreme[p]] for p in PLAYERS]
        return super()._piece_keys(piece) | {"extreme": lists, "complete": _is_listed(piece)}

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
        for piece in filter(_is_listed, self._pieces):
            scope = (", if ", ends.readable(piece.where)) if self._has_cases else ()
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
        if any(map(_is_listed, self._pieces)):
            yield Paragraph("Each list is complete, and has no repeats, throughout its region.")
        if unlisted := tuple(filterfalse(_is_listed, self._pieces)):
            yield Paragraph(
                f"The list of extreme strategies is incomplete: {self._reason}. Where it is "
                "missing, one optimal strategy is known for each player."
            )
            yield from self._case_blocks(unlisted, ends)


def _is_listed(piece: Piece) -> bool:
    """Whether the lists were found. An optimal set has a vertex, so they are then not empty."""
    return all(piece.extreme)


def solve_extreme(game: FiniteGame[Any], options: Options) -> ParametricExtreme:
    """List the extreme strategies. Once any value is known, a stopped run still answers."""
    domain, checker = domain_of(game), RegionChecker(game)
    found = solve_on(game, domain.kept, options.floats)
    coarse = pieces_of(game, found.cases)
    listed: list[tuple[VertexCell, Piece]] = []
    finished, reason = 0, found.reason
    try:
        for case in found.cases:
            for cell in vertex_cells(checker, case, PLAYERS):
                listed.append((cell, _checked_piece(cell, checker)))
                progress(f"extreme strategies found in {len(listed):,} regions")
            finished += 1
        listed = _joined(listed, all_of(domain.kept, complement(found.uncovered)), checker)
    except CheckFailedError:
        raise
    except (UndecidedError, KeyboardInterrupt) as error:
        reason = stop_reason(error)
    unlisted = (replace(piece, extreme=((), ())) for piece in coarse[finished:])
    pieces = (*(piece for _, piece in listed), *unlisted)
    return ParametricExtreme(game, pieces, found.uncovered, domain.excluded, reason, coarse)


def _joined(
    listed: Sequence[tuple[VertexCell, Piece]], region: Term, checker: RegionChecker
) -> list[tuple[VertexCell, Piece]]:
    """Fewer cells that cover the region, each with its checked piece."""
    cells = joined_cells([cell for cell, _ in listed], checker)
    if all(is_univariate(cell.where) for cell in cells):
        cells.sort(key=lambda cell: solution_set(cell.where))
    confirm_cover(region, [cell.where for cell in cells])
    known = (next((piece for old, piece in listed if old == cell), None) for cell in cells)
    return [
        (cell, piece or _checked_piece(cell, checker))
        for cell, piece in zip(cells, known, strict=True)
    ]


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
