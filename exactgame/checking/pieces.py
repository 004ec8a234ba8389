"""A part of an answer: in this region, these strategies secure these amounts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from exactgame.checking.statements import Bound, Secures, Statement
from exactgame.checking.theorems import Theorem, verdict
from exactgame.exact.terms import Term
from exactgame.games.base import Game


@dataclass(frozen=True, slots=True)
class Piece:
    """Wherever `where` holds in the game's domain, this is the value and these are optimal.

    Inside the package the parts are terms. `Answer.pieces` gives them in sympy.
    """

    where: Any
    value: Any
    """None if only `bounds` are known."""
    strategies: tuple[Any, Any]
    """One is None if the player's amount is proved without a strategy."""
    bounds: tuple[Any, Any] | None = None
    """What player 1 can make sure of, and what player 2 can hold the payoff to."""
    extreme: Any = None
    """Each player's extreme optimal strategies, if they were asked for."""
    hints: tuple[Any, Any] = field(default=(None, None), repr=False, compare=False)
    """For each player, what spares the checker a search."""
    point: Mapping[str, Term] = field(default_factory=dict, repr=False, compare=False)
    """A point of the region, where a search has one."""
    theorems: tuple[Theorem, ...] = field(default=(), repr=False, compare=False)

    @property
    def amounts(self) -> tuple[Any, Any]:
        return self.bounds or (self.value, self.value)

    def statement(self, game: Game, player: int) -> Statement:
        """What the piece says of one player."""
        strategy, amount = self.strategies[player], self.amounts[player]
        fact = Bound(player, amount) if strategy is None else Secures(player, strategy, amount)
        return Statement(game, fact, self.where)

    def is_proved(self, game: Game) -> bool:
        verdicts = [verdict(self.statement(game, p), t) for p, t in enumerate(self.theorems)]
        return verdicts == ["proved"] * 2
