"""Matrices, stated by their entries."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from exactgame.exact.numbers import number_text
from exactgame.exact.terms import Expr, Term
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import Vector
from exactgame.games.matrix import MatrixGame
from exactgame.lean.cases import Case, Value, require
from exactgame.lean.kinds.base import Model
from exactgame.lean.source import Source
from exactgame.lean.syntax import NotExportedError, Scope, Text, bracketed, lines

F = TypeVar("F", bound=FiniteGame[Vector])

MAX_ENTRIES = 250_000

BY_ENTRIES = "Lean is given this matrix by its entries, and does not check them against the formula"

_AS_DATA = ".map (List.map Formula.rat))"


def check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise NotExportedError(
            f"{entries:,} entries are past the limit of {MAX_ENTRIES:,} for Lean"
        )


def table(
    source: Source, scope: Scope, stem: str, rows: Sequence[Vector], labels: Sequence[str] = ()
) -> Text:
    """A list of rows. One of numbers is defined in the rationals, and serves as its own data."""
    if any(isinstance(entry, Expr) for row in rows for entry in row):
        texts = scope.rows(rows)
        data = source.data("List (List Formula)", bracketed(each.data for each in texts))
        return Text(lines([each.shown for each in texts], labels), data)
    source.need("rationals")
    written = lines([f"row!{bracketed(map(number_text, row))}" for row in rows], labels)
    name = source.define(stem, f": List (List Rat) := {written}")
    return Text(f"({name}.map (List.map ofRat))", f"({name}{_AS_DATA}")


def prices(case: Case, rows: Iterable[Vector], player: int, own: Sequence[Value]) -> list[Value]:
    """What each of the opponent's coordinates pays."""
    values = list(map(case.values, rows))
    return [case.dot(line, own) for line in (values if player else zip(*values, strict=True))]


def unit(size: int, index: int) -> Vector:
    return tuple(int(k == index) for k in range(size))


class VectorModel(Model[F, Vector]):
    """A game whose strategies are points, and whose payoff is x'Ay."""

    strategy_type, data_type = "List K", "List Formula"

    @cached_property
    @abstractmethod
    def entries(self) -> Sequence[Vector]:
        """A, with all the parts that Lean will evaluate."""

    @abstractmethod
    def extreme(self, scope: Scope) -> str:
        """Lean's rule for a list of extreme strategies, but for the player and the list."""

    @abstractmethod
    def replies(self, player: int) -> Sequence[Vector]:
        """The vertices of the opponent's set of strategies."""

    def strategy(self, scope: Scope, player: int, strategy: Vector) -> Text:
        return scope.row(strategy)


class MatrixModel(VectorModel[MatrixGame]):
    stated = "payoffs row_labels column_labels constant"
    definitions = proofs = "matrix"

    @property
    def notes(self) -> Sequence[str]:
        labels = self.game.column_labels
        columns = [f"The columns are: {', '.join(labels)}"] if labels else []
        return [f"{BY_ENTRIES}."] * (self.game.origin.formula is not None) + columns

    @cached_property
    def entries(self) -> Sequence[Vector]:
        return self.game.payoffs

    def payoffs(self, scope: Scope) -> Text:
        check_size(self.game.size)
        return table(self.source, scope, "payoffs", self.game.payoffs, self.game.row_labels)

    def shown(self, scope: Scope) -> str:
        return f"matrixGame {self.payoffs(scope).shown}"

    def exact(self, scope: Scope) -> str:
        data = self.payoffs(scope).data
        if data.endswith(_AS_DATA):
            return f"(rational_exact {scope.env} {data[1 : -len(_AS_DATA)]})"
        return f"(matrix_exact {scope.env} {data})"

    def extreme(self, scope: Scope) -> str:
        return f"matrix_extreme {scope.env} {self.payoffs(scope).data}"

    def replies(self, player: int) -> Sequence[Vector]:
        size = self.game.shape[1 - player]
        return [unit(size, k) for k in range(size)]

    def is_strategy(self, case: Case, player: int, strategy: Vector) -> bool:
        return case.is_distribution(self.game.shape[player], case.values(strategy))

    def secures(self, case: Case, player: int, strategy: Vector, amount: Term, duals: Any) -> str:
        paid, level = prices(case, self.entries, player, case.values(strategy)), case.value(amount)
        require(all(case.is_as_good(player, price, level) for price in paid))
        return "()"

    def reply(self, case: Case, player: int, strategy: Vector, amount: Term) -> Vector:
        paid = prices(case, self.entries, player, case.values(strategy))
        require(
            not case.is_as_good(player, paid[k := case.worst(player, paid)], case.value(amount))
        )
        return unit(len(paid), k)
