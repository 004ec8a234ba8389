"""Find the duals that prove what a strategy secures in a region, or a point where it does not."""

from collections import defaultdict
from typing import Any

from exactgame.checking.finite import Reply
from exactgame.checking.reals import counterexample
from exactgame.checking.registry import finite_checker
from exactgame.checking.statements import as_good
from exactgame.errors import UndecidedError
from exactgame.exact.polynomials import Ring, dot, is_rational_function, simplified
from exactgame.exact.terms import Term
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import ConstrainedGame, Vector, simplex
from exactgame.solvers.parametric.cells import Cover, NoOptimumError


def duals_or_reply(
    game: FiniteGame[Any], region: Term, player: int, strategy: Any, amount: Term
) -> list[Vector] | Reply:
    """Duals that prove the amount, or else a reply that beats it. It must be a strategy."""
    replies = reply_game(finite_checker(game).constrained, player, game.vector_of(player, strategy))
    duals: list[Vector] = []
    try:
        for cell in Cover(replies, region):
            point = counterexample(cell.where, as_good(player, cell.value, amount))
            if point is not None:
                return Reply(cell.strategies[1 - player], at=point)
            duals += [dual for dual in cell.hints[player] if dual not in duals]
    except NoOptimumError as error:
        raise UndecidedError(f"there is no best reply to this strategy: {error}") from None
    return duals


def reply_game(game: ConstrainedGame, player: int, vector: Vector) -> ConstrainedGame:
    """The game in which the player has only this strategy."""
    ring = Ring.of(*vector, *(payoff for row in game.payoffs for payoff in row.values()))
    weights, pairs = list(map(ring.quotient, vector)), defaultdict(list)
    for i, row in enumerate(game.payoffs):
        for j, payoff in row.items():
            own, other = (i, j) if player == 0 else (j, i)
            if weights[own]:
                pairs[other].append((weights[own], ring.quotient(payoff)))
    gains = {k: ring.term(dot(own, ring.quotient(0))) for k, own in pairs.items()}
    if not is_rational_function(*ring.atoms):
        gains = {k: simplified(gain) for k, gain in gains.items()}
    gains = {k: gain for k, gain in gains.items() if gain != 0}
    first, second = game.polytopes
    if player == 0:
        return ConstrainedGame((gains,), (simplex(["fixed"]), second))
    column = tuple({0: gains[i]} if i in gains else {} for i in range(first.size))
    return ConstrainedGame(column, (first, simplex(["fixed"])))
