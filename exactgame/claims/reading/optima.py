"""Claims about the whole set of a player's optimal strategies."""

from exactgame.checking.statements import Optimal, Statement, Unique
from exactgame.claims.model import Claim, Question
from exactgame.claims.reading.matrices import (
    finite_game_of,
    listed_game_of,
    numeric_matrix_of,
    read_choices,
)
from exactgame.claims.reading.steps import ask, measure
from exactgame.claims.reading.strategies import read_strategy
from exactgame.errors import UndecidedError
from exactgame.games.base import PLAYERS


def read_unique(claim: Claim) -> Question | list[Question]:
    """`unique`: whether `player`, or else each player, has just one optimal strategy."""
    stated = claim.stated.flag()
    players = (claim.player,) if "player" in claim.table else PLAYERS
    if stated and claim.game.integers:
        return [ask(claim, Unique(player)) for player in players]
    if finite_game_of(claim).parameters:
        raise UndecidedError("with free parameters, list the only strategy under 'extreme'")
    return measure(listed_game_of(claim), "unique", (players,), stated)


def read_support(claim: Claim) -> Question:
    """`support`: these are all the pure strategies that some optimal strategy of `player` uses."""
    game, player = numeric_matrix_of(claim), claim.player
    return measure(game, "support", (player,), frozenset(read_choices(game, player, claim.stated)))


def read_not_optimal(claim: Claim) -> Question:
    """`not_optimal`: this is no optimal strategy of `player`."""
    if free := claim.game.parameters | claim.for_all:
        raise UndecidedError(f"this is judged for one game at a time; set {min(free)}")
    fact = Optimal(claim.player, read_strategy(claim.game, claim.player, claim.stated))
    return Question(Statement(claim.game, fact, denied=True), stated=claim.siblings)
