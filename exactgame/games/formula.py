"""A matrix given by a formula in its indices, whose size may be a free integer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from exactgame.errors import InputError, UndefinedError
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import Term, substitute
from exactgame.games.base import Game, point_text
from exactgame.games.matrix import MAX_ENTRIES, MatrixGame
from exactgame.running import tick


@dataclass(frozen=True, repr=False)
class FormulaGame(Game):
    """A family of matrices. Fixing its integers with `substitute` gives a `MatrixGame`."""

    kind = "formula"

    rows: IndexSet
    columns: IndexSet
    payoff: Term

    def __post_init__(self) -> None:
        for own, other in ((self.rows, self.columns), (self.columns, self.rows)):
            if shared := set(own.indices) & {*other.indices, *other.parameters}:
                raise InputError(f"the rows and the columns both use the index {min(shared)}")
        super().__post_init__()

    @property
    def variables(self) -> frozenset[str]:
        return frozenset(self.rows.indices + self.columns.indices)

    @property
    def integers(self) -> frozenset[str]:
        return self.rows.parameters | self.columns.parameters

    @property
    def size(self) -> int:
        return 1

    def terms(self) -> Iterator[Term]:
        yield from self.rows.terms()
        yield from self.columns.terms()
        yield self.payoff

    def map_terms(self, change: Callable[[Term], Term]) -> FormulaGame:
        rows, columns = self.rows.map_terms(change), self.columns.map_terms(change)
        return replace(self, rows=rows, columns=columns, payoff=change(self.payoff))

    def substitute(self, values: Mapping[str, Term]) -> Game:
        game = super().substitute(values)
        return game.written_out() if isinstance(game, FormulaGame) and not game.integers else game

    def written_out(self) -> MatrixGame:
        """The matrix itself. No integer may be free."""
        rows, columns = self.rows.members(), self.columns.members()
        for members, over in ((rows, self.rows), (columns, self.columns)):
            if not members:
                raise InputError(f"'{over}' is empty, so a player has no strategy")
        if len(rows) * len(columns) > MAX_ENTRIES:
            raise InputError(
                f"a {len(rows):,} by {len(columns):,} matrix is past the limit of "
                f"{MAX_ENTRIES:,} entries"
            )
        return MatrixGame(
            tuple(self._row(row, columns) for row in rows),
            tuple(map(_label, rows)),
            tuple(map(_label, columns)),
            title=self.title,
            where=self.where,
            origin=replace(self.origin, indices=(tuple(rows), tuple(columns)), formula=self),
        )

    def _row(self, row: Mapping[str, int], columns: list[dict[str, int]]) -> tuple[Term, ...]:
        tick()
        entries = []
        for column in columns:
            point = {**row, **column}
            try:
                entries.append(substitute(self.payoff, point))
            except UndefinedError as error:
                raise UndefinedError(f"the payoff at {point_text(point)}: {error}") from None
        return tuple(entries)


def _label(member: Mapping[str, int]) -> str:
    listed = ", ".join(map(str, member.values()))
    return listed if len(member) == 1 else f"({listed})"
