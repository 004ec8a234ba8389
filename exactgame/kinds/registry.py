"""The kind that serves each game. Each is imported on first use, to keep start-up short."""

from typing import Any, cast

from exactgame.errors import UndecidedError
from exactgame.formats.fields import Field, suggestion
from exactgame.games.base import FiniteGame, Game
from exactgame.kinds.base import FiniteKind, Kind

FILE_KINDS = ("matrix", "constrained", "tree", "board", "square", "stochastic")


def _kind(name: str) -> Kind[Any, Any]:  # noqa: C901 - A table.
    match name:
        case "matrix":
            from exactgame.kinds.matrix.kind import MatrixKind

            return MatrixKind()
        case "constrained":
            from exactgame.kinds.constrained.kind import ConstrainedKind

            return ConstrainedKind()
        case "formula":
            from exactgame.kinds.formula.kind import FormulaKind

            return FormulaKind()
        case "program":
            from exactgame.kinds.program.kind import ProgramKind

            return ProgramKind()
        case "infinite":
            from exactgame.kinds.infinite.kind import InfiniteKind

            return InfiniteKind()
        case "sets":
            from exactgame.kinds.sets.kind import SetKind

            return SetKind()
        case "tree":
            from exactgame.kinds.tree.kind import TreeKind

            return TreeKind()
        case "lazy":
            from exactgame.kinds.lazy.kind import LazyKind

            return LazyKind()
        case "board":
            from exactgame.kinds.board.kind import BoardKind

            return BoardKind()
        case "delay":
            from exactgame.kinds.delay.kind import DelayKind

            return DelayKind()
        case "endless":
            from exactgame.kinds.delay.kind import EndlessKind

            return EndlessKind()
        case "square":
            from exactgame.kinds.square.kind import SquareKind

            return SquareKind()
        case "hands":
            from exactgame.kinds.hands.kind import HandsKind

            return HandsKind()
        case "stochastic":
            from exactgame.kinds.stochastic.kind import StochasticKind

            return StochasticKind()
        case "recurrence":
            from exactgame.kinds.recurrence.kind import RecurrenceKind

            return RecurrenceKind()
    raise UndecidedError(f"there is no kind of game called {name!r}")


def kind_of(game: Game) -> Kind[Any, Any]:
    return _kind(game.kind)


def finite_kind_of(game: FiniteGame[Any]) -> FiniteKind[Any, Any]:
    return cast("FiniteKind[Any, Any]", _kind(game.kind))


def kind_for_table(table: Field) -> Kind[Any, Any]:
    """The kind that reads a `[game]` table."""
    name = table["kind"].text()
    if name not in (*FILE_KINDS, "lazy"):
        raise table["kind"].error(f"unknown kind; {suggestion(name, FILE_KINDS)}")
    if name == "tree" and "hands" in table:
        return _kind("hands")
    if name == "board" and "delay" in table:
        return _kind("delay")
    by_formula = "payoffs" not in table and ("payoff" in table or "rows" in table)
    formulas = {"matrix": "formula", "constrained": "program"} if by_formula else {}
    return _kind(formulas.get(name, name))
