"""Find the duals that prove what a strategy secures in a region, or a point where it does not."""

from collections import defaultdict
from typing import Any

from exactgame.checking.reals import counterexample
from exactgame.checking.regions import RegionChecker, is_simplex
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.points import Point
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Term, make
from exactgame.games.constrained import ConstrainedGame, Vector, simplex
from exactgame.solvers.parametric.cells import Cover, NoOptimumError


def secure(
    checker: RegionChecker, region: Term, player: int, strategy: Any, amount: Term
) -> list[Vector] | Point:
    """Duals that the checker has accepted, or a point at which a reply beats the amount.

    It must be a strategy throughout the region.
    """
    if is_simplex(checker.constrained.polytopes[1 - player]):
        point = checker.unsecured(region, player, strategy, amount, ())
        return [] if point is None else point
    vector = checker.game.vector_of(player, strategy)
    replies = reply_game(checker.constrained, player, vector)
    duals: list[Vector] = []
    try:
        for cell in Cover(replies, region):
            enough = make((">=", "<=")[player], cell.case.value, amount)
            if (point := counterexample(cell.case.where, enough)) is not None:
                if RegionChecker(replies).flaw(cell.case) is not None:
                    raise CheckFailedError("a best reply is not proved")
                return point
            duals += [dual for dual in cell.case.duals[player] if dual not in duals]
    except NoOptimumError as error:
        raise UndecidedError(f"there is no best reply to this strategy: {error}") from None
    if checker.unsecured(region, player, strategy, amount, duals) is not None:
        raise CheckFailedError("the duals do not prove what a strategy secures")
    return duals


def reply_game(game: ConstrainedGame, player: int, vector: Vector) -> ConstrainedGame:
    """The game in which the player has only this strategy."""
    parts: dict[int, list[Term]] = defaultdict(list)
    for i, row in enumerate(game.payoffs):
        for j, payoff in row.items():
            own, other = (i, j) if player == 0 else (j, i)
            if vector[own] != 0:
                parts[other].append(make("*", vector[own], payoff))
    gains = {k: gain for k, terms in parts.items() if (gain := simplified(make("+", *terms))) != 0}
    first, second = game.polytopes
    if player == 0:
        return ConstrainedGame((gains,), (simplex(["fixed"]), second))
    column = tuple({0: gains[i]} if i in gains else {} for i in range(first.size))
    return ConstrainedGame(column, (first, simplex(["fixed"])))
