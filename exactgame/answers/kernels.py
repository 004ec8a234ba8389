"""The Shapley-Snow census of a matrix game, and the rank and nullity of A - v."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module

from exactgame.answers import numeric
from exactgame.answers.base import Answer, Options
from exactgame.answers.cofactors import (
    candidate_data,
    outcome,
    rank_and_nullity,
    shifted,
    worked_candidate,
)
from exactgame.answers.extreme.display import (
    Kernel,
    mixture_tables,
    numbered,
    strategy_name,
)
from exactgame.answers.extreme.listing import SHORT_LIST
from exactgame.checking.kernels import is_kernel
from exactgame.checking.matrix import best_reply
from exactgame.errors import CheckFailedError, InputError, UndecidedError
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
from exactgame.running import progress
from exactgame.solvers.kernels import Candidate, Mixture, candidate, census, submatrix_count

MAX_SUBMATRICES = 1_000_000
MAX_NUMBERS = 5_000_000

_CURE = "`exactgame solve --all` finds the extreme strategies without a census"

_LISTED = 70
"""The largest census in which every submatrix is listed: that of a 4×4 game."""

_COLUMNS = ("order", "total", "singular", "infeasible", "optimal")


@dataclass(frozen=True, repr=False)
class Census(numeric.Solution):
    """What the cofactor formulas make of each square submatrix."""

    game: MatrixGame
    by_order: tuple[Mapping[str, int], ...] = ()
    """For each `order`, the `total`, and how many are `singular`, `infeasible` and `optimal`."""
    rank: int = 0
    """The rank of A - v."""
    extreme: tuple[tuple[Mixture, ...], tuple[Mixture, ...]] = ((), ())
    _optimal: Sequence[Candidate] = ()
    _listed: Sequence[Candidate] = ()
    _shown: Sequence[Candidate] = ()

    @property
    def total(self) -> int:
        return sum(counts["total"] for counts in self.by_order)

    @property
    def nullity(self) -> int:
        """The column nullity of A - v."""
        return self.game.shape[1] - self.rank

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        """The rows and the columns, from 0, of each submatrix that solves the game."""
        return tuple((found.rows, found.columns) for found in self._optimal)

    @property
    def _zeros(self) -> int:
        return sum(row.count(0) for row in self.game.payoffs)

    def _body(self) -> Document:
        count = f"The matrix has {counted(self.total, 'square submatrix', 'square submatrices')}."
        if self._zeros:
            zeros = counted(self._zeros, "entry that is", "entries that are")
            count += f" Without the {zeros} zero, the count is {self.total - self._zeros:,}."
        totals = [sum(counts[key] for counts in self.by_order) for key in _COLUMNS[1:]]
        blocks: list[Block] = [
            numeric.value_paragraph(self.value),
            Heading("Census", 2),
            Paragraph(count),
            Table(_COLUMNS, [*self._sheet().rows, ("all", *totals)]),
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
            "total": self.total,
            "total_without_zero_entries": self.total - self._zeros,
            "by_order": [dict(counts) for counts in self.by_order],
            "rank": self.rank,
            "nullity": self.nullity,
            "extreme": [[list(map(number_text, each)) for each in own] for own in self.extreme],
            "complete": True,
            "kernels": [candidate_data(self.game, found) for found in self._optimal],
        }
        shown = [candidate_data(self.game, found, worked=True) for found in self._shown]
        return keys | {"shown": shown} if shown else keys

    def _sheet(self) -> Table:
        return Table(_COLUMNS, [[counts[key] for key in _COLUMNS] for counts in self.by_order])


_PLACE = ("rows", "columns", "determinant", "cofactor sum")


def _place(found: Candidate) -> tuple[Line, ...]:
    return numbered(found.rows), numbered(found.columns), found.determinant, found.cofactor_sum


def kernels(game: MatrixGame, show: Sequence[Kernel] = ()) -> Answer:
    """The census, with the adjugates of the submatrices on the rows and columns in `show`."""
    for lines in show:
        _require_square(game, lines)
    total = _required_total(game)
    if game.parameters:
        if show:
            raise InputError(
                f"--show needs numbers; give {min(game.parameters)} a value with --set"
            )
        answer: Answer = import_module("exactgame.answers.parametric").kernels(game)
        return answer
    payoffs = game.numbers
    solution = numeric.solve(game, Options(floats=False))
    counts: Counter[tuple[int, str]] = Counter()
    optimal, listed = [], []
    for done, (rows, columns, status, found) in enumerate(census(payoffs, solution.value)):
        counts[len(rows), status] += 1
        if found is not None:
            optimal.append(found)
            if len(optimal) * sum(game.shape) > MAX_NUMBERS:
                raise UndecidedError(
                    f"the optimal kernels are past the limit of {MAX_NUMBERS:,} numbers; {_CURE}"
                )
        if total <= _LISTED:
            listed.append(candidate(payoffs, rows, columns))
        if done % 1_000 == 0:
            progress(f"{done:,} of {total:,} submatrices examined")
    by_order = []
    for order in range(1, min(game.shape) + 1):
        parts = {status: counts[order, status] for status in _COLUMNS[2:]}
        by_order.append({"order": order, "total": sum(parts.values()), **parts})
    first, second = (_checked_mixtures(game, p, solution.value, optimal) for p in PLAYERS)
    return Census(
        game,
        solution.value,
        (first[0], second[0]),
        by_order=tuple(by_order),
        rank=linear.rank(shifted(payoffs, solution.value)),
        extreme=(first, second),
        _optimal=optimal,
        _listed=listed,
        _shown=[candidate(payoffs, rows, columns) for rows, columns in show],
    )


def _required_total(game: MatrixGame) -> int:
    total = submatrix_count(*game.shape)
    if total > MAX_SUBMATRICES:
        digits = number_text(total)
        count = f"{total:,}" if len(digits) <= 40 else f"more than 10^{len(digits) - 1}"
        raise InputError(
            f"this {game.shape[0]}×{game.shape[1]} matrix has {count} square submatrices, past "
            f"the limit of {MAX_SUBMATRICES:,}; {_CURE}"
        )
    return total


def _require_square(game: MatrixGame, lines: Kernel) -> None:
    place = f"cannot show the submatrix {numbered(lines[0])}:{numbered(lines[1])}"
    if len(lines[0]) != len(lines[1]) or not lines[0]:
        raise InputError(f"{place}: it needs as many rows as columns, and at least one")
    for indices, size, side in zip(lines, game.shape, ("row", "column"), strict=True):
        if min(indices) < 0 or max(indices) >= size:
            raise InputError(f"{place}: the {side}s are numbered from 1 to {size}")
        if len(set(indices)) < len(indices):
            raise InputError(f"{place}: it names a {side} twice")


def _checked_mixtures(
    game: MatrixGame, player: int, value: Fraction, optimal: Sequence[Candidate]
) -> tuple[Mixture, ...]:
    """The player's distinct strategies among the kernels, each confirmed by the checker."""
    mixtures = set()
    for found in optimal:
        lines = found.rows, found.columns
        if not found.mixtures or not is_kernel(game, player, found.mixtures[player], value, lines):
            raise CheckFailedError("a kernel does not give its strategy")
        mixtures.add(found.mixtures[player])
    if not mixtures or any(best_reply(game, player, each).payoff != value for each in mixtures):
        raise CheckFailedError("the kernels do not solve the game")
    return tuple(sorted(mixtures, reverse=True))
