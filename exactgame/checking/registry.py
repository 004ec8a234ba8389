"""The checker of each kind of game. Each is imported on first use, to keep start-up short."""

from collections.abc import Callable
from typing import Any, cast

from exactgame.checking.base import Checker
from exactgame.checking.finite import FiniteChecker
from exactgame.errors import UndecidedError
from exactgame.games.base import FiniteGame, Game


def checker_of(game: Game) -> Checker[Any, Any]:
    """The game's checker, which stays with it, as it remembers what it has worked out."""
    if "_checker" not in vars(game):
        vars(game)["_checker"] = _checker_class(game.kind)(game)
    return cast("Checker[Any, Any]", vars(game)["_checker"])


def _checker_class(kind: str) -> Callable[[Any], Checker[Any, Any]]:  # noqa: C901 - A table.
    match kind:
        case "matrix":
            from exactgame.checking.matrix import MatrixChecker

            return MatrixChecker
        case "constrained":
            from exactgame.checking.constrained import ConstrainedChecker

            return ConstrainedChecker
        case "tree":
            from exactgame.checking.tree import TreeChecker

            return TreeChecker
        case "lazy":
            from exactgame.checking.lazy import LazyChecker

            return LazyChecker
        case "formula":
            from exactgame.checking.sequences import formula_checker

            return formula_checker
        case "program":
            from exactgame.checking.programs import ProgramChecker

            return ProgramChecker
        case "infinite":
            from exactgame.checking.infinite import InfiniteChecker

            return InfiniteChecker
        case "sets":
            from exactgame.checking.flows import FlowChecker

            return FlowChecker
        case "board":
            from exactgame.checking.board.checker import BoardChecker

            return BoardChecker
        case "delay":
            from exactgame.checking.delay.rounds import DelayChecker

            return DelayChecker
        case "endless":
            from exactgame.checking.delay.endless import EndlessChecker

            return EndlessChecker
        case "square":
            from exactgame.checking.square.checker import SquareChecker

            return SquareChecker
        case "hands":
            from exactgame.checking.hands.checker import HandsChecker

            return HandsChecker
        case "stochastic":
            from exactgame.checking.stochastic.checker import StochasticChecker

            return StochasticChecker
        case "recurrence":
            from exactgame.checking.stochastic.induction import RecurrenceChecker

            return RecurrenceChecker
    raise UndecidedError(f"there is no checker for a game of the kind {kind!r}")


def finite_checker(game: FiniteGame[Any]) -> FiniteChecker[Any, Any]:
    return cast("FiniteChecker[Any, Any]", checker_of(game))
