"""What the kernel asks of a kind of game, and what it gets back.

Each question is about a region, which lies in the game's domain. The answer is a `Proof` for all
of it, a `Counterexample` in it, or else `UndecidedError`. Hints come from the searches: a checker
may try them in turn, and must confirm whatever it takes from one.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.counterexamples import Words as Words
from exactgame.checking.statements import Extreme, Secures
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.terms import Expr, Term, all_of, substitute
from exactgame.games.base import Game

G = TypeVar("G", bound=Game)
S = TypeVar("S")


class NotAStrategyError(Exception):
    """What was offered is no strategy. The message says why, as in `it adds up to 9/10`."""


@dataclass(frozen=True, slots=True)
class BestReply:
    """The first player's payoff when the opponent replies as well as possible, and that reply."""

    payoff: Fraction
    reply: str


@dataclass(frozen=True, slots=True)
class Proof:
    rule: str
    """The method's name."""
    working: Any = None
    """What it worked out on the way, from which the proof is printed."""


Answered: TypeAlias = Proof | Counterexample


class Checker(ABC, Generic[G, S]):
    """The checks for one game, whose strategies have the type `S`."""

    def __init__(self, game: G) -> None:
        self.game = game

    @cached_property
    def scope(self) -> Term:
        """Where the user asks about the game. That its sizes leave a choice goes without saying."""
        return self.game.where

    @cached_property
    def validity(self) -> Term:
        """Where there is a game: its terms have values, and obey its rules."""
        if self.game.is_numeric:
            return True
        from exactgame.exact.points import defined

        return all_of(*map(defined, self.game.terms()), self.game.requirement())

    @cached_property
    def domain(self) -> Term:
        """Both together. An `InputError` if that leaves nothing, as all would then be true."""
        if self.failure(self.scope, False) is None:
            raise InputError(f"nothing satisfies the condition {self.scope}")
        domain = all_of(self.scope, self.validity)
        if domain != self.scope and self.failure(domain, False) is None:
            within = "" if self.scope is True else f" with {self.scope}"
            raise InputError(
                f"the game is not defined at any point{within}; it needs {self.validity}"
            )
        return domain

    def failure(self, region: Term, condition: Term) -> Counterexample | None:
        """A point of the region at which the condition is not true; None if there is none."""
        if not isinstance(region, Expr) and not isinstance(condition, Expr):
            return Counterexample() if region and not condition else None
        from exactgame.checking.conditions import failure

        return failure(region, condition, self.game.integers)

    @abstractmethod
    def secures(
        self, region: Term, player: int, strategy: S, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        """Whether it is a strategy, and secures the amount. The amount has a value throughout."""

    def ceiling(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        """That no strategy of the player secures anything better than the amount."""
        raise UndecidedError("no method here limits what a player can secure")

    def bound(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        """That the player can secure the amount, by an argument that names no strategy."""
        raise UndecidedError("no strategy is known that secures the amount")

    def extreme(
        self, region: Term, fact: Extreme, solution: Sequence[Secures], hints: Iterable[Any]
    ) -> Answered:
        """Judge a list, given a strategy for each player that secures the value."""
        raise UndecidedError("no method here lists the extreme strategies of such a game")

    def unique(
        self, region: Term, player: int, solution: Sequence[Secures], hints: Iterable[Any]
    ) -> Answered:
        """Whether the player has one optimal strategy, given one for each player."""
        raise UndecidedError("for such a game this is judged one size at a time")

    def multiple(self, region: Term, other: Checker[Any, Any], factor: Term) -> Answered:
        """Compare with another game. It is defined throughout, and so is the factor."""
        raise UndecidedError("no method here compares such a game with another")

    def strategy_at(self, player: int, strategy: S, point: Mapping[str, Term]) -> Any:
        """The strategy in `game.substitute(point)`."""
        return map_leaves(lambda term: substitute(term, point), strategy)
