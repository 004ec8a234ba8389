"""A constrained game by formula, whose size is not yet set. It is judged one size at a time."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NoReturn

from exactgame.checking.base import Answered, Checker
from exactgame.errors import UndecidedError
from exactgame.exact.terms import Term
from exactgame.games.programs import ProgramGame


class ProgramChecker(Checker[ProgramGame, None]):
    @cached_property
    def validity(self) -> NoReturn:
        name = min(self.game.integers)
        raise UndecidedError(f"a constrained game is solved one size at a time; set {name}")

    def secures(
        self, region: Term, player: int, strategy: None, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        return self.validity
