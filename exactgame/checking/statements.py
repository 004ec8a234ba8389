"""What can be said of a game. Every amount is a payoff to the first player.

A statement says that a fact holds at each point of the game's domain at which `where` is true.
Names that are no parameters of the game range over the reals. A formula in a fact must have a value
at each such point, or the fact is false there.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from exactgame.exact.terms import Term, any_of, make
from exactgame.games.base import Game


@dataclass(frozen=True, slots=True)
class Misshapen:
    """What was typed for a strategy, and has not even the shape of one."""

    cause: str


@dataclass(frozen=True, slots=True)
class Family:
    """Strategies that come within `name` of an amount, for each `name` in (0, `edge`]."""

    strategy: Any
    name: str
    edge: Term


@dataclass(frozen=True, slots=True)
class Secures:
    """This is a strategy of the player, and does as well as the amount against every reply."""

    player: int
    strategy: Any
    amount: Term


@dataclass(frozen=True, slots=True)
class Bound:
    """The player can secure the amount, or come as near to it as they like."""

    player: int
    amount: Term


@dataclass(frozen=True, slots=True)
class Ceiling:
    """No strategy of the player secures anything better than the amount."""

    player: int
    amount: Term


@dataclass(frozen=True, slots=True)
class Value:
    """The amount is a `Bound` for both players."""

    amount: Term


@dataclass(frozen=True, slots=True)
class Optimal:
    """The game has a value, and this strategy of the player secures it."""

    player: int
    strategy: Any


@dataclass(frozen=True, slots=True)
class Extreme:
    """Each of these is an extreme point of the player's set of optimal strategies."""

    player: int
    strategies: tuple[Any, ...]
    complete: bool = True
    """There is no other."""
    distinct: bool = False
    """None stands twice."""


@dataclass(frozen=True, slots=True)
class Unique:
    """The player has just one optimal strategy."""

    player: int


@dataclass(frozen=True, slots=True)
class Vertices:
    """As `Extreme`, for points of the constrained game: numerators, then their denominator."""

    player: int
    points: tuple[tuple[int, ...], ...]
    complete: bool = False


@dataclass(frozen=True, slots=True)
class Multiple:
    """The players have the choices of the other game, and each payoff is `factor` times its."""

    other: Game
    factor: Term


@dataclass(frozen=True, slots=True)
class Holds:
    """Each of the conditions is true."""

    conditions: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Excludes:
    """No region holds where the game is not defined, and `excluded`, if given, just there."""

    regions: tuple[Term, ...]
    excluded: Term | None


@dataclass(frozen=True, slots=True)
class Measure:
    """A function of `measures` gives this result, for the game and these arguments."""

    name: str
    arguments: tuple[Any, ...]
    result: object


@dataclass(frozen=True, slots=True)
class Monotone:
    """Of two points that differ only in `name`, the value at the greater compares so.

    If `stepwise`, the name is whole, and each point is compared with the next, if that exists.
    """

    name: str
    op: str
    stepwise: bool = False


@dataclass(frozen=True, slots=True)
class Extremum:
    """As `name` alone varies, this is the greatest (`>=`) or least (`<=`) value.

    If it is not `attained`, the value only comes as near to it as one likes.
    """

    name: str
    op: str
    amount: Term | str
    at: Term | None = None
    attained: bool = True


@dataclass(frozen=True, slots=True)
class End:
    """A way for a parameter to go: to `at` from above (1) or below (-1), or if None to infinity."""

    at: Term | None
    side: int


@dataclass(frozen=True, slots=True)
class Tends:
    """The points reach all the way to this end of `name`, and the value has this limit there."""

    name: str
    end: End
    limit: Term | str


@dataclass(frozen=True, slots=True)
class Slope:
    """The value's derivative by `name`, on one side at least, is this wherever that has a value."""

    name: str
    formula: Term


@dataclass(frozen=True, slots=True)
class Compared:
    """The other game is defined, both have a value, and this game's compares so with its."""

    other: Game
    op: str


Trend: TypeAlias = Monotone | Extremum | Tends | Slope | Compared
"""The facts that follow from the value's formulas."""

Fact: TypeAlias = (
    Trend
    | Secures
    | Bound
    | Ceiling
    | Value
    | Optimal
    | Extreme
    | Unique
    | Vertices
    | Multiple
    | Holds
    | Excludes
    | Measure
)


@dataclass(frozen=True, slots=True)
class Statement:
    game: Game
    fact: Fact
    where: Term = True
    denied: bool = False
    """It says the opposite: that the fact is false at one of those points."""

    def denial(self) -> Statement:
        return replace(self, denied=not self.denied)


def covering(game: Game, regions: Iterable[Term], where: Term = True) -> Statement:
    """That each point lies in one of the regions."""
    return Statement(game, Holds((any_of(*regions),)), where)


def as_good(player: int, payoff: Term, amount: Term) -> Term:
    """The condition that a payoff is at least as good for the player as the amount."""
    return make("<=" if player else ">=", payoff, amount)
