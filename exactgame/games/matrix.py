"""A game given by its payoff matrix."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from exactgame.errors import InputError, UndefinedError
from exactgame.exact.numbers import Rational
from exactgame.exact.terms import Expr, Term
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import ConstrainedGame, Vector, simplex

MAX_ENTRIES = 25_000_000


@dataclass(frozen=True, repr=False)
class MatrixGame(FiniteGame[Vector]):
    """Player 0 picks a row and is paid its entry. A strategy is a tuple of probabilities."""

    kind = "matrix"

    payoffs: tuple[Vector, ...]
    row_labels: tuple[str, ...] = ()
    """Empty if the rows are only numbered. Labels may repeat."""
    column_labels: tuple[str, ...] = ()
    constant: Term = 0
    """What the two players' payoffs add up to."""

    def __post_init__(self) -> None:
        if not self.payoffs or not self.payoffs[0]:
            raise InputError("a matrix needs at least one row and one column")
        height, width = self.shape
        for i, row in enumerate(self.payoffs, 1):
            if len(row) != width:
                raise InputError(f"row {i} has {len(row)} entries, but row 1 has {width}")
        for labels, count, side in (
            (self.row_labels, height, "rows"),
            (self.column_labels, width, "columns"),
        ):
            if labels and len(labels) != count:
                raise InputError(f"there are {len(labels)} labels for {count} {side}")

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.payoffs), len(self.payoffs[0])

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @cached_property
    def numbers(self) -> tuple[tuple[Rational, ...], ...]:
        """The payoffs, for a method that cannot work with formulas."""
        for term in self.formulas:
            cure = f"; give {min(term.names)} a value" if term.names else ""
            raise InputError(f"this needs rational payoffs, but one is {term}{cure}")
        return cast("tuple[tuple[Rational, ...], ...]", self.payoffs)

    def labels(self, player: int) -> tuple[str, ...]:
        """The names of the player's pure strategies: their labels, or else 1, 2, 3 and so on."""
        given = (self.row_labels, self.column_labels)[player]
        return given or tuple(str(k + 1) for k in range(self.shape[player]))

    def choice_name(self, player: int, index: int) -> str:
        """A pure strategy as a message names it: `row 2`, or `column 1 (rock)`."""
        label = self.labels(player)[index]
        number = f"{('row', 'column')[player]} {index + 1}"
        return number if label in ("", str(index + 1)) else f"{number} ({label})"

    def terms(self) -> Iterator[Expr]:
        for row in self.payoffs:
            if Expr in set(map(type, row)):
                yield from (entry for entry in row if isinstance(entry, Expr))

    def map_terms(self, change: Callable[[Term], Term]) -> MatrixGame:
        def entry(i: int, j: int) -> Term:
            try:
                return change(self.payoffs[i][j])
            except UndefinedError as error:
                raise UndefinedError(f"row {i + 1}, column {j + 1}: {error}") from None

        height, width = self.shape
        payoffs = tuple(tuple(entry(i, j) for j in range(width)) for i in range(height))
        return replace(self, payoffs=payoffs)

    def normal_form(self, *, reduced: bool = False) -> MatrixGame:
        return self

    def constrained(self) -> ConstrainedGame:
        rows = tuple({j: entry for j, entry in enumerate(row) if entry} for row in self.payoffs)
        polytopes = simplex(self.labels(0)), simplex(self.labels(1))
        return ConstrainedGame(rows, polytopes, title=self.title, where=self.where)

    def strategy_of(self, player: int, vector: Sequence[Term]) -> Vector:
        return tuple(vector)

    def vector_of(self, player: int, strategy: Vector) -> Vector:
        return strategy
