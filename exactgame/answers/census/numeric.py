"""The census of a matrix of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from exactgame.answers.census.base import Census
from exactgame.answers.census.cofactors import (
    candidate_data,
    outcome,
    rank_and_nullity,
    worked_candidate,
)
from exactgame.answers.extreme.display import (
    Kernel,
    mixture_tables,
    numbered,
    strategy_name,
)
from exactgame.answers.extreme.listing import SHORT_LIST
from exactgame.answers.layout import value_paragraph
from exactgame.answers.solving import checked, concluded, optimum
from exactgame.checking.kernels import (
    COUNTS,
    Candidate,
    Mixture,
    candidate,
    census,
    required_total,
    shifted,
    take_census,
)
from exactgame.checking.pieces import Piece
from exactgame.errors import InputError
from exactgame.exact import linear
from exactgame.exact.numbers import number_text
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import (
    Block,
    Document,
    Heading,
    Line,
    Math,
    Paragraph,
    Table,
    counted,
    joined,
)
from exactgame.running import checkpoints

_LISTED = 70
"""The largest census in which every submatrix is listed: that of a 4×4 game."""


@dataclass(frozen=True, eq=False, repr=False)
class NumericCensus(Census):
    extreme: tuple[tuple[Mixture, ...], tuple[Mixture, ...]] = ((), ())
    _optimal: Sequence[Candidate] = ()
    _listed: Sequence[Candidate] = ()
    _shown: Sequence[Candidate] = ()

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return tuple((found.rows, found.columns) for found in self._optimal)

    @property
    def _zeros(self) -> int:
        return sum(row.count(0) for row in self.game.payoffs)

    def _body(self) -> Document:
        count = f"The matrix has {counted(self.total, 'square submatrix', 'square submatrices')}."
        if self._zeros:
            zeros = counted(self._zeros, "entry that is", "entries that are")
            count += f" Without the {zeros} zero, the count is {self.total - self._zeros:,}."
        totals = [sum(counts[key] for counts in self.by_order) for key in COUNTS[1:]]
        blocks: list[Block] = [
            value_paragraph(self.value),
            Heading("Census", 2),
            Paragraph(count),
            Table(COUNTS, [*self._sheet().rows, ("all", *totals)]),
            Paragraph(
                "Singular: the cofactors add up to zero. Optimal: the cofactor formulas give an "
                "optimal strategy for both players. Infeasible: all the others."
            ),
        ]
        for player in PLAYERS:
            blocks.append(Heading(f"Extreme optimal strategies of player {player + 1}", 2))
            blocks += mixture_tables(self.game, player, self.extreme[player])
        blocks += [*self._every_submatrix(), *self._kernel_list()]
        for found in self._shown:
            blocks += worked_candidate(self.game, found)
        return [*blocks, *rank_and_nullity(self.game, self.value, self.extreme)]

    def _every_submatrix(self) -> Document:
        if not self._listed:
            return []
        rows = [(*_place(found), outcome(self.game, found)[1]) for found in self._listed]
        return [Heading("Every submatrix", 2), Table((*_PLACE, "outcome"), rows)]

    def _kernel_list(self) -> Document:
        places = [{mixture: k for k, mixture in enumerate(each)} for each in self.extreme]
        rows = [
            (
                *_place(found),
                joined(Math(strategy_name(p, places[p][mixtures[p]])) for p in PLAYERS),
            )
            for found in self._optimal[:SHORT_LIST]
            if (mixtures := found.mixtures)
        ]
        rest = len(self._optimal) - len(rows)
        more = [Paragraph(f"The JSON form holds the other {rest:,} too.")] if rest else []
        return [Heading("Kernels that solve the game", 2), Table((*_PLACE, "gives"), rows), *more]

    def _keys(self) -> dict[str, Json]:
        keys = super()._keys() | {
            "total_without_zero_entries": self.total - self._zeros,
            "extreme": [[list(map(number_text, each)) for each in own] for own in self.extreme],
            "complete": True,
            "kernels": [candidate_data(self.game, found) for found in self._optimal],
        }
        shown = [candidate_data(self.game, found, worked=True) for found in self._shown]
        return keys | {"shown": shown} if shown else keys


_PLACE = ("rows", "columns", "determinant", "cofactor sum")


def _place(found: Candidate) -> tuple[Line, ...]:
    return numbered(found.rows), numbered(found.columns), found.determinant, found.cofactor_sum


def census_of(game: MatrixGame, show: Sequence[Kernel] = ()) -> Census:
    """The census, with the adjugates of the submatrices on the rows and columns in `show`."""
    for lines in show:
        _require_square(game, lines)
    total = required_total(game)
    if game.parameters:
        if show:
            raise InputError(
                f"--show needs numbers; give {min(game.parameters)} a value with --set"
            )
        from exactgame.answers.census.parametric import parametric_census

        with checkpoints(None):
            return parametric_census(game)
    payoffs, value = game.numbers, optimum(game, floats=False).value
    by_order, optimal = take_census(game, value)
    first, second = (
        tuple(sorted({each.mixtures[p] for each in optimal if each.mixtures}, reverse=True))
        for p in PLAYERS
    )
    every = census(payoffs, value) if total <= _LISTED else ()
    return NumericCensus(
        concluded(game, [checked(game, Piece(True, value, (first[0], second[0])))]),
        tuple(by_order),
        linear.rank(shifted(payoffs, value)),
        (first, second),
        optimal,
        [candidate(payoffs, rows, columns) for rows, columns, _, _ in every],
        [candidate(payoffs, rows, columns) for rows, columns in show],
    )


def _require_square(game: MatrixGame, lines: Kernel) -> None:
    place = f"cannot show the submatrix {numbered(lines[0])}:{numbered(lines[1])}"
    if len(lines[0]) != len(lines[1]) or not lines[0]:
        raise InputError(f"{place}: it needs as many rows as columns, and at least one")
    for indices, size, side in zip(lines, game.shape, ("row", "column"), strict=True):
        if min(indices) < 0 or max(indices) >= size:
            raise InputError(f"{place}: the {side}s are numbered from 1 to {size}")
        if len(set(indices)) < len(indices):
            raise InputError(f"{place}: it names a {side} twice")
