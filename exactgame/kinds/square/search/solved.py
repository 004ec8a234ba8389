"""A candidate solution, and the checker's word on it."""

from dataclasses import dataclass

from exactgame.checking.square.guarantees import beating_reply, flaw_in
from exactgame.exact.terms import Term
from exactgame.games.base import PLAYERS
from exactgame.games.square import Distribution, SquareGame
from exactgame.running import unless_undecided


@dataclass(frozen=True, slots=True)
class Solved:
    """A value and a strategy for each player."""

    value: Term
    strategies: tuple[Distribution, Distribution]


def is_solution(game: SquareGame, solved: Solved) -> bool:
    """Whether the checker proves it, throughout the game's domain."""
    with unless_undecided():
        return all(flaw_in(game, p, solved.strategies[p]) is None for p in PLAYERS) and all(
            beating_reply(game, p, solved.strategies[p], solved.value) is None for p in PLAYERS
        )
    return False
